/* Numbers the runs of a sweep, and tells what each one sets. The cases are outermost, then come the
 * axes in order, and the seeds are innermost. */
#ifndef P2_SWEEP_PLAN_H
#define P2_SWEEP_PLAN_H

#include "scene/instance.h"
#include "sweep/axis.h"
#include "sweep/cases.h"

enum {
    P2_MOST_RUNS = 1000000000
};

/* All that it points at must outlive the plan. */
typedef struct p2_sweep_design {
    p2_overrides overrides; /* of every run */
    const char *cases_path; /* or NULL */
    const p2_axis *axes;
    size_t axis_count;
    uint64_t first_seed;
    int64_t seed_count; /* 0: the seeds are not varied */
} p2_sweep_design;

typedef struct p2_plan {
    p2_sweep_design design;
    p2_cases cases;
    int64_t run_count, runs_per_case;
} p2_plan;

/* One run's settings. Zero it first; it may then be filled any number of times. */
typedef struct p2_planned_run {
    int64_t number;
    p2_overrides overrides;

    P2_ARRAY(p2_param_setting) params;
    p2_arena arena;
    p2_text scratch;
} p2_planned_run;

/* Close the plan whether or not this succeeds. */
bool p2_plan_open(p2_plan *plan, const p2_sweep_design *design, const p2_scene *scene,
                  p2_error *error);
void p2_plan_close(p2_plan *plan);

/* Ask for runs in rising order, from one thread at a time. */
bool p2_plan_get(p2_plan *plan, int64_t number, p2_planned_run *run, p2_error *error);
void p2_planned_run_free(p2_planned_run *run);

/* Appends a `key: value` line for each part of the design that is not in its overrides. */
void p2_plan_describe(const p2_plan *plan, p2_text *text);

#endif
