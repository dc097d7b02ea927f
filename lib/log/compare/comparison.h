/* The inside of a p2_comparison, which the files of this folder share. */
#ifndef P2_LOG_COMPARE_COMPARISON_H
#define P2_LOG_COMPARE_COMPARISON_H

#include "log/compare.h"
#include "log/compare/state_compare.h"

struct p2_comparison {
    p2_sink sink;
    p2_log_reader *reader;     /* NULL if A is a table */
    const p2_log_state *state; /* A's latest */
    p2_text name_a, name_b;
    p2_state_comparer comparer;
    p2_compare_options options;
    bool compares_hashes, has_table;
    size_t failing_columns;

    p2_verdict verdict;
    int64_t first_frame_b, last_frame_b; /* -1 until it has one */
    int64_t frame_count;                 /* that both have; by time, the samples */
    int64_t hash_frame;                  /* the first whose hashes differ, or -1 */
    uint64_t hash_a, hash_b;             /* of that frame */

    /* Printable lines. */
    p2_text faults; /* differences of the runs as wholes */
    p2_text causes; /* differences in how they were made */
    p2_text notes;  /* what could not be compared */
};

p2_comparison *p2_comparison_create(const char *name_a, const p2_compare_options *options,
                                    p2_error *error);
/* Appends one printable line. */
void p2_add_report_line(p2_text *lines, const char *format, ...) P2_PRINTF(2);
bool p2_comparison_ignores(const p2_comparison *comparison, const char *table);
void p2_comparison_differs_at(p2_comparison *comparison, int64_t frame, double time);
/* Notes the differences, given states of the same time. */
bool p2_comparison_take(p2_comparison *comparison, const p2_log_state *a, const p2_log_state *b,
                        p2_error *error);
/* Whether --until leaves that time out. */
static inline bool p2_comparison_is_past_end(const p2_comparison *comparison, double time) {
    const double rounding = 1e-9;
    return comparison->options.has_end && time > comparison->options.until * (1 + rounding);
}
/* Sets the verdict. */
bool p2_comparison_conclude(p2_comparison *comparison, p2_error *error);

#endif
