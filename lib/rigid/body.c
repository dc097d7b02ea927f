/* Creating, reading, editing and destroying bodies. */
#include "geometry/predicates.h"
#include "rigid/fixture.h"
#include "rigid/layout_build.h"
#include "rigid/mass.h"
#include "rigid/motion.h"
#include "rigid/part_trees.h"
#include "rigid/sleep.h"

static void set_velocity(p2_motion *motion, const p2_body_def *def) {
    if (def->type == P2_BODY_STATIC) {
        motion->velocity = (p2_velocity){0};
    } else {
        p2_motion_set_velocity(motion, def->linear_velocity, def->angular_velocity);
    }
}

int32_t p2_stepper_body_create(p2_world *world, const p2_body_def *def,
                               const p2_fixture_def *fixtures, size_t fixture_count,
                               int32_t *fixture_ids) {
    p2_layout_discard(world);
    bool fresh = world->bodies.free_ids.count == 0;
    const p2_body_def *shared = NULL;
    bool has_room = p2_array_reserve(&world->resting.motions, world->bodies.count + 1) &&
                    p2_share_body_def(&world->sharing, &shared, def);
    int32_t body = has_room ? p2_records_take(&world->bodies) : P2_NONE;
    if (!p2_world_check(world, body != P2_NONE)) {
        p2_share_release(shared);
        return P2_NONE;
    }
    p2_body *record = p2_body_at(world, body);
    p2_share_release(fresh ? NULL : record->def);
    *record = (p2_body){.serial = world->bodies.created++,
                        .def = shared,
                        .slot = P2_NONE,
                        .first_fixture = P2_NONE,
                        .last_fixture = P2_NONE,
                        .first_joint = P2_NONE,
                        .never_woken = true,
                        .changed = !fresh && record->changed};
    for (size_t i = 0; i < fixture_count; i++) {
        int32_t fixture = p2_fixture_add(world, body, &fixtures[i]);
        if (fixture == P2_NONE) {
            return P2_NONE;
        }
        if (fixture_ids) {
            fixture_ids[i] = fixture;
        }
    }
    p2_body_compute_mass(world, record);
    p2_motion motion = {0};
    p2_motion_set_angle(&motion, def->angle);
    p2_motion_set_origin(&motion, def->position, record->local_center);
    set_velocity(&motion, def);
    p2_body_enter(world, body, &motion, def->awake || !world->settings.allow_sleep);
    if (def->type == P2_BODY_STATIC && world->step_count > 0) {
        p2_wake_around_body(world, body);
    }
    return world->failed ? P2_NONE : body;
}

void p2_body_destroy(p2_world *world, int32_t body) {
    assert(p2_body_exists(world, body));
    p2_body *record = p2_body_at(world, body);
    p2_wake_around_body(world, body);
    while (record->first_joint != P2_NONE) {
        p2_joint_destroy(world, record->first_joint);
    }
    p2_body_leave(world, body);
    while (record->first_fixture != P2_NONE) {
        p2_fixture_remove(world, record->first_fixture);
    }
    record->serial = P2_NONE;
    p2_records_give_back(&world->bodies, body);
}

bool p2_body_exists(const p2_world *world, int32_t body) {
    return p2_records_hold(&world->bodies, body);
}

p2_body_state p2_stepper_body_get_state(const p2_world *world, int32_t body) {
    assert(p2_body_exists(world, body));
    const p2_body *record = p2_body_at(world, body);
    p2_motion motion = p2_motion_of(world, record);
    p2_inverse_mass inverse_mass = record->slot == P2_NONE
                                       ? p2_inverse_mass_of(record)
                                       : world->slots.solver.inverse_mass[record->slot];
    return (p2_body_state){.serial = record->serial,
                           .type = record->def->type,
                           .frame = p2_frame_of(&motion, record->local_center),
                           .center = p2_center_of(&motion),
                           .local_center = record->local_center,
                           .angle = (float)p2_angle_of(&motion),
                           .velocity = p2_velocity_of(&motion),
                           .omega = motion.velocity.omega,
                           .mass = record->mass,
                           .inertia = record->inertia,
                           .inverse_mass = inverse_mass.linear,
                           .inverse_inertia = inverse_mass.angular,
                           .awake = record->slot != P2_NONE,
                           .active = record->def->active};
}

p2_body_def p2_stepper_body_get_def(const p2_world *world, int32_t body) {
    p2_body_state state = p2_body_get_state(world, body);
    p2_body_def def = *p2_body_at(world, body)->def;
    def.position = state.frame.position;
    def.angle = state.angle;
    def.linear_velocity = state.velocity;
    def.angular_velocity = state.omega;
    def.awake = state.awake;
    return def;
}

static bool is_moved(const p2_body_def *before, const p2_body_def *after) {
    return !p2_same_point(before->position, after->position) || before->angle != after->angle;
}

