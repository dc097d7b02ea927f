/* The part of compare.h that tells what was found, to people and as JSON. */
#include "base/number_text.h"
#include "log/compare/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    MOST_SHOWN_COLUMNS = 12
};

/* What most likely made the difference: a word for programs, and a sentence. */
typedef struct cause {
    const char *word, *sentence;
} cause;

static cause find_cause(const p2_comparison *comparison) {
    p2_verdict verdict = comparison->verdict;
    if (verdict.equal) {
        return (cause){NULL, NULL};
    }
    if (comparison->has_table) {
        return (cause){comparison->failing_columns > 0 ? "values" : "incomplete", NULL};
    }
    if (verdict.scene_differs || verdict.options_differ) {
        return verdict.scene_differs ? (cause){"scene", "The scene changed"}
                                     : (cause){"options", "The options changed"};
    }
    if (verdict.revision_differs) {
        return (cause){"engine", "The engine changed"};
    }
    if (comparison->hash_frame >= 0 || comparison->comparer.findings.count > 0 ||
        comparison->failing_columns > 0) {
        return (cause){"engine", "The engine changed, although its physics revision did not: the "
                                 "scene and the options are the same"};
    }
    return (cause){"incomplete", NULL};
}

/* ---- For people ---- */

static void add_indented(p2_text *text, const char *indent, const p2_text *lines) {
    for (const char *line = p2_text_string(lines); *line; line += strcspn(line, "\n") + 1) {
        p2_text_add(text, indent);
        p2_text_add_span(text, line, strcspn(line, "\n") + 1);
    }
}

void p2_text_add_roughly(p2_text *text, double value) {
    double rough = 0;
    double scaled = value;
    int exponent = 0;
    for (; isfinite(scaled) && scaled >= 1000; exponent++) {
        scaled /= 10;
    }
    for (; scaled > 0 && scaled < 100; exponent--) {
        scaled *= 10;
    }
    char digits[P2_NUMBER_CAPACITY];
    (void)snprintf(digits, sizeof digits, "%de%d", isfinite(scaled) ? (int)(scaled + 0.5) : 0,
                   exponent);
    p2_text_add_double(text, isfinite(value) && p2_parse_double(digits, &rough) ? rough : value);
}

size_t p2_text_end_cell(p2_text *text, size_t start, size_t width) {
    p2_text_repeat(text, ' ', start + width > text->length ? start + width - text->length : 1);
    return text->length;
}

/* "frame 37", or by time "0.62 s". */
static void add_moment(p2_text *text, const p2_comparison *comparison, int64_t frame, double time) {
    if (comparison->options.by_time) {
        p2_text_format(text, "%.6g s", time);
    } else {
        p2_text_format(text, "frame %" PRId64, frame);
    }
}

static void add_value(p2_text *text, const p2_finding *finding, const char *value) {
    p2_text_add(text, finding->numeric ? "" : "'");
    p2_text_add_printable(text, value);
    p2_text_add(text, finding->numeric ? "" : "'");
}

/* With a comparison, it also says when. */
static void add_finding(p2_text *text, const p2_finding *finding, const p2_comparison *dated) {
    p2_text_add(text, "  ");
    p2_text_add_printable(text, finding->name);
    p2_text_format(text, "%s%s", *finding->name ? " " : "", finding->field);
    if (dated) {
        p2_text_add(text, " at ");
        add_moment(text, dated, finding->frame, finding->time);
    }
    p2_text_add(text, ": A ");
    add_value(text, finding, finding->a);
    p2_text_add(text, ", B ");
    add_value(text, finding, finding->b);
    if (isfinite(finding->error)) {
        p2_text_add(text, " (off by ");
        p2_text_add_roughly(text, finding->error);
        p2_text_add_char(text, ')');
    }
    p2_text_add_char(text, '\n');
}

/* The table that comes next by its first difference, among those not in `done`. */
static p2_table next_table(const p2_findings *findings, uint32_t *done) {
    p2_table next = P2_NO_TABLE;
    for (p2_table table = 0; table < P2_MAX_LOG_TABLES; table++) {
        if (findings->tables[table].count > 0 && !(*done & P2_TABLE_BIT(table)) &&
            (next == P2_NO_TABLE ||
             findings->tables[table].first_frame < findings->tables[next].first_frame)) {
            next = table;
        }
    }
    *done |= next == P2_NO_TABLE ? 0 : P2_TABLE_BIT(next);
    return next;
}

