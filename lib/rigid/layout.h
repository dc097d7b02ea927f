/* The layout is all that is derived from the set of awake bodies to make steps fast: bundles,
 * proxies, pairs and blocks of joints. It lasts until an edit, a waking or a sort discards it. The
 * narrow phase and the solver see nothing else of a world. */
#ifndef P2_RIGID_LAYOUT_H
#define P2_RIGID_LAYOUT_H

#include "base/pool.h"
#include "base/profile.h"
#include "rigid/bundle.h"
#include "rigid/direct/islands.h"

/* A body with so many contacts that it is split into copies, each with a share of its mass. */
typedef struct p2_hub {
    int32_t slot;
    int32_t contact_count;
    int32_t copy_count, kept_count;
    int32_t last_copy, bundle, dealt; /* the newest copy's slot, bundle and count of contacts */
    p2_velocity velocity, carry;      /* as last handed to the copies */
    p2_travel travel;
} p2_hub;

/* How well the order of the slots still fits where the bodies are. */
typedef struct p2_sorting {
    int64_t best_overlaps; /* of leaves, since the last sort; 0 until it has been counted */
    int64_t arrivals;      /* bodies that have come or gone since then */
    bool due;
} p2_sorting;

/* See contacts/cache.h. */
typedef struct p2_contact_cache {
    bool valid;         /* the manifolds serve for the next step */
    bool in_rows;       /* and so do the solver's rows */
    bool quiet;         /* the last step moved so little that the next may cache its contacts */
    float longest_move; /* of any outline in the last step, in contact margins */
    float wear;         /* the share of the tolerances that has been used up */
} p2_contact_cache;

enum {
    /* The rows of fewer bodies fit a processor's last cache, and are best kept between steps. */
    P2_FEWEST_CLUSTERED_BODIES = 1 << 16
};

/* See solver/cluster_solver.h. None of it reaches a result. */
typedef struct p2_clusters {
    size_t fewest_bodies;
    int32_t steps_to_wait;           /* before they are sought again */
    bool in_use;                     /* in the last solve, which then left no rows and no border */
    p2_int_array parents;            /* by slot */
    P2_ARRAY(struct p2_cluster) all; /* by bundle */
    P2_ARRAY(struct p2_cluster_copy) copies; /* one for each thread */
} p2_clusters;

typedef struct p2_depenetration_pair {
    const p2_pair *pair;
    const p2_manifold *manifold;
} p2_depenetration_pair;

typedef struct p2_rigid_kernels {
    const struct p2_body_kernels *body;
    const struct p2_proxy_kernels *proxy;
    const struct p2_manifold_kernels *manifold;
    const struct p2_contact_kernels *contact;
    const struct p2_bounce_kernels *bounce;
    const p2_joint_kernels *joint;
} p2_rigid_kernels;

typedef struct p2_layout {
    p2_slots *slots; /* these four are borrowed */
    const p2_time_step *step;
    p2_pool *pool;
    p2_profile *profile;
    p2_simd simd; /* the best that it may use */
    p2_rigid_kernels kernels;
    p2_contact_tuning tuning;
    p2_sorting sorting;
    void (*after_substep)(void *context); /* may be NULL; no other work runs meanwhile */
    /* Likewise. Renews the slots' loads, before the first substep and after each. */
    void (*update_loads)(void *context, int32_t substeps_done);
    void *substep_context;

    bool built, paired;
    P2_ARRAY(p2_bundle) bundles; /* those past `bundle_count` only keep their memory */
    size_t bundle_count, bundle_size;
    p2_proxies proxies;
    P2_ARRAY(p2_pairing_scratch) pairing; /* one for each thread */
    p2_contact_cache cache;

    p2_int_array flying_bodies, bullet_slots, breakable_joints;
    p2_int_array jointed_sleepers; /* which a joint ties to a body that moves */
    bool has_joints, has_lane_joints, has_bouncy_limits;
    p2_direct_islands direct;
    bool has_embedded; /* see solver/depenetration.h */
    P2_ARRAY(p2_depenetration_pair) depenetration_pairs;

    P2_ARRAY(p2_hub) hubs;
    size_t first_copy_slot;
    p2_int_array hub_copies; /* the hub of each, from `first_copy_slot` on */
    p2_constraints border;
    p2_pair_array border_pairs;
    p2_manifold_array border_manifolds;
    p2_outcome_array border_outcomes;
    p2_clusters clusters;
} p2_layout;

/* The slot after a bundle's last body. Padding may follow. */
static inline size_t p2_end_of_bodies(const p2_layout *layout, const p2_bundle *bundle) {
    return bundle->end_slot < layout->slots->count ? bundle->end_slot : layout->slots->count;
}

/* NULL unless outcomes are wanted. */
static inline p2_contact_outcome *p2_outcome_of(const p2_layout *layout, const p2_bundle *bundle,
                                                int32_t pair) {
    return layout->tuning.wants_outcomes ? &bundle->outcomes.items[pair] : NULL;
}

/* The bundles' constraints, and after the last the border's. */
static inline p2_constraints *p2_constraints_at(p2_layout *layout, size_t index) {
    return index < layout->bundle_count ? &layout->bundles.items[index].constraints
                                        : &layout->border;
}

#define P2_EACH_BUNDLE(layout, name)                                                               \
    for (p2_bundle * (name) = (layout)->bundles.items;                                             \
         (name) < (layout)->bundles.items + (layout)->bundle_count; (name)++)

/* Runs a task for each bundle. False if memory has run out in any. */
static inline bool p2_run_bundles(const p2_layout *layout, p2_task *task, void *context) {
    if (layout->bundle_count == 1) {
        task(context, 0, 0);
    } else {
        p2_pool_run(layout->pool, layout->bundle_count, task, context);
    }
    bool failed = false;
    P2_EACH_BUNDLE (layout, bundle) {
        failed |= bundle->failed;
    }
    return !failed;
}

static inline size_t p2_round_up(size_t count, size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

#endif
