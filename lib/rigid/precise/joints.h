/* The joints of a precise world: their rows, which are those of direct/joint_rows.h, and what is
 * read from them. For the last four functions see engine.h. */
#ifndef P2_RIGID_PRECISE_JOINTS_H
#define P2_RIGID_PRECISE_JOINTS_H

#include "rigid/joints/view.h"
#include "rigid/precise/store.h"

/* `places` has a body of the rows for each of the joint's ends, and `ground` is one that stands at
 * the origin. Returns how many rows it has written. */
size_t p2_make_joint_rows(const p2_world *world, int32_t joint, const int32_t *places,
                          int32_t ground, p2_system_row rows[P2_MOST_ROWS]);

void p2_precise_after_joint_edit(p2_world *world, int32_t joint, const p2_joint_def *before);
p2_joint_state p2_precise_joint_get_state(const p2_world *world, int32_t joint);
p2_joint_error p2_precise_joint_get_error(const p2_world *world, int32_t joint);
double p2_precise_world_elastic_energy(const p2_world *world);

#endif
