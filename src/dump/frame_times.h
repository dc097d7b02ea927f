/* The file of --frame-times: the seconds between displayed frames, one number a line. */
#ifndef P2_DUMP_FRAME_TIMES_H
#define P2_DUMP_FRAME_TIMES_H

#include "base/array.h"
#include "base/error.h"

typedef P2_ARRAY(double) p2_delta_list;

/* It takes what a spreadsheet saves: any encoding and line ending, decimal commas and a heading. */
bool p2_read_frame_times(const char *path, p2_delta_list *deltas, p2_error *error);

#endif
