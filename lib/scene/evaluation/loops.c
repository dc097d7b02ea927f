#include "scene/evaluation/loops.h"

#include "base/hash.h"
#include "scene/evaluation/evaluate.h"
#include "scene/word_matching.h"

#include <assert.h>

/* A dry run is only a search for mistakes, so it gives up after so many iterations. */
#define MOST_DRY_RUN_ITERATIONS 1e6

bool p2_iteration_open(p2_evaluator *self, p2_iteration *iteration, const p2_value *entry) {
    *iteration = (p2_iteration){.entry = entry, .outside = self->scope};
    if (entry->kind != P2_VALUE_MAPPING) {
        self->report.lost_names |= entry->kind == P2_VALUE_INVALID;
        return false;
    }
    for (const p2_value *value = entry->items; value < entry->items + entry->count; value++) {
        if (value->key == P2_KEY_REPEAT || value->key == P2_KEY_LET) {
            self->report.lost_names |= value->kind == P2_VALUE_INVALID;
            (value->key == P2_KEY_LET ? &iteration->lets : &iteration->loops)->bindings = value;
        }
        iteration->condition = value->key == P2_KEY_IF ? value : iteration->condition;
        iteration->name = value->key == P2_KEY_NAME ? value : iteration->name;
        iteration->draw_key = value->key == P2_KEY_DRAW_KEY ? value : iteration->draw_key;
    }
    size_t loop_count = p2_binding_count(iteration->loops.bindings);
    size_t let_count = p2_binding_count(iteration->lets.bindings);
    if (!p2_allocated(self, self->stacks.depth < P2_MOST_LEVELS &&
                                p2_array_reserve(&self->stacks.levels[self->stacks.depth],
                                                 loop_count + 2 * let_count + 1))) {
        return false;
    }
    double *values = self->stacks.levels[self->stacks.depth++].items;
    memset(values, 0, (loop_count + let_count) * sizeof *values);
    iteration->loops =
        (p2_locals){self->scope.locals, iteration->loops.bindings, values, loop_count, 0};
    iteration->lets = (p2_locals){loop_count > 0 ? &iteration->loops : self->scope.locals,
                                  iteration->lets.bindings, values + loop_count, let_count, 0};
    iteration->previous = iteration->lets.values + let_count;
    self->scope.locals = let_count > 0 ? &iteration->lets : iteration->lets.outer;
    return true;
}

void p2_iteration_close(p2_evaluator *self, const p2_iteration *iteration) {
    assert(self->stacks.depth > 0);
    self->scope = iteration->outside;
    self->stacks.depth--;
}

/* `expand` writes a key itself, in hexadecimal. Any other text is hashed. */
static uint64_t given_key(p2_evaluator *self, const p2_value *draw_key) {
    const char *text = draw_key->kind == P2_VALUE_TEMPLATE ? draw_key->expression->text : "";
    uint64_t key = 0;
    size_t length = p2_scan_hex(text, &key);
    return length == 2 * sizeof key && text[length] == '\0' ? key
                                                            : p2_evaluate_name_hash(self, draw_key);
}

static uint64_t mix_indices(uint64_t key, const p2_locals *loops) {
    for (size_t i = 0; i < loops->visible; i++) {
        key = p2_hash_add(key, isnan(loops->values[i]) ? 0 : (uint64_t)loops->values[i]);
    }
    return key;
}

/* The key of draws hashes the entry's name with the locals known so far, as a `let` may draw before
 * all that the name reads have their values. */
static void update_key(p2_evaluator *self, const p2_iteration *iteration) {
    if (!self->scene->traits.draws || self->folding) {
        return;
    }
    self->scope.key =
        mix_indices(p2_hash_add(iteration->list_key, iteration->name ? 0 : iteration->position + 1),
                    &iteration->loops);
    if (iteration->draw_key) {
        self->scope.key = given_key(self, iteration->draw_key);
    } else if (iteration->name && !(iteration->name->marks & P2_HAS_DRAWS)) {
        self->scope.key =
            p2_hash_add(self->scope.key, p2_evaluate_name_hash(self, iteration->name));
    }
}

