/* The inside of a world, shared by the files of this folder and by no others. */
#ifndef P2_RIGID_STATE_H
#define P2_RIGID_STATE_H

#include "geometry/tree.h"
#include "rigid/bundle.h"
#include "rigid/contacts/proxies.h"
#include "rigid/records.h"
#include "rigid/sharing.h"
#include "rigid/slots.h"

/* Sums over bodies, from which the hash and the totals follow. */
typedef struct p2_sums {
    double kinetic, px, py, angular_momentum;
    double weight_x, weight_y; /* mass times gravity scale times position */
} p2_sums;

/* Two fixtures that touch, in the lists of both. */
typedef struct p2_touch {
    int32_t fixtures[2]; /* P2_NONE while the id is free */
    int32_t previous[2], next[2];
    int32_t event; /* its `begin`, in the step that reports it */
    bool sensor;
} p2_touch;

/* What every step reads and writes of a touch, kept apart so that it stays in the cache. */
typedef struct p2_touch_marks {
    bool began, seen, pushed; /* so far in this step */
    bool was_pushed;
    bool watched; /* it is in `watched_touches`: one of its bodies may have moved */
} p2_touch_marks;

/* A body with so many contacts that it is split into copies, each with a share of its mass. */
typedef struct p2_hub {
    int32_t slot;
    int32_t contact_count;
    int32_t copy_count, kept_count;
    int32_t last_copy, bundle, dealt; /* its slot, whom it serves and how many contacts it has */
    p2_velocity velocity, carry;      /* as last handed to the copies */
    p2_travel travel;
} p2_hub;

/* How well the order of the slots still fits where the bodies are. */
typedef struct p2_sorting {
    int64_t best_overlaps; /* of leaves, since the last sort; 0 until it has been counted */
    int64_t arrivals;      /* bodies that have come or gone since then */
    bool due;
} p2_sorting;

/* See keeping.h. */
typedef struct p2_keeping {
    bool kept;    /* the manifolds will do for the next step */
    bool in_rows; /* and so will the solver's rows */
    bool quiet;   /* the last step moved so little that the next may keep its contacts */
    float pace;   /* the longest move in the last step, in contact margins */
    float wear;   /* the share of the tolerances that has been used up */
} p2_keeping;

struct p2_world {
    p2_settings settings;
    p2_step_terms terms;
    p2_contact_terms contact_terms;
    p2_pool *pool;
    p2_profile *profile;
    const struct p2_body_kernels *body_kernels;
    const struct p2_proxy_kernels *proxy_kernels;
    const struct p2_manifold_kernels *manifold_kernels;
    const struct p2_contact_kernels *contact_kernels;
    const struct p2_bounce_kernels *bounce_kernels;
    const p2_joint_kernels *joint_kernels;
    bool failed; /* memory ran out */

    P2_RECORDS(p2_body) bodies;
    P2_RECORDS(p2_fixture) fixtures;
    P2_RECORDS(p2_part) parts;
    P2_RECORDS(p2_joint) joints;
    P2_RECORDS(p2_touch) touches;
    p2_sharing sharing;

    /* Bodies without a slot. */
    p2_tree static_parts, sleeping_parts;
    size_t sleeping_count;
    int64_t sensor_count;
    p2_int_array next_to_wake;
    uint64_t resting_hash;
    p2_sums resting_sums;

    /* Bodies with one. While `laid_out`, all that follows them here is in step with them. */
    p2_slots slots;
    p2_sorting sorting;
    bool laid_out, paired;
    P2_ARRAY(p2_bundle) bundles; /* those past `bundle_count` only keep their memory */
    size_t bundle_count, bundle_size;
    size_t first_copy_slot;
    p2_proxies proxies;
    p2_int_array flying_bodies, bullet_slots, breakable_joints;
    p2_int_array jointed_sleepers; /* which a joint ties to a body that moves */
    bool has_joints;
    P2_ARRAY(p2_hub) hubs;
    p2_int_array hub_copies; /* the hub of each, from `first_copy_slot` on */
    p2_constraints seam;
    p2_pair_array seam_pairs;
    p2_manifold_array seam_manifolds;
    p2_keeping keeping;
    int64_t step_count;
    int32_t steps_to_sleep_check;

    /* What callers are told. */
    bool reports_contacts;
    int64_t solid_touch_count;
    P2_ARRAY(p2_touch_marks) touch_marks;
    bool touch_hints_hold; /* no edit, waking or pause in reports since the last step */
    p2_int_array watched_touches, changed_bodies, broken_joints;
    P2_ARRAY(p2_contact_event) events;
    size_t reported_event_count; /* the rest come from edits since the last step */
    P2_ARRAY(p2_body_motion) motions;
    p2_int_array motion_bodies;

