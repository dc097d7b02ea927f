/* Creating, reading, editing and destroying joints. The folder `joints` solves them. */
#include "rigid/joint.h"

#include "geometry/predicates.h"
#include "rigid/direct/mechanisms.h"
#include "rigid/joint_ends.h"
#include "rigid/layout_build.h"
#include "rigid/solver/joint_schedule.h"

/* The body in whose list it is on this side, or P2_NONE. */
static int32_t listing_body(const p2_joint *joint, int side) {
    if (side == 0) {
        return joint->def.body_a;
    }
    /* Both joints of a gear may be on one body. */
    return joint->def.body_b == joint->def.body_a ? P2_NONE : joint->def.body_b;
}

static void count_gear(p2_world *world, const p2_joint_def *def, int side, int32_t change) {
    if (def->type == P2_JOINT_GEAR) {
        p2_joint_at(world, side == 0 ? def->joint_a : def->joint_b)->gear_count += change;
    }
}

void p2_joint_link(p2_world *world, int32_t joint, int side) {
    p2_joint *record = p2_joint_at(world, joint);
    count_gear(world, &record->def, side, 1);
    int32_t body = listing_body(record, side);
    if (body == P2_NONE) {
        return;
    }
    p2_body *owner = p2_body_at(world, body);
    record->previous[side] = P2_NONE;
    record->next[side] = owner->first_joint;
    if (owner->first_joint != P2_NONE) {
        p2_joint *next = p2_joint_at(world, owner->first_joint);
        next->previous[p2_joint_side(next, body)] = joint;
    }
    owner->first_joint = joint;
    owner->joint_count++;
}

static void unlink_joint(p2_world *world, const p2_joint *record, int side) {
    count_gear(world, &record->def, side, -1);
    int32_t body = listing_body(record, side);
    if (body == P2_NONE) {
        return;
    }
    p2_body *owner = p2_body_at(world, body);
    if (record->previous[side] == P2_NONE) {
        owner->first_joint = record->next[side];
    } else {
        p2_joint *previous = p2_joint_at(world, record->previous[side]);
        previous->next[p2_joint_side(previous, body)] = record->next[side];
    }
    if (record->next[side] != P2_NONE) {
        p2_joint *next = p2_joint_at(world, record->next[side]);
        next->previous[p2_joint_side(next, body)] = record->previous[side];
    }
    owner->joint_count--;
}

static void wake_ends(p2_world *world, const p2_joint_def *def) {
    int32_t bodies[P2_MAX_JOINT_ENDS];
    int count = p2_joint_bodies(world, def, bodies);
    for (int i = 0; i < count; i++) {
        if (bodies[i] != P2_NONE && p2_is_dynamic(p2_body_at(world, bodies[i]))) {
            p2_body_wake(world, bodies[i]);
        }
    }
}

static void tell_engine(p2_world *world, int32_t joint, const p2_joint_def *before) {
    if (world->engine->after_joint_edit) {
        world->engine->after_joint_edit(world, joint, before);
    }
}

int32_t p2_joint_create(p2_world *world, const p2_joint_def *def) {
    p2_layout_discard(world);
    p2_joint fresh = {.serial = world->joints.created++, .def = *def};
    int32_t joint = p2_records_take(&world->joints);
    if (!p2_world_check(world, joint != P2_NONE)) {
        return P2_NONE;
    }
    if (def->type == P2_JOINT_GEAR) {
        fresh.def.body_a = p2_joint_at(world, fresh.def.joint_a)->def.body_b;
        fresh.def.body_b = p2_joint_at(world, fresh.def.joint_b)->def.body_b;
    }
    p2_joint_view view = p2_joint_view_of(world, &fresh.def);
    fresh.memory = p2_joint_start(&view);
    *p2_joint_at(world, joint) = fresh;
    p2_joint_link(world, joint, 0);
    p2_joint_link(world, joint, 1);
    tell_engine(world, joint, NULL);
    if (p2_body_is_awake(world, fresh.def.body_a) || p2_body_is_awake(world, fresh.def.body_b)) {
        wake_ends(world, &fresh.def);
    }
    return joint;
}

static void remove_joint(p2_world *world, int32_t joint) {
    assert(p2_joint_exists(world, joint) && !p2_joint_at(world, joint)->block);
    p2_joint *record = p2_joint_at(world, joint);
    wake_ends(world, &record->def);
    unlink_joint(world, record, 0);
    unlink_joint(world, record, 1);
    record->serial = P2_NONE;
    p2_records_give_back(&world->joints, joint);
}

/* The first of its gears from `other` on, in the list of its body b. */
static int32_t gear_from(const p2_world *world, int32_t joint, int32_t other) {
    const p2_joint *driver = p2_joint_at(world, joint);
    for (; driver->gear_count > 0 && other != P2_NONE;
         other = p2_joint_next(world, other, driver->def.body_b)) {
        const p2_joint_def *def = &p2_joint_at(world, other)->def;
        if (def->type == P2_JOINT_GEAR && (def->joint_a == joint || def->joint_b == joint)) {
            return other;
        }
    }
    return P2_NONE;
}

