#include "sim/trigger_pairs.h"

#include "rigid/exact.h"
#include <string.h>

enum {
    SEARCHES_TO_INDEX = 6 /* in one frame; indexing the events costs about as much as so many */
};

/* One of the two names of a trigger. */
typedef struct selector {
    const p2_reference *reference;
    p2_target target;
} selector;

typedef struct search {
    p2_trigger_pairs *pairs;
    p2_space *space;
    selector selectors[2];
    bool wants_beginnings;
} search;

typedef enum match {
    NO_MATCH,
    BODY_MATCH,
    FIXTURE_MATCH
} match;

static p2_handle handle_of(const p2_space *space, p2_object_kind kind, int64_t serial) {
    return (p2_handle){serial, p2_object_list_find(&space->registry.lists[kind], serial)};
}

/* What has been destroyed or moved since the contact can only be matched by its name. */
static match match_by_name(p2_space *space, const selector *wanted, p2_handle body,
                           int64_t serial) {
    const char *body_name = p2_registry_name(&space->registry, P2_OBJECT_BODY, body.serial);
    if (p2_reference_matches(&space->lookup, wanted->reference, body_name, NULL)) {
        return BODY_MATCH;
    }
    if (wanted->target.kind == P2_OBJECT_BODY) {
        return NO_MATCH;
    }
    return p2_reference_matches(&space->lookup, wanted->reference, body_name,
                                p2_registry_name(&space->registry, P2_OBJECT_FIXTURE, serial))
               ? FIXTURE_MATCH
               : NO_MATCH;
}

static match match_selector(p2_space *space, const selector *wanted, p2_handle body,
                            int64_t serial) {
    if (body.id == P2_NONE) {
        return match_by_name(space, wanted, body, serial);
    }
    if (wanted->target.kind == P2_OBJECT_BODY) {
        return p2_target_holds(&space->lookup, &wanted->target, body.id) ? BODY_MATCH : NO_MATCH;
    }
    int32_t fixture = handle_of(space, P2_OBJECT_FIXTURE, serial).id;
    if (fixture == P2_NONE || p2_fixture_body(space->world, fixture) != body.id) {
        return match_by_name(space, wanted, body, serial);
    }
    return p2_target_holds(&space->lookup, &wanted->target, fixture) ? FIXTURE_MATCH : NO_MATCH;
}

/* Tries the trigger's first name on that side of the contact, and its second on the other. */
static bool match_contact(const search *job, const p2_contact_event *contact, int side,
                          p2_trigger_pair *pair) {
    *pair = (p2_trigger_pair){.key = p2_touch_key_of(contact)};
    p2_handle *roles[] = {&pair->first, &pair->second};
    for (int which = 0; which < 2; which++, side = 1 - side) {
        int64_t *fixture = &pair->key.fixtures[side];
        *roles[which] = handle_of(job->space, P2_OBJECT_BODY, pair->key.bodies[side]);
        match found = match_selector(job->space, &job->selectors[which], *roles[which], *fixture);
        if (found == NO_MATCH) {
            return false;
        }
        if (found == BODY_MATCH) {
            *fixture = P2_NONE;
        }
    }
    return true;
}

/* Whether the pair had no contact before the step, for a touch, or has none now, for a separation.
 * `contacts` are all of the step's events between its two bodies. */
static bool is_first_or_last(const search *job, const p2_touch_key *pair,
                             const p2_contact_event *contacts, size_t count) {
    int64_t touch_count = (int64_t)p2_touch_counts_get(&job->pairs->touches, pair);
    for (size_t i = 0; job->wants_beginnings && i < count; i++) {
        p2_touch_key touch = p2_touch_key_of(&contacts[i]);
        if (p2_touch_key_matches(&touch, pair)) {
            touch_count += p2_contact_begins(&contacts[i]) ? -1 : 1;
        }
    }
    return touch_count <= 0;
}

static p2_exact_contact contact_at(const search *job, const p2_contact_event *event) {
    return p2_space_is_precise(job->space)
               ? p2_world_exact_contact(job->space->world,
                                        (size_t)(event - job->pairs->contacts.items))
               : (p2_exact_contact){0, p2_widen_point(event->point), p2_widen_point(event->normal),
                                    event->speed, event->impulse};
}

/* Where several fixtures of the pair met at once, their impulses add up, and the largest gives
 * the point and the normal. `side` is the side of the contact that `first` is on. */
static void find_contact(const search *job, p2_trigger_pair *pair, int side,
                         const p2_contact_event *contacts, size_t count) {
    p2_exact_contact whole = {0};
    double hardest = -1;
    for (const p2_contact_event *event = contacts; event < contacts + count; event++) {
        p2_touch_key touch = p2_touch_key_of(event);
        if (p2_contact_begins(event) && p2_touch_key_matches(&touch, &pair->key)) {
            p2_exact_contact one = contact_at(job, event);
            whole.impulse += one.impulse;
            whole.impulse = p2_space_is_precise(job->space) ? whole.impulse : (float)whole.impulse;
            whole.speed = whole.speed > one.speed ? whole.speed : one.speed;
            if (one.impulse > hardest) {
                double sign = side == 0 ? 1 : -1;
                hardest = one.impulse;
                whole.point = one.point;
                whole.normal = (p2_point){sign * one.normal.x + 0.0, sign * one.normal.y + 0.0};
            }
        }
    }
    const double values[] = {whole.point.x,  whole.point.y, whole.normal.x,
                             whole.normal.y, whole.speed,   whole.impulse};
    memcpy(pair->contact, values, sizeof values);
}

