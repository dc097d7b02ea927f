/* More iterations while a heavy body lands on light ones. One iteration passes only a light body's
 * momentum to the ground, so the warm start must build up to the load over many substeps. It then
 * takes as long to die away, and a pile would throw the body back like a spring. */
#ifndef P2_RIGID_SOLVER_LANDINGS_H
#define P2_RIGID_SOLVER_LANDINGS_H

#include "rigid/state.h"

enum {
    P2_MOST_LANDING_ITERATIONS = 64
};

/* Sets the step's velocity iterations. After the direct solver has taken its contacts. */
void p2_choose_iterations(p2_world *world);

#endif
