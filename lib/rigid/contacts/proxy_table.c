#include "rigid/contacts/proxy_table.h"

#include "base/hash.h"
#include "rigid/contacts/crowds.h"
#include "rigid/motion.h"
#include "rigid/parts.h"

enum {
    RECENT_OUTLINES = 8,
    /* A bundle's corners start on a cache line, so that a box's four do not straddle two. */
    CORNERS_IN_A_LINE = 4
};

/* Any two such filters collide. */
static bool is_plain(p2_filter filter) {
    return filter.category != 0 && filter.mask == UINT64_MAX && filter.group == 0;
}

p2_proxy p2_proxy_of(const p2_world *world, int32_t part) {
    const p2_part *record = p2_part_at(world, part);
    const p2_material *material = p2_part_material(world, record);
    const p2_body *body = p2_body_at(world, record->body);
    bool dynamic = p2_is_dynamic(body);
    return (p2_proxy){.category = material->filter.category,
                      .mask = material->filter.mask,
                      .group = material->filter.group,
                      .surface = p2_surface_of(material),
                      .part = part,
                      .fixture = record->fixture,
                      .body = record->body,
                      .slot = body->slot,
                      .serial = record->serial,
                      .flags =
                          (material->sensor ? P2_PAIR_SENSOR : 0U) |
                          (p2_part_is_one_sided(world, record) ? P2_PAIR_ONE_SIDED : 0U) |
                          (dynamic && body->slot == P2_NONE ? P2_PAIR_ASLEEP : 0U) |
                          (material->restitution > 0 ? P2_PAIR_BOUNCY : 0U) |
                          (material->restitution >= 0.5F ? P2_PAIR_ELASTIC : 0U) |
                          (material->rolling_resistance > 0 ? P2_PAIR_ROLLING : 0U) |
                          (record->convex->count == 1 ? P2_PAIR_ROUND : 0U) |
                          (body->slot == P2_NONE || body->part_count > 1 ? P2_PROXY_PIECE : 0U) |
                          (is_plain(material->filter) ? 0U : P2_PROXY_FILTERED) |
                          (dynamic ? P2_PROXY_DYNAMIC : 0U),
                      .radius = record->convex->radius};
}

/* Kernels read as many corners of every part as the largest beside it has. */
static bool resize_corners(p2_proxies *proxies, size_t count) {
    return p2_array_reserve(&proxies->corners, count + P2_MAX_CONVEX_VERTICES) &&
           p2_array_resize(&proxies->corners, count);
}

static int32_t pack_corners(size_t first, int32_t count) {
    return (int32_t)(first << P2_CORNER_BITS) | (count - 1);
}

static p2_corner local_corner(const p2_convex *convex, int32_t i, p2_vec2 local_center) {
    return (p2_corner){p2_sub(convex->vertices[i], local_center), convex->normals[i]};
}

static void set_padding(p2_world *world, const p2_bundle *bundle, size_t index) {
    p2_leaf *leaf = &world->layout.proxies.leaves.items[index / P2_FAN_OUT];
    size_t lane = index % P2_FAN_OUT;
    world->layout.proxies.all.items[index] = (p2_proxy){.part = P2_NONE};
    leaf->size[lane] = leaf->radius[lane] = leaf->thickness[lane] = 0;
    leaf->serial[lane] = 0;
    leaf->slot[lane] = bundle->constraints.idle_slot;
    leaf->corners[lane] = pack_corners(bundle->first_corner, 1);
    leaf->first_local[lane] = (int32_t)bundle->first_corner;
    leaf->max_sweep[lane] = -1;
}

/* The local corners that a bundle has stored last. Room that sharing saves is never touched. */
typedef struct outline_cache {
    struct {
        const p2_convex *convex;
        p2_vec2 local_center;
        int32_t first;
    } recent[RECENT_OUTLINES];
    size_t stored_count, end;
} outline_cache;

