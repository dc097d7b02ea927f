#include "sim/run.h"

#include <assert.h>
#include <inttypes.h>

#include "base/output_file.h"
#include "scene/runtime.h"
#include "sim/checkpoint.h"
#include "sim/frame_rows.h"
#include "sim/listing.h"
#include "sim/log_header.h"
#include "sim/rewind.h"
#include "sim/schedule.h"

struct p2_run {
    const p2_scene *scene;
    p2_run_options options;
    p2_diagnostics *diagnostics;
    p2_compute_options compute;
    p2_profile profile; /* the caller's gets only what is charged within the stepping loop */
    p2_simulation *simulation;
    p2_rewind rewind;
    p2_arena arena; /* holds the header's texts and the stop reason */

    p2_log_header header;
    p2_recorder *recorder; /* NULL without an output or a sink, and once writing has failed */
    p2_frame_rows rows;
    bool sampled; /* whether the recorder has all of the last frame */

    /* `frames` is the last frame that was measured and logged, or -1. */
    p2_run_summary summary;
    bool ended;
    bool dirty;    /* the state differs from that frame, so reading it needs a rewind */
    bool fired;    /* the events of that frame have fired, so saving needs a rewind */
    bool mid_step; /* see p2_run_proceed */
    int64_t next_checkpoint;
};

/* ---- Endings: each returns false, so that a caller can return it ---- */

static bool has_failed(const p2_run *run) {
    return run->summary.status >= P2_RUN_NONFINITE;
}

static bool end_run(p2_run *run, p2_run_status status, const char *reason) {
    if (status >= run->summary.status) {
        run->summary.status = status;
        run->summary.stop_reason = reason;
    }
    run->ended = true;
    return false;
}

static bool fail(p2_run *run, const p2_error *error) {
    p2_scene_report(run->scene, run->diagnostics, P2_SEVERITY_ERROR, (p2_place){0}, "%s",
                    error->message);
    return end_run(run, P2_RUN_FAILED, "error");
}

static bool fail_memory(p2_run *run) {
    p2_diagnostics_fail_memory(run->diagnostics);
    return end_run(run, P2_RUN_FAILED, "error");
}

static bool fail_simulation(p2_run *run) {
    if (p2_space_lacks_memory(&run->simulation->space) || run->diagnostics->out_of_memory) {
        return fail_memory(run);
    }
    return run->simulation->nonfinite ? end_run(run, P2_RUN_NONFINITE, "nonfinite")
                                      : end_run(run, P2_RUN_INVALID, "error");
}

/* What has been written stays behind as a partial file. */
static bool fail_recorder(p2_run *run, const p2_error *error) {
    p2_recorder_destroy(run->recorder);
    run->recorder = NULL;
    return fail(run, error);
}

/* ---- The log and checkpoints ---- */

static bool write_frame(p2_run *run, p2_frame *frame, bool sampled) {
    p2_space *space = &run->simulation->space;
    if (sampled && !p2_gather_samples(&run->rows, space, frame)) {
        return fail_memory(run);
    }
    frame->number = space->frame;
    frame->hash = p2_space_hash(space);
    p2_error error;
    if (!p2_recorder_write(run->recorder, frame, &error)) {
        return fail_recorder(run, &error);
    }
    run->sampled = sampled;
    run->summary.hash = frame->hash;
    return true;
}

static bool log_frame(p2_run *run) {
    p2_space *space = &run->simulation->space;
    const p2_trigger_pairs *pairs = &run->simulation->events.pairs;
    bool first = run->summary.frames < 0;
    p2_frame frame = {0};
    if (!p2_gather_changes(&run->rows, space, first, &frame) ||
        !p2_gather_events(&run->rows, space, pairs->contacts.items, pairs->contacts.count,
                          &frame)) {
        return fail_memory(run);
    }
    const p2_doubts *doubts = &run->simulation->doubts;
    frame.rows.of[P2_TABLE_DOUBTS] =
        (p2_rows){doubts->raised + doubts->earlier_count, doubts->count - doubts->earlier_count};
    bool ok = write_frame(run, &frame, p2_recorder_samples(run->recorder, space->frame));
    p2_profile_mark(run->compute.profile, "log", false);
    return ok;
}

