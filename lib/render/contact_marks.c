#include "render/contact_marks.h"

#include "geometry/convex.h"
#include "render/look.h"

enum {
    EVENTS_BETWEEN_COMPACTING = 4096
};

/* A corner counts as touching within this share of the smaller shape's size. */
static const float NEARNESS = 0.02F;

static int compare_events(const void *first, const void *second) {
    const p2_contact_change *a = first;
    const p2_contact_change *b = second;
    if (a->fixture_a != b->fixture_a) {
        return a->fixture_a < b->fixture_a ? -1 : 1;
    }
    if (a->fixture_b != b->fixture_b) {
        return a->fixture_b < b->fixture_b ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/* Keeps only the pairs whose last event is a beginning. */
static void compact(p2_contact_marks *marks) {
    p2_contact_change *events = marks->events.items;
    size_t count = marks->events.count;
    size_t kept = 0;
    if (count > marks->compacted_count) {
        qsort(events, count, sizeof *events, compare_events);
    }
    for (size_t i = 0; i < count; i++) {
        bool is_last = i + 1 == count || events[i + 1].fixture_a != events[i].fixture_a ||
                       events[i + 1].fixture_b != events[i].fixture_b;
        if (is_last && events[i].begins) {
            events[kept] = events[i];
            events[kept].order = kept;
            kept++;
        }
    }
    marks->events.count = marks->compacted_count = kept;
}

/* An impact may be over within its step, so those of the frame that is shown count as points. */
static bool note_events(p2_contact_marks *marks, const p2_log_state *state, bool is_shown) {
    for (size_t i = 0; i < state->all.contacts.count; i++) {
        const p2_log_contact *contact = &state->all.contacts.items[i];
        p2_contact_change event = {contact->fixture_a, contact->fixture_b, marks->events.count,
                                   contact->event == P2_LOG_BEGIN};
        if (contact->event <= P2_LOG_END && !p2_array_push(&marks->events, event)) {
            return false;
        }
        if (event.begins && is_shown && !p2_array_push(&marks->points, contact->point)) {
            return false;
        }
    }
    if (marks->events.count > 2 * marks->compacted_count + EVENTS_BETWEEN_COMPACTING) {
        compact(marks);
    }
    return true;
}

static bool advance(p2_contact_marks *marks, int64_t frame, p2_error *error) {
    while (marks->next_frame <= frame) {
        const p2_log_state *state = NULL;
        if (!p2_log_next(marks->reader, &state, error)) {
            return false;
        }
        if (!state) {
            break;
        }
        marks->next_frame = state->frame + 1;
        if (!note_events(marks, state, state->frame == frame)) {
            return p2_fail_memory(error);
        }
    }
    compact(marks);
    return true;
}

/* Leaves no parts for a fixture that is gone or not logged, or whose shape cannot be split. */
static bool place_parts(const p2_log_state *state, int64_t serial, p2_convex_array *parts) {
    const p2_log_fixture *fixture = p2_log_find(state, P2_TABLE_FIXTURES, serial);
    p2_fixture_look look;
    parts->count = 0;
    if (!fixture || !p2_look_at_fixture(state, fixture, &look) ||
        !p2_shape_is_normal(&fixture->shape)) {
        return true;
    }
    if (!p2_shape_split(&fixture->shape, parts)) {
        return false;
    }
    p2_transform frame = p2_frame_of(look.motion);
    for (size_t i = 0; i < parts->count; i++) {
        parts->items[i] = p2_convex_placed(&parts->items[i], frame);
    }
    return true;
}

static float diagonal_of(p2_bounds box) {
    return p2_length(p2_sub(box.high, box.low));
}

static bool add_near_corners(p2_contact_marks *marks, const p2_convex *part, const p2_convex *other,
                             float tolerance) {
    for (int32_t i = 0; i < part->count; i++) {
        p2_gap gap = p2_convex_point_gap(other, part->vertices[i]);
        if (gap.distance - part->radius <= tolerance &&
            !p2_array_push(&marks->points, gap.point_a)) {
            return false;
        }
    }
    return true;
}

/* Two convex parts always meet at a corner, sharp or round, of one of them. */
static bool add_points(p2_contact_marks *marks) {
    for (size_t i = 0; i < marks->parts_a.count; i++) {
        const p2_convex *a = &marks->parts_a.items[i];
        p2_bounds box_a = p2_convex_bounds(a, P2_IDENTITY);
        for (size_t j = 0; j < marks->parts_b.count; j++) {
            const p2_convex *b = &marks->parts_b.items[j];
            p2_bounds box_b = p2_convex_bounds(b, P2_IDENTITY);
            float tolerance = NEARNESS * p2_min(diagonal_of(box_a), diagonal_of(box_b));
            if (p2_bounds_overlap(p2_bounds_widen(box_a, tolerance), box_b) &&
                !(add_near_corners(marks, a, b, tolerance) &&
                  add_near_corners(marks, b, a, tolerance))) {
                return false;
            }
        }
    }
    return true;
}

bool p2_contact_marks_find(p2_contact_marks *marks, const p2_log_reader *log,
                           const p2_log_state *state, p2_error *error) {
    /* A blended state lies some frames past the sample that it is numbered by. */
    int64_t reached = (int64_t)(state->time / p2_log_get_header(log)->dt + 1e-6);
    marks->points.count = 0;
    if (!marks->reader) {
        marks->reader = p2_log_reopen(log, error);
    }
    if (!marks->reader || !advance(marks, reached > state->frame ? reached : state->frame, error)) {
        return false;
    }
    for (size_t i = 0; i < marks->events.count; i++) {
        const p2_contact_change *pair = &marks->events.items[i];
        bool same_a = i > 0 && pair[-1].fixture_a == pair->fixture_a;
        if (!(same_a || place_parts(state, pair->fixture_a, &marks->parts_a)) ||
            !place_parts(state, pair->fixture_b, &marks->parts_b) || !add_points(marks)) {
            return p2_fail_memory(error);
        }
    }
    return true;
}

void p2_contact_marks_free(p2_contact_marks *marks) {
    p2_log_close(marks->reader);
    p2_array_free(&marks->events);

    p2_array_free(&marks->parts_a);
    p2_array_free(&marks->parts_b);
    p2_array_free(&marks->points);
    *marks = (p2_contact_marks){0};
}
