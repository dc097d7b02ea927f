#include "src/check/convergence.h"

#include <math.h>

#include "src/check/trajectory.h"

/* By how much the step is divided. One finer run might agree by chance, so there are two. */
static const int REFINEMENTS[] = {2, 8};
static const double USUAL_METRES = 0.01; /* the tolerance of positions, unless `check` gives any */

enum {
    MAX_SAMPLES = 2000,
    MOST_AUTOMATIC_ITERATIONS = 8 /* of LiquidFun's model */
};

typedef struct convergence_check {
    p2_check *check;
    const p2_scene *scene;
    p2_run_options options;
    /* Of the scene as it is written. */
    p2_settings settings;
    p2_scene_check wanted;
    int64_t frames;
    bool counts_frames, has_continuum;
    double particle_steps; /* in a frame, or more; 0 without particles */
    p2_trajectory reference;
    int64_t last_frame; /* of the run that stops latest */
} convergence_check;

/* Events, inputs and fields may go by the frame, so their scenes keep `dt`. */
static bool counts_frames(const p2_instance *instance) {
    bool counts = instance->events.count > 0 || instance->inputs.count > 0;
    for (size_t i = 0; i < instance->fields.count; i++) {
        const p2_force_field *field = &instance->fields.items[i];
        counts |= field->from > 0 || field->until < instance->frames;
    }
    return counts;
}

static bool read_scene(convergence_check *work) {
    p2_diagnostics diagnostics = {0};
    p2_instance *instance = p2_instance_create(work->scene, &work->options.overrides, &diagnostics);
    if (!instance) {
        p2_check_fail_run(work->check, P2_RUN_INVALID, &diagnostics);
        p2_diagnostics_free(&diagnostics);
        return false;
    }
    work->settings = instance->settings;
    work->wanted = instance->check;
    work->frames = instance->frames;
    work->counts_frames = counts_frames(instance);
    for (size_t i = 0; i < instance->systems.count; i++) {
        const p2_system_def *def = &instance->systems.items[i].def;
        work->has_continuum |= def->spacing > 0;
        work->particle_steps =
            fmax(work->particle_steps,
                 def->iterations > 0 ? def->iterations : MOST_AUTOMATIC_ITERATIONS);
    }
    for (int kind = 0; kind < P2_CHECK_KIND_COUNT && !instance->check.has_tolerance; kind++) {
        work->wanted.tolerance[kind] =
            kind == P2_CHECK_POSITION ? USUAL_METRES * instance->settings.units_per_meter : NAN;
    }
    work->options.overrides.log_every = 1 + work->frames / MAX_SAMPLES;
    p2_instance_free(instance);
    p2_diagnostics_free(&diagnostics);
    return true;
}

/* Returns how many frames it has for each of the scene's, and says what it changed. */
static int refine(const convergence_check *work, int factor, p2_overrides *finer, p2_text *how) {
    const p2_settings *settings = &work->settings;
    int division = work->counts_frames ? 1 : factor;
    if (division > 1) {
        finer->dt = settings->dt / division;
        finer->has_frames = true;
        finer->frames = work->frames * division;
        finer->log_every *= division;
        p2_text_format(how, " --dt %.9g", finer->dt);
    }
    if (work->particle_steps > 0) {
        finer->particle_iterations = (int32_t)ceil(work->particle_steps * factor / division);
        p2_text_format(how, " --particle-iterations %d", finer->particle_iterations);
    }
    if (settings->solver == P2_SOLVER_PRECISE) {
        finer->tolerance = fmax(settings->tolerance / (factor * factor), P2_FINEST_TOLERANCE);
        p2_text_format(how, " --tolerance %g", finer->tolerance);
        /* Where frames bound the steps, the tolerance alone would repeat them to the bit. */
        finer->least_steps = factor / division;
        if (finer->least_steps > 1) {
            p2_text_format(how, " and %d steps a frame", finer->least_steps);
        }
    } else if (division == 1) {
        finer->substeps = settings->substeps * factor;
        p2_text_format(how, " --substeps %d", finer->substeps);
    }
    return division;
}

