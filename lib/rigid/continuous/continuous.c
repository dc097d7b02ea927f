#include "rigid/continuous/continuous.h"

#include "rigid/contacts/one_way.h"
#include "rigid/contacts/vicinity.h"
#include "rigid/continuous/impact.h"
#include "rigid/continuous/paths.h"
#include "rigid/part_trees.h"
#include "rigid/parts.h"
#include "rigid/solver/stages.h"

enum {
    /* After this many impacts in a step, a body stays with its obstacle until the next. */
    MAX_IMPACTS = 12
};

typedef enum scope {
    STATIC_BODIES,
    ALL_BUT_BULLETS,
    ALL_BODIES
} scope;

/* A body being swept. Positions are measured from its pose, for precision far from the origin. */
typedef struct swept_body {
    const p2_world *world;
    p2_bundle *bundle;
    const p2_body *body;
    scope scope;
    p2_vec2 origin;
    p2_path path;
    float turned; /* before the path begins */
    float left;   /* the share of the step that the path covers */
    p2_vec2 acceleration;
    bool knocked; /* it has changed another body's path */
} swept_body;

typedef struct obstacle {
    p2_sweep_hit hit;
    const p2_part *own, *other;
    bool moves;
    p2_path path;
} obstacle;

/* Hits that come together on one line are one, or a flat impact across a seam would spin. */
static void consider(obstacle *first, obstacle found, float together) {
    p2_extent_along touching = found.hit.touching;
    bool merged = first->own && fabsf(found.hit.time - first->hit.time) < together &&
                  p2_dot(found.hit.normal, first->hit.normal) > P2_SAME_DIRECTION &&
                  (first->other->body == found.other->body || !(first->moves || found.moves));
    if (merged) {
        touching = (p2_extent_along){p2_min(touching.low, first->hit.touching.low),
                                     p2_max(touching.high, first->hit.touching.high)};
        first->hit.touching = touching;
    }
    if (found.hit.time < first->hit.time) {
        *first = found;
        first->hit.touching = touching;
    }
}

static void try_part(const swept_body *mover, const p2_part *other, obstacle *first) {
    const p2_world *world = mover->world;
    const p2_body *body = p2_body_at(world, other->body);
    if (p2_part_material(world, other)->sensor || body == mover->body ||
        (mover->scope == ALL_BUT_BULLETS && body->def->bullet && p2_is_dynamic(body))) {
        return;
    }
    p2_path whole = p2_path_of(world, body, mover->origin);
    obstacle found = {.other = other,
                      .moves = body->def->type != P2_BODY_STATIC,
                      .path = p2_path_from(&whole, 1 - mover->left)};
    float moved = p2_length(p2_sub(found.path.travel, mover->path.travel)) +
                  fabsf(found.path.turn) * found.path.reach +
                  fabsf(mover->path.turn) * mover->path.reach;
    p2_swept_part b = {other->convex, &found.path, p2_part_thickness(other),
                       p2_part_is_one_sided(world, other)};
    float slop = world->step.slop;
    const float least_move = 1.0F / 16; /* of its thickness: contacts deal with less */
    float together = slop / 4 / moved;
    P2_EACH_PART (world, mover->body, id) {
        found.own = p2_part_at(world, id);
        p2_swept_part a = {found.own->convex, &mover->path,
                           p2_max(p2_part_thickness(found.own), slop / 4),
                           p2_part_is_one_sided(world, found.own)};
        if (moved > least_move * a.thickness && !p2_part_material(world, found.own)->sensor &&
            p2_parts_should_collide(world, found.own, other) &&
            p2_sweep_parts(&a, &b, slop, first->hit.time + together, &found.hit) &&
            !p2_is_passing(world, found.own->body, other) &&
            !p2_is_passing(world, other->body, found.own)) {
            consider(first, found, together);
        }
    }
}

static void try_awake_parts(const swept_body *mover, p2_bounds box, obstacle *first) {
    p2_int_array *ids = &mover->bundle->found.ids;
    ids->count = 0;
    p2_bundle_check(mover->bundle,
                    p2_find_awake_parts(mover->world, box, &mover->bundle->found_nodes, ids));
    for (size_t i = 0; i < ids->count; i++) {
        try_part(mover, p2_part_at(mover->world, ids->items[i]), first);
    }
}

static bool find_obstacle(const swept_body *mover, obstacle *first) {
    p2_found_parts *found = &mover->bundle->found;
    p2_bounds box = p2_swept_bounds(p2_add(mover->origin, mover->path.center), mover->path.travel,
                                    mover->body->extent);
    int kinds = P2_FIND_STATIC | (mover->scope == STATIC_BODIES ? 0 : P2_FIND_SLEEPING);
    first->hit.time = 1;
    first->own = NULL;
    p2_bundle_check(mover->bundle, p2_find_resting_parts(mover->world, kinds, box, found));
    for (size_t i = 0; i < found->keys.count; i++) {
        try_part(mover, p2_part_at(mover->world, p2_found_part(found, i)), first);
    }
    if (mover->scope != STATIC_BODIES) {
        try_awake_parts(mover, box, first);
    }
    return first->own != NULL;
}

