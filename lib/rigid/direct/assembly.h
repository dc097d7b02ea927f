/* Bodies whose constraints are all solved together, in doubles: a mechanism with the contacts that
 * load it, or a small island that iteration would not get right. docs/solver.md has the method.
 *
 * A row is a law on one coordinate. In any one solve, every law takes the same form:
 *     impulse = clamp(spent + prior - weight * (speed - target), low, high) - spent
 * With a great weight and no bounds that is a rigid joint, and with a low bound of zero a contact.
 *
 * Each record begins with its numbers, in which the islands of a pack differ, and ends with its
 * shape, which they have in common. */
#ifndef P2_RIGID_DIRECT_ASSEMBLY_H
#define P2_RIGID_DIRECT_ASSEMBLY_H

#include "rigid/direct/coordinates.h"

#include <assert.h>
#include <string.h>

typedef struct p2_assembly_body {
    p2_triple velocity;
    p2_triple free_velocity; /* what it would be without constraints, in this solve */
    p2_triple drift;         /* its velocity during the last move */
    p2_triple acceleration;  /* by outside forces */
    p2_triple gain, kept;    /* in a substep, those make a velocity (velocity + gain) * kept */
    p2_real inverse_mass, inverse_inertia;
    p2_real lag;          /* how far its stored velocity is behind its position, in seconds */
    p2_real flap_squared; /* scratch: see pace.c */
} p2_assembly_body;

typedef struct p2_assembly_coordinate {
    p2_real speed, change; /* now, and along the direction of search */
    p2_real bend; /* its mean rate over the coming move, less its speed: the path is curved */
    p2_real last_bend, last_error;              /* of the round before, in the search for it */
    p2_real weight, factorised_weight, impulse; /* summed over its rows */
    p2_real min_speed, max_speed;               /* that its stops allow */
    p2_real inverse_mass;                       /* as if nothing else were constrained */
    p2_real scale;                              /* the distance that a unit of it stands for */
    p2_triple reaction; /* the impulse on its last body so far, and the couple about its anchor */
    p2_linearisation at[2]; /* see `now` */
    p2_coordinate_term terms[P2_MAX_COORDINATE_ENDS / 2];

    int end_count;
    int32_t bodies[P2_MAX_COORDINATE_ENDS];
} p2_assembly_coordinate;

typedef enum p2_law {
    P2_LAW_HOLD,    /* the coordinate stays at `rest` */
    P2_LAW_STOP,    /* it stays on one `side` of `rest`: a limit or a rope */
    P2_LAW_CONTACT, /* the same, as a very stiff spring, so that redundant contacts share a load */
    P2_LAW_PUSH,  /* it moves back to that side, by at most `max_force`, which is then taken back */
    P2_LAW_MOTOR, /* its speed is `speed` - `gain` * (value - `rest`), within `max_force` */
    P2_LAW_SPRING,  /* of `stiffness` and `damping` about `rest`, within `max_force` */
    P2_LAW_FRICTION /* its speed is `speed`, within `friction` times the load on other rows */
} p2_law;

typedef enum p2_row_state {
    P2_ROW_ACTIVE,
    P2_ROW_AT_LOW,
    P2_ROW_AT_HIGH
} p2_row_state;

/* A contact undoes this share of its overlap in a substep, which makes it a spring. */
#define P2_OVERLAP_SHARE 0.2

/* Speeds are solved to within this many slops a second. */
#define P2_JOINT_TOLERANCE 2e-3
#define P2_CONTACT_TOLERANCE 2e-2

/* A stored force that is this share of its bound was at it. */
#define P2_NEARLY_SATURATED 0.999

