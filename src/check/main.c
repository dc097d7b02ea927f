/* phys2d-check: runs scenes against their golden logs, or against themselves. */
#include <pthread.h>
#include <string.h>

#include "base/output_file.h"
#include "base/path.h"
#include "base/pool.h"
#include "src/check/convergence.h"
#include "src/check/determinism.h"
#include "src/check/golden.h"
#include "src/check/report.h"
#include "src/check/summary.h"
#include "src/cli/program.h"
#include "src/cli/progress.h"

typedef struct checker {
    const p2_check_arguments *arguments;
    p2_suite suite;
    int threads_each;
    bool has_many_scenes;   /* the operands are not one file */
    bool prints_as_it_goes; /* the text report goes to standard output as results come */

    pthread_mutex_t mutex; /* guards what follows, and every check's outcome */
    size_t next_to_start, next_to_print;
} checker;

static void check_scene(const checker *work, p2_check *check) {
    const p2_run_flags *flags = &work->arguments->run;
    p2_diagnostics diagnostics = {0};
    p2_scene *scene =
        p2_run_flags_load(flags, (p2_scene_origin){.path = check->scene_path}, &diagnostics);
    p2_check_setup setup = {work->arguments, scene, .options = p2_run_options_of(flags)};
    setup.options.threads = work->threads_each;
    setup.options.overrides.variant = check->variant;
    if (scene && work->arguments->convergence) {
        p2_check_convergence(check, &setup);
    } else if (scene) {
        (work->arguments->determinism ? p2_check_determinism : p2_check_golden)(check, &setup);
    } else {
        p2_check_fail_run(check, P2_RUN_INVALID, &diagnostics);
    }
    p2_scene_free(scene);
    p2_diagnostics_free(&diagnostics);
}

static p2_check perform(const checker *work, p2_check check) {
    double start = p2_seconds_now();
    if (check.scene_path) {
        check_scene(work, &check);
    } else {
        p2_check_orphan(&check, work->arguments->orphans);
    }
    check.seconds = p2_seconds_now() - start;
    return check;
}

static bool is_listed(const checker *work, const p2_check *check) {
    if (work->arguments->summary) {
        return check->outcome > P2_OUTCOME_PASSED && !check->difference.cause;
    }
    return check->outcome >= (p2_is_quiet() ? P2_OUTCOME_ORPHANED : P2_OUTCOME_PASSED);
}

static void add_ending(const checker *work, p2_text *text) {
    bool summary = work->arguments->summary;
    if (!p2_is_quiet()) {
        p2_report_totals(&work->suite, text);
    }
    if (summary || (work->has_many_scenes && p2_suite_meets_new_revision(&work->suite))) {
        p2_report_summary(&work->suite, work->arguments, text);
    }
}

/* Results are printed in the suite's order, whichever comes first. */
static void print_results(checker *work, bool to_the_end) {
    p2_text text = {0};
    for (; work->prints_as_it_goes && work->next_to_print < work->next_to_start;
         work->next_to_print++) {
        const p2_check *check = &work->suite.checks.items[work->next_to_print];
        if (check->outcome == P2_OUTCOME_NONE && !to_the_end) {
            break;
        }
        if (is_listed(work, check)) {
            /* A new revision fails many scenes at once, which the summary then ranks. */
            bool is_brief = work->arguments->summary ||
                            (check->difference.by_revision && work->has_many_scenes);
            p2_report_check(check, stdout, !is_brief || check->outcome > P2_OUTCOME_FAILED, &text);
        }
    }
    if (work->prints_as_it_goes && to_the_end) {
        add_ending(work, &text);
    }
    if (text.length > 0) {
        p2_print_data(text.data);
    }
    p2_text_free(&text);
}

