/* One step of a world, from finding contacts to putting islands to sleep. */
#include "rigid/accounts.h"
#include "rigid/contacts/broad_phase.h"
#include "rigid/contacts/cache.h"
#include "rigid/contacts/narrow_phase.h"
#include "rigid/contacts/one_way.h"
#include "rigid/contacts/static_friction.h"
#include "rigid/continuous/continuous.h"
#include "rigid/continuous/crossings.h"
#include "rigid/direct/exchange.h"
#include "rigid/direct/plan.h"
#include "rigid/field_loads.h"
#include "rigid/flight.h"
#include "rigid/islands.h"
#include "rigid/joint.h"
#include "rigid/layout_build.h"
#include "rigid/part_trees.h"
#include "rigid/signs.h"
#include "rigid/sleep.h"
#include "rigid/solver/border.h"
#include "rigid/solver/cluster_solver.h"
#include "rigid/solver/depenetration.h"
#include "rigid/solver/landings.h"
#include "rigid/solver/stages.h"
#include "rigid/touch_update.h"

#include <assert.h>

/* Bodies that were created asleep wake a layer at a time (sleep.h), so only in the first round. */
static void wake_touched(p2_world *world, const p2_int_array *bodies, bool never_woken_too) {
    for (size_t i = 0; i < bodies->count; i++) {
        const p2_body *body = p2_body_at(world, bodies->items[i]);
        if (!body->never_woken || (never_woken_too && !body->wake_queued)) {
            p2_wake_island(world, bodies->items[i], true);
        }
    }
}

/* Waking a jointed sleeper discards the layout, so this may take several tries. */
static void lay_out(p2_world *world) {
    if (world->layout.sorting.due) {
        p2_layout_discard(world);
    }
    while (!world->layout.built && p2_layout_build(world)) {
        for (size_t i = 0; i < world->layout.jointed_sleepers.count; i++) {
            p2_wake_island(world, world->layout.jointed_sleepers.items[i], true);
        }
        p2_profile_mark(world->layout.profile, "wake and plan", false);
    }
}

/* Waking discards the layout, and then all is done again with the woken bodies in it. */
static bool find_contacts(p2_world *world) {
    world->layout.tuning.age = p2_age_of_contacts(&world->layout);
    if (world->layout.tuning.age != P2_CONTACTS_NEW) {
        return world->layout.tuning.age == P2_CONTACTS_IN_ROWS ||
               p2_world_check(world, p2_narrow_phase_update(&world->layout));
    }
    bool first = true;
    do {
        lay_out(world);
        if (world->failed || !p2_broad_phase_update(world)) {
            return false;
        }
        p2_flag_passing_pairs(world);
        if (!p2_world_check(world, p2_narrow_phase_update(&world->layout))) {
            return false;
        }
        P2_EACH_BUNDLE (&world->layout, bundle) {
            wake_touched(world, &bundle->bodies_to_wake, first);
        }
        first = false;
    } while (!world->layout.built);
    p2_update_passages(world);
    return true;
}

static void review_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_world *world = context;
    p2_bundle *bundle = &world->layout.bundles.items[index];
    p2_border_hand_back(&world->layout, bundle);
    p2_reveal_overlaps(&world->layout, bundle);
    if (world->settings.continuous) {
        p2_sweep_fast_bodies(world, bundle);
    }
    if (world->touches.reported) {
        p2_find_touches(world, bundle);
    }
}

static void commit_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_world *world = context;
    p2_bundle *bundle = &world->layout.bundles.items[index];
    p2_slot_run run = p2_slots_of_bundle(&world->layout, bundle);
    bundle->summary = world->layout.kernels.body->commit(&run);
}

static void review_and_commit_bundle(void *context, size_t index, int worker) {
    review_bundle(context, index, worker);
    commit_bundle(context, index, worker);
}

/* A begin-touch event reads the loads on bodies of other bundles, which committing clears. */
static void commit(p2_world *world) {
    if (world->touches.reported || world->accounts.kept) {
        p2_each_bundle(world, review_bundle);
        if (world->touches.reported && world->sensor_count > 0) {
            p2_find_crossings(world);
        }
        p2_accounts_end_step(world);
        p2_each_bundle(world, commit_bundle);
    } else {
        p2_each_bundle(world, review_and_commit_bundle);
    }
}

static int32_t earliest_with(const p2_world *world, int32_t status) {
    const p2_slots *slots = &world->slots;
    int32_t earliest = P2_NONE;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        if (!(bundle->summary.status & status)) {
            continue;
        }
        for (size_t slot = bundle->first_slot; slot < p2_end_of_bodies(&world->layout, bundle);
             slot++) {
            if ((slots->status[slot] & status) &&
                (earliest == P2_NONE ||
                 slots->identity[slot].serial < p2_body_at(world, earliest)->serial)) {
                earliest = slots->body[slot];
            }
        }
    }
    return earliest;
}

