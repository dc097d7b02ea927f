#include "rigid/contacts/flat_impacts.h"

typedef struct point {
    float gap, arm_a, arm_b;
} point;

static bool may_bounce(const p2_pair *pair, const p2_manifold *manifold) {
    return (pair->flags & (P2_PAIR_BOUNCY | P2_PAIR_ASLEEP)) == P2_PAIR_BOUNCY &&
           p2_manifold_is_live(manifold) && pair->impulses.normal[0] == 0 &&
           pair->impulses.normal[1] == 0;
}

static bool is_level_with(const p2_manifold *lead, const p2_manifold *other, float tolerance) {
    return p2_dot(lead->normal, other->normal) > P2_SAME_DIRECTION &&
           fabsf(p2_min_gap(lead) - p2_min_gap(other)) < tolerance;
}

/* Arms shrink along the tangent, so the first point has the greater. */
static void widen(point ends[2], const p2_manifold *manifold, float greatest_gap) {
    for (int i = 0; i < 2; i++) {
        point own = {manifold->gap[i], manifold->arm_a[i], manifold->arm_b[i]};
        if (own.gap < greatest_gap) {
            ends[0] = own.arm_a > ends[0].arm_a ? own : ends[0];
            ends[1] = own.arm_a < ends[1].arm_a ? own : ends[1];
        }
    }
}

static void set_points(p2_manifold *manifold, const point ends[2]) {
    for (int i = 0; i < 2; i++) {
        manifold->gap[i] = ends[i].gap;
        manifold->arm_a[i] = ends[i].arm_a;
        manifold->arm_b[i] = ends[i].arm_b;
    }
}

/* The pairs are all between the same two bodies. */
static void join_level_ones(p2_manifold *manifolds, uint64_t *keys, size_t count, float tolerance) {
    while (count > 1) {
        p2_manifold lead = manifolds[(uint32_t)keys[0]];
        point ends[2] = {{.arm_a = -INFINITY}, {.arm_a = INFINITY}};
        size_t level_count = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t key = keys[i];
            if (i == 0 || is_level_with(&lead, &manifolds[(uint32_t)key], tolerance)) {
                widen(ends, &manifolds[(uint32_t)key], p2_min_gap(&lead) + tolerance);
                keys[i] = keys[level_count];
                keys[level_count++] = key;
            }
        }
        for (size_t i = 0; i < level_count && level_count > 1 && ends[0].arm_a > ends[1].arm_a;
             i++) {
            set_points(&manifolds[(uint32_t)keys[i]], ends);
        }
        keys += level_count;
        count -= level_count;
    }
}

void p2_merge_flat_impacts(const p2_layout *layout, p2_bundle *bundle) {
    const p2_pair *pairs = bundle->pairs.items;
    p2_key_array *keys = &bundle->found.keys;
    keys->count = 0;
    for (size_t i = 0; i < bundle->piece_pairs.count; i++) {
        uint32_t index = (uint32_t)bundle->piece_pairs.items[i];
        if (may_bounce(&pairs[index], &bundle->manifolds.items[index])) {
            uint64_t key = p2_key(pairs[index].slot_a, index);
            p2_bundle_check(bundle, p2_array_push(keys, key));
        }
    }
    p2_sort_keys(keys);
    for (size_t first = 0, end = 0; first < keys->count; first = end) {
        const p2_pair *lead = &pairs[(uint32_t)keys->items[first]];
        while (end < keys->count && pairs[(uint32_t)keys->items[end]].slot_a == lead->slot_a &&
               pairs[(uint32_t)keys->items[end]].slot_b == lead->slot_b) {
            end++;
        }
        join_level_ones(bundle->manifolds.items, keys->items + first, end - first,
                        p2_level_tolerance(layout->step->slop));
    }
}
