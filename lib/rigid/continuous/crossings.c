#include "rigid/continuous/crossings.h"

#include "base/search.h"
#include "rigid/continuous/paths.h"
#include "rigid/parts.h"

/* A body's way through the step, which is straight between the waypoints of its impacts. */
typedef struct route {
    p2_path whole;
    const p2_waypoint *waypoints;
    size_t count;
} route;

static bool is_of_earlier_slot(const void *waypoint, const void *slot) {
    return ((const p2_waypoint *)waypoint)->slot < *(const int32_t *)slot;
}

static route route_of(const p2_world *world, const p2_body *body, p2_vec2 origin) {
    const p2_waypoint_array *all = &world->crossings.waypoints;
    route way = {.whole = p2_path_of(world, body, origin)};
    size_t first = p2_array_lower_bound(all, &body->slot, is_of_earlier_slot);
    while (first + way.count < all->count && all->items[first + way.count].slot == body->slot) {
        way.waypoints = &all->items[first];
        way.count++;
    }
    return way;
}

/* The path from the time `start` to the next waypoint, or to `*end` if that is sooner. */
static p2_path leg_of(const route *way, float start, float *end) {
    p2_waypoint from = {0};
    p2_waypoint to = {.time = 1, .travel = way->whole.travel, .turned = way->whole.turn};
    for (size_t i = 0; i < way->count && to.time == 1; i++) {
        *(way->waypoints[i].time <= start ? &from : &to) = way->waypoints[i];
    }
    *end = p2_min(*end, to.time);
    float rate = 1 / (to.time - from.time);
    p2_vec2 velocity = p2_scale(rate, p2_sub(to.travel, from.travel));
    float spin = rate * (to.turned - from.turned);
    float turned = from.turned + (start - from.time) * spin;
    p2_path leg = way->whole;
    leg.center = p2_add(leg.center, p2_add_scaled(from.travel, start - from.time, velocity));
    leg.rotation =
        turned == 0 ? leg.rotation : p2_compose_rotations(p2_quick_rotation(turned), leg.rotation);
    leg.travel = p2_scale(*end - start, velocity);
    leg.turn = (*end - start) * spin;
    return leg;
}

static p2_vec2 travel_at(const p2_path *path, float time, p2_vec2 point) {
    p2_vec2 arm = p2_sub(point, p2_add_scaled(path->center, time, path->travel));
    return p2_add_scaled(path->travel, path->turn, p2_left(arm));
}

static void try_parts(p2_world *world, const p2_part *a, const p2_part *b) {
    if (!(p2_part_material(world, a)->sensor || p2_part_material(world, b)->sensor) ||
        !p2_parts_should_collide(world, a, b) ||
        p2_touch_find(&world->touches, a->fixture, b->fixture, P2_NONE) != P2_NONE) {
        return;
    }
    /* So that the result does not depend on which of the two found the other. */
    const p2_part *parts[2] = {a->serial < b->serial ? a : b, a->serial < b->serial ? b : a};
    p2_motion motion = p2_motion_of(world, p2_body_at(world, parts[1]->body));
    p2_vec2 origin = p2_center_of(&motion);
    route ways[2] = {route_of(world, p2_body_at(world, parts[0]->body), origin),
                     route_of(world, p2_body_at(world, parts[1]->body), origin)};
    for (float start = 0; start < 1;) {
        float end = 1;
        leg_of(&ways[1], start, &end);
        p2_path first = leg_of(&ways[0], start, &end);
        p2_path second = leg_of(&ways[1], start, &end);
        float time = 0;
        p2_gap gap;
        if (p2_sweep_overlap(&(p2_swept_part){.convex = parts[0]->convex, .path = &first},
                             &(p2_swept_part){.convex = parts[1]->convex, .path = &second},
                             world->step.slop, &time, &gap)) {
            p2_vec2 point = p2_scale(0.5F, p2_add(gap.point_a, gap.point_b));
            p2_vec2 closing =
                p2_sub(travel_at(&first, time, point), travel_at(&second, time, point));
            p2_crossing found = {
                .time = start + time * (end - start),
                .serials = p2_key((int32_t)(parts[0]->serial & INT32_MAX), parts[1]->serial),
                .begin = {.fixture_a = parts[0]->fixture,
                          .fixture_b = parts[1]->fixture,
                          .point = p2_add(origin, point),
                          .normal = gap.normal,
                          .speed = p2_max(p2_dot(closing, gap.normal), 0) /
                                   ((end - start) * world->step.dt)}};
            p2_world_check(world, p2_array_push(&world->crossings.found, found));
            return;
        }
        start = end;
    }
}

/* The pairs of the broad phase cover the parts that moved little. */
static void try_pairs(p2_world *world, const p2_bundle *bundle) {
    for (size_t i = 0; i < bundle->special_pairs.count; i++) {
        const p2_pair *pair = &bundle->pairs.items[bundle->special_pairs.items[i]];
        if (pair->flags & P2_PAIR_SENSOR) {
            try_parts(world, p2_part_at(world, world->layout.proxies.all.items[pair->proxy_a].part),
                      p2_part_at(world, pair->part_b));
        }
    }
}