/* Makes the simulation stand at the last logged frame again. */
static bool rewind_run(p2_run *run) {
    p2_simulation *earlier = p2_rewind_to(&run->rewind, run->simulation, &run->options.overrides,
                                          run->compute, run->summary.frames);
    if (!earlier) {
        return fail_memory(run);
    }
    p2_simulation_destroy(run->simulation);
    run->simulation = earlier;
    run->dirty = run->fired = false;
    return true;
}

bool p2_run_save(p2_run *run, p2_byte_array *checkpoint, p2_error *error) {
    p2_log_mark mark = {.frame = run->summary.frames};
    if (run->fired && !rewind_run(run)) {
        return p2_fail_memory(error);
    }
    if (run->recorder && !p2_recorder_mark(run->recorder, &mark, error)) {
        p2_recorder_destroy(run->recorder);
        run->recorder = NULL;
        return end_run(run, P2_RUN_FAILED, "error");
    }
    return p2_checkpoint_save(run->simulation, &run->header, mark, checkpoint, error);
}

static bool write_checkpoint(p2_run *run) {
    p2_byte_array bytes = {0};
    p2_error error;
    bool ok = p2_run_save(run, &bytes, &error) &&
              p2_write_file(run->options.checkpoint_path, bytes.items, bytes.count, &error);
    p2_array_free(&bytes);
    p2_profile_mark(run->compute.profile, "checkpoints", false);
    return ok || fail(run, &error);
}

static void plan_checkpoint(p2_run *run) {
    const p2_run_options *options = &run->options;
    p2_schedule schedule = {0, INT64_MAX, options->checkpoint_every};
    run->next_checkpoint = options->checkpoint_path && options->checkpoint_every > 0
                               ? p2_schedule_next(schedule, run->summary.frames, INT64_MAX)
                               : INT64_MAX;
}

/* ---- The frame loop ---- */

/* After the probes have been measured. */
static bool record_frame(p2_run *run) {
    p2_simulation *simulation = run->simulation;
    if (run->recorder && !log_frame(run)) {
        return false;
    }
    run->summary.frames = simulation->space.frame;
    run->dirty = run->fired = false;
    return p2_simulation_check(simulation) || fail_simulation(run);
}

static bool save_if_due(p2_run *run) {
    if (run->summary.frames >= run->next_checkpoint) {
        plan_checkpoint(run);
        if (!write_checkpoint(run)) {
            return false;
        }
    }
    return run->summary.frames < run->rewind.next_frame ||
           p2_rewind_consider(&run->rewind, run->simulation) || fail_memory(run);
}

static bool stop_run(p2_run *run, const char *reason) {
    const char *copy = p2_arena_format(&run->arena, "%s", reason);
    return copy ? end_run(run, P2_RUN_OK, copy) : fail_memory(run);
}

static bool begin_frame(p2_run *run) {
    p2_simulation *simulation = run->simulation;
    if (!save_if_due(run)) {
        return false;
    }
    run->fired = true;
    bool ok = p2_simulation_fire(simulation);
    if (!ok || simulation->space.stop_reason) {
        run->dirty = simulation->space.edited;
        return ok ? stop_run(run, simulation->space.stop_reason) : fail_simulation(run);
    }
    run->dirty = true;
    return p2_simulation_begin_step(simulation) || fail_simulation(run);
}

static void end_frame(p2_run *run) {
    const p2_run_options *options = &run->options;
    run->mid_step = false;
    if (!p2_simulation_end_step(run->simulation) || !p2_simulation_measure(run->simulation)) {
        fail_simulation(run);
    } else if (record_frame(run) && options->progress) {
        options->progress(options->progress_context, run->summary.frames);
    }
}

/* A larger world fills its own lanes, and several of them would take much memory. */
static bool is_small(const p2_run *run) {
    const size_t most_bodies = 256;
    const p2_space *space = &run->simulation->space;
    return !run->compute.pool && space->instance->systems.count == 0 &&
           p2_space_count(space, P2_OBJECT_BODY) <= most_bodies;
}

