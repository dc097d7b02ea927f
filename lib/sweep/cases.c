#include "sweep/cases.h"

#include <assert.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/cell.h"
#include "base/csv_reader.h"
#include "base/hash.h"
#include "base/input_file.h"
#include "base/number_text.h"
#include "base/path.h"
#include "sweep/params.h"

/* A column whose heading starts with this is ignored, and has this in place of a name. */
static const char REMARKS[] = "#";

typedef struct cell_example {
    size_t line; /* 0 if there was none */
    char cell[P2_NUMBER_CAPACITY];
} cell_example;

typedef struct table {
    p2_cases *cases;
    const p2_scene *scene;
    const char *name;
    p2_csv_reader *reader;
    p2_csv_row row;
    P2_ARRAY(const char *) columns; /* NULL where the heading is empty; or REMARKS */
    size_t index_count;             /* of the first columns, which label the rows */
    cell_example first_of_kind[P2_CELL_KIND_COUNT];
} table;

static const char *find_column(const table *source, const char *heading, p2_error *error) {
    const char *name = p2_find_param(source->scene, heading, true, error);
    return !name && strcasecmp(heading, P2_SEED_COLUMN) == 0 ? P2_SEED_COLUMN : name;
}

/* A line that starts with # is a comment, unless it is a row of headings whose first column holds
 * remarks: a later field then names a param, and the first is not "# key: value". */
static bool is_comment(const table *source) {
    const p2_csv_row *row = &source->row;
    if (row->count == 0 || *row->fields[0] != *REMARKS) {
        return false;
    }
    bool names_column = false;
    for (size_t i = 1; i < row->count && !names_column; i++) {
        p2_error ignored;
        names_column = find_column(source, row->fields[i], &ignored) != NULL;
    }
    return !names_column || strstr(row->fields[0], ": ");
}

static bool add_column(table *source, const char *heading, p2_error *error) {
    p2_error cause;
    const char *name = find_column(source, heading, &cause);
    if (!name) {
        return p2_fail(
            error,
            "%s:%zu: the first row must name params (or start a column of remarks with #), and %s",
            source->name, source->row.line, cause.message);
    }
    p2_cases *cases = source->cases;
    for (size_t i = 0; i < cases->names.count; i++) {
        if (strcmp(cases->names.items[i], name) == 0) {
            return p2_fail(error, "%s:%zu: two columns are named '%s'", source->name,
                           source->row.line, name);
        }
    }
    cases->hash = p2_hash_bytes(cases->hash, name, strlen(name));
    return (p2_array_push(&cases->names, name) && p2_array_push(&source->columns, name)) ||
           p2_fail_memory(error);
}

static bool read_headings(table *source, p2_error *error) {
    bool valid = p2_csv_read(source->reader, &source->row, error);
    while (valid && is_comment(source)) {
        p2_csv_forget_separator(source->reader);
        valid = p2_csv_read(source->reader, &source->row, error);
    }
    source->index_count = p2_csv_index_count(&source->row);
    for (size_t i = 0; valid && i < source->row.count; i++) {
        const char *heading = i < source->index_count ? "" : source->row.fields[i];
        valid = *heading && *heading != *REMARKS
                    ? add_column(source, heading, error)
                    : p2_array_push(&source->columns, *heading ? REMARKS : NULL) ||
                          p2_fail_memory(error);
    }
    return valid;
}

/* As accountants write a negative number. */
static bool is_bracketed_number(const char *value) {
    size_t length = strspn(value + 1, "0123456789., ");
    return *value == '(' && length > 0 && strcmp(value + 1 + length, ")") == 0;
}

/* pandas writes 3.0 in a column that has a gap, and R writes 1e+05. The value, which ends the text,
 * becomes plain digits. */
static bool read_seed(p2_text *values, size_t start, p2_error *error) {
    const char *value = values->data + start;
    double number = 0;
    if (p2_parse_unsigned(value, &(uint64_t){0})) {
        return true;
    }
    if (!p2_parse_double(value, &number) || number < 0 || number != floor(number)) {
        return p2_fail(error, "'%.100s' is not a whole number from 0 up", value);
    }
    /* Spreadsheets cut a number of twelve digits or more to the form 1.23457E+11. */
    const double least_cut = 1e11;
    const double least_inexact = 0x1p53;
    if (number >= (strchr(value, 'E') ? least_cut : least_inexact)) {
        return p2_fail(error, "'%.100s' may have been rounded; write the seed with all its digits",
                       value);
    }
    p2_text_truncate(values, start);
    p2_text_add_integer(values, (int64_t)number);
    return true;
}

static bool check_value(const table *source, const char *name, size_t start, p2_error *error) {
    p2_text *values = &source->cases->row;
    const char *value = values->data + start;
    p2_error cause;
    bool valid = false;
    if (strcmp(name, P2_SEED_COLUMN) == 0) {
        valid = read_seed(values, start, &cause);
    } else if (is_bracketed_number(value)) {
        p2_fail(&cause, "'%.100s' could be negative; write it with a minus, or without brackets",
                value);
    } else {
        valid = p2_check_param_value(source->scene, value, &cause);
    }
    return valid || p2_fail(error, "%s:%zu: in the column '%s', %s", source->name, source->row.line,
                            name, cause.message);
}

/* An index column holds whole numbers or names. A fraction there means that a heading is missing.
 */
