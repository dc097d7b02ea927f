#include "rigid/solver/stages.h"

#include "rigid/solver/bounce_kernels.h"
#include "rigid/solver/colouring.h"

#include <string.h>

static inline void run_contacts(const p2_layout *layout, p2_constraints *set,
                                p2_contact_pass *pass) {
    if (set->contacts.lane_pairs.count > 0) {
        pass(&set->contacts, layout->slots, &layout->tuning);
    }
}

static inline void run_joints(const p2_layout *layout, const p2_constraints *set,
                              p2_joint_pass *pass, bool first) {
    for (size_t i = 0; i < set->joints.runs.count; i++) {
        pass(&set->joints.runs.items[i], &layout->slots->solver, layout->step, first);
    }
}

static bool lay_out_contacts(const p2_layout *layout, p2_constraints *set, uint64_t *colours) {
    p2_contact_set *contacts = &set->contacts;
    contacts->lane_pairs.count = 0;
    contacts->bounced = false;
    if (contacts->links.count == 0) {
        return true;
    }
    contacts->pairs[contacts->blank_pair] = (p2_pair){0};
    contacts->manifolds[contacts->blank_pair] = (p2_manifold){.gap = {P2_FAR, P2_FAR}};
    contacts->has_extras =
        layout->tuning.wants_outcomes || (contacts->flags & (P2_PAIR_BOUNCY | P2_PAIR_ROLLING));
    if (!p2_colour_contacts(contacts, set->idle_slot, colours, layout->kernels.contact->width)) {
        return false;
    }
    size_t lanes = contacts->lane_pairs.count;
    return p2_array_reserve(&contacts->rows, lanes * layout->kernels.contact->row_size) &&
           (!contacts->has_extras ||
            p2_array_reserve(&contacts->extras, lanes * layout->kernels.contact->extra_size));
}

static bool prepare(const p2_layout *layout, p2_constraints *set, uint64_t *colours) {
    set->contacts.max_slide = 0;
    if (layout->tuning.age != P2_CONTACTS_IN_ROWS && !lay_out_contacts(layout, set, colours)) {
        set->contacts.lane_pairs.count = 0;
        return false;
    }
    for (size_t i = 0; i < set->joints.runs.count; i++) {
        layout->kernels.joint->prepare(&set->joints.runs.items[i], &layout->slots->solver,
                                       layout->step);
    }
    run_contacts(layout, set, layout->kernels.contact->prepare);
    return true;
}

/* ---- Stages of constraints ---- */

typedef void constraint_stage(const p2_layout *layout, p2_constraints *set);

/* Where little of an impact comes back, following it from body to body is not worth the time. */
static void bounce(const p2_layout *layout, p2_constraints *set) {
    const int elastic_passes = 32;
    p2_contact_set *contacts = &set->contacts;
    contacts->just_bounced = false;
    if (contacts->lane_pairs.count == 0 || !(contacts->flags & P2_PAIR_BOUNCY)) {
        return;
    }
    for (int left = contacts->flags & P2_PAIR_ELASTIC ? elastic_passes : 1;
         left > 0 && layout->kernels.bounce->bounce(contacts, layout->slots, &layout->tuning);
         left--) {
        contacts->bounced = contacts->just_bounced = true;
    }
}

static void uphold(const p2_layout *layout, p2_constraints *set) {
    if (set->contacts.bounced) {
        run_contacts(layout, set, layout->kernels.bounce->uphold);
    }
}

/* The soft solver mostly takes one iteration, and saves time by leaving friction to relax. */
static void first_solve(const p2_layout *layout, p2_constraints *set) {
    const p2_contact_kernels *kernels = layout->kernels.contact;
    run_joints(layout, set, layout->kernels.joint->solve_velocities, true);
    run_contacts(layout, set,
                 layout->step->classic ? kernels->solve_with_friction : kernels->solve_velocities);
}

static void update_bias(const p2_layout *layout, p2_constraints *set) {
    run_contacts(layout, set, layout->kernels.contact->update_bias);
}

/* A soft contact's bias holds its compliance times its impulse, and must follow that. Otherwise
 * each iteration adds to the self-stress of a pile, and past some 20 the pile never rests. */
