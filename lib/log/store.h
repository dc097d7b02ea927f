/* Builds each frame's state from its changes. Zeroed, a store is empty and valid. After a failure,
 * which is for want of memory, it may only be freed. */
#ifndef P2_LOG_STORE_H
#define P2_LOG_STORE_H

#include "log/rows.h"

typedef struct p2_store {
    p2_log_state state;
    p2_row_array all[P2_TABLE_COUNT], replaced[P2_TABLE_COUNT], departed[P2_TABLE_COUNT];
    uint32_t changed_tables; /* in this frame, by P2_TABLE_BIT */
} p2_store;

void p2_store_free(p2_store *store);

/* Starts a frame, in which nothing has changed yet. */
void p2_store_advance(p2_store *store, int64_t frame, double dt, uint64_t hash, bool sampled);

/* Applies one table's changes, which stay borrowed until the next frame. Rows are in order of key;
 * removals by table and then by serial number. */
bool p2_store_change(p2_store *store, p2_table table, p2_rows rows);

/* Definitions, then removals, then the rest: the order in which a frame's changes apply. */
extern const p2_table p2_change_order[P2_TABLE_COUNT];

/* Adds all that persists in another state. */
bool p2_store_load(p2_store *store, const p2_log_state *state);

#endif
