#include "rigid/precise/step.h"

#include "rigid/flight.h"
#include "rigid/joint.h"
#include "rigid/joint_ends.h"
#include "rigid/part_trees.h"
#include "rigid/precise/integrator.h"
#include "rigid/precise/islands.h"
#include "rigid/precise/loading.h"
#include "rigid/precise/reports.h"
#include "rigid/precise/stepping.h"
#include "rigid/precise/unloading.h"
#include "rigid/sleep.h"

static const float SECONDS_TO_SLEEP = 0.5F;
/* A body's first allowance is this many times as far as its velocity would take it. */
static const double ALLOWANCE_MARGIN = 1.5;

static bool is_moving(const p2_world *world, int32_t body) {
    p2_triple velocity = p2_exact_body_of(world, body)->state.velocity;
    return velocity.x != 0 || velocity.y != 0 || velocity.angle != 0;
}

/* ---- Before ---- */

static void wake_by_joint(p2_world *world, const p2_joint_def *def) {
    int32_t ends[P2_MAX_JOINT_ENDS];
    int count = p2_joint_bodies(world, def, ends);
    bool pulls = false;
    for (int end = 0; end < count; end++) {
        pulls |= p2_body_is_free(world, ends[end]) ||
                 (p2_body_is_awake(world, ends[end]) && is_moving(world, ends[end]));
    }
    for (int end = 0; pulls && end < count; end++) {
        if (p2_is_dynamic_sleeper(world, ends[end])) {
            p2_body_wake(world, ends[end]);
        }
    }
}

/* What a field pushes, or a joint pulls, does not sleep. */
static void wake_driven(p2_world *world) {
    for (size_t i = 0; i < world->fields.source.count && world->resting.sleeping_count > 0; i++) {
        if (world->fields.source.bodies[i].pushed) {
            p2_body_wake(world, world->fields.source.bodies[i].id);
        }
    }
    for (size_t earlier = 0; world->resting.sleeping_count > 0 && world->slots.count > earlier;) {
        earlier = world->slots.count;
        for (int32_t id = 0; id < (int32_t)world->joints.count; id++) {
            if (p2_joint_exists(world, id) && p2_joint_acts(world, p2_joint_get_def(world, id))) {
                wake_by_joint(world, p2_joint_get_def(world, id));
            }
        }
    }
}

/* A kinematic body's `next` is final. */
static bool begin_frame(p2_world *world) {
    p2_precise *precise = world->precise;
    wake_driven(world);
    bool ok = p2_array_resize(&precise->awake, world->bodies.count) &&
              p2_array_resize(&precise->next_joints, world->joints.count) &&
              p2_array_extend(&precise->hulls, world->parts.count);
    while (ok && precise->places.count < world->bodies.count) {
        ok = p2_array_push(&precise->places, P2_NONE);
    }
    double span = world->settings.dt / world->divisions;
    double fall = p2_length(world->settings.gravity) * span * span;
    for (size_t slot = 0; ok && slot < world->slots.count; slot++) {
        int32_t id = world->slots.body[slot];
        const p2_body *record = p2_body_at(world, id);
        p2_awake_body *body = &precise->awake.items[id];
        *body = (p2_awake_body){*p2_exact_body_of(world, id),
                                .restfulness = is_moving(world, id) ? 0 : 1};
        p2_movement *state = &body->next.state;
        body->allowance =
            world->step.slop + (p2_is_dynamic(record) ? fall : 0) +
            ALLOWANCE_MARGIN * span * p2_linear_size(state->velocity) +
            p2_fmin(ALLOWANCE_MARGIN * span * fabs(state->velocity.angle), 2) * record->reach;
        state->position = p2_triple_add_scaled(state->position, span, state->velocity);
    }
    precise->changes.count = precise->found_records.count = precise->passages.count = 0;
    precise->sleepers.count = 0;
    return ok && !world->failed;
}

/* ---- Islands ---- */

static bool take_island(p2_world *world, const p2_system_member *members, size_t count,
                        int32_t attempt, bool *strayed) {
    p2_multibody *system = &world->precise->system;
    if (!p2_load_system(world, members, count)) {
        return false;
    }
    system->is_rough = system->is_rough || !p2_integrate_frame(system);
    if (system->is_rough) {
        p2_step_roughly(system);
    }
    return p2_unload_system(world, members, count, (p2_provenance){members->island, attempt},
                            strayed);
}

/* Allowances only grow, so an island with as many members as before is the same, and is done. */
static bool take_islands(p2_world *world, int32_t attempt, bool *strayed) {
    p2_precise *precise = world->precise;
    bool ok = p2_find_precise_islands(world);
    const p2_system_member *members = precise->members.items;
    for (size_t first = 0, end = 0; ok && first < precise->members.count; first = end) {
        while (end < precise->members.count && members[end].island == members[first].island) {
            end++;
        }
        ok = precise->awake.items[members[first].island].member_count == end - first ||
             take_island(world, &members[first], end - first, attempt, strayed);
    }
    return ok;
}

/* Which bodies can meet, and which must wake, is known only from how they move. So the frame is
 * taken again until it has been taken with all of them. */