static p2_bounds bounds_of_route(const p2_world *world, const p2_body *body) {
    route way = route_of(world, body, (p2_vec2){0, 0});
    p2_bounds box = p2_swept_bounds(way.whole.center, way.whole.travel, body->extent);
    for (size_t i = 0; i < way.count; i++) {
        box = p2_bounds_union(
            box, p2_swept_bounds(way.whole.center, way.waypoints[i].travel, body->extent));
    }
    return box;
}

/* Whether it may have left its proxies' boxes. */
static bool is_fast(const p2_world *world, int32_t slot) {
    const p2_waypoint_array *all = &world->crossings.waypoints;
    size_t first = p2_array_lower_bound(all, &slot, is_of_earlier_slot);
    p2_travel travel = world->slots.solver.travel[slot];
    float moved =
        fabsf(travel.x) + fabsf(travel.y) +
        fabsf(world->slots.solver.velocity[slot].turned) * world->slots.extents[slot].reach;
    return moved < P2_FAR && (moved > world->slots.extents[slot].thickness / 2 ||
                              (first < all->count && all->items[first].slot == slot));
}

/* Returns whether any awake body has a sensor, and adds the parts of the fast ones to the tree. */
static bool index_fast_sensors(p2_world *world, p2_tree *tree) {
    const p2_proxies *proxies = &world->layout.proxies;
    bool any = false;
    for (size_t i = 0; i < proxies->leaves.count * P2_FAN_OUT; i++) {
        const p2_proxy *proxy = &proxies->all.items[i];
        if (proxy->flags & P2_PAIR_SENSOR) {
            any = true;
            p2_world_check(
                world,
                !is_fast(world, proxy->slot) ||
                    p2_tree_insert(tree, bounds_of_route(world, p2_body_at(world, proxy->body)),
                                   proxy->part) != P2_NONE);
        }
    }
    return any;
}

static void try_fast_body(p2_world *world, const p2_body *body, const p2_tree *fast_sensors,
                          bool awake_too) {
    p2_bounds box = bounds_of_route(world, body);
    p2_int_array *ids = &world->scratch.found.ids;
    ids->count = 0;
    p2_world_check(world,
                   p2_tree_query(&world->resting.static_parts, box, ids) &&
                       p2_tree_query(&world->resting.sleeping_parts, box, ids) &&
                       p2_tree_query(fast_sensors, box, ids) &&
                       (!awake_too || p2_find_awake_parts(world, box, &world->scratch.order, ids)));
    for (size_t i = 0; i < ids->count; i++) {
        P2_EACH_PART (world, body, id) {
            try_parts(world, p2_part_at(world, id), p2_part_at(world, ids->items[i]));
        }
    }
}

static int compare_waypoints(const void *first, const void *second) {
    const p2_waypoint *a = first;
    const p2_waypoint *b = second;
    return a->slot != b->slot   ? a->slot - b->slot
           : a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                                : a->number - b->number;
}

static void gather_waypoints(p2_world *world) {
    p2_waypoint_array *all = &world->crossings.waypoints;
    all->count = 0;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        for (size_t i = 0; i < bundle->waypoints.count; i++) {
            p2_world_check(world, p2_array_push(all, bundle->waypoints.items[i]));
        }
    }
    P2_SORT(all->items, all->count, compare_waypoints);
}

void p2_find_crossings(p2_world *world) {
    gather_waypoints(world);
    world->crossings.found.count = 0;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        try_pairs(world, bundle);
    }
    p2_tree fast_sensors = {0};
    bool awake_sensors = index_fast_sensors(world, &fast_sensors);
    for (int32_t slot = 0; slot < (int32_t)world->slots.count; slot++) {
        if (is_fast(world, slot)) {
            try_fast_body(world, p2_body_at(world, world->slots.body[slot]), &fast_sensors,
                          awake_sensors);
        }
    }
    p2_tree_free(&fast_sensors);
}

static uint64_t fixtures_of(const p2_crossing *crossing) {
    int32_t a = crossing->begin.fixture_a;
    int32_t b = crossing->begin.fixture_b;
    return a < b ? p2_key(a, (uint32_t)b) : p2_key(b, (uint32_t)a);
}

static int compare_crossings(const void *first, const void *second) {
    const p2_crossing *a = first;
    const p2_crossing *b = second;
    if (fixtures_of(a) != fixtures_of(b)) {
        return fixtures_of(a) < fixtures_of(b) ? -1 : 1;
    }
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->serials > b->serials) - (a->serials < b->serials);
}

void p2_report_crossings(p2_world *world) {
    p2_crossing *found = world->crossings.found.items;
    size_t count = world->crossings.found.count;
    P2_SORT(found, count, compare_crossings);
    for (size_t i = 0; i < count; i++) {
        const p2_begin_touch *begin = &found[i].begin;
        if ((i == 0 || fixtures_of(&found[i - 1]) != fixtures_of(&found[i])) &&
            p2_touch_find(&world->touches, begin->fixture_a, begin->fixture_b, P2_NONE) ==
                P2_NONE) {
            p2_touch_cross(&world->touches, begin);
        }
    }
}
