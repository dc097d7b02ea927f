#include "sim/space.h"

#include "base/hash.h"

static bool reserve_value_names(p2_space *space) {
    const p2_instance *instance = space->instance;
    bool ok = true;
    for (size_t i = 0; ok && i < instance->params.count; i++) {
        ok = p2_name_table_set(&space->value_names, instance->params.items[i].name, 0);
    }
    for (size_t i = 0; ok && i < instance->probes.count; i++) {
        ok = p2_name_table_set(&space->value_names, instance->probes.items[i].name, 0);
    }
    for (size_t i = 0; ok && i < instance->inputs.count; i++) {
        ok = p2_name_table_set(&space->value_names, instance->inputs.items[i].name, 0);
    }
    return ok;
}

static size_t particle_limit(double scale) {
    double limit = P2_MAX_PARTICLES * scale;
    if (limit < 1) {
        return 1;
    }
    return limit < INT32_MAX ? (size_t)limit : INT32_MAX;
}

uint32_t p2_accounts_needed(const p2_instance *instance) {
    const uint32_t of_forces = P2_TABLE_BIT(P2_TABLE_FORCES) | P2_TABLE_BIT(P2_TABLE_BUDGET);
    const uint32_t of_loads = P2_TABLE_BIT(P2_TABLE_LOADS) | P2_TABLE_BIT(P2_TABLE_BREAKS);
    uint32_t tables = instance->log.tables;
    return ((instance->reads & P2_READS_FORCES) || (tables & of_forces) ? P2_ACCOUNT_FORCES : 0U) |
           ((instance->reads & P2_READS_LOADS) || (tables & of_loads) ? P2_ACCOUNT_LOADS : 0U) |
           ((instance->reads & P2_READS_WORK) || (tables & P2_TABLE_BIT(P2_TABLE_BUDGET))
                ? P2_ACCOUNT_WORK
                : 0U);
}

bool p2_space_open(p2_space *space, const p2_compute_options *compute) {
    const p2_instance *instance = space->instance;
    space->world =
        p2_world_create(&instance->settings, compute->simd, compute->pool, compute->profile);
    if (!space->world) {
        return false;
    }
    p2_world_limit_crowding(space->world, P2_MAX_CROWDED_PAIRS * instance->limit_scale);
    p2_world_report_contacts(space->world, compute->report_contacts ||
                                               instance->uses_contact_events ||
                                               (instance->reads & P2_READS_TOUCHING));
    space->accounts = p2_accounts_needed(instance) | (compute->keep_work ? P2_ACCOUNT_WORK : 0);
    p2_world_keep_accounts(space->world, space->accounts);
    space->labels.width = p2_scene_label_count(instance->scene);
    space->lookup = (p2_lookup){.registry = &space->registry, .world = space->world};
    const p2_particle_options options = {.seed = instance->seed,
                                         .limit = particle_limit(instance->limit_scale),
                                         .simd = compute->simd,
                                         .pool = compute->pool,
                                         .profile = compute->profile};
    space->particles = p2_particles_create(space->world, &options);
    if (!space->particles) {
        return false;
    }
    p2_particles_keep_loads(space->particles, instance->reads & P2_READS_FORCES);
    return reserve_value_names(space);
}

void p2_space_close(p2_space *space) {
    if (space->particles) {
        p2_particles_destroy(space->particles);
    }
    if (space->world) {
        p2_world_destroy(space->world);
    }
    p2_lookup_free(&space->lookup);
    p2_registry_free(&space->registry);
    p2_name_table_free(&space->value_names);
    free(space->stop_reason);
    p2_array_free(&space->labels.values);
    p2_array_free(&space->force_index.first_end);
    p2_array_free(&space->force_index.next_end);
    p2_array_free(&space->breaks);
    p2_array_free(&space->parts);
    p2_array_free(&space->pieces);
    p2_array_free(&space->handles);
    p2_array_free(&space->ids);
    p2_array_free(&space->fixture_defs);
}

static bool engine_holds(const p2_space *space, p2_object_kind kind, p2_handle handle) {
    const p2_world *world = space->world;
    int32_t id = handle.id;
    switch (kind) {
    case P2_OBJECT_BODY:
        return p2_body_exists(world, id) && p2_body_get_state(world, id).serial == handle.serial;
    case P2_OBJECT_FIXTURE:
        return p2_fixture_exists(world, id) && p2_fixture_serial(world, id) == handle.serial;
    case P2_OBJECT_JOINT:
        return p2_joint_exists(world, id) && p2_joint_get_state(world, id).serial == handle.serial;
    default:
        return id < p2_particles_group_count(space->particles) &&
               (size_t)p2_space_entry(space, kind, id)->system < space->instance->systems.count;
    }
}

/* A forged count of iterations could make a step take for ever. */
static bool systems_agree(const p2_space *space) {
    int32_t count = (int32_t)space->instance->systems.count;
    for (int32_t i = 0; i < count; i++) {
        const p2_system_def *loaded = p2_particles_system_def(space->particles, i);
        const p2_system_def *given = &space->instance->systems.items[i].def;
        if (!loaded || loaded->iterations != given->iterations ||
            loaded->static_pressure_iterations != given->static_pressure_iterations) {
            return false;
        }
    }
    return !p2_particles_system_def(space->particles, count);
}

/* The engines and the registry have each checked their own part of a checkpoint. */
static bool engines_match_registry(p2_space *space) {
    size_t file_count = p2_scene_file_count(space->instance->scene);
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        const p2_handle_array *order = &space->registry.lists[kind].order;
        for (size_t i = 0; i < order->count; i++) {
            int32_t id = order->items[i].id;
            if (!engine_holds(space, kind, order->items[i]) ||
                p2_space_entry(space, kind, id)->place.file >= file_count) {
                return false;
            }
        }
    }
    const p2_world_totals *totals = p2_space_totals(space);
    return (size_t)totals->bodies == p2_space_count(space, P2_OBJECT_BODY) &&
           (size_t)totals->fixtures == p2_space_count(space, P2_OBJECT_FIXTURE) &&
           (size_t)totals->joints == p2_space_count(space, P2_OBJECT_JOINT);
}

void p2_space_archive(p2_space *space, p2_archive *archive) {
    P2_ARCHIVE_LONGS(archive, space->frame);
    if (p2_archive_require(archive, space->frame >= 0)) {
        p2_world_archive(space->world, archive);
    }
    if (!archive->failed) {
        p2_particles_archive(space->particles, archive);
    }
    p2_registry_archive(&space->registry, archive);
    p2_body_labels_archive(&space->labels, archive);
    if (archive->loading && !archive->failed) {
        p2_archive_require(archive, systems_agree(space) && engines_match_registry(space));
    }
}

const p2_world_totals *p2_space_totals(p2_space *space) {
    p2_world_totals *totals = &space->totals;
    if (!space->has_totals) {
        *totals = p2_world_sum(space->world);
        p2_particle_totals share = p2_particles_sum(space->particles);
        totals->kinetic += share.kinetic;
        totals->potential += share.potential;
        totals->px += share.px;
        totals->py += share.py;
        totals->angular_momentum += share.angular_momentum;
        space->has_totals = true;
    }
    return totals;
}

uint64_t p2_space_hash(p2_space *space) {
    return p2_hash_add(p2_world_hash(space->world), p2_particles_hash(space->particles));
}

bool p2_space_fail_memory(p2_space *space, p2_error *error) {
    space->out_of_memory = true;
    return p2_fail_memory(error);
}
