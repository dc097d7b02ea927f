/* A rod between two anchors. With a spring, limit or motor its length is theirs to set. */
#include "rigid/joints/drives.h"

enum {
    FIELD_COUNT = P2_FIRST_OWN_FIELD(2)
};

#include "rigid/joints/passes.h"

P2_INLINE p2_coordinate length_of(const p2_solving *joints) {
    p2_vectors gap = p2_anchor_gap(joints);
    p2_floats length = p2_lengths(gap);
    p2_vectors direction = p2_direction_of(gap, length);
    return (p2_coordinate){.row = p2_force_row(joints->ends[0].arm, joints->ends[1].arm, direction),
                           .position = length,
                           .drift = p2_get(joints, P2_DRIFT_X)};
}

P2_INLINE void look_ahead(p2_solving *joints) {
    p2_coordinate length = length_of(joints);
    p2_vectors direction = length.row.ends[1].linear;
    p2_floats sideways = p2_vectors_cross(direction, p2_anchor_velocity(joints));
    p2_floats swing = p2_bounded_spin(joints, p2_quotient(sideways, length.position));
    p2_put(joints, P2_DRIFT_X,
           p2_vectors_dot(direction, p2_anchor_drift(joints)) +
               p2_drift_time(joints) * swing * swing * length.position);
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    return p2_row_times(p2_drives_impulse(joints), length_of(joints).row);
}

P2_INLINE void solve(p2_solving *joints) {
    p2_coordinate length = length_of(joints);
    p2_drive(joints, P2_ALL_DRIVES, length, length.row);
}

static void pack(const p2_packing *packing) {
    const p2_joint_def *def = packing->def;
    p2_pack_limit(packing, p2_has_drives(def) ? def->limit : p2_locked_at(def->length));
    p2_pack_motor(packing, def->motor);
    p2_pack_lever_spring(packing);
}

const p2_joint_solver P2_JOINT_SOLVER(distance) = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(distance) = {&P2_JOINT_SOLVER(distance), pack,
                                                 p2_measure_length, p2_keep_levers};