static void evaluate_lets(p2_evaluator *self, p2_iteration *iteration) {
    const p2_value *lets = iteration->lets.bindings;
    self->effort.terms += 1 + iteration->lets.visible;
    for (size_t i = 0; i < iteration->lets.visible; i++) {
        const p2_value *value = p2_binding_value(lets, i);
        if (p2_binding_marks(lets, i) & P2_IS_LATE) {
            continue;
        }
        if (value->marks & P2_HAS_DRAWS) {
            update_key(self, iteration);
        }
        iteration->lets.values[i] = p2_evaluate(self, value);
    }
    update_key(self, iteration);
}

double p2_iteration_begin(p2_evaluator *self, p2_iteration *iteration) {
    iteration->loops.visible = p2_binding_count(iteration->loops.bindings);
    memcpy(iteration->previous, iteration->lets.values,
           iteration->lets.visible * sizeof *iteration->previous);
    evaluate_lets(self, iteration);
    return iteration->condition ? p2_evaluate(self, iteration->condition) : 1;
}

void p2_iteration_retry(p2_evaluator *self, p2_iteration *iteration) {
    memcpy(iteration->lets.values, iteration->previous,
           iteration->lets.visible * sizeof *iteration->previous);
    evaluate_lets(self, iteration);
}

double p2_loop_count(p2_evaluator *self, p2_iteration *iteration, size_t level) {
    assert(level < p2_binding_count(iteration->loops.bindings));
    const p2_value *value = p2_binding_value(iteration->loops.bindings, level);
    const p2_locals *inside = self->scope.locals;
    self->effort.terms++;
    iteration->loops.visible = level;
    self->scope.locals = &iteration->loops;
    if (value->marks & P2_HAS_DRAWS) {
        update_key(self, iteration);
    }
    double count = p2_evaluate(self, value);
    double whole = floor(count + 0.5);
    if (count < 0 || fabs(count - whole) > P2_WHOLE_TOLERANCE) {
        whole =
            p2_reject(self, value->place,
                      "a loop's count must be a whole number, 0 or more, and this is %.9g", count);
    }
    self->scope.locals = inside;
    return whole;
}

static bool has_terms_left(p2_evaluator *self, p2_place place) {
    if ((double)self->effort.terms <= P2_MAX_TERMS * self->scene->limit_scale) {
        return true;
    }
    p2_reject(self, place,
              "this evaluates more than the limit of %.0f terms of expressions%s; --limit-scale "
              "raises it",
              p2_scaled_limit(self, P2_MAX_TERMS),
              self->phase == P2_RUNNING ? " in one frame" : "");
    self->report.halted = true;
    return false;
}

bool p2_count_iterations(p2_evaluator *self, p2_place place, double count) {
    self->effort.iterations += count;
    if (self->phase == P2_DRY_RUN) {
        return self->effort.iterations <= MOST_DRY_RUN_ITERATIONS &&
               p2_can_afford_to_look_ahead(self);
    }
    double limit = p2_scaled_limit(self, P2_MAX_LOOP_ITERATIONS);
    if (self->effort.iterations > limit) {
        p2_reject_excess(self, place,
                         self->phase == P2_RUNNING ? "loop turns in one frame" : "loop turns",
                         limit);
    }
    return !self->report.halted && has_terms_left(self, place);
}

typedef struct walk {
    p2_iteration iteration;
    p2_visitor *visit;
    void *context;
} walk;

static void take_iteration(p2_evaluator *self, walk *state) {
    double condition = p2_iteration_begin(self, &state->iteration);
    if (isnan(condition) && self->phase != P2_DRY_RUN) {
        self->report.lost_names = true;
    } else if (condition != 0) {
        state->visit(self, &state->iteration, state->context);
    } else {
        self->initial.dropped_entries = true;
    }
}