int32_t p2_joint_first_gear(const p2_world *world, int32_t joint) {
    return gear_from(world, joint,
                     p2_body_first_joint(world, p2_joint_at(world, joint)->def.body_b));
}

void p2_joint_destroy(p2_world *world, int32_t joint) {
    p2_layout_discard(world);
    while (p2_joint_at(world, joint)->gear_count > 0) {
        remove_joint(world, p2_joint_first_gear(world, joint));
    }
    remove_joint(world, joint);
}

bool p2_joint_exists(const p2_world *world, int32_t joint) {
    return p2_records_hold(&world->joints, joint);
}

const p2_joint_def *p2_joint_get_def(const p2_world *world, int32_t joint) {
    return &p2_joint_at(world, joint)->def;
}

/* Losses, springs and anchors decide which mechanisms are iterated. The classic solver iterates
 * all, so a change of drives keeps its layout: a new one could reorder its solve. */
static bool upsets_layout(const p2_world *world, const p2_joint_def *before,
                          const p2_joint_def *after) {
    bool changes_drives = p2_losses_of(before) != p2_losses_of(after) ||
                          before->spring.enabled != after->spring.enabled;
    return (changes_drives && !world->step.classic) ||
           p2_packed_type(before) != p2_packed_type(after) ||
           before->limit_restitution != after->limit_restitution ||
           before->collide_connected != after->collide_connected ||
           before->break_force != after->break_force ||
           before->break_torque != after->break_torque ||
           !p2_same_point(before->local_anchor_a, after->local_anchor_a) ||
           !p2_same_point(before->local_anchor_b, after->local_anchor_b);
}

void p2_joint_set_def(p2_world *world, int32_t joint, const p2_joint_def *def) {
    assert(p2_joint_exists(world, joint) && def->type == p2_joint_at(world, joint)->def.type);
    p2_joint *record = p2_joint_at(world, joint);
    p2_joint_def before = record->def;
    /* A controller sets a motor in every frame, which need not cost a new layout. */
    if (upsets_layout(world, &before, def)) {
        p2_layout_discard(world);
    }
    record->memory = p2_joint_memory_of(record);
    record->def = *def;
    record->def.body_a = before.body_a;
    record->def.body_b = before.body_b;
    if (p2_joint_keeps_constant(def->type)) {
        p2_joint_view view = p2_joint_view_of(world, &record->def);
        p2_joint_revise_constant(&view, &before, &record->memory);
    }
    p2_joint_revise(&record->def, &before, &record->memory);
    p2_joint_schedule_repack(world, joint);
    tell_engine(world, joint, &before);
    /* A gear's block holds copies of its joints' anchors and axes. */
    for (int32_t other = p2_joint_first_gear(world, joint); other != P2_NONE;
         other = gear_from(world, joint, p2_joint_next(world, other, before.body_b))) {
        p2_joint *gear = p2_joint_at(world, other);
        gear->memory = p2_joint_memory_of(gear);
        p2_joint_schedule_repack(world, other);
    }
    wake_ends(world, &record->def);
}

p2_joint_state p2_stepper_joint_get_state(const p2_world *world, int32_t joint) {
    const p2_joint *record = p2_joint_at(world, joint);
    p2_joint_view view = p2_joint_view_of(world, &record->def);
    p2_joint_memory memory = p2_joint_memory_of(record);
    p2_joint_reading reading = p2_joint_read(&view, &memory, &world->step);
    return (p2_joint_state){record->serial, reading.position, reading.speed, reading.force,
                            reading.torque};
}

void p2_note_if_broken(p2_world *world, int32_t joint) {
    p2_int_array *broken = &world->scratch.broken_joints;
    const p2_joint_def *def = p2_joint_get_def(world, joint);
    p2_joint_state state = p2_joint_get_state(world, joint);
    if ((p2_length(state.force) > def->break_force || fabsf(state.torque) > def->break_torque) &&
        p2_world_check(world, p2_array_push(broken, joint))) {
        size_t place = broken->count - 1;
        for (; place > 0 && p2_joint_at(world, broken->items[place - 1])->serial > state.serial;
             place--) {
            broken->items[place] = broken->items[place - 1];
        }
        broken->items[place] = joint;
    }
}

int32_t p2_body_first_joint(const p2_world *world, int32_t body) {
    return p2_body_at(world, body)->first_joint;
}

int32_t p2_joint_next(const p2_world *world, int32_t joint, int32_t body) {
    const p2_joint *record = p2_joint_at(world, joint);
    return record->next[p2_joint_side(record, body)];
}
