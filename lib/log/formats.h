/* The sink of each output format, for p2_sink_open to choose from. It takes over the file, unless
 * it is NULL for want of memory. */
#ifndef P2_LOG_FORMATS_H
#define P2_LOG_FORMATS_H

#include "base/output_file.h"
#include "log/output_options.h"

p2_sink *p2_log_sink_create(const p2_output_options *options, p2_output_file file);
p2_sink *p2_text_sink_create(const p2_output_options *options, p2_output_file file);
p2_sink *p2_npz_sink_create(const p2_output_options *options, p2_output_file file);

#endif
