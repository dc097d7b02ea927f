/* A joint with its bodies as they are now, and the runs of blocks that the kernels work on. */
#ifndef P2_RIGID_JOINTS_VIEW_H
#define P2_RIGID_JOINTS_VIEW_H

#include "base/simd.h"
#include "model/joint.h"
#include "rigid/solver_bodies.h"

#include <stddef.h>

/* A and b. A gear has four: a and b of its joint a, then a and b of its joint b. */
enum {
    P2_MAX_JOINT_ENDS = 4
};

/* The world is a body at the origin. An end that cannot move has a slot of its own, with no inverse
 * mass. Two ends of a gear may share a slot. */
typedef struct p2_joint_end {
    int32_t slot;
    p2_vec2 local_center;
    p2_pose pose;
    p2_rotation rotation;
    p2_velocity velocity;
    p2_inverse_mass inverse_mass;
} p2_joint_end;

typedef struct p2_joint_view {
    const p2_joint_def *def;
    const p2_joint_def *geared[2]; /* a gear's joints */
    p2_joint_end ends[P2_MAX_JOINT_ENDS];
} p2_joint_view;

/* The zero of the coordinate of one of a gear's joints. */
static inline double p2_geared_reference(const p2_joint_def *geared) {
    return geared->type == P2_JOINT_REVOLUTE ? (double)geared->reference_angle : 0;
}

/* A motor that runs at less than this share of its speed has stalled. */
#define P2_STALLED_SHARE 0.5F

/* Joints are packed by type, except that a weld with a linear spring has kernels of its own. */
#define P2_SPRUNG_WELD P2_JOINT_TYPE_COUNT
#define P2_PACKED_TYPE_COUNT (P2_JOINT_TYPE_COUNT + 1)

static inline p2_joint_type p2_packed_type(const p2_joint_def *def) {
    return p2_spring_acts(def->linear_spring) ? P2_SPRUNG_WELD : def->type;
}

/* Consecutive blocks of one type, to be solved in order. */
typedef struct p2_joint_run {
    p2_joint_type type;
    void *blocks;
    size_t block_count;
} p2_joint_run;

/* `first` is true in the first iteration of its kind in a substep. */
typedef void p2_joint_pass(const p2_joint_run *run, const p2_solver_bodies *bodies,
                           const p2_time_step *step, bool first);

typedef struct p2_joint_kernels {
    /* Reads the poses, and adds the warm start to `carry`. */
    void (*prepare)(const p2_joint_run *run, const p2_solver_bodies *bodies,
                    const p2_time_step *step);
    p2_joint_pass *solve_velocities, *relax;
    /* Changes `travel` and `turned`, and leaves the rotation in `travel` right for the new angle.
     * Returns whether any joint was further out than its tolerance. */
    bool (*correct)(const p2_joint_run *run, const p2_solver_bodies *bodies,
                    const p2_time_step *step);
} p2_joint_kernels;

#endif
