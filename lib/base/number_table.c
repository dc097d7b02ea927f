#include "base/number_table.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/cell.h"
#include "base/csv_reader.h"
#include "base/maths.h"
#include "base/name_table.h"
#include "base/npy_reader.h"

static bool add_column(p2_number_table *table, const char *name) {
    p2_number_column column = {.name = name ? p2_arena_string(&table->arena, name, strlen(name))
                                            : NULL};
    return (column.name || !name) && p2_array_push(&table->columns, column);
}

/* `cell` is NULL where the file has no text. `line` is then the row's index. */
static const char *describe_fault(p2_number_table *table, const p2_number_column *column,
                                  const char *file, size_t line, const char *cell) {
    p2_text text = {0};
    p2_text_format(&text, cell ? "%s:%zu: " : "%s: at index %zu, ", file, line);
    if (column->name) {
        p2_text_format(&text, "the column '%.100s' ", column->name);
    } else {
        p2_text_format(&text, "column %td ", column - table->columns.items + 1);
    }
    if (cell && *cell) {
        p2_text_format(&text, "has '%.100s', which is not a finite number", cell);
    } else {
        p2_text_add(&text, cell ? "has no value" : "has no finite number");
    }
    const char *message =
        text.failed ? NULL : p2_arena_string(&table->arena, text.data, text.length);
    p2_text_free(&text);
    return message;
}

static bool note_fault(p2_number_table *table, p2_number_column *column, const char *file,
                       size_t line, const char *cell) {
    if (!column->fault) {
        column->fault = describe_fault(table, column, file, line, cell);
    }
    if (!column->mistake && cell && !p2_csv_is_gap(cell)) {
        column->mistake = describe_fault(table, column, file, line, cell);
        return column->fault && column->mistake;
    }
    return column->fault != NULL;
}

/* ---- NumPy ---- */

/* The rows of a column are the items `first`, `first + stride` and so on. */
static bool add_npy_column(p2_number_table *table, const p2_npy *array, const p2_npy_field *field,
                           size_t first, size_t stride, const char *name) {
    if (!add_column(table, field->name)) {
        return false;
    }
    p2_number_column *column = &table->columns.items[table->columns.count - 1];
    column->is_text = field->kind == 'U' || field->kind == 'S';
    bool stored = p2_array_resize(&column->values, table->row_count);
    for (size_t row = 0; stored && row < table->row_count; row++) {
        double value = p2_npy_number(array, first + row * stride, field);
        column->values.items[row] = isfinite(value) ? value : NAN;
        stored = isfinite(value) || note_fault(table, column, name, row, NULL);
    }
    return stored;
}

static bool read_npy(p2_number_table *table, const void *bytes, size_t size, const char *name,
                     p2_error *error) {
    p2_npy array;
    if (!p2_npy_open(&array, bytes, size, name, &table->arena, error)) {
        return false;
    }
    bool is_matrix = array.axis_count == 2 && !array.fields->name;
    if (array.axis_count != 1 && !is_matrix) {
        return p2_fail(error,
                       "%s has %zu axes; a table has one for its rows and, unless its fields have "
                       "names, one for its columns",
                       name, array.axis_count);
    }
    table->row_count = array.shape[0];
    size_t count = is_matrix ? array.shape[1] : array.field_count;
    bool stored = true;
    for (size_t i = 0; stored && i < count && table->row_count > 0; i++) {
        size_t first = array.fortran_order ? i * table->row_count : i;
        stored = is_matrix ? add_npy_column(table, &array, array.fields, first,
                                            array.fortran_order ? 1 : count, name)
                           : add_npy_column(table, &array, &array.fields[i], 0, 1, name);
    }
    return stored || p2_fail_memory(error);
}

/* ---- CSV ---- */

/* What a field of a row is, if not the index of a column. */
enum {
    SKIPPED = -1,
    UNNAMED = -2 /* it must be empty */
};

typedef struct csv_source {
    p2_number_table *table;
    const char *name;
    p2_csv_reader *reader;
    p2_csv_row row;
    P2_ARRAY(const char *) headings; /* the last row above the numbers */
    size_t heading_line;
    p2_int_array roles; /* of each field */
    p2_cell_marks marks;
    p2_text value;
} csv_source;

