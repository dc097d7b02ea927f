/* Projected Gauss-Seidel over the bounded rows, each sweep followed by an exact solve of those that
 * hold. Sweeps are accelerated by the nonsmooth nonlinear conjugate gradient method. */
#include "rigid/precise/relaxation.h"

#include "rigid/precise/matrix.h"
#include "rigid/precise/rows.h"

/* A target that keeps a row at its bound. */
static const double OUT_OF_REACH = 1e100;

enum {
    MIN_SWEEPS = 4,
    MAX_SWEEPS = 1000,
    VISITS_FOR_A_HOLD = 8 /* the cost of solving it exactly, against relaxing a row */
};

static inline void push(p2_relaxed_body *bodies, const p2_relaxed_row *row, double impulse) {
    for (int end = 0; end < 2; end++) {
        p2_relaxed_body *body = &bodies[row->bodies[end]];
        body->velocity = p2_triple_add_scaled(
            body->velocity, impulse, p2_triple_times(body->inverse_mass, row->jacobian[end]));
    }
}

/* A bounded row has at most two dynamic ends. The motion of the others goes into its target. */
static p2_relaxed_row relaxed_row(const p2_multibody *system, p2_system_row *source) {
    const int32_t ground = (int32_t)system->dynamic_count;
    double compliance = source->law == P2_ELASTIC ? source->miss : 0;
    double mobility = p2_row_mobility(system, source) + compliance;
    p2_relaxed_row row = {.bodies = {ground, ground},
                          .mass = mobility > 0 ? 1 / mobility : 0,
                          .compliance = compliance,
                          .target = source->target,
                          .low = source->low,
                          .high = source->high,
                          .friction = source->friction,
                          .impulse = source->force,
                          .partner = source->mode == P2_SLIDING ? 0 : source->partner,
                          .source = source};
    if (source->mode == P2_SLIDING) {
        row.target = source->state == P2_AT_LOW ? -OUT_OF_REACH : OUT_OF_REACH;
    }
    for (int end = 0, count = 0; end < source->end_count; end++) {
        int32_t body = source->bodies[end];
        if (body >= ground) {
            row.target -= p2_triple_dot(source->at.jacobian[end], system->bodies.items[body].free);
        } else if (count < 2) {
            row.bodies[count] = body;
            row.jacobian[count++] = source->at.jacobian[end];
        }
    }
    return row;
}

/* The rows that hold come last, and only they stay engaged, for the matrix. Returns the first. */
static size_t gather(p2_multibody *system) {
    p2_relaxed_body *bodies = system->relaxed_bodies.items;
    for (size_t i = 0; i <= system->dynamic_count; i++) {
        const p2_system_body *body = &system->bodies.items[i];
        bodies[i] = (p2_relaxed_body){.velocity = body->free, .inverse_mass = body->inverse_mass};
    }
    p2_relaxed_row *rows = system->relaxed_rows.items;
    size_t count = 0;
    size_t last_stop = 0;
    P2_EACH_OF (system->rows, row) {
        if (row->engaged && row->law != P2_HOLD) {
            rows[count] = relaxed_row(system, row);
            last_stop = row->law == P2_STOP ? count : last_stop;
            rows[count].support = row->law == P2_GRIP ? (int)(count - last_stop) : 0;
            push(bodies, &rows[count++], row->force);
            row->engaged = false;
        }
    }
    size_t bounded_count = count;
    for (size_t i = 0; i < system->joint_row_count; i++) {
        p2_system_row *row = &system->rows.items[i];
        if (row->engaged) {
            rows[count] = relaxed_row(system, row);
            rows[count].impulse = 0;
            row->weight = P2_PENALTY * rows[count++].mass;
            row->state = P2_WITHIN_BOUNDS;
        }
    }
    system->relaxed_rows.count = count;
    return bounded_count;
}

static inline double miss_of(const p2_relaxed_body *bodies, const p2_relaxed_row *row) {
    return p2_triple_dot(row->jacobian[0], bodies[row->bodies[0]].velocity) +
           p2_triple_dot(row->jacobian[1], bodies[row->bodies[1]].velocity) +
           (row->compliance * row->impulse - row->target);
}

static inline void set_impulse(p2_relaxed_body *bodies, p2_relaxed_row *row, double impulse) {
    row->gain = impulse - row->impulse;
    row->impulse = impulse;
    push(bodies, row, row->gain);
}

static void relax_vector(p2_relaxed_body *bodies, p2_relaxed_row rows[2]) {
    double mass = p2_fmin(rows[0].mass, rows[1].mass);
    double x = rows[0].impulse - mass * miss_of(bodies, &rows[0]);
    double y = rows[1].impulse - mass * miss_of(bodies, &rows[1]);
    double share = p2_length_of(x, y) > rows->high ? rows->high / p2_length_of(x, y) : 1;
    set_impulse(bodies, &rows[0], share * x);
    set_impulse(bodies, &rows[1], share * y);
}

