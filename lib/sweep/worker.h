/* Does one planned run after another, and makes each one's row for the manifest. A thread has
 * several workers, so that their runs can share steps. */
#ifndef P2_SWEEP_WORKER_H
#define P2_SWEEP_WORKER_H

#include "sim/run.h"
#include "sweep/manifest.h"
#include "sweep/plan.h"
#include "sweep/run_files.h"

/* Zero it, and fill in the first group of fields. */
typedef struct p2_worker {
    const p2_scene *scene;
    const p2_run_files *files;
    p2_run_options options; /* but for the overrides; the output, if any, needs no path */

    p2_planned_run planned;
    p2_run *run; /* while it is under way */
    p2_output_options output;

    /* What the last run left. */
    bool interrupted; /* if so, the rest of this group is not valid */
    p2_row_status status;
    p2_text row;
    uint64_t file_size;
    p2_diagnostics diagnostics;

    p2_text path, name; /* of its file: where it is written, and what the manifest calls it */
} p2_worker;

/* Begins the planned run, or goes on with it, until it has ended or waits to share a step (see
 * p2_run_proceed). A run that goes wrong is a result; this fails if the machine does, as when the
 * disk is full. */
bool p2_worker_proceed(p2_worker *worker, p2_error *error);
void p2_worker_free(p2_worker *worker);

#endif
