/* Reads any bytes as a sweep's table of cases, and plans its first runs. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sweep/plan.h"

enum {
    MOST_RUNS = 100
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void plan_runs(const char *path, const p2_scene *scene) {
    p2_plan plan;
    p2_planned_run run = {0};
    p2_error error;
    bool valid = p2_plan_open(&plan, &(p2_sweep_design){.cases_path = path}, scene, &error);
    for (int64_t number = 0; valid && number < plan.run_count && number < MOST_RUNS; number++) {
        if (!p2_plan_get(&plan, number, &run, &error)) {
            abort();
        }
    }
    p2_planned_run_free(&run);
    p2_plan_close(&plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char TEXT[] = "params: {a: 1, b: 2}";
    p2_diagnostics diagnostics = {0};
    p2_scene *scene =
        p2_scene_load_texts(&(p2_scene_file){"a", TEXT, strlen(TEXT)}, 1, 0, &diagnostics);
    int table = memfd_create("cases", 0);
    if (!scene || write(table, data, size) != (ssize_t)size) {
        abort();
    }
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", table);
    plan_runs(path, scene);
    close(table);
    p2_scene_free(scene);
    p2_diagnostics_free(&diagnostics);
    return 0;
}
