#include "src/check/summary.h"

#include "src/check/hints.h"

enum {
    CAUSE_WIDTH = 16,
    TIME_WIDTH = 18,
    DISTANCE_WIDTH = 19
};

bool p2_suite_meets_new_revision(const p2_suite *suite) {
    for (size_t i = 0; i < suite->checks.count; i++) {
        if (suite->checks.items[i].outcome == P2_OUTCOME_FAILED &&
            suite->checks.items[i].difference.by_revision) {
            return true;
        }
    }
    return false;
}

/* Failed expectations, then the greater distance, then the suite's order. */
static int worst_first(const void *first, const void *second) {
    const p2_difference *a = &(*(const p2_check *const *)first)->difference;
    const p2_difference *b = &(*(const p2_check *const *)second)->difference;
    if ((a->failed_expectation_count > 0) != (b->failed_expectation_count > 0)) {
        return a->failed_expectation_count > 0 ? -1 : 1;
    }
    if (a->verdict.greatest_distance != b->verdict.greatest_distance) {
        return a->verdict.greatest_distance > b->verdict.greatest_distance ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static void add_line(p2_text *text, const p2_check *check, size_t title_width) {
    const p2_difference *difference = &check->difference;
    const p2_verdict *verdict = &difference->verdict;
    size_t start = text->length;
    p2_text_add_printable(text, check->title);
    start = p2_text_end_cell(text, start, title_width);
    p2_text_add(text, difference->cause);
    start = p2_text_end_cell(text, start, CAUSE_WIDTH);
    if (isnan(verdict->close_until)) {
        p2_text_add(text, "never");
    } else {
        p2_text_add_roughly(text, verdict->close_until);
        if (verdict->maybe_close_until > verdict->close_until && !verdict->stays_close) {
            p2_text_add(text, " to ");
            p2_text_add_roughly(text, verdict->maybe_close_until);
        }
        p2_text_add(text, verdict->stays_close ? " s (all)" : " s");
    }
    start = p2_text_end_cell(text, start, TIME_WIDTH);
    p2_text_add_roughly(text, verdict->greatest_distance);
    p2_text_add(text, " m");
    p2_text_end_cell(text, start, DISTANCE_WIDTH);
    if (difference->failed_expectation_count > 0) {
        p2_text_format(text, "%zu of %zu FAIL\n", difference->failed_expectation_count,
                       difference->expectation_count);
    } else {
        p2_text_add(text, difference->expectation_count > 0 ? "hold\n" : "none\n");
    }
}

static void add_advice(const p2_suite *suite, const p2_check_arguments *arguments, p2_text *text) {
    size_t accepted = 0;
    size_t refused = 0;
    for (const p2_check *check = suite->checks.items;
         check < suite->checks.items + suite->checks.count; check++) {
        if (check->outcome == P2_OUTCOME_FAILED && check->difference.by_revision) {
            ++*(check->difference.failed_expectation_count > 0 ? &refused : &accepted);
        }
    }
    p2_text_format(
        text,
        "\nPhysics revision %d changes %zu golden%s. Check a scene alone for its full report.\n",
        P2_PHYSICS_REVISION, accepted + refused, accepted + refused == 1 ? "" : "s");
    if (refused > 0) {
        p2_text_format(text, "--update leaves the %zu whose expectations fail; look at %s first.\n",
                       refused, refused == 1 ? "it" : "them");
    }
    if (accepted > 0) {
        p2_text_format(text, "to accept %s: ",
                       refused > 0     ? "the rest"
                       : accepted == 1 ? "it"
                                       : "them");
        p2_hint_upgrade(suite, arguments, text);
    }
}

void p2_report_summary(const p2_suite *suite, const p2_check_arguments *arguments, p2_text *text) {
    P2_ARRAY(const p2_check *) ranked = {0};
    size_t width = strlen("scene");
    for (const p2_check *check = suite->checks.items;
         check < suite->checks.items + suite->checks.count; check++) {
        if (check->difference.cause && check->outcome != P2_OUTCOME_NONE) {
            text->failed |= !p2_array_push(&ranked, check);
            width = strlen(check->title) > width ? strlen(check->title) : width;
        }
    }
    if (ranked.count > 0) {
        qsort(ranked.items, ranked.count, sizeof *ranked.items, worst_first);
        p2_text_format(text, "\n%-*s%-*s%-*s%-*sexpectations\n", (int)width + 2, "scene",
                       CAUSE_WIDTH, "cause", TIME_WIDTH, "within 1 mm for", DISTANCE_WIDTH,
                       "greatest distance");
    }
    for (size_t i = 0; i < ranked.count; i++) {
        add_line(text, ranked.items[i], width + 2);
    }
    if (p2_suite_meets_new_revision(suite)) {
        add_advice(suite, arguments, text);
    }
    p2_array_free(&ranked);
}