static void run_frames(p2_run *run, int64_t frame, bool may_wait) {
    const atomic_int *stop = run->options.stop;
    int64_t last = run->simulation->space.instance->frames;
    int64_t goal = frame < last ? frame : last;
    if (run->mid_step) {
        end_frame(run);
    }
    while (!run->ended && run->summary.frames < goal) {
        if (stop && atomic_load_explicit(stop, memory_order_relaxed) != 0) {
            end_run(run, P2_RUN_INTERRUPTED, "interrupted");
        } else if (begin_frame(run)) {
            run->mid_step =
                may_wait && is_small(run) && p2_world_begin_step(run->simulation->space.world);
            if (run->mid_step) {
                return;
            }
            end_frame(run);
        }
    }
    if (run->dirty && !has_failed(run)) {
        rewind_run(run);
        p2_profile_mark(run->compute.profile, "rewinding to the stop", false);
    }
}

static void open_profile(p2_run *run) {
    if (run->options.profile) {
        run->profile = *run->options.profile;
        run->profile.last_mark = p2_seconds_now();
    }
}

static void close_profile(const p2_run *run) {
    if (run->options.profile) {
        *run->options.profile = run->profile;
    }
}

bool p2_run_advance(p2_run *run, int64_t frame) {
    double start = p2_seconds_now();
    open_profile(run);
    run_frames(run, frame, false);
    close_profile(run);
    run->summary.step_seconds += p2_seconds_now() - start;
    return !run->ended && run->summary.frames < run->simulation->space.instance->frames;
}

bool p2_run_proceed(p2_run *run, int64_t frame) {
    open_profile(run);
    run_frames(run, frame, true);
    close_profile(run);
    return run->mid_step;
}

void p2_runs_share_step(p2_run *const *runs, size_t count) {
    _Static_assert((int)P2_MOST_RUNS_TOGETHER <= (int)P2_MOST_WORLDS_TOGETHER, "each has a world");
    p2_world *worlds[P2_MOST_RUNS_TOGETHER];
    for (size_t i = 0; i < count; i++) {
        assert(runs[i]->mid_step);
        worlds[i] = runs[i]->simulation->space.world;
    }
    if (count > 0) {
        open_profile(runs[0]);
        p2_worlds_share_step(worlds, count);
        close_profile(runs[0]);
    }
}

/* ---- Beginning ---- */

static bool set_up_compute(p2_run *run) {
    const p2_run_options *options = &run->options;
    const p2_instance *instance = run->simulation->space.instance;
    uint32_t of_contacts = P2_TABLE_BIT(P2_TABLE_CONTACTS) | P2_TABLE_BIT(P2_TABLE_WORLD);
    bool logs = options->output || options->sink;
    int threads = options->threads > 0 ? options->threads : p2_processor_count();
    run->compute = (p2_compute_options){
        .simd = options->has_simd ? options->simd : p2_simd_best(),
        .pool = threads > 1 ? p2_pool_create(threads) : NULL,
        .profile = options->profile ? &run->profile : NULL,
        .keep_work = options->strict,
        /* A run without a log may be resumed with one, which must know what already touches. */
        .report_contacts =
            options->checkpoint_path || (logs && (instance->log.tables & of_contacts) != 0)};
    run->summary.simd = run->compute.simd;
    run->summary.threads = p2_pool_size(run->compute.pool);
    bool may_rewind = instance->can_stop || (logs && instance->log.every > 1);
    run->rewind.next_frame = may_rewind ? 0 : INT64_MAX;
    return ((threads == 1 || run->compute.pool) &&
            p2_describe_run(instance, &options->overrides, &run->arena, &run->header)) ||
           fail_memory(run);
}

/* The mark is NULL unless the run is resumed. */
static bool open_recorder(p2_run *run, const p2_log_mark *mark) {
    p2_run_options *options = &run->options;
    if (!options->output && !options->sink) {
        return true;
    }
    p2_error error;
    run->rows.header = &run->header;
    run->recorder = p2_recorder_create(&run->header, &error);
    bool ok = run->recorder != NULL;
    if (ok && options->sink) {
        ok = p2_recorder_add_sink(run->recorder, options->sink, &error);
        options->sink = NULL;
    }
    if (ok && options->output) {
        p2_output_options output = *options->output;
        output.pool = run->compute.pool;
        ok = mark ? p2_recorder_resume(run->recorder, &output, *mark, &error)
                  : p2_recorder_add_sink(run->recorder, p2_sink_open(&output, &error), &error);
    }
    return ok || fail(run, &error);
}

