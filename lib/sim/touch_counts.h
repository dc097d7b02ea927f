/* The pairs of fixtures that touch, by the engine's contact events. From these comes whether a
 * contact was the first between two bodies, or the last. A zeroed set is empty and valid. */
#ifndef P2_SIM_TOUCH_COUNTS_H
#define P2_SIM_TOUCH_COUNTS_H

#include "rigid/world.h"

/* By serial numbers, the earlier body first. In a question, P2_NONE stands for any fixture. */
typedef struct p2_touch {
    int64_t bodies[2], fixtures[2];
} p2_touch;

typedef struct p2_touches {
    p2_touch *slots; /* hashed by the bodies alone, so that their touches lie together */
    size_t count, capacity;
} p2_touches;

static inline p2_touch p2_touch_of(const p2_contact_event *event) {
    return (p2_touch){{event->body_a, event->body_b}, {event->fixture_a, event->fixture_b}};
}

static inline bool p2_contact_begins(const p2_contact_event *event) {
    return event->kind == P2_CONTACT_BEGIN || event->kind == P2_CONTACT_ENTER;
}

bool p2_touch_answers(const p2_touch *touch, const p2_touch *question);

/* False when memory runs out. */
bool p2_touches_update(p2_touches *touches, const p2_contact_event *events, size_t count);
size_t p2_touches_count(const p2_touches *touches, const p2_touch *question);

void p2_touches_archive(p2_touches *touches, p2_archive *archive);
void p2_touches_free(p2_touches *touches);

#endif
