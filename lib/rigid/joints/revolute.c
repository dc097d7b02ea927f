/* A hinge: the anchors stay together, and the drives act on the relative angle. */
#include "rigid/joints/point_rows.h"

enum {
    FIELD_COUNT = P2_FIRST_OWN_FIELD(2)
};

#include "rigid/joints/passes.h"

/* The classic solver's gaps can be as long as its arms, so it keeps to the anchors themselves. */
P2_INLINE p2_pin pin_of(const p2_solving *joints) {
    p2_vectors gap = joints->terms->classic ? (p2_vectors){0} : p2_anchor_gap(joints);
    return p2_pin_at(joints, gap, p2_get(joints, P2_YIELD_OF_B));
}

P2_INLINE void look_ahead(p2_solving *joints) {
    p2_put_vectors(joints, P2_DRIFT_X, p2_anchor_drift(joints));
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    p2_row held = p2_pin_held(joints, pin_of(joints));
    held.couple = p2_drives_impulse(joints);
    held.ends[0].turn -= held.couple;
    held.ends[1].turn += held.couple;
    return held;
}

P2_INLINE void solve(p2_solving *joints) {
    p2_pin pin = pin_of(joints);
    p2_hold_pin(joints, pin);
    if (p2_active_drives(joints, P2_ALL_DRIVES)) {
        p2_row twist = p2_pin_twist(pin);
        p2_floats couple = p2_drive(joints, P2_ALL_DRIVES, p2_angle(joints), twist);
        p2_add_to_pin(joints, p2_vectors_scale(couple, twist.ends[1].linear));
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
