#include "particles/substep.h"

#include "particles/barriers.h"
#include "particles/bonds.h"
#include "particles/collision.h"
#include "particles/coupling.h"
#include "particles/group_motion.h"
#include "particles/kernels.h"
#include "particles/pipeline.h"
#include "particles/removal.h"
#include "particles/rigid_groups.h"
#include "particles/schedule.h"
#include "particles/sort.h"
#include "particles/store.h"
#include "particles/surroundings.h"

enum {
    MAX_AUTOMATIC_ITERATIONS = 8,
    /* The flags whose work looks particles up by slot in every particle step. */
    PLACE_USERS = P2_PARTICLE_RIGID | P2_PARTICLE_BARRIER | P2_PARTICLE_REACTIVE
};

static const char SORT[] = "particle sort";
static const char FORCES[] = "particle forces";
static const char MOTION[] = "particle motion";
static const char GROUPS[] = "particle groups";

/* The most pressure, in critical pressures. */
static const float MAX_PRESSURE = 0.25F;

/* So many that gravity moves a particle at rest by a hundredth of its radius in each. */
static int32_t automatic_iterations(const p2_settings *settings, float radius) {
    double wanted = ceil(sqrt(p2_length(settings->gravity) / (0.01 * radius)) * settings->dt);
    if (!(wanted < MAX_AUTOMATIC_ITERATIONS)) {
        return MAX_AUTOMATIC_ITERATIONS;
    }
    return wanted > 1 ? (int32_t)wanted : 1;
}

p2_substep p2_substep_make(p2_particles *particles, p2_system *system) {
    const p2_settings *settings = p2_world_settings(particles->world);
    const p2_system_def *def = &system->def;
    int32_t iterations =
        def->iterations > 0 ? def->iterations : automatic_iterations(settings, def->radius);
    float h = (float)(settings->dt / iterations);
    float critical_speed = system->diameter / h;
    return (p2_substep){.particles = particles,
                        .system = system,
                        .iterations = iterations,
                        .h = h,
                        .critical_speed = critical_speed,
                        .gravity_change = p2_scale(h * def->gravity_scale, settings->gravity),
                        .pressure_per_weight = def->pressure_strength * critical_speed,
                        .max_pressure = MAX_PRESSURE * critical_speed};
}

/* ---- What a task does to its chunk between two waits for the others ---- */

static void locate(const p2_substep *step, p2_chunk *chunk) {
    P2_KERNELS(step, neighbors)->locate(step->system, &step->system->now, chunk);
}

static void weigh(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    P2_KERNELS(step, neighbors)->search(step, chunk);
    p2_couple_weights(step, chunk);
    P2_KERNELS(step, forces)->find_pressure(step, chunk);
    if (system->flags & PLACE_USERS) {
        p2_note_places(step, chunk);
    }
}

static void accelerate(const p2_substep *step, p2_chunk *chunk) {
    P2_KERNELS(step, forces)->accelerate(step, chunk);
    p2_couple_pressure(step, chunk);
}

static void damp(const p2_substep *step, p2_chunk *chunk) {
    P2_KERNELS(step, forces)->damp(step, chunk);
    p2_couple_damping(step, chunk);
    if (p2_has_elastic_bonds(step->system)) {
        p2_schedule_load(step, chunk);
    }
}

static void advance(const p2_substep *step, p2_chunk *chunk) {
    if (p2_has_elastic_bonds(step->system)) {
        p2_schedule_store(step, chunk);
    }
    P2_KERNELS(step, forces)->advance(step, chunk);
}

static void arrive(const p2_substep *step, p2_chunk *chunk) {
    p2_collide_chunk(step, chunk);
    P2_KERNELS(step, neighbors)->locate(step->system, &step->system->next, chunk);
    p2_mark_drained(step, chunk);
}

static void advance_and_arrive(const p2_substep *step, p2_chunk *chunk) {
    advance(step, chunk);
    arrive(step, chunk);
}

static void damp_and_move(const p2_substep *step, p2_chunk *chunk) {
    damp(step, chunk);
    advance_and_arrive(step, chunk);
}

/* ---- The phases ---- */

static void mark(const p2_substep *step, const char *phase, bool parallel) {
    p2_profile_mark(step->particles->options.profile, phase, parallel);
}

