/* A single joint's coordinates and levers, from how its bodies are now. */
#ifndef P2_RIGID_JOINTS_MEASURE_H
#define P2_RIGID_JOINTS_MEASURE_H

#include "rigid/joints/view.h"

typedef struct p2_joint_measure {
    double position;
    float speed;
    /* The torque on each body of a unit force along a coordinate that is a length. */
    float lever_a, lever_b;
} p2_joint_measure;

p2_joint_measure p2_measure_angle(const p2_joint_view *joint);
p2_joint_measure p2_measure_slide(const p2_joint_view *joint);
p2_joint_measure p2_measure_length(const p2_joint_view *joint);
/* From a point of the world to an anchor, whose lever is `lever_b`. */
p2_joint_measure p2_measure_tether(p2_vec2 point, const p2_joint_end *end, p2_vec2 local_anchor);

/* Keeps the two levers of a joint as it is placed, for its spring. */
void p2_keep_levers(const p2_joint_view *joint, const p2_joint_def *before, float *kept);

#endif
