/* The lists of the joints on each body. */
#ifndef P2_RIGID_JOINT_H
#define P2_RIGID_JOINT_H

#include "rigid/state.h"

/* Makes the joint the first in the list of its body on this side (0 for a, 1 for b). */
void p2_joint_link(p2_world *world, int32_t joint, int side);
/* The body in whose list it is on this side, or P2_NONE. */
int32_t p2_joint_listing_body(const p2_joint *joint, int side);

#endif