static int32_t share_local_corners(p2_proxies *proxies, outline_cache *cache,
                                   const p2_convex *convex, p2_vec2 center) {
    for (size_t i = 0; i < RECENT_OUTLINES; i++) {
        p2_vec2 known = cache->recent[i].local_center;
        if (cache->recent[i].convex == convex &&
            p2_float_pair_bits(known.x, known.y) == p2_float_pair_bits(center.x, center.y)) {
            return cache->recent[i].first;
        }
    }
    size_t place = cache->stored_count++ % RECENT_OUTLINES;
    cache->recent[place].convex = convex;
    cache->recent[place].local_center = center;
    cache->recent[place].first = (int32_t)cache->end;
    for (int32_t i = 0; i < convex->count; i++) {
        proxies->local_corners.items[cache->end++] = local_corner(convex, i, center);
    }
    return cache->recent[place].first;
}

static p2_owned_pairs pairs_owned_by(const p2_part *part) {
    p2_owned_pairs owned = {.items = part->pairs, .count = part->pair_count};
    for (int32_t i = 0; i < owned.count && i < P2_LISTED_PARTNERS; i++) {
        owned.partners[i] = (uint16_t)owned.items[i].serial_b;
    }
    return owned;
}

static void set_proxy(p2_world *world, size_t index, int32_t part, size_t first_corner,
                      p2_joined_bodies joined, outline_cache *outlines) {
    p2_leaf *leaf = &world->layout.proxies.leaves.items[index / P2_FAN_OUT];
    size_t lane = index % P2_FAN_OUT;
    const p2_part *record = p2_part_at(world, part);
    const p2_body *body = p2_body_at(world, record->body);
    float thickness = p2_max(p2_part_thickness(record), world->step.slop);
    world->layout.proxies.all.items[index] = p2_proxy_of(world, part);
    if (world->layout.proxies.joined.count > 0) {
        world->layout.proxies.joined.items[index] = joined;
    }
    world->layout.proxies.owned.items[index] = pairs_owned_by(record);
    leaf->size[lane] = p2_part_size(record);
    leaf->serial[lane] = (int32_t)(record->serial & INT32_MAX);
    leaf->slot[lane] = body->slot;
    leaf->corners[lane] = pack_corners(first_corner, record->convex->count);
    leaf->radius[lane] = record->convex->radius;
    leaf->thickness[lane] = thickness;
    /* Bullets look for what they hit among these boxes. */
    leaf->max_sweep[lane] = body->def->bullet || !p2_is_dynamic(body) ? P2_FAR : thickness;
    leaf->first_local[lane] =
        share_local_corners(&world->layout.proxies, outlines, record->convex, body->local_center);
}

static p2_joined_bodies find_joined(const p2_world *world, int32_t body) {
    p2_joined_bodies joined = {0, P2_NONE};
    P2_EACH_JOINT (world, body, id) {
        const p2_joint_def *def = &p2_joint_at(world, id)->def;
        if (!def->collide_connected) {
            joined.bits |= p2_joined_bit(def->body_a == body ? def->body_b : def->body_a);
            joined.parent = def->body_b == body ? def->body_a : joined.parent;
        }
    }
    return joined;
}

/* Each record names the next, so each is fetched `lead` slots after the one that names it. GCC
 * drops a call that does nothing but prefetch, unless it is inlined. */
__attribute__((always_inline)) static inline void prefetch_records(const p2_world *world,
                                                                   size_t slot, size_t end) {
    const size_t lead = 3;
    const int32_t *bodies = world->slots.body + slot;
    if (slot + 4 * lead >= end) {
        return;
    }
    const p2_body *body = p2_body_at(world, bodies[4 * lead]);
    __builtin_prefetch(&body->def->type);
    __builtin_prefetch(&body->def->bullet);
    __builtin_prefetch(&body->local_center);
    __builtin_prefetch(&body->first_fixture);
    __builtin_prefetch(&body->part_count);
    int32_t fixture = p2_body_at(world, bodies[3 * lead])->first_fixture;
    if (fixture != P2_NONE) {
        __builtin_prefetch(&p2_fixture_at(world, fixture)->first_part);
    }
    int32_t part = p2_first_part_from(world, p2_body_at(world, bodies[2 * lead])->first_fixture);
    if (part != P2_NONE) {
        __builtin_prefetch(p2_part_at(world, part));
        __builtin_prefetch(&p2_part_at(world, part)->pairs);
    }
    part = p2_first_part_from(world, p2_body_at(world, bodies[lead])->first_fixture);
    for (int32_t i = 0;
         part != P2_NONE && i < p2_part_at(world, part)->pair_count && i < P2_LISTED_PARTNERS;
         i++) {
        __builtin_prefetch(&p2_part_at(world, part)->pairs[i]);
    }
}

