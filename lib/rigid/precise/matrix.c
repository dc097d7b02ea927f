#include "rigid/precise/matrix.h"

#include "rigid/direct/filling.h"

/* Stands for the mass or inertia along which nothing moves a body. */
static const double IMMOVABLE = 1e60;
/* Contacts that need more products of blocks in one factorisation, beyond the second number for
 * each edge of the joints, are a pile. */
static const int64_t MAX_PRODUCTS = 50000;
static const int64_t PRODUCTS_PER_JOINT_EDGE = 100;

static void join(p2_multibody *system, const int32_t *bodies, int count) {
    for (int i = 1; i < count; i++) {
        for (int k = 0; k < i; k++) {
            if (bodies[i] != bodies[k] && (size_t)bodies[i] < system->dynamic_count &&
                (size_t)bodies[k] < system->dynamic_count) {
                system->failed |=
                    !p2_array_push(&system->edges, (p2_graph_edge){bodies[k], bodies[i]});
            }
        }
    }
}

static double mass_for(double inverse) {
    return inverse > 0 ? 1 / inverse : IMMOVABLE;
}

bool p2_shape_matrix(p2_multibody *system, bool with_pairs) {
    if (system->joint_row_count + system->pairs.count == 0 || system->dynamic_count == 0) {
        return true;
    }
    system->edges.count = 0;
    for (size_t i = 0; i < system->joint_row_count; i++) {
        join(system, system->rows.items[i].bodies, system->rows.items[i].end_count);
    }
    size_t joint_edges = system->edges.count;
    for (size_t i = 0; with_pairs && i < system->pairs.count; i++) {
        const p2_system_pair *pair = &system->pairs.items[i];
        join(system, pair->bodies, pair->role == P2_SOLID_PAIR ? 2 : 0);
    }
    int64_t most = system->edges.count > joint_edges
                       ? MAX_PRODUCTS + PRODUCTS_PER_JOINT_EDGE * (int64_t)joint_edges
                       : INT64_MAX;
    p2_analysis analysis =
        p2_cholesky_analyse(&system->matrix, (int32_t)system->dynamic_count, &system->edges, most);
    system->failed |= analysis == P2_ANALYSIS_LACKS_MEMORY ||
                      !p2_array_resize(&system->direction, system->dynamic_count);
    if (system->failed || analysis != P2_ANALYSED) {
        return false;
    }
    for (size_t i = 0; i < system->dynamic_count; i++) {
        p2_triple inverse = system->bodies.items[i].inverse_mass;
        system->matrix.masses.items[i] =
            (p2_triple){mass_for(inverse.x), mass_for(inverse.y), mass_for(inverse.angle)};
    }
    return true;
}

void p2_factorise_matrix(p2_multibody *system) {
    p2_cholesky_reset(&system->matrix);
    P2_EACH_OF (system->rows, row) {
        if (row->engaged && row->state == P2_WITHIN_BOUNDS) {
            p2_cholesky_add_row(&system->matrix, row->weight, row->bodies, row->at.jacobian,
                                row->end_count);
        }
    }
    p2_cholesky_factorise(&system->matrix);
    system->effort += (double)(system->rows.count + 4 * system->matrix.below.count);
}

void p2_solve_matrix(p2_multibody *system) {
    p2_triple *direction = system->direction.items;
    p2_cholesky_solve(&system->matrix, direction);
    for (size_t i = 0; i < system->dynamic_count; i++) {
        p2_triple inverse = system->bodies.items[i].inverse_mass;
        direction[i] = p2_triple_times(
            direction[i], (p2_triple){inverse.x > 0, inverse.y > 0, inverse.angle > 0});
    }
    system->effort += (double)(system->rows.count + system->dynamic_count);
}
