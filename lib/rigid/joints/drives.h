/* What acts on a coordinate: a rigid hold, or a spring, a motor and a limit. Impulses go along a
 * `path`, which is the coordinate's row or that made orthogonal to the joint's rigid rows. */
#ifndef P2_RIGID_JOINTS_DRIVES_H
#define P2_RIGID_JOINTS_DRIVES_H

#include "rigid/joints/rows.h"

/* How far out a joint may be when a position phase ends. */
#define P2_ANGULAR_SLOP 0.002F

P2_INLINE void p2_note_error(p2_solving *joints, p2_floats error, bool is_angle) {
    joints->unsettled |=
        p2_lanes_abs(error) > (is_angle ? P2_ANGULAR_SLOP : joints->step->slop / 4);
}

/* A large error is corrected bit by bit, since rows hold only near where they were made. */
P2_INLINE float p2_max_correction(const p2_solving *joints, bool is_angle) {
    return is_angle ? P2_MAX_ANGULAR_CORRECTION : P2_MAX_CORRECTION_IN_SLOPS * joints->step->slop;
}

P2_INLINE p2_floats p2_baumgarte_speed(const p2_solving *joints, p2_floats error, bool is_angle) {
    p2_floats most = p2_splat(p2_max_correction(joints, is_angle) * joints->step->inverse_h);
    return p2_lanes_clamp(-joints->rate * error, -most, most);
}

/* The speed that works against an error in this stage. */
P2_INLINE p2_floats p2_bias_speed(p2_solving *joints, p2_floats error, bool is_angle) {
    if (joints->stage == P2_CORRECT) {
        p2_note_error(joints, error, is_angle);
        p2_floats most = p2_splat(p2_max_correction(joints, is_angle));
        return -p2_lanes_clamp(error, -most, most);
    }
    return joints->stage == P2_RELAX ? p2_splat(0) : p2_baumgarte_speed(joints, error, is_angle);
}

P2_INLINE p2_floats p2_drift_of(const p2_solving *joints, p2_coordinate coordinate) {
    return joints->stage == P2_SOLVE ? coordinate.drift : p2_splat(0);
}

P2_INLINE p2_floats p2_hold_mass_scale(const p2_solving *joints) {
    return p2_splat(joints->stage == P2_SOLVE && !joints->step->classic ? P2_MASS_SCALE : 1);
}

/* Keeps a coordinate at zero. */
P2_INLINE void p2_hold(p2_solving *joints, int field, p2_coordinate coordinate, p2_row path) {
    p2_floats wanted = p2_bias_speed(joints, coordinate.position, coordinate.is_angle) -
                       p2_drift_of(joints, coordinate);
    p2_floats rigid =
        p2_impulse(joints, field) + p2_quotient(wanted - p2_row_speed(joints, coordinate.row),
                                                p2_row_response(joints, path, coordinate.row));
    p2_apply(joints,
             p2_row_times(p2_set_impulse(joints, field, p2_hold_mass_scale(joints) * rigid), path));
}

/* A coordinate's speed as the impulses of its drives change it. */
typedef struct p2_driven {
    p2_floats speed, inverse_mass, mass, impulse;
} p2_driven;

/* The speeds that a limit allows, and how firmly. */
typedef struct p2_speed_bounds {
    p2_floats least, most, mass_scale;
} p2_speed_bounds;

P2_INLINE void p2_set_drive(const p2_solving *joints, p2_driven *driven, int field,
                            p2_floats impulse) {
    p2_floats change = p2_set_impulse(joints, field, impulse);
    driven->speed += driven->inverse_mass * change;
    driven->impulse += change;
}

P2_INLINE p2_floats p2_speed_without(const p2_solving *joints, const p2_driven *driven, int field) {
    return driven->speed - driven->inverse_mass * p2_impulse(joints, field);
}

/* The impulse is -(stiffness * stretch + damping * the speed that results). */
P2_INLINE void p2_drive_spring(const p2_solving *joints, p2_driven *driven, p2_floats position) {
    p2_floats damping = p2_get(joints, P2_SPRING_DAMPING);
    p2_floats stretch = position - p2_get(joints, P2_SPRING_TARGET);
    p2_floats pull = p2_get(joints, P2_SPRING_STIFFNESS) * stretch +
                     damping * p2_speed_without(joints, driven, P2_SPRING_IMPULSE);
    p2_floats most = p2_get(joints, P2_SPRING_MAX_IMPULSE);
    p2_set_drive(joints, driven, P2_SPRING_IMPULSE,
                 p2_lanes_clamp(-pull / (1 + damping * driven->inverse_mass), -most, most));
}

