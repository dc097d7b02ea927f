/* Saves and loads the particles. The order of the columns is state too, since sums follow it.
 * Loading checks every number that is later used as an index. */
#include "particles/group_motion.h"
#include "particles/readouts.h"
#include "particles/store.h"
#include "particles/surroundings.h"
#include "particles/systems.h"

#include <string.h>

/* No run reaches this, and sums of a few such counts do not overflow. */
static const int64_t MOST_COUNT = INT64_MAX / 4;

static bool is_below(int64_t number, uint64_t count) {
    return number >= 0 && (uint64_t)number < count;
}

static void archive_convex(p2_archive *archive, p2_convex *convex) {
    P2_ARCHIVE_WORDS(archive, convex->count);
    P2_ARCHIVE_WORDS(archive, convex->radius);
    if (p2_archive_require(archive, is_below((int64_t)convex->count - 1, P2_MAX_CONVEX_VERTICES))) {
        p2_archive_words(archive, convex->vertices, (size_t)convex->count * sizeof(p2_vec2));
        p2_archive_words(archive, convex->normals, (size_t)convex->count * sizeof(p2_vec2));
    }
}

/* ---- Systems ---- */

static void archive_definition(p2_archive *archive, p2_system_def *def) {
    p2_system_def_archive(
        archive, def,
        "radius density gravity_scale pressure_strength damping_strength elastic_strength "
        "spring_strength viscous_strength surface_tension_pressure_strength "
        "surface_tension_normal_strength repulsive_strength powder_strength ejection_strength "
        "static_pressure_strength static_pressure_relaxation color_mixing_strength iterations "
        "max_count static_pressure_iterations destroy_by_age strict_contact_check");
}

static void archive_system(p2_archive *archive, p2_system *system) {
    p2_system_def def = system->def;
    archive_definition(archive, &def);
    p2_error error;
    if (archive->loading &&
        !p2_archive_require(archive, p2_system_open(system, &def, &error) && def.max_count >= 0)) {
        return;
    }
    /* The flags of destroyed groups stay, and still choose the passes. */
    P2_ARCHIVE_WORDS(archive, system->flags);
    p2_archive_require(archive, (system->flags & ~(def.spacing > 0 ? P2_PARTICLE_FIXED : 0U)) <
                                    P2_PARTICLE_COINCIDENT);
    P2_ARCHIVE_LONGS(archive, system->next_expiry);
    system->model->archive(system, archive);
    P2_ARCHIVE_SIZE(archive, &system->drains);
    for (size_t i = 0; i < system->drains.count; i++) {
        p2_drain *drain = &system->drains.items[i];
        P2_ARCHIVE_WORDS(archive, drain->bounds);
        P2_ARCHIVE_SIZE(archive, &drain->parts);
        for (size_t k = 0; k < drain->parts.count; k++) {
            archive_convex(archive, &drain->parts.items[k]);
        }
    }
}

/* ---- Groups, emitters and bodies ---- */

static void archive_substance(p2_archive *archive, p2_particles *particles, p2_group *group) {
    group->fixed_body = archive->loading ? P2_NONE : group->fixed_body;
    group->stand_in = P2_NONE;
    if (p2_archive_since(archive, 2)) {
        p2_substance_archive(archive, &group->substance, "");
        P2_ARCHIVE_WORDS(archive, group->fixed_body);
        P2_ARCHIVE_LONGS(archive, group->fixed_body_serial);
    }
    const p2_particle_model *model = particles->systems.items[group->system].model;
    if (archive->loading && group->flags != P2_PARTICLE_VACANT && !archive->failed) {
        p2_error error;
        group->relative_mass = 1;
        p2_archive_require(archive, !model->admit || (group->substance.density > 0 &&
                                                      model->admit(particles, group, &error)));
    }
}

static void archive_group(p2_archive *archive, p2_particles *particles, p2_group *group) {
    P2_ARCHIVE_WORDS(archive, group->system);
    P2_ARCHIVE_WORDS(archive, group->flags);
    P2_ARCHIVE_WORDS(archive, group->color);
    P2_ARCHIVE_WORDS(archive, group->strength);
    p2_archive_bool(archive, &group->emitted);
    P2_ARCHIVE_LONGS(archive, group->filter.category);
    P2_ARCHIVE_LONGS(archive, group->filter.mask);
    P2_ARCHIVE_LONGS(archive, group->life);
    P2_ARCHIVE_LONGS(archive, group->first_id);
    P2_ARCHIVE_LONGS(archive, group->end_id);
    P2_ARCHIVE_LONGS(archive, group->pose);
    P2_ARCHIVE_WORDS(archive, group->force);
    if (!p2_archive_require(archive, is_below(group->system, particles->systems.count) &&
                                         is_below(group->life, MOST_COUNT))) {
        return;
    }
    archive_substance(archive, particles, group);
    if (!archive->loading) {
        return;
    }
    if (group->flags == P2_PARTICLE_VACANT) {
        particles->vacant_groups++;
    } else {
        particles->systems.items[group->system].flags |= group->flags;
    }
}

