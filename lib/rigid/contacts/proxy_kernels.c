#include "rigid/contacts/proxy_kernels.h"

#include "rigid/lane_vectors.h"

typedef struct lane_boxes {
    p2_vectors low, high;
} lane_boxes;

P2_INLINE lane_boxes load_boxes(const p2_boxes *boxes, size_t lane) {
    return (lane_boxes){{p2_load(boxes->low_x + lane), p2_load(boxes->low_y + lane)},
                        {p2_load(boxes->high_x + lane), p2_load(boxes->high_y + lane)}};
}

P2_INLINE void store_boxes(p2_boxes *boxes, size_t lane, lane_boxes box) {
    p2_store(boxes->low_x + lane, box.low.x);
    p2_store(boxes->low_y + lane, box.low.y);
    p2_store(boxes->high_x + lane, box.high.x);
    p2_store(boxes->high_y + lane, box.high.y);
}

/* Widens the boxes by `margin`, and stretches them along `drift`. */
P2_INLINE lane_boxes grow(lane_boxes box, p2_floats margin, p2_vectors drift) {
    return (lane_boxes){{box.low.x + (p2_lanes_min(drift.x, P2_ZEROS) - margin),
                         box.low.y + (p2_lanes_min(drift.y, P2_ZEROS) - margin)},
                        {box.high.x + (p2_lanes_max(drift.x, P2_ZEROS) + margin),
                         box.high.y + (p2_lanes_max(drift.y, P2_ZEROS) + margin)}};
}

/* Returns the bounds of the turned corners. A lane with fewer than others repeats its last. */
P2_INLINE lane_boxes turn_corners(p2_proxies *proxies, p2_ints corners, p2_ints first_local,
                                  p2_vectors rotation) {
    p2_ints index = corners >> P2_CORNER_BITS;
    p2_ints last = index + (corners & ((1 << P2_CORNER_BITS) - 1));
    p2_ints to_local = first_local - index;
    lane_boxes box = {{p2_splat(INFINITY), p2_splat(INFINITY)},
                      {p2_splat(-INFINITY), p2_splat(-INFINITY)}};
    for (;;) {
        int32_t indices[P2_LANES];
        p2_store_ints(indices, index);
        p2_quads local =
            p2_gather_at(proxies->local_corners.items, sizeof(p2_corner), index + to_local);
        p2_vectors vertex = p2_vectors_rotate(rotation, p2_first_vectors(local));
        p2_vectors normal = p2_vectors_rotate(rotation, p2_second_vectors(local));
        P2_SCATTER(proxies->corners.items, indices,
                   ((p2_quads){vertex.x, vertex.y, normal.x, normal.y}));
        box.low =
            (p2_vectors){p2_lanes_min(vertex.x, box.low.x), p2_lanes_min(vertex.y, box.low.y)};
        box.high =
            (p2_vectors){p2_lanes_max(vertex.x, box.high.x), p2_lanes_max(vertex.y, box.high.y)};
        p2_ints more = index < last;
        if (!p2_any(more)) {
            return box;
        }
        index -= more;
    }
}

