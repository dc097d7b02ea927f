/* phys2d-sweep: runs a scene many times, to make a data set. */
#include <inttypes.h>
#include <string.h>

#include "base/input_file.h"
#include "base/profile.h"
#include "src/cli/diagnostics.h"
#include "src/cli/profile_report.h"
#include "src/cli/program.h"
#include "src/cli/progress.h"
#include "src/sweep/arguments.h"
#include "sweep/options_text.h"

enum {
    MOST_FAILURES_SHOWN = 5,
    MOST_PLACES_WARNED_OF = 5
};

typedef struct run_reporter {
    const p2_sweep_arguments *arguments;
    int64_t failure_count;
    p2_place warned[MOST_PLACES_WARNED_OF];
    size_t warned_count;
} run_reporter;

static void on_start(void *context, int64_t done_before, int64_t total) {
    (void)context;
    p2_progress_start("runs", done_before, total);
}

static void print_failure(const p2_sweep_arguments *arguments, p2_worker *worker) {
    p2_text command = {0};
    p2_text_add_shell_path(&command, arguments->scene_path);
    p2_add_run_options(&command, &worker->planned.overrides, arguments->run.limit_scale);
    p2_print_error("run %" PRId64 ": %s; to repeat it: phys2d-run %s", worker->planned.number,
                   p2_row_status_name(worker->status), p2_text_string(&command));
    p2_print_diagnostics(&worker->diagnostics);
    p2_text_free(&command);
}

static bool was_shown(const run_reporter *reporter, p2_place place) {
    for (size_t i = 0; i < reporter->warned_count; i++) {
        if (memcmp(&reporter->warned[i], &place, sizeof place) == 0) {
            return true;
        }
    }
    return false;
}

/* Notes where a run has warnings, and returns whether any of those places is new. */
static bool warns_anew(run_reporter *reporter, const p2_diagnostics *diagnostics) {
    size_t earlier = reporter->warned_count;
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        p2_place place = diagnostics->list.items[i].place;
        if (reporter->warned_count < MOST_PLACES_WARNED_OF && !was_shown(reporter, place)) {
            reporter->warned[reporter->warned_count++] = place;
        }
    }
    return reporter->warned_count > earlier;
}

/* A million runs may give the same message, so only the first few are printed. */
static void on_run(void *context, p2_worker *worker) {
    run_reporter *reporter = context;
    p2_progress_advance(1);
    if (worker->status == P2_ROW_REJECTED) {
        return;
    }
    if (worker->status == P2_ROW_OK) {
        if (warns_anew(reporter, &worker->diagnostics)) {
            p2_print_diagnostics(&worker->diagnostics);
        }
    } else if (++reporter->failure_count <= MOST_FAILURES_SHOWN) {
        print_failure(reporter->arguments, worker);
    } else if (reporter->failure_count == MOST_FAILURES_SHOWN + 1) {
        p2_print_warning("further failed runs are noted only in the manifest");
    }
}

/* This and print_line return false when memory ran out. */
static bool print_json(const p2_sweep_summary *summary, const p2_profile *profile,
                       const char *manifest, double seconds) {
    p2_text text = {0};
    p2_text_format(&text,
                   "{\"runs\": %" PRId64 ", \"done_before\": %" PRId64 ", \"done_now\": %" PRId64,
                   summary->total, summary->done_before, summary->done_now);
    for (p2_row_status status = P2_ROW_OK; status < P2_ROW_STATUS_COUNT; status++) {
        p2_text_format(&text, ", \"%s\": %" PRId64, p2_row_status_name(status),
                       summary->tally.by_status[status]);
    }
    p2_text_format(&text, ", \"doubtful\": %" PRId64, summary->tally.doubtful);
    p2_text_format(&text, ", \"seconds\": %.3f, \"manifest\": ", seconds);
    p2_text_add_json(&text, manifest);
    if (profile) {
        p2_add_profile_json(&text, profile);
    }
    p2_text_add(&text, "}\n");
    bool whole = !text.failed;
    p2_print_data(whole ? text.data : "");
    p2_text_free(&text);
    return whole;
}

