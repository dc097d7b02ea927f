#include "sim/lifecycle.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"

/* A label that is sure to have a name, with room for one that is made up. */
typedef struct full_label {
    p2_label label;
    char numbered[32];
} full_label;

static void number_label(full_label *full, p2_object_kind kind, int64_t number) {
    (void)snprintf(full->numbered, sizeof full->numbered, "%s%" PRId64, p2_object_kind_name(kind),
                   number);
    full->label.name = full->numbered;
    full->label.named = false;
}

static bool check_room(const p2_stage *stage, p2_object_kind kind, size_t more, p2_error *error) {
    static const char *const plurals[] = {"bodies", "fixtures", "joints"};
    double limit = floor(P2_MAX_OBJECTS * stage->instance->limit_scale);
    if (kind == P2_OBJECT_GROUP || (double)(p2_stage_count(stage, kind) + more) <= limit) {
        return true;
    }
    return p2_fail(error,
                   "more than %.0f %s would be alive at once; --limit-scale raises the limit",
                   limit, plurals[kind]);
}

bool p2_stage_check_mass(const p2_stage *stage, int32_t body, p2_error *error) {
    p2_body_state state = p2_body_get_state(stage->world, body);
    return (isfinite(state.mass) && isfinite(state.inertia)) ||
           p2_fail(error,
                   "the %s of body '%s' is too large for a 32-bit float; lower its density or size",
                   isfinite(state.mass) ? "inertia" : "mass",
                   p2_stage_entry(stage, P2_OBJECT_BODY, body)->name);
}

/* Names a body, a joint or a group that is about to be created, if it may be. */
static bool admit(const p2_stage *stage, p2_object_kind kind, full_label *full, p2_error *error) {
    const p2_roster *rosters = stage->registry.rosters;
    if (!full->label.name) {
        number_label(full, kind, rosters[kind].next_serial);
    }
    const char *name = full->label.name;
    for (p2_object_kind other = 0; other < P2_OBJECT_KIND_COUNT; other++) {
        if (p2_name_table_find(&rosters[other].names, name) != P2_NO_NAME) {
            return p2_fail(error, "the name '%s' is already in use by a %s", name,
                           p2_object_kind_name(other));
        }
    }
    if (p2_name_table_find(&stage->value_names, name) != P2_NO_NAME) {
        return p2_fail(error, "the name '%s' is already in use by a param or a probe", name);
    }
    return check_room(stage, kind, 1, error);
}

/* Finds a fixture a name that is free on a body. Only one that the scene chose is kept as it is. */
static bool name_fixture(p2_stage *stage, int32_t body, full_label *full, p2_error *error) {
    p2_roster_entry *owner = p2_stage_entry(stage, P2_OBJECT_BODY, body);
    int64_t number = owner->fixtures_had++;
    while (!full->label.name ||
           p2_lookup_fixture(&stage->lookup, body, full->label.name) != P2_NONE) {
        if (full->label.name && full->label.named) {
            return p2_fail(error, "body '%s' already has a fixture named '%s'", owner->name,
                           full->label.name);
        }
        number_label(full, P2_OBJECT_FIXTURE, number++);
    }
    return true;
}

static bool register_fixture(p2_stage *stage, int32_t id, const p2_label *label) {
    p2_handle handle = {p2_fixture_serial(stage->world, id), id};
    return p2_registry_add(&stage->registry, P2_OBJECT_FIXTURE, handle, label);
}

static bool create_body(p2_stage *stage, const p2_scene_body *body, const p2_label *label,
                        int32_t *id) {
    size_t count = body->fixture_count;
    if (!p2_array_resize(&stage->fixture_defs, count) || !p2_array_resize(&stage->ids, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const p2_scene_fixture *fixture = &body->fixtures[i];
        stage->fixture_defs.items[i] = (p2_fixture_def){fixture->shape, fixture->material};
    }
    *id = p2_body_create(stage->world, &body->def, stage->fixture_defs.items, count,
                         stage->ids.items);
    if (*id == P2_NONE) {
        return false;
    }
    p2_handle handle = {p2_body_get_state(stage->world, *id).serial, *id};
    if (!p2_registry_add(&stage->registry, P2_OBJECT_BODY, handle, label)) {
        return false;
    }
    p2_stage_entry(stage, P2_OBJECT_BODY, *id)->fixtures_had = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        if (!register_fixture(stage, stage->ids.items[i], &body->fixtures[i].label)) {
            return false;
        }
    }
    return true;
}

bool p2_stage_add_body(p2_stage *stage, const p2_scene_body *body, int32_t *id, p2_error *error) {
    full_label full = {.label = body->label};
    if (!admit(stage, P2_OBJECT_BODY, &full, error) ||
        !check_room(stage, P2_OBJECT_FIXTURE, body->fixture_count, error)) {
        return false;
    }
    p2_stage_note_edit(stage);
    return (create_body(stage, body, &full.label, id) || p2_stage_fail_memory(stage, error)) &&
           p2_stage_check_mass(stage, *id, error);
}

