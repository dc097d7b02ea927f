#include "rigid/direct/rattle.h"

#include "rigid/direct/active_set.h"
#include "rigid/direct/impacts.h"
#include "rigid/direct/kinematics.h"
#include "rigid/direct/newton.h"
#include "rigid/direct/open_joints.h"
#include "rigid/direct/pace.h"

/* In slops a second. Friction that has not settled moves a joint's path by less than this. */
#define MAX_STRAY_SPEED 1.0

enum {
    MAX_BOUNCES = 64 /* moves that end at an impact, in a substep */
};

/* ---- A move ---- */

static void kick(p2_assembly *assembly, p2_mask acting, p2_real time, p2_real lags) {
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        p2_assembly_body *body = &assembly->bodies.items[i];
        p2_triple_set(
            acting, &body->velocity,
            p2_triple_add_scaled(body->velocity, time + lags * body->lag, body->acceleration));
        body->free_velocity = body->velocity;
    }
}

/* A coordinate's bend is its mean rate over a move less its speed at the start. Sets each one's
 * `change` to the error in that, at the present velocities. */
static void measure_bends(p2_assembly *assembly, p2_real time) {
    p2_assembly_look_ahead(assembly, time);
    P2_EACH_COORDINATE(assembly, coordinate) {
        p2_real mean =
            (coordinate->at[!assembly->now].value - coordinate->at[assembly->now].value) / time;
        coordinate->change = mean - coordinate->speed - coordinate->bend;
    }
}

/* Among the joints' active rows, as a speed. */
static p2_real greatest_bend_error(const p2_assembly *assembly) {
    p2_real greatest = P2_REAL(0);
    P2_EACH_ROW(assembly, row) {
        if (p2_is_of_contact(row)) {
            break;
        }
        const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
        greatest =
            p2_pick(row->state == P2_ROW_ACTIVE,
                    p2_fmax(p2_fabs(coordinate->change) * coordinate->scale, greatest), greatest);
    }
    return greatest;
}

/* Anderson's mixing of the last two rounds. A move through a singular pose reverses a row, and
 * plain iteration then diverges. */
static p2_real mixing_share(const p2_assembly *assembly) {
    p2_real along = P2_REAL(0);
    p2_real size = P2_REAL(0);
    P2_EACH_ROW(assembly, row) {
        const p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
        if (row->law == P2_LAW_HOLD) {
            p2_real difference = coordinate->scale * (coordinate->change - coordinate->last_error);
            along += difference * coordinate->scale * coordinate->change;
            size += difference * difference;
        }
    }
    const double most = 8;
    return p2_pick(size > 0, p2_fclamp(along / size, -most, most), 0);
}

static void follow_bends(p2_assembly *assembly, p2_mask acting, p2_real mixing) {
    P2_EACH_COORDINATE(assembly, coordinate) {
        p2_real measured = coordinate->bend + coordinate->change;
        P2_SET(acting, coordinate->last_error, coordinate->change);
        coordinate->change -= mixing * (measured - coordinate->last_bend);
        P2_SET(acting, coordinate->last_bend, measured);
        P2_SET(acting, coordinate->bend, coordinate->bend + coordinate->change);
    }
    P2_EACH_ROW(assembly, row) {
        if (row->law != P2_LAW_FRICTION) {
            P2_SET(acting, row->target, row->target - p2_coordinate_of(assembly, row)->change);
        }
    }
}

static void open_rows(p2_assembly *assembly, const p2_move *move) {
    p2_open_rows(assembly, move);
    if (!assembly->outrun) {
        measure_bends(assembly, move->time);
        follow_bends(assembly, assembly->advancing, P2_REAL(0));
    }
}

/* The first kick, by a simplified Newton method: impulses act along the rows as they lie now, and
 * are judged by where they lead. Returns the islands in which that diverges. */
static p2_mask open_move(p2_assembly *assembly, const p2_move *move) {
    const double slow = 0.3; /* of the error is left by a round */
    open_rows(assembly, move);
    p2_real first = P2_REAL(0);
    p2_real error = P2_REAL((double)INFINITY);
    p2_mask acting = assembly->advancing;
    for (int round = 0; round < P2_MAX_RENEWALS && p2_some(acting); round++) {
        p2_solve_active_set(assembly, acting);
        measure_bends(assembly, move->time);
        p2_real earlier = error;
        error = greatest_bend_error(assembly);
        first = round == 0 ? error : first;
        p2_mask slowed = error > slow * earlier;
        follow_bends(assembly, acting,
                     assembly->has_loops && p2_some(slowed)
                         ? p2_pick(slowed, mixing_share(assembly), 0)
                         : P2_REAL(0));
        acting = p2_renew_rows(assembly, acting, true, round);
    }
    return acting & p2_not((error <= p2_fmax(first, P2_CONTACT_TOLERANCE * assembly->slop)) &
                           (error < MAX_STRAY_SPEED * assembly->slop));
}

static void undo_solve(p2_assembly *assembly) {
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        assembly->bodies.items[i].velocity = assembly->bodies.items[i].free_velocity;
    }
}

/* With the rows as straight lines, which always has a solution. */
static void open_move_roughly(p2_assembly *assembly, const p2_move *move) {
    open_rows(assembly, move);
    p2_solve_active_set(assembly, assembly->advancing);
    p2_mask acting = p2_renew_rows(assembly, assembly->advancing, true, 0);
    if (p2_some(acting)) {
        p2_solve_active_set(assembly, acting);
    }
}

