#include "scene/evaluation/routine_compiler.h"

#include "scene/evaluation/evaluate.h"

enum {
    /* Of all compiled code in a run. More would not stay in the cache, as the shared tree does. */
    MOST_BYTES = 1 << 20
};

typedef struct writer {
    p2_evaluator *evaluator;
    const p2_inner_entry *inner;
    p2_routine routine;
    p2_operation **end;
    p2_operation discarded; /* stands in for those that find no room */
    bool is_full;
} writer;

typedef struct operand {
    const double *address; /* NULL for a constant */
    double number;
} operand;

static operand write_term(writer *self, const p2_term *term);

void *p2_keep_compiled(p2_evaluator *self, const void *items, size_t count, size_t size) {
    if (self->compiled_size + count * size > MOST_BYTES) {
        return NULL;
    }
    self->compiled_size += count * size;
    void *copy = p2_arena_copy(&self->arena, items, count, size);
    p2_allocated(self, copy);
    return copy;
}

static void *keep(writer *self, const void *item, size_t size) {
    void *copy = p2_keep_compiled(self->evaluator, item, 1, size);
    self->is_full |= !copy;
    return copy;
}

/* ---- Operations ---- */

static operand constant(double number) {
    return (operand){NULL, number};
}

static const double *address_of(writer *self, operand value) {
    return value.address ? value.address : keep(self, &value.number, sizeof value.number);
}

static bool is_timeless(const p2_operation *operation) {
    if (operation->kind == P2_DO_READ) {
        p2_table table = operation->name->meaning.quantity.table;
        return table == P2_TABLE_BODIES || table == P2_TABLE_BODY_READOUTS;
    }
    return operation->kind == P2_DO_ASK ? operation->question->depends_only_on_state
                                        : operation->kind < P2_DO_FRAME;
}

static p2_operation *append(writer *self, p2_operation operation, const operand *in, int count) {
    for (int i = 0; i < count; i++) {
        operation.operands[i] = address_of(self, in[i]);
    }
    p2_operation *kept = keep(self, &operation, sizeof operation);
    if (self->is_full) {
        return &self->discarded;
    }
    *self->end = kept;
    self->end = &kept->next;
    self->routine.count++;
    self->routine.is_timeless &= is_timeless(kept);
    return kept;
}

static operand emit(writer *self, p2_operation operation, const operand *in, int count) {
    return (operand){&append(self, operation, in, count)->value, 0};
}

/* An error among constants is left for the run to report, if it comes to it. */
static operand emit_pure(writer *self, p2_operation operation, const operand *in, int count) {
    bool is_constant = true;
    for (int i = 0; i < count; i++) {
        is_constant = is_constant && !in[i].address;
        operation.operands[i] = &in[i].number;
    }
    const p2_routine alone = {.first = &operation, .result = &operation.value};
    double number = is_constant ? p2_routine_run(self->evaluator, &alone) : NAN;
    return isnan(number) ? emit(self, operation, in, count) : constant(number);
}

static operand emit_operator(writer *self, p2_operator joiner, operand left, operand right) {
    p2_operation_kind kind =
        joiner <= P2_OPERATOR_MULTIPLY ? (p2_operation_kind)joiner : P2_DO_OPERATOR;
    return emit_pure(self, (p2_operation){kind, .joiner = joiner}, (operand[]){left, right}, 2);
}

static operand emit_term(writer *self, const p2_term *term) {
    return emit(self, (p2_operation){P2_DO_TERM, .term = term}, NULL, 0);
}

/* ---- Branches ---- */

/* Backpatching: until their target is known, the skips to it are a list through their `last`. */
static p2_operation *add_skip(writer *self, p2_operation_kind kind, operand value,
                              p2_operation *skips) {
    return append(self, (p2_operation){kind, .last = skips}, &value, 1);
}

