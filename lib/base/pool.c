#include "base/pool.h"

#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LINE_PAIR = 128, /* processors fetch lines in pairs */
    STACK_SIZE = 8 << 20,  /* a task may read a scene; some C libraries give a thread very little */
    /* A wait spins for some microseconds, then yields for about a millisecond, which covers the
     * serial parts of a step, and then sleeps. */
    SPIN_COUNT = 400,
    YIELD_COUNT = 2000,
    /* With more threads than processors, a thread that waits is in the way of one that works. */
    CROWDED_YIELD_COUNT = 20
};

/* A number that threads can wait on. */
typedef struct counter {
    alignas(CACHE_LINE_PAIR) atomic_uint value;
    atomic_bool has_sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} counter;

typedef struct member {
    /* Its share of the tasks: the first in the low half, the end in the high half. */
    alignas(CACHE_LINE_PAIR) _Atomic uint64_t share;
    p2_pool *pool;
    pthread_t thread;
} member;

struct p2_pool {
    counter runs_begun, tasks_done, loans_done;

    /* Read only by a thread that holds a task, and a run cannot end while one does. */
    alignas(CACHE_LINE_PAIR) p2_task *task;
    void *context;
    size_t first_index;

    alignas(CACHE_LINE_PAIR) int size;
    int running_count;    /* the caller too; 0 before the threads start */
    int spare_processors; /* those without a thread; below 0 if threads must share them */
    bool lending;
    unsigned loan_count;
    p2_task *_Atomic loan; /* until a thread takes it */
    void *loan_context;
    atomic_bool closing;
    member members[];
};

static void pause_briefly(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static void counter_add(counter *count, unsigned amount) {
    atomic_fetch_add(&count->value, amount);
    if (atomic_load(&count->has_sleepers)) {
        pthread_mutex_lock(&count->mutex);
        atomic_store(&count->has_sleepers, false);
        pthread_mutex_unlock(&count->mutex);
        pthread_cond_broadcast(&count->changed);
    }
}

static unsigned sleep_until_change(counter *count, unsigned seen) {
    pthread_mutex_lock(&count->mutex);
    /* The flag is raised before the value is read, so either this sees the change or the thread
     * that makes it sees the flag. */
    atomic_store(&count->has_sleepers, true);
    while (atomic_load(&count->value) == seen) {
        pthread_cond_wait(&count->changed, &count->mutex);
        atomic_store(&count->has_sleepers, true);
    }
    pthread_mutex_unlock(&count->mutex);
    return atomic_load(&count->value);
}

static unsigned wait_for_change(const p2_pool *pool, counter *count, unsigned seen) {
    bool crowded = pool->spare_processors < 0;
    int spins = crowded ? 0 : SPIN_COUNT;
    int yields = crowded ? CROWDED_YIELD_COUNT : YIELD_COUNT;
    for (int turn = 0; turn < spins + yields; turn++) {
        unsigned value = atomic_load_explicit(&count->value, memory_order_acquire);
        if (value != seen) {
            return value;
        }
        if (turn < spins) {
            pause_briefly();
        } else {
            sched_yield();
        }
    }
    return sleep_until_change(count, seen);
}

/* Work stealing: an owner takes from the front and a thief from the back, so that the same tasks
 * tend to be stolen in every run. */
static bool claim(member *owner, bool from_front, uint32_t *index) {
    uint64_t share = atomic_load_explicit(&owner->share, memory_order_relaxed);
    while ((uint32_t)share < (uint32_t)(share >> 32)) {
        uint64_t rest = from_front ? share + 1 : share - (UINT64_C(1) << 32);
        if (atomic_compare_exchange_weak_explicit(&owner->share, &share, rest, memory_order_acquire,
                                                  memory_order_relaxed)) {
            *index = from_front ? (uint32_t)share : (uint32_t)(rest >> 32);
            return true;
        }
    }
    return false;
}

/* Returns how many tasks it ran. */
static unsigned work(p2_pool *pool, int worker) {
    unsigned done = 0;
    for (int turn = 0; turn < pool->size; turn++) {
        int owner = worker + turn < pool->size ? worker + turn : worker + turn - pool->size;
        for (uint32_t index = 0; claim(&pool->members[owner], turn == 0, &index); done++) {
            pool->task(pool->context, pool->first_index + index, worker);
        }
    }
    return done;
}

static void serve_loan(p2_pool *pool, int worker) {
    p2_task *task = atomic_load(&pool->loan) ? atomic_exchange(&pool->loan, NULL) : NULL;
    if (task) {
        task(pool->loan_context, 0, worker);
        counter_add(&pool->loans_done, 1);
    }
}

static void *serve(void *argument) {
    member *self = argument;
    p2_pool *pool = self->pool;
    for (unsigned seen = 0;;) {
        seen = wait_for_change(pool, &pool->runs_begun, seen);
        if (atomic_load(&pool->closing)) {
            return NULL;
        }
        int worker = (int)(self - pool->members);
        serve_loan(pool, worker);
        unsigned done = work(pool, worker);
        if (done > 0) {
            counter_add(&pool->tasks_done, done);
        }
    }
}

/* If the system refuses a thread, the others take its share. */
static void start_threads(p2_pool *pool) {
    pool->spare_processors = p2_processor_count() - pool->size;
    pool->running_count = 1;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return;
    }
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (; pool->running_count < pool->size; pool->running_count++) {
        member *next = &pool->members[pool->running_count];
        next->pool = pool;
        if (pthread_create(&next->thread, &attributes, serve, next) != 0) {
            break;
        }
    }
    pthread_attr_destroy(&attributes);
}

