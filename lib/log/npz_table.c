#include "log/npz_table.h"

#include "base/hash.h"
#include "log/bytes.h"
#include "log/cell_text.h"

#include <math.h>

enum {
    WORD = sizeof(uint64_t),
    COPY_BLOCK = 1 << 15
};

void p2_npz_table_free(p2_npz_table *array) {
    p2_spool_free(&array->rows);
    p2_spool_free(&array->vertices);
}

static bool holds_text(const p2_column *column) {
    return column->type >= P2_COLUMN_LABEL && column->type != P2_COLUMN_POINTS;
}

static size_t number_size(const p2_column *column) {
    return column->type == P2_COLUMN_POINTS ? 2 * WORD : column->size;
}

static bool has_time(p2_table table) {
    return p2_table_specs[table].kind != P2_KIND_DEFINITION;
}

/* The bytes before a row's own columns, and after them. */

static size_t lead_size(const p2_selection *selection, p2_table table) {
    return WORD * (size_t)(1 + (selection->options.run != NULL) + has_time(table));
}

static size_t tail_size(const p2_selection *selection, p2_table table) {
    return table == P2_TABLE_WORLD    ? WORD
           : table == P2_TABLE_PROBES ? WORD * selection->probe_count
                                      : 0;
}

/* ---- Gathering: a spooled text is its count of characters and then those ---- */

static uint8_t *put_double(uint8_t *bytes, double value) {
    return p2_put_le(bytes, p2_load_bits(&value, WORD), WORD);
}

static bool spool_vertices(p2_npz_table *array, const p2_shape *shape, p2_error *error) {
    uint8_t *bytes = p2_spool_extend(&array->vertices, shape->vertex_count * WORD, error);
    for (size_t i = 0; bytes && i < shape->vertex_count; i++) {
        bytes =
            p2_put_le(bytes, p2_float_pair_bits(shape->vertices[i].y, shape->vertices[i].x), WORD);
    }
    array->vertex_count += shape->vertex_count;
    return bytes != NULL;
}

static uint8_t *put_number(uint8_t *bytes, const p2_column *column, const void *row) {
    p2_put_le(bytes, p2_cell_bits(column, row), WORD);
    return bytes + column->size;
}

static uint8_t *put_tail(uint8_t *bytes, const p2_selection *selection, const p2_log_state *state,
                         p2_table table, const void *row) {
    for (size_t i = 0; table == P2_TABLE_PROBES && i < selection->probe_count; i++) {
        const double *value = p2_selected_probe(selection, row, i);
        bytes = put_double(bytes, value ? *value : (double)NAN);
    }
    return table == P2_TABLE_WORLD ? p2_put_le(bytes, state->hash, WORD) : bytes;
}

/* It takes room for the most that the row can need, and gives back the rest. */
static bool spool_row(p2_npz_table *array, const p2_selection *selection, const p2_log_state *state,
                      p2_table table, const void *row, p2_error *error) {
    const p2_column *columns = p2_table_specs[table].columns;
    const size_t count = p2_shown_column_count(table);
    const char *strings[P2_MAX_COLUMNS];
    size_t room = lead_size(selection, table) + 2 * WORD * count + tail_size(selection, table);
    for (size_t i = 0; i < count; i++) {
        strings[i] = holds_text(&columns[i]) ? p2_cell_string(state, &columns[i], row) : NULL;
        room += strings[i] ? strlen(strings[i]) * P2_CHARACTER_SIZE : 0;
    }
    uint8_t *start = p2_spool_extend(&array->rows, room, error);
    if (!start) {
        return false;
    }
    const int64_t *run = selection->options.run;
    uint8_t *bytes = p2_put_le(run ? p2_put_le(start, (uint64_t)*run, WORD) : start,
                               (uint64_t)state->frame, WORD);
    bytes = has_time(table) ? put_double(bytes, state->time) : bytes;
    for (size_t i = 0; i < count; i++) {
        if (strings[i]) {
            size_t length = p2_npy_put_text(bytes + WORD, strings[i]);
            bytes = p2_put_le(bytes, length, WORD) + length * P2_CHARACTER_SIZE;
            array->widths[i] = length > array->widths[i] ? length : array->widths[i];
        } else if (columns[i].type == P2_COLUMN_POINTS) {
            const p2_shape *shape = p2_cell(&columns[i], row);
            bytes =
                p2_put_le(p2_put_le(bytes, array->vertex_count, WORD), shape->vertex_count, WORD);
            if (!spool_vertices(array, shape, error)) {
                return false;
            }
        } else {
            bytes = put_number(bytes, &columns[i], row);
        }
    }
    p2_spool_retract(&array->rows,
                     (size_t)(start + room - put_tail(bytes, selection, state, table, row)));
    return true;
}

bool p2_npz_table_add(p2_npz_table *array, p2_selection *selection, const p2_log_state *state,
                      p2_table table, p2_error *error) {
    p2_rows rows;
    bool good = p2_select_rows(selection, state, table, &rows) || p2_fail_memory(error);
    for (size_t i = 0; good && i < rows.count; i++, array->row_count++) {
        good = spool_row(array, selection, state, table, p2_row_at(&p2_table_specs[table], rows, i),
                         error);
    }
    return good;
}

/* ---- Writing ---- */

