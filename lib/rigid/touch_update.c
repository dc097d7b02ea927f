#include "rigid/touch_update.h"

#include "rigid/motion.h"
#include "rigid/part_trees.h"
#include "rigid/parts.h"

/* The speed at which the first point to arrive does so, if only outside forces act until then. */
static float arrival_speed(const p2_world *world, const p2_pair *pair,
                           const p2_manifold *manifold) {
    const p2_slots *slots = &world->slots;
    bool rests = pair->slot_b == P2_NONE;
    p2_velocity a = slots->earlier_velocity[pair->slot_a];
    p2_velocity b = rests ? (p2_velocity){0} : slots->earlier_velocity[pair->slot_b];
    p2_applied_load gain_a = slots->load[pair->slot_a];
    p2_applied_load gain_b = rests ? (p2_applied_load){0} : slots->load[pair->slot_b];
    float linear = p2_dot(manifold->normal, (p2_vec2){a.x - b.x, a.y - b.y});
    float acceleration =
        world->step.inverse_h *
        p2_dot(manifold->normal, (p2_vec2){gain_a.x - gain_b.x, gain_a.y - gain_b.y});
    float speed[2];
    float left[2];
    for (int i = 0; i < 2; i++) {
        float closing =
            p2_max(linear + manifold->arm_a[i] * a.omega - manifold->arm_b[i] * b.omega, 0);
        float gap = p2_max(manifold->gap[i], 0);
        speed[i] = sqrtf(p2_max(closing * closing + 2 * acceleration * gap, 0));
        left[i] = gap - closing * world->step.dt;
    }
    return speed[left[1] < left[0]];
}

static p2_begin_touch begin_touch_of(const p2_world *world, const p2_pair *pair,
                                     const p2_manifold *manifold,
                                     const p2_contact_outcome *outcome) {
    const p2_proxy *proxies = world->layout.proxies.all.items;
    float speed = arrival_speed(world, pair, manifold);
    /* Where a is when they meet, if it moves evenly. */
    float time = speed > 0 ? p2_clamp(p2_min_gap(manifold) / speed, 0, world->step.dt) : 0;
    p2_pose pose = world->slots.solver.pose[pair->slot_a];
    p2_velocity earlier = world->slots.earlier_velocity[pair->slot_a];
    p2_vec2 center = {pose.x + time * earlier.x, pose.y + time * earlier.y};
    return (p2_begin_touch){
        .fixture_a = proxies[pair->proxy_a].fixture,
        .fixture_b = proxies[pair->proxy_b].fixture,
        .point = p2_add(center, p2_manifold_point(manifold, p2_level_tolerance(world->step.slop))),
        .normal = manifold->normal,
        .speed = speed,
        .impulse = outcome->impulse};
}

/* ---- Fetching ahead ----
 *
 * The records of touches, fixtures and bodies are strewn over memory that the solver has pushed out
 * of the cache. Asked for a list at a time, they arrive together instead of one after another. */

static inline void fetch_touch(const p2_world *world, int32_t touch) {
    if (touch != P2_NONE) {
        __builtin_prefetch(p2_touch_at(&world->touches, touch));
    }
}

static inline void fetch_first_touch(const p2_world *world, int32_t fixture) {
    fetch_touch(world, p2_fixture_at(world, fixture)->first_touch);
}

static inline void fetch_body(const p2_world *world, int32_t fixture) {
    const p2_body *body = p2_body_at(world, p2_fixture_at(world, fixture)->body);
    __builtin_prefetch(&body->serial);
    __builtin_prefetch(&body->slot);
}

static void fetch_for_pairs(const p2_world *world, const p2_bundle *bundle) {
    const p2_proxy *proxies = world->layout.proxies.all.items;
    for (size_t i = 0; i < bundle->unsure_pairs.count; i++) {
        const p2_pair *pair = &bundle->pairs.items[bundle->unsure_pairs.items[i]];
        if (pair->touch == P2_NONE) {
            fetch_first_touch(world, proxies[pair->proxy_a].fixture);
            fetch_first_touch(world, proxies[pair->proxy_b].fixture);
        }
    }
}

static void fetch_for_new_touches(const p2_world *world, const p2_bundle *bundle) {
    for (size_t i = 0; i < bundle->new_touches.count; i++) {
        const p2_begin_touch *begin = &bundle->new_touches.items[i].begin;
        fetch_first_touch(world, begin->fixture_a);
        fetch_first_touch(world, begin->fixture_b);
        fetch_body(world, begin->fixture_a);
        fetch_body(world, begin->fixture_b);
    }
}

static void fetch_for_endings(const p2_world *world, const p2_int_array *touches) {
    for (size_t i = 0; i < touches->count; i++) {
        const p2_touch *touch = p2_touch_at(&world->touches, touches->items[i]);
        for (int side = 0; side < 2 && touch->fixtures[0] != P2_NONE; side++) {
            fetch_body(world, touch->fixtures[side]);
            fetch_touch(world, touch->next[side]);
            fetch_touch(world, touch->previous[side]);
        }
    }
}

