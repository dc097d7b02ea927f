/* The plain definition of a joint, shared by scenes and the engine. Anchors and axes are local and
 * every default is filled in. Each type reads only its own fields. */
#ifndef P2_MODEL_JOINT_H
#define P2_MODEL_JOINT_H

#include "base/maths.h"
#include "model/body.h"

/* What a type of joint has. These decide its scene keys, with their defaults and checks. */
typedef enum p2_joint_trait {
    P2_HAS_BODIES = 1 << 0,
    P2_HAS_JOINTS = 1 << 1, /* it couples two joints that have a gear's coordinate */
    P2_HAS_GEAR_COORDINATE = 1 << 2,
    P2_HAS_ANCHORS = 1 << 3,
    P2_HAS_AXIS = 1 << 4,
    P2_HAS_REFERENCE_ANGLE = 1 << 5,
    P2_HAS_LINEAR_SPRING = 1 << 6, /* on its coordinate, as its limit is */
    P2_HAS_ANGULAR_SPRING = 1 << 7,
    P2_HAS_LINEAR_MOTOR = 1 << 8, /* and a limit */
    P2_HAS_ANGULAR_MOTOR = 1 << 9,
    P2_HAS_LENGTH = 1 << 10,
    P2_HAS_MAX_LENGTH = 1 << 11,
    P2_HAS_RATIO = 1 << 12,
    P2_HAS_GROUNDS = 1 << 13,
    P2_HAS_TARGET = 1 << 14,
    P2_HAS_GRIP = 1 << 15, /* `max_force` and `max_torque` */
    P2_HAS_OFFSETS = 1 << 16,
    P2_HAS_TEETH = 1 << 17,
    P2_HAS_ANCHOR_SPRING = 1 << 18, /* `linear_spring` */
    /* Sets of them. */
    P2_ANCHORED = P2_HAS_BODIES | P2_HAS_ANCHORS,
    P2_FRAMED = P2_ANCHORED | P2_HAS_REFERENCE_ANGLE,
    P2_SLIDES = P2_HAS_LINEAR_SPRING | P2_HAS_LINEAR_MOTOR,
    P2_TURNS = P2_HAS_ANGULAR_SPRING | P2_HAS_ANGULAR_MOTOR,
    P2_ANY_SPRING = P2_HAS_LINEAR_SPRING | P2_HAS_ANGULAR_SPRING,
    P2_ANY_MOTOR = P2_HAS_LINEAR_MOTOR | P2_HAS_ANGULAR_MOTOR
} p2_joint_trait;

typedef enum p2_joint_drawing {
    P2_DRAWN_AS_PIN,  /* with a strut to each body's centre */
    P2_DRAWN_AS_LINE, /* between its anchors */
    P2_DRAWN_OVER_GROUNDS,
    P2_DRAWN_TO_TARGET,
    P2_DRAWN_FAINTLY /* between the bodies' origins */
} p2_joint_drawing;

/* Each has a file of its name in lib/rigid/joints. Logs and checkpoints store a row's number, so a
 * new one goes last. */
