/* Groups as whole bodies: pushing any group, and keeping a rigid one in shape. A rigid group's
 * particles are placed from its pose, so it never deforms, and it meets fixtures as one body. */
#ifndef P2_PARTICLES_RIGID_GROUPS_H
#define P2_PARTICLES_RIGID_GROUPS_H

#include "particles/state.h"

/* Lists the group as active if it is rigid or being pushed. */
void p2_group_activate(p2_particles *particles, int32_t group);
/* At the end of a step: ends the forces, and keeps only the rigid groups that have particles. */
void p2_retire_groups(const p2_substep *step);
/* Applies one particle step's share of the forces on the system's active groups. */
void p2_apply_group_forces(const p2_substep *step);
/* Sets the velocities in `now` and the positions in `next` of the rigid ones, and stops
 * bodies at wall particles. */
void p2_move_rigid_groups(const p2_substep *step);

static inline p2_vec2 p2_pose_to_local(const p2_group_pose *pose, p2_vec2 point) {
    double x = point.x - pose->x;
    double y = point.y - pose->y;
    return (p2_vec2){(float)(pose->cosine * x + pose->sine * y),
                     (float)(pose->cosine * y - pose->sine * x)};
}

#endif
