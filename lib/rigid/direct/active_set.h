/* Finds the velocities at which every row of an assembly obeys its law, as it stands for this
 * solve.
 *
 * They minimise a convex function: the kinetic energy of the change from the free velocities, plus
 * a cost for each row that is quadratic while it is active and linear at a bound. So the unknowns
 * are the bodies', and redundant rows, loops and singular poses need no care of their own. */
#ifndef P2_RIGID_DIRECT_ACTIVE_SET_H
#define P2_RIGID_DIRECT_ACTIVE_SET_H

#include "rigid/direct/assembly.h"

/* Starts from the bodies' velocities, the coordinates' speeds, which must agree with them, and the
 * rows' states, which are a guess. Updates all three, and sets the rows' impulses. */
void p2_solve_active_set(p2_assembly *assembly, p2_mask acting);

/* Renews what that solve took as fixed: the multipliers of rigid rows (the augmented Lagrangian
 * method), and the bounds that depend on impulses. `moving` leaves contacts their compliance.
 * Returns the islands whose solution no longer stands. */
p2_mask p2_renew_rows(p2_assembly *assembly, p2_mask acting, bool moving, int round);

/* Both, until the solution stands. */
void p2_solve_velocities(p2_assembly *assembly);
/* Adds the rows' impulses to their totals and to the reactions. */
void p2_account_impulses(p2_assembly *assembly);

/* From the present impulses of its contact's points, which come before it. */
static inline p2_real p2_friction_bound(const p2_assembly *assembly, const p2_assembly_row *row) {
    p2_real load = P2_REAL(0);
    for (const p2_assembly_row *point = &assembly->rows.items[row->first_load]; point < row;
         point++) {
        if (point->law == P2_LAW_CONTACT) {
            load += p2_pick(point->contact == row->contact, point->spent + point->impulse, 0);
        }
    }
    return row->friction * p2_fmax(load, 0);
}

static inline void p2_bound_row(p2_mask acting, p2_assembly_row *row, p2_real most) {
    P2_SET(acting, row->high, most);
    P2_SET(acting, row->low, -most);
}

enum {
    P2_MAX_RENEWALS = 12
};

#endif
