/* The layout is all that is derived from the set of awake bodies to make steps fast: bundles,
 * proxies and blocks of joints. It lasts until an edit, a waking or a sort discards it. */
#ifndef P2_RIGID_LAYOUT_H
#define P2_RIGID_LAYOUT_H

#include "rigid/state.h"

/* Hands what it holds (warm starts) back to the records. Call it before changing them. */
void p2_layout_discard(p2_world *world);
/* Sorts the slots first if that is due. False without memory. */
bool p2_layout_build(p2_world *world);

#endif
