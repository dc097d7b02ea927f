#include "sweep/sweep.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/resource.h>

#include "base/disk_space.h"
#include "base/hash.h"
#include "base/pool.h"
#include "sweep/ledger.h"
#include "sweep/options_text.h"

enum {
    LEAST_FORECAST_RUNS = 8 /* that are needed to forecast the sweep's size */
};

/* A pack that has runs still to be done. */
typedef struct open_pack {
    int64_t number, missing_count;
} open_pack;

typedef struct sweep {
    const p2_scene *scene;
    const p2_sweep_options *options;
    p2_run_options run_options;
    p2_run_files files;
    size_t workers_per_thread; /* whose runs share steps */

    pthread_mutex_t mutex; /* guards all that follows */
    p2_plan plan;
    p2_ledger ledger;
    p2_sweep_summary *summary;
    int64_t next_run;
    P2_ARRAY(open_pack) open_packs;
    uint64_t bytes_written;
    bool failed;
    p2_error *error; /* the first */
} sweep;

static bool is_stopped(const sweep *work) {
    return work->options->stop && *work->options->stop;
}

static bool claim_folder(const sweep *work) {
    const p2_sweep_options *options = work->options;
    p2_text text = {0};
    p2_add_scene_line(&text, p2_scene_hash(work->scene));
    p2_text_format(&text, "physics revision: %d\noptions:", P2_PHYSICS_REVISION);
    p2_add_run_options(&text, &options->design.overrides, 0);
    if (options->from) {
        p2_text_format(&text, " (checkpoint %016" PRIx64 ")",
                       p2_hash_bytes(0, options->from->data, options->from->length));
    }
    const p2_output_options *output = options->output;
    p2_text_format(&text, "\nformat: %s", output ? p2_format_name(output->format) : "none");
    if (output && output->format != P2_FORMAT_P2LOG && output->format != P2_FORMAT_NPZ) {
        p2_text_format(&text, " of %s", output->table ? output->table : "bodies");
    }
    p2_text_add(&text, output && output->with_static ? " with static bodies\n" : "\n");
    p2_plan_describe(&work->plan, &text);
    bool claimed = text.failed ? p2_fail_memory(work->error)
                               : p2_folder_claim(options->folder, text.data, options->runs_per_file,
                                                 work->error);
    p2_text_free(&text);
    return claimed;
}

static bool open_ledger(sweep *work) {
    const p2_sweep_options *options = work->options;
    work->files = (p2_run_files){options->folder, options->output ? options->output->format : 0,
                                 work->plan.run_count, options->runs_per_file};
    if (!p2_ledger_open(&work->ledger, &work->files, options->shard, work->error)) {
        return false;
    }
    p2_shard shard = work->ledger.journal.shard;
    work->next_run = p2_shard_first(shard);
    work->summary->total = p2_shard_rank(shard, work->plan.run_count);
    work->summary->done_before = work->ledger.done_count;
    return true;
}

static bool take_next_run(sweep *work, p2_worker *worker) {
    while (!work->failed && !is_stopped(work) && work->next_run < work->plan.run_count) {
        int64_t run = work->next_run;
        work->next_run = p2_shard_next(work->ledger.journal.shard, run);
        bool done = false;
        work->failed = work->summary->done_before > 0 &&
                       !p2_ledger_is_done(&work->ledger, run, &done, work->error);
        if (!work->failed && !done) {
            work->failed = !p2_plan_get(&work->plan, run, &worker->planned, work->error);
            return !work->failed;
        }
    }
    return false;
}

/* Forecasts by the mean size so far. The free disk is read only when the count of runs is a power
 * of two. --max-size replaces that limit, since the first runs of a grid may be its largest. */
