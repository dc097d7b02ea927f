#include "sweep/worker.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/number_text.h"
#include "base/output_file.h"
#include "base/path.h"
#include "sweep/messages.h"

static bool prepare_path(p2_worker *worker, p2_error *error) {
    p2_text *path = &worker->path;
    p2_set_run_path(path, worker->files, worker->planned.number);
    p2_text_truncate(&worker->name, 0);
    p2_add_run_name(&worker->name, worker->files, worker->planned.number);
    if (path->failed || worker->name.failed) {
        return p2_fail_memory(error);
    }
    char *slash = strrchr(path->data, '/');
    *slash = '\0';
    bool made = p2_is_folder(path->data) || p2_make_folder(path->data, error);
    *slash = '/';
    return made;
}

static void add_real(p2_text *row, const char *column, double value) {
    char number[P2_NUMBER_CAPACITY];
    p2_format_double(number, value);
    p2_row_add_number(row, column, number);
}

static void add_whole(p2_text *row, const char *column, bool known, uint64_t value) {
    char number[P2_NUMBER_CAPACITY] = "";
    if (known) {
        p2_format_unsigned(number, value);
    }
    p2_row_add_number(row, column, number);
}

/* Where the params could not be evaluated, only those that were set to a plain number are
 * known. */
static void add_unevaluated_params(p2_worker *worker) {
    const p2_overrides *overrides = &worker->planned.overrides;
    for (size_t i = 0; i < p2_scene_param_count(worker->scene); i++) {
        const char *name = p2_scene_param_name(worker->scene, i);
        const char *setting = "";
        for (size_t j = 0; j < overrides->param_count; j++) {
            setting =
                strcmp(overrides->params[j].name, name) == 0 ? overrides->params[j].value : setting;
        }
        double value = 0;
        if (p2_parse_double(setting, &value)) {
            add_real(&worker->row, name, value);
        } else {
            p2_row_add_number(&worker->row, name, "");
        }
    }
}

static void add_seed(p2_worker *worker, const p2_instance *instance) {
    const p2_overrides *overrides = &worker->planned.overrides;
    uint64_t seed = instance ? instance->seed : overrides->seed;
    p2_diagnostics repeated = {0};
    bool known =
        instance || overrides->has_seed || p2_find_seed(worker->scene, overrides, &seed, &repeated);
    worker->row.failed |= repeated.out_of_memory;
    p2_diagnostics_free(&repeated);
    add_whole(&worker->row, "seed", known, seed);
}

static void add_file(p2_worker *worker, bool may_exist) {
    struct stat status = {0};
    bool exists =
        may_exist && (stat(worker->path.data, &status) == 0 || worker->status == P2_ROW_OK);
    worker->file_size = (uint64_t)status.st_size;
    p2_row_add_text(&worker->row, "file", exists ? worker->name.data : "");
    p2_format format = worker->files->format;
    if (exists && format != P2_FORMAT_P2LOG && format != P2_FORMAT_NPZ) {
        add_whole(&worker->row, P2_SIZE_COLUMN, true, worker->file_size);
    }
}

static void add_messages(p2_worker *worker, const p2_run_summary *summary) {
    for (size_t i = 0; summary && i < summary->doubt_count; i++) {
        p2_row_add_message(&worker->row, p2_doubt_names[summary->doubts[i].kind],
                           summary->doubts[i].message);
    }
    for (size_t i = 0; i < worker->diagnostics.list.count; i++) {
        const p2_diagnostic *diagnostic = &worker->diagnostics.list.items[i];
        if (diagnostic->severity == P2_SEVERITY_ERROR && worker->status != P2_ROW_REJECTED) {
            p2_row_add_message(&worker->row, P2_ERROR_KIND, diagnostic->message);
        }
    }
}

/* The summary is NULL if the run could not start, and the instance may then be too. */
static void make_row(p2_worker *worker, const p2_instance *instance,
                     const p2_run_summary *summary) {
    p2_text *row = &worker->row;
    p2_text_truncate(row, 0);
    add_whole(row, "run", true, (uint64_t)worker->planned.number);
    add_seed(worker, instance);
    for (size_t i = 0; instance && i < instance->params.count; i++) {
        add_real(row, instance->params.items[i].name, instance->params.items[i].value);
    }
    if (!instance) {
        add_unevaluated_params(worker);
    }
    p2_row_add_text(row, "status", p2_row_status_name(worker->status));
    p2_row_add_text(row, "stop_reason", summary ? summary->stop_reason : "error");
    add_whole(row, "frames", true, summary && summary->frames > 0 ? (uint64_t)summary->frames : 0);

    char hash[P2_NUMBER_CAPACITY] = "";
    if (summary && worker->status <= P2_ROW_EXPECT_FAILED) {
        (void)snprintf(hash, sizeof hash, "%016" PRIx64, summary->hash);
    }
    p2_row_add_number(row, "hash", hash);
    add_file(worker, summary && worker->options.output);
    for (size_t i = 0; summary && instance && i < instance->probes.count; i++) {
        add_real(row, instance->probes.items[i].name, instance->probes.items[i].value);
    }
    add_messages(worker, summary);
}

