/* Contacts bounce one after another, so a body that lands flat on two tiles, or on two feet, would
 * leave spinning. Here each manifold of such a landing is widened to span them all. */
#ifndef P2_RIGID_CONTACTS_LANDINGS_H
#define P2_RIGID_CONTACTS_LANDINGS_H

#include "rigid/state.h"

void p2_join_landings(const p2_world *world, p2_bundle *bundle);

#endif
