/* Sparse Cholesky factorisation of a symmetric, positive definite matrix of 3 by 3 blocks: one row
 * of blocks for each body, and a block off the diagonal for each pair that a constraint joins.
 * Bodies are eliminated by minimum degree, so chains, trees and trusses take linear time. */
#ifndef P2_RIGID_DIRECT_CHOLESKY_H
#define P2_RIGID_DIRECT_CHOLESKY_H

#include "base/array.h"
#include "rigid/direct/reals.h"

/* A position, velocity or impulse of one body, or a row of a Jacobian. */
typedef struct p2_triple {
    p2_real x, y, angle;
} p2_triple;

static inline p2_real p2_triple_dot(p2_triple a, p2_triple b) {
    return a.x * b.x + a.y * b.y + a.angle * b.angle;
}

static inline p2_triple p2_triple_scale(p2_real factor, p2_triple a) {
    return (p2_triple){factor * a.x, factor * a.y, factor * a.angle};
}

static inline p2_triple p2_triple_add_scaled(p2_triple a, p2_real factor, p2_triple b) {
    return (p2_triple){a.x + factor * b.x, a.y + factor * b.y, a.angle + factor * b.angle};
}

static inline p2_triple p2_triple_subtract(p2_triple a, p2_triple b) {
    return (p2_triple){a.x - b.x, a.y - b.y, a.angle - b.angle};
}

/* As P2_SET. */
static inline void p2_triple_set(p2_mask acting, p2_triple *target, p2_triple value) {
    P2_SET(acting, target->x, value.x);
    P2_SET(acting, target->y, value.y);
    P2_SET(acting, target->angle, value.angle);
}

typedef struct p2_matrix_block {
    p2_triple rows[3];
} p2_matrix_block;

typedef struct p2_graph_edge {
    int32_t a, b;
} p2_graph_edge;

typedef P2_ARRAY(p2_graph_edge) p2_graph_edge_array;

/* A zeroed one is empty. Column k belongs to the k-th body to be eliminated. */
typedef struct p2_cholesky {
    p2_int_array order, rank; /* the body of each column, and the column of each body */
    p2_int_array starts;      /* each column's first entry, and the end of the last */
    p2_int_array entries;     /* the body of each block below the diagonal, by rising rank */
    P2_ARRAY(p2_matrix_block) diagonal, below;
    P2_ARRAY(p2_triple) masses; /* no pivot can be less, whatever rounding says */
    /* The graph as it is eliminated. */
    P2_ARRAY(struct p2_graph_node) nodes;
    P2_ARRAY(struct p2_graph_arc) arcs;
} p2_cholesky;

typedef enum p2_analysis {
    P2_ANALYSED,
    P2_TOO_DENSE,
    P2_ANALYSIS_LACKS_MEMORY
} p2_analysis;

/* Chooses the order and makes room. Edges may repeat. It gives up once a factorisation would take
 * more than `max_products` products of blocks. */
p2_analysis p2_cholesky_analyse(p2_cholesky *matrix, int32_t body_count,
                                const p2_graph_edge_array *edges, int64_t max_products);
void p2_cholesky_free(p2_cholesky *matrix);

/* Once it is filled: see filling.h. */
void p2_cholesky_factorise(p2_cholesky *matrix);
/* Replaces the right-hand side, by body, with the solution. */
void p2_cholesky_solve(const p2_cholesky *matrix, p2_triple *vector);

#endif