static void run_batch(p2_pool *pool, uint64_t count) {
    assert(count <= INT32_MAX);
    unsigned done = atomic_load_explicit(&pool->tasks_done.value, memory_order_relaxed);
    unsigned goal = done + (unsigned)count;
    uint64_t size = (uint64_t)pool->size;
    uint64_t first = 0;
    for (uint64_t i = 0; i < size; i++) {
        uint64_t end = (count * (i + 1) + size - 1) / size;
        atomic_store_explicit(&pool->members[i].share, end << 32 | first, memory_order_release);
        first = end;
    }
    counter_add(&pool->runs_begun, 1);
    goal -= work(pool, 0);
    while (done != goal) {
        done = wait_for_change(pool, &pool->tasks_done, done);
    }
}

void p2_pool_run(p2_pool *pool, size_t count, p2_task *task, void *context) {
    if (!pool || pool->size == 1 || count <= 1) {
        for (size_t index = 0; index < count; index++) {
            task(context, index, 0);
        }
        return;
    }
    if (pool->running_count == 0) {
        start_threads(pool);
    }
    pool->task = task;
    pool->context = context;
    for (size_t first = 0; first < count; first += INT32_MAX) {
        pool->first_index = first;
        run_batch(pool, count - first < INT32_MAX ? count - first : INT32_MAX);
    }
}

bool p2_pool_lend(p2_pool *pool, p2_task *task, void *context) {
    if (!pool || pool->spare_processors > 0 || pool->running_count < 2 || pool->lending) {
        return false;
    }
    pool->lending = true;
    pool->loan_context = context;
    atomic_store(&pool->loan, task);
    counter_add(&pool->runs_begun, 1);
    return true;
}

void p2_pool_recall(p2_pool *pool) {
    assert(pool->lending);
    serve_loan(pool, 0);
    wait_for_change(pool, &pool->loans_done, pool->loan_count++);
    pool->lending = false;
}

p2_pool *p2_pool_create(int thread_count) {
    int size = thread_count > 1 ? thread_count : 1;
    size_t bytes = sizeof(p2_pool) + (size_t)size * sizeof(member);
    p2_pool *pool = aligned_alloc(CACHE_LINE_PAIR, bytes);
    if (pool) {
        memset(pool, 0, bytes);
        pool->size = size;
        pool->runs_begun = pool->tasks_done = pool->loans_done =
            (counter){.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    }
    return pool;
}

static void counter_destroy(counter *count) {
    pthread_mutex_destroy(&count->mutex);
    pthread_cond_destroy(&count->changed);
}

void p2_pool_destroy(p2_pool *pool) {
    if (!pool) {
        return;
    }
    assert(!pool->lending);
    atomic_store(&pool->closing, true);
    counter_add(&pool->runs_begun, 1);
    for (int i = 1; i < pool->running_count; i++) {
        pthread_join(pool->members[i].thread, NULL);
    }
    counter_destroy(&pool->runs_begun);
    counter_destroy(&pool->tasks_done);
    counter_destroy(&pool->loans_done);
    free(pool);
}

int p2_pool_size(const p2_pool *pool) {
    return pool ? pool->size : 1;
}