bool p2_stage_add_fixture(p2_stage *stage, int32_t body, const p2_scene_fixture *fixture,
                          p2_error *error) {
    full_label full = {.label = fixture->label};
    if (!check_room(stage, P2_OBJECT_FIXTURE, 1, error) ||
        !name_fixture(stage, body, &full, error)) {
        return false;
    }
    p2_stage_note_edit(stage);
    int32_t id =
        p2_fixture_create(stage->world, body, &(p2_fixture_def){fixture->shape, fixture->material});
    bool added = id != P2_NONE && register_fixture(stage, id, &full.label) &&
                 p2_registry_note_change(&stage->registry, P2_OBJECT_BODY, body);
    return added ? p2_stage_check_mass(stage, body, error) : p2_stage_fail_memory(stage, error);
}

bool p2_stage_set_fixture(p2_stage *stage, int32_t id, int32_t body,
                          const p2_scene_fixture *fixture, p2_error *error) {
    const p2_roster_entry *entry = p2_stage_entry(stage, P2_OBJECT_FIXTURE, id);
    int32_t old_body = p2_fixture_body(stage->world, id);
    full_label full = {.label = fixture->label};
    full.label.named = full.label.name || entry->named;
    if (!full.label.name) {
        full.label.name = entry->name;
    }
    if (body == old_body && strcmp(full.label.name, entry->name) == 0) {
        full.label.name = NULL;
    } else if (!name_fixture(stage, body, &full, error)) {
        return false;
    }
    p2_stage_note_edit(stage);
    p2_fixture_set_def(stage->world, id, body,
                       &(p2_fixture_def){fixture->shape, fixture->material});
    bool noted = p2_registry_edit(&stage->registry, P2_OBJECT_FIXTURE, id, &full.label) &&
                 p2_registry_note_change(&stage->registry, P2_OBJECT_BODY, old_body) &&
                 p2_registry_note_change(&stage->registry, P2_OBJECT_BODY, body);
    return noted ? p2_stage_check_mass(stage, body, error) : p2_stage_fail_memory(stage, error);
}

bool p2_stage_add_joint(p2_stage *stage, const p2_scene_joint *joint, p2_error *error) {
    full_label full = {.label = joint->label};
    if (!admit(stage, P2_OBJECT_JOINT, &full, error)) {
        return false;
    }
    p2_stage_note_edit(stage);
    int32_t id = p2_joint_create(stage->world, &joint->def);
    if (id == P2_NONE) {
        return p2_stage_fail_memory(stage, error);
    }
    stage->gear_count += joint->def.type == P2_JOINT_GEAR;
    p2_handle handle = {p2_joint_get_state(stage->world, id).serial, id};
    return p2_registry_add(&stage->registry, P2_OBJECT_JOINT, handle, &full.label) ||
           p2_stage_fail_memory(stage, error);
}

bool p2_stage_add_group(p2_stage *stage, const p2_scene_group *group, p2_error *error) {
    full_label full = {.label = group->label};
    if (!admit(stage, P2_OBJECT_GROUP, &full, error)) {
        return false;
    }
    p2_stage_note_edit(stage);
    const char *name = full.label.name;
    int32_t id = group->is_emitter
                     ? p2_emitter_create(stage->particles, group->system, &group->def,
                                         p2_hash_bytes(0, name, strlen(name)), error)
                     : p2_group_create(stage->particles, group->system, &group->def.group, error);
    if (id == P2_NONE) {
        return false;
    }
    p2_handle handle = {stage->registry.rosters[P2_OBJECT_GROUP].next_serial, id};
    if (!p2_registry_add(&stage->registry, P2_OBJECT_GROUP, handle, &full.label)) {
        return p2_stage_fail_memory(stage, error);
    }
    p2_roster_entry *entry = p2_stage_entry(stage, P2_OBJECT_GROUP, id);
    entry->system = group->system;
    entry->flags = (uint16_t)group->def.group.flags;
    if (!group->is_emitter && !stage->spawned_empty_group &&
        p2_group_get_state(stage->particles, id).count == 0) {
        stage->spawned_empty_group = stage->frame > 0;
        p2_scene_report(stage->instance->scene, stage->diagnostics, P2_SEVERITY_WARNING,
                        entry->place,
                        "group '%s' has no particles: its shape is too small to hold one, or lies "
                        "inside a solid fixture; enlarge or move it, or lower 'radius'",
                        name);
    }
    return true;
}

/* ---- Destruction ---- */

static bool destroy_one_joint(p2_stage *stage, int32_t id) {
    stage->gear_count -= p2_joint_get_def(stage->world, id)->type == P2_JOINT_GEAR;
    p2_joint_destroy(stage->world, id);
    return p2_registry_remove(&stage->registry, P2_OBJECT_JOINT, id);
}

