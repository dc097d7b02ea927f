#include "rigid/solver/stages.h"

#include "rigid/solver/bounce_kernels.h"
#include "rigid/solver/colouring.h"

static inline void run_contacts(const p2_world *world, p2_constraints *set, p2_contact_pass *pass) {
    if (set->contacts.lane_pairs.count > 0) {
        pass(&set->contacts, &world->slots, &world->contact_terms);
    }
}

static inline void run_joints(const p2_world *world, const p2_constraints *set, p2_joint_pass *pass,
                              bool first) {
    for (size_t i = 0; i < set->joints.runs.count; i++) {
        pass(&set->joints.runs.items[i], &world->slots.solver, &world->terms, first);
    }
}

static bool lay_out_contacts(const p2_world *world, p2_constraints *set, uint64_t *colours) {
    p2_contact_set *contacts = &set->contacts;
    contacts->lane_pairs.count = 0;
    contacts->bounced = false;
    if (contacts->links.count == 0) {
        return true;
    }
    contacts->pairs[contacts->blank_pair] = (p2_pair){0};
    contacts->manifolds[contacts->blank_pair] = (p2_manifold){.gap = {P2_FAR, P2_FAR}};
    contacts->has_extras =
        world->contact_terms.watched || (contacts->flags & (P2_PAIR_BOUNCY | P2_PAIR_ROLLING));
    if (!p2_colour_contacts(contacts, set->idle_slot, colours)) {
        return false;
    }
    size_t lanes = contacts->lane_pairs.count;
    return p2_array_reserve(&contacts->rows, lanes * world->contact_kernels->row_size) &&
           (!contacts->has_extras ||
            p2_array_reserve(&contacts->extras, lanes * world->contact_kernels->extra_size));
}

static bool prepare(const p2_world *world, p2_constraints *set, uint64_t *colours) {
    set->contacts.most_slide = 0;
    if (world->contact_terms.age != P2_CONTACTS_IN_ROWS && !lay_out_contacts(world, set, colours)) {
        set->contacts.lane_pairs.count = 0;
        return false;
    }
    p2_joint_trees_prepare(&set->joints.trees, &world->slots.solver);
    for (size_t i = 0; i < set->joints.runs.count; i++) {
        world->joint_kernels->prepare(&set->joints.runs.items[i], &world->slots.solver,
                                      &world->terms);
    }
    run_contacts(world, set, world->contact_kernels->prepare);
    return true;
}

/* ---- Stages of constraints ---- */

typedef void constraint_stage(const p2_world *world, p2_constraints *set);

/* Where little of an impact comes back, following it from body to body is not worth the time. */
static void bounce(const p2_world *world, p2_constraints *set) {
    const int lively_passes = 32;
    p2_contact_set *contacts = &set->contacts;
    contacts->just_bounced = false;
    if (contacts->lane_pairs.count == 0 || !(contacts->flags & P2_PAIR_BOUNCY)) {
        return;
    }
    for (int left = contacts->flags & P2_PAIR_LIVELY ? lively_passes : 1;
         left > 0 && world->bounce_kernels->bounce(contacts, &world->slots, &world->contact_terms);
         left--) {
        contacts->bounced = contacts->just_bounced = true;
    }
}

static void uphold(const p2_world *world, p2_constraints *set) {
    if (set->contacts.bounced) {
        run_contacts(world, set, world->bounce_kernels->uphold);
    }
}

static inline void push_contacts(const p2_world *world, p2_constraints *set) {
    const p2_contact_kernels *kernels = world->contact_kernels;
    run_contacts(world, set, world->terms.classic ? kernels->grip : kernels->push);
}

static void first_push(const p2_world *world, p2_constraints *set) {
    run_joints(world, set, world->joint_kernels->push, true);
    if (set->joints.trees.trees.count > 0) {
        p2_joint_trees_push(&set->joints.trees, &world->slots.solver, &world->terms);
    }
    push_contacts(world, set);
}

static void push(const p2_world *world, p2_constraints *set) {
    run_joints(world, set, world->joint_kernels->push, false);
    push_contacts(world, set);
}

static inline void relax_contacts(const p2_world *world, p2_constraints *set) {
    run_contacts(world, set, world->contact_kernels->relax);
}

static void first_relax(const p2_world *world, p2_constraints *set) {
    run_joints(world, set, world->joint_kernels->relax, true);
    relax_contacts(world, set);
}

