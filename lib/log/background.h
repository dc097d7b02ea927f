/* Runs one job at a time beside the caller. Zeroed, it is idle and valid. */
#ifndef P2_LOG_BACKGROUND_H
#define P2_LOG_BACKGROUND_H

#include "base/error.h"
#include "base/pool.h"

#include <pthread.h>

typedef bool p2_job(void *context, p2_error *error);

typedef struct p2_background {
    p2_pool *pool; /* may lend a thread; may be NULL */
    pthread_t thread;
    bool lent, running, failed;
    p2_job *job;
    void *context;
    p2_error error;
} p2_background;

/* The last job must have been waited for. Without `threaded`, or if no thread can be had, the job
 * runs before this returns. */
void p2_background_start(p2_background *background, p2_job *job, void *context, bool threaded);
/* Reports any job's failure so far. The error may be NULL. */
bool p2_background_wait(p2_background *background, p2_error *error);

#endif
