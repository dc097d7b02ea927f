#include "rigid/contacts/ghosts.h"

#include "rigid/contacts/placed_part.h"

#include <string.h>

static p2_vec2 furthest_vertex(const p2_placed_part *part, p2_vec2 direction) {
    p2_vec2 furthest = part->corners[0].vertex;
    for (int32_t i = 1; i < part->count; i++) {
        if (p2_dot(part->corners[i].vertex, direction) > p2_dot(furthest, direction)) {
            furthest = part->corners[i].vertex;
        }
    }
    return furthest;
}

static bool has_face(const p2_placed_part *part, p2_vec2 normal, float greatest_sine) {
    bool found = false;
    for (int32_t i = 0; i < part->count; i++) {
        p2_vec2 face = part->corners[i].normal;
        bool parallel = fabsf(p2_cross(face, normal)) < greatest_sine;
        found |= parallel & (p2_dot(face, normal) > 0);
    }
    return found && part->count > 1;
}

/* `point` is measured from the part's centre. */
static bool contains(const p2_placed_part *part, p2_vec2 point, float tolerance) {
    bool inside = part->count > 1;
    for (int32_t i = 0; i < part->count && inside; i++) {
        p2_vec2 offset = p2_sub(point, part->corners[i].vertex);
        inside = p2_dot(offset, part->corners[i].normal) <= tolerance &&
                 (part->count > 2 || p2_cross(part->corners[i].normal, offset) >= -tolerance);
    }
    return inside;
}

/* Part a touches two pieces of one surface. The contact with `cover` keeps it on one side of a
 * line. What lies behind that line is out of its reach, except through the little overlap that
 * every contact has, and pushing on it would trip the body. */
static bool is_buried(const p2_layout *layout, const p2_pair *pair, const p2_manifold *manifold,
                      const p2_manifold *cover) {
    if (!p2_manifold_is_live(cover) ||
        p2_dot(manifold->normal, cover->normal) > P2_SAME_DIRECTION) {
        return false;
    }
    float gap = p2_min_gap(cover);
    float line = cover->lever_a + (gap > 0 ? gap : gap / 2);
    p2_placed_part part = p2_placed(layout, pair->proxy_b);
    p2_vec2 origin = layout->proxies.placements.items[pair->proxy_a].center;
    return p2_placed_support(&part, p2_negate(cover->normal), origin) <=
           p2_level_tolerance(layout->step->slop) - line;
}

/* The corner that a contact is with, if it is not with a face, nor nearly so. */
static bool find_corner(const p2_layout *layout, const p2_pair *pair, const p2_manifold *manifold,
                        p2_vec2 *corner) {
    /* Sines of the angle between the normal and a face's. */
    const float nearly_flat = 0.1F;
    const float flat = 1e-5F;
    p2_placed_part part = p2_placed(layout, pair->proxy_b);
    p2_vec2 toward_a = p2_negate(manifold->normal);
    bool one_point = p2_max(manifold->gap[0], manifold->gap[1]) >= P2_FAR;
    if (part.radius > 0 || has_face(&part, toward_a, one_point ? flat : nearly_flat)) {
        return false;
    }
    *corner = furthest_vertex(&part, toward_a);
    return true;
}

/* A corner is no corner of the surface if a piece that shares it reaches further toward a. */
static bool hides_corner(const p2_layout *layout, const p2_pair *pair, const p2_manifold *manifold,
                         p2_vec2 corner, const p2_pair *neighbour_pair) {
    float tolerance = p2_level_tolerance(layout->step->slop);
    p2_vec2 center = layout->proxies.placements.items[pair->proxy_b].center;
    p2_placed_part neighbour = p2_placed(layout, neighbour_pair->proxy_b);
    p2_vec2 toward_a = p2_negate(manifold->normal);
    return !(neighbour_pair->flags & P2_PAIR_SENSOR) &&
           contains(&neighbour, p2_add(corner, p2_sub(center, neighbour.center)), tolerance) &&
           p2_placed_support(&neighbour, toward_a, center) >
               p2_dot(corner, toward_a) + tolerance / 10;
}

static bool move_as_one(const p2_pair *a, const p2_pair *b) {
    return a->slot_b == b->slot_b && !((a->flags | b->flags) & P2_PAIR_ASLEEP);
}

