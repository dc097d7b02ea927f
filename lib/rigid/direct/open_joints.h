/* A joint that an edit or a sweep has opened is closed by moving its bodies. Impulses would throw
 * them. */
#ifndef P2_RIGID_DIRECT_OPEN_JOINTS_H
#define P2_RIGID_DIRECT_OPEN_JOINTS_H

#include "rigid/direct/laws.h"

/* In slops: the most by which a joint is closed in a substep. */
#define P2_MAX_JOINT_CORRECTION 10

static inline p2_mask p2_has_open_joint(const p2_assembly *assembly) {
    p2_mask open = {0};
    P2_EACH_ROW(assembly, row) {
        if (row->law == P2_LAW_HOLD) {
            open |=
                p2_fabs(p2_row_stretch(assembly, row)) * p2_coordinate_of(assembly, row)->scale >
                P2_OPEN_JOINT * assembly->slop;
        }
    }
    return open;
}

/* Of an island that is alone. Sets `open`. */
void p2_close_open_joints(p2_assembly *assembly);

#endif
