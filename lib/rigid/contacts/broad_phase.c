#include "rigid/contacts/broad_phase.h"

#include "rigid/contacts/proxy_kernels.h"
#include "rigid/contacts/proxy_table.h"
#include "rigid/parts.h"
#include "rigid/solver/hubs.h"

/* In a tiny world a search costs more than many needless pairs. */
static p2_slack slack_for(const p2_world *world) {
    const size_t tiny_leaf_count = 4;
    return world->proxies.leaves.count <= tiny_leaf_count ? (p2_slack){1, 4} : (p2_slack){0.1F, 0};
}

static void place_bundle(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    p2_bundle *bundle = &world->bundles.items[index];
    bundle->outgrown = world->proxy_kernels->place(&world->proxies, bundle->first_leaf,
                                                   bundle->end_leaf, &world->slots, &world->terms);
}

static void renew_bundle_boxes(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    const p2_bundle *bundle = &world->bundles.items[index];
    world->proxy_kernels->renew_boxes(&world->proxies, bundle->first_leaf, bundle->end_leaf,
                                      slack_for(world));
}

static void refit_parents(p2_proxies *proxies, int level, size_t first, size_t end) {
    const p2_boxes *children = proxies->nodes.items + proxies->level_start[level];
    p2_boxes *parents = proxies->nodes.items + proxies->level_start[level + 1];
    for (size_t i = first; i < end && level + 1 < proxies->level_count; i++) {
        p2_boxes_set(&parents[i / P2_FAN_OUT], i % P2_FAN_OUT, p2_boxes_union(&children[i]));
    }
}

static void refit_bundle(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    const p2_bundle *bundle = &world->bundles.items[index];
    refit_parents(&world->proxies, 0, bundle->first_leaf, bundle->end_leaf);
}

static inline bool may_meet(const p2_world *world, const p2_proxy *a, const p2_proxy *b) {
    return a->body != b->body && ((a->flags | b->flags) & P2_PROXY_DYNAMIC) &&
           p2_filters_collide(a->filter, b->filter) && b->part != P2_NONE &&
           (!(a->flags & b->flags & P2_PROXY_JOINTED) ||
            p2_joints_let_collide(world, a->body, b->body));
}

/* There must be room for the pair, in every list. */
static inline void add_pair(p2_bundle *bundle, const p2_proxy *a, int32_t proxy_a,
                            const p2_proxy *b, int32_t proxy_b) {
    static const p2_pair fresh = {.touch = P2_NONE};
    const p2_pair *earlier = &fresh;
    for (int32_t i = 0; i < a->pair_count; i++) {
        earlier = a->pairs[i].serial_b == b->serial ? &a->pairs[i] : earlier;
    }
    int32_t index = (int32_t)bundle->pairs.count++;
    uint32_t flags = a->flags | b->flags;
    bundle->pairs.items[index] =
        (p2_pair){.impulses = earlier->impulses,
                  .surface = p2_mix_surfaces(a->surface, a->radius, b->surface, b->radius),
                  .proxy_a = proxy_a,
                  .proxy_b = proxy_b,
                  .slot_a = a->slot,
                  .slot_b = b->slot,
                  .part_b = b->part,
                  .serial_b = b->serial,
                  .flags = flags,
                  .touch = earlier->touch};
    p2_int_array *kind = flags & P2_PAIR_ROUND ? &bundle->round_pairs : &bundle->polygon_pairs;
    kind->items[kind->count++] = index;
    if (b->flags & P2_PROXY_PIECE) {
        bundle->piece_pairs.items[bundle->piece_pairs.count++] = index;
    }
    if (flags & (P2_PAIR_SENSOR | P2_PAIR_ONE_SIDED)) {
        bundle->special_pairs.items[bundle->special_pairs.count++] = index;
    }
}

static bool reserve_pairs(p2_bundle *bundle, size_t more) {
    size_t wanted = bundle->pairs.count + more + P2_MAX_LANES;
    return p2_array_reserve(&bundle->pairs, wanted) &&
           p2_array_reserve(&bundle->round_pairs, wanted) &&
           p2_array_reserve(&bundle->polygon_pairs, wanted) &&
           p2_array_reserve(&bundle->piece_pairs, wanted) &&
           p2_array_reserve(&bundle->special_pairs, wanted);
}

static void pair_with_resting(const p2_world *world, p2_bundle *bundle, size_t index) {
    const p2_proxies *proxies = &world->proxies;
    const p2_proxy *owner = &proxies->all.items[index];
    p2_bounds box =
        p2_bounds_widen(p2_boxes_get(&proxies->nodes.items[index / P2_FAN_OUT], index % P2_FAN_OUT),
                        P2_CONTACT_MARGIN / 2 * world->terms.slop);
    for (size_t i = 0; i < bundle->found.keys.count; i++) {
        int32_t part = p2_found_part(&bundle->found, i);
        if (!p2_bounds_overlap(box, p2_part_at(world, part)->bounds)) {
            continue;
        }
        p2_proxy other = p2_proxy_of(world, part);
        if (may_meet(world, owner, &other)) {
            add_pair(bundle, owner, (int32_t)index, &other, P2_NONE);
        }
    }
}

static bool pair_proxy(p2_world *world, p2_bundle *bundle, size_t index) {
    p2_proxies *proxies = &world->proxies;
    p2_proxy *owner = &proxies->all.items[index];
    size_t count = world->proxy_kernels->find_partners(proxies, index, &bundle->near_leaves,
                                                       bundle->candidates.items);
    if (!reserve_pairs(bundle, count + bundle->found.keys.count)) {
        return false;
    }
    size_t first = bundle->pairs.count;
    for (size_t i = 0; i < count; i++) {
        int32_t partner = bundle->candidates.items[i];
        const p2_proxy *other = &proxies->all.items[partner];
        if (may_meet(world, owner, other)) {
            add_pair(bundle, owner, (int32_t)index, other, partner);
        }
    }
    pair_with_resting(world, bundle, index);
    owner->pair_count = (int32_t)(bundle->pairs.count - first);
    return true;
}

