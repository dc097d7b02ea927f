/* A hinge: the anchors stay together, and the drives act on the relative angle. */
#define P2_APPLIED_FORCE P2_HOLD_IMPULSE_X

#include "rigid/joints/point_rows.h"

/* Hinges are most of all joints, so a push takes its pin from the last look at the bodies. */
enum {
    PIN_ARMS = P2_FIRST_OWN_FIELD(2),
    PIN_INVERSE_DETERMINANT = PIN_ARMS + 4,
    FIELD_COUNT,
    WANTED_SLIP = P2_DRIFT_X
};

#include "rigid/joints/passes.h"

/* The classic solver's gaps can be as long as its arms, so it keeps to the anchors themselves. */
P2_INLINE p2_pin present_pin(const p2_solving *joints, p2_vectors gap) {
    bool classic = joints->stage != P2_RELAX && joints->terms->classic;
    return p2_pin_at(joints, classic ? (p2_vectors){0} : gap, p2_get(joints, P2_YIELD_OF_B));
}

P2_INLINE void note_pin(const p2_solving *joints, p2_pin pin, p2_vectors gap) {
    p2_put_vectors(joints, PIN_ARMS, pin.arm_a);
    p2_put_vectors(joints, PIN_ARMS + 2, pin.arm_b);
    p2_put(joints, PIN_INVERSE_DETERMINANT, pin.inverse_determinant);
    p2_vectors mending = {p2_pushing_speed(joints, gap.x, false),
                          p2_pushing_speed(joints, gap.y, false)};
    p2_put_vectors(joints, WANTED_SLIP, p2_vectors_sub(mending, p2_anchor_drift(joints)));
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
        note_pin(joints, present_pin(joints, gap), gap);
    }
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    p2_row held = p2_pin_held(joints, noted_pin(joints));
    held.couple = p2_drives_impulse(joints);
    held.ends[0].turn -= held.couple;
    held.ends[1].turn += held.couple;
    return held;
}

P2_INLINE void push_pin(p2_solving *joints, p2_pin pin) {
    p2_floats firmness = p2_hold_firmness(joints);
    p2_vectors change =
        p2_vectors_sub(p2_get_vectors(joints, WANTED_SLIP), p2_pin_slip(joints, pin));
    p2_row impulse = p2_pin_impulse(pin, p2_vectors_scale(firmness, change));
    if (!joints->terms->classic) {
        impulse = p2_row_plus(impulse, p2_row_times(firmness - 1, p2_pin_held(joints, pin)));
    }
    p2_apply(joints, impulse);
}

P2_INLINE void solve(p2_solving *joints) {
    p2_vectors gap = p2_anchor_gap(joints);
    p2_pin pin = joints->stage == P2_PUSH ? noted_pin(joints) : present_pin(joints, gap);
    if (joints->stage == P2_PUSH) {
        push_pin(joints, pin);
    } else if (joints->stage == P2_RELAX) {
        p2_apply(joints, p2_pin_impulse(pin, p2_vectors_negate(p2_pin_slip(joints, pin))));
    } else {
        /* All of it, or a chain that has opened could go on opening faster than it is mended. */
        p2_note_error(joints, p2_lanes_max(p2_lanes_abs(gap.x), p2_lanes_abs(gap.y)), false);
        p2_apply(joints, p2_pin_impulse(pin, p2_vectors_negate(gap)));
    }
    if (p2_active_drives(joints, P2_ALL_DRIVES)) {
        p2_drive(joints, P2_ALL_DRIVES, p2_angle(joints), p2_pin_twist(pin));
    }
    if (joints->stage == P2_RELAX) {
        note_pin(joints, pin, gap);
    }
}

static void pack(const p2_packing *packing) {
    p2_pack_limit(packing, packing->def->limit);
    p2_pack_motor(packing, packing->def->motor);
    p2_pack_hinge_spring(packing);
}

const p2_joint_solver P2_JOINT_SOLVER(revolute) = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(revolute) = {&P2_JOINT_SOLVER(revolute), pack, p2_measure_angle,
                                                 NULL};
