#include "scene/evaluation/formula_compiler.h"

#include "base/hash.h"
#include "base/maths.h"
#include "scene/evaluation/closures.h"
#include "scene/evaluation/evaluate.h"

enum {
    MAX_MULTIPLIED_POWER = 16 /* whole powers up to this are products, which are far quicker */
};

static int32_t compile_term(p2_formula_compiler *self, const p2_term *term);

/* ---- Instructions ---- */

static bool is_constant(const p2_formula_compiler *self, int32_t index) {
    return (size_t)index < self->code.count && self->code.items[index].opcode == P2_OP_CONSTANT;
}

/* NaN unless it is a constant. */
static double known(const p2_formula_compiler *self, int32_t index) {
    return is_constant(self, index) ? self->code.items[index].number : NAN;
}

static int32_t append(p2_formula_compiler *self, p2_instruction instruction) {
    return p2_allocated(self->evaluator, p2_array_push(&self->code, instruction))
               ? (int32_t)self->code.count - 1
               : 0;
}

static int32_t constant(p2_formula_compiler *self, const p2_term *term, double number) {
    return append(self,
                  (p2_instruction){P2_OP_CONSTANT, true, .place = term->place, .number = number});
}

static int32_t emit(p2_formula_compiler *self, const p2_term *term, p2_instruction instruction) {
    if (self->evaluator->report.halted) {
        return 0;
    }
    instruction.place = term->place;
    instruction.uniform = true;
    for (int i = 0; i < instruction.operand_count; i++) {
        instruction.uniform &= self->code.items[instruction.operands[i]].uniform;
    }
    return append(self, instruction);
}

static int32_t operate(p2_formula_compiler *self, const p2_term *term, p2_operator operation,
                       int32_t a, int32_t b) {
    return emit(
        self, term,
        (p2_instruction){P2_OP_OPERATOR, .operand_count = 2, {a, b}, .operation = operation});
}

static int32_t choose(p2_formula_compiler *self, const p2_term *term, int32_t condition,
                      int32_t chosen, int32_t otherwise) {
    return emit(self, term,
                (p2_instruction){P2_OP_SELECT, .operand_count = 3, {condition, chosen, otherwise}});
}

static int32_t apply(p2_formula_compiler *self, const p2_term *term, const char *name,
                     int32_t argument) {
    const p2_function *function = p2_functions;
    while (strcmp(function->name, name) != 0) {
        function++;
    }
    return emit(
        self, term,
        (p2_instruction){P2_OP_FUNCTION, .operand_count = 1, {argument}, .function = function});
}

static bool same_input(const p2_field_input *a, const p2_field_input *b) {
    return a->kind == b->kind && a->role == b->role && a->value == b->value &&
           a->object.text == b->object.text && a->term == b->term;
}

static int32_t input(p2_formula_compiler *self, const p2_term *term, p2_field_input wanted) {
    for (size_t i = 0; i < self->inputs.count; i++) {
        if (same_input(&self->inputs.items[i], &wanted)) {
            return self->inputs.items[i].instruction;
        }
    }
    bool uniform = wanted.role == P2_NONE && wanted.kind != P2_FIELD_READS_DISTANCE;
    wanted.instruction = append(self, (p2_instruction){P2_OP_INPUT, uniform, .place = term->place});
    p2_allocated(self->evaluator, p2_array_push(&self->inputs, wanted));
    return wanted.instruction;
}

static int32_t plain_input(p2_formula_compiler *self, const p2_term *term,
                           p2_field_input_kind kind) {
    return input(self, term, (p2_field_input){kind, .role = P2_NONE});
}

/* ---- Reading the run ---- */

#define SOURCE_OF(self, term)                                                                      \
    (int)((term)->end - (term)->start), (self)->expression->text + (term)->start

/* Names are looked up once, so their holes must be constant. */
static void check_holes(p2_formula_compiler *self, const p2_term *name) {
    for (const p2_term *piece = name->operands; piece; piece = piece->next) {
        if (piece->kind == P2_TERM_HOLE &&
            isnan(p2_evaluate_term(self->evaluator, self->expression, piece))) {
            p2_reject(self->evaluator, name->place,
                      "in a field, a name cannot depend on what happens in the run");
        }
    }
}

