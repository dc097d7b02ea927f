#include "rigid/direct/island.h"

typedef struct job {
    const p2_direct_islands *direct;
    p2_island_action *action;
    const void *context;
    size_t islands_per_task;
} job;

size_t p2_islands_with_rows(const p2_layout *layout, size_t rows) {
    const p2_direct_islands *direct = &layout->direct;
    const size_t usual_rows = 3; /* of a joint or a contact */
    size_t all = 1;
    for (size_t i = 0; i < direct->count; i++) {
        all +=
            usual_rows * (direct->all.items[i].joints.count + direct->all.items[i].contacts.count);
    }
    return 1 + rows * direct->count / all;
}

static void run_task(void *context, size_t index, int worker) {
    (void)worker;
    const job *work = context;
    size_t first = index * work->islands_per_task;
    for (size_t i = first; i < first + work->islands_per_task && i < work->direct->count; i++) {
        work->action(work->context, &work->direct->all.items[i]);
    }
}

void p2_each_direct_island(p2_layout *layout, p2_island_action *action, const void *context) {
    const size_t count = layout->direct.count;
    job work = {&layout->direct, action, context, count};
    size_t tasks = 1;
    if (layout->pool) {
        work.islands_per_task = p2_islands_with_rows(layout, P2_ROWS_PER_TASK);
        tasks = p2_round_up(count, work.islands_per_task) / work.islands_per_task;
    }
    if (tasks > 1) {
        p2_profile_mark(layout->profile, "solve border", false);
        p2_pool_run(layout->pool, tasks, run_task, &work);
    } else {
        run_task(&work, 0, 0);
    }
    p2_profile_mark(layout->profile, "solve directly", tasks > 1);
}
