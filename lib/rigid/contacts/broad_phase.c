#include "rigid/contacts/broad_phase.h"

#include "rigid/arrays.h"
#include "rigid/contacts/crowds.h"
#include "rigid/contacts/pairing.h"
#include "rigid/contacts/proxy_kernels.h"
#include "rigid/contacts/proxy_table.h"
#include "rigid/solver/hubs.h"

/* In a tiny world a search costs more than many needless pairs. In a large one where anything is
 * fast, there is a search in every step whatever the slack. */
static p2_slack slack_for(const p2_world *world) {
    const size_t tiny_leaf_count = 4;
    const float fast_move = 4;
    if (world->layout.proxies.leaves.count <= tiny_leaf_count) {
        return (p2_slack){.thicknesses = 0.25F, .steps = 8};
    }
    return (p2_slack){.thicknesses = world->layout.cache.longest_move < fast_move ? 0.2F : 0};
}

static void place_bundle(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    p2_bundle *bundle = &world->layout.bundles.items[index];
    bundle->outgrown = world->layout.kernels.proxy->place(
        &world->layout.proxies, bundle->first_leaf, bundle->end_leaf, &world->slots, &world->step);
}

static void renew_bundle_boxes(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    const p2_bundle *bundle = &world->layout.bundles.items[index];
    world->layout.kernels.proxy->renew_boxes(&world->layout.proxies, bundle->first_leaf,
                                             bundle->end_leaf, slack_for(world));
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
    const p2_bundle *bundle = &world->layout.bundles.items[index];
    refit_parents(&world->layout.proxies, 0, bundle->first_leaf, bundle->end_leaf);
}

static void pair_bundle(void *context, size_t index, int worker) {
    p2_world *world = context;
    p2_bundle *bundle = &world->layout.bundles.items[index];
    p2_bundle_check(bundle, p2_pair_bundle(world, bundle, &world->layout.pairing.items[worker]));
}

static bool pair_bundles(p2_world *world) {
    size_t threads = (size_t)p2_pool_size(world->layout.pool);
    if (!p2_world_check(world, p2_array_extend(&world->layout.pairing, threads))) {
        return false;
    }
    world->crowding.pair_count = 0;
    p2_each_bundle(world, pair_bundle);
    for (size_t i = 0; i < world->layout.bundle_count && !world->layout.paired; i++) {
        free(world->layout.bundles.items[i].earlier_pairs);
        world->layout.bundles.items[i].earlier_pairs = NULL;
    }
    return !world->failed;
}

static bool add_resting_proxies(p2_world *world) {
    P2_EACH_BUNDLE (&world->layout, bundle) {
        for (size_t k = 0; bundle->lacks_proxies && k < bundle->piece_pairs.count; k++) {
            p2_pair *pair = &bundle->pairs.items[bundle->piece_pairs.items[k]];
            if (pair->proxy_b == P2_NONE) {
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
    p2_proxies *proxies = &world->layout.proxies;
    world->layout.cache.valid = false;
    p2_each_bundle(world, refit_bundle);
    for (int level = 1; level < proxies->level_count; level++) {
        refit_parents(proxies, level, 0,
                      proxies->level_start[level + 1] - proxies->level_start[level]);
    }
    if (!pair_bundles(world)) {
        return false;
    }
    p2_profile_mark(world->layout.profile, "find pairs", true);
    world->layout.paired =
        p2_world_check(world, add_resting_proxies(world) && p2_hubs_find(&world->layout));
    p2_profile_mark(world->layout.profile, "join pairs", false);
    return world->layout.paired;
}

/* As bodies mingle, leaves spread and overlap more of each other. */
static void check_sorting(p2_world *world) {
    const int64_t tolerated = 64;
    p2_sorting *sorting = &world->layout.sorting;
    int64_t overlaps = p2_leaf_overlaps(world);
    p2_world_check(world, overlaps >= 0);
    if (sorting->best_overlaps == 0 || overlaps < sorting->best_overlaps) {
        sorting->best_overlaps = overlaps;
    }
    sorting->due = overlaps > sorting->best_overlaps + sorting->best_overlaps / 2 + tolerated;
}

bool p2_broad_phase_update(p2_world *world) {
    assert(world->layout.built);
    p2_each_bundle(world, place_bundle);
    bool outgrown = !world->layout.paired;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        outgrown |= bundle->outgrown;
    }
    p2_profile_mark(world->layout.profile, "place shapes", true);
    if (outgrown && p2_each_bundle(world, renew_bundle_boxes) && p2_broad_phase_find_pairs(world)) {
        check_sorting(world);
    }
    return !world->failed;
}