/* The value of whichever skip is taken, or else `otherwise`. */
static operand join(writer *self, p2_operation *skips, operand otherwise) {
    if (!skips) {
        return otherwise;
    }
    p2_operation *last = append(self, (p2_operation){.kind = P2_DO_COPY}, &otherwise, 1);
    while (skips && !self->is_full) {
        p2_operation *earlier = skips->last;
        skips->last = last;
        skips = earlier;
    }
    return (operand){&last->value, 0};
}

static operand write_and_or(writer *self, const p2_term *term) {
    bool is_or = term->kind == P2_TERM_OR;
    p2_operation *skips = NULL;
    for (const p2_term *part = term->operands;; part = part->next) {
        operand value = write_term(self, part);
        if (!part->next || (!value.address && (value.number != 0) == is_or)) {
            return join(self, skips, value);
        }
        if (value.address) {
            skips = add_skip(self, is_or ? P2_DO_SKIP_IF_TRUE : P2_DO_SKIP_IF_FALSE, value, skips);
        }
    }
}

static operand write_comparison(writer *self, const p2_term *term) {
    p2_operation *skips = NULL;
    operand left = write_term(self, term->operands);
    for (const p2_term *part = term->operands->next;; part = part->next) {
        operand right = write_term(self, part);
        operand holds = emit_operator(self, part->joiner, left, right);
        if (!part->next || (!holds.address && holds.number == 0)) {
            return join(self, skips, holds);
        }
        if (holds.address) {
            skips = add_skip(self, P2_DO_SKIP_IF_FALSE, holds, skips);
        }
        left = right;
    }
}

static operand write_conditional(writer *self, const p2_term *term) {
    const p2_term *condition = term->operands->next;
    operand truth = write_term(self, condition);
    if (!truth.address) {
        return write_term(self, truth.number != 0 ? term->operands : condition->next);
    }
    p2_operation *past_first = add_skip(self, P2_DO_SKIP_IF_FALSE, truth, NULL);
    p2_operation *past_second = add_skip(self, P2_DO_SKIP, write_term(self, term->operands), NULL);
    past_first->last = past_second;
    return join(self, past_second, write_term(self, condition->next));
}

/* ---- Names ---- */

static bool has_constant_holes(const writer *self, const p2_term *name) {
    writer trial = {.evaluator = self->evaluator, .inner = self->inner};
    trial.end = &trial.routine.first;
    const p2_term *piece = name->operands;
    while (piece && (piece->kind != P2_TERM_HOLE || !write_term(&trial, piece->operands).address)) {
        piece = piece->next;
    }
    return !piece;
}

/* Returns whether it has no holes left. */
static bool fill_holes(writer *self, p2_term *name) {
    if (!name->operands || !has_constant_holes(self, name)) {
        return !name->operands;
    }
    const p2_expression whole = {.root = name};
    const p2_value template = {.kind = P2_VALUE_TEMPLATE, .expression = &whole};
    const char *text = p2_evaluate_pattern(self->evaluator, &template, &self->evaluator->scratch);
    text = text ? keep(self, text, strlen(text) + 1) : NULL;
    if (text) {
        name->text = text;
        name->hash = p2_name_hash(text);
        name->operands = NULL;
    }
    return text != NULL;
}

/* A copy that will keep what it is found to mean, if that cannot change. */
static p2_term *settle(writer *self, const p2_term *name) {
    p2_term *copy = keep(self, name, sizeof *name);
    if (copy && fill_holes(self, copy)) {
        copy->meaning = keep(self, &p2_no_meaning, sizeof p2_no_meaning);
    }
    return copy;
}

/* What the dry run found a name without holes to mean. */
static bool recall(p2_evaluator *self, const p2_term *name, uint32_t use, p2_meaning *meaning) {
    return !name->operands &&
           p2_recall_meaning(self, p2_mention_key(self, name->hash, use), name->place, meaning) &&
           meaning->kind != P2_NONE;
}

static p2_tracked_name *track(p2_evaluator *self, const p2_meaning *meaning) {
    const p2_tracked_name name = {*meaning, P2_NO_VERSION, P2_NONE};
    return p2_keep_compiled(self, &name, 1, sizeof name);
}