static p2_meaning refer(p2_formula_compiler *self, const p2_term *name, uint32_t use) {
    check_holes(self, name);
    return p2_refer(self->evaluator, self->expression, name, use);
}

static p2_column_view column_named(p2_formula_compiler *self, const p2_term *name) {
    check_holes(self, name);
    return p2_column_named(self->evaluator, self->expression, name);
}

static int32_t refuse_for_particles(p2_formula_compiler *self, const p2_term *term) {
    return constant(
        self, term,
        p2_reject(self->evaluator, term->place,
                  "'%.*s' is not known of a particle, which has .x .y .vx .vy and .speed",
                  SOURCE_OF(self, term)));
}

/* Such a value would be up to a step old, and a delayed restoring force adds energy. */
static int32_t refuse_stale(p2_formula_compiler *self, const p2_term *term) {
    return constant(
        self, term,
        p2_reject(self->evaluator, term->place,
                  "'%.*s' is not known within a step; a field can read the motions of "
                  "bodies and joints, or a probe, which holds its value through the step",
                  SOURCE_OF(self, term)));
}

static int32_t named_input(p2_formula_compiler *self, const p2_term *term, p2_field_input wanted) {
    if (wanted.object.text && wanted.object.symbol == P2_NONE) {
        wanted.object.text = p2_arena_format(&self->evaluator->arena, "%s", wanted.object.text);
        p2_allocated(self->evaluator, wanted.object.text);
    }
    return input(self, term, wanted);
}

static int32_t read_body(p2_formula_compiler *self, const p2_term *term, const p2_meaning *body,
                         p2_body_value value) {
    if (body->kind != P2_OBJECT_BODY) {
        return constant(self, term, NAN);
    }
    if (self->on_particles && body->role != P2_NONE && value > P2_BODY_SERIAL) {
        return refuse_for_particles(self, term);
    }
    return named_input(self, term,
                       (p2_field_input){P2_FIELD_READS_BODY, .role = body->role, .value = value,
                                        .object = body->reference});
}

/* An input that the evaluator gives at the start of each step. */
static int32_t hold(p2_formula_compiler *self, const p2_term *term, int role) {
    if (self->on_particles && role != P2_NONE) {
        return refuse_for_particles(self, term);
    }
    return input(self, term,
                 (p2_field_input){P2_FIELD_READS_HELD, .role = role, .expression = self->expression,
                                  .term = term});
}

/* Of a joint, a group or the world. Forces are those of the last step in any case. */
static int32_t read_other(p2_formula_compiler *self, const p2_term *term,
                          const p2_meaning *meaning) {
    const p2_column *column = meaning->quantity.column;
    bool is_speed = strcmp(column->name, "speed") == 0;
    if (meaning->kind == P2_OBJECT_JOINT && (is_speed || strcmp(column->name, "position") == 0)) {
        return named_input(self, term,
                           (p2_field_input){P2_FIELD_READS_JOINT, .role = P2_NONE,
                                            .value = is_speed ? P2_BODY_SPEED : P2_BODY_X,
                                            .object = meaning->reference});
    }
    bool holds = meaning->kind == P2_OBJECT_JOINT ? strcmp(column->name, "gap") != 0
                                                  : strcmp(column->name, "count") == 0;
    return holds ? hold(self, term, P2_NONE) : refuse_stale(self, term);
}

static int32_t read_quantity(p2_formula_compiler *self, const p2_term *term) {
    static const char *const names[P2_BODY_VALUE_COUNT] = {
        "x", "y", "vx", "vy", "speed", "", "cx", "cy", "angle", "omega", "mass", "inertia"};
    p2_meaning meaning = refer(self, term, P2_USE_VALUE);
    if (meaning.kind == P2_NONE) {
        return constant(self, term, NAN);
    }
    if (meaning.kind != P2_OBJECT_BODY) {
        return meaning.quantity.column ? read_other(self, term, &meaning)
                                       : hold(self, term, P2_NONE);
    }
    for (p2_body_value value = 0; meaning.quantity.column && value < P2_BODY_VALUE_COUNT; value++) {
        if (strcmp(names[value], meaning.quantity.column->name) == 0) {
            return read_body(self, term, &meaning, value);
        }
    }
    return hold(self, term, meaning.role);
}

