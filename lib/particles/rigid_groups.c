#include "particles/rigid_groups.h"

#include "base/maths.h"
#include "particles/store.h"
#include "particles/surroundings.h"

enum {
    CONTACT_SWEEPS = 8
};

static bool is_free_and_rigid(uint32_t flags) {
    return (flags & (P2_PARTICLE_RIGID | P2_PARTICLE_WALL)) == P2_PARTICLE_RIGID;
}

static p2_vec2 arm_to(const p2_group_motion *motion, p2_vec2 point) {
    return (p2_vec2){(float)(point.x - motion->x), (float)(point.y - motion->y)};
}

static p2_vec2 velocity_at(const p2_group_motion *motion, p2_vec2 arm) {
    return (p2_vec2){(float)(motion->vx - motion->omega * arm.y),
                     (float)(motion->vy + motion->omega * arm.x)};
}

/* The rigid motion with the group's momentum and angular momentum. */
static p2_group_motion fit_motion(const p2_system *system, p2_member_walk members) {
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
    double turning = 0;
    walk = members;
    for (int32_t i = p2_next_member(&walk); i != P2_NONE; i = p2_next_member(&walk)) {
        double x = system->now.x[i] - motion.x;
        double y = system->now.y[i] - motion.y;
        turning += x * system->now.vy[i] - y * system->now.vx[i];
        motion.spread += x * x + y * y;
    }
    motion.omega = motion.spread > 0 ? turning / motion.spread : 0;
    return motion;
}

static void push_motion(p2_group_motion *motion, float particle_mass, p2_push push) {
    motion->vx += push.linear.x / (particle_mass * motion->count);
    motion->vy += push.linear.y / (particle_mass * motion->count);
    motion->omega += motion->spread > 0 ? push.angular / (particle_mass * motion->spread) : 0;
}

/* ---- The active groups ---- */

void p2_group_activate(p2_particles *particles, int32_t group) {
    p2_group *members = &particles->groups.items[group];
    p2_system *system = &particles->systems.items[members->system];
    if (!members->active &&
        (is_free_and_rigid(members->flags) || !p2_push_is_zero(members->force))) {
        members->active = true;
        members->next_active = system->first_active;
        system->first_active = group;
    }
}

void p2_retire_groups(const p2_substep *step) {
    for (int32_t *link = &step->system->first_active; *link != P2_NONE;) {
        p2_group *group = &step->particles->groups.items[*link];
        group->force = (p2_push){{0, 0}, 0};
        group->active = is_free_and_rigid(group->flags) && group->motion.count > 0;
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
    p2_group_motion change = fit_motion(system, walk);
    if (change.count == 0 || (particles->groups.items[group].flags & P2_PARTICLE_WALL)) {
        return;
    }
    change.vx = change.vy = change.omega = 0;
    push_motion(&change, system->mass, (p2_push){impulse, angular});
    for (int32_t i = p2_next_member(&walk); i != P2_NONE; i = p2_next_member(&walk)) {
        p2_add_velocity(&system->now, i, 1,
                        velocity_at(&change, arm_to(&change, p2_position_at(system, i))));
    }
    particles->revision++;
}

void p2_group_apply_force(p2_particles *particles, int32_t group, p2_vec2 force, float torque) {
    p2_push *total = &particles->groups.items[group].force;
    *total = p2_push_add(*total, 1, (p2_push){force, torque});
    p2_group_activate(particles, group);
}

void p2_apply_group_forces(const p2_substep *step) {
    const p2_group *groups = step->particles->groups.items;
    for (int32_t i = step->system->first_active; i != P2_NONE; i = groups[i].next_active) {
        p2_push force = groups[i].force;
        if (!p2_push_is_zero(force)) {
            p2_group_apply_impulse(step->particles, i, p2_scale(step->h, force.linear),
                                   step->h * force.angular);
        }
    }
}

/* ---- Rigid groups ---- */

/* Keeps one particle from coming nearer than the skin, by an impulse on its whole group. */
static void solve_contact(const p2_substep *step, p2_approach *approach) {
    const p2_surroundings *around = &step->particles->surroundings;
    const p2_obstacle *obstacle = &around->obstacles.items[approach->obstacle];
    p2_mover *mover = &around->movers.items[obstacle->mover];
    p2_group_motion *motion = &p2_group_at(step, approach->particle)->motion;
    p2_vec2 point = p2_position_at(step->system, approach->particle);
    p2_vec2 arm = arm_to(motion, point);
    p2_vec2 body_arm = p2_sub(point, mover->center);
    p2_vec2 normal = approach->normal;
    float skin = p2_obstacle_skin(step, obstacle);
    /* The skin is a dead band, which only an overlap pushes back into. */
    float room =
        p2_max(approach->distance - skin, p2_clamp(approach->distance - 0.5F * skin, -skin, 0));
    float closing =
        p2_dot(normal, p2_sub(p2_mover_velocity_at(mover, body_arm), velocity_at(motion, arm)));
    float lever = p2_cross(arm, normal);
    double mobility =
        (1 / motion->count + (motion->spread > 0 ? lever * lever / motion->spread : 0)) /
            step->system->mass +
        p2_mover_mobility(mover, body_arm, normal);
    float impulse = p2_max((float)((closing - room / step->h) / mobility), -approach->impulse);
    approach->impulse += impulse;
    push_motion(motion, step->system->mass, p2_push_at(arm, p2_scale(impulse, normal)));
    if (p2_mover_yields(mover)) {
        p2_mover_push(mover, p2_push_at(body_arm, p2_scale(-impulse, normal)));
    }
}

static void sweep_contacts(const p2_substep *step) {
    const p2_system *system = step->system;
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        const p2_chunk *chunk = &system->chunks.items[i];
        for (size_t k = 0; k < chunk->approaches.count && (chunk->flags & P2_PARTICLE_RIGID); k++) {
            p2_approach *approach = &chunk->approaches.items[k];
            if (is_free_and_rigid((uint32_t)system->now.flags[approach->particle]) &&
                (approach->weight > 0 || approach->distance >= system->diameter)) {
                solve_contact(step, approach);
            }
        }
    }
}

