/* Opens a sink that writes a file. The same frames always give the same bytes. */
#ifndef P2_LOG_OUTPUT_H
#define P2_LOG_OUTPUT_H

#include "log/output_options.h"

/* The extension without its first dot: "p2log", "csv", "csv.gz", "jsonl" or "npz". */
const char *p2_format_name(p2_format format);
bool p2_format_from_name(const char *name, p2_format *format, p2_error *error);
/* By extension; "-" is CSV. */
bool p2_format_from_path(const char *path, p2_format *format, p2_error *error);

/* What the options point at must outlive the sink. */
p2_sink *p2_sink_open(const p2_output_options *options, p2_error *error);

#endif
