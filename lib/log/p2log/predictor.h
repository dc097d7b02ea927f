/* Turns a column's codes into small residuals and back, by predicting each from neighbouring rows.
 * Here rows hold codes: with a precision, the fields of their rounded columns count steps. */
#ifndef P2_LOG_P2LOG_PREDICTOR_H
#define P2_LOG_P2LOG_PREDICTOR_H

#include "log/p2log/layout.h"
#include "log/rows.h"

/* Both work in place, and do nothing without a precision. */
void p2_rows_to_codes(const p2_precision *precision, const p2_table_spec *spec, p2_row_array *rows);
void p2_rows_from_codes(const p2_precision *precision, const p2_table_spec *spec,
                        p2_row_array *rows);

/* Of a row in a batch, which is one frame's rows of a table. A row of zeros stands for none. */
typedef struct p2_neighbours {
    const char *above;
    const char *last; /* in the batch before: with the same key, or else in the same place */
} p2_neighbours;

typedef P2_ARRAY(p2_neighbours) p2_neighbour_array;

void p2_find_rows_above(const p2_table_spec *spec, p2_rows batch, p2_neighbours *neighbours);
/* The keys of both batches must rise. */
void p2_find_last_rows(const p2_table_spec *spec, p2_rows batch, p2_rows previous,
                       p2_neighbours *neighbours);

/* Some rows of one column, which need not be of one batch. */
typedef struct p2_column_slice {
    const p2_log_layout *layout;
    const p2_table_spec *spec;
    const p2_column *column;
    char *rows;
    const p2_neighbours *neighbours;
    size_t count;
} p2_column_slice;

enum {
    P2_SLICE_ROWS = 256 /* few enough to stay in the cache */
};

/* The one that starts at that row, in the first column. */
static inline p2_column_slice p2_slice_at(const p2_log_layout *layout, const p2_table_spec *spec,
                                          const p2_row_array *rows,
                                          const p2_neighbour_array *neighbours, size_t start) {
    size_t left = rows->count - start;
    return (p2_column_slice){layout,
                             spec,
                             spec->columns,
                             p2_row_in(spec, rows, start),
                             neighbours->items + start,
                             left < P2_SLICE_ROWS ? left : P2_SLICE_ROWS};
}

/* Returns the bitwise or of the residuals. */
uint64_t p2_residuals_from_codes(const p2_column_slice *slice, uint64_t *residuals);
/* A carried column needs its rate to be done. False if a flag or a label is out of range. */
bool p2_codes_from_residuals(const p2_column_slice *slice, uint64_t *residuals);

#endif
