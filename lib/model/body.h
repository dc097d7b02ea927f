/* Plain definitions of a body and of a fixture's material, shared by scenes and the engine. */
#ifndef P2_MODEL_BODY_H
#define P2_MODEL_BODY_H

#include "base/vec2.h"

#include <stdint.h>

/* No body, fixture or joint; as a joint's body a, the world. */
enum {
    P2_NONE = -1
};

typedef enum p2_body_type {
    P2_BODY_STATIC,
    P2_BODY_KINEMATIC,
    P2_BODY_DYNAMIC
} p2_body_type;

typedef enum p2_duration {
    P2_NEVER,
    P2_ALWAYS,
    P2_UNTIL_TOUCH
} p2_duration;

/* What is not given comes from the fixtures, whose inertia is scaled to a given mass. */
typedef struct p2_mass_data {
    bool has_mass, has_center, has_inertia;
    float mass;
    p2_vec2 center;
    float inertia; /* about the centre; 0: no torque turns the body */
} p2_mass_data;

typedef struct p2_drag {
    p2_duration duration;
    float constant;
    p2_vec2 point, axis; /* local; the axis is a unit vector */
} p2_drag;

typedef struct p2_body_def {
    p2_body_type type;
    p2_vec2 position; /* of the origin */
    float angle;
    p2_vec2 linear_velocity; /* of the centre of mass */
    float angular_velocity;
    float linear_damping, angular_damping, gravity_scale;
    bool allow_sleep, awake, fixed_rotation, bullet, active;
    p2_mass_data mass_data;
    p2_drag drag;
    p2_duration align_to_velocity;
} p2_body_def;

/* Where a body is and how it moves. The rigid engine yields these, and a log keeps them. */
typedef struct p2_body_motion {
    int64_t body;     /* its serial number */
    p2_vec2 position; /* of the origin */
    float angle;
    p2_vec2 velocity; /* of the centre of mass */
    float omega;
    bool awake;
} p2_body_motion;

typedef struct p2_filter {
    uint64_t category, mask;
    int32_t group;
} p2_filter;

typedef struct p2_material {
    float density, friction, restitution, rolling_resistance, tangent_speed;
    bool sensor;
    p2_filter filter;
} p2_material;

static inline p2_body_def p2_default_body(void) {
    return (p2_body_def){
        .gravity_scale = 1, .allow_sleep = true, .awake = true, .active = true, .drag.axis.x = 1};
}

static inline p2_material p2_default_material(void) {
    return (p2_material){
        .density = 1, .friction = 0.2F, .filter = {.category = 1, .mask = UINT64_MAX}};
}

static inline bool p2_filters_collide(p2_filter a, p2_filter b) {
    bool by_group = (a.group == b.group) & (a.group != 0);
    bool by_masks = ((a.category & b.mask) != 0) & ((b.category & a.mask) != 0);
    return (by_group & (a.group > 0)) | (!by_group & by_masks);
}

#endif
