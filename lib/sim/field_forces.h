/* Runs the formulas of fields for the engines, on the bodies and groups that fields.h has found. */
#ifndef P2_SIM_FIELD_FORCES_H
#define P2_SIM_FIELD_FORCES_H

#include "rigid/fields.h"
#include "sim/field_joints.h"
#include "sim/near_pairs.h"
#include "sim/space.h"

typedef struct p2_field_reading {
    double values[P2_BODY_VALUE_COUNT];
    p2_point local_center;
    bool is_exact; /* the solver is the precise one */
    bool active, dynamic;
} p2_field_reading;

/* One field in the present step. */
typedef struct p2_field_state {
    p2_field_members sides[2];
    p2_byte_array groups; /* by id: whether it acts on that group; empty if on none */
    /* For each input: a named body's or joint's place, or P2_NONE; or where its values start in
     * `held`. */
    p2_int_array sources;
    P2_ARRAY(double) held;
    P2_ARRAY(p2_field_joint) joints;
    p2_near_pairs near;
} p2_field_state;

/* The first result that was not finite. Such a result pushes nothing. */
typedef struct p2_field_fault {
    bool happened;
    bool is_missing; /* it read something that does not exist */
    p2_place place;
    p2_error error;
} p2_field_fault;

/* Zeroed, it is ready. */
typedef struct p2_fields {
    p2_space *space;
    int64_t frame;                   /* at which the step starts */
    P2_ARRAY(p2_field_state) states; /* as the instance's fields */
    /* All that they read or push, by place. */
    P2_ARRAY(p2_field_body) bodies;
    P2_ARRAY(p2_field_reading) readings;
    p2_int_array places; /* by id; valid only where that place has the id */
    p2_field_fault fault;

    /* Scratch memory. */
    p2_handle_array handles;
    P2_ARRAY(p2_register) registers;
} p2_fields;

/* The engines' callbacks, whose context is a p2_fields. `share` is how far the step has come,
 * from 0 to 1. */
void p2_push_field_bodies(void *context, double share);
p2_particle_field p2_accelerate_field_particles;

#endif
