#include "rigid/precise/reports.h"

#include "rigid/touch_update.h"

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

static bool stands(const p2_precise *precise, p2_provenance from) {
    return precise->awake.items[from.island].attempt == from.attempt;
}

/* ---- Forces ---- */

p2_exact_force p2_world_exact_force(const p2_world *world, size_t index) {
    return world->precise->records.items[index].force;
}

/* What sleeps keeps its forces, and those of a divided frame add up. */
static bool lasts(const p2_world *world, const p2_contact_record *record) {
    for (int side = 0; side < 2; side++) {
        const p2_fixture *fixture = p2_fixture_at(world, (int32_t)record->fixtures[side]);
        if (fixture->serial != record->serials[side] ||
            !p2_body_at(world, fixture->body)->def->active ||
            (p2_body_is_free(world, fixture->body) && world->accounts.division == 0)) {
            return false;
        }
    }
    return true;
}

/* The latest of one point comes first. */
static int compare_records(const void *first, const void *second) {
    const p2_found_record *a = first;
    const p2_found_record *b = second;
    return a->record.order != b->record.order ? ORDER_OF(a->record.order, b->record.order)
           : a->record.end != b->record.end   ? ORDER_OF(a->record.end, b->record.end)
                                              : ORDER_OF(b->from.attempt, a->from.attempt);
}

static void add_force(p2_exact_force *sum, const p2_exact_force *part) {
    p2_vector turn = p2_vector_unrotate(sum->normal, part->normal);
    p2_vector force = p2_vector_rotate(turn, (p2_vector){part->normal_force, part->tangent_force});
    sum->normal_force += force.x;
    sum->tangent_force += force.y;
}

static p2_contact_force rounded_force(const p2_contact_record *record) {
    const p2_exact_force *force = &record->force;
    return (p2_contact_force){{record->serials[0], record->serials[1]},
                              {(int32_t)record->fixtures[0], (int32_t)record->fixtures[1]},
                              p2_round_point(force->point),
                              p2_round_point(force->normal),
                              (float)force->normal_force,
                              (float)force->tangent_force,
                              (float)force->gap};
}

static bool gather_records(p2_world *world) {
    p2_precise *precise = world->precise;
    size_t kept = 0;
    P2_EACH_OF (precise->found_records, found) {
        if (stands(precise, found->from)) {
            precise->found_records.items[kept++] = *found;
        }
    }
    precise->found_records.count = kept;
    P2_EACH_OF (precise->records, record) {
        if (lasts(world, record) &&
            !p2_array_push(&precise->found_records, ((p2_found_record){{0}, *record}))) {
            return false;
        }
    }
    P2_SORT(precise->found_records.items, precise->found_records.count, compare_records);
    return true;
}

