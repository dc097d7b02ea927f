#include "rigid/contacts/keeping.h"

/* How far, in radians, a kept normal or arm may be from the true one. */
#define ANGLE_TOLERANCE 0.002F
/* Every step counts as this much wear at least, which bounds the age of a contact. */
#define LEAST_WEAR 0.06F

void p2_judge_keeping(p2_world *world) {
    p2_keeping *keeping = &world->keeping;
    float wear = LEAST_WEAR;
    float slide = world->seam.contacts.links.count > 0 ? world->seam.contacts.most_slide : 0;
    bool allowed = world->contact_terms.keeping && !world->sorting.due;
    keeping->pace = 0;
    for (size_t i = 0; i < world->bundle_count; i++) {
        const p2_bundle *bundle = &world->bundles.items[i];
        const p2_contact_set *contacts = &bundle->constraints.contacts;
        wear = p2_max(
            wear, p2_max(bundle->summary.most_move, bundle->summary.most_turn / ANGLE_TOLERANCE));
        slide = p2_max(slide, contacts->links.count > 0 ? contacts->most_slide : 0);
        keeping->pace = p2_max(keeping->pace, bundle->summary.most_move);
        allowed &= !bundle->near_sleeper;
    }
    keeping->quiet = wear < 0.5F;
    wear = p2_max(wear, slide / ANGLE_TOLERANCE);
    keeping->wear = wear + (world->contact_terms.age == P2_CONTACTS_NEW ? 0 : keeping->wear);
    keeping->kept = keeping->in_rows = allowed && keeping->wear + wear < 1;
}

p2_contact_age p2_age_of_contacts(const p2_world *world) {
    if (!world->keeping.kept) {
        return P2_CONTACTS_NEW;
    }
    return world->keeping.in_rows ? P2_CONTACTS_IN_ROWS : P2_CONTACTS_IN_MANIFOLDS;
}
