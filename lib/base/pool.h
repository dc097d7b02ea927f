/* A team of threads that runs numbered tasks. Which thread runs a task is not fixed, so a task's
 * result may depend on its number only. A NULL pool is valid, and runs tasks on the caller. */
#ifndef P2_BASE_POOL_H
#define P2_BASE_POOL_H

#include <stdbool.h>
#include <stddef.h>

#include "base/processors.h"

typedef struct p2_pool p2_pool;

/* `worker` is below p2_pool_size, and picks scratch memory. The caller's is 0. */
typedef void p2_task(void *context, size_t index, int worker);

/* Threads start at the first run that can use them. Returns NULL when memory runs out. */
p2_pool *p2_pool_create(int thread_count);
void p2_pool_destroy(p2_pool *pool);
int p2_pool_size(const p2_pool *pool);

/* Runs tasks 0 to count - 1 and returns when all are done. Each thread starts on the same share of
 * the numbers every time, so its data stays in its cache, and then helps the others. A run costs
 * well under a microsecond, and never waits for a thread that has not begun a task. */
void p2_pool_run(p2_pool *pool, size_t count, p2_task *task, void *context);

/* Lends one of the pool's threads to do task 0 in the background, while runs go on without it. If
 * the pool fills the processors, an extra thread would preempt its threads and stall the runs.
 * Returns false, and does nothing, if a processor is free or a thread is lent already. Every loan
 * ends with p2_pool_recall, which waits for the task. */
bool p2_pool_lend(p2_pool *pool, p2_task *task, void *context);
void p2_pool_recall(p2_pool *pool);

#endif
