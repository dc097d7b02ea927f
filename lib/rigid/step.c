/* One step of a world, from finding contacts to putting islands to sleep. */
#include "rigid/contacts/broad_phase.h"
#include "rigid/contacts/keeping.h"
#include "rigid/contacts/narrow_phase.h"
#include "rigid/continuous/continuous.h"
#include "rigid/flight.h"
#include "rigid/islands.h"
#include "rigid/layout.h"
#include "rigid/meetings.h"
#include "rigid/part_trees.h"
#include "rigid/presence.h"
#include "rigid/solver/seam.h"
#include "rigid/solver/solver.h"
#include "rigid/solver/stages.h"
#include "rigid/touches.h"

/* Loose bodies wake only in the first round, or the rounds would wake every layer at once. */
static void wake_touched(p2_world *world, const p2_int_array *bodies, bool loose_ones_too) {
    for (size_t i = 0; i < bodies->count; i++) {
        const p2_body *body = p2_body_at(world, bodies->items[i]);
        if (!body->loose || (loose_ones_too && !body->summoned)) {
            p2_wake_island(world, bodies->items[i], true);
        }
    }
}

/* Waking a jointed sleeper discards the layout, so this may take several tries. */
static void lay_out(p2_world *world) {
    if (world->sorting.due) {
        p2_layout_discard(world);
    }
    while (!world->laid_out && p2_layout_build(world)) {
        for (size_t i = 0; i < world->jointed_sleepers.count; i++) {
            p2_wake_island(world, world->jointed_sleepers.items[i], true);
        }
        p2_profile_mark(world->profile, "wake and plan", false);
    }
}

/* Waking discards the layout, and then all is done again with the woken bodies in it. */
static bool find_contacts(p2_world *world) {
    world->contact_terms.age = p2_age_of_contacts(world);
    if (world->contact_terms.age != P2_CONTACTS_NEW) {
        return world->contact_terms.age == P2_CONTACTS_IN_ROWS || p2_narrow_phase_update(world);
    }
    bool first = true;
    do {
        lay_out(world);
        if (world->failed || !p2_broad_phase_update(world) || !p2_narrow_phase_update(world)) {
            return false;
        }
        for (size_t i = 0; i < world->bundle_count; i++) {
            wake_touched(world, &world->bundles.items[i].bodies_to_wake, first);
        }
        first = false;
    } while (!world->laid_out);
    return true;
}

static void review_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_world *world = context;
    p2_bundle *bundle = &world->bundles.items[index];
    p2_seam_hand_back(world, bundle);
    if (world->settings.continuous) {
        p2_sweep_fast_bodies(world, bundle);
    }
    if (world->reports_contacts) {
        p2_find_meetings(world, bundle);
    }
}

static void commit_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_world *world = context;
    p2_bundle *bundle = &world->bundles.items[index];
    p2_slot_run run = p2_slots_of_bundle(world, bundle);
    bundle->summary = world->body_kernels->commit(&run);
}

static void review_and_commit_bundle(void *context, size_t index, int worker) {
    review_bundle(context, index, worker);
    commit_bundle(context, index, worker);
}

/* A meeting reads the loads on bodies of other bundles, which committing clears. */
static void commit(p2_world *world) {
    if (world->reports_contacts) {
        p2_each_bundle(world, review_bundle);
        p2_each_bundle(world, commit_bundle);
    } else {
        p2_each_bundle(world, review_and_commit_bundle);
    }
}

static int32_t earliest_with(const p2_world *world, int32_t status) {
    const p2_slots *slots = &world->slots;
    int32_t earliest = P2_NONE;
    for (size_t i = 0; i < world->bundle_count; i++) {
        const p2_bundle *bundle = &world->bundles.items[i];
        if (!(bundle->summary.status & status)) {
            continue;
        }
        for (size_t slot = bundle->first_slot; slot < p2_end_of_bodies(world, bundle); slot++) {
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
    p2_int_array *broken = &world->broken_joints;
    for (size_t i = 0; i < world->breakable_joints.count; i++) {
        int32_t id = world->breakable_joints.items[i];
        const p2_joint_def *def = p2_joint_get_def(world, id);
        p2_joint_state state = p2_joint_get_state(world, id);
        if ((p2_length(state.force) > def->break_force ||
             fabsf(state.torque) > def->break_torque) &&
            p2_world_check(world, p2_array_push(broken, id))) {
            size_t place = broken->count - 1;
            for (; place > 0 && p2_joint_at(world, broken->items[place - 1])->serial > state.serial;
                 place--) {
                broken->items[place] = broken->items[place - 1];
            }
            broken->items[place] = id;
        }
    }
}

static void move_bodies(p2_world *world, p2_step_report *report) {
    bool awaits_touch = p2_flight_apply_drag(world);
    world->contact_terms.watched = world->reports_contacts || awaits_touch;
    world->contact_terms.keeping = world->keeping.quiet;
    for (size_t i = 0; i < world->bundle_count; i++) {
        world->bundles.items[i].impacts.count = world->bundles.items[i].meetings.count = 0;
    }
    if (!p2_solve(world)) {
        return;
    }
    if (world->settings.continuous && world->bullet_slots.count > 0) {
        p2_sweep_bullets(world);
        p2_profile_mark(world->profile, "sweep bullets", false);
    }
    commit(world);
    p2_profile_mark(world->profile, "sweep and commit", true);
    report->speed_limited_body = earliest_with(world, P2_STATUS_SPEED_LIMITED);
    report->nonfinite_body = earliest_with(world, P2_STATUS_NONFINITE);
    if (awaits_touch) {
        p2_flight_land(world);
    }
}

static void follow_up_moves(p2_world *world) {
    p2_judge_keeping(world);
    p2_flight_align(world);
    find_broken_joints(world);
    if (world->reports_contacts) {
        p2_take_meetings(world);
    }
    p2_find_sleepy_islands(world);
    /* The next step would find these pairs anyway. Reports must not decide when that is done. */
    if (world->sensor_count > 0 && p2_broad_phase_update(world) && world->reports_contacts) {
        p2_take_sensor_meetings(world);
    }
}

/* Those from edits since the last step are still to be reported. */
static void drop_reported_events(p2_world *world) {
    size_t reported = world->reported_event_count;
    world->events.count -= reported;
    for (size_t i = 0; i < world->events.count; i++) {
        world->events.items[i] = world->events.items[reported + i];
    }
}

bool p2_world_step(p2_world *world, p2_step_report *report) {
    *report = (p2_step_report){.speed_limited_body = P2_NONE, .nonfinite_body = P2_NONE};
    drop_reported_events(world);
    world->broken_joints.count = world->sleepy_bodies.count = 0;
    p2_wake_summoned(world);
    if (world->slots.count > 0 && !world->failed && find_contacts(world)) {
        p2_parts_forget_lookup(world);
        move_bodies(world, report);
        if (!world->failed && report->nonfinite_body == P2_NONE) {
            follow_up_moves(world);
        }
    }
    if (world->failed) {
        world->reported_event_count = 0;
        return false;
    }
    p2_end_lost_touches(world);
    p2_sort_contact_events(world);
    for (size_t i = 0; i < world->sleepy_bodies.count; i++) {
        p2_body_put_to_sleep(world, world->sleepy_bodies.items[i]);
    }
    world->step_count++;
    report->contacts = world->events.items;
    report->contact_count = world->reported_event_count = world->events.count;
    report->broken_joints = world->broken_joints.items;
    report->broken_joint_count = world->broken_joints.count;
    p2_profile_mark(world->profile, "touches and sleep", false);
    return !world->failed;
}
