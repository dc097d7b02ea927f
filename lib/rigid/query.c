#include "rigid/query.h"

#include "rigid/motion.h"
#include "rigid/part_trees.h"
#include "rigid/parts.h"

static bool scan_awake_parts(const p2_world *world, p2_bounds box, p2_int_array *ids) {
    const p2_slots *slots = &world->slots;
    for (size_t slot = 0; slot < slots->count; slot++) {
        p2_vec2 center = {slots->solver.pose[slot].x, slots->solver.pose[slot].y};
        float reach = slots->extents[slot].extent + world->step.slop;
        if (!p2_bounds_overlap(box, p2_bounds_widen((p2_bounds){center, center}, reach))) {
            continue;
        }
        const p2_body *body = p2_body_at(world, slots->body[slot]);
        p2_transform frame = p2_body_frame(world, body);
        P2_EACH_PART (world, body, id) {
            if (p2_bounds_overlap(box, p2_convex_bounds(p2_part_at(world, id)->convex, frame)) &&
                !p2_array_push(ids, id)) {
                return false;
            }
        }
    }
    return true;
}

static void build_lookup(p2_world *world) {
    world->lookup.built = true;
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        P2_EACH_FIXTURE (world, p2_body_at(world, world->slots.body[slot]), fixture) {
            p2_parts_insert(world, fixture);
        }
    }
}

/* Leaves the parts in `found.ids`, in no particular order. */
static bool find_ids(p2_world *world, p2_bounds box) {
    /* Building the tree costs about as much as this many scans. */
    const int32_t max_scans = 128;
    p2_int_array *ids = &world->scratch.found.ids;
    if (!world->lookup.built && ++world->lookup.query_count > max_scans) {
        build_lookup(world);
    }
    ids->count = 0;
    return p2_world_check(world,
                          p2_tree_query(&world->resting.static_parts, box, ids) &&
                              p2_tree_query(&world->resting.sleeping_parts, box, ids) &&
                              (world->lookup.built ? p2_tree_query(&world->lookup.tree, box, ids)
                                                   : scan_awake_parts(world, box, ids))) &&
           !world->failed;
}

static int compare_views(const void *first, const void *second) {
    const p2_part_view *a = first;
    const p2_part_view *b = second;
    return a->fixture != b->fixture ? a->fixture - b->fixture : a->number - b->number;
}

static p2_part_view view_of(const p2_world *world, int32_t id) {
    const p2_part *part = p2_part_at(world, id);
    return (p2_part_view){.convex = part->convex,
                          .material = p2_part_material(world, part),
                          .body = part->body,
                          .fixture = part->fixture,
                          .number = part->number,
                          .one_sided = p2_part_is_one_sided(world, part)};
}

bool p2_fixture_list_parts(const p2_world *world, int32_t fixture, p2_part_view_array *parts) {
    P2_EACH_PART_OF_FIXTURE (world, p2_fixture_at(world, fixture), id) {
        if (!p2_array_push(parts, view_of(world, id))) {
            return false;
        }
    }
    return true;
}

bool p2_world_find_parts(p2_world *world, p2_bounds box, p2_part_view_array *found) {
    found->count = 0;
    if (!find_ids(world, box) || !p2_array_resize(found, world->scratch.found.ids.count)) {
        return false;
    }
    for (size_t i = 0; i < found->count; i++) {
        found->items[i] = view_of(world, world->scratch.found.ids.items[i]);
    }
    P2_SORT(found->items, found->count, compare_views);
    return true;
}

bool p2_world_cast_rays(p2_world *world, const p2_ray_query *query, float *fractions) {
    const p2_ray_kernels *kernels = P2_SIMD_SELECT(p2_ray_kernels, world->layout.simd);
    p2_ray_cast cast;
    if (!find_ids(world,
                  kernels->start(&cast, query->rays, query->count, query->frame, query->margin))) {
        return false;
    }
    int32_t entered = P2_NONE;
    p2_transform frame = query->frame;
    for (size_t i = 0; i < world->scratch.found.ids.count; i++) {
        const p2_part *part = p2_part_at(world, world->scratch.found.ids.items[i]);
        const p2_fixture_def *def = p2_fixture_at(world, part->fixture)->def;
        if (def->material.sensor || part->body == query->unseen_body ||
            !(def->material.filter.category & query->mask)) {
            continue;
        }
        if (part->body != entered) {
            entered = part->body;
            frame = p2_body_frame(world, p2_body_at(world, entered));
            kernels->enter(&cast, frame);
        }
        p2_bounds bounds = part->leaf == P2_NONE ? p2_convex_bounds(part->convex, frame)
                                                 : p2_resting_bounds(world, part);
        kernels->cast_at(&cast, part->convex, bounds, def->shape.one_sided);
    }
    for (size_t i = 0; i < query->count; i++) {
        fractions[i] = (float)cast.fractions[i];
    }
    return true;
}

/* On the precise solver, a touch that bounces ends at once, but leaves its force. */
static bool has_borne_on(const p2_world *world, int32_t fixture, p2_fixture_test *accepts,
                         void *context) {
    for (size_t i = 0; world->precise && i < world->accounts.forces.count; i++) {
        const p2_contact_force *force = &world->accounts.forces.items[i];
        int other = force->fixtures[0] == fixture;
        if (force->serials[!other] == p2_fixture_at(world, fixture)->serial &&
            force->serials[other] == p2_fixture_at(world, force->fixtures[other])->serial &&
            accepts(context, force->fixtures[other])) {
            return true;
        }
    }
    return false;
}

bool p2_body_is_static(const p2_world *world, int32_t body) {
    return p2_body_at(world, body)->def->type == P2_BODY_STATIC;
}

bool p2_body_is_at_rest(const p2_world *world, int32_t body) {
    return world->precise ? !p2_body_get_state(world, body).awake
                          : p2_body_at(world, body)->slot == P2_NONE;
}

bool p2_world_is_at_rest(const p2_world *world) {
    return world->slots.count == 0 && world->resting.next_to_wake.count == 0 &&
           world->touches.watched.count == 0 && !world->precise;
}

bool p2_fixture_touches(p2_world *world, int32_t fixture, p2_fixture_test *accepts, void *context) {
    const p2_fixture *record = p2_fixture_at(world, fixture);
    if (!p2_body_at(world, record->body)->def->active) {
        return false;
    }
    P2_EACH_TOUCH (&world->touches, fixture, id) {
        const p2_touch *touch = p2_touch_at(&world->touches, id);
        if (world->touches.marks.items[id].was_pushed &&
            accepts(context, touch->fixtures[!p2_touch_side(touch, fixture)])) {
            return true;
        }
    }
    P2_EACH_PART_OF_FIXTURE (world, record, id) {
        const p2_part *part = p2_part_at(world, id);
        find_ids(world, p2_bounds_widen(p2_part_bounds(world, part), world->step.slop));
        for (size_t i = 0; i < world->scratch.found.ids.count; i++) {
            const p2_part *other = p2_part_at(world, world->scratch.found.ids.items[i]);
            if (accepts(context, other->fixture) && p2_parts_should_collide(world, part, other) &&
                p2_parts_gap(world, part, other).distance <= world->step.slop) {
                return true;
            }
        }
    }
    return has_borne_on(world, fixture, accepts, context);
}
