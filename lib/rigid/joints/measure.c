#include "rigid/joints/measure.h"

typedef struct anchor_motion {
    p2_vec2 center, arm, velocity;
} anchor_motion;

static anchor_motion follow_anchor(const p2_joint_end *end, p2_vec2 local_anchor) {
    p2_vec2 arm = p2_rotate(end->rotation, p2_sub(local_anchor, end->local_center));
    p2_vec2 velocity = {end->velocity.x, end->velocity.y};
    return (anchor_motion){{end->pose.x, end->pose.y},
                           arm,
                           p2_add_scaled(velocity, end->velocity.omega, p2_left(arm))};
}

static p2_vec2 gap_between(anchor_motion a, anchor_motion b) {
    return p2_add(p2_sub(p2_sub(b.center, a.center), a.arm), b.arm);
}

static p2_joint_measure measure_along(p2_vec2 direction, anchor_motion a, anchor_motion b) {
    return (p2_joint_measure){(double)p2_dot(direction, gap_between(a, b)),
                              p2_dot(direction, p2_sub(b.velocity, a.velocity)),
                              p2_cross(a.arm, direction), p2_cross(b.arm, direction)};
}

static p2_joint_measure measure_between(anchor_motion a, anchor_motion b) {
    return measure_along(p2_normalize(gap_between(a, b)), a, b);
}

p2_joint_measure p2_measure_angle(const p2_joint_view *joint) {
    p2_pose a = joint->ends[0].pose;
    p2_pose b = joint->ends[1].pose;
    return (p2_joint_measure){.position = p2_whole_angle(b.angle, b.turns - a.turns) -
                                          (double)a.angle - (double)joint->def->reference_angle,
                              .speed =
                                  joint->ends[1].velocity.omega - joint->ends[0].velocity.omega};
}

p2_joint_measure p2_measure_slide(const p2_joint_view *joint) {
    anchor_motion a = follow_anchor(&joint->ends[0], joint->def->local_anchor_a);
    anchor_motion b = follow_anchor(&joint->ends[1], joint->def->local_anchor_b);
    p2_vec2 axis = p2_rotate(joint->ends[0].rotation, joint->def->local_axis);
    p2_joint_measure slide = measure_along(axis, a, b);
    float aside = p2_cross(gap_between(a, b), axis);
    slide.speed -= joint->ends[0].velocity.omega * aside;
    slide.lever_a += aside;
    return slide;
}

p2_joint_measure p2_measure_length(const p2_joint_view *joint) {
    return measure_between(follow_anchor(&joint->ends[0], joint->def->local_anchor_a),
                           follow_anchor(&joint->ends[1], joint->def->local_anchor_b));
}

p2_joint_measure p2_measure_tether(p2_vec2 point, const p2_joint_end *end, p2_vec2 local_anchor) {
    return measure_between((anchor_motion){.center = point}, follow_anchor(end, local_anchor));
}

void p2_keep_levers(const p2_joint_view *joint, const p2_joint_def *before, float *kept) {
    if (!before) {
        bool is_length = joint->def->type == P2_JOINT_DISTANCE;
        p2_joint_measure placed = is_length ? p2_measure_length(joint) : p2_measure_slide(joint);
        kept[0] = placed.lever_a;
        kept[1] = placed.lever_b;
    }
}