static bool is_listed(const p2_trigger_pairs *pairs, size_t start, const p2_touch_key *pair) {
    for (size_t i = start; i < pairs->found.count; i++) {
        const int64_t *fixtures = pairs->found.items[i].key.fixtures;
        if (fixtures[0] == pair->fixtures[0] && fixtures[1] == pair->fixtures[1]) {
            return true;
        }
    }
    return false;
}

/* Those whose events begin at `first`. */
static bool search_two_bodies(const search *job, size_t first) {
    p2_trigger_pairs *pairs = job->pairs;
    const p2_contact_event *contacts = pairs->contacts.items + first;
    size_t count = p2_contact_run_end(pairs->contacts.items, pairs->contacts.count, first) - first;
    size_t start = pairs->found.count;
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < 2; side++) {
            p2_trigger_pair pair;
            if (p2_contact_begins(&contacts[i]) != job->wants_beginnings ||
                !match_contact(job, &contacts[i], side, &pair) ||
                is_listed(pairs, start, &pair.key)) {
                continue;
            }
            find_contact(job, &pair, side, contacts, count);
            pair.fires = is_first_or_last(job, &pair.key, contacts, count);
            if (!p2_array_push(&pairs->found, pair)) {
                return false;
            }
        }
    }
    return true;
}

static bool search_all(const search *job) {
    const p2_contact_event *contacts = job->pairs->contacts.items;
    size_t count = job->pairs->contacts.count;
    for (size_t first = 0; first < count; first = p2_contact_run_end(contacts, count, first)) {
        if (!search_two_bodies(job, first)) {
            return false;
        }
    }
    return true;
}

static bool search_by_index(const search *job) {
    p2_trigger_pairs *pairs = job->pairs;
    p2_contact_index *index = &pairs->index;
    bool ok =
        (pairs->named_searches > SEARCHES_TO_INDEX ||
         p2_contact_index_build(index, &job->space->registry, pairs->contacts.items,
                                pairs->contacts.count)) &&
        p2_contact_index_find(index, job->selectors[0].reference, job->selectors[1].reference);
    for (size_t i = 0; ok && i < index->starts.count; i++) {
        ok = search_two_bodies(job, (size_t)index->starts.items[i]);
    }
    return ok;
}

bool p2_trigger_pairs_find(p2_trigger_pairs *pairs, p2_space *space, const p2_event *event) {
    pairs->found.count = 0;
    const search job = {pairs,
                        space,
                        {{&event->a, p2_lookup_solid(&space->lookup, &event->a)},
                         {&event->b, p2_lookup_solid(&space->lookup, &event->b)}},
                        event->trigger == P2_TRIGGER_TOUCH};
    /* The index does not pay for triggers that take in a large share of the world. */
    size_t few = p2_space_count(space, P2_OBJECT_BODY) / SEARCHES_TO_INDEX + 1;
    bool is_narrow = p2_target_size(&job.selectors[0].target) <= few ||
                     p2_target_size(&job.selectors[1].target) <= few;
    return is_narrow && ++pairs->named_searches >= SEARCHES_TO_INDEX ? search_by_index(&job)
                                                                     : search_all(&job);
}

bool p2_trigger_pairs_take(p2_trigger_pairs *pairs, const p2_step_report *report,
                           bool has_triggers) {
    pairs->contacts.count = pairs->named_searches = 0;
    if (report->contact_count == 0) {
        return true;
    }
    if (!p2_array_resize(&pairs->contacts, report->contact_count)) {
        return false;
    }
    memcpy(pairs->contacts.items, report->contacts,
           report->contact_count * sizeof *report->contacts);
    return !has_triggers ||
           p2_touch_counts_update(&pairs->touches, report->contacts, report->contact_count);
}

static void archive_contact(p2_contact_event *contact, p2_archive *archive) {
    P2_ARCHIVE_WORDS(archive, contact->kind);
    P2_ARCHIVE_LONGS(archive, contact->body_a);
    P2_ARCHIVE_LONGS(archive, contact->body_b);
    P2_ARCHIVE_LONGS(archive, contact->fixture_a);
    P2_ARCHIVE_LONGS(archive, contact->fixture_b);
    P2_ARCHIVE_WORDS(archive, contact->point);
    P2_ARCHIVE_WORDS(archive, contact->normal);
    P2_ARCHIVE_WORDS(archive, contact->speed);
    P2_ARCHIVE_WORDS(archive, contact->impulse);
    p2_archive_require(archive, (unsigned)contact->kind <= P2_CONTACT_LEAVE &&
                                    contact->body_a >= 0 && contact->body_b >= 0 &&
                                    contact->fixture_a >= 0 && contact->fixture_b >= 0);
}

void p2_trigger_pairs_archive(p2_trigger_pairs *pairs, p2_archive *archive) {
    P2_ARCHIVE_SIZE(archive, &pairs->contacts);
    for (size_t i = 0; i < pairs->contacts.count; i++) {
        archive_contact(&pairs->contacts.items[i], archive);
    }
    p2_touch_counts_archive(&pairs->touches, archive);
}

void p2_trigger_pairs_free(p2_trigger_pairs *pairs) {
    p2_array_free(&pairs->contacts);
    p2_array_free(&pairs->found);
    p2_touch_counts_free(&pairs->touches);
    p2_contact_index_free(&pairs->index);
}
