#include "sim/space_host.h"

#include "sim/commands.h"
#include "sim/frame_rows.h"
#include "sim/spatial.h"

/* ---- Finding ---- */

static int32_t find(void *self, p2_object_kind kind, const p2_reference *name) {
    p2_space *space = self;
    return p2_lookup_name(&space->lookup, kind, name);
}

static bool match(void *self, p2_object_kind kind, const p2_reference *pattern, p2_int_array *ids) {
    p2_space *space = self;
    p2_target target = p2_lookup_target(&space->lookup, kind, pattern);
    space->handles.count = 0;
    bool ok = p2_target_list(&space->lookup, &target, &space->handles);
    for (size_t i = 0; ok && i < space->handles.count; i++) {
        ok = p2_array_push(ids, space->handles.items[i].id);
    }
    space->out_of_memory |= !ok;
    return !p2_space_lacks_memory(space);
}

static int64_t serial(void *self, p2_object_kind kind, int32_t id) {
    const p2_space *space = self;
    const p2_object_list *list = &space->registry.lists[kind];
    return (size_t)id < list->entries.count ? list->entries.items[id].serial : P2_NONE;
}

/* ---- Reading ---- */

static double read_quantity(void *self, p2_quantity quantity, int32_t id) {
    p2_space *space = self;
    if (quantity.table != P2_TABLE_BODIES || p2_space_is_precise(space)) {
        return p2_space_read(space, quantity, id);
    }
    p2_log_body row;
    p2_body_get_motion(space->world, id, &row);
    return p2_cell_number(quantity.column, &row);
}

static void get(void *self, p2_object *object) {
    const p2_space *space = self;
    if (object->kind == P2_OBJECT_BODY) {
        object->body.def = p2_body_get_def(space->world, object->id);
    } else if (object->kind == P2_OBJECT_JOINT) {
        object->joint.def = *p2_joint_get_def(space->world, object->id);
    } else {
        const p2_fixture_def *def = p2_fixture_get_def(space->world, object->id);
        object->fixture.shape = def->shape;
        object->fixture.material = def->material;
        object->owner = p2_fixture_body(space->world, object->id);
    }
}

static bool answer_query(void *self, const p2_query *query, double *answer) {
    p2_space *space = self;
    *answer = p2_space_query(space, query);
    return !p2_space_lacks_memory(space);
}

static bool cast_fan(void *self, const p2_fan *fan, double *distances) {
    p2_space *space = self;
    p2_space_cast_fan(space, fan, distances);
    return !p2_space_lacks_memory(space);
}

static p2_host_versions versions(void *self) {
    const p2_space *space = self;
    return (p2_host_versions){&space->registry.version, &space->answers.version};
}

static bool perform(void *self, p2_command *command, p2_error *error) {
    p2_space *space = self;
    p2_answers_restart(&space->answers, false);
    return p2_space_perform(space, command, error);
}

const p2_host p2_space_host = {
    .find = find,
    .match = match,
    .serial = serial,
    .read = read_quantity,
    .get = get,
    .query = answer_query,
    .perform = perform,
    .cast_fan = cast_fan,
    .versions = versions,
};
