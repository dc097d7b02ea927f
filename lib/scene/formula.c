#include "scene/formula.h"

#include "base/hash.h"

#include <math.h>

static double read_row(const p2_instruction *table, double index) {
    double whole = floor(index + 0.5);
    double rows = (double)table->rows;
    if (!(fabs(index - whole) <= P2_WHOLE_TOLERANCE && whole >= -rows && whole < rows)) {
        return NAN;
    }
    return table->ys[(size_t)(whole < 0 ? whole + rows : whole)];
}

static double interpolate(const p2_instruction *table, double x) {
    const double *xs = table->xs;
    const double *ys = table->ys;
    size_t low = 0;
    for (size_t high = table->rows; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(xs[middle] <= x ? &low : &high) = middle;
    }
    if (x <= xs[low] || low + 1 == table->rows) {
        return ys[low];
    }
    return (ys[low + 1] - ys[low]) / (xs[low + 1] - xs[low]) * (x - xs[low]) + ys[low];
}

double p2_execute(const p2_instruction *instruction, const double *operands) {
    int needed = instruction->opcode == P2_OP_SELECT ? 1 : instruction->operand_count;
    for (int i = 0; i < needed; i++) {
        if (isnan(operands[i])) {
            return NAN;
        }
    }
    switch (instruction->opcode) {
    case P2_OP_OPERATOR:
        return p2_operate(instruction->operation, operands[0], operands[1]);
    case P2_OP_FUNCTION:
        return p2_call_function(instruction->function, operands, instruction->operand_count);
    case P2_OP_SELECT:
        return operands[operands[0] != 0 ? 1 : 2];
    case P2_OP_DRAW:
        return instruction->function->draw(
            operands[0], operands[1], p2_hash_add(instruction->draw_key, (uint64_t)operands[2]));
    case P2_OP_MIX: /* to the 53 bits that a double holds */
        return (double)(p2_hash_add(p2_hash_add(0, (uint64_t)operands[0]), (uint64_t)operands[1]) >>
                        11U);
    case P2_OP_INDEX:
        return read_row(instruction, operands[0]);
    case P2_OP_INTERPOLATE:
        return interpolate(instruction, operands[0]);
    default:
        return instruction->number;
    }
}

static double execute_for(const p2_instruction *instruction, p2_register *registers, size_t item) {
    double operands[3] = {0};
    for (int i = 0; i < instruction->operand_count; i++) {
        operands[i] = registers[instruction->operands[i]][item];
    }
    return p2_execute(instruction, operands);
}

void p2_formula_prepare(p2_formula formula, p2_register *registers, size_t count) {
    for (size_t i = 0; i < formula.count; i++) {
        const p2_instruction *instruction = &formula.instructions[i];
        if (instruction->uniform) {
            double value = instruction->opcode == P2_OP_INPUT
                               ? registers[i][0]
                               : execute_for(instruction, registers, 0);
            for (size_t item = 0; item < count && item < P2_BATCH_SIZE; item++) {
                registers[i][item] = value;
            }
        }
    }
}

#define EACH_ITEM(value)                                                                           \
    for (size_t i = 0; i < count; i++) {                                                           \
        result[i] = (value);                                                                       \
    }

/* Most of the work is in these, so they have loops of their own. Returns whether it is one. */
static bool run_arithmetic(p2_operator operation, double *restrict result, const double *a,
                           const double *b, size_t count) {
    switch (operation) {
    case P2_OPERATOR_ADD:
        EACH_ITEM(a[i] + b[i])
        return true;
    case P2_OPERATOR_SUBTRACT:
        EACH_ITEM(a[i] - b[i])
        return true;
    case P2_OPERATOR_MULTIPLY:
        EACH_ITEM(a[i] * b[i])
        return true;
    case P2_OPERATOR_DIVIDE:
        EACH_ITEM(a[i] / (b[i] != 0 ? b[i] : NAN))
        return true;
    default:
        return false;
    }
}

void p2_formula_run(p2_formula formula, p2_register *registers, size_t count) {
    for (size_t k = 0; k < formula.count; k++) {
        const p2_instruction *instruction = &formula.instructions[k];
        if (instruction->uniform || instruction->opcode == P2_OP_INPUT) {
            continue;
        }
        double *result = registers[k];
        const double *a = registers[instruction->operands[0]];
        if (instruction->opcode == P2_OP_FUNCTION && instruction->function->unary == sqrt) {
            EACH_ITEM(sqrt(a[i]))
        } else if (instruction->opcode != P2_OP_OPERATOR ||
                   !run_arithmetic(instruction->operation, result, a,
                                   registers[instruction->operands[1]], count)) {
            EACH_ITEM(execute_for(instruction, registers, i))
        }
    }
}

int32_t p2_formula_origin(p2_formula formula, p2_register *registers, int32_t result, size_t item) {
    for (int i = 0; i < formula.instructions[result].operand_count;) {
        const p2_instruction *instruction = &formula.instructions[result];
        int32_t operand = instruction->operands[i];
        bool is_chosen = instruction->opcode != P2_OP_SELECT || i == 0 ||
                         (i == 1) == (registers[instruction->operands[0]][item] != 0);
        if (is_chosen && !isfinite(registers[operand][item])) {
            result = operand;
            i = 0;
        } else {
            i++;
        }
    }
    return result;
}

void p2_explain_fault(const p2_instruction *instruction, p2_register *registers, size_t item,
                      p2_error *error) {
    double first = registers[instruction->operands[0]][item];
    if (instruction->opcode == P2_OP_INDEX) {
        p2_fail(error, "the index %.9g is not that of a row", first);
    } else if (instruction->function && instruction->function->domain) {
        p2_fail(error, "%s() needs %s", instruction->function->name, instruction->function->domain);
    } else if (instruction->opcode == P2_OP_OPERATOR &&
               p2_divides_by_zero(instruction->operation, first,
                                  registers[instruction->operands[1]][item])) {
        p2_fail(error, "division by zero");
    } else {
        p2_fail(error, "the result is too large, or not a real number");
    }
}
