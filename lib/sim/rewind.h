/* Brings back the state of a frame that has been passed.
 *
 * A run may learn that a frame was its last only after that frame's events have changed things, or
 * after the next step has failed. Copying every frame against that would cost more than stepping,
 * so a copy is kept now and then, and the frames since are run again, to the same bits. */
#ifndef P2_SIM_REWIND_H
#define P2_SIM_REWIND_H

#include "sim/simulation.h"

typedef struct p2_rewind {
    p2_byte_array state; /* empty: run again from the start */
    int64_t saved_frame;
    int64_t next_frame; /* at which p2_rewind_consider is next due */
} p2_rewind;

/* Both are for a frame that has been checked, and return false when memory runs out. */
bool p2_rewind_save(p2_rewind *rewind, p2_simulation *simulation);
/* Saves if the steps since the last copy cost far more than a copy, and sets `next_frame`. */
bool p2_rewind_consider(p2_rewind *rewind, p2_simulation *simulation);

/* A new simulation like `model`, at that frame, which has been checked. It repeats no warning.
 * NULL when memory runs out. */
p2_simulation *p2_rewind_to(const p2_rewind *rewind, const p2_simulation *model,
                            const p2_overrides *overrides, p2_compute_options compute,
                            int64_t frame);

#endif
