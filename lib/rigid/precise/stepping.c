#include "rigid/precise/stepping.h"

#include "rigid/precise/contacts.h"
#include "rigid/precise/forces.h"
#include "rigid/precise/matrix.h"
#include "rigid/precise/relaxation.h"
#include "rigid/precise/rows.h"
#include "rigid/precise/tallies.h"

/* In metres, and metres a second. */
static const double SKIN = 5e-4;
static const double CREEP = 1e-3;
static const double UNRESOLVED_SPEED = 1e-6;
static const double SEPARATING_SPEED = 2;
static const double LONGEST_CORRECTION = 0.2;
static const double LEAST_CLOSING_SPEED = 0.5;

/* In seconds, and in radians. */
static const double LONGEST_STEP = 1.0 / 240;
static const double MAX_CORRECTING_TURN = 0.25;
/* Contacts are sought this many steps ahead. */
static const double LOOK_AHEAD = 1.5;
/* Of the thinner part, the share by which a step may carry it past the gap. */
static const double STRIDE = 0.2;
/* Of an overlap, the share that a step removes. */
static const double SEPARATING_SHARE = 0.3;
/* What a step may spend on its velocities and its positions, in visits to a row. */
static const double VELOCITY_VISITS = 6e4;
static const double POSITION_VISITS = 1.5e4;

enum {
    MAX_STEPS = 4096 /* in a frame */
};

/* ---- The length of a step ---- */

static double closing_bound(const p2_multibody *system, const p2_system_pair *pair) {
    const p2_system_body *a = &system->bodies.items[pair->bodies[0]];
    const p2_system_body *b = &system->bodies.items[pair->bodies[1]];
    return p2_closing_bound(a, a->now.velocity, b, b->now.velocity);
}

static double free_path(const p2_system_pair *pair) {
    return p2_fmax(pair->gap, 0) + pair->size * STRIDE;
}

/* No part may pass through another in it. */
static double choose_step(const p2_multibody *system) {
    double step = LONGEST_STEP / system->least_steps;
    P2_EACH_OF (system->pairs, pair) {
        step = step * pair->speed > free_path(pair) ? free_path(pair) / pair->speed : step;
    }
    double left = system->end - system->time;
    return left / ceil(left / p2_fmax(step, system->dt / MAX_STEPS) * (1 - 1e-9));
}

/* Whether the new velocities are too fast for the step, which is then to be taken again. */
static bool outruns(p2_multibody *system, double step) {
    bool too_fast = false;
    P2_EACH_OF (system->pairs, pair) {
        double speed = closing_bound(system, pair);
        if (speed > 2 * pair->speed && step * speed > free_path(pair)) {
            pair->speed = speed;
            too_fast = true;
        }
    }
    return too_fast;
}

/* ---- Velocities ---- */

/* Where a contact's row keeps its force from step to step. */
static double *held_by(p2_multibody *system, const p2_system_row *row) {
    int place = row->law == P2_STOP ? 0 : row->terms[0].kind == P2_TERM_ANGLE ? 2 : 1;
    return &system->pairs.items[row->pair].borne[row->feature.end].held[place];
}

/* A rolling couple changes its sign with the order of its bodies. */
static double held_sign(const p2_system_row *row) {
    return row->terms[0].kind == P2_TERM_ANGLE && row->feature.owner == 1 ? -1 : 1;
}

/* Whether two round corners will pass each other, as a wheel passes a seam in its floor. */
static bool will_miss(const p2_multibody *system, const p2_system_row *row) {
    if (!p2_is_contact_stop(row) || row->feature.on_face || row->rate >= 0) {
        return false;
    }
    double distance = p2_gap_of(row) + row->rest;
    double across = p2_fmax(p2_row_bias(system, row) * distance, 0); /* a speed, squared */
    return distance * sqrt(across / (across + row->rate * row->rate)) > row->rest - system->skin;
}

/* It may close its gap in this step, but no more, or else it bounces now. */
static double stop_target(const p2_multibody *system, const p2_system_row *row, double step) {
    double gap = p2_fmax(p2_gap_of(row), 0);
    if (gap > system->skin && will_miss(system, row)) {
        return p2_fmin(-gap / step, row->rate);
    }
    double slowest = p2_fmax(row->min_approach, LEAST_CLOSING_SPEED * system->meter / 4);
    bool bounces = row->restitution > 0 && -row->rate > slowest && gap + step * row->rate < 0;
    return bounces ? -row->restitution * row->rate : -gap / step;
}

/* A spring is taken by the implicit Euler method, which no stiffness upsets. */
static void engage_velocity(p2_multibody *system, p2_system_row *row, double step) {
    row->engaged = true;
    row->mode = P2_CLOSED;
    row->target = p2_aim_of(row);
    row->high = row->law == P2_HOLD || row->law == P2_STOP ? INFINITY : step * row->strength;
    row->force = step * (row->pair == P2_NONE ? row->held : held_sign(row) * *held_by(system, row));
    if (row->law == P2_STOP) {
        row->target = stop_target(system, row, step);
    } else if (row->law == P2_GRIP) {
        row->friction = p2_friction_of(system, row);
    } else if (row->law == P2_ELASTIC) {
        double resistance = step * row->stiffness + row->damping;
        row->engaged = resistance > 0;
        row->target = row->engaged ? -row->stiffness * p2_gap_of(row) / resistance : 0;
        row->miss = row->engaged ? 1 / (step * resistance) : 0;
    } else if (row->law == P2_DRIVE) {
        row->target = row->speed - p2_fmin(row->gain, 1 / step) * p2_gap_of(row);
    }
    row->low = row->law == P2_STOP ? 0 : -row->high;
}