typedef struct p2_assembly_row {
    /* The current solve. */
    p2_whole state; /* a p2_row_state */
    p2_real weight, target;
    p2_real prior; /* the multiplier of the augmented Lagrangian method */
    p2_real spent; /* the impulse of the move's first kick, which counts towards the bounds */
    p2_real low, high, impulse;
    p2_real entry_speed; /* of its coordinate, as the move began */
    p2_real excused;     /* the overlap that a one-sided row leaves to a pushing one */
    p2_real misfit;      /* see p2_find_misfits */
    p2_real budget;      /* the size that a pair's impulse may have */

    /* The terms of its law. */
    p2_real rest, side;
    p2_real pitch; /* a ratchet's: `rest` moves on by this as the coordinate passes */
    p2_real speed, gain, max_force, stiffness, damping, friction;
    p2_real rigid_weight;
    p2_real tolerance; /* of its coordinate's speed */
    p2_whole contact;  /* the same in the rows of one contact */

    p2_real force; /* the mean over the last move */
    p2_real total; /* of its impulses: a contact's in the step, and a joint's in the substep */

    int32_t coordinate;
    p2_law law;
    bool leads_pair, follows_pair; /* `max_force` bounds the length of the pair's vector */
    bool incoming;                 /* it is about to bounce, which no other solve may forestall */
    double restitution, min_approach; /* a slower approach does not bounce */
    int32_t first_load;               /* the first row that presses a friction row */
    int field;                        /* where its owner remembers it from step to step */
} p2_assembly_row;

typedef struct p2_assembly {
    p2_real substep, slop;
    p2_real wanted_moves, next_moves; /* in this substep and the next: see pace.h */
    p2_real substeps_left;            /* that are still to begin */
    p2_real time_left, longest_move;  /* in the present one */
    p2_mask advancing;                /* it has neither finished nor left its pack */
    p2_mask pushed;                   /* it has a row that pushes */

    /* The first `dynamic_count` bodies are those that constraints move. */
    P2_ARRAY(p2_assembly_body) bodies;
    P2_ARRAY(p2_frame_of_body) frames, next_frames;
    int32_t dynamic_count;
    P2_ARRAY(p2_assembly_coordinate) coordinates;
    P2_ARRAY(p2_assembly_row) rows; /* those of joints, of contacts, and those that push */
    int now; /* which of a coordinate's linearisations is at `frames`; the other is at the next */

    bool coupled; /* the lanes solve some of its bodies' contacts, and so give the accelerations */
    bool open;    /* a joint is, even after the bodies were moved to close it */
    bool outrun;  /* paths cannot be followed: something spins too fast, or a joint is open */
    bool has_loops; /* of joints, the ground included */
    bool bouncy;    /* a row has restitution */
    /* The share of a move's impulses that comes before it. A half is RATTLE, which is of second
     * order; 1 is its symplectic Euler form, which keeps in step with the lanes. */
    double opening;

    p2_cholesky matrix;
    bool factorised; /* at `frames`, with the coordinates' `factorised_weight` */
    p2_graph_edge_array edges, analysed_edges;
    P2_ARRAY(p2_triple) direction;
    P2_ARRAY(double) breakpoints;
    bool failed; /* memory ran out */
} p2_assembly;

#define P2_EACH_ROW(assembly, name) P2_EACH_OF ((assembly)->rows, name)
#define P2_EACH_COORDINATE(assembly, name) P2_EACH_OF ((assembly)->coordinates, name)

/* Guards a rare path, which only an island that is alone can take. In a pack, the islands that need
 * it leave instead, and their step is made again alone. */
static inline bool p2_takes_alone(p2_assembly *assembly, p2_mask needed) {
    assembly->advancing &= P2_WIDTH > 1 ? p2_not(needed) : assembly->advancing;
    return P2_WIDTH == 1 && p2_some(needed);
}

static inline p2_assembly_coordinate *p2_coordinate_of(const p2_assembly *assembly,
                                                       const p2_assembly_row *row) {
    return &assembly->coordinates.items[row->coordinate];
}

static inline bool p2_is_one_sided(const p2_assembly_row *row) {
    return row->law == P2_LAW_STOP || row->law == P2_LAW_CONTACT;
}

