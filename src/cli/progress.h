/* A progress bar with an estimate of the time left, on standard error. It shows only on a terminal,
 * without --quiet, and once the work has taken a moment. There is one at a time. */
#ifndef P2_CLI_PROGRESS_H
#define P2_CLI_PROGRESS_H

#include <stdint.h>

/* `unit` is a plural, such as "frames". The work goes from `done` to `total`. */
void p2_progress_start(const char *unit, int64_t done, int64_t total);
/* One store to memory, so it suits any loop and any thread: a thread of the bar's own draws. */
void p2_progress_set(int64_t done);
void p2_progress_advance(int64_t amount);
/* Wipes the bar. */
void p2_progress_finish(void);

#endif