static bool print_line(const p2_sweep_summary *summary, p2_shard shard, const p2_profile *profile,
                       const char *manifest, double seconds) {
    p2_text table = {0};
    if (profile) {
        p2_add_profile_table(&table, profile);
        p2_print_block(p2_text_string(&table));
    }
    p2_text text = {0};
    for (p2_row_status status = P2_ROW_OK; status < P2_ROW_STATUS_COUNT; status++) {
        if (summary->tally.by_status[status] > 0) {
            p2_text_format(&text, ", %" PRId64 " %s", summary->tally.by_status[status],
                           p2_row_status_name(status));
        }
    }
    if (summary->tally.doubtful > 0) {
        p2_text_format(&text, ", %" PRId64 " with doubts (see ", summary->tally.doubtful);
        p2_add_shard_path(&text, "", "messages", shard, ".csv)");
    }
    if (summary->done_before > 0) {
        p2_text_format(&text, " (%" PRId64 " done before)", summary->done_before);
    }
    p2_print_note("%s: %" PRId64 " run%s%s in %.2f s", manifest, summary->total,
                  summary->total == 1 ? "" : "s", p2_text_string(&text), seconds);
    bool whole = !table.failed && !text.failed;
    p2_text_free(&table);
    p2_text_free(&text);
    return whole;
}

static int conclude(const p2_sweep_arguments *arguments, const p2_sweep_summary *summary,
                    const p2_profile *profile, double seconds) {
    int64_t done = summary->done_before + summary->done_now;
    if (!arguments->merge && done < summary->total) {
        p2_print_warning("stopped after %" PRId64 " of %" PRId64
                         " runs; the same command carries on",
                         done, summary->total);
        return P2_EXIT_SIGNAL + p2_stop_signal();
    }
    p2_text manifest = {0};
    p2_add_manifest_path(&manifest, arguments->options.folder, arguments->options.shard, ".csv");
    bool told =
        !manifest.failed && (arguments->json ? print_json(summary, profile, manifest.data, seconds)
                                             : print_line(summary, arguments->options.shard,
                                                          profile, manifest.data, seconds));
    p2_text_free(&manifest);
    if (!told) {
        return p2_print_error("out of memory");
    }
    const int64_t *counts = summary->tally.by_status;
    bool doubted = arguments->options.strict && summary->tally.doubtful > 0;
    return counts[P2_ROW_OK] + counts[P2_ROW_REJECTED] == summary->total && !doubted
               ? P2_EXIT_SUCCESS
               : P2_EXIT_DIFFERENCE;
}

static int sweep(const p2_sweep_arguments *arguments, const p2_scene *scene) {
    run_reporter reporter = {.arguments = arguments};
    p2_sweep_options options = arguments->options;
    options.stop = p2_stop_flag();
    options.on_start = on_start;
    options.on_run = on_run;
    options.context = &reporter;
    p2_profile profile = {0};
    options.profile = arguments->profile && !arguments->merge ? &profile : NULL;

    double start = p2_seconds_now();
    p2_sweep_summary summary;
    p2_error error;
    bool ok = false;
    if (arguments->merge) {
        ok = p2_sweep_merge(options.folder, scene, &summary, &error);
    } else {
        p2_text checkpoint = {0};
        options.from = arguments->from_path ? &checkpoint : NULL;
        if (!options.from ||
            p2_read_file(arguments->from_path, SIZE_MAX / 2, &checkpoint, &error)) {
            p2_catch_signals();
            ok = p2_sweep_run(scene, &options, &summary, &error);
            p2_progress_finish();
        }
        p2_text_free(&checkpoint);
    }
    return ok ? conclude(arguments, &summary, options.profile, p2_seconds_now() - start)
              : p2_print_error("%s", error.message);
}

static int load_and_sweep(const p2_sweep_arguments *arguments) {
    if (!arguments->scene_path) {
        return sweep(arguments, NULL);
    }
    p2_diagnostics diagnostics = {0};
    p2_scene *scene = p2_run_flags_load(
        &arguments->run, (p2_scene_origin){.path = arguments->scene_path}, &diagnostics);
    p2_print_diagnostics(&diagnostics);
    int status = scene ? sweep(arguments, scene) : P2_EXIT_TROUBLE;
    p2_scene_free(scene);
    return status;
}

int main(int argc, char **argv) {
    p2_program_start("phys2d-sweep");
    p2_sweep_arguments arguments;
    int status = P2_EXIT_SUCCESS;
    if (p2_sweep_arguments_parse(&arguments, argc, argv, &status)) {
        status = load_and_sweep(&arguments);
    }
    p2_sweep_arguments_free(&arguments);
    return p2_program_finish(status);
}
