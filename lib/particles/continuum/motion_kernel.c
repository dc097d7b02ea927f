/* The second pass over the pairs: their forces. Then symplectic Euler moves the particles. */
#include "particles/continuum/continuum.h"
#include "particles/foreign_pushes.h"
#include "particles/speed_limit.h"

/* Nearer than this many spacings, particles with surface tension repel each other, or they would
 * lower its energy by crowding into shells. The stiffness is in units of the tension. */
static const float CORE = 0.9F;
static const float CORE_STIFFNESS = 4;
/* Keeps a force finite between particles this many spacings apart. */
static const float SOFTENING = 0.01F;

/* Pressure, and a viscous force like Monaghan and Gingold's, which acts along the line of a pair
 * and so keeps angular momentum. A pair has the lesser of its viscosities. An elastic particle's
 * is infinite, so that its partner's counts, and two such have none. */
P2_INLINE p2_vectors sum_central(const p2_system *system, const p2_block *block, bool has_elastic) {
    const float *x = system->now.x;
    const float *y = system->now.y;
    const float *vx = system->next.vx;
    const float *vy = system->next.vy;
    const float *pressures = system->derived.pressure;
    const float *viscosities = system->derived.viscosity;
    const p2_vectors own = p2_load_vectors(x, y, block->first);
    const p2_vectors velocity = p2_load_vectors(vx, vy, block->first);
    const p2_floats pressure = p2_load(pressures + block->first);
    const p2_floats viscosity = p2_load(viscosities + block->first);
    p2_vectors sum = {{0}, {0}};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_vectors d = p2_from_partner(own, x, y, partner);
        p2_floats separating = p2_vectors_dot(p2_from_partner(velocity, vx, vy, partner), d);
        p2_floats shared = p2_lanes_min(viscosity, p2_load(viscosities + partner));
        if (has_elastic) {
            shared = p2_keep(shared < INFINITY, shared);
        }
        p2_floats push = pressure + p2_load(pressures + partner) - shared * separating;
        sum = p2_vectors_add_scaled(sum, push * p2_distances(block, k), d);
    }
    return sum;
}

P2_INLINE p2_vectors sum_deviatoric(const p2_columns *now, const p2_block *block) {
    const p2_vectors own = p2_load_vectors(now->x, now->y, block->first);
    const p2_vectors stress = p2_load_vectors(now->stress_xx, now->stress_xy, block->first);
    p2_vectors sum = {{0}, {0}};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_vectors d =
            p2_vectors_scale(p2_distances(block, k), p2_from_partner(own, now->x, now->y, partner));
        p2_vectors both =
            p2_vectors_add(stress, p2_load_vectors(now->stress_xx, now->stress_xy, partner));
        sum.x -= both.x * d.x + both.y * d.y;
        sum.y -= both.y * d.x - both.x * d.y;
    }
    return sum;
}

/* Minus the gradient of the surface energy that stress_kernel.c defines. That energy depends on
 * sums of F d, whose derivative is F + F' d d / |d|. */
static p2_vectors capillary_force(const p2_system *system, p2_block block) {
    const p2_columns *now = &system->now;
    const float *surface_x = system->derived.surface_x;
    const float *surface_y = system->derived.surface_y;
    const p2_vectors own = p2_load_vectors(now->x, now->y, block.first);
    const p2_vectors surface = p2_load_vectors(surface_x, surface_y, block.first);
    const p2_floats tension = p2_load(now->tension + block.first);
    const float inverse_range = 1 / system->range;
    const float softening = SOFTENING * SOFTENING * system->mass;
    const float spacing = (float)system->spacing;
    p2_vectors sum = {{0}, {0}};
    for (ptrdiff_t k = 0; k < block.count; k++) {
        ptrdiff_t partner = p2_partner(&block, k);
        p2_vectors d = p2_from_partner(own, now->x, now->y, partner);
        p2_vectors change = p2_from_partner(surface, surface_x, surface_y, partner);
        p2_floats distance = p2_lanes_sqrt(p2_vectors_dot(d, d) + softening);
        p2_ints same = (tension == p2_load(now->tension + partner)) & (p2_distances(&block, k) > 0);
        p2_floats q = p2_keep(same, 1 - distance * inverse_range);
        p2_floats steepness = 3 * inverse_range * q * q / distance; /* -F' / |d| */
        sum = p2_vectors_add_scaled(sum, q * q * q, change);
        sum = p2_vectors_add_scaled(sum, -steepness * p2_vectors_dot(change, d), d);
        sum = p2_vectors_add_scaled(
            sum,
            p2_keep(same, CORE_STIFFNESS * tension / spacing *
                              p2_lanes_max(CORE * spacing - distance, p2_splat(0)) / distance),
            d);
    }
    return p2_vectors_scale(p2_splat(system->continuum->gradient_scale), sum);
}

/* On a unit volume. */
P2_INLINE p2_vectors sum_forces(const p2_system *system, const p2_block *block) {
    p2_vectors force = system->flags & P2_ELASTIC ? sum_central(system, block, true)
                                                  : sum_central(system, block, false);
    if (block->flags & P2_PLASTIC) {
        force = p2_vectors_add(force, sum_deviatoric(&system->now, block));
    }
    force = p2_vectors_scale(p2_splat(system->continuum->gradient_scale), force);
    if (system->flags & P2_CAPILLARY) {
        force = p2_vectors_add(force, capillary_force(system, *block));
    }
    return force;
}

static p2_vectors pair_force(const p2_substep *step, p2_block pair) {
    return sum_forces(step->system, &pair);
}

static void accelerate(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    const p2_group *groups = step->particles->groups.items;
    const p2_vectors gravity = {p2_splat(step->gravity_change.x), p2_splat(step->gravity_change.y)};
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_block block = p2_block_at(chunk, i);
        p2_vectors force = sum_forces(system, &block);
        if (step->particles->keeps_loads) {
            p2_note_foreign_pushes(step, chunk, block, pair_force, step->h * system->mass, 0);
        }
        p2_floats density =
            p2_gather(&groups->law.density, sizeof *groups, system->now.group + i).x;
        p2_vectors change =
            p2_vectors_add_scaled(gravity, p2_keep(density > 0, step->h / density), force);
        p2_store_vectors(
            system->now.vx, system->now.vy, i,
            p2_vectors_add(p2_load_vectors(system->next.vx, system->next.vy, i), change));
    }
}

/* Compensated summation (Kahan): far from the origin, a step is less than a float's last place. */
P2_INLINE void move_along(const float *from, float *to, float *low, p2_floats move) {
    p2_floats start = p2_load(from);
    move += p2_load(low);
    p2_floats end = start + move;
    p2_store(to, end);
    p2_store(low, move - (end - start));
}

static void move(const p2_substep *step, p2_chunk *chunk) {
    const p2_columns *now = &step->system->now;
    const p2_columns *next = &step->system->next;
    const p2_floats limit = p2_splat(step->critical_speed);
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_vectors velocity = p2_limit_speeds(p2_load_vectors(now->vx, now->vy, i), limit);
        p2_store_vectors(now->vx, now->vy, i, velocity);
        move_along(now->x + i, next->x + i, now->low_x + i, step->h * velocity.x);
        move_along(now->y + i, next->y + i, now->low_y + i, step->h * velocity.y);
    }
}

const p2_motion_kernels P2_LANES_NAME(p2_particle_motions) = {accelerate, move};
