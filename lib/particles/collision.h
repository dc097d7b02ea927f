/* Keeps particles from crossing fixtures. Each way is followed in the frame of the fixture's body,
 * so a wall that sweeps over a particle stops it just as well. A stopped particle slides along the
 * surface, and does not bounce. */
#ifndef P2_PARTICLES_COLLISION_H
#define P2_PARTICLES_COLLISION_H

#include "particles/state.h"

/* Corrects the positions in `next`, and the velocities where the body does not yield. */
void p2_collide_chunk(const p2_substep *step, p2_chunk *chunk);
/* Exchanges momentum with the bodies that do, one impact after another. */
void p2_resolve_impacts(const p2_substep *step);

#endif
