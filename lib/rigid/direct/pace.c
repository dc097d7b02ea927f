#include "rigid/direct/pace.h"

/* In radians a move: how far an arm or rod may turn, and the phase of the sideways vibration, or
 * flap, that tension gives a link. RATTLE is unstable once the second reaches 2. */
#define MAX_SWING 0.3
#define MAX_FLAP 1.0
/* Rigid joints should do no work. In a move they may do this share of the kinetic energy, and this
 * share of what motors, friction and impacts do. */
#define MAX_STRAY_WORK 1e-5
#define SHARE_OF_OTHER_WORK 0.05

/* A force on an arm is a torsion spring of stiffness force * arm. Returns the arm's spin. */
static p2_real pull_on_arm(p2_assembly_body *body, p2_vector arm, p2_real force) {
    p2_real length = p2_sqrt(p2_vector_dot(arm, arm));
    p2_real turning = length * body->inverse_inertia;
    body->flap_squared += force * turning;
    /* An arm under a tenth of the radius of gyration, as of a wheel on its axle, does not count. */
    const double least_arm_squared = 0.01;
    return p2_pick(length * turning > least_arm_squared * body->inverse_mass,
                   p2_fabs(body->velocity.angle), 0);
}

/* A force along a rod is a spring of stiffness force / length across it. Returns the rod's spin. */
static p2_real pull_on_rod(const p2_assembly *assembly, const p2_coordinate_term *term,
                           const int32_t *ends, p2_real force) {
    p2_vector gap = {0};
    p2_vector velocity = {0};
    for (int end = 0; end < 2; end++) {
        const p2_frame_of_body *frame = &assembly->frames.items[ends[end]];
        p2_triple motion = assembly->bodies.items[ends[end]].velocity;
        p2_vector arm = p2_vector_rotate(frame->rotation, end == 0 ? term->arm_a : term->arm_b);
        p2_real sign = P2_REAL(end == 0 ? -1.0 : 1.0);
        gap = p2_vector_add_scaled(
            gap, sign, (p2_vector){frame->position.x + arm.x, frame->position.y + arm.y});
        velocity = p2_vector_add_scaled(
            velocity, sign,
            (p2_vector){motion.x - motion.angle * arm.y, motion.y + motion.angle * arm.x});
    }
    p2_real length_squared = p2_fmax(p2_vector_dot(gap, gap), assembly->slop * assembly->slop);
    p2_assembly_body *a = &assembly->bodies.items[ends[0]];
    p2_assembly_body *b = &assembly->bodies.items[ends[1]];
    p2_real flap_squared = force / p2_sqrt(length_squared) * (a->inverse_mass + b->inverse_mass);
    a->flap_squared += flap_squared;
    b->flap_squared += flap_squared;
    return p2_fabs(p2_vector_cross(gap, velocity)) / length_squared;
}

/* Returns the fastest spin that turns its rows. */
static p2_real pull_on_term(const p2_assembly *assembly, const p2_coordinate_term *term,
                            const int32_t *ends, p2_real force) {
    p2_assembly_body *a = &assembly->bodies.items[ends[0]];
    p2_assembly_body *b = &assembly->bodies.items[ends[1]];
    force *= p2_fabs(term->weight);
    p2_real spin = p2_fmax(pull_on_arm(a, term->arm_a, force), pull_on_arm(b, term->arm_b, force));
    if (term->kind == P2_TERM_LENGTH) {
        return p2_fmax(pull_on_rod(assembly, term, ends, force), spin);
    }
    if (term->kind == P2_TERM_SLIDE) {
        a->flap_squared +=
            force * p2_sqrt(a->inverse_inertia * (a->inverse_mass + b->inverse_mass));
        return p2_fmax(p2_fabs(a->velocity.angle), spin);
    }
    return spin;
}

/* Returns the fastest spin that turns the row. A contact that an island of a pack lacks has a term
 * of no weight. */
static p2_real pull_on_row(const p2_assembly *assembly, const p2_assembly_row *row) {
    const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
    p2_mask acts = row->law == P2_LAW_HOLD      ? assembly->advancing
                   : row->law == P2_LAW_CONTACT ? coordinate->terms[0].weight != 0
                                                : row->force != 0;
    p2_real force = row->law == P2_LAW_CONTACT ? P2_REAL(0) : p2_fabs(row->force);
    p2_real spin = P2_REAL(0);
    for (int end = 0; end < coordinate->end_count && p2_some(acts); end += 2) {
        const p2_coordinate_term *term = &coordinate->terms[end / 2];
        if (term->kind != P2_TERM_ANGLE) {
            P2_SET(acts, spin,
                   p2_fmax(pull_on_term(assembly, term, coordinate->bodies + end, force), spin));
        }
    }
    return spin;
}

