/* Sorts a system's columns by cell. The sort is stable, so however the work is divided, the result
 * is the same. */
#ifndef P2_PARTICLES_SORT_H
#define P2_PARTICLES_SORT_H

#include "particles/state.h"

/* The particles must have been located since they last moved. False when memory ran out. */
bool p2_system_sort(p2_particles *particles, p2_system *system);

#endif
