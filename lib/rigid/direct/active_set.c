#include "rigid/direct/active_set.h"

#include "rigid/direct/line_search.h"
#include "rigid/direct/newton.h"

enum {
    MAX_PIVOTS = 8, /* block pivoting mostly ends at once, but may cycle */
    FREE_FRICTION_ROUNDS = 2
};

/* A bound that would keep this share of itself is near enough. */
#define SETTLED_FRICTION 0.98

/* Near a singular pose, rounding decides which way a joint's rows point, and velocities that obeyed
 * them exactly could turn onto another branch. So a joint that is within this many tolerances is
 * left to its weight alone. */
#define HOLD_LEEWAY 200

/* A row that leaves one bound becomes active: it does not jump to the other. Returns the islands in
 * which a row has changed. */
static p2_mask pivot(p2_assembly *assembly, p2_mask acting) {
    p2_mask changed = {0};
    P2_EACH_ROW(assembly, row) {
        if (row->law == P2_LAW_HOLD || !p2_some(row->low != row->high)) {
            continue;
        }
        p2_real unbounded = p2_unbounded_impulse(row, p2_coordinate_of(assembly, row)->speed);
        p2_mask wrong =
            acting & (row->low != row->high) & p2_is_misjudged(assembly, row, unbounded);
        if (p2_some(wrong)) {
            P2_SET(wrong, row->state,
                   p2_pick_whole(row->state == P2_ROW_ACTIVE, p2_state_at(row, unbounded),
                                 P2_ROW_ACTIVE));
            changed |= wrong;
        }
    }
    return changed;
}

void p2_solve_active_set(p2_assembly *assembly, p2_mask acting) {
    p2_mask unsettled = acting;
    for (int i = 0; i < MAX_PIVOTS && p2_some(unsettled); i++) {
        p2_find_direction(assembly, unsettled);
        p2_take_step(assembly, unsettled, P2_REAL(1));
        unsettled = pivot(assembly, unsettled);
    }
    if (p2_takes_alone(assembly, unsettled)) {
        p2_search_lines(assembly);
    }
    P2_EACH_ROW(assembly, row) {
        P2_SET(acting, row->impulse,
               p2_pick(row->state == P2_ROW_ACTIVE,
                       p2_bounded_impulse(row, p2_coordinate_of(assembly, row)->speed),
                       p2_pick(row->state == P2_ROW_AT_LOW, row->low, row->high) - row->spent));
    }
}

/* The box about a disc that touches it where a step of projected gradient descent leads. */
static void bound_pair(const p2_assembly *assembly, p2_mask acting, p2_assembly_row pair[2]) {
    const p2_assembly_coordinate *first = p2_coordinate_of(assembly, &pair[0]);
    p2_real inverse_mass = p2_fmax(first[0].inverse_mass, first[1].inverse_mass);
    p2_real wanted[2];
    for (int i = 0; i < 2; i++) {
        p2_real wish = p2_unbounded_impulse(&pair[i], first[i].speed);
        p2_real given = pair[i].spent + pair[i].impulse;
        wanted[i] = given + (wish - given) / (1 + pair[i].weight * inverse_mass);
    }
    p2_real size = p2_sqrt(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
    for (int i = 0; i < 2; i++) {
        p2_real budget = pair[i].budget;
        p2_bound_row(acting, &pair[i],
                     p2_pick(size > budget, budget * p2_fabs(wanted[i]) / size, budget));
    }
}

/* How much its speed would change, were it solved again alone. */
static inline p2_real error_of(const p2_assembly_row *row,
                               const p2_assembly_coordinate *coordinate) {
    p2_real given = row->spent + row->impulse;
    p2_real unbounded = p2_unbounded_impulse(row, coordinate->speed);
    p2_real mobility = coordinate->inverse_mass;
    p2_real wanted = given + (unbounded - given) / (1 + row->weight * mobility);
    return p2_fabs(p2_fclamp(wanted, row->low, row->high) - given) * mobility;
}

/* Friction and its load depend on each other, and with much friction they can swing for ever. So
 * after a few rounds a bound may only fall. The next move starts from where this one got to. */
static void renew_friction(const p2_assembly *assembly, p2_mask acting, p2_assembly_row *row,
                           int round) {
    p2_real bound = p2_friction_bound(assembly, row);
    if (round >= FREE_FRICTION_ROUNDS) {
        bound = p2_pick(bound < SETTLED_FRICTION * row->high, bound, row->high);
    }
    p2_bound_row(acting, row, bound);
}

static inline p2_real next_prior(const p2_assembly_row *row, bool moving) {
    if (row->law == P2_LAW_HOLD) {
        p2_real leeway = HOLD_LEEWAY * row->tolerance * row->weight;
        return p2_pick(p2_fabs(row->impulse - row->prior) < leeway, row->prior, row->impulse);
    }
    bool compliant = row->law == P2_LAW_SPRING ||
                     (moving && (row->law == P2_LAW_CONTACT || row->law == P2_LAW_PUSH));
    return compliant ? row->prior : row->impulse;
}

p2_mask p2_renew_rows(p2_assembly *assembly, p2_mask acting, bool moving, int round) {
    p2_mask standing = acting;
    P2_EACH_ROW(assembly, row) {
        if (row->law == P2_LAW_FRICTION) {
            renew_friction(assembly, acting, row, round);
        } else if (row->leads_pair && p2_some(row->budget < (double)INFINITY)) {
            bound_pair(assembly, acting & (row->budget < (double)INFINITY), row);
        }
        P2_SET(acting, row->prior, next_prior(row, moving));
        if (p2_some(standing)) {
            standing &= p2_not(error_of(row, p2_coordinate_of(assembly, row)) > row->tolerance);
        }
    }
    return acting & p2_not(standing) & assembly->advancing;
}

void p2_solve_velocities(p2_assembly *assembly) {
    p2_mask acting = assembly->advancing;
    for (int round = 0; round < P2_MAX_RENEWALS && p2_some(acting); round++) {
        p2_solve_active_set(assembly, acting);
        acting = p2_renew_rows(assembly, acting, false, round);
    }
}

void p2_account_impulses(p2_assembly *assembly) {
    P2_EACH_ROW(assembly, row) {
        if (!p2_some(row->impulse != 0)) {
            continue;
        }
        row->total += row->impulse;
        p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
        const p2_coordinate_term *last = &coordinate->terms[coordinate->end_count > 2];
        p2_triple unit = coordinate->at[assembly->now].jacobian[coordinate->end_count - 1];
        unit.angle = last->kind == P2_TERM_ANGLE ? unit.angle : P2_REAL(0);
        coordinate->reaction = p2_triple_add_scaled(coordinate->reaction, row->impulse, unit);
    }
}
