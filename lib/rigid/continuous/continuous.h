/* Continuous collision. After the solver and before poses are committed, a body that moved far is
 * swept along its path. Where it would sink into something it takes an impulse there and then, and
 * goes on for the rest of the step, so no time is lost. */
#ifndef P2_RIGID_CONTINUOUS_CONTINUOUS_H
#define P2_RIGID_CONTINUOUS_CONTINUOUS_H

#include "rigid/state.h"

/* Against everything. It changes the bodies that they hit, so it runs on one thread. */
void p2_sweep_bullets(p2_world *world);
/* The others, against static bodies. */
void p2_sweep_fast_bodies(const p2_world *world, p2_bundle *bundle);

#endif
