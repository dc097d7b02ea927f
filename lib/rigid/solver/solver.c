/* Stages for the bundles are queued, and run only when the seam or a hub needs their results. So a
 * bundle goes through as many as it can while it is in the cache: all, if nothing joins it to
 * another. */
#include "rigid/solver/solver.h"

#include "rigid/solver/hubs.h"
#include "rigid/solver/seam.h"
#include "rigid/solver/stages.h"

enum {
    LONGEST_QUEUE = 64,
    /* How often an impact may cross between bundles in a substep. */
    MOST_BOUNCE_ROUNDS = 4
};

typedef struct plan {
    p2_world *world;
    bool has_seam, has_hubs, bouncy;
    size_t count;
    p2_solver_stage queue[LONGEST_QUEUE];
} plan;

static void run_queue(void *context, size_t index, int worker) {
    (void)worker;
    const plan *work = context;
    p2_stages_run_on_bundle(work->world, &work->world->bundles.items[index], work->queue,
                            work->count);
}

static void flush(plan *work) {
    if (work->count > 0) {
        p2_world *world = work->world;
        p2_profile_mark(world->profile, "solve seams", false);
        p2_pool_run(world->pool, world->bundle_count, run_queue, work);
        p2_profile_mark(world->profile, "solve", true);
        work->count = 0;
    }
}

static void on_bundles(plan *work, p2_solver_stage stage) {
    if (work->count == LONGEST_QUEUE) {
        flush(work);
    }
    work->queue[work->count++] = stage;
}

static void on_seam(plan *work, p2_solver_stage stage) {
    if (work->has_seam) {
        flush(work);
        p2_stage_run_on_seam(work->world, stage);
    }
}

static void on_hubs(plan *work, void (*action)(p2_world *)) {
    if (work->has_hubs) {
        flush(work);
        action(work->world);
    }
}

static inline void on_constraints(plan *work, p2_solver_stage stage) {
    on_bundles(work, stage);
    if (work->has_seam) {
        on_hubs(work, p2_hubs_merge);
    }
    on_seam(work, stage);
    on_hubs(work, p2_hubs_merge);
}

static void move_bodies(plan *work, p2_solver_stage stage) {
    on_bundles(work, stage);
    if (stage == P2_STAGE_ADVANCE && work->world->has_joints) {
        on_bundles(work, P2_STAGE_TURN);
    }
    on_hubs(work, p2_hubs_spread);
}

static void bounce(plan *work) {
    const p2_contact_set *seam = &work->world->seam.contacts;
    on_bundles(work, P2_STAGE_BOUNCE);
    if (seam->flags & P2_PAIR_BOUNCY) {
        on_seam(work, P2_STAGE_BOUNCE);
    }
    for (int round = 1;
         round < MOST_BOUNCE_ROUNDS && (seam->flags & P2_PAIR_LIVELY) && seam->just_bounced;
         round++) {
        on_bundles(work, P2_STAGE_BOUNCE);
        on_seam(work, P2_STAGE_BOUNCE);
    }
    on_hubs(work, p2_hubs_merge);
    if (seam->bounced) {
        on_seam(work, P2_STAGE_UPHOLD);
    }
    on_bundles(work, P2_STAGE_UPHOLD);
}

/* Every pass takes the constraints in one order. Going back and forth would save the bundles a
 * trip to the cache, but it undoes over-relaxation, and stacks on the seam then tremble. */
static void iterate(plan *work, p2_solver_stage first, p2_solver_stage later) {
    for (int32_t i = 0; i < work->world->settings.velocity_iterations; i++) {
        on_constraints(work, i == 0 ? first : later);
    }
}

static bool is_uncorrected(plan *work) {
    const p2_world *world = work->world;
    flush(work);
    bool uncorrected = work->has_seam && world->seam.uncorrected;
    for (size_t i = 0; i < world->bundle_count; i++) {
        uncorrected |= world->bundles.items[i].constraints.uncorrected;
    }
    return uncorrected;
}

static void correct(plan *work) {
    /* Contacts let a gap close, so the bodies that have just met are still moving. */
    on_constraints(work, P2_STAGE_LAND);
    for (int32_t i = 0; i < work->world->settings.position_iterations; i++) {
        if (i > 0 && !is_uncorrected(work)) {
            break;
        }
        on_constraints(work, P2_STAGE_CORRECT_CONTACTS);
        if (work->world->has_joints) {
            on_bundles(work, P2_STAGE_TURN);
            on_constraints(work, P2_STAGE_CORRECT_JOINTS);
        }
    }
}

static void substep(plan *work, bool last) {
    if (work->bouncy) {
        bounce(work);
    }
    move_bodies(work, P2_STAGE_ACCELERATE);
    iterate(work, P2_STAGE_FIRST_PUSH, P2_STAGE_PUSH);
    move_bodies(work, P2_STAGE_ADVANCE);
    if (!work->world->terms.classic) {
        iterate(work, P2_STAGE_FIRST_RELAX, P2_STAGE_RELAX);
    } else {
        correct(work);
        if (!last) {
            on_constraints(work, P2_STAGE_MEASURE);
        }
    }
    on_seam(work, P2_STAGE_END_SUBSTEP);
    on_bundles(work, P2_STAGE_END_SUBSTEP);
}

static void solve_constraints(plan *work) {
    on_hubs(work, p2_hubs_spread);
    on_constraints(work, P2_STAGE_PREPARE);
    for (int32_t left = work->world->settings.substeps; left > 0; left--) {
        substep(work, left == 1);
    }
    on_seam(work, P2_STAGE_FINISH);
    on_bundles(work, P2_STAGE_FINISH);
}

bool p2_solve(p2_world *world) {
    if (world->contact_terms.age != P2_CONTACTS_IN_ROWS &&
        !p2_world_check(world, p2_hubs_split(world) && p2_seam_collect(world))) {
        return false;
    }
    world->contact_terms.first_copy_slot = (int32_t)world->first_copy_slot;
    plan work;
    work.world = world;
    work.count = 0;
    work.has_seam = !p2_constraints_are_empty(&world->seam);
    work.has_hubs = world->hub_copies.count > 0;
    uint32_t flags = world->seam.contacts.flags;
    bool constrained = work.has_seam;
    for (size_t i = 0; i < world->bundle_count; i++) {
        flags |= world->bundles.items[i].constraints.contacts.flags;
        constrained |= !p2_constraints_are_empty(&world->bundles.items[i].constraints);
    }
    work.bouncy = flags & P2_PAIR_BOUNCY;
    on_bundles(&work, P2_STAGE_BEGIN);
    if (constrained) {
        solve_constraints(&work);
    } else {
        on_bundles(&work, P2_STAGE_COAST);
    }
    flush(&work);
    return !world->failed;
}
