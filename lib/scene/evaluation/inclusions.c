#include "scene/evaluation/inclusions.h"

#include "scene/evaluation/bodies.h"
#include "scene/evaluation/degrees.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/included_world.h"
#include "scene/evaluation/joints.h"
#include "scene/evaluation/typed_values.h"
#include "scene/word_matching.h"

/* As seen from the file `home`, which is then set to the file that has it. */
static const p2_value *prefab_named(const p2_scene *scene, const char *name,
                                    const p2_inclusion **home) {
    for (const p2_inclusion *file = *home;; file = file->parent->home) {
        const p2_value *prefabs = p2_value_get(file->definition, P2_KEY_PREFABS);
        size_t index = p2_binding_index(scene, prefabs, p2_name_hash(name));
        if (index != SIZE_MAX) {
            *home = file;
            return p2_binding_value(prefabs, index);
        }
        if (!file->in_place) {
            return NULL;
        }
    }
}

static const p2_value *find_prefab(p2_evaluator *self, const p2_value *name,
                                   const p2_inclusion **home) {
    bool vague = false;
    const char *text = p2_evaluate_name(self, name, "", &self->scratch, &vague);
    const p2_value *definition = text && !vague ? prefab_named(self->scene, text, home) : NULL;
    if (text && !vague && !definition && !self->report.lost_names) {
        const p2_value *prefabs = p2_value_get((*home)->definition, P2_KEY_PREFABS);
        p2_suggestion suggestion = {.word = text};
        p2_offer_bindings(&suggestion, prefabs, p2_binding_count(prefabs));
        p2_reject(self, name->place, "unknown prefab '%s'%s", text,
                  p2_suggestion_phrase(&suggestion));
    }
    return definition;
}

/* A prefab's event may spawn that prefab again, and one dry run of it is enough. */
static bool may_nest(p2_evaluator *self, const p2_value *definition, bool is_prefab,
                     p2_place place) {
    int depth = self->scope.inclusion->depth;
    bool beyond_spawn = false;
    for (const p2_inclusion *outer = self->scope.inclusion; outer; outer = outer->parent) {
        beyond_spawn = beyond_spawn || outer == self->firing.spawner;
        if (outer->definition->items != definition->items) {
            continue;
        }
        if (!is_prefab || !beyond_spawn) {
            p2_reject(self, place, "this %s includes itself, which makes a cycle",
                      is_prefab ? "prefab" : "file");
            return false;
        }
        if (self->phase == P2_DRY_RUN) {
            return false;
        }
    }
    if (depth == P2_MAX_INCLUDE_DEPTH) {
        p2_reject(self, place, "includes nest deeper than the limit of %d", P2_MAX_INCLUDE_DEPTH);
        return false;
    }
    return true;
}

static void check_given_params(p2_evaluator *self, const p2_value *given,
                               const p2_value *declared) {
    for (size_t i = 0; i < p2_binding_count(given); i++) {
        const p2_term *name = p2_binding_name(given, i);
        if (p2_binding_index(self->scene, declared, name->hash) != SIZE_MAX || self->report.muted) {
            continue;
        }
        p2_suggestion suggestion = {.word = name->text};
        p2_offer_bindings(&suggestion, declared, p2_binding_count(declared));
        p2_reject(self, name->place, "what is included has no param '%s'%s", name->text,
                  p2_suggestion_phrase(&suggestion));
    }
}

/* What the include gives is evaluated where it stands, and the rest inside. */
static void evaluate_params(p2_evaluator *self, p2_inclusion *inclusion, const p2_value *given) {
    p2_locals *params = &inclusion->params;
    p2_scope outside = self->scope;
    check_given_params(self, given, params->bindings);
    for (params->visible = 0; params->visible < p2_binding_count(params->bindings);
         params->visible++) {
        size_t index = p2_binding_index(self->scene, given,
                                        p2_binding_name(params->bindings, params->visible)->hash);
        if (index == SIZE_MAX) {
            p2_enter_inclusion(self, inclusion);
        }
        const p2_value *value = index == SIZE_MAX
                                    ? p2_binding_value(params->bindings, params->visible)
                                    : p2_binding_value(given, index);
        p2_mark_degrees(params, p2_may_be_degrees(self, value));
        params->values[params->visible] = p2_evaluate(self, value);
        self->scope = outside;
    }
}

void p2_link_inclusion(p2_inclusion *inclusion, const p2_inclusion *home) {
    const p2_scene_placement *outer = &inclusion->parent->world;
    inclusion->home = home ? home : inclusion;
    inclusion->depth = inclusion->parent->depth + 1;
    inclusion->params.outer = home ? &home->params : NULL;
    inclusion->params.bindings = p2_value_get(inclusion->definition, P2_KEY_PARAMS);
    inclusion->params.visible = p2_binding_count(inclusion->params.bindings);
    inclusion->world = p2_placement_at(p2_place_point(outer, inclusion->local.position),
                                       outer->angle + inclusion->local.angle);
}

static bool name_inclusion(p2_evaluator *self, p2_inclusion *inclusion, const p2_value *name,
                           p2_arena *arena) {
    inclusion->prefix = inclusion->parent->prefix;
    inclusion->vague = inclusion->parent->vague;
    if (!name) {
        return true;
    }
    bool may_be_vague = self->phase == P2_DRY_RUN || self->folding;
    const char *whole = p2_evaluate_name(self, name, inclusion->prefix, &self->scratch,
                                         may_be_vague ? &inclusion->vague : NULL);
    if (whole && p2_is_reserved(whole + strlen(inclusion->prefix), P2_OBJECT_BODY)) {
        p2_reject(self, name->place, "the name '%s' is reserved",
                  whole + strlen(inclusion->prefix));
    }
    inclusion->prefix = whole ? p2_arena_format(arena, "%s.", whole) : NULL;
    return whole && p2_allocated(self, inclusion->prefix);
}