static bool pair_leaf(p2_world *world, p2_bundle *bundle, size_t leaf) {
    const p2_proxies *proxies = &world->proxies;
    p2_bounds box = p2_boxes_union(&proxies->nodes.items[leaf]);
    p2_bounds wider = p2_bounds_widen(box, P2_CONTACT_MARGIN / 2 * world->terms.slop);
    if (!world->proxy_kernels->find_leaves(proxies, box, &bundle->near_leaves) ||
        !p2_array_reserve(&bundle->candidates, bundle->near_leaves.count * P2_FAN_OUT) ||
        !p2_find_resting_parts(world, P2_FIND_STATIC | P2_FIND_SLEEPING, wider, &bundle->found)) {
        return false;
    }
    bundle->leaf_overlaps += bundle->near_leaves.count;
    for (size_t index = leaf * P2_FAN_OUT; index < (leaf + 1) * P2_FAN_OUT; index++) {
        if (proxies->all.items[index].part != P2_NONE && !pair_proxy(world, bundle, index)) {
            return false;
        }
    }
    return true;
}

static void pad_by_repeating(p2_int_array *pairs) {
    for (; pairs->count % P2_MAX_LANES != 0; pairs->count++) {
        pairs->items[pairs->count] = pairs->items[pairs->count - 1];
    }
}

static bool pair_leaves(p2_world *world, p2_bundle *bundle) {
    for (size_t leaf = bundle->first_leaf; leaf < bundle->end_leaf; leaf++) {
        if (!pair_leaf(world, bundle, leaf)) {
            return false;
        }
    }
    size_t count = bundle->pairs.count;
    if (!reserve_pairs(bundle, 0) || !p2_array_reserve(&bundle->manifolds, count + 1)) {
        return false;
    }
    pad_by_repeating(&bundle->round_pairs);
    pad_by_repeating(&bundle->polygon_pairs);
    const p2_pair *next = bundle->pairs.items;
    for (size_t i = bundle->first_leaf * P2_FAN_OUT; i < bundle->end_leaf * P2_FAN_OUT; i++) {
        p2_proxy *proxy = &world->proxies.all.items[i];
        proxy->pairs = next;
        next += proxy->pair_count;
    }
    return true;
}

static void pair_bundle(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    p2_bundle *bundle = &world->bundles.items[index];
    p2_pair_array spare = bundle->earlier_pairs;
    bundle->earlier_pairs = bundle->pairs;
    bundle->pairs = spare;
    bundle->pairs.count = bundle->round_pairs.count = bundle->polygon_pairs.count = 0;
    bundle->piece_pairs.count = bundle->special_pairs.count = bundle->leaf_overlaps = 0;
    p2_bundle_check(bundle, pair_leaves(world, bundle));
}

static bool add_resting_proxies(p2_world *world) {
    p2_proxies_drop_resting(&world->proxies);
    for (size_t i = 0; i < world->bundle_count; i++) {
        p2_bundle *bundle = &world->bundles.items[i];
        for (size_t k = 0; k < bundle->piece_pairs.count; k++) {
            p2_pair *pair = &bundle->pairs.items[bundle->piece_pairs.items[k]];
            if (pair->slot_b == P2_NONE) {
                pair->proxy_b = p2_proxies_add_resting(world, pair->part_b);
            }
            if (pair->proxy_b == P2_NONE) {
                return false;
            }
        }
    }
    return true;
}

bool p2_broad_phase_find_pairs(p2_world *world) {
    p2_proxies *proxies = &world->proxies;
    world->keeping.kept = false;
    p2_each_bundle(world, refit_bundle);
    for (int level = 1; level < proxies->level_count; level++) {
        refit_parents(proxies, level, 0,
                      proxies->level_start[level + 1] - proxies->level_start[level]);
    }
    if (!p2_each_bundle(world, pair_bundle)) {
        return false;
    }
    p2_profile_mark(world->profile, "find pairs", true);
    world->paired = p2_world_check(world, add_resting_proxies(world) && p2_hubs_nominate(world));
    p2_profile_mark(world->profile, "join pairs", false);
    return world->paired;
}

/* As bodies mingle, leaves spread and overlap more of each other. */
static void judge_sorting(p2_world *world) {
    const int64_t tolerated = 16;
    p2_sorting *sorting = &world->sorting;
    int64_t overlaps = 0;
    for (size_t i = 0; i < world->bundle_count; i++) {
        overlaps += (int64_t)world->bundles.items[i].leaf_overlaps;
    }
    if (sorting->best_overlaps == 0 || overlaps < sorting->best_overlaps) {
        sorting->best_overlaps = overlaps;
    }
    sorting->due = overlaps > sorting->best_overlaps + sorting->best_overlaps / 2 + tolerated;
}

bool p2_broad_phase_update(p2_world *world) {
    p2_each_bundle(world, place_bundle);
    bool outgrown = !world->paired;
    for (size_t i = 0; i < world->bundle_count; i++) {
        outgrown |= world->bundles.items[i].outgrown;
    }
    p2_profile_mark(world->profile, "place shapes", true);
    if (outgrown && p2_each_bundle(world, renew_bundle_boxes) && p2_broad_phase_find_pairs(world)) {
        judge_sorting(world);
    }
    return !world->failed;
}
