/* One step of all particle systems and their world. LiquidFun's take all their particle steps
 * first. A continuum is far stiffer, so it and the world take turns. */
#include "particles/chunks.h"
#include "particles/emitters.h"
#include "particles/field.h"
#include "particles/group_motion.h"
#include "particles/passes.h"
#include "particles/readouts.h"
#include "particles/store.h"
#include "particles/surroundings.h"

/* The step stopped short, and the positions at fault are still in `next`. */
static int32_t first_nonfinite_group(const p2_system *system) {
    int32_t i = 0;
    while (system->chunks.items[i / P2_CHUNK_SIZE].fault != P2_CHUNK_NOT_FINITE ||
           (isfinite(system->next.x[i]) && isfinite(system->next.y[i]))) {
        i++;
    }
    return system->now.group[i];
}

static void locate(const p2_substep *step, p2_chunk *chunk) {
    P2_KERNELS(step, neighbors)->locate(step->system, &step->system->now, chunk);
}

static p2_chunk_fault take_substep(const p2_substep *step, int32_t iteration) {
    p2_system *system = step->system;
    step->particles->updates += system->model->interleaved ? system->count : 0;
    p2_surroundings_advance(step, iteration);
    p2_apply_group_forces(step);
    p2_mark_phase(step, "particle coupling", false);
    if (!p2_system_sort(step->particles, system) || !p2_sample_field(step, iteration)) {
        return P2_CHUNK_NO_MEMORY;
    }
    p2_mark_phase(step, "particle sort", true);
    p2_chunk_fault fault = system->model->advance(step, iteration);
    if (fault == P2_CHUNK_FINE) {
        p2_resolve_impacts(step);
        p2_account_field(step);
        fault = !step->keeps_accounts || p2_account_pushes(step) ? fault : P2_CHUNK_NO_MEMORY;
        p2_swap_floats(&system->now.x, &system->next.x);
        p2_swap_floats(&system->now.y, &system->next.y);
    }
    return fault;
}

static void find_cells(p2_particles *particles, p2_system *system) {
    p2_substep step = {.particles = particles, .system = system};
    if (!system->located) {
        p2_run_pass(&step, locate);
        system->located = true;
        p2_mark_phase(&step, "particle sort", true);
    }
}

static bool is_finite(const p2_particles *particles) {
    return particles->nonfinite_group == P2_NONE;
}

/* Takes `count` particle steps in the time `span`, and leaves their loads on the bodies. */
static bool step_system(p2_particles *particles, size_t number, double span, int32_t count,
                        p2_error *error) {
    p2_system *system = &particles->systems.items[number];
    float h = (float)(span / count);
    p2_substep step = {
        particles,
        system,
        span,
        count,
        h,
        system->range / h,
        p2_scale(h * system->def.gravity_scale, p2_world_settings(particles->world)->gravity),
        p2_keeps_accounts(particles)};
    system->speed_limit = step.critical_speed;
    particles->failed_system = (int32_t)number;
    find_cells(particles, system);
    p2_chunk_fault fault = p2_surroundings_gather(&step) ? P2_CHUNK_FINE : P2_CHUNK_NO_MEMORY;
    for (int32_t i = 0; i < count && system->count > 0 && fault == P2_CHUNK_FINE; i++) {
        fault = take_substep(&step, i);
    }
    switch (fault) {
    case P2_CHUNK_NO_MEMORY:
        return p2_fail_memory(error);
    case P2_CHUNK_CROWDED:
        return system->def.spacing > 0
                   ? p2_fail(error,
                             "over %d particles are crowded within three spacings: use a lower "
                             "emitter rate or a smaller spacing",
                             P2_MAX_NEIGHBORS)
                   : p2_fail(
                         error,
                         "over %d particles are crowded within one diameter: use a larger stride, "
                         "a lower emitter rate or a smaller radius",
                         P2_MAX_NEIGHBORS);
    case P2_CHUNK_NOT_FINITE:
        particles->nonfinite_group = first_nonfinite_group(system);
        return true;
    default:
        p2_surroundings_finish(&step);
        p2_remove_expired(particles, system);
        p2_mark_phase(&step, "particle groups", false);
        return true;
    }
}

typedef struct interleaving {
    p2_particles *particles;
    int32_t count; /* of particle steps: the most that any interleaved system needs */
    bool failed;
    p2_error *error;
} interleaving;

static bool step_interleaved(void *context, int32_t division) {
    interleaving *turns = context;
    p2_particles *particles = turns->particles;
    double span = p2_world_settings(particles->world)->dt / turns->count;
    particles->span_start = division * span;
    turns->failed =
        !p2_emitters_run(particles, true, (division + 1.0) / turns->count, turns->error);
    for (size_t i = 0; i < particles->systems.count && !turns->failed && is_finite(particles);
         i++) {
        turns->failed = particles->systems.items[i].model->interleaved &&
                        !step_system(particles, i, span, 1, turns->error);
    }
    return !turns->failed && is_finite(particles);
}

/* Steps the systems that go before the world, and plans the steps of the others. */
static bool step_ahead(interleaving *turns) {
    p2_particles *particles = turns->particles;
    double dt = p2_world_settings(particles->world)->dt;
    for (size_t i = 0; i < particles->systems.count && is_finite(particles); i++) {
        p2_system *system = &particles->systems.items[i];
        particles->failed_system = (int32_t)i;
        find_cells(particles, system);
        int32_t count = system->model->count_steps(particles, system, turns->error);
        if (count == 0 ||
            (!system->model->interleaved && !step_system(particles, i, dt, count, turns->error))) {
            return false;
        }
        count = count > system->def.iterations ? count : system->def.iterations;
        if (system->model->interleaved && count > turns->count) {
            turns->count = count;
        }
    }
    return true;
}

bool p2_particles_step(p2_particles *particles, int64_t frame, p2_step_report *report,
                       p2_error *error) {
    assert(is_finite(particles));
    particles->frame = frame;
    particles->span_start = 0;
    particles->loads.count = 0;
    if (!p2_emitters_run(particles, false, 1, error)) {
        return false;
    }
    particles->steps++;
    interleaving turns = {.particles = particles, .error = error};
    bool ok = step_ahead(&turns);
    if (ok && is_finite(particles)) {
        ok = (turns.count > 0 ? p2_world_step_divided(particles->world, turns.count,
                                                      step_interleaved, &turns, report)
                              : p2_world_step(particles->world, report)) ||
             p2_fail_memory(error);
    }
    for (size_t i = 0; i < particles->systems.count; i++) {
        p2_retire_groups(
            &(p2_substep){.particles = particles, .system = &particles->systems.items[i]});
    }
    particles->revision++;
    return ok && !turns.failed;
}