/* What needs all neighbours to be known before any force can act. */
static p2_chunk_fault survey(const p2_substep *step, p2_pipeline *passes, int32_t iteration) {
    p2_system *system = step->system;
    bool measures = (system->flags & P2_PARTICLE_SOLID) && !system->depths_current;
    bool reacts = (system->flags & P2_PARTICLE_REACTIVE) && iteration == 0;
    bool relaxes = system->flags & P2_PARTICLE_STATIC_PRESSURE;
    p2_chunk_fault fault =
        measures || reacts || relaxes ? p2_pipeline_flush(passes) : P2_CHUNK_FINE;
    if (fault != P2_CHUNK_FINE) {
        return fault;
    }
    if (relaxes) {
        for (int32_t i = 0; i < system->def.static_pressure_iterations; i++) {
            p2_run_pass(step, P2_KERNELS(step, forces)->relax_static_pressure);
            p2_swap_floats(&system->now.static_pressure, &system->next.static_pressure);
        }
        p2_run_pass(step, P2_KERNELS(step, forces)->add_static_pressure);
        mark(step, FORCES, true);
    }
    if (measures) {
        P2_KERNELS(step, depths)->measure(system);
        system->depths_current = true;
    }
    bool ok = (!reacts || p2_bond_reactive(step)) && p2_schedule_update(system);
    mark(step, GROUPS, false);
    return ok ? P2_CHUNK_FINE : P2_CHUNK_NO_MEMORY;
}

/* Passes are joined unless bonds, barriers or unyielding groups must act between them. */
static p2_chunk_fault move(const p2_substep *step, p2_pipeline *passes) {
    p2_system *system = step->system;
    bool constrained = system->flags & (P2_PARTICLE_UNYIELDING | P2_PARTICLE_BARRIER);
    bool bonded = p2_has_elastic_bonds(system);
    p2_pipeline_add(passes, accelerate, P2_KEEPS_LISTS, FORCES);
    p2_pipeline_add(passes, constrained || bonded ? damp : damp_and_move, P2_RETURNS_LISTS, MOTION);
    p2_chunk_fault fault = p2_pipeline_flush(passes);
    system->places_known = system->flags & PLACE_USERS;
    if (fault != P2_CHUNK_FINE || !(constrained || bonded)) {
        return fault;
    }
    if (bonded) {
        p2_schedule_solve(step);
        mark(step, "particle bonds", true);
    }
    if (constrained) {
        p2_run_pass(step, advance);
        mark(step, MOTION, true);
        p2_enforce_barriers(step);
        p2_move_rigid_groups(step);
        mark(step, GROUPS, false);
    }
    p2_run_pass(step, constrained ? arrive : advance_and_arrive);
    mark(step, MOTION, true);
    return p2_system_fault(system);
}

void p2_substep_locate(const p2_substep *step) {
    if (!step->system->located) {
        p2_run_pass(step, locate);
        step->system->located = true;
        mark(step, SORT, true);
    }
}

p2_chunk_fault p2_substep_take(const p2_substep *step, int32_t iteration) {
    p2_system *system = step->system;
    p2_surroundings_advance(step, iteration);
    p2_apply_group_forces(step);
    mark(step, "particle coupling", false);
    if (!p2_system_sort(step->particles, system)) {
        return P2_CHUNK_NO_MEMORY;
    }
    mark(step, SORT, true);
    p2_pipeline passes = {.step = step};
    p2_pipeline_add(&passes, weigh, P2_BORROWS_LISTS, "particle neighbours");
    p2_chunk_fault fault = survey(step, &passes, iteration);
    fault = fault == P2_CHUNK_FINE ? move(step, &passes) : fault;
    if (fault != P2_CHUNK_FINE) {
        return fault;
    }
    p2_resolve_impacts(step);
    p2_swap_floats(&system->now.x, &system->next.x);
    p2_swap_floats(&system->now.y, &system->next.y);
    if (system->flags & P2_PARTICLE_COLOR_MIXING) {
        int32_t *mixed = system->next.color;
        system->next.color = system->now.color;
        system->now.color = mixed;
    }
    return P2_CHUNK_FINE;
}