static void add_tables(p2_text *text, const p2_comparison *comparison) {
    const p2_findings *findings = &comparison->comparer.findings;
    uint32_t done = 0;
    for (p2_table table = 0; (table = next_table(findings, &done)) != P2_NO_TABLE;) {
        const p2_table_findings *found = &findings->tables[table];
        p2_text_format(text, "\n%s: first at ",
                       p2_spec_of(p2_log_get_header(comparison->reader), table)->name);
        add_moment(text, comparison, found->first_frame, found->first_time);
        p2_text_format(text, ", in %" PRIu64 " value%s (%" PRIu64 " in all frames)\n",
                       found->first_count, found->first_count == 1 ? "" : "s", found->count);
        for (size_t i = 0; i < found->first.count; i++) {
            add_finding(text, &found->first.items[i], NULL);
        }
    }
}

static void add_worst(p2_text *text, const p2_comparison *comparison, const char *things,
                      const p2_shortlist *list) {
    if (list->count > 0) {
        p2_text_format(text, "\nThe worst %s:\n", things);
    }
    for (size_t i = 0; i < list->count; i++) {
        add_finding(text, &list->items[i], comparison);
    }
}

static void add_growth(p2_text *text, const p2_findings *findings, bool by_time) {
    const size_t velocity_column = 26;
    if (findings->growth_count > 0) {
        p2_text_format(text, "\nHow the largest error grows:\n%12s  position    velocity\n",
                       by_time ? "time" : "frame");
    }
    for (size_t i = 0; i < findings->growth_count; i++) {
        size_t start = text->length;
        p2_text_format(text, by_time ? "  %10.6g  " : "  %10.0f  ",
                       by_time ? findings->growth[i].time : (double)findings->growth[i].frame);
        p2_text_add_roughly(text, findings->growth[i].position);
        p2_text_end_cell(text, start, velocity_column);
        p2_text_add_roughly(text, findings->growth[i].velocity);
        p2_text_add_char(text, '\n');
    }
}

static void add_column(p2_text *text, const p2_column_error *column, size_t name_width) {
    const size_t number_width = 10;
    const double numbers[] = {p2_column_rms(column), column->worst};
    p2_text_add(text, column->excess > 1 ? "  ! " : "    ");
    size_t start = text->length;
    p2_text_add_printable(text, column->name);
    p2_text_end_cell(text, start, name_width + 2);
    for (size_t i = 0; i < P2_COUNT_OF(numbers); i++) {
        start = text->length;
        p2_text_add_roughly(text, numbers[i]);
        p2_text_end_cell(text, start, number_width);
    }
    p2_text_format(text, "at %.6g s: A %.7g, B %.7g\n", column->worst_time, column->worst_a,
                   column->worst_b);
}

static void add_columns(p2_text *text, const p2_comparison *comparison) {
    const p2_column_errors *columns = &comparison->comparer.findings.columns;
    size_t differing = 0;
    while (differing < columns->list.count && columns->list.items[differing].worst != 0) {
        differing++;
    }
    size_t count = differing < MOST_SHOWN_COLUMNS ? differing : MOST_SHOWN_COLUMNS;
    size_t name_width = strlen("column");
    if (count == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(columns->list.items[i].name);
        name_width = length > name_width ? length : name_width;
    }
    p2_text_format(text, "\n    %-*s  rms       largest error\n", (int)name_width, "column");
    for (size_t i = 0; i < count; i++) {
        add_column(text, &columns->list.items[i], name_width);
    }
    if (count < differing) {
        p2_text_format(text, "    and %zu more\n", differing - count);
    }
}