/* An error at frame 0 is the run's, and not a failure to create it. */
static bool start(p2_run *run) {
    if (!p2_simulation_start(run->simulation, &run->compute)) {
        return fail_simulation(run);
    }
    const char *unmet = NULL;
    bool measured = p2_simulation_measure(run->simulation) &&
                    p2_instance_check_requirements(run->simulation->space.instance, &unmet);
    if (unmet) {
        end_run(run, P2_RUN_REJECTED, unmet);
        return true;
    }
    if (!open_recorder(run, NULL)) {
        return false;
    }
    (measured ? record_frame : fail_simulation)(run);
    return true;
}

static p2_checkpoint_source source_of(const p2_run_options *options) {
    return (p2_checkpoint_source){.bytes = options->resume,
                                  .size = options->resume_size,
                                  .name = options->resume_name ? options->resume_name : "the input",
                                  .branches = options->branches};
}

static bool inherit(p2_run *run) {
    const p2_checkpoint_source source = source_of(&run->options);
    p2_error error;
    return p2_checkpoint_inherit(&source, run->scene, &run->arena, &run->options.overrides,
                                 &error) ||
           fail(run, &error);
}

static bool resume(p2_run *run) {
    const p2_space *space = &run->simulation->space;
    const p2_checkpoint_source source = source_of(&run->options);
    p2_log_mark mark;
    p2_error error;
    if (!p2_checkpoint_load(run->simulation, &run->compute, &source, &mark, &error)) {
        return fail(run, &error);
    }
    if (mark.frame > space->instance->frames) {
        p2_fail(&error,
                "%s is at frame %" PRId64 ", and the run would end at frame %" PRId64
                "; give a later --frames",
                source.name, mark.frame, space->instance->frames);
        return fail(run, &error);
    }
    if (run->rewind.next_frame != INT64_MAX && !p2_rewind_save(&run->rewind, run->simulation)) {
        return fail_memory(run);
    }
    if (!open_recorder(run, source.branches ? NULL : &mark) || (run->recorder && !log_frame(run))) {
        return false;
    }
    run->summary.frames = mark.frame;
    return true;
}

/* The original's saved state is also the new run's copy for rewinding. */
static bool take_over(p2_run *run, p2_run *original) {
    if ((original->fired && !rewind_run(original)) ||
        !p2_rewind_save(&run->rewind, original->simulation)) {
        return fail_memory(run);
    }
    p2_archive archive = {.bytes = run->rewind.state, .loading = true};
    p2_simulation_load(run->simulation, &run->compute, &archive);
    if (archive.failed) {
        return fail_memory(run);
    }
    if (!open_recorder(run, NULL) || (run->recorder && !log_frame(run))) {
        return false;
    }
    run->summary.frames = original->summary.frames;
    return true;
}

static bool begin(p2_run *run, p2_run *original) {
    if (original) {
        return take_over(run, original);
    }
    return run->options.resume ? resume(run) : start(run);
}

static p2_run *create(p2_run *original, const p2_scene *scene, const p2_run_options *options,
                      p2_diagnostics *diagnostics) {
    p2_run *run = malloc(sizeof *run);
    if (!run) {
        p2_sink_destroy(options->sink);
        p2_diagnostics_fail_memory(diagnostics);
        return NULL;
    }
    *run = (p2_run){.scene = scene,
                    .options = *options,
                    .diagnostics = diagnostics,
                    .summary = {.stop_reason = "", .frames = -1}};
    if (!options->branches || inherit(run)) {
        run->simulation = p2_simulation_create(scene, &run->options.overrides, diagnostics);
    }
    if (!run->simulation || !set_up_compute(run) || !begin(run, original)) {
        p2_run_destroy(run);
        return NULL;
    }
    plan_checkpoint(run);
    return run;
}

p2_run *p2_run_create(const p2_scene *scene, const p2_run_options *options,
                      p2_diagnostics *diagnostics) {
    return create(NULL, scene, options, diagnostics);
}

