/* A slider: b keeps its angle to a, its anchor stays on a's axis, and the drives act along that. */
#include "rigid/joints/drives.h"

enum {
    AXIS = P2_FIRST_OWN_FIELD(2),
    FIELD_COUNT = AXIS + 2
};

#include "rigid/joints/passes.h"

typedef struct slider {
    p2_coordinate angle;
    p2_track track;
    p2_row aside_path, along_path;
} slider;

P2_INLINE slider slider_of(const p2_solving *joints) {
    slider rows = {.angle = p2_angle(joints), .track = p2_track_of(joints, AXIS)};
    rows.aside_path = p2_orthogonal_row(joints, rows.track.aside.row, rows.angle.row);
    rows.along_path = p2_orthogonal_row(joints, rows.track.along.row, rows.angle.row);
    rows.along_path = p2_orthogonal_row(joints, rows.along_path, rows.aside_path);
    return rows;
}

P2_INLINE void look_ahead(p2_solving *joints) {
    p2_put_track_drift(joints, AXIS);
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    slider rows = slider_of(joints);
    p2_row rigid = p2_row_plus(p2_held_on(joints, P2_HOLD_IMPULSE_X, rows.angle.row),
                               p2_held_on(joints, P2_HOLD_IMPULSE_Y, rows.aside_path));
    return p2_row_plus(rigid, p2_row_times(p2_drives_impulse(joints), rows.along_path));
}

P2_INLINE void solve(p2_solving *joints) {
    slider rows = slider_of(joints);
    p2_coordinate aside = p2_orthogonal_coordinate(joints, rows.track.aside, rows.angle);
    p2_coordinate along = p2_orthogonal_coordinate(
        joints, p2_orthogonal_coordinate(joints, rows.track.along, rows.angle), aside);
    p2_hold(joints, P2_HOLD_IMPULSE_X, rows.angle, rows.angle.row);
    p2_hold(joints, P2_HOLD_IMPULSE_Y, aside, rows.aside_path);
    p2_drive(joints, P2_ALL_DRIVES, along, rows.along_path);
}

/* The bodies can only turn together, so a spring's levers matter by their difference alone. */
static void pack_spring(const p2_packing *packing) {
    p2_inverse_mass a = packing->joint->ends[0].inverse_mass;
    p2_inverse_mass b = packing->joint->ends[1].inverse_mass;
    float lever = *p2_packed(packing, P2_KEPT_FIRST) - *p2_packed(packing, P2_KEPT_SECOND);
    float inverse_mass = a.linear + b.linear;
    if (a.angular > 0 && b.angular > 0) {
        inverse_mass += lever * lever / (1 / a.angular + 1 / b.angular);
    }
    p2_pack_spring(packing, packing->def->spring, inverse_mass, inverse_mass);
}

static void pack(const p2_packing *packing) {
    p2_pack_vector(packing, AXIS, packing->def->local_axis);
    p2_pack_limit(packing, packing->def->limit);
    p2_pack_motor(packing, packing->def->motor);
    pack_spring(packing);
}

static const p2_joint_solver solver = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(prismatic) = {&solver, pack, p2_measure_slide, p2_keep_levers};