static void run_loop(p2_evaluator *self, walk *state, size_t level) {
    p2_locals *loops = &state->iteration.loops;
    bool is_innermost = level + 1 == p2_binding_count(loops->bindings);
    double count = p2_loop_count(self, &state->iteration, level);
    bool is_known = !isnan(count);
    if (!is_known && self->phase != P2_DRY_RUN) {
        self->report.lost_names = true;
        count = 0;
    }
    self->initial.dropped_entries |= count == 0;
    /* Iterations are counted in advance, but one by one in a dry run, which may give up part way.
     * A loop of none still counts for the iteration of the loop around it. */
    bool is_dry_run = self->phase == P2_DRY_RUN;
    double innermost_iterations = is_innermost ? count : 0;
    p2_place place = loops->bindings->key_place;
    if (!is_dry_run &&
        !p2_count_iterations(self, place, count == 0 ? level > 0 : innermost_iterations)) {
        return;
    }
    for (int64_t i = 0; isnan(count) ? i == 0 : (double)i < count; i++) {
        if (p2_should_stop(self) ||
            !(is_dry_run ? p2_count_iterations(self, place, 1) : has_terms_left(self, place))) {
            return;
        }
        loops->values[level] = is_known ? (double)i : NAN;
        if (is_innermost) {
            take_iteration(self, state);
        } else {
            run_loop(self, state, level + 1);
        }
    }
}

static size_t spawn_memory_size(const p2_value *entry) {
    const p2_value *spawn = p2_value_get(entry, P2_KEY_SPAWN);
    size_t size = 0;
    for (size_t i = 0; spawn && spawn->kind == P2_VALUE_MAPPING && i < spawn->count; i++) {
        size += p2_memory_size(&spawn->items[i]);
    }
    return size;
}

static size_t entry_memory_size(const p2_value *entry) {
    return p2_binding_count(p2_value_get(entry, P2_KEY_LET)) + spawn_memory_size(entry);
}

size_t p2_memory_size(const p2_value *list) {
    size_t size = 0;
    for (size_t i = 0; i < p2_list_count(list); i++) {
        size += entry_memory_size(&list->items[i]);
    }
    return size;
}

static void walk_entry(p2_evaluator *self, walk *state, double *memory) {
    p2_locals *lets = &state->iteration.lets;
    state->iteration.memory = memory ? memory + lets->visible : NULL;
    if (state->iteration.loops.visible > 0) {
        run_loop(self, state, 0);
        return;
    }
    for (size_t i = 0; i < lets->visible && self->phase == P2_DRY_RUN; i++) {
        lets->values[i] = NAN;
    }
    lets->values = memory ? memory : lets->values;
    take_iteration(self, state);
}

uint64_t p2_list_key(const p2_evaluator *self, const p2_value *list) {
    return self->scene->traits.draws ? p2_hash_add(self->scope.key, p2_name_hash(list->field->name))
                                     : 0;
}

void p2_for_each_remembering(p2_evaluator *self, const p2_value *list, double *memory,
                             p2_visitor *visit, void *context) {
    self->report.lost_names |=
        list && list->kind == P2_VALUE_INVALID && list->key != P2_KEY_VERTICES;
    size_t count = p2_list_count(list);
    uint64_t list_key = count > 0 ? p2_list_key(self, list) : 0;
    for (size_t i = 0; i < count && !p2_should_stop(self); i++) {
        walk state;
        state.visit = visit;
        state.context = context;
        if (list->items[i].kind == P2_VALUE_LIST) {
            state.iteration.entry = &list->items[i]; /* a plain point, which is no entry */
            visit(self, &state.iteration, context);
        } else if (p2_iteration_open(self, &state.iteration, &list->items[i])) {
            state.iteration.list_key = list_key;
            state.iteration.position = i;
            walk_entry(self, &state, memory);
            p2_iteration_close(self, &state.iteration);
            memory = memory ? memory + entry_memory_size(&list->items[i]) : NULL;
        }
    }
}

void p2_for_each(p2_evaluator *self, const p2_value *list, p2_visitor *visit, void *context) {
    p2_for_each_remembering(self, list, NULL, visit, context);
}