/* A body's first part has the place of its slot, so that leaves are as compact as the sort made
 * them. Further parts follow the last slot's. */
static void fill_bundle(void *context, size_t index, int worker) {
    (void)worker;
    p2_world *world = context;
    const p2_bundle *bundle = &world->layout.bundles.items[index];
    size_t first = bundle->first_leaf * P2_FAN_OUT;
    size_t further = first + bundle->end_slot - bundle->first_slot;
    size_t corner = bundle->first_corner;
    size_t end = p2_end_of_bodies(&world->layout, bundle);
    world->layout.proxies.local_corners.items[corner] = (p2_corner){0};
    corner += CORNERS_IN_A_LINE;
    outline_cache outlines = {.end = corner};
    for (size_t slot = bundle->first_slot; slot < bundle->end_slot; slot++) {
        if (slot >= end || world->slots.traits[slot].part_count == 0) {
            set_padding(world, bundle, first + slot - bundle->first_slot);
            continue;
        }
        prefetch_records(world, slot, end);
        bool is_first = true;
        p2_joined_bodies joined = find_joined(world, world->slots.body[slot]);
        P2_EACH_PART (world, p2_body_at(world, world->slots.body[slot]), part) {
            set_proxy(world, is_first ? first + slot - bundle->first_slot : further++, part, corner,
                      joined, &outlines);
            corner += (size_t)p2_part_at(world, part)->convex->count;
            is_first = false;
        }
    }
    for (; further < bundle->end_leaf * P2_FAN_OUT; further++) {
        set_padding(world, bundle, further);
    }
}

static bool plan_tree(p2_proxies *proxies) {
    size_t total = 0;
    proxies->level_count = 0;
    for (size_t width = proxies->leaves.count; width > 0;) {
        proxies->level_start[proxies->level_count++] = total;
        total += width;
        width = width == 1 && proxies->level_count > 1
                    ? 0
                    : p2_round_up(width, P2_FAN_OUT) / P2_FAN_OUT;
    }
    proxies->level_start[proxies->level_count] = total;
    if (!p2_array_resize(&proxies->nodes, total)) {
        return false;
    }
    for (size_t i = 0; i < total * P2_FAN_OUT; i++) {
        p2_boxes_set(&proxies->nodes.items[i / P2_FAN_OUT], i % P2_FAN_OUT, P2_NOWHERE);
    }
    return true;
}

static bool resize_tables(p2_proxies *proxies, size_t leaves, size_t corners) {
    const size_t max_corners = (size_t)INT32_MAX >> (P2_CORNER_BITS + 1);
    size_t count = leaves * P2_FAN_OUT;
    /* Resting parts come after these, and growing for them would copy everything. */
    size_t resting = leaves / 2;
    return corners < max_corners && p2_array_reserve(&proxies->all, count + resting) &&
           p2_array_reserve(&proxies->placements, count + resting) &&
           p2_array_reserve(&proxies->corners, corners + 4 * resting) &&
           p2_array_resize(&proxies->leaves, leaves) && p2_array_resize(&proxies->all, count) &&
           p2_array_resize(&proxies->placements, count) &&
           p2_array_resize(&proxies->owned, count) &&
           p2_array_resize(&proxies->local_corners, corners) && resize_corners(proxies, corners);
}

static bool clear_vicinities(p2_proxies *proxies) {
    if (!p2_array_extend(&proxies->vicinities, proxies->leaves.count)) {
        return false;
    }
    for (size_t i = 0; i < proxies->leaves.count; i++) {
        proxies->vicinities.items[i].box = P2_NOWHERE;
        proxies->vicinities.items[i].count = 0;
    }
    return true;
}

