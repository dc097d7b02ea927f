/* What a particle's neighbours add up to: its weight, surface direction and depth in its group. */
#include "particles/diagonals.h"
#include "particles/liquidfun/liquidfun.h"

/* The most that one particle's damping factors may add up to without overshooting. */
static const float DAMPING_BUDGET = 2;
/* A particle whose weight within its solid group is less than this is on the surface. */
static const float SURFACE_WEIGHT = 0.8F;

/* Turns squared distances into distances and sums the weights. Returns P2_PARTICLE_COINCIDENT if
 * that applies. */
P2_INLINE uint32_t weigh(const p2_system *system, p2_chunk *chunk, const p2_block *block) {
    const p2_floats diameter = p2_splat(system->range);
    const p2_floats least = diameter * P2_COINCIDENT_DISTANCE;
    p2_floats overlap = {0};
    p2_floats nearest = diameter;
    p2_ints neighbors = {0};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        p2_floats distance = p2_lanes_min(p2_lanes_sqrt(p2_distances(block, k)), diameter);
        distance = p2_lanes_max(distance, least);
        p2_store(block->distances + k * P2_LANES, distance);
        overlap += diameter - distance;
        nearest = p2_lanes_min(nearest, distance);
        neighbors -= distance < diameter;
    }
    if (p2_any(neighbors > P2_MAX_NEIGHBORS)) {
        chunk->fault = P2_CHUNK_CROWDED;
    }
    const p2_derived *derived = &system->derived;
    p2_floats count = p2_lanes_max(__builtin_convertvector(neighbors, p2_floats), p2_splat(1));
    p2_store(derived->weight + block->first, overlap * (1 / system->range));
    if (system->flags & P2_PARTICLE_COLOR_MIXING) {
        p2_store(derived->neighbor_count + block->first, count);
    }
    p2_store(derived->damping_limit + block->first,
             p2_lanes_min(DAMPING_BUDGET / count, p2_splat(P2_MOST_SHARE)));
    return p2_any(nearest <= least) ? P2_PARTICLE_COINCIDENT : 0;
}

/* The sum of w (1 - w) times the unit vector from each tensile neighbour. Since 1 - w is the
 * distance in diameters, that is w times the offset from the neighbour, in diameters. */
P2_INLINE p2_vectors surface_direction(const p2_system *system, const p2_block *block) {
    const p2_columns now = system->now;
    const p2_vectors own = p2_load_vectors(now.x, now.y, block->first);
    const p2_ints flags = p2_load_ints(now.flags + block->first);
    p2_vectors sum = {{0}, {0}};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_ints tensile =
            p2_has_flag(flags | p2_load_ints(now.flags + partner), P2_PARTICLE_TENSILE);
        sum = p2_vectors_add_scaled(sum, p2_keep(tensile, system->range - p2_distances(block, k)),
                                    p2_from_partner(own, now.x, now.y, partner));
    }
    return p2_vectors_scale(p2_splat(1 / (system->range * system->range)), sum);
}

P2_INLINE unsigned hard_lanes(const p2_system *system, const p2_block *block, ptrdiff_t diagonal) {
    const p2_columns *now = &system->now;
    ptrdiff_t partner = p2_partner(block, diagonal);
    return p2_mask_bits(
        p2_has_flag(p2_load_ints(now->flags + block->first), P2_PARTICLE_UNYIELDING) &
        p2_has_flag(p2_load_ints(now->flags + partner), P2_PARTICLE_UNYIELDING) &
        (p2_load_ints(now->group + block->first) != p2_load_ints(now->group + partner)) &
        (p2_distances(block, diagonal) < system->range));
}

