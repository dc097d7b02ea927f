#include "rigid/meetings.h"

#include "rigid/motion.h"
#include "rigid/parts.h"
#include "rigid/touches.h"

p2_nearness p2_nearness_of(const p2_world *world, const p2_pair *pair,
                           const p2_manifold *manifold) {
    float slop = world->terms.slop;
    float before = p2_least_gap(manifold);
    if (pair->flags & P2_PAIR_ASLEEP) {
        return before <= slop ? P2_TOUCHING : P2_APART;
    }
    float gap = manifold->outcome.gap;
    if (manifold->outcome.impulse > 0) {
        return P2_PUSHING;
    }
    if (gap > slop) {
        return P2_APART;
    }
    return before - gap > p2_max(gap, slop / 5) ? P2_ARRIVING : P2_TOUCHING;
}

static p2_meeting meeting_of(const p2_world *world, const p2_pair *pair,
                             const p2_manifold *manifold) {
    const p2_proxy *proxies = world->proxies.all.items;
    p2_meeting meeting = {.fixture_a = proxies[pair->proxy_a].fixture,
                          .fixture_b = proxies[pair->proxy_b].fixture,
                          .normal = manifold->normal};
    /* Where a is when they meet, if it moves evenly. */
    p2_pose pose = world->slots.solver.pose[pair->slot_a];
    float share = 0;
    if (!(pair->flags & P2_PAIR_ASLEEP)) {
        meeting.speed = manifold->outcome.approach_speed;
        meeting.impulse = manifold->outcome.impulse;
        float reach = meeting.speed * world->terms.dt;
        share = reach > 0 ? p2_clamp(p2_least_gap(manifold) / reach, 0, 1) : 0;
    }
    p2_velocity earlier = world->slots.earlier_velocity[pair->slot_a];
    p2_vec2 center = {pose.x + share * world->terms.dt * earlier.x,
                      pose.y + share * world->terms.dt * earlier.y};
    meeting.point = p2_add(center, p2_manifold_point(manifold, world->terms.slop / 5));
    return meeting;
}

/* Several pairs may share a touch, even in different bundles. They store the same values. */
static void confirm(p2_touch *touch, bool pushed) {
    __atomic_store_n(&touch->seen, true, __ATOMIC_RELAXED);
    if (pushed) {
        __atomic_store_n(&touch->pushed, true, __ATOMIC_RELAXED);
    }
}

void p2_find_meetings(const p2_world *world, p2_bundle *bundle) {
    const p2_proxy *proxies = world->proxies.all.items;
    for (size_t i = 0; i < bundle->pairs.count; i++) {
        p2_pair *pair = &bundle->pairs.items[i];
        const p2_manifold *manifold = &bundle->manifolds.items[i];
        p2_nearness nearness =
            p2_manifold_is_live(manifold) ? p2_nearness_of(world, pair, manifold) : P2_APART;
        if (nearness == P2_APART) {
            continue;
        }
        pair->touch = p2_touch_find(world, proxies[pair->proxy_a].fixture,
                                    proxies[pair->proxy_b].fixture, pair->touch);
        if (pair->touch != P2_NONE) {
            confirm(p2_touch_at(world, pair->touch), nearness == P2_PUSHING);
        } else if (nearness != P2_ARRIVING) {
            p2_bundle_check(bundle,
                            p2_array_push(&bundle->meetings, meeting_of(world, pair, manifold)));
        }
    }
}

static void take(p2_world *world, const p2_meeting *meeting, bool sensor) {
    int32_t id = p2_touch_find(world, meeting->fixture_a, meeting->fixture_b, P2_NONE);
    if (id == P2_NONE) {
        id = p2_touch_begin(world, meeting, sensor);
    } else if (p2_touch_at(world, id)->event != P2_NONE) {
        p2_contact_event *event = &world->events.items[p2_touch_at(world, id)->event];
        event->speed = p2_max(event->speed, meeting->speed);
        event->impulse += meeting->impulse;
    }
    if (id != P2_NONE) {
        confirm(p2_touch_at(world, id), meeting->impulse > 0);
        p2_touch_watch(world, id);
    }
}

void p2_take_meetings(p2_world *world) {
    for (size_t i = 0; i < world->bundle_count; i++) {
        const p2_bundle *bundle = &world->bundles.items[i];
        for (size_t k = 0; k < bundle->impacts.count; k++) {
            take(world, &bundle->impacts.items[k], false);
        }
        for (size_t k = 0; k < bundle->meetings.count; k++) {
            take(world, &bundle->meetings.items[k], false);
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
    if (gap.distance <= world->terms.slop) {
        p2_vec2 point = p2_scale(0.5F, p2_add(gap.point_a, gap.point_b));
        p2_vec2 closing =
            p2_sub(velocity_at(world, a->body, point), velocity_at(world, b->body, point));
        p2_meeting meeting = {
            a->fixture, b->fixture, point, gap.normal, p2_max(p2_dot(closing, gap.normal), 0), 0};
        take(world, &meeting, true);
    }
}

void p2_take_sensor_meetings(p2_world *world) {
    for (size_t i = 0; i < world->bundle_count; i++) {
        const p2_bundle *bundle = &world->bundles.items[i];
        for (size_t k = 0; k < bundle->special_pairs.count; k++) {
            const p2_pair *pair = &bundle->pairs.items[bundle->special_pairs.items[k]];
            if (pair->flags & P2_PAIR_SENSOR) {
                sense(world, p2_part_at(world, world->proxies.all.items[pair->proxy_a].part),
                      p2_part_at(world, pair->part_b));
            }
        }
    }
}

static bool is_awake(const p2_world *world, int32_t fixture) {
    return p2_body_at(world, p2_fixture_at(world, fixture)->body)->slot != P2_NONE;
}

/* No pair speaks for two bodies that rest. The distance allows for the solver's estimate of it. */
static bool rest_together(const p2_world *world, const p2_touch *touch) {
    if (is_awake(world, touch->fixtures[0]) || is_awake(world, touch->fixtures[1])) {
        return false;
    }
    P2_EACH_PART_OF_FIXTURE (world, p2_fixture_at(world, touch->fixtures[0]), first) {
        P2_EACH_PART_OF_FIXTURE (world, p2_fixture_at(world, touch->fixtures[1]), second) {
            const p2_part *a = p2_part_at(world, first);
            const p2_part *b = p2_part_at(world, second);
            float reach = 2 * world->terms.slop;
            if (p2_bounds_overlap(p2_bounds_widen(a->bounds, reach), b->bounds) &&
                p2_parts_may_meet(world, a, b) && p2_parts_gap(world, a, b).distance <= reach) {
                return true;
            }
        }
    }
    return false;
}

void p2_end_lost_touches(p2_world *world) {
    p2_int_array *watched = &world->watched_touches;
    size_t kept = 0;
    for (size_t i = 0; i < watched->count; i++) {
        int32_t id = watched->items[i];
        p2_touch *touch = p2_touch_at(world, id);
        if (touch->fixtures[0] != P2_NONE && !touch->seen && !rest_together(world, touch)) {
            p2_touch_end(world, id);
        }
        watched->items[kept] = id;
        kept += touch->seen;
        touch->watched = touch->seen;
        touch->was_pushed = touch->pushed;
        touch->seen = touch->pushed = false;
        touch->event = P2_NONE;
    }
    watched->count = kept;
}
