#include "rigid/contacts/let_through.h"

#include "rigid/contacts/placed_part.h"

/* A one-sided segment stops only a part whose middle is in front of it, and only forwards. With
 * no direction, only the first is asked. */
static bool is_stopped_by(const p2_layout *layout, int32_t segment_proxy, int32_t other_proxy,
                          p2_vec2 toward_other) {
    if (!(layout->proxies.all.items[segment_proxy].flags & P2_PAIR_ONE_SIDED)) {
        return true;
    }
    const float edge_on = -0.01F; /* a cosine: what comes from the side is stopped too */
    p2_placed_part segment = p2_placed(layout, segment_proxy);
    p2_placed_part other = p2_placed(layout, other_proxy);
    p2_vec2 front = segment.corners[0].normal;
    float line = p2_dot(segment.corners[0].vertex, front);
    float middle = (p2_placed_support(&other, front, segment.center) -
                    p2_placed_support(&other, p2_negate(front), segment.center)) /
                   2;
    return middle >= line && p2_dot(toward_other, front) > edge_on;
}

static void note_passage(const p2_layout *layout, p2_bundle *bundle, int32_t segment_proxy,
                         int32_t other_proxy) {
    const p2_proxy *proxies = layout->proxies.all.items;
    if (proxies[segment_proxy].flags & P2_PAIR_ONE_SIDED) {
        p2_bundle_check(bundle, p2_array_push(&bundle->passages,
                                              p2_key(proxies[other_proxy].body,
                                                     (uint32_t)proxies[segment_proxy].part)));
    }
}

static bool is_let_through(const p2_layout *layout, const p2_pair *pair,
                           const p2_manifold *manifold) {
    return (pair->flags & (P2_PAIR_SENSOR | P2_PAIR_PASSING)) ||
           !is_stopped_by(layout, pair->proxy_a, pair->proxy_b, manifold->normal) ||
           !is_stopped_by(layout, pair->proxy_b, pair->proxy_a, p2_negate(manifold->normal));
}

/* Whether a part of this pair touches the other's fixture elsewhere, and is stopped there. */
static bool holds_too(const p2_layout *layout, const p2_bundle *bundle, const p2_pair *pair,
                      int32_t index) {
    const p2_proxy *proxies = layout->proxies.all.items;
    const p2_pair *other = &bundle->pairs.items[index];
    const p2_manifold *manifold = &bundle->manifolds.items[index];
    return p2_min_gap(manifold) < layout->step->slop &&
           proxies[other->proxy_a].fixture == proxies[pair->proxy_a].fixture &&
           proxies[other->proxy_b].fixture == proxies[pair->proxy_b].fixture &&
           !is_let_through(layout, other, manifold);
}

/* A body that slides on a chain has sunk in a little, so it meets the next segment end on, with
 * its middle in front. While another segment holds it, that begins no passage. That one's pair
 * is usually the next in the list, on one side or the other. */
static bool is_at_seam(const p2_layout *layout, const p2_bundle *bundle, size_t place) {
    const p2_int_array *list = &bundle->special_pairs;
    const p2_pair *pair = &bundle->pairs.items[list->items[place]];
    if (!is_stopped_by(layout, pair->proxy_a, pair->proxy_b, (p2_vec2){0, 0}) ||
        !is_stopped_by(layout, pair->proxy_b, pair->proxy_a, (p2_vec2){0, 0})) {
        return false;
    }
    for (size_t step = 1; step < list->count; step++) {
        if ((step <= place && holds_too(layout, bundle, pair, list->items[place - step])) ||
            (place + step < list->count &&
             holds_too(layout, bundle, pair, list->items[place + step]))) {
            return true;
        }
    }
    return false;
}

void p2_let_through(const p2_layout *layout, p2_bundle *bundle) {
    bundle->passages.count = 0;
    for (size_t i = 0; i < bundle->special_pairs.count; i++) {
        p2_pair *pair = &bundle->pairs.items[bundle->special_pairs.items[i]];
        p2_manifold *manifold = &bundle->manifolds.items[bundle->special_pairs.items[i]];
        if (p2_manifold_is_live(manifold) && is_let_through(layout, pair, manifold)) {
            if (!(pair->flags & P2_PAIR_SENSOR) && p2_min_gap(manifold) < 0 &&
                ((pair->flags & P2_PAIR_PASSING) || !is_at_seam(layout, bundle, i))) {
                note_passage(layout, bundle, pair->proxy_a, pair->proxy_b);
                note_passage(layout, bundle, pair->proxy_b, pair->proxy_a);
            }
            p2_manifold_drop(manifold);
        }
        pair->flags &= ~(uint32_t)P2_PAIR_PASSING;
    }
}
