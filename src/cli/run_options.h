/* The options of every program that runs a scene. */
#ifndef P2_CLI_RUN_OPTIONS_H
#define P2_CLI_RUN_OPTIONS_H

#include "sim/run.h"
#include "src/cli/command.h"

enum {
    P2_MOST_THREADS = 1024
};

typedef struct p2_run_flags {
    p2_overrides overrides;
    double limit_scale; /* 0 unless given */
    int threads;        /* 0 unless given */
    p2_simd simd;       /* one that this processor has */

    P2_ARRAY(p2_param_setting) params; /* behind `overrides` */
    P2_ARRAY(p2_data_setting) data;    /* likewise */
    p2_arena arena;
} p2_run_flags;

/* Gives the flags their defaults, and returns the options that fill them in. */
p2_option_group p2_run_option_group(p2_run_flags *flags);
void p2_run_flags_free(p2_run_flags *flags);

/* One option, by its long name. The value is borrowed. */
bool p2_run_flags_set(p2_run_flags *flags, const char *name, const char *value, p2_error *error);

/* With the tables and the limit scale that the flags give. `origin` has only a path, or texts. */
p2_scene *p2_run_flags_load(const p2_run_flags *flags, p2_scene_origin origin,
                            p2_diagnostics *diagnostics);

/* For a run as the flags ask, which keeps no log and which a caught signal stops. They borrow from
 * the flags. */
p2_run_options p2_run_options_of(const p2_run_flags *flags);

/* The scene that a log holds. Zeroed flags get its options, and borrow from the header. NULL if it
 * holds none, or one that this release cannot read. */
p2_scene *p2_run_flags_load_logged(p2_run_flags *flags, const p2_log_header *header,
                                   p2_diagnostics *diagnostics);

/* Checks the name that --table gives, and has the run keep that table if it is an optional one. */
bool p2_request_table(p2_run_flags *flags, const char *name, p2_error *error);

#endif
