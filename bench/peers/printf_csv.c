/* The yardstick for phys2d-dump: reads a bodies table as CSV from standard input, then times
 * nothing but printing it again with printf("%.9g"). */
#include "base/array.h"
#include "base/profile.h"

#include <stdio.h>

typedef struct row {
    double frame, time;
    char body[64];
    double fields[7];
} row;

static bool parse_row(const char *line, row *parsed) {
    char *end = NULL;
    parsed->frame = strtod(line, &end);
    parsed->time = strtod(end + 1, &end);
    int length = 0;
    if (sscanf(end, ",%63[^,]%n", parsed->body, &length) != 1) {
        return false;
    }
    end += length;
    for (size_t i = 0; i < P2_COUNT_OF(parsed->fields) && *end == ','; i++) {
        parsed->fields[i] = strtof(end + 1, &end);
    }
    return *end == '\n';
}

static void print_row(FILE *file, const row *source) {
    const double *f = source->fields;
    fprintf(file, "%d,%.9g,%s,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%d\n", (int)source->frame, source->time,
            source->body, f[0], f[1], f[2], f[3], f[4], f[5], (int)f[6]);
}

int main(void) {
    P2_ARRAY(row) rows = {0};
    char line[512] = "";
    bool valid = fgets(line, sizeof line, stdin); /* the header */
    while (valid && fgets(line, sizeof line, stdin)) {
        row parsed = {0};
        valid = parse_row(line, &parsed) && p2_array_push(&rows, parsed);
    }
    FILE *sink = valid ? fopen("/dev/null", "w") : NULL;
    if (sink) {
        double start = p2_seconds_now();
        for (size_t i = 0; i < rows.count; i++) {
            print_row(sink, &rows.items[i]);
        }
        fclose(sink);
        printf("{\"print_seconds\": %.6f, \"rows\": %zu}\n", p2_seconds_now() - start, rows.count);
    } else {
        fprintf(stderr, "cannot use this line: %s\n", line);
    }
    p2_array_free(&rows);
    return sink ? 0 : 2;
}