/* Between a vertex of a and the line of one of b's faces. */
static p2_manifold face_contact(const p2_placed_part *a, p2_vec2 vertex, const p2_placed_part *b,
                                p2_corner face) {
    p2_vec2 normal = p2_negate(face.normal);
    p2_vec2 from_b = p2_add(vertex, p2_sub(a->center, b->center));
    float level = p2_dot(face.vertex, face.normal);
    float gap = p2_dot(from_b, face.normal) - level - a->radius;
    float arm_a = p2_cross(vertex, normal);
    float arm_b = p2_cross(from_b, normal);
    return (p2_manifold){.normal = normal,
                         .gap = {gap, P2_FAR},
                         .arm_a = {arm_a, arm_a},
                         .arm_b = {arm_b, arm_b},
                         .lever_a = p2_dot(vertex, normal) + a->radius + p2_min(gap, 0) / 2,
                         .lever_b = -level - p2_min(gap, 0) / 2};
}

/* Whether the join with a neighbour is a hollow, as seen from a face of the part. */
static bool rises_past(const p2_placed_part *neighbour, const p2_placed_part *part, p2_corner face,
                       float slop) {
    return p2_placed_support(neighbour, face.normal, part->center) >=
           p2_dot(face.vertex, face.normal) + slop / 100;
}

/* In a hollow, a disc is about to roll onto the face that starts at the hidden corner. Giving it
 * that face now keeps it from sinking in. Returns false if the surface is no hollow there. */
static bool turn_to_face(const p2_layout *layout, const p2_pair *pair, p2_manifold *manifold,
                         const p2_pair *neighbour_pair) {
    p2_placed_part disc = p2_placed(layout, pair->proxy_a);
    p2_placed_part part = p2_placed(layout, pair->proxy_b);
    p2_placed_part neighbour = p2_placed(layout, neighbour_pair->proxy_b);
    p2_corner face = part.corners[0];
    for (int32_t i = 1; i < part.count; i++) {
        if (p2_dot(part.corners[i].normal, manifold->normal) <
            p2_dot(face.normal, manifold->normal)) {
            face = part.corners[i];
        }
    }
    float level = p2_dot(face.vertex, face.normal);
    p2_vec2 center = p2_add(disc.corners[0].vertex, p2_sub(disc.center, part.center));
    float gap = p2_dot(center, face.normal) - level - disc.radius;
    if (part.count == 1 || gap < -disc.radius / 4 ||
        !rises_past(&neighbour, &part, face, layout->step->slop)) {
        return false;
    }
    *manifold = face_contact(&disc, disc.corners[0].vertex, &part, face);
    return true;
}

static p2_vec2 end_of_face(const p2_placed_part *part, int32_t face) {
    return part->corners[(face + 1) % part->count].vertex;
}

/* Of the faces that the neighbour leaves bare, the one `body` is furthest beyond; or P2_NONE. */
static int32_t clearest_face(const p2_placed_part *body, const p2_placed_part *part,
                             const p2_placed_part *neighbour, float tolerance) {
    int32_t best = P2_NONE;
    float gap = -INFINITY;
    for (int32_t i = 0; i < part->count && part->count > 1; i++) {
        p2_corner face = part->corners[i];
        p2_vec2 middle = p2_scale(0.5F, p2_add(face.vertex, end_of_face(part, i)));
        float height = -p2_placed_support(body, p2_negate(face.normal), part->center) -
                       p2_dot(face.vertex, face.normal);
        if (height > gap &&
            !contains(neighbour, p2_add(middle, p2_sub(part->center, neighbour->center)),
                      tolerance)) {
            best = i;
            gap = height;
        }
    }
    return best;
}

/* A sharp corner of a that has sunk in near a join is nearest to leaving sideways, past the hidden
 * corner. It gets the face that it has sunk into instead, or that it is coming to across a hollow.
 * Returns false if there is none. */
static bool lift_onto_face(const p2_layout *layout, const p2_pair *pair, p2_manifold *manifold,
                           const p2_pair *neighbour_pair) {
    float slop = layout->step->slop;
    p2_placed_part body = p2_placed(layout, pair->proxy_a);
    p2_placed_part part = p2_placed(layout, pair->proxy_b);
    p2_placed_part neighbour = p2_placed(layout, neighbour_pair->proxy_b);
    int32_t best = clearest_face(&body, &part, &neighbour, p2_level_tolerance(slop));
    if (best == P2_NONE || p2_dot(part.corners[best].normal, manifold->normal) >= 0) {
        return false;
    }
    p2_corner face = part.corners[best];
    p2_vec2 tip = furthest_vertex(&body, p2_negate(face.normal));
    p2_vec2 point = p2_add(tip, p2_sub(body.center, part.center));
    /* Behind a hollow there is a wedge that lies under neither face. */
    float overhang = slop + p2_max(-p2_min_gap(manifold), 0);
    bool is_over = p2_cross(face.normal, p2_sub(point, face.vertex)) >= -overhang &&
                   p2_cross(face.normal, p2_sub(point, end_of_face(&part, best))) <= overhang;
    p2_manifold lifted = face_contact(&body, tip, &part, face);
    bool is_coming = lifted.gap[0] > 0 && rises_past(&neighbour, &part, face, slop);
    *manifold = lifted;
    return is_over || is_coming;
}

