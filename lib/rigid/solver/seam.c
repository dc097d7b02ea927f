#include "rigid/solver/seam.h"

bool p2_seam_collect(p2_world *world) {
    p2_contact_set *set = &world->seam.contacts;
    size_t count = 0;
    for (size_t i = 0; i < world->bundle_count; i++) {
        world->bundles.items[i].first_seam_pair = count;
        count += world->bundles.items[i].seam_links.count;
    }
    set->links.count = set->lane_pairs.count = 0;
    set->flags = 0;
    if (count == 0) {
        return true;
    }
    if (!p2_array_reserve(&set->links, count) || !p2_array_reserve(&world->seam_pairs, count + 1) ||
        !p2_array_reserve(&world->seam_manifolds, count + 1)) {
        return false;
    }
    set->pairs = world->seam_pairs.items;
    set->manifolds = world->seam_manifolds.items;
    set->blank_pair = (int32_t)count;
    for (size_t i = 0; i < world->bundle_count; i++) {
        const p2_bundle *bundle = &world->bundles.items[i];
        for (size_t k = 0; k < bundle->seam_links.count; k++) {
            p2_link link = bundle->seam_links.items[k];
            size_t place = set->links.count++;
            set->pairs[place] = bundle->pairs.items[link.pair];
            set->manifolds[place] = bundle->manifolds.items[link.pair];
            set->flags |= set->pairs[place].flags;
            link.pair = (int32_t)place;
            set->links.items[place] = link;
        }
    }
    return true;
}

void p2_seam_hand_back(const p2_world *world, p2_bundle *bundle) {
    for (size_t i = 0; i < bundle->seam_links.count; i++) {
        int32_t pair = bundle->seam_links.items[i].pair;
        size_t place = bundle->first_seam_pair + i;
        bundle->pairs.items[pair].impulses = world->seam_pairs.items[place].impulses;
        bundle->manifolds.items[pair] = world->seam_manifolds.items[place];
    }
}