/* False, with the check concluded, unless the run reached its end. */
static bool record(convergence_check *work, p2_run_options options, int division,
                   p2_trajectory *trajectory) {
    p2_diagnostics diagnostics = {0};
    options.sink = p2_trajectory_sink(trajectory, division);
    p2_run *run = p2_run_create(work->scene, &options, &diagnostics);
    const p2_run_summary *summary = run ? p2_run_finish(run) : NULL;
    p2_run_status status = summary ? summary->status : P2_RUN_INVALID;
    if (summary && trajectory == &work->reference && trajectory->particle_frames > 0) {
        /* Materials choose their own steps. */
        work->particle_steps = fmax(work->particle_steps, (double)summary->particle_updates /
                                                              trajectory->particle_frames);
    }
    if (status > P2_RUN_EXPECT_FAILED) {
        p2_check_fail_run(work->check, status, &diagnostics);
    }
    if (trajectory->last_frame > work->last_frame) {
        work->last_frame = trajectory->last_frame;
    }
    p2_run_destroy(run);
    p2_diagnostics_free(&diagnostics);
    return status <= P2_RUN_EXPECT_FAILED;
}

/* Lowers the last frame that can be trusted, which is -1 if none can. */
static bool try_finer(convergence_check *work, int factor, int64_t *horizon) {
    p2_run_options options = work->options;
    p2_text how = {0};
    p2_trajectory finer = {0};
    int division = refine(work, factor, &options.overrides, &how);
    bool ok = record(work, options, division, &finer);
    p2_divergence divergence;
    if (ok &&
        p2_trajectories_diverge(&work->reference, &finer, work->wanted.tolerance, &divergence)) {
        *horizon = divergence.last_frame < *horizon ? divergence.last_frame : *horizon;
        p2_text_format(&work->check->details, "with%s: at %.6g s, %s\n", p2_text_string(&how),
                       (double)divergence.frame * work->settings.dt, divergence.cause.message);
    }
    p2_trajectory_free(&finer);
    p2_text_free(&how);
    return ok;
}

static void judge(convergence_check *work) {
    if (!p2_trajectory_measures(&work->reference, work->wanted.tolerance)) {
        p2_check_conclude(
            work->check, P2_OUTCOME_ERROR,
            "its log has no positions, angles, velocities or probes that 'check' bounds");
        return;
    }
    int64_t horizon = work->reference.last_frame;
    for (size_t i = 0; i < P2_COUNT_OF(REFINEMENTS); i++) {
        if (!try_finer(work, REFINEMENTS[i], &horizon)) {
            return;
        }
    }
    double dt = work->settings.dt;
    double needed = fmin(work->wanted.until, (double)work->last_frame * dt);
    double trusted = fmax((double)horizon * dt, 0);
    const char *caveat = work->has_continuum ? ", at this 'spacing'" : "";
    if (horizon == work->last_frame) {
        p2_check_conclude(work->check, P2_OUTCOME_PASSED, "trusted to the end, at %.6g s%s",
                          trusted, caveat);
    } else {
        bool is_enough = horizon >= 0 && trusted >= needed - P2_FRAME_SLACK * dt;
        p2_check_conclude(work->check, is_enough ? P2_OUTCOME_PASSED : P2_OUTCOME_FAILED,
                          "trusted until %.6g s, and needed until %.6g s%s", trusted, needed,
                          caveat);
    }
}

void p2_check_convergence(p2_check *check, const p2_check_setup *setup) {
    convergence_check work = {.check = check, .scene = setup->scene, .options = setup->options};
    if (read_scene(&work) && record(&work, work.options, 1, &work.reference)) {
        judge(&work);
    }
    p2_trajectory_free(&work.reference);
}
