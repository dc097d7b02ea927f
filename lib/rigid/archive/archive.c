/* Saves or loads a world. What is derived is not stored, but built again from what decides it:
 * the order of the slots gives the layout, and the proxies' boxes give the pairs. */
#include "rigid/accounts.h"
#include "rigid/archive/definitions.h"
#include "rigid/archive/records.h"
#include "rigid/contacts/broad_phase.h"
#include "rigid/contacts/one_way.h"
#include "rigid/contacts/proxy_table.h"
#include "rigid/direct/pace.h"
#include "rigid/field_loads.h"
#include "rigid/layout_build.h"
#include "rigid/sleep.h"
#include "rigid/solver/landings.h"
#include "rigid/solver/tuning.h"

static void enter(p2_world *world, int32_t body, bool awake) {
    p2_motion motion = *p2_rest_of(world, p2_body_at(world, body));
    p2_body_enter(world, body, &motion, awake);
}

static void archive_slots(p2_archive *archive, p2_world *world) {
    p2_slots *slots = &world->slots;
    size_t count = p2_archive_count(archive, slots->count, sizeof(p2_sleep_timer));
    for (size_t slot = 0; slot < count && !archive->failed; slot++) {
        int32_t body = p2_archive_index(archive, archive->loading ? 0 : slots->body[slot], 0,
                                        world->bodies.count);
        if (archive->loading &&
            p2_archive_require(archive, p2_body_exists(world, body) &&
                                            p2_is_asleep(p2_body_at(world, body)))) {
            enter(world, body, true);
        }
        if (p2_archive_require(archive, !world->failed)) {
            P2_ARCHIVE_WORDS(archive, slots->load[slot]);
            P2_ARCHIVE_WORDS(archive, slots->sleep_timer[slot]);
            if (p2_archive_since(archive, 2)) {
                P2_ARCHIVE_WORDS(archive, slots->strain_timer[slot]);
                slots->moves[slot] =
                    p2_archive_index(archive, slots->moves[slot], 0, P2_MAX_MOVES + 1);
            }
        }
    }
    for (int32_t id = 0; archive->loading && !archive->failed && id < (int32_t)world->bodies.count;
         id++) {
        if (p2_body_exists(world, id) && p2_body_at(world, id)->slot == P2_NONE) {
            enter(world, id, false);
        }
    }
}

static void archive_next_to_wake(p2_archive *archive, p2_world *world) {
    p2_int_array *bodies = &world->resting.next_to_wake;
    size_t count = p2_archive_count(archive, bodies->count, sizeof(int32_t));
    if (p2_archive_require(archive, p2_array_resize(bodies, count))) {
        p2_archive_words(archive, bodies->items, count * sizeof(int32_t));
    }
}

typedef struct stored_touch {
    int32_t fixtures[2];
    bool sensor, was_pushed, watched;
} stored_touch;

static void archive_touch(p2_archive *archive, p2_world *world, stored_touch touch) {
    P2_ARCHIVE_WORDS(archive, touch.fixtures);
    p2_archive_bool(archive, &touch.sensor);
    p2_archive_bool(archive, &touch.was_pushed);
    p2_archive_bool(archive, &touch.watched);
    int32_t a = touch.fixtures[0];
    int32_t b = touch.fixtures[1];
    if (!archive->loading ||
        !p2_archive_require(archive,
                            p2_fixture_exists(world, a) && p2_fixture_exists(world, b) && a != b &&
                                p2_touch_find(&world->touches, a, b, P2_NONE) == P2_NONE) ||
        !world->touches.reported) {
        return;
    }
    int32_t id = p2_touch_add(&world->touches, a, b, touch.sensor);
    if (id != P2_NONE) {
        world->touches.marks.items[id].was_pushed = touch.was_pushed;
        if (touch.watched) {
            p2_touch_watch(&world->touches, id);
        }
    }
}

static int compare_touches(const void *first, const void *second) {
    const int32_t *a = ((const stored_touch *)first)->fixtures;
    const int32_t *b = ((const stored_touch *)second)->fixtures;
    return a[0] != b[0] ? a[0] - b[0] : a[1] - b[1];
}

/* Sorted, because their ids do not survive loading, and one state should give one archive. */
static void archive_touches(p2_archive *archive, p2_world *world) {
    size_t count = p2_archive_count(archive, (size_t)p2_records_alive(&world->touches.records),
                                    2 * sizeof(int32_t));
    P2_ARRAY(stored_touch) sorted = {0};
    if (count == 0 || !p2_archive_require(archive, p2_array_reserve(&sorted, count))) {
        return;
    }
    for (size_t id = 0; id < world->touches.records.count; id++) {
        const p2_touch *touch = &world->touches.records.items[id];
        p2_touch_marks marks = world->touches.marks.items[id];
        if (touch->fixtures[0] != P2_NONE) {
            sorted.items[sorted.count++] = (stored_touch){{touch->fixtures[0], touch->fixtures[1]},
                                                          touch->sensor,
                                                          marks.was_pushed,
                                                          marks.watched};
        }
    }
    qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_touches);
    for (size_t i = 0; i < count && !archive->failed; i++) {
        archive_touch(archive, world, archive->loading ? (stored_touch){0} : sorted.items[i]);
    }
    p2_array_free(&sorted);
}