static void add_field(p2_text *type, const char *name, const char *kind, size_t size) {
    p2_text_add_char(type, '(');
    p2_text_add_python(type, name);
    p2_text_add(type, ", '");
    p2_text_add(type, kind);
    p2_text_add_integer(type, (int64_t)size);
    p2_text_add(type, "'), ");
}

static void describe(const p2_npz_table *array, const p2_selection *selection, p2_table table,
                     p2_text *type) {
    static const char *const kinds[] = {[P2_COLUMN_INTEGER] = "<i",
                                        [P2_COLUMN_FLOAT] = "<f",
                                        [P2_COLUMN_DOUBLE] = "<f",
                                        [P2_COLUMN_FLAG] = "|b",
                                        [P2_COLUMN_COLOR] = "<u"};
    p2_text_add(type, selection->options.run ? "[('run', '<i8'), " : "[");
    p2_text_add(type,
                has_time(table) ? "('frame', '<i8'), ('time', '<f8'), " : "('frame', '<i8'), ");
    for (size_t i = 0, count = p2_shown_column_count(table); i < count; i++) {
        const p2_column *column = &p2_table_specs[table].columns[i];
        if (column->type == P2_COLUMN_POINTS) {
            p2_text_add(type, "('vertex_start', '<i8'), ('vertex_count', '<i8'), ");
        } else if (holds_text(column)) {
            add_field(type, column->name, "<U", array->widths[i]);
        } else {
            add_field(type, column->name, kinds[column->type], column->size);
        }
    }
    if (table == P2_TABLE_WORLD) {
        add_field(type, "hash", "<u", WORD);
    }
    for (size_t i = 0; table == P2_TABLE_PROBES && i < selection->probe_count; i++) {
        add_field(type, selection->probe_labels[i], "<f", WORD);
    }
    p2_text_add_char(type, ']');
}

/* Fills the rest of `room` with zeros. */
static bool copy_bytes(p2_spool *spool, size_t size, size_t room, p2_npz_file *npz,
                       p2_error *error) {
    const uint8_t *from = p2_spool_read(spool, size, error);
    uint8_t *to = from ? p2_npz_extend(npz, room, error) : NULL;
    if (to) {
        memcpy(to, from, size);
        memset(to + size, 0, room - size);
    }
    return to != NULL;
}

static bool copy_all(p2_spool *spool, uint64_t size, p2_npz_file *npz, p2_error *error) {
    bool good = true;
    for (size_t piece = 0; good && size > 0; size -= piece) {
        piece = size < COPY_BLOCK ? (size_t)size : COPY_BLOCK;
        good = copy_bytes(spool, piece, piece, npz, error);
    }
    return good;
}

/* Numbers are copied in runs, between the texts. */
static bool write_row(p2_npz_table *array, const p2_selection *selection, p2_table table,
                      p2_npz_file *npz, p2_error *error) {
    size_t numbers = lead_size(selection, table);
    for (size_t i = 0, count = p2_shown_column_count(table); i < count; i++) {
        const p2_column *column = &p2_table_specs[table].columns[i];
        if (!holds_text(column)) {
            numbers += number_size(column);
            continue;
        }
        const uint8_t *length = copy_bytes(&array->rows, numbers, numbers, npz, error)
                                    ? p2_spool_read(&array->rows, WORD, error)
                                    : NULL;
        if (!length ||
            !copy_bytes(&array->rows, (size_t)p2_get_le(length, WORD) * P2_CHARACTER_SIZE,
                        array->widths[i] * P2_CHARACTER_SIZE, npz, error)) {
            return false;
        }
        numbers = 0;
    }
    numbers += tail_size(selection, table);
    return copy_bytes(&array->rows, numbers, numbers, npz, error);
}

static bool write_vertices(p2_npz_table *array, p2_npz_file *npz, p2_error *error) {
    p2_npy_shape shape = {{array->vertex_count, 2}, 2};
    return p2_spool_rewind(&array->vertices, error) &&
           p2_npz_begin_array(npz, "fixture_vertices", "'<f4'", shape, error) &&
           copy_all(&array->vertices, array->vertices.size, npz, error) &&
           p2_npz_end_array(npz, error);
}

bool p2_npz_table_write(p2_npz_table *array, const p2_selection *selection, p2_table table,
                        p2_npz_file *npz, p2_error *error) {
    for (size_t i = 0; i < P2_MAX_COLUMNS; i++) {
        array->widths[i] += array->widths[i] == 0; /* NumPy has no text of no width */
    }
    p2_text type = {0};
    describe(array, selection, table, &type);
    bool good = (!type.failed || p2_fail_memory(error)) && p2_spool_rewind(&array->rows, error) &&
                p2_npz_begin_array(npz, p2_table_name(table), type.data,
                                   (p2_npy_shape){{array->row_count}, 1}, error);
    p2_text_free(&type);
    bool has_text = table != P2_TABLE_WORLD && table != P2_TABLE_PROBES;
    good = good && (has_text || copy_all(&array->rows, array->rows.size, npz, error));
    for (uint64_t i = 0; good && has_text && i < array->row_count; i++) {
        good = write_row(array, selection, table, npz, error);
    }
    return good && p2_npz_end_array(npz, error) &&
           (table != P2_TABLE_FIXTURES || write_vertices(array, npz, error));
}