P2_INLINE p2_ints place_lanes(p2_proxies *proxies, size_t leaf_index, size_t lane,
                              const p2_slots *slots, const p2_time_step *step) {
    p2_leaf *leaf = &proxies->leaves.items[leaf_index];
    const int32_t *slot = leaf->slot + lane;
    p2_vectors center = p2_first_vectors(P2_GATHER(slots->solver.pose, slot));
    p2_vectors rotation = p2_second_vectors(P2_GATHER(slots->solver.travel, slot));
    p2_quads velocity = P2_GATHER(slots->solver.velocity, slot);
    p2_floats reach = P2_GATHER(slots->extents, slot).y;
    p2_ints corners = p2_load_ints(leaf->corners + lane);
    p2_floats radius = p2_load(leaf->radius + lane);
    p2_floats thickness = p2_load(leaf->thickness + lane);
    p2_floats max_sweep = p2_load(leaf->max_sweep + lane);

    p2_vectors drift = {velocity.x * step->dt, velocity.y * step->dt};
    /* A turn moves no point further than twice its reach. */
    p2_floats swing = reach * p2_lanes_min(p2_lanes_abs(velocity.z) * step->dt, p2_splat(2));
    p2_floats margin = p2_lanes_min(p2_splat(p2_contact_margin(step->slop)), thickness);
    p2_placement *placements = proxies->placements.items + leaf_index * P2_FAN_OUT + lane;
    p2_store_quads(P2_FIELD_OF(placements, center), sizeof *placements,
                   (p2_quads){center.x, center.y, radius, (p2_floats)corners});
    p2_store_quads(
        P2_FIELD_OF(placements, drift), sizeof *placements,
        (p2_quads){drift.x, drift.y, margin + p2_lanes_min(swing, thickness), thickness});

    p2_vectors sweep = {p2_lanes_clamp(drift.x, -max_sweep, max_sweep),
                        p2_lanes_clamp(drift.y, -max_sweep, max_sweep)};
    lane_boxes box =
        grow(turn_corners(proxies, corners, p2_load_ints(leaf->first_local + lane), rotation),
             radius + margin + p2_lanes_min(swing, max_sweep), sweep);
    p2_floats nowhere = p2_keep(max_sweep < 0, p2_splat(INFINITY));
    box = (lane_boxes){{box.low.x + center.x + nowhere, box.low.y + center.y + nowhere},
                       {box.high.x + center.x - nowhere, box.high.y + center.y - nowhere}};
    store_boxes(&leaf->needed, lane, box);
    lane_boxes held = load_boxes(&proxies->nodes.items[leaf_index], lane);
    return (box.low.x < held.low.x) | (box.low.y < held.low.y) | (box.high.x > held.high.x) |
           (box.high.y > held.high.y);
}

static bool place(p2_proxies *proxies, size_t first_leaf, size_t end_leaf, const p2_slots *slots,
                  const p2_time_step *step) {
    p2_ints outgrown = {0};
    for (size_t leaf = first_leaf; leaf < end_leaf; leaf++) {
        for (size_t lane = 0; lane < P2_FAN_OUT; lane += P2_LANES) {
            outgrown |= place_lanes(proxies, leaf, lane, slots, step);
        }
    }
    return p2_any(outgrown);
}

static void renew_boxes(p2_proxies *proxies, size_t first_leaf, size_t end_leaf, p2_slack slack) {
    for (size_t index = first_leaf; index < end_leaf; index++) {
        const p2_leaf *leaf = &proxies->leaves.items[index];
        for (size_t lane = 0; lane < P2_FAN_OUT; lane += P2_LANES) {
            const p2_placement *placements = proxies->placements.items + index * P2_FAN_OUT + lane;
            p2_vectors drift =
                p2_first_vectors(p2_load_quads(P2_FIELD_OF(placements, drift), sizeof *placements));
            store_boxes(&proxies->nodes.items[index], lane,
                        grow(load_boxes(&leaf->needed, lane),
                             p2_load(leaf->thickness + lane) * slack.thicknesses,
                             p2_vectors_scale(p2_splat(slack.steps), drift)));
        }
    }
}

/* Strictly, so that even an infinite box does not overlap the children that are not there. */
P2_INLINE p2_ints overlap(const p2_boxes *boxes, size_t lane, p2_bounds box) {
    lane_boxes others = load_boxes(boxes, lane);
    return (others.low.x < box.high.x) & (others.low.y < box.high.y) & (others.high.x > box.low.x) &
           (others.high.y > box.low.y);
}

P2_INLINE unsigned overlapping_children(const p2_boxes *node, p2_bounds box) {
    unsigned bits = 0;
    for (size_t lane = 0; lane < P2_FAN_OUT; lane += P2_LANES) {
        bits |= p2_mask_bits(overlap(node, lane, box)) << lane;
    }
    return bits;
}