/* Lists each pair once, in order of its first particle and then of its second. */
static void list_hard_pairs(const p2_system *system, p2_chunk *chunk, const p2_block *block) {
    unsigned lanes = 0;
    for (ptrdiff_t k = 0; k < block->count; k++) {
        lanes |= block->offsets[k] > 0 ? hard_lanes(system, block, k) : 0;
    }
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        for (ptrdiff_t k = 0; k < block->count; k++) {
            p2_hard_pair pair = {(int32_t)block->first + lane,
                                 (int32_t)p2_partner(block, k) + lane};
            if (pair.b > pair.a && (hard_lanes(system, block, k) >> lane & 1) &&
                !p2_array_push(&chunk->hard_pairs, pair)) {
                chunk->fault = P2_CHUNK_NO_MEMORY;
            }
        }
    }
}

static void weigh_chunk(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    chunk->hard_pairs.count = 0;
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_block block = p2_block_at(chunk, i);
        chunk->block_flags[(i - chunk->begin) / P2_LANES] |= (uint16_t)weigh(system, chunk, &block);
        if (system->flags & P2_PARTICLE_RIGID && block.flags & P2_PARTICLE_UNYIELDING) {
            list_hard_pairs(system, chunk, &block);
        }
        if (block.flags & P2_PARTICLE_TENSILE) {
            p2_store_vectors(system->derived.surface_x, system->derived.surface_y, i,
                             surface_direction(system, &block));
        }
    }
}

/* The distances of a diagonal, with pairs of different groups out of range. */
P2_INLINE p2_floats distances_in_group(const p2_system *system, const p2_block *block,
                                       ptrdiff_t diagonal) {
    p2_ints same = p2_load_ints(system->now.group + block->first) ==
                   p2_load_ints(system->now.group + p2_partner(block, diagonal));
    return p2_select(same, p2_distances(block, diagonal), p2_splat(system->range));
}

static void mark_interior(const p2_system *system, const p2_block *block) {
    p2_floats overlap = {0};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        overlap += system->range - distances_in_group(system, block, k);
    }
    p2_ints solid = p2_has_flag(p2_load_ints(system->now.flags + block->first), P2_PARTICLE_SOLID);
    p2_store(system->now.depth + block->first,
             p2_keep(solid & (overlap >= SURFACE_WEIGHT * system->range), p2_splat(INFINITY)));
}

/* Returns whether any depth fell. */
static bool shorten_depths(const p2_system *system, const p2_block *block) {
    float *depths = system->now.depth;
    p2_floats before = p2_load(depths + block->first);
    p2_floats depth = before;
    for (ptrdiff_t k = 0; k < block->count && (block->flags & P2_PARTICLE_SOLID); k++) {
        p2_floats distance = distances_in_group(system, block, k);
        p2_floats through = distance + p2_load(depths + p2_partner(block, k));
        depth = p2_select(distance < system->range, p2_lanes_min(through, depth), depth);
    }
    p2_store(depths + block->first, depth);
    return p2_any(depth < before);
}

P2_INLINE p2_block numbered_block(const p2_system *system, int32_t number) {
    int32_t first = number * P2_LANES;
    return p2_block_at(&system->chunks.items[first / P2_CHUNK_SIZE], first);
}

/* Shortest paths to the surface (Bellman-Ford). The order of the sweeps does not affect them. */
static void measure_depths(p2_system *system) {
    int32_t block_count = (system->count + P2_LANES - 1) / P2_LANES;
    for (int32_t i = 0; i < block_count; i++) {
        p2_block block = numbered_block(system, i);
        mark_interior(system, &block);
    }
    for (bool changed = true, upward = true; changed; upward = !upward) {
        changed = false;
        for (int32_t i = 0; i < block_count; i++) {
            p2_block block = numbered_block(system, upward ? i : block_count - 1 - i);
            changed |= shorten_depths(system, &block);
        }
    }
    for (int32_t i = 0; i < system->count; i++) {
        system->now.depth[i] = system->now.depth[i] < INFINITY ? system->now.depth[i] : 0;
    }
}

const p2_weight_kernels P2_LANES_NAME(p2_particle_weights) = {weigh_chunk, measure_depths};
