#include "src/dump/export.h"

#include "base/arena.h"
#include "base/disk_space.h"
#include "base/name_table.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/processors.h"
#include "log/export/npy_sink.h"
#include "log/resampler.h"
#include "src/cli/program.h"
#include "src/cli/progress.h"
#include "src/cli/sweep_options.h"
#include "src/dump/frame_times.h"
#include "src/dump/run_arrays.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    /* Text is seldom more than so many times the size of its log. */
    MOST_TEXT_GROWTH = 100
};

typedef struct exporter {
    const p2_dump_arguments *arguments;
    p2_output_options output;
    p2_sink *sink;
    p2_npy_folder arrays;
    p2_log_reader *log; /* unless the input is a sweep */
    double log_size;    /* in bytes, of that or of the largest run that was surveyed */
    p2_delta_list deltas;
    p2_arena arena;
    bool *pattern_matched;
    bool measuring; /* in a pass that writes nothing */
    bool saw_frame, saw_sample, needs_samples;

    /* Of a sweep. */
    int64_t run;
    p2_run_tally tally;
    p2_word_list probe_names;
    p2_name_table known_probes;
} exporter;

/* ---- One log ---- */

static void note_matches(exporter *job, const p2_log_state *state, bool first) {
    const p2_log_tables *tables = first ? &state->all : &state->changed;
    const p2_word_list *patterns = &job->arguments->patterns;
    for (size_t k = 0; k < patterns->count; k++) {
        for (size_t i = 0; !job->pattern_matched[k] && i < tables->properties.count; i++) {
            job->pattern_matched[k] =
                p2_pattern_matches(patterns->items[k], tables->properties.items[i].name);
        }
    }
}

/* A frame between the steps still brings its definitions. */
static bool write_state(exporter *job, const p2_log_state *state, p2_frame_range range,
                        p2_error *error) {
    p2_log_state shown = *state;
    if ((state->frame - range.first) % range.step != 0) {
        shown.sampled = false;
        p2_log_drop_events(&shown);
    }
    job->saw_frame = true;
    job->saw_sample |= shown.sampled;
    if (!job->output.run) {
        p2_progress_set(state->frame);
    }
    return p2_stop_signal() ? p2_fail(error, "stopped by a signal")
                            : job->sink->write(job->sink, &shown, error);
}

static bool play(exporter *job, p2_log_reader *reader, p2_resampler *resampler,
                 p2_frame_range range, p2_error *error) {
    for (bool first = true;; first = false) {
        const p2_log_state *state = NULL;
        if (!(resampler ? p2_resampler_next(resampler, &state, error)
                        : p2_log_next(reader, &state, error))) {
            return false;
        }
        if (!state) {
            return true;
        }
        note_matches(job, state, first);
        if (!write_state(job, state, range, error)) {
            return false;
        }
        if (!resampler && state->frame == range.last) {
            return true;
        }
    }
}

static bool play_range(exporter *job, p2_log_reader *reader, p2_frame_range range,
                       p2_error *error) {
    const p2_dump_arguments *arguments = job->arguments;
    if (arguments->fps == 0 && !arguments->frame_times_path) {
        return p2_log_seek(reader, range.first, error) && play(job, reader, NULL, range, error);
    }
    p2_display_times times = {range.first, range.last, arguments->fps, job->deltas.items,
                              job->deltas.count};
    p2_resampler *resampler = p2_resampler_create(reader, &times, error);
    bool good = resampler && play(job, reader, resampler, range, error);
    p2_resampler_destroy(resampler);
    return good;
}

static int64_t frame_at(double time, const p2_log_reader *reader) {
    return (int64_t)fmin(round(time / p2_log_get_header(reader)->dt), P2_FRAME_BOUND);
}

