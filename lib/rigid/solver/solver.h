/* Takes the awake bodies through the substeps, leaving their travels and new velocities. */
#ifndef P2_RIGID_SOLVER_SOLVER_H
#define P2_RIGID_SOLVER_SOLVER_H

#include "rigid/state.h"

/* The constants of a step, from the world's settings. */
void p2_solver_set_terms(p2_world *world);
/* Needs the narrow phase's links. False without memory. */
bool p2_solve(p2_world *world);

#endif
