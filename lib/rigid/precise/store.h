/* What the precise engine keeps in a world. */
#ifndef P2_RIGID_PRECISE_STORE_H
#define P2_RIGID_PRECISE_STORE_H

#include "rigid/direct/assembly.h"
#include "rigid/precise/system.h"
#include "rigid/state.h"

/* What lasts from frame to frame has only members of eight bytes, so it is archived whole. */

typedef struct p2_exact_body {
    p2_movement state;
    p2_mass mass;
    p2_triple load; /* for the coming frame */
    double step;    /* the length that suited its system last, or 0 */
    int64_t needs_high_order;
    int64_t rough_frames; /* to be taken by time-stepping before events are tried again */
} p2_exact_body;

typedef struct p2_exact_joint {
    double constant;  /* the `rest` of its last row, if it takes that from how its bodies stand */
    double levers[2]; /* with which its spring has its frequency */
    /* Means over the last frame. */
    p2_triple reaction;
    double loads[P2_ROW_LOAD_COUNT];
} p2_exact_joint;

/* A point of two parts that bore a load in the last frame in which either was awake. */
typedef struct p2_contact_record {
    int64_t order, end;              /* of the pair, and of the point */
    int64_t fixtures[2], serials[2]; /* as in p2_contact_force */
    p2_exact_force force;
    double held[P2_ROWS_OF_A_POINT];
} p2_contact_record;

/* ---- The rest lasts for one frame, or can be made again. ---- */

typedef struct p2_kept_hull {
    p2_hull hull;
    p2_vector center; /* of mass, which it is about */
    uint32_t serial;  /* of its part */
} p2_kept_hull;

/* An awake body. */
typedef struct p2_awake_body {
    p2_exact_body next;
    double allowance; /* how far its outline was assumed to move, when pairs were sought */
    int32_t root;     /* leads to the body that stands for its island */
    int32_t attempt;  /* that gave `next` */
    /* Of the island that it stands for. */
    size_t member_count;
    double work;
    bool has_touched, was_limited;
    float restfulness; /* the share of the frame that counts towards sleep */
    bool stays_awake;
} p2_awake_body;

typedef enum p2_member_kind {
    P2_MEMBER_BODY,
    P2_MEMBER_JOINT,
    P2_MEMBER_PAIR
} p2_member_kind;

typedef struct p2_system_member {
    int32_t island;
    p2_member_kind kind;
    int64_t order;
    int32_t ids[2]; /* a body, a joint, or two parts */
} p2_system_member;

/* Around a part, or around several as a node of a tree: see islands.c. */
typedef struct p2_part_box {
    p2_vector low, high;
    int32_t part;
    int32_t body; /* or P2_NONE if they have several */
    p2_filter_span filters;
} p2_part_box;

/* A result stands unless its island has been taken again, in a later attempt. */
typedef struct p2_provenance {
    int32_t island, attempt;
} p2_provenance;

typedef struct p2_found_change {
    p2_provenance from;
    int32_t fixtures[2]; /* the lower id first */
    size_t number;
    bool begins, is_sensor;
    p2_exact_contact contact;
} p2_found_change;

typedef struct p2_found_record {
    p2_provenance from;
    p2_contact_record record;
} p2_found_record;

typedef struct p2_found_passage {
    p2_provenance from;
    uint64_t key;
} p2_found_passage;

typedef struct p2_timed_event {
    p2_contact_event event;
    p2_exact_contact contact;
    size_t number;
} p2_timed_event;

typedef struct p2_precise {
    P2_ARRAY(p2_exact_body) bodies; /* by id, as are the joints */
    P2_ARRAY(p2_exact_joint) joints;
    P2_ARRAY(p2_contact_record) records; /* in order; one for each of the world's contact forces */
    P2_ARRAY(p2_exact_contact) contacts; /* one for each event that was reported */

    P2_ARRAY(p2_kept_hull) hulls;  /* by part */
    P2_ARRAY(p2_awake_body) awake; /* by id */
    p2_int_array places;           /* of each body in the current system, or P2_NONE */
    P2_ARRAY(p2_exact_joint) next_joints;
    P2_ARRAY(p2_part_box) boxes, branches;
    P2_ARRAY(p2_system_member) members; /* by island, kind and order */
    int32_t field_island;
    p2_multibody system;
    p2_assembly joint_rows;
    P2_ARRAY(p2_found_change) changes;
    P2_ARRAY(p2_found_record) found_records;
    P2_ARRAY(p2_found_passage) passages;
    P2_ARRAY(p2_timed_event) events;
    p2_int_array sleepers; /* that were touched */
} p2_precise;

static inline const p2_exact_body *p2_exact_body_of(const p2_world *world, int32_t body) {
    return &world->precise->bodies.items[body];
}

static inline p2_vector p2_center_in(const p2_exact_body *body) {
    return (p2_vector){body->mass.center_x, body->mass.center_y};
}

/* Whether this is a frame's last division. */
static inline bool p2_ends_frame(const p2_world *world) {
    return world->accounts.division + 1 == world->divisions;
}

/* Whether forces move it in this frame. */
static inline bool p2_body_is_free(const p2_world *world, int32_t body) {
    return p2_body_is_awake(world, body) && p2_is_dynamic(p2_body_at(world, body));
}

/* Also rounds it into the body's slot. */
void p2_set_exact_body(p2_world *world, int32_t body, const p2_exact_body *exact);
p2_vector p2_exact_origin(const p2_exact_body *exact);
void p2_set_exact_origin(p2_exact_body *exact, p2_vector origin);
/* Of a dynamic body, awake or not; otherwise 0. */
p2_triple p2_exact_inverse_mass(const p2_world *world, int32_t body);

/* Made when it is first asked for. `hulls` must have an item for every part. */
const p2_hull *p2_hull_of_part(p2_world *world, int32_t part);

#endif
