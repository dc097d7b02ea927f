/* Any group as one body: its rigid motion, and the forces and impulses that act on all of it. A
 * system lists its *active* groups, the rigid and the pushed, so that a step visits no others. */
#ifndef P2_PARTICLES_GROUP_MOTION_H
#define P2_PARTICLES_GROUP_MOTION_H

#include "particles/store.h"

/* The rigid motion with the group's momentum and angular momentum. */
p2_group_motion p2_motion_fit(const p2_system *system, p2_member_walk members);

/* Lists the group as active if it is rigid or being pushed. */
void p2_group_activate(p2_particles *particles, int32_t group);
/* At the end of a step: ends the forces, and keeps only the rigid groups that have particles. */
void p2_retire_groups(const p2_substep *step);
/* Applies one particle step's share of the forces on the system's active groups. */
void p2_apply_group_forces(const p2_substep *step);

static inline bool p2_is_free_and_rigid(uint32_t flags) {
    return (flags & (P2_PARTICLE_RIGID | P2_PARTICLE_WALL)) == P2_PARTICLE_RIGID;
}

static inline p2_vec2 p2_motion_arm_to(const p2_group_motion *motion, p2_vec2 point) {
    return (p2_vec2){(float)(point.x - motion->x), (float)(point.y - motion->y)};
}

static inline p2_vec2 p2_motion_velocity_at(const p2_group_motion *motion, p2_vec2 arm) {
    return (p2_vec2){(float)(motion->vx - motion->omega * arm.y),
                     (float)(motion->vy + motion->omega * arm.x)};
}

static inline void p2_motion_push(p2_group_motion *motion, float particle_mass, p2_wrench push) {
    motion->vx += push.linear.x / (particle_mass * motion->count);
    motion->vy += push.linear.y / (particle_mass * motion->count);
    motion->omega += motion->inertia > 0 ? push.angular / (particle_mass * motion->inertia) : 0;
}

#endif
