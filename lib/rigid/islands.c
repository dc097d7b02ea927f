#include "rigid/islands.h"

#include "rigid/motion.h"
#include "rigid/sleep.h"
#include "rigid/solver/joint_schedule.h"
#include "rigid/union_find.h"

/* Sets of slots. Whatever must stay awake is united with `restless`, the node after the last. */
typedef struct forest {
    int32_t *parents;
    int32_t restless;
    const p2_slots *slots;
} forest;

static void unite(const forest *sets, int32_t a, int32_t b) {
    p2_forest_unite(p2_forest_of(sets->parents), a, b);
}

/* A kinematic body joins nothing together, but keeps awake what it moves. */
static void join(const forest *sets, int32_t a, int32_t b) {
    if (a < 0 || a >= sets->restless || b < 0 || b >= sets->restless) {
        return;
    }
    bool dynamic_a = p2_slot_is_dynamic(sets->slots, a);
    bool dynamic_b = p2_slot_is_dynamic(sets->slots, b);
    if (dynamic_a && dynamic_b) {
        unite(sets, a, b);
    } else if (p2_is_moving(sets->slots->solver.velocity[dynamic_a ? b : a])) {
        unite(sets, dynamic_a ? a : b, sets->restless);
    }
}

/* A conveyor keeps awake what it carries, however slow it is. */
static void join_if_carried(const forest *sets, int32_t slot, float belt_speed) {
    const float carried_share = 0.25F; /* of the belt's speed */
    if (slot != P2_NONE) {
        p2_velocity velocity = sets->slots->solver.velocity[slot];
        float speed = p2_length((p2_vec2){velocity.x, velocity.y}) +
                      fabsf(velocity.omega) * sets->slots->extents[slot].extent;
        if (speed > carried_share * fabsf(belt_speed)) {
            unite(sets, slot, sets->restless);
        }
    }
}

static void join_by_contacts(const forest *sets, const p2_bundle *bundle, float reach) {
    for (size_t i = 0; i < bundle->pairs.count; i++) {
        const p2_pair *pair = &bundle->pairs.items[i];
        if (p2_min_gap(&bundle->manifolds.items[i]) <= reach || p2_normal_impulse(pair) > 0) {
            join(sets, pair->slot_a, pair->slot_b);
            if (pair->surface.tangent_speed != 0) {
                join_if_carried(sets, pair->slot_a, pair->surface.tangent_speed);
                join_if_carried(sets, pair->slot_b, pair->surface.tangent_speed);
            }
        }
    }
}

/* A wheel joint's motor acts on the angle, but its own coordinate is the suspension's travel. */
static float driven_speed(const p2_world *world, int32_t joint) {
    const p2_joint_def *def = &p2_joint_at(world, joint)->def;
    if (def->type != P2_JOINT_WHEEL) {
        return p2_joint_get_state(world, joint).speed;
    }
    float spin_a = def->body_a == P2_NONE ? 0 : p2_body_get_state(world, def->body_a).omega;
    return p2_body_get_state(world, def->body_b).omega - spin_a;
}

/* A motor keeps its bodies awake, however slowly it is told to run, unless it has stalled. */
static bool has_running_motor(const p2_world *world, int32_t joint) {
    p2_motor motor = p2_joint_at(world, joint)->def.motor;
    return motor.enabled && motor.speed != 0 &&
           driven_speed(world, joint) / motor.speed > P2_STALLED_SHARE;
}

static void join_by_joints(const forest *sets, const p2_world *world, const p2_joint_set *set) {
    for (size_t i = 0; i < set->joints.count; i++) {
        const p2_scheduled_joint *entry = &set->joints.items[i];
        for (int end = 0; end < entry->end_count; end++) {
            int32_t slot = entry->slots[end];
            for (int other = 0; other < end; other++) {
                join(sets, slot, entry->slots[other]);
            }
            if (slot < sets->restless && (sets->slots->status[slot] & P2_STATUS_AT_REST) &&
                has_running_motor(world, entry->joint)) {
                unite(sets, slot, sets->restless);
            }
        }
    }
}

static bool is_check_due(p2_world *world) {
    /* A check costs a few percent of a step, so a large world makes few. */
    const size_t bodies_for_each_step_skipped = 32;
    const size_t max_steps_skipped = 15;
    int32_t status = 0;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        status |= bundle->summary.status;
    }
    if (world->steps_to_sleep_check > 0) {
        world->steps_to_sleep_check--;
        return false;
    }
    if (!(status & P2_STATUS_AT_REST)) {
        return false;
    }
    size_t skipped = world->slots.count / bodies_for_each_step_skipped;
    world->steps_to_sleep_check =
        (int32_t)(skipped < max_steps_skipped ? skipped : max_steps_skipped);
    return true;
}

void p2_find_sleepy_islands(p2_world *world) {
    const p2_slots *slots = &world->slots;
    if (!is_check_due(world) ||
        !p2_world_check(world, p2_array_reserve(&world->scratch.order, slots->count + 1) &&
                                   p2_array_reserve(&world->scratch.sleepy_bodies, slots->count))) {
        return;
    }
    forest sets = {world->scratch.order.items, (int32_t)slots->count, slots};
    for (int32_t slot = 0; slot < sets.restless; slot++) {
        sets.parents[slot] = slots->status[slot] & P2_STATUS_AT_REST ? slot : sets.restless;
    }
    sets.parents[sets.restless] = sets.restless;
    for (size_t i = 0; i < world->layout.bundle_count; i++) {
        join_by_contacts(&sets, &world->layout.bundles.items[i],
                         P2_ISLAND_REACH * world->step.slop);
    }
    for (size_t i = 0; i <= world->layout.bundle_count; i++) {
        join_by_joints(&sets, world, &p2_constraints_at(&world->layout, i)->joints);
    }
    int32_t awake_root = p2_forest_root(p2_forest_of(sets.parents), sets.restless);
    for (int32_t slot = sets.restless - 1; slot >= 0; slot--) {
        if (p2_forest_root(p2_forest_of(sets.parents), slot) != awake_root) {
            world->scratch.sleepy_bodies.items[world->scratch.sleepy_bodies.count++] =
                slots->body[slot];
        }
    }
}
