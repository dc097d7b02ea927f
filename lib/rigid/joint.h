/* The lists of the joints on each body. */
#ifndef P2_RIGID_JOINT_H
#define P2_RIGID_JOINT_H

#include "rigid/state.h"

/* Makes the joint the first in the list of its body on this side (0 for a, 1 for b). */
void p2_joint_link(p2_world *world, int32_t joint, int side);

#endif
