/* Runs a pass over a system's chunks, on the pool's threads. */
#ifndef P2_PARTICLES_CHUNKS_H
#define P2_PARTICLES_CHUNKS_H

#include "particles/state.h"

/* The fault of the first chunk that has one. */
p2_chunk_fault p2_system_fault(const p2_system *system);

/* The pool, or NULL if the system is too small to gain from it. */
p2_pool *p2_system_pool(const p2_particles *particles, const p2_system *system);
/* Runs the pass on the chunks from `first` up to `end`. */
void p2_run_pass_on(const p2_substep *step, p2_chunk_pass *pass, size_t first, size_t end);

static inline void p2_run_pass(const p2_substep *step, p2_chunk_pass *pass) {
    p2_run_pass_on(step, pass, 0, p2_chunk_count(step->system));
}

#endif
