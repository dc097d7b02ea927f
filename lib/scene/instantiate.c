/* Making an instance from a scene, section by section, and freeing it. */
#include "scene/instance.h"

#include "base/hash.h"
#include "scene/evaluation/actions.h"
#include "scene/evaluation/branch.h"
#include "scene/evaluation/closures.h"
#include "scene/evaluation/declarations.h"
#include "scene/evaluation/force_fields.h"
#include "scene/evaluation/inclusions.h"
#include "scene/evaluation/initial_objects.h"
#include "scene/evaluation/input_ranges.h"
#include "scene/evaluation/measures.h"
#include "scene/evaluation/params.h"
#include "scene/evaluation/particles.h"
#include "scene/evaluation/settings.h"
#include "scene/evaluation/size_estimate.h"
#include "scene/evaluation/task.h"
#include "scene/evaluation/variants.h"

static void for_each_in_inclusions(p2_evaluator *self, p2_key list, p2_visitor *visit) {
    for (size_t i = 0; i < self->inclusions.count; i++) {
        p2_enter_inclusion(self, self->inclusions.items[i]);
        p2_for_each(self, p2_top_level(self, list), visit, NULL);
    }
    p2_enter_inclusion(self, self->inclusions.items[0]);
}

static bool dry_run_probe(p2_evaluator *self, const p2_closure *closure) {
    return !isnan(p2_measure_probe(self, closure));
}

static void dry_run_conditions(p2_evaluator *self, const p2_expectation_array *conditions) {
    for (size_t i = 0; i < conditions->count; i++) {
        p2_arena_reset(&self->scratch);
        p2_dry_run(self, conditions->items[i].closure, p2_expectation_holds);
    }
}

static void dry_run_all(p2_evaluator *self) {
    const p2_instance *instance = self->instance;
    self->phase = P2_DRY_RUN;
    self->effort = (p2_effort){0};
    for (size_t i = 0; i < instance->initial_event_count; i++) {
        p2_arena_reset(&self->work);
        p2_dry_run(self, instance->events.items[i]->closure, p2_fire);
    }
    for (size_t i = 0; i < instance->probes.count; i++) {
        p2_arena_reset(&self->scratch);
        p2_dry_run(self, instance->probes.items[i].closure, dry_run_probe);
    }
    for (size_t i = 0; i < instance->fields.count && !p2_should_stop(self); i++) {
        p2_arena_reset(&self->scratch);
        p2_compile_force_field(self, &instance->fields.items[i]);
    }
    dry_run_conditions(self, &instance->requirements);
    dry_run_conditions(self, &instance->expectations);
}

static bool can_move(const p2_instance *instance) {
    const p2_scene_traits *traits = &instance->scene->traits;
    bool moves = instance->groups.count > 0 || traits->spawns || traits->changes_bodies;
    for (size_t i = 0; i < instance->bodies.count && !moves; i++) {
        moves = instance->bodies.items[i].def.type != P2_BODY_STATIC;
    }
    return moves;
}

static uint64_t hash_number(uint64_t hash, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return p2_hash_add(hash, bits);
}

/* The other settings follow from the text and the params. */
static uint64_t hash_settings(uint64_t hash, const p2_instance *instance) {
    const p2_settings *settings = &instance->settings;
    const double numbers[] = {settings->dt, settings->solver, settings->substeps,
                              settings->velocity_iterations, settings->position_iterations};
    for (size_t i = 0; i < P2_COUNT_OF(numbers); i++) {
        hash = hash_number(hash, numbers[i]);
    }
    if (settings->solver == P2_SOLVER_PRECISE) {
        hash = hash_number(hash, settings->tolerance);
    }
    return hash;
}

static uint64_t fingerprint_of(const p2_instance *instance) {
    uint64_t hash = hash_settings(p2_hash_add(instance->scene->hash, instance->seed), instance);
    for (size_t i = 0; i < instance->params.count; i++) {
        hash = hash_number(hash, instance->params.items[i].value);
    }
    for (size_t i = 0; i < instance->systems.count; i++) {
        hash = hash_number(hash, instance->systems.items[i].def.iterations);
    }
    return hash;
}

