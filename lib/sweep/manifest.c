#include "sweep/manifest.h"

#include <assert.h>
#include <string.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/csv_reader.h"
#include "base/input_file.h"
#include "base/name_table.h"
#include "base/number_text.h"
#include "base/output_file.h"
#include "base/path.h"

enum {
    HASH_DIGITS = 16
};

typedef struct column_list {
    P2_ARRAY(const char *) names;
    p2_name_table places;
    p2_arena arena;
} column_list;

static const char *const STATUS_NAMES[P2_ROW_STATUS_COUNT] = {"ok", "expect_failed", "invalid",
                                                              "nonfinite", "rejected"};

const char *p2_row_status_name(p2_row_status status) {
    assert(status < P2_ROW_STATUS_COUNT);
    return STATUS_NAMES[status];
}

static void add_string(p2_text *row, const char *text) {
    p2_text_add_csv(row, text);
    p2_text_add_char(row, '\0');
}

void p2_row_add_number(p2_text *row, const char *column, const char *number) {
    add_string(row, column);
    p2_text_add_span(row, number, strlen(number) + 1);
}

void p2_row_add_text(p2_text *row, const char *column, const char *text) {
    add_string(row, column);
    add_string(row, text);
}

bool p2_row_next(const p2_text *row, p2_row_cell *place) {
    if (place->end >= row->length) {
        return false;
    }
    place->column = row->data + place->end;
    place->end += strlen(place->column) + 1;
    place->value = place->end < row->length ? row->data + place->end : "";
    place->end += strlen(place->value) + 1;
    return true;
}

const char *p2_row_get(const p2_text *row, const char *column) {
    for (p2_row_cell place = {0}; p2_row_next(row, &place);) {
        if (strcmp(place.column, column) == 0) {
            return place.value;
        }
    }
    return "";
}

/* P2_ROW_STATUS_COUNT if it has none. */
static p2_row_status status_of(const p2_text *row) {
    const char *name = p2_row_get(row, "status");
    p2_row_status status = P2_ROW_OK;
    while (status < P2_ROW_STATUS_COUNT && strcmp(STATUS_NAMES[status], name) != 0) {
        status++;
    }
    return status;
}

static bool add_column(column_list *columns, const char *name) {
    const char *copy = p2_arena_string(&columns->arena, name, strlen(name));
    return copy && p2_name_table_set(&columns->places, copy, (int32_t)columns->names.count) &&
           p2_array_push(&columns->names, copy);
}

static void free_columns(column_list *columns) {
    p2_array_free(&columns->names);
    p2_name_table_free(&columns->places);
    p2_arena_free(&columns->arena);
}

/* The caller frees it. */
static p2_text sizes_path_of(const char *manifest) {
    p2_text path = {0};
    p2_text_format(&path, "%.*s.sizes", (int)(p2_path_extension(manifest) - manifest), manifest);
    return path;
}

/* ---- Reading ---- */

typedef struct manifest_reader {
    const char *path;
    p2_csv_reader *csv;
    column_list columns;
    p2_text row, earlier_row;
    FILE *sizes; /* a line for each row of the manifest, "RUN SIZE"; or NULL */
} manifest_reader;

static bool is_number(const char *text) {
    return p2_parse_double(text, &(double){0}) || strcmp(text, "-inf") == 0;
}

/* A spreadsheet that saves a manifest turns some hashes into numbers, which this catches. */
static bool is_intact(const p2_text *row) {
    const char *hash = p2_row_get(row, "hash");
    size_t digit_count = strspn(hash, "0123456789abcdef");
    return status_of(row) < P2_ROW_STATUS_COUNT && !hash[digit_count] &&
           (digit_count == 0 || digit_count == HASH_DIGITS);
}

