#include "rigid/direct/newton.h"

#include "rigid/direct/filling.h"

#include <string.h>

static void sum_rows(p2_assembly *assembly, p2_mask acting) {
    P2_EACH_COORDINATE(assembly, coordinate) {
        coordinate->weight = coordinate->factorised_weight;
        P2_SET(acting, coordinate->weight, 0);
        coordinate->impulse = P2_REAL(0);
    }
    P2_EACH_ROW(assembly, row) {
        p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
        p2_real impulse = p2_unbounded_impulse(row, coordinate->speed);
        p2_real weight = row->weight;
        if (row->law != P2_LAW_HOLD) {
            p2_mask was_active = row->state == P2_ROW_ACTIVE;
            p2_real bound = p2_pick(row->state == P2_ROW_AT_LOW, row->low, row->high);
            p2_mask active = (row->low != row->high) & (was_active | p2_isinf(bound));
            P2_SET(acting, row->state,
                   p2_pick_whole(active, P2_ROW_ACTIVE,
                                 p2_pick_whole(was_active, P2_ROW_AT_LOW, row->state)));
            impulse = p2_pick(active, impulse, bound);
            weight = p2_pick(active, weight, 0);
        }
        P2_SET(acting, coordinate->weight, coordinate->weight + weight);
        coordinate->impulse += impulse - row->spent;
    }
}

/* M + J^T W J, over the active rows. */
static void factorise(p2_assembly *assembly) {
    p2_mask changed = {0};
    P2_EACH_COORDINATE(assembly, coordinate) {
        changed |= coordinate->weight != coordinate->factorised_weight;
    }
    if (assembly->factorised && !p2_some(changed & assembly->advancing)) {
        return;
    }
    p2_cholesky_reset(&assembly->matrix);
    P2_EACH_COORDINATE(assembly, coordinate) {
        coordinate->factorised_weight = coordinate->weight;
        if (p2_some(coordinate->weight > 0)) {
            p2_cholesky_add_row(&assembly->matrix, coordinate->weight, coordinate->bodies,
                                coordinate->at[assembly->now].jacobian, coordinate->end_count);
        }
    }
    p2_cholesky_factorise(&assembly->matrix);
    assembly->factorised = true;
}

/* To the two bodies of the term that begins at this end. */
static inline void apply_impulse(const p2_assembly_coordinate *coordinate, int now, int end,
                                 p2_triple *momenta) {
    const p2_real impulse = coordinate->impulse;
    const p2_triple *jacobian = &coordinate->at[now].jacobian[end];
    p2_triple *a = &momenta[coordinate->bodies[end]];
    p2_triple *b = &momenta[coordinate->bodies[end + 1]];
    *a = p2_triple_add_scaled(*a, impulse, jacobian[0]);
    *b = p2_triple_add_scaled(*b, impulse, jacobian[1]);
}

/* How the velocities answer the coordinates' impulses and what `direction` holds already. */
static void find_response(p2_assembly *assembly) {
    p2_triple *direction = assembly->direction.items;
    const int now = assembly->now;
    P2_EACH_COORDINATE(assembly, coordinate) {
        if (p2_some(coordinate->impulse != 0)) {
            apply_impulse(coordinate, now, 0, direction);
            if (coordinate->end_count > 2) {
                apply_impulse(coordinate, now, 2, direction);
            }
        }
    }
    p2_cholesky_solve(&assembly->matrix, direction);
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        direction[i].angle =
            p2_pick(assembly->bodies.items[i].inverse_inertia > 0, direction[i].angle, 0);
    }
    for (size_t i = (size_t)assembly->dynamic_count; i < assembly->bodies.count; i++) {
        direction[i] = (p2_triple){0};
    }
    P2_EACH_COORDINATE(assembly, coordinate) {
        const int32_t *ends = coordinate->bodies;
        const p2_triple *jacobian = coordinate->at[now].jacobian;
        coordinate->change =
            p2_term_rate(P2_REAL(0), jacobian, direction[ends[0]], direction[ends[1]]);
        if (coordinate->end_count > 2) {
            coordinate->change = p2_term_rate(coordinate->change, jacobian + 2, direction[ends[2]],
                                              direction[ends[3]]);
        }
    }
}

void p2_find_direction(p2_assembly *assembly, p2_mask acting) {
    sum_rows(assembly, acting);
    factorise(assembly);
    for (int32_t i = 0; i < assembly->dynamic_count; i++) {
        assembly->direction.items[i] = p2_momentum_to_regain(assembly, i);
    }
    find_response(assembly);
}

void p2_find_misfits(p2_assembly *assembly, p2_real max_error) {
    P2_EACH_COORDINATE(assembly, coordinate) {
        coordinate->impulse = P2_REAL(0);
        coordinate->weight = assembly->factorised ? coordinate->factorised_weight : P2_REAL(0);
    }
    P2_EACH_ROW(assembly, row) {
        if (row->law == P2_LAW_HOLD) {
            p2_assembly_coordinate *coordinate = p2_coordinate_of(assembly, row);
            p2_real most = max_error / coordinate->scale;
            coordinate->impulse =
                -row->rigid_weight * p2_fclamp(p2_row_stretch(assembly, row), -most, most);
            coordinate->weight = assembly->factorised ? coordinate->weight : row->rigid_weight;
        }
    }
    factorise(assembly);
    memset(assembly->direction.items, 0, assembly->bodies.count * sizeof(p2_triple));
    find_response(assembly);
    P2_EACH_ROW(assembly, row) {
        row->misfit = p2_row_stretch(assembly, row) + p2_coordinate_of(assembly, row)->change;
    }
}
