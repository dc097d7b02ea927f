#include "src/dump/frame_times.h"

#include "base/csv_reader.h"
#include "base/input_file.h"
#include "base/number_text.h"
#include "log/resampler.h"
#include "src/cli/program.h"

#include <ctype.h>
#include <string.h>

/* A decimal comma in the first row makes the reader split each number in two, which are joined. */
static bool parse_delta(const p2_csv_row *row, char separator, double *delta) {
    bool is_split = row->count == 2 && separator == ',' && *row->fields[1];
    char text[2 * P2_NUMBER_CAPACITY];
    int length = snprintf(text, sizeof text, "%s%s%s", row->fields[0], is_split ? "." : "",
                          is_split ? row->fields[1] : "");
    char *comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    bool alone = true;
    for (size_t i = 1 + is_split; i < row->count; i++) {
        alone &= !*row->fields[i];
    }
    return alone && (size_t)length < sizeof text && p2_parse_double(text, delta);
}

/* A letter of any script. In UTF-8, dashes and most signs start with 0xC2 or 0xE2. */
static bool has_letter(const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if ((*byte < 0x80 && isalpha(*byte)) || (*byte > 0xC2 && *byte != 0xE2)) {
            return true;
        }
    }
    return false;
}

/* Strict, since skipping a damaged number as a heading would shift all the frame times. */
static bool is_heading(const char *text) {
    return has_letter(text) && !strchr("0123456789+-.,#", *text) && !p2_csv_is_gap(text) &&
           strncmp(text, "Err:", 4) != 0;
}

static void warn_of_long_deltas(const char *name, const p2_delta_list *deltas) {
    size_t long_count = 0;
    for (size_t i = 0; i < deltas->count; i++) {
        long_count += deltas->items[i] > P2_LONGEST_DISPLAY_DELTA;
    }
    if (long_count > 0) {
        p2_print_warning("%s: %zu of %zu frame times are above %g s, and count as that%s", name,
                         long_count, deltas->count, P2_LONGEST_DISPLAY_DELTA,
                         2 * long_count > deltas->count
                             ? "; if they are milliseconds, divide them by 1000"
                             : "");
    }
}

static bool read_rows(p2_csv_reader *reader, const char *name, p2_delta_list *deltas,
                      p2_error *error) {
    p2_csv_row row;
    bool begun = false; /* by a heading or a number */
    p2_csv_skip_comments(reader);
    while (p2_csv_read(reader, &row, error)) {
        if (row.count == 0) {
            warn_of_long_deltas(name, deltas);
            return deltas->count > 0 || p2_fail(error, "%s holds no frame times", name);
        }
        /* A comment that a spreadsheet has quoted. */
        if (*row.fields[0] == '#' && !p2_csv_is_error_value(row.fields[0])) {
            if (!begun) {
                p2_csv_forget_separator(reader);
            }
            continue;
        }
        bool heads = !begun && row.count == 1 && is_heading(row.fields[0]);
        begun = true;
        if (heads) {
            continue;
        }
        double delta = 0;
        if (!parse_delta(&row, p2_csv_separator(reader), &delta) || delta < 0) {
            return p2_fail(error,
                           "%s:%zu: expected one number of seconds, not below 0, but found '%s'%s",
                           name, row.line, row.fields[0], row.count > 1 ? " and more" : "");
        }
        if (!p2_array_push(deltas, delta)) {
            return p2_fail_memory(error);
        }
    }
    return false;
}

bool p2_read_frame_times(const char *path, p2_delta_list *deltas, p2_error *error) {
    FILE *stream = p2_input_open(path, error);
    if (!stream) {
        return false;
    }
    p2_csv_reader *reader = p2_csv_open(stream, p2_input_name(path));
    bool good =
        reader ? read_rows(reader, p2_input_name(path), deltas, error) : p2_fail_memory(error);
    p2_csv_close(reader);
    p2_input_close(stream);
    return good;
}
