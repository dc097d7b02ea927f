/* The rows that joints are made of, each with one number for its error: an angle, a slide along an
 * axis, a length. */
#ifndef P2_RIGID_JOINTS_ROWS_H
#define P2_RIGID_JOINTS_ROWS_H

#include "rigid/joints/solving.h"

typedef struct p2_coordinate {
    p2_row row;
    p2_floats position;
    p2_floats drift;
    bool is_angle;
} p2_coordinate;

/* A coordinate as it would be with a rigid row of the same joint closed. The soft solver's rigid
 * rows yield, and a force that acts along one row but answers to the error of another does work
 * around a cycle. The longer the levers, the more. */
P2_INLINE p2_coordinate p2_orthogonal_coordinate(const p2_solving *joints, p2_coordinate coordinate,
                                                 p2_coordinate rigid) {
    if (!joints->step->classic) {
        p2_floats share = p2_row_share(joints, coordinate.row, rigid.row);
        coordinate.row = p2_orthogonal_row(joints, coordinate.row, rigid.row);
        coordinate.position -= share * rigid.position;
        coordinate.drift -= share * rigid.drift;
    }
    return coordinate;
}

/* From a's anchor to b's. A far anchor on the ground cancels first, which keeps small motions. */
P2_INLINE p2_vectors p2_gap_of(const p2_solving_end *pair, p2_vectors span) {
    return p2_vectors_add(p2_vectors_add(p2_vectors_sub(span, pair[0].arm), pair[1].arm),
                          p2_vectors_sub(pair[1].travel, pair[0].travel));
}

P2_INLINE p2_vectors p2_anchor_gap(const p2_solving *joints) {
    return p2_gap_of(joints->ends, p2_get_vectors(joints, P2_SPAN_X));
}

P2_INLINE p2_vectors p2_velocity_at(const p2_solving_end *body, p2_vectors arm) {
    return p2_vectors_add(body->velocity.linear,
                          p2_vectors_scale(body->velocity.turn, p2_vectors_left(arm)));
}

P2_INLINE p2_vectors p2_anchor_velocity(const p2_solving *joints) {
    const p2_solving_end *pair = joints->ends;
    return p2_vectors_sub(p2_velocity_at(&pair[1], pair[1].arm),
                          p2_velocity_at(&pair[0], pair[0].arm));
}

P2_INLINE p2_screw p2_force_at(p2_vectors arm, p2_vectors force) {
    return (p2_screw){force, p2_vectors_cross(arm, force)};
}

/* A force on b and its opposite on a. */
P2_INLINE p2_row p2_force_row(p2_vectors arm_a, p2_vectors arm_b, p2_vectors force) {
    return (p2_row){
        .ends = {p2_force_at(arm_a, p2_vectors_negate(force)), p2_force_at(arm_b, force)}};
}

P2_INLINE p2_coordinate p2_angle(const p2_solving *joints) {
    p2_floats one = p2_splat(1);
    p2_floats turned = joints->ends[1].turned - joints->ends[0].turned;
    return (p2_coordinate){.row = {.ends = {{.turn = -one}, {.turn = one}}, .couple = one},
                           .position = p2_get(joints, P2_START_ANGLE) + turned,
                           .is_angle = true};
}

/* A weighted sum of the ends' whole angles, less the kept constant, while preparing. Its terms grow
 * without end as the bodies spin, so it takes doubles. */
P2_INLINE p2_floats p2_weighted_angles(const p2_solving *joints, const p2_floats *weights) {
    p2_vectors kept = p2_get_vectors(joints, P2_KEPT_FIRST);
    p2_floats sums = p2_splat(0);
    for (int lane = 0; lane < P2_LANES; lane++) {
        double sum = -p2_join_kept(kept.x[lane], kept.y[lane]);
        P2_FOR_EACH_END (end) {
            p2_quads pose = joints->ends[end].pose;
            sum += (double)weights[end][lane] * p2_whole_angle(pose.z[lane], pose.w[lane]);
        }
        sums[lane] = (float)sum;
    }
    return sums;
}

