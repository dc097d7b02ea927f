/* One particle step of one system: the order of its passes. */
#ifndef P2_PARTICLES_SUBSTEP_H
#define P2_PARTICLES_SUBSTEP_H

#include "particles/state.h"

p2_substep p2_substep_make(p2_particles *particles, p2_system *system);
/* Finds the particles' cells, unless the last particle step has. */
void p2_substep_locate(const p2_substep *step);
/* `iteration` counts from 0 within the step. After a fault the system must not step again. */
p2_chunk_fault p2_substep_take(const p2_substep *step, int32_t iteration);

#endif