static bool check_forecast(const sweep *work) {
    const p2_sweep_summary *summary = work->summary;
    int64_t count = summary->done_now;
    int64_t left = summary->total - summary->done_before - count;
    uint64_t max_size = work->options->max_size;
    bool is_due = max_size > 0 ? work->bytes_written > max_size || count >= LEAST_FORECAST_RUNS
                               : count >= LEAST_FORECAST_RUNS && (count & (count - 1)) == 0;
    if (!is_due || left == 0) {
        return true;
    }
    double mean = (double)work->bytes_written / (double)count;
    double size = mean * (double)(max_size > 0 ? summary->total : left);
    double room = (double)(max_size > 0 ? max_size : p2_free_space(work->files.folder));
    return size <= room ||
           p2_fail(work->error,
                   max_size > 0 ? "%s would take about %s, at %s a run, but --max-size is %s"
                                : "%s would take about %s more, at %s a run, but its disk has only "
                                  "%s free; if later runs are smaller, give a larger --max-size",
                   work->files.folder, p2_spell_size(size).text, p2_spell_size(mean).text,
                   p2_spell_size(room).text);
}

/* Sets `complete` if the run that has just been recorded was the last that its pack lacked. */
static bool count_for_pack(sweep *work, int64_t pack, p2_run_pack_state *state, bool *complete) {
    size_t place = 0;
    while (place < work->open_packs.count && work->open_packs.items[place].number != pack) {
        place++;
    }
    if (place < work->open_packs.count) {
        if (--work->open_packs.items[place].missing_count > 0) {
            return true;
        }
        work->open_packs.items[place] = work->open_packs.items[--work->open_packs.count];
    }
    if (!p2_ledger_survey_pack(&work->ledger, pack, state, work->error)) {
        return false;
    }
    *complete = state->missing_count == 0;
    return *complete || p2_array_push(&work->open_packs, (open_pack){pack, state->missing_count}) ||
           p2_fail_memory(work->error);
}

/* The other threads go on with their runs while this one copies. */
static bool pack_if_complete(sweep *work, int64_t run) {
    int64_t pack = run / work->files.runs_per_file;
    p2_run_pack_state state = {0};
    bool complete = false;
    bool good = count_for_pack(work, pack, &state, &complete);
    if (good && complete) {
        pthread_mutex_unlock(&work->mutex);
        p2_error error;
        good = p2_run_pack_write(&work->files, pack, state.has_file.items, &error);
        pthread_mutex_lock(&work->mutex);
        if (!good && !work->failed) {
            *work->error = error;
        }
    }
    p2_array_free(&state.has_file);
    return good;
}

static bool record_run(sweep *work, p2_worker *worker) {
    if (!p2_ledger_add(&work->ledger, worker->planned.number, &worker->row, work->error)) {
        return false;
    }
    work->summary->done_now++;
    if (work->options->on_run) {
        work->options->on_run(work->options->context, worker);
    }
    work->bytes_written += worker->file_size;
    return check_forecast(work) &&
           (work->files.runs_per_file == 0 || pack_if_complete(work, worker->planned.number));
}

/* Does one run after another, until one waits to share a step or none is left. Returns false if
 * none is. */
static bool keep_busy(sweep *work, p2_worker *worker) {
    bool goes_on = true;
    if (!worker->run) {
        pthread_mutex_lock(&work->mutex);
        goes_on = take_next_run(work, worker);
        pthread_mutex_unlock(&work->mutex);
    }
    while (goes_on) {
        p2_error error;
        bool ok = p2_worker_proceed(worker, &error);
        if (worker->run) {
            return true;
        }
        pthread_mutex_lock(&work->mutex);
        if (!work->failed && !worker->interrupted) {
            ok = ok ? record_run(work, worker) : p2_fail(work->error, "%s", error.message);
            work->failed |= !ok;
        }
        goes_on = take_next_run(work, worker);
        pthread_mutex_unlock(&work->mutex);
    }
    return false;
}

/* A further worker is used only while all before it wait, so worlds with nothing to share run one
 * at a time. */
