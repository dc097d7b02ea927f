/* Finds the solid parts of the rigid world around a system's particles. */
#ifndef P2_PARTICLES_NEARBY_PARTS_H
#define P2_PARTICLES_NEARBY_PARTS_H

#include "particles/state.h"

/* Fills the system's `parts` with all that lie within `margin` of a particle, in order of fixture.
 * The particles must have been located. False when memory ran out. */
bool p2_find_nearby_parts(p2_world *world, p2_system *system, float margin);

#endif
