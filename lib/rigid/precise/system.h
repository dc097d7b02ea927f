/* The bodies that can act on each other within one frame, and the laws between them.
 * docs/precise.md derives the method. */
#ifndef P2_RIGID_PRECISE_SYSTEM_H
#define P2_RIGID_PRECISE_SYSTEM_H

#include "rigid/exact.h"
#include "rigid/fields.h"
#include "rigid/precise/features.h"
#include "rigid/precise/tableaux.h"

typedef struct p2_movement {
    p2_triple position, velocity; /* of the centre of mass */
} p2_movement;

typedef struct p2_body_drag {
    double constant; /* 0: it has none */
    p2_vector arm, axis;
    bool ends_at_touch;
} p2_body_drag;

typedef struct p2_system_body {
    int32_t id;             /* P2_NONE for the ground */
    p2_movement now, start; /* `start` is that of the current step */
    p2_triple inverse_mass, damping;
    p2_triple gravity;        /* an acceleration */
    p2_triple load, coupling; /* forces that last the frame: of actions, and of particles */
    p2_body_drag drag;
    /* A solve finds the `change` of `free` that the rows ask for. Both are displacements,
     * velocities or accelerations. */
    p2_triple free, change;
    /* Of `now`, at each stage; and at a moment that an event is sought at. */
    p2_movement rates[P2_MAX_STAGES + 1];
    p2_triple mean_velocity; /* over the step */

    double extent, reach; /* as in p2_body */
    p2_triple origin;     /* its position as the frame began */
    double travel;        /* no point of its outline has been further from there */
    bool has_touched, was_limited;
} p2_system_body;

typedef enum p2_precise_law {
    P2_HOLD,   /* value = rest */
    P2_STOP,   /* value >= rest: a limit, a rope or a contact */
    P2_DRIVE,  /* rate = speed - gain * (value - rest), within `strength`: a motor */
    P2_GRIP,   /* rate = speed, within `strength` times the force of its support: friction */
    P2_ELASTIC /* within `strength` */
} p2_precise_law;

/* What a row does throughout one step. */
typedef enum p2_row_mode {
    P2_OPEN,
    P2_CLOSED, /* its slip does not change, as far as its bounds allow */
    P2_SLIDING /* it pushes as hard as it can, against `sense` */
} p2_row_mode;

typedef enum p2_bound_state {
    P2_WITHIN_BOUNDS,
    P2_AT_LOW,
    P2_AT_HIGH
} p2_bound_state;

/* Which of its joint's loads a row's force counts towards. */
typedef enum p2_row_load {
    P2_NO_LOAD,
    P2_DRIVE_LOAD,
    P2_STOP_LOAD,
    P2_SPRING_LOAD,
    P2_ROW_LOAD_COUNT
} p2_row_load;

/* What a row has done over some time. */
typedef struct p2_row_tally {
    double impulse;
    p2_triple reaction; /* on its last body, with the couple about that body's anchor */
} p2_row_tally;

typedef struct p2_system_row {
    p2_precise_law law;
    int end_count;
    int32_t bodies[P2_MAX_COORDINATE_ENDS];
    double rest, speed, gain, stiffness, damping;
    double strength, holding_strength; /* while it slides, and until it does */
    double restitution, min_approach;
    double pitch; /* a ratchet's: `rest` moves on by this as the value passes */
    int support;  /* of a grip: its contact's stop is this many rows before it */
    int partner;  /* 1 or -1: `strength` bounds the vector of this row and the next or the last */

    int32_t joint, pair; /* one is P2_NONE */
    p2_feature feature;
    double side; /* turns a joint's stop back into the joint's own sense */
    p2_row_load load;
    bool does_work;

    p2_row_mode mode;
    double sense;
    double least, least_room; /* a gap or slip, and a feature's room, below which a step ends */

    /* The current solve makes the row's coordinate of free + change equal `target`. */
    bool engaged;
    p2_bound_state state;
    double target, low, high, force;
    double friction; /* a grip's bound, as a multiple of its support's force */
    double mass;     /* its effective one, as if there were no other row */
    double weight, miss;

    double held;                 /* of a joint's row: the force from which time-stepping starts */
    p2_row_tally pending, total; /* of the current step, and of the frame */
    double rate;
    p2_linearisation at;
    p2_coordinate_term terms[P2_MAX_COORDINATE_ENDS / 2];
} p2_system_row;

/* A contact point has a stop, and may have a grip against sliding and one against rolling. */
enum {
    P2_ROWS_OF_A_POINT = 3
};

/* What one point of a pair has borne in this frame, and where it did so last. */
typedef struct p2_contact_tally {
    p2_vector impulse; /* on the second part */
    p2_vector point, normal;
    double gap;
    double held[P2_ROWS_OF_A_POINT]; /* the forces from which time-stepping starts */
} p2_contact_tally;