/* For each byte, the numbers of its set bits. Each macro puts one more bit in front, or not. */
#define BIT_0(n, ...)                                                                              \
    {n, {__VA_ARGS__}}, {                                                                          \
        n + 1, {                                                                                   \
            0, __VA_ARGS__                                                                         \
        }                                                                                          \
    }
#define BIT_1(n, ...) BIT_0(n, __VA_ARGS__), BIT_0(n + 1, 1, __VA_ARGS__)
#define BIT_2(n, ...) BIT_1(n, __VA_ARGS__), BIT_1(n + 1, 2, __VA_ARGS__)
#define BIT_3(n, ...) BIT_2(n, __VA_ARGS__), BIT_2(n + 1, 3, __VA_ARGS__)
#define BIT_4(n, ...) BIT_3(n, __VA_ARGS__), BIT_3(n + 1, 4, __VA_ARGS__)
#define BIT_5(n, ...) BIT_4(n, __VA_ARGS__), BIT_4(n + 1, 5, __VA_ARGS__)
#define BIT_6(n, ...) BIT_5(n, __VA_ARGS__), BIT_5(n + 1, 6, __VA_ARGS__)

static const struct { uint8_t count, numbers[15]; } SET_BITS[256] = {BIT_6(0, 0), BIT_6(1, 7)};

/* Appends the numbers of the set bits of a byte, each added to `base`, without a branch. It writes
 * eight numbers, whatever it appends. */
P2_INLINE int32_t *append_bits(int32_t *end, unsigned bits, int32_t base) {
    for (size_t lane = 0; lane < P2_FAN_OUT; lane += P2_LANES) {
        p2_store_ints(end + lane, p2_load_bytes(SET_BITS[bits].numbers + lane) + base);
    }
    return end + SET_BITS[bits].count;
}

static bool find_nodes(const p2_proxies *proxies, int wanted_level, p2_bounds box,
                       const p2_filter_span *span, p2_int_array *nodes) {
    nodes->count = 0;
    if (!p2_array_push(nodes, 0)) {
        return false;
    }
    size_t first = 0;
    for (int level = proxies->level_count - 1; level > wanted_level; level--) {
        size_t count = nodes->count;
        if (!p2_array_reserve(nodes, count + (count - first + 1) * P2_FAN_OUT)) {
            return false;
        }
        const p2_boxes *row = proxies->nodes.items + proxies->level_start[level];
        int32_t *end = nodes->items + count;
        for (; first < count; first++) {
            int32_t node = nodes->items[first];
            if (!span ||
                p2_spans_may_collide(
                    *span, proxies->spans.items[proxies->level_start[level] + (size_t)node])) {
                end = append_bits(end, overlapping_children(&row[node], box), node * P2_FAN_OUT);
            }
        }
        nodes->count = (size_t)(end - nodes->items);
    }
    nodes->count -= first;
    memmove(nodes->items, nodes->items + first, nodes->count * sizeof *nodes->items);
    return true;
}

P2_INLINE unsigned partners_in_leaf(const p2_proxies *proxies, size_t home, size_t home_lane,
                                    size_t index) {
    p2_bounds box = p2_boxes_get(&proxies->nodes.items[home], home_lane);
    float size = proxies->leaves.items[home].size[home_lane];
    int32_t serial = proxies->leaves.items[home].serial[home_lane];
    const p2_leaf *leaf = &proxies->leaves.items[index];
    unsigned bits = 0;
    for (size_t lane = 0; lane < P2_FAN_OUT; lane += P2_LANES) {
        p2_floats sizes = p2_load(leaf->size + lane);
        p2_ints larger =
            (sizes > size) | ((sizes == size) & (p2_load_ints(leaf->serial + lane) > serial));
        bits |= p2_mask_bits(larger & overlap(&proxies->nodes.items[index], lane, box)) << lane;
    }
    return bits;
}

/* First the leaves near each proxy, and then the proxies in those. Each is one loop whose length is
 * known, since a branch on what was found would be mispredicted half the time. */