/* A motor asks for no speed that the limit forbids, so however strong it cannot force the limit. */
P2_INLINE void p2_drive_motor(const p2_solving *joints, p2_driven *driven,
                              p2_speed_bounds allowed) {
    p2_floats wanted = p2_lanes_clamp(p2_get(joints, P2_MOTOR_SPEED), allowed.least, allowed.most);
    p2_floats most = p2_get(joints, P2_MOTOR_MAX_IMPULSE);
    p2_floats impulse =
        p2_impulse(joints, P2_MOTOR_IMPULSE) + driven->mass * (wanted - driven->speed);
    p2_set_drive(joints, driven, P2_MOTOR_IMPULSE, p2_lanes_clamp(impulse, -most, most));
}

P2_INLINE void p2_drive_limit(const p2_solving *joints, p2_driven *driven, int field,
                              p2_speed_bounds allowed) {
    p2_floats unchecked = p2_speed_without(joints, driven, field);
    p2_floats checked = p2_lanes_clamp(unchecked, allowed.least, allowed.most);
    p2_set_drive(joints, driven, field, allowed.mass_scale * driven->mass * (checked - unchecked));
}

/* A coordinate may come just up to a stop within the substep, and is led back from beyond one. */
P2_INLINE p2_speed_bounds p2_speed_bounds_of(p2_solving *joints, p2_coordinate coordinate,
                                             p2_floats low, p2_floats high) {
    p2_floats position = coordinate.position;
    p2_floats excess = position - p2_lanes_clamp(position, low, high);
    p2_floats back = p2_bias_speed(joints, excess, coordinate.is_angle);
    float reach = joints->stage == P2_CORRECT ? 1 : joints->step->inverse_h;
    p2_ints at_low = (position <= low) | (low == high);
    p2_ints at_high = (position >= high) | (low == high);
    p2_floats least = p2_select(at_low, back, p2_lanes_min(reach * (low - position), back));
    p2_floats most = p2_select(at_high, back, p2_lanes_max(reach * (high - position), back));
    p2_floats drift = p2_drift_of(joints, coordinate);
    return (p2_speed_bounds){least - drift, most - drift,
                             p2_select(at_low | at_high, p2_hold_mass_scale(joints), p2_splat(1))};
}

/* The speed at which a coordinate must come back from a stop that it meets now, or 0. */
P2_INLINE p2_floats p2_rebound_speed(const p2_solving *joints, bool is_angle, p2_floats speed,
                                     p2_speed_bounds allowed) {
    float threshold =
        joints->step->restitution_threshold / (is_angle ? joints->step->units_per_meter : 1);
    p2_ints meets = (speed < allowed.least) | (speed > allowed.most);
    p2_ints was_free = speed * p2_get(joints, P2_LIMIT_IMPULSE) >= 0;
    return p2_keep(meets & was_free & (p2_lanes_abs(speed) > threshold),
                   -p2_get(joints, P2_LIMIT_RESTITUTION) * speed);
}

/* Newton's law of restitution. The solve notes the rebound, and lets the coordinate come just up to
 * the stop. The relaxation sends it back from there, and leaves one that is on its way alone. */
