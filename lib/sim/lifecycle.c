#include "sim/lifecycle.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"

/* Metadata that is sure to have a name, with room for one that is made up. */
typedef struct named_metadata {
    p2_metadata metadata;
    char numbered[32];
} named_metadata;

static void name_by_number(named_metadata *full, p2_object_kind kind, int64_t number) {
    (void)snprintf(full->numbered, sizeof full->numbered, "%s%" PRId64, p2_object_kind_name(kind),
                   number);
    full->metadata.name = full->numbered;
    full->metadata.named = false;
}

static bool check_room(const p2_space *space, p2_object_kind kind, size_t more, p2_error *error) {
    static const char *const plurals[] = {"bodies", "fixtures", "joints"};
    double limit = floor(P2_MAX_OBJECTS * space->instance->limit_scale);
    if (kind == P2_OBJECT_GROUP || (double)(p2_space_count(space, kind) + more) <= limit) {
        return true;
    }
    return p2_fail(error,
                   "more than %.0f %s would be alive at once; --limit-scale raises the limit",
                   limit, plurals[kind]);
}

bool p2_space_check_mass(const p2_space *space, int32_t body, p2_error *error) {
    p2_body_state state = p2_body_get_state(space->world, body);
    return (isfinite(state.mass) && isfinite(state.inertia)) ||
           p2_fail(error,
                   "the %s of body '%s' is too large for a 32-bit float; lower its density or size",
                   isfinite(state.mass) ? "inertia" : "mass",
                   p2_space_entry(space, P2_OBJECT_BODY, body)->name);
}

/* Names a new body, joint or group. Fails if the name is in use or there is no room. */
static bool check_new_name(const p2_space *space, p2_object_kind kind, named_metadata *full,
                           p2_error *error) {
    const p2_object_list *lists = space->registry.lists;
    if (!full->metadata.name) {
        name_by_number(full, kind, lists[kind].next_serial);
    }
    const char *name = full->metadata.name;
    for (p2_object_kind other = 0; other < P2_OBJECT_KIND_COUNT; other++) {
        if (other != P2_OBJECT_FIXTURE &&
            p2_object_list_named(&lists[other], name, strlen(name)) != P2_NONE) {
            return p2_fail(error, "the name '%s' is already in use by a %s", name,
                           p2_object_kind_name(other));
        }
    }
    if (p2_name_table_find(&space->value_names, name) != P2_NO_NAME) {
        return p2_fail(error, "the name '%s' is already in use by a param, a probe or an input",
                       name);
    }
    return check_room(space, kind, 1, error);
}

/* A numbered name that is in use on the body is renumbered; one that the scene gave is an error. */
static bool name_fixture(p2_space *space, int32_t body, named_metadata *full, p2_error *error) {
    p2_object_info *owner = p2_space_entry(space, P2_OBJECT_BODY, body);
    int64_t number = owner->fixtures_had++;
    while (!full->metadata.name ||
           p2_lookup_fixture(&space->lookup, body, full->metadata.name) != P2_NONE) {
        if (full->metadata.name && full->metadata.named) {
            return p2_fail(error, "body '%s' already has a fixture named '%s'", owner->name,
                           full->metadata.name);
        }
        name_by_number(full, P2_OBJECT_FIXTURE, number++);
    }
    return true;
}

static void list_name(p2_space *space, int32_t fixture) {
    p2_fixture_names_add(&space->lookup.fixture_names, p2_fixture_body(space->world, fixture),
                         p2_space_entry(space, P2_OBJECT_FIXTURE, fixture)->name, fixture);
}

static void unlist_name(p2_space *space, int32_t fixture) {
    p2_fixture_names_remove(&space->lookup.fixture_names, p2_fixture_body(space->world, fixture),
                            p2_space_entry(space, P2_OBJECT_FIXTURE, fixture)->name);
}

static bool register_fixture(p2_space *space, int32_t id, const p2_metadata *metadata) {
    p2_handle handle = {p2_fixture_serial(space->world, id), id};
    return p2_registry_add(&space->registry, P2_OBJECT_FIXTURE, handle, metadata);
}

static bool create_body(p2_space *space, const p2_scene_body *body, const p2_metadata *metadata,
                        int32_t *id) {
    size_t count = body->fixture_count;
    if (!p2_array_resize(&space->fixture_defs, count) || !p2_array_resize(&space->ids, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const p2_scene_fixture *fixture = &body->fixtures[i];
        space->fixture_defs.items[i] = (p2_fixture_def){fixture->shape, fixture->material};
    }
    *id = p2_body_create(space->world, &body->def, space->fixture_defs.items, count,
                         space->ids.items);
    if (*id == P2_NONE) {
        return false;
    }
    p2_handle handle = {p2_body_get_state(space->world, *id).serial, *id};
    if (!p2_registry_add(&space->registry, P2_OBJECT_BODY, handle, metadata) ||
        !p2_body_labels_set(&space->labels, *id, body, true)) {
        return false;
    }
    p2_space_entry(space, P2_OBJECT_BODY, *id)->fixtures_had = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        if (!register_fixture(space, space->ids.items[i], &body->fixtures[i].metadata)) {
            return false;
        }
    }
    return true;
}

