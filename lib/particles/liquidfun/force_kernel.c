/* The forces between particles. docs/liquidfun.md has the equations and their symbols. */
#include "base/hash.h"
#include "particles/foreign_pushes.h"
#include "particles/liquidfun/liquidfun.h"
#include "particles/speed_limit.h"

/* The most pressure, in critical pressures. */
static const float MAX_PRESSURE = 0.25F;
/* A powder's pairs push only above this weight, which is that of the rest spacing. */
static const float POWDER_WEIGHT = 1 - P2_REST_SPACING;
/* They push this many radians askew, or exact columns of grains would balance for ever. */
static const float POWDER_SKEW = 1e-4F;
/* The most that surface tension pushes a pair, in critical speeds for each unit of weight. */
static const float MAX_TENSION = 0.5F;
/* How fast coincident particles are sent apart, in critical speeds. */
static const float SEPARATION_SPEED = 0.02F;

/* ---- Pressure ---- */

static void find_pressure(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_floats excess = p2_lanes_max(p2_load(system->derived.weight + i) - 1, p2_splat(0));
        p2_floats pressure = p2_lanes_min(p2_pressure_per_weight(step) * excess,
                                          p2_splat(MAX_PRESSURE * step->critical_speed));
        p2_ints exempt = p2_has_flag(p2_load_ints(system->now.flags + i),
                                     P2_PARTICLE_POWDER | P2_PARTICLE_TENSILE);
        p2_store(system->derived.pressure + i, p2_keep(~exempt, pressure));
    }
}

static void relax_static_pressure(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    const float *before = system->now.static_pressure;
    const float diameter = system->range;
    const float per_weight = system->def.static_pressure_strength * step->critical_speed;
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_block block = p2_block_at(chunk, i);
        p2_ints flagged =
            p2_has_flag(p2_load_ints(system->now.flags + i), P2_PARTICLE_STATIC_PRESSURE);
        p2_floats sum = {0};
        for (ptrdiff_t k = 0, count = p2_any(flagged) ? block.count : 0; k < count; k++) {
            sum += (diameter - p2_distances(&block, k)) * p2_load(before + p2_partner(&block, k));
        }
        p2_floats weight = p2_load(system->derived.weight + i);
        p2_floats pressure = (sum / diameter + per_weight * (weight - 1)) /
                             (weight + system->def.static_pressure_relaxation);
        pressure =
            p2_lanes_clamp(pressure, p2_splat(0), p2_splat(MAX_PRESSURE * step->critical_speed));
        p2_store(system->next.static_pressure + i, p2_keep(flagged, pressure));
    }
}

static void add_static_pressure(const p2_substep *step, p2_chunk *chunk) {
    float *pressure = step->system->derived.pressure;
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_store(pressure + i,
                 p2_load(pressure + i) + p2_load(step->system->now.static_pressure + i));
    }
}

/* ---- Acceleration: each function adds to the change of a block's velocities ---- */

/* Pushes a pair apart by `push` times its weight; w n is (D - r) / (r D) times `apart`. */
P2_INLINE p2_vectors add_weighted_push(p2_vectors change, p2_floats push, p2_floats distance,
                                       float diameter, p2_vectors apart) {
    return p2_vectors_add_scaled(change, push * ((diameter - distance) / (distance * diameter)),
                                 apart);
}

P2_INLINE p2_vectors add_pressure(const p2_system *system, const p2_block *block,
                                  p2_vectors change) {
    const float *x = system->now.x;
    const float *y = system->now.y;
    const float *pressure = system->derived.pressure;
    const p2_vectors own = p2_load_vectors(x, y, block->first);
    const p2_floats own_pressure = p2_load(pressure + block->first);
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        change = add_weighted_push(change, own_pressure + p2_load(pressure + partner),
                                   p2_distances(block, k), system->range,
                                   p2_from_partner(own, x, y, partner));
    }
    return change;
}

P2_INLINE p2_ints pair_has(const p2_columns *now, const p2_block *block, ptrdiff_t partner,
                           int32_t flag) {
    return p2_has_flag(p2_load_ints(now->flags + block->first) | p2_load_ints(now->flags + partner),
                       flag);
}

