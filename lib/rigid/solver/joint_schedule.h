/* Packs the joints that can move something into the blocks of their bundle, or of the seam. */
#ifndef P2_RIGID_SOLVER_JOINT_SCHEDULE_H
#define P2_RIGID_SOLVER_JOINT_SCHEDULE_H

#include "rigid/state.h"

/* False without memory. */
bool p2_joint_schedule_build(p2_world *world);
/* Takes in a new definition and memory from the joint's record. */
void p2_joint_schedule_repack(const p2_world *world, int32_t joint);
/* Unpacks their memories into their records. */
void p2_joint_schedule_release(p2_world *world);

/* The bundles' constraints, and after the last the seam's. */
static inline p2_constraints *p2_constraints_at(p2_world *world, size_t index) {
    return index < world->bundle_count ? &world->bundles.items[index].constraints : &world->seam;
}

#endif
