#include "particles/systems.h"

#include "particles/emitters.h"
#include "particles/groups.h"
#include "particles/store.h"
#include "particles/surroundings.h"

p2_particles *p2_particles_create(p2_world *world, const p2_particle_options *options) {
    p2_particles *particles = calloc(1, sizeof *particles);
    if (particles) {
        particles->world = world;
        particles->options = *options;
        particles->options.limit = options->limit > 0 ? options->limit : P2_MAX_PARTICLES;
        particles->nonfinite_group = P2_NONE;
        particles->revision = 1;
    }
    return particles;
}

void p2_particles_destroy(p2_particles *particles) {
    if (!particles) {
        return;
    }
    for (size_t i = 0; i < particles->systems.count; i++) {
        p2_surroundings_free(&particles->systems.items[i].surroundings);
        p2_system_free(&particles->systems.items[i]);
    }
    for (size_t i = 0; i < particles->emitters.count; i++) {
        p2_emitter_free(&particles->emitters.items[i]);
    }
    for (size_t i = 0; i < particles->scratch.count; i++) {
        p2_sort_scratch *scratch = &particles->scratch.items[i];
        p2_array_free(&scratch->order);
        p2_array_free(&scratch->reordered);
        p2_array_free(&scratch->digits);
        p2_array_free(&scratch->counts);
    }

    p2_array_free(&particles->systems);
    p2_array_free(&particles->groups);
    p2_array_free(&particles->emitters);
    p2_array_free(&particles->scratch);
    p2_array_free(&particles->loads);
    p2_array_free(&particles->new_points);
    p2_array_free(&particles->frame_ids);
    p2_array_free(&particles->frame_words);
    p2_array_free(&particles->frame_rows);
    free(particles);
}

/* Floats must hold the products of a system's lengths and masses. */
static bool is_safe_length(float length) {
    return length >= 1e-8F && length <= 1e8F;
}

static bool is_safe_mass(float mass) {
    return mass >= 1e-30F && mass <= 1e30F;
}

bool p2_system_open(p2_system *system, const p2_system_def *def, p2_error *error) {
    *system = (p2_system){.def = *def,
                          .model = def->spacing > 0 ? &p2_continuum_model : &p2_liquidfun_model,
                          .next_expiry = INT64_MAX,
                          .first_active = P2_NONE};
    if (!system->model->open(system)) {
        return p2_fail_memory(error);
    }
    if (def->spacing > 0) {
        return is_safe_length(def->spacing) ||
               p2_fail(error, "a particle spacing of %g is out of range for 32-bit floats",
                       (double)def->spacing);
    }
    return (is_safe_length(system->range) && is_safe_mass(system->mass)) ||
           p2_fail(error,
                   "a particle radius of %g with a density of %g is out of range for 32-bit floats",
                   (double)def->radius, (double)def->density);
}

int32_t p2_particles_add_system(p2_particles *particles, const p2_system_def *def,
                                p2_error *error) {
    p2_system system;
    if (!p2_system_open(&system, def, error) ||
        !(p2_array_push(&particles->systems, system) || p2_fail_memory(error))) {
        p2_system_free(&system);
        return P2_NONE;
    }
    return (int32_t)particles->systems.count - 1;
}

const p2_system_def *p2_particles_system_def(const p2_particles *particles, int32_t system) {
    return (size_t)system < particles->systems.count ? &particles->systems.items[system].def : NULL;
}

void p2_group_destroy(p2_particles *particles, int32_t group) {
    p2_emitters_remove(particles, group);
    p2_group_vacate(particles, group);
}

int32_t p2_particles_group_count(const p2_particles *particles) {
    return (int32_t)particles->groups.count;
}

int64_t p2_particles_updates(const p2_particles *particles) {
    return particles->updates;
}

int32_t p2_particles_failed_system(const p2_particles *particles) {
    return particles->failed_system;
}

int32_t p2_particles_nonfinite_group(const p2_particles *particles) {
    return particles->nonfinite_group;
}
