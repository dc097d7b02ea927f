#include "rigid/contacts/pairing.h"

#include "rigid/contacts/crowds.h"
#include "rigid/contacts/manifold_kernels.h"
#include "rigid/contacts/proxy_kernels.h"
#include "rigid/contacts/proxy_table.h"
#include "rigid/contacts/vicinity.h"
#include "rigid/parts.h"

#include <string.h>

/* For each proxy of a leaf. */
static inline const p2_joined_bodies *joined_in(const p2_proxies *proxies, size_t leaf) {
    static const p2_joined_bodies none[P2_FAN_OUT];
    return proxies->joined.count > 0 ? &proxies->joined.items[leaf * P2_FAN_OUT] : none;
}

static inline bool is_parent_of(const p2_proxies *proxies, int32_t body, const p2_proxy *proxy) {
    return proxy->slot != P2_NONE &&
           proxies->joined.items[proxy - proxies->all.items].parent == body;
}

/* `joined` is a's. */
static inline bool should_collide(const p2_world *world, const p2_proxy *a,
                                  const p2_joined_bodies *joined, const p2_proxy *b) {
    uint32_t flags = a->flags | b->flags;
    bool allowed = (a->body != b->body) & ((flags & (P2_PROXY_DYNAMIC | P2_PAIR_SENSOR)) != 0);
    if (flags & P2_PROXY_FILTERED) {
        allowed &= p2_filters_collide(p2_filter_of(a), p2_filter_of(b));
    }
    bool may_be_joined = joined->bits & p2_joined_bit(b->body);
    if (allowed & may_be_joined) {
        return joined->parent != b->body && !is_parent_of(&world->layout.proxies, a->body, b) &&
               p2_joints_let_collide(world, a->body, b->body);
    }
    return allowed;
}

/* Writes the item whether or not it is wanted, which needs no branch. */
static inline int32_t *append_if(int32_t *end, int32_t item, bool wanted) {
    *end = item;
    return end + wanted;
}

static void filter_partners(const p2_world *world, p2_int_array *partners, size_t leaf) {
    const p2_proxy *proxies = world->layout.proxies.all.items;
    const p2_proxy *owners = proxies + leaf * P2_FAN_OUT;
    const p2_joined_bodies *joined = joined_in(&world->layout.proxies, leaf);
    int32_t *kept = partners->items;
    for (size_t i = 0, count = partners->count; i < count; i++) {
        int32_t candidate = partners->items[i];
        size_t lane = p2_candidate_lane(candidate);
        kept = append_if(kept, candidate,
                         should_collide(world, &owners[lane], &joined[lane],
                                        &proxies[p2_candidate_number(candidate)]));
    }
    partners->count = (size_t)(kept - partners->items);
}

static const p2_pair NO_PAIR = {.touch = P2_NONE};

/* Pairs mostly keep their order, so a long list is searched from the last one found. */
static const p2_pair *search_list(p2_owned_pairs *owned, uint32_t serial) {
    for (int32_t left = owned->count; left > 0; left--) {
        owned->last_found = owned->last_found + 1 < owned->count ? owned->last_found + 1 : 0;
        if (owned->items[owned->last_found].serial_b == serial) {
            return &owned->items[owned->last_found];
        }
    }
    return &NO_PAIR;
}

/* The first of the listed partners that may be this part, or P2_LISTED_PARTNERS. */
static inline int32_t find_listed(const p2_owned_pairs *owned, uint32_t serial) {
    typedef uint16_t eight __attribute__((vector_size(16), aligned(2), may_alias));
    typedef uint64_t two __attribute__((vector_size(16)));
    eight same = (eight)(*(const eight *)owned->partners == (uint16_t)serial);
    two halves = (two)(same & (eight){1, 2, 4, 8, 16, 32, 64, 128});
    /* The product's top field is the sum of all four, in either byte order. */
    uint64_t bits = (halves[0] | halves[1]) * UINT64_C(0x0001000100010001) >> 48;
    return __builtin_ctzll(bits | 1U << P2_LISTED_PARTNERS);
}

