#include "rigid/contacts/ghosts.h"

typedef struct placed_part {
    const p2_corner *corners;
    int32_t count;
    p2_vec2 center;
    float radius;
} placed_part;

static placed_part placed(const p2_world *world, int32_t proxy) {
    const p2_placement *placement = &world->proxies.placements.items[proxy];
    return (placed_part){world->proxies.corners.items + p2_first_corner(placement->corners),
                         p2_corner_count(placement->corners), placement->center, placement->radius};
}

/* How far the part reaches along a direction, from `origin`. */
static float support(const placed_part *part, p2_vec2 direction, p2_vec2 origin) {
    float furthest = -INFINITY;
    for (int32_t i = 0; i < part->count; i++) {
        furthest = p2_max(furthest, p2_dot(part->corners[i].vertex, direction));
    }
    return furthest + part->radius + p2_dot(p2_sub(part->center, origin), direction);
}

static bool is_stopped_by(const p2_world *world, int32_t segment_proxy, int32_t other_proxy,
                          p2_vec2 toward_other) {
    if (!(world->proxies.all.items[segment_proxy].flags & P2_PAIR_ONE_SIDED)) {
        return true;
    }
    const float edge_on = -0.01F;
    placed_part segment = placed(world, segment_proxy);
    placed_part other = placed(world, other_proxy);
    p2_vec2 front = segment.corners[0].normal;
    float line = p2_dot(segment.corners[0].vertex, front);
    float middle = (support(&other, front, segment.center) -
                    support(&other, p2_negate(front), segment.center)) /
                   2;
    return middle >= line && p2_dot(toward_other, front) > edge_on;
}

static void drop_special(const p2_world *world, p2_bundle *bundle) {
    for (size_t i = 0; i < bundle->special_pairs.count; i++) {
        const p2_pair *pair = &bundle->pairs.items[bundle->special_pairs.items[i]];
        p2_manifold *manifold = &bundle->manifolds.items[bundle->special_pairs.items[i]];
        if (p2_manifold_is_live(manifold) &&
            ((pair->flags & P2_PAIR_SENSOR) ||
             !is_stopped_by(world, pair->proxy_a, pair->proxy_b, manifold->normal) ||
             !is_stopped_by(world, pair->proxy_b, pair->proxy_a, p2_negate(manifold->normal)))) {
            p2_manifold_drop(manifold);
        }
    }
}

static bool has_face(const placed_part *part, p2_vec2 normal) {
    for (int32_t i = 0; i < part->count && part->count > 1; i++) {
        if (p2_dot(part->corners[i].normal, normal) > P2_SAME_DIRECTION) {
            return true;
        }
    }
    return false;
}

/* Part a touches two pieces of one surface. The contact with `cover` keeps it on one side of a
 * line. What lies behind that line is out of its reach, except through the little overlap that
 * every contact has, and pushing on it would trip the body. */
static bool is_buried(const p2_world *world, const p2_pair *pair, const p2_manifold *manifold,
                      const p2_pair *cover_pair, const p2_manifold *cover) {
    if (p2_dot(manifold->normal, cover->normal) > P2_SAME_DIRECTION) {
        return false;
    }
    p2_vec2 origin = world->proxies.placements.items[pair->proxy_a].center;
    p2_vec2 outward = p2_negate(cover->normal);
    placed_part covering = placed(world, cover_pair->proxy_b);
    placed_part part = placed(world, pair->proxy_b);
    float line = support(&covering, outward, origin) + world->terms.slop / 5;
    if (support(&part, outward, origin) <= line) {
        return true;
    }
    /* In a hollow, the next piece rises past the line, but the corner they share does not. */
    p2_vec2 toward_a = p2_negate(manifold->normal);
    if (part.radius > 0 || has_face(&part, toward_a)) {
        return false;
    }
    p2_vec2 corner = part.corners[0].vertex;
    for (int32_t i = 1; i < part.count; i++) {
        if (p2_dot(part.corners[i].vertex, toward_a) > p2_dot(corner, toward_a)) {
            corner = part.corners[i].vertex;
        }
    }
    return p2_dot(p2_add(corner, p2_sub(part.center, origin)), outward) <= line;
}

static bool move_as_one(const p2_pair *a, const p2_pair *b) {
    return a->slot_b == b->slot_b && !((a->flags | b->flags) & P2_PAIR_ASLEEP);
}

/* `pieces` lists the pairs whose part b may be a piece of a larger surface. */
static void drop_buried(const p2_world *world, p2_bundle *bundle, const int32_t *pieces,
                        size_t count) {
    const p2_pair *pairs = bundle->pairs.items;
    p2_manifold *manifolds = bundle->manifolds.items;
    for (size_t i = 0; i < count; i++) {
        p2_manifold *manifold = &manifolds[pieces[i]];
        for (size_t k = 0; k < count && p2_manifold_is_live(manifold); k++) {
            const p2_manifold *cover = &manifolds[pieces[k]];
            if (k != i && p2_manifold_is_live(cover) &&
                move_as_one(&pairs[pieces[i]], &pairs[pieces[k]]) &&
                is_buried(world, &pairs[pieces[i]], manifold, &pairs[pieces[k]], cover)) {
                p2_manifold_drop(manifold);
            }
        }
    }
}

void p2_drop_ghosts(const p2_world *world, p2_bundle *bundle) {
    drop_special(world, bundle);
    const p2_int_array *pieces = &bundle->piece_pairs;
    for (size_t first = 0, end = 0; first < pieces->count; first = end) {
        int32_t owner = bundle->pairs.items[pieces->items[first]].proxy_a;
        while (end < pieces->count && bundle->pairs.items[pieces->items[end]].proxy_a == owner) {
            end++;
        }
        if (end - first > 1) {
            drop_buried(world, bundle, pieces->items + first, end - first);
        }
    }
}
