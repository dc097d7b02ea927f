/* The time of impact of two convex parts, each on a straight path and turning evenly, by
 * conservative advancement. */
#ifndef P2_RIGID_CONTINUOUS_SWEEP_H
#define P2_RIGID_CONTINUOUS_SWEEP_H

#include "geometry/convex.h"

/* A body's way through what is left of a step, as time goes from 0 to 1. */
typedef struct p2_path {
    p2_vec2 center, travel;
    p2_rotation rotation;
    float turn;
    p2_vec2 local_center;
    float reach; /* see p2_body */
} p2_path;

typedef struct p2_swept_part {
    const p2_convex *convex;
    const p2_path *path;
    float thickness;
    bool one_sided;
} p2_swept_part;

typedef struct p2_extent_along {
    float low, high;
} p2_extent_along;

typedef struct p2_sweep_hit {
    float time;
    bool stalled;             /* the search gave up here, where they are still apart */
    p2_vec2 normal;           /* from a to b */
    p2_vec2 deepest;          /* the point that arrived first */
    p2_extent_along touching; /* along the normal turned left */
} p2_sweep_hit;

/* Quicker than p2_rotation_of, and what the solver would give. */
p2_rotation p2_quick_rotation(float angle);
/* The path from `time` on. */
p2_path p2_path_from(const p2_path *path, float time);

/* Parts that sink into each other by a small share of a's thickness do not hit: they may be
 * sliding, and contacts deal with them. Returns whether they hit before the time `latest`. */
bool p2_sweep_parts(const p2_swept_part *a, const p2_swept_part *b, float slop, float latest,
                    p2_sweep_hit *hit);

/* Whether they overlap at any time. If so, gives the first, and their gap then. */
bool p2_sweep_overlap(const p2_swept_part *a, const p2_swept_part *b, float slop, float *time,
                      p2_gap *gap);

#endif
