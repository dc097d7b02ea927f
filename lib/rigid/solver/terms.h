/* The constants of a step, and the solvers' tuning. */
#ifndef P2_RIGID_SOLVER_TERMS_H
#define P2_RIGID_SOLVER_TERMS_H

#include "rigid/state.h"

/* From the world's settings. */
void p2_solver_set_terms(p2_world *world);

#endif
