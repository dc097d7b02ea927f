#include "scene/bodies.h"

#include "base/hash.h"
#include "scene/evaluate.h"
#include "scene/shapes.h"

/* ---- Fixtures ---- */

static p2_scene_fixture read_fixture(p2_evaluator *self, const p2_value *mapping) {
    p2_entry entry;
    p2_entry_open(self, &entry, mapping, &p2_fixture_section);
    p2_entry_check_variant(self, &entry, &p2_fixture_section);
    p2_scene_fixture fixture = {.label = p2_read_label(self, &entry, P2_OBJECT_FIXTURE),
                                .material = p2_default_material()};
    p2_read_shape(self, &entry, NULL, &fixture.shape);
    p2_store_fields(self, &entry, P2_RECORD_MATERIAL, &fixture.material);
    return fixture;
}

static const char *numbered_fixture_name(p2_evaluator *self, size_t number) {
    while (self->fixture_names.count <= number) {
        const char *name = p2_arena_format(&self->arena, "fixture%zu", self->fixture_names.count);
        if (!p2_allocated(self, name && p2_array_push(&self->fixture_names, name))) {
            return "";
        }
    }
    return self->fixture_names.items[number];
}

static void add_fixture(p2_evaluator *self, p2_turn *turn, void *context) {
    (void)context;
    p2_scene_fixture fixture = read_fixture(self, turn->entry);
    double limit = p2_scaled_limit(self, P2_MAX_OBJECTS);
    if ((double)(self->fixtures.count + (self->phase == P2_READING ? self->fixture_count : 0)) >=
        limit) {
        p2_reject_excess(self, turn->entry->place, "fixtures", limit);
        return;
    }
    if (!fixture.label.name) {
        fixture.label.name = numbered_fixture_name(self, self->fixtures.count);
    }
    p2_allocated(self, p2_array_push(&self->fixtures, fixture));
}

static void check_fixture_names(p2_evaluator *self, const p2_scene_body *body) {
    bool any_named = false;
    for (size_t i = 0; i < body->fixture_count; i++) {
        any_named = any_named || body->fixtures[i].label.named;
    }
    p2_name_table names = {0};
    for (size_t i = 0; any_named && body->fixture_count > 1 && i < body->fixture_count; i++) {
        const p2_label *label = &body->fixtures[i].label;
        int32_t earlier = p2_name_table_find(&names, label->name);
        if (earlier != P2_NO_NAME) {
            p2_reject(self, label->place,
                      "duplicate name '%s' in one body; the first is on line %u", label->name,
                      body->fixtures[earlier].label.place.line);
        }
        p2_allocated(self, p2_name_table_set(&names, label->name, (int32_t)i));
    }
    p2_name_table_free(&names);
}

void p2_make_spawned_fixture(p2_evaluator *self, p2_turn *turn, void *context) {
    (void)context;
    p2_arena_reset(&self->scratch);
    p2_meaning owner =
        p2_evaluate_reference(self, p2_value_get(turn->entry, P2_KEY_BODY), P2_USE_BODY);
    int32_t body = p2_find_meant(self, &owner);
    if (body == P2_NONE && self->phase == P2_RUNNING) {
        return;
    }
    p2_scene_fixture fixture = read_fixture(self, turn->entry);
    p2_error error;
    if (p2_takes_effect(self)) {
        p2_host_did(self, turn->entry->place,
                    self->host->add_fixture(self->world, body, &fixture, &error), &error);
    }
}

/* Another kind of shape starts afresh; new vertices alone make a polygon of a box. */
static void reshape(p2_evaluator *self, p2_entry *entry, p2_shape *shape) {
    p2_shape present = *shape;
    const p2_value *kind = p2_entry_get(entry, P2_KEY_SHAPE);
    bool becomes_polygon =
        !kind && present.kind == P2_SHAPE_BOX && p2_entry_get(entry, P2_KEY_VERTICES);
    entry->variant = becomes_polygon ? P2_SHAPE_POLYGON : (int)present.kind;
    if (kind) {
        entry->variant = kind->kind == P2_VALUE_WORD ? (int)kind->bits : P2_NONE;
    }
    p2_entry_check_variant(self, entry, &p2_fixture_section);
    p2_read_shape(self, entry,
                  becomes_polygon || entry->variant == (int)present.kind ? &present : NULL, shape);
}