/* ---- Finding ---- */

static void look_up(const p2_world *world, p2_bundle *bundle, int32_t index) {
    const p2_proxy *proxies = world->layout.proxies.all.items;
    p2_pair *pair = &bundle->pairs.items[index];
    const p2_manifold *manifold = &bundle->manifolds.items[index];
    const p2_contact_outcome *outcome = &bundle->outcomes.items[index];
    pair->touch = p2_touch_find(&world->touches, proxies[pair->proxy_a].fixture,
                                proxies[pair->proxy_b].fixture, pair->touch);
    if (pair->touch != P2_NONE) {
        bundle->held_touches.items[bundle->held_touches.count++] =
            (p2_held_touch){pair->touch, outcome->impulse > 0};
    } else if (!p2_is_arriving(manifold, outcome, world->step.slop)) {
        p2_new_touch begin = {begin_touch_of(world, pair, manifold, outcome), index};
        p2_bundle_check(bundle, p2_array_push(&bundle->new_touches, begin));
    }
}

/* Which pairs are near is hard to predict, so each is written to both lists, and counted or not. */
static void list_near_pairs(const p2_world *world, p2_bundle *bundle) {
    p2_pair *pairs = bundle->pairs.items;
    const p2_manifold *manifolds = bundle->manifolds.items;
    const p2_contact_outcome *outcomes = bundle->outcomes.items;
    p2_held_touch *held = bundle->held_touches.items;
    int32_t *unsure = bundle->unsure_pairs.items;
    const bool hints_hold = world->touches.hints_hold;
    const float slop = world->step.slop;
    for (int32_t i = 0, count = (int32_t)bundle->pairs.count; i < count; i++) {
        bool near = p2_ends_near(&manifolds[i], &outcomes[i], slop);
        pairs[i].touch |= (int32_t)near - 1;
        bool known = (pairs[i].touch != P2_NONE) & hints_hold;
        *held = (p2_held_touch){pairs[i].touch, outcomes[i].impulse > 0};
        held += known;
        *unsure = i;
        unsure += near - known;
    }
    bundle->held_touches.count = (size_t)(held - bundle->held_touches.items);
    bundle->unsure_pairs.count = (size_t)(unsure - bundle->unsure_pairs.items);
}

void p2_find_touches(const p2_world *world, p2_bundle *bundle) {
    size_t room = bundle->pairs.count + 1;
    if (!p2_bundle_check(bundle, p2_array_reserve(&bundle->held_touches, room) &&
                                     p2_array_reserve(&bundle->unsure_pairs, room))) {
        return;
    }
    list_near_pairs(world, bundle);
    fetch_for_pairs(world, bundle);
    for (size_t i = 0; i < bundle->unsure_pairs.count; i++) {
        look_up(world, bundle, bundle->unsure_pairs.items[i]);
    }
}

/* ---- Beginning ---- */

static void mark_held_touches(p2_world *world, const p2_bundle *bundle) {
    p2_touch_marks *marks = world->touches.marks.items;
    const p2_held_touch *held = bundle->held_touches.items;
    for (size_t i = 0, count = bundle->held_touches.count; i < count; i++) {
        marks[held[i].touch].seen = true;
        marks[held[i].touch].pushed |= held[i].pushed;
    }
}

/* A fixture lists its latest touch first. */
static bool has_new_touch(const p2_world *world, int32_t fixture) {
    int32_t first = p2_fixture_at(world, fixture)->first_touch;
    return first != P2_NONE && world->touches.marks.items[first].began;
}

static int32_t find(const p2_world *world, const p2_begin_touch *begin) {
    return p2_touch_find(&world->touches, begin->fixture_a, begin->fixture_b, P2_NONE);
}

/* For fixtures that did not touch before this step. */
static int32_t find_new(const p2_world *world, const p2_begin_touch *begin) {
    return has_new_touch(world, begin->fixture_a) && has_new_touch(world, begin->fixture_b)
               ? find(world, begin)
               : P2_NONE;
}

/* `id` is their touch, if they have one. */
static int32_t take(p2_world *world, const p2_begin_touch *begin, int32_t id, bool sensor) {
    if (id == P2_NONE) {
        id = p2_touch_begin(&world->touches, begin, sensor);
    } else if (world->touches.marks.items[id].began) {
        p2_contact_event *event =
            &world->touches.events.items[p2_touch_at(&world->touches, id)->event];
        event->speed = p2_max(event->speed, begin->speed);
        event->impulse += begin->impulse;
    }
    if (id != P2_NONE) {
        world->touches.marks.items[id].seen = true;
        world->touches.marks.items[id].pushed |= begin->impulse > 0;
        p2_touch_watch(&world->touches, id);
    }
    return id;
}

