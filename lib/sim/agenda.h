/* Which events or expectations are due when, so that a frame costs only as much as those that are
 * due in it. Each is known by its index. A zeroed agenda is empty and valid. */
#ifndef P2_SIM_AGENDA_H
#define P2_SIM_AGENDA_H

#include "base/array.h"

#include <assert.h>

typedef struct p2_appointment {
    int64_t frame;
    int32_t index;
} p2_appointment;

typedef struct p2_agenda {
    int64_t frame;     /* that was taken last */
    p2_int_array due;  /* at that frame, in order */
    p2_int_array next; /* at the one after, in order: most come again at once, and need no heap */
    P2_ARRAY(p2_appointment) later; /* a binary heap */
    bool is_filled;                 /* set by its user, who fills it when it is first needed */
} p2_agenda;

/* INT64_MAX if it is empty. */
static inline int64_t p2_agenda_next_frame(const p2_agenda *agenda) {
    if (agenda->next.count > 0) {
        return agenda->frame + 1;
    }
    return agenda->later.count > 0 ? agenda->later.items[0].frame : INT64_MAX;
}

/* The slow paths of p2_agenda_add and p2_agenda_take. All four return false without memory. */
bool p2_agenda_add_later(p2_agenda *agenda, size_t index, int64_t frame);
bool p2_agenda_merge(p2_agenda *agenda, int64_t frame);

/* Between two calls of p2_agenda_take, indices must rise. INT64_MAX is never. */
static inline bool p2_agenda_add(p2_agenda *agenda, size_t index, int64_t frame) {
    return frame == agenda->frame + 1
               ? p2_array_push(&agenda->next, (int32_t)index)
               : frame == INT64_MAX || p2_agenda_add_later(agenda, index, frame);
}

/* Moves those of this frame to `due`. Frames must rise, and skip none at which any is due. */
static inline bool p2_agenda_take(p2_agenda *agenda, int64_t frame) {
    assert(p2_agenda_next_frame(agenda) >= frame);
    if (agenda->later.count == 0 || agenda->later.items[0].frame != frame) {
        p2_int_array spare = agenda->due;
        agenda->due = agenda->next;
        agenda->next = spare;
    } else if (!p2_agenda_merge(agenda, frame)) {
        return false;
    }
    agenda->next.count = 0;
    agenda->frame = frame;
    return true;
}

void p2_agenda_free(p2_agenda *agenda);

#endif
