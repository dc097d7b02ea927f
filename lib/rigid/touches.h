/* Which fixtures touch, and their begin-touch and end-touch events. Every begin gets one end. */
#ifndef P2_RIGID_TOUCHES_H
#define P2_RIGID_TOUCHES_H

#include "rigid/records.h"

/* Two fixtures that touch, in the lists of both. */
typedef struct p2_touch {
    int32_t fixtures[2]; /* P2_NONE while the id is free */
    int32_t previous[2], next[2];
    int32_t event; /* its `begin`, in the step that reports it */
    bool sensor;
} p2_touch;

/* What every step reads and writes of a touch, kept apart so that it stays in the cache. */
typedef struct p2_touch_marks {
    bool began, seen, pushed; /* so far in this step */
    bool was_pushed;
    bool watched; /* it is in `watched`: one of its bodies may have moved */
} p2_touch_marks;

typedef struct p2_touches {
    const p2_body_records *bodies; /* both borrowed */
    p2_fixture_records *fixtures;
    bool reported; /* see p2_world_report_contacts */
    P2_RECORDS(p2_touch) records;
    P2_ARRAY(p2_touch_marks) marks;
    p2_int_array watched;
    int64_t solid_count;
    /* Each pair's `touch` is still right: since the last step there was no edit, waking or pause in
     * the reports. */
    bool hints_hold;
    P2_ARRAY(p2_contact_event) events;
    size_t reported_event_count; /* the rest come from edits since the last step */
    bool failed;                 /* memory ran out */
} p2_touches;

/* The touch of two fixtures, or P2_NONE. `hint` is any number, and is tried first. */
int32_t p2_touch_find(const p2_touches *touches, int32_t fixture_a, int32_t fixture_b,
                      int32_t hint);
/* Adds a touch and reports nothing. P2_NONE without memory. */
int32_t p2_touch_add(p2_touches *touches, int32_t fixture_a, int32_t fixture_b, bool sensor);
/* Adds a touch and reports that it began. */
int32_t p2_touch_begin(p2_touches *touches, const p2_begin_touch *begin, bool sensor);
/* Reports that a sensor was entered and left again within the step. */
void p2_touch_cross(p2_touches *touches, const p2_begin_touch *begin);
void p2_touch_end(p2_touches *touches, int32_t touch);
/* Has the next step check that it still holds. */
void p2_touch_watch(p2_touches *touches, int32_t touch);

/* The same for all touches of a fixture. */
void p2_touches_watch(p2_touches *touches, int32_t fixture);
void p2_touches_end(p2_touches *touches, int32_t fixture);

/* Events from edits since the last step stay, since they are still to be reported. */
void p2_drop_reported_events(p2_touches *touches);
/* Puts the events in the order that p2_step_report promises. */
void p2_sort_contact_events(p2_touches *touches);

static inline p2_touch *p2_touch_at(const p2_touches *touches, int32_t touch) {
    return &touches->records.items[touch];
}

static inline int p2_touch_side(const p2_touch *touch, int32_t fixture) {
    return touch->fixtures[0] != fixture;
}

static inline bool p2_touch_joins(const p2_touch *touch, int32_t fixture_a, int32_t fixture_b) {
    return (touch->fixtures[0] == fixture_a && touch->fixtures[1] == fixture_b) ||
           (touch->fixtures[0] == fixture_b && touch->fixtures[1] == fixture_a);
}

#define P2_EACH_TOUCH(touches, fixture, id)                                                        \
    for (int32_t id = (touches)->fixtures->items[fixture].first_touch; (id) != P2_NONE;            \
         (id) = p2_touch_at(touches, id)->next[p2_touch_side(p2_touch_at(touches, id), fixture)])

#endif
