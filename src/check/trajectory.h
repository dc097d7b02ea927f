/* A run's motions and probes in memory, to compare with those of the same scene at other steps. */
#ifndef P2_CHECK_TRAJECTORY_H
#define P2_CHECK_TRAJECTORY_H

#include "base/arena.h"
#include "log/sink.h"
#include "scene/instance.h"

typedef struct p2_sampled_body {
    int64_t body;
    double motion[P2_MOTION_COLUMNS]; /* as p2_log_read_motion gives it */
} p2_sampled_body;

typedef struct p2_snapshot {
    int64_t frame;
    P2_ARRAY(p2_sampled_body) bodies;
    P2_ARRAY(p2_log_particle) particles;
    P2_ARRAY(p2_log_probe) probes;
} p2_snapshot;

/* By serial number; NULL for one that was never sampled. */
typedef P2_ARRAY(const char *) p2_name_list;

/* Zeroed, it is empty. */
typedef struct p2_trajectory {
    p2_sink sink;
    int division;
    int64_t last_frame;
    double particle_frames; /* the sum over its frames of the particles alive */
    P2_ARRAY(p2_snapshot) snapshots;
    p2_name_list body_names, probe_names;
    p2_arena arena;
} p2_trajectory;

typedef struct p2_divergence {
    int64_t last_frame; /* at which they agree, or -1 */
    int64_t frame;
    p2_error cause;
} p2_divergence;

/* Records a run that takes `division` frames for each of the trajectory's. */
p2_sink *p2_trajectory_sink(p2_trajectory *trajectory, int division);
void p2_trajectory_free(p2_trajectory *trajectory);

/* Tolerances are as in p2_scene_check. Returns whether it has anything that they bound. */
bool p2_trajectory_measures(const p2_trajectory *trajectory, const double *tolerance);
/* Returns whether they differ by more than that, or one ends before the other. */
bool p2_trajectories_diverge(const p2_trajectory *a, const p2_trajectory *b,
                             const double *tolerance, p2_divergence *divergence);

#endif
