#include "rigid/direct/cholesky.h"

static inline p2_real inverse_root(p2_real pivot, p2_real mass) {
    return 1 / p2_sqrt(p2_fmax(pivot, mass));
}

/* Leaves the block's factor in its lower triangle, with the diagonal inverted. */
static inline void factorise_block(p2_triple *rows, p2_triple mass) {
    rows[0].x = inverse_root(rows[0].x, mass.x);
    rows[1].x *= rows[0].x;
    rows[2].x *= rows[0].x;
    rows[1].y = inverse_root(rows[1].y - rows[1].x * rows[1].x, mass.y);
    rows[2].y = (rows[2].y - rows[2].x * rows[1].x) * rows[1].y;
    rows[2].angle =
        inverse_root(rows[2].angle - rows[2].x * rows[2].x - rows[2].y * rows[2].y, mass.angle);
}

static inline p2_triple substitute_forward(const p2_triple *factor, p2_triple v) {
    v.x *= factor[0].x;
    v.y = (v.y - factor[1].x * v.x) * factor[1].y;
    v.angle = (v.angle - factor[2].x * v.x - factor[2].y * v.y) * factor[2].angle;
    return v;
}

static inline p2_triple substitute_back(const p2_triple *factor, p2_triple v) {
    v.angle *= factor[2].angle;
    v.y = (v.y - factor[2].y * v.angle) * factor[1].y;
    v.x = (v.x - factor[1].x * v.y - factor[2].x * v.angle) * factor[0].x;
    return v;
}

static inline p2_triple subtract_product(p2_triple from, const p2_matrix_block *block,
                                         p2_triple v) {
    return (p2_triple){from.x - p2_triple_dot(block->rows[0], v),
                       from.y - p2_triple_dot(block->rows[1], v),
                       from.angle - p2_triple_dot(block->rows[2], v)};
}

/* target -= left right^T */
static inline void update_block(p2_matrix_block *target, const p2_matrix_block *left,
                                const p2_matrix_block *right) {
    for (int row = 0; row < 3; row++) {
        target->rows[row] = subtract_product(target->rows[row], right, left->rows[row]);
    }
}

/* The lower triangle of target -= block block^T */
static inline void update_triangle(p2_matrix_block *target, const p2_matrix_block *block) {
    const p2_triple *rows = block->rows;
    target->rows[0].x -= p2_triple_dot(rows[0], rows[0]);
    target->rows[1].x -= p2_triple_dot(rows[0], rows[1]);
    target->rows[1].y -= p2_triple_dot(rows[1], rows[1]);
    target->rows[2] = subtract_product(target->rows[2], block, rows[2]);
}

void p2_cholesky_factorise(p2_cholesky *matrix) {
    const int32_t *entries = matrix->entries.items;
    const int32_t *starts = matrix->starts.items;
    p2_matrix_block *below = matrix->below.items;
    for (size_t column = 0; column < matrix->order.count; column++) {
        int32_t body = matrix->order.items[column];
        p2_triple *factor = matrix->diagonal.items[body].rows;
        factorise_block(factor, matrix->masses.items[body]);
        int32_t end = starts[column + 1];
        for (int32_t i = starts[column]; i < end; i++) {
            for (int row = 0; row < 3; row++) {
                below[i].rows[row] = substitute_forward(factor, below[i].rows[row]);
            }
        }
        for (int32_t k = starts[column]; k < end; k++) {
            update_triangle(&matrix->diagonal.items[entries[k]], &below[k]);
            int32_t target = starts[matrix->rank.items[entries[k]]];
            for (int32_t i = k + 1; i < end; i++) {
                while (entries[target] != entries[i]) {
                    target++;
                }
                update_block(&below[target], &below[i], &below[k]);
            }
        }
    }
}

void p2_cholesky_solve(const p2_cholesky *matrix, p2_triple *vector) {
    const int32_t *entries = matrix->entries.items;
    const int32_t *starts = matrix->starts.items;
    const p2_matrix_block *below = matrix->below.items;
    for (size_t column = 0; column < matrix->order.count; column++) {
        int32_t body = matrix->order.items[column];
        p2_triple own = substitute_forward(matrix->diagonal.items[body].rows, vector[body]);
        vector[body] = own;
        for (int32_t i = starts[column]; i < starts[column + 1]; i++) {
            vector[entries[i]] = subtract_product(vector[entries[i]], &below[i], own);
        }
    }
    for (size_t column = matrix->order.count; column-- > 0;) {
        int32_t body = matrix->order.items[column];
        p2_triple own = vector[body];
        for (int32_t i = starts[column]; i < starts[column + 1]; i++) {
            p2_triple later = vector[entries[i]];
            own = p2_triple_add_scaled(own, -later.x, below[i].rows[0]);
            own = p2_triple_add_scaled(own, -later.y, below[i].rows[1]);
            own = p2_triple_add_scaled(own, -later.angle, below[i].rows[2]);
        }
        vector[body] = substitute_back(matrix->diagonal.items[body].rows, own);
    }
}
