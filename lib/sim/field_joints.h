/* A joint's coordinate and its speed within a step, from the motions that a field reads. */
#ifndef P2_SIM_FIELD_JOINTS_H
#define P2_SIM_FIELD_JOINTS_H

#include "model/joint.h"
#include "scene/force_field.h"

typedef enum p2_field_coordinate {
    P2_COORDINATE_IS_ANGLE,
    P2_COORDINATE_IS_SLIDE,
    P2_COORDINATE_IS_LENGTH,
    P2_COORDINATE_IS_SLIP /* a gear's, which stays as the step found it */
} p2_field_coordinate;

typedef struct p2_field_joint {
    p2_field_coordinate coordinate;
    int32_t bodies[2]; /* ids, and then places among a field's bodies; P2_NONE is the world */
    p2_point anchors[2], axis;
    double position, speed; /* an angle's offset, or a gear's slip and its rate */
} p2_field_joint;

static inline p2_point p2_rotated_point(p2_point vector, double angle) {
    double cosine = p2_cos(angle);
    double sine = p2_sin(angle);
    return (p2_point){cosine * vector.x - sine * vector.y, sine * vector.x + cosine * vector.y};
}

p2_field_joint p2_field_joint_of(const p2_joint_def *def);
/* Each end is a body's values, by p2_body_value, or NULL for the world. */
double p2_field_joint_read(const p2_field_joint *joint, const double *const ends[2], bool speed);

#endif
