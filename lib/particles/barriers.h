/* The lines between barrier particles, which other groups' particles may not cross. */
#ifndef P2_PARTICLES_BARRIERS_H
#define P2_PARTICLES_BARRIERS_H

#include "particles/state.h"

/* Corrects velocities in `now` and positions in `next`. The particles' places must be known. */
void p2_enforce_barriers(const p2_substep *step);

#endif