static void archive_emitter(p2_archive *archive, p2_emitter *emitter, size_t group_count) {
    P2_ARCHIVE_WORDS(archive, emitter->group);
    P2_ARCHIVE_LONGS(archive, emitter->rate);
    P2_ARCHIVE_LONGS(archive, emitter->from);
    P2_ARCHIVE_LONGS(archive, emitter->until);
    P2_ARCHIVE_LONGS(archive, emitter->draw_key);
    P2_ARCHIVE_LONGS(archive, emitter->drawn);
    if (p2_archive_since(archive, 2)) {
        P2_ARCHIVE_LONGS(archive, emitter->sequence_index);
        p2_archive_require(archive, is_below(emitter->sequence_index, MOST_COUNT));
    }
    P2_ARCHIVE_WORDS(archive, emitter->placement);
    P2_ARCHIVE_SIZE(archive, &emitter->patches);
    for (size_t i = 0; i < emitter->patches.count; i++) {
        p2_patch *patch = &emitter->patches.items[i];
        archive_convex(archive, &patch->part);
        P2_ARCHIVE_WORDS(archive, patch->corner);
        P2_ARCHIVE_WORDS(archive, patch->along);
        P2_ARCHIVE_WORDS(archive, patch->across);
    }
    P2_ARCHIVE_SIZE(archive, &emitter->running_sizes);
    for (size_t i = 0; i < emitter->running_sizes.count; i++) {
        P2_ARCHIVE_LONGS(archive, emitter->running_sizes.items[i]);
    }
    p2_archive_require(archive, is_below(emitter->group, group_count) && emitter->rate >= 0 &&
                                    emitter->from >= 0 && is_below(emitter->drawn, MOST_COUNT) &&
                                    emitter->running_sizes.count == emitter->patches.count);
}

static void archive_stand_ins(p2_archive *archive, const p2_world *world, p2_surroundings *around) {
    P2_ARCHIVE_SIZE(archive, &around->stand_ins);
    for (size_t i = 0; i < around->stand_ins.count; i++) {
        p2_stand_in *stand_in = &around->stand_ins.items[i];
        P2_ARCHIVE_WORDS(archive, stand_in->memory);
        P2_ARCHIVE_LONGS(archive, stand_in->serial);
        if (p2_archive_since(archive, 2)) {
            P2_ARCHIVE_WORDS(archive, stand_in->loan);
        }
        int32_t body = stand_in->memory.body;
        if (p2_archive_require(archive, body >= 0) && archive->loading &&
            p2_body_exists(world, body)) {
            p2_archive_require(archive, p2_surroundings_index(around, body, i));
        }
    }
}

/* ---- Checks of particles against their groups ---- */

static bool is_sound_particle(const p2_particles *particles, size_t system_number, int32_t index) {
    const p2_system *system = &particles->systems.items[system_number];
    const p2_columns *now = &system->now;
    if (!is_below(now->rank[index], (size_t)system->count) ||
        system->zombies.items[now->rank[index]] ||
        !is_below(now->group[index], particles->groups.count)) {
        return false;
    }
    const p2_group *group = &particles->groups.items[now->group[index]];
    int64_t id = system->records.items[now->rank[index]].id;
    return (size_t)group->system == system_number &&
           ((uint32_t)now->flags[index] & ~(system->flags & P2_PARTICLE_FIXED)) == group->flags &&
           group->flags != P2_PARTICLE_VACANT && id >= group->first_id && id < group->end_id &&
           id < particles->next_id && isfinite(now->x[index]) && isfinite(now->y[index]);
}

/* `zombies` serves to notice a rank that is named twice. */
static bool is_sound_system(const p2_particles *particles, size_t number) {
    const p2_system *system = &particles->systems.items[number];
    for (int32_t i = 0; i < system->count; i++) {
        if (!is_sound_particle(particles, number, i) ||
            (i > 0 && system->records.items[i].id <= system->records.items[i - 1].id)) {
            return false;
        }
        system->zombies.items[system->now.rank[i]] = true;
    }
    for (int32_t rank = 0; rank < system->count; rank++) {
        system->zombies.items[rank] = false;
    }
    return true;
}

void p2_particles_archive(p2_particles *particles, p2_archive *archive) {
    P2_ARCHIVE_LONGS(archive, particles->options.seed);
    P2_ARCHIVE_LONGS(archive, particles->steps);
    P2_ARCHIVE_LONGS(archive, particles->next_id);
    p2_archive_require(archive, is_below(particles->steps, MOST_COUNT) &&
                                    is_below(particles->next_id, MOST_COUNT));
    P2_ARCHIVE_SIZE(archive, &particles->systems);
    for (size_t i = 0; i < particles->systems.count; i++) {
        archive_system(archive, &particles->systems.items[i]);
        archive_stand_ins(archive, particles->world, &particles->systems.items[i].surroundings);
    }
    P2_ARCHIVE_SIZE(archive, &particles->groups);
    for (size_t i = 0; i < particles->groups.count; i++) {
        archive_group(archive, particles, &particles->groups.items[i]);
    }
    P2_ARCHIVE_SIZE(archive, &particles->emitters);
    for (size_t i = 0; i < particles->emitters.count; i++) {
        archive_emitter(archive, &particles->emitters.items[i], particles->groups.count);
    }

    if (p2_archive_since(archive, 2)) {
        p2_archive_loads(particles, archive);
    }

    for (size_t i = 0; i < particles->systems.count && archive->loading && !archive->failed; i++) {
        p2_archive_require(archive, is_sound_system(particles, i));
    }
    for (size_t i = 0; i < particles->groups.count && archive->loading && !archive->failed; i++) {
        p2_group_activate(particles, (int32_t)i);
    }
}
