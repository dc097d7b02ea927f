/* Rigid groups are placed from a pose, so they never deform, and meet fixtures as one body by
 * sequential impulses. */
#include "base/maths.h"
#include "geometry/convex.h"
#include "particles/group_motion.h"
#include "particles/liquidfun/liquidfun.h"
#include "particles/readouts.h"
#include "particles/surroundings.h"

enum {
    /* Gauss-Seidel sweeps over all contacts. As many again follow over those with static bodies
     * alone, which a crushed group must not pass. */
    CONTACT_SWEEPS = 8
};

/* In skins: a part that a particle would come nearer to than this is in its way. */
static const float BLOCKING_GAP = 0.4F;

/* A rigid or wall particle, as a point of its whole group. */
typedef struct group_point {
    p2_group_motion *motion; /* NULL for a wall */
    p2_vec2 point, arm, velocity;
} group_point;

static group_point group_point_at(const p2_substep *step, int32_t index) {
    p2_group *group = p2_group_at(step, index);
    group_point member = {.point = p2_position_at(step->system, index)};
    if (p2_is_free_and_rigid(group->flags)) {
        member.motion = &group->motion;
        member.arm = p2_motion_arm_to(member.motion, member.point);
        member.velocity = p2_motion_velocity_at(member.motion, member.arm);
    }
    return member;
}

/* The change of its velocity along a unit direction, for a unit impulse there. */
static double inverse_mass_at(const p2_substep *step, group_point member, p2_vec2 direction) {
    if (!member.motion) {
        return 0;
    }
    double lever = p2_cross(member.arm, direction);
    double turning = member.motion->inertia > 0 ? lever * lever / member.motion->inertia : 0;
    return (1 / member.motion->count + turning) / step->system->mass;
}

static void push_at(const p2_substep *step, group_point member, p2_vec2 impulse) {
    if (member.motion) {
        p2_motion_push(member.motion, step->system->mass, p2_wrench_at(member.arm, impulse));
    }
}

/* The share of a closing speed that one of so many contacts damps. Damping between single particles
 * does next to nothing for a whole group, which would bounce for ever. */
static float damping_share(const p2_substep *step, float weight, float contact_count) {
    return p2_min(step->system->def.damping_strength * weight, 1) / p2_max(0.5F * contact_count, 1);
}

static float contacts_of(group_point member) {
    return member.motion ? (float)member.motion->contact_count : 0;
}

static void count_contacts(const p2_substep *step, const p2_chunk *chunk) {
    for (size_t k = 0; k < chunk->hard_pairs.count; k++) {
        p2_group_at(step, chunk->hard_pairs.items[k].a)->motion.contact_count++;
        p2_group_at(step, chunk->hard_pairs.items[k].b)->motion.contact_count++;
    }
    for (size_t k = 0; k < chunk->contacts.count && (chunk->flags & P2_PARTICLE_RIGID); k++) {
        const p2_body_contact *contact = &chunk->contacts.items[k];
        p2_group_at(step, contact->particle)->motion.contact_count += contact->weight > 0;
    }
}

static void damp_pair(const p2_substep *step, p2_hard_pair pair) {
    group_point a = group_point_at(step, pair.a);
    group_point b = group_point_at(step, pair.b);
    p2_vec2 offset = p2_sub(b.point, a.point);
    p2_vec2 normal = p2_normalize(offset);
    float closing = p2_dot(normal, p2_sub(a.velocity, b.velocity));
    if (closing > 0) {
        float share = damping_share(step, 1 - p2_length(offset) / step->system->range,
                                    p2_max(contacts_of(a), contacts_of(b)));
        float impulse =
            (float)(share * closing /
                    (inverse_mass_at(step, a, normal) + inverse_mass_at(step, b, normal)));
        push_at(step, a, p2_scale(-impulse, normal));
        push_at(step, b, p2_scale(impulse, normal));
    }
}

/* Whether the particle would run into a part that has no weight, such as a floor's next tile. */
static bool is_in_the_way(const p2_substep *step, const p2_obstacle *obstacle, group_point member) {
    const p2_stand_in *stand_in = p2_stand_in_at(step->system, obstacle->stand_in);
    p2_vec2 start = p2_to_local(stand_in->from, member.point);
    p2_vec2 end = p2_to_local(stand_in->to, p2_add_scaled(member.point, step->h, member.velocity));
    p2_ray_hit hit;
    return p2_convex_point_gap(obstacle->convex, end).distance <
               BLOCKING_GAP * p2_obstacle_skin(step, obstacle) ||
           p2_convex_cast_ray(obstacle->convex, start, end, &hit);
}

/* Keeps the particle from coming nearer than the skin, by an impulse between its group and the
 * body. The first sweep also damps. Returns whether anything changed. */
