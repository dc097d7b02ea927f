/* Runs a scene: all that the layers above may use of the frame loop.
 *
 *     p2_run *run = p2_run_create(scene, &options, &diagnostics);
 *     const p2_run_summary *summary = p2_run_finish(run);
 *     p2_run_destroy(run);
 *
 * A run belongs to one thread. Any number of runs, of one scene or of many, may go on at once. */
#ifndef P2_SIM_RUN_H
#define P2_SIM_RUN_H

#include <stdatomic.h>

#include "base/profile.h"
#include "base/simd.h"
#include "log/output.h"
#include "scene/instance.h"
#include "sim/lists.h"

typedef struct p2_run p2_run;

/* Zeroed, they run the scene as it is written and keep no log. All that they point at is borrowed
 * until the run is destroyed, except the sink. */
typedef struct p2_run_options {
    p2_overrides overrides;
    int threads;   /* 0: the processors that this process may use */
    bool has_simd; /* otherwise the best level of this processor */
    p2_simd simd;
    p2_profile *profile; /* zeroed at first; the stepping loop adds to it */

    bool strict; /* counts work, so that a driven scene is checked for a gain of energy too */
    const p2_output_options *output;
    /* Gets the frames too, as a comparison does. The run owns it, even if it cannot be created. */
    p2_sink *sink;

    /* Written at the end, on an interruption, and at each multiple of `checkpoint_every`. */
    const char *checkpoint_path;
    int64_t checkpoint_every;
    /* A checkpoint's bytes to go on from, and what to call it in messages. Only creation reads
     * them. */
    const void *resume;
    size_t resume_size;
    const char *resume_name;
    /* The run is then a branch: its log is a new one, and its params, inputs, actions and seed may
     * differ from the checkpoint's, which are the defaults. */
    bool branches;

    /* Once it is not 0, the run ends at the present frame, with a whole log. */
    const atomic_int *stop;
    /* Called after every step. */
    void (*progress)(void *context, int64_t frame);
    void *progress_context;
} p2_run_options;

typedef enum p2_run_status {
    P2_RUN_OK,
    P2_RUN_EXPECT_FAILED,
    P2_RUN_INTERRUPTED,
    P2_RUN_NONFINITE,
    P2_RUN_REJECTED, /* by `require`, before any log was opened */
    P2_RUN_INVALID,  /* the scene asked for something impossible while it ran */
    P2_RUN_FAILED    /* a file could not be written, or memory ran out */
} p2_run_status;

typedef struct p2_run_summary {
    p2_run_status status;
    /* Empty if the last frame was reached. Otherwise a `stop` action's reason ("stop" if it gives
     * none), "interrupted", "nonfinite", "error" or the requirement that was not met. */
    const char *stop_reason;
    int64_t frames; /* the number of the last frame that was reached soundly */
    uint64_t hash;  /* of that frame; 0 if an error came and nothing was logged */
    int64_t bodies, joints, particles;
    int64_t particle_updates; /* of continua, in this process */
    size_t expectations_checked, expectations_failed;
    const p2_log_doubt *doubts; /* at most one of each kind, in the order raised */
    size_t doubt_count;
    bool log_is_whole; /* the output and the sink have been finished */
    double step_seconds;
    int threads;
    p2_simd simd;
} p2_run_summary;

/* Builds the world, opens the outputs, and stands at the first frame, which is logged and checked.
 * Returns NULL after an error. The scene and the diagnostics must outlive the run; it only adds to
 * the diagnostics, so they may be printed and emptied between calls. */
p2_run *p2_run_create(const p2_scene *scene, const p2_run_options *options,
                      p2_diagnostics *diagnostics);
/* A run that stands where this one does, which must be as p2_run_save needs it. The scene and the
 * options' overrides must be equal to its own. Any log is a new one. */
p2_run *p2_run_copy(p2_run *run, const p2_scene *scene, const p2_run_options *options,
                    p2_diagnostics *diagnostics);
/* Takes NULL. The log of a run that was not finished stays behind as a partial file. */
void p2_run_destroy(p2_run *run);

/* Steps until that frame, or until the run ends. Returns whether it can go further. */
bool p2_run_advance(p2_run *run, int64_t frame);

enum {
    P2_MOST_RUNS_TOGETHER = 8
};

/* As p2_run_advance, but a small world stops within a step wherever its work could fill SIMD lanes
 * with that of other runs. It then returns true, and the run may only share its step, proceed,
 * advance or be destroyed. It adds nothing to `step_seconds`. */
bool p2_run_proceed(p2_run *run, int64_t frame);
/* Does that work for runs that have stopped so. Each keeps the bits that it has alone. */
void p2_runs_share_step(p2_run *const *runs, size_t count);

/* Runs to the end, checks the final expectations, reports those that failed, closes the log and
 * writes the checkpoint. Call it once. The summary lasts as long as the run. */
const p2_run_summary *p2_run_finish(p2_run *run);

/* Makes the present frame the last, so that finishing takes no step. */
void p2_run_cut_short(p2_run *run);
/* Ends it, for a caller that has run out of memory on its behalf. */
void p2_run_fail_memory(p2_run *run);

/* Until the run is finished, only the status and the reason are known. */
const p2_run_summary *p2_run_progress(const p2_run *run);
/* Appends x, y, angle, vx, vy and omega of each body that is not static, in order of creation, and
 * its name, which lasts until the run is next changed. Either may be NULL. False without memory. */
bool p2_run_read_bodies(const p2_run *run, p2_double_array *values, p2_name_array *names);
/* Appends x, y, vx and vy of each particle, in order of id, and its group's name, likewise. */
bool p2_run_read_particles(const p2_run *run, p2_double_array *values, p2_name_array *names);
int64_t p2_run_frame(const p2_run *run);
/* Of the present frame's state, and of nothing else. */
uint64_t p2_run_hash(p2_run *run);
/* The settings, the params as evaluated and the probes' present values. Ask again after each
 * advance or finish. */
const p2_instance *p2_run_instance(const p2_run *run);
/* Replaces the bytes with a checkpoint of the present frame. Call it before p2_run_finish, on a run
 * that has met no error. */
bool p2_run_save(p2_run *run, p2_byte_array *checkpoint, p2_error *error);

#endif
