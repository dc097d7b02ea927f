#include "log/export/npz_table.h"

#include "log/bytes.h"
#include "log/cell_text.h"

#include <math.h>

enum {
    WORD = sizeof(uint64_t),
    COPY_BLOCK = 1 << 15,
    LONGEST_TYPE = 9900 /* NumPy refuses a header of more than 10,000 bytes */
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

/* The bytes before a row's own columns, and after them. */

static size_t lead_size(const p2_selection *selection, const p2_table_spec *spec) {
    return WORD * (size_t)(1 + (selection->options.run != NULL) + spec->timed);
}

static size_t tail_size(const p2_selection *selection, const p2_table_spec *spec) {
    return spec->base == P2_TABLE_WORLD    ? WORD
           : spec->base == P2_TABLE_PROBES ? WORD * selection->probe_count
                                           : 0;
}

static void lay_out(p2_npz_table *array, const p2_selection *selection, const p2_table_spec *spec) {
    array->column_count = p2_shown_column_count(spec);
    array->number_size = lead_size(selection, spec) + tail_size(selection, spec);
    for (size_t i = 0; i < array->column_count; i++) {
        const p2_column *column = &spec->columns[i];
        array->has_text |= holds_text(column);
        array->number_size += holds_text(column) ? 0 : number_size(column);
    }
}

/* ---- Gathering ----
 *
 * A spooled row is its numbers, as the array has them. In a table with text, they follow the size
 * of the row's texts and those texts, each terminated. */

static uint8_t *put_number(uint8_t *bytes, const p2_column *column, const void *row) {
    const void *cell = p2_cell(column, row);
    return column->size == WORD ? p2_put_le(bytes, p2_load_bits(cell, WORD), WORD)
           : column->size == sizeof(float)
               ? p2_put_le(bytes, p2_load_bits(cell, sizeof(float)), sizeof(float))
               : p2_put_le(bytes, p2_load_bits(cell, 1), 1);
}

/* Puts where the vertices are, in their own spool. NULL after an error. */
static uint8_t *put_vertices(uint8_t *bytes, p2_npz_table *array, const p2_shape *shape,
                             p2_error *error) {
    uint8_t *pairs = p2_spool_extend(&array->vertices, shape->vertex_count * WORD, error);
    if (pairs) {
        p2_put_le_words(pairs, shape->vertices, 2 * shape->vertex_count);
    }
    bytes = p2_put_le(p2_put_le(bytes, array->vertex_count, WORD), shape->vertex_count, WORD);
    array->vertex_count += shape->vertex_count;
    return pairs ? bytes : NULL;
}

static bool spool_numbers(p2_npz_table *array, const p2_selection *selection,
                          const p2_log_state *state, const p2_table_spec *spec, const void *row,
                          p2_error *error) {
    uint8_t *bytes = p2_spool_extend(&array->rows, array->number_size, error);
    if (!bytes) {
        return false;
    }
    const int64_t *run = selection->options.run;
    bytes = p2_put_le(run ? p2_put_le(bytes, (uint64_t)*run, WORD) : bytes, (uint64_t)state->frame,
                      WORD);
    bytes = spec->timed ? p2_put_le_double(bytes, state->time) : bytes;
    const p2_column *column = spec->columns;
    for (const p2_column *end = column + array->column_count; bytes && column < end; column++) {
        if (column->type < P2_COLUMN_LABEL) {
            bytes = put_number(bytes, column, row);
        } else if (column->type == P2_COLUMN_POINTS) {
            bytes = put_vertices(bytes, array, p2_cell(column, row), error);
        }
    }
    if (bytes && spec->base == P2_TABLE_WORLD) {
        p2_put_le(bytes, state->hash, WORD);
    }
    for (size_t i = 0; bytes && spec->base == P2_TABLE_PROBES && i < selection->probe_count; i++) {
        const double *value = p2_selected_probe(selection, row, i);
        bytes = p2_put_le_double(bytes, value ? *value : (double)NAN);
    }
    return bytes != NULL;
}

static bool spool_texts(p2_npz_table *array, const p2_log_state *state, const p2_table_spec *spec,
                        const void *row, p2_error *error) {
    const p2_column *columns = spec->columns;
    const char *strings[P2_MAX_COLUMNS];
    size_t count = 0;
    size_t size = 0;
    for (size_t i = 0; i < array->column_count; i++) {
        if (holds_text(&columns[i])) {
            const char *string = strings[count++] = p2_cell_string(state, &columns[i], row);
            size_t bytes = strlen(string);
            size_t length = bytes > array->widths[i] ? p2_npy_text_length(string) : 0;
            array->widths[i] = length > array->widths[i] ? length : array->widths[i];
            size += bytes + 1;
        }
    }
    uint8_t *room = p2_spool_extend(&array->rows, WORD + size, error);
    char *at = room ? (char *)p2_put_le(room, size, WORD) : NULL;
    for (size_t i = 0; at && i < count; i++) {
        at = stpcpy(at, strings[i]) + 1;
    }
    return at != NULL;
}

bool p2_npz_table_add(p2_npz_table *array, p2_selection *selection, const p2_log_state *state,
                      p2_table table, p2_error *error) {
    const p2_table_spec *spec = p2_spec_of(state->header, table);
    if (array->number_size == 0) {
        lay_out(array, selection, spec);
    }
    p2_rows rows;
    bool good = p2_select_rows(selection, state, table, &rows) || p2_fail_memory(error);
    for (size_t i = 0; good && i < rows.count; i++, array->row_count++) {
        const void *row = p2_row_at(spec, rows, i);
        good = (!array->has_text || spool_texts(array, state, spec, row, error)) &&
               spool_numbers(array, selection, state, spec, row, error);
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

static void describe(const p2_npz_table *array, const p2_selection *selection,
                     const p2_table_spec *spec, bool groups_probes, p2_text *type) {
    static const char *const kinds[] = {[P2_COLUMN_INTEGER] = "<i",
                                        [P2_COLUMN_FLOAT] = "<f",
                                        [P2_COLUMN_DOUBLE] = "<f",
                                        [P2_COLUMN_FLAG] = "|b",
                                        [P2_COLUMN_COLOR] = "<u"};
    p2_text_add(type, selection->options.run ? "[('run', '<i8'), " : "[");
    p2_text_add(type, spec->timed ? "('frame', '<i8'), ('time', '<f8'), " : "('frame', '<i8'), ");
    for (size_t i = 0, count = p2_shown_column_count(spec); i < count; i++) {
        const p2_column *column = &spec->columns[i];
        if (column->type == P2_COLUMN_POINTS) {
            p2_text_add(type, "('vertex_start', '<i8'), ('vertex_count', '<i8'), ");
        } else if (holds_text(column)) {
            add_field(type, column->name, "<U", array->widths[i]);
        } else {
            add_field(type, column->name, kinds[column->type], column->size);
        }
    }
    if (spec->base == P2_TABLE_WORLD) {
        add_field(type, "hash", "<u", WORD);
    }
    if (groups_probes) {
        p2_text_format(type, "('values', '<f8', (%zu,))", selection->probe_count);
    }
    for (size_t i = 0;
         spec->base == P2_TABLE_PROBES && !groups_probes && i < selection->probe_count; i++) {
        add_field(type, selection->probe_headings[i], "<f", WORD);
    }
    p2_text_add_char(type, ']');
}

uint64_t p2_npz_table_size(const p2_npz_table *array) {
    size_t row_size = array->number_size;
    for (size_t i = 0; i < array->column_count; i++) {
        row_size += array->widths[i] * P2_CHARACTER_SIZE;
    }
    return array->row_count * row_size + array->vertices.size;
}

static bool copy_all(p2_spool *spool, p2_zip_file *npz, p2_error *error) {
    for (uint64_t left = spool->size; left > 0;) {
        size_t size = left < COPY_BLOCK ? (size_t)left : COPY_BLOCK;
        const uint8_t *from = p2_spool_read(spool, size, error);
        uint8_t *to = from ? p2_zip_extend(npz, size, error) : NULL;
        if (!to) {
            return false;
        }
        memcpy(to, from, size);
        left -= size;
    }
    return true;
}

/* `to` is zeroed. The numbers between two texts are copied at once. */
static void merge_row(uint8_t *to, const p2_npz_table *array, const p2_table_spec *spec,
                      size_t lead, const char *text, const uint8_t *numbers) {
    const uint8_t *end = numbers + array->number_size;
    size_t pending = lead;
    for (size_t i = 0; i < array->column_count; i++) {
        const p2_column *column = &spec->columns[i];
        if (!holds_text(column)) {
            pending += number_size(column);
            continue;
        }
        if (pending > 0) {
            memcpy(to, numbers, pending);
        }
        text = p2_npy_put_text(to + pending, text) + 1;
        to += pending + array->widths[i] * P2_CHARACTER_SIZE;
        numbers += pending;
        pending = 0;
    }
    memcpy(to, numbers, (size_t)(end - numbers));
}

static bool write_rows_with_text(p2_npz_table *array, const p2_selection *selection,
                                 const p2_table_spec *spec, p2_zip_file *npz, p2_error *error) {
    size_t row_size = array->number_size;
    for (size_t i = 0; i < array->column_count; i++) {
        row_size += holds_text(&spec->columns[i]) ? array->widths[i] * P2_CHARACTER_SIZE : 0;
    }
    for (uint64_t i = 0; i < array->row_count; i++) {
        const uint8_t *from = p2_spool_read(&array->rows, WORD, error);
        size_t text_size = from ? (size_t)p2_get_le(from, WORD) : 0;
        from = from ? p2_spool_read(&array->rows, text_size + array->number_size, error) : NULL;
        uint8_t *to = from ? p2_zip_extend(npz, row_size, error) : NULL;
        if (!to) {
            return false;
        }
        merge_row(memset(to, 0, row_size), array, spec, lead_size(selection, spec),
                  (const char *)from, from + text_size);
    }
    return true;
}

bool p2_npz_table_write_vertices(p2_npz_table *array, p2_zip_file *npz, p2_error *error) {
    p2_npy_shape shape = {{array->vertex_count, 2}, 2};
    return p2_spool_rewind(&array->vertices, error) &&
           p2_npz_begin_array(npz, "fixture_vertices", "'<f4'", shape, error) &&
           copy_all(&array->vertices, npz, error) && p2_zip_end_member(npz, error);
}

bool p2_npz_table_write(p2_npz_table *array, const p2_selection *selection,
                        const p2_table_spec *spec, p2_zip_file *npz, p2_error *error) {
    for (size_t i = 0; i < P2_MAX_COLUMNS; i++) {
        array->widths[i] += array->widths[i] == 0; /* NumPy has no text of no width */
    }
    p2_text type = {0};
    describe(array, selection, spec, false, &type);
    bool groups_probes = spec->base == P2_TABLE_PROBES && type.length > LONGEST_TYPE;
    if (groups_probes) {
        p2_text_truncate(&type, 0);
        describe(array, selection, spec, true, &type);
    }
    bool good = (!type.failed || p2_fail_memory(error)) && p2_spool_rewind(&array->rows, error) &&
                p2_npz_begin_array(npz, spec->name, type.data,
                                   (p2_npy_shape){{array->row_count}, 1}, error);
    p2_text_free(&type);
    good = good && (array->has_text ? write_rows_with_text(array, selection, spec, npz, error)
                                    : copy_all(&array->rows, npz, error));
    return good && p2_zip_end_member(npz, error) &&
           (!groups_probes || p2_npz_add_texts(npz, "probe_names", selection->probe_names,
                                               selection->probe_count, NULL, error));
}