p2_run *p2_run_copy(p2_run *run, const p2_scene *scene, const p2_run_options *options,
                    p2_diagnostics *diagnostics) {
    assert(!options->resume && !has_failed(run));
    return create(run, scene, options, diagnostics);
}

void p2_run_destroy(p2_run *run) {
    if (!run) {
        return;
    }
    if (run->recorder) {
        p2_recorder_destroy(run->recorder);
    }
    p2_sink_destroy(run->options.sink);
    p2_simulation_destroy(run->simulation);
    p2_pool_destroy(run->compute.pool);
    p2_frame_rows_free(&run->rows);
    p2_array_free(&run->rewind.state);
    p2_arena_free(&run->arena);
    free(run);
}

/* ---- Finishing ---- */

/* A log's last frame is always whole, whatever `log.every` says. */
static void complete_last_frame(p2_run *run) {
    if (run->recorder && !run->sampled && run->summary.frames >= 0 &&
        (!run->dirty || rewind_run(run))) {
        write_frame(run, &(p2_frame){0}, true);
    }
}

static void close_log(p2_run *run) {
    p2_error error;
    /* Without a whole last frame it stays a partial file. */
    run->summary.log_is_whole =
        run->recorder && run->sampled &&
        (p2_recorder_finish(run->recorder, run->summary.stop_reason, &error) ||
         fail_recorder(run, &error));
}

static void check_final_expectations(p2_run *run) {
    p2_simulation *simulation = run->simulation;
    p2_run_summary *summary = &run->summary;
    if (summary->status == P2_RUN_OK &&
        !p2_expectations_check_end(&simulation->expectations, &simulation->space)) {
        fail_simulation(run);
    }
    p2_expectations_report(&simulation->expectations, &simulation->space,
                           &summary->expectations_checked, &summary->expectations_failed);
    if (summary->status == P2_RUN_OK && summary->expectations_failed > 0) {
        summary->status = P2_RUN_EXPECT_FAILED;
    }
}

const p2_run_summary *p2_run_finish(p2_run *run) {
    p2_run_summary *summary = &run->summary;
    assert(!summary->log_is_whole); /* it is called once */
    p2_run_advance(run, INT64_MAX);
    if (!p2_space_lacks_memory(&run->simulation->space)) {
        complete_last_frame(run);
    }
    /* Before the final expectations, which a resumed run has still to meet. */
    if (run->options.checkpoint_path && !has_failed(run)) {
        write_checkpoint(run);
    }
    check_final_expectations(run);
    close_log(run);

    const p2_space *space = &run->simulation->space;
    summary->doubts = run->simulation->doubts.raised;
    summary->doubt_count = run->simulation->doubts.count;
    summary->hash = p2_run_hash(run);
    summary->frames = p2_run_frame(run);
    summary->bodies = (int64_t)p2_space_count(space, P2_OBJECT_BODY);
    summary->joints = (int64_t)p2_space_count(space, P2_OBJECT_JOINT);
    summary->particles = (int64_t)p2_particles_count(space->particles);
    summary->particle_updates = p2_particles_updates(space->particles);
    return summary;
}

void p2_run_cut_short(p2_run *run) {
    run->ended = true;
}

void p2_run_fail_memory(p2_run *run) {
    fail_memory(run);
}

const p2_run_summary *p2_run_progress(const p2_run *run) {
    return &run->summary;
}

bool p2_run_read_bodies(const p2_run *run, p2_double_array *values, p2_name_array *names) {
    return p2_list_bodies(&run->simulation->space, values, names);
}

bool p2_run_read_particles(const p2_run *run, p2_double_array *values, p2_name_array *names) {
    return p2_list_particles(&run->simulation->space, values, names);
}

int64_t p2_run_frame(const p2_run *run) {
    return run->summary.frames < 0 ? 0 : run->summary.frames;
}

uint64_t p2_run_hash(p2_run *run) {
    p2_space *space = &run->simulation->space;
    return run->dirty || p2_space_lacks_memory(space) ? run->summary.hash : p2_space_hash(space);
}

const p2_instance *p2_run_instance(const p2_run *run) {
    return run->simulation->space.instance;
}
