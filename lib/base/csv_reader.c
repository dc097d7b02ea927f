#include "base/csv_reader.h"

#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/encoding.h"
#include "base/input_file.h"

enum {
    MOST_ROW_BYTES = 16 << 20,
    MOST_UTF16_BYTES = 1 << 30,
    NOTHING = -2
};

struct p2_csv_reader {
    FILE *stream;
    const char *name;
    p2_text ahead; /* read before its turn: the file's first bytes, or all of one in UTF-16 */
    size_t ahead_used;
    int next; /* the byte at hand, EOF, or NOTHING before the first */
    size_t line;
    char separator;
    bool settled;   /* whether the separator is known */
    bool announced; /* by a `sep=` line */
    bool skips_comments;
    bool quoted; /* the last field */
    bool unended;
    p2_text field;
    p2_text row; /* its fields, each with its terminator */
    P2_ARRAY(const char *) fields;
};

p2_csv_reader *p2_csv_open(FILE *stream, const char *name) {
    p2_csv_reader *reader = malloc(sizeof *reader);
    if (reader) {
        *reader = (p2_csv_reader){.stream = stream, .name = name, .next = NOTHING, .line = 1};
    }
    return reader;
}

void p2_csv_close(p2_csv_reader *reader) {
    if (reader) {
        p2_text_free(&reader->ahead);
        p2_text_free(&reader->field);
        p2_text_free(&reader->row);
        p2_array_free(&reader->fields);
        free(reader);
    }
}

char p2_csv_separator(const p2_csv_reader *reader) {
    return reader->separator;
}

void p2_csv_skip_comments(p2_csv_reader *reader) {
    reader->skips_comments = true;
}

void p2_csv_forget_separator(p2_csv_reader *reader) {
    if (!reader->announced) {
        reader->settled = false;
        reader->separator = 0;
    }
}

static void advance(p2_csv_reader *reader) {
    int passed = reader->next;
    reader->next = reader->ahead_used < reader->ahead.length
                       ? (unsigned char)reader->ahead.data[reader->ahead_used++]
                       : getc_unlocked(reader->stream);
    reader->line += passed == '\n' || (passed == '\r' && reader->next != '\n');
}

static bool begin(p2_csv_reader *reader, p2_error *error) {
    p2_text *ahead = &reader->ahead;
    char opening[sizeof P2_BYTE_ORDER_MARK - 1];
    p2_text_add_span(ahead, opening, fread(opening, 1, sizeof opening, reader->stream));
    if (ahead->failed) {
        return p2_fail_memory(error);
    }
    const char *utf16 = p2_utf16_of(ahead);
    if (utf16 && !(p2_read_stream(reader->stream, reader->name, MOST_UTF16_BYTES, ahead, error) &&
                   p2_decode(ahead, utf16, error))) {
        return false;
    }
    if (strncmp(ahead->data, P2_BYTE_ORDER_MARK, sizeof opening) == 0) {
        reader->ahead_used = sizeof opening;
    }
    advance(reader);
    return true;
}

static bool at_separator(p2_csv_reader *reader) {
    int next = reader->next;
    if (!reader->settled && !reader->separator &&
        (next == ',' || next == ';' || next == '\t' || next == '|')) {
        reader->separator = (char)next;
    }
    return reader->separator && next == reader->separator;
}

static bool at_field_end(p2_csv_reader *reader) {
    return reader->next == EOF || reader->next == '\n' || reader->next == '\r' ||
           at_separator(reader);
}

static void skip_spaces(p2_csv_reader *reader) {
    while (!at_field_end(reader) && (reader->next == ' ' || reader->next == '\t')) {
        advance(reader);
    }
}

static bool take_character(p2_csv_reader *reader, p2_error *error) {
    if (reader->next == 0) {
        return p2_fail(error, "%s:%zu: this is not text; save the table as CSV", reader->name,
                       reader->line);
    }
    if (reader->field.length + reader->row.length > MOST_ROW_BYTES) {
        return p2_fail(error, "%s:%zu: a row is longer than %d MiB", reader->name, reader->line,
                       MOST_ROW_BYTES >> 20);
    }
    p2_text_add_char(&reader->field, (char)reader->next);
    advance(reader);
    return true;
}

static bool read_quoted(p2_csv_reader *reader, p2_error *error) {
    size_t first_line = reader->line;
    advance(reader);
    for (;;) {
        if (reader->next == EOF) {
            return p2_fail(error, "%s:%zu: a quote is never closed", reader->name, first_line);
        }
        if (reader->next == '"') {
            advance(reader);
            if (reader->next != '"') {
                break;
            }
        }
        if (!take_character(reader, error)) {
            return false;
        }
    }
    skip_spaces(reader);
    return at_field_end(reader) ||
           p2_fail(error, "%s:%zu: text follows a closing quote", reader->name, reader->line);
}

