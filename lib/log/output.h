/* Opens a sink that writes a file. The same frames always give the same bytes. */
#ifndef P2_LOG_OUTPUT_H
#define P2_LOG_OUTPUT_H

#include "log/sink.h"

typedef enum p2_format {
    P2_FORMAT_P2LOG,
    P2_FORMAT_CSV,
    P2_FORMAT_CSV_GZ,
    P2_FORMAT_JSONL,
    P2_FORMAT_NPZ
} p2_format;

/* The extension without its first dot: "p2log", "csv", "csv.gz", "jsonl" or "npz". */
const char *p2_format_name(p2_format format);
bool p2_format_from_name(const char *name, p2_format *format, p2_error *error);
/* By extension; "-" is CSV. */
bool p2_format_from_path(const char *path, p2_format *format, p2_error *error);

/* Zero but for the path, it is a .p2log. */
typedef struct p2_output_options {
    const char *path; /* "-": standard output */
    p2_format format;
    bool single_thread; /* never start a thread to compress, as when every core has a run */

    p2_table table; /* of the text formats */

    /* Of every format but .p2log. */
    bool with_static;
    const char *const *body_patterns;
    size_t body_pattern_count; /* 0: every body */
    /* If set, the sink takes many runs, with `begin` for each and one `finish`, and reads the
     * number of each from here. They get a `run` column, or a leading axis. */
    const int64_t *run;
    /* If set, the columns of the probes table: those of all the runs. */
    const char *const *probe_names;
    size_t probe_count;
} p2_output_options;

/* What the options point at must outlive the sink. */
p2_sink *p2_sink_open(const p2_output_options *options, p2_error *error);

#endif
