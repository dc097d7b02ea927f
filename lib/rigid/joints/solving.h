/* A vector of joints in the middle of a pass: their fields, their bodies, and rows.
 *
 * A row says how fast an error grows with each body's velocity, and equally what a unit of impulse
 * against that error does to each body. A file of four-ended joints defines P2_ENDS first. */
#ifndef P2_RIGID_JOINTS_SOLVING_H
#define P2_RIGID_JOINTS_SOLVING_H

#include "rigid/joints/types.h"
#include "rigid/lane_vectors.h"

#ifndef P2_ENDS
#define P2_ENDS 2
#endif

#define P2_FOR_EACH_END(end) _Pragma("GCC unroll 4") for (int end = 0; (end) < P2_ENDS; (end)++)

/* A velocity and a spin, or an impulse and its torque about the centre of mass. */
typedef struct p2_screw {
    p2_vectors linear;
    p2_floats turn;
} p2_screw;

typedef struct p2_row {
    p2_screw ends[P2_ENDS];
    p2_floats couple; /* the torque on body b about its anchor, which is what a user reads */
} p2_row;

typedef struct p2_solving_end {
    p2_screw velocity;
    p2_floats turned;
    p2_vectors travel, rotation, arm;
    p2_floats inverse_mass, inverse_inertia;
    p2_quads pose; /* only while preparing */
} p2_solving_end;

/* Correcting positions is solving for velocities from rest, with no impulses behind it, over a step
 * of one second. So one function of a type serves the last three stages. */
typedef enum p2_joint_stage {
    P2_PREPARE,
    P2_LOOK, /* only looks ahead, after the classic solver has moved the bodies */
    P2_SOLVE,
    P2_RELAX,
    P2_CORRECT
} p2_joint_stage;

typedef struct p2_solving {
    p2_joint_block *block;
    int lane; /* the first of the vector */
    p2_joint_stage stage;
    bool first; /* iteration of its stage in this substep */
    const p2_time_step *step;
    float rate; /* the speed that the Baumgarte term asks for against each unit of error */
    p2_solving_end ends[P2_ENDS];
    p2_row applied;
    p2_ints unsettled;
} p2_solving;

/* Zero where there is nothing to divide by: a row that can move nothing gets no impulse. */
P2_INLINE p2_floats p2_quotient(p2_floats dividend, p2_floats divisor) {
    return p2_keep(divisor >= FLT_MIN, dividend / divisor);
}

P2_INLINE p2_floats p2_get(const p2_solving *joints, int field) {
    return p2_load(&joints->block->fields[field][joints->lane]);
}

P2_INLINE void p2_put(const p2_solving *joints, int field, p2_floats value) {
    p2_store(&joints->block->fields[field][joints->lane], value);
}

P2_INLINE p2_vectors p2_get_vectors(const p2_solving *joints, int field) {
    return (p2_vectors){p2_get(joints, field), p2_get(joints, field + 1)};
}

P2_INLINE void p2_put_vectors(const p2_solving *joints, int field, p2_vectors value) {
    p2_put(joints, field, value.x);
    p2_put(joints, field + 1, value.y);
}

P2_INLINE p2_floats p2_impulse(const p2_solving *joints, int field) {
    return joints->stage == P2_CORRECT ? p2_splat(0) : p2_get(joints, field);
}

/* Returns by how much the accumulated impulse grew. */
P2_INLINE p2_floats p2_set_impulse(const p2_solving *joints, int field, p2_floats impulse) {
    p2_floats change = impulse - p2_impulse(joints, field);
    if (joints->stage != P2_CORRECT) {
        p2_put(joints, field, impulse);
    }
    return change;
}

P2_INLINE p2_screw p2_screw_times(p2_floats factor, p2_screw screw) {
    return (p2_screw){p2_vectors_scale(factor, screw.linear), factor * screw.turn};
}

P2_INLINE p2_screw p2_screw_plus(p2_screw a, p2_screw b) {
    return (p2_screw){p2_vectors_add(a.linear, b.linear), a.turn + b.turn};
}

P2_INLINE p2_row p2_row_times(p2_floats factor, p2_row row) {
    P2_FOR_EACH_END (end) {
        row.ends[end] = p2_screw_times(factor, row.ends[end]);
    }
    row.couple *= factor;
    return row;
}

P2_INLINE p2_row p2_row_plus(p2_row a, p2_row b) {
    P2_FOR_EACH_END (end) {
        a.ends[end] = p2_screw_plus(a.ends[end], b.ends[end]);
    }
    a.couple += b.couple;
    return a;
}

P2_INLINE p2_floats p2_row_speed(const p2_solving *joints, p2_row row) {
    p2_floats speed = p2_splat(0);
    P2_FOR_EACH_END (end) {
        p2_screw velocity = joints->ends[end].velocity;
        speed += p2_vectors_dot(row.ends[end].linear, velocity.linear) +
                 row.ends[end].turn * velocity.turn;
    }
    return speed;
}

/* The speed that one row gains from a unit of impulse on another. */
P2_INLINE p2_floats p2_row_response(const p2_solving *joints, p2_row a, p2_row b) {
    p2_floats response = p2_splat(0);
    P2_FOR_EACH_END (end) {
        const p2_solving_end *body = &joints->ends[end];
        response += body->inverse_mass * p2_vectors_dot(a.ends[end].linear, b.ends[end].linear) +
                    body->inverse_inertia * a.ends[end].turn * b.ends[end].turn;
    }
    return response;
}

P2_INLINE p2_floats p2_row_share(const p2_solving *joints, p2_row row, p2_row rigid) {
    return p2_quotient(p2_row_response(joints, row, rigid), p2_row_response(joints, rigid, rigid));
}

/* Gram-Schmidt: a row made orthogonal to a rigid row of the same joint, in the metric of the
 * inverse masses. Impulses on the result leave the rigid row as it was, so solving one after the
 * other solves both exactly. */
P2_INLINE p2_row p2_orthogonal_row(const p2_solving *joints, p2_row row, p2_row rigid) {
    return p2_row_plus(row, p2_row_times(-p2_row_share(joints, row, rigid), rigid));
}

P2_INLINE void p2_apply(p2_solving *joints, p2_row impulse) {
    P2_FOR_EACH_END (end) {
        p2_solving_end *body = &joints->ends[end];
        p2_screw gain = {p2_vectors_scale(body->inverse_mass, impulse.ends[end].linear),
                         body->inverse_inertia * impulse.ends[end].turn};
        body->velocity = p2_screw_plus(body->velocity, gain);
    }
    joints->applied = p2_row_plus(joints->applied, impulse);
}

#endif