bool p2_proxies_build(p2_world *world) {
    p2_proxies *proxies = &world->layout.proxies;
    size_t leaves = 0;
    size_t corners = 0;
    for (size_t i = 0; i < world->layout.bundle_count; i++) {
        p2_bundle *bundle = &world->layout.bundles.items[i];
        size_t count = bundle->end_slot - bundle->first_slot;
        bundle->first_leaf = leaves;
        bundle->first_corner = p2_round_up(corners, CORNERS_IN_A_LINE);
        corners = bundle->first_corner + CORNERS_IN_A_LINE; /* for padding */
        for (size_t slot = bundle->first_slot; slot < p2_end_of_bodies(&world->layout, bundle);
             slot++) {
            p2_body_traits body = world->slots.traits[slot];
            count += body.part_count > 1 ? (size_t)body.part_count - 1 : 0;
            corners += (size_t)body.corner_count;
        }
        leaves += p2_round_up(count, P2_FAN_OUT) / P2_FAN_OUT;
        /* No node above a leaf may be shared by two bundles, which fill them at once. */
        leaves = i + 1 < world->layout.bundle_count ? p2_round_up(leaves, P2_FAN_OUT) : leaves;
        bundle->end_leaf = leaves;
    }
    size_t joined = world->joints.count > 0 ? leaves * P2_FAN_OUT : 0;
    return resize_tables(proxies, leaves, corners) && p2_array_resize(&proxies->joined, joined) &&
           plan_tree(proxies) && clear_vicinities(proxies) &&
           p2_each_bundle_to_lay_out(world, fill_bundle) && p2_span_filters(world);
}

static void release_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_world *world = context;
    const p2_bundle *bundle = &world->layout.bundles.items[index];
    for (size_t i = bundle->first_leaf * P2_FAN_OUT; i < bundle->end_leaf * P2_FAN_OUT; i++) {
        int32_t part = world->layout.proxies.all.items[i].part;
        const p2_owned_pairs *owned = &world->layout.proxies.owned.items[i];
        if (part != P2_NONE) {
            p2_part_set_pairs(p2_part_at(world, part), owned->items, owned->count);
        }
    }
}

void p2_proxies_release(p2_world *world) {
    p2_each_bundle_to_lay_out(world, release_bundle);
}

int32_t p2_proxies_find_resting(const p2_world *world, int32_t part) {
    const p2_proxies *proxies = &world->layout.proxies;
    int32_t hint = p2_part_at(world, part)->proxy;
    return (size_t)hint < proxies->all.count && proxies->all.items[hint].part == part ? hint
                                                                                      : P2_NONE;
}

int32_t p2_proxies_add_resting(p2_world *world, int32_t part) {
    p2_proxies *proxies = &world->layout.proxies;
    p2_part *record = p2_part_at(world, part);
    if (p2_proxies_find_resting(world, part) != P2_NONE) {
        return record->proxy;
    }
    const p2_body *body = p2_body_at(world, record->body);
    const p2_motion *rest = p2_rest_of(world, body);
    const p2_convex *convex = record->convex;
    size_t first = proxies->corners.count;
    p2_placement placement = {.center = p2_center_of(rest),
                              .radius = convex->radius,
                              .corners = pack_corners(first, convex->count),
                              .margin = p2_contact_margin(world->step.slop)};
    if (!resize_corners(proxies, first + (size_t)convex->count) ||
        !p2_array_push(&proxies->placements, placement) ||
        !p2_array_push(&proxies->all, p2_proxy_of(world, part))) {
        return P2_NONE;
    }
    p2_rotation rotation = p2_travel_rotation(rest->travel);
    for (int32_t i = 0; i < convex->count; i++) {
        p2_corner local = local_corner(convex, i, body->local_center);
        proxies->corners.items[first + (size_t)i] =
            (p2_corner){p2_rotate(rotation, local.vertex), p2_rotate(rotation, local.normal)};
    }
    record->proxy = (int32_t)proxies->all.count - 1;
    return record->proxy;
}

void p2_proxies_free(p2_proxies *proxies) {
    for (size_t i = 0; i < proxies->vicinities.count; i++) {
        free(proxies->vicinities.items[i].blocks);
    }
    p2_array_free(&proxies->vicinities);
    p2_array_free(&proxies->all);
    p2_array_free(&proxies->owned);
    p2_array_free(&proxies->joined);
    p2_array_free(&proxies->placements);
    p2_array_free(&proxies->local_corners);
    p2_array_free(&proxies->corners);
    p2_array_free(&proxies->leaves);
    p2_array_free(&proxies->nodes);
    p2_array_free(&proxies->spans);
}
