/* Which fixtures touch, and the events of their meeting and parting. Every begin gets one end. */
#ifndef P2_RIGID_TOUCHES_H
#define P2_RIGID_TOUCHES_H

#include "rigid/state.h"

/* The touch of two fixtures, or P2_NONE. `hint` is any number, and is tried first. */
int32_t p2_touch_find(const p2_world *world, int32_t fixture_a, int32_t fixture_b, int32_t hint);
/* Adds a touch and reports nothing. P2_NONE without memory. */
int32_t p2_touch_add(p2_world *world, int32_t fixture_a, int32_t fixture_b, bool sensor);
/* Adds a touch and reports that it began. */
int32_t p2_touch_begin(p2_world *world, const p2_meeting *meeting, bool sensor);
void p2_touch_end(p2_world *world, int32_t touch);
/* Has the next step check that it still holds. */
void p2_touch_watch(p2_world *world, int32_t touch);

/* The same for all touches of a fixture. */
void p2_touches_watch(p2_world *world, int32_t fixture);
void p2_touches_end(p2_world *world, int32_t fixture);

/* Puts the events in the order that p2_step_report promises. */
void p2_sort_contact_events(p2_world *world);

static inline p2_touch *p2_touch_at(const p2_world *world, int32_t touch) {
    return &world->touches.items[touch];
}

static inline int p2_touch_side(const p2_touch *touch, int32_t fixture) {
    return touch->fixtures[0] != fixture;
}

static inline bool p2_touch_joins(const p2_touch *touch, int32_t fixture_a, int32_t fixture_b) {
    return (touch->fixtures[0] == fixture_a && touch->fixtures[1] == fixture_b) ||
           (touch->fixtures[0] == fixture_b && touch->fixtures[1] == fixture_a);
}

#define P2_EACH_TOUCH(world, fixture, id)                                                          \
    for (int32_t id = p2_fixture_at(world, fixture)->first_touch; (id) != P2_NONE;                 \
         (id) = p2_touch_at(world, id)->next[p2_touch_side(p2_touch_at(world, id), fixture)])

#endif
