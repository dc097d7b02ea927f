/* Writes one table as CSV, perhaps gzipped, or as JSON Lines. */
#include "log/background.h"
#include "log/cell_text.h"
#include "log/compression/deflater.h"
#include "log/formats.h"
#include "log/selection.h"

#include <math.h>

enum {
    PLAIN_BLOCK = 1 << 16,
    GZIP_BLOCK = 1 << 20,
    LONGEST_QUICK_NAME = 64,
    /* Room for a cell that is written in place, with its JSON key. */
    CELL_ROOM = 192,
    LEAD_ROOM = 128 /* for the run, the frame and the time */
};

typedef struct text_sink {
    p2_sink sink;
    p2_selection selection;
    p2_table table;
    const p2_table_spec *spec;
    bool json, has_heading;
    p2_text text, scratch;
    char lead[LEAD_ROOM]; /* what starts every row of this frame */
    size_t lead_length;
    size_t adjacent_floats[P2_MAX_COLUMNS]; /* see count_adjacent_floats */

    /* These are the background job's while it runs. */
    p2_background background;
    p2_text full;
    p2_deflater deflater;
    p2_output_file file;
} text_sink;

/* ---- Output ---- */

static bool write_deflated(text_sink *out, p2_error *error) {
    size_t size = out->deflater.output.count;
    out->deflater.output.count = 0;
    return p2_output_write(&out->file, out->deflater.output.items, size, error);
}

static bool write_full_text(void *context, p2_error *error) {
    text_sink *out = context;
    if (!out->deflater.gzip) {
        return p2_output_write(&out->file, out->full.data, out->full.length, error);
    }
    return p2_deflater_add(&out->deflater, out->full.data, out->full.length, P2_CONTENT_TEXT)
               ? write_deflated(out, error)
               : p2_fail_memory(error);
}

static bool pass_on(text_sink *out, bool threaded, p2_error *error) {
    if (!p2_background_wait(&out->background, error)) {
        return false;
    }
    if (out->text.failed || out->scratch.failed) {
        return p2_fail_memory(error);
    }
    p2_text spare = out->full;
    out->full = out->text;
    out->text = spare;
    p2_text_truncate(&out->text, 0);
    p2_background_start(&out->background, write_full_text, out, threaded);
    return threaded || p2_background_wait(&out->background, error);
}

/* ---- Cells ---- */

/* Letters, digits, the dot and the underscore need no quotes and no escapes. */
#define PLAIN(c)                                                                                   \
    ((((c) | 32) >= 'a' && ((c) | 32) <= 'z') || ((c) >= '0' && (c) <= '9') || (c) == '.' ||       \
     (c) == '_')
#define PLAIN_4(c) PLAIN(c), PLAIN((c) + 1), PLAIN((c) + 2), PLAIN((c) + 3)
#define PLAIN_16(c) PLAIN_4(c), PLAIN_4((c) + 4), PLAIN_4((c) + 8), PLAIN_4((c) + 12)
static const bool is_plain[UINT8_MAX + 1] = {[32] = PLAIN_16(32), PLAIN_16(48), PLAIN_16(64),
                                             PLAIN_16(80),        PLAIN_16(96), PLAIN_16(112)};

/* Each of these two returns the end of what it wrote, or NULL for a cell that needs more care. */

static char *put_name(char *at, const char *name, bool json) {
    *at = '"';
    at += json;
    size_t length = 0;
    for (char next = *name; is_plain[(unsigned char)next] && length < LONGEST_QUICK_NAME;
         next = name[++length]) {
        at[length] = next;
    }
    at[length] = '"';
    return name[length] ? NULL : at + length + json;
}

static char *put_cell(char *at, const p2_log_state *state, const p2_column *column, const void *row,
                      bool json) {
    const void *cell = p2_cell(column, row);
    switch (column->type) {
    case P2_COLUMN_FLOAT:
        return json && !isfinite(*(const float *)cell)
                   ? stpcpy(at, "null")
                   : at + p2_format_float(at, *(const float *)cell);
    case P2_COLUMN_DOUBLE:
        return json && !isfinite(*(const double *)cell)
                   ? stpcpy(at, "null")
                   : at + p2_format_double(at, *(const double *)cell);
    case P2_COLUMN_FLAG:
        *at = *(const bool *)cell ? '1' : '0';
        return json ? stpcpy(at, *(const bool *)cell ? "true" : "false") : at + 1;
    case P2_COLUMN_INTEGER:
        return at + p2_format_integer(at, p2_cell_integer(column, row));
    case P2_COLUMN_COLOR:
        at = stpcpy(at, json ? "\"#" : "#");
        return stpcpy(at + p2_format_hex(at, p2_cell_bits(column, row), 8), json ? "\"" : "");
    case P2_COLUMN_LABEL:
    case P2_COLUMN_REFERENCE:
        return put_name(at, p2_cell_string(state, column, row), json);
    default:
        return NULL;
    }
}

