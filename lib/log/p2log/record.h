/* A chunk of frames is a list of records, which is itself stored as a table. Each record says how
 * many rows of every other table are its own. */
#ifndef P2_LOG_P2LOG_RECORD_H
#define P2_LOG_P2LOG_RECORD_H

#include "log/columns.h"

/* A snapshot, which leads a key chunk, holds all that persists from before its first frame. */
typedef struct p2_record {
    uint64_t hash;
    uint64_t row_counts[P2_TABLE_COUNT];
    bool sampled;
} p2_record;

enum {
    P2_RECORD_TABLE = P2_TABLE_COUNT,
    P2_STORED_TABLE_COUNT
};

/* Takes a p2_table or P2_RECORD_TABLE. */
const p2_table_spec *p2_stored_table_spec(size_t table);

/* The column of its serial numbers, or the count of columns if it has none. */
size_t p2_key_column(const p2_table_spec *spec);

#endif