/* All pairs act at once, so a crowded particle's pairs are weakened until they add up to 1. */
P2_INLINE p2_vectors add_viscosity(const p2_system *system, const p2_block *block,
                                   p2_vectors change) {
    const p2_columns *now = &system->now;
    const float *weight = system->derived.weight;
    const p2_vectors velocity = p2_load_vectors(now->vx, now->vy, block->first);
    const p2_floats own_crowding =
        p2_lanes_max(p2_load(weight + block->first), p2_splat(1 / system->def.viscous_strength));
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_floats crowding = p2_lanes_max(own_crowding, p2_load(weight + partner));
        p2_floats share = (p2_distances(block, k) - system->range) / (crowding * system->range);
        share = p2_keep(pair_has(now, block, partner, P2_PARTICLE_VISCOUS),
                        p2_lanes_max(share, p2_splat(-P2_MOST_SHARE)));
        change = p2_vectors_add_scaled(change, share,
                                       p2_from_partner(velocity, now->vx, now->vy, partner));
    }
    return change;
}

P2_INLINE p2_vectors add_tension(const p2_substep *step, const p2_block *block, p2_vectors change) {
    const p2_system *system = step->system;
    const p2_columns *now = &system->now;
    const p2_derived *derived = &system->derived;
    const p2_vectors own = p2_load_vectors(now->x, now->y, block->first);
    const p2_vectors surface =
        p2_load_vectors(derived->surface_x, derived->surface_y, block->first);
    const p2_floats weight = p2_load(derived->weight + block->first);
    const float scale = step->critical_speed / system->range;
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_vectors apart = p2_from_partner(own, now->x, now->y, partner);
        p2_floats distance = p2_distances(block, k);
        p2_floats inverse = 1 / distance;
        p2_floats normal_difference = p2_vectors_dot(
            p2_from_partner(surface, derived->surface_x, derived->surface_y, partner), apart);
        p2_floats push =
            system->def.surface_tension_pressure_strength *
                (weight + p2_load(derived->weight + partner) - 2) +
            system->def.surface_tension_normal_strength * (normal_difference * inverse);
        push = p2_lanes_min(push, p2_splat(MAX_TENSION)) *
               (scale * (system->range - distance) * inverse);
        p2_ints acts =
            pair_has(now, block, partner, P2_PARTICLE_TENSILE) & (distance < system->range);
        change = p2_vectors_add_scaled(change, p2_keep(acts, push), apart);
    }
    return change;
}

P2_INLINE p2_vectors add_powder(const p2_substep *step, const p2_block *block, p2_vectors change) {
    const p2_system *system = step->system;
    const p2_columns *now = &system->now;
    const p2_vectors own = p2_load_vectors(now->x, now->y, block->first);
    p2_vectors push = {{0}, {0}};
    const float reach = (1 - POWDER_WEIGHT) * system->range;
    const float stiffness = system->def.powder_strength * step->critical_speed / system->range;
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_floats distance = p2_distances(block, k);
        p2_ints acts = pair_has(now, block, partner, P2_PARTICLE_POWDER) & (distance < reach);
        push = p2_vectors_add_scaled(push, p2_keep(acts, stiffness * (reach - distance) / distance),
                                     p2_from_partner(own, now->x, now->y, partner));
    }
    return p2_vectors_add(
        change, (p2_vectors){push.x - POWDER_SKEW * push.y, push.y + POWDER_SKEW * push.x});
}

/* Repulsion and ejection, which act between different groups only. */
P2_INLINE p2_vectors add_group_forces(const p2_substep *step, const p2_block *block,
                                      p2_vectors change) {
    const p2_system *system = step->system;
    const p2_columns *now = &system->now;
    const p2_vectors own = p2_load_vectors(now->x, now->y, block->first);
    const p2_ints group = p2_load_ints(now->group + block->first);
    const p2_floats depth = p2_load(now->depth + block->first);
    const p2_floats repulsion = p2_splat(system->def.repulsive_strength * step->critical_speed);
    const float ejection = system->def.ejection_strength / step->h;
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_ints foreign = group != p2_load_ints(now->group + partner);
        p2_floats push = p2_keep(pair_has(now, block, partner, P2_PARTICLE_REPULSIVE), repulsion) +
                         ejection * (depth + p2_load(now->depth + partner));
        change = add_weighted_push(change, p2_keep(foreign, push), p2_distances(block, k),
                                   system->range, p2_from_partner(own, now->x, now->y, partner));
    }
    return change;
}

/* A direction that the two ranks alone decide, and that is reversed when they are swapped. */
static p2_vec2 separation_direction(int32_t own, int32_t other) {
    uint64_t hash = p2_hash_add(p2_hash_add(0, (uint64_t)(own < other ? own : other)),
                                (uint64_t)(own < other ? other : own));
    const float middle = UINT16_MAX / 2.0F;
    p2_vec2 direction = p2_normalize(
        (p2_vec2){(float)(uint16_t)hash - middle, (float)(uint16_t)(hash >> 16) - middle});
    return own < other ? direction : p2_negate(direction);
}

