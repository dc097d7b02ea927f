/* The inside of a world: its records, and a struct for each job. Only lib/rigid includes this, and
 * only where a job spans several of those. */
#ifndef P2_RIGID_STATE_H
#define P2_RIGID_STATE_H

#include "geometry/tree.h"
#include "rigid/engine.h"
#include "rigid/field_state.h"
#include "rigid/layout.h"
#include "rigid/sharing.h"
#include "rigid/touches.h"

#include <assert.h>
#include <stdatomic.h>

/* Sums over bodies, from which the hash and the totals follow. */
typedef struct p2_sums {
    double kinetic, px, py, angular_momentum;
    double weight_x, weight_y; /* mass times gravity scale times position */
} p2_sums;

/* Sums are taken in chunks of this many slots, and then over the chunks in order. */
enum {
    P2_CHUNK_SLOTS = 1024
};

typedef union p2_chunk_result {
    p2_sums sums;
    uint64_t hash;
} p2_chunk_result;

/* Static and sleeping bodies, which have no slot. */
typedef struct p2_resting_set {
    /* By id, with room for every body. Nothing touches the room of those that never rest. */
    P2_ARRAY(p2_motion) motions;
    p2_tree static_parts, sleeping_parts;
    size_t sleeping_count;
    p2_filter_span sleeping_filters; /* of all that has slept since the tree was last empty */
    p2_int_array next_to_wake;
    p2_int_array changed_bodies; /* since motions were last taken */
    uint64_t hash;
    p2_sums sums;
} p2_resting_set;

/* Awake parts, in a tree that is built only if many queries come between two steps. */
typedef struct p2_lookup_tree {
    p2_tree tree;
    bool built;
    int32_t query_count;
} p2_lookup_tree;

/* Lists that last for one call, or hold what it returns. */
typedef struct p2_world_scratch {
    p2_found_parts found;
    p2_int_array queue, order, sleepy_bodies, broken_joints, motion_bodies;
    P2_ARRAY(p2_body_motion) motions;
    p2_convex_array convexes;
    P2_ARRAY(p2_chunk_result) chunks; /* with room for all slots, so that summing cannot fail */
} p2_world_scratch;

/* See continuous/crossings.h. */
typedef struct p2_crossing {
    p2_begin_touch begin;
    float time;
    uint64_t serials; /* of the parts, to order those of one time */
} p2_crossing;

typedef struct p2_crossings {
    p2_waypoint_array waypoints; /* of all bundles, by slot and time */
    P2_ARRAY(p2_crossing) found;
} p2_crossings;

typedef struct p2_accounted_joint {
    p2_joint *joint;
    bool works;
    p2_driven_speeds speeds; /* as the substep began */
} p2_accounted_joint;

typedef struct p2_applied_force {
    int64_t serial;
    int32_t body;
    p2_vec2 force;
    float torque;
} p2_applied_force;

/* See accounts.h. */
typedef struct p2_accounts {
    uint32_t kept;
    P2_ARRAY(p2_contact_force) forces;
    size_t standing_count; /* the first forces, which are known to be those of resting bodies */
    P2_ARRAY(p2_accounted_joint) joints; /* of this step */
    P2_ARRAY(p2_applied_force) applied;  /* likewise */
    int32_t division; /* of a divided step: forces and loads are running means over its divisions */
    double work;
} p2_accounts;

/* See contacts/crowds.h. */
typedef struct p2_crowding {
    double limit;
    atomic_size_t pair_count; /* in this search */
    _Atomic int32_t part;     /* P2_NONE until the limit is passed */
    bool is_sparse;           /* the classic solver's last search met few leaves */
} p2_crowding;

/* See mass.h. */
typedef struct p2_mass_tally {
    int32_t body;
    bool by_area;      /* no fixture has a density, so each counts with 1 */
    p2_mass sum, peak; /* of its fixtures: now, and the greatest mass and inertia so far */
} p2_mass_tally;

/* See signs.h. */
typedef struct p2_error_watch {
    bool for_tunnels, survey_is_due;
    float searches_owed;
    p2_error_signs signs;
} p2_error_watch;