static bool check_index(const table *source, size_t column, const char *cell, p2_error *error) {
    double number = 0;
    return !p2_parse_double(cell, &number) || number == floor(number) ||
           p2_fail(error,
                   "%s:%zu: '%.100s' stands in column %zu, which has no name; name its param, or "
                   "head it with # if it only labels the rows",
                   source->name, source->row.line, cell, column + 1);
}

static bool read_cell(table *source, size_t column, p2_error *error) {
    const p2_csv_row *row = &source->row;
    const char *name = column < source->columns.count ? source->columns.items[column] : NULL;
    const char *cell = column < row->count ? row->fields[column] : NULL;
    if (name == REMARKS) {
        return true;
    }
    if (cell && column < source->index_count) {
        return check_index(source, column, cell, error);
    }
    if (!name) {
        bool commas = p2_csv_separator(source->reader) == ',';
        return !cell || !*cell ||
               p2_fail(error, "%s:%zu: '%.100s' stands in column %zu, which has no name%s",
                       source->name, row->line, cell, column + 1,
                       commas ? "; a value with a comma needs quotes" : "");
    }
    if (!cell) {
        return p2_fail(error, "%s:%zu: the row ends before the column '%s'", source->name,
                       row->line, name);
    }
    p2_text *values = &source->cases->row;
    size_t start = values->length;
    cell_example *first = &source->first_of_kind[p2_cell_read(cell, values)];
    if (first->line == 0) {
        first->line = row->line;
        (void)snprintf(first->cell, sizeof first->cell, "%s", cell);
    }
    if (!values->failed && values->length > start && !check_value(source, name, start, error)) {
        return false;
    }
    p2_text_add_char(values, '\0');
    return !values->failed || p2_fail_memory(error);
}

static bool store_row(table *source, p2_error *error) {
    p2_cases *cases = source->cases;
    p2_text_truncate(&cases->row, 0);
    for (size_t i = 0; i < source->row.count || i < source->columns.count; i++) {
        if (!read_cell(source, i, error)) {
            return false;
        }
    }
    cases->count++;
    cases->hash = p2_hash_bytes(cases->hash, cases->row.data, cases->row.length);
    return fwrite(cases->row.data, cases->row.length, 1, cases->values) == 1 ||
           p2_fail_system(error, "make a temporary copy of", source->name);
}

/* 1,234 or 1.234 is a fraction only if the rest of the table says so. Spreadsheets put semicolons
 * between fields where the comma is the decimal mark. */
static bool check_marks(const table *source, p2_error *error) {
    const cell_example *seen = source->first_of_kind;
    bool points = seen[P2_CELL_DECIMAL_POINT].line > 0;
    bool commas = seen[P2_CELL_DECIMAL_COMMA].line > 0;
    bool semicolons = p2_csv_separator(source->reader) == ';';
    const cell_example *ambiguous = &seen[P2_CELL_DOUBTFUL_COMMA];
    if (ambiguous->line == 0 || (!points && (commas || semicolons))) {
        ambiguous = commas || ambiguous->line > 0 ? &seen[P2_CELL_DOUBTFUL_POINT] : NULL;
    }
    return !ambiguous || ambiguous->line == 0 ||
           p2_fail(error,
                   "%s:%zu: the mark in '%s' could start decimals or separate thousands; save the "
                   "table with decimal points and without thousands separators",
                   source->name, ambiguous->line, ambiguous->cell);
}

static bool read_table(table *source, p2_error *error) {
    if (!read_headings(source, error)) {
        return false;
    }
    do {
        if (!p2_csv_read(source->reader, &source->row, error) ||
            (source->row.count > 0 && source->cases->names.count > 0 &&
             !store_row(source, error))) {
            return false;
        }
    } while (source->row.count > 0);
    if (source->cases->count == 0) {
        return p2_fail(error,
                       "%s holds no cases: it needs a row of param names, then a row for each case",
                       source->name);
    }
    return check_marks(source, error) &&
           (fseeko(source->cases->values, 0, SEEK_SET) == 0 ||
            p2_fail_system(error, "make a temporary copy of", source->name));
}

bool p2_cases_open(p2_cases *cases, const char *path, const p2_scene *scene, p2_error *error) {
    *cases = (p2_cases){.values = p2_temporary_file(error)};
    FILE *stream = cases->values ? p2_input_open(path, error) : NULL;
    if (!stream) {
        return false;
    }
    table source = {.cases = cases, .scene = scene, .name = p2_input_name(path)};
    source.reader = p2_csv_open(stream, source.name);
    bool valid = source.reader ? read_table(&source, error) : p2_fail_memory(error);
    p2_array_free(&source.columns);
    p2_csv_close(source.reader);
    p2_input_close(stream);
    return valid;
}

void p2_cases_close(p2_cases *cases) {
    p2_input_close(cases->values);
    p2_array_free(&cases->names);
    p2_text_free(&cases->row);
    *cases = (p2_cases){0};
}

const char *p2_cases_row(p2_cases *cases, int64_t index, p2_error *error) {
    assert(index >= cases->rows_read - 1 && index < cases->count);
    for (; cases->rows_read <= index; cases->rows_read++) {
        p2_text_truncate(&cases->row, 0);
        for (size_t value_count = 0; value_count < cases->names.count;) {
            int byte = getc_unlocked(cases->values);
            p2_text_add_char(&cases->row, (char)byte);
            if (byte == EOF || cases->row.failed) {
                p2_fail_system(error, "read", "the temporary copy of the cases");
                return NULL;
            }
            value_count += byte == '\0';
        }
    }
    return cases->row.data;
}
