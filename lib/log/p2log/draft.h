/* The rows of a chunk that is yet to be encoded. A draft owns all that they point at, so it can be
 * handed to another thread. Zeroed, it is empty and valid. False means no memory. */
#ifndef P2_LOG_P2LOG_DRAFT_H
#define P2_LOG_P2LOG_DRAFT_H

#include "log/p2log/record.h"
#include "log/rows.h"

typedef struct p2_draft {
    p2_row_array tables[P2_STORED_TABLE_COUNT];
    size_t size; /* of the rows, in bytes */
} p2_draft;

void p2_draft_clear(p2_draft *draft);
void p2_draft_free(p2_draft *draft);

/* All that persists in the state, to lead a key chunk. */
bool p2_draft_add_snapshot(p2_draft *draft, const p2_log_state *state);
bool p2_draft_add_frame(p2_draft *draft, const p2_log_state *state);

#endif
