/* Runge-Kutta steps whose length follows their error, each projected back onto the constraints. */
#include "rigid/precise/integrator.h"

#include "rigid/precise/events.h"
#include "rigid/precise/forces.h"
#include "rigid/precise/laws.h"
#include "rigid/precise/matrix.h"
#include "rigid/precise/tallies.h"

enum {
    MAX_ATTEMPTS = 200000, /* in a frame */
    /* After the first count, a motion is too stiff if the frame needs the second count more. */
    TRIAL_ATTEMPTS = 1000,
    MAX_SMOOTH_STEPS = 10000,
    MAX_REFINEMENTS = 4,
    GENTLE_RETRIES = 3
};

/* Where frames or events keep the steps so short that the eighth order has less than this share of
 * the tolerance, the fifth will do, with half the stages. */
static const double NEEDLESS_ERROR = 1e-6;
/* Above this, a step has blown up, and comparing its two estimates says nothing. */
static const double SANE_ERROR = 1e-2;
/* Impacts between bodies that touch nothing else, as in a gas, are many without piling up. They
 * count for only this share of their effort, which still bounds the cost of a frame. */
static const double FREE_IMPACT_SHARE = 1.0 / 32;
/* Far above the denormal numbers, which are slow. */
static const double DEAD_SPEED = 1e-100;
/* As a share of the frame. */
static const double SHORTEST_STEP = 1e-14;

static p2_movement blend_rates(const p2_system_body *body, const double *weights, int count) {
    p2_movement sum = {0};
    for (int i = 0; i < count; i++) {
        if (weights[i] != 0) {
            sum.position = p2_triple_add_scaled(sum.position, weights[i], body->rates[i].position);
            sum.velocity = p2_triple_add_scaled(sum.velocity, weights[i], body->rates[i].velocity);
        }
    }
    return sum;
}

/* Of the errors of position or velocity that the bodies have as `free` + `change`. */
static double size_of_error(const p2_multibody *system, double step, bool of_velocity) {
    double worst = 0;
    for (size_t i = 0; i < system->dynamic_count; i++) {
        const p2_system_body *body = &system->bodies.items[i];
        p2_triple error = p2_triple_add_scaled(body->free, 1, body->change);
        double speed = p2_linear_size(body->now.velocity);
        double size = p2_linear_size(error) / (body->extent + (of_velocity ? 1 : step) * speed) +
                      fabs(error.angle) / (of_velocity ? 1 + fabs(body->now.velocity.angle) : 1);
        worst = !isfinite(size + speed) ? INFINITY : p2_fmax(worst, size);
    }
    return worst * step;
}

static double estimate_error(p2_multibody *system, const double *weights, double step,
                             bool along_joints) {
    double sum = 0;
    for (int of_velocity = 0; of_velocity < 2; of_velocity++) {
        P2_EACH_OF (system->bodies, body) {
            p2_movement error = blend_rates(body, weights, system->method->last_stage + 1);
            body->free = of_velocity ? error.velocity : error.position;
            body->change = (p2_triple){0};
        }
        if (along_joints) {
            p2_project_onto_joints(system);
        }
        sum += size_of_error(system, step, of_velocity);
    }
    return sum;
}

/* In units of the tolerance. An error across the joints is projected away but for its square. Near
 * a singular pose that error is magnified rounding, and shorter steps would only creep up on the
 * pose. */
static double error_of_step(p2_multibody *system, double step) {
    const p2_tableau *method = system->method;
    double whole = estimate_error(system, method->errors[0], step, false);
    double share = 1;
    if (method == &p2_eighth_order && whole > 0 && whole < SANE_ERROR) {
        /* DOP853's blend of its estimates of fifth and third order. */
        share = whole /
                p2_length_of(whole, estimate_error(system, method->errors[1], step, false) / 10);
    }
    double error = share * whole;
    if (error > system->tolerance / 2 && error < 1 && system->joint_row_count > 0) {
        double along = share * estimate_error(system, method->errors[0], step, true);
        error = p2_fmin(error, along + error * error);
    }
    return isnan(error) ? INFINITY : error / system->tolerance;
}

/* From the bodies' `start`. False if a stage has no solution. */
static bool take_stages(p2_multibody *system, double step, bool has_first_stage) {
    const p2_tableau *method = system->method;
    p2_drop_pending(system);
    for (int stage = 0; stage <= method->last_stage; stage++) {
        P2_EACH_OF (system->bodies, body) {
            p2_movement rate = blend_rates(body, method->weights[stage], stage);
            body->mean_velocity = rate.position;
            body->now.position = p2_triple_add_scaled(body->start.position, step, rate.position);
            body->now.velocity = p2_triple_add_scaled(body->start.velocity, step, rate.velocity);
        }
        if ((stage > 0 || !has_first_stage) &&
            !p2_accelerate(system, system->time + method->nodes[stage] * step, stage)) {
            return false;
        }
        double share = step * method->weights[method->last_stage][stage];
        if (share != 0) {
            p2_tally_rows(system, share);
            system->pending_work += share * p2_outside_power(system);
        }
    }
    return true;
}

/* The error goes as the eighth power of the step, or the fifth. Square roots have the same bits
 * everywhere, and an eighth and a sixteenth are near enough to a fifth. */
static double growth_for(const p2_multibody *system, double error) {
    const double safety = 0.85;
    const double least_error = 1e-5;
    const double greatest_error = 1e5;
    double root = sqrt(sqrt(sqrt(p2_fclamp(error, least_error, greatest_error))));
    return safety / (system->method == &p2_eighth_order ? root : root * sqrt(root));
}

