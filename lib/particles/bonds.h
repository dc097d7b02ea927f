/* Makes the springs, triangles and barrier lines that tie particles together. */
#ifndef P2_PARTICLES_BONDS_H
#define P2_PARTICLES_BONDS_H

#include "particles/state.h"

/* Bonds the last `count` particles of the system, which are the new group's, as they lie. */
bool p2_bond_new_group(p2_system *system, const p2_group *group, int32_t count, p2_error *error);
/* Bonds reactive particles to those that they have come to touch. The system must be sorted.
 * False when memory ran out. */
bool p2_bond_reactive(const p2_substep *step);

#endif
