#include "rigid/direct/laws.h"

#include "rigid/direct/active_set.h"
#include "rigid/direct/kinematics.h"

/* In slops. Rounded anchors never quite fit a redundant or singular loop, and forcing them would
 * take a great stress. */
#define MAX_MISFIT 4e-4
/* A joint starts a move from this share of its last force. With none, compliance takes energy;
 * with all, the stress among redundant joints could grow without end. */
#define HOLD_MEMORY 0.95
/* In slops a second. */
#define MAX_OVERLAP_SPEED 400
/* A spring that turns through more than this many radians of phase in a move cannot be followed,
 * and is damped. */
#define MAX_SPRING_PHASE 1.5

/* A stop with a gap under this many slops is closed. */
#define CLOSED_GAP 2e-4

static void free_coordinates(p2_assembly *assembly) {
    p2_assembly_measure_speeds(assembly);
    P2_EACH_COORDINATE(assembly, coordinate) {
        coordinate->min_speed = P2_REAL(-(double)INFINITY);
        coordinate->max_speed = P2_REAL((double)INFINITY);
        coordinate->bend = P2_REAL(0);
    }
}

static void set_budget(p2_assembly_row *row, p2_real budget) {
    row->budget = row->high = budget;
    row->low = -budget;
}

static void set_one_sided_budget(p2_assembly_row *row, p2_real budget) {
    row->budget = budget;
    row->low = p2_pick(row->side > 0, 0, -budget);
    row->high = p2_pick(row->side > 0, budget, 0);
}

/* Its coordinate's motor, which comes later, will ask for no speed that it forbids. */
static inline void set_stop(p2_assembly_row *row, p2_assembly_coordinate *coordinate,
                            p2_mask acts) {
    set_one_sided_budget(row, p2_pick(acts, (double)INFINITY, 0));
    coordinate->min_speed = p2_pick(acts & (row->side > 0), row->target, coordinate->min_speed);
    coordinate->max_speed = p2_pick(acts & (row->side < 0), row->target, coordinate->max_speed);
}

static p2_real motor_speed(const p2_assembly_row *row, const p2_assembly_coordinate *coordinate,
                           p2_real stretch) {
    return p2_fclamp(row->speed - row->gain * stretch, coordinate->min_speed,
                     coordinate->max_speed);
}

static p2_real spring_damping(const p2_assembly_row *row, const p2_assembly_coordinate *coordinate,
                              p2_real time) {
    p2_real phase_squared = row->stiffness * coordinate->inverse_mass * time * time;
    p2_real share = p2_fclamp(phase_squared / (MAX_SPRING_PHASE * MAX_SPRING_PHASE) - 1, 0, 1);
    return row->damping + share * row->stiffness * time;
}

/* The rate at which a one-sided row's gap must change at least. */
static inline p2_real gap_rate(const p2_assembly *assembly, const p2_assembly_row *row,
                               p2_real excused, p2_real time) {
    p2_real gap = p2_row_gap(assembly, row);
    double share = row->law == P2_LAW_CONTACT ? P2_OVERLAP_SHARE : 1;
    return p2_pick(
        gap + excused > 0, -p2_fmax(gap, 0) / time,
        p2_fmin(-share * (gap + excused) / assembly->substep,
                MAX_OVERLAP_SPEED * assembly->slop / p2_coordinate_of(assembly, row)->scale));
}

