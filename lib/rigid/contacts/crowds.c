#include "rigid/contacts/crowds.h"

#include "geometry/overlap_count.h"

enum {
    LOWEST_SPANNED_LEVEL = 2, /* whose nodes have 512 proxies */
    CROWDED_PAIRS_OF_A_PART = 64,
    SPARSE_OVERLAPS_OF_A_PART = 128 /* a search that meets fewer is quicker than counting them */
};

p2_filter_span p2_span_of_leaf(const p2_proxies *proxies, size_t leaf) {
    p2_filter_span span = P2_NO_FILTERS;
    for (size_t i = leaf * P2_FAN_OUT; i < (leaf + 1) * P2_FAN_OUT; i++) {
        if (proxies->all.items[i].part != P2_NONE) {
            span = p2_span_union(span, p2_span_of(p2_filter_of(&proxies->all.items[i])));
        }
    }
    return span;
}

static p2_filter_span span_branch(p2_proxies *proxies, int level, size_t node) {
    size_t place = proxies->level_start[level] + node;
    if (place >= proxies->level_start[level + 1]) {
        return P2_NO_FILTERS;
    }
    p2_filter_span span = level == 0 ? p2_span_of_leaf(proxies, node) : P2_NO_FILTERS;
    for (size_t i = 0; level > 0 && i < P2_FAN_OUT; i++) {
        span = p2_span_union(span, span_branch(proxies, level - 1, node * P2_FAN_OUT + i));
    }
    return proxies->spans.items[place] = span;
}

bool p2_span_filters(p2_world *world) {
    p2_proxies *proxies = &world->layout.proxies;
    proxies->spans.count = 0;
    if (world->aloof_count == 0 || proxies->level_count <= LOWEST_SPANNED_LEVEL + 1) {
        return true;
    }
    if (!p2_array_resize(&proxies->spans, proxies->nodes.count)) {
        return false;
    }
    span_branch(proxies, proxies->level_count - 1, 0);
    return true;
}

static bool list_boxes(const p2_proxies *proxies, int level, p2_box_array *boxes) {
    const p2_boxes *nodes = proxies->nodes.items + proxies->level_start[level];
    size_t count = (proxies->level_start[level + 1] - proxies->level_start[level]) * P2_FAN_OUT;
    if (!p2_array_resize(boxes, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        boxes->items[i] = p2_boxes_get(&nodes[i / P2_FAN_OUT], i % P2_FAN_OUT);
    }
    return true;
}

/* What pair_leaf would have counted, had no branch been passed over. -1 without memory. */
static int64_t count_all_overlaps(const p2_proxies *proxies) {
    p2_box_array parts = {0};
    p2_box_array leaves = {0};
    p2_box_array parents = {0};
    bool listed = list_boxes(proxies, 0, &parts) && list_boxes(proxies, 1, &leaves) &&
                  list_boxes(proxies, 2, &parents);
    int64_t of_parts = listed ? p2_count_overlaps(&parts, &leaves) : -1;
    int64_t of_leaves = listed ? p2_count_overlaps(&leaves, &parents) : -1;
    p2_array_free(&parts);
    p2_array_free(&leaves);
    p2_array_free(&parents);
    return of_parts < 0 || of_leaves < 0 ? -1 : of_parts + P2_FAN_OUT * of_leaves;
}

/* The count decides when slots are sorted, and so the order of solving. The classic solver keeps
 * its bits, so its count must not depend on what was passed over. */
int64_t p2_leaf_overlaps(p2_world *world) {
    const p2_proxies *proxies = &world->layout.proxies;
    int64_t overlaps = 0;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        overlaps += (int64_t)bundle->leaf_overlaps;
    }
    if (world->step.classic && proxies->spans.count > 0) {
        overlaps = p2_uses_spans(world) ? count_all_overlaps(proxies) : overlaps;
        world->crowding.is_sparse =
            overlaps < SPARSE_OVERLAPS_OF_A_PART * P2_FAN_OUT * (int64_t)proxies->leaves.count;
    }
    return overlaps;
}

static bool count_pairs(p2_crowding *crowding, int32_t part, size_t count) {
    if ((double)(atomic_fetch_add(&crowding->pair_count, count) + count) <= crowding->limit) {
        return true;
    }
    atomic_store(&crowding->part, part);
    return false;
}

bool p2_count_crowded_pairs(p2_crowding *crowding, const p2_pair *pairs, size_t count) {
    return count <= (size_t)P2_FAN_OUT * CROWDED_PAIRS_OF_A_PART ||
           count_pairs(crowding, pairs[count / 2].part_b, count);
}

bool p2_count_pairs_of_part(p2_crowding *crowding, int32_t part, size_t count) {
    return count <= CROWDED_PAIRS_OF_A_PART || count_pairs(crowding, part, count);
}

void p2_world_limit_crowding(p2_world *world, double pair_count) {
    world->crowding.limit = pair_count;
}

int32_t p2_world_crowded_body(const p2_world *world) {
    int32_t part = world->crowding.part;
    return part == P2_NONE ? P2_NONE : p2_part_at(world, part)->body;
}
