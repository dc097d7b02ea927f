#include "particles/readouts.h"

#include "base/search.h"
#include "particles/surroundings.h"

#include <string.h>

/* ---- Loads ---- */

void p2_particles_keep_loads(p2_particles *particles, bool wanted) {
    particles->keeps_loads = wanted;
}

const p2_particle_load *p2_particles_loads(const p2_particles *particles, size_t *count) {
    *count = particles->loads.count;
    return particles->loads.items;
}

static bool comes_before(const void *item, const void *wanted) {
    const p2_particle_load *a = item;
    const p2_particle_load *b = wanted;
    if (a->fixture != b->fixture) {
        return a->fixture < b->fixture;
    }
    return a->group != b->group ? a->group < b->group : a->other_group < b->other_group;
}

static bool add_load(p2_particles *particles, p2_particle_load fresh, p2_vec2 impulse) {
    size_t place = p2_array_lower_bound(&particles->loads, &fresh, comes_before);
    if (place == particles->loads.count || comes_before(&fresh, &particles->loads.items[place])) {
        if (!p2_array_push(&particles->loads, fresh)) {
            return false;
        }
        p2_particle_load *gap = &particles->loads.items[place];
        memmove(gap + 1, gap, (particles->loads.count - 1 - place) * sizeof *gap);
        fresh.fixture_serial =
            fresh.fixture == P2_NONE ? P2_NONE : p2_fixture_serial(particles->world, fresh.fixture);
        *gap = fresh;
    }
    double dt = p2_world_settings(particles->world)->dt;
    particles->loads.items[place].x -= impulse.x / dt;
    particles->loads.items[place].y -= impulse.y / dt;
    return true;
}

static bool account_push(const p2_substep *step, const p2_noted_push *push) {
    p2_particles *particles = step->particles;
    const p2_surroundings *around = &step->system->surroundings;
    const int32_t group = step->system->now.group[push->particle];
    if (push->stand_in == P2_NONE) {
        return add_load(particles, (p2_particle_load){group, P2_NONE, .other_group = push->group},
                        push->impulse);
    }
    const p2_stand_in *stand_in = &around->stand_ins.items[push->stand_in];
    if (!p2_stand_in_is_dynamic(stand_in)) {
        p2_vec2 arm = p2_sub(p2_position_at(step->system, push->particle), stand_in->center);
        p2_world_add_work(particles->world,
                          p2_dot(push->impulse, p2_stand_in_velocity_at(stand_in, arm)));
    }
    int32_t fixture = push->obstacle == P2_NONE
                          ? p2_body_first_fixture(particles->world, stand_in->memory.body)
                          : around->obstacles.items[push->obstacle].fixture;
    return !particles->keeps_loads || fixture == P2_NONE ||
           add_load(particles, (p2_particle_load){group, fixture, .other_group = P2_NONE},
                    push->impulse);
}

bool p2_account_pushes(const p2_substep *step) {
    bool ok = true;
    for (size_t i = 0; i < p2_chunk_count(step->system); i++) {
        p2_chunk *chunk = &step->system->chunks.items[i];
        for (size_t k = 0; ok && k < chunk->pushes.count; k++) {
            ok = account_push(step, &chunk->pushes.items[k]);
        }
        chunk->pushes.count = 0;
        ok &= chunk->fault == P2_CHUNK_FINE;
    }
    return ok;
}

void p2_archive_loads(p2_particles *particles, p2_archive *archive) {
    size_t count = p2_archive_count(archive, particles->loads.count, sizeof(p2_particle_load) / 2);
    p2_archive_require(archive, p2_array_resize(&particles->loads, count));
    for (size_t i = 0; i < particles->loads.count; i++) {
        p2_particle_load *load = &particles->loads.items[i];
        P2_ARCHIVE_WORDS(archive, load->fixture);
        P2_ARCHIVE_WORDS(archive, load->group);
        P2_ARCHIVE_WORDS(archive, load->other_group);
        P2_ARCHIVE_LONGS(archive, load->fixture_serial);
        P2_ARCHIVE_LONGS(archive, load->x);
        P2_ARCHIVE_LONGS(archive, load->y);
        p2_archive_require(archive, (load->fixture == P2_NONE
                                         ? (size_t)load->other_group < particles->groups.count
                                         : load->fixture >= 0) &&
                                        (size_t)load->group < particles->groups.count);
    }
}

/* ---- Work ---- */

double p2_begin_work(p2_particles *particles) {
    if (!p2_world_keeps_work(particles->world)) {
        return 0;
    }
    p2_particle_totals totals = p2_particles_sum(particles);
    return totals.kinetic + totals.potential;
}

void p2_end_work(p2_particles *particles, double begun) {
    p2_world_add_work(particles->world, p2_begin_work(particles) - begun);
}