static bool means_distance(const p2_formula_compiler *self) {
    int kind = P2_NONE;
    p2_find_initial(self->evaluator, "distance", strlen("distance"), &kind);
    return self->has_distance && kind != P2_NAMED_PROBE && kind != P2_NAMED_INPUT &&
           !p2_find_local(self->evaluator, p2_name_hash("distance"));
}

static int32_t compile_name(p2_formula_compiler *self, const p2_term *term) {
    const p2_locals *lets = &self->evaluator->firing.closure->lets;
    const double *local = term->operands ? NULL : p2_find_local(self->evaluator, term->hash);
    for (size_t i = 0; local && i < lets->visible; i++) {
        if (local != &lets->values[i]) {
            continue;
        }
        if (i < self->lets.count) {
            return self->lets.items[i];
        }
        p2_reject(self->evaluator, term->place,
                  "'%s' is used before it is defined, and a field keeps no earlier values",
                  term->text);
        return constant(self, term, NAN);
    }
    if (term->builtin) {
        return plain_input(self, term,
                           term->builtin == P2_BUILTIN_TIME ? P2_FIELD_READS_TIME
                                                            : P2_FIELD_READS_FRAME);
    }
    return term->hash == p2_name_hash("distance") && means_distance(self)
               ? plain_input(self, term, P2_FIELD_READS_DISTANCE)
               : read_quantity(self, term);
}

static int32_t compile_inquiry(p2_formula_compiler *self, const p2_term *term) {
    int role = P2_NONE;
    for (const p2_term *name = term->operands; name; name = name->next) {
        check_holes(self, name);
        self->evaluator->report.muted++;
        int own = refer(self, name, P2_USE_ANY_OBJECT | P2_USE_PATTERN).role;
        self->evaluator->report.muted--;
        if (own != P2_NONE && role != P2_NONE && own != role) {
            p2_reject(self->evaluator, term->place,
                      "a field cannot ask this of both 'first' and 'second'");
        }
        role = own != P2_NONE ? own : role;
    }
    return hold(self, term, role);
}

/* world = origin + R local, and so local = R^T (world - origin). */
static int32_t compile_point(p2_formula_compiler *self, const p2_term *term,
                             p2_function_kind kind) {
    const p2_term *name = term->operands;
    p2_meaning body = refer(self, name, P2_USE_BODY);
    int32_t angle = read_body(self, term, &body, P2_BODY_ANGLE);
    int32_t origin[] = {read_body(self, term, &body, P2_BODY_X), 0};
    origin[1] = read_body(self, term, &body, P2_BODY_Y);
    int32_t point[] = {compile_term(self, name->next), 0};
    point[1] = compile_term(self, name->next->next);
    bool to_world = kind == P2_FUNCTION_WORLD_X || kind == P2_FUNCTION_WORLD_Y;
    int axis = kind == P2_FUNCTION_WORLD_Y || kind == P2_FUNCTION_LOCAL_Y;
    for (int i = 0; i < 2 && !to_world; i++) {
        point[i] = operate(self, term, P2_OPERATOR_SUBTRACT, point[i], origin[i]);
    }
    int32_t along =
        operate(self, term, P2_OPERATOR_MULTIPLY, apply(self, term, "cos", angle), point[axis]);
    int32_t across =
        operate(self, term, P2_OPERATOR_MULTIPLY, apply(self, term, "sin", angle), point[!axis]);
    int32_t turned = operate(self, term, axis == to_world ? P2_OPERATOR_ADD : P2_OPERATOR_SUBTRACT,
                             along, across);
    return to_world ? operate(self, term, P2_OPERATOR_ADD, origin[axis], turned) : turned;
}

