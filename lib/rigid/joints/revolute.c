/* A hinge: the anchors stay together, and the drives act on the relative angle. */
#define P2_APPLIED_FORCE P2_HOLD_IMPULSE_X

#include "rigid/joints/point_rows.h"

/* Most joints are hinges, so for speed a solve reuses the pin that the pass before it noted. */
enum {
    PIN_ARMS = P2_FIRST_OWN_FIELD(2),
    PIN_INVERSE_DETERMINANT = PIN_ARMS + 4,
    FIELD_COUNT,
    WANTED_SLIP = P2_DRIFT_X,
    /* What undoing the pin's gap and drift would add to the angle and to its drift. These fields
     * are free, since the applied force is the held one. */
    ANGLE_OF_GAP = P2_END_FIELD(1, P2_APPLIED_X),
    ANGLE_OF_DRIFT
};

#include "rigid/joints/passes.h"

/* The classic solver's gaps can be as long as its arms, so it keeps to the anchors themselves. */
P2_INLINE p2_pin present_pin(const p2_solving *joints, p2_vectors gap) {
    bool classic = joints->stage != P2_RELAX && joints->step->classic;
    return p2_pin_at(joints, classic ? (p2_vectors){0} : gap, p2_get(joints, P2_GAP_SHARE));
}

P2_INLINE void note_pin(const p2_solving *joints, p2_pin pin, p2_vectors gap) {
    p2_put_vectors(joints, PIN_ARMS, pin.arm_a);
    p2_put_vectors(joints, PIN_ARMS + 2, pin.arm_b);
    p2_put(joints, PIN_INVERSE_DETERMINANT, pin.inverse_determinant);
    p2_vectors bias = {p2_baumgarte_speed(joints, gap.x, false),
                       p2_baumgarte_speed(joints, gap.y, false)};
    p2_put_vectors(joints, WANTED_SLIP, p2_vectors_sub(bias, p2_anchor_drift(joints)));
}

P2_INLINE void note_twist(const p2_solving *joints, p2_row twist, p2_vectors gap) {
    p2_put(joints, ANGLE_OF_GAP, p2_vectors_dot(twist.ends[1].linear, gap));
    p2_put(joints, ANGLE_OF_DRIFT, p2_vectors_dot(twist.ends[1].linear, p2_anchor_drift(joints)));
}

P2_INLINE p2_pin noted_pin(const p2_solving *joints) {
    p2_pin pin = p2_pin_between(joints, p2_get_vectors(joints, PIN_ARMS),
                                p2_get_vectors(joints, PIN_ARMS + 2));
    pin.inverse_determinant = p2_get(joints, PIN_INVERSE_DETERMINANT);
    return pin;
}

/* A relaxation has its pin at hand, and notes it itself. */
P2_INLINE void look_ahead(p2_solving *joints) {
    if (joints->stage != P2_RELAX) {
        p2_vectors gap = p2_anchor_gap(joints);
        p2_pin pin = present_pin(joints, gap);
        note_pin(joints, pin, gap);
        if (joints->block->drives && !joints->step->classic) {
            note_twist(joints, p2_pin_twist(pin), gap);
        }
    }
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    p2_row held = p2_pin_held(joints, noted_pin(joints));
    held.couple = p2_drives_impulse(joints);
    held.ends[0].turn -= held.couple;
    held.ends[1].turn += held.couple;
    return held;
}

/* The force that balances the drives' couple is theirs, and the pin yields only to the rest. Else
 * a small body on a long arm would turn as if nothing held its angle. */
P2_INLINE void solve_pin_with_bias(p2_solving *joints, p2_pin pin, p2_vectors drives_force) {
    p2_floats mass_scale = p2_hold_mass_scale(joints);
    p2_vectors change =
        p2_vectors_sub(p2_get_vectors(joints, WANTED_SLIP), p2_pin_slip(joints, pin));
    p2_row impulse = p2_pin_impulse(pin, p2_vectors_scale(mass_scale, change));
    if (!joints->step->classic) {
        p2_vectors load = p2_vectors_sub(p2_get_vectors(joints, P2_HOLD_IMPULSE_X), drives_force);
        impulse = p2_row_plus(
            impulse, p2_row_times(mass_scale - 1, p2_force_row(pin.arm_a, pin.arm_b, load)));
    }
    p2_apply(joints, impulse);
}

P2_INLINE void solve_pin(p2_solving *joints, p2_pin pin, p2_vectors gap, p2_vectors drives_force) {
    if (joints->stage == P2_SOLVE) {
        solve_pin_with_bias(joints, pin, drives_force);
    } else if (joints->stage == P2_RELAX) {
        p2_apply(joints, p2_pin_impulse(pin, p2_vectors_negate(p2_pin_slip(joints, pin))));
    } else {
        /* All of it, or a chain that has opened could go on opening faster than it is corrected. */
        p2_note_error(joints, p2_lanes_max(p2_lanes_abs(gap.x), p2_lanes_abs(gap.y)), false);
        p2_apply(joints, p2_pin_impulse(pin, p2_vectors_negate(gap)));
    }
}

/* As p2_drive on p2_orthogonal_coordinate, for the pin's two rows. Only a soft solve leaves the pin
 * slipping. */
P2_INLINE void drive_angle(p2_solving *joints, p2_row twist, p2_vectors gap) {
    const p2_solving_end *pair = joints->ends;
    p2_coordinate angle = p2_angle(joints);
    p2_driven driven = {.speed = pair[1].velocity.turn - pair[0].velocity.turn,
                        .inverse_mass = pair[1].inverse_inertia * twist.ends[1].turn -
                                        pair[0].inverse_inertia * twist.ends[0].turn};
    if (joints->stage == P2_RELAX) {
        angle.position += p2_vectors_dot(twist.ends[1].linear, gap);
    } else if (joints->stage == P2_SOLVE && !joints->step->classic) {
        driven.speed = p2_row_speed(joints, twist);
        angle.position += p2_get(joints, ANGLE_OF_GAP);
        angle.drift = p2_get(joints, ANGLE_OF_DRIFT);
    }
    int active = p2_active_drives(joints, P2_ALL_DRIVES);
    p2_apply(joints, p2_row_times(p2_drive_impulse(joints, active, angle, driven), twist));
}

P2_INLINE void solve_driven(p2_solving *joints, p2_pin pin, p2_vectors gap) {
    p2_row twist = p2_pin_twist(pin);
    solve_pin(joints, pin, gap, p2_vectors_scale(p2_drives_impulse(joints), twist.ends[1].linear));
    drive_angle(joints, twist, gap);
    if (joints->stage == P2_RELAX) {
        note_pin(joints, pin, gap);
        note_twist(joints, twist, gap);
    }
}

P2_INLINE void solve(p2_solving *joints) {
    p2_vectors gap = p2_anchor_gap(joints);
    p2_pin pin = joints->stage == P2_SOLVE ? noted_pin(joints) : present_pin(joints, gap);
    if (joints->block->drives) {
        solve_driven(joints, pin, gap);
        return;
    }
    solve_pin(joints, pin, gap, (p2_vectors){0});
    if (joints->stage == P2_RELAX) {
        note_pin(joints, pin, gap);
    }
}

static void pack(const p2_packing *packing) {
    p2_pack_gap_share(packing);
    p2_pack_limit(packing, packing->def->limit);
    p2_pack_motor(packing, packing->def->motor);
    p2_pack_hinge_spring(packing);
}

const p2_joint_solver P2_JOINT_SOLVER(revolute) = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(revolute) = {&P2_JOINT_SOLVER(revolute), pack, p2_measure_angle,
                                                 NULL};