static void solve_velocities(const p2_layout *layout, p2_constraints *set) {
    if (!layout->step->classic && !set->contacts.bounced) {
        update_bias(layout, set);
    }
    run_joints(layout, set, layout->kernels.joint->solve_velocities, false);
    run_contacts(layout, set, layout->kernels.contact->solve_with_friction);
}

static inline void relax_contacts(const p2_layout *layout, p2_constraints *set) {
    run_contacts(layout, set, layout->kernels.contact->relax);
}

static void first_relax(const p2_layout *layout, p2_constraints *set) {
    run_joints(layout, set, layout->kernels.joint->relax, true);
    relax_contacts(layout, set);
}

static void relax(const p2_layout *layout, p2_constraints *set) {
    run_joints(layout, set, layout->kernels.joint->relax, false);
    relax_contacts(layout, set);
}

static void correct_contacts(const p2_layout *layout, p2_constraints *set) {
    set->uncorrected =
        set->contacts.lane_pairs.count > 0 &&
        layout->kernels.contact->correct(&set->contacts, layout->slots, &layout->tuning);
}

static void correct_joints(const p2_layout *layout, p2_constraints *set) {
    for (size_t i = 0; i < set->joints.runs.count; i++) {
        set->uncorrected |= layout->kernels.joint->correct(&set->joints.runs.items[i],
                                                           &layout->slots->solver, layout->step);
    }
}

static void end_substep(const p2_layout *layout, p2_constraints *set) {
    if (layout->tuning.wants_outcomes) {
        run_contacts(layout, set, layout->kernels.contact->sum_impulses);
    }
    if (set->contacts.bounced) {
        run_contacts(layout, set, layout->kernels.bounce->release);
        set->contacts.bounced = false;
    }
}

static void finish(const p2_layout *layout, p2_constraints *set) {
    run_contacts(layout, set, layout->kernels.contact->finish);
}

static constraint_stage *const ON_CONSTRAINTS[P2_STAGE_COUNT] = {
    [P2_STAGE_BOUNCE] = bounce,
    [P2_STAGE_UPHOLD] = uphold,
    [P2_STAGE_FIRST_SOLVE] = first_solve,
    [P2_STAGE_SOLVE] = solve_velocities,
    [P2_STAGE_FIRST_RELAX] = first_relax,
    [P2_STAGE_RELAX] = relax,
    [P2_STAGE_RELAX_CONTACTS] = relax_contacts,
    [P2_STAGE_CORRECT_CONTACTS] = correct_contacts,
    [P2_STAGE_CORRECT_JOINTS] = correct_joints,
    [P2_STAGE_UPDATE_BIAS] = update_bias,
    [P2_STAGE_END_SUBSTEP] = end_substep,
    [P2_STAGE_FINISH] = finish,
};

/* ---- Stages of bodies ---- */

static void clear_delays(const p2_slot_run *run, uint32_t contact_flags) {
    if (contact_flags & P2_PAIR_BOUNCY) {
        memset(run->slots->delay + run->first, 0, (run->end - run->first) * sizeof(p2_delay));
    }
}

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

void p2_stages_run_on_bundle(const p2_layout *layout, p2_bundle *bundle,
                             const p2_solver_stage *stages, size_t count) {
    const p2_body_kernels *kernels = layout->kernels.body;
    const p2_slot_run run = p2_slots_of_bundle(layout, bundle);
    for (const p2_solver_stage *stage = stages; stage < stages + count; stage++) {
        switch (*stage) {
        case P2_STAGE_BEGIN:
            kernels->begin(&run);
            break;
        case P2_STAGE_INTEGRATE_VELOCITIES:
            kernels->integrate_velocities(&run);
            break;
        case P2_STAGE_INTEGRATE_POSITIONS:
            kernels->integrate_positions(&run);
            if (bundle->constraints.contacts.bounced || layout->border.contacts.bounced) {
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
            clear_delays(&run, bundle->constraints.contacts.flags | layout->border.contacts.flags);
            p2_bundle_check(bundle, prepare(layout, &bundle->constraints, layout->slots->colours));
            break;
        default:
            ON_CONSTRAINTS[*stage](layout, &bundle->constraints);
        }
    }
}

bool p2_stage_run_on_border(p2_layout *layout, p2_solver_stage stage) {
    if (stage == P2_STAGE_PREPARE) {
        return prepare(layout, &layout->border, layout->slots->colours);
    }
    ON_CONSTRAINTS[stage](layout, &layout->border);
    return true;
}
