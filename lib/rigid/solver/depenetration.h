/* Separates bodies that were placed inside each other, on the soft solver. A soft contact would
 * push them with a speed, and in a crowd those speeds add up and throw them. So an overlap that no
 * motion explains is hidden from the solver, and undone by moving the bodies, which gives them no
 * speed. */
#ifndef P2_RIGID_SOLVER_DEPENETRATION_H
#define P2_RIGID_SOLVER_DEPENETRATION_H

#include "rigid/layout.h"

/* A new contact is looked at if it is this many slops deep. */
#define P2_EMBEDDED_DEPTH 2

/* Before the solve, over the bundles' `deep_pairs`. False without memory. */
bool p2_depenetrate(p2_layout *layout);
/* After it: gives the manifolds their true gaps back. */
void p2_reveal_overlaps(const p2_layout *layout, p2_bundle *bundle);

#endif
