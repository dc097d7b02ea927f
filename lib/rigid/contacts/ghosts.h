/* Drops the manifolds that geometry allows but that should push nothing: those of sensors, those
 * behind a one-sided chain, and those with a corner or side that is buried in a larger surface. */
#ifndef P2_RIGID_CONTACTS_GHOSTS_H
#define P2_RIGID_CONTACTS_GHOSTS_H

#include "rigid/state.h"

void p2_drop_ghosts(const p2_world *world, p2_bundle *bundle);

#endif
