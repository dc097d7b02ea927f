#include "log/encoder.h"

#include "log/bytes.h"
#include "log/planes.h"

void p2_draft_clear(p2_draft *draft) {
    for (size_t table = 0; table < P2_STORED_TABLE_COUNT; table++) {
        p2_column_draft *columns = draft->tables[table].columns;
        for (size_t i = 0; columns && i < p2_stored_table_spec(table)->column_count; i++) {
            columns[i].plane_count = columns[i].blob.count = 0;
        }
        draft->tables[table].row_count = 0;
    }
    draft->size = 0;
}

void p2_draft_free(p2_draft *draft) {
    for (size_t table = 0; table < P2_STORED_TABLE_COUNT; table++) {
        p2_column_draft *columns = draft->tables[table].columns;
        for (size_t i = 0; columns && i < p2_stored_table_spec(table)->column_count; i++) {
            for (size_t plane = 0; plane < P2_COUNT_OF(columns[i].planes); plane++) {
                p2_array_free(&columns[i].planes[plane]);
            }
            p2_array_free(&columns[i].blob);
        }
        free(columns);
    }
    *draft = (p2_draft){0};
}

static bool compress_number(p2_deflater *deflater, uint64_t value, size_t size) {
    uint8_t bytes[sizeof value];
    p2_put_le(bytes, value, size);
    return p2_deflater_add(deflater, bytes, size, P2_CONTENT_PLANE);
}

static bool compress_column(const p2_column *column, const p2_column_draft *draft,
                            p2_deflater *deflater) {
    bool good = compress_number(deflater, draft->plane_count, 1);
    for (size_t i = 0; good && i < draft->plane_count; i++) {
        const p2_byte_array *plane = &draft->planes[i];
        good = p2_deflater_add(deflater, plane->items, plane->count, P2_CONTENT_PLANE);
    }
    if (good && column->type >= P2_COLUMN_TEXT) {
        good = compress_number(deflater, draft->blob.count, sizeof(uint64_t)) &&
               p2_deflater_add(deflater, draft->blob.items, draft->blob.count, P2_CONTENT_TEXT);
    }
    return good;
}

bool p2_draft_compress(const p2_draft *draft, p2_deflater *deflater) {
    bool good = true;
    for (size_t table = 0; good && table < P2_STORED_TABLE_COUNT; table++) {
        const p2_table_spec *spec = p2_stored_table_spec(table);
        size_t row_count = draft->tables[table].row_count;
        good = compress_number(deflater, row_count, sizeof(uint64_t));
        for (size_t i = 0; good && row_count > 0 && i < spec->column_count; i++) {
            good = compress_column(&spec->columns[i], &draft->tables[table].columns[i], deflater);
        }
    }
    return good;
}

void p2_encoder_free(p2_encoder *encoder) {
    for (size_t table = 0; table < P2_STORED_TABLE_COUNT; table++) {
        p2_history_free(&encoder->histories[table]);
    }
    p2_array_free(&encoder->values);
}

static void gather_codes(const p2_precision *precision, const p2_column *column, size_t row_size,
                         p2_rows rows, uint64_t *codes) {
    const char *cell = p2_cell(column, rows.items);
    if (column->type == P2_COLUMN_POINTS) {
        for (size_t i = 0; i < rows.count; i++, cell += row_size) {
            codes[i] = ((const p2_shape *)cell)->vertex_count;
        }
    } else if ((column->flags & P2_COLUMN_ROUNDED) && precision->step > 0) {
        for (size_t i = 0; i < rows.count; i++, cell += row_size) {
            codes[i] = p2_precision_encode(precision, *(const float *)cell);
        }
    } else if (column->size == sizeof(uint32_t)) {
#pragma GCC unroll 4
        for (size_t i = 0; i < rows.count; i++, cell += row_size) {
            codes[i] = p2_load_bits(cell, sizeof(uint32_t));
        }
    } else {
        for (size_t i = 0, size = column->size; i < rows.count; i++, cell += row_size) {
            codes[i] = p2_load_bits(cell, size);
        }
    }
}

/* A table's first column always has a plane, so that its size bounds a reader's count of rows. */
static bool append_planes(p2_column_draft *draft, size_t earlier_rows, const uint64_t *residuals,
                          size_t count, bool first_column) {
    uint64_t used = first_column;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        used |= residuals[i];
    }
    while (draft->plane_count < sizeof used && used >> (8 * draft->plane_count)) {
        p2_byte_array *plane = &draft->planes[draft->plane_count++];
        plane->count = 0;
        if (!p2_bytes_extend(plane, earlier_rows)) {
            return false;
        }
        memset(plane->items, 0, earlier_rows);
    }
    uint8_t *ends[P2_COUNT_OF(draft->planes)];
    for (size_t plane = 0; plane < draft->plane_count; plane++) {
        ends[plane] = p2_bytes_extend(&draft->planes[plane], count);
        if (!ends[plane]) {
            return false;
        }
    }
    p2_split_planes(residuals, count, ends, draft->plane_count);
    return true;
}

