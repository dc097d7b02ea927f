/* An entry of `fields`, compiled: a formula, what it reads, and where its results are. */
#ifndef P2_SCENE_FORCE_FIELD_H
#define P2_SCENE_FORCE_FIELD_H

#include "scene/formula.h"
#include "scene/objects.h"

/* What a field can read of a body at any moment. A particle has those up to its speed, and its
 * serial number. */
typedef enum p2_body_value {
    P2_BODY_X,
    P2_BODY_Y,
    P2_BODY_VX,
    P2_BODY_VY,
    P2_BODY_SPEED,
    P2_BODY_SERIAL,
    P2_BODY_CX,
    P2_BODY_CY,
    P2_BODY_ANGLE,
    P2_BODY_OMEGA,
    P2_BODY_MASS,
    P2_BODY_INERTIA,
    P2_BODY_VALUE_COUNT
} p2_body_value;

typedef enum p2_field_input_kind {
    P2_FIELD_READS_TIME,
    P2_FIELD_READS_FRAME,
    P2_FIELD_READS_DISTANCE,
    P2_FIELD_READS_BODY,
    P2_FIELD_READS_JOINT, /* its position, or with P2_BODY_SPEED its speed */
    P2_FIELD_READS_HELD   /* a term such as a probe, which keeps its value through a step */
} p2_field_input_kind;

typedef struct p2_field_input {
    p2_field_input_kind kind;
    int32_t instruction;
    int role; /* a p2_role, or P2_NONE if it is the same for all items */
    p2_body_value value;
    p2_reference object; /* the body or joint, if it is read by name */
    const p2_expression *expression;
    const p2_term *term;
} p2_field_input;

typedef enum p2_field_result {
    P2_FIELD_FORCE_X,
    P2_FIELD_FORCE_Y,
    P2_FIELD_ACCELERATION_X,
    P2_FIELD_ACCELERATION_Y,
    P2_FIELD_POINT_X,
    P2_FIELD_POINT_Y,
    P2_FIELD_TORQUE,
    P2_FIELD_PULL,
    P2_FIELD_RESULT_COUNT
} p2_field_result;

typedef struct p2_force_field {
    int64_t from, until; /* the frames at which its first and last steps start */
    bool between;        /* the two targets; otherwise on each of the first */
    p2_reference targets[2];
    bool on_bodies, on_particles;
    double within; /* may be infinite */
    p2_formula formula;
    const p2_field_input *inputs;
    size_t input_count;
    int32_t results[P2_FIELD_RESULT_COUNT]; /* instructions, or P2_NONE for what is not given */
    struct p2_closure *closure;
} p2_force_field;

#endif
