/* Turns a column's values into small residuals and back, from what earlier frames held. The encoder
 * and the decoder each keep a history, and drive it in the same way. */
#ifndef P2_LOG_PREDICTOR_H
#define P2_LOG_PREDICTOR_H

#include "log/columns.h"
#include "log/precision.h"

typedef P2_ARRAY(uint64_t) p2_code_array;

/* What a log's header says about its codes. */
typedef struct p2_coding {
    p2_precision precision;
    double interval; /* between samples, in seconds */
} p2_coding;

static inline p2_coding p2_coding_of(const p2_log_header *header) {
    return (p2_coding){p2_precision_of(header->settings.precision),
                       header->dt * (double)header->settings.every};
}

/* Of one table: the rows of the last frame that had any. Zeroed, it is empty and valid. */
typedef struct p2_history {
    p2_code_array keys, last[P2_MAX_COLUMNS], last_rate[P2_MAX_COLUMNS];

    p2_code_array origins, spare;
} p2_history;

void p2_history_forget(p2_history *history);
void p2_history_free(p2_history *history);

/* Lines the history up with a frame's rows, by their rising keys. False without memory. */
bool p2_history_align(p2_history *history, const p2_table_spec *spec, const uint64_t *keys,
                      size_t count);

/* Both work in place. The key's column needs no alignment, and the others do. A carried
 * column must be done after its rate, which stands to its right. */
void p2_residuals_from_codes(p2_history *history, const p2_coding *coding,
                             const p2_table_spec *spec, size_t column, uint64_t *values,
                             size_t count);
void p2_codes_from_residuals(p2_history *history, const p2_coding *coding,
                             const p2_table_spec *spec, size_t column, uint64_t *values,
                             size_t count);

#endif