static int32_t find_gear(const p2_stage *stage, int32_t driven) {
    int32_t body = p2_joint_get_def(stage->world, driven)->body_b;
    int32_t joint = stage->gear_count > 0 ? p2_body_first_joint(stage->world, body) : P2_NONE;
    for (; joint != P2_NONE; joint = p2_joint_next(stage->world, joint, body)) {
        const p2_joint_def *def = p2_joint_get_def(stage->world, joint);
        if (def->type == P2_JOINT_GEAR && (def->joint_a == driven || def->joint_b == driven)) {
            break;
        }
    }
    return joint;
}

static bool destroy_joint(p2_stage *stage, int32_t id) {
    for (int32_t gear = find_gear(stage, id); gear != P2_NONE; gear = find_gear(stage, id)) {
        if (!destroy_one_joint(stage, gear)) {
            return false;
        }
    }
    return destroy_one_joint(stage, id);
}

static bool destroy_body(p2_stage *stage, int32_t id) {
    p2_world *world = stage->world;
    while (p2_body_first_joint(world, id) != P2_NONE) {
        if (!destroy_joint(stage, p2_body_first_joint(world, id))) {
            return false;
        }
    }
    for (int32_t fixture = p2_body_first_fixture(world, id); fixture != P2_NONE;
         fixture = p2_fixture_next(world, fixture)) {
        if (!p2_registry_remove(&stage->registry, P2_OBJECT_FIXTURE, fixture)) {
            return false;
        }
    }
    p2_body_destroy(world, id);
    return p2_registry_remove(&stage->registry, P2_OBJECT_BODY, id);
}

static bool destroy_object(p2_stage *stage, p2_object_kind kind, int32_t id) {
    switch (kind) {
    case P2_OBJECT_BODY:
        return destroy_body(stage, id);
    case P2_OBJECT_JOINT:
        return destroy_joint(stage, id);
    case P2_OBJECT_FIXTURE: {
        int32_t body = p2_fixture_body(stage->world, id);
        p2_fixture_destroy(stage->world, id);
        return p2_registry_note_change(&stage->registry, P2_OBJECT_BODY, body) &&
               p2_registry_remove(&stage->registry, kind, id);
    }
    default:
        p2_group_destroy(stage->particles, id);
        return p2_registry_remove(&stage->registry, kind, id);
    }
}

bool p2_stage_destroy(p2_stage *stage, p2_object_kind kind, int32_t id, p2_error *error) {
    p2_stage_note_edit(stage);
    return destroy_object(stage, kind, id) || p2_stage_fail_memory(stage, error);
}

/* ---- The initial objects ---- */

static bool add_system(p2_stage *stage, const p2_scene_system *system, p2_error *error) {
    int32_t number = p2_particles_add_system(stage->particles, &system->def, error);
    bool ok = number != P2_NONE;
    for (size_t i = 0; ok && i < system->drain_count; i++) {
        ok = p2_drain_create(stage->particles, number, &system->drains[i], error);
    }
    return ok;
}

static bool make_room(p2_stage *stage) {
    const p2_instance *instance = stage->instance;
    size_t fixture_count = 0;
    for (size_t i = 0; i < instance->bodies.count; i++) {
        fixture_count += instance->bodies.items[i].fixture_count;
    }
    return p2_registry_expect(&stage->registry, P2_OBJECT_BODY, instance->bodies.count) &&
           p2_registry_expect(&stage->registry, P2_OBJECT_FIXTURE, fixture_count) &&
           p2_registry_expect(&stage->registry, P2_OBJECT_JOINT, instance->joints.count);
}

/* In a new world, ids count up from 0, so they are the indices by which the joints name things. */
bool p2_stage_populate(p2_stage *stage) {
    const p2_instance *instance = stage->instance;
    p2_error error;
    p2_place place = {0};
    bool ok = make_room(stage) || p2_stage_fail_memory(stage, &error);
    for (size_t i = 0; ok && i < instance->bodies.count; i++) {
        int32_t id = P2_NONE;
        place = instance->bodies.items[i].label.place;
        ok = p2_stage_add_body(stage, &instance->bodies.items[i], &id, &error);
    }
    for (size_t i = 0; ok && i < instance->joints.count; i++) {
        place = instance->joints.items[i].label.place;
        ok = p2_stage_add_joint(stage, &instance->joints.items[i], &error);
    }
    for (size_t i = 0; ok && i < instance->systems.count; i++) {
        place = instance->systems.items[i].place;
        ok = add_system(stage, &instance->systems.items[i], &error);
    }
    for (size_t i = 0; ok && i < instance->groups.count; i++) {
        place = instance->groups.items[i].label.place;
        ok = p2_stage_add_group(stage, &instance->groups.items[i], &error);
    }
    if (!ok) {
        p2_scene_report(instance->scene, stage->diagnostics, P2_SEVERITY_ERROR, place, "%s",
                        error.message);
    }
    stage->edited = false;
    return ok;
}
