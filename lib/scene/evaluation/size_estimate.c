/* A loop's body is counted once, with its indices unknown, and multiplied. If that hides the
 * count of a loop inside, it is unrolled. Whatever is still not known counts as nothing, so every
 * figure is a lower bound. */
#include "scene/evaluation/size_estimate.h"

#include "base/hash.h"
#include "scene/evaluation/inclusions.h"
#include "scene/evaluation/particles.h"
#include "scene/evaluation/typed_values.h"

enum {
    MOST_STEPS = 2000000, /* after which no loop is unrolled */
    MOST_INCLUSIONS = 300000
};

typedef enum tally_kind {
    ITERATIONS,
    BODIES,
    FIXTURES,
    JOINTS,
    INCLUSIONS,
    CLOSURES,
    PARTICLE_ENTRIES,
    VERTICES, /* of one shape */
    POINTS,   /* of one group */
    TALLY_KIND_COUNT
} tally_kind;

typedef struct tally {
    double of[TALLY_KIND_COUNT];
} tally;

typedef struct estimator {
    p2_evaluator *evaluator;
    p2_arena arena;
    p2_hash_map known_inclusions; /* indices into `tallies`, by definition and params */
    P2_ARRAY(tally) tallies;
    size_t steps, opened_inclusions, unknown_counts;
    tally_kind excess; /* TALLY_KIND_COUNT while there is none */
    p2_place place;
} estimator;

static double limit_of(const estimator *self, tally_kind kind) {
    double most = kind == POINTS ? P2_MAX_PARTICLES : P2_MAX_OBJECTS;
    return p2_scaled_limit(self->evaluator, kind == ITERATIONS ? P2_MAX_LOOP_ITERATIONS : most);
}

static bool goes_on(const estimator *self) {
    return self->excess == TALLY_KIND_COUNT && !self->evaluator->report.halted;
}

static bool may_unroll(const estimator *self) {
    return goes_on(self) && self->steps < MOST_STEPS &&
           p2_can_afford_to_look_ahead(self->evaluator);
}

static void add(estimator *self, tally *sum, double times, tally more, p2_place place) {
    for (tally_kind kind = 0; kind < TALLY_KIND_COUNT && goes_on(self); kind++) {
        sum->of[kind] += more.of[kind] > 0 ? times * more.of[kind] : 0;
        if (sum->of[kind] > limit_of(self, kind)) {
            self->excess = kind;
            self->place = place;
        }
    }
}

static tally count_mapping(estimator *self, const p2_value *mapping, const p2_section *section);

static uint64_t hash_values(uint64_t hash, const p2_locals *locals) {
    return locals ? p2_hash_bytes(hash_values(hash, locals->outer), locals->values,
                                  locals->visible * sizeof *locals->values)
                  : hash;
}

static tally count_include(estimator *self, const p2_value *entry) {
    p2_evaluator *evaluator = self->evaluator;
    bool opens =
        self->opened_inclusions++ < MOST_INCLUSIONS && p2_can_afford_to_look_ahead(evaluator);
    const p2_inclusion *inclusion =
        opens ? p2_open_inclusion(evaluator, entry, &self->arena) : NULL;
    if (!inclusion) {
        return (tally){0};
    }
    uint64_t key = hash_values(p2_address_key(inclusion->definition->items), &inclusion->params);
    size_t index = 0;
    if (p2_hash_map_find(&self->known_inclusions, key, &index)) {
        return self->tallies.items[index];
    }
    p2_scope outside = evaluator->scope;
    p2_enter_inclusion(evaluator, inclusion);
    tally inside = count_mapping(self, inclusion->definition, NULL);
    evaluator->scope = outside;
    inside.of[INCLUSIONS]++;
    p2_allocated(evaluator,
                 p2_array_push(&self->tallies, inside) &&
                     p2_hash_map_set(&self->known_inclusions, key, self->tallies.count - 1));
    return inside;
}

