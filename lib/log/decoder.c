#include "log/decoder.h"

#include "log/bytes.h"
#include "log/planes.h"

void p2_decoder_free(p2_decoder *decoder) {
    for (size_t table = 0; table < P2_STORED_TABLE_COUNT; table++) {
        p2_history_free(&decoder->tables[table].history);
        p2_array_free(&decoder->tables[table].rows);
    }
    p2_array_free(&decoder->values);
    p2_arena_free(&decoder->vertices);
}

/* ---- Finding the columns ---- */

typedef struct parser {
    const uint8_t *at;
    size_t left;
    bool failed;
} parser;

static const uint8_t *take(parser *input, uint64_t size) {
    input->failed |= size > input->left;
    size_t taken = input->failed ? 0 : (size_t)size;
    input->at += taken;
    input->left -= taken;
    return input->at - taken;
}

static uint64_t take_number(parser *input, size_t size, uint64_t most) {
    const uint8_t *bytes = take(input, size);
    input->failed = input->failed || p2_get_le(bytes, size) > most;
    return input->failed ? 0 : p2_get_le(bytes, size);
}

static void parse_table(parser *input, const p2_table_spec *spec, p2_table_cursor *table) {
    table->row_count = (size_t)take_number(input, sizeof(uint64_t), input->left);
    table->next_row = 0;
    for (size_t i = 0; table->row_count > 0 && i < spec->column_count; i++) {
        p2_column_cursor *column = &table->columns[i];
        column->plane_count = (size_t)take_number(input, 1, sizeof(uint64_t));
        column->planes = take(input, (uint64_t)column->plane_count * table->row_count);
        if (spec->columns[i].type >= P2_COLUMN_TEXT) {
            column->blob = take(input, take_number(input, sizeof(uint64_t), UINT64_MAX));
            column->blob_end = input->at;
        }
    }
}

bool p2_decoder_start(p2_decoder *decoder, const p2_byte_array *bytes, size_t record_count,
                      bool key_chunk) {
    parser input = {bytes->items, bytes->count, false};
    for (size_t table = 0; table < P2_STORED_TABLE_COUNT; table++) {
        parse_table(&input, p2_stored_table_spec(table), &decoder->tables[table]);
        if (key_chunk) {
            p2_history_forget(&decoder->tables[table].history);
        }
    }
    return !input.failed && input.left == 0 &&
           decoder->tables[P2_RECORD_TABLE].row_count == record_count;
}

/* ---- Decoding rows ---- */

static void read_codes(const p2_coding *coding, p2_table_cursor *table, const p2_table_spec *spec,
                       size_t index, uint64_t *values) {
    const p2_column_cursor *column = &table->columns[index];
    size_t count = table->rows.count;
    p2_join_planes(values, count, column->planes + (column->plane_count > 0 ? table->next_row : 0),
                   table->row_count, column->plane_count);
    p2_codes_from_residuals(&table->history, coding, spec, index, values, count);
}

static bool scatter_numbers(const p2_precision *precision, const p2_column *column, size_t row_size,
                            const p2_code_array *codes, char *cell) {
    uint64_t most = column->type == P2_COLUMN_FLAG    ? 1
                    : column->type == P2_COLUMN_LABEL ? column->label_count - 1
                                                      : UINT64_MAX;
    const uint64_t *code = codes->items;
    const uint64_t *end = code + codes->count;
    if ((column->flags & P2_COLUMN_ROUNDED) && precision->step > 0) {
        for (; code < end; code++, cell += row_size) {
            *(float *)cell = p2_precision_decode(precision, (uint32_t)*code);
        }
    } else if (column->type == P2_COLUMN_FLOAT) {
#pragma GCC unroll 4
        for (; code < end; code++, cell += row_size) {
            p2_store_bits(cell, sizeof(float), *code);
        }
    }
    for (size_t size = column->size; code < end && *code <= most; code++, cell += row_size) {
        p2_store_bits(cell, size, *code);
    }
    return code == end;
}

static bool scatter_text(p2_column_cursor *column, size_t row_size, size_t count, char *cell) {
    for (size_t i = 0; i < count; i++, cell += row_size) {
        const uint8_t *end = memchr(column->blob, 0, (size_t)(column->blob_end - column->blob));
        if (!end) {
            return false;
        }
        *(const char **)cell = (const char *)column->blob;
        column->blob = end + 1;
    }
    return true;
}

