/* Finds the first moment of a step at which the rows' modes no longer hold. Moments are shares of
 * the step, and 1 stands for none. */
#ifndef P2_RIGID_PRECISE_EVENTS_H
#define P2_RIGID_PRECISE_EVENTS_H

#include "rigid/precise/system.h"

/* Before the step, once the modes are chosen. */
void p2_arm_events(p2_multibody *system);
/* After it, by the motion: an impact, the end of a slide, a vertex that leaves its face, or a part
 * that enters or leaves a sensor. */
double p2_find_event(p2_multibody *system, double step);
/* By the forces: a lift-off or the start of a slide, after which the step must be taken again. */
double p2_find_release(p2_multibody *system, double step);

#endif
