#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/array.h"
#include "base/pool.h"
#include "base/processors.h"
#include "tests/base/suites.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/testing.h"

enum {
    MOST_TASKS = 37,
    MOST_WORKERS = 16
};

/* Not atomic, so that the thread sanitizer sees any gap in the pool's ordering. */
typedef struct tally {
    int by_task[MOST_TASKS];
    int by_worker[MOST_WORKERS];
} tally;

static void count_task(void *context, size_t index, int worker) {
    tally *counts = context;
    counts->by_task[index]++;
    counts->by_worker[worker]++;
}

static void run_and_count(p2_pool *pool, int task_count) {
    tally counts = {{0}, {0}};
    p2_pool_run(pool, (size_t)task_count, count_task, &counts);
    for (int i = 0; i < MOST_TASKS; i++) {
        assert_int_equal(counts.by_task[i], i < task_count);
    }
    int total = 0;
    for (int i = 0; i < p2_pool_size(pool); i++) {
        total += counts.by_worker[i];
    }
    assert_int_equal(total, task_count);
}

typedef struct errand {
    atomic_bool may_end;
    int times_done;
} errand;

static void run_errand(void *context, size_t index, int worker) {
    (void)index;
    (void)worker;
    errand *job = context;
    while (!job->may_end) {
        sched_yield();
    }
    job->times_done++;
}

static void runs_go_on_while_a_thread_is_lent(void **state) {
    (void)state;
    int size = p2_processor_count() + 1;
    if (size > MOST_WORKERS) {
        skip();
    }
    p2_pool *pool = p2_pool_create(size);
    run_and_count(pool, MOST_TASKS);
    for (int turn = 0; turn < 200; turn++) {
        errand job = {false, 0};
        assert_true(p2_pool_lend(pool, run_errand, &job));
        assert_false(p2_pool_lend(pool, run_errand, &job));
        run_and_count(pool, turn % MOST_TASKS);
        job.may_end = true;
        p2_pool_recall(pool);
        assert_int_equal(job.times_done, 1);
    }
    p2_pool_destroy(pool);
    assert_false(p2_pool_lend(NULL, run_errand, NULL));
}

static void every_task_runs_once(void **state) {
    (void)state;
    static const int SIZES[] = {1, 2, 3, MOST_WORKERS};
    for (size_t i = 0; i < P2_COUNT_OF(SIZES); i++) {
        p2_pool *pool = p2_pool_create(SIZES[i]);
        assert_int_equal(p2_pool_size(pool), SIZES[i]);
        for (int turn = 0; turn < 5000; turn++) {
            run_and_count(pool, turn % MOST_TASKS);
        }
        p2_pool_destroy(pool);
    }
    run_and_count(NULL, 5);
}

typedef struct meeting {
    atomic_int arrived, met;
    int expected;
} meeting;

/* Succeeds only if all the tasks run at once. The helpers then linger, so the caller must wait. */
static void meet(void *context, size_t index, int worker) {
    (void)index;
    meeting *place = context;
    place->arrived++;
    for (int waited = 0; place->arrived < place->expected && waited < 20000; waited++) {
        usleep(1000);
    }
    usleep(worker > 0 ? 20000 : 0);
    place->met += place->arrived == place->expected;
}

static void sleeping_threads_wake(void **state) {
    (void)state;
    for (int size = 2; size <= 8; size *= 4) {
        p2_pool *pool = p2_pool_create(size);
        for (int turn = 0; turn < 3; turn++) {
            meeting place = {.expected = size};
            p2_pool_run(pool, (size_t)size, meet, &place);
            assert_int_equal(place.met, size);
            usleep(20000);
        }
        p2_pool_destroy(pool);
    }
}

static void the_tightest_cgroup_quota_counts(void **state) {
    (void)state;
    p2_test_write("unified", "0::/jobs/seven\n");
    assert_int_equal(p2_cgroup_processors("unified", "mount"), INT_MAX);
    p2_test_write("mount/jobs/seven/cpu.max", "max 100000\n");
    p2_test_write("mount/jobs/cpu.max", "250000 100000\n");
    p2_test_write("mount/cpu.max", "800000 100000\n");
    assert_int_equal(p2_cgroup_processors("unified", "mount"), 3);

    p2_test_write("split", "5:cpuset:/\n4:cpu,cpuacct:/box\n");
    p2_test_write("mount/cpu/cpu.cfs_quota_us", "-1\n");
    p2_test_write("mount/cpu/box/cpu.cfs_quota_us", "50000\n");
    p2_test_write("mount/cpu/box/cpu.cfs_period_us", "100000\n");
    assert_int_equal(p2_cgroup_processors("split", "mount"), 1);
    assert_int_equal(p2_cgroup_processors("absent", "mount"), INT_MAX);
    assert_in_range(p2_processor_count(), 1, sysconf(_SC_NPROCESSORS_ONLN));
}

int p2_test_pool(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_runs_once),
        cmocka_unit_test(runs_go_on_while_a_thread_is_lent),
        cmocka_unit_test(sleeping_threads_wake),
        p2_scratch_test(the_tightest_cgroup_quota_counts),
    };
    return cmocka_run_group_tests_name("pool", tests, NULL, NULL);
}