p2_inclusion *p2_open_inclusion(p2_evaluator *self, const p2_value *include, p2_arena *arena) {
    p2_arena_reset(&self->scratch);
    const p2_value *prefab = p2_value_get(include, P2_KEY_PREFAB);
    const p2_inclusion *home = self->scope.inclusion->home;
    const p2_value *definition =
        prefab ? find_prefab(self, prefab, &home) : p2_included_scene(self->scene, include);
    if (!definition || definition->kind != P2_VALUE_MAPPING ||
        !may_nest(self, definition, prefab, include->place)) {
        return NULL;
    }
    p2_inclusion *inclusion = p2_arena_new(arena, p2_inclusion, 1);
    double *values =
        p2_arena_new(arena, double, p2_binding_count(p2_value_get(definition, P2_KEY_PARAMS)));
    if (!p2_allocated(self, inclusion && values)) {
        return NULL;
    }
    *inclusion = (p2_inclusion){.parent = self->scope.inclusion,
                                .definition = definition,
                                .params.values = values,
                                .key = self->scope.key,
                                .index = P2_NONE,
                                .in_place = p2_value_get(include, P2_KEY_SCENE) != NULL};
    inclusion->local.position =
        p2_read_point(self, p2_value_get(include, P2_KEY_POSITION), (p2_point){0});
    inclusion->local.angle = p2_read_number(self, p2_value_get(include, P2_KEY_ANGLE), 0);
    p2_link_inclusion(inclusion, prefab ? home : NULL);
    if (!name_inclusion(self, inclusion, p2_value_get(include, P2_KEY_NAME), arena)) {
        return NULL;
    }
    evaluate_params(self, inclusion, p2_value_get(include, P2_KEY_PARAMS));
    return inclusion;
}

double *p2_list_memory(const p2_value *spawn, const p2_value *list, double *memory) {
    for (const p2_value *earlier = spawn->items; memory && list && earlier < list; earlier++) {
        memory += p2_memory_size(earlier);
    }
    return memory;
}

static void walk_list(p2_evaluator *self, const p2_value *mapping, p2_key key, double *memory,
                      p2_visitor *visit, void *context) {
    const p2_value *list = p2_value_get(mapping, key);
    p2_for_each_remembering(self, list, p2_list_memory(mapping, list, memory), visit, context);
}

static void place_bodies(p2_evaluator *self, const p2_value *mapping, double *memory);

static void check_spawnable(p2_evaluator *self, const p2_inclusion *inclusion, p2_place place) {
    static const p2_key lasting[] = {P2_KEY_PARTICLES, P2_KEY_FIELDS,  P2_KEY_INPUTS,
                                     P2_KEY_PROBES,    P2_KEY_REQUIRE, P2_KEY_EXPECT};
    for (size_t i = 0; i < P2_COUNT_OF(lasting); i++) {
        const p2_value *list = p2_value_get(inclusion->definition, lasting[i]);
        if (p2_list_count(list) + p2_binding_count(list) > 0) {
            p2_reject(self, place, "a file that has '%s' cannot be spawned", list->field->name);
        }
    }
}

static void place_include(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    bool is_initial = self->phase == P2_READING;
    if (!iteration->loops.bindings && !p2_count_iterations(self, iteration->entry->place, 1)) {
        return;
    }
    p2_inclusion *inclusion =
        p2_open_inclusion(self, iteration->entry, is_initial ? &self->arena : &self->work);
    self->report.lost_names |= !inclusion && is_initial;
    double limit = p2_scaled_limit(self, P2_MAX_OBJECTS);
    if ((double)self->inclusions.count > limit) {
        p2_reject_excess(self, iteration->entry->place, "includes", limit);
    } else if (inclusion && p2_allocated(self, p2_array_push(&self->inclusions, inclusion))) {
        if (is_initial) {
            inclusion->index = (int32_t)self->inclusions.count - 1;
        } else {
            check_spawnable(self, inclusion, iteration->entry->place);
        }
        p2_scope outside = self->scope;
        p2_enter_inclusion(self, inclusion);
        p2_compare_included_world(self);
        place_bodies(self, inclusion->definition, NULL);
        self->scope = outside;
    }
}

static void place_bodies(p2_evaluator *self, const p2_value *mapping, double *memory) {
    walk_list(self, mapping, P2_KEY_BODIES, memory, p2_make_body, NULL);
    walk_list(self, mapping, P2_KEY_INCLUDE, memory, place_include, NULL);
}

void p2_place_objects(p2_evaluator *self, const p2_value *mapping, double *memory) {
    p2_scope outside = self->scope;
    size_t first = self->inclusions.count;
    place_bodies(self, mapping, memory);
    p2_waiting_gears gears = {0};
    walk_list(self, mapping, P2_KEY_JOINTS, memory, p2_make_joint, &gears);
    for (size_t i = first; i < self->inclusions.count; i++) {
        p2_enter_inclusion(self, self->inclusions.items[i]);
        walk_list(self, self->inclusions.items[i]->definition, P2_KEY_JOINTS, NULL, p2_make_joint,
                  &gears);
    }
    self->scope = outside;
    p2_finish_gears(self, &gears);
}