/* A spring pulls with its stretch at the middle of the move, which keeps its energy exactly. */
static void open_row(const p2_assembly *assembly, p2_assembly_row *row, const p2_move *move) {
    p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
    p2_real stretch = p2_row_stretch(assembly, row);
    row->weight = row->rigid_weight;
    if (p2_is_of_contact(row)) { /* its stiffness must not depend on the length of the move */
        row->weight *= move->time / assembly->substep;
    }
    row->spent = P2_REAL(0);
    row->entry_speed = coordinate->speed;
    row->prior = row->impulse = row->force * move->before;
    switch (row->law) {
    case P2_LAW_HOLD: {
        if (p2_some(row->misfit != 0)) {
            p2_real play = MAX_MISFIT * assembly->slop / coordinate->scale;
            stretch -= p2_fclamp(row->misfit, -play, play);
        }
        row->prior *= HOLD_MEMORY;
        p2_real most = P2_OPEN_JOINT * assembly->slop / coordinate->scale;
        row->target =
            assembly->open ? P2_REAL(0) : -p2_fclamp(stretch, -most, most) / assembly->substep;
        set_budget(row, P2_REAL((double)INFINITY));
        break;
    }
    case P2_LAW_CONTACT:
    case P2_LAW_STOP:
        row->prior = row->law == P2_LAW_CONTACT ? P2_REAL(0) : row->prior;
        row->target = row->side * gap_rate(assembly, row, P2_REAL(0), move->time);
        set_stop(row, coordinate, row->incoming ? (p2_mask){0} : assembly->advancing);
        if (p2_some(row->excused != 0)) {
            row->target = row->side * gap_rate(assembly, row, row->excused, move->time);
        }
        break;
    case P2_LAW_PUSH:
        row->target = row->side * gap_rate(assembly, row, P2_REAL(0), move->time);
        set_one_sided_budget(row,
                             p2_pick(row->side * stretch < 0, row->max_force * move->before, 0));
        break;
    case P2_LAW_MOTOR:
        row->target = motor_speed(row, coordinate, stretch);
        set_budget(row, row->max_force * move->time);
        break;
    case P2_LAW_SPRING: {
        p2_real resistance =
            row->stiffness * move->time / 2 + spring_damping(row, coordinate, move->time);
        row->prior = P2_REAL(0);
        row->weight = p2_fmin(move->before * resistance, row->rigid_weight);
        row->target = p2_pick(resistance > 0, -row->stiffness * stretch / resistance, 0);
        set_budget(row, row->max_force * move->before);
        break;
    }
    case P2_LAW_FRICTION:
        row->target = row->speed;
        set_budget(row, p2_friction_bound(assembly, row));
    }
}

void p2_open_rows(p2_assembly *assembly, const p2_move *move) {
    free_coordinates(assembly);
    P2_EACH_ROW(assembly, row) {
        open_row(assembly, row, move);
    }
}

static void close_spring(const p2_assembly *assembly, p2_assembly_row *row, const p2_move *move) {
    const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
    p2_real stretches =
        p2_row_stretch(assembly, row) + (coordinate->at[!assembly->now].value - row->rest);
    p2_real damping = spring_damping(row, coordinate, move->time);
    p2_real resistance = row->stiffness * move->time / 2 + damping;
    p2_real softening = p2_pick(resistance > 0, row->weight / (move->before * resistance), 0);
    row->prior = -softening * move->after * row->stiffness * stretches / 2;
    row->weight = softening * move->after * damping;
    set_budget(row, row->max_force * move->time);
    if (!row->leads_pair && !row->follows_pair) {
        p2_mask unbounded = p2_isinf(row->max_force);
        row->high = p2_pick(unbounded, row->high, row->spent + row->max_force * move->after);
        row->low = p2_pick(unbounded, row->low, row->spent - row->max_force * move->after);
    }
}

/* A stop may take back its first impulse, and a push must, so that undoing an overlap throws
 * nothing. */
static void close_row(const p2_assembly *assembly, p2_assembly_row *row, const p2_move *move) {
    p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
    row->spent = row->impulse;
    row->prior = row->impulse = row->force * move->after;
    row->target = P2_REAL(0);
    switch (row->law) {
    case P2_LAW_HOLD:
        row->prior = row->impulse = row->spent * move->after / move->before;
        break;
    case P2_LAW_CONTACT:
    case P2_LAW_STOP: {
        p2_mask closed =
            p2_row_gap(assembly, row) * coordinate->scale < CLOSED_GAP * assembly->slop;
        p2_mask pressed = row->spent != 0;
        set_stop(row, coordinate, row->restitution == 0 ? pressed | closed : pressed);
        row->prior = row->impulse = p2_pick(pressed, row->prior, 0);
        break;
    }
    case P2_LAW_PUSH:
        set_budget(row, P2_REAL(0));
        break;
    case P2_LAW_MOTOR:
        row->target = motor_speed(row, coordinate, p2_row_stretch(assembly, row));
        set_budget(row, row->max_force * move->time);
        break;
    case P2_LAW_SPRING:
        close_spring(assembly, row, move);
        break;
    case P2_LAW_FRICTION:
        row->target = row->speed;
        set_budget(row, p2_friction_bound(assembly, row));
    }
    /* The stress that answered a push goes with it, so the joints' impulses are found afresh. */
    if (row->law != P2_LAW_SPRING) {
        row->prior = p2_pick(assembly->pushed, -row->spent, row->prior);
    }
}

void p2_close_rows(p2_assembly *assembly, const p2_move *move) {
    free_coordinates(assembly);
    P2_EACH_ROW(assembly, row) {
        close_row(assembly, row, move);
    }
}
