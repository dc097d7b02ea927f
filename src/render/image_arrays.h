/* --layers: the arrays of a log or a sweep. Each prints messages and returns the exit status. */
#ifndef P2_SRC_RENDER_IMAGE_ARRAYS_H
#define P2_SRC_RENDER_IMAGE_ARRAYS_H

#include "src/render/arguments.h"

/* The options are those planned for that log. */
int p2_write_arrays_of_log(const p2_render_arguments *arguments, const p2_log_reader *reader,
                           const p2_render_options *options);
int p2_write_arrays_of_sweep(const p2_render_arguments *arguments);

#endif
