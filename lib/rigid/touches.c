#include "rigid/touches.h"

#include "rigid/arrays.h"

#include <assert.h>
#include <string.h>

enum {
    FEW_EVENTS = 8, /* not worth a bucket sort */
    RANGE_COUNT = 1024
};

static p2_fixture *fixture_at(const p2_touches *touches, int32_t fixture) {
    return &touches->fixtures->items[fixture];
}

static bool check(p2_touches *touches, bool succeeded) {
    touches->failed |= !succeeded;
    return succeeded;
}

int32_t p2_touch_find(const p2_touches *touches, int32_t fixture_a, int32_t fixture_b,
                      int32_t hint) {
    if ((size_t)hint < touches->records.count &&
        p2_touch_joins(p2_touch_at(touches, hint), fixture_a, fixture_b)) {
        return hint;
    }
    bool fewer_on_a =
        fixture_at(touches, fixture_a)->touch_count < fixture_at(touches, fixture_b)->touch_count;
    int32_t searched = fewer_on_a ? fixture_a : fixture_b;
    P2_EACH_TOUCH (touches, searched, id) {
        if (p2_touch_joins(p2_touch_at(touches, id), fixture_a, fixture_b)) {
            return id;
        }
    }
    return P2_NONE;
}

static int32_t *link_from(p2_touches *touches, int32_t touch, int32_t fixture, bool forward) {
    p2_touch *record = p2_touch_at(touches, touch);
    return &(forward ? record->next : record->previous)[p2_touch_side(record, fixture)];
}

int32_t p2_touch_add(p2_touches *touches, int32_t fixture_a, int32_t fixture_b, bool sensor) {
    assert(fixture_a != fixture_b &&
           p2_touch_find(touches, fixture_a, fixture_b, P2_NONE) == P2_NONE);
    bool fresh = touches->records.free_ids.count == 0;
    if (fresh && !check(touches, p2_array_push(&touches->marks, (p2_touch_marks){0}))) {
        return P2_NONE;
    }
    int32_t id = p2_records_take(&touches->records);
    if (!check(touches, id != P2_NONE)) {
        return P2_NONE;
    }
    p2_touch *touch = p2_touch_at(touches, id);
    *touch = (p2_touch){
        .fixtures = {fixture_a, fixture_b}, .previous = {P2_NONE, P2_NONE}, .sensor = sensor};
    touches->marks.items[id] = (p2_touch_marks){.watched = touches->marks.items[id].watched};
    for (int side = 0; side < 2; side++) {
        p2_fixture *fixture = fixture_at(touches, touch->fixtures[side]);
        touch->next[side] = fixture->first_touch;
        if (fixture->first_touch != P2_NONE) {
            *link_from(touches, fixture->first_touch, touch->fixtures[side], false) = id;
        }
        fixture->first_touch = id;
        fixture->touch_count++;
    }
    touches->solid_count += !sensor;
    return id;
}

static void report(p2_touches *touches, p2_contact_kind kind, const p2_begin_touch *begin) {
    const p2_fixture *a = fixture_at(touches, begin->fixture_a);
    const p2_fixture *b = fixture_at(touches, begin->fixture_b);
    bool swapped = touches->bodies->items[a->body].serial > touches->bodies->items[b->body].serial;
    const p2_fixture *earlier = swapped ? b : a;
    const p2_fixture *later = swapped ? a : b;
    p2_contact_event event = {.kind = kind,
                              .body_a = touches->bodies->items[earlier->body].serial,
                              .body_b = touches->bodies->items[later->body].serial,
                              .fixture_a = earlier->serial,
                              .fixture_b = later->serial,
                              .point = begin->point,
                              .normal =
                                  p2_add_scaled((p2_vec2){0, 0}, swapped ? -1 : 1, begin->normal),
                              .speed = begin->speed,
                              .impulse = begin->impulse};
    check(touches, p2_array_push(&touches->events, event));
}

int32_t p2_touch_begin(p2_touches *touches, const p2_begin_touch *begin, bool sensor) {
    int32_t id = p2_touch_add(touches, begin->fixture_a, begin->fixture_b, sensor);
    report(touches, sensor ? P2_CONTACT_ENTER : P2_CONTACT_BEGIN, begin);
    if (touches->failed) {
        return P2_NONE;
    }
    touches->marks.items[id].began = true;
    p2_touch_at(touches, id)->event = (int32_t)touches->events.count - 1;
    return id;
}