static inline bool p2_is_of_contact(const p2_assembly_row *row) {
    return row->law == P2_LAW_CONTACT || row->law == P2_LAW_FRICTION || row->law == P2_LAW_PUSH;
}

static inline p2_real p2_row_stretch(const p2_assembly *assembly, const p2_assembly_row *row) {
    return p2_coordinate_of(assembly, row)->at[assembly->now].value - row->rest;
}

/* Of a one-sided row, in units of its coordinate. */
static inline p2_real p2_row_gap(const p2_assembly *assembly, const p2_assembly_row *row) {
    return row->side * p2_row_stretch(assembly, row);
}

/* Adds to `rate` that of a term whose two bodies have these velocities. */
static inline p2_real p2_term_rate(p2_real rate, const p2_triple jacobian[2], p2_triple a,
                                   p2_triple b) {
    return rate + p2_triple_dot(jacobian[0], a) + p2_triple_dot(jacobian[1], b);
}

/* ---- Building. Where memory runs out, `failed` is set, and p2_assembly_finish says so. ---- */

void p2_assembly_clear(p2_assembly *assembly);
void p2_assembly_free(p2_assembly *assembly);
/* Dynamic bodies come first. Returns its index. */
int32_t p2_assembly_add_body(p2_assembly *assembly, p2_triple position, p2_triple velocity,
                             double inverse_mass, double inverse_inertia);

enum {
    P2_MOST_ROWS = 6, /* of one joint or contact */
    P2_MOST_COORDINATES = 4
};

/* A cache line at a time, since GCC would use a string instruction that is slow to start. */
static inline void p2_clear_record(void *record, size_t size) {
    const size_t line = 64;
#pragma GCC unroll 8
    for (size_t done = 0; done < size; done += line) {
        memset((char *)record + done, 0, size - done < line ? size - done : line);
    }
}

/* For one more joint or contact, whose rows and coordinates are then written in place. */
static inline bool p2_assembly_make_room(p2_assembly *assembly) {
    assembly->failed |= !p2_array_reserve(&assembly->rows, assembly->rows.count + P2_MOST_ROWS) ||
                        !p2_array_reserve(&assembly->coordinates,
                                          assembly->coordinates.count + P2_MOST_COORDINATES);
    return !assembly->failed;
}

/* To the last coordinate. */
static inline p2_coordinate_term *p2_assembly_add_term(p2_assembly *assembly, int32_t a,
                                                       int32_t b) {
    p2_assembly_coordinate *last = &assembly->coordinates.items[assembly->coordinates.count - 1];
    assert(last->end_count < P2_MAX_COORDINATE_ENDS);
    last->bodies[last->end_count++] = a;
    last->bodies[last->end_count++] = b;
    return &last->terms[last->end_count > 2];
}

/* Starts a coordinate, which the rows added next act on. Returns its first term, to be set. */
static inline p2_coordinate_term *p2_assembly_add_coordinate(p2_assembly *assembly, int32_t a,
                                                             int32_t b) {
    assert(assembly->coordinates.count < assembly->coordinates.capacity);
    p2_assembly_coordinate *coordinate =
        &assembly->coordinates.items[assembly->coordinates.count++];
    p2_clear_record(coordinate, offsetof(p2_assembly_coordinate, at));
    coordinate->end_count = 0;
    return p2_assembly_add_term(assembly, a, b);
}

/* The terms of its law and its `force` are still to be set. */
static inline p2_assembly_row *p2_assembly_add_row(p2_assembly *assembly, p2_law law, int field) {
    assert(assembly->rows.count < assembly->rows.capacity);
    p2_assembly_row *row = &assembly->rows.items[assembly->rows.count++];
    p2_clear_record(row, sizeof *row);
    row->coordinate = (int32_t)assembly->coordinates.count - 1;
    row->law = law;
    row->field = field;
    return row;
}

/* Makes it ready to solve. False without memory. */
bool p2_assembly_finish(p2_assembly *assembly);

#endif