bool p2_report_forces(p2_world *world) {
    p2_precise *precise = world->precise;
    if (!gather_records(world) ||
        !p2_array_resize(&precise->records, precise->found_records.count)) {
        return false;
    }
    p2_contact_record *records = precise->records.items;
    size_t count = 0;
    P2_EACH_OF (precise->found_records, found) {
        if (count > 0 && records[count - 1].order == found->record.order &&
            records[count - 1].end == found->record.end) {
            add_force(&records[count - 1].force, &found->record.force);
        } else {
            records[count++] = found->record;
        }
    }
    precise->records.count = count;
    if (!p2_array_resize(&world->accounts.forces, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        world->accounts.forces.items[i] = rounded_force(&records[i]);
    }
    return true;
}

/* ---- Passages ---- */

bool p2_report_passages(p2_world *world) {
    p2_key_array *passages = &world->passages;
    size_t kept = 0;
    P2_EACH_OF (*passages, passage) {
        int32_t body = (int32_t)(*passage >> 32U);
        const p2_part *segment = p2_part_at(world, (int32_t)(*passage & UINT32_MAX));
        if (segment->convex && p2_body_exists(world, body) && !p2_body_is_awake(world, body) &&
            !p2_body_is_awake(world, segment->body)) {
            passages->items[kept++] = *passage;
        }
    }
    passages->count = kept;
    P2_EACH_OF (world->precise->passages, found) {
        if (stands(world->precise, found->from) && !p2_array_push(passages, found->key)) {
            return false;
        }
    }
    p2_sort_keys(passages);
    return true;
}

/* ---- Touches ---- */

p2_exact_contact p2_world_exact_contact(const p2_world *world, size_t index) {
    const p2_precise *precise = world->precise;
    return index < precise->contacts.count ? precise->contacts.items[index] : (p2_exact_contact){0};
}

static double start_time(const p2_world *world) {
    return world->settings.dt * world->accounts.division / world->divisions;
}

/* Gives this contact to each event that has none yet. */
static void date_events(p2_world *world, p2_exact_contact contact) {
    p2_precise *precise = world->precise;
    while (precise->contacts.count < world->touches.events.count && !world->failed) {
        p2_world_check(world, p2_array_push(&precise->contacts, contact));
    }
}

/* Of one moment, beginnings come first, so that a touch is handed on from part to part. */
static int compare_changes(const void *first, const void *second) {
    const p2_found_change *a = first;
    const p2_found_change *b = second;
    return a->fixtures[0] != b->fixtures[0]     ? a->fixtures[0] - b->fixtures[0]
           : a->fixtures[1] != b->fixtures[1]   ? a->fixtures[1] - b->fixtures[1]
           : a->contact.time != b->contact.time ? ORDER_OF(a->contact.time, b->contact.time)
           : a->begins != b->begins             ? b->begins - a->begins
                                                : ORDER_OF(a->number, b->number);
}

static p2_begin_touch rounded_touch(const p2_found_change *change) {
    return (p2_begin_touch){.fixture_a = change->fixtures[0],
                            .fixture_b = change->fixtures[1],
                            .point = p2_round_point(change->contact.point),
                            .normal = p2_round_point(change->contact.normal),
                            .speed = (float)change->contact.speed,
                            .impulse = (float)change->contact.impulse};
}

static int32_t begin_touch(p2_world *world, const p2_found_change *change) {
    p2_begin_touch touch = rounded_touch(change);
    int32_t id = p2_touch_begin(&world->touches, &touch, change->is_sensor);
    p2_exact_contact contact = change->contact;
    if (id != P2_NONE && world->touches.events.items[world->touches.events.count - 1].fixture_a !=
                             p2_fixture_serial(world, change->fixtures[0])) {
        contact.normal = p2_vector_add_scaled((p2_vector){0, 0}, -1, contact.normal);
    }
    date_events(world, contact);
    return id;
}

static void end_touch(p2_world *world, int32_t *touch, double time) {
    p2_touch_end(&world->touches, *touch);
    date_events(world, (p2_exact_contact){.time = time});
    *touch = P2_NONE;
}

/* Parts of two fixtures that meet at one moment make one event. */
static const p2_found_change *join_beginnings(const p2_found_change *next,
                                              const p2_found_change *end, p2_found_change *first) {
    for (; next < end && next->begins && next->contact.time == first->contact.time; next++) {
        first->contact.speed = p2_fmax(first->contact.speed, next->contact.speed);
        first->contact.impulse += next->contact.impulse;
    }
    return next;
}

/* Two fixtures touch while any of their parts do. Each frame finds anew which do as it starts. */
static void follow_fixtures(p2_world *world, const p2_found_change *change,
                            const p2_found_change *end) {
    int32_t touch =
        p2_touch_find(&world->touches, change->fixtures[0], change->fixtures[1], P2_NONE);
    if (touch != P2_NONE && change->contact.time > start_time(world)) {
        end_touch(world, &touch, start_time(world));
    }
    for (ptrdiff_t touching = 0; change < end;) {
        p2_found_change first = *change;
        const p2_found_change *next =
            first.begins ? join_beginnings(change + 1, end, &first) : change + 1;
        touching += first.begins ? next - change : -1;
        if (touching > 0 && touch == P2_NONE) {
            touch = begin_touch(world, &first);
        } else if (touching == 0 && touch != P2_NONE) {
            end_touch(world, &touch, first.contact.time);
        }
        change = next;
    }
    if (touch != P2_NONE) {
        world->touches.marks.items[touch].seen = true;
        p2_touch_watch(&world->touches, touch);
    }
}

static int compare_events(const void *first, const void *second) {
    const p2_timed_event *a = first;
    const p2_timed_event *b = second;
    const int64_t orders[] = {a->event.body_a - b->event.body_a, a->event.body_b - b->event.body_b,
                              a->event.fixture_a - b->event.fixture_a,
                              a->event.fixture_b - b->event.fixture_b};
    for (size_t i = 0; i < P2_COUNT_OF(orders); i++) {
        if (orders[i] != 0) {
            return ORDER_OF(orders[i], 0);
        }
    }
    return ORDER_OF(a->number, b->number);
}

static bool sort_events(p2_world *world) {
    p2_precise *precise = world->precise;
    size_t count = world->touches.events.count;
    if (count < 2 || !p2_array_resize(&precise->events, count)) {
        return count < 2;
    }
    p2_timed_event *events = precise->events.items;
    for (size_t i = 0; i < count; i++) {
        events[i] = (p2_timed_event){world->touches.events.items[i], precise->contacts.items[i], i};
    }
    qsort(events, count, sizeof *events, compare_events);
    for (size_t i = 0; i < count; i++) {
        world->touches.events.items[i] = events[i].event;
        precise->contacts.items[i] = events[i].contact;
    }
    return true;
}

bool p2_report_touches(p2_world *world) {
    p2_precise *precise = world->precise;
    const p2_exact_contact at_start = {.time = start_time(world)};
    precise->contacts.count = world->accounts.division == 0 ? 0 : precise->contacts.count;
    date_events(world, at_start);
    p2_found_change *changes = precise->changes.items;
    size_t count = 0;
    P2_EACH_OF (precise->changes, change) {
        if (stands(precise, change->from)) {
            changes[count++] = *change;
        }
    }
    P2_SORT(changes, count, compare_changes);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && changes[end].fixtures[0] == changes[first].fixtures[0] &&
               changes[end].fixtures[1] == changes[first].fixtures[1]) {
            end++;
        }
        follow_fixtures(world, &changes[first], &changes[end]);
    }
    p2_end_lost_touches(world);
    date_events(world, at_start);
    return !world->failed && !world->touches.failed && sort_events(world);
}
