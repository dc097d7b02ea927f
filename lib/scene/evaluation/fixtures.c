#include "scene/evaluation/fixtures.h"

#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/shapes.h"

static void read_material(p2_evaluator *self, const p2_entry *entry, p2_material *material) {
    p2_store_fields(self, entry, P2_RECORD_MATERIAL, material);
    const p2_value *given = p2_entry_get(entry, P2_KEY_STATIC_FRICTION);
    if (given && material->static_friction < material->friction && p2_entry_owns(entry, given)) {
        p2_warn(self, given->place,
                "'static_friction' has no effect, as it is below 'friction' (%g)",
                (double)material->friction);
    }
}

static p2_scene_fixture read_fixture(p2_evaluator *self, const p2_value *mapping) {
    p2_entry entry;
    p2_entry_open(self, &entry, mapping, &p2_fixture_section);
    p2_entry_check_subtype(self, &entry, &p2_fixture_section);
    p2_scene_fixture fixture = {.metadata = p2_read_metadata(self, &entry, P2_OBJECT_FIXTURE),
                                .material = p2_default_material()};
    P2_SET_REAL(fixture.material, friction, P2_DEFAULT_FRICTION, p2_keeps_doubles(self));
    p2_read_fixture_shape(self, &entry, NULL, &fixture.shape);
    read_material(self, &entry, &fixture.material);
    return fixture;
}

static const char *numbered_fixture_name(p2_evaluator *self, size_t number) {
    while (self->stacks.fixture_names.count <= number) {
        const char *name =
            p2_arena_format(&self->arena, "fixture%zu", self->stacks.fixture_names.count);
        if (!p2_allocated(self, name && p2_array_push(&self->stacks.fixture_names, name))) {
            return "";
        }
    }
    return self->stacks.fixture_names.items[number];
}

static void add_fixture(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    p2_scene_fixture fixture = read_fixture(self, iteration->entry);
    double limit = p2_scaled_limit(self, P2_MAX_OBJECTS);
    if ((double)(self->stacks.fixtures.count +
                 (self->phase == P2_READING ? self->initial.fixture_count : 0)) >= limit) {
        p2_reject_excess(self, iteration->entry->place, "fixtures", limit);
        return;
    }
    if (!fixture.metadata.name) {
        fixture.metadata.name = numbered_fixture_name(self, self->stacks.fixtures.count);
    }
    p2_allocated(self, p2_array_push(&self->stacks.fixtures, fixture));
}

static void check_fixture_names(p2_evaluator *self, const p2_scene_body *body) {
    bool any_named = false;
    for (size_t i = 0; i < body->fixture_count; i++) {
        any_named = any_named || body->fixtures[i].metadata.named;
    }
    p2_name_table names = {0};
    for (size_t i = 0; any_named && body->fixture_count > 1 && i < body->fixture_count; i++) {
        const p2_metadata *metadata = &body->fixtures[i].metadata;
        int32_t earlier = p2_name_table_find(&names, metadata->name);
        if (earlier != P2_NO_NAME) {
            p2_reject(self, metadata->place,
                      "duplicate name '%s' in one body; the first is on line %u", metadata->name,
                      body->fixtures[earlier].metadata.place.line);
        }
        p2_allocated(self, p2_name_table_set(&names, metadata->name, (int32_t)i));
    }
    p2_name_table_free(&names);
}

void p2_read_fixtures(p2_evaluator *self, const p2_value *list, p2_scene_body *body) {
    self->stacks.fixtures.count = 0;
    p2_for_each(self, list, add_fixture, NULL);
    body->fixtures = self->stacks.fixtures.items;
    body->fixture_count = self->stacks.fixtures.count;
    if (self->phase != P2_DRY_RUN) {
        check_fixture_names(self, body);
    }
}

void p2_make_spawned_fixture(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    p2_arena_reset(&self->scratch);
    p2_meaning owner =
        p2_evaluate_reference(self, p2_value_get(iteration->entry, P2_KEY_BODY), P2_USE_BODY);
    int32_t body = p2_find_meant(self, &owner);
    if (body == P2_NONE && self->phase == P2_RUNNING) {
        return;
    }
    p2_object made = {
        .kind = P2_OBJECT_FIXTURE, .owner = body, .fixture = read_fixture(self, iteration->entry)};
    p2_perform(self, iteration->entry->place,
               &(p2_command){.type = P2_COMMAND_SPAWN, .object = made});
}

/* Another kind of shape starts afresh; new vertices alone make a polygon of a box. */
static void reshape(p2_evaluator *self, p2_entry *entry, p2_shape *shape) {
    p2_shape present = *shape;
    const p2_value *kind = p2_entry_get(entry, P2_KEY_SHAPE);
    bool becomes_polygon =
        !kind && present.kind == P2_SHAPE_BOX && p2_entry_get(entry, P2_KEY_VERTICES);
    entry->subtype = becomes_polygon ? P2_SHAPE_POLYGON : (int)present.kind;
    if (kind) {
        entry->subtype = kind->kind == P2_VALUE_WORD ? (int)kind->bits : P2_NONE;
    }
    p2_entry_check_subtype(self, entry, &p2_fixture_section);
    p2_read_fixture_shape(self, entry,
                          becomes_polygon || entry->subtype == (int)present.kind ? &present : NULL,
                          shape);
}

/* Of a fixture whose shape only the run will tell, all that can be checked is the numbers. */
static void check_numbers(p2_evaluator *self, p2_iteration *iteration, void *context) {
    const p2_value *value = iteration->entry;
    if (value->kind == P2_VALUE_NUMBER || value->kind == P2_VALUE_EXPRESSION) {
        p2_read_number(self, value, 0);
    } else if (value->kind == P2_VALUE_LIST &&
               (value->key == P2_KEY_VERTICES || value->key == P2_KEY_CORNERS ||
                value->key == P2_KEY_TRANSFORM)) {
        p2_for_each(self, value, check_numbers, context);
    } else if (value->kind == P2_VALUE_LIST || value->kind == P2_VALUE_MAPPING) {
        for (size_t i = 0; i < value->count; i++) {
            check_numbers(self, &(p2_iteration){.entry = &value->items[i]}, context);
        }
    }
}

bool p2_read_set_fixture(p2_evaluator *self, p2_iteration *iteration, const p2_value *action,
                         p2_command *command) {
    (void)iteration;
    p2_object *object = &command->object;
    p2_entry entry;
    p2_entry_open_as(&entry, action, P2_NONE);
    const p2_value *new_body = p2_entry_get(&entry, P2_KEY_BODY);
    p2_meaning owner = p2_evaluate_reference(self, new_body, P2_USE_BODY);
    p2_metadata metadata = p2_read_metadata(self, &entry, P2_OBJECT_FIXTURE);
    if (self->phase == P2_DRY_RUN &&
        (object->id == P2_NONE || self->scene->traits.reshape_count > p2_action_reshapes(action))) {
        check_numbers(self, &(p2_iteration){.entry = entry.mapping}, NULL);
        return false;
    }
    *object = p2_get_object(self, P2_OBJECT_FIXTURE, object->id);
    object->owner = new_body ? p2_find_meant(self, &owner) : object->owner;
    object->fixture.metadata = metadata;
    p2_shape *shape = &object->fixture.shape;
    if (shape->vertex_count == 0 || !p2_allocated(self, p2_keep_vertices(shape, &self->scratch))) {
        return false;
    }
    reshape(self, &entry, shape);
    p2_store_fields(self, &entry, P2_RECORD_MATERIAL, &object->fixture.material);
    return object->owner != P2_NONE;
}
