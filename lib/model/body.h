/* Plain definitions of a body and of a fixture's material, shared by scenes and the engine. */
#ifndef P2_MODEL_BODY_H
#define P2_MODEL_BODY_H

#include "base/record.h"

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
#define P2_MASS_FIELDS(FIELD, MEMBER, RECORD)                                                      \
    MEMBER(bool, has_mass, false)                                                                  \
    MEMBER(bool, has_center, false)                                                                \
    MEMBER(bool, has_inertia, false)                                                               \
    FIELD(float, mass, 0, .key = P2_KEY_MASS, .traits = P2_NOT_NEGATIVE,                           \
          .fallback = "from the fixtures", .help = "Kilograms.")                                   \
    FIELD(p2_vec2, center, 0, .key = P2_KEY_CENTER, .fallback = "from the fixtures",               \
          .help = "The centre of mass, in the body's frame.")                                      \
    FIELD(float, inertia, 0, .key = P2_KEY_INERTIA, .traits = P2_NOT_NEGATIVE,                     \
          .fallback = "from the fixtures",                                                         \
          .help = "About the centre; 0: no torque turns the body.")
typedef struct p2_mass_data {
    P2_MEMBERS(P2_MASS_FIELDS)
} p2_mass_data;
P2_RECORD_FUNCTIONS(p2_mass_data, p2_default_mass_data, P2_MASS_FIELDS)

#define P2_DRAG_FIELDS(FIELD, MEMBER, RECORD)                                                      \
    MEMBER(p2_duration, duration, P2_NEVER)                                                        \
    FIELD(float, constant, 0, .key = P2_KEY_CONSTANT, .traits = P2_NOT_NEGATIVE | P2_NO_DEFAULT,   \
          .help = "The force is (1 - |d . a|) * speed^2 * constant * mass.")                       \
    FIELD(p2_vec2, point, 0, .help = "Where it acts, in the body's frame.")                        \
    MEMBER(p2_vec2, axis, .x = 1) /* a local unit vector */
typedef struct p2_drag {
    P2_MEMBERS(P2_DRAG_FIELDS)
} p2_drag;
P2_RECORD_FUNCTIONS(p2_drag, p2_default_drag, P2_DRAG_FIELDS)

#define P2_BODY_FIELDS(FIELD, MEMBER, RECORD)                                                      \
    FIELD(p2_body_type, type, P2_BODY_STATIC, .words = body_words,                                 \
          .help = "Only pairs with a dynamic body collide.")                                       \
    FIELD(p2_vec2, position, 0, .traits = P2_IS_POINT, .help = "Of the body's origin.")            \
    FIELD(float, angle, 0, .traits = P2_IS_ANGLE, .help = "Radians, counter-clockwise.")           \
    FIELD(p2_vec2, linear_velocity, 0, .key = P2_KEY_LINEAR_VELOCITY, .alias = "velocity",         \
          .traits = P2_IS_DIRECTION, .help = "Of the centre of mass.")                             \
    FIELD(float, angular_velocity, 0, .key = P2_KEY_ANGULAR_VELOCITY, .help = "Radians a second.") \
    FIELD(float, linear_damping, 0, .traits = P2_ZERO_TO_INFINITY,                                 \
          .help = "Each substep h multiplies the velocity by 1 / (1 + h c).")                      \
    FIELD(float, angular_damping, 0, .traits = P2_ZERO_TO_INFINITY,                                \
          .help = "Each substep h multiplies the spin by 1 / (1 + h c).")                          \
    FIELD(float, gravity_scale, 1, .help = "Multiplies gravity.")                                  \
    FIELD(bool, allow_sleep, true, .help = "It may sleep after 0.5 s at rest.")                    \
    FIELD(bool, awake, true, .help = "False puts it to sleep.")                                    \
    FIELD(bool, fixed_rotation, false, .help = "No torque or contact turns it.")                   \
    FIELD(bool, bullet, false, .help = "It is swept against moving bodies too.")                   \
    FIELD(bool, active, true, .alias = "enabled",                                                  \
          .help = "An inactive body does not move, collide or answer rays.")                       \
    RECORD(p2_mass_data, mass_data, p2_default_mass_data)                                          \
    RECORD(p2_drag, drag, p2_default_drag)                                                         \
    FIELD(p2_duration, align_to_velocity, P2_NEVER, .type = P2_TYPE_BOOLEAN,                       \
          .words = alignment_words, .fallback = "false",                                           \
          .help = "Sets the angle to the flight direction after each step.")