/* ---- Tables and draws ---- */

static const double *numbers_of(p2_formula_compiler *self, const p2_column_view *view) {
    if (!view->column->cells) {
        return view->column->numbers->values.items;
    }
    size_t rows = view->column->table->numbers.row_count;
    double *numbers = p2_arena_new(&self->evaluator->arena, double, rows);
    for (size_t i = 0; p2_allocated(self->evaluator, numbers) && i < rows; i++) {
        numbers[i] = p2_column_at(self->evaluator, view, (double)i);
    }
    return numbers;
}

/* `first` is NULL for an index. */
static int32_t compile_table(p2_formula_compiler *self, const p2_term *term,
                             const p2_term *argument, const p2_term *first, const p2_term *second) {
    int32_t operand = compile_term(self, argument);
    p2_column_view ys = column_named(self, second);
    p2_column_view xs = first ? column_named(self, first) : ys;
    if (isnan(first ? p2_interpolate(self->evaluator, 0, &xs, &ys)
                    : p2_column_at(self->evaluator, &ys, 0))) {
        return constant(self, term, NAN);
    }
    return emit(self, term,
                (p2_instruction){first ? P2_OP_INTERPOLATE : P2_OP_INDEX,
                                 .operand_count = 1,
                                 {operand},
                                 .xs = numbers_of(self, &xs),
                                 .ys = numbers_of(self, &ys),
                                 .rows = ys.column->table->numbers.row_count});
}

/* A draw holds through a step, and differs from body to body or pair to pair. */
static int32_t draw(p2_formula_compiler *self, const p2_term *term, int32_t a, int32_t b) {
    const p2_evaluator *evaluator = self->evaluator;
    int32_t salt = plain_input(self, term, P2_FIELD_READS_FRAME);
    for (int role = 0; role < P2_ROLE_COUNT; role++) {
        if (evaluator->firing.closure->roles >> role & 1U) {
            int32_t serial =
                input(self, term,
                      (p2_field_input){P2_FIELD_READS_BODY, .role = role, .value = P2_BODY_SERIAL});
            salt =
                emit(self, term, (p2_instruction){P2_OP_MIX, .operand_count = 2, {salt, serial}});
        }
    }
    uint64_t key = p2_hash_add(p2_hash_add(evaluator->instance->seed, evaluator->scope.key),
                               self->expression->path);
    return emit(self, term,
                (p2_instruction){P2_OP_DRAW,
                                 .operand_count = 3,
                                 {a, b, salt},
                                 .function = &p2_functions[term->function],
                                 .draw_key = p2_hash_add(key, term->hash)});
}

static int32_t compile_choice(p2_formula_compiler *self, const p2_term *term) {
    double last = -1;
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        last++;
    }
    int32_t low = constant(self, term, 0);
    int32_t drawn = draw(self, term, low, constant(self, term, last));
    int32_t result = low;
    double place = 0;
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        int32_t is_it =
            operate(self, term, P2_OPERATOR_EQUAL, drawn, constant(self, term, place++));
        result = choose(self, term, is_it, compile_term(self, operand), result);
    }
    return result;
}

/* ---- Arithmetic ---- */

/* No force is near the range in which the squares would overflow. */
static int32_t compile_hypot(p2_formula_compiler *self, const p2_term *term) {
    int32_t sum = P2_NONE;
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        int32_t side = compile_term(self, operand);
        int32_t square = operate(self, term, P2_OPERATOR_MULTIPLY, side, side);
        sum = sum == P2_NONE ? square : operate(self, term, P2_OPERATOR_ADD, sum, square);
    }
    return apply(self, term, "sqrt", sum);
}

static int32_t compile_function(p2_formula_compiler *self, const p2_term *term,
                                const p2_function *function) {
    p2_instruction call = {P2_OP_FUNCTION, .function = function};
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        if (function->kind == P2_FUNCTION_FOLD && call.operand_count == 2) {
            call.operands[0] = emit(self, term, call);
            call.operand_count = 1;
        }
        call.operands[call.operand_count++] = compile_term(self, operand);
    }
    return function->kind == P2_FUNCTION_DRAW ? draw(self, term, call.operands[0], call.operands[1])
                                              : emit(self, term, call);
}