void p2_touch_cross(p2_touches *touches, const p2_begin_touch *begin) {
    report(touches, P2_CONTACT_ENTER, begin);
    report(touches, P2_CONTACT_LEAVE,
           &(p2_begin_touch){.fixture_a = begin->fixture_a, .fixture_b = begin->fixture_b});
}

void p2_touch_end(p2_touches *touches, int32_t touch) {
    p2_touch *record = p2_touch_at(touches, touch);
    assert(record->fixtures[0] != P2_NONE);
    report(touches, record->sensor ? P2_CONTACT_LEAVE : P2_CONTACT_END,
           &(p2_begin_touch){.fixture_a = record->fixtures[0], .fixture_b = record->fixtures[1]});
    for (int side = 0; side < 2; side++) {
        int32_t fixture = record->fixtures[side];
        int32_t previous = record->previous[side];
        int32_t next = record->next[side];
        *(previous == P2_NONE ? &fixture_at(touches, fixture)->first_touch
                              : link_from(touches, previous, fixture, true)) = next;
        if (next != P2_NONE) {
            *link_from(touches, next, fixture, false) = previous;
        }
        fixture_at(touches, fixture)->touch_count--;
    }
    touches->solid_count -= !record->sensor;
    record->fixtures[0] = record->fixtures[1] = P2_NONE;
    p2_records_give_back(&touches->records, touch);
}

void p2_touch_watch(p2_touches *touches, int32_t touch) {
    p2_touch_marks *marks = &touches->marks.items[touch];
    if (!marks->watched) {
        marks->watched = check(touches, p2_array_push(&touches->watched, touch));
    }
}

void p2_touches_watch(p2_touches *touches, int32_t fixture) {
    P2_EACH_TOUCH (touches, fixture, id) {
        p2_touch_watch(touches, id);
    }
}

void p2_touches_end(p2_touches *touches, int32_t fixture) {
    touches->hints_hold = false;
    while (fixture_at(touches, fixture)->first_touch != P2_NONE) {
        p2_touch_end(touches, fixture_at(touches, fixture)->first_touch);
    }
}

static int compare_events(const void *first, const void *second) {
    const p2_contact_event *a = first;
    const p2_contact_event *b = second;
    int64_t order = a->body_a != b->body_a         ? a->body_a - b->body_a
                    : a->body_b != b->body_b       ? a->body_b - b->body_b
                    : a->fixture_a != b->fixture_a ? a->fixture_a - b->fixture_a
                    : a->fixture_b != b->fixture_b ? a->fixture_b - b->fixture_b
                                                   : a->order - b->order;
    return (order > 0) - (order < 0);
}

static void sort_by_comparing(p2_contact_event *events, size_t count) {
    P2_SORT(events, count, compare_events);
}

/* A bucket sort by ranges of body a, which leaves few to compare. */
static void sort_by_buckets(const p2_contact_event *from, p2_contact_event *to, size_t count,
                            int64_t body_count) {
    unsigned shift = 0;
    while (body_count >> shift >= RANGE_COUNT) {
        shift++;
    }
    uint32_t ends[RANGE_COUNT + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        ends[(from[i].body_a >> shift) + 1]++;
    }
    for (size_t range = 1; range < RANGE_COUNT; range++) {
        ends[range] += ends[range - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[ends[from[i].body_a >> shift]++] = from[i];
    }
    for (size_t start = 0; start < count;) {
        size_t end = ends[to[start].body_a >> shift];
        sort_by_comparing(to + start, end - start);
        start = end;
    }
}

/* Stable, because the events of two fixtures come in order of time, and a divided step may have
 * many. */
void p2_sort_contact_events(p2_touches *touches) {
    size_t count = touches->events.count;
    for (size_t i = 0; i < count; i++) {
        touches->events.items[i].order = (int32_t)i;
    }
    if (count <= FEW_EVENTS || !check(touches, p2_array_reserve(&touches->events, 2 * count))) {
        sort_by_comparing(touches->events.items, count);
        return;
    }
    p2_contact_event *events = touches->events.items;
    sort_by_buckets(memcpy(events + count, events, count * sizeof *events), events, count,
                    touches->bodies->created);
}

void p2_drop_reported_events(p2_touches *touches) {
    size_t reported = touches->reported_event_count;
    touches->events.count -= reported;
    for (size_t i = 0; i < touches->events.count; i++) {
        touches->events.items[i] = touches->events.items[reported + i];
    }
}
