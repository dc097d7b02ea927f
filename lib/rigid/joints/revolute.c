/* A hinge: the anchors stay together, and the drives act on the relative angle. */
#include "rigid/joints/point_rows.h"

enum {
    FIELD_COUNT = P2_FIRST_OWN_FIELD(2)
};

#include "rigid/joints/passes.h"

P2_INLINE void look_ahead(p2_solving *joints) {
    p2_put_vectors(joints, P2_DRIFT_X, p2_anchor_drift(joints));
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    p2_pin pin = p2_pin_at(joints, joints->ends[0].arm);
    p2_row held = p2_pin_held(joints, pin);
    if (joints->block->drives) {
        held = p2_row_plus(held, p2_row_times(p2_drives_impulse(joints), p2_pin_twist(pin)));
    }
    return held;
}

P2_INLINE void solve(p2_solving *joints) {
    p2_pin pin = p2_pin_at(joints, joints->ends[0].arm);
    p2_hold_pin(joints, pin);
    if (p2_active_drives(joints, P2_ALL_DRIVES)) {
        p2_drive(joints, P2_ALL_DRIVES, p2_angle(joints), p2_pin_twist(pin));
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
