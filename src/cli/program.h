/* What every program does the same way: exit statuses, messages, signals and a clean end.
 *
 *     int main(int argc, char **argv) {
 *         p2_program_start("phys2d-dump");
 *         return p2_program_finish(run(argc, argv));
 *     }
 */
#ifndef P2_CLI_PROGRAM_H
#define P2_CLI_PROGRAM_H

#include <stdatomic.h>
#include <stdio.h>

#include "base/error.h"

enum {
    P2_EXIT_SUCCESS = 0,
    P2_EXIT_DIFFERENCE = 1, /* or a failed `expect` */
    P2_EXIT_TROUBLE = 2,    /* bad usage, bad input or an I/O failure */
    P2_EXIT_NONFINITE = 3,
    P2_EXIT_SIGNAL = 128 /* plus its number */
};

/* From here on a closed pipe or a file size limit fails the write and does not kill the program.
 * Once standard output's reader has gone, errors are not printed, and the status is that of
 * SIGPIPE. */
void p2_program_start(const char *name);
const char *p2_program_name(void);
/* Flushes standard output and returns the status for main: `status`, unless that write failed or a
 * signal came. */
int p2_program_finish(int status);

/* Makes SIGINT, SIGTERM and SIGHUP a request to stop, which the program must poll. Another one, a
 * second or more later, ends it at once. */
void p2_catch_signals(void);
/* The signal that asked to stop, or 0. */
int p2_stop_signal(void);
/* The same number, for the library's loops to poll. */
const atomic_int *p2_stop_flag(void);

/* One line on standard error, from any thread: "NAME: error: ...". Control characters are spelt
 * out. The errors return P2_EXIT_TROUBLE; a usage error also points to --help. */
int p2_print_error(const char *format, ...) P2_PRINTF(1);
int p2_print_usage_error(const char *format, ...) P2_PRINTF(1);
void p2_print_warning(const char *format, ...) P2_PRINTF(1);
/* A line with no label, such as a summary. --quiet drops it. */
void p2_print_note(const char *format, ...) P2_PRINTF(1);
/* Text for standard error as it is, in one piece, clear of the progress bar. */
void p2_print_block(const char *text);
/* Likewise, for standard output. */
void p2_print_data(const char *text);

void p2_set_quiet(bool quiet);
bool p2_is_quiet(void);

#endif