static p2_impact_body impact_body_in(const p2_slots *slots, int32_t slot, p2_vec2 center) {
    if (slot == P2_NONE) {
        return (p2_impact_body){.center = center};
    }
    p2_velocity velocity = slots->solver.velocity[slot];
    return (p2_impact_body){
        center, {velocity.x, velocity.y}, velocity.omega, slots->solver.inverse_mass[slot]};
}

static void set_velocity(p2_velocity *velocity, p2_vec2 linear, float omega) {
    *velocity = (p2_velocity){linear.x + 0.0F, linear.y + 0.0F, omega + 0.0F, velocity->turned};
}

/* The struck body goes on at its new velocity for the `time` that is left of the step. */
static void knock_on(const p2_slots *slots, int32_t slot, const p2_impact_body *struck,
                     float time) {
    p2_velocity *velocity = &slots->solver.velocity[slot];
    slots->solver.travel[slot].x += time * (struck->velocity.x - velocity->x);
    slots->solver.travel[slot].y += time * (struck->velocity.y - velocity->y);
    velocity->turned += time * (struck->omega - velocity->omega);
    set_velocity(velocity, struck->velocity, struck->omega);
}

/* As near under a's centre as they touch, so that a flat impact does not spin it; but the deepest
 * point if that closes more than twice as fast. */
static p2_vec2 point_of_impact(const p2_impact_body *a, const p2_impact_body *b,
                               const p2_sweep_hit *hit) {
    p2_vec2 tangent = p2_left(hit->normal);
    float along = p2_clamp(p2_dot(a->center, tangent), hit->touching.low, hit->touching.high);
    p2_vec2 point = p2_add_scaled(hit->deepest, along - p2_dot(hit->deepest, tangent), tangent);
    bool lags = p2_closing_speed(a, b, point, hit->normal) <
                p2_closing_speed(a, b, hit->deepest, hit->normal) / 2;
    return lags ? hit->deepest : point;
}

/* The stored velocity is that of half a substep before the step ends. A free fall is wound back
 * from there to the impact, and forward again after it, which keeps the energy. */
static void strike(swept_body *mover, const obstacle *first) {
    const p2_world *world = mover->world;
    const p2_sweep_hit *hit = &first->hit;
    int32_t other_slot = p2_body_at(world, first->other->body)->slot;
    float time = mover->left * world->step.dt;
    float lead = time - world->step.h / 2;
    p2_impact_body a = impact_body_in(&world->slots, mover->body->slot, mover->path.center);
    p2_impact_body b =
        impact_body_in(&world->slots, other_slot,
                       p2_add_scaled(first->path.center, hit->time, first->path.travel));
    a.velocity = p2_add_scaled(a.velocity, -lead, mover->acceleration);
    p2_vec2 point = point_of_impact(&a, &b, hit);
    p2_surface surface = p2_mix_surfaces(
        p2_surface_of(p2_part_material(world, first->own)), first->own->convex->radius,
        p2_surface_of(p2_part_material(world, first->other)), first->other->convex->radius);
    p2_impact impact =
        p2_solve_impact(&a, &b, point, hit->normal, surface, world->step.restitution_threshold);
    if (!impact.bounced) {
        float pressing = p2_max(p2_dot(mover->acceleration, hit->normal), 0);
        mover->acceleration = p2_add_scaled(mover->acceleration, -pressing, hit->normal);
    }
    mover->path.travel = p2_scale(time, p2_add_scaled(a.velocity, time / 2, mover->acceleration));
    mover->path.turn = time * a.omega;
    set_velocity(&world->slots.solver.velocity[mover->body->slot],
                 p2_add_scaled(a.velocity, lead, mover->acceleration), a.omega);
    if (b.inverse_mass.linear > 0) {
        knock_on(&world->slots, other_slot, &b, time);
        mover->knocked = true;
    }
    if (world->layout.tuning.wants_outcomes && impact.impulse > 0) {
        p2_begin_touch begin = {
            first->own->fixture, first->other->fixture, p2_add(mover->origin, point),
            hit->normal,         impact.speed,          impact.impulse,
            impact.friction};
        p2_bundle_check(mover->bundle, p2_array_push(&mover->bundle->impacts, begin));
    }
}

/* That of outside forces, if nothing else has acted on the body in this step. */
static p2_vec2 free_acceleration(const p2_world *world, int32_t slot) {
    const p2_slots *slots = &world->slots;
    p2_vec2 gain = {slots->load[slot].x, slots->load[slot].y};
    p2_vec2 change = {slots->solver.velocity[slot].x - slots->earlier_velocity[slot].x,
                      slots->solver.velocity[slot].y - slots->earlier_velocity[slot].y};
    p2_vec2 expected = p2_scale((float)world->step.substeps, gain);
    bool is_free = p2_length(p2_sub(change, expected)) < p2_length(expected) / 4;
    return is_free ? p2_scale(world->step.inverse_h, gain) : (p2_vec2){0, 0};
}

