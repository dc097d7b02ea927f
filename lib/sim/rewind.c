#include "sim/rewind.h"

enum {
    LEAST_INTERVAL = 128, /* frames */
    /* Later copies come at this fraction of the run so far, which bounds the share run twice. */
    INTERVAL_DIVISOR = 16,
    STEPS_PER_COPY = 32 /* a copy is made once each object has taken so many steps on average */
};

bool p2_rewind_save(p2_rewind *rewind, p2_simulation *simulation) {
    p2_archive archive = {.bytes = rewind->state};
    archive.bytes.count = 0;
    p2_simulation_archive(simulation, &archive);
    rewind->state = archive.bytes;
    rewind->saved_frame = simulation->space.frame;
    if (archive.failed) {
        rewind->state.count = 0;
    }
    return !archive.failed;
}

bool p2_rewind_consider(p2_rewind *rewind, p2_simulation *simulation) {
    p2_space *space = &simulation->space;
    int64_t interval = LEAST_INTERVAL + space->frame / INTERVAL_DIVISOR;
    rewind->next_frame = interval < INT64_MAX - space->frame ? space->frame + interval : INT64_MAX;

    const p2_world_totals *totals = p2_space_totals(space);
    double particles = (double)p2_particles_count(space->particles);
    const double idle_step = 0.125; /* the cost of a step with nothing awake, in objects */
    double work = (double)(space->frame - rewind->saved_frame) *
                  ((double)totals->awake + particles + idle_step);
    double size = (double)totals->bodies + particles + 1;
    return work < STEPS_PER_COPY * size || p2_rewind_save(rewind, simulation);
}

static bool replay(const p2_rewind *rewind, p2_simulation *simulation,
                   const p2_compute_options *compute, int64_t frame) {
    bool ok = true;
    if (rewind->state.count > 0) {
        p2_archive archive = {.bytes = rewind->state, .loading = true};
        p2_simulation_load(simulation, compute, &archive);
        ok = !archive.failed;
    } else {
        ok = p2_simulation_start(simulation, compute) && p2_simulation_measure(simulation) &&
             p2_simulation_check(simulation);
    }
    while (ok && simulation->space.frame < frame) {
        ok = p2_simulation_fire(simulation) && p2_simulation_step(simulation) &&
             p2_simulation_measure(simulation) && p2_simulation_check(simulation);
    }
    return ok;
}

p2_simulation *p2_rewind_to(const p2_rewind *rewind, const p2_simulation *model,
                            const p2_overrides *overrides, p2_compute_options compute,
                            int64_t frame) {
    p2_diagnostics repeated = {0};
    compute.profile = NULL;
    p2_simulation *simulation =
        p2_simulation_create(model->space.instance->scene, overrides, &repeated);
    if (simulation && replay(rewind, simulation, &compute, frame)) {
        p2_simulation_redirect(simulation, model->space.diagnostics);
    } else {
        p2_simulation_destroy(simulation);
        simulation = NULL;
    }
    p2_diagnostics_free(&repeated);
    return simulation;
}