/* Turns the pose about the mean position, and carries both along. */
static void advance_pose(p2_group_pose *pose, p2_group_motion *motion, float h) {
    double cosine = p2_cos(h * motion->omega);
    double sine = p2_sin(h * motion->omega);
    double x = pose->x - motion->x;
    double y = pose->y - motion->y;
    motion->x += h * motion->vx;
    motion->y += h * motion->vy;
    *pose = (p2_group_pose){
        motion->x + (cosine * x - sine * y), motion->y + (sine * x + cosine * y),
        cosine * pose->cosine - sine * pose->sine, sine * pose->cosine + cosine * pose->sine};
}

static void place_members(const p2_system *system, const p2_group *group, p2_member_walk walk) {
    const p2_group_pose *pose = &group->pose;
    for (int32_t i = p2_next_member(&walk); i != P2_NONE; i = p2_next_member(&walk)) {
        p2_vec2 rest = system->records.items[system->now.slot[i]].rest;
        p2_vec2 point = {(float)(pose->x + (pose->cosine * rest.x - pose->sine * rest.y)),
                         (float)(pose->y + (pose->sine * rest.x + pose->cosine * rest.y))};
        system->next.x[i] = point.x;
        system->next.y[i] = point.y;
        p2_set_velocity(&system->now, i,
                        velocity_at(&group->motion, arm_to(&group->motion, point)));
    }
}

void p2_move_rigid_groups(const p2_substep *step) {
    p2_group *groups = step->particles->groups.items;
    for (int32_t i = step->system->first_active; i != P2_NONE; i = groups[i].next_active) {
        p2_group *group = &groups[i];
        if (is_free_and_rigid(group->flags)) {
            group->motion = fit_motion(step->system, p2_walk_members(step->particles, i));
        }
    }
    for (int sweep = 0; sweep < CONTACT_SWEEPS; sweep++) {
        sweep_contacts(step);
    }
    for (int32_t i = step->system->first_active; i != P2_NONE; i = groups[i].next_active) {
        p2_group *group = &groups[i];
        if (is_free_and_rigid(group->flags)) {
            advance_pose(&group->pose, &group->motion, step->h);
            place_members(step->system, group, p2_walk_members(step->particles, i));
        }
    }
}