p2_tracked_name *p2_track_name(p2_evaluator *self, const p2_value *name, uint32_t use) {
    p2_meaning meaning;
    return name->kind == P2_VALUE_TEMPLATE && recall(self, name->expression->root, use, &meaning) &&
                   !meaning.reference.is_pattern
               ? track(self, &meaning)
               : NULL;
}

static bool is_hidden(const p2_scene *scene, const p2_inner_entry *inner, uint64_t name_hash) {
    while (inner && p2_binding_index(scene, inner->loops, name_hash) == SIZE_MAX &&
           p2_binding_index(scene, inner->lets, name_hash) == SIZE_MAX) {
        inner = inner->outer;
    }
    return inner != NULL;
}

static bool is_late(const p2_closure *closure, const double *local) {
    for (size_t i = 0; i < closure->lets.visible; i++) {
        if (local == &closure->lets.values[i]) {
            return p2_binding_marks(closure->lets.bindings, i) & P2_IS_LATE;
        }
    }
    return false;
}

static operand write_builtin(writer *self, const p2_term *name) {
    const p2_evaluator *evaluator = self->evaluator;
    if (name->builtin == P2_BUILTIN_COUNT) {
        return evaluator->firing.closure->is_event
                   ? emit(self, (p2_operation){.kind = P2_DO_COUNT}, NULL, 0)
                   : emit_term(self, name);
    }
    operand unit =
        constant(name->builtin == P2_BUILTIN_TIME ? evaluator->instance->settings.dt : 1);
    return emit(self, (p2_operation){.kind = P2_DO_FRAME}, &unit, 1);
}

static operand write_reading(writer *self, const p2_term *name) {
    p2_evaluator *evaluator = self->evaluator;
    p2_meaning meaning;
    if (!recall(evaluator, name, P2_USE_VALUE, &meaning) || meaning.kind == P2_NAMED_CONTACT) {
        return emit_term(self, settle(self, name));
    }
    if (meaning.kind == P2_NAMED_PROBE) {
        return (operand){&evaluator->instance->probes.items[meaning.item].value, 0};
    }
    if (meaning.kind == P2_NAMED_INPUT) {
        return emit(self, (p2_operation){P2_DO_INPUT, .input = meaning.item}, NULL, 0);
    }
    p2_tracked_name *tracked = track(evaluator, &meaning);
    self->is_full |= !tracked;
    return emit(self, (p2_operation){P2_DO_READ, .name = tracked}, NULL, 0);
}

static operand write_name(writer *self, const p2_term *term) {
    const p2_evaluator *evaluator = self->evaluator;
    p2_term name = *term;
    if (!fill_holes(self, &name) || is_hidden(evaluator->scene, self->inner, name.hash)) {
        return emit_term(self, term);
    }
    const double *local = p2_find_local(evaluator, name.hash);
    if (local) {
        return is_late(evaluator->firing.closure, local) ? (operand){local, 0} : constant(*local);
    }
    return name.builtin ? write_builtin(self, term) : write_reading(self, &name);
}

/* ---- Calls ---- */

static p2_term *write_argument(writer *self, const p2_term *argument) {
    if (argument->kind == P2_TERM_TEXT) {
        return settle(self, argument);
    }
    p2_term variable = *argument;
    variable.variable = address_of(self, write_term(self, argument));
    variable.kind = P2_TERM_VARIABLE;
    return keep(self, &variable, sizeof variable);
}

/* The evaluator gets a copy of the term, whose operands are ready. */
static operand write_delegated(writer *self, const p2_term *term) {
    p2_term copy = *term;
    for (const p2_term **link = &copy.operands; *link;) {
        p2_term *argument = write_argument(self, *link);
        if (!argument) {
            break;
        }
        *link = argument;
        link = &argument->next;
    }
    return emit_term(self, keep(self, &copy, sizeof copy));
}

static bool find_side(writer *self, const p2_term *term, uint32_t use, p2_reference *side) {
    p2_term name = *term;
    p2_meaning meaning = p2_no_meaning;
    bool found = fill_holes(self, &name) && recall(self->evaluator, &name, use, &meaning);
    *side = meaning.reference;
    return found && meaning.role == P2_NONE;
}

