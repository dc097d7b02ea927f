/* The command line of phys2d-dump. */
#ifndef P2_DUMP_ARGUMENTS_H
#define P2_DUMP_ARGUMENTS_H

#include "base/text.h"
#include "log/output.h"
#include "src/cli/command.h"
#include "sweep/runs.h"

/* Both ends are included. One below 0 counts back from the log's end: -1 is its last frame. */
typedef struct p2_frame_range {
    int64_t first, last, step;
    double first_time, last_time; /* in seconds; one above 0 replaces its frame */
    bool given;
} p2_frame_range;

typedef struct p2_dump_arguments {
    const char *input; /* a log, or a sweep's folder */
    p2_text run_path;  /* behind that, if --runs chose the log */
    p2_output_options output;
    const char *format_name; /* NULL unless given */
    bool is_npy;             /* the output is then a folder, and has no format of a file */

    p2_word_list patterns;
    p2_frame_range frames;
    p2_run_range runs;
    double fps;
    const char *frame_times_path;
    bool info, scene, json;
    const char *unpack_folder;
} p2_dump_arguments;

/* As p2_parse_command_line. Free the arguments either way. */
bool p2_dump_arguments_parse(p2_dump_arguments *arguments, int argc, char **argv, int *exit_status);
void p2_dump_arguments_free(p2_dump_arguments *arguments);

/* Whether --info, --scene or --unpack takes the place of a table. */
bool p2_dump_describes(const p2_dump_arguments *arguments);

#endif
