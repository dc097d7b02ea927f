/* The passes over a set of contacts. solver.c says in which order they come. */
#ifndef P2_RIGID_SOLVER_CONTACT_KERNELS_H
#define P2_RIGID_SOLVER_CONTACT_KERNELS_H

#include "rigid/slots.h"
#include "rigid/solver/constraints.h"

typedef void p2_contact_pass(p2_contact_set *set, const p2_slots *slots,
                             const p2_contact_terms *terms);
typedef bool p2_contact_test(p2_contact_set *set, const p2_slots *slots,
                             const p2_contact_terms *terms);

typedef struct p2_contact_kernels {
    size_t row_size, extra_size; /* in bytes, for each lane */
    /* Makes the rows from the manifolds, and adds the warm start to `carry`. */
    p2_contact_pass *prepare;
    /* Keeps points from closing faster than they may. `grip` does that with friction. */
    p2_contact_pass *push, *grip;
    /* After bodies have moved: takes back the speed that only mended overlap, and adds friction. */
    p2_contact_pass *relax;
    /* Moves bodies apart. Returns whether any overlapped by more than the tolerance. */
    p2_contact_test *correct;
    /* Renews the allowances after a correction. */
    p2_contact_pass *measure;
    /* Adds this substep's impulses to the step's. */
    p2_contact_pass *tally;
    /* Hands the impulses back to the pairs, and the outcomes to the manifolds. */
    p2_contact_pass *finish;
} p2_contact_kernels;

P2_SIMD_DECLARE(p2_contact_kernels, p2_contact_kernels);

#endif