/* NaN if it is no finite number. */
static double read_number(csv_source *source, const char *cell) {
    p2_text *value = &source->value;
    p2_text_truncate(value, 0);
    p2_cell_kind kind = p2_cell_read(cell, value);
    const char *text = p2_text_string(value);
    double number = 0;
    size_t length = p2_scan_double(text, &number);
    bool in_degrees = strcmp(text + length, "deg") == 0;
    if (length > 0 && isfinite(number) && (length == value->length || in_degrees)) {
        p2_cell_note(&source->marks, kind, cell, source->row.line);
        return in_degrees ? number * (P2_PI / 180) : number;
    }
    return strcasecmp(text, "true") == 0 ? 1 : strcasecmp(text, "false") == 0 ? 0 : NAN;
}

/* Not a spreadsheet's error, such as #DIV/0!. */
static bool is_comment(const p2_csv_row *row) {
    const char *first = row->fields[0];
    return first[0] == '#' && (first[1] == ' ' || (first[1] == '\0' && row->count == 1));
}

static bool has_number(csv_source *source) {
    bool found = false;
    for (size_t i = 0; i < source->row.count && !found; i++) {
        found = !isnan(read_number(source, source->row.fields[i]));
    }
    return found;
}

static size_t count_filled(const char *const *fields, size_t count) {
    size_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        filled += *fields[i] != '\0';
    }
    return filled;
}

/* Whether the headings so far were only a comment or a title, to judge by the row after them. */
static bool replaces_headings(csv_source *source) {
    const p2_csv_row *row = &source->row;
    const char *const *headings = source->headings.items;
    size_t count = source->headings.count;
    if (row->count == 0 || (row->fields[0][0] != '#' && has_number(source))) {
        return false;
    }
    return count == 0 || headings[0][0] == '#' ||
           (count_filled(headings, count) < count_filled(row->fields, row->count));
}

/* A first pass over the rows above the numbers, each with its own separator. */
static bool find_headings(csv_source *source, p2_error *error) {
    const p2_csv_row *row = &source->row;
    bool valid = p2_csv_read(source->reader, &source->row, error);
    while (valid && replaces_headings(source)) {
        source->heading_line = row->line;
        valid = p2_array_resize(&source->headings, row->count);
        for (size_t i = 0; valid && i < row->count; i++) {
            source->headings.items[i] =
                p2_arena_format(&source->table->arena, "%s", row->fields[i]);
            valid = source->headings.items[i] != NULL;
        }
        p2_csv_forget_separator(source->reader);
        valid =
            (valid || p2_fail_memory(error)) && p2_csv_read(source->reader, &source->row, error);
    }
    return valid;
}

/* Starts again, so that the headings decide the separator, and stops at the first row of numbers.
 */
static bool pass_headings(csv_source *source, FILE *stream, p2_error *error) {
    p2_csv_close(source->reader);
    source->reader = fseek(stream, 0, SEEK_SET) == 0 ? p2_csv_open(stream, source->name) : NULL;
    source->marks = (p2_cell_marks){0};
    bool valid =
        source->reader ? p2_csv_read(source->reader, &source->row, error) : p2_fail_memory(error);
    while (valid && source->row.count > 0 && source->row.line <= source->heading_line) {
        if (source->row.line < source->heading_line || is_comment(&source->row)) {
            p2_csv_forget_separator(source->reader);
        }
        valid = p2_csv_read(source->reader, &source->row, error);
    }
    return valid;
}

static bool add_heading(csv_source *source, p2_name_table *seen, const char *heading,
                        p2_error *error) {
    int32_t role = (int32_t)source->table->columns.count;
    if (heading && (!*heading || *heading == '#')) {
        role = *heading || source->table->columns.count == 0 ? SKIPPED : UNNAMED;
    } else if (heading && p2_name_table_find(seen, heading) != P2_NO_NAME) {
        return p2_fail(error, "%s:%zu: two columns are named '%.100s'", source->name,
                       source->heading_line, heading);
    } else if (!add_column(source->table, heading) ||
               (heading && !p2_name_table_set(seen, heading, 0))) {
        return p2_fail_memory(error);
    }
    return p2_array_push(&source->roles, role) || p2_fail_memory(error);
}

static bool add_headings(csv_source *source, p2_error *error) {
    const char **headings = source->headings.items;
    size_t count = source->headings.count;
    /* NumPy's savetxt writes its header as a comment. Any other comment names nothing. */
    if (count > 0 && strncmp(headings[0], "# ", 2) == 0) {
        headings[0] += 2;
        count = count == source->row.count ? count : 0;
    }
    p2_name_table seen = {0};
    bool valid = true;
    for (size_t i = 0; valid && i < (count > 0 ? count : source->row.count); i++) {
        valid = add_heading(source, &seen, count > 0 ? headings[i] : NULL, error);
    }
    p2_name_table_free(&seen);
    return valid;
}

