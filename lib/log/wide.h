/* The precise solver's logs. They hide some of the known tables with ones of the same names and
 * columns, which have doubles in place of floats. Their contacts have a `time` of their own. */
#ifndef P2_LOG_WIDE_H
#define P2_LOG_WIDE_H

#include "base/arena.h"
#include "log/state.h"

enum {
    P2_MOST_WIDE_TABLES = 7,
    P2_MOST_WIDE_WORDS = 16, /* in a row */
    P2_MOST_WIDE_REALS = 8
};

/* Describes those that a log with these settings stores, in the order in which a reader finds them.
 * One that is rounded to a `precision` keeps its floats. False without memory. */
bool p2_describe_wide_tables(const p2_log_header *header, p2_arena *arena, p2_table_spec *specs,
                             size_t *count);

/* Makes a wide table's row from its known table's. `reals` has a value for each real column in
 * turn, or is NULL for those of the row. */
void p2_widen_row(const p2_table_spec *wide, const void *row, const double *reals, void *wide_row);
/* The place of a real column among those of its table. */
size_t p2_place_among_reals(const p2_table_spec *spec, const p2_column *column);

/* x, y, angle, vx, vy and omega of the row at that place in `bodies`, as exactly as the log has
 * them. */
void p2_log_read_motion(const p2_log_state *state, size_t place, double motion[P2_MOTION_COLUMNS]);

#endif
