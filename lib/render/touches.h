/* Where shapes touch. A log says only when a contact begins and ends, so this follows those events
 * and finds the points from the shapes. A zeroed tracker is valid. */
#ifndef P2_RENDER_TOUCHES_H
#define P2_RENDER_TOUCHES_H

#include "log/reader.h"

typedef struct p2_touch_event {
    int64_t fixture_a, fixture_b;
    size_t order;
    bool begins;
} p2_touch_event;

typedef struct p2_touches {
    p2_log_reader *reader; /* its own, which goes through every frame */
    int64_t next_frame;
    P2_ARRAY(p2_touch_event) events;
    size_t settled_count; /* of events, when last reduced to the contacts that still hold */
    p2_convex_array parts_a, parts_b;
    P2_ARRAY(p2_vec2) points;
} p2_touches;

/* Fills `points` for a state of that log. States must come in order of time. */
bool p2_touches_find(p2_touches *touches, const p2_log_reader *log, const p2_log_state *state,
                     p2_error *error);
void p2_touches_free(p2_touches *touches);

#endif
