#include "rigid/precise/laws.h"

#include "rigid/precise/contacts.h"
#include "rigid/precise/forces.h"
#include "rigid/precise/gauss.h"
#include "rigid/precise/rows.h"
#include "rigid/precise/tallies.h"

enum {
    MAX_PROJECTIONS = 30,
    MAX_IMPACT_ROUNDS = 1000,
    MAX_REVISIONS = 8
};

/* As a share of `creep`: a closed row may slip by this much before it is stopped. */
static const double RESIDUAL_SLIP = 1e-4;
/* Positions are projected to this share of the tolerance, or, if they stop improving, to this many
 * skins. */
static const double PROJECTION_SHARE = 1e-4;
static const double MISFIT_IN_SKINS = 10;
/* In radians. A Jacobian holds for only a small turn. */
static const double MAX_PROJECTION_TURN = 0.5;

static bool touches(const p2_multibody *system, const p2_system_row *row) {
    return row->law == P2_STOP && p2_gap_of(row) <= system->skin;
}

/* With the bounds of its law. A grip's follow from its support's force, in the solve. */
static void engage(p2_system_row *row, bool engaged, double target) {
    row->engaged = engaged;
    row->target = target;
    row->force = 0;
    row->friction = row->holding_strength;
    row->high = row->law == P2_GRIP ? 0 : row->law == P2_DRIVE ? row->strength : INFINITY;
    row->low = row->law == P2_STOP ? 0 : -row->high;
    row->mode = engaged ? P2_CLOSED : P2_OPEN;
    row->state = P2_WITHIN_BOUNDS;
}

/* ---- Positions ---- */

/* Returns the greatest error. A shallow overlap is left, since lifting it would add energy. */
static double engage_positions(p2_multibody *system) {
    double worst = 0;
    P2_EACH_OF (system->rows, row) {
        double gap = p2_gap_of(row);
        double error = row->law == P2_STOP && gap < 0 && gap > -system->skin / 2 ? 0 : -gap;
        engage(row, row->law == P2_HOLD || touches(system, row), error);
        if (row->engaged) {
            worst = p2_fmax(worst, row->law == P2_HOLD ? fabs(error) : error);
        }
    }
    return worst;
}

bool p2_project_positions(p2_multibody *system) {
    double earlier = INFINITY;
    for (int round = 0; round <= MAX_PROJECTIONS; round++) {
        p2_renew_contacts(system);
        double worst = engage_positions(system);
        /* Redundant joints whose anchors were written to a few digits cannot all be met. */
        bool is_stuck = worst > earlier / 2 && worst < MISFIT_IN_SKINS * system->skin;
        if (worst <= PROJECTION_SHARE * system->tolerance * system->meter || is_stuck) {
            return true;
        }
        earlier = worst;
        P2_EACH_OF (system->bodies, body) {
            body->free = (p2_triple){0};
        }
        if (!p2_solve_least_change(system, MISFIT_IN_SKINS * system->skin) &&
            system->wasted_effort > P2_MAX_WASTED_EFFORT) {
            return false;
        }
        P2_EACH_OF (system->bodies, body) {
            body->change.angle =
                p2_fclamp(body->change.angle, -MAX_PROJECTION_TURN, MAX_PROJECTION_TURN);
            body->now.position = p2_triple_add_scaled(body->now.position, 1, body->change);
        }
    }
    return false;
}

void p2_project_onto_joints(p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        row->engaged = false;
        if (row->law == P2_HOLD) {
            engage(row, true, 0);
        }
    }
    p2_solve_least_change(system, 0);
}

/* ---- Impacts ---- */

static bool change_velocities(p2_multibody *system) {
    P2_EACH_OF (system->bodies, body) {
        body->free = body->now.velocity;
    }
    if (!p2_solve_least_change(system, system->creep)) {
        return false;
    }
    /* An impulse does work at the mean of the velocities before and after it. */
    for (int half = 0; half < 2; half++) {
        P2_EACH_OF (system->bodies, body) {
            body->now.velocity = p2_triple_add_scaled(body->free, half ? 1 : 0.5, body->change);
        }
        p2_measure_rates(system);
        if (half == 0) {
            p2_tally_rows(system, 1);
        }
    }
    p2_commit_pending(system);
    return true;
}

