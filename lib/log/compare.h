/* Compares a run, B, with another, A. Frame by frame, A is a log and B arrives through a sink, so
 * it may be a simulation as it runs. By time, each is a log or a table. Only what both keep is
 * compared, and a cut log equals nothing. */
#ifndef P2_LOG_COMPARE_H
#define P2_LOG_COMPARE_H

#include "base/text.h"
#include "log/compare/tolerance.h"
#include "log/reader.h"
#include "log/sink.h"

typedef struct p2_comparison p2_comparison;

/* Zeroed, they compare everything exactly. A tolerance skips hashes and wakefulness. */
typedef struct p2_compare_options {
    p2_tolerance tolerance;
    bool has_end;
    double until; /* in seconds */
    /* Names of tables. Without bodies or particles, hashes are ignored too. */
    const char *const *ignored;
    size_t ignored_count;
    bool by_time;            /* even between two logs */
    const char *const *maps; /* of a table's columns: see import/table.h */
    size_t map_count;
    const char *name_b; /* in reports; NULL: "this run" */
} p2_compare_options;

#define P2_CLOSE_DISTANCE 1e-3 /* in metres */

typedef struct p2_verdict {
    bool equal;
    int64_t first_frame; /* that differs, or -1 */
    double first_time;   /* likewise, or NaN */
    /* Whatever the tolerance: the last time up to which all bodies and particles are seen to be
     * within P2_CLOSE_DISTANCE of their partners (NaN if none), and the greatest such distance. */
    double close_until, greatest_distance;
    double maybe_close_until; /* later, if the frames between have no samples */
    bool stays_close;
    /* What may explain a difference. These alone do not make one. */
    bool scene_differs, options_differ, revision_differs;
} p2_verdict;

/* What the options point at must outlive the comparison. */
p2_comparison *p2_comparison_open(const char *path_a, const p2_compare_options *options,
                                  p2_error *error);
void p2_comparison_destroy(p2_comparison *comparison);

/* Destroying this sink does nothing, so a recorder may own it; destroy the comparison after that
 * recorder. A difference is no failure of the sink; damage in A is. */
p2_sink *p2_comparison_sink(p2_comparison *comparison);

/* The whole comparison of two logs or tables, or NULL. If `reader_b` is given, it is B, and its
 * position changes. */
p2_comparison *p2_compare_files(const char *path_a, const char *path_b, p2_log_reader *reader_b,
                                const p2_compare_options *options, p2_error *error);

/* All once the sink has finished. The reports append to the text, and end in a newline. */
p2_verdict p2_comparison_verdict(const p2_comparison *comparison);
/* The first frame that differs, the worst values, how the error grows, and the likely causes. */
void p2_comparison_report(const p2_comparison *comparison, p2_text *text);
void p2_comparison_report_json(const p2_comparison *comparison, p2_text *text);

/* A number that is not negative, to three digits. */
void p2_text_add_roughly(p2_text *text, double value);
/* Pads what follows `start` to that width, with a space at least. Returns the new length. */
size_t p2_text_end_cell(p2_text *text, size_t start, size_t width);

#endif