static const char *text_under(const p2_value *mapping, p2_key key) {
    const p2_value *value = p2_value_get(mapping, key);
    return value && value->kind == P2_VALUE_TEXT ? value->text : NULL;
}

static void read_contents(p2_evaluator *self, const p2_inclusion *root,
                          const p2_overrides *overrides) {
    p2_instance *instance = self->instance;
    /* What is written out in full cannot outgrow its file. */
    bool multiplies =
        (root->definition->marks & P2_HAS_LOOPS) || self->scene->traits.has_aliases ||
        p2_value_get(p2_value_get(p2_value_get(root->definition, P2_KEY_DEFAULTS), P2_KEY_BODY),
                     P2_KEY_FIXTURES);
    if (self->report.halted || (multiplies && !p2_check_size(self, root->definition))) {
        return;
    }
    self->effort = (p2_effort){0};
    p2_read_inputs(self);
    p2_place_objects(self, root->definition, NULL);
    for (size_t i = 1; i < self->inclusions.count; i++) {
        p2_enter_inclusion(self, self->inclusions.items[i]);
        p2_read_inputs(self);
    }
    p2_enter_inclusion(self, root);
    p2_bind_inputs(self);
    for_each_in_inclusions(self, P2_KEY_PARTICLES, p2_make_system);
    for (size_t i = 0; i < instance->systems.count && overrides->particle_iterations > 0; i++) {
        instance->systems.items[i].def.iterations = overrides->particle_iterations;
    }
    for_each_in_inclusions(self, P2_KEY_PROBES, p2_make_probe);
    for_each_in_inclusions(self, P2_KEY_EVENTS, p2_make_event);
    for_each_in_inclusions(self, P2_KEY_FIELDS, p2_make_force_field);
    for_each_in_inclusions(self, P2_KEY_REQUIRE, p2_make_expectation);
    for_each_in_inclusions(self, P2_KEY_EXPECT, p2_make_expectation);
    instance->initial_event_count = instance->events.count;
    if (p2_should_stop(self)) {
        return;
    }
    p2_read_log(self, overrides);
    p2_read_view(self);
    p2_read_task(self);
    p2_check_branch(self, overrides);
    if (!p2_diagnostics_failed(self->diagnostics) && !can_move(instance)) {
        const p2_value *bodies = p2_value_get(root->definition, P2_KEY_BODIES);
        p2_warn(self, bodies ? bodies->key_place : (p2_place){0},
                "nothing in this scene can move; a body is static unless it has 'type: dynamic'");
    }
    dry_run_all(self);
}

/* How much of a scene is read. */
typedef enum extent {
    SEED,
    SETTINGS,
    EVERYTHING
} extent;

static void read_scene(p2_evaluator *self, const p2_overrides *overrides, extent wanted) {
    p2_inclusion *root = p2_arena_new(&self->arena, p2_inclusion, 1);
    if (!p2_allocated(self, root && p2_array_push(&self->inclusions, root))) {
        return;
    }
    *root = (p2_inclusion){.home = root,
                           .definition = &self->scene->documents.items[0].root,
                           .prefix = "",
                           .world = p2_placement_at((p2_point){0}, 0)};
    p2_enter_inclusion(self, root);
    if (wanted == SEED) {
        p2_read_seed_alone(self, root, overrides);
        return;
    }
    p2_read_params(self, root, overrides);
    p2_read_world(self, overrides);
    p2_read_check(self);
    if (wanted == EVERYTHING) {
        read_contents(self, root, overrides);
    }
}

