#include "rigid/direct/impacts.h"

#include "rigid/direct/active_set.h"
#include "rigid/direct/kinematics.h"

/* Rows whose gaps are under this share of the slop take part in an impact, or a flat landing would
 * spin. */
#define LEVEL 0.2

/* Beyond one for each row, which a cradle needs. */
enum {
    SPARE_ROUNDS = 64
};

static bool is_touching(const p2_assembly *assembly, const p2_assembly_row *row) {
    return p2_row_gap(assembly, row) * p2_coordinate_of(assembly, row)->scale <
           LEVEL * assembly->slop;
}

/* Returns the time until the first arrives. */
static double mark_incoming(p2_assembly *assembly) {
    double first = INFINITY;
    P2_EACH_ROW(assembly, row) {
        if (row->restitution > 0) {
            double approach = -row->side * p2_coordinate_of(assembly, row)->speed;
            row->incoming =
                approach > p2_fmax(row->min_approach, P2_CONTACT_TOLERANCE * assembly->slop);
            first = row->incoming ? p2_fmin(p2_row_gap(assembly, row) / approach, first) : first;
        }
    }
    return first;
}

static void set_stop(const p2_assembly *assembly, p2_assembly_row *row, double least) {
    bool acts = row->restitution > 0 ? row->incoming : is_touching(assembly, row);
    double most = acts ? INFINITY : 0;
    row->low = row->side > 0 ? least : -most;
    row->high = row->side > 0 ? most : least;
}

/* No spring acts in an instant. A motor does as much as it could in a substep. */
static void solve_half(p2_assembly *assembly, bool expanding) {
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        assembly->bodies.items[i].free_velocity = assembly->bodies.items[i].velocity;
    }
    P2_EACH_ROW(assembly, row) {
        double given = expanding ? row->impulse : 0;
        row->weight = row->law == P2_LAW_SPRING ? 0 : row->rigid_weight;
        row->spent = row->prior = row->impulse = 0;
        row->budget = row->high = row->law == P2_LAW_HOLD ? INFINITY : 0;
        if (row->law == P2_LAW_MOTOR) {
            row->budget = row->high = row->max_force * assembly->substep;
            row->spent = given;
            row->target = expanding ? row->target : p2_coordinate_of(assembly, row)->speed;
        } else {
            row->target = row->law == P2_LAW_FRICTION ? row->speed : 0;
        }
        row->low = -row->high;
        if (p2_is_one_sided(row)) {
            set_stop(assembly, row, row->restitution * given);
            row->state = row->incoming && !expanding ? P2_ROW_ACTIVE : row->state;
        }
    }
    p2_solve_velocities(assembly);
    p2_account_impulses(assembly);
}

/* Those that are not there yet wait for their own time. */
static void keep_arrived(p2_assembly *assembly) {
    P2_EACH_ROW(assembly, row) {
        double approach = -row->side * p2_coordinate_of(assembly, row)->speed;
        bool due = p2_row_gap(assembly, row) <= 2 * P2_IMPACT_DUE * assembly->substep * approach;
        row->incoming = row->incoming && (due || is_touching(assembly, row));
    }
}

bool p2_assembly_bounce(p2_assembly *assembly, double *next_arrival) {
    p2_assembly_measure_speeds(assembly);
    for (size_t round = 0; round < assembly->rows.count + SPARE_ROUNDS; round++) {
        *next_arrival = mark_incoming(assembly);
        if (*next_arrival > P2_IMPACT_DUE * assembly->substep) {
            return round > 0;
        }
        keep_arrived(assembly);
        solve_half(assembly, false);
        solve_half(assembly, true);
    }
    p2_forgo_impacts(assembly);
    *next_arrival = INFINITY;
    return true;
}

void p2_forgo_impacts(p2_assembly *assembly) {
    P2_EACH_ROW(assembly, row) {
        row->incoming = false;
    }
}