/* Of a fixture whose shape only the run will tell, all that can be checked is the numbers. */
static void rehearse_numbers(p2_evaluator *self, p2_turn *turn, void *context) {
    const p2_value *value = turn->entry;
    if (value->kind == P2_VALUE_NUMBER || value->kind == P2_VALUE_EXPRESSION) {
        p2_read_number(self, value, 0);
    } else if (value->kind == P2_VALUE_LIST &&
               (value->key == P2_KEY_VERTICES || value->key == P2_KEY_CORNERS ||
                value->key == P2_KEY_TRANSFORM)) {
        p2_for_each(self, value, rehearse_numbers, context);
    } else if (value->kind == P2_VALUE_LIST || value->kind == P2_VALUE_MAPPING) {
        for (size_t i = 0; i < value->count; i++) {
            rehearse_numbers(self, &(p2_turn){.entry = &value->items[i]}, context);
        }
    }
}

void p2_change_fixture(p2_evaluator *self, const p2_value *action, int32_t id) {
    p2_entry entry;
    p2_entry_open_as(&entry, action, P2_NONE);
    const p2_value *new_body = p2_entry_get(&entry, P2_KEY_BODY);
    p2_meaning owner = p2_evaluate_reference(self, new_body, P2_USE_BODY);
    p2_scene_fixture fixture = {.label = p2_read_label(self, &entry, P2_OBJECT_FIXTURE)};
    if (self->phase == P2_REHEARSING &&
        (id == P2_NONE || self->scene->traits.reshape_count > p2_action_reshapes(action))) {
        rehearse_numbers(self, &(p2_turn){.entry = action}, NULL);
        return;
    }
    int32_t body = P2_NONE;
    int32_t taker = p2_find_meant(self, &owner);
    self->host->get_fixture(self->world, id, &fixture.shape, &fixture.material, &body);
    p2_shape *shape = &fixture.shape;
    shape->vertices = p2_arena_copy(&self->scratch, shape->vertices, shape->vertex_count,
                                    sizeof *shape->vertices);
    if (!p2_allocated(self, shape->vertices) || shape->vertex_count == 0) {
        return;
    }
    reshape(self, &entry, shape);
    p2_store_fields(self, &entry, P2_RECORD_MATERIAL, &fixture.material);
    body = new_body ? taker : body;
    p2_error error;
    if (p2_takes_effect(self) && body != P2_NONE) {
        p2_host_did(self, action->key_place,
                    self->host->set_fixture(self->world, id, body, &fixture, &error), &error);
    }
}

/* ---- Bodies ---- */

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
    drag.axis =
        axis ? p2_unit_vector(self, p2_read_point(self, axis, (p2_point){0}), axis) : drag.axis;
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
        USUAL_TRIES = 100
    };
    const p2_value *option = p2_entry_get(entry, P2_KEY_AVOID_OVERLAP);
    if (!option || (option->kind != P2_VALUE_MAPPING && !p2_read_flag(self, option, false))) {
        return (search){.salt = self->salt};
    }
    float gap = (float)p2_read_number(self, p2_value_get(option, P2_KEY_GAP), 0);
    return (search){option, gap,
                    p2_read_whole(self, p2_value_get(option, P2_KEY_TRIES), USUAL_TRIES), 0,
                    self->salt};
}

/* After an error, shapes may be missing or unknown. */
static bool must_search(const p2_evaluator *self, const search *state) {
    return state->option && p2_takes_effect(self) && !p2_diagnostics_failed(self->diagnostics);
}