static tally count_iteration(estimator *self, p2_iteration *iteration) {
    const p2_field *list = iteration->entry->field;
    for (size_t i = 0; i < iteration->lets.visible; i++) {
        iteration->lets.values[i] = NAN;
    }
    if (!(fabs(p2_iteration_begin(self->evaluator, iteration)) > 0)) {
        return (tally){0};
    }
    if (list->key == P2_KEY_INCLUDE) {
        return count_include(self, iteration->entry);
    }
    bool runs_later = list->key == P2_KEY_EVENTS || list->key == P2_KEY_PROBES ||
                      list->key == P2_KEY_FIELDS || list->key == P2_KEY_EXPECT ||
                      list->key == P2_KEY_REQUIRE;
    tally inside = runs_later ? (tally){0} : count_mapping(self, iteration->entry, list->section);
    inside.of[CLOSURES] += runs_later;
    inside.of[BODIES] += list->key == P2_KEY_BODIES;
    inside.of[FIXTURES] += list->key == P2_KEY_FIXTURES;
    inside.of[JOINTS] += list->key == P2_KEY_JOINTS;
    inside.of[PARTICLE_ENTRIES] += list->key == P2_KEY_PARTICLES || list->key == P2_KEY_GROUPS ||
                                   list->key == P2_KEY_EMITTERS || list->key == P2_KEY_DRAINS;
    inside.of[VERTICES] = list->key == P2_KEY_VERTICES;
    inside.of[POINTS] = list->key == P2_KEY_POINTS;
    return inside;
}

static tally count_loop(estimator *self, p2_iteration *iteration, size_t level) {
    const p2_value *loops = iteration->loops.bindings;
    self->steps++;
    if (level == p2_binding_count(loops)) {
        tally one = count_iteration(self, iteration);
        one.of[ITERATIONS] += level > 0;
        return one;
    }
    double count = p2_loop_count(self->evaluator, iteration, level);
    tally sum = {0};
    self->unknown_counts += isnan(count) != 0;
    if (!(count > 0)) {
        sum.of[ITERATIONS] = level > 0;
        return sum;
    }
    size_t unknown_before = self->unknown_counts;
    iteration->loops.values[level] = NAN;
    tally any_iteration = count_loop(self, iteration, level + 1);
    bool unrolls = self->unknown_counts > unknown_before;
    int64_t done = 0;
    for (; unrolls && (double)done < count && may_unroll(self); done++) {
        iteration->loops.values[level] = (double)done;
        add(self, &sum, 1, count_loop(self, iteration, level + 1), loops->key_place);
    }
    add(self, &sum, count - (double)done, any_iteration, loops->key_place);
    return sum;
}

static tally count_list(estimator *self, const p2_value *list) {
    tally sum = {0};
    if (!(list->marks & P2_HAS_LOOPS) && list->key != P2_KEY_BODIES &&
        list->key != P2_KEY_FIXTURES && list->key != P2_KEY_JOINTS) {
        return sum;
    }
    for (size_t i = 0; i < list->count && goes_on(self); i++) {
        p2_iteration iteration;
        if (p2_iteration_open(self->evaluator, &iteration, &list->items[i])) {
            add(self, &sum, 1, count_loop(self, &iteration, 0), list->items[i].place);
            p2_iteration_close(self->evaluator, &iteration);
        }
    }
    return sum;
}

static tally count_mapping(estimator *self, const p2_value *mapping, const p2_section *section) {
    p2_entry entry;
    if (section == &p2_body_section) {
        p2_entry_open(self->evaluator, &entry, mapping, section);
    } else {
        p2_entry_open_as(&entry, mapping, P2_NONE);
    }
    tally sum = {0};
    for (size_t i = 0; i < entry.count; i++) {
        const p2_value *list = entry.values[i];
        if (list->kind == P2_VALUE_LIST &&
            (list->field->type == P2_TYPE_ENTRIES || list->field->type == P2_TYPE_POINTS)) {
            add(self, &sum, 1, count_list(self, list), list->key_place);
        } else if (list->key == P2_KEY_SPAWN) {
            add(self, &sum, 1, count_mapping(self, list, NULL), list->key_place);
        }
    }
    return sum;
}

bool p2_check_size(p2_evaluator *self, const p2_value *mapping) {
    static const char *const nouns[TALLY_KIND_COUNT] = {"loop turns",
                                                        "bodies",
                                                        "fixtures",
                                                        "joints",
                                                        "includes",
                                                        "events, probes or expectations",
                                                        P2_PARTICLE_ENTRIES_NOUN,
                                                        "vertices in one shape",
                                                        "particles"};
    estimator state = {.evaluator = self, .excess = TALLY_KIND_COUNT};
    self->report.muted++;
    self->folding = true;
    count_mapping(&state, mapping, NULL);
    self->folding = false;
    self->report.muted--;
    if (state.excess != TALLY_KIND_COUNT) {
        p2_reject_excess(self, state.place, nouns[state.excess], limit_of(&state, state.excess));
    }
    p2_arena_free(&state.arena);
    p2_hash_map_free(&state.known_inclusions);
    p2_array_free(&state.tallies);
    return !self->report.halted;
}
