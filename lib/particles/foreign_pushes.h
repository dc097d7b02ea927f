/* Notes what the particles of different groups do to each other, for the readouts. */
#ifndef P2_PARTICLES_FOREIGN_PUSHES_H
#define P2_PARTICLES_FOREIGN_PUSHES_H

#include "particles/diagonals.h"
#include "particles/readouts.h"

/* What a block of one diagonal gets from its partners. */
typedef p2_vectors p2_pair_push(const p2_substep *step, p2_block pair);

P2_INLINE unsigned p2_foreign_lanes(const p2_columns *now, const p2_block *block,
                                    ptrdiff_t diagonal, float out_of_range) {
    return p2_mask_bits((p2_load_ints(now->group + block->first) <
                         p2_load_ints(now->group + p2_partner(block, diagonal))) &
                        (p2_distances(block, diagonal) != out_of_range));
}

/* Each push from a group of a higher number, a lane at a time so that the order is fixed. `scale`
 * makes it an impulse, and `out_of_range` is what the model keeps as the distance of no pair. */
P2_INLINE void p2_note_foreign_pushes(const p2_substep *step, p2_chunk *chunk, p2_block block,
                                      p2_pair_push *push, float scale, float out_of_range) {
    const p2_columns *now = &step->system->now;
    unsigned lanes = 0;
    for (ptrdiff_t k = 0; k < block.count; k++) {
        lanes |= p2_foreign_lanes(now, &block, k, out_of_range);
    }
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        for (ptrdiff_t k = 0; k < block.count; k++) {
            if (p2_foreign_lanes(now, &block, k, out_of_range) >> lane & 1) {
                p2_vectors got =
                    push(step, (p2_block){block.first, 1, block.offsets + k,
                                          block.distances + k * P2_LANES, block.flags});
                p2_note_push(
                    step, chunk,
                    (p2_noted_push){.particle = (int32_t)block.first + lane,
                                    .stand_in = P2_NONE,
                                    .impulse = p2_scale(scale, (p2_vec2){got.x[lane], got.y[lane]}),
                                    .group = now->group[p2_partner(&block, k) + lane]});
            }
        }
    }
}

#endif
