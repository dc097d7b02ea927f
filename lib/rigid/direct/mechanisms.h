/* Finds the mechanisms of a layout, and judges each by its own joints and masses alone. */
#ifndef P2_RIGID_DIRECT_MECHANISMS_H
#define P2_RIGID_DIRECT_MECHANISMS_H

#include "rigid/state.h"
#include "rigid/union_find.h"

/* A world without joints has no members until it first needs them. False without memory. */
bool p2_list_members(p2_layout *layout);
/* After the joints have been dealt to their sets. False without memory. */
bool p2_find_mechanisms(p2_world *world);
/* Whether the joint is always solved directly, and so needs no lane. */
bool p2_is_always_direct(const p2_layout *layout, const p2_scheduled_joint *entry);

typedef enum p2_joint_losses {
    P2_LOSSLESS,
    P2_DAMPED, /* a hinge that a motor drives, or a wheel with a damper */
    P2_BRAKED  /* a hinge with friction and nothing to drive it */
} p2_joint_losses;

/* A change in this changes the layout. */
p2_joint_losses p2_losses_of(const p2_joint_def *def);

/* The first of its ends that it can move. */
static inline int32_t p2_moving_end(const p2_slots *slots, const p2_scheduled_joint *entry) {
    int end = 0;
    while (end + 1 < entry->end_count &&
           slots->solver.inverse_mass[entry->slots[end]].linear == 0) {
        end++;
    }
    return entry->slots[end];
}

static inline void p2_unite(p2_island_member *members, int32_t a, int32_t b) {
    p2_forest_unite(P2_FOREST_IN(members, parent), a, b);
}

#endif
