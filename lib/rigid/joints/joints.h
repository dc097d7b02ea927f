/* Joints as the solver sees them. It packs joints of one type that share no body into blocks of
 * P2_MAX_LANES, which last until bodies or joints come, go, move to other slots or are edited.
 *
 * A step calls `prepare` once, and then in each substep:
 *   soft:    integrate velocities, `push` x iterations, integrate positions, `relax` x iterations
 *   classic: integrate velocities, `push` x iterations, integrate positions, `correct` until done
 * Accumulated impulses are those of one substep. See `carry` in solver_bodies.h: a joint whose rows
 * have turned since it applied an impulse applies only the difference. */
#ifndef P2_RIGID_JOINTS_JOINTS_H
#define P2_RIGID_JOINTS_JOINTS_H

#include "base/simd.h"
#include "model/joint.h"
#include "rigid/solver_bodies.h"

#include <stddef.h>

enum {
    /* A and b. A gear has four: a and b of its joint a, then a and b of its joint b. */
    P2_MAX_JOINT_ENDS = 4,
    P2_JOINT_MEMORY_SIZE = 10
};

/* All that a joint carries from step to step. Packing and unpacking it changes no result. */
typedef struct p2_joint_memory {
    float values[P2_JOINT_MEMORY_SIZE];
} p2_joint_memory;

/* The world is a body at the origin. An end that cannot move has a slot of its own, with no inverse
 * mass. Two ends of a gear may share a slot. */
typedef struct p2_joint_end {
    int32_t slot;
    p2_vec2 local_center;
    p2_pose pose;
    p2_rotation rotation;
    p2_velocity velocity;
    p2_heft heft;
} p2_joint_end;

typedef struct p2_joint_view {
    const p2_joint_def *def;
    const p2_joint_def *geared[2]; /* a gear's joints */
    p2_joint_end ends[P2_MAX_JOINT_ENDS];
} p2_joint_view;

typedef struct p2_joint_reading {
    float position, speed;
    p2_vec2 force; /* on body b: the mean over the last step, as is the torque */
    float torque;
} p2_joint_reading;

/* The memory of a new joint: no impulses, and whatever it takes from how its bodies are placed. */
p2_joint_memory p2_joint_start(const p2_joint_view *joint);
/* After its definition has changed from `before`. */
void p2_joint_revise(const p2_joint_view *joint, const p2_joint_def *before,
                     p2_joint_memory *memory);
p2_joint_reading p2_joint_read(const p2_joint_view *joint, const p2_joint_memory *memory,
                               const p2_step_terms *terms);

/* In bytes, a multiple of 32. */
size_t p2_joint_block_size(p2_joint_type type);
/* Makes every lane a joint that does nothing, on a slot that is at rest and has no inverse mass. */
void p2_joint_block_clear(p2_joint_type type, void *block, int32_t idle_slot);
void p2_joint_pack(void *block, int lane, const p2_joint_view *joint, const p2_joint_memory *memory,
                   const p2_step_terms *terms);
void p2_joint_unpack(p2_joint_type type, const void *block, int lane, p2_joint_memory *memory);

/* Consecutive blocks of one type, to be solved in order. */
typedef struct p2_joint_run {
    p2_joint_type type;
    void *blocks;
    size_t block_count;
} p2_joint_run;

/* `first` is true in the first iteration of its kind in a substep. */
typedef void p2_joint_pass(const p2_joint_run *run, const p2_solver_bodies *bodies,
                           const p2_step_terms *terms, bool first);

typedef struct p2_joint_kernels {
    /* Reads the poses, and adds the warm start to `carry`. */
    void (*prepare)(const p2_joint_run *run, const p2_solver_bodies *bodies,
                    const p2_step_terms *terms);
    p2_joint_pass *push, *relax;
    /* Changes `travel` and `turned`, and leaves the rotation in `travel` right for the new angle.
     * Returns whether any joint was further out than its tolerance. */
    bool (*correct)(const p2_joint_run *run, const p2_solver_bodies *bodies,
                    const p2_step_terms *terms);
} p2_joint_kernels;

const p2_joint_kernels *p2_joint_kernels_for(p2_simd level);

#endif
