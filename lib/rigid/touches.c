#include "rigid/touches.h"

#include <string.h>

enum {
    FEW_EVENTS = 8,
    RANGE_COUNT = 1024
};

int32_t p2_touch_find(const p2_world *world, int32_t fixture_a, int32_t fixture_b, int32_t hint) {
    if ((size_t)hint < world->touches.count &&
        p2_touch_joins(p2_touch_at(world, hint), fixture_a, fixture_b)) {
        return hint;
    }
    bool fewer_on_a =
        p2_fixture_at(world, fixture_a)->touch_count < p2_fixture_at(world, fixture_b)->touch_count;
    int32_t searched = fewer_on_a ? fixture_a : fixture_b;
    P2_EACH_TOUCH (world, searched, id) {
        if (p2_touch_joins(p2_touch_at(world, id), fixture_a, fixture_b)) {
            return id;
        }
    }
    return P2_NONE;
}

static int32_t *link_from(p2_world *world, int32_t touch, int32_t fixture, bool forward) {
    p2_touch *record = p2_touch_at(world, touch);
    return &(forward ? record->next : record->previous)[p2_touch_side(record, fixture)];
}

int32_t p2_touch_add(p2_world *world, int32_t fixture_a, int32_t fixture_b, bool sensor) {
    bool fresh = world->touches.free_ids.count == 0;
    if (fresh && !p2_world_check(world, p2_array_push(&world->touch_marks, (p2_touch_marks){0}))) {
        return P2_NONE;
    }
    int32_t id = p2_records_take(&world->touches);
    if (!p2_world_check(world, id != P2_NONE)) {
        return P2_NONE;
    }
    p2_touch *touch = p2_touch_at(world, id);
    *touch = (p2_touch){
        .fixtures = {fixture_a, fixture_b}, .previous = {P2_NONE, P2_NONE}, .sensor = sensor};
    world->touch_marks.items[id] =
        (p2_touch_marks){.watched = world->touch_marks.items[id].watched};
    for (int side = 0; side < 2; side++) {
        p2_fixture *fixture = p2_fixture_at(world, touch->fixtures[side]);
        touch->next[side] = fixture->first_touch;
        if (fixture->first_touch != P2_NONE) {
            *link_from(world, fixture->first_touch, touch->fixtures[side], false) = id;
        }
        fixture->first_touch = id;
        fixture->touch_count++;
    }
    world->solid_touch_count += !sensor;
    return id;
}

static void report(p2_world *world, p2_contact_kind kind, const p2_meeting *meeting) {
    const p2_fixture *a = p2_fixture_at(world, meeting->fixture_a);
    const p2_fixture *b = p2_fixture_at(world, meeting->fixture_b);
    bool swapped = p2_body_at(world, a->body)->serial > p2_body_at(world, b->body)->serial;
    const p2_fixture *earlier = swapped ? b : a;
    const p2_fixture *later = swapped ? a : b;
    p2_contact_event event = {.kind = kind,
                              .body_a = p2_body_at(world, earlier->body)->serial,
                              .body_b = p2_body_at(world, later->body)->serial,
                              .fixture_a = earlier->serial,
                              .fixture_b = later->serial,
                              .point = meeting->point,
                              .normal =
                                  p2_add_scaled((p2_vec2){0, 0}, swapped ? -1 : 1, meeting->normal),
                              .speed = meeting->speed,
                              .impulse = meeting->impulse};
    p2_world_check(world, p2_array_push(&world->events, event));
}

int32_t p2_touch_begin(p2_world *world, const p2_meeting *meeting, bool sensor) {
    int32_t id = p2_touch_add(world, meeting->fixture_a, meeting->fixture_b, sensor);
    report(world, sensor ? P2_CONTACT_ENTER : P2_CONTACT_BEGIN, meeting);
    if (world->failed) {
        return P2_NONE;
    }
    world->touch_marks.items[id].began = true;
    p2_touch_at(world, id)->event = (int32_t)world->events.count - 1;
    return id;
}

void p2_touch_end(p2_world *world, int32_t touch) {
    p2_touch *record = p2_touch_at(world, touch);
    report(world, record->sensor ? P2_CONTACT_LEAVE : P2_CONTACT_END,
           &(p2_meeting){.fixture_a = record->fixtures[0], .fixture_b = record->fixtures[1]});
    for (int side = 0; side < 2; side++) {
        int32_t fixture = record->fixtures[side];
        int32_t previous = record->previous[side];
        int32_t next = record->next[side];
        *(previous == P2_NONE ? &p2_fixture_at(world, fixture)->first_touch
                              : link_from(world, previous, fixture, true)) = next;
        if (next != P2_NONE) {
            *link_from(world, next, fixture, false) = previous;
        }
        p2_fixture_at(world, fixture)->touch_count--;
    }
    world->solid_touch_count -= !record->sensor;
    record->fixtures[0] = record->fixtures[1] = P2_NONE;
    p2_records_give_back(&world->touches, touch);
}

void p2_touch_watch(p2_world *world, int32_t touch) {
    p2_touch_marks *marks = &world->touch_marks.items[touch];
    if (!marks->watched) {
        marks->watched = p2_world_check(world, p2_array_push(&world->watched_touches, touch));
    }
}

void p2_touches_watch(p2_world *world, int32_t fixture) {
    P2_EACH_TOUCH (world, fixture, id) {
        p2_touch_watch(world, id);
    }
}

void p2_touches_end(p2_world *world, int32_t fixture) {
    world->touch_hints_hold = false;
    while (p2_fixture_at(world, fixture)->first_touch != P2_NONE) {
        p2_touch_end(world, p2_fixture_at(world, fixture)->first_touch);
    }
}

static bool is_beginning(const p2_contact_event *event) {
    return event->kind == P2_CONTACT_BEGIN || event->kind == P2_CONTACT_ENTER;
}

/* Two fixtures both end and begin in one report only if an edit ended them before the step. */
static int compare_events(const void *first, const void *second) {
    const p2_contact_event *a = first;
    const p2_contact_event *b = second;
    int64_t order = a->body_a != b->body_a         ? a->body_a - b->body_a
                    : a->body_b != b->body_b       ? a->body_b - b->body_b
                    : a->fixture_a != b->fixture_a ? a->fixture_a - b->fixture_a
                    : a->fixture_b != b->fixture_b ? a->fixture_b - b->fixture_b
                                                   : is_beginning(a) - is_beginning(b);
    return (order > 0) - (order < 0);
}

static void sort_by_comparing(p2_contact_event *events, size_t count) {
    if (count > FEW_EVENTS) {
        qsort(events, count, sizeof *events, compare_events);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        for (size_t place = i; place > 0 && compare_events(&events[place - 1], &events[place]) > 0;
             place--) {
            p2_contact_event later = events[place - 1];
            events[place - 1] = events[place];
            events[place] = later;
        }
    }
}

/* Deals the events into ranges of their body a, which leaves few to compare. */
static void sort_by_dealing(const p2_contact_event *from, p2_contact_event *to, size_t count,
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

void p2_sort_contact_events(p2_world *world) {
    size_t count = world->events.count;
    if (count <= FEW_EVENTS ||
        !p2_world_check(world, p2_array_reserve(&world->events, 2 * count))) {
        sort_by_comparing(world->events.items, count);
        return;
    }
    p2_contact_event *events = world->events.items;
    sort_by_dealing(memcpy(events + count, events, count * sizeof *events), events, count,
                    world->bodies.created);
}