/* Along a direction that turns with a. Both forces act at b's anchor, so they make no couple. */
P2_INLINE p2_coordinate p2_slide(const p2_solving_end *pair, p2_vectors gap, p2_vectors direction) {
    return (p2_coordinate){
        .row = p2_force_row(p2_vectors_add(pair[0].arm, gap), pair[1].arm, direction),
        .position = p2_vectors_dot(direction, gap)};
}

/* Where there is no length, the direction is down. */
P2_INLINE p2_vectors p2_direction_of(p2_vectors gap, p2_floats length) {
    p2_ints has_length = length > 1e-12F;
    return (p2_vectors){p2_keep(has_length, gap.x / length),
                        p2_select(has_length, gap.y / length, p2_splat(-1))};
}

/* A row is a tangent, and anchors move on arcs. The drift is half a substep of the acceleration
 * between the two, and aiming off by it keeps fast joints closed. It is taken from the velocities
 * at the end of a substep, and only up to a radian a substep, as far as the series is good. */
P2_INLINE p2_floats p2_bounded_spin(const p2_solving *joints, p2_floats spin) {
    p2_floats most = p2_splat(joints->step->inverse_h);
    return p2_lanes_clamp(spin, -most, most);
}

P2_INLINE float p2_drift_time(const p2_solving *joints) {
    return joints->step->classic ? 0 : joints->step->h / 2;
}

/* The chord of an anchor's arc less its tangent, by the series of the cosine and the sine. */
P2_INLINE p2_vectors p2_arm_drift(const p2_solving *joints, const p2_solving_end *body) {
    p2_floats spin = p2_bounded_spin(joints, body->velocity.turn);
    p2_floats half_angle = p2_drift_time(joints) * spin;
    p2_floats inward = -half_angle * spin;
    return p2_vectors_rotate((p2_vectors){inward, inward * half_angle * (2.0F / 3)}, body->arm);
}

P2_INLINE p2_vectors p2_anchor_drift(const p2_solving *joints) {
    return p2_vectors_sub(p2_arm_drift(joints, &joints->ends[1]),
                          p2_arm_drift(joints, &joints->ends[0]));
}

P2_INLINE p2_floats p2_slide_drift(const p2_solving *joints, p2_vectors direction) {
    p2_floats spin = p2_bounded_spin(joints, joints->ends[0].velocity.turn);
    p2_floats sweep = 2 * p2_vectors_cross(direction, p2_anchor_velocity(joints)) -
                      spin * p2_vectors_dot(direction, p2_anchor_gap(joints));
    return p2_vectors_dot(direction, p2_anchor_drift(joints)) +
           p2_drift_time(joints) * spin * sweep;
}

/* The two directions of a slider: its axis, and that turned to the left. */
typedef struct p2_track {
    p2_coordinate along, aside;
} p2_track;

P2_INLINE p2_vectors p2_axis(const p2_solving *joints, int axis_field) {
    return p2_vectors_rotate(joints->ends[0].rotation, p2_get_vectors(joints, axis_field));
}

P2_INLINE p2_track p2_track_of(const p2_solving *joints, int axis_field) {
    p2_vectors axis = p2_axis(joints, axis_field);
    p2_vectors gap = p2_anchor_gap(joints);
    p2_track track = {p2_slide(joints->ends, gap, axis),
                      p2_slide(joints->ends, gap, p2_vectors_left(axis))};
    track.along.drift = p2_get(joints, P2_DRIFT_X);
    track.aside.drift = p2_get(joints, P2_DRIFT_Y);
    return track;
}

P2_INLINE void p2_put_track_drift(const p2_solving *joints, int axis_field) {
    p2_vectors axis = p2_axis(joints, axis_field);
    p2_put(joints, P2_DRIFT_X, p2_slide_drift(joints, axis));
    p2_put(joints, P2_DRIFT_Y, p2_slide_drift(joints, p2_vectors_left(axis)));
}

#endif