static bool is_struck(const p2_multibody *system, const p2_system_row *row) {
    return touches(system, row) && -row->rate > p2_fmax(row->min_approach, system->creep);
}

/* In a round that `bounces`, what is struck rebounds by Newton's law, and what could bounce but has
 * not been struck yet waits for a later round. A motor of finite strength has no time to act. */
static void engage_velocities(p2_multibody *system, bool bounces) {
    P2_EACH_OF (system->rows, row) {
        if (row->law == P2_STOP) {
            bool rebounds = bounces && is_struck(system, row);
            bool waits = bounces && !rebounds && row->restitution > 0;
            engage(row, touches(system, row) && !waits,
                   rebounds ? -row->restitution * row->rate : 0);
        } else if (row->law == P2_GRIP) {
            engage(row, row[-row->support].engaged, row->speed);
            row->friction = p2_friction_of(system, row);
        } else if (row->law == P2_DRIVE) {
            engage(row, isinf(row->strength), p2_aim_of(row));
        } else {
            engage(row, row->law == P2_HOLD, 0);
        }
    }
}

bool p2_apply_impact_law(p2_multibody *system) {
    bool bounces = system->rows.count > 0;
    for (int round = 0; bounces; round++) {
        bounces = false;
        P2_EACH_OF (system->rows, row) {
            bounces |= is_struck(system, row);
            if (p2_is_contact_stop(row) && touches(system, row) && -row->rate > system->creep) {
                p2_begin_contact(system, row);
            }
        }
        double effort = system->effort;
        engage_velocities(system, bounces);
        if (round == MAX_IMPACT_ROUNDS || !change_velocities(system)) {
            return false;
        }
        /* The first round goes with the step that found it, which has been counted. */
        system->wasted_effort += bounces && round > 0 ? system->effort - effort : 0;
        P2_EACH_OF (system->rows, row) {
            if (p2_is_contact_stop(row)) {
                p2_add_to_impact(system, row);
            }
        }
    }
    return true;
}

/* ---- Accelerations ---- */

static void push_against(p2_system_row *row, double direction) {
    row->state = direction > 0 ? P2_AT_LOW : P2_AT_HIGH;
}

static void slide(p2_system_row *row, double direction) {
    row->mode = P2_SLIDING;
    row->friction = row->strength;
    row->sense = direction > 0 ? 1 : -1;
    push_against(row, direction);
}

static double whole_slip(const p2_system_row *row) {
    return p2_length_of(p2_slip_of(row), row->partner ? p2_slip_of(row + row->partner) : 0);
}

/* A sliding vector pushes against its slip. Past the end of the slide, where a step will be cut
 * anyway, it goes on as before, so that the motion stays smooth. */
static void aim_vector(const p2_multibody *system, p2_system_row *row) {
    const p2_system_row *partner = row + row->partner;
    double onward = row->sense * p2_slip_of(row) + partner->sense * p2_slip_of(partner);
    double size = whole_slip(row);
    double share = size > RESIDUAL_SLIP * system->creep ? p2_slip_of(row) / copysign(size, onward)
                                                        : row->sense;
    row->high = row->strength * fabs(share);
    row->low = -row->high;
    push_against(row, share);
}

bool p2_accelerate(p2_multibody *system, double time, int stage) {
    p2_measure_rows(system);
    p2_find_free_accelerations(system, time);
    p2_apply_springs(system);
    P2_EACH_OF (system->rows, row) {
        row->engaged = row->mode != P2_OPEN;
        row->target = row->engaged ? -p2_row_bias(system, row) - row->gain * row->rate : 0;
        if (row->partner != 0 && row->mode == P2_SLIDING) {
            aim_vector(system, row);
        }
    }
    bool solved = p2_solve_least_change(system, system->creep);
    P2_EACH_OF (system->bodies, body) {
        body->rates[stage] =
            (p2_movement){body->now.velocity, p2_triple_add_scaled(body->free, 1, body->change)};
    }
    return solved;
}

