#include "particles/coupling.h"

#include "geometry/convex.h"
#include "particles/kernels.h"
#include "particles/surroundings.h"

#include <string.h>

/* ---- Weights ---- */

/* Links each particle's approaches, nearest first. */
static bool link_approaches(p2_chunk *chunk) {
    p2_approach *approaches = chunk->approaches.items;
    int32_t entry_of[P2_CHUNK_SIZE]; /* in `nearest`, counting from 1 */
    memset(entry_of, 0, sizeof entry_of);
    if (!p2_array_reserve(&chunk->nearest, P2_CHUNK_SIZE)) {
        return false;
    }
    for (int32_t i = 0; i < (int32_t)chunk->approaches.count; i++) {
        int32_t *entry = &entry_of[approaches[i].particle - chunk->begin];
        if (*entry == 0) {
            chunk->nearest.items[chunk->nearest.count++] = P2_NONE;
            *entry = (int32_t)chunk->nearest.count;
        }
        int32_t *link = &chunk->nearest.items[*entry - 1];
        while (*link != P2_NONE && approaches[*link].distance <= approaches[i].distance) {
            link = &approaches[*link].next;
        }
        approaches[i].next = *link;
        *link = i;
    }
    return true;
}

static bool lies_on(const p2_substep *step, int32_t obstacle_number, p2_vec2 point) {
    const p2_surroundings *around = &step->system->surroundings;
    const p2_obstacle *obstacle = &around->obstacles.items[obstacle_number];
    float tolerance = p2_obstacle_skin(step, obstacle);
    p2_vec2 local = p2_to_local(around->movers.items[obstacle->mover].from, point);
    return p2_bounds_overlap(p2_bounds_widen(obstacle->swept, tolerance),
                             (p2_bounds){point, point}) &&
           p2_convex_point_gap(obstacle->convex, local).distance < tolerance;
}

/* How much of an approach is a wall of its own, beside the nearer ones from `nearer` on. One whose
 * nearest point also belongs to a nearer part only continues that part's surface. Otherwise it
 * counts fully at a right angle, and less as the two directions agree. */
static float distinctness(const p2_substep *step, const p2_approach *approaches,
                          const p2_approach *nearer, const p2_approach *approach) {
    p2_vec2 point = p2_add_scaled(p2_position_at(step->system, approach->particle),
                                  -approach->distance, approach->normal);
    float share = 1;
    for (; nearer != approach; nearer = &approaches[nearer->next]) {
        if (lies_on(step, nearer->obstacle, point)) {
            return 0;
        }
        if (nearer->weight > 0) {
            share = p2_min(share, 1 - p2_dot(nearer->normal, approach->normal));
        }
    }
    return p2_max(share, 0);
}

static void weigh_particle(const p2_substep *step, p2_chunk *chunk, int32_t first) {
    const p2_system *system = step->system;
    p2_approach *approaches = chunk->approaches.items;
    for (int32_t i = first; i != P2_NONE && approaches[i].distance < system->diameter;
         i = approaches[i].next) {
        p2_approach *approach = &approaches[i];
        approach->weight = p2_min(1 - approach->distance / system->diameter, 1);
        if (i != first) {
            approach->weight *= distinctness(step, approaches, &approaches[first], approach);
        }
        system->derived.weight[approach->particle] += approach->weight;
        if (approach->reaction != P2_NONE) {
            chunk->reactions.items[approach->reaction].contact_count += approach->weight > 0;
        }
    }
}

void p2_couple_weights(const p2_substep *step, p2_chunk *chunk) {
    chunk->approaches.count = chunk->nearest.count = 0;
    chunk->reactions.count = chunk->impacts.count = 0;
    P2_KERNELS(step, obstacles)->find_approaches(step, chunk);
    if (chunk->approaches.count > 0 && !link_approaches(chunk)) {
        chunk->fault = P2_CHUNK_NO_MEMORY;
    }
    for (size_t i = 0; i < chunk->nearest.count; i++) {
        weigh_particle(step, chunk, chunk->nearest.items[i]);
    }
}