#define P2_JOINT_TYPES(JOINT_TYPE)                                                                 \
    JOINT_TYPE(REVOLUTE, revolute, AS_PIN, P2_FRAMED | P2_TURNS | P2_HAS_GEAR_COORDINATE)          \
    JOINT_TYPE(PRISMATIC, prismatic, AS_PIN,                                                       \
               P2_FRAMED | P2_HAS_AXIS | P2_SLIDES | P2_HAS_GEAR_COORDINATE)                       \
    JOINT_TYPE(WHEEL, wheel, AS_PIN,                                                               \
               P2_FRAMED | P2_HAS_AXIS | P2_HAS_LINEAR_SPRING | P2_HAS_ANGULAR_MOTOR)              \
    JOINT_TYPE(DISTANCE, distance, AS_LINE, P2_ANCHORED | P2_HAS_LENGTH | P2_SLIDES)               \
    JOINT_TYPE(ROPE, rope, AS_LINE, P2_ANCHORED | P2_HAS_MAX_LENGTH)                               \
    JOINT_TYPE(WELD, weld, AS_PIN, P2_FRAMED | P2_HAS_ANGULAR_SPRING | P2_HAS_ANCHOR_SPRING)       \
    JOINT_TYPE(PULLEY, pulley, OVER_GROUNDS, P2_ANCHORED | P2_HAS_GROUNDS | P2_HAS_RATIO)          \
    JOINT_TYPE(GEAR, gear, FAINTLY, P2_HAS_JOINTS | P2_HAS_RATIO)                                  \
    JOINT_TYPE(MOUSE, mouse, TO_TARGET, P2_ANCHORED | P2_HAS_TARGET)                               \
    JOINT_TYPE(FRICTION, friction, AS_PIN, P2_ANCHORED | P2_HAS_GRIP)                              \
    JOINT_TYPE(MOTOR, motor, FAINTLY, P2_HAS_BODIES | P2_HAS_GRIP | P2_HAS_OFFSETS)                \
    JOINT_TYPE(ANGULAR, angular, FAINTLY, P2_FRAMED | P2_TURNS | P2_HAS_RATIO)                     \
    JOINT_TYPE(RATCHET, ratchet, FAINTLY, P2_FRAMED | P2_HAS_TEETH)

#define P2_JOINT_NUMBER(id, ...) P2_JOINT_##id,
#define P2_JOINT_NAME(id, name, ...) #name,
#define P2_JOINT_DRAWING(id, name, drawing, traits) P2_DRAWN_##drawing,
#define P2_JOINT_TRAITS(id, name, drawing, traits) traits,

typedef enum p2_joint_type {
    P2_JOINT_TYPES(P2_JOINT_NUMBER) P2_JOINT_TYPE_COUNT
} p2_joint_type;

/* Whether it has any of these traits. */
static inline bool p2_joint_has(p2_joint_type type, uint32_t traits) {
    static const uint32_t all[] = {P2_JOINT_TYPES(P2_JOINT_TRAITS)};
    return (all[type] & traits) != 0;
}

#define P2_LIMIT_FIELDS(FIELD, MEMBER, RECORD)                                                     \
    MEMBER(bool, enabled, false)                                                                   \
    MEMBER(float, low, 0) /* either end may be infinite */                                         \
    MEMBER(float, high, 0)
typedef struct p2_limit {
    P2_MEMBERS(P2_LIMIT_FIELDS)
} p2_limit;
P2_RECORD_FUNCTIONS(p2_limit, p2_default_limit, P2_LIMIT_FIELDS)

#define P2_MOTOR_FIELDS(FIELD, MEMBER, RECORD)                                                     \
    MEMBER(bool, enabled, false)                                                                   \
    FIELD(float, speed, 0, .help = "The speed of the joint's coordinate that it aims at.")         \
    MEMBER(float, max_effort, 0) /* `max_force` or `max_torque` */
typedef struct p2_motor {
    P2_MEMBERS(P2_MOTOR_FIELDS)
} p2_motor;
P2_RECORD_FUNCTIONS(p2_motor, p2_default_motor, P2_MOTOR_FIELDS)

/* Of `hertz` and `stiffness` at least one is 0, and likewise of `damping_ratio` and `damping`. */
#define P2_SPRING_FIELDS(FIELD, MEMBER, RECORD)                                                    \
    MEMBER(bool, enabled, false)                                                                   \
    FIELD(float, hertz, 0, .key = P2_KEY_HERTZ, .traits = P2_NOT_NEGATIVE | P2_NO_DEFAULT,         \
          .help = "The natural frequency, with the joint's effective mass.")                       \
    FIELD(float, stiffness, 0, .key = P2_KEY_STIFFNESS, .traits = P2_NOT_NEGATIVE | P2_NO_DEFAULT, \
          .help = "N/m, or N m a radian, in place of hertz.")                                      \
    FIELD(float, damping_ratio, 0, .key = P2_KEY_DAMPING_RATIO, .traits = P2_NOT_NEGATIVE,         \
          .help = "1 is critical damping.")                                                        \
    FIELD(float, damping, 0, .key = P2_KEY_DAMPING, .traits = P2_NOT_NEGATIVE,                     \
          .help = "N s/m, or N m s a radian, in place of damping_ratio.")                          \
    MEMBER(float, target, 0)            /* the coordinate at rest */                               \
    MEMBER(float, max_effort, INFINITY) /* bounds the spring and its damper together */
