/* The forces between particles and the bodies within a diameter of them. A chunk's pass leaves its
 * reactions beside it, and they are added to the bodies afterwards, in order. */
#ifndef P2_PARTICLES_COUPLING_H
#define P2_PARTICLES_COUPLING_H

#include "particles/state.h"

/* Finds the approaches, and adds their weights to the particles'. A wall counts once, however many
 * parts form it. */
void p2_couple_weights(const p2_substep *step, p2_chunk *chunk);
/* Viscosity and pressure, on the velocities in `next`. */
void p2_couple_pressure(const p2_substep *step, p2_chunk *chunk);
void p2_couple_damping(const p2_substep *step, p2_chunk *chunk);
/* Moves the counts and pushes of the last pass from the chunk to the bodies. */
void p2_collect_reactions(const p2_substep *step, const p2_chunk *chunk);

#endif