static inline p2_error_signs p2_no_signs(void) {
    return (p2_error_signs){{P2_NONE, P2_NONE}, {P2_NONE, P2_NONE}, 0, P2_NONE};
}

/* See step.c. */
typedef struct p2_step_progress {
    bool begun, solved;
    bool awaits_touch; /* a body's flight ends at one */
} p2_step_progress;

struct p2_world {
    const p2_engine *engine;
    struct p2_precise *precise; /* or NULL, under the stepping engine */
    p2_settings settings;
    bool has_ballast;  /* some slot's inverse mass is not its body's, for one division */
    int32_t divisions; /* of a step; `step` describes one of them */
    p2_time_step step;
    p2_step_progress stepping;
    int32_t landing_iterations;      /* see solver/landings.h */
    float least_mass, greatest_mass; /* of all dynamic bodies that have been awake */
    int64_t step_count;
    int32_t steps_to_sleep_check;
    bool failed; /* memory ran out */

    p2_body_records bodies;
    p2_fixture_records fixtures;
    P2_RECORDS(p2_part) parts;
    P2_RECORDS(p2_joint) joints;
    p2_sharing sharing;
    int64_t sensor_count, static_friction_count; /* of fixtures */
    int64_t aloof_count; /* of fixtures whose filter keeps them from others like them */
    P2_ARRAY(p2_mass_tally) tallies;

    p2_resting_set resting;
    p2_slots slots;
    p2_layout layout;
    p2_crowding crowding;
    p2_touches touches;
    p2_crossings crossings;
    p2_key_array passages; /* in order: a body above a one-sided part that it is passing through */
    p2_accounts accounts;
    p2_error_watch watch;
    p2_field_loads fields;
    p2_lookup_tree lookup;
    p2_world_scratch scratch;
};

static inline p2_body *p2_body_at(const p2_world *world, int32_t body) {
    assert((size_t)body < world->bodies.count);
    return &world->bodies.items[body];
}

/* Its motion while it has no slot. */
static inline p2_motion *p2_rest_of(const p2_world *world, const p2_body *body) {
    return &world->resting.motions.items[body - world->bodies.items];
}

static inline p2_fixture *p2_fixture_at(const p2_world *world, int32_t fixture) {
    assert((size_t)fixture < world->fixtures.count);
    return &world->fixtures.items[fixture];
}

static inline p2_part *p2_part_at(const p2_world *world, int32_t part) {
    return &world->parts.items[part];
}

static inline p2_joint *p2_joint_at(const p2_world *world, int32_t joint) {
    assert((size_t)joint < world->joints.count);
    return &world->joints.items[joint];
}

static inline bool p2_is_dynamic(const p2_body *body) {
    return body->def->type == P2_BODY_DYNAMIC;
}

static inline bool p2_is_asleep(const p2_body *body) {
    return body->slot == P2_NONE && body->def->active && body->def->type != P2_BODY_STATIC;
}

static inline bool p2_body_is_awake(const p2_world *world, int32_t body) {
    return body != P2_NONE && p2_body_at(world, body)->slot != P2_NONE;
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

/* Counts a step that has succeeded, and puts its events and broken joints in the report. */
static inline void p2_conclude_step(p2_world *world, p2_step_report *report) {
    world->step_count++;
    report->contacts = world->touches.events.items;
    report->contact_count = world->touches.reported_event_count = world->touches.events.count;
    report->broken_joints = world->scratch.broken_joints.items;
    report->broken_joint_count = world->scratch.broken_joints.count;
}

/* Runs a task for each bundle; its context is the world. False if memory has run out. */
static inline bool p2_each_bundle(p2_world *world, p2_task *task) {
    return p2_world_check(world, p2_run_bundles(&world->layout, task, world)) && !world->failed;
}

/* The same, for work that comes amid serial work, which the profile should tell apart. */
static inline bool p2_each_bundle_to_lay_out(p2_world *world, p2_task *task) {
    p2_profile_mark(world->layout.profile, "wake and plan", false);
    bool succeeded = p2_each_bundle(world, task);
    p2_profile_mark(world->layout.profile, "lay out", true);
    return succeeded;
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
