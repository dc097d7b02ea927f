/* A gear: joint a's coordinate + ratio * joint b's stays as placed. Each joint is a hinge or a
 * slider with two ends of its own, and any of the four may be the same body. */
#define P2_ENDS 4

#include "rigid/joints/drives.h"

/* For each joint. A hinge has a weight and no axis; a slider's weight is the length of its axis. */
enum {
    HINGE_WEIGHT,
    AXIS,
    SPAN = AXIS + 2,
    FIELDS_PER_JOINT = SPAN + 2
};

enum {
    START_ERROR = P2_FIRST_OWN_FIELD(4), /* the hinges' part, less the constant */
    FIRST_JOINT_FIELD,
    FIELD_COUNT = FIRST_JOINT_FIELD + 2 * FIELDS_PER_JOINT
};

#include "rigid/joints/passes.h"

P2_INLINE int field_of(int joint, int field) {
    return FIRST_JOINT_FIELD + joint * FIELDS_PER_JOINT + field;
}

P2_INLINE void add_joint(const p2_solving *joints, int joint, p2_coordinate *sum) {
    const p2_solving_end *pair = &joints->ends[2 * joint];
    p2_floats weight = p2_get(joints, field_of(joint, HINGE_WEIGHT));
    p2_vectors axis =
        p2_vectors_rotate(pair[0].rotation, p2_get_vectors(joints, field_of(joint, AXIS)));
    p2_vectors gap = p2_gap_of(pair, p2_get_vectors(joints, field_of(joint, SPAN)));
    p2_coordinate slide = p2_slide(pair, gap, axis);
    slide.row.ends[0].turn -= weight;
    slide.row.ends[1].turn += weight;
    sum->row.ends[2 * joint] = slide.row.ends[0];
    sum->row.ends[2 * joint + 1] = slide.row.ends[1];
    sum->row.couple = weight;
    sum->position += slide.position + weight * (pair[1].turned - pair[0].turned);
}

P2_INLINE p2_coordinate error_of(const p2_solving *joints) {
    p2_coordinate sum = {.position = p2_get(joints, START_ERROR)};
    add_joint(joints, 0, &sum);
    add_joint(joints, 1, &sum);
    return sum;
}

/* Gives ends that are one body the sum of their shares, so that they all come out the same. */
P2_INLINE p2_row merge_shared_ends(const p2_solving *joints, p2_row row) {
    p2_row merged = {.couple = row.couple};
    P2_FOR_EACH_END (end) {
        P2_FOR_EACH_END (other) {
            p2_ints same =
                p2_load_ints(slots_of(joints, end)) == p2_load_ints(slots_of(joints, other));
            same = end == other ? same : same & (joints->ends[end].inverse_mass > 0);
            merged.ends[end] = p2_screw_plus(
                merged.ends[end], p2_screw_times(p2_keep(same, p2_splat(1)), row.ends[other]));
        }
    }
    return merged;
}

P2_INLINE void look_ahead(p2_solving *joints) {
    if (joints->stage != P2_PREPARE) {
        return;
    }
    p2_floats weights[P2_ENDS];
    for (int joint = 0; joint < 2; joint++) {
        p2_quads a = joints->ends[2 * joint].pose;
        p2_quads b = joints->ends[2 * joint + 1].pose;
        p2_put_vectors(joints, field_of(joint, SPAN), (p2_vectors){b.x - a.x, b.y - a.y});
        weights[2 * joint + 1] = p2_get(joints, field_of(joint, HINGE_WEIGHT));
        weights[2 * joint] = -weights[2 * joint + 1];
    }
    p2_put(joints, START_ERROR, p2_weighted_angles(joints, weights));
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    return p2_held_on(joints, P2_HOLD_IMPULSE_X, merge_shared_ends(joints, error_of(joints).row));
}

P2_INLINE void solve(p2_solving *joints) {
    p2_coordinate error = error_of(joints);
    p2_hold(joints, P2_HOLD_IMPULSE_X, error, merge_shared_ends(joints, error.row));
}

static void pack(const p2_packing *packing) {
    for (int joint = 0; joint < 2; joint++) {
        const p2_joint_def *geared = packing->joint->geared[joint];
        float weight = joint == 0 ? 1 : packing->def->ratio;
        p2_pack_end(packing, 2 * joint, geared->local_anchor_a);
        p2_pack_end(packing, 2 * joint + 1, geared->local_anchor_b);
        if (geared->type == P2_JOINT_REVOLUTE) {
            *p2_packed(packing, field_of(joint, HINGE_WEIGHT)) = weight;
        } else {
            p2_pack_vector(packing, field_of(joint, AXIS), p2_scale(weight, geared->local_axis));
        }
    }
}

/* Without the hinges' reference angles, so that changing one of those does not turn the gear. */
static p2_joint_measure measure_geared(const p2_joint_view *gear, int joint) {
    p2_joint_def def = *gear->geared[joint];
    def.reference_angle = 0;
    p2_joint_view view = {.def = &def, .ends = {gear->ends[2 * joint], gear->ends[2 * joint + 1]}};
    return def.type == P2_JOINT_REVOLUTE ? p2_measure_angle(&view) : p2_measure_slide(&view);
}

static double weighted_sum(const p2_joint_view *gear) {
    return measure_geared(gear, 0).position +
           (double)gear->def->ratio * measure_geared(gear, 1).position;
}

static p2_joint_measure measure(const p2_joint_view *gear) {
    float ratio = gear->def->ratio;
    double reference =
        p2_geared_reference(gear->geared[0]) + (double)ratio * p2_geared_reference(gear->geared[1]);
    return (p2_joint_measure){.position = weighted_sum(gear) - reference,
                              .speed = measure_geared(gear, 0).speed +
                                       ratio * measure_geared(gear, 1).speed};
}

static void keep(const p2_joint_view *gear, const p2_joint_def *before, float *kept) {
    if (!before || before->ratio != gear->def->ratio) {
        p2_split_kept(weighted_sum(gear), kept);
    }
}

static const p2_joint_solver solver = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(gear) = {&solver, pack, measure, keep};