bool p2_space_add_body(p2_space *space, const p2_scene_body *body, int32_t *id, p2_error *error) {
    named_metadata full = {.metadata = body->metadata};
    if (!check_new_name(space, P2_OBJECT_BODY, &full, error) ||
        !check_room(space, P2_OBJECT_FIXTURE, body->fixture_count, error)) {
        return false;
    }
    p2_space_note_edit(space);
    return (create_body(space, body, &full.metadata, id) || p2_space_fail_memory(space, error)) &&
           p2_space_check_mass(space, *id, error);
}

bool p2_space_add_fixture(p2_space *space, int32_t body, const p2_scene_fixture *fixture,
                          p2_error *error) {
    named_metadata full = {.metadata = fixture->metadata};
    if (!check_room(space, P2_OBJECT_FIXTURE, 1, error) ||
        !name_fixture(space, body, &full, error)) {
        return false;
    }
    p2_space_note_edit(space);
    int32_t id =
        p2_fixture_create(space->world, body, &(p2_fixture_def){fixture->shape, fixture->material});
    bool added = id != P2_NONE && register_fixture(space, id, &full.metadata) &&
                 p2_registry_note_change(&space->registry, P2_OBJECT_BODY, body);
    if (!added) {
        return p2_space_fail_memory(space, error);
    }
    list_name(space, id);
    return p2_space_check_mass(space, body, error);
}

bool p2_space_set_fixture(p2_space *space, int32_t id, int32_t body,
                          const p2_scene_fixture *fixture, p2_error *error) {
    const p2_object_info *entry = p2_space_entry(space, P2_OBJECT_FIXTURE, id);
    int32_t old_body = p2_fixture_body(space->world, id);
    named_metadata full = {.metadata = fixture->metadata};
    full.metadata.named = full.metadata.name || entry->named;
    if (!full.metadata.name) {
        full.metadata.name = entry->name;
    }
    if (body == old_body && strcmp(full.metadata.name, entry->name) == 0) {
        full.metadata.name = NULL;
    } else if (!name_fixture(space, body, &full, error)) {
        return false;
    }
    p2_space_note_edit(space);
    /* The registry frees the earlier name. */
    bool is_renamed = full.metadata.name != NULL;
    if (is_renamed) {
        unlist_name(space, id);
    }
    p2_fixture_set_def(space->world, id, body,
                       &(p2_fixture_def){fixture->shape, fixture->material});
    bool noted = p2_registry_edit(&space->registry, P2_OBJECT_FIXTURE, id, &full.metadata) &&
                 p2_registry_note_change(&space->registry, P2_OBJECT_BODY, old_body) &&
                 p2_registry_note_change(&space->registry, P2_OBJECT_BODY, body);
    if (is_renamed) {
        list_name(space, id);
    }
    return noted ? p2_space_check_mass(space, body, error) : p2_space_fail_memory(space, error);
}

bool p2_space_add_joint(p2_space *space, const p2_scene_joint *joint, p2_error *error) {
    named_metadata full = {.metadata = joint->metadata};
    if (!check_new_name(space, P2_OBJECT_JOINT, &full, error)) {
        return false;
    }
    p2_space_note_edit(space);
    int32_t id = p2_joint_create(space->world, &joint->def);
    if (id == P2_NONE) {
        return p2_space_fail_memory(space, error);
    }
    p2_handle handle = {p2_joint_get_state(space->world, id).serial, id};
    return p2_registry_add(&space->registry, P2_OBJECT_JOINT, handle, &full.metadata) ||
           p2_space_fail_memory(space, error);
}

bool p2_space_add_group(p2_space *space, const p2_scene_group *group, p2_error *error) {
    named_metadata full = {.metadata = group->metadata};
    if (!check_new_name(space, P2_OBJECT_GROUP, &full, error)) {
        return false;
    }
    p2_space_note_edit(space);
    const char *name = full.metadata.name;
    int32_t id = group->is_emitter
                     ? p2_emitter_create(space->particles, group->system, &group->def,
                                         p2_hash_bytes(0, name, strlen(name)), error)
                     : p2_group_create(space->particles, group->system, &group->def.group, error);
    if (id == P2_NONE) {
        return false;
    }
    p2_handle handle = {space->registry.lists[P2_OBJECT_GROUP].next_serial, id};
    if (!p2_registry_add(&space->registry, P2_OBJECT_GROUP, handle, &full.metadata)) {
        return p2_space_fail_memory(space, error);
    }
    p2_object_info *entry = p2_space_entry(space, P2_OBJECT_GROUP, id);
    entry->system = group->system;
    entry->flags = (uint16_t)group->def.group.flags;
    p2_error advice;
    if (group->def.group.material.type &&
        !p2_material_is_quick(space->particles, group->system, &group->def.group.material,
                              &advice)) {
        p2_scene_report(space->instance->scene, space->diagnostics, P2_SEVERITY_WARNING,
                        entry->place, "%s", advice.message);
    }
    if (!group->is_emitter && !space->spawned_empty_group &&
        p2_group_get_state(space->particles, id).count == 0) {
        space->spawned_empty_group = space->frame > 0;
        p2_scene_report(space->instance->scene, space->diagnostics, P2_SEVERITY_WARNING,
                        entry->place,
                        "group '%s' has no particles: its shape is too small to hold one, or lies "
                        "inside a solid fixture; enlarge or move it, or lower '%s'",
                        name, group->def.group.material.type ? "spacing" : "radius");
    }
    return true;
}

