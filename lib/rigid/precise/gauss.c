/* The augmented Lagrangian method. Pivoting finds which rows are at a bound, and the bounds that
 * depend on other forces are found by iteration. With friction that can go round in circles, and
 * then relaxation makes a better guess. */
#include "rigid/precise/gauss.h"

#include "rigid/precise/matrix.h"
#include "rigid/precise/relaxation.h"
#include "rigid/precise/rows.h"

/* These are shares of the largest motion in the problem. */
static const double NOISE = 1e-9;
static const double ACCEPTABLE = 1e-5;
static const double ACCEPTABLE_GUESS = 1e-7;
static const double SMALL_CORRECTION = 1e-4; /* its rounding errors do not matter */
/* The noise where all is at rest, as a share of a negligible motion. */
static const double NEGLIGIBLE_NOISE = 1e-6;

/* Redundant rows share a load by their penalties, and a bounded vector should take little. */
static const double SHARE_OF_A_VECTOR = 0.01;
/* Near a singular pose, or between very unequal masses, a row gives way far less than its own mass
 * says, and a round gains little. The penalties are then raised, as far as doubles allow. */
static const double SLOW_GAIN = 0.01;
static const double STIFFENING = 1e3;
static const double VISITS_FOR_A_GUESS = 2e5;

enum {
    MAX_ROUNDS = 24,
    MAX_GUESSES = 3,
    MAX_STIFFENINGS = 2,
    BLOCK_PIVOTS = 10 /* after these, one row changes at a time, which cannot cycle */
};

#define EACH_ENGAGED(system, row)                                                                  \
    P2_EACH_OF ((system)->rows, row)                                                               \
        if ((row)->engaged)

static double miss_of(const p2_multibody *system, const p2_system_row *row) {
    double miss = -row->target;
    for (int end = 0; end < row->end_count; end++) {
        const p2_system_body *body = &system->bodies.items[row->bodies[end]];
        miss +=
            p2_triple_dot(row->at.jacobian[end], p2_triple_add_scaled(body->free, 1, body->change));
    }
    return miss;
}

static bool is_bounded_vector(const p2_system_row *row) {
    return row->partner != 0 && row->strength < INFINITY;
}

/* Returns the size of the largest motion, or 0 if there is nothing to solve. */
static double weigh_rows(p2_multibody *system) {
    double scale = 0;
    EACH_ENGAGED (system, row) {
        /* A step that overflowed leaves no guess for its retry. */
        row->force = isfinite(row->force) ? row->force : 0;
        double mobility = p2_row_mobility(system, row);
        double size = fabs(row->target);
        for (int end = 0; end < row->end_count; end++) {
            p2_triple term =
                p2_triple_times(row->at.jacobian[end], system->bodies.items[row->bodies[end]].free);
            size += fabs(term.x) + fabs(term.y) + fabs(term.angle);
        }
        size += row->law == P2_DRIVE && row->mode == P2_SLIDING ? row->high * mobility : 0;
        row->engaged = mobility > 0;
        row->mass = row->engaged ? 1 / mobility : 0;
        row->weight = P2_PENALTY * row->mass * (is_bounded_vector(row) ? SHARE_OF_A_VECTOR : 1);
        row->miss = miss_of(system, row);
        scale = row->engaged ? p2_fmax(scale, size + fabs(row->force) * mobility) : scale;
    }
    return scale;
}

static double force_of(const p2_system_row *row) {
    if (row->state == P2_WITHIN_BOUNDS) {
        return row->force - row->weight * row->miss;
    }
    return row->state == P2_AT_LOW ? row->low : row->high;
}

typedef struct errors {
    double moved;  /* how far the round moved any row */
    double missed; /* the most by which a row within its bounds is not met */
} errors;

/* One Newton step, and then new multipliers. */
static errors take_round(p2_multibody *system) {
    p2_triple *direction = system->direction.items;
    for (size_t i = 0; i < system->dynamic_count; i++) {
        direction[i] = p2_triple_scale(
            -1, p2_triple_times(system->matrix.masses.items[i], system->bodies.items[i].change));
    }
    EACH_ENGAGED (system, row) {
        p2_add_row_force(system, row, force_of(row));
    }
    p2_solve_matrix(system);
    for (size_t i = 0; i < system->dynamic_count; i++) {
        p2_system_body *body = &system->bodies.items[i];
        body->change = p2_triple_add_scaled(body->change, 1, direction[i]);
    }
    errors left = {0};
    EACH_ENGAGED (system, row) {
        double before = row->miss;
        row->miss = miss_of(system, row);
        row->force = force_of(row);
        left.moved = p2_fmax(left.moved, fabs(row->miss - before));
        left.missed = p2_fmax(left.missed, row->state == P2_WITHIN_BOUNDS ? fabs(row->miss) : 0);
    }
    return left;
}

/* The force that a row would have without its bounds, if nothing else changed. */
static double wish_of(const p2_system_row *row, double mass) {
    return row->force - mass * row->miss;
}

/* Coulomb's cone, or the row's share of a vector's length. */
static double bound_of(const p2_system_row *row) {
    if (row->law == P2_GRIP) {
        return row->friction * p2_fmax(row[-row->support].force, 0);
    }
    const p2_system_row *partner = row + row->partner;
    double mass = p2_fmin(row->mass, partner->mass);
    double size = p2_length_of(wish_of(row, mass), wish_of(partner, mass));
    return size > row->strength ? row->strength * fabs(wish_of(row, mass)) / size : row->strength;
}

