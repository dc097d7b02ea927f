/* Packs the joints that can move something into the blocks of their bundle, or of the border. */
#ifndef P2_RIGID_SOLVER_JOINT_SCHEDULE_H
#define P2_RIGID_SOLVER_JOINT_SCHEDULE_H

#include "rigid/state.h"

/* False without memory. */
bool p2_joint_schedule_build(p2_world *world);
/* Takes in a new definition and memory from the joint's record. */
void p2_joint_schedule_repack(const p2_world *world, int32_t joint);
/* Blocks hold copies of the slots' inverse masses. Call it when ballast has changed those. */
void p2_joint_schedule_update_masses(const p2_world *world);
/* Unpacks their memories into their records. */
void p2_joint_schedule_release(p2_world *world);

#endif