static p2_instance *create(const p2_scene *scene, const p2_overrides *overrides, extent wanted,
                           p2_diagnostics *diagnostics) {
    p2_instance *instance = calloc(1, sizeof *instance);
    p2_evaluator *self = calloc(1, sizeof *self);
    if (!instance || !self) {
        free(instance);
        free(self);
        p2_diagnostics_fail_memory(diagnostics);
        return NULL;
    }
    const p2_value *definition = &scene->documents.items[0].root;
    *instance = (p2_instance){.scene = scene,
                              .name = text_under(definition, P2_KEY_NAME),
                              .description = text_under(definition, P2_KEY_DESCRIPTION),
                              .limit_scale = scene->limit_scale,
                              .uses_contact_events = scene->traits.has_contact_triggers,
                              .reads = scene->traits.reads,
                              .can_stop = scene->traits.stops,
                              .evaluator = self};
    *self = (p2_evaluator){.instance = instance,
                           .scene = scene,
                           .diagnostics = diagnostics,
                           .host = &p2_initial_host,
                           .world = self,
                           .report.lost_names = scene->traits.lost_names};
    read_scene(self, overrides ? overrides : &(p2_overrides){0}, wanted);
    p2_tree_free(&self->initial.obstacle_tree);
    p2_array_free(&self->initial.obstacles);
    if (p2_diagnostics_failed(diagnostics)) {
        p2_instance_free(instance);
        return NULL;
    }
    instance->fingerprint = fingerprint_of(instance);
    instance->settings_hash = hash_settings(0, instance);
    instance->history = overrides ? overrides->history : NULL;
    if (overrides && overrides->variant) {
        instance->fingerprint =
            p2_hash_add(instance->fingerprint, p2_name_hash(overrides->variant));
    }
    return instance;
}

p2_instance *p2_instance_create(const p2_scene *scene, const p2_overrides *overrides,
                                p2_diagnostics *diagnostics) {
    return create(scene, overrides, EVERYTHING, diagnostics);
}

p2_instance *p2_instance_create_settings(const p2_scene *scene, const p2_overrides *overrides,
                                         p2_diagnostics *diagnostics) {
    return create(scene, overrides, SETTINGS, diagnostics);
}

bool p2_find_seed(const p2_scene *scene, const p2_overrides *overrides, uint64_t *seed,
                  p2_diagnostics *diagnostics) {
    p2_instance *instance = create(scene, overrides, SEED, diagnostics);
    bool found = instance != NULL;
    if (found) {
        *seed = instance->seed;
    }
    p2_instance_free(instance);
    return found;
}

static void free_names(p2_evaluator *self) {
    for (size_t kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        p2_array_free(&self->names.initial[kind]);
    }
    p2_name_table_free(&self->names.indices);
    p2_name_table_free(&self->names.fixtures);
    p2_arena_free(&self->names.texts);
}

void p2_instance_release_objects(p2_instance *instance) {
    p2_evaluator *self = instance->evaluator;
    p2_array_free(&instance->bodies);
    p2_array_free(&instance->joints);
    p2_array_free(&instance->groups);
    p2_array_free(&self->initial.first_fixtures);
    p2_arena_free(&self->initial.arena);
    if (instance->events.count + instance->fields.count + instance->probes.count +
            instance->expectations.count + instance->requirements.count ==
        0) {
        free_names(self); /* nothing will look one up */
    }
}

static void free_evaluator(p2_evaluator *self) {
    for (size_t i = 0; i < P2_MOST_LEVELS; i++) {
        p2_array_free(&self->stacks.levels[i]);
    }
    p2_array_free(&self->inclusions);
    p2_array_free(&self->stacks.points);
    p2_array_free(&self->stacks.fixtures);
    p2_array_free(&self->stacks.fixture_names);
    p2_array_free(&self->firing.new_bodies);
    p2_array_free(&self->stacks.targets);
    p2_text_free(&self->stacks.text);
    free_names(self);
    p2_name_table_free(&self->names.symbols);
    p2_name_cache_free(&self->names.cache);
    p2_declarations_free(self->names.declarations);
    p2_array_free(&self->names.forward);
    p2_hash_map_free(&self->names.forward_hashes);
    p2_arena_free(&self->scratch);
    p2_arena_free(&self->work);
    p2_arena_free(&self->arena);
    free(self);
}

void p2_instance_free(p2_instance *instance) {
    if (!instance) {
        return;
    }
    for (size_t i = 0; i < instance->events.count; i++) {
        p2_free_event(instance->events.items[i]);
    }
    p2_array_free(&instance->params);
    p2_instance_release_objects(instance);
    p2_array_free(&instance->systems);
    p2_array_free(&instance->events);
    p2_array_free(&instance->fields);
    p2_array_free(&instance->probes);
    p2_array_free(&instance->inputs);
    p2_array_free(&instance->task.observed);
    p2_array_free(&instance->expectations);
    p2_array_free(&instance->requirements);
    p2_array_free(&instance->log.bodies);
    free_evaluator(instance->evaluator);
    free(instance);
}