/* After a spot that is taken: draws anew, or reports that there is none. */
static bool try_again(p2_evaluator *self, search *state, p2_turn *turn) {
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
    self->salt = p2_hash_add(state->salt, (uint64_t)state->tried);
    p2_turn_retry(self, turn);
    return p2_count_turns(self, state->option->key_place, 1);
}

/* Most often it is `type` that was forgotten. A default is meant for other bodies. */
static void check_static_velocity(p2_evaluator *self, const p2_entry *entry,
                                  const p2_body_def *def) {
    bool slides = def->linear_velocity.x != 0 || def->linear_velocity.y != 0;
    for (size_t i = 0; i < entry->own_count; i++) {
        const p2_value *value = entry->values[i];
        if ((value->key == P2_KEY_LINEAR_VELOCITY && slides) ||
            (value->key == P2_KEY_ANGULAR_VELOCITY && def->angular_velocity != 0)) {
            p2_caution(self, value->key_place,
                       "a static body ignores '%s'; give it 'type: dynamic' or 'type: kinematic'",
                       value->field->name);
        }
    }
}

static void read_body(p2_evaluator *self, const p2_entry *entry, p2_scene_body *body) {
    const p2_placement *placement = &self->scope.part->world;
    p2_arena_reset(&self->scratch);
    body->label = p2_read_label(self, entry, P2_OBJECT_BODY);
    body->def = p2_default_body();
    body->def.position = p2_round_point(placement->position);
    body->def.angle = (float)placement->angle;
    read_definition(self, entry, &body->def);
    if (body->def.type == P2_BODY_STATIC && !p2_diagnostics_failed(self->diagnostics)) {
        check_static_velocity(self, entry, &body->def);
    }
    self->fixtures.count = 0;
    p2_for_each(self, p2_entry_get(entry, P2_KEY_FIXTURES), add_fixture, NULL);
    body->fixtures = self->fixtures.items;
    body->fixture_count = self->fixtures.count;
    if (self->phase != P2_REHEARSING) {
        check_fixture_names(self, body);
    }
}

void p2_make_body(p2_evaluator *self, p2_turn *turn, void *context) {
    (void)context;
    p2_entry entry;
    p2_entry_open(self, &entry, turn->entry, &p2_body_section);
    search state = start_search(self, &entry);
    p2_scene_body body;
    p2_error error;
    bool clear = true;
    do {
        read_body(self, &entry, &body);
    } while (must_search(self, &state) &&
             p2_host_did(self, turn->entry->place,
                         self->host->is_clear(self->world, &body, state.gap, &clear, &error),
                         &error) &&
             !clear && try_again(self, &state, turn));
    self->salt = state.salt;

    int32_t id = P2_NONE;
    if (p2_takes_effect(self) &&
        p2_host_did(self, p2_name_place(&entry),
                    self->host->add_body(self->world, &body, &id, &error), &error) &&
        self->phase == P2_RUNNING) {
        p2_allocated(
            self, p2_array_push(
                      &self->newborn,
                      (p2_matched_body){id, self->host->serial(self->world, P2_OBJECT_BODY, id)}));
    }
}

void p2_change_body(p2_evaluator *self, p2_turn *turn, const p2_value *action, int32_t id) {
    p2_entry entry;
    p2_entry_open_as(&entry, action, P2_NONE);
    search state = start_search(self, &entry);
    p2_body_def def;
    p2_error error;
    bool clear = true;
    do {
        def = id == P2_NONE ? p2_default_body() : self->host->get_body(self->world, id);
        def.awake = true;
        read_definition(self, &entry, &def);
    } while (must_search(self, &state) &&
             p2_host_did(self, action->key_place,
                         self->host->is_clear_at(self->world, id, &def, state.gap, &clear, &error),
                         &error) &&
             !clear && try_again(self, &state, turn));
    p2_label label = p2_read_label(self, &entry, P2_OBJECT_BODY);
    self->salt = state.salt;
    if (p2_takes_effect(self)) {
        p2_host_did(self, action->key_place,
                    self->host->set_body(self->world, id, &def, &label, &error), &error);
    }
}