/* The shape's kind is in an earlier column. */
static p2_decoding scatter_points(p2_decoder *decoder, p2_column_cursor *column, size_t row_size,
                                  char *cell) {
    static const uint8_t least_vertices[] = {
        [P2_SHAPE_CIRCLE] = 1,  [P2_SHAPE_BOX] = 4,     [P2_SHAPE_POLYGON] = 3,
        [P2_SHAPE_CAPSULE] = 2, [P2_SHAPE_SEGMENT] = 2, [P2_SHAPE_CHAIN] = 2};
    for (size_t i = 0; i < decoder->values.count; i++, cell += row_size) {
        p2_shape *shape = (p2_shape *)cell;
        shape->vertex_count = (size_t)decoder->values.items[i];
        if (shape->vertex_count < least_vertices[shape->kind] ||
            shape->vertex_count > (size_t)(column->blob_end - column->blob) / sizeof(p2_vec2)) {
            return P2_MALFORMED;
        }
        shape->vertices = p2_arena_new(&decoder->vertices, p2_vec2, shape->vertex_count);
        if (!shape->vertices) {
            return P2_DECODING_NO_MEMORY;
        }
        for (size_t k = 0; k < shape->vertex_count; k++, column->blob += sizeof(p2_vec2)) {
            uint64_t pair = p2_get_le(column->blob, sizeof pair);
            p2_store_bits(&shape->vertices[k].x, sizeof(float), pair);
            p2_store_bits(&shape->vertices[k].y, sizeof(float), pair >> 32);
        }
    }
    return P2_DECODED;
}

static p2_decoding decode_column(p2_decoder *decoder, const p2_table_spec *spec,
                                 p2_table_cursor *table, size_t index) {
    const p2_column *column = &spec->columns[index];
    char *cell = table->rows.items + column->offset;
    if (column->type == P2_COLUMN_TEXT || column->type == P2_COLUMN_JSON) {
        bool good = scatter_text(&table->columns[index], spec->row_size, table->rows.count, cell);
        return good ? P2_DECODED : P2_MALFORMED;
    }
    read_codes(&decoder->coding, table, spec, index, decoder->values.items);
    if (column->type == P2_COLUMN_POINTS) {
        return scatter_points(decoder, &table->columns[index], spec->row_size, cell);
    }
    bool good =
        scatter_numbers(&decoder->coding.precision, column, spec->row_size, &decoder->values, cell);
    return good ? P2_DECODED : P2_MALFORMED;
}

static bool keys_rise(const p2_code_array *keys) {
    for (size_t i = 1; i < keys->count; i++) {
        if (keys->items[i] <= keys->items[i - 1]) {
            return false;
        }
    }
    return keys->items[keys->count - 1] <= INT64_MAX;
}

static p2_decoding decode_rows(p2_decoder *decoder, size_t index, uint64_t count) {
    const p2_table_spec *spec = p2_stored_table_spec(index);
    p2_table_cursor *table = &decoder->tables[index];
    p2_code_array *keys = &decoder->values;
    if (count > table->row_count - table->next_row) {
        return P2_MALFORMED;
    }
    if (!p2_rows_resize(spec, &table->rows, count) || !p2_array_resize(keys, count)) {
        return P2_DECODING_NO_MEMORY;
    }
    size_t key_column = p2_key_column(spec);
    if (key_column == spec->column_count) {
        for (size_t i = 0; i < count; i++) {
            keys->items[i] = i;
        }
    } else if (decode_column(decoder, spec, table, key_column) != P2_DECODED || !keys_rise(keys)) {
        return P2_MALFORMED;
    }
    if (!p2_history_align(&table->history, spec, keys->items, count)) {
        return P2_DECODING_NO_MEMORY;
    }
    p2_decoding result = P2_DECODED;
    for (int carried = 0; carried <= 1; carried++) {
        for (size_t i = 0; result == P2_DECODED && i < spec->column_count; i++) {
            if (i != key_column && (spec->columns[i].predictor == P2_PREDICT_CARRIED) == carried) {
                result = decode_column(decoder, spec, table, i);
            }
        }
    }
    table->next_row += count;
    return result;
}

static bool removals_are_valid(const p2_log_removal *removals, size_t count) {
    for (const p2_log_removal *each = removals; each < removals + count; each++) {
        bool rises = each == removals || each[-1].table < each->table ||
                     (each[-1].table == each->table && each[-1].serial < each->serial);
        if (!rises || (unsigned)each->table >= P2_TABLE_COUNT ||
            p2_table_specs[each->table].kind != P2_KIND_DEFINITION) {
            return false;
        }
    }
    return true;
}

p2_decoding p2_decode_record(p2_decoder *decoder, p2_record *record, p2_log_tables *tables) {
    p2_decoding result = decode_rows(decoder, P2_RECORD_TABLE, 1);
    if (result != P2_DECODED) {
        return result;
    }
    memcpy(record, decoder->tables[P2_RECORD_TABLE].rows.items, sizeof *record);
    p2_arena_reset(&decoder->vertices);
    for (size_t table = 0; result == P2_DECODED && table < P2_TABLE_COUNT; table++) {
        uint64_t count = record->row_counts[table];
        result = count > 0 ? decode_rows(decoder, table, count) : P2_DECODED;
        tables->of[table] = (p2_rows){decoder->tables[table].rows.items, (size_t)count};
    }
    if (result == P2_DECODED && tables->removals.count > 0 &&
        !removals_are_valid(tables->removals.items, tables->removals.count)) {
        return P2_MALFORMED;
    }
    return result;
}
