#include "rigid/contacts/cache.h"

/* How far, in radians, a cached normal or arm may be from the true one. */
#define ANGLE_TOLERANCE 0.002F
/* Wear is the share of that tolerance, or of the contact margin, that a step uses up. Every step
 * counts as the first at least, which bounds the age of a contact. Under the second, a step's
 * contacts could serve for two. */
#define MIN_WEAR 0.06F
#define QUIET_WEAR 0.5F

void p2_cache_update(p2_layout *layout) {
    p2_contact_cache *cache = &layout->cache;
    float wear = MIN_WEAR;
    float slide = layout->border.contacts.links.count > 0 ? layout->border.contacts.max_slide : 0;
    bool allowed = layout->tuning.caching && !layout->sorting.due &&
                   !layout->direct.need_fresh_contacts && !layout->has_embedded;
    cache->longest_move = 0;
    P2_EACH_BUNDLE (layout, bundle) {
        const p2_contact_set *contacts = &bundle->constraints.contacts;
        wear = p2_max(wear,
                      p2_max(bundle->summary.max_move, bundle->summary.max_turn / ANGLE_TOLERANCE));
        bool has_slide = contacts->links.count > 0 || layout->clusters.in_use;
        slide = p2_max(slide, has_slide ? contacts->max_slide : 0);
        cache->longest_move = p2_max(cache->longest_move, bundle->summary.max_move);
        allowed &= !bundle->near_sleeper;
    }
    cache->quiet = wear < QUIET_WEAR;
    wear = p2_max(wear, slide / ANGLE_TOLERANCE);
    cache->wear = wear + (layout->tuning.age == P2_CONTACTS_NEW ? 0 : cache->wear);
    cache->valid = cache->in_rows = allowed && cache->wear + wear < 1;
}

p2_contact_age p2_age_of_contacts(const p2_layout *layout) {
    if (!layout->cache.valid) {
        return P2_CONTACTS_NEW;
    }
    return layout->cache.in_rows ? P2_CONTACTS_IN_ROWS : P2_CONTACTS_IN_MANIFOLDS;
}