/* The path of a body that moves with an obstacle from their hit on. */
static p2_path carried_by(const obstacle *first, p2_vec2 center) {
    p2_path rest = p2_path_from(&first->path, first->hit.time);
    p2_vec2 arm = p2_sub(center, rest.center);
    p2_vec2 swing = p2_sub(p2_rotate(p2_quick_rotation(rest.turn), arm), arm);
    return (p2_path){.center = center, .travel = p2_add(rest.travel, swing), .turn = rest.turn};
}

/* Returns whether it changed another body's path. */
static bool sweep(const p2_world *world, p2_bundle *bundle, int32_t slot, scope obstacles) {
    const p2_slots *slots = &world->slots;
    swept_body mover = {.world = world,
                        .bundle = bundle,
                        .body = p2_body_at(world, slots->body[slot]),
                        .scope = obstacles,
                        .origin = {slots->solver.pose[slot].x, slots->solver.pose[slot].y},
                        .left = 1};
    mover.path = p2_path_of(world, mover.body, mover.origin);
    obstacle first;
    int count = 0;
    for (; count < MAX_IMPACTS && find_obstacle(&mover, &first); count++) {
        if (count == 0) {
            mover.acceleration = free_acceleration(world, slot);
        }
        mover.turned += first.hit.time * mover.path.turn;
        mover.left *= 1 - first.hit.time;
        mover.path = p2_path_from(&mover.path, first.hit.time);
        if (world->sensor_count > 0) {
            p2_waypoint here = {slot, (int32_t)bundle->waypoints.count, 1 - mover.left,
                                mover.turned, mover.path.center};
            p2_bundle_check(bundle, p2_array_push(&bundle->waypoints, here));
        }
        /* A sleeper has to wake first, which the contact does in the next step. */
        if (count + 1 == MAX_IMPACTS ||
            (!first.hit.stalled && p2_is_dynamic_sleeper(world, first.other->body))) {
            mover.path = carried_by(&first, mover.path.center);
            count = MAX_IMPACTS;
        } else if (!first.hit.stalled) {
            strike(&mover, &first);
        }
    }
    if (count > 0) {
        slots->solver.travel[slot].x = mover.path.center.x + mover.path.travel.x;
        slots->solver.travel[slot].y = mover.path.center.y + mover.path.travel.y;
        slots->solver.velocity[slot].turned = mover.turned + mover.path.turn;
    }
    return mover.knocked;
}

static bool sweep_bullets(p2_world *world, scope obstacles) {
    bool knocked = false;
    for (size_t i = 0; i < world->layout.bullet_slots.count; i++) {
        int32_t slot = world->layout.bullet_slots.items[i];
        p2_travel travel = world->slots.solver.travel[slot];
        if (fabsf(travel.x) + fabsf(travel.y) + fabsf(world->slots.solver.velocity[slot].turned) <
            P2_FAR) {
            knocked |=
                sweep(world, &world->layout.bundles.items[(size_t)slot / world->layout.bundle_size],
                      slot, obstacles);
        }
    }
    return knocked;
}

/* A bullet may knock an earlier one, or its obstacle, off the path that was found clear. */
void p2_sweep_bullets(p2_world *world) {
    if (sweep_bullets(world, ALL_BODIES)) {
        sweep_bullets(world, ALL_BUT_BULLETS);
    }
}

/* A quick test that most fast bodies fail. It reads only slots, since records are not in the
 * processor's cache. */
static bool passes_static_part(const p2_world *world, p2_bundle *bundle, int32_t slot) {
    p2_pose pose = world->slots.solver.pose[slot];
    p2_travel travel = world->slots.solver.travel[slot];
    p2_bounds box = p2_swept_bounds((p2_vec2){pose.x, pose.y}, (p2_vec2){travel.x, travel.y},
                                    world->slots.extents[slot].extent);
    if (p2_vicinity_is_clear(&world->layout, bundle, slot, box)) {
        return false;
    }
    p2_int_array *ids = &bundle->found.ids;
    ids->count = 0;
    return p2_bundle_check(bundle, p2_tree_query(&world->resting.static_parts, box, ids)) &&
           ids->count > 0;
}

void p2_sweep_fast_bodies(const p2_world *world, p2_bundle *bundle) {
    p2_slot_run run = p2_slots_of_bundle(&world->layout, bundle);
    if (world->resting.static_parts.root == 0) {
        return;
    }
    int32_t fast_slots[P2_LARGEST_BUNDLE + 1];
    assert(run.end - run.first <= P2_LARGEST_BUNDLE);
    size_t count = world->layout.kernels.body->find_fast(&run, fast_slots);
    for (size_t i = 0; i < count; i++) {
        if (passes_static_part(world, bundle, fast_slots[i])) {
            sweep(world, bundle, fast_slots[i], STATIC_BODIES);
        }
    }
}
