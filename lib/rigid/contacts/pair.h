/* Two convex parts that may touch, and how they do. Kernels gather these four floats at a time. */
#ifndef P2_RIGID_CONTACTS_PAIR_H
#define P2_RIGID_CONTACTS_PAIR_H

#include "base/array.h"
#include "base/vec2.h"

/* The gap of a point that is not there. Finite, so that it can go through the solver. */
#define P2_FAR 1e12F

/* Normals with a greater dot product than this, half a degree, count as one. */
#define P2_SAME_DIRECTION 0.99996F

/* Parts go to the solver once they are within the sum of their margins, beyond their drift. A thin
 * part has a smaller margin than this. */
static inline float p2_contact_margin(float slop) {
    return 2 * slop;
}

/* Points whose gaps or heights differ by less than this count as level. */
static inline float p2_level_tolerance(float slop) {
    return slop / 5;
}

/* Of one substep. */
typedef struct p2_impulses {
    float normal[2], tangent, rolling;
} p2_impulses;

typedef struct p2_surface {
    float friction, restitution;
    float rolling_resistance; /* in a pair, already multiplied by the radius */
    float tangent_speed;
} p2_surface;

enum {
    P2_PAIR_SENSOR = 1,
    P2_PAIR_ONE_SIDED = 2,
    P2_PAIR_ASLEEP = 4, /* b is a sleeping dynamic body */
    P2_PAIR_BOUNCY = 8,
    P2_PAIR_ROLLING = 16,
    P2_PAIR_ROUND = 32,    /* one part is a circle */
    P2_PAIR_ELASTIC = 64,  /* a bounce keeps half its speed or more */
    P2_PAIR_PASSING = 128, /* see one_way.h */
    /* See static_friction.h. These outlast a search for pairs. */
    P2_PAIR_SLIPPING = 256,
    P2_PAIR_SLIDING = 512,
    P2_PAIR_FRICTION_STATE = P2_PAIR_SLIPPING | P2_PAIR_SLIDING,
    P2_PAIR_EMBEDDED = 4096, /* see solver/depenetration.h */
    P2_PAIR_LASTING = P2_PAIR_FRICTION_STATE | P2_PAIR_EMBEDDED
};

/* Part a owns the pair: it is the smaller one, or the one that is awake. */
typedef struct p2_pair {
    p2_impulses impulses;
    p2_surface surface;
    int32_t proxy_a, proxy_b;
    int32_t slot_a, slot_b; /* b's is P2_NONE if it rests */
    int32_t part_b;
    uint32_t serial_b;
    uint32_t flags;
    int32_t touch; /* of its fixtures, if it touched last step; see `hints_hold` */
} p2_pair;

/* Two points, in order along the tangent, which is the normal turned counter-clockwise. */
typedef struct p2_manifold {
    p2_vec2 normal; /* from a to b */
    float gap[2];
    float arm_a[2], arm_b[2]; /* torque for a unit of normal impulse */
    float lever_a, lever_b;   /* torque for a unit of tangent impulse */
    /* After the last step, if the manifold may be cached. Kernels reach it as `z` and `w` of the
     * quad at `lever_a`. */
    float cached_gap[2];
} p2_manifold;

/* What a step did at a live manifold. Pairs have these only if the tuning wants outcomes. */
typedef struct p2_contact_outcome {
    float impulse, gap; /* the normal impulse of both points, and the least gap at the end */
    float second_impulse, tangent_impulse;
} p2_contact_outcome;

typedef P2_ARRAY(p2_pair) p2_pair_array;
typedef P2_ARRAY(p2_manifold) p2_manifold_array;
typedef P2_ARRAY(p2_contact_outcome) p2_outcome_array;

/* Of both points, in the last substep. */
static inline float p2_normal_impulse(const p2_pair *pair) {
    return pair->impulses.normal[0] + pair->impulses.normal[1];
}

static inline float p2_min_gap(const p2_manifold *manifold) {
    return p2_min(manifold->gap[0], manifold->gap[1]);
}

/* Whether the parts are near enough to meet in this step. */
static inline bool p2_manifold_is_live(const p2_manifold *manifold) {
    return p2_min_gap(manifold) < P2_FAR;
}

static inline void p2_manifold_drop(p2_manifold *manifold) {
    manifold->gap[0] = manifold->gap[1] = P2_FAR;
}

/* From a's centre of mass to the deeper point, or to the middle if they are level. */
static inline p2_vec2 p2_manifold_point(const p2_manifold *manifold, float tolerance) {
    float arm = fabsf(manifold->gap[0] - manifold->gap[1]) < tolerance
                    ? (manifold->arm_a[0] + manifold->arm_a[1]) / 2
                    : manifold->arm_a[manifold->gap[1] < manifold->gap[0]];
    return p2_add_scaled(p2_scale(manifold->lever_a, manifold->normal), -arm,
                         p2_left(manifold->normal));
}

static inline p2_surface p2_mix_surfaces(p2_surface a, float radius_a, p2_surface b,
                                         float radius_b) {
    return (p2_surface){sqrtf(a.friction * b.friction), p2_max(a.restitution, b.restitution),
                        p2_max(a.rolling_resistance, b.rolling_resistance) *
                            p2_max(radius_a, radius_b),
                        a.tangent_speed + b.tangent_speed};
}

/* Two fixtures that came into contact in this step. The normal points from a to b. */
typedef struct p2_begin_touch {
    int32_t fixture_a, fixture_b;
    p2_vec2 point, normal;
    float speed, impulse, tangent_impulse;
} p2_begin_touch;

typedef P2_ARRAY(p2_begin_touch) p2_begin_touch_array;

#endif