static void find_broken_joints(p2_world *world) {
    for (size_t i = 0; i < world->layout.breakable_joints.count; i++) {
        p2_note_if_broken(world, world->layout.breakable_joints.items[i]);
    }
}

static void solve(p2_world *world) {
    world->stepping.awaits_touch = p2_flight_apply_drag(world);
    world->layout.tuning.wants_outcomes =
        world->touches.reported || world->stepping.awaits_touch || world->accounts.kept;
    world->layout.tuning.caching = world->layout.cache.quiet;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        bundle->impacts.count = bundle->new_touches.count = bundle->waypoints.count = 0;
    }
    p2_choose_friction(world);
    if (p2_world_check(world, p2_open_outcomes(&world->layout) && p2_depenetrate(&world->layout) &&
                                  p2_direct_plan(world))) {
        p2_choose_iterations(world);
        world->stepping.solved = p2_world_check(world, p2_solve_by_clusters(&world->layout));
    }
}

static void move_bodies(p2_world *world, p2_step_report *report) {
    if (world->layout.direct.waiting) {
        p2_direct_step(&(p2_layout *){&world->layout}, 1);
    }
    p2_direct_return_joints(world);
    if (world->settings.continuous && world->layout.bullet_slots.count > 0) {
        p2_sweep_bullets(world);
        p2_profile_mark(world->layout.profile, "sweep bullets", false);
    }
    commit(world);
    p2_profile_mark(world->layout.profile, "sweep and commit", true);
    report->speed_limited_body = earliest_with(world, P2_STATUS_SPEED_LIMITED);
    report->nonfinite_body = earliest_with(world, P2_STATUS_NONFINITE);
    if (world->stepping.awaits_touch) {
        p2_flight_end_at_touch(world);
    }
}

static void follow_up_moves(p2_world *world) {
    p2_cache_update(&world->layout);
    p2_note_sliding(world);
    p2_look_for_signs(world);
    p2_flight_align(world);
    find_broken_joints(world);
    if (world->touches.reported) {
        p2_begin_touches(world);
    }
    p2_find_sleepy_islands(world);
    /* The next step would find these pairs anyway. Reports must not decide when that is done. */
    if (world->sensor_count > 0 && p2_broad_phase_update(world) && world->touches.reported) {
        p2_begin_sensor_touches(world);
        p2_report_crossings(world);
    }
}

static void begin_step(p2_world *world) {
    world->stepping = (p2_step_progress){.begun = true};
    p2_drop_reported_events(&world->touches);
    world->scratch.broken_joints.count = world->scratch.sleepy_bodies.count = 0;
    p2_fields_begin_step(world);
    p2_wake_queued(world);
    bool moves = world->slots.count > 0 && !world->failed && find_contacts(world);
    if (!world->failed) {
        p2_accounts_begin_step(world);
    }
    if (moves) {
        p2_parts_forget_lookup(world);
        solve(world);
    }
}

bool p2_world_begin_step(p2_world *world) {
    if (world->precise) {
        return false;
    }
    begin_step(world);
    return world->stepping.solved && p2_direct_may_share(&world->layout);
}

void p2_worlds_share_step(p2_world *const *worlds, size_t count) {
    assert(count > 0 && count <= P2_MOST_WORLDS_TOGETHER);
    p2_layout *layouts[P2_MOST_WORLDS_TOGETHER];
    for (size_t i = 0; i < count; i++) {
        layouts[i] = &worlds[i]->layout;
    }
    p2_direct_step(layouts, count);
}

bool p2_stepper_world_step(p2_world *world, p2_step_report *report) {
    *report = (p2_step_report){.speed_limited_body = P2_NONE, .nonfinite_body = P2_NONE};
    if (!world->stepping.begun) {
        begin_step(world);
    }
    world->stepping.begun = false;
    if (world->stepping.solved) {
        move_bodies(world, report);
        if (!world->failed && report->nonfinite_body == P2_NONE) {
            follow_up_moves(world);
        }
    }
    if (!p2_world_check(world, !world->touches.failed) || world->failed) {
        world->touches.reported_event_count = 0;
        return false;
    }
    p2_end_lost_touches(world);
    p2_sort_contact_events(&world->touches);
    for (size_t i = 0; i < world->scratch.sleepy_bodies.count; i++) {
        p2_body_put_to_sleep(world, world->scratch.sleepy_bodies.items[i]);
    }
    p2_fields_end_step(world);
    p2_conclude_step(world, report);
    p2_profile_mark(world->layout.profile, "touches and sleep", false);
    return !world->failed && !world->touches.failed;
}
