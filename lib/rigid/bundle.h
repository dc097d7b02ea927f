/* A bundle is a run of slots, small enough to stay in a processor's cache, with the pairs that its
 * parts own. One thread works on it at a time. Bundles depend on the number of bodies alone, so
 * the number of threads changes no result. */
#ifndef P2_RIGID_BUNDLE_H
#define P2_RIGID_BUNDLE_H

#include "rigid/contacts/proxies.h"
#include "rigid/keys.h"
#include "rigid/slots.h"
#include "rigid/solver/constraints.h"

enum {
    /* With its contacts, a bundle of this many bodies fills about half a megabyte. */
    P2_LARGEST_BUNDLE = 1024
};

/* Parts found in a tree. A key is a part's serial number above its id, which gives an order that
 * does not depend on the shape of the tree. */
typedef struct p2_found_parts {
    p2_int_array ids;
    p2_key_array keys;
} p2_found_parts;

/* In a list of the piece pairs that one part has with one body. See contacts/ghosts.c. */
typedef struct p2_piece_link {
    int32_t first, next;
} p2_piece_link;

typedef struct p2_new_touch {
    p2_begin_touch begin;
    int32_t pair;
} p2_new_touch;

typedef struct p2_held_touch {
    int32_t touch;
    bool pushed;
} p2_held_touch;

/* Where an impact changed a body's path: the share of the step, and the move from its pose. */
typedef struct p2_waypoint {
    int32_t slot, number;
    float time, turned;
    p2_vec2 travel;
} p2_waypoint;

typedef P2_ARRAY(p2_waypoint) p2_waypoint_array;

typedef struct p2_hidden_overlap {
    int32_t pair;
    float gap[2];
} p2_hidden_overlap;

/* See solver/landings.h. */
typedef struct p2_landings {
    float energy;     /* that the strikers bring */
    float mass_ratio; /* the greatest */
} p2_landings;

typedef struct p2_bundle {
    _Alignas(64) size_t first_slot;
    size_t end_slot; /* a whole number of blocks on */
    size_t first_leaf, end_leaf, first_corner;

    p2_pair_array pairs;
    p2_pair *earlier_pairs; /* of another layout, until all bundles have their new ones */
    p2_manifold_array manifolds;
    p2_outcome_array outcomes;
    /* Pairs by index. */
    p2_int_array round_pairs, polygon_pairs; /* padded to whole blocks */
    p2_int_array special_pairs;              /* sensors and one-sided chains */
    p2_int_array piece_pairs;                /* b rests, or is one of its body's several parts */
    p2_int_array foreign_slots;              /* for each pair whose b is in another bundle */
    p2_int_array deep_pairs;                 /* see solver/depenetration.h */
    P2_ARRAY(p2_hidden_overlap) hidden_overlaps;
    size_t leaf_overlaps; /* the work of the last search, which tells when to sort again */

    p2_constraints constraints;
    p2_link_array border_links, hub_links;
    size_t first_border_pair;
    p2_int_array bodies_to_wake;
    p2_key_array passages;                /* as the world's */
    p2_waypoint_array waypoints;          /* only in a world with sensors */
    p2_begin_touch_array impacts;         /* that continuous collision resolved */
    P2_ARRAY(p2_new_touch) new_touches;   /* of fixtures that did not touch before */
    P2_ARRAY(p2_held_touch) held_touches; /* of those that did */
    p2_int_array unsure_pairs;            /* which are near, and do not know their touch */

    P2_ARRAY(p2_piece_link) piece_links;
    p2_int_array found_nodes;
    p2_found_parts found;
    p2_commit_summary summary;
    p2_landings landings;
    bool near_sleeper, has_needs;
    bool lacks_proxies; /* some pair's b rests, and has none yet */
    bool outgrown;      /* a proxy has left its box */
    bool failed;
} p2_bundle;

static inline bool p2_bundle_holds(const p2_bundle *bundle, int32_t slot) {
    return (size_t)slot - bundle->first_slot < bundle->end_slot - bundle->first_slot;
}

static inline bool p2_bundle_check(p2_bundle *bundle, bool succeeded) {
    bundle->failed |= !succeeded;
    return succeeded;
}

#endif
