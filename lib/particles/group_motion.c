#include "particles/group_motion.h"

#include "particles/readouts.h"
#include "particles/surroundings.h"

p2_group_motion p2_motion_fit(const p2_system *system, p2_member_walk members) {
    p2_group_motion motion = {0};
    p2_member_walk walk = members;
    for (int32_t i = p2_next_member(&walk); i != P2_NONE; i = p2_next_member(&walk)) {
        motion.x += system->now.x[i];
        motion.y += system->now.y[i];
        motion.vx += system->now.vx[i];
        motion.vy += system->now.vy[i];
        motion.count++;
    }
    if (motion.count == 0) {
        return motion;
    }
    motion.x /= motion.count;
    motion.y /= motion.count;
    motion.vx /= motion.count;
    motion.vy /= motion.count;
    double angular_momentum = 0;
    double furthest = 0;
    walk = members;
    for (int32_t i = p2_next_member(&walk); i != P2_NONE; i = p2_next_member(&walk)) {
        double x = system->now.x[i] - motion.x;
        double y = system->now.y[i] - motion.y;
        angular_momentum += x * system->now.vy[i] - y * system->now.vx[i];
        motion.inertia += x * x + y * y;
        furthest = x * x + y * y > furthest ? x * x + y * y : furthest;
    }
    motion.reach = sqrt(furthest);
    motion.omega = motion.inertia > 0 ? angular_momentum / motion.inertia : 0;
    return motion;
}

/* ---- The active groups ---- */

void p2_group_activate(p2_particles *particles, int32_t group) {
    p2_group *members = &particles->groups.items[group];
    p2_system *system = p2_system_of(particles, members);
    if (!members->active &&
        (p2_is_free_and_rigid(members->flags) || !p2_wrench_is_zero(members->force))) {
        members->active = true;
        members->next_active = system->first_active;
        system->first_active = group;
    }
}

void p2_retire_groups(const p2_substep *step) {
    for (int32_t *link = &step->system->first_active; *link != P2_NONE;) {
        p2_group *group = &step->particles->groups.items[*link];
        group->force = (p2_wrench){{0, 0}, 0};
        group->active = p2_is_free_and_rigid(group->flags) && group->motion.count > 0;
        if (group->active) {
            link = &group->next_active;
        } else {
            *link = group->next_active;
        }
    }
}

/* ---- Pushing ---- */

void p2_group_apply_impulse(p2_particles *particles, int32_t group, p2_vec2 impulse,
                            float angular) {
    const p2_system *system = &particles->systems.items[particles->groups.items[group].system];
    p2_member_walk walk = p2_walk_members(particles, group);
    p2_group_motion change = p2_motion_fit(system, walk);
    if (change.count == 0 || (particles->groups.items[group].flags & P2_PARTICLE_WALL)) {
        return;
    }
    change.vx = change.vy = change.omega = 0;
    p2_motion_push(&change, system->mass * particles->groups.items[group].relative_mass,
                   (p2_wrench){impulse, angular});
    for (int32_t i = p2_next_member(&walk); i != P2_NONE; i = p2_next_member(&walk)) {
        p2_add_velocity(
            &system->now, i, 1,
            p2_motion_velocity_at(&change, p2_motion_arm_to(&change, p2_position_at(system, i))));
    }
    particles->revision++;
}

void p2_group_apply_force(p2_particles *particles, int32_t group, p2_vec2 force, float torque) {
    p2_wrench *total = &particles->groups.items[group].force;
    *total = p2_wrench_add(*total, 1, (p2_wrench){force, torque});
    p2_group_activate(particles, group);
}

void p2_apply_group_forces(const p2_substep *step) {
    const p2_group *groups = step->particles->groups.items;
    for (int32_t i = step->system->first_active; i != P2_NONE; i = groups[i].next_active) {
        p2_wrench force = groups[i].force;
        if (!p2_wrench_is_zero(force)) {
            double begun = p2_begin_work(step->particles);
            p2_group_apply_impulse(step->particles, i, p2_scale(step->h, force.linear),
                                   step->h * force.angular);
            p2_end_work(step->particles, begun);
        }
    }
}