typedef struct p2_spring {
    P2_MEMBERS(P2_SPRING_FIELDS)
} p2_spring;
P2_RECORD_FUNCTIONS(p2_spring, p2_default_spring, P2_SPRING_FIELDS)

/* A weld whose spring does not act is rigid. */
static inline bool p2_spring_acts(p2_spring spring) {
    return spring.enabled && (spring.hertz > 0 || spring.stiffness > 0 || spring.damping > 0);
}

typedef struct p2_spring_law {
    double stiffness, damping;
} p2_spring_law;

/* k = m w^2 and c = 2 zeta sqrt(k m), where they are not given as such. */
static inline p2_spring_law p2_spring_constants(p2_spring spring, double effective_mass) {
    double omega = 2 * P2_PI * P2_EXACT(spring, hertz);
    double stiffness = P2_EXACT(spring, stiffness) + effective_mass * omega * omega;
    return (p2_spring_law){stiffness,
                           P2_EXACT(spring, damping) + 2 * P2_EXACT(spring, damping_ratio) *
                                                           sqrt(stiffness * effective_mass)};
}

#define P2_DEFAULT_CORRECTION 0.3

#define P2_JOINT_FIELDS(FIELD, MEMBER, RECORD)                                                     \
    MEMBER(p2_joint_type, type, 0)                                                                 \
    MEMBER(int32_t, body_a, P2_NONE) /* an id, or P2_NONE for the world */                         \
    MEMBER(int32_t, body_b, P2_NONE)                                                               \
    MEMBER(int32_t, joint_a, P2_NONE) /* a gear's */                                               \
    MEMBER(int32_t, joint_b, P2_NONE)                                                              \
    FIELD(p2_vec2, local_anchor_a, 0, .key = P2_KEY_LOCAL_ANCHOR_A, .needs = P2_HAS_ANCHORS,       \
          .traits = P2_NO_DEFAULT, .help = "Body a's anchor, in its frame.")                       \
    FIELD(p2_vec2, local_anchor_b, 0, .key = P2_KEY_LOCAL_ANCHOR_B, .needs = P2_HAS_ANCHORS,       \
          .traits = P2_NO_DEFAULT, .help = "Body b's anchor, in its frame.")                       \
    FIELD(p2_vec2, local_axis, .x = 1, .key = P2_KEY_LOCAL_AXIS, .needs = P2_HAS_AXIS,             \
          .traits = P2_NO_DEFAULT, .fallback = "[1, 0]",                                           \
          .help = "The direction of sliding, in a's frame.")                                       \
    FIELD(float, reference_angle, 0, .key = P2_KEY_REFERENCE_ANGLE,                                \
          .needs = P2_HAS_REFERENCE_ANGLE, .traits = P2_NO_DEFAULT,                                \
          .help = "The relative angle that counts as 0; by default, as placed.")                   \
    RECORD(p2_limit, limit, p2_default_limit)                                                      \
    RECORD(p2_motor, motor, p2_default_motor)                                                      \
    RECORD(p2_spring, spring, p2_default_spring)                                                   \
    RECORD(p2_spring, linear_spring, p2_default_spring) /* between a weld's anchors */             \
    FIELD(float, limit_restitution, 0, .needs = P2_ANY_MOTOR | P2_HAS_MAX_LENGTH,                  \
          .traits = P2_NOT_NEGATIVE, .most = 1,                                                    \
          .help = "The share of its speed with which it comes back from a limit.")                 \
    FIELD(float, length, 0, .key = P2_KEY_LENGTH, .needs = P2_HAS_LENGTH,                          \
          .traits = P2_NOT_NEGATIVE | P2_NO_DEFAULT,                                               \
          .help = "Between the anchors; by default, as placed.") /* also a rope's `max_length` */  \
    FIELD(float, ratio, 1, .key = P2_KEY_RATIO, .needs = P2_HAS_RATIO,                             \
          .help = "Of a pulley, a gear or a rigid angular joint.")                                 \
    FIELD(p2_vec2, ground_a, 0, .key = P2_KEY_GROUND_A, .needs = P2_HAS_GROUNDS,                   \
          .traits = P2_IS_POINT | P2_NO_DEFAULT,                                                   \
          .help = "The world point that body a hangs from.")                                       \
    FIELD(p2_vec2, ground_b, 0, .key = P2_KEY_GROUND_B, .needs = P2_HAS_GROUNDS,                   \
          .traits = P2_IS_POINT | P2_NO_DEFAULT,                                                   \
          .help = "The world point that body b hangs from.")                                       \
    FIELD(bool, slack, false, .needs = P2_HAS_GROUNDS, .help = "True: the rope cannot push.")      \
    FIELD(p2_vec2, target, 0, .key = P2_KEY_TARGET, .needs = P2_HAS_TARGET,                        \
          .traits = P2_IS_POINT | P2_NO_DEFAULT,                                                   \
          .help = "The world point that b's anchor is pulled to.")                                 \
    FIELD(float, max_force, 0, .key = P2_KEY_MAX_FORCE, .needs = P2_HAS_TARGET | P2_HAS_GRIP,      \
          .traits = P2_ZERO_TO_INFINITY | P2_NO_DEFAULT,                                           \
          .help = "The most force that the joint applies.")                                        \
    FIELD(float, max_torque, 0, .key = P2_KEY_MAX_TORQUE, .needs = P2_HAS_GRIP,                    \
          .traits = P2_ZERO_TO_INFINITY, .fallback = "0, or 1 for a motor joint",                  \
          .help = "The most torque that the joint applies.")                                       \
    FIELD(p2_vec2, linear_offset, 0, .key = P2_KEY_LINEAR_OFFSET, .needs = P2_HAS_OFFSETS,         \
          .traits = P2_NO_DEFAULT,                                                                 \
          .help = "Where b's origin is driven to, in a's frame; by default, as placed.")           \
    FIELD(float, angular_offset, 0, .key = P2_KEY_ANGULAR_OFFSET, .needs = P2_HAS_OFFSETS,         \
          .traits = P2_NO_DEFAULT, .help = "The relative angle driven to; by default, as placed.") \
    FIELD(float, correction_factor, P2_DEFAULT_CORRECTION, .needs = P2_HAS_OFFSETS,                \
          .traits = P2_NOT_NEGATIVE, .most = 1,                                                    \
          .help = "The share of the error corrected in a step.")                                   \
    FIELD(float, step, 0, .key = P2_KEY_STEP, .needs = P2_HAS_TEETH, .traits = P2_NO_DEFAULT,      \
          .help = "The angle between teeth; its sign is the free direction.")                      \
    FIELD(float, phase, 0, .needs = P2_HAS_TEETH, .help = "The angle of one tooth.")               \
    FIELD(bool, collide_connected, false, .help = "Whether the two bodies still collide.")         \
    FIELD(float, break_force, INFINITY, .traits = P2_ZERO_TO_INFINITY,                             \
          .help = "A greater force destroys the joint.")                                           \
    FIELD(float, break_torque, INFINITY, .traits = P2_ZERO_TO_INFINITY,                            \
          .help = "A greater torque destroys the joint.")
typedef struct p2_joint_def {
    P2_MEMBERS(P2_JOINT_FIELDS)
} p2_joint_def;
P2_RECORD_FUNCTIONS(p2_joint_def, p2_blank_joint, P2_JOINT_FIELDS)

/* What a joint has where neither the scene nor the bodies' places say anything. */
static inline p2_joint_def p2_default_joint(p2_joint_type type) {
    p2_joint_def def = p2_blank_joint();
    def.type = type;
    def.max_force = def.max_torque = p2_joint_has(type, P2_HAS_OFFSETS) ? 1 : 0;
    return def;
}

#endif