static operand write_question(writer *self, const p2_term *term, p2_function_kind kind) {
    p2_query_type type = p2_query_of_pair(kind);
    p2_question question = {
        {.type = type}, type == P2_QUERY_TOUCHING || type == P2_QUERY_GAP, P2_NO_VERSION};
    if (!find_side(self, term->operands, p2_use_in_pair(kind), &question.query.pair[0]) ||
        !find_side(self, term->operands->next, p2_use_in_pair(kind), &question.query.pair[1])) {
        return write_delegated(self, term);
    }
    return emit(self, (p2_operation){P2_DO_ASK, .question = keep(self, &question, sizeof question)},
                NULL, 0);
}

static operand write_call(writer *self, const p2_term *term) {
    const p2_function *function = &p2_functions[term->function];
    if (function->kind != P2_FUNCTION_PURE && function->kind != P2_FUNCTION_FOLD) {
        return function->name_count == 2 ? write_question(self, term, function->kind)
                                         : write_delegated(self, term);
    }
    operand in[3];
    int count = 0;
    for (const p2_term *argument = term->operands; argument; argument = argument->next) {
        if (function->kind == P2_FUNCTION_FOLD && count == 2) {
            in[0] = emit_pure(self, (p2_operation){P2_DO_BINARY, .function = function}, in, 2);
            count = 1;
        }
        in[count++] = write_term(self, argument);
    }
    p2_operation_kind kind = count == 1 ? P2_DO_UNARY : count == 2 ? P2_DO_BINARY : P2_DO_TERNARY;
    return emit_pure(self, (p2_operation){kind, .function = function}, in, count);
}

/* ---- Whole expressions ---- */

static operand write_arithmetic(writer *self, const p2_term *term) {
    operand result = write_term(self, term->operands);
    for (const p2_term *part = term->operands->next; part; part = part->next) {
        result = emit_operator(self, part->joiner, result, write_term(self, part));
    }
    return result;
}

static operand write_term(writer *self, const p2_term *term) {
    switch (term->kind) {
    case P2_TERM_NUMBER:
        return constant(term->number);
    case P2_TERM_NAME:
        return write_name(self, term);
    case P2_TERM_NEGATE:
        return emit_pure(self, (p2_operation){.kind = P2_DO_NEGATE},
                         (operand[]){write_term(self, term->operands)}, 1);
    case P2_TERM_NOT:
        return emit_operator(self, P2_OPERATOR_EQUAL, write_term(self, term->operands),
                             constant(0));
    case P2_TERM_ARITHMETIC:
        return write_arithmetic(self, term);
    case P2_TERM_COMPARISON:
        return write_comparison(self, term);
    case P2_TERM_AND:
    case P2_TERM_OR:
        return write_and_or(self, term);
    case P2_TERM_CONDITIONAL:
        return write_conditional(self, term);
    case P2_TERM_CALL:
        return write_call(self, term);
    case P2_TERM_INDEX:
        return write_delegated(self, term);
    default:
        return emit_term(self, term);
    }
}

bool p2_compile_value(p2_evaluator *self, const p2_inner_entry *inner, p2_value *value) {
    writer job = {.evaluator = self,
                  .inner = inner,
                  .routine = {.is_timeless = true,
                              .expression = value->expression,
                              .evaluate = p2_evaluate_term}};
    job.end = &job.routine.first;
    p2_expression compiled = *value->expression;
    bool is_constant = false;
    if (value->kind == P2_VALUE_TEMPLATE) {
        compiled.root = settle(&job, compiled.root);
    } else {
        operand result = write_term(&job, compiled.root);
        is_constant = !result.address;
        job.routine.result = address_of(&job, result);
        compiled.routine = keep(&job, &job.routine, sizeof job.routine);
    }
    const p2_expression *kept = keep(&job, &compiled, sizeof compiled);
    value->expression = job.is_full ? value->expression : kept;
    return is_constant && !job.is_full;
}