/* Both files are in the order of the runs, and a user may have deleted rows of the manifest. */
static void add_size(manifest_reader *reader, int64_t run) {
    char line[2 * P2_NUMBER_CAPACITY];
    while (reader->sizes && fgets(line, sizeof line, reader->sizes)) {
        char *size = NULL;
        char *end = strchr(line, '\n');
        if (end && strtoll(line, &size, 10) == run && *size == ' ') {
            *end = '\0';
            p2_row_add_number(&reader->row, P2_SIZE_COLUMN, size + 1);
            return;
        }
    }
}

static bool take_row(manifest_reader *reader, const p2_csv_row *fields, p2_journal *journal,
                     p2_error *error) {
    p2_text_truncate(&reader->row, 0);
    for (size_t i = 0; i < fields->count && i < reader->columns.names.count; i++) {
        const char *value = fields->fields[i];
        (is_number(value) ? p2_row_add_number
                          : p2_row_add_text)(&reader->row, reader->columns.names.items[i], value);
    }
    if (reader->row.failed) {
        return p2_fail_memory(error);
    }
    int64_t run = 0;
    if (fields->count != reader->columns.names.count || !is_intact(&reader->row) ||
        p2_csv_separator(reader->csv) != ',' ||
        !p2_parse_integer(p2_row_get(&reader->row, "run"), &run)) {
        return p2_fail(error,
                       "%s:%zu: the row is not as a sweep wrote it; delete the row or the file to "
                       "do its runs again",
                       reader->path, fields->line);
    }
    add_size(reader, run);
    return !p2_journal_covers(journal, run) ||
           (p2_journal_find(journal, run, &reader->earlier_row, error) &&
            (reader->earlier_row.length > 0 || p2_journal_add(journal, run, &reader->row, error)));
}

static bool take_rows(manifest_reader *reader, p2_journal *journal, p2_error *error) {
    p2_csv_row fields;
    bool valid = p2_csv_read(reader->csv, &fields, error);
    for (size_t i = 0; valid && i < fields.count; i++) {
        valid = add_column(&reader->columns, fields.fields[i]) || p2_fail_memory(error);
    }
    while (valid && fields.count > 0) {
        valid = p2_csv_read(reader->csv, &fields, error);
        if (fields.unended) {
            return true;
        }
        valid = valid && (fields.count == 0 || take_row(reader, &fields, journal, error));
    }
    return valid;
}

bool p2_manifest_read(const char *path, p2_journal *journal, p2_error *error) {
    FILE *stream = p2_input_open(path, error);
    if (!stream) {
        return false;
    }
    manifest_reader reader = {.path = path, .csv = p2_csv_open(stream, path)};
    p2_text sizes = sizes_path_of(path);
    reader.sizes = sizes.failed ? NULL : fopen(sizes.data, "re");
    bool valid =
        reader.csv && !sizes.failed ? take_rows(&reader, journal, error) : p2_fail_memory(error);
    p2_input_close(reader.sizes);
    p2_text_free(&sizes);
    p2_text_free(&reader.row);
    p2_text_free(&reader.earlier_row);
    free_columns(&reader.columns);
    p2_csv_close(reader.csv);
    p2_input_close(stream);
    return valid;
}

/* ---- Writing ---- */

typedef struct manifest_writer {
    column_list columns;
    P2_ARRAY(const char *) values; /* one row's, by column */
    p2_text row, line;
    p2_tally *tally;
    bool has_sizes;
    p2_output_file file, sizes;
} manifest_writer;

typedef bool row_visitor(manifest_writer *writer, p2_error *error);

static bool visit_rows(manifest_writer *writer, p2_journal *journal, row_visitor *visit,
                       p2_error *error) {
    for (int64_t run = p2_shard_first(journal->shard); run < journal->run_count;
         run = p2_shard_next(journal->shard, run)) {
        if (!p2_journal_find(journal, run, &writer->row, error) ||
            (writer->row.length > 0 && !visit(writer, error))) {
            return false;
        }
    }
    return true;
}

