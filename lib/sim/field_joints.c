#include "sim/field_joints.h"

#include "base/maths.h"

p2_field_joint p2_field_joint_of(const p2_joint_def *def) {
    p2_field_joint joint = {
        P2_COORDINATE_IS_ANGLE,
        {def->body_a, def->body_b},
        {P2_EXACT_POINT(*def, local_anchor_a), P2_EXACT_POINT(*def, local_anchor_b)},
        P2_EXACT_POINT(*def, local_axis),
        .position = -P2_EXACT(*def, reference_angle)};
    if (p2_joint_has(def->type, P2_HAS_GROUNDS)) {
        joint.bodies[1] = P2_NONE;
        joint.anchors[1] = P2_EXACT_POINT(*def, ground_a);
    } else if (p2_joint_has(def->type, P2_HAS_TARGET)) {
        joint.bodies[0] = P2_NONE;
        joint.anchors[0] = P2_EXACT_POINT(*def, target);
    }
    const uint32_t lengths = P2_HAS_LENGTH | P2_HAS_MAX_LENGTH | P2_HAS_GROUNDS | P2_HAS_TARGET;
    joint.coordinate = p2_joint_has(def->type, lengths)         ? P2_COORDINATE_IS_LENGTH
                       : p2_joint_has(def->type, P2_HAS_AXIS)   ? P2_COORDINATE_IS_SLIDE
                       : p2_joint_has(def->type, P2_HAS_JOINTS) ? P2_COORDINATE_IS_SLIP
                                                                : P2_COORDINATE_IS_ANGLE;
    return joint;
}

static p2_point place_of(const double *body, p2_point anchor) {
    p2_point arm = p2_rotated_point(anchor, body[P2_BODY_ANGLE]);
    return (p2_point){body[P2_BODY_X] + arm.x, body[P2_BODY_Y] + arm.y};
}

static p2_point velocity_at(const double *body, p2_point point) {
    return (p2_point){body[P2_BODY_VX] - body[P2_BODY_OMEGA] * (point.y - body[P2_BODY_CY]),
                      body[P2_BODY_VY] + body[P2_BODY_OMEGA] * (point.x - body[P2_BODY_CX])};
}

double p2_field_joint_read(const p2_field_joint *joint, const double *const ends[2], bool speed) {
    static const double world[P2_BODY_VALUE_COUNT];
    const double *a = ends[0] ? ends[0] : world;
    const double *b = ends[1] ? ends[1] : world;
    if (joint->coordinate == P2_COORDINATE_IS_SLIP) {
        return speed ? joint->speed : joint->position;
    }
    if (joint->coordinate == P2_COORDINATE_IS_ANGLE) {
        return speed ? b[P2_BODY_OMEGA] - a[P2_BODY_OMEGA]
                     : b[P2_BODY_ANGLE] - a[P2_BODY_ANGLE] + joint->position;
    }
    p2_point from = place_of(a, joint->anchors[0]);
    p2_point to = place_of(b, joint->anchors[1]);
    p2_point span = {to.x - from.x, to.y - from.y};
    double length = sqrt(span.x * span.x + span.y * span.y);
    p2_point direction = joint->coordinate == P2_COORDINATE_IS_SLIDE
                             ? p2_rotated_point(joint->axis, a[P2_BODY_ANGLE])
                         : length > 0 ? (p2_point){span.x / length, span.y / length}
                                      : span;
    /* Taken at b's anchor, a's velocity allows for the turning of its axis. */
    p2_point of_a = velocity_at(a, to);
    p2_point of_b = velocity_at(b, to);
    p2_point change = speed ? (p2_point){of_b.x - of_a.x, of_b.y - of_a.y} : span;
    return direction.x * change.x + direction.y * change.y;
}
