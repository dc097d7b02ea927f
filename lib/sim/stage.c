#include "sim/stage.h"

#include "base/hash.h"

static bool reserve_value_names(p2_stage *stage) {
    const p2_instance *instance = stage->instance;
    bool ok = true;
    for (size_t i = 0; ok && i < instance->params.count; i++) {
        ok = p2_name_table_set(&stage->value_names, instance->params.items[i].name, 0);
    }
    for (size_t i = 0; ok && i < instance->probes.count; i++) {
        ok = p2_name_table_set(&stage->value_names, instance->probes.items[i].name, 0);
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

bool p2_stage_open(p2_stage *stage, const p2_machinery *machinery) {
    const p2_instance *instance = stage->instance;
    stage->world =
        p2_world_create(&instance->settings, machinery->simd, machinery->pool, machinery->profile);
    if (!stage->world) {
        return false;
    }
    p2_world_report_contacts(stage->world, machinery->report_contacts ||
                                               instance->uses_contact_events ||
                                               instance->uses_touching);
    stage->lookup = (p2_lookup){.registry = &stage->registry, .world = stage->world};
    const p2_particle_options options = {.seed = instance->seed,
                                         .limit = particle_limit(instance->limit_scale),
                                         .simd = machinery->simd,
                                         .pool = machinery->pool,
                                         .profile = machinery->profile};
    stage->particles = p2_particles_create(stage->world, &options);
    return stage->particles && reserve_value_names(stage);
}

void p2_stage_close(p2_stage *stage) {
    if (stage->particles) {
        p2_particles_destroy(stage->particles);
    }
    if (stage->world) {
        p2_world_destroy(stage->world);
    }
    p2_lookup_free(&stage->lookup);
    p2_registry_free(&stage->registry);
    p2_name_table_free(&stage->value_names);
    free(stage->stop_reason);
    p2_array_free(&stage->parts);
    p2_array_free(&stage->pieces);
    p2_array_free(&stage->handles);
    p2_array_free(&stage->ids);
    p2_array_free(&stage->fixture_defs);
}

static bool engine_holds(const p2_stage *stage, p2_object_kind kind, p2_handle handle) {
    const p2_world *world = stage->world;
    int32_t id = handle.id;
    switch (kind) {
    case P2_OBJECT_BODY:
        return p2_body_exists(world, id) && p2_body_get_state(world, id).serial == handle.serial;
    case P2_OBJECT_FIXTURE:
        return p2_fixture_exists(world, id) && p2_fixture_serial(world, id) == handle.serial;
    case P2_OBJECT_JOINT:
        return p2_joint_exists(world, id) && p2_joint_get_state(world, id).serial == handle.serial;
    default:
        return id < p2_particles_group_count(stage->particles) &&
               (size_t)p2_stage_entry(stage, kind, id)->system < stage->instance->systems.count;
    }
}

/* The counts of iterations decide how long a step takes. */
static bool systems_agree(const p2_stage *stage) {
    int32_t count = (int32_t)stage->instance->systems.count;
    for (int32_t i = 0; i < count; i++) {
        const p2_system_def *loaded = p2_particles_system_def(stage->particles, i);
        const p2_system_def *given = &stage->instance->systems.items[i].def;
        if (!loaded || loaded->iterations != given->iterations ||
            loaded->static_pressure_iterations != given->static_pressure_iterations) {
            return false;
        }
    }
    return !p2_particles_system_def(stage->particles, count);
}

/* The engines and the registry have each checked their own part of a checkpoint. */
static bool parts_agree(p2_stage *stage) {
    size_t file_count = p2_scene_file_count(stage->instance->scene);
    for (p2_object_kind kind = 0; kind < P2_OBJECT_KIND_COUNT; kind++) {
        const p2_handle_array *order = &stage->registry.rosters[kind].order;
        for (size_t i = 0; i < order->count; i++) {
            int32_t id = order->items[i].id;
            if (!engine_holds(stage, kind, order->items[i]) ||
                p2_stage_entry(stage, kind, id)->place.file >= file_count) {
                return false;
            }
            stage->gear_count += kind == P2_OBJECT_JOINT &&
                                 p2_joint_get_def(stage->world, id)->type == P2_JOINT_GEAR;
        }
    }
    const p2_world_totals *totals = p2_stage_totals(stage);
    return (size_t)totals->bodies == p2_stage_count(stage, P2_OBJECT_BODY) &&
           (size_t)totals->fixtures == p2_stage_count(stage, P2_OBJECT_FIXTURE) &&
           (size_t)totals->joints == p2_stage_count(stage, P2_OBJECT_JOINT);
}

void p2_stage_archive(p2_stage *stage, p2_archive *archive) {
    P2_ARCHIVE_LONGS(archive, stage->frame);
    if (p2_archive_require(archive, stage->frame >= 0)) {
        p2_world_archive(stage->world, archive);
    }
    if (!archive->failed) {
        p2_particles_archive(stage->particles, archive);
    }
    p2_registry_archive(&stage->registry, archive);
    if (archive->loading && !archive->failed) {
        p2_archive_require(archive, systems_agree(stage) && parts_agree(stage));
    }
}

const p2_world_totals *p2_stage_totals(p2_stage *stage) {
    p2_world_totals *totals = &stage->totals;
    if (!stage->has_totals) {
        *totals = p2_world_sum(stage->world);
        p2_particle_totals share = p2_particles_sum(stage->particles);
        totals->kinetic += share.kinetic;
        totals->potential += share.potential;
        totals->px += share.px;
        totals->py += share.py;
        totals->angular_momentum += share.angular_momentum;
        stage->has_totals = true;
    }
    return totals;
}

uint64_t p2_stage_hash(p2_stage *stage) {
    return p2_hash_add(p2_world_hash(stage->world), p2_particles_hash(stage->particles));
}

bool p2_stage_fail_memory(p2_stage *stage, p2_error *error) {
    stage->out_of_memory = true;
    return p2_fail_memory(error);
}
