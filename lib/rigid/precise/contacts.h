/* From pairs of parts to the rows of their contact points, and to the moments of touching. */
#ifndef P2_RIGID_PRECISE_CONTACTS_H
#define P2_RIGID_PRECISE_CONTACTS_H

#include "rigid/precise/system.h"

/* Replaces the rows of contacts with those of the pairs that touch now, and measures all rows. */
void p2_renew_contacts(p2_multibody *system);
/* The same, with those that may touch within this time at their `speed`. Their `gap` must be a
 * lower bound, since pairs that it shows to be further apart are passed over. */
void p2_foresee_contacts(p2_multibody *system, double time);

/* Where a contact's stop is, with the normal from its pair's first part to the second. */
void p2_locate_contact(const p2_multibody *system, const p2_system_row *stop, p2_vector *point,
                       p2_vector *normal);

/* Each notes the moment, if that is a change. */
void p2_begin_contact(p2_multibody *system, const p2_system_row *stop);
void p2_end_contact(p2_multibody *system, p2_system_pair *pair);
/* Adds a stop's `force`, as an impulse, to a touch that began at this moment. */
void p2_add_to_impact(p2_multibody *system, const p2_system_row *stop);

static inline bool p2_pair_collides(const p2_system_pair *pair) {
    return pair->role == P2_SOLID_PAIR && !pair->is_passing;
}

static inline bool p2_is_contact_stop(const p2_system_row *row) {
    return row->law == P2_STOP && row->pair != P2_NONE;
}

#endif