/* ---- Forces ---- */

typedef struct contact {
    const p2_mover *mover;
    p2_vec2 arm;
    /* The reduced mass over the particle's. It is less if the particles that touch the body far
     * outweigh it, since their pushes together would fling it away. */
    float share;
    /* The same with the body divided among its contacts, which act at once: all of them together
     * cannot then give it more than the speed that they are damping. */
    float safe_share;
} contact;

static inline contact contact_of(const p2_substep *step, const p2_approach *approach) {
    const p2_surroundings *around = &step->system->surroundings;
    const p2_mover *mover =
        &around->movers.items[around->obstacles.items[approach->obstacle].mover];
    p2_vec2 arm = p2_sub(p2_position_at(step->system, approach->particle), mover->center);
    float lightness = step->system->mass * p2_mover_mobility(mover, arm, approach->normal);
    float crowding = lightness * p2_max(0.5F * mover->contact_count, 1);
    return (contact){mover, arm, 1 / p2_max(1 + lightness, crowding), 1 / (1 + crowding)};
}

/* Changes the particle's velocity, and gives the body the opposite momentum. */
static inline void exchange(const p2_substep *step, p2_chunk *chunk, const p2_approach *approach,
                            const p2_columns *columns, p2_vec2 arm, p2_vec2 change) {
    p2_add_velocity(columns, approach->particle, 1, change);
    if (approach->reaction != P2_NONE) {
        p2_shove *push = &chunk->reactions.items[approach->reaction].push;
        *push = p2_push_add(*push, -step->system->mass, p2_push_at(arm, change));
    }
}

void p2_couple_pressure(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (size_t i = 0; i < chunk->approaches.count; i++) {
        const p2_approach *approach = &chunk->approaches.items[i];
        float weight = approach->weight;
        if (weight == 0) {
            continue;
        }
        contact touch = contact_of(step, approach);
        float pressure =
            system->derived.pressure[approach->particle] + step->pressure_per_weight * weight;
        p2_vec2 change = p2_scale(touch.share * weight * pressure, approach->normal);
        if (system->now.flags[approach->particle] & P2_PARTICLE_VISCOUS) {
            p2_vec2 slip = p2_sub(p2_mover_velocity_at(touch.mover, touch.arm),
                                  p2_velocity_in(&system->now, approach->particle));
            float factor = p2_min(system->def.viscous_strength * weight, 0.5F);
            change = p2_add_scaled(change, touch.safe_share * factor, slip);
        }
        exchange(step, chunk, approach, &system->next, touch.arm, change);
    }
}

void p2_couple_damping(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (size_t i = 0; i < chunk->approaches.count; i++) {
        const p2_approach *approach = &chunk->approaches.items[i];
        if (approach->weight == 0) {
            continue;
        }
        contact touch = contact_of(step, approach);
        p2_vec2 slip = p2_sub(p2_mover_velocity_at(touch.mover, touch.arm),
                              p2_velocity_in(&system->now, approach->particle));
        float speed = p2_max(p2_dot(slip, approach->normal), 0);
        float factor = p2_max(p2_min(system->def.damping_strength * approach->weight, 1),
                              p2_min(speed / step->critical_speed, 0.5F));
        if (system->now.flags[approach->particle] & P2_PARTICLE_STATIC_PRESSURE) {
            factor += 0.5F * (1 - factor);
        }
        exchange(step, chunk, approach, &system->now, touch.arm,
                 p2_scale(touch.safe_share * factor * speed, approach->normal));
    }
}

void p2_collect_reactions(const p2_substep *step, const p2_chunk *chunk) {
    p2_mover *movers = step->system->surroundings.movers.items;
    for (size_t k = 0; k < chunk->reactions.count; k++) {
        p2_reaction *reaction = &chunk->reactions.items[k];
        movers[reaction->mover].contact_count += (float)reaction->contact_count;
        p2_mover_push(&movers[reaction->mover], reaction->push);
        *reaction = (p2_reaction){.mover = reaction->mover};
    }
}