/* An error with no place in the scene is the system's, such as a full disk. */
static const char *find_system_error(const p2_diagnostics *diagnostics) {
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        const p2_diagnostic *diagnostic = &diagnostics->list.items[i];
        if (diagnostic->severity == P2_SEVERITY_ERROR && diagnostic->place.line == 0) {
            return diagnostic->message;
        }
    }
    return NULL;
}

static bool fail_system(const p2_worker *worker, p2_error *error) {
    const char *fault = find_system_error(&worker->diagnostics);
    return p2_fail(error, "run %" PRId64 ": %s", worker->planned.number,
                   fault ? fault : "out of memory");
}

static bool record_invalid_start(p2_worker *worker, p2_error *error) {
    p2_diagnostics repeated = {0};
    p2_instance *instance =
        p2_instance_create(worker->scene, &worker->planned.overrides, &repeated);
    bool is_system_error = repeated.out_of_memory || ((instance || worker->options.branches) &&
                                                      find_system_error(&worker->diagnostics));
    if (!instance) {
        p2_diagnostics_free(&repeated);
        instance =
            p2_instance_create_settings(worker->scene, &worker->planned.overrides, &repeated);
    }
    is_system_error |= worker->diagnostics.out_of_memory || repeated.out_of_memory;
    worker->status = P2_ROW_INVALID;
    make_row(worker, instance, NULL);
    p2_instance_free(instance);
    p2_diagnostics_free(&repeated);
    return !is_system_error || fail_system(worker, error);
}

static bool complete_run(p2_worker *worker, p2_run *run, p2_error *error) {
    static const p2_row_status ROW_STATUS[] = {[P2_RUN_OK] = P2_ROW_OK,
                                               [P2_RUN_EXPECT_FAILED] = P2_ROW_EXPECT_FAILED,
                                               [P2_RUN_NONFINITE] = P2_ROW_NONFINITE,
                                               [P2_RUN_REJECTED] = P2_ROW_REJECTED,
                                               [P2_RUN_INVALID] = P2_ROW_INVALID};
    /* Finishing would give a shortened run the name of a whole one. */
    worker->interrupted = worker->options.stop && *worker->options.stop;
    if (worker->interrupted) {
        return true;
    }
    const p2_run_summary *summary = p2_run_finish(run);
    if (summary->status == P2_RUN_FAILED || summary->status == P2_RUN_INTERRUPTED) {
        return fail_system(worker, error);
    }
    worker->status = ROW_STATUS[summary->status];
    make_row(worker, p2_run_instance(run), summary);
    return true;
}

static bool begin_run(p2_worker *worker, p2_error *error) {
    p2_diagnostics_free(&worker->diagnostics);
    p2_run_options options = worker->options;
    options.overrides = worker->planned.overrides;
    if (options.output) {
        if (!prepare_path(worker, error)) {
            return false;
        }
        worker->output = *options.output;
        worker->output.path = worker->path.data;
        options.output = &worker->output;
    }
    worker->run = p2_run_create(worker->scene, &options, &worker->diagnostics);
    return true;
}

bool p2_worker_proceed(p2_worker *worker, p2_error *error) {
    if (!worker->run && !begin_run(worker, error)) {
        return false;
    }
    if (worker->run && p2_run_proceed(worker->run, INT64_MAX)) {
        return true;
    }
    bool ok = worker->run ? complete_run(worker, worker->run, error)
                          : record_invalid_start(worker, error);
    p2_run_destroy(worker->run);
    worker->run = NULL;
    if (worker->options.output && (!ok || worker->interrupted || worker->status != P2_ROW_OK)) {
        p2_output_remove_partial(worker->path.data);
    }
    return ok;
}

void p2_worker_free(p2_worker *worker) {
    p2_planned_run_free(&worker->planned);
    p2_diagnostics_free(&worker->diagnostics);
    p2_text_free(&worker->row);
    p2_text_free(&worker->path);
    p2_text_free(&worker->name);
}