/* The pairs of one part whose parts b may be pieces of one surface. */
typedef struct pieces {
    const p2_pair *pairs;
    p2_manifold *manifolds;
    const int32_t *indices;
    const p2_piece_link *links;
    int32_t first;
} pieces;

/* Returns whether the contact was with a hidden corner, and has been replaced or dropped. */
static bool replace_hidden_corner(const p2_layout *layout, pieces near, int32_t index) {
    const p2_pair *pair = &near.pairs[index];
    p2_manifold *manifold = &near.manifolds[index];
    p2_vec2 corner;
    if (!find_corner(layout, pair, manifold, &corner)) {
        return false;
    }
    for (int32_t i = near.first; i != P2_NONE; i = near.links[i].next) {
        const p2_pair *other = &near.pairs[near.indices[i]];
        if (other != pair && move_as_one(pair, other) &&
            hides_corner(layout, pair, manifold, corner, other)) {
            bool is_disc = p2_placed(layout, pair->proxy_a).count == 1;
            if (!(is_disc ? turn_to_face(layout, pair, manifold, other)
                          : lift_onto_face(layout, pair, manifold, other))) {
                p2_manifold_drop(manifold);
            }
            return true;
        }
    }
    return false;
}

static void drop_if_buried(const p2_layout *layout, pieces near, int32_t index) {
    for (int32_t i = near.first; i != P2_NONE; i = near.links[i].next) {
        int32_t other = near.indices[i];
        if (other != index && move_as_one(&near.pairs[index], &near.pairs[other]) &&
            is_buried(layout, &near.pairs[index], &near.manifolds[index], &near.manifolds[other])) {
            p2_manifold_drop(&near.manifolds[index]);
            return;
        }
    }
}

/* Links the piece pairs that have the same part a and may have the same body b. A part's pairs are
 * consecutive, so a small hash table is enough. The link after the last is a dummy, which spares
 * branches that could not be predicted. */
static void link_pieces(const p2_bundle *bundle, p2_piece_link *links) {
    enum {
        BUCKETS = 32
    };
    struct {
        int32_t owner, last;
    } buckets[BUCKETS];
    memset(buckets, 0xff, sizeof buckets);
    const int32_t count = (int32_t)bundle->piece_pairs.count;
    for (int32_t i = 0; i < count; i++) {
        const p2_pair *pair = &bundle->pairs.items[bundle->piece_pairs.items[i]];
        uint32_t bucket = (uint32_t)pair->slot_b % BUCKETS;
        int32_t follows = -(buckets[bucket].owner == pair->proxy_a);
        int32_t previous = (buckets[bucket].last & follows) | (count & ~follows);
        links[count].first = i;
        links[previous].next = i;
        links[i].first = links[previous].first;
        links[i].next = P2_NONE;
        buckets[bucket].owner = pair->proxy_a;
        buckets[bucket].last = i;
    }
}

/* Lists the places of the live piece pairs that are linked to another. Returns how many. */
static size_t list_suspects(const p2_bundle *bundle, int32_t *places) {
    size_t count = 0;
    for (int32_t i = 0; i < (int32_t)bundle->piece_pairs.count; i++) {
        p2_piece_link link = bundle->piece_links.items[i];
        places[count] = i;
        count += p2_manifold_is_live(&bundle->manifolds.items[bundle->piece_pairs.items[i]]) &
                 ((link.first != i) | (link.next != P2_NONE));
    }
    return count;
}

void p2_drop_ghosts(const p2_layout *layout, p2_bundle *bundle) {
    const p2_int_array *list = &bundle->piece_pairs;
    p2_int_array *suspects = &bundle->found.ids;
    if (list->count < 2 ||
        !p2_bundle_check(bundle, p2_array_reserve(&bundle->piece_links, list->count + 1) &&
                                     p2_array_reserve(suspects, list->count))) {
        return;
    }
    link_pieces(bundle, bundle->piece_links.items);
    suspects->count = list_suspects(bundle, suspects->items);
    pieces near = {bundle->pairs.items, bundle->manifolds.items, list->items,
                   bundle->piece_links.items, 0};
    for (size_t i = 0; i < suspects->count; i++) {
        int32_t index = list->items[suspects->items[i]];
        near.first = near.links[suspects->items[i]].first;
        if (!replace_hidden_corner(layout, near, index)) {
            drop_if_buried(layout, near, index);
        }
    }
}