void p2_take_touch(p2_world *world, const p2_begin_touch *begin, bool sensor) {
    take(world, begin, find(world, begin), sensor);
}

void p2_begin_touches(p2_world *world) {
    world->touches.hints_hold = true;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        fetch_for_new_touches(world, bundle);
        mark_held_touches(world, bundle);
        for (size_t k = 0; k < bundle->impacts.count; k++) {
            p2_take_touch(world, &bundle->impacts.items[k], false);
        }
        for (size_t k = 0; k < bundle->new_touches.count; k++) {
            const p2_new_touch *found = &bundle->new_touches.items[k];
            bundle->pairs.items[found->pair].touch =
                take(world, &found->begin, find_new(world, &found->begin), false);
        }
    }
}

static p2_vec2 velocity_at(const p2_world *world, int32_t body, p2_vec2 point) {
    p2_motion motion = p2_motion_of(world, p2_body_at(world, body));
    return p2_add_scaled(p2_velocity_of(&motion), motion.velocity.omega,
                         p2_left(p2_sub(point, p2_center_of(&motion))));
}

static void sense(p2_world *world, const p2_part *a, const p2_part *b) {
    p2_gap gap = p2_parts_gap(world, a, b);
    if (gap.distance <= world->step.slop) {
        p2_vec2 point = p2_scale(0.5F, p2_add(gap.point_a, gap.point_b));
        p2_vec2 closing =
            p2_sub(velocity_at(world, a->body, point), velocity_at(world, b->body, point));
        p2_begin_touch begin = {
            a->fixture, b->fixture, point, gap.normal, p2_max(p2_dot(closing, gap.normal), 0),
            0,          0};
        p2_take_touch(world, &begin, true);
    }
}

void p2_begin_sensor_touches(p2_world *world) {
    P2_EACH_BUNDLE (&world->layout, bundle) {
        for (size_t k = 0; k < bundle->special_pairs.count; k++) {
            const p2_pair *pair = &bundle->pairs.items[bundle->special_pairs.items[k]];
            if (pair->flags & P2_PAIR_SENSOR) {
                sense(world, p2_part_at(world, world->layout.proxies.all.items[pair->proxy_a].part),
                      p2_part_at(world, pair->part_b));
            }
        }
    }
}

/* ---- Ending ---- */

static bool is_awake(const p2_world *world, int32_t fixture) {
    return p2_body_is_awake(world, p2_fixture_at(world, fixture)->body);
}

/* Two resting bodies have no pair, so their gap is measured. Twice the slop allows for the error of
 * the solver's estimate, on which the touch began. */
static bool rest_together(const p2_world *world, const p2_touch *touch) {
    if (is_awake(world, touch->fixtures[0]) || is_awake(world, touch->fixtures[1])) {
        return false;
    }
    P2_EACH_PART_OF_FIXTURE (world, p2_fixture_at(world, touch->fixtures[0]), first) {
        P2_EACH_PART_OF_FIXTURE (world, p2_fixture_at(world, touch->fixtures[1]), second) {
            const p2_part *a = p2_part_at(world, first);
            const p2_part *b = p2_part_at(world, second);
            float reach = 2 * world->step.slop;
            p2_bounds near_a = p2_bounds_widen(p2_resting_bounds(world, a), reach);
            if (p2_bounds_overlap(near_a, p2_resting_bounds(world, b)) &&
                p2_parts_should_collide(world, a, b) &&
                p2_parts_gap(world, a, b).distance <= reach) {
                return true;
            }
        }
    }
    return false;
}

/* Clears the marks for the next step, and moves the touches that it did not see from the watched
 * ones to `unseen`. */
static void turn_marks(p2_world *world, p2_int_array *unseen) {
    p2_touch_marks *all_marks = world->touches.marks.items;
    int32_t *watched = world->touches.watched.items;
    int32_t *lost = unseen->items;
    size_t count = world->touches.watched.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t id = watched[i];
        p2_touch_marks marks = all_marks[id];
        watched[kept] = lost[i - kept] = id;
        kept += marks.seen;
        all_marks[id] = (p2_touch_marks){.was_pushed = marks.pushed, .watched = marks.seen};
    }
    world->touches.watched.count = kept;
    unseen->count = count - kept;
}

void p2_end_lost_touches(p2_world *world) {
    p2_int_array *unseen = &world->scratch.order;
    if (world->touches.watched.count == 0 ||
        !p2_world_check(world, p2_array_reserve(unseen, world->touches.watched.count))) {
        return;
    }
    turn_marks(world, unseen);
    fetch_for_endings(world, unseen);
    for (size_t i = 0; i < unseen->count; i++) {
        const p2_touch *touch = p2_touch_at(&world->touches, unseen->items[i]);
        if (touch->fixtures[0] != P2_NONE && !rest_together(world, touch)) {
            p2_touch_end(&world->touches, unseen->items[i]);
        }
    }
}
