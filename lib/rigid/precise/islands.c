#include "rigid/precise/islands.h"

#include "rigid/contacts/crowds.h"
#include "rigid/joint_ends.h"
#include "rigid/part_trees.h"
#include "rigid/parts.h"
#include "rigid/union_find.h"

static int32_t root_of(p2_precise *precise, int32_t body) {
    return p2_forest_root(P2_FOREST_IN(precise->awake.items, root), body);
}

/* Puts a dynamic body in the island of `member`, which may be P2_NONE. Returns a member. */
static int32_t unite(p2_world *world, int32_t member, int32_t body) {
    if (!p2_body_is_free(world, body)) {
        return member;
    }
    if (member != P2_NONE) {
        p2_forest_unite(P2_FOREST_IN(world->precise->awake.items, root), member, body);
    }
    return body;
}

static p2_part_box box_of(p2_world *world, int32_t id) {
    int32_t body = p2_part_at(world, id)->body;
    const p2_hull *hull = p2_hull_of_part(world, id);
    p2_frame_of_body frame = p2_frame_at(p2_exact_body_of(world, body)->state.position);
    double margin = hull->radius + world->precise->awake.items[body].allowance;
    p2_part_box box = {{INFINITY, INFINITY},
                       {-INFINITY, -INFINITY},
                       id,
                       body,
                       p2_span_of(p2_part_material(world, p2_part_at(world, id))->filter)};
    for (int i = 0; i < hull->count; i++) {
        p2_vector point = p2_vector_rotate(frame.rotation, hull->vertices[i]);
        point = (p2_vector){point.x + frame.position.x, point.y + frame.position.y};
        box.low =
            (p2_vector){p2_fmin(box.low.x, point.x - margin), p2_fmin(box.low.y, point.y - margin)};
        box.high = (p2_vector){p2_fmax(box.high.x, point.x + margin),
                               p2_fmax(box.high.y, point.y + margin)};
    }
    return box;
}

static int compare_boxes(const void *first, const void *second) {
    const p2_part_box *a = first;
    const p2_part_box *b = second;
    if (a->low.x != b->low.x) {
        return (a->low.x > b->low.x) - (a->low.x < b->low.x);
    }
    return (a->low.y > b->low.y) - (a->low.y < b->low.y);
}

static bool add_pair(p2_world *world, int32_t first, int32_t second) {
    bool in_order = p2_part_at(world, first)->serial < p2_part_at(world, second)->serial;
    p2_system_member pair = {.kind = P2_MEMBER_PAIR,
                             .ids = {in_order ? first : second, in_order ? second : first}};
    const p2_part *a = p2_part_at(world, pair.ids[0]);
    const p2_part *b = p2_part_at(world, pair.ids[1]);
    if (!p2_parts_should_collide(world, a, b)) {
        return true;
    }
    pair.island = unite(world, unite(world, P2_NONE, a->body), b->body);
    if (pair.island == P2_NONE) { /* a kinematic body may meet a sensor or a sleeper */
        pair.island = p2_body_is_awake(world, a->body) ? a->body : b->body;
    }
    pair.order = (int64_t)((uint64_t)a->serial << 32U | b->serial);
    return p2_array_push(&world->precise->members, pair);
}

/* The tree's floats are rounded, which the widening allows for. */
static bool add_resting_partners(p2_world *world, const p2_part_box *box) {
    p2_bounds bounds = {p2_round_point(box->low), p2_round_point(box->high)};
    float size = p2_length(bounds.low) + p2_length(bounds.high);
    const p2_found_parts *found = &world->scratch.found;
    bool meets_sleepers = p2_spans_may_collide(box->filters, world->resting.sleeping_filters);
    bool ok = p2_find_resting_parts(world, P2_FIND_STATIC | (meets_sleepers ? P2_FIND_SLEEPING : 0),
                                    p2_bounds_widen(bounds, 4 * FLT_EPSILON * size),
                                    &world->scratch.found);
    for (size_t i = 0; ok && i < found->keys.count; i++) {
        ok = add_pair(world, box->part, p2_found_part(found, i));
    }
    return ok;
}

/* The sorted boxes are the leaves of a binary tree. A branch is stored where it divides them. */
static const p2_part_box *box_around(const p2_precise *precise, size_t first, size_t end) {
    return end - first == 1 ? &precise->boxes.items[first]
                            : &precise->branches.items[(first + end) / 2];
}