static void add_headline(const p2_comparison *comparison, p2_text *text) {
    bool by_time = comparison->options.by_time;
    p2_verdict verdict = comparison->verdict;
    p2_text_add_printable(text, p2_text_string(&comparison->name_a));
    p2_text_add(text, " (A) and ");
    p2_text_add_printable(text, p2_text_string(&comparison->name_b));
    if (verdict.equal) {
        p2_text_format(text, " (B) %s %s %" PRId64 " %s%s\n",
                       p2_tolerance_is_exact(&comparison->options.tolerance)
                           ? "are equal"
                           : "agree within the tolerance",
                       by_time ? "at" : "over", comparison->frame_count, by_time ? "time" : "frame",
                       comparison->frame_count == 1 ? "" : "s");
    } else if (!isnan(verdict.first_time)) {
        p2_text_add(text, " (B) first differ at ");
        add_moment(text, comparison, verdict.first_frame, verdict.first_time);
        p2_text_add_char(text, '\n');
    } else if (comparison->failing_columns > 0) {
        p2_text_format(text, " (B) differ in the root mean square of %zu column%s\n",
                       comparison->failing_columns, comparison->failing_columns == 1 ? "" : "s");
    } else {
        p2_text_add(text, " (B) differ\n");
    }
}

void p2_comparison_report(const p2_comparison *comparison, p2_text *text) {
    const p2_findings *findings = &comparison->comparer.findings;
    add_headline(comparison, text);
    if (comparison->hash_frame >= 0) {
        p2_text_format(text,
                       "  the hash of frame %" PRId64 " is %016" PRIx64 " in A and %016" PRIx64
                       " in B\n",
                       comparison->hash_frame, comparison->hash_a, comparison->hash_b);
        p2_text_add(text,
                    findings->count > 0 ? "" : "  the values that both keep do not show it\n");
    }
    add_indented(text, "  ", &comparison->faults);
    add_indented(text, "  note: ", &comparison->notes);
    add_tables(text, comparison);
    add_worst(text, comparison, "bodies", &findings->worst_bodies);
    add_worst(text, comparison, "particles", &findings->worst_particles);
    add_growth(text, findings, comparison->options.by_time);
    add_columns(text, comparison);
    const char *sentence = find_cause(comparison).sentence;
    if (sentence) {
        p2_text_format(text, "\n%s.\n", sentence);
        add_indented(text, "  ", &comparison->causes);
    }
}

/* ---- JSON ---- */

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void add_json_frame(p2_text *text, const char *key, int64_t frame) {
    p2_text_format(text, ", \"%s\": ", key);
    if (frame < 0) {
        p2_text_add(text, "null");
    } else {
        p2_text_add_integer(text, frame);
    }
}

static void add_json_lines(p2_text *text, const char *key, const p2_text *lines) {
    p2_text line = {0};
    p2_text_format(text, ", \"%s\": [", key);
    for (const char *at = p2_text_string(lines); *at; at += strcspn(at, "\n") + 1) {
        p2_text_add(text, at == lines->data ? "" : ", ");
        p2_text_truncate(&line, 0);
        p2_text_add_span(&line, at, strcspn(at, "\n"));
        p2_text_add_json(text, p2_text_string(&line));
    }
    p2_text_add_char(text, ']');
    text->failed |= line.failed;
    p2_text_free(&line);
}

static void add_json_value(p2_text *text, const p2_finding *finding, const char *value) {
    double number = 0;
    (finding->numeric && p2_parse_double(value, &number) ? p2_text_add : p2_text_add_json)(text,
                                                                                           value);
}

static void add_json_findings(p2_text *text, const char *key, const p2_shortlist *list) {
    p2_text_format(text, ", \"%s\": [", key);
    for (size_t i = 0; i < list->count; i++) {
        const p2_finding *finding = &list->items[i];
        p2_text_format(text, "%s{\"frame\": %" PRId64 ", \"name\": ", i > 0 ? ", " : "",
                       finding->frame);
        p2_text_add_json(text, finding->name);
        p2_text_format(text, ", \"field\": \"%s\", \"a\": ", finding->field);
        add_json_value(text, finding, finding->a);
        p2_text_add(text, ", \"b\": ");
        add_json_value(text, finding, finding->b);
        p2_text_add(text, ", \"error\": ");
        p2_text_add_json_number(text, finding->error);
        p2_text_add_char(text, '}');
    }
    p2_text_add_char(text, ']');
}

