/* The doubles that the precise solver has for the real columns of a table's rows. */
#ifndef P2_SIM_EXACT_CELLS_H
#define P2_SIM_EXACT_CELLS_H

#include "log/wide.h"
#include "sim/space.h"

/* In the order of the columns, as p2_widen_row takes them. `id` is an object's, or the place of a
 * contact event or force. False if the space or the table has none. */
bool p2_read_exact_cells(const p2_space *space, p2_table table, int32_t id,
                         double cells[P2_MOST_WIDE_REALS]);

#endif
