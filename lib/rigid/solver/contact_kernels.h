/* The passes over a set of contacts. solver.c says in which order they come. */
#ifndef P2_RIGID_SOLVER_CONTACT_KERNELS_H
#define P2_RIGID_SOLVER_CONTACT_KERNELS_H

#include "rigid/slots.h"
#include "rigid/solver/constraints.h"

typedef void p2_contact_pass(p2_contact_set *set, const p2_slots *slots,
                             const p2_contact_tuning *tuning);
typedef bool p2_contact_test(p2_contact_set *set, const p2_slots *slots,
                             const p2_contact_tuning *tuning);

typedef struct p2_contact_kernels {
    size_t width;                /* in lanes. Padding a colour further changes no result. */
    size_t row_size, extra_size; /* in bytes, for each lane */
    /* Makes the rows from the manifolds, and adds the warm start to `carry`. */
    p2_contact_pass *prepare;
    /* Solves the normal rows with their bias. The classic solver solves friction with them. */
    p2_contact_pass *solve_velocities, *solve_with_friction;
    /* After bodies have moved: solves friction, and the normal rows again without the Baumgarte
     * term, which removes the speed that it added. */
    p2_contact_pass *relax;
    /* A position iteration (nonlinear Gauss-Seidel). Returns whether an overlap passed the slop. */
    p2_contact_test *correct;
    /* Renews the biases after a correction. */
    p2_contact_pass *update_bias;
    /* Adds this substep's impulses to the step's. */
    p2_contact_pass *sum_impulses;
    /* Stores the impulses in the pairs and, where wanted, the outcomes and the cached gaps. */
    p2_contact_pass *finish;
} p2_contact_kernels;

P2_SIMD_DECLARE(p2_contact_kernels, p2_contact_kernels);

#endif
