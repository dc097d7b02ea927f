/* Joints as the solver sees them. It packs joints of one type that share no body into blocks of
 * P2_BLOCK_LANES, which last until bodies or joints come, go, move to other slots or are edited.
 *
 * A step calls `prepare` once, and then in each substep:
 *   soft:    integrate velocities, solve x iterations, integrate positions, relax x iterations
 *   classic: integrate velocities, solve x iterations, integrate positions, correct until done
 * Accumulated impulses are those of one substep. See `carry` in solver_bodies.h: a joint whose rows
 * have turned since it applied an impulse applies only the difference. */
#ifndef P2_RIGID_JOINTS_JOINTS_H
#define P2_RIGID_JOINTS_JOINTS_H

#include "rigid/joints/view.h"

enum {
    P2_JOINT_MEMORY_SIZE = 10
};

/* All that a joint carries from step to step. Packing and unpacking it changes no result. */
typedef struct p2_joint_memory {
    float values[P2_JOINT_MEMORY_SIZE];
} p2_joint_memory;

typedef struct p2_joint_reading {
    float position, speed;
    p2_vec2 force; /* on body b: the mean over the last step, as is the torque */
    float torque;
} p2_joint_reading;

/* The memory of a new joint: no impulses, and whatever it takes from how its bodies are placed. */
p2_joint_memory p2_joint_start(const p2_joint_view *joint);
/* After its definition has changed from `before`. */
void p2_joint_revise(const p2_joint_def *def, const p2_joint_def *before, p2_joint_memory *memory);
/* Some types, such as a gear, also remember a constant that follows from their bodies' poses. */
bool p2_joint_keeps_constant(p2_joint_type type);
void p2_joint_revise_constant(const p2_joint_view *joint, const p2_joint_def *before,
                              p2_joint_memory *memory);
/* Its own coordinate, which for an angle may be of many turns. */
double p2_joint_coordinate(const p2_joint_view *joint);
p2_joint_reading p2_joint_read(const p2_joint_view *joint, const p2_joint_memory *memory,
                               const p2_time_step *step);

/* Makes it read as this impulse and couple over the step. Its other impulses must be set first. */
void p2_joint_set_reaction(const p2_joint_def *def, p2_joint_memory *memory, p2_vec2 impulse,
                           float couple);

/* The inverse masses with which its spring, and a weld's linear spring, have their frequencies. */
typedef struct p2_spring_mobility {
    float coordinate, anchors;
} p2_spring_mobility;

p2_spring_mobility p2_joint_spring_mobility(const p2_joint_view *joint,
                                            const p2_joint_memory *memory,
                                            const p2_time_step *step);

/* In bytes, a multiple of 32. */
size_t p2_joint_block_size(p2_joint_type type);
/* Makes every lane a joint that does nothing, on a slot that is at rest and has no inverse mass. */
void p2_joint_block_clear(p2_joint_type type, void *block, int32_t idle_slot);
void p2_joint_pack(void *block, int lane, const p2_joint_view *joint, const p2_joint_memory *memory,
                   const p2_time_step *step);
/* For an end that is to move as if it had another mass. Springs keep their stiffness. */
void p2_joint_set_end_mass(void *block, int lane, int end, p2_inverse_mass inverse_mass);
void p2_joint_unpack(p2_joint_type type, const void *block, int lane, p2_joint_memory *memory);

/* Makes a lane do nothing until it is packed again. */
void p2_joint_silence(p2_joint_type type, void *block, int lane);
/* What held a hinge or a wheel in the last substep. */
p2_vec2 p2_joint_held_impulse(p2_joint_type type, const void *block, int lane);

const p2_joint_kernels *p2_joint_kernels_for(p2_simd level);

#endif
