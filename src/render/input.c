#include "src/render/input.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input_file.h"
#include "base/output_file.h"
#include "base/path.h"
#include "log/import/overlay.h"
#include "log/import/table.h"
#include "log/p2log/chunk.h"
#include "scene/yaml_tree.h"
#include "sim/run.h"
#include "src/cli/diagnostics.h"
#include "src/cli/program.h"
#include "src/cli/progress.h"
#include "src/cli/run_status.h"

static int first_byte(const char *path) {
    if (strcmp(path, "-") == 0) {
        return ungetc(getc(stdin), stdin);
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        return EOF;
    }
    int byte = getc(file);
    (void)fclose(file);
    return byte;
}

static bool is_log(const char *path) {
    return p2_path_ends_with(path, ".p2log") || p2_path_ends_with(path, P2_PARTIAL_SUFFIX) ||
           first_byte(path) == P2_LOG_FIRST_BYTE;
}

static bool is_pipe(const char *path) {
    struct stat facts;
    return strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode);
}

static bool make_folder(p2_render_input *input, p2_error *error) {
    p2_catch_signals(); /* no sooner: until now there was nothing to remove, and a read may block */
    if (!p2_make_temporary_folder(&input->folder, error)) {
        return false;
    }
    p2_text_format(&input->log_path, "%s/run.p2log", input->folder.data);
    return !input->log_path.failed || p2_fail_memory(error);
}

static void show_progress(void *context, int64_t frame) {
    (void)context;
    p2_progress_set(frame);
}

/* Reads the file if there is no text. */
static int run_scene(const p2_scene_file *file, const char *log_path, const p2_run_flags *flags) {
    p2_diagnostics diagnostics = {0};
    p2_output_options output = {.path = log_path};
    p2_run_options options = p2_run_options_of(flags);
    options.output = &output;
    options.progress = show_progress;
    p2_scene_origin origin = file->text ? (p2_scene_origin){.files = file, .file_count = 1}
                                        : (p2_scene_origin){.path = file->name};
    p2_scene *scene = p2_run_flags_load(flags, origin, &diagnostics);
    p2_run *run = scene ? p2_run_create(scene, &options, &diagnostics) : NULL;
    int status = P2_EXIT_TROUBLE;
    if (run) {
        p2_progress_start("frames", 0, p2_run_instance(run)->frames);
        status = p2_run_exit_status(p2_run_finish(run)->status);
        p2_progress_finish();
    }
    p2_print_diagnostics(&diagnostics);
    p2_run_destroy(run);
    p2_scene_free(scene);
    return status;
}

/* A named pipe can be opened only once, so it is read whole. A log may be of any size. */
static bool read_pipe(const char *path, p2_text *contents, p2_error *error) {
    FILE *stream = p2_input_open(path, error);
    if (!stream) {
        return false;
    }
    bool holds_log = ungetc(getc(stream), stream) == P2_LOG_FIRST_BYTE;
    bool read =
        p2_read_stream(stream, path, holds_log ? SIZE_MAX / 2 : P2_MAX_FILE_SIZE, contents, error);
    p2_input_close(stream);
    return read;
}

static int make_log(p2_render_input *input, const char *path, const p2_run_flags *flags) {
    p2_error error;
    p2_text piped = {0};
    int status = P2_EXIT_SUCCESS;
    bool ok = (!is_pipe(path) || read_pipe(path, &piped, &error)) && make_folder(input, &error);
    input->is_scene = (unsigned char)*p2_text_string(&piped) != P2_LOG_FIRST_BYTE;
    if (ok && input->is_scene) {
        p2_scene_file file = {path, is_pipe(path) ? p2_text_string(&piped) : NULL, piped.length};
        status = run_scene(&file, input->log_path.data, flags);
    } else if (!ok || !p2_write_file(input->log_path.data, piped.data, piped.length, &error)) {
        status = p2_print_error("%s", error.message);
    }
    p2_text_free(&piped);
    return status;
}

int p2_render_input_open(p2_render_input *input, const char *path, const p2_run_flags *flags) {
    p2_error error;
    int status = P2_EXIT_SUCCESS;
    if (is_pipe(path) || !is_log(path)) {
        status = make_log(input, path, flags);
        path = p2_text_string(&input->log_path);
        if (p2_stop_signal() || !p2_path_exists(path)) {
            return status;
        }
    }
    input->reader = p2_log_open(path, &error);
    if (!input->reader) {
        return p2_print_error("%s", error.message);
    }
    const char *warning = p2_log_get_summary(input->reader)->warning;
    if (warning) {
        p2_print_warning("%s", warning);
    }
    return status;
}

int p2_render_input_open_table(p2_render_input *input, const char *path, const p2_word_list *maps,
                               p2_log_reader *run) {
    p2_error error;
    p2_text notes = {0};
    p2_table_options options = {maps->items, maps->count, .dt = p2_log_get_header(run)->dt};
    input->is_table = true;
    bool ok = p2_series_read_table(&input->table, path, &options, &notes, &error) &&
              make_folder(input, &error) &&
              p2_write_overlay(&input->table, run, input->log_path.data, &error) &&
              (input->reader = p2_log_open(input->log_path.data, &error));
    for (const char *line = p2_text_string(&notes); *line; line += strcspn(line, "\n") + 1) {
        p2_print_warning("%.*s", (int)strcspn(line, "\n"), line);
    }
    p2_text_free(&notes);
    return ok ? P2_EXIT_SUCCESS : p2_print_error("%s", error.message);
}

void p2_render_input_close(p2_render_input *input) {
    p2_series_set_free(&input->table);
    p2_log_close(input->reader);
    if (input->folder.data) {
        p2_output_remove_partial(p2_text_string(&input->log_path));
        unlink(p2_text_string(&input->log_path));
        rmdir(input->folder.data);
    }
    p2_text_free(&input->folder);
    p2_text_free(&input->log_path);
}