static void close_move(p2_assembly *assembly, const p2_move *move) {
    p2_close_rows(assembly, move);
    p2_solve_velocities(assembly);
    p2_account_impulses(assembly);
    P2_EACH_ROW(assembly, row) {
        row->force = (row->spent + row->impulse) / move->time;
        if (row->law == P2_LAW_STOP && p2_some(row->pitch != 0)) {
            const double tolerance = 1e-4; /* of a tooth */
            p2_real teeth = p2_floor(p2_row_gap(assembly, row) / p2_fabs(row->pitch) + tolerance);
            P2_SET(row->pitch != 0, row->rest, row->rest + p2_fmax(teeth, 0) * row->pitch);
        }
    }
}

static p2_move move_of(const p2_assembly *assembly, p2_real time) {
    return (p2_move){time, assembly->opening * time, (1 - assembly->opening) * time};
}

static void make_move(p2_assembly *assembly, p2_real time) {
    const p2_move move = move_of(assembly, time);
    if (assembly->has_loops && !assembly->open) {
        p2_find_misfits(assembly, P2_MAX_JOINT_CORRECTION * assembly->slop);
    }
    kick(assembly, assembly->advancing, move.before, P2_REAL(0));
    bool rough = assembly->outrun || p2_takes_alone(assembly, open_move(assembly, &move));
    if (rough) {
        undo_solve(assembly);
        open_move_roughly(assembly, &move);
        p2_assembly_look_ahead(assembly, time);
    }
    p2_account_impulses(assembly);
    p2_assembly_arrive(assembly);
    kick(assembly, assembly->advancing, move.after, p2_pick(time == assembly->time_left, -1, 0));
    close_move(assembly, &move);
    if (assembly->opening < 1 && !rough) {
        p2_judge_move(assembly, time);
    }
    assembly->time_left -= time;
}

/* ---- Substeps ---- */

static void accelerate(p2_assembly *assembly, p2_mask acting) {
    const p2_real rate = 1 / assembly->substep;
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        p2_assembly_body *body = &assembly->bodies.items[i];
        p2_triple v = body->velocity;
        p2_triple later = {(v.x + body->gain.x) * body->kept.x, (v.y + body->gain.y) * body->kept.y,
                           (v.angle + body->gain.angle) * body->kept.angle};
        p2_triple_set(acting, &body->acceleration,
                      p2_triple_scale(rate, p2_triple_subtract(later, v)));
    }
}

static void begin_substep(p2_assembly *assembly, p2_mask acting) {
    if (!assembly->coupled) {
        accelerate(assembly, acting);
    }
    P2_EACH_ROW(assembly, row) {
        if (!p2_is_of_contact(row)) {
            P2_SET(acting, row->total, 0);
        }
    }
    assembly->open = false;
    if (p2_takes_alone(assembly, acting & p2_has_open_joint(assembly))) {
        p2_close_open_joints(assembly);
    }
    P2_SET(acting, assembly->longest_move, p2_longest_move(assembly, acting));
    for (int32_t i = 0; i < assembly->dynamic_count && assembly->opening == 1; i++) {
        p2_real moves = p2_ceiling(assembly->substep / assembly->longest_move);
        P2_SET(acting, assembly->bodies.items[i].lag,
               (assembly->substep - assembly->substep / moves) / 2);
    }
    kick(assembly, acting, P2_REAL(0), P2_REAL(1));
    P2_SET(acting, assembly->next_moves, 1);
    P2_SET(acting, assembly->time_left, assembly->substep);
    P2_SET(acting, assembly->substeps_left, assembly->substeps_left - 1);
}

/* An even share of what is left of the substep, or the time until a bounce. No pack is bouncy. */
static p2_real time_of_move(p2_assembly *assembly, int *bounces) {
    double arrival = INFINITY;
    if (*bounces == MAX_BOUNCES) {
        p2_forgo_impacts(assembly);
    } else if (assembly->bouncy && p2_assembly_bounce(assembly, &arrival)) {
        assembly->longest_move = p2_longest_move(assembly, assembly->advancing);
    }
    const double rounding = 1e-9;
    p2_real moves = p2_ceiling(assembly->time_left / assembly->longest_move - rounding);
    p2_real time = assembly->time_left / p2_fmax(moves, 1);
    if (p2_some(arrival < time * (1 - P2_IMPACT_DUE))) {
        ++*bounces;
        return P2_REAL(arrival);
    }
    return time;
}

unsigned p2_assembly_advance(p2_assembly *assembly) {
    p2_mask finished = {0};
    for (int bounces = 0; !p2_some(finished) && p2_some(assembly->advancing);) {
        p2_mask beginning = assembly->advancing & p2_not(assembly->time_left > 0);
        if (p2_some(beginning)) {
            begin_substep(assembly, beginning);
            bounces = 0;
        }
        make_move(assembly, time_of_move(assembly, &bounces));
        assembly->longest_move =
            p2_fmin(assembly->substep / assembly->next_moves, assembly->longest_move);
        p2_mask ended = assembly->advancing & p2_not(assembly->time_left > 0);
        /* The error passes through zero now and then, so the count falls only slowly. */
        const double kept_share = 0.75;
        assembly->wanted_moves = p2_pick(
            ended, p2_fmax(assembly->next_moves, p2_floor(kept_share * assembly->wanted_moves)),
            assembly->wanted_moves);
        finished = ended & (assembly->substeps_left == 0);
    }
    assembly->advancing &= p2_not(finished);
    return p2_lanes_in(finished);
}

void p2_assembly_predict(p2_assembly *assembly) {
    const p2_move move = move_of(assembly, assembly->substep);
    p2_forgo_impacts(assembly);
    kick(assembly, assembly->advancing, move.before, P2_REAL(0));
    open_move_roughly(assembly, &move);
}
