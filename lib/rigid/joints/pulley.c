/* A pulley: a's length + ratio * b's length stays as placed. Its coordinate is a's length, which a
 * limit stops just before either side reaches its wheel and would lose its direction.
 *
 * A slack cord only bounds that sum from above, so each side then needs a limit of its own. */
#include "rigid/joints/drives.h"

enum {
    TOTAL_LENGTH = P2_KEPT_FIRST,
    SHORTER_LENGTH = P2_KEPT_SECOND, /* as placed */
    RATIO = P2_FIRST_OWN_FIELD(2),
    RIGID, /* 1, or 0 if it may go slack */
    SHORTEST_B,
    LONGEST_B,
    GROUNDS,                    /* a vector for each end */
    FROM_GROUNDS = GROUNDS + 4, /* to the centres of mass, as the step began */
    FIELD_COUNT = FROM_GROUNDS + 4
};

#include "rigid/joints/passes.h"

typedef struct cords {
    p2_coordinate side_a, side_b, total, rigid;
    p2_row stop_path;
} cords;

P2_INLINE p2_coordinate side_of(const p2_solving *joints, int end) {
    const p2_solving_end *body = &joints->ends[end];
    p2_vectors cord = p2_vectors_add(
        p2_vectors_add(p2_get_vectors(joints, FROM_GROUNDS + 2 * end), body->arm), body->travel);
    p2_coordinate side = {.position = p2_lengths(cord)};
    side.row.ends[end] = p2_force_at(body->arm, p2_direction_of(cord, side.position));
    return side;
}

P2_INLINE cords cords_of(const p2_solving *joints) {
    p2_coordinate a = side_of(joints, 0);
    p2_coordinate b = side_of(joints, 1);
    p2_floats ratio = p2_get(joints, RATIO);
    p2_coordinate total = {.row = p2_row_plus(a.row, p2_row_times(ratio, b.row)),
                           .position =
                               a.position + ratio * b.position - p2_get(joints, TOTAL_LENGTH)};
    p2_coordinate rigid = total;
    rigid.row = p2_row_times(p2_get(joints, RIGID), total.row);
    return (cords){a, b, total, rigid, p2_orthogonal_row(joints, a.row, rigid.row)};
}

P2_INLINE void look_ahead(p2_solving *joints) {
    if (joints->stage != P2_PREPARE) {
        return;
    }
    P2_FOR_EACH_END (end) {
        p2_vectors center = {joints->ends[end].pose.x, joints->ends[end].pose.y};
        p2_put_vectors(joints, FROM_GROUNDS + 2 * end,
                       p2_vectors_sub(center, p2_get_vectors(joints, GROUNDS + 2 * end)));
    }
}

P2_INLINE p2_row held_impulse(const p2_solving *joints) {
    cords rows = cords_of(joints);
    p2_row held = p2_row_plus(p2_held_on(joints, P2_HOLD_IMPULSE_X, rows.total.row),
                              p2_held_on(joints, P2_LIMIT_IMPULSE, rows.stop_path));
    return p2_row_plus(held, p2_held_on(joints, P2_HOLD_IMPULSE_Y, rows.side_b.row));
}

P2_INLINE void solve(p2_solving *joints) {
    cords rows = cords_of(joints);
    if (joints->block->drives & P2_SLACK_CORD) {
        p2_floats least = p2_keep(p2_get(joints, RIGID) == 0, p2_splat(-INFINITY));
        p2_confine(joints, P2_HOLD_IMPULSE_X, rows.total, least, p2_splat(0));
        p2_confine(joints, P2_HOLD_IMPULSE_Y, rows.side_b, p2_get(joints, SHORTEST_B),
                   p2_get(joints, LONGEST_B));
    } else {
        p2_hold(joints, P2_HOLD_IMPULSE_X, rows.total, rows.total.row);
    }
    p2_drive(joints, P2_LIMIT, p2_orthogonal_coordinate(joints, rows.side_a, rows.rigid),
             rows.stop_path);
}

static void pack(const p2_packing *packing) {
    const p2_joint_def *def = packing->def;
    *p2_packed(packing, RATIO) = def->ratio;
    p2_pack_vector(packing, GROUNDS, def->ground_a);
    p2_pack_vector(packing, GROUNDS + 2, def->ground_b);
    float stub = p2_min(P2_PULLEY_STUB * packing->step->slop, *p2_packed(packing, SHORTER_LENGTH));
    float longest = *p2_packed(packing, TOTAL_LENGTH) - def->ratio * stub;
    p2_pack_limit(packing, (p2_limit){true, .low = stub, .high = p2_max(longest, stub)});
    float longest_b = (*p2_packed(packing, TOTAL_LENGTH) - stub) / def->ratio;
    *p2_packed(packing, RIGID) = !def->slack;
    *p2_packed(packing, SHORTEST_B) = def->slack ? stub : -INFINITY;
    *p2_packed(packing, LONGEST_B) = def->slack ? p2_max(longest_b, stub) : INFINITY;
    if (def->slack) {
        packing->block->drives |= P2_SLACK_CORD;
    } else {
        *p2_packed(packing, P2_HOLD_IMPULSE_Y) = 0;
    }
}

static p2_joint_measure measure(const p2_joint_view *joint) {
    return p2_measure_tether(joint->def->ground_a, &joint->ends[0], joint->def->local_anchor_a);
}

/* A new ratio starts from where the bodies are; a wheel that is moved takes the cord with it. */
static void keep(const p2_joint_view *joint, const p2_joint_def *before, float *kept) {
    const p2_joint_def *def = joint->def;
    if (!before || before->ratio != def->ratio) {
        double a = measure(joint).position;
        double b = p2_measure_tether(def->ground_b, &joint->ends[1], def->local_anchor_b).position;
        kept[0] = (float)(a + (double)def->ratio * b);
        kept[1] = p2_min((float)a, (float)b);
    }
}

static const p2_joint_solver solver = P2_SOLVER_OF_THIS_FILE;
const p2_joint_class P2_JOINT_CLASS(pulley) = {&solver, pack, measure, keep};