static void fit_branch(p2_precise *precise, size_t first, size_t end) {
    size_t middle = (first + end) / 2;
    if (end - first > 1) {
        fit_branch(precise, first, middle);
        fit_branch(precise, middle, end);
        const p2_part_box *a = box_around(precise, first, middle);
        const p2_part_box *b = box_around(precise, middle, end);
        precise->branches.items[middle] =
            (p2_part_box){{p2_fmin(a->low.x, b->low.x), p2_fmin(a->low.y, b->low.y)},
                          {p2_fmax(a->high.x, b->high.x), p2_fmax(a->high.y, b->high.y)},
                          P2_NONE,
                          a->body == b->body ? a->body : P2_NONE,
                          p2_span_union(a->filters, b->filters)};
    }
}

/* Among the boxes of a branch that come after its own. */
static bool add_awake_partners(p2_world *world, size_t own, size_t first, size_t end) {
    const p2_part_box *box = &world->precise->boxes.items[own];
    const p2_part_box *other = box_around(world->precise, first, end);
    bool overlap =
        other->low.x <= box->high.x && other->low.y <= box->high.y && box->low.y <= other->high.y;
    if (end <= own + 1 || !overlap || other->body == box->body ||
        !p2_spans_may_collide(box->filters, other->filters)) {
        return true;
    }
    size_t middle = (first + end) / 2;
    return end - first == 1 ? add_pair(world, box->part, other->part)
                            : add_awake_partners(world, own, first, middle) &&
                                  add_awake_partners(world, own, middle, end);
}

static bool add_pairs(p2_world *world) {
    p2_precise *precise = world->precise;
    size_t count = precise->boxes.count;
    const p2_part_box *boxes = precise->boxes.items;
    P2_SORT(precise->boxes.items, count, compare_boxes);
    if (!p2_array_resize(&precise->branches, count)) {
        return false;
    }
    fit_branch(precise, 0, count);
    world->crowding.pair_count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = precise->members.count;
        if (!add_resting_partners(world, &boxes[i]) || !add_awake_partners(world, i, 0, count) ||
            !p2_count_pairs_of_part(&world->crowding, boxes[i].part,
                                    precise->members.count - first)) {
            return false;
        }
    }
    return true;
}

static bool add_body(p2_world *world, int32_t id) {
    p2_precise *precise = world->precise;
    const p2_body *body = p2_body_at(world, id);
    P2_EACH_PART (world, body, part) {
        if (!p2_array_push(&precise->boxes, box_of(world, part))) {
            return false;
        }
    }
    return !p2_is_dynamic(body) ||
           p2_array_push(&precise->members,
                         (p2_system_member){id, P2_MEMBER_BODY, body->serial, {id, P2_NONE}});
}

static bool add_joint(p2_world *world, int32_t id) {
    const p2_joint *joint = p2_joint_at(world, id);
    int32_t ends[P2_MAX_JOINT_ENDS];
    int32_t island = P2_NONE;
    for (int end = p2_joint_bodies(world, &joint->def, ends); end-- > 0;) {
        island = unite(world, island, ends[end]);
    }
    return island == P2_NONE ||
           p2_array_push(&world->precise->members,
                         (p2_system_member){island, P2_MEMBER_JOINT, joint->serial, {id, P2_NONE}});
}

static int compare_members(const void *first, const void *second) {
    const p2_system_member *a = first;
    const p2_system_member *b = second;
    if (a->island != b->island) {
        return a->island < b->island ? -1 : 1;
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/* An island is named by its root, which is its lowest id. */
static void name_islands(p2_world *world) {
    p2_precise *precise = world->precise;
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        int32_t id = world->slots.body[slot];
        precise->awake.items[id].root = root_of(precise, id);
    }
    P2_EACH_OF (precise->members, member) {
        member->island = precise->awake.items[member->island].root;
    }
    if (precise->field_island != P2_NONE) {
        precise->field_island = root_of(precise, precise->field_island);
    }
}

bool p2_find_precise_islands(p2_world *world) {
    p2_precise *precise = world->precise;
    precise->boxes.count = precise->members.count = 0;
    bool ok = true;
    for (size_t slot = 0; ok && slot < world->slots.count; slot++) {
        int32_t id = world->slots.body[slot];
        precise->awake.items[id].root = id;
        ok = add_body(world, id);
    }
    for (int32_t id = 0; ok && id < (int32_t)world->joints.count; id++) {
        ok = !p2_joint_exists(world, id) || !p2_joint_acts(world, p2_joint_get_def(world, id)) ||
             add_joint(world, id);
    }
    if (!ok || !add_pairs(world)) {
        return false;
    }
    /* Fields are evaluated for all their bodies at once. */
    precise->field_island = P2_NONE;
    for (size_t i = 0; i < world->fields.source.count; i++) {
        precise->field_island =
            unite(world, precise->field_island, world->fields.source.bodies[i].id);
    }
    name_islands(world);
    P2_SORT(precise->members.items, precise->members.count, compare_members);
    return true;
}