static bool append_to_blob(p2_byte_array *blob, const p2_column *column, const void *row) {
    if (column->type != P2_COLUMN_POINTS) {
        const char *text = p2_cell_text(column, row);
        return p2_bytes_append(blob, text, strlen(text) + 1);
    }
    const p2_shape *shape = p2_cell(column, row);
    uint8_t *bytes = p2_bytes_extend(blob, shape->vertex_count * sizeof(p2_vec2));
    for (size_t i = 0; bytes && i < shape->vertex_count; i++) {
        p2_vec2 vertex = shape->vertices[i];
        bytes = p2_put_le(bytes, p2_float_pair_bits(vertex.y, vertex.x), sizeof vertex);
    }
    return bytes != NULL;
}

static bool encode_column(p2_encoder *encoder, size_t table, size_t index, p2_rows rows,
                          p2_draft *draft) {
    const p2_table_spec *spec = p2_stored_table_spec(table);
    const p2_column *column = &spec->columns[index];
    p2_column_draft *target = &draft->tables[table].columns[index];
    size_t blob_size = target->blob.count;
    for (size_t i = 0; column->type >= P2_COLUMN_TEXT && i < rows.count; i++) {
        if (!append_to_blob(&target->blob, column, p2_row_at(spec, rows, i))) {
            return false;
        }
    }
    if (column->type != P2_COLUMN_TEXT && column->type != P2_COLUMN_JSON) {
        uint64_t *values = encoder->values.items;
        gather_codes(&encoder->coding.precision, column, spec->row_size, rows, values);
        p2_residuals_from_codes(&encoder->histories[table], &encoder->coding, spec, index, values,
                                rows.count);
        if (!append_planes(target, draft->tables[table].row_count, values, rows.count,
                           index == 0)) {
            return false;
        }
    }
    draft->size += target->plane_count * rows.count + target->blob.count - blob_size;
    return true;
}

static bool encode_rows(p2_encoder *encoder, size_t table, p2_rows rows, p2_draft *draft) {
    const p2_table_spec *spec = p2_stored_table_spec(table);
    p2_column_draft **columns = &draft->tables[table].columns;
    *columns = *columns ? *columns : calloc(spec->column_count, sizeof **columns);
    if (!*columns || !p2_array_resize(&encoder->values, rows.count)) {
        return false;
    }
    uint64_t *keys = encoder->values.items;
    bool keyed = p2_table_has_key(spec);
    for (size_t i = 0; i < rows.count; i++) {
        keys[i] = keyed ? (uint64_t)p2_row_key(p2_row_at(spec, rows, i)) : i;
    }
    bool good = p2_history_align(&encoder->histories[table], spec, keys, rows.count);
    for (size_t i = spec->column_count; good && i-- > 0;) {
        good = encode_column(encoder, table, i, rows, draft);
    }
    draft->tables[table].row_count += rows.count;
    return good;
}

static bool encode_record(p2_encoder *encoder, p2_record record, const p2_log_tables *tables,
                          p2_draft *draft) {
    for (size_t table = 0; table < P2_TABLE_COUNT; table++) {
        p2_rows rows = tables->of[table];
        record.row_counts[table] = rows.count;
        if (rows.count > 0 && !encode_rows(encoder, table, rows, draft)) {
            return false;
        }
    }
    return encode_rows(encoder, P2_RECORD_TABLE, (p2_rows){&record, 1}, draft);
}

bool p2_encode_snapshot(p2_encoder *encoder, const p2_log_state *state, p2_draft *draft) {
    p2_log_tables lasting = {0};
    for (p2_table table = 0; table < P2_TABLE_COUNT; table++) {
        lasting.of[table] = p2_table_persists(table) ? state->all.of[table] : (p2_rows){0};
    }
    for (size_t table = 0; table < P2_STORED_TABLE_COUNT; table++) {
        p2_history_forget(&encoder->histories[table]);
    }
    return encode_record(encoder, (p2_record){0}, &lasting, draft);
}

bool p2_encode_frame(p2_encoder *encoder, const p2_log_state *state, p2_draft *draft) {
    p2_record record = {.hash = state->hash, .sampled = state->sampled};
    return encode_record(encoder, record, &state->changed, draft);
}