static p2_vectors add_separation(const p2_substep *step, p2_block block, p2_vectors change) {
    const int32_t *rank = step->system->now.rank;
    const float least = step->system->range * P2_COINCIDENT_DISTANCE;
    for (ptrdiff_t k = 0; k < block.count; k++) {
        for (unsigned lanes = p2_mask_bits(p2_distances(&block, k) <= least); lanes;
             lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            p2_vec2 away =
                separation_direction(rank[block.first + lane], rank[p2_partner(&block, k) + lane]);
            change.x[lane] += SEPARATION_SPEED * step->critical_speed * away.x;
            change.y[lane] += SEPARATION_SPEED * step->critical_speed * away.y;
        }
    }
    return change;
}

static p2_vectors flagged_forces(const p2_substep *step, p2_block block) {
    p2_vectors change = {{0}, {0}};
    if ((block.flags & P2_PARTICLE_VISCOUS) && step->system->def.viscous_strength > 0) {
        change = add_viscosity(step->system, &block, change);
    }
    if (block.flags & P2_PARTICLE_POWDER) {
        change = add_powder(step, &block, change);
    }
    if (block.flags & P2_PARTICLE_TENSILE) {
        change = add_tension(step, &block, change);
    }
    if (block.flags & (P2_PARTICLE_REPULSIVE | P2_PARTICLE_SOLID)) {
        change = add_group_forces(step, &block, change);
    }
    if (block.flags & P2_PARTICLE_COINCIDENT) {
        change = add_separation(step, block, change);
    }
    return change;
}

/* ---- Damping ---- */

typedef struct damping {
    const float *x, *y, *vx, *vy, *limits;
    float diameter, linear, quadratic;
} damping;

P2_INLINE damping damping_of(const p2_substep *step) {
    const p2_system *system = step->system;
    return (damping){system->now.x,
                     system->now.y,
                     system->next.vx,
                     system->next.vy,
                     system->derived.damping_limit,
                     system->range,
                     system->def.damping_strength / system->range,
                     1 / step->critical_speed};
}

/* The velocity that a block loses. */
P2_INLINE p2_vectors sum_damping(const damping *terms, const p2_block *block) {
    const p2_vectors own = p2_load_vectors(terms->x, terms->y, block->first);
    const p2_vectors velocity = p2_load_vectors(terms->vx, terms->vy, block->first);
    const p2_floats limit = p2_load(terms->limits + block->first);
    p2_vectors change = {{0}, {0}};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_floats distance = p2_distances(block, k);
        p2_floats inverse = p2_keep(distance < terms->diameter, -1 / distance);
        p2_vectors normal =
            p2_vectors_scale(inverse, p2_from_partner(own, terms->x, terms->y, partner));
        p2_floats approach = p2_lanes_max(
            p2_vectors_dot(p2_from_partner(velocity, terms->vx, terms->vy, partner), normal),
            p2_splat(0));
        p2_floats factor = p2_lanes_min(
            p2_lanes_max(terms->linear * (terms->diameter - distance), terms->quadratic * approach),
            p2_lanes_min(limit, p2_load(terms->limits + partner)));
        change = p2_vectors_add_scaled(change, factor * approach, normal);
    }
    return change;
}

/* ---- Readouts ---- */

static p2_vectors pair_push(const p2_substep *step, p2_block pair) {
    return add_pressure(step->system, &pair, flagged_forces(step, pair));
}

static p2_vectors pair_damping(const p2_substep *step, p2_block pair) {
    const damping terms = damping_of(step);
    return sum_damping(&terms, &pair);
}

static void note_foreign_pushes(const p2_substep *step, p2_chunk *chunk, p2_pair_push *push,
                                float mass) {
    if (step->particles->keeps_loads && step->particles->groups.count > 1) {
        for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
            p2_note_foreign_pushes(step, chunk, p2_block_at(chunk, i), push, mass,
                                   step->system->range);
        }
    }
}

/* ---- Colour ---- */

P2_INLINE p2_ints channel(p2_ints colors, int number) {
    return colors >> 8 * number & 0xff;
}

/* Rounds halves away from zero, so that what one particle gains its partner loses. */
P2_INLINE p2_ints round_half_away(p2_floats value) {
    return __builtin_convertvector(value + p2_negate_where(value < 0, p2_splat(0.5F)), p2_ints);
}

