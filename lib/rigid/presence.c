#include "rigid/presence.h"

#include "rigid/layout.h"
#include "rigid/motion.h"
#include "rigid/part_trees.h"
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
        p2_body_at(world, body)->loose = p2_body_at(world, body)->summoned = false;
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

static void summon(p2_world *world, int32_t body) {
    p2_body_at(world, body)->summoned =
        p2_world_check(world, p2_array_push(&world->next_to_wake, body));
}

static void queue_touching(p2_world *world, int32_t fixture, bool by_contact) {
    const p2_fixture *record = p2_fixture_at(world, fixture);
    if (record->def->material.sensor || world->sleeping_count == 0) {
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
                !(by_contact && p2_body_at(world, other->body)->summoned) &&
                !p2_part_material(world, other)->sensor && p2_parts_may_meet(world, part, other) &&
                p2_parts_gap(world, part, other).distance <= reach) {
                if (by_contact && p2_body_at(world, other->body)->loose) {
                    summon(world, other->body);
                } else {
                    wake_and_queue(world, other->body);
                }
            }
        }
    }
}

static void queue_neighbours(p2_world *world, int32_t body, bool by_contact) {
    P2_EACH_JOINT (world, body, id) {
        const p2_joint_def *def = &p2_joint_at(world, id)->def;
        int32_t other = def->body_a == body ? def->body_b : def->body_a;
        if (p2_is_dynamic_sleeper(world, other)) {
            wake_and_queue(world, other);
        }
    }
    P2_EACH_FIXTURE (world, p2_body_at(world, body), fixture) {
        queue_touching(world, fixture, by_contact);
    }
}

/* Islands are not stored: they are found again from where the bodies lie. */
static void spread_waking(p2_world *world, bool by_contact) {
    for (size_t i = 0; i < world->queue.count && !world->failed; i++) {
        queue_neighbours(world, world->queue.items[i], by_contact);
    }
    world->queue.count = 0;
}

void p2_wake_island(p2_world *world, int32_t body, bool by_contact) {
    if (p2_is_asleep(p2_body_at(world, body))) {
        wake_and_queue(world, body);
        spread_waking(world, by_contact);
    }
}

void p2_wake_around_fixture(p2_world *world, int32_t fixture) {
    if (p2_body_at(world, p2_fixture_at(world, fixture)->body)->def.active) {
        queue_touching(world, fixture, false);
        spread_waking(world, false);
    }
}

void p2_wake_around_body(p2_world *world, int32_t body) {
    if (world->sleeping_count > 0 && p2_body_at(world, body)->def.active) {
        queue_neighbours(world, body, false);
        spread_waking(world, false);
    }
}

static void wake_layer(p2_world *world) {
    p2_int_array *bodies = &world->next_to_wake;
    size_t count = bodies->count;
    for (size_t i = 0; i < count; i++) {
        if (p2_body_exists(world, bodies->items[i]) &&
            p2_body_at(world, bodies->items[i])->summoned) {
            p2_body_at(world, bodies->items[i])->summoned = false;
            p2_wake_island(world, bodies->items[i], true);
        }
    }
    bodies->count -= count;
    for (size_t i = 0; i < bodies->count; i++) {
        bodies->items[i] = bodies->items[count + i];
    }
}

void p2_wake_summoned(p2_world *world) {
    const int layers_in_a_step = 2;
    for (int i = 0; i < layers_in_a_step; i++) {
        wake_layer(world);
    }
}