static int32_t compile_call(p2_formula_compiler *self, const p2_term *term) {
    const p2_function *function = &p2_functions[term->function];
    const p2_term *first = term->operands;
    switch (function->kind) {
    case P2_FUNCTION_PURE:
    case P2_FUNCTION_FOLD:
    case P2_FUNCTION_DRAW:
        return function->binary == p2_hypot ? compile_hypot(self, term)
                                            : compile_function(self, term, function);
    case P2_FUNCTION_CHOICE:
        return compile_choice(self, term);
    case P2_FUNCTION_INTERPOLATE:
        return compile_table(self, term, first, first->next, first->next->next);
    case P2_FUNCTION_EXISTS:
    case P2_FUNCTION_TOUCHING:
    case P2_FUNCTION_FORCE_X:
    case P2_FUNCTION_FORCE_Y:
        return compile_inquiry(self, term);
    case P2_FUNCTION_WORLD_X:
    case P2_FUNCTION_WORLD_Y:
    case P2_FUNCTION_LOCAL_X:
    case P2_FUNCTION_LOCAL_Y:
        return compile_point(self, term, function->kind);
    default:
        return refuse_stale(self, term);
    }
}

/* By repeated squaring. The exponent is at least 1. */
static int32_t multiply_out(p2_formula_compiler *self, const p2_term *term, int32_t base,
                            int exponent) {
    if (exponent == 1) {
        return base;
    }
    int32_t root = multiply_out(self, term, base, exponent / 2);
    int32_t square = operate(self, term, P2_OPERATOR_MULTIPLY, root, root);
    return exponent % 2 ? operate(self, term, P2_OPERATOR_MULTIPLY, square, base) : square;
}

/* An exponent of n/2, as in a softened inverse square, is the nth power of the square root. */
static int32_t power(p2_formula_compiler *self, const p2_term *term, int32_t base,
                     int32_t exponent) {
    double size = fabs(known(self, exponent));
    if (!(size > 0 && size <= MAX_MULTIPLIED_POWER && 2 * size == floor(2 * size))) {
        return operate(self, term, P2_OPERATOR_POWER, base, exponent);
    }
    int32_t product =
        size == floor(size)
            ? multiply_out(self, term, base, (int)size)
            : multiply_out(self, term, apply(self, term, "sqrt", base), (int)(2 * size));
    return known(self, exponent) > 0
               ? product
               : operate(self, term, P2_OPERATOR_DIVIDE, constant(self, term, 1), product);
}

static int32_t compile_arithmetic(p2_formula_compiler *self, const p2_term *term) {
    int32_t result = compile_term(self, term->operands);
    for (const p2_term *operand = term->operands->next; operand; operand = operand->next) {
        int32_t right = compile_term(self, operand);
        result = operand->joiner == P2_OPERATOR_POWER
                     ? power(self, term, result, right)
                     : operate(self, term, operand->joiner, result, right);
    }
    return result;
}

static int32_t compile_comparison(p2_formula_compiler *self, const p2_term *term) {
    int32_t left = compile_term(self, term->operands);
    int32_t result = P2_NONE;
    for (const p2_term *operand = term->operands->next; operand; operand = operand->next) {
        int32_t right = compile_term(self, operand);
        int32_t holds = operate(self, term, operand->joiner, left, right);
        result = result == P2_NONE ? holds : choose(self, term, result, holds, result);
        left = right;
    }
    return result;
}

/* What a constant rules out is not compiled, so that a param can guard a division. */
static int32_t compile_logic(p2_formula_compiler *self, const p2_term *term) {
    bool is_or = term->kind == P2_TERM_OR;
    int32_t result = compile_term(self, term->operands);
    for (const p2_term *operand = term->operands->next; operand; operand = operand->next) {
        if (is_constant(self, result) && (known(self, result) != 0) == is_or) {
            break;
        }
        int32_t next = compile_term(self, operand);
        result = is_constant(self, result)
                     ? next
                     : choose(self, term, result, is_or ? result : next, is_or ? next : result);
    }
    return result;
}

