/* Does one planned run after another, and makes each one's row for the manifest. */
#ifndef P2_SWEEP_WORKER_H
#define P2_SWEEP_WORKER_H

#include "sim/run.h"
#include "sweep/manifest.h"
#include "sweep/plan.h"

/* Zero it, and fill in the first group of fields. */
typedef struct p2_worker {
    const p2_scene *scene;
    const char *folder;
    int64_t run_count;
    p2_run_options options; /* but for the overrides; the output, if any, needs no path */

    p2_planned_run planned;

    /* What the last run left. */
    bool interrupted; /* and so nothing else */
    p2_row_status status;
    p2_text row;
    p2_diagnostics diagnostics;

    p2_text path;
    size_t file_start; /* of the part of the path that is inside the folder */
} p2_worker;

/* Does the planned run. A run that goes wrong is a result; this fails if the machine does, as when
 * the disk is full. */
bool p2_worker_run(p2_worker *worker, p2_error *error);
void p2_worker_free(p2_worker *worker);

#endif
