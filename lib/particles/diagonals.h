/* How kernels see neighbours.
 *
 * A block is a run of particles, one a lane. Once sorted, particles that follow each other have
 * neighbours that follow each other too, so the block keeps a list of offsets, and each pairs every
 * particle i with particle i + offset: a diagonal of the matrix of pairs. A diagonal is read with
 * plain loads, and nothing is gathered or scattered.
 *
 * A lane whose pair is out of range must add exactly zero.
 * Offsets ascend, so each particle meets its true neighbours in the same order at any lane width.
 * Each pair is met from both ends, with the same arithmetic, which conserves momentum. */
#ifndef P2_PARTICLES_DIAGONALS_H
#define P2_PARTICLES_DIAGONALS_H

#include "base/vec2_lanes.h"
#include "particles/state.h"

typedef struct p2_block {
    ptrdiff_t first; /* the index of the particle in lane 0 */
    ptrdiff_t count; /* of diagonals */
    const int32_t *offsets;
    float *distances; /* squared; a model replaces them with what it needs */
    uint32_t flags;
} p2_block;

P2_INLINE p2_block p2_block_at(const p2_chunk *chunk, int32_t first) {
    size_t number = (size_t)(first - chunk->begin) / P2_LANES;
    ptrdiff_t start = chunk->block_starts[number];
    return (p2_block){first, chunk->block_starts[number + 1] - start,
                      chunk->lists.offsets.items + start,
                      chunk->lists.distances.items + start * P2_LANES, chunk->block_flags[number]};
}

/* The index of lane 0's partner on a diagonal. */
P2_INLINE ptrdiff_t p2_partner(const p2_block *block, ptrdiff_t diagonal) {
    return block->first + block->offsets[diagonal];
}

P2_INLINE p2_floats p2_distances(const p2_block *block, ptrdiff_t diagonal) {
    return p2_load(block->distances + diagonal * P2_LANES);
}

/* From each partner to the block's own particle, in a pair of columns. */
P2_INLINE p2_vectors p2_from_partner(p2_vectors own, const float *x, const float *y,
                                     ptrdiff_t partner) {
    return p2_vectors_sub(own, p2_load_vectors(x, y, partner));
}

P2_INLINE p2_ints p2_has_flag(p2_ints flags, int32_t flag) {
    return (flags & flag) != 0;
}

#endif