static bool solve_contact(const p2_substep *step, p2_chunk *chunk, p2_body_contact *contact,
                          int sweep) {
    const p2_surroundings *around = &step->system->surroundings;
    const p2_obstacle *obstacle = &around->obstacles.items[contact->obstacle];
    p2_stand_in *stand_in = &around->stand_ins.items[obstacle->stand_in];
    group_point member = group_point_at(step, contact->particle);
    p2_vec2 arm = p2_sub(member.point, stand_in->center);
    p2_vec2 normal = contact->normal;
    double inverse_mass =
        p2_stand_in_inverse_mass(stand_in, arm, normal) + inverse_mass_at(step, member, normal);
    if (inverse_mass == 0 ||
        (sweep >= CONTACT_SWEEPS && (stand_in->moves || p2_stand_in_is_dynamic(stand_in))) ||
        (contact->weight == 0 && contact->impulse == 0 && !is_in_the_way(step, obstacle, member))) {
        return false;
    }
    float skin = p2_obstacle_skin(step, obstacle);
    /* The outer half of the skin is a dead band, which only an overlap pushes back to. */
    float room =
        p2_max(contact->distance - skin, p2_clamp(contact->distance - 0.5F * skin, -skin, 0));
    float closing = p2_dot(normal, p2_sub(p2_stand_in_velocity_at(stand_in, arm), member.velocity));
    float contacts = member.motion ? contacts_of(member) : stand_in->contact_count;
    float damped =
        sweep == 0 ? damping_share(step, contact->weight, contacts) * p2_max(closing, 0) : 0;
    float stopping =
        p2_max((float)((closing - damped - room / step->h) / inverse_mass), -contact->impulse);
    float impulse = stopping + (float)(damped / inverse_mass);
    contact->impulse += stopping;
    push_at(step, member, p2_scale(impulse, normal));
    if (p2_stand_in_is_dynamic(stand_in)) {
        p2_stand_in_push(stand_in, p2_wrench_at(arm, p2_scale(-impulse, normal)));
    }
    p2_note_push(step, chunk,
                 (p2_noted_push){contact->particle, contact->obstacle, obstacle->stand_in,
                                 p2_scale(impulse, normal), P2_NONE});
    return stopping != 0;
}

static bool sweep_contacts(const p2_substep *step, int sweep) {
    const p2_system *system = step->system;
    bool changed = false;
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        p2_chunk *chunk = &system->chunks.items[i];
        for (size_t k = 0; k < chunk->hard_pairs.count && sweep == 0; k++) {
            damp_pair(step, chunk->hard_pairs.items[k]);
        }
        for (size_t k = 0; k < chunk->contacts.count && (chunk->flags & P2_PARTICLE_UNYIELDING);
             k++) {
            p2_body_contact *contact = &chunk->contacts.items[k];
            if (system->now.flags[contact->particle] & P2_PARTICLE_UNYIELDING) {
                changed |= solve_contact(step, chunk, contact, sweep);
            }
        }
    }
    return changed;
}

/* A faster particle could reach a wall that its contacts did not foresee. */
static void limit_speed(p2_group_motion *motion, float limit) {
    double speed = sqrt(motion->vx * motion->vx + motion->vy * motion->vy) +
                   fabs(motion->omega) * motion->reach;
    if (speed > limit) {
        motion->vx *= limit / speed;
        motion->vy *= limit / speed;
        motion->omega *= limit / speed;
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
        p2_vec2 rest = system->records.items[system->now.rank[i]].rest;
        p2_vec2 point = {(float)(pose->x + (pose->cosine * rest.x - pose->sine * rest.y)),
                         (float)(pose->y + (pose->sine * rest.x + pose->cosine * rest.y))};
        system->next.x[i] = point.x;
        system->next.y[i] = point.y;
        p2_set_velocity(
            &system->now, i,
            p2_motion_velocity_at(&group->motion, p2_motion_arm_to(&group->motion, point)));
    }
}

void p2_move_rigid_groups(const p2_substep *step) {
    p2_group *groups = step->particles->groups.items;
    for (int32_t i = step->system->first_active; i != P2_NONE; i = groups[i].next_active) {
        p2_group *group = &groups[i];
        if (p2_is_free_and_rigid(group->flags)) {
            group->motion = p2_motion_fit(step->system, p2_walk_members(step->particles, i));
            limit_speed(&group->motion, step->critical_speed);
        }
    }
    for (size_t i = 0; i < p2_chunk_count(step->system); i++) {
        count_contacts(step, &step->system->chunks.items[i]);
    }
    bool changed = true;
    for (int sweep = 0; sweep < 2 * CONTACT_SWEEPS && changed; sweep++) {
        changed = sweep_contacts(step, sweep);
    }
    for (int32_t i = step->system->first_active; i != P2_NONE; i = groups[i].next_active) {
        p2_group *group = &groups[i];
        if (p2_is_free_and_rigid(group->flags)) {
            advance_pose(&group->pose, &group->motion, step->h);
            place_members(step->system, group, p2_walk_members(step->particles, i));
        }
    }
}