static void take_checks(void *context, size_t index, int thread) {
    (void)index, (void)thread;
    checker *work = context;
    pthread_mutex_lock(&work->mutex);
    while (work->next_to_start < work->suite.checks.count && !p2_stop_signal()) {
        p2_check *check = &work->suite.checks.items[work->next_to_start++];
        pthread_mutex_unlock(&work->mutex);
        p2_check done = perform(work, *check);
        pthread_mutex_lock(&work->mutex);
        *check = done;
        p2_progress_advance(1);
        print_results(work, false);
    }
    pthread_mutex_unlock(&work->mutex);
}

static bool perform_all(checker *work, p2_error *error) {
    size_t count = work->suite.checks.count;
    int threads =
        work->arguments->run.threads > 0 ? work->arguments->run.threads : p2_processor_count();
    int at_once = count < (size_t)threads ? (int)count : threads;
    work->threads_each = threads / at_once;
    p2_pool *pool = p2_pool_create(at_once);
    if (!pool) {
        return p2_fail_memory(error);
    }
    p2_catch_signals();
    p2_progress_start("scenes", 0, (int64_t)count);
    p2_pool_run(pool, (size_t)at_once, take_checks, work);
    p2_progress_finish();
    p2_pool_destroy(pool);
    print_results(work, true);
    return true;
}

static bool open_report(const checker *work, const char *path, p2_output_file *file,
                        p2_error *error) {
    for (size_t i = 0; i < work->suite.checks.count; i++) {
        const p2_check *check = &work->suite.checks.items[i];
        if (p2_same_file(path, check->golden_path) ||
            (check->scene_path && p2_same_file(path, check->scene_path))) {
            return p2_fail(error, "the report would replace %s, which is being checked", path);
        }
    }
    return p2_output_open(file, path, error);
}

static bool write_report(const checker *work, p2_output_file *file, p2_error *error) {
    p2_text text = {0};
    p2_report_suite(&work->suite, work->arguments, &text);
    bool written = text.failed ? p2_fail_memory(error)
                               : p2_output_write(file, text.data, text.length, error) &&
                                     p2_output_commit(file, error);
    p2_text_free(&text);
    return written;
}

static int exit_status_of(const p2_suite *suite) {
    static const int STATUSES[P2_OUTCOME_COUNT] = {[P2_OUTCOME_FAILED] = P2_EXIT_DIFFERENCE,
                                                   [P2_OUTCOME_ERROR] = P2_EXIT_TROUBLE,
                                                   [P2_OUTCOME_NONFINITE] = P2_EXIT_NONFINITE};
    p2_outcome worst = P2_OUTCOME_NONE;
    for (size_t i = 0; i < suite->checks.count; i++) {
        worst = suite->checks.items[i].outcome > worst ? suite->checks.items[i].outcome : worst;
    }
    return STATUSES[worst];
}

static int check_all(const p2_check_arguments *arguments) {
    const char *path = arguments->report_path ? arguments->report_path : "-";
    bool to_file = strcmp(path, "-") != 0;
    bool has_report = to_file || arguments->format != P2_REPORT_TEXT;
    checker work = {.arguments = arguments,
                    .has_many_scenes = arguments->operands.count != 1 ||
                                       p2_is_folder(arguments->operands.items[0]),
                    .prints_as_it_goes = to_file || !has_report,
                    .mutex = PTHREAD_MUTEX_INITIALIZER};
    p2_output_file report = {0};
    p2_error error;
    bool ok = p2_suite_find(&work.suite, arguments, &error) &&
              (!has_report || open_report(&work, path, &report, &error)) &&
              perform_all(&work, &error) && (!has_report || write_report(&work, &report, &error));
    int status = ok ? exit_status_of(&work.suite) : p2_print_error("%s", error.message);
    p2_output_discard(&report);
    p2_suite_free(&work.suite);
    pthread_mutex_destroy(&work.mutex);
    return status;
}

int main(int argc, char **argv) {
    p2_program_start("phys2d-check");
    p2_check_arguments arguments;
    int status = P2_EXIT_SUCCESS;
    if (p2_check_arguments_parse(&arguments, argc, argv, &status)) {
        status = check_all(&arguments);
    }
    p2_check_arguments_free(&arguments);
    return p2_program_finish(status);
}
