/* Solves triangles and springs one colour after another. Bonds of one colour share no particle, so
 * lanes and threads only divide the work. Bonded particles are copied to nodes, which do not move
 * when the system is sorted. */
#ifndef P2_PARTICLES_SCHEDULE_H
#define P2_PARTICLES_SCHEDULE_H

#include "particles/state.h"

/* Colours the bonds if they or the particles have changed. False when memory ran out. */
bool p2_schedule_update(p2_system *system);

void p2_schedule_load(const p2_substep *step, p2_chunk *chunk);
void p2_schedule_solve(const p2_substep *step);
void p2_schedule_store(const p2_substep *step, p2_chunk *chunk);

static inline bool p2_has_elastic_bonds(const p2_system *system) {
    return system->bonds[P2_BOND_TRIANGLE].count + system->bonds[P2_BOND_SPRING].count > 0;
}

#endif
