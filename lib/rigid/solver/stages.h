/* The stages of a solve. Each works on one bundle, or on one set of constraints: a bundle's or the
 * seam's. solver.c puts them in order. */
#ifndef P2_RIGID_SOLVER_STAGES_H
#define P2_RIGID_SOLVER_STAGES_H

#include "rigid/solver/body_kernels.h"
#include "rigid/state.h"

typedef enum p2_solver_stage {
    /* On a bundle's bodies. */
    P2_STAGE_BEGIN,
    P2_STAGE_ACCELERATE,
    P2_STAGE_ADVANCE,
    P2_STAGE_TURN,
    P2_STAGE_COAST,
    /* On constraints. */
    P2_STAGE_PREPARE,
    P2_STAGE_BOUNCE,
    P2_STAGE_UPHOLD,
    P2_STAGE_FIRST_PUSH,
    P2_STAGE_PUSH,
    P2_STAGE_FIRST_RELAX,
    P2_STAGE_RELAX,
    P2_STAGE_LAND,
    P2_STAGE_CORRECT_CONTACTS,
    P2_STAGE_CORRECT_JOINTS,
    P2_STAGE_MEASURE,
    P2_STAGE_END_SUBSTEP,
    P2_STAGE_FINISH,
    P2_STAGE_COUNT
} p2_solver_stage;

void p2_stages_run_on_bundle(const p2_world *world, p2_bundle *bundle,
                             const p2_solver_stage *stages, size_t count);
void p2_stage_run_on_seam(p2_world *world, p2_solver_stage stage);

static inline p2_slot_run p2_slots_of_bundle(const p2_world *world, const p2_bundle *bundle) {
    return (p2_slot_run){&world->slots, &world->terms, bundle->first_slot, bundle->end_slot,
                         p2_end_of_bodies(world, bundle)};
}

static inline bool p2_constraints_are_empty(const p2_constraints *set) {
    return set->contacts.links.count == 0 && set->joints.runs.count == 0;
}

#endif