/* Edits since the last step may have ended touches, which the next step reports. */
static void archive_unreported_events(p2_archive *archive, p2_world *world) {
    size_t first = world->touches.reported_event_count;
    size_t count =
        p2_archive_count(archive, world->touches.events.count - first, 4 * sizeof(int64_t));
    for (size_t i = 0; i < count && !archive->failed; i++) {
        p2_contact_event event =
            archive->loading ? (p2_contact_event){0} : world->touches.events.items[first + i];
        bool sensor = event.kind == P2_CONTACT_LEAVE;
        p2_archive_bool(archive, &sensor);
        event.kind = sensor ? P2_CONTACT_LEAVE : P2_CONTACT_END;
        int64_t *serials[] = {&event.body_a, &event.body_b, &event.fixture_a, &event.fixture_b};
        for (size_t k = 0; k < P2_COUNT_OF(serials); k++) {
            P2_ARCHIVE_LONGS(archive, *serials[k]);
            int64_t created = k < 2 ? world->bodies.created : world->fixtures.created;
            p2_archive_require(archive, *serials[k] >= 0 && *serials[k] < created);
        }
        if (archive->loading && world->touches.reported) {
            p2_archive_require(archive, p2_array_push(&world->touches.events, event));
        }
    }
}

/* Boxes that no longer fit the layout, as after a change of physics revision, are made anew. */
static void archive_layout(p2_archive *archive, p2_world *world) {
    bool laid_out = world->layout.built && world->layout.paired;
    p2_archive_bool(archive, &laid_out);
    if (archive->loading && laid_out && !archive->failed) {
        world->layout.sorting = (p2_sorting){0};
        p2_archive_require(archive, world->slots.count > 0 && p2_layout_build(world));
    }
    p2_proxies *proxies = &world->layout.proxies;
    size_t count =
        p2_archive_count(archive, laid_out ? proxies->leaves.count : 0, sizeof(p2_boxes));
    bool fits = laid_out && count == proxies->leaves.count;
    for (size_t i = 0; i < count; i++) {
        p2_boxes unused = {0};
        p2_archive_words(archive, fits ? &proxies->nodes.items[i] : &unused, sizeof unused);
    }
    if (archive->loading && fits && !archive->failed) {
        p2_broad_phase_find_pairs(world);
    }
    p2_archive_counter(archive, &world->layout.sorting.best_overlaps);
    p2_archive_counter(archive, &world->layout.sorting.arrivals);
    p2_archive_bool(archive, &world->layout.sorting.due);
}

static void archive_manifold(p2_archive *archive, p2_manifold *manifold) {
    bool live = !archive->loading && p2_manifold_is_live(manifold);
    p2_archive_bool(archive, &live);
    if (live) {
        p2_archive_words(archive, manifold, sizeof *manifold);
    } else {
        p2_manifold_drop(manifold);
    }
}

static void archive_cache(p2_archive *archive, p2_world *world) {
    p2_contact_cache *cache = &world->layout.cache;
    p2_archive_bool(archive, &cache->valid);
    p2_archive_bool(archive, &cache->quiet);
    P2_ARCHIVE_WORDS(archive, cache->longest_move);
    P2_ARCHIVE_WORDS(archive, cache->wear);
    size_t pair_count = 0;
    for (size_t i = 0; world->layout.paired && i < world->layout.bundle_count; i++) {
        pair_count += world->layout.bundles.items[i].pairs.count;
    }
    size_t left = p2_archive_count(archive, cache->valid ? pair_count : 0, 1);
    cache->valid &= world->layout.paired && left == pair_count;
    for (size_t i = 0; cache->valid && i < world->layout.bundle_count; i++) {
        const p2_bundle *bundle = &world->layout.bundles.items[i];
        for (size_t k = 0; k < bundle->pairs.count; k++, left--) {
            archive_manifold(archive, &bundle->manifolds.items[k]);
        }
    }
    for (; left > 0; left--) {
        archive_manifold(archive, &(p2_manifold){0});
    }
}

void p2_stepper_world_archive(p2_world *world, p2_archive *archive) {
    if (world->layout.built) {
        p2_proxies_release(world);
    }
    P2_ARCHIVE_FINITE(archive, world->settings.gravity);
    if (p2_archive_since(archive, 2)) {
        P2_ARCHIVE_WORDS(archive, world->divisions);
        world->divisions =
            p2_archive_require(archive, world->divisions > 0 && world->divisions < INT32_MAX / 2)
                ? world->divisions
                : 1;
    }
    p2_tune_solver(world);
    p2_archive_bodies(archive, world);
    p2_archive_joints(archive, world);
    archive_slots(archive, world);
    archive_next_to_wake(archive, world);
    archive_touches(archive, world);
    archive_unreported_events(archive, world);
    archive_layout(archive, world);
    archive_cache(archive, world);
    /* With the rounding errors of its history. */
    P2_ARCHIVE_LONGS(archive, world->resting.sums);
    p2_archive_counter(archive, &world->step_count);
    P2_ARCHIVE_WORDS(archive, world->steps_to_sleep_check);
    if (p2_archive_since(archive, 2) && !archive->failed) {
        p2_archive_passages(archive, world);
        p2_archive_accounts(archive, world);
        p2_archive_field_loads(archive, world);
        P2_ARCHIVE_WORDS(archive, world->watch.searches_owed);
    }
    if (p2_archive_since(archive, 3)) {
        P2_ARCHIVE_WORDS(archive, world->landing_iterations);
        p2_archive_require(archive,
                           (uint32_t)world->landing_iterations <= P2_MOST_LANDING_ITERATIONS);
    }
    p2_archive_require(archive, !world->failed && !world->touches.failed);
}
