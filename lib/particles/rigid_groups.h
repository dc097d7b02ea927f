/* Keeps rigid groups in shape. Their particles are placed from a pose, so they never deform, and
 * each group meets fixtures as one body. */
#ifndef P2_PARTICLES_RIGID_GROUPS_H
#define P2_PARTICLES_RIGID_GROUPS_H

#include "particles/state.h"

/* Sets the velocities in `now` and the positions in `next` of their particles, and stops bodies at
 * wall particles. */
void p2_move_rigid_groups(const p2_substep *step);

static inline p2_vec2 p2_pose_to_local(const p2_group_pose *pose, p2_vec2 point) {
    double x = point.x - pose->x;
    double y = point.y - pose->y;
    return (p2_vec2){(float)(pose->cosine * x + pose->sine * y),
                     (float)(pose->cosine * y - pose->sine * x)};
}

#endif
