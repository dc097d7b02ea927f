/* Makes the manifolds of all pairs, and deals the live ones out: to their bundle's contacts, or the
 * links that cross to another bundle or reach a hub, or the sleeping bodies to wake. */
#ifndef P2_RIGID_CONTACTS_NARROW_PHASE_H
#define P2_RIGID_CONTACTS_NARROW_PHASE_H

#include "rigid/state.h"

/* False without memory. */
bool p2_narrow_phase_update(p2_world *world);

#endif