/* The pair that a proxy had with this part, or a blank one. */
static inline const p2_pair *earlier_pair(p2_owned_pairs *owned, uint32_t serial) {
    int32_t index = find_listed(owned, serial);
    /* From a table, since the compiler would branch. */
    const p2_pair *const starts[2] = {&NO_PAIR, owned->items};
    int32_t is_held = index < owned->count;
    const p2_pair *pair = starts[is_held] + (index & -is_held);
    return (is_held & (pair->serial_b != serial)) ? search_list(owned, serial) : pair;
}

static inline void make_pair(p2_pair *pair, const p2_proxies *proxies, size_t proxy_a,
                             const p2_proxy *b, int32_t proxy_b) {
    const p2_proxy *a = &proxies->all.items[proxy_a];
    const p2_pair *earlier = earlier_pair(&proxies->owned.items[proxy_a], b->serial);
    *pair = (p2_pair){.impulses = earlier->impulses,
                      .surface = p2_mix_surfaces(a->surface, a->radius, b->surface, b->radius),
                      .proxy_a = (int32_t)proxy_a,
                      .proxy_b = proxy_b,
                      .slot_a = a->slot,
                      .slot_b = b->slot,
                      .part_b = b->part,
                      .serial_b = b->serial,
                      .flags = (a->flags & ~(uint32_t)P2_PROXY_PIECE) | b->flags |
                               (earlier->flags & P2_PAIR_LASTING),
                      .touch = earlier->touch};
}

/* For the proxies of a leaf in these lanes. Returns the first candidate that is left. */
static const int32_t *pair_with_awake(const p2_world *world, p2_bundle *bundle, size_t leaf,
                                      const p2_int_array *partners, const int32_t *candidate,
                                      size_t end_lane) {
    const p2_proxies *proxies = &world->layout.proxies;
    const int32_t *end = partners->items + partners->count;
    p2_pair *pair = bundle->pairs.items + bundle->pairs.count;
    for (; candidate < end && p2_candidate_lane(*candidate) < end_lane; candidate++) {
        size_t a = leaf * P2_FAN_OUT + p2_candidate_lane(*candidate);
        size_t b = p2_candidate_number(*candidate);
        make_pair(pair++, proxies, a, &proxies->all.items[b], (int32_t)b);
    }
    bundle->pairs.count = (size_t)(pair - bundle->pairs.items);
    return candidate;
}

static void pair_with_resting(const p2_world *world, p2_bundle *bundle, size_t leaf,
                              int32_t candidate) {
    const p2_proxies *proxies = &world->layout.proxies;
    size_t number = p2_candidate_number(candidate);
    p2_resting_block *block = &proxies->vicinities.items[leaf].blocks[number / P2_FAN_OUT];
    int32_t part = block->part[number % P2_FAN_OUT];
    int32_t *b = &block->proxy[number % P2_FAN_OUT];
    *b = *b == P2_NONE ? p2_proxies_find_resting(world, part) : *b;
    p2_proxy unlisted;
    const p2_proxy *other = &unlisted;
    if (*b == P2_NONE) {
        unlisted = p2_proxy_of(world, part);
    } else {
        other = &proxies->all.items[*b];
    }
    size_t a = leaf * P2_FAN_OUT + p2_candidate_lane(candidate);
    const p2_proxy *owner = &proxies->all.items[a];
    const p2_joined_bodies *joined = &joined_in(proxies, leaf)[p2_candidate_lane(candidate)];
    if (owner->part != P2_NONE && should_collide(world, owner, joined, other)) {
        make_pair(&bundle->pairs.items[bundle->pairs.count++], proxies, a, other, *b);
        bundle->lacks_proxies |= *b == P2_NONE;
    }
}