typedef enum p2_pair_role {
    P2_SOLID_PAIR,
    P2_SENSOR_PAIR,
    P2_WAKING_PAIR /* one part sleeps; if they touch, it wakes and the frame is taken again */
} p2_pair_role;

/* Two parts that may touch in this frame. */
typedef struct p2_system_pair {
    int32_t bodies[2], parts[2], fixtures[2];
    const p2_hull *hulls[2];
    p2_pair_role role;
    bool one_sided[2];
    double friction, static_friction, rolling_resistance, restitution, tangent_speed;
    double size; /* what either must pass through to miss the other */

    double gap;       /* as the step began */
    double speed;     /* time-stepping's bound on how fast they move against each other */
    size_t first_row; /* of its points, while they touch */
    size_t row_count;
    bool is_passing, is_held; /* through a one-sided part, or by it */
    bool touches;
    size_t beginning; /* of that touch, among the system's `changes` */
    p2_contact_tally borne[2];
} p2_system_pair;

/* A pair began or ceased to touch. The normal points from its first part to its second. */
typedef struct p2_touch_change {
    int32_t pair;
    bool begins;
    p2_exact_contact contact;
} p2_touch_change;

/* A row as relaxation.c has it. */
typedef struct p2_relaxed_row {
    int32_t bodies[2];
    p2_triple jacobian[2];
    double mass, compliance, target, low, high, friction;
    double impulse, gain, direction; /* `gain` is that of the last sweep */
    int support, partner;
    p2_system_row *source;
} p2_relaxed_row;

typedef struct p2_relaxed_body {
    p2_triple velocity, inverse_mass;
    p2_triple earlier, direction;
} p2_relaxed_body;

typedef struct p2_multibody {
    P2_ARRAY(p2_system_body) bodies; /* the dynamic ones first, and then the ground */
    size_t dynamic_count;
    P2_ARRAY(p2_frame_of_body) frames;
    P2_ARRAY(p2_system_row) rows; /* the joints' first, with room for every pair's */
    size_t joint_row_count;
    P2_ARRAY(p2_system_pair) pairs;
    const p2_field_source *fields; /* or NULL */
    p2_int_array field_bodies;     /* the system's body for each of the fields' */
    double field_range;            /* see rigid/exact_fields.h */

    /* Seconds from the start of the frame. A frame that is divided is taken a span at a time. */
    double time, end, dt;
    int least_steps; /* in a frame; more than 1 only where a run is repeated at finer steps */
    double tolerance, meter, restitution_threshold, max_speed;
    double skin;  /* a smaller gap is a touch */
    double creep; /* a smaller speed is rest */

    const p2_tableau *method; /* of the current step */
    bool needs_high_order;
    bool is_rough; /* it has changed to time-stepping, and meets no tolerance */
    double step;   /* the length to try next */
    /* In visits to a row, a body or a block of the matrix: all so far, and what events cost. */
    double effort, wasted_effort;
    double work, pending_work;
    P2_ARRAY(p2_touch_change) changes;
    bool failed; /* memory ran out */

    p2_graph_edge_array edges;
    p2_cholesky matrix;
    P2_ARRAY(p2_triple) direction;
    P2_ARRAY(p2_relaxed_row) relaxed_rows;
    P2_ARRAY(p2_relaxed_body) relaxed_bodies;
} p2_multibody;

/* Once a frame has wasted more, its events are taken to pile up. */
#define P2_MAX_WASTED_EFFORT 2e6

static inline double p2_gap_of(const p2_system_row *row) {
    return row->at.value - row->rest;
}

/* The rate at which a drive or a grip does not slip. */
static inline double p2_aim_of(const p2_system_row *row) {
    return row->speed - row->gain * p2_gap_of(row);
}

static inline double p2_slip_of(const p2_system_row *row) {
    return row->rate - p2_aim_of(row);
}

static inline double p2_friction_of(const p2_multibody *system, const p2_system_row *grip) {
    return fabs(p2_slip_of(grip)) > system->creep ? grip->strength : grip->holding_strength;
}

static inline p2_triple p2_triple_times(p2_triple a, p2_triple b) {
    return (p2_triple){a.x * b.x, a.y * b.y, a.angle * b.angle};
}

static inline double p2_length_of(double x, double y) {
    return sqrt(x * x + y * y);
}

static inline double p2_linear_size(p2_triple a) {
    return p2_length_of(a.x, a.y);
}

/* A bound on the speed of one outline against another. */
static inline double p2_closing_bound(const p2_system_body *a, p2_triple velocity_a,
                                      const p2_system_body *b, p2_triple velocity_b) {
    return p2_linear_size(p2_triple_add_scaled(velocity_a, -1, velocity_b)) +
           fabs(velocity_a.angle) * a->reach + fabs(velocity_b.angle) * b->reach;
}

#endif
