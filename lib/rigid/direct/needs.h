/* Looks for the signs that iteration is about to get a body's contacts wrong: a load that would
 * make them sag, a bounce that may involve others, or a curve that many substeps should follow. */
#ifndef P2_RIGID_DIRECT_NEEDS_H
#define P2_RIGID_DIRECT_NEEDS_H

#include "rigid/state.h"

enum {
    P2_MAX_COARSE_SUBSTEPS = 4
};

/* Leaves a p2_need in each slot's `marks`, which must be 0, and runs the strain timers. Returns
 * whether any has a need. */
bool p2_find_needs(p2_world *world);
/* The body's island is too large to solve directly, so it need not ask again for a while. */
void p2_refuse_need(p2_slots *slots, int32_t slot);

/* The speed of a contact's fastest point that will arrive in this step, or 0. */
float p2_arrival_speed(const p2_layout *layout, p2_link link, const p2_manifold *manifold);

static inline bool p2_is_refused(const p2_slots *slots, int32_t slot) {
    return slots->strain_timer[slot] < 0;
}

/* A bundle's links are in three lists. */
enum {
    P2_LINK_LISTS = 3
};

static inline p2_link_array *p2_links_of(p2_bundle *bundle, int list) {
    return list == 0   ? &bundle->constraints.contacts.links
           : list == 1 ? &bundle->border_links
                       : &bundle->hub_links;
}

#endif