static bool find_candidates(const p2_world *world, p2_bundle *bundle, size_t leaf,
                            p2_search *search) {
    const p2_proxies *proxies = &world->layout.proxies;
    const p2_proxy_kernels *kernels = world->layout.kernels.proxy;
    const p2_filter_span *span = p2_uses_spans(world) ? &proxies->spans.items[leaf] : NULL;
    p2_bounds box = p2_leaf_bounds(proxies, leaf);
    float margin = p2_contact_margin(world->step.slop);
    if (!kernels->find_nodes(proxies, 1, box, span, &search->parents) ||
        !kernels->find_partners(proxies, leaf, search)) {
        return false;
    }
    for (size_t i = 0; i < search->partners.count; i++) {
        __builtin_prefetch(&proxies->all.items[p2_candidate_number(search->partners.items[i])]);
    }
    return p2_vicinity_cover(world, bundle, leaf, p2_bounds_widen(box, margin)) &&
           kernels->find_resting(proxies, leaf, margin, search);
}

/* Each proxy's pairs come together: those with awake parts, and then those with resting ones. */
static bool pair_leaf(const p2_world *world, p2_bundle *bundle, size_t leaf, p2_search *search) {
    if (!p2_array_reserve(&bundle->pairs, bundle->pairs.count + search->partners.count +
                                              search->resting.count + 1)) {
        return false;
    }
    bundle->leaf_overlaps += search->leaves.count + P2_FAN_OUT * search->parents.count;
    filter_partners(world, &search->partners, leaf);
    const int32_t *awake = search->partners.items;
    for (size_t i = 0; i < search->resting.count; i++) {
        int32_t resting = search->resting.items[i];
        awake = pair_with_awake(world, bundle, leaf, &search->partners, awake,
                                p2_candidate_lane(resting) + 1);
        pair_with_resting(world, bundle, leaf, resting);
    }
    pair_with_awake(world, bundle, leaf, &search->partners, awake, P2_FAN_OUT);
    return true;
}

/* Most lists are short or empty, so they are written to scratch, and then given the room that they
 * need. This repeats the last item up to a whole multiple. */
static bool keep_list(p2_int_array *list, const int32_t *start, const int32_t *end,
                      size_t multiple) {
    list->count = 0;
    if (end == start) {
        return true;
    }
    size_t count = (size_t)(end - start);
    if (!p2_array_resize(list, p2_round_up(count, multiple))) {
        return false;
    }
    memcpy(list->items, start, count * sizeof *start);
    for (; count < list->count; count++) {
        list->items[count] = end[-1];
    }
    return true;
}

static bool list_by_kind(p2_bundle *bundle, size_t width, p2_int_array *scratch) {
    const size_t room = bundle->pairs.count + 1;
    if (!p2_array_reserve(scratch, 4 * room)) {
        return false;
    }
    int32_t *const start = scratch->items;
    int32_t *round = start;
    int32_t *polygon = start + room;
    int32_t *piece = start + 2 * room;
    int32_t *special = start + 3 * room;
    for (int32_t i = 0, count = (int32_t)bundle->pairs.count; i < count; i++) {
        uint32_t flags = bundle->pairs.items[i].flags;
        round = append_if(round, i, flags & P2_PAIR_ROUND);
        polygon = append_if(polygon, i, !(flags & P2_PAIR_ROUND));
        piece = append_if(piece, i, flags & P2_PROXY_PIECE);
        special = append_if(special, i, flags & (P2_PAIR_SENSOR | P2_PAIR_ONE_SIDED));
    }
    return keep_list(&bundle->round_pairs, start, round, width) &&
           keep_list(&bundle->polygon_pairs, start + room, polygon, width) &&
           keep_list(&bundle->piece_pairs, start + 2 * room, piece, 1) &&
           keep_list(&bundle->special_pairs, start + 3 * room, special, 1);
}

