#include "scene/evaluation/specialise.h"

#include "scene/evaluation/actions.h"
#include "scene/evaluation/closures.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/routine_compiler.h"
#include "scene/evaluation/typed_values.h"

enum {
    MOST_UNROLLED_ITERATIONS = 64
};

/* ---- Values ---- */

static void check_constant(p2_evaluator *self, p2_value *value) {
    double number = value->field ? p2_evaluate(self, value) : NAN;
    double read = isnan(number) ? NAN : p2_read_number(self, value, 0);
    if (read == number && signbit(read) == signbit(number)) {
        value->kind = P2_VALUE_NUMBER;
        value->number = number;
        value->marks |= P2_IS_CHECKED;
    }
}

static void specialise_value(p2_evaluator *self, const p2_inner_entry *inner, p2_value *value);

static void specialise_items(p2_evaluator *self, const p2_inner_entry *inner, p2_value *value,
                             p2_key skipped) {
    p2_value *items = p2_keep_compiled(self, value->items, value->count, sizeof *items);
    for (size_t i = 0; items && i < value->count; i++) {
        bool defines_name = value->kind == P2_VALUE_BINDINGS && i % 2 == 0;
        if (!defines_name && items[i].key != skipped) {
            specialise_value(self, inner, &items[i]);
        }
    }
    value->items = items ? items : value->items;
}

/* What is spawned is left out, as it is evaluated in inclusions of its own. */
static void specialise_value(p2_evaluator *self, const p2_inner_entry *inner, p2_value *value) {
    bool is_constant = value->kind == P2_VALUE_NUMBER;
    if (value->kind == P2_VALUE_EXPRESSION || value->kind == P2_VALUE_TEMPLATE) {
        is_constant = p2_compile_value(self, inner, value);
    } else if (value->kind == P2_VALUE_MAPPING) {
        const p2_inner_entry entry = {inner, p2_value_get(value, P2_KEY_REPEAT),
                                      p2_value_get(value, P2_KEY_LET)};
        specialise_items(self, &entry, value, P2_KEY_SPAWN);
    } else if (value->kind == P2_VALUE_LIST ||
               /* Longer ones are searched by their address, unless they are the closure's. */
               (value->kind == P2_VALUE_BINDINGS &&
                (!inner || p2_binding_count(value) <= P2_MOST_SCANNED_BINDINGS))) {
        specialise_items(self, inner, value, P2_KEY_SPAWN);
    }
    if (is_constant) {
        check_constant(self, value);
    }
}

/* ---- Actions ---- */

/* An entry's action, or NULL if it needs the evaluator's walk: to remember, or to try again. */
static const p2_value *plain_action_of(const p2_value *entry) {
    const p2_value *action = NULL;
    for (size_t i = 0; entry->kind == P2_VALUE_MAPPING && i < entry->count; i++) {
        const p2_value *item = &entry->items[i];
        if (item->kind == P2_VALUE_MAPPING && !action) {
            action = item;
        } else if (item->key != P2_KEY_IF && item->key != P2_KEY_REPEAT) {
            return NULL;
        }
    }
    return action && action->key != P2_KEY_SPAWN && !p2_value_get(action, P2_KEY_AVOID_OVERLAP)
               ? action
               : NULL;
}

/* 0 unless it is a few, and the same in every firing. */
static int iteration_count_of(p2_evaluator *self, const p2_value *entry) {
    const p2_value *loops = p2_value_get(entry, P2_KEY_REPEAT);
    if (p2_binding_count(loops) != 1) {
        return p2_binding_count(loops) == 0;
    }
    p2_value count = *p2_binding_value(loops, 0);
    bool is_constant = count.kind == P2_VALUE_NUMBER ||
                       (count.kind == P2_VALUE_EXPRESSION && p2_compile_value(self, NULL, &count));
    double iterations = is_constant ? p2_evaluate(self, &count) : 0;
    return iterations >= 1 && iterations <= MOST_UNROLLED_ITERATIONS &&
                   iterations == floor(iterations)
               ? (int)iterations
               : 0;
}