static bool find_motions(p2_world *world) {
    p2_precise *precise = world->precise;
    bool ok = begin_frame(world);
    bool again = true;
    for (int32_t attempt = 1; ok && again; attempt++) {
        again = false;
        ok = take_islands(world, attempt, &again);
        if (ok && !again && precise->sleepers.count > 0) {
            P2_EACH_OF (precise->sleepers, sleeper) {
                p2_body_wake(world, *sleeper);
            }
            ok = again = begin_frame(world);
        }
    }
    return ok;
}

/* ---- After ---- */

static bool fits_floats(p2_triple triple) {
    return fabs(triple.x) + fabs(triple.y) + fabs(triple.angle) < FLT_MAX;
}

static void note_earliest(const p2_world *world, int32_t *earliest, int32_t body) {
    if (*earliest == P2_NONE ||
        p2_body_at(world, body)->serial < p2_body_at(world, *earliest)->serial) {
        *earliest = body;
    }
}

static void commit_body(p2_world *world, size_t slot, p2_step_report *report) {
    int32_t id = world->slots.body[slot];
    p2_awake_body *body = &world->precise->awake.items[id];
    p2_movement *state = &body->next.state;
    if (!fits_floats(state->position) || !fits_floats(state->velocity)) {
        note_earliest(world, &report->nonfinite_body, id);
        return;
    }
    if (body->was_limited) {
        note_earliest(world, &report->speed_limited_body, id);
    }
    if (body->has_touched) {
        p2_end_flight(world, id);
    }
    const p2_body_def *def = p2_body_at(world, id)->def;
    if (p2_ends_frame(world) && def->align_to_velocity != P2_NEVER) {
        state->position.angle = p2_aligned_angle(world, state->position.angle,
                                                 (p2_point){state->velocity.x, state->velocity.y});
    }
    body->next.load = p2_ends_frame(world) ? (p2_triple){0} : body->next.load;
    p2_set_exact_body(world, id, &body->next);
    world->slots.load[slot] = (p2_applied_load){0};
    float *rested = &world->slots.sleep_timer[slot].time;
    *rested = body->restfulness > 0 && def->allow_sleep
                  ? *rested + body->restfulness * world->step.dt
                  : 0;
}

static void commit_joint(p2_world *world, int32_t id) {
    const p2_exact_joint *next = &world->precise->next_joints.items[id];
    p2_joint *joint = p2_joint_at(world, id);
    world->precise->joints.items[id] = *next;
    joint->loads =
        (p2_joint_loads){(float)next->loads[P2_DRIVE_LOAD], (float)next->loads[P2_STOP_LOAD],
                         (float)next->loads[P2_SPRING_LOAD]};
    if (p2_ends_frame(world) &&
        p2_min(joint->def.break_force, joint->def.break_torque) < INFINITY) {
        p2_note_if_broken(world, id);
    }
}

static void commit(p2_world *world, p2_step_report *report) {
    p2_precise *precise = world->precise;
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        commit_body(world, slot, report);
    }
    p2_parts_forget_lookup(world);
    world->scratch.broken_joints.count = world->accounts.applied.count = 0;
    P2_EACH_OF (precise->members, member) {
        if (member->kind == P2_MEMBER_JOINT) {
            commit_joint(world, member->ids[0]);
        } else if (member->kind == P2_MEMBER_BODY) {
            p2_world_add_work(world, precise->awake.items[member->ids[0]].work);
        }
    }
}

/* An island sleeps once all of its bodies have rested for long enough. */
static void put_islands_to_sleep(p2_world *world) {
    p2_awake_body *bodies = world->precise->awake.items;
    p2_int_array *sleepy = &world->scratch.sleepy_bodies;
    sleepy->count = 0;
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        bodies[bodies[world->slots.body[slot]].root].stays_awake |=
            world->slots.sleep_timer[slot].time < SECONDS_TO_SLEEP;
    }
    for (size_t slot = world->slots.count; slot-- > 0;) {
        int32_t id = world->slots.body[slot];
        p2_world_check(world, bodies[bodies[id].root].stays_awake || p2_array_push(sleepy, id));
    }
    P2_EACH_OF (*sleepy, id) {
        p2_body_put_to_sleep(world, *id);
        world->precise->bodies.items[*id].state.velocity = (p2_triple){0};
    }
}

bool p2_precise_world_step(p2_world *world, p2_step_report *report) {
    *report = (p2_step_report){.speed_limited_body = P2_NONE, .nonfinite_body = P2_NONE};
    p2_drop_reported_events(&world->touches);
    bool ok = find_motions(world);
    if (ok) {
        commit(world, report);
        ok = p2_report_forces(world) && p2_report_passages(world) && p2_report_touches(world);
    }
    if (!p2_world_check(world, ok)) {
        world->touches.reported_event_count = 0;
        return false;
    }
    if (world->settings.allow_sleep && p2_ends_frame(world) && report->nonfinite_body == P2_NONE) {
        put_islands_to_sleep(world);
    }
    p2_conclude_step(world, report);
    p2_profile_mark(world->layout.profile, "integrate", false);
    return !world->failed && !world->touches.failed;
}
