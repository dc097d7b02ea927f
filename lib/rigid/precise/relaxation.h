/* Solves a system's engaged rows approximately, at a cost that is linear in their number. */
#ifndef P2_RIGID_PRECISE_RELAXATION_H
#define P2_RIGID_PRECISE_RELAXATION_H

#include "rigid/precise/system.h"

/* Sets the bodies' `change` and the rows' `force`, as gauss.h does, from those forces as a guess. A
 * spring's `miss` is its compliance. It stops once a sweep moves no row by more than `enough`, or
 * after about this many visits to a row. */
void p2_relax_rows(p2_multibody *system, double enough, double visits);

#endif
