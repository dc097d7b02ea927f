/* The pair of rows that acts between a point of a and a point of b.
 *
 * With m the sum of the inverse masses, i an inverse inertia and r an arm, their matrix has the
 * inverse (m + sum of i r r^T) / determinant. The formulas are expanded so that no large terms
 * cancel, which matters for a small body on a long arm. */
#ifndef P2_RIGID_JOINTS_POINT_ROWS_H
#define P2_RIGID_JOINTS_POINT_ROWS_H

#include "rigid/joints/drives.h"

typedef struct p2_pin {
    p2_vectors arm_a, arm_b;
    p2_floats linear, angular_a, angular_b; /* m and the two i */
    p2_floats cross, inverse_determinant;
} p2_pin;

P2_INLINE p2_pin p2_inverted(p2_pin pin) {
    p2_floats swing = pin.angular_a * p2_vectors_dot(pin.arm_a, pin.arm_a) +
                      pin.angular_b * p2_vectors_dot(pin.arm_b, pin.arm_b);
    p2_floats determinant = pin.linear * (pin.linear + swing) +
                            (pin.angular_a * pin.cross) * (pin.angular_b * pin.cross);
    pin.inverse_determinant = p2_quotient(p2_splat(1), determinant);
    return pin;
}

/* `compliance` is the speed that the point may keep for each unit of impulse. */
P2_INLINE p2_pin p2_softened(p2_pin pin, p2_floats compliance) {
    pin.linear += compliance;
    return p2_inverted(pin);
}

/* Without its determinant. */
P2_INLINE p2_pin p2_pin_between(const p2_solving *joints, p2_vectors arm_a, p2_vectors arm_b) {
    const p2_solving_end *pair = joints->ends;
    return (p2_pin){.arm_a = arm_a,
                    .arm_b = arm_b,
                    .linear = pair[0].inverse_mass + pair[1].inverse_mass,
                    .angular_a = pair[0].inverse_inertia,
                    .angular_b = pair[1].inverse_inertia,
                    .cross = p2_vectors_cross(arm_a, arm_b)};
}

/* Both arms reach to one point, so that a joint that has opened makes no couple and keeps the
 * angular momentum. `gap` is closed by moving b's anchor this share of it, and a's the rest. */
P2_INLINE p2_pin p2_pin_at(const p2_solving *joints, p2_vectors gap, p2_floats share) {
    return p2_inverted(
        p2_pin_between(joints, p2_vectors_add_scaled(joints->ends[0].arm, 1 - share, gap),
                       p2_vectors_sub(joints->ends[1].arm, p2_vectors_scale(share, gap))));
}

P2_INLINE p2_vectors p2_pin_slip(const p2_solving *joints, p2_pin pin) {
    return p2_vectors_sub(p2_velocity_at(&joints->ends[1], pin.arm_b),
                          p2_velocity_at(&joints->ends[0], pin.arm_a));
}

/* The impulse that changes the velocity of b's point, relative to a's, by `change`. */
P2_INLINE p2_row p2_pin_impulse(p2_pin pin, p2_vectors change) {
    change = p2_vectors_scale(pin.inverse_determinant, change);
    p2_floats along_a = pin.angular_a * p2_vectors_dot(pin.arm_a, change);
    p2_floats along_b = pin.angular_b * p2_vectors_dot(pin.arm_b, change);
    p2_vectors force = p2_vectors_add(
        p2_vectors_scale(pin.linear, change),
        p2_vectors_add(p2_vectors_scale(along_a, pin.arm_a), p2_vectors_scale(along_b, pin.arm_b)));
    p2_floats turn_a = pin.linear * p2_vectors_cross(change, pin.arm_a) - pin.cross * along_b;
    p2_floats turn_b = pin.linear * p2_vectors_cross(pin.arm_b, change) - pin.cross * along_a;
    return (p2_row){.ends = {{p2_vectors_negate(force), turn_a}, {force, turn_b}}};
}

/* A unit couple together with the force that keeps the points from parting under it. */
P2_INLINE p2_row p2_pin_twist(p2_pin pin) {
    p2_floats scale = pin.linear * pin.inverse_determinant;
    p2_vectors span = p2_vectors_sub(pin.arm_a, pin.arm_b);
    p2_vectors swing = p2_vectors_add(p2_vectors_scale(pin.angular_a, pin.arm_a),
                                      p2_vectors_scale(pin.angular_b, pin.arm_b));
    p2_floats skew = (pin.angular_a * pin.cross) * (pin.angular_b * pin.inverse_determinant);
    p2_vectors force = p2_vectors_sub(p2_vectors_scale(skew, span),
                                      p2_vectors_scale(scale, p2_vectors_left(swing)));
    p2_floats turn_a = scale * (pin.linear - pin.angular_b * p2_vectors_dot(pin.arm_b, span));
    p2_floats turn_b = scale * (pin.linear + pin.angular_a * p2_vectors_dot(pin.arm_a, span));
    return (p2_row){.ends = {{p2_vectors_negate(force), -turn_a}, {force, turn_b}},
                    .couple = p2_splat(1)};
}

P2_INLINE p2_row p2_pin_held(const p2_solving *joints, p2_pin pin) {
    return p2_force_row(pin.arm_a, pin.arm_b, p2_get_vectors(joints, P2_HOLD_IMPULSE_X));
}

/* As p2_pin_impulse, but of at most the given size. Merely shortening the impulse would bend it
 * away from the slip that remains, so the pin is softened until it fits, by Newton's method. The
 * classic solver does merely shorten it, as Box2D 2.x does. */
P2_INLINE p2_vectors p2_pin_bounded_impulse(const p2_solving *joints, p2_pin pin, p2_vectors change,
                                            p2_floats most) {
    const int newton_rounds = 2;
    const float max_excess = 1e3F; /* as a multiple of `most`, so that nothing overflows */
    p2_vectors impulse = p2_pin_impulse(pin, change).ends[1].linear;
    for (int round = 0; round < newton_rounds && !joints->step->classic; round++) {
        p2_floats size = p2_lengths(impulse);
        p2_vectors direction = p2_direction_of(impulse, size);
        p2_floats mass = p2_vectors_dot(direction, p2_pin_impulse(pin, direction).ends[1].linear);
        p2_floats excess = p2_lanes_min(p2_quotient(size - most, most), p2_splat(max_excess));
        pin = p2_softened(pin, p2_keep(size > most, p2_quotient(excess, mass)));
        impulse = p2_pin_impulse(pin, change).ends[1].linear;
    }
    p2_floats size = p2_lengths(impulse);
    return p2_vectors_scale(p2_select(size > most, most / size, p2_splat(1)), impulse);
}

#endif
