/* Very many parts in one place. Those that filters keep apart are passed over a branch of the tree
 * at a time. Those that collide have pairs by the square of their number, so these are bounded. */
#ifndef P2_RIGID_CONTACTS_CROWDS_H
#define P2_RIGID_CONTACTS_CROWDS_H

#include "rigid/state.h"

/* After the proxies are built. False when memory runs out. */
bool p2_span_filters(p2_world *world);
p2_filter_span p2_span_of_leaf(const p2_proxies *proxies, size_t leaf);

static inline bool p2_uses_spans(const p2_world *world) {
    return world->layout.proxies.spans.count > 0 && !world->crowding.is_sparse;
}

/* After a search: how many leaves it met, which grows as bodies mingle. -1 without memory. */
int64_t p2_leaf_overlaps(p2_world *world);

/* Count the pairs that a leaf or a part has just made, from any thread. False past the limit. */
bool p2_count_crowded_pairs(p2_crowding *crowding, const p2_pair *pairs, size_t count);
bool p2_count_pairs_of_part(p2_crowding *crowding, int32_t part, size_t count);

#endif
