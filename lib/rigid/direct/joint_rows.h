/* Each type of joint as coordinates and rows, and a joint's memory as their forces. */
#ifndef P2_RIGID_DIRECT_JOINT_ROWS_H
#define P2_RIGID_DIRECT_JOINT_ROWS_H

#include "rigid/direct/assembly.h"
#include "rigid/joints/joints.h"

/* The rows of one joint or contact, which are consecutive, as are their coordinates. */
typedef struct p2_row_range {
    int32_t first, end;
} p2_row_range;

/* For a warm start. A tiny impulse is made zero, before it decays into a denormal. */
static inline float p2_stored_impulse(double impulse) {
    const double tiny = 1e-18;
    return fabs(impulse) < tiny ? 0 : (float)impulse;
}

/* `bodies` has the assembly's body for each of the joint's ends, and `ground` is one that stands at
 * the origin. */
p2_row_range p2_add_joint_rows(p2_assembly *assembly, const p2_joint_view *joint,
                               const p2_joint_memory *memory, const int32_t *bodies, int32_t ground,
                               const p2_time_step *step);
/* Takes the impulses of the last substep from the rows, and the reaction of the step so far. */
void p2_take_joint_impulses(const p2_assembly *assembly, p2_row_range rows, const p2_joint_def *def,
                            p2_joint_memory *memory);

#endif
