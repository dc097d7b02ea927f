/* Drains and lifetimes. */
#ifndef P2_PARTICLES_REMOVAL_H
#define P2_PARTICLES_REMOVAL_H

#include "particles/state.h"

/* Marks the particles whose positions in `next`, just located, lie in a drain. */
void p2_mark_drained(const p2_substep *step, p2_chunk *chunk);
/* Removes those, and the ones whose time is up after `steps` steps. */
void p2_remove_spent(p2_system *system, int64_t steps);

#endif
