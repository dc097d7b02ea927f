/* How deep each particle lies in its solid group, which says how hard it ejects others. */
#include "particles/diagonals.h"
#include "particles/kernels.h"

/* A particle whose weight within its solid group is less than this is on the surface. */
static const float SURFACE_WEIGHT = 0.8F;

/* The distances of a diagonal, with pairs of different groups out of range. */
P2_INLINE p2_floats distances_in_group(const p2_system *system, const p2_block *block,
                                       ptrdiff_t diagonal) {
    p2_ints same = p2_load_ints(system->now.group + block->first) ==
                   p2_load_ints(system->now.group + p2_partner(block, diagonal));
    return p2_select(same, p2_distances(block, diagonal), p2_splat(system->diameter));
}

static void mark_interior(const p2_system *system, const p2_block *block) {
    p2_floats overlap = {0};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        overlap += system->diameter - distances_in_group(system, block, k);
    }
    p2_ints solid = p2_has_flag(p2_load_ints(system->now.flags + block->first), P2_PARTICLE_SOLID);
    p2_store(system->now.depth + block->first,
             p2_keep(solid & (overlap >= SURFACE_WEIGHT * system->diameter), p2_splat(INFINITY)));
}

/* Returns whether any depth fell. */
static bool shorten_depths(const p2_system *system, const p2_block *block) {
    float *depths = system->now.depth;
    p2_floats before = p2_load(depths + block->first);
    p2_floats depth = before;
    for (ptrdiff_t k = 0; k < block->count && (block->flags & P2_PARTICLE_SOLID); k++) {
        p2_floats distance = distances_in_group(system, block, k);
        p2_floats through = distance + p2_load(depths + p2_partner(block, k));
        depth = p2_select(distance < system->diameter, p2_lanes_min(through, depth), depth);
    }
    p2_store(depths + block->first, depth);
    return p2_any(depth < before);
}

P2_INLINE p2_block numbered_block(const p2_system *system, int32_t number) {
    int32_t first = number * P2_LANES;
    return p2_block_at(&system->chunks.items[first / P2_CHUNK_SIZE], first);
}

/* Shortest ways, by sweeping up and down until nothing changes. The order does not affect them. */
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

const p2_depth_kernels P2_LANES_NAME(p2_particle_depths) = {measure_depths};