static bool changes_mass(const p2_body_def *before, const p2_body_def *after) {
    const p2_mass_data *a = &before->mass_data;
    const p2_mass_data *b = &after->mass_data;
    return before->type != after->type || a->has_mass != b->has_mass ||
           a->has_center != b->has_center || a->has_inertia != b->has_inertia ||
           a->mass != b->mass || !p2_same_point(a->center, b->center) || a->inertia != b->inertia;
}

/* Whether the layout holds something that this edit changes. */
static bool upsets_layout(const p2_body_def *before, const p2_body_def *after) {
    return changes_mass(before, after) || before->fixed_rotation != after->fixed_rotation ||
           before->bullet != after->bullet || before->drag.duration != after->drag.duration ||
           before->align_to_velocity != after->align_to_velocity;
}

static void apply_def(p2_world *world, p2_body *record, const p2_body_def *before,
                      const p2_body_def *def, p2_motion *motion) {
    p2_world_check(world, p2_share_body_def(&world->sharing, &record->def, def));
    if (def->angular_velocity != before->angular_velocity) {
        motion->velocity.omega = def->angular_velocity + 0.0F;
    } else if (def->fixed_rotation && !before->fixed_rotation) {
        motion->velocity.omega = 0;
    }
    if (changes_mass(before, def)) {
        p2_body_update_mass(world, record, motion);
    }
    if (is_moved(before, def)) {
        if (def->angle != before->angle) {
            p2_motion_set_angle(motion, def->angle);
        }
        p2_motion_set_origin(motion, def->position, record->local_center);
        p2_parts_forget_lookup(world);
    }
    if (!p2_same_point(def->linear_velocity, before->linear_velocity)) {
        p2_motion_set_velocity(motion, def->linear_velocity, motion->velocity.omega);
    }
    if (def->type == P2_BODY_STATIC || (before->awake && !def->awake && def->active)) {
        motion->velocity = (p2_velocity){0};
    }
}

void p2_stepper_body_set_def(p2_world *world, int32_t body, const p2_body_def *def) {
    assert(p2_body_exists(world, body));
    p2_body *record = p2_body_at(world, body);
    p2_body_def before = p2_body_get_def(world, body);
    bool changes_role = def->type != before.type || def->active != before.active;
    /* A static or inactive body reads as not awake, which is no request to sleep once it can. */
    bool awake = def->awake || !world->settings.allow_sleep ||
                 (changes_role && !p2_is_asleep(record) && !before.awake);
    bool disturbs = (changes_role || is_moved(&before, def)) && (awake || !p2_is_dynamic(record));
    if (disturbs) {
        p2_wake_around_body(world, body);
    }
    /* A controller may edit a body in every frame, so one that keeps its slot is edited there. */
    if (!changes_role && awake && record->slot != P2_NONE) {
        if (upsets_layout(&before, def)) {
            p2_layout_discard(world);
        }
        p2_motion motion = p2_body_begin_edit(world, body);
        apply_def(world, record, &before, def, &motion);
        p2_body_end_edit(world, body, &motion);
    } else {
        p2_motion motion = p2_body_leave(world, body);
        apply_def(world, record, &before, def, &motion);
        p2_body_enter(world, body, &motion, awake);
    }
    if (!def->active) {
        P2_EACH_FIXTURE (world, record, fixture) {
            p2_touches_end(&world->touches, fixture);
        }
    }
    if (disturbs || record->slot != P2_NONE) {
        p2_body_wake(world, body);
        if (disturbs || !before.awake || p2_is_moving(p2_motion_of(world, record).velocity)) {
            p2_wake_around_body(world, body);
        }
    }
}

void p2_stepper_body_apply_load(p2_world *world, int32_t body, p2_vec2 force, float torque) {
    const p2_body *record = p2_body_at(world, body);
    if (p2_is_dynamic(record) && record->slot != P2_NONE) {
        p2_applied_load *load = &world->slots.load[record->slot];
        load->x += force.x;
        load->y += force.y;
        load->torque += torque;
    }
}

void p2_body_apply_force(p2_world *world, int32_t body, p2_vec2 force, float torque) {
    if (p2_is_dynamic(p2_body_at(world, body))) {
        p2_body_wake(world, body);
        p2_body_apply_load(world, body, force, torque);
        p2_applied_force applied = {p2_body_at(world, body)->serial, body, force, torque};
        p2_world_check(world, !(world->accounts.kept & P2_ACCOUNT_WORK) ||
                                  p2_array_push(&world->accounts.applied, applied));
    }
}

void p2_stepper_body_apply_impulse(p2_world *world, int32_t body, p2_vec2 impulse, float angular) {
    const p2_body *record = p2_body_at(world, body);
    if (!p2_is_dynamic(record)) {
        return;
    }
    p2_body_wake(world, body);
    if (record->slot != P2_NONE) {
        p2_inverse_mass inverse_mass = world->slots.solver.inverse_mass[record->slot];
        p2_velocity *velocity = &world->slots.solver.velocity[record->slot];
        world->layout.cache.valid = false;
        velocity->x += inverse_mass.linear * impulse.x;
        velocity->y += inverse_mass.linear * impulse.y;
        velocity->omega += inverse_mass.angular * angular;
    }
}
