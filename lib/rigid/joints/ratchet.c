/* A ratchet: a one-sided limit on the relative angle, which moves up to each tooth that passes. */
#include "rigid/joints/drives.h"

enum {
    TOOTH = P2_KEPT_FIRST, /* the number of the last one, counted from the phase */
    STEP = P2_FIRST_OWN_FIELD(2),
    PHASE,
    FIELD_COUNT
};

#include "rigid/joints/passes.h"

/* A joint placed on a tooth is on it, even if rounding puts it this share of a step short. */
static const float TOOTH_TOLERANCE = 1e-4F;

static float tooth_behind(float angle, float step, float phase) {
    return step != 0 ? floorf((angle - phase) / step + TOOTH_TOLERANCE) : 0;
}

P2_INLINE void look_ahead(p2_solving *joints) {
    p2_floats angle = p2_angle(joints).position;
    p2_floats step = p2_get(joints, STEP);
    p2_floats phase = p2_get(joints, PHASE);
    p2_floats tooth = p2_get(joints, TOOTH);
    for (int lane = 0; lane < P2_LANES; lane++) {
        tooth[lane] = p2_max(tooth_behind(angle[lane], step[lane], phase[lane]), tooth[lane]);
    }
    p2_floats stop = phase + tooth * step;
    p2_put(joints, TOOTH, tooth);
    p2_put(joints, P2_LIMIT_LOW, p2_select(step >= 0, stop, p2_splat(-INFINITY)));
    p2_put(joints, P2_LIMIT_HIGH, p2_select(step < 0, stop, p2_splat(INFINITY)));
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    return p2_held_on(joints, P2_LIMIT_IMPULSE, p2_angle(joints).row);
}

P2_INLINE void solve(p2_solving *joints) {
    p2_coordinate angle = p2_angle(joints);
    p2_drive(joints, P2_LIMIT, angle, angle.row);
}

static void pack(const p2_packing *packing) {
    *p2_packed(packing, STEP) = packing->def->step;
    *p2_packed(packing, PHASE) = packing->def->phase;
    packing->block->drives |= P2_LIMIT;
}

static void keep(const p2_joint_view *joint, const p2_joint_def *before, float *kept) {
    const p2_joint_def *def = joint->def;
    if (!before || before->step != def->step || before->phase != def->phase ||
        before->reference_angle != def->reference_angle) {
        kept[0] = tooth_behind((float)p2_measure_angle(joint).position, def->step, def->phase);
    }
}

static const p2_joint_solver solver = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(ratchet) = {&solver, pack, p2_measure_angle, keep};