static void relax(const p2_world *world, p2_constraints *set) {
    run_joints(world, set, world->joint_kernels->relax, false);
    relax_contacts(world, set);
}

static void correct_contacts(const p2_world *world, p2_constraints *set) {
    set->uncorrected =
        set->contacts.lane_pairs.count > 0 &&
        world->contact_kernels->correct(&set->contacts, &world->slots, &world->contact_terms);
}

static void correct_joints(const p2_world *world, p2_constraints *set) {
    for (size_t i = 0; i < set->joints.runs.count; i++) {
        set->uncorrected |= world->joint_kernels->correct(&set->joints.runs.items[i],
                                                          &world->slots.solver, &world->terms);
    }
}

static void measure(const p2_world *world, p2_constraints *set) {
    run_contacts(world, set, world->contact_kernels->measure);
}

static void end_substep(const p2_world *world, p2_constraints *set) {
    if (world->contact_terms.watched) {
        run_contacts(world, set, world->contact_kernels->tally);
    }
    if (set->contacts.bounced) {
        run_contacts(world, set, world->bounce_kernels->release);
        set->contacts.bounced = false;
    }
}

static void finish(const p2_world *world, p2_constraints *set) {
    run_contacts(world, set, world->contact_kernels->finish);
}

static constraint_stage *const ON_CONSTRAINTS[P2_STAGE_COUNT] = {
    [P2_STAGE_BOUNCE] = bounce,
    [P2_STAGE_UPHOLD] = uphold,
    [P2_STAGE_FIRST_PUSH] = first_push,
    [P2_STAGE_PUSH] = push,
    [P2_STAGE_FIRST_RELAX] = first_relax,
    [P2_STAGE_RELAX] = relax,
    [P2_STAGE_LAND] = relax_contacts,
    [P2_STAGE_CORRECT_CONTACTS] = correct_contacts,
    [P2_STAGE_CORRECT_JOINTS] = correct_joints,
    [P2_STAGE_MEASURE] = measure,
    [P2_STAGE_END_SUBSTEP] = end_substep,
    [P2_STAGE_FINISH] = finish,
};

/* ---- Stages of bodies ---- */

/* A body that bounced partway through the substep had its old velocity until then. */
static void take_delays(const p2_slot_run *run) {
    const p2_slots *slots = run->slots;
    for (size_t i = run->first; i < run->end; i++) {
        p2_delay delay = slots->delay[i];
        if (delay.time > 0) {
            p2_velocity *velocity = &slots->solver.velocity[i];
            slots->solver.travel[i].x += delay.time * (delay.x - velocity->x);
            slots->solver.travel[i].y += delay.time * (delay.y - velocity->y);
            velocity->turned += delay.time * (delay.omega - velocity->omega);
            slots->delay[i].time = 0;
        }
    }
}

void p2_stages_run_on_bundle(const p2_world *world, p2_bundle *bundle,
                             const p2_solver_stage *stages, size_t count) {
    const p2_body_kernels *kernels = world->body_kernels;
    const p2_slot_run run = p2_slots_of_bundle(world, bundle);
    for (const p2_solver_stage *stage = stages; stage < stages + count; stage++) {
        switch (*stage) {
        case P2_STAGE_BEGIN:
            kernels->begin(&run);
            break;
        case P2_STAGE_ACCELERATE:
            kernels->accelerate(&run);
            break;
        case P2_STAGE_ADVANCE:
            kernels->advance(&run);
            if (bundle->constraints.contacts.bounced || world->seam.contacts.bounced) {
                take_delays(&run);
            }
            break;
        case P2_STAGE_TURN:
            kernels->turn(&run);
            break;
        case P2_STAGE_COAST:
            kernels->coast(&run);
            break;
        case P2_STAGE_PREPARE:
            p2_bundle_check(bundle, prepare(world, &bundle->constraints, world->slots.colours));
            break;
        default:
            ON_CONSTRAINTS[*stage](world, &bundle->constraints);
        }
    }
}

void p2_stage_run_on_seam(p2_world *world, p2_solver_stage stage) {
    if (stage == P2_STAGE_PREPARE) {
        p2_world_check(world, prepare(world, &world->seam, world->slots.colours));
    } else {
        ON_CONSTRAINTS[stage](world, &world->seam);
    }
}