P2_INLINE void p2_bounce_off_limit(const p2_solving *joints, p2_coordinate coordinate,
                                   const p2_driven *driven, p2_speed_bounds *allowed) {
    p2_floats speed = p2_speed_without(joints, driven, P2_LIMIT_IMPULSE);
    if (joints->stage == P2_SOLVE && joints->first) {
        p2_put(joints, P2_REBOUND, p2_rebound_speed(joints, coordinate.is_angle, speed, *allowed));
    }
    if (joints->stage != P2_RELAX) {
        return;
    }
    float near = coordinate.is_angle ? P2_ANGULAR_SLOP : joints->step->slop;
    p2_ints bouncy = p2_get(joints, P2_LIMIT_RESTITUTION) > 0;
    p2_ints at_low = coordinate.position < p2_get(joints, P2_LIMIT_LOW) + near;
    p2_ints at_high = coordinate.position > p2_get(joints, P2_LIMIT_HIGH) - near;
    allowed->least = p2_select(bouncy & ~at_low, p2_splat(-INFINITY), allowed->least);
    allowed->most = p2_select(bouncy & ~at_high, p2_splat(INFINITY), allowed->most);
    p2_floats rebound = p2_get(joints, P2_REBOUND);
    rebound = p2_select(rebound != 0, rebound,
                        p2_rebound_speed(joints, coordinate.is_angle, speed, *allowed));
    p2_put(joints, P2_REBOUND, rebound);
    p2_ints rises = at_low & (rebound > 0);
    p2_ints falls = at_high & (rebound < 0);
    allowed->least = p2_select(rises, p2_lanes_min(rebound, allowed->most), allowed->least);
    allowed->most = p2_select(falls, p2_lanes_max(rebound, allowed->least), allowed->most);
}

/* Those of `drives` that the block has and that act in this stage. A spring acts once a substep, on
 * the stretch that it began with: a second look would only take energy out. */
P2_INLINE int p2_active_drives(const p2_solving *joints, int drives) {
    int acting = joints->stage == P2_CORRECT ? P2_LIMIT
                 : joints->stage == P2_RELAX ? P2_LIMIT | P2_MOTOR
                                             : P2_ALL_DRIVES;
    return joints->block->drives & drives & acting;
}

/* Returns the impulse of the `active` drives, given the coordinate's speed and inverse mass. */
P2_INLINE p2_floats p2_drive_impulse(p2_solving *joints, int active, p2_coordinate coordinate,
                                     p2_driven driven) {
    driven.mass = p2_quotient(p2_splat(1), driven.inverse_mass);
    p2_speed_bounds allowed = {p2_splat(-INFINITY), p2_splat(INFINITY), p2_splat(1)};
    if (active & P2_LIMIT) {
        allowed = p2_speed_bounds_of(joints, coordinate, p2_get(joints, P2_LIMIT_LOW),
                                     p2_get(joints, P2_LIMIT_HIGH));
        if (joints->block->drives & P2_BOUNCY_LIMIT) {
            p2_bounce_off_limit(joints, coordinate, &driven, &allowed);
        }
    }
    if (active & P2_SPRING) {
        p2_drive_spring(joints, &driven, coordinate.position);
    }
    if (active & P2_MOTOR) {
        p2_drive_motor(joints, &driven, allowed);
    }
    if (active & P2_LIMIT) {
        p2_drive_limit(joints, &driven, P2_LIMIT_IMPULSE, allowed);
    }
    return driven.impulse;
}

P2_INLINE void p2_drive(p2_solving *joints, int drives, p2_coordinate coordinate, p2_row path) {
    int active = p2_active_drives(joints, drives);
    if (active) {
        p2_driven driven = {.speed = p2_row_speed(joints, coordinate.row),
                            .inverse_mass = p2_row_response(joints, path, path)};
        p2_apply(joints, p2_row_times(p2_drive_impulse(joints, active, coordinate, driven), path));
    }
}

/* A further limit, whose impulse is in `field`. */
P2_INLINE void p2_confine(p2_solving *joints, int field, p2_coordinate coordinate, p2_floats low,
                          p2_floats high) {
    p2_driven driven = {.speed = p2_row_speed(joints, coordinate.row),
                        .inverse_mass = p2_row_response(joints, coordinate.row, coordinate.row)};
    driven.mass = p2_quotient(p2_splat(1), driven.inverse_mass);
    p2_drive_limit(joints, &driven, field, p2_speed_bounds_of(joints, coordinate, low, high));
    p2_apply(joints, p2_row_times(driven.impulse, coordinate.row));
}

P2_INLINE p2_row p2_held_on(const p2_solving *joints, int field, p2_row path) {
    return p2_row_times(p2_get(joints, field), path);
}

P2_INLINE p2_floats p2_drives_impulse(const p2_solving *joints) {
    return p2_get(joints, P2_SPRING_IMPULSE) + p2_get(joints, P2_MOTOR_IMPULSE) +
           p2_get(joints, P2_LIMIT_IMPULSE);
}

#endif
