/* Orders the slots so that every bundle, and every group of eight or 64 in it, is compact. */
#ifndef P2_RIGID_SORTING_H
#define P2_RIGID_SORTING_H

#include "rigid/state.h"

/* The bundles' slot ranges must be set. False without memory. */
bool p2_sort_slots(p2_world *world);

#endif