p2_real p2_longest_move(p2_assembly *assembly, p2_mask acting) {
    if (assembly->open) { /* its joints may contradict each other, and their forces mean little */
        assembly->outrun = true;
        return assembly->substep;
    }
    P2_EACH_OF (assembly->bodies, body) {
        body->flap_squared = P2_REAL(0);
    }
    p2_real spin = P2_REAL(0);
    P2_EACH_ROW(assembly, row) {
        if (row->law != P2_LAW_FRICTION && row->law != P2_LAW_PUSH) {
            spin = p2_fmax(pull_on_row(assembly, row), spin);
        }
    }
    p2_real flap_squared = P2_REAL(0);
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        flap_squared = p2_fmax(assembly->bodies.items[i].flap_squared, flap_squared);
    }
    p2_real moves = assembly->substep * p2_fmax(spin / MAX_SWING, p2_sqrt(flap_squared) / MAX_FLAP);
    assembly->outrun = p2_takes_alone(
        assembly, acting & (assembly->substep * spin > 2 * MAX_SWING * P2_MAX_MOVES));
    moves = p2_fmax(assembly->wanted_moves, moves);
    return assembly->substep / p2_ceiling(p2_fclamp(moves, 1, P2_MAX_MOVES));
}

/* An impulse changes the energy by itself times the mean of the speeds before and after it. Where a
 * joint is at rest, those are its speeds along the move's chord, at the two ends. */
static p2_real stray_work(const p2_assembly *assembly, const p2_assembly_row *row,
                          p2_real mean_rate) {
    const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
    p2_real arriving = P2_REAL(0);
    for (int end = 0; end < coordinate->end_count; end++) {
        arriving += p2_triple_dot(coordinate->at[assembly->now].jacobian[end],
                                  assembly->bodies.items[coordinate->bodies[end]].drift);
    }
    return (row->impulse * (arriving - mean_rate) - row->spent * coordinate->last_bend) / 2;
}

static p2_real energy_scale(const p2_assembly *assembly) {
    const p2_real fall = 10 * assembly->slop; /* so that it is not zero at a turning point */
    p2_real energy = P2_REAL(0);
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        const p2_assembly_body *body = &assembly->bodies.items[i];
        p2_triple mass = assembly->matrix.masses.items[i];
        p2_triple v = body->velocity;
        energy += mass.x * ((v.x * v.x + v.y * v.y) / 2 + fall * (p2_fabs(body->acceleration.x) +
                                                                  p2_fabs(body->acceleration.y))) +
                  p2_pick(body->inverse_inertia > 0, mass.angle * v.angle * v.angle / 2, 0);
    }
    return energy;
}

/* Under friction or a push there is no energy to keep, and the joints' impulses jump about. */
static p2_mask keeps_energy(const p2_assembly *assembly) {
    p2_mask keeps = assembly->advancing;
    P2_EACH_ROW(assembly, row) {
        if (row->law == P2_LAW_PUSH) {
            keeps &= row->spent == 0;
        } else if (row->law == P2_LAW_FRICTION) {
            keeps &= p2_not(p2_fabs(row->spent + row->impulse) > 0);
        }
    }
    return keeps;
}

void p2_judge_move(p2_assembly *assembly, p2_real time) {
    p2_mask judged = keeps_energy(assembly);
    if (!p2_some(judged)) {
        return;
    }
    p2_real stray = P2_REAL(0);
    p2_real other = P2_REAL(0);
    P2_EACH_ROW(assembly, row) {
        const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
        p2_mask rigid = row->law == P2_LAW_HOLD ? judged : row->spent != 0;
        if ((row->law == P2_LAW_HOLD || row->law == P2_LAW_STOP) && p2_some(rigid)) {
            p2_real rate =
                (coordinate->at[assembly->now].value - coordinate->at[!assembly->now].value) / time;
            P2_SET(rigid, stray, stray + stray_work(assembly, row, rate));
        }
        if (row->law != P2_LAW_HOLD && row->law != P2_LAW_SPRING) {
            other += p2_fabs(row->spent + row->impulse) *
                     (p2_fabs(coordinate->speed) + p2_fabs(row->entry_speed));
        }
    }
    p2_real allowed = MAX_STRAY_WORK * energy_scale(assembly) + SHARE_OF_OTHER_WORK * other;
    /* The error goes with the cube of the time. */
    p2_real moves = assembly->substep / time;
    p2_real cube =
        p2_pick(judged & (allowed > 0), moves * moves * moves * p2_fabs(stray) / allowed, 0);
    for (int count = 1; count < P2_MAX_MOVES; count++) {
        p2_mask too_few = (double)(count * count * count) < cube;
        if (!p2_some(too_few)) {
            break;
        }
        P2_SET(too_few, assembly->next_moves, p2_fmax(count + 1.0, assembly->next_moves));
    }
}
