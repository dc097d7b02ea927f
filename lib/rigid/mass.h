/* What follows from a body's fixtures: its mass, its centre, and its measures, which are its
 * thickness, reach and extent. */
#ifndef P2_RIGID_MASS_H
#define P2_RIGID_MASS_H

#include "rigid/state.h"

/* In doubles, and all 0 unless it is dynamic. */
p2_mass p2_body_find_mass(const p2_world *world, const p2_body *body);
void p2_body_compute_mass(const p2_world *world, p2_body *body);
/* Computes it again. The origin stays, and the velocity becomes that of the new centre. */
void p2_body_update_mass(const p2_world *world, p2_body *body, p2_motion *motion);

/* The same, after a body has lost a fixture of one definition and gained another fixture. They may
 * be NULL and P2_NONE. A body of many parts keeps a running tally, so that an edit costs the same
 * however many it has. Its measures are then only bounds, until p2_world_finish_edits. */
void p2_body_exchange_mass(p2_world *world, int32_t body, const p2_fixture_def *lost,
                           int32_t gained);

#endif