static void find_velocities(p2_multibody *system, double step) {
    p2_foresee_contacts(system, LOOK_AHEAD * step);
    p2_find_free_accelerations(system, system->time + step / 2);
    P2_EACH_OF (system->bodies, body) {
        p2_triple time = {step / (1 + step * body->damping.x), step / (1 + step * body->damping.y),
                          step / (1 + step * body->damping.angle)};
        body->free = p2_triple_add_scaled(body->now.velocity, 1, p2_triple_times(time, body->free));
        body->change = (p2_triple){0};
    }
    P2_EACH_OF (system->rows, row) {
        engage_velocity(system, row, step);
    }
    p2_relax_rows(system, UNRESOLVED_SPEED * system->meter, VELOCITY_VISITS);
    P2_EACH_OF (system->bodies, body) {
        body->now.velocity = p2_triple_add_scaled(body->free, 1, body->change);
    }
    p2_limit_speeds(system);
}

/* The rows still have their rates from before the step. A impact is no guess for the next force. */
static void note_contacts(p2_multibody *system, p2_system_pair *pair, double step) {
    bool touches = false;
    for (int end = 0; end < 2; end++) {
        memset(pair->borne[end].held, 0, sizeof pair->borne[end].held);
    }
    for (size_t i = pair->first_row; i < pair->first_row + pair->row_count; i++) {
        const p2_system_row *row = &system->rows.items[i];
        if (row[-row->support].target <= 0) {
            *held_by(system, row) = held_sign(row) * row->force / step;
        }
        if (row->law == P2_STOP && (row->force > 0 || p2_gap_of(row) <= system->skin)) {
            p2_begin_contact(system, row);
            p2_add_to_impact(system, row);
            touches = true;
        }
    }
    if (pair->row_count > 0 && !touches) {
        p2_end_contact(system, pair);
    }
}

static void account_for_impulses(p2_multibody *system, double step) {
    P2_EACH_OF (system->pairs, pair) {
        note_contacts(system, pair, step);
    }
    for (size_t i = 0; i < system->joint_row_count; i++) {
        system->rows.items[i].held = system->rows.items[i].force / step;
    }
    p2_measure_rates(system);
    p2_tally_rows(system, 1);
    p2_commit_pending(system);
    system->work += step * p2_outside_power(system);
}

/* ---- Positions ---- */

/* Sets each body's `change` to a displacement that closes the joints and lessens the overlaps, as
 * they will be after the move. It changes no velocity, and so throws nothing. */
static void find_corrections(p2_multibody *system, double step) {
    double longest = LONGEST_CORRECTION * system->meter;
    bool is_needed = false;
    P2_EACH_OF (system->rows, row) {
        double gap = p2_gap_of(row) + step * row->rate;
        double depth = -gap - system->skin / 2;
        row->engaged = row->law == P2_HOLD || row->law == P2_STOP;
        row->force = 0;
        row->high = INFINITY;
        row->low = row->law == P2_STOP ? 0 : -INFINITY;
        if (row->law == P2_HOLD) {
            gap += step * step / 2 * p2_row_bias(system, row);
            row->target = p2_fclamp(-gap, -longest, longest);
        } else {
            double speed = SEPARATING_SPEED * system->meter +
                           (row->pair == P2_NONE ? 0 : system->pairs.items[row->pair].speed);
            row->target = depth > 0 ? p2_fmin(SEPARATING_SHARE * depth, step * speed) : depth;
        }
        is_needed |= row->law == P2_HOLD || (row->engaged && depth > system->skin / 10);
    }
    P2_EACH_OF (system->bodies, body) {
        body->free = body->change = (p2_triple){0};
    }
    if (is_needed) {
        p2_relax_rows(system, system->skin / 100, POSITION_VISITS);
    }
}

static void move(p2_multibody *system, double step) {
    double farthest = 0;
    P2_EACH_OF (system->bodies, body) {
        body->change.angle =
            p2_fclamp(body->change.angle, -MAX_CORRECTING_TURN, MAX_CORRECTING_TURN);
        farthest = p2_fmax(farthest,
                           p2_linear_size(body->change) + fabs(body->change.angle) * body->reach);
        body->now.position = p2_triple_add_scaled(
            p2_triple_add_scaled(body->now.position, step, body->now.velocity), 1, body->change);
    }
    P2_EACH_OF (system->pairs, pair) {
        pair->gap -= step * closing_bound(system, pair) + 2 * farthest;
    }
    p2_tally_travel(system, 0);
}

/* ---- Steps ---- */

static double take_step(p2_multibody *system) {
    P2_EACH_OF (system->bodies, body) {
        body->start = body->now;
    }
    P2_EACH_OF (system->pairs, pair) {
        pair->speed = closing_bound(system, pair) + LEAST_CLOSING_SPEED * system->meter;
    }
    double step = choose_step(system);
    find_velocities(system, step);
    while (!system->failed && outruns(system, step)) {
        P2_EACH_OF (system->bodies, body) {
            body->now = body->start;
        }
        step = choose_step(system);
        find_velocities(system, step);
    }
    account_for_impulses(system, step);
    find_corrections(system, step);
    move(system, step);
    return step;
}

void p2_step_roughly(p2_multibody *system) {
    system->skin = SKIN * system->meter;
    system->creep = CREEP * system->meter;
    if (!p2_shape_matrix(system, false)) {
        return;
    }
    p2_renew_contacts(system);
    while (system->time < system->end && !system->failed) {
        double left = system->end - system->time;
        double step = take_step(system);
        system->time = step == left ? system->end : system->time + step;
    }
}
