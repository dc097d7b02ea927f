/* The plain definition of a joint, shared by scenes and the engine. Anchors and axes are local and
 * every default is filled in. Each type reads only its own fields. */
#ifndef P2_MODEL_JOINT_H
#define P2_MODEL_JOINT_H

#include "model/body.h"

typedef enum p2_joint_type {
    P2_JOINT_REVOLUTE,
    P2_JOINT_PRISMATIC,
    P2_JOINT_WHEEL,
    P2_JOINT_DISTANCE,
    P2_JOINT_ROPE,
    P2_JOINT_WELD,
    P2_JOINT_PULLEY,
    P2_JOINT_GEAR,
    P2_JOINT_MOUSE,
    P2_JOINT_FRICTION,
    P2_JOINT_MOTOR,
    P2_JOINT_ANGULAR,
    P2_JOINT_RATCHET,
    P2_JOINT_TYPE_COUNT
} p2_joint_type;

typedef struct p2_limit {
    bool enabled;
    float low, high; /* either may be infinite */
} p2_limit;

typedef struct p2_motor {
    bool enabled;
    float speed, max_effort; /* a force or a torque, as the coordinate is a length or an angle */
} p2_motor;

typedef struct p2_spring {
    bool enabled;
    float hertz, damping_ratio, target;
} p2_spring;

typedef struct p2_joint_def {
    p2_joint_type type;
    int32_t body_a, body_b; /* ids; body a may be P2_NONE */
    bool collide_connected;
    float break_force, break_torque; /* infinite: never */
    p2_vec2 local_anchor_a, local_anchor_b;
    p2_vec2 local_axis; /* a unit vector in a's frame */
    float reference_angle;
    p2_limit limit;
    p2_motor motor;
    p2_spring spring;
    float length;               /* distance; a rope's greatest length */
    float ratio;                /* pulley, gear, angular */
    p2_vec2 ground_a, ground_b; /* pulley */
    int32_t joint_a, joint_b;   /* gear: ids */
    p2_vec2 target;             /* mouse */
    float max_force, max_torque;
    p2_vec2 linear_offset; /* motor */
    float angular_offset, correction_factor;
    float step, phase; /* ratchet */
} p2_joint_def;

#endif