/* In the scope of one iteration, which it keeps. NULL if there is no room. */
static p2_listed_action *list_iteration(p2_evaluator *self, const p2_iteration *iteration) {
    const p2_value *condition = p2_value_get(iteration->entry, P2_KEY_IF);
    p2_listed_action draft = {.scope = self->scope,
                              .loop = iteration->loops,
                              .index = iteration->loops.visible ? iteration->loops.values[0] : 0,
                              .has_condition = condition != NULL,
                              .action = *plain_action_of(iteration->entry)};
    p2_listed_action *listed = p2_keep_compiled(self, &draft, 1, sizeof draft);
    if (!listed) {
        return NULL;
    }
    listed->loop.values = &listed->index;
    listed->scope.locals = listed->loop.visible ? &listed->loop : listed->scope.locals;
    if (condition) {
        listed->condition = *condition;
        specialise_value(self, NULL, &listed->condition);
    }
    specialise_value(self, NULL, &listed->action);
    p2_object_kind kind = P2_OBJECT_BODY;
    const p2_value *name = p2_target_of(&listed->action, &kind);
    if (name && p2_reuses_command(&listed->action)) {
        listed->target = p2_track_name(self, name, 1U << kind | P2_USE_PATTERN);
        p2_start_command(self, &listed->action, kind, &listed->command);
    }
    return listed;
}

/* Returns the new end of the list, or NULL. */
static p2_listed_action **list_entry(p2_evaluator *self, const p2_value *list, size_t position,
                                     p2_listed_action **end) {
    const p2_value *entry = &list->items[position];
    int iterations = plain_action_of(entry) ? iteration_count_of(self, entry) : 0;
    uint64_t list_key = p2_list_key(self, list);
    p2_iteration iteration;
    if (iterations == 0 || !p2_iteration_open(self, &iteration, entry)) {
        return NULL;
    }
    iteration.list_key = list_key;
    iteration.position = position;
    iteration.condition = NULL;
    for (int index = 0; end && index < iterations; index++) {
        iteration.loops.values[0] = index;
        p2_iteration_begin(self, &iteration);
        p2_listed_action *listed = *end = list_iteration(self, &iteration);
        if (listed && index == 0 && iteration.loops.visible) {
            listed->iteration_count = iterations;
        }
        end = listed ? &listed->next : NULL;
    }
    p2_iteration_close(self, &iteration);
    return end;
}

/* NULL unless all can be listed. */
static p2_listed_action *list_actions(p2_evaluator *self, const p2_value *list) {
    p2_listed_action *first = NULL;
    p2_listed_action **end = &first;
    for (size_t i = 0; end && i < p2_list_count(list); i++) {
        end = list_entry(self, list, i, end);
    }
    return end ? first : NULL;
}

static bool is_timeless(const p2_closure *closure) {
    const p2_value *subject = closure->code.subject;
    if (!subject || closure->roles || p2_has_late_lets(closure)) {
        return false;
    }
    const p2_routine *routine =
        subject->kind == P2_VALUE_EXPRESSION ? subject->expression->routine : NULL;
    return subject->kind == P2_VALUE_NUMBER || (routine && routine->is_timeless);
}

void p2_specialise(p2_evaluator *self, p2_closure *closure) {
    assert(self->phase == P2_RUNNING && self->firing.closure == closure);
    /* A spawned event is freed with its bodies, and its copy would outlive it. */
    p2_value *entry =
        closure->cache ? NULL : p2_keep_compiled(self, closure->entry, 1, sizeof *entry);
    if (!entry) {
        return;
    }
    p2_effort effort = self->effort;
    self->report.muted++;
    p2_listed_action *listed = list_actions(self, closure->code.actions);
    specialise_items(self, NULL, entry, listed ? P2_KEY_DO : P2_KEY_SPAWN);
    self->report.muted--;
    self->effort = effort;
    closure->code = p2_code_of(entry);
    closure->code.listed = listed;
    closure->code.is_timeless = is_timeless(closure);
    /* A spawn or a shape may take draws from a prefab or from the defaults. */
    closure->code.may_draw = (entry->marks & P2_HAS_DRAWS) || (closure->code.actions && !listed) ||
                             p2_value_get(entry, P2_KEY_OVERLAP);
}