/* ---- Modes ---- */

/* The margin is an acceleration, in units of `creep` a second. A vector has no direction to slide
 * in until it has some slip, so it stays closed, at its bound. */
static bool gives_way(const p2_multibody *system, const p2_system_row *row, double margin) {
    return row->mode == P2_CLOSED && row->state != P2_WITHIN_BOUNDS && row->partner == 0 &&
           fabs(row->miss) > margin * system->creep;
}

bool p2_some_row_gives_way(const p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        if (gives_way(system, row, 2)) {
            return true;
        }
    }
    return false;
}

/* What moves goes on sliding or separating, and the rest is closed. */
static bool choose_by_rates(p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        bool rubs = row->law == P2_DRIVE || (row->law == P2_GRIP && row[-row->support].engaged);
        bool rests = touches(system, row) && row->rate <= system->creep;
        engage(row, row->law == P2_HOLD || rubs || rests, 0);
        if (rubs && !isinf(row->strength) && whole_slip(row) > system->creep) {
            slide(row, p2_slip_of(row));
            row->sense = p2_slip_of(row) / whole_slip(row);
        }
    }
    return p2_accelerate(system, system->time, 0);
}

static bool holds_fast(const p2_system_row *row) {
    return row->mode == P2_CLOSED && row->state == P2_WITHIN_BOUNDS &&
           (row->law == P2_STOP || row->law == P2_GRIP ? row[-row->support].force > 0 : true);
}

/* A row that is closed at a slip below `creep` would keep that slip for ever. */
static bool has_residual_slip(const p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        if (row->law != P2_HOLD && holds_fast(row) &&
            fabs(p2_slip_of(row)) > RESIDUAL_SLIP * system->creep) {
            return true;
        }
    }
    return false;
}

static void stop_residual_slip(p2_multibody *system) {
    for (size_t i = system->rows.count; i-- > 0;) {
        p2_system_row *row = &system->rows.items[i];
        engage(row, holds_fast(row), p2_aim_of(row));
        row->high = INFINITY;
        row->low = -INFINITY;
    }
    change_velocities(system);
}

/* What is about to lift off or to slip does so. Returns whether that lowers a force. */
static bool choose_by_forces(p2_multibody *system) {
    bool weakens = false;
    P2_EACH_OF (system->rows, row) {
        if ((row->law == P2_GRIP && row[-row->support].mode == P2_OPEN) ||
            (row->law == P2_STOP && gives_way(system, row, 1))) {
            engage(row, false, 0);
        } else if (gives_way(system, row, 1)) {
            slide(row, row->miss);
            weakens |= row->holding_strength > row->strength;
        }
    }
    return weakens;
}

/* Two parts touch while a point of theirs is closed. */
static void update_touches(p2_multibody *system) {
    P2_EACH_OF (system->pairs, pair) {
        bool is_closed = false;
        for (size_t i = pair->first_row; i < pair->first_row + pair->row_count; i++) {
            const p2_system_row *row = &system->rows.items[i];
            if (row->law == P2_STOP && row->mode == P2_CLOSED) {
                p2_begin_contact(system, row);
                is_closed = true;
            }
        }
        if (pair->row_count > 0 && !is_closed) {
            p2_end_contact(system, pair);
        }
    }
}

bool p2_choose_modes(p2_multibody *system) {
    bool solved = choose_by_rates(system);
    if (solved && has_residual_slip(system)) {
        stop_residual_slip(system);
        solved = choose_by_rates(system);
    }
    for (int i = 0; solved && choose_by_forces(system); i++) {
        solved = i < MAX_REVISIONS && p2_accelerate(system, system->time, 0);
    }
    if (solved) {
        update_touches(system);
    }
    return solved;
}