/* A probe's column comes in with the first run that gives it a value. A shard's manifest pads its
 * rows with empty cells; ignoring those gives a merge the column order of an unsharded sweep. */
static bool survey_row(manifest_writer *writer, p2_error *error) {
    p2_row_status status = status_of(&writer->row);
    writer->tally->by_status[status < P2_ROW_STATUS_COUNT ? status : P2_ROW_INVALID]++;
    bool is_probe = false;
    for (p2_row_cell place = {0}; p2_row_next(&writer->row, &place);) {
        if (strcmp(place.column, P2_SIZE_COLUMN) == 0) {
            writer->has_sizes = true;
        } else if (*place.column && (!is_probe || *place.value) &&
                   p2_name_table_find(&writer->columns.places, place.column) == P2_NO_NAME &&
                   !add_column(&writer->columns, place.column)) {
            return p2_fail_memory(error);
        }
        is_probe = is_probe || strcmp(place.column, "file") == 0;
    }
    return true;
}

static bool write_line(manifest_writer *writer, const char *const *values, p2_error *error) {
    p2_text *line = &writer->line;
    p2_text_truncate(line, 0);
    for (size_t i = 0; i < writer->columns.names.count; i++) {
        p2_text_add(line, values[i]);
        p2_text_add_char(line, i + 1 < writer->columns.names.count ? ',' : '\n');
    }
    return line->failed ? p2_fail_memory(error)
                        : p2_output_write(&writer->file, line->data, line->length, error);
}

static bool write_row(manifest_writer *writer, p2_error *error) {
    for (size_t i = 0; i < writer->values.count; i++) {
        writer->values.items[i] = "";
    }
    for (p2_row_cell place = {0}; p2_row_next(&writer->row, &place);) {
        int32_t column = p2_name_table_find(&writer->columns.places, place.column);
        if (column != P2_NO_NAME) {
            writer->values.items[column] = place.value;
        }
    }
    return write_line(writer, writer->values.items, error);
}

static bool write_size(manifest_writer *writer, p2_error *error) {
    return fprintf(writer->sizes.stream, "%s %s\n", p2_row_get(&writer->row, "run"),
                   p2_row_get(&writer->row, P2_SIZE_COLUMN)) > 0 ||
           p2_fail_system(error, "write", writer->sizes.path);
}

static bool write_sizes(manifest_writer *writer, const char *manifest, p2_journal *journal,
                        p2_error *error) {
    p2_text path = sizes_path_of(manifest);
    bool written = (!path.failed || p2_fail_memory(error)) &&
                   p2_output_open(&writer->sizes, path.data, error) &&
                   visit_rows(writer, journal, write_size, error);
    writer->sizes.durable = true;
    written = written && p2_output_commit(&writer->sizes, error);
    p2_output_discard(&writer->sizes);
    p2_text_free(&path);
    return written;
}

bool p2_manifest_write(const char *path, p2_journal *journal, bool complete, p2_tally *tally,
                       p2_error *error) {
    *tally = (p2_tally){0};
    manifest_writer writer = {.tally = tally};
    bool written =
        visit_rows(&writer, journal, survey_row, error) &&
        (p2_array_resize(&writer.values, writer.columns.names.count) || p2_fail_memory(error)) &&
        (!complete || !writer.has_sizes || write_sizes(&writer, path, journal, error)) &&
        p2_output_open(&writer.file, path, error) &&
        write_line(&writer, writer.columns.names.items, error) &&
        visit_rows(&writer, journal, write_row, error);
    /* The journal is deleted next, so the manifest must first be on the disk. */
    writer.file.durable = true;
    written = written && (!complete || p2_output_commit(&writer.file, error));
    p2_output_keep_partial(&writer.file);
    free_columns(&writer.columns);
    p2_array_free(&writer.values);
    p2_text_free(&writer.row);
    p2_text_free(&writer.line);
    return written;
}
