#include "log/p2log/chunk_rows.h"

enum {
    /* A sampled table's first allocation. Growing to this size would copy it a dozen times. */
    FIRST_BYTES = 120 << 10
};

void p2_chunk_rows_clear(p2_chunk_rows *chunk) {
    for (size_t table = 0; table < P2_MAX_STORED_TABLES; table++) {
        chunk->tables[table].count = 0;
    }
    p2_arena_reset(&chunk->texts);
    chunk->size = 0;
}

void p2_chunk_rows_free(p2_chunk_rows *chunk) {
    for (size_t table = 0; table < P2_MAX_STORED_TABLES; table++) {
        p2_array_free(&chunk->tables[table]);
    }
    p2_arena_free(&chunk->texts);
}

static bool add_rows(p2_chunk_rows *chunk, const p2_log_layout *layout, size_t table,
                     p2_rows rows) {
    const p2_table_spec *spec = layout->specs[table];
    p2_row_array *array = &chunk->tables[table];
    size_t start = array->count;
    chunk->size += rows.count * spec->row_size;
    if (array->capacity == 0 && p2_table_is_sampled(spec) &&
        !p2_array_grow(&array->items, &array->capacity, FIRST_BYTES / spec->row_size,
                       spec->row_size)) {
        return false;
    }
    return p2_rows_append(spec, array, rows) &&
           p2_rows_keep_in(spec, array, start, &chunk->texts, &chunk->size);
}

bool p2_chunk_rows_add(p2_chunk_rows *chunk, const p2_log_layout *layout, const p2_log_state *state,
                       bool snapshot) {
    p2_record record = {.hash = snapshot ? 0 : state->hash, .sampled = !snapshot && state->sampled};
    for (size_t i = 0; i < layout->count; i++) {
        p2_rows rows = (snapshot ? &state->all : &state->changed)->of[layout->tables[i]];
        if (rows.count > 0 && (!snapshot || p2_table_persists(layout->specs[i]))) {
            record.row_counts[i] = rows.count;
            if (!add_rows(chunk, layout, i, rows)) {
                return false;
            }
        }
    }
    return add_rows(chunk, layout, layout->count, (p2_rows){&record, 1});
}
