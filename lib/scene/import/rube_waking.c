#include "scene/import/rube_waking.h"

#include "base/maths.h"
#include "geometry/convex.h"
#include "model/body.h"

/* In metres: b2_aabbExtension and b2_polygonRadius. */
static const float BOX_MARGIN = 0.1F;
static const float POLYGON_RADIUS = 0.01F;

typedef struct p2_rube_proxy {
    p2_bounds box;
    size_t body;
    int32_t category, mask, group;
    bool dynamic, awake;
} proxy;

typedef struct body_pair {
    size_t low, high;
} body_pair;

typedef P2_ARRAY(body_pair) pair_list;

void p2_rube_add_proxies(p2_importer *importer, p2_rube_proxies *proxies, size_t body,
                         const p2_node *fixture, const p2_shape *shape) {
    p2_rube_reader *reader = &importer->reader;
    const p2_node *owner = importer->bodies.items[body];
    if (p2_rube_flag(reader, fixture, "sensor", false) ||
        !p2_rube_flag(reader, owner, "active", true)) {
        return;
    }
    int32_t type = p2_rube_integer(reader, owner, "type", P2_BODY_STATIC);
    proxy added = {.body = body,
                   .category = p2_rube_integer(reader, fixture, "filter-categoryBits", 1) &
                               P2_RUBE_FILTER_BITS,
                   .mask = p2_rube_integer(reader, fixture, "filter-maskBits", P2_RUBE_FILTER_BITS),
                   .group = p2_rube_integer(reader, fixture, "filter-groupIndex", 0),
                   .dynamic = type == P2_BODY_DYNAMIC,
                   .awake = type == P2_BODY_STATIC || p2_rube_flag(reader, owner, "awake", false)};
    p2_transform frame = {p2_rube_vector(reader, owner, "position"),
                          p2_rotation_of(p2_rube_float(reader, owner, "angle"))};
    bool chain = shape->kind == P2_SHAPE_CHAIN; /* which has a box for each edge */
    float skin = chain ? 0 : shape->kind == P2_SHAPE_CIRCLE ? shape->radius : POLYGON_RADIUS;
    size_t count = shape->vertex_count;
    for (size_t i = 0; i < (chain ? count - !shape->loop : 1); i++) {
        p2_vec2 edge[] = {shape->vertices[i], shape->vertices[(i + 1) % count]};
        added.box = p2_bounds_widen(
            p2_points_bounds(chain ? edge : shape->vertices, chain ? 2 : count, frame),
            skin + BOX_MARGIN);
        if (p2_tree_insert(&proxies->tree, added.box, (int32_t)proxies->list.count) < 0 ||
            !p2_array_push(&proxies->list, added)) {
            p2_rube_fail_memory(reader);
        }
    }
}

static body_pair pair_of(size_t a, size_t b) {
    return a < b ? (body_pair){a, b} : (body_pair){b, a};
}

static int compare_pairs(const void *first, const void *second) {
    const body_pair *a = first;
    const body_pair *b = second;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low)
                            : (a->high > b->high) - (a->high < b->high);
}

/* Those that a joint keeps from colliding, in order. */
static bool list_joined(p2_importer *importer, pair_list *pairs) {
    p2_rube_reader *reader = &importer->reader;
    bool stored = p2_array_grow(&pairs->items, &pairs->capacity, importer->joints.count + 1,
                                sizeof *pairs->items);
    for (size_t i = 0; stored && i < importer->joints.count; i++) {
        const p2_node *joint = importer->joints.items[i];
        if (!p2_rube_flag(reader, joint, "collideConnected", false)) {
            pairs->items[pairs->count++] =
                pair_of((size_t)p2_rube_integer(reader, joint, "bodyA", 0),
                        (size_t)p2_rube_integer(reader, joint, "bodyB", 0));
        }
    }
    if (stored) {
        qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_pairs);
    }
    return stored;
}

static bool may_collide(const proxy *a, const proxy *b, const pair_list *joined) {
    body_pair pair = pair_of(a->body, b->body);
    bool passes = a->group == b->group && a->group != 0
                      ? a->group > 0
                      : (a->category & b->mask) && (b->category & a->mask);
    return passes && a->body != b->body && (a->dynamic || b->dynamic) &&
           !bsearch(&pair, joined->items, joined->count, sizeof pair, compare_pairs);
}

const bool *p2_rube_find_woken(p2_importer *importer, p2_rube_proxies *proxies) {
    bool *woken = p2_arena_new(&importer->reader.arena, bool, importer->bodies.count);
    pair_list joined = {0};
    p2_int_array near = {0};
    bool good = woken && !importer->reader.failed && list_joined(importer, &joined);
    for (size_t i = 0; good && i < proxies->list.count; i++) {
        const proxy *own = &proxies->list.items[i];
        near.count = 0;
        good = own->awake || woken[own->body] || p2_tree_query(&proxies->tree, own->box, &near);
        for (size_t j = 0; j < near.count && !woken[own->body]; j++) {
            woken[own->body] = may_collide(own, &proxies->list.items[near.items[j]], &joined);
        }
    }
    if (!good) {
        p2_rube_fail_memory(&importer->reader);
    }
    p2_array_free(&joined);
    p2_array_free(&near);
    p2_array_free(&proxies->list);
    p2_tree_free(&proxies->tree);
    return good ? woken : NULL;
}
