#include "log/p2log/draft.h"

void p2_draft_clear(p2_draft *draft) {
    for (size_t table = 0; table < P2_STORED_TABLE_COUNT; table++) {
        p2_rows_release(p2_stored_table_spec(table), &draft->tables[table]);
    }
    draft->size = 0;
}

void p2_draft_free(p2_draft *draft) {
    p2_draft_clear(draft);
    for (size_t table = 0; table < P2_STORED_TABLE_COUNT; table++) {
        p2_array_free(&draft->tables[table]);
    }
}

static size_t owned_size(const p2_table_spec *spec, const void *row) {
    size_t size = 0;
    for (const p2_column *column = spec->columns; column < spec->columns + spec->column_count;
         column++) {
        if (column->type == P2_COLUMN_POINTS) {
            size += ((const p2_shape *)p2_cell(column, row))->vertex_count * sizeof(p2_vec2);
        } else if (column->type >= P2_COLUMN_TEXT) {
            size += strlen(p2_cell_text(column, row));
        }
    }
    return size;
}

static bool add_rows(p2_draft *draft, size_t table, p2_rows rows) {
    const p2_table_spec *spec = p2_stored_table_spec(table);
    p2_row_array *array = &draft->tables[table];
    size_t start = array->count;
    if (!p2_rows_append(spec, array, rows)) {
        return false;
    }
    draft->size += rows.count * spec->row_size;
    for (size_t i = start; spec->kind == P2_KIND_DEFINITION && i < array->count; i++) {
        if (!p2_row_own(spec, p2_row_in(spec, array, i))) {
            array->count = i;
            return false;
        }
        draft->size += owned_size(spec, p2_row_in(spec, array, i));
    }
    return true;
}

static bool add_record(p2_draft *draft, p2_record record, const p2_log_tables *tables) {
    for (size_t table = 0; table < P2_TABLE_COUNT; table++) {
        record.row_counts[table] = tables->of[table].count;
        if (tables->of[table].count > 0 && !add_rows(draft, table, tables->of[table])) {
            return false;
        }
    }
    return add_rows(draft, P2_RECORD_TABLE, (p2_rows){&record, 1});
}

bool p2_draft_add_snapshot(p2_draft *draft, const p2_log_state *state) {
    p2_log_tables lasting = {0};
    for (p2_table table = 0; table < P2_TABLE_COUNT; table++) {
        lasting.of[table] = p2_table_persists(table) ? state->all.of[table] : (p2_rows){0};
    }
    return add_record(draft, (p2_record){0}, &lasting);
}

bool p2_draft_add_frame(p2_draft *draft, const p2_log_state *state) {
    return add_record(draft, (p2_record){.hash = state->hash, .sampled = state->sampled},
                      &state->changed);
}