typedef struct p2_body_def {
    P2_MEMBERS(P2_BODY_FIELDS)
} p2_body_def;
P2_RECORD_FUNCTIONS(p2_body_def, p2_default_body, P2_BODY_FIELDS)

/* Where a body is and how it moves. The rigid engine yields these, and a log keeps them. */
typedef struct p2_body_motion {
    int64_t body;     /* its serial number */
    p2_vec2 position; /* of the origin */
    float angle;
    p2_vec2 velocity; /* of the centre of mass */
    float omega;
    bool awake;
} p2_body_motion;

#define P2_FILTER_FIELDS(FIELD, MEMBER, RECORD)                                                    \
    FIELD(uint64_t, category, 1, .words = p2_mask_words,                                           \
          .help = "The 64 bits that say what it is.")                                              \
    FIELD(uint64_t, mask, UINT64_MAX, .words = p2_mask_words,                                      \
          .help = "The categories that it collides with.")                                         \
    FIELD(int32_t, group, 0, .help = "Equal and positive always collide; equal and negative never.")
typedef struct p2_filter {
    P2_MEMBERS(P2_FILTER_FIELDS)
} p2_filter;
P2_RECORD_FUNCTIONS(p2_filter, p2_default_filter, P2_FILTER_FIELDS)

#define P2_DEFAULT_FRICTION 0.2

#define P2_MATERIAL_FIELDS(FIELD, MEMBER, RECORD)                                                  \
    FIELD(float, density, 1, .traits = P2_NOT_NEGATIVE, .help = "Kilograms a square metre.")       \
    FIELD(float, friction, P2_DEFAULT_FRICTION, .traits = P2_NOT_NEGATIVE,                         \
          .help = "A pair uses the geometric mean.")                                               \
    FIELD(float, static_friction, 0, .key = P2_KEY_STATIC_FRICTION, .traits = P2_NOT_NEGATIVE,     \
          .fallback = "its friction",                                                              \
          .help = "Holds until the contact slides. It is never less than friction.")               \
    FIELD(float, restitution, 0, .traits = P2_NOT_NEGATIVE, .help = "A pair uses the larger.")     \
    FIELD(float, rolling_resistance, 0, .traits = P2_NOT_NEGATIVE,                                 \
          .help = "Brakes rolling by up to this * radius * normal force.")                         \
    FIELD(float, tangent_speed, 0, .help = "A conveyor's speed; positive is clockwise.")           \
    FIELD(bool, sensor, false, .help = "Reports overlaps and pushes nothing.")                     \
    RECORD(p2_filter, filter, p2_default_filter)
typedef struct p2_material {
    P2_MEMBERS(P2_MATERIAL_FIELDS)
} p2_material;
P2_RECORD_FUNCTIONS(p2_material, p2_default_material, P2_MATERIAL_FIELDS)

static inline float p2_static_friction(const p2_material *material) {
    return p2_max(material->static_friction, material->friction);
}

static inline bool p2_filters_collide(p2_filter a, p2_filter b) {
    bool by_group = (a.group == b.group) & (a.group != 0);
    bool by_masks = ((a.category & b.mask) != 0) & ((b.category & a.mask) != 0);
    return (by_group & (a.group > 0)) | (!by_group & by_masks);
}

#endif
