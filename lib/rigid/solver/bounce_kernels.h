/* Restitution. As a substep begins, each contact that is about to close bounces at once, by itself,
 * and its bodies are told how long to keep their old velocity. Every such bounce keeps energy
 * exactly, so repeating them passes an impact along a row of bodies without gain or loss. */
#ifndef P2_RIGID_SOLVER_BOUNCE_KERNELS_H
#define P2_RIGID_SOLVER_BOUNCE_KERNELS_H

#include "rigid/solver/contact_kernels.h"

typedef struct p2_bounce_kernels {
    /* Returns whether anything bounced. */
    p2_contact_test *bounce;
    /* After the last bounce: makes the solver uphold the speeds at which points now separate, which
     * joints and other contacts would otherwise swallow. */
    p2_contact_pass *uphold;
    /* After the substep: lets go of them. */
    p2_contact_pass *release;
} p2_bounce_kernels;

P2_SIMD_DECLARE(p2_bounce_kernels, p2_bounce_kernels);

#endif