/* After an attempt that was `left` long, or less. A stage that falls on a singular pose spoils a
 * step of any length, so the first retries only move the stages. */
static void plan_next_step(p2_multibody *system, double step, double left, double error,
                           int retries) {
    const double gentle_growth = 0.7;
    double next =
        step * p2_fmax(growth_for(system, error), retries < GENTLE_RETRIES ? gentle_growth : 0);
    if (system->method == &p2_fifth_order && error > 0.5 && error < INFINITY) {
        system->needs_high_order = true;
        return;
    }
    system->needs_high_order &= !(error < NEEDLESS_ERROR && step == left);
    system->step = error <= 1 && step == left ? p2_fmax(next, system->step) : next;
}

static void begin_step(p2_multibody *system) {
    P2_EACH_OF (system->bodies, body) {
        body->start = body->now;
    }
}

static void undo_step(p2_multibody *system) {
    P2_EACH_OF (system->bodies, body) {
        body->now = body->start;
    }
    p2_drop_pending(system);
}

/* What fails leaves the bodies where they were. */
static bool settle(p2_multibody *system) {
    begin_step(system);
    if (!p2_project_positions(system)) {
        undo_step(system);
        return false;
    }
    p2_tally_travel(system, 0);
    return p2_apply_impact_law(system);
}

/* Takes a step that has met the tolerance again, as far as its first event. Returns its length, or
 * 0 if a stage then has no solution. Events are found on a quintic, which is as exact as the eighth
 * order only near its ends, so that search is repeated on the shorter step. */
static double cut_at_event(p2_multibody *system, double step) {
    int searches = system->method == &p2_eighth_order ? MAX_REFINEMENTS : 1;
    for (int i = 0; i < searches; i++) {
        double share = p2_find_event(system, step);
        if (share == 1 || (i > 0 && share > 1 - system->tolerance)) {
            break;
        }
        step *= share;
        if (!take_stages(system, step, false)) {
            return 0;
        }
    }
    double share = p2_find_release(system, step);
    return share == 1 || take_stages(system, share * step, false) ? share * step : 0;
}

/* A longer step would turn a damped motion round. One that has died away is set to 0, and has no
 * say. */
static double longest_damped_step(p2_multibody *system) {
    double rate = 0;
    for (size_t i = 0; i < system->dynamic_count; i++) {
        p2_system_body *body = &system->bodies.items[i];
        p2_triple *velocity = &body->now.velocity;
        p2_triple moves = {fabs(velocity->x) > DEAD_SPEED, fabs(velocity->y) > DEAD_SPEED,
                           fabs(velocity->angle) > DEAD_SPEED};
        p2_triple damping = p2_triple_times(moves, body->damping);
        *velocity = p2_triple_add_scaled((p2_triple){0}, 1, p2_triple_times(moves, *velocity));
        rate = p2_fmax(rate, p2_fmax(p2_fmax(damping.x, damping.y), damping.angle));
    }
    return rate > 0 ? 2 / rate : INFINITY;
}

static bool has_lasting_contact(const p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        if (row->law == P2_STOP && row->mode == P2_CLOSED) {
            return true;
        }
    }
    return false;
}

/* Takes one step that meets the tolerance, as far as its first event. False if it cannot. */
static bool advance(p2_multibody *system, int *attempts) {
    double effort = system->effort;
    double wasted = system->wasted_effort;
    double longest =
        p2_fmin(longest_damped_step(system), system->dt / system->least_steps * (1 + 1e-9));
    if (!p2_choose_modes(system)) {
        return false;
    }
    if (system->fields && system->field_range < INFINITY) {
        longest = p2_step_within_fields(system, p2_fmin(system->step, longest));
    }
    begin_step(system);
    p2_arm_events(system);
    double left = system->end - system->time;
    for (int retries = 0;; retries++) {
        double step = left / p2_fmax(ceil(left / p2_fmin(system->step, longest)), 1);
        system->method = system->needs_high_order ? &p2_eighth_order : &p2_fifth_order;
        double error =
            take_stages(system, step, retries == 0) ? error_of_step(system, step) : INFINITY;
        double taken = error <= 1 ? cut_at_event(system, step) : 0;
        plan_next_step(system, step, left, error <= 1 && taken == 0 ? INFINITY : error, retries);
        if (isinf(error) || (error <= 1 && taken < step)) {
            double share = taken > 0 && !has_lasting_contact(system) ? FREE_IMPACT_SHARE : 1;
            system->wasted_effort = wasted + share * (system->effort - effort);
        }
        bool is_stiff =
            *attempts > TRIAL_ATTEMPTS && left > MAX_SMOOTH_STEPS * p2_fmin(system->step, longest);
        if (++*attempts > MAX_ATTEMPTS || is_stiff ||
            system->wasted_effort > P2_MAX_WASTED_EFFORT ||
            system->step < SHORTEST_STEP * system->dt) {
            undo_step(system);
            return false;
        }
        if (taken > 0) {
            p2_commit_pending(system);
            p2_tally_travel(system, taken);
            system->time = taken == left ? system->end : system->time + taken;
            return true;
        }
    }
}

bool p2_integrate_frame(p2_multibody *system) {
    bool goes_on = p2_shape_matrix(system, true);
    for (int attempts = 0; goes_on && !system->failed;) {
        p2_limit_speeds(system);
        goes_on = settle(system);
        if (goes_on && system->time >= system->end) {
            return true;
        }
        goes_on = goes_on && advance(system, &attempts);
    }
    return false;
}