static void add_json_tables(p2_text *text, const p2_comparison *comparison) {
    const p2_findings *findings = &comparison->comparer.findings;
    uint32_t done = 0;
    const char *separator = "";
    p2_text_add(text, ", \"tables\": {");
    for (p2_table table = 0; (table = next_table(findings, &done)) != P2_NO_TABLE;
         separator = ", ") {
        const p2_table_findings *found = &findings->tables[table];
        p2_text_format(text, "%s\"%s\": {\"count\": %" PRIu64, separator,
                       p2_spec_of(p2_log_get_header(comparison->reader), table)->name,
                       found->count);
        add_json_frame(text, "first_frame", found->first_frame);
        add_json_findings(text, "first", &found->first);
        p2_text_add_char(text, '}');
    }
    p2_text_add_char(text, '}');
}

static void add_json_growth(p2_text *text, const p2_findings *findings) {
    p2_text_add(text, ", \"growth\": [");
    for (size_t i = 0; i < findings->growth_count; i++) {
        p2_text_format(text, "%s{\"frame\": %" PRId64 ", \"position\": ", i > 0 ? ", " : "",
                       findings->growth[i].frame);
        p2_text_add_json_number(text, findings->growth[i].position);
        p2_text_add(text, ", \"velocity\": ");
        p2_text_add_json_number(text, findings->growth[i].velocity);
        p2_text_add_char(text, '}');
    }
    p2_text_add_char(text, ']');
}

static void add_json_number(p2_text *text, const char *key, double value) {
    p2_text_format(text, ", \"%s\": ", key);
    p2_text_add_json_number(text, value);
}

static void add_json_columns(p2_text *text, const p2_column_errors *columns) {
    p2_text_add(text, ", \"columns\": {");
    for (size_t i = 0; i < columns->list.count; i++) {
        const p2_column_error *column = &columns->list.items[i];
        p2_text_add(text, i > 0 ? ", " : "");
        p2_text_add_json(text, column->name);
        p2_text_format(text, ": {\"agrees\": %s, \"count\": %" PRId64,
                       json_bool(!(column->excess > 1)), column->count);
        add_json_number(text, "rms", p2_column_rms(column));
        add_json_number(text, "error", column->worst);
        add_json_number(text, "time", column->worst_time);
        add_json_number(text, "a", column->worst_a);
        add_json_number(text, "b", column->worst_b);
        p2_text_add_char(text, '}');
    }
    p2_text_add_char(text, '}');
}

void p2_comparison_report_json(const p2_comparison *comparison, p2_text *text) {
    const p2_findings *findings = &comparison->comparer.findings;
    p2_verdict verdict = comparison->verdict;
    p2_text_format(text, "{\"equal\": %s, \"a\": ", json_bool(verdict.equal));
    p2_text_add_json(text, p2_text_string(&comparison->name_a));
    p2_text_add(text, ", \"b\": ");
    p2_text_add_json(text, p2_text_string(&comparison->name_b));
    add_json_frame(text, "frames_compared", comparison->frame_count);
    add_json_frame(text, "first_frame", verdict.first_frame);
    add_json_frame(text, "first_hash_frame", comparison->hash_frame);
    const char *word = find_cause(comparison).word;
    p2_text_add(text, ", \"cause\": ");
    (word ? p2_text_add_json : p2_text_add)(text, word ? word : "null");
    p2_text_format(text,
                   ", \"scene_differs\": %s, \"options_differ\": %s, \"revision_differs\": %s",
                   json_bool(verdict.scene_differs), json_bool(verdict.options_differ),
                   json_bool(verdict.revision_differs));
    add_json_lines(text, "changes", &comparison->causes);
    add_json_lines(text, "problems", &comparison->faults);
    add_json_lines(text, "notes", &comparison->notes);
    add_json_tables(text, comparison);
    add_json_findings(text, "worst_bodies", &findings->worst_bodies);
    add_json_findings(text, "worst_particles", &findings->worst_particles);
    add_json_growth(text, findings);
    add_json_number(text, "first_time", verdict.first_time);
    add_json_columns(text, &findings->columns);
    p2_text_add(text, "}\n");
}