static void sweep(p2_relaxed_body *bodies, p2_relaxed_row *rows, size_t count) {
    for (p2_relaxed_row *row = rows; row < rows + count; row++) {
        if (row->partner != 0) {
            relax_vector(bodies, row++);
            continue;
        }
        if (row->support > 0) {
            row->high = row->friction * row[-row->support].impulse;
            row->low = -row->high;
        }
        double wish = row->impulse - row->mass * miss_of(bodies, row);
        set_impulse(bodies, row, p2_fclamp(wish, row->low, row->high));
    }
}

static double penalty_of(const p2_multibody *system, const p2_relaxed_row *row) {
    const p2_system_row *source = row->source;
    double miss = -row->target;
    for (int end = 0; end < source->end_count; end++) {
        if ((size_t)source->bodies[end] < system->dynamic_count) {
            miss += p2_triple_dot(source->at.jacobian[end],
                                  system->relaxed_bodies.items[source->bodies[end]].velocity);
        }
    }
    return -source->weight * miss;
}

static void solve_holds(p2_multibody *system, size_t first) {
    p2_relaxed_row *rows = system->relaxed_rows.items;
    memset(system->direction.items, 0, system->dynamic_count * sizeof(p2_triple));
    for (size_t i = first; i < system->relaxed_rows.count; i++) {
        p2_add_row_force(system, rows[i].source, penalty_of(system, &rows[i]));
    }
    p2_solve_matrix(system);
    for (size_t i = 0; i < system->dynamic_count; i++) {
        p2_relaxed_body *body = &system->relaxed_bodies.items[i];
        body->velocity = p2_triple_add_scaled(body->velocity, 1, system->direction.items[i]);
    }
    for (size_t i = first; i < system->relaxed_rows.count; i++) {
        rows[i].gain = penalty_of(system, &rows[i]);
        rows[i].impulse += rows[i].gain;
    }
}

/* Goes on along the last direction, by Fletcher and Reeves's share of it. */
static void extrapolate(p2_multibody *system, double share) {
    P2_EACH_OF (system->relaxed_rows, row) {
        row->impulse += share * row->direction;
        row->direction = share * row->direction + row->gain;
    }
    P2_EACH_OF (system->relaxed_bodies, body) {
        body->velocity = p2_triple_add_scaled(body->velocity, share, body->direction);
        body->direction = p2_triple_add_scaled(body->velocity, -1, body->earlier);
        body->earlier = body->velocity;
    }
}

void p2_relax_rows(p2_multibody *system, double enough, double visits) {
    if (!p2_array_reserve(&system->relaxed_rows, system->rows.count + 1) ||
        !p2_array_resize(&system->relaxed_bodies, system->dynamic_count + 1)) {
        system->failed = true;
        return;
    }
    size_t bounded_count = gather(system);
    bool has_holds = bounded_count < system->relaxed_rows.count;
    if (has_holds) {
        p2_factorise_matrix(system);
        solve_holds(system, bounded_count);
    }
    P2_EACH_OF (system->relaxed_bodies, body) {
        body->earlier = body->velocity;
    }
    p2_relaxed_row *rows = system->relaxed_rows.items;
    double cost = (double)(bounded_count +
                           VISITS_FOR_A_HOLD * (system->relaxed_rows.count - bounded_count) + 1);
    double earlier = 0;
    for (int left = (int)p2_fclamp(visits / cost, MIN_SWEEPS, MAX_SWEEPS); left-- > 0;) {
        sweep(system->relaxed_bodies.items, rows, bounded_count);
        if (has_holds) {
            solve_holds(system, bounded_count);
        }
        double size = 0;
        bool is_done = true;
        for (const p2_relaxed_row *row = rows; row < rows + bounded_count; row++) {
            size += row->gain * row->gain;
            is_done &= fabs(row->gain) <= enough * row->mass;
        }
        system->effort += cost / 4;
        if (is_done || left == 0) {
            break;
        }
        extrapolate(system, size < earlier ? size / earlier : 0);
        earlier = size;
    }
    P2_EACH_OF (system->relaxed_rows, row) {
        row->source->force = row->impulse;
        row->source->engaged = true;
    }
    for (size_t i = 0; i < system->dynamic_count; i++) {
        p2_system_body *body = &system->bodies.items[i];
        body->change =
            p2_triple_add_scaled(system->relaxed_bodies.items[i].velocity, -1, body->free);
    }
}