static void add_string(text_sink *out, const char *string) {
    (out->json ? p2_text_add_json : p2_text_add_csv)(&out->text, string);
}

static void add_escaped_cell(text_sink *out, const p2_log_state *state, const p2_column *column,
                             const void *row) {
    p2_text_truncate(&out->scratch, 0);
    p2_text_add_cell(&out->scratch, state, column, row);
    const char *string = p2_text_string(&out->scratch);
    bool is_json = column->type == P2_COLUMN_JSON || column->type == P2_COLUMN_POINTS;
    double number = 0;
    if (is_json && (out->json || p2_parse_double(string, &number))) {
        p2_text_add(&out->text, *string ? string : "null");
    } else {
        add_string(out, string);
    }
}

/* ---- Rows ---- */

static char *put_key(char *at, const char *name, bool json) {
    *at++ = ',';
    return json ? stpcpy(stpcpy(stpcpy(at, "\""), name), "\":") : at;
}

static void set_lead(text_sink *out, const p2_log_state *state) {
    const p2_output_options *options = &out->selection.options;
    char *at = out->lead;
    if (options->run) {
        at = put_key(at, "run", out->json);
        at += p2_format_integer(at, *options->run);
    }
    at = put_key(at, "frame", out->json);
    at += p2_format_integer(at, state->frame);
    if (out->spec->timed) {
        at = put_key(at, "time", out->json);
        at += p2_format_double(at, state->time);
    }
    /* The first key's comma becomes a brace, or goes. */
    out->lead[0] = '{';
    out->lead_length = (size_t)(at - out->lead) - !out->json;
    memmove(out->lead, out->lead + !out->json, out->lead_length);
}

/* The shown columns, from this one on, that are floats side by side in a row. */
static size_t count_adjacent_floats(const p2_table_spec *spec, size_t first) {
    const p2_column *columns = spec->columns + first;
    size_t count = 0;
    while (first + count < p2_shown_column_count(spec) && columns[count].type == P2_COLUMN_FLOAT &&
           columns[count].offset == columns[0].offset + count * sizeof(float)) {
        count++;
    }
    return count;
}

static void add_row(text_sink *out, const p2_log_state *state, const void *row) {
    const p2_table_spec *spec = out->spec;
    const size_t room = LEAD_ROOM + (spec->column_count + 1) * CELL_ROOM;
    const bool json = out->json;
    char *at = p2_text_reserve(&out->text, room);
    if (at) {
        memcpy(at, out->lead, sizeof out->lead);
        at += out->lead_length;
    }
    const p2_column *end = spec->columns + spec->column_count;
    for (const p2_column *column = spec->columns;
         at && column < end && !(column->flags & P2_COLUMN_HIDDEN); column++) {
        if (!json && column->type == P2_COLUMN_FLOAT) { /* most cells, by the shortest way */
            size_t count = out->adjacent_floats[column - spec->columns];
            at += p2_format_floats(at, p2_cell(column, row), count, ',');
            column += count - 1;
            continue;
        }
        char *start = put_key(at, column->name, json);
        at = put_cell(start, state, column, row, json);
        if (!at) {
            p2_text_commit(&out->text, start);
            add_escaped_cell(out, state, column, row);
            at = p2_text_reserve(&out->text, room);
        }
    }
    if (at && spec->base == P2_TABLE_WORLD) {
        char hash[P2_NUMBER_CAPACITY];
        p2_format_hex(hash, state->hash, 2 * sizeof state->hash);
        at = put_name(put_key(at, "hash", json), hash, json);
    }
    if (at) {
        *at = '}';
        at[json] = '\n';
        p2_text_commit(&out->text, at + json + 1);
    }
}

static void add_probes(text_sink *out, const void *row) {
    p2_text_add_span(&out->text, out->lead, out->lead_length);
    for (size_t i = 0; i < out->selection.probe_count; i++) {
        const double *value = p2_selected_probe(&out->selection, row, i);
        p2_text_add_char(&out->text, ',');
        if (out->json) {
            add_string(out, out->selection.probe_headings[i]);
            p2_text_add_char(&out->text, ':');
            p2_text_add_json_number(&out->text, value ? *value : (double)NAN);
        } else if (value) {
            p2_text_add_double(&out->text, *value);
        }
    }
    p2_text_add(&out->text, out->json ? "}\n" : "\n");
}