/* ---- Destruction ---- */

static bool destroy_one_joint(p2_space *space, int32_t id) {
    p2_joint_destroy(space->world, id);
    return p2_registry_remove(&space->registry, P2_OBJECT_JOINT, id);
}

static bool destroy_joint(p2_space *space, int32_t id) {
    for (int32_t gear = p2_joint_first_gear(space->world, id); gear != P2_NONE;
         gear = p2_joint_first_gear(space->world, id)) {
        if (!destroy_one_joint(space, gear)) {
            return false;
        }
    }
    return destroy_one_joint(space, id);
}

static bool destroy_body(p2_space *space, int32_t id) {
    p2_world *world = space->world;
    while (p2_body_first_joint(world, id) != P2_NONE) {
        if (!destroy_joint(space, p2_body_first_joint(world, id))) {
            return false;
        }
    }
    for (int32_t fixture = p2_body_first_fixture(world, id); fixture != P2_NONE;
         fixture = p2_fixture_next(world, fixture)) {
        if (!p2_registry_remove(&space->registry, P2_OBJECT_FIXTURE, fixture)) {
            return false;
        }
    }
    p2_fixture_names_drop_body(&space->lookup.fixture_names, id);
    p2_body_destroy(world, id);
    return p2_registry_remove(&space->registry, P2_OBJECT_BODY, id);
}

static bool destroy_object(p2_space *space, p2_object_kind kind, int32_t id) {
    switch (kind) {
    case P2_OBJECT_BODY:
        return destroy_body(space, id);
    case P2_OBJECT_JOINT:
        return destroy_joint(space, id);
    case P2_OBJECT_FIXTURE: {
        int32_t body = p2_fixture_body(space->world, id);
        unlist_name(space, id);
        p2_fixture_destroy(space->world, id);
        return p2_registry_note_change(&space->registry, P2_OBJECT_BODY, body) &&
               p2_registry_remove(&space->registry, kind, id);
    }
    default:
        p2_group_destroy(space->particles, id);
        return p2_registry_remove(&space->registry, kind, id);
    }
}

bool p2_space_destroy(p2_space *space, p2_object_kind kind, int32_t id, p2_error *error) {
    p2_space_note_edit(space);
    return destroy_object(space, kind, id) || p2_space_fail_memory(space, error);
}

/* ---- The initial objects ---- */

static bool add_system(p2_space *space, const p2_scene_system *system, p2_error *error) {
    int32_t number = p2_particles_add_system(space->particles, &system->def, error);
    bool ok = number != P2_NONE;
    for (size_t i = 0; ok && i < system->drain_count; i++) {
        ok = p2_drain_create(space->particles, number, &system->drains[i], error);
    }
    return ok;
}

static bool make_room(p2_space *space) {
    const p2_instance *instance = space->instance;
    size_t fixture_count = 0;
    for (size_t i = 0; i < instance->bodies.count; i++) {
        fixture_count += instance->bodies.items[i].fixture_count;
    }
    return p2_registry_expect(&space->registry, P2_OBJECT_BODY, instance->bodies.count) &&
           p2_registry_expect(&space->registry, P2_OBJECT_FIXTURE, fixture_count) &&
           p2_registry_expect(&space->registry, P2_OBJECT_JOINT, instance->joints.count);
}

/* In a new world, ids count up from 0, so they are the indices by which the joints name things. */
bool p2_space_populate(p2_space *space) {
    const p2_instance *instance = space->instance;
    p2_error error;
    p2_place place = {0};
    bool ok = make_room(space) || p2_space_fail_memory(space, &error);
    for (size_t i = 0; ok && i < instance->bodies.count; i++) {
        int32_t id = P2_NONE;
        place = instance->bodies.items[i].metadata.place;
        ok = p2_space_add_body(space, &instance->bodies.items[i], &id, &error);
    }
    for (size_t i = 0; ok && i < instance->joints.count; i++) {
        place = instance->joints.items[i].metadata.place;
        ok = p2_space_add_joint(space, &instance->joints.items[i], &error);
    }
    for (size_t i = 0; ok && i < instance->systems.count; i++) {
        place = instance->systems.items[i].place;
        ok = add_system(space, &instance->systems.items[i], &error);
    }
    for (size_t i = 0; ok && i < instance->groups.count; i++) {
        place = instance->groups.items[i].metadata.place;
        ok = p2_space_add_group(space, &instance->groups.items[i], &error);
    }
    if (!ok) {
        p2_scene_report(instance->scene, space->diagnostics, P2_SEVERITY_ERROR, place, "%s",
                        error.message);
    }
    space->edited = false;
    return ok;
}
