/* Brings the touches up to date with a step. */
#ifndef P2_RIGID_MEETINGS_H
#define P2_RIGID_MEETINGS_H

#include "rigid/state.h"

/* What a step did to a pair whose manifold is live. The outcomes must have been watched. */
typedef enum p2_nearness {
    P2_APART,
    P2_ARRIVING, /* within the slop, but the impact is still to come */
    P2_TOUCHING,
    P2_PUSHING
} p2_nearness;

p2_nearness p2_nearness_of(const p2_world *world, const p2_pair *pair, const p2_manifold *manifold);

/* Before the poses are committed: marks the touches that go on, and lists the other meetings. */
void p2_find_meetings(const p2_world *world, p2_bundle *bundle);
/* Begins touches for those, and for impacts. */
void p2_take_meetings(p2_world *world);
/* The same for sensors. The pairs must have been found for the new poses. */
void p2_take_sensor_meetings(p2_world *world);
/* Ends the touches that did not go on. */
void p2_end_lost_touches(p2_world *world);

#endif
