#include "src/check/report.h"

#include <string.h>

#include "src/check/summary.h"
#include "src/cli/terminal.h"

static const struct {
    const char *label, *total;
    p2_style style;
    const char *junit_element; /* or NULL */
} LOOKS[P2_OUTCOME_COUNT] = {
    [P2_OUTCOME_NONE] = {"skipped", "not checked", P2_STYLE_YELLOW, "skipped"},
    [P2_OUTCOME_PASSED] = {"ok", "passed", P2_STYLE_GREEN, NULL},
    [P2_OUTCOME_CREATED] = {"created", "created", P2_STYLE_YELLOW, NULL},
    [P2_OUTCOME_UPDATED] = {"updated", "updated", P2_STYLE_YELLOW, NULL},
    [P2_OUTCOME_DELETED] = {"deleted", "deleted", P2_STYLE_YELLOW, NULL},
    [P2_OUTCOME_ORPHANED] = {"orphan", "orphaned", P2_STYLE_YELLOW, "skipped"},
    [P2_OUTCOME_FAILED] = {"FAIL", "failed", P2_STYLE_RED, "failure"},
    [P2_OUTCOME_ERROR] = {"ERROR", "in error", P2_STYLE_RED, "error"},
    [P2_OUTCOME_NONFINITE] = {"ERROR", "not finite", P2_STYLE_RED, "error"}};

static size_t count_outcome(const p2_suite *suite, p2_outcome outcome) {
    size_t count = 0;
    for (size_t i = 0; i < suite->checks.count; i++) {
        count += suite->checks.items[i].outcome == outcome;
    }
    return count;
}

static void add_details(const p2_check *check, const char *margin, p2_text *text) {
    for (const char *line = p2_text_string(&check->details); *line;) {
        size_t length = strcspn(line, "\r\n");
        p2_text_add(text, length > 0 ? margin : "");
        p2_text_add_span(text, line, length);
        p2_text_add_char(text, '\n');
        line += length + (line[length] != '\0');
    }
}

/* ---- Text ---- */

void p2_report_check(const p2_check *check, FILE *stream, bool with_details, p2_text *text) {
    p2_text_format(
        text, "%s%-7s%s ", stream ? p2_style_code(stream, LOOKS[check->outcome].style) : "",
        LOOKS[check->outcome].label, stream ? p2_style_code(stream, P2_STYLE_PLAIN) : "");
    p2_text_add_printable(text, check->title);
    p2_text_add(text, check->reason.length > 0 ? ": " : "");
    p2_text_add_printable(text, p2_text_string(&check->reason));
    p2_text_add_char(text, '\n');
    if (with_details) {
        add_details(check, "    ", text);
    }
}

void p2_report_totals(const p2_suite *suite, p2_text *text) {
    const char *separator = "";
    for (p2_outcome outcome = P2_OUTCOME_NONE; outcome < P2_OUTCOME_COUNT; outcome++) {
        size_t count = count_outcome(suite, outcome);
        if (count > 0) {
            p2_text_format(text, "%s%zu %s", separator, count, LOOKS[outcome].total);
            separator = ", ";
        }
    }
    p2_text_add_char(text, '\n');
}

static void report_text(const p2_suite *suite, const p2_check_arguments *arguments, p2_text *text) {
    for (size_t i = 0; i < suite->checks.count; i++) {
        p2_report_check(&suite->checks.items[i], NULL, true, text);
    }
    p2_report_totals(suite, text);
    if (arguments->summary || p2_suite_meets_new_revision(suite)) {
        p2_report_summary(suite, arguments, text);
    }
}

/* ---- TAP ---- */

/* A bare # would start a directive, and "# TODO" would excuse a failure. */
static void add_tap_description(p2_text *text, const char *description) {
    p2_text line = {0};
    p2_text_add_printable(&line, description);
    for (size_t i = 0; i < line.length; i++) {
        p2_text_add(text, line.data[i] == '#' || line.data[i] == '\\' ? "\\" : "");
        p2_text_add_char(text, line.data[i]);
    }
    text->failed |= line.failed;
    p2_text_free(&line);
}

static void report_tap(const p2_suite *suite, p2_text *text) {
    p2_text_format(text, "TAP version 13\n1..%zu\n", suite->checks.count);
    for (size_t i = 0; i < suite->checks.count; i++) {
        const p2_check *check = &suite->checks.items[i];
        if (check->outcome == P2_OUTCOME_NONE) {
            p2_text_add(text, "Bail out! interrupted\n");
            return;
        }
        p2_text_format(text, "%sok %zu - ", check->outcome >= P2_OUTCOME_FAILED ? "not " : "",
                       i + 1);
        add_tap_description(text, check->title);
        if (check->reason.length > 0) {
            p2_text_format(text,
                           "%s%s: ", check->outcome == P2_OUTCOME_ORPHANED ? " # SKIP " : "\n# ",
                           LOOKS[check->outcome].total);
            p2_text_add_printable(text, check->reason.data);
        }
        p2_text_add_char(text, '\n');
        add_details(check, "# ", text);
    }
}

/* ---- JUnit ---- */

static void add_test_case(const p2_check *check, p2_text *text) {
    p2_text_add(text, "    <testcase classname=\"phys2d-check\" name=\"");
    p2_text_add_xml(text, check->title);
    p2_text_add(text, "\" file=\"");
    p2_text_add_xml(text, check->scene_path ? check->scene_path : check->golden_path);
    p2_text_format(text, "\" time=\"%.3f\"", check->seconds);
    const char *element = LOOKS[check->outcome].junit_element;
    if (!element) {
        p2_text_add(text, "/>\n");
        return;
    }
    p2_text_format(text, ">\n      <%s message=\"", element);
    p2_text_add_xml(text, p2_text_string(&check->reason));
    p2_text_add(text, "\">");
    p2_text_add_xml(text, p2_text_string(&check->details));
    p2_text_format(text, "</%s>\n    </testcase>\n", element);
}

static void report_junit(const p2_suite *suite, p2_text *text) {
    double seconds = 0;
    for (size_t i = 0; i < suite->checks.count; i++) {
        seconds += suite->checks.items[i].seconds;
    }
    p2_text_format(
        text,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"phys2d-check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
        "skipped=\"%zu\" time=\"%.3f\">\n",
        suite->checks.count, count_outcome(suite, P2_OUTCOME_FAILED),
        count_outcome(suite, P2_OUTCOME_ERROR) + count_outcome(suite, P2_OUTCOME_NONFINITE),
        count_outcome(suite, P2_OUTCOME_NONE) + count_outcome(suite, P2_OUTCOME_ORPHANED), seconds);
    for (size_t i = 0; i < suite->checks.count; i++) {
        add_test_case(&suite->checks.items[i], text);
    }
    p2_text_add(text, "  </testsuite>\n</testsuites>\n");
}

void p2_report_suite(const p2_suite *suite, const p2_check_arguments *arguments, p2_text *text) {
    switch (arguments->format) {
    case P2_REPORT_TEXT:
        report_text(suite, arguments, text);
        break;
    case P2_REPORT_TAP:
        report_tap(suite, text);
        break;
    case P2_REPORT_JUNIT:
        report_junit(suite, text);
        break;
    }
}
