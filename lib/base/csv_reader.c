#include "base/csv_reader.h"

#include <string.h>

#include "base/array.h"
#include "base/path.h"
#include "base/text.h"

enum {
    MOST_ROW_BYTES = 16 << 20,
    NOTHING = -2
};

typedef enum encoding {
    BYTES, /* UTF-8, or Windows-1252 in a field that is not valid as that */
    UTF16_LITTLE,
    UTF16_BIG
} encoding;

struct p2_csv_reader {
    FILE *stream;
    const char *name;
    encoding encoding;
    unsigned char opening[3]; /* read to find the encoding */
    size_t opening_size, opening_used;
    int next; /* the character or byte at hand, EOF, or NOTHING before the first */
    size_t line;
    char separator;
    bool settled;   /* whether the separator is known */
    bool announced; /* by a `sep=` line */
    bool skips_comments;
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

static void find_encoding(p2_csv_reader *reader) {
    const unsigned char *bytes = reader->opening;
    reader->opening_size = fread(reader->opening, 1, sizeof reader->opening, reader->stream);
    if (memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        reader->opening_used = 3;
    } else if (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0) {
        reader->encoding = bytes[0] == 0xff ? UTF16_LITTLE : UTF16_BIG;
        reader->opening_used = 2;
    } else if (reader->opening_size >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
        reader->encoding = bytes[1] == 0 ? UTF16_LITTLE : UTF16_BIG;
    }
}

static int read_byte(p2_csv_reader *reader) {
    return reader->opening_used < reader->opening_size ? reader->opening[reader->opening_used++]
                                                       : getc_unlocked(reader->stream);
}

static int read_unit(p2_csv_reader *reader) {
    int first = read_byte(reader);
    if (reader->encoding == BYTES || first == EOF) {
        return first;
    }
    int second = read_byte(reader);
    if (second == EOF) {
        return 0;
    }
    return reader->encoding == UTF16_LITTLE ? second << 8 | first : first << 8 | second;
}

/* Broken UTF-16 reads as a zero, which is refused. */
static int read_character(p2_csv_reader *reader) {
    int unit = read_unit(reader);
    if (unit < 0xd800 || unit > 0xdfff) {
        return unit;
    }
    int low = read_unit(reader);
    bool paired = unit < 0xdc00 && low >= 0xdc00 && low <= 0xdfff;
    return paired ? 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00) : 0;
}

static void advance(p2_csv_reader *reader) {
    int passed = reader->next;
    reader->next = read_character(reader);
    reader->line += passed == '\n' || (passed == '\r' && reader->next != '\n');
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
    if (reader->encoding == BYTES) {
        p2_text_add_char(&reader->field, (char)reader->next);
    } else {
        p2_text_add_utf8(&reader->field, (uint32_t)reader->next);
    }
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

static bool is_utf8(const char *string) {
    uint32_t character = 0;
    for (size_t length = 0; (length = p2_utf8_decode(string, &character)) > 0;) {
        string += length;
    }
    return *string == '\0';
}

static void add_windows_1252(p2_text *text, const char *string) {
    static const uint16_t FROM_0X80[32] = {
        0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
        0x2039, 0x152,  0x8d,   0x17d,  0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    for (const uint8_t *byte = (const uint8_t *)string; *byte; byte++) {
        p2_text_add_utf8(text, *byte >= 0x80 && *byte < 0xa0 ? FROM_0X80[*byte - 0x80] : *byte);
    }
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

static bool read_field(p2_csv_reader *reader, p2_error *error) {
    p2_text_truncate(&reader->field, 0);
    skip_spaces(reader);
    bool quoted = reader->next == '"';
    if (quoted && !read_quoted(reader, error)) {
        return false;
    }
    while (!at_field_end(reader)) {
        if (!take_character(reader, error)) {
            return false;
        }
    }
    size_t start = reader->row.length;
    const char *field = p2_text_string(&reader->field);
    (is_utf8(field) ? p2_text_add : add_windows_1252)(&reader->row, field);
    if (!quoted) {
        trim(&reader->row, start);
    }
    p2_text_add_char(&reader->row, '\0');
    return true;
}

/* Leaves the end of the line, which reads as a blank row. A zero is left to be refused. */
static void skip_comment(p2_csv_reader *reader) {
    skip_spaces(reader);
    if (reader->next != '#') {
        return;
    }
    while (reader->next > 0 && reader->next != '\n' && reader->next != '\r') {
        advance(reader);
    }
}

static bool read_record(p2_csv_reader *reader, p2_error *error) {
    p2_text_truncate(&reader->row, 0);
    if (reader->skips_comments) {
        skip_comment(reader);
    }
    for (bool more = true; more; advance(reader)) {
        if (!read_field(reader, error)) {
            return false;
        }
        more = at_separator(reader);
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
    if (reader->next == NOTHING) {
        find_encoding(reader);
        advance(reader);
    }
    *row = (p2_csv_row){0};
    while (row->count == 0 && reader->next != EOF) {
        row->line = reader->line;
        if (!read_record(reader, error)) {
            return false;
        }
        if (reader->row.length == reader->fields.count) {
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