static bool find_partners(const p2_proxies *proxies, size_t home, p2_search *search) {
    const p2_boxes *own = &proxies->nodes.items[home];
    const p2_boxes *parents = proxies->nodes.items + proxies->level_start[1];
    size_t parent_count = search->parents.count;
    if (!p2_array_reserve(&search->leaves, (parent_count * P2_FAN_OUT + 1) * P2_FAN_OUT)) {
        return false;
    }
    int32_t *end = search->leaves.items;
    for (size_t lane = 0; lane < P2_FAN_OUT; lane++) {
        p2_bounds box = p2_boxes_get(own, lane);
        for (size_t i = 0; i < parent_count; i++) {
            int32_t parent = search->parents.items[i];
            end = append_bits(end, overlapping_children(&parents[parent], box),
                              p2_candidate(lane, (size_t)parent * P2_FAN_OUT));
        }
    }
    size_t count = search->leaves.count = (size_t)(end - search->leaves.items);
    if (!p2_array_reserve(&search->partners, (count + 1) * P2_FAN_OUT)) {
        return false;
    }
    end = search->partners.items;
    for (size_t i = 0; i < count; i++) {
        size_t lane = p2_candidate_lane(search->leaves.items[i]);
        size_t leaf = p2_candidate_number(search->leaves.items[i]);
        end = append_bits(end, partners_in_leaf(proxies, home, lane, leaf),
                          p2_candidate(lane, leaf * P2_FAN_OUT));
    }
    search->partners.count = (size_t)(end - search->partners.items);
    return true;
}

/* As p2_bounds_overlap, for which it is enough to touch. */
P2_INLINE unsigned touching_parts(const p2_resting_block *block, p2_bounds box) {
    unsigned bits = 0;
    for (size_t lane = 0; lane < P2_FAN_OUT; lane += P2_LANES) {
        lane_boxes parts = load_boxes(&block->boxes, lane);
        bits |= p2_mask_bits((parts.low.x <= box.high.x) & (parts.low.y <= box.high.y) &
                             (parts.high.x >= box.low.x) & (parts.high.y >= box.low.y) &
                             ~(p2_load_ints(block->part + lane) >> 31))
                << lane;
    }
    return bits;
}

static bool find_resting(const p2_proxies *proxies, size_t leaf, float margin, p2_search *search) {
    const p2_vicinity vicinity = proxies->vicinities.items[leaf];
    if (!p2_array_reserve(&search->blocks, vicinity.count + 1)) {
        return false;
    }
    p2_bounds whole = p2_bounds_widen(p2_leaf_bounds(proxies, leaf), margin);
    int32_t *blocks = search->blocks.items;
    size_t count = 0;
    for (uint32_t i = 0; i < vicinity.count; i++) {
        blocks[count] = (int32_t)i;
        count += touching_parts(&vicinity.blocks[i], whole) != 0;
    }
    if (!p2_array_reserve(&search->resting, (count * P2_FAN_OUT + 1) * P2_FAN_OUT)) {
        return false;
    }
    int32_t *end = search->resting.items;
    for (size_t lane = 0; lane < P2_FAN_OUT && count > 0; lane++) {
        p2_bounds box = p2_bounds_widen(p2_boxes_get(&proxies->nodes.items[leaf], lane), margin);
        for (size_t i = 0; i < count; i++) {
            end = append_bits(end, touching_parts(&vicinity.blocks[blocks[i]], box),
                              p2_candidate(lane, (size_t)blocks[i] * P2_FAN_OUT));
        }
    }
    search->resting.count = (size_t)(end - search->resting.items);
    return true;
}

static bool meets_resting(const p2_vicinity *vicinity, p2_bounds box) {
    unsigned bits = 0;
    for (uint32_t i = 0; i < vicinity->count; i++) {
        bits |= touching_parts(&vicinity->blocks[i], box);
    }
    return bits != 0;
}

const p2_proxy_kernels P2_LANES_NAME(p2_proxy_kernels) = {
    place, renew_boxes, find_nodes, find_partners, find_resting, meets_resting};
