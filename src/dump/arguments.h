/* The command line of phys2d-dump. */
#ifndef P2_DUMP_ARGUMENTS_H
#define P2_DUMP_ARGUMENTS_H

#include "log/output.h"
#include "src/cli/command.h"

/* Both ends are included. An end below 0 counts back from the log's end, -1 being its last frame.
 */
typedef struct p2_frame_range {
    int64_t first, last, step;
    bool given;
} p2_frame_range;

typedef struct p2_dump_arguments {
    const char *input; /* a log, or a sweep's folder */
    p2_output_options output;
    p2_word_list patterns;
    p2_frame_range frames;
    double fps;
    const char *frame_times_path;
    bool info, scene, json;
    const char *unpack_folder;
} p2_dump_arguments;

/* As p2_parse_command_line. Free `patterns` whatever it returns. */
bool p2_dump_arguments_parse(p2_dump_arguments *arguments, int argc, char **argv, int *exit_status);

#endif
