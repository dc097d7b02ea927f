#include "scene/evaluation/bodies.h"

#include "base/hash.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/fixtures.h"
#include "scene/evaluation/typed_values.h"

static p2_mass_data read_mass_data(p2_evaluator *self, const p2_value *mapping) {
    p2_mass_data data = {.has_mass = p2_value_get(mapping, P2_KEY_MASS) != NULL,
                         .has_center = p2_value_get(mapping, P2_KEY_CENTER) != NULL,
                         .has_inertia = p2_value_get(mapping, P2_KEY_INERTIA) != NULL};
    p2_store_mapping(self, mapping, P2_RECORD_MASS, &data);
    return data;
}

static p2_drag read_drag(p2_evaluator *self, const p2_value *mapping) {
    p2_drag drag = p2_default_body().drag;
    if (mapping->kind != P2_VALUE_MAPPING) {
        return drag;
    }
    if (!p2_value_get(mapping, P2_KEY_CONSTANT)) {
        p2_reject(self, mapping->key_place, "drag needs 'constant'");
    }
    p2_store_mapping(self, mapping, P2_RECORD_DRAG, &drag);
    const p2_value *axis = p2_value_get(mapping, P2_KEY_AXIS);
    if (axis) {
        p2_point unit = p2_unit_vector(self, p2_read_point(self, axis, (p2_point){0}), axis);
        P2_SET_POINT(drag, axis, unit, p2_keeps_doubles(self));
    }
    drag.duration = p2_read_flag(self, p2_value_get(mapping, P2_KEY_UNTIL_TOUCH), false)
                        ? P2_UNTIL_TOUCH
                        : P2_ALWAYS;
    return drag;
}

static void read_definition(p2_evaluator *self, const p2_entry *entry, p2_body_def *def) {
    p2_store_fields(self, entry, P2_RECORD_BODY, def);
    const p2_value *mass_data = p2_entry_get(entry, P2_KEY_MASS_DATA);
    const p2_value *drag = p2_entry_get(entry, P2_KEY_DRAG);
    if (mass_data) {
        def->mass_data = read_mass_data(self, mass_data);
    }
    if (drag) {
        def->drag = read_drag(self, drag);
    }
}

/* The search of `avoid_overlap` for a clear spot. */
typedef struct search {
    const p2_value *option; /* NULL if any spot will do */
    float gap;
    int64_t tries, tried;
    uint64_t salt;
} search;

static search start_search(p2_evaluator *self, const p2_entry *entry) {
    enum {
        DEFAULT_TRIES = 100
    };
    const p2_value *option = p2_entry_get(entry, P2_KEY_AVOID_OVERLAP);
    if (!option || (option->kind != P2_VALUE_MAPPING && !p2_read_flag(self, option, false))) {
        return (search){.salt = self->firing.salt};
    }
    float gap = (float)p2_read_number(self, p2_value_get(option, P2_KEY_GAP), 0);
    return (search){option, gap,
                    p2_read_whole(self, p2_value_get(option, P2_KEY_TRIES), DEFAULT_TRIES), 0,
                    self->firing.salt};
}

/* If the body's spot is taken, draws anew and returns true, or reports that none is clear. */
static bool try_again(p2_evaluator *self, search *state, p2_iteration *iteration,
                      const p2_object *body) {
    /* After an error, shapes may be missing or unknown. */
    if (!state->option || p2_diagnostics_failed(self->diagnostics) ||
        p2_ask(self, &(p2_query){.type = P2_QUERY_CLEARANCE, .body = body, .gap = state->gap}) !=
            0) {
        return false;
    }
    if (!self->scene->traits.draws) {
        p2_reject(self, state->option->key_place,
                  "this body overlaps another, and has no draws that could move it");
        return false;
    }
    if (++state->tried == state->tries) {
        p2_reject(self, state->option->key_place,
                  "no clear spot was found in %lld tries; widen the draws, or raise 'tries'",
                  (long long)state->tries);
        return false;
    }
    double limit = p2_scaled_limit(self, P2_MAX_TRIES);
    if ((double)state->tried >= limit) {
        p2_reject(self, state->option->key_place,
                  "no clear spot was found within the limit of %.0f tries; widen the draws, or "
                  "raise it with --limit-scale",
                  limit);
        return false;
    }
    self->firing.salt = p2_hash_add(state->salt, (uint64_t)state->tried);
    p2_iteration_retry(self, iteration);
    return p2_count_iterations(self, state->option->key_place, 1);
}