/* Spreadsheets pad with no-break spaces too. */
static void trim(p2_text *text, size_t start) {
    static const char NO_BREAK_SPACE[] = "\xc2\xa0";
    while (text->length > start) {
        char *first = text->data + start;
        size_t length = text->length - start;
        if (first[length - 1] == ' ' || first[length - 1] == '\t') {
            p2_text_truncate(text, text->length - 1);
        } else if (length >= 2 && strcmp(first + length - 2, NO_BREAK_SPACE) == 0) {
            p2_text_truncate(text, text->length - 2);
        } else {
            size_t padding = 0;
            while (first[padding] == ' ' || strncmp(first + padding, NO_BREAK_SPACE, 2) == 0) {
                padding += first[padding] == ' ' ? 1 : 2;
            }
            memmove(first, first + padding, length - padding);
            p2_text_truncate(text, text->length - padding);
            return;
        }
    }
}

bool p2_csv_is_error_value(const char *cell) {
    /* The names are translated, but are one word in capitals with an ending mark, or as #N/A. */
    size_t length = strcspn(cell, " abcdefghijklmnopqrstuvwxyz");
    return *cell == '#' && length > 2 && !cell[length] &&
           (strchr("!?", cell[length - 1]) || strcmp(cell, "#NV") == 0 ||
            (strchr(cell, '/') && !strpbrk(cell, "0123456789")));
}

bool p2_csv_is_gap(const char *cell) {
    static const char *const words[] = {"",    "na",   "n/a",  "#n/a", "<na>",
                                        "nan", "null", "none", "inf",  "infinity"};
    for (size_t i = 0; i < P2_COUNT_OF(words); i++) {
        if (strcasecmp(cell + (*cell == '-' || *cell == '+'), words[i]) == 0) {
            return true;
        }
    }
    return false;
}

size_t p2_csv_index_count(const p2_csv_row *headings) {
    static const char RENAMED[] = "Unnamed: "; /* once pandas has read such a table back */
    size_t count = 0;
    while (count < headings->count &&
           (!*headings->fields[count] ||
            strncmp(headings->fields[count], RENAMED, strlen(RENAMED)) == 0)) {
        count++;
    }
    return count;
}

/* Leaves the end of the line, which reads as a blank row. A zero is left to be refused. */
static void skip_comment(p2_csv_reader *reader) {
    p2_text_truncate(&reader->field, 0);
    while (reader->next > 0 && reader->next != '\n' && reader->next != '\r') {
        advance(reader);
    }
}

static bool read_field(p2_csv_reader *reader, p2_error *error) {
    p2_text_truncate(&reader->field, 0);
    skip_spaces(reader);
    bool quoted = reader->quoted = reader->next == '"';
    bool may_be_comment = reader->skips_comments && reader->row.length == 0 && reader->next == '#';
    if (quoted && !read_quoted(reader, error)) {
        return false;
    }
    while (!at_field_end(reader)) {
        if (!take_character(reader, error)) {
            return false;
        }
    }
    if (may_be_comment) {
        trim(&reader->field, 0);
        if (!p2_csv_is_error_value(p2_text_string(&reader->field))) {
            skip_comment(reader);
        }
    }
    if (!p2_decode(&reader->field, p2_code_page_of(&reader->field), error)) {
        return false;
    }
    size_t start = reader->row.length;
    p2_text_add(&reader->row, p2_text_string(&reader->field));
    if (!quoted) {
        trim(&reader->row, start);
    }
    p2_text_add_char(&reader->row, '\0');
    return true;
}

static bool read_record(p2_csv_reader *reader, p2_error *error) {
    p2_text_truncate(&reader->row, 0);
    for (bool more = true; more; advance(reader)) {
        if (!read_field(reader, error)) {
            return false;
        }
        more = at_separator(reader);
        reader->unended = reader->next == EOF;
    }
    reader->fields.count = 0;
    bool stored = !reader->row.failed && !reader->field.failed;
    for (size_t start = 0; stored && start < reader->row.length;
         start += strlen(reader->row.data + start) + 1) {
        stored = p2_array_push(&reader->fields, reader->row.data + start);
    }
    return stored || p2_fail_memory(error);
}

bool p2_csv_read(p2_csv_reader *reader, p2_csv_row *row, p2_error *error) {
    if (reader->next == NOTHING && !begin(reader, error)) {
        return false;
    }
    *row = (p2_csv_row){0};
    while (row->count == 0 && reader->next != EOF) {
        row->line = reader->line;
        bool read = read_record(reader, error);
        row->unended = read ? reader->unended : reader->next == EOF;
        if (!read) {
            return false;
        }
        bool is_empty_cell = reader->settled && !reader->separator && reader->quoted;
        if (reader->row.length == reader->fields.count && !is_empty_cell) {
            reader->separator = (char)(reader->settled ? reader->separator : 0);
            continue;
        }
        bool announcement = !reader->settled && strcmp(reader->fields.items[0], "sep=") == 0;
        reader->settled = true;
        reader->announced |= announcement;
        row->fields = reader->fields.items;
        row->count = announcement ? 0 : reader->fields.count;
    }
    return !ferror(reader->stream) || p2_fail_system(error, "read", reader->name);
}
