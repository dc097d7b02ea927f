/* While every awake body all but stands, as in a pile that may not sleep, the contacts of one step
 * serve for the next few, and only their gaps follow the bodies. No body may use up its contact
 * margin meanwhile, so no contact is missed. Any edit of a body ends it. */
#ifndef P2_RIGID_CONTACTS_KEEPING_H
#define P2_RIGID_CONTACTS_KEEPING_H

#include "rigid/state.h"

/* After the poses are committed. */
void p2_judge_keeping(p2_world *world);
p2_contact_age p2_age_of_contacts(const p2_world *world);

#endif