static bool export_log(exporter *job, p2_log_reader *reader, p2_error *error) {
    const p2_log_summary *summary = p2_log_get_summary(reader);
    p2_frame_range range = job->arguments->frames;
    range.first = range.first_time > 0 ? frame_at(range.first_time, reader) : range.first;
    range.last = range.last_time > 0 ? frame_at(range.last_time, reader) : range.last;
    range.first += range.first < 0 ? summary->last_frame + 1 : 0;
    range.last += range.last < 0 ? summary->last_frame + 1 : 0;
    range.first = range.first < 0 ? 0 : range.first;
    if (summary->damaged && (!range.given || range.last > summary->last_frame)) {
        return p2_fail(error, "%s, with --frames", summary->warning);
    }
    if (summary->warning && !job->measuring) {
        p2_print_warning("%s", summary->warning);
    }
    bool overlaps = range.first <= range.last && range.first <= summary->last_frame &&
                    range.last >= summary->first_frame;
    if (!overlaps && range.given && !job->output.run) {
        return p2_fail(error,
                       "%s has none of those frames: it holds frames %" PRId64 " to %" PRId64,
                       p2_log_get_path(reader), summary->first_frame, summary->last_frame);
    }
    if (!job->output.run) {
        p2_progress_start("frames", range.first,
                          range.last < summary->last_frame ? range.last : summary->last_frame);
    }
    const p2_log_header *header = p2_log_get_header(reader);
    p2_table table = 0;
    if (!p2_find_table(header, job->output.table, &table, error)) {
        return false;
    }
    job->needs_samples = p2_table_is_sampled(p2_spec_of(header, table)) &&
                         p2_spec_of(header, table)->base != P2_TABLE_LOADS;
    return job->sink->begin(job->sink, header, error) &&
           (!overlaps || play_range(job, reader, range, error));
}

/* Closes the reader, which is NULL after an error. */
static bool export_opened(exporter *job, p2_log_reader *reader, p2_error *error) {
    bool good = reader && export_log(job, reader, error);
    p2_log_close(reader);
    return good;
}

static bool survey_file(exporter *job, const char *path, p2_error *error) {
    job->log = p2_spare_input(path, job->output.path, error) ? p2_log_open(path, error) : NULL;
    job->tally.logs = 1;
    job->log_size = job->log ? (double)p2_log_get_summary(job->log)->file_size : 0;
    return job->log != NULL;
}

/* ---- A sweep ---- */

static bool learn_probes(exporter *job, const p2_log_header *header) {
    for (size_t i = 0; i < header->probe_count; i++) {
        const char *name = header->probe_names[i];
        if (p2_name_table_find(&job->known_probes, name) == P2_NO_NAME) {
            name = p2_arena_string(&job->arena, name, strlen(name));
            if (!name || !p2_name_table_set(&job->known_probes, name, 0) ||
                !p2_array_push(&job->probe_names, name)) {
                return false;
            }
        }
    }
    return true;
}

/* Runs need not have the same probes, so the columns are known only once all have been seen. */
static bool survey_run(void *context, const p2_sweep_entry *entry, p2_error *error) {
    exporter *job = context;
    p2_tally_run(&job->tally, entry);
    bool has_probes = strcmp(job->output.table, "probes") == 0 ||
                      job->output.format == P2_FORMAT_NPZ || job->arguments->is_npy;
    if (!entry->path || (!has_probes && job->tally.logs > 1)) {
        return true;
    }
    p2_log_reader *reader = p2_stop_signal() ? NULL : p2_sweep_log_open(entry, error);
    bool good = reader && (learn_probes(job, p2_log_get_header(reader)) || p2_fail_memory(error));
    job->log_size = good ? fmax(job->log_size, (double)p2_log_get_summary(reader)->file_size) : 0;
    p2_log_close(reader);
    return good;
}

static bool export_run(void *context, const p2_sweep_entry *entry, p2_error *error) {
    exporter *job = context;
    job->run = entry->run;
    p2_progress_advance(entry->path != NULL);
    return !entry->path ||
           (p2_spare_input(entry->path, job->output.path, error) &&
            export_opened(job, p2_sweep_log_open(entry, error), error) &&
            (!job->arguments->is_npy || p2_add_run_arrays(&job->arrays, entry, error)));
}