/* A static body with a velocity of its own, not a default one, most likely lacks its `type`. */
static void check_static_velocity(p2_evaluator *self, const p2_entry *entry,
                                  const p2_body_def *def) {
    bool slides = def->linear_velocity.x != 0 || def->linear_velocity.y != 0;
    for (size_t i = 0; i < entry->own_count; i++) {
        const p2_value *value = entry->values[i];
        if ((value->key == P2_KEY_LINEAR_VELOCITY && slides) ||
            (value->key == P2_KEY_ANGULAR_VELOCITY && def->angular_velocity != 0)) {
            p2_warn(self, value->key_place,
                    "a static body ignores '%s'; give it 'type: dynamic' or 'type: kinematic'",
                    value->field->name);
        }
    }
}

/* They lie in the scratch memory. */
static void read_labels(p2_evaluator *self, const p2_entry *entry, p2_scene_body *body) {
    const p2_value *labels = p2_entry_get(entry, P2_KEY_LABELS);
    size_t count = p2_binding_count(labels);
    body->label_count = 0;
    body->labels = count > 0 ? p2_arena_new(&self->scratch, p2_label_value, count) : NULL;
    for (size_t i = 0; i < count && p2_allocated(self, body->labels); i++) {
        const p2_value *value = p2_binding_value(labels, i);
        int32_t index =
            p2_name_table_find(&self->scene->label_indices, p2_binding_name(labels, i)->text);
        double number = p2_evaluate(self, value);
        if (isinf(number)) {
            p2_reject(self, value->place, "a label must be finite");
        } else if (index != P2_NO_NAME) {
            body->labels[body->label_count++] = (p2_label_value){(size_t)index, number};
        }
    }
}

static void read_body(p2_evaluator *self, const p2_entry *entry, p2_scene_body *body) {
    const p2_scene_placement *placement = &self->scope.inclusion->world;
    p2_arena_reset(&self->scratch);
    body->metadata = p2_read_metadata(self, entry, P2_OBJECT_BODY);
    body->def = p2_default_body();
    P2_SET_POINT(body->def, position, placement->position, p2_keeps_doubles(self));
    P2_SET_REAL(body->def, angle, placement->angle, p2_keeps_doubles(self));
    read_definition(self, entry, &body->def);
    if (body->def.type == P2_BODY_STATIC && !p2_diagnostics_failed(self->diagnostics)) {
        check_static_velocity(self, entry, &body->def);
    }
    read_labels(self, entry, body);
    p2_read_fixtures(self, p2_entry_get(entry, P2_KEY_FIXTURES), body);
}

void p2_make_body(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    p2_entry entry;
    p2_entry_open(self, &entry, iteration->entry, &p2_body_section);
    search state = start_search(self, &entry);
    p2_command command = {.type = P2_COMMAND_SPAWN,
                          .object = {.kind = P2_OBJECT_BODY, .id = P2_NONE}};
    do {
        read_body(self, &entry, &command.object.body);
    } while (try_again(self, &state, iteration, &command.object));
    self->firing.salt = state.salt;
    if (p2_perform(self, p2_name_place(&entry), &command) && self->phase == P2_RUNNING) {
        int32_t id = command.object.id;
        p2_matched_body made = {id, self->host->serial(self->world, P2_OBJECT_BODY, id)};
        p2_allocated(self, p2_array_push(&self->firing.new_bodies, made));
    }
}

bool p2_read_set_body(p2_evaluator *self, p2_iteration *iteration, const p2_value *action,
                      p2_command *command) {
    p2_object *object = &command->object;
    p2_entry entry;
    p2_entry_open_as(&entry, action, P2_NONE);
    search state = start_search(self, &entry);
    do {
        object->body.def = object->id == P2_NONE
                               ? p2_default_body()
                               : p2_get_object(self, P2_OBJECT_BODY, object->id).body.def;
        object->body.def.awake = true;
        read_definition(self, &entry, &object->body.def);
    } while (try_again(self, &state, iteration, object));
    object->body.metadata = p2_read_metadata(self, &entry, P2_OBJECT_BODY);
    read_labels(self, &entry, &object->body);
    self->firing.salt = state.salt;
    return true;
}