static void add_heading(text_sink *out) {
    const p2_selection *selection = &out->selection;
    const p2_table_spec *spec = out->spec;
    p2_text_format(&out->text, "%sframe%s", selection->options.run ? "run," : "",
                   spec->timed ? ",time" : "");
    for (size_t i = 0; i < p2_shown_column_count(spec); i++) {
        p2_text_format(&out->text, ",%s", spec->columns[i].name);
    }
    for (size_t i = 0; out->table == P2_TABLE_PROBES && i < selection->probe_count; i++) {
        p2_text_add_char(&out->text, ',');
        add_string(out, selection->probe_headings[i]);
    }
    p2_text_add(&out->text, spec->base == P2_TABLE_WORLD ? ",hash\n" : "\n");
}

/* ---- The sink ---- */

static bool begin(p2_sink *sink, const p2_log_header *header, p2_error *error) {
    text_sink *out = (text_sink *)sink;
    const char *name = out->selection.options.table ? out->selection.options.table : "bodies";
    if (!p2_find_table(header, name, &out->table, error)) {
        return false;
    }
    if (!p2_log_has_table(header, out->table)) {
        return P2_OPTIONAL_TABLES & P2_TABLE_BIT(out->table)
                   ? p2_fail(error,
                             "the %s table is kept only on request; run the scene with --also %s",
                             name, name)
                   : p2_fail(error,
                             "the %s table is not kept; add it to 'tables' in the scene's 'log'",
                             name);
    }
    out->spec = p2_spec_of(header, out->table);
    for (size_t i = 0; i < p2_shown_column_count(out->spec); i++) {
        out->adjacent_floats[i] = count_adjacent_floats(out->spec, i);
    }
    if (!p2_selection_add_table(&out->selection, out->spec, &(size_t){0}, error)) {
        return false;
    }
    if (!p2_selection_begin(&out->selection, header)) {
        return p2_fail_memory(error);
    }
    if (!out->json && !out->has_heading) {
        add_heading(out);
        out->has_heading = true;
    }
    return true;
}

static bool write_frame(p2_sink *sink, const p2_log_state *state, p2_error *error) {
    text_sink *out = (text_sink *)sink;
    const p2_output_options *options = &out->selection.options;
    bool gzip = options->format == P2_FORMAT_CSV_GZ;
    p2_rows rows;
    p2_selection_advance(&out->selection, state);
    if (!p2_select_rows(&out->selection, state, out->table, &rows)) {
        return p2_fail_memory(error);
    }
    if (rows.count > 0) {
        set_lead(out, state);
    }
    for (size_t i = 0; i < rows.count; i++) {
        if (out->table == P2_TABLE_PROBES) {
            add_probes(out, rows.items);
        } else {
            add_row(out, state, p2_row_at(out->spec, rows, i));
        }
        if ((out->text.length >= (gzip ? GZIP_BLOCK : PLAIN_BLOCK) || out->text.failed) &&
            !pass_on(out, gzip && !options->single_thread, error)) {
            return false;
        }
    }
    return true;
}

static bool finish(p2_sink *sink, const char *stop_reason, p2_error *error) {
    (void)stop_reason;
    text_sink *out = (text_sink *)sink;
    bool good =
        pass_on(out, false, error) &&
        (!out->deflater.gzip || p2_deflater_finish(&out->deflater) || p2_fail_memory(error)) &&
        write_deflated(out, error) && p2_output_flush(&out->file, error);
    if (out->selection.options.final_size) {
        *out->selection.options.final_size = out->file.size;
    }
    return good && p2_output_commit(&out->file, error);
}

static void destroy(p2_sink *sink) {
    text_sink *out = (text_sink *)sink;
    p2_background_wait(&out->background, NULL);
    p2_output_discard(&out->file);
    p2_selection_free(&out->selection);
    p2_deflater_free(&out->deflater);
    p2_text_free(&out->text);
    p2_text_free(&out->scratch);
    p2_text_free(&out->full);
    free(out);
}

p2_sink *p2_text_sink_create(const p2_output_options *options, p2_output_file file) {
    text_sink *out = calloc(1, sizeof *out);
    if (!out) {
        return NULL;
    }
    out->sink = (p2_sink){begin, write_frame, NULL, finish, destroy};
    out->selection.options = *options;
    out->json = options->format == P2_FORMAT_JSONL;
    out->deflater.gzip = options->format == P2_FORMAT_CSV_GZ;
    out->background.pool = options->pool;
    out->file = file;
    return &out->sink;
}