    /* Awake parts, in a tree that is built only if many questions come between two steps. */
    p2_tree lookup;
    bool has_lookup;
    int32_t lookup_count;

    /* Scratch. */
    p2_found_parts found;
    P2_ARRAY(p2_pair_array) spare_pairs; /* one for each thread */
    p2_int_array queue, order, sleepy_bodies;
    p2_convex_array convexes;
};

static inline p2_body *p2_body_at(const p2_world *world, int32_t body) {
    return &world->bodies.items[body];
}

static inline p2_fixture *p2_fixture_at(const p2_world *world, int32_t fixture) {
    return &world->fixtures.items[fixture];
}

static inline p2_part *p2_part_at(const p2_world *world, int32_t part) {
    return &world->parts.items[part];
}

static inline p2_joint *p2_joint_at(const p2_world *world, int32_t joint) {
    return &world->joints.items[joint];
}

static inline bool p2_is_dynamic(const p2_body *body) {
    return body->def.type == P2_BODY_DYNAMIC;
}

static inline bool p2_is_asleep(const p2_body *body) {
    return body->slot == P2_NONE && body->def.active && body->def.type != P2_BODY_STATIC;
}

static inline bool p2_is_dynamic_sleeper(const p2_world *world, int32_t body) {
    return body != P2_NONE && p2_is_asleep(p2_body_at(world, body)) &&
           p2_is_dynamic(p2_body_at(world, body));
}

/* Notes a failed allocation, and returns `succeeded`. */
static inline bool p2_world_check(p2_world *world, bool succeeded) {
    world->failed |= !succeeded;
    return succeeded;
}

static inline bool p2_bundle_check(p2_bundle *bundle, bool succeeded) {
    bundle->failed |= !succeeded;
    return succeeded;
}

/* The slot after a bundle's last body. Padding may follow. */
static inline size_t p2_end_of_bodies(const p2_world *world, const p2_bundle *bundle) {
    return bundle->end_slot < world->slots.count ? bundle->end_slot : world->slots.count;
}

/* Runs a task for each bundle; its context is the world. False if memory has run out. */
static inline bool p2_each_bundle(p2_world *world, p2_task *task) {
    if (world->bundle_count == 1) {
        task(world, 0, 0);
    } else {
        p2_pool_run(world->pool, world->bundle_count, task, world);
    }
    for (size_t i = 0; i < world->bundle_count; i++) {
        world->failed |= world->bundles.items[i].failed;
    }
    return !world->failed;
}

/* The same, for work that comes amid serial work, which the profile should tell apart. */
static inline bool p2_each_bundle_to_lay_out(p2_world *world, p2_task *task) {
    p2_profile_mark(world->profile, "wake and plan", false);
    bool succeeded = p2_each_bundle(world, task);
    p2_profile_mark(world->profile, "lay out", true);
    return succeeded;
}

static inline size_t p2_round_up(size_t count, size_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

/* The first part of a fixture or of any after it on its body. With p2_next_part, it visits all. */
static inline int32_t p2_first_part_from(const p2_world *world, int32_t fixture) {
    return fixture == P2_NONE ? P2_NONE : p2_fixture_at(world, fixture)->first_part;
}

static inline int32_t p2_next_part(const p2_world *world, int32_t part) {
    const p2_part *record = p2_part_at(world, part);
    return record->next != P2_NONE
               ? record->next
               : p2_first_part_from(world, p2_fixture_at(world, record->fixture)->next);
}

#define P2_EACH_PART(world, body, id)                                                              \
    for (int32_t id = p2_first_part_from(world, (body)->first_fixture); (id) != P2_NONE;           \
         (id) = p2_next_part(world, id))

#define P2_EACH_FIXTURE(world, body, id)                                                           \
    for (int32_t id = (body)->first_fixture; (id) != P2_NONE; (id) = p2_fixture_at(world, id)->next)

#define P2_EACH_PART_OF_FIXTURE(world, fixture, id)                                                \
    for (int32_t id = (fixture)->first_part; (id) != P2_NONE; (id) = p2_part_at(world, id)->next)

/* Which of a joint's two lists a body has it in. */
static inline int p2_joint_side(const p2_joint *joint, int32_t body) {
    return joint->def.body_a != body;
}

#define P2_EACH_JOINT(world, body_id, id)                                                          \
    for (int32_t id = p2_body_at(world, body_id)->first_joint; (id) != P2_NONE;                    \
         (id) = p2_joint_at(world, id)->next[p2_joint_side(p2_joint_at(world, id), body_id)])

#endif
