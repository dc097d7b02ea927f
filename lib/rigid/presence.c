#include "rigid/presence.h"

#include "rigid/layout.h"
#include "rigid/motion.h"
#include "rigid/parts.h"
#include "rigid/touches.h"

static void give_up_slot(p2_world *world, p2_body *body) {
    p2_slots *slots = &world->slots;
    size_t last = --slots->count;
    p2_slots_copy(slots, (size_t)body->slot, last);
    p2_body_at(world, slots->body[body->slot])->slot = body->slot;
    body->slot = P2_NONE;
    world->sorting.arrivals++;
    P2_EACH_PART (world, body, part) {
        p2_part_keep_pairs(world, p2_part_at(world, part));
    }
}

static void take_slot(p2_world *world, int32_t body) {
    p2_slots *slots = &world->slots;
    if (p2_world_check(world, p2_slots_reserve(slots, slots->count + 1))) {
        size_t slot = slots->count++;
        p2_slots_clear(slots, slot, 1);
        slots->body[slot] = body;
        p2_body_at(world, body)->slot = (int32_t)slot;
        world->sorting.arrivals++;
    }
}

p2_motion p2_body_leave(p2_world *world, int32_t body) {
    p2_body *record = p2_body_at(world, body);
    p2_layout_discard(world);
    p2_motion motion = p2_body_open(world, body);
    P2_EACH_FIXTURE (world, record, fixture) {
        p2_parts_unfile(world, fixture);
    }
    world->sleeping_count -= p2_is_asleep(record);
    if (record->slot != P2_NONE) {
        give_up_slot(world, record);
    }
    return motion;
}

void p2_body_enter(p2_world *world, int32_t body, const p2_motion *motion, bool awake) {
    p2_body *record = p2_body_at(world, body);
    p2_layout_discard(world);
    if (awake && p2_is_asleep(record)) {
        take_slot(world, body);
    }
    world->sleeping_count += p2_is_asleep(record);
    p2_body_close(world, body, motion);
    P2_EACH_FIXTURE (world, record, fixture) {
        p2_parts_file(world, fixture);
        p2_touches_watch(world, fixture);
    }
}

void p2_body_put_to_sleep(p2_world *world, int32_t body) {
    p2_motion motion = p2_body_leave(world, body);
    motion.velocity = (p2_velocity){0};
    p2_body_enter(world, body, &motion, false);
}

static void wake_and_queue(p2_world *world, int32_t body) {
    p2_motion motion = p2_body_leave(world, body);
    p2_body_enter(world, body, &motion, true);
    p2_world_check(world, p2_array_push(&world->queue, body));
}

static void queue_touching(p2_world *world, int32_t fixture) {
    const p2_fixture *record = p2_fixture_at(world, fixture);
    if (record->def.material.sensor || world->sleeping_count == 0) {
        return;
    }
    /* As far as an island reaches when it falls asleep, so that it wakes whole. */
    float reach = P2_ISLAND_REACH * world->terms.slop;
    P2_EACH_PART_OF_FIXTURE (world, record, id) {
        const p2_part *part = p2_part_at(world, id);
        p2_bounds box = p2_bounds_widen(p2_part_bounds(world, part), reach);
        p2_world_check(world, p2_find_resting_parts(world, P2_FIND_SLEEPING, box, &world->found));
        for (size_t i = 0; i < world->found.keys.count; i++) {
            const p2_part *other = p2_part_at(world, p2_found_part(&world->found, i));
            if (p2_is_dynamic_sleeper(world, other->body) &&
                !p2_part_material(world, other)->sensor && p2_parts_may_meet(world, part, other) &&
                p2_parts_gap(world, part, other).distance <= reach) {
                wake_and_queue(world, other->body);
            }
        }
    }
}

static void queue_neighbours(p2_world *world, int32_t body) {
    P2_EACH_JOINT (world, body, id) {
        const p2_joint_def *def = &p2_joint_at(world, id)->def;
        int32_t other = def->body_a == body ? def->body_b : def->body_a;
        if (p2_is_dynamic_sleeper(world, other)) {
            wake_and_queue(world, other);
        }
    }
    P2_EACH_FIXTURE (world, p2_body_at(world, body), fixture) {
        queue_touching(world, fixture);
    }
}

/* Islands are not stored: they are found again from where the bodies lie. That way bodies which
 * were created asleep wake together too. */
static void spread_waking(p2_world *world) {
    for (size_t i = 0; i < world->queue.count && !world->failed; i++) {
        queue_neighbours(world, world->queue.items[i]);
    }
    world->queue.count = 0;
}

void p2_wake_island(p2_world *world, int32_t body) {
    if (p2_is_asleep(p2_body_at(world, body))) {
        world->queue.count = 0;
        wake_and_queue(world, body);
        spread_waking(world);
    }
}

void p2_wake_around_fixture(p2_world *world, int32_t fixture) {
    if (p2_body_at(world, p2_fixture_at(world, fixture)->body)->def.active) {
        world->queue.count = 0;
        queue_touching(world, fixture);
        spread_waking(world);
    }
}

void p2_wake_around_body(p2_world *world, int32_t body) {
    if (world->sleeping_count > 0 && p2_body_at(world, body)->def.active) {
        world->queue.count = 0;
        queue_neighbours(world, body);
        spread_waking(world);
    }
}