/* Sets the bounds that depend on other forces. Returns how far that will move any row. */
static double update_bounds(p2_multibody *system) {
    double moved = 0;
    EACH_ENGAGED (system, row) {
        bool depends = row->law == P2_GRIP
                           ? row->low > -INFINITY
                           : row->partner != 0 && row->mode == P2_CLOSED && row->low > -INFINITY;
        if (depends) {
            row->high = bound_of(row);
            row->low = -row->high;
            if (row->state != P2_WITHIN_BOUNDS) {
                moved = p2_fmax(moved, fabs(force_of(row) - row->force) / row->mass);
            }
        }
    }
    return moved;
}

static p2_bound_state rightful_state(const p2_system_row *row, double noise) {
    double slack = noise * row->mass;
    if (row->mode == P2_SLIDING) {
        return row->state;
    }
    if (row->state != P2_WITHIN_BOUNDS) {
        bool eases = (row->state == P2_AT_LOW ? -row->miss : row->miss) > noise;
        return eases ? P2_WITHIN_BOUNDS : row->state;
    }
    if (row->force < row->low - slack) {
        return P2_AT_LOW;
    }
    return row->force > row->high + slack ? P2_AT_HIGH : P2_WITHIN_BOUNDS;
}

static bool pivot(p2_multibody *system, double noise, bool only_one) {
    bool changed = false;
    EACH_ENGAGED (system, row) {
        p2_bound_state state = rightful_state(row, noise);
        if (state != row->state && !(changed && only_one)) {
            row->state = state;
            changed = true;
        }
    }
    return changed;
}

static void stiffen(p2_multibody *system) {
    EACH_ENGAGED (system, row) {
        row->weight *= STIFFENING;
    }
}

/* Either the rows are met, or rounds no longer gain on what contradicts itself. */
static bool has_converged(const p2_multibody *system, errors now, errors earlier, double scale,
                          double negligible) {
    const double share_of_tolerance = 1e-4;
    const double rounding = 1e-15;
    double enough = p2_fclamp(share_of_tolerance * system->tolerance, rounding, NOISE) * scale +
                    NOISE * negligible;
    return (now.missed <= enough && now.moved <= SMALL_CORRECTION * scale + negligible) ||
           (now.moved <= NOISE * scale && now.missed > earlier.missed / 2);
}

typedef struct problem {
    double scale, negligible, noise;
} problem;

typedef enum outcome {
    SOLVED,
    CONTRADICTORY,
    UNDECIDED /* the bounds did not settle */
} outcome;

static outcome take_rounds(p2_multibody *system, problem given) {
    errors earlier = {INFINITY, INFINITY};
    p2_factorise_matrix(system);
    for (int round = 1, pivots = 0, stiffenings = 0;; round++) {
        double effort = system->effort;
        errors left = take_round(system);
        bool is_settled = update_bounds(system) <= given.noise;
        bool pivoted = pivot(system, given.noise, pivots >= BLOCK_PIVOTS);
        bool is_last = round == MAX_ROUNDS || system->wasted_effort > P2_MAX_WASTED_EFFORT;
        if (is_settled && !pivoted &&
            (is_last || has_converged(system, left, earlier, given.scale, given.negligible))) {
            return left.missed <= ACCEPTABLE * given.scale + given.negligible ? SOLVED
                                                                              : CONTRADICTORY;
        }
        if (is_last) {
            return UNDECIDED;
        }
        bool is_slow = left.moved > p2_fmax(SLOW_GAIN * earlier.moved, given.noise) &&
                       stiffenings < MAX_STIFFENINGS;
        earlier = pivoted || !is_settled ? (errors){INFINITY, INFINITY} : left;
        if (pivoted) {
            pivots++;
            p2_factorise_matrix(system);
            system->wasted_effort += system->effort - effort;
        } else if (is_slow) {
            stiffenings++;
            stiffen(system);
            p2_factorise_matrix(system);
        }
    }
}

/* Takes the rows' states from relaxation. Returns the most by which it breaks any row's law. */
static double guess_again(p2_multibody *system, problem given, bool afresh) {
    double effort = system->effort;
    EACH_ENGAGED (system, row) {
        row->force = afresh ? 0 : row->force;
        row->high = row->partner != 0 && row->mode == P2_CLOSED ? row->strength : row->high;
    }
    p2_relax_rows(system, given.noise / 1e3, VISITS_FOR_A_GUESS);
    system->wasted_effort += system->effort - effort;
    weigh_rows(system);
    update_bounds(system);
    double worst = 0;
    EACH_ENGAGED (system, row) {
        double wish = wish_of(row, row->mass);
        if (row->mode != P2_SLIDING) {
            row->state = wish < row->low    ? P2_AT_LOW
                         : wish > row->high ? P2_AT_HIGH
                                            : P2_WITHIN_BOUNDS;
            worst =
                p2_fmax(worst, fabs(p2_fclamp(wish, row->low, row->high) - row->force) / row->mass);
        }
    }
    return system->failed ? INFINITY : worst;
}

bool p2_solve_least_change(p2_multibody *system, double negligible) {
    P2_EACH_OF (system->bodies, body) {
        body->change = (p2_triple){0};
    }
    double scale = weigh_rows(system);
    problem given = {scale, negligible, NOISE * scale + NEGLIGIBLE_NOISE * negligible};
    for (int guesses = 1; scale > 0; guesses++) {
        outcome found = take_rounds(system, given);
        if (found != UNDECIDED || system->wasted_effort > P2_MAX_WASTED_EFFORT) {
            return found == SOLVED;
        }
        double error = guess_again(system, given, guesses == 1);
        if (error <= given.noise || guesses == MAX_GUESSES) {
            return error <= ACCEPTABLE_GUESS * scale + given.noise;
        }
    }
    return true;
}