static bool survey_sweep(exporter *job, const char *folder, p2_error *error) {
    if (!p2_spare_manifest(folder, job->output.path, error) ||
        !p2_visit_sweep_logs(folder, job->arguments->runs, survey_run, job, error) ||
        !p2_report_tally(&job->tally, folder, error)) {
        return false;
    }
    job->output.run = &job->run;
    job->output.probe_names = job->probe_names.items;
    job->output.probe_count = job->probe_names.count;
    return true;
}

/* ---- Either ---- */

static bool make_pass(exporter *job, const p2_output_options *output, p2_error *error) {
    const p2_dump_arguments *arguments = job->arguments;
    job->sink =
        arguments->is_npy ? p2_npy_sink_create(output, &job->arrays) : p2_sink_open(output, error);
    if (!job->sink) {
        return arguments->is_npy && p2_fail_memory(error);
    }
    if (!job->log) {
        p2_progress_start("runs", 0, job->tally.logs);
    }
    bool good = (job->log ? export_opened(job, p2_log_reopen(job->log, error), error)
                          : p2_visit_sweep_logs(arguments->input, arguments->runs, export_run, job,
                                                error)) &&
                job->sink->finish(job->sink, NULL, error);
    p2_progress_finish();
    p2_sink_destroy(job->sink);
    return good;
}

/* An npz checks its own size before it writes. The other formats are measured in a pass that writes
 * nothing; text skips that pass if it will surely fit. */
static bool make_room(exporter *job, p2_error *error) {
    const p2_output_options *output = &job->output;
    double bound = MOST_TEXT_GROWTH * job->log_size * (double)job->tally.logs;
    bool fits = output->max_size == 0 && bound < (double)p2_free_space(output->path);
    if (!job->arguments->is_npy && (output->format == P2_FORMAT_NPZ || fits)) {
        return true;
    }
    uint64_t size = 0;
    p2_output_options nowhere = *output;
    nowhere.path = "/dev/null";
    nowhere.final_size = &size;
    job->measuring = true;
    bool measured = make_pass(job, &nowhere, error);
    job->measuring = false;
    return measured &&
           (job->arguments->is_npy
                ? p2_npy_folder_start(&job->arrays, output->path, output->max_size, error)
                : p2_check_room(output->path, (double)size, output->max_size, error));
}

static void warn_of_empty_selections(const exporter *job) {
    const p2_dump_arguments *arguments = job->arguments;
    for (size_t i = 0; job->saw_frame && i < arguments->patterns.count; i++) {
        if (!job->pattern_matched[i]) {
            p2_print_warning("no body matches '%s'", arguments->patterns.items[i]);
        }
    }
    if (arguments->frames.given && job->needs_samples && !job->saw_sample) {
        p2_print_warning("none of those frames was kept; --info tells which were");
    }
}

bool p2_export(const p2_dump_arguments *arguments, p2_error *error) {
    exporter job = {.arguments = arguments, .output = arguments->output};
    job.output.table = job.output.table ? job.output.table : "bodies";
    job.output.single_thread = p2_processor_count() == 1;
    job.pattern_matched = p2_arena_new(&job.arena, bool, arguments->patterns.count + 1);
    const char *times = arguments->frame_times_path;
    bool good = (job.pattern_matched || p2_fail_memory(error)) &&
                (!times || (p2_spare_input(times, job.output.path, error) &&
                            p2_read_frame_times(times, &job.deltas, error))) &&
                (p2_is_folder(arguments->input) ? survey_sweep
                                                : survey_file)(&job, arguments->input, error) &&
                make_room(&job, error) && make_pass(&job, &job.output, error) &&
                (!arguments->is_npy || p2_npy_folder_commit(&job.arrays, error));
    if (good) {
        warn_of_empty_selections(&job);
    }
    p2_log_close(job.log);
    p2_npy_folder_free(&job.arrays);
    p2_array_free(&job.deltas);
    p2_array_free(&job.probe_names);
    p2_name_table_free(&job.known_probes);
    p2_arena_free(&job.arena);
    return good;
}