/* Tells each proxy where its pairs are, for the next search's warm starts. */
static void hand_to_owners(const p2_world *world, const p2_bundle *bundle) {
    p2_owned_pairs *lists = world->layout.proxies.owned.items;
    for (size_t i = bundle->first_leaf * P2_FAN_OUT; i < bundle->end_leaf * P2_FAN_OUT; i++) {
        lists[i].count = 0;
    }
    int32_t previous = P2_NONE;
    int32_t place = 0;
    const p2_pair *end = bundle->pairs.items + bundle->pairs.count;
    for (p2_pair *pair = bundle->pairs.items; pair < end; pair++) {
        p2_owned_pairs *owned = &lists[pair->proxy_a];
        place = (place + 1) & -(pair->proxy_a == previous);
        previous = pair->proxy_a;
        owned->items = pair - place;
        owned->count = place + 1;
        if (place < P2_LISTED_PARTNERS) {
            owned->partners[place] = (uint16_t)pair->serial_b;
        }
    }
}

static bool count_by_body(const p2_world *world, p2_bundle *bundle, p2_int_array *scratch) {
    if (!p2_array_reserve(scratch, bundle->pairs.count + 1)) {
        return false;
    }
    int32_t *counts = world->slots.hub;
    int32_t *foreign = scratch->items;
    const size_t first = bundle->first_slot;
    memset(counts + first, 0, (p2_end_of_bodies(&world->layout, bundle) - first) * sizeof *counts);
    const p2_pair *end = bundle->pairs.items + bundle->pairs.count;
    for (const p2_pair *pair = bundle->pairs.items; pair < end; pair++) {
        bool within = p2_bundle_holds(bundle, pair->slot_b);
        counts[pair->slot_a]++;
        counts[within ? pair->slot_b : pair->slot_a] += within;
        foreign = append_if(foreign, pair->slot_b, !within & (pair->slot_b != P2_NONE));
    }
    return keep_list(&bundle->foreign_slots, scratch->items, foreign, 1);
}

/* The search keeps a leaf ahead, so that the partners' proxies have time to reach the cache. */
static bool pair_leaves(p2_world *world, p2_bundle *bundle, p2_search searches[2]) {
    bool succeeded =
        find_candidates(world, bundle, bundle->first_leaf, &searches[bundle->first_leaf % 2]);
    for (size_t leaf = bundle->first_leaf; leaf < bundle->end_leaf && succeeded; leaf++) {
        size_t next = leaf + 1;
        size_t first = bundle->pairs.count;
        succeeded = (next == bundle->end_leaf ||
                     find_candidates(world, bundle, next, &searches[next % 2])) &&
                    pair_leaf(world, bundle, leaf, &searches[leaf % 2]) &&
                    p2_count_crowded_pairs(&world->crowding, bundle->pairs.items + first,
                                           bundle->pairs.count - first);
    }
    return succeeded;
}

/* The pairs are made in `spare`, since their warm starts come from the old ones. */
static bool make_pairs(p2_world *world, p2_bundle *bundle, p2_pairing_scratch *scratch) {
    p2_pair_array *spare = &scratch->spare;
    p2_pair_array earlier = bundle->pairs;
    bundle->pairs = *spare;
    bundle->pairs.count = bundle->leaf_overlaps = 0;
    bundle->lacks_proxies = false;
    bool succeeded = pair_leaves(world, bundle, scratch->searches);
    /* After a new layout, other bundles still read the old pairs. */
    *spare = world->layout.paired ? earlier : (p2_pair_array){0};
    bundle->earlier_pairs = world->layout.paired ? NULL : earlier.items;
    return succeeded && p2_array_reserve(spare, bundle->pairs.count + bundle->pairs.count / 8);
}

bool p2_pair_bundle(p2_world *world, p2_bundle *bundle, p2_pairing_scratch *scratch) {
    if (!make_pairs(world, bundle, scratch)) {
        return false;
    }
    hand_to_owners(world, bundle);
    return p2_array_reserve(&bundle->manifolds, bundle->pairs.count + 1) &&
           list_by_kind(bundle, world->layout.kernels.manifold->width, &scratch->lists) &&
           count_by_body(world, bundle, &scratch->lists);
}