P2_INLINE p2_ints add_to_channels(p2_ints colors, const p2_ints gains[4]) {
    typedef uint32_t words __attribute__((vector_size(4 * P2_LANES)));
    words sum = {0};
    for (int i = 0; i < 4; i++) {
        p2_ints value = channel(colors, i) + gains[i];
        p2_ints clamped = ((value & (value > 0)) | (value > 0xff)) & 0xff;
        sum |= (words)clamped << 8 * i;
    }
    return (p2_ints)sum;
}

static p2_ints mixed_colors(const p2_system *system, p2_block block) {
    const p2_columns *now = &system->now;
    const float *counts = system->derived.neighbor_count;
    const p2_ints own = p2_load_ints(now->color + block.first);
    const p2_ints flags = p2_load_ints(now->flags + block.first);
    const float rate = p2_min(0.5F * system->def.color_mixing_strength, P2_MOST_SHARE);
    p2_ints gains[4] = {{0}};
    for (ptrdiff_t k = 0; k < block.count; k++) {
        ptrdiff_t partner = p2_partner(&block, k);
        p2_ints other = p2_load_ints(now->color + partner);
        p2_ints mixes =
            p2_has_flag(flags & p2_load_ints(now->flags + partner), P2_PARTICLE_COLOR_MIXING) &
            (own != other) & (p2_distances(&block, k) < system->range);
        if (!p2_any(mixes)) {
            continue;
        }
        /* The full rate for a lone pair, and never more than 1 over all of a particle's pairs. */
        p2_floats count = p2_lanes_max(p2_load(counts + block.first), p2_load(counts + partner));
        p2_floats share = p2_keep(mixes, rate / (1 + rate * (count - 1)));
        for (int i = 0; i < 4; i++) {
            p2_ints difference = channel(other, i) - channel(own, i);
            gains[i] += round_half_away(share * __builtin_convertvector(difference, p2_floats));
        }
    }
    return add_to_channels(own, gains);
}

static void mix_colors(const p2_system *system, const p2_chunk *chunk) {
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        bool mixes =
            p2_any(p2_has_flag(p2_load_ints(system->now.flags + i), P2_PARTICLE_COLOR_MIXING));
        p2_store_ints(system->next.color + i, mixes ? mixed_colors(system, p2_block_at(chunk, i))
                                                    : p2_load_ints(system->now.color + i));
    }
}

/* ---- The passes ---- */

static void accelerate(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    const p2_vectors gravity = {p2_splat(step->gravity_change.x), p2_splat(step->gravity_change.y)};
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_block block = p2_block_at(chunk, i);
        p2_vectors change = {{0}, {0}};
        if (block.flags) {
            change = flagged_forces(step, block);
        }
        change = p2_vectors_add(add_pressure(system, &block, change), gravity);
        p2_store_vectors(
            system->next.vx, system->next.vy, i,
            p2_vectors_add(p2_load_vectors(system->now.vx, system->now.vy, i), change));
    }
    note_foreign_pushes(step, chunk, pair_push, system->mass);
    if (system->flags & P2_PARTICLE_COLOR_MIXING) {
        mix_colors(system, chunk);
    }
}

static void damp(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    const damping terms = damping_of(step);
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_block block = p2_block_at(chunk, i);
        p2_store_vectors(
            system->now.vx, system->now.vy, i,
            p2_vectors_sub(p2_load_vectors(terms.vx, terms.vy, i), sum_damping(&terms, &block)));
    }
    note_foreign_pushes(step, chunk, pair_damping, -system->mass);
}

static void advance(const p2_substep *step, p2_chunk *chunk) {
    const p2_columns now = step->system->now;
    const p2_columns next = step->system->next;
    const p2_floats limit = p2_splat(step->critical_speed);
    const p2_floats h = p2_splat(step->h);
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_vectors velocity = p2_limit_speeds(p2_load_vectors(now.vx, now.vy, i), limit);
        p2_ints wall = p2_has_flag(p2_load_ints(now.flags + i), P2_PARTICLE_WALL);
        velocity = (p2_vectors){p2_keep(~wall, velocity.x), p2_keep(~wall, velocity.y)};
        p2_vectors moved = p2_vectors_add_scaled(p2_load_vectors(now.x, now.y, i), h, velocity);
        p2_store_vectors(now.vx, now.vy, i, velocity);
        p2_store_vectors(next.x, next.y, i, moved);
    }
}

const p2_force_kernels P2_LANES_NAME(p2_particle_forces) = {
    find_pressure, relax_static_pressure, add_static_pressure, accelerate, damp, advance};
