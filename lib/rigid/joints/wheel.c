/* A wheel: b's anchor stays on a's axis, along which the spring and limit act. The motor
 * turns b. */
#include "rigid/joints/drives.h"

enum {
    AXIS = P2_FIRST_OWN_FIELD(2),
    FIELD_COUNT = AXIS + 2
};

#include "rigid/joints/passes.h"

P2_INLINE void look_ahead(p2_solving *joints) {
    p2_put_track_drift(joints, AXIS);
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    p2_track track = p2_track_of(joints, AXIS);
    p2_floats suspension = p2_get(joints, P2_SPRING_IMPULSE) + p2_get(joints, P2_LIMIT_IMPULSE);
    p2_row along =
        p2_row_times(suspension, p2_orthogonal_row(joints, track.along.row, track.aside.row));
    p2_row turning = p2_orthogonal_row(joints, p2_angle(joints).row, track.aside.row);
    return p2_row_plus(p2_held_on(joints, P2_HOLD_IMPULSE_X, track.aside.row),
                       p2_row_plus(along, p2_held_on(joints, P2_MOTOR_IMPULSE, turning)));
}

P2_INLINE void solve(p2_solving *joints) {
    p2_track track = p2_track_of(joints, AXIS);
    p2_coordinate angle = p2_angle(joints);
    p2_hold(joints, P2_HOLD_IMPULSE_X, track.aside, track.aside.row);
    p2_drive(joints, P2_MOTOR, p2_orthogonal_coordinate(joints, angle, track.aside),
             p2_orthogonal_row(joints, angle.row, track.aside.row));
    p2_drive(joints, P2_SPRING | P2_LIMIT,
             p2_orthogonal_coordinate(joints, track.along, track.aside),
             p2_orthogonal_row(joints, track.along.row, track.aside.row));
}

static void pack(const p2_packing *packing) {
    p2_pack_vector(packing, AXIS, packing->def->local_axis);
    p2_pack_limit(packing, packing->def->limit);
    p2_pack_motor(packing, packing->def->motor);
    p2_pack_lever_spring(packing);
}

static const p2_joint_solver solver = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(wheel) = {&solver, pack, p2_measure_slide, p2_keep_levers};
