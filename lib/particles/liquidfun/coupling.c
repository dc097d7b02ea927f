/* The forces between particles and bodies. A wall counts once, however many parts form it. */
#include "geometry/convex.h"
#include "particles/liquidfun/liquidfun.h"
#include "particles/readouts.h"
#include "particles/surroundings.h"

/* ---- Weights ---- */

static bool lies_on(const p2_substep *step, int32_t obstacle_number, p2_vec2 point) {
    const p2_surroundings *around = &step->system->surroundings;
    const p2_obstacle *obstacle = &around->obstacles.items[obstacle_number];
    float tolerance = p2_obstacle_skin(step, obstacle);
    p2_vec2 local = p2_to_local(around->stand_ins.items[obstacle->stand_in].from, point);
    return p2_bounds_overlap(p2_bounds_widen(obstacle->swept, tolerance), p2_bounds_at(point)) &&
           p2_convex_point_gap(obstacle->convex, local).distance < tolerance;
}

/* How much of a contact is a wall of its own, beside the nearer ones from `nearer` on. One whose
 * nearest point also belongs to a nearer part only continues that part's surface. Otherwise it
 * counts fully at a right angle, and less as the two directions agree. */
static float distinctness(const p2_substep *step, const p2_body_contact *contacts,
                          const p2_body_contact *nearer, const p2_body_contact *contact) {
    p2_vec2 point = p2_add_scaled(p2_position_at(step->system, contact->particle),
                                  -contact->distance, contact->normal);
    float share = 1;
    for (; nearer != contact; nearer = &contacts[nearer->next]) {
        if (lies_on(step, nearer->obstacle, point)) {
            return 0;
        }
        if (nearer->weight > 0) {
            share = p2_min(share, 1 - p2_dot(nearer->normal, contact->normal));
        }
    }
    return p2_max(share, 0);
}

static void weigh_particle(const p2_substep *step, p2_chunk *chunk, int32_t first) {
    const p2_system *system = step->system;
    p2_body_contact *contacts = chunk->contacts.items;
    for (int32_t i = first; i != P2_NONE && contacts[i].distance < system->range;
         i = contacts[i].next) {
        p2_body_contact *contact = &contacts[i];
        contact->weight = p2_min(1 - contact->distance / system->range, 1);
        if (i != first) {
            contact->weight *= distinctness(step, contacts, &contacts[first], contact);
        }
        system->derived.weight[contact->particle] += contact->weight;
        if (contact->reaction != P2_NONE) {
            chunk->reactions.items[contact->reaction].contact_count += contact->weight > 0;
        }
    }
}

void p2_couple_weights(const p2_substep *step, p2_chunk *chunk) {
    P2_BLOCK_KERNELS(step, obstacles)->find_contacts(step, chunk);
    for (size_t i = 0; i < chunk->nearest.count; i++) {
        weigh_particle(step, chunk, chunk->nearest.items[i]);
    }
}

/* ---- Forces ---- */

typedef struct coupling {
    const p2_stand_in *stand_in;
    p2_vec2 arm;
    /* The reduced mass over the particle's. It is less if the particles that touch the body far
     * outweigh it, since their pushes together would fling it away. */
    float share;
    /* The same by mass splitting: the body is divided among its contacts, which act at once, so
     * that together they cannot give it more than the speed that they are damping. */
    float split_share;
} coupling;

static inline coupling coupling_of(const p2_substep *step, const p2_body_contact *contact) {
    const p2_surroundings *around = &step->system->surroundings;
    const p2_stand_in *stand_in =
        &around->stand_ins.items[around->obstacles.items[contact->obstacle].stand_in];
    p2_vec2 arm = p2_sub(p2_position_at(step->system, contact->particle), stand_in->center);
    float mass_ratio =
        step->system->mass * p2_stand_in_inverse_mass(stand_in, arm, contact->normal);
    float crowding = mass_ratio * p2_max(0.5F * stand_in->contact_count, 1);
    return (coupling){stand_in, arm, 1 / p2_max(1 + mass_ratio, crowding), 1 / (1 + crowding)};
}

/* Changes the particle's velocity, and gives the body the opposite momentum. */
static inline void exchange(const p2_substep *step, p2_chunk *chunk, const p2_body_contact *contact,
                            const p2_columns *columns, p2_vec2 arm, p2_vec2 change) {
    p2_add_velocity(columns, contact->particle, 1, change);
    p2_note_push(step, chunk,
                 (p2_noted_push){contact->particle, contact->obstacle,
                                 p2_obstacle_at(step->system, contact->obstacle)->stand_in,
                                 p2_scale(step->system->mass, change), P2_NONE});
    if (contact->reaction != P2_NONE) {
        p2_wrench *push = &chunk->reactions.items[contact->reaction].push;
        *push = p2_wrench_add(*push, -step->system->mass, p2_wrench_at(arm, change));
    }
}

void p2_couple_pressure(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (size_t i = 0; i < chunk->contacts.count; i++) {
        const p2_body_contact *contact = &chunk->contacts.items[i];
        float weight = contact->weight;
        if (weight == 0) {
            continue;
        }
        coupling coupled = coupling_of(step, contact);
        float pressure =
            system->derived.pressure[contact->particle] + p2_pressure_per_weight(step) * weight;
        p2_vec2 change = p2_scale(coupled.share * weight * pressure, contact->normal);
        if (system->now.flags[contact->particle] & P2_PARTICLE_VISCOUS) {
            p2_vec2 slip = p2_sub(p2_stand_in_velocity_at(coupled.stand_in, coupled.arm),
                                  p2_velocity_in(&system->now, contact->particle));
            float factor = p2_min(system->def.viscous_strength * weight, P2_MOST_SHARE);
            change = p2_add_scaled(change, coupled.split_share * factor, slip);
        }
        exchange(step, chunk, contact, &system->next, coupled.arm, change);
    }
}

void p2_couple_damping(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (size_t i = 0; i < chunk->contacts.count; i++) {
        const p2_body_contact *contact = &chunk->contacts.items[i];
        if (contact->weight == 0) {
            continue;
        }
        coupling coupled = coupling_of(step, contact);
        p2_vec2 slip = p2_sub(p2_stand_in_velocity_at(coupled.stand_in, coupled.arm),
                              p2_velocity_in(&system->now, contact->particle));
        float speed = p2_max(p2_dot(slip, contact->normal), 0);
        float factor = p2_max(p2_min(system->def.damping_strength * contact->weight, 1),
                              p2_min(speed / step->critical_speed, P2_MOST_SHARE));
        if (system->now.flags[contact->particle] & P2_PARTICLE_STATIC_PRESSURE) {
            factor += 0.5F * (1 - factor); /* LiquidFun's extra damping: half of what is left */
        }
        exchange(step, chunk, contact, &system->now, coupled.arm,
                 p2_scale(coupled.split_share * factor * speed, contact->normal));
    }
}