static bool add_cell(csv_source *source, p2_number_column *column, const char *cell, size_t line) {
    const char *heading = source->table->text_heading;
    if (heading && column->name && strcasecmp(column->name, heading) == 0) {
        const char *copy = p2_arena_string(&source->table->arena, cell, strlen(cell));
        if (!copy || !p2_array_push(&column->texts, copy)) {
            return false;
        }
    }
    double number = read_number(source, cell);
    column->is_text = isnan(number) && (column->is_text || column->values.count == 0);
    return p2_array_push(&column->values, number) &&
           (!isnan(number) || note_fault(source->table, column, source->name, line, cell));
}

static bool add_row(csv_source *source, const p2_csv_row *row, p2_error *error) {
    p2_number_table *table = source->table;
    for (size_t i = 0; i < row->count || i < source->roles.count; i++) {
        int32_t role = i < source->roles.count ? source->roles.items[i] : UNNAMED;
        const char *cell = i < row->count ? row->fields[i] : "";
        if (role == UNNAMED && *cell) {
            return p2_fail(error, "%s:%zu: '%.100s' stands in column %zu, which has no name%s",
                           source->name, row->line, cell, i + 1,
                           p2_csv_separator(source->reader) == ','
                               ? "; a value with a comma needs quotes"
                               : "");
        }
        if (role >= 0 && !add_cell(source, &table->columns.items[role], cell, row->line)) {
            return p2_fail_memory(error);
        }
    }
    table->row_count++;
    return (!source->value.failed && p2_array_push(&table->lines, (uint32_t)row->line)) ||
           p2_fail_memory(error);
}

static bool read_rows(csv_source *source, FILE *stream, p2_error *error) {
    bool valid = find_headings(source, error) && pass_headings(source, stream, error) &&
                 add_headings(source, error);
    for (size_t last_line = source->row.line; valid && source->row.count > 0;) {
        /* The reader drops blank lines, but with one column such a line is a missing value. */
        if (source->roles.count == 1 && source->row.line > last_line + 1) {
            valid = add_row(source, &(p2_csv_row){.line = last_line + 1}, error);
        }
        last_line = source->row.line;
        valid = valid && (is_comment(&source->row) || add_row(source, &source->row, error)) &&
                p2_csv_read(source->reader, &source->row, error);
    }
    return valid && p2_cell_check_marks(&source->marks, p2_csv_separator(source->reader),
                                        source->name, error);
}

static bool read_csv(p2_number_table *table, const void *bytes, size_t size, const char *name,
                     p2_error *error) {
    FILE *stream = fmemopen((void *)bytes, size, "r");
    if (!stream) {
        return p2_fail_system(error, "read", name);
    }
    csv_source source = {.table = table, .name = name, .reader = p2_csv_open(stream, name)};
    bool valid = source.reader ? read_rows(&source, stream, error) : p2_fail_memory(error);
    p2_array_free(&source.headings);
    p2_array_free(&source.roles);
    p2_text_free(&source.value);
    p2_csv_close(source.reader);
    (void)fclose(stream);
    return valid;
}

bool p2_number_table_read(p2_number_table *table, const void *bytes, size_t size, const char *name,
                          p2_error *error) {
    if (size > 0 &&
        !(p2_is_npy(bytes, size) ? read_npy : read_csv)(table, bytes, size, name, error)) {
        return false;
    }
    return (table->row_count > 0 && table->columns.count > 0) ||
           p2_fail(error, "%s has no rows of numbers", name);
}

const p2_number_column *p2_number_table_find(const p2_number_table *table, const char *name) {
    const p2_number_column *similar = NULL;
    for (size_t i = 0; i < table->columns.count; i++) {
        const p2_number_column *column = &table->columns.items[i];
        if (column->name && strcmp(column->name, name) == 0) {
            return column;
        }
        similar =
            !similar && column->name && strcasecmp(column->name, name) == 0 ? column : similar;
    }
    return similar;
}

void p2_number_table_free(p2_number_table *table) {
    for (size_t i = 0; i < table->columns.count; i++) {
        p2_array_free(&table->columns.items[i].values);
        p2_array_free(&table->columns.items[i].texts);
    }
    p2_array_free(&table->columns);
    p2_array_free(&table->lines);
    p2_arena_free(&table->arena);
    table->row_count = 0;
}