static void do_runs(void *context, size_t index, int thread) {
    (void)index, (void)thread;
    sweep *work = context;
    p2_profile profile = {0};
    p2_worker workers[P2_MOST_RUNS_TOGETHER];
    for (size_t i = 0; i < work->workers_per_thread; i++) {
        workers[i] =
            (p2_worker){.scene = work->scene, .files = &work->files, .options = work->run_options};
        workers[i].options.profile = work->options->profile ? &profile : NULL;
    }
    bool runs_are_left = true;
    for (size_t count = 1; count > 0;) {
        p2_run *waiting[P2_MOST_RUNS_TOGETHER];
        count = 0;
        for (size_t i = 0; i < work->workers_per_thread; i++) {
            if (workers[i].run || runs_are_left) {
                runs_are_left &= keep_busy(work, &workers[i]);
            }
            waiting[count] = workers[i].run;
            count += workers[i].run != NULL;
        }
        p2_runs_share_step(waiting, count);
    }
    pthread_mutex_lock(&work->mutex);
    if (work->options->profile) {
        p2_profile_merge(work->options->profile, &profile);
    }
    pthread_mutex_unlock(&work->mutex);
    for (size_t i = 0; i < work->workers_per_thread; i++) {
        p2_worker_free(&workers[i]);
    }
}

/* No thread takes more than its share of the runs, or of the files that a process may have open. */
static size_t count_workers(const sweep *work, int64_t missing, int thread_count) {
    const rlim_t files_per_run = 4;
    size_t count = P2_MOST_RUNS_TOGETHER;
    size_t share = (size_t)((missing + thread_count - 1) / thread_count);
    count = share < count ? share : count;
    struct rlimit files;
    if (work->options->output && getrlimit(RLIMIT_NOFILE, &files) == 0) {
        rlim_t most = files.rlim_cur / files_per_run / (rlim_t)thread_count;
        count = most < count ? (size_t)most : count;
    }
    return count > 0 ? count : 1;
}

static bool do_missing_runs(sweep *work) {
    const p2_sweep_options *options = work->options;
    int64_t missing = work->summary->total - work->summary->done_before;
    if (options->on_start) {
        options->on_start(options->context, work->summary->done_before, work->summary->total);
    }
    if (missing == 0) {
        return true;
    }
    /* With fewer runs than threads, the runs share out the rest. */
    int threads = options->threads > 0 ? options->threads : p2_processor_count();
    int world_count = missing < threads ? (int)missing : threads;
    p2_output_options output = options->output ? *options->output : (p2_output_options){0};
    output.single_thread = threads / world_count == 1;
    work->run_options = (p2_run_options){.threads = threads / world_count,
                                         .has_simd = true,
                                         .simd = options->simd,
                                         .strict = options->strict,
                                         .output = options->output ? &output : NULL,
                                         .stop = options->stop};
    if (options->from) {
        work->run_options.branches = true;
        work->run_options.resume = p2_text_string(options->from);
        work->run_options.resume_size = options->from->length;
        work->run_options.resume_name = options->design.overrides.from;
    }
    work->workers_per_thread = count_workers(work, missing, world_count);
    p2_pool *pool = p2_pool_create(world_count);
    if (!pool) {
        return p2_fail_memory(work->error);
    }
    p2_pool_run(pool, (size_t)world_count, do_runs, work);
    p2_pool_destroy(pool);
    work->run_options.output = NULL;
    return !work->failed;
}

bool p2_sweep_run(const p2_scene *scene, const p2_sweep_options *options, p2_sweep_summary *summary,
                  p2_error *error) {
    *summary = (p2_sweep_summary){0};
    sweep work = {.scene = scene,
                  .options = options,
                  .mutex = PTHREAD_MUTEX_INITIALIZER,
                  .summary = summary,
                  .error = error};
    bool ok = p2_plan_open(&work.plan, &options->design, scene, error) && claim_folder(&work) &&
              open_ledger(&work) && do_missing_runs(&work);
    bool complete = summary->done_before + summary->done_now == summary->total;
    ok = ok && p2_ledger_write_manifest(&work.ledger, complete, &summary->tally, error);
    p2_ledger_close(&work.ledger);
    p2_array_free(&work.open_packs);
    p2_plan_close(&work.plan);
    pthread_mutex_destroy(&work.mutex);
    return ok;
}
