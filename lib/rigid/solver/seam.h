/* The seam is the set of constraints that join one bundle to another. Its contacts are copied out
 * of their bundles for a step, and their results copied back. */
#ifndef P2_RIGID_SOLVER_SEAM_H
#define P2_RIGID_SOLVER_SEAM_H

#include "rigid/state.h"

/* False without memory. */
bool p2_seam_collect(p2_world *world);
void p2_seam_hand_back(const p2_world *world, p2_bundle *bundle);

#endif
