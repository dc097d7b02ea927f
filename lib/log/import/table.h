/* Reads values against time from a CSV table or a NumPy file: one of ours, or another program's.
 * phys2d-diff(1) says how columns get their names. */
#ifndef P2_LOG_IMPORT_TABLE_H
#define P2_LOG_IMPORT_TABLE_H

#include "log/series.h"

typedef struct p2_table_options {
    const char *const *maps; /* each is COLUMN=NAME */
    size_t map_count;
    /* NULL unless two tables share the maps. Each then takes those whose columns it has, and one
     * that phys2d wrote takes none. */
    bool *maps_used;
    double dt; /* for a table that counts frames; 0 if it is not known */
} p2_table_options;

/* By its extension and its first byte. */
bool p2_is_table_file(const char *path);

/* No series is empty or has a NaN: a gap is left out. Appends to `notes` a line for each column
 * that has gaps. */
bool p2_series_read_table(p2_series_set *set, const char *path, const p2_table_options *options,
                          p2_text *notes, p2_error *error);

#endif
