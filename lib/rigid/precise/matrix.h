/* The sparse matrix M + J^T W J of a system's dynamic bodies, where W is a great penalty on each
 * row that is to be met. Redundant rows and singular poses leave it positive definite. */
#ifndef P2_RIGID_PRECISE_MATRIX_H
#define P2_RIGID_PRECISE_MATRIX_H

#include "rigid/precise/system.h"

/* In units of the row's effective mass. Each solve divides a row's error by about this. */
#define P2_PENALTY 1e6

/* Makes room for the joints' rows, and perhaps the pairs'. False if the matrix would cost too much,
 * or if the system has `failed`. */
bool p2_shape_matrix(p2_multibody *system, bool with_pairs);
/* Of the rows that are engaged and within their bounds. */
void p2_factorise_matrix(p2_multibody *system);
/* Replaces `direction`, a force on each dynamic body, with the motion that it gives. */
void p2_solve_matrix(p2_multibody *system);

static inline void p2_add_row_force(p2_multibody *system, const p2_system_row *row, double force) {
    p2_triple *direction = system->direction.items;
    for (int end = 0; end < row->end_count; end++) {
        size_t body = (size_t)row->bodies[end];
        if (body < system->dynamic_count) {
            direction[body] = p2_triple_add_scaled(direction[body], force, row->at.jacobian[end]);
        }
    }
}

#endif
