#include "src/render/image_arrays.h"

#include <inttypes.h>
#include <string.h>

#include "render/arrays.h"
#include "src/cli/program.h"
#include "src/cli/progress.h"
#include "src/cli/sweep_options.h"
#include "src/render/plan.h"

static bool draw_surveyed(const char *input, const p2_log_list *logs, const p2_survey *survey,
                          const p2_render_options *options, p2_pool *pool, p2_error *error) {
    int64_t pictures = 0;
    size_t empty_count = 0;
    for (size_t i = 0; i < logs->count; i++) {
        pictures += survey->logs[i].picture_count;
        empty_count += survey->logs[i].picture_count == 0;
    }
    if (pictures == 0) {
        return p2_fail(error,
                       "%s keeps none of those frames; phys2d-dump --info tells which a log keeps",
                       input);
    }
    if (empty_count > 0) {
        p2_print_warning("runs that have none of those frames: %zu of them", empty_count);
    }
    if (survey->lacks_motion) {
        p2_print_warning("%s leaves out bodies or particles, which are not drawn; see `bodies` and "
                         "`tables` in the scene's `log`",
                         input);
    }
    p2_render_summary summary;
    p2_progress_start("pictures", 0, pictures);
    bool drawn = p2_render_arrays(logs, survey, options, pool, &summary, error);
    p2_progress_finish();
    if (drawn) {
        p2_print_note("%s: %" PRId64 " picture%s of %dx%d", options->path, pictures,
                      pictures == 1 ? "" : "s", summary.width, summary.height);
    }
    return drawn;
}

static int draw(const p2_render_arguments *arguments, const p2_log_list *logs,
                p2_render_options options) {
    p2_catch_signals();
    options.stop = p2_stop_flag();
    options.progress = p2_progress_set;
    p2_error error;
    p2_survey survey = {0};
    p2_pool *pool =
        p2_pool_create(arguments->run.threads ? arguments->run.threads : p2_processor_count());
    p2_progress_start("logs", 0, (int64_t)logs->count);
    bool good =
        (pool || p2_fail_memory(&error)) && p2_survey_logs(&survey, logs, &options, pool, &error);
    p2_progress_finish();
    good = good && draw_surveyed(arguments->input, logs, &survey, &options, pool, &error);
    p2_survey_free(&survey);
    p2_pool_destroy(pool);
    return good ? P2_EXIT_SUCCESS : p2_print_error("%s", error.message);
}

static p2_log_reader *reopen_log(const void *reader, size_t index, p2_render_options *options,
                                 p2_error *error) {
    (void)index, (void)options;
    return p2_log_reopen(reader, error);
}

int p2_write_arrays_of_log(const p2_render_arguments *arguments, const p2_log_reader *reader,
                           const p2_render_options *options) {
    return draw(arguments, &(p2_log_list){1, NULL, reopen_log, reader}, *options);
}

/* The runs that have logs. */
typedef struct sweep_logs {
    const p2_render_arguments *arguments;
    P2_ARRAY(int64_t) runs;
    P2_ARRAY(const char *) paths;
    p2_run_tally tally;
    p2_arena arena;
} sweep_logs;

static bool list_run(void *context, const p2_sweep_entry *entry, p2_error *error) {
    sweep_logs *sweep = context;
    p2_tally_run(&sweep->tally, entry);
    if (!entry->path) {
        return true;
    }
    if (!p2_spare_input(entry->path, sweep->arguments->options.path, error)) {
        return false;
    }
    const char *path = p2_arena_string(&sweep->arena, entry->path, strlen(entry->path));
    return (path && p2_array_push(&sweep->runs, entry->run) &&
            p2_array_push(&sweep->paths, path)) ||
           p2_fail_memory(error);
}

static p2_log_reader *open_run(const void *context, size_t index, p2_render_options *options,
                               p2_error *error) {
    const sweep_logs *sweep = context;
    p2_log_reader *reader = p2_sweep_log_open(
        &(p2_sweep_entry){.run = sweep->runs.items[index], .path = sweep->paths.items[index]},
        error);
    if (reader) {
        p2_plan_run(sweep->arguments, reader, options);
    }
    return reader;
}

int p2_write_arrays_of_sweep(const p2_render_arguments *arguments) {
    sweep_logs sweep = {.arguments = arguments};
    p2_error error;
    bool listed =
        p2_spare_manifest(arguments->input, arguments->options.path, &error) &&
        p2_visit_sweep_logs(arguments->input, arguments->runs, list_run, &sweep, &error) &&
        p2_report_tally(&sweep.tally, arguments->input, &error);
    const p2_log_list logs = {sweep.runs.count, sweep.runs.items, open_run, &sweep};
    int status =
        listed ? draw(arguments, &logs, arguments->options) : p2_print_error("%s", error.message);
    p2_array_free(&sweep.runs);
    p2_array_free(&sweep.paths);
    p2_arena_free(&sweep.arena);
    return status;
}
