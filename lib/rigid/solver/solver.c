/* Sequential impulses (projected Gauss-Seidel) in substeps of semi-implicit Euler.
 *
 * Stages for the bundles are queued, and run only when the border or a hub needs their results. So
 * a bundle goes through as many as it can while it is in the processor's cache: all, if nothing
 * joins it to another. */
#include "rigid/solver/solver.h"

#include "rigid/direct/exchange.h"
#include "rigid/solver/border.h"
#include "rigid/solver/hubs.h"
#include "rigid/solver/stages.h"

enum {
    LONGEST_QUEUE = 64,
    /* How often an impact may cross between bundles in a substep. */
    MAX_BOUNCE_ROUNDS = 4
};

typedef struct plan {
    p2_layout *layout;
    bool has_border, has_hubs, bouncy, failed;
    size_t count;
    p2_solver_stage queue[LONGEST_QUEUE];
} plan;

static void run_queue(void *context, size_t index, int worker) {
    (void)worker;
    const plan *work = context;
    p2_stages_run_on_bundle(work->layout, &work->layout->bundles.items[index], work->queue,
                            work->count);
}

static void flush(plan *work) {
    if (work->count > 0) {
        p2_layout *layout = work->layout;
        p2_profile_mark(layout->profile, "solve border", false);
        p2_pool_run(layout->pool, layout->bundle_count, run_queue, work);
        p2_profile_mark(layout->profile, "solve", true);
        work->count = 0;
    }
}

static void on_bundles(plan *work, p2_solver_stage stage) {
    if (work->count == LONGEST_QUEUE) {
        flush(work);
    }
    work->queue[work->count++] = stage;
}

static void on_border(plan *work, p2_solver_stage stage) {
    if (work->has_border) {
        flush(work);
        work->failed |= !p2_stage_run_on_border(work->layout, stage);
    }
}

static void on_hubs(plan *work, void (*action)(p2_layout *)) {
    if (work->has_hubs) {
        flush(work);
        action(work->layout);
    }
}

static inline void on_constraints(plan *work, p2_solver_stage stage) {
    on_bundles(work, stage);
    if (work->has_border) {
        on_hubs(work, p2_hubs_merge);
    }
    on_border(work, stage);
    on_hubs(work, p2_hubs_merge);
}

static void move_bodies(plan *work, p2_solver_stage stage) {
    on_bundles(work, stage);
    if (stage == P2_STAGE_INTEGRATE_POSITIONS && work->layout->has_lane_joints) {
        on_bundles(work, P2_STAGE_TURN);
    }
    on_hubs(work, p2_hubs_spread);
}

static void bounce(plan *work) {
    const p2_contact_set *border = &work->layout->border.contacts;
    on_bundles(work, P2_STAGE_BOUNCE);
    if (border->flags & P2_PAIR_BOUNCY) {
        on_border(work, P2_STAGE_BOUNCE);
    }
    for (int round = 1;
         round < MAX_BOUNCE_ROUNDS && (border->flags & P2_PAIR_ELASTIC) && border->just_bounced;
         round++) {
        on_bundles(work, P2_STAGE_BOUNCE);
        on_border(work, P2_STAGE_BOUNCE);
    }
    on_hubs(work, p2_hubs_merge);
    if (border->bounced) {
        on_border(work, P2_STAGE_UPHOLD);
    }
    on_bundles(work, P2_STAGE_UPHOLD);
}

/* Every pass takes the constraints in one order. Going back and forth would save the bundles a
 * trip to the cache, but it undoes over-relaxation, and stacks on the border then tremble. */
static void iterate(plan *work, p2_solver_stage first, p2_solver_stage later) {
    for (int32_t i = 0; i < work->layout->step->velocity_iterations; i++) {
        on_constraints(work, i == 0 ? first : later);
    }
}

static bool is_uncorrected(plan *work) {
    const p2_layout *layout = work->layout;
    flush(work);
    bool uncorrected = work->has_border && layout->border.uncorrected;
    P2_EACH_BUNDLE (layout, bundle) {
        uncorrected |= bundle->constraints.uncorrected;
    }
    return uncorrected;
}