static int32_t compile_conditional(p2_formula_compiler *self, const p2_term *term) {
    const p2_term *condition = term->operands->next;
    int32_t truth = compile_term(self, condition);
    if (!isnan(known(self, truth))) {
        return compile_term(self, known(self, truth) != 0 ? term->operands : condition->next);
    }
    int32_t chosen = compile_term(self, term->operands);
    return choose(self, term, truth, chosen, compile_term(self, condition->next));
}

static int32_t compile_term(p2_formula_compiler *self, const p2_term *term) {
    /* The evaluator folds what it can and reports mistakes, but it knows no `distance`. */
    if (!p2_term_mentions(term, p2_name_hash("distance")) || !means_distance(self)) {
        double value = p2_evaluate_term(self->evaluator, self->expression, term);
        if (!isnan(value) || p2_diagnostics_failed(self->evaluator->diagnostics)) {
            return constant(self, term, value);
        }
    }
    switch (term->kind) {
    case P2_TERM_NAME:
        return compile_name(self, term);
    case P2_TERM_NEGATE:
    case P2_TERM_NOT: {
        int32_t operand = compile_term(self, term->operands);
        return term->kind == P2_TERM_NOT
                   ? operate(self, term, P2_OPERATOR_EQUAL, operand, constant(self, term, 0))
                   : operate(self, term, P2_OPERATOR_MULTIPLY, operand, constant(self, term, -1));
    }
    case P2_TERM_ARITHMETIC:
        return compile_arithmetic(self, term);
    case P2_TERM_COMPARISON:
        return compile_comparison(self, term);
    case P2_TERM_AND:
    case P2_TERM_OR:
        return compile_logic(self, term);
    case P2_TERM_CONDITIONAL:
        return compile_conditional(self, term);
    case P2_TERM_INDEX:
        return compile_table(self, term, term->operands->next, NULL, term->operands);
    case P2_TERM_CALL:
        return compile_call(self, term);
    default:
        return compile_term(self, term->operands);
    }
}

int32_t p2_compile_formula(p2_formula_compiler *compiler, const p2_value *value) {
    if (value->kind != P2_VALUE_EXPRESSION) {
        return constant(compiler, &(p2_term){.place = value->place},
                        p2_evaluate(compiler->evaluator, value));
    }
    compiler->expression = value->expression;
    return compile_term(compiler, value->expression->root);
}

void p2_compile_lets(p2_formula_compiler *compiler, const p2_closure *closure) {
    const p2_locals *lets = &closure->lets;
    p2_set_late_lets(closure, NAN);
    for (size_t i = 0; i < lets->visible; i++) {
        const p2_value *value = p2_binding_value(lets->bindings, i);
        int32_t result =
            p2_binding_marks(lets->bindings, i) & P2_IS_LATE
                ? p2_compile_formula(compiler, value)
                : constant(compiler, &(p2_term){.place = value->place}, lets->values[i]);
        lets->values[i] = known(compiler, result);
        p2_allocated(compiler->evaluator, p2_array_push(&compiler->lets, result));
    }
}

void p2_finish_formula(p2_formula_compiler *compiler, p2_force_field *field) {
    p2_arena *arena = &compiler->evaluator->arena;
    field->formula = (p2_formula){
        p2_arena_copy(arena, compiler->code.items, compiler->code.count, sizeof(p2_instruction)),
        compiler->code.count};
    field->inputs = p2_arena_copy(arena, compiler->inputs.items, compiler->inputs.count,
                                  sizeof(p2_field_input));
    field->input_count = compiler->inputs.count;
    p2_allocated(compiler->evaluator, field->formula.instructions && field->inputs);
    p2_array_free(&compiler->code);
    p2_array_free(&compiler->inputs);
    p2_array_free(&compiler->lets);
}