static void correct(plan *work) {
    /* Speculative contacts let a gap close, so bodies that have just met are stopped first. */
    if (work->layout->has_bouncy_limits) {
        iterate(work, P2_STAGE_FIRST_RELAX, P2_STAGE_RELAX);
    } else {
        on_constraints(work, P2_STAGE_RELAX_CONTACTS);
    }
    for (int32_t i = 0; i < work->layout->step->position_iterations; i++) {
        if (i > 0 && !is_uncorrected(work)) {
            break;
        }
        on_constraints(work, P2_STAGE_CORRECT_CONTACTS);
        if (work->layout->has_lane_joints) {
            on_bundles(work, P2_STAGE_TURN);
            on_constraints(work, P2_STAGE_CORRECT_JOINTS);
        }
    }
}

static void substep(plan *work, bool last) {
    if (work->bouncy) {
        bounce(work);
    }
    move_bodies(work, P2_STAGE_INTEGRATE_VELOCITIES);
    if (work->layout->direct.any_coupled) {
        flush(work);
        p2_direct_predict(work->layout);
        on_hubs(work, p2_hubs_spread);
    }
    iterate(work, P2_STAGE_FIRST_SOLVE, P2_STAGE_SOLVE);
    move_bodies(work, P2_STAGE_INTEGRATE_POSITIONS);
    if (work->layout->direct.any_in_substeps) {
        flush(work);
        p2_direct_advance(work->layout, last);
        on_hubs(work, p2_hubs_spread);
    }
    if (!work->layout->step->classic) {
        iterate(work, P2_STAGE_FIRST_RELAX, P2_STAGE_RELAX);
    } else {
        correct(work);
        if (!last) {
            on_constraints(work, P2_STAGE_UPDATE_BIAS);
        }
    }
    on_border(work, P2_STAGE_END_SUBSTEP);
    on_bundles(work, P2_STAGE_END_SUBSTEP);
    if (work->layout->after_substep) {
        flush(work);
        work->layout->after_substep(work->layout->substep_context);
    }
}

static void update_loads(plan *work, int32_t substeps_done) {
    if (work->layout->update_loads) {
        flush(work);
        work->layout->update_loads(work->layout->substep_context, substeps_done);
    }
}

static void solve_constraints(plan *work) {
    update_loads(work, 0);
    on_hubs(work, p2_hubs_spread);
    on_constraints(work, P2_STAGE_PREPARE);
    for (int32_t done = 1; done <= work->layout->step->substeps; done++) {
        substep(work, done == work->layout->step->substeps);
        update_loads(work, done);
    }
    on_border(work, P2_STAGE_FINISH);
    on_bundles(work, P2_STAGE_FINISH);
}

bool p2_solve(p2_layout *layout) {
    if (layout->tuning.age != P2_CONTACTS_IN_ROWS &&
        !(p2_hubs_split(layout) && p2_border_collect(layout))) {
        return false;
    }
    layout->tuning.first_copy_slot = (int32_t)layout->first_copy_slot;
    plan work;
    work.layout = layout;
    work.count = 0;
    work.failed = false;
    work.has_border = !p2_constraints_are_empty(&layout->border);
    work.has_hubs = layout->hub_copies.count > 0;
    uint32_t flags = layout->border.contacts.flags;
    bool constrained = work.has_border || layout->direct.any_in_substeps || layout->update_loads;
    P2_EACH_BUNDLE (layout, bundle) {
        flags |= bundle->constraints.contacts.flags;
        constrained |= !p2_constraints_are_empty(&bundle->constraints);
    }
    work.bouncy = flags & P2_PAIR_BOUNCY;
    on_bundles(&work, P2_STAGE_BEGIN);
    if (constrained) {
        solve_constraints(&work);
    } else {
        on_bundles(&work, P2_STAGE_COAST);
    }
    flush(&work);
    return !work.failed;
}
