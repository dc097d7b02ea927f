/* Writes a log as tables, as image arrays or as a player. */
#include <string.h>

#include "base/path.h"
#include "render/arrays.h"
#include "render/render.h"
#include "src/cli/sweep_options.h"
#include "src/library/logs.h"

typedef struct request {
    const char *table;
    p2_word_list layers;
    p2_render_options render;
} request;

#define FIELD(name) offsetof(request, name)

static const p2_option TABLE_OPTIONS[] = {{"table", .read = p2_option_text, .offset = FIELD(table)},
                                          {0}};

static const p2_option IMAGE_OPTIONS[] = {
    {"layer", .read = p2_option_list, .offset = FIELD(layers)},
    {"width", .read = p2_option_int, .offset = FIELD(render.width), .low = 1,
     .high = P2_LARGEST_PICTURE_SIDE},
    {"height", .read = p2_option_int, .offset = FIELD(render.height), .low = 1,
     .high = P2_LARGEST_PICTURE_SIDE},
    {"step", .read = p2_option_int64, .offset = FIELD(render.frame_step), .low = 1,
     .high = INT32_MAX},
    {"line-width", .read = p2_option_positive, .offset = FIELD(render.flat_style.line_width),
     .high = P2_LARGEST_PICTURE_SIDE},
    {"particle-scale", .read = p2_option_positive,
     .offset = FIELD(render.flat_style.particle_scale), .high = 100},
    {0}};

static const p2_option NO_OPTIONS[] = {{0}};

static bool take_option(request *self, const p2_option *known, const char *word) {
    size_t length = strcspn(word, "=");
    for (; word[length] && known->name; known++) {
        if (strlen(known->name) == length && strncmp(known->name, word, length) == 0) {
            p2_error error;
            return known->read(known, word + length + 1, (char *)self + known->offset, &error) ||
                   p2_refuse("cannot use %s: %s", word, error.message);
        }
    }
    return p2_refuse("'%s' is not an option for this kind of output", word);
}

static bool has_layer(const char *const *options) {
    while (options && *options && strncmp(*options, "layer=", strlen("layer=")) != 0) {
        options++;
    }
    return options && *options;
}

static bool write_tables(const request *self, p2_log_reader *reader, p2_error *error) {
    p2_output_options options = {
        .path = self->render.path, .table = self->table, .single_thread = true};
    p2_sink *sink = p2_format_from_path(options.path, &options.format, error)
                        ? p2_sink_open(&options, error)
                        : NULL;
    bool ok = sink && p2_log_feed(reader, sink, error);
    p2_sink_destroy(sink);
    return ok;
}

static bool write_player(const request *self, p2_log_reader *reader, p2_error *error) {
    const p2_render_logs logs = {
        .readers = {reader}, .names = {p2_path_name(p2_log_get_path(reader))}, .count = 1};
    p2_render_options options = self->render;
    options.medium = P2_MEDIUM_HTML;
    options.liquid_style = P2_USUAL_LIQUID_STYLE;
    options.max_size = P2_USUAL_PLAYER_SIZE;
    p2_render_summary summary;
    return p2_render(&logs, &options, &summary, error);
}

static p2_log_reader *open_again(const void *reader, size_t index, p2_render_options *options,
                                 p2_error *error) {
    (void)index, (void)options;
    return p2_log_reopen(reader, error);
}

static bool find_layers(const p2_word_list *names, p2_layer *layers, p2_error *error) {
    for (size_t i = 0; i < names->count; i++) {
        for (size_t k = 0; k < i; k++) {
            if (strcmp(names->items[k], names->items[i]) == 0) {
                return p2_fail(error, "%s is named twice", names->items[i]);
            }
        }
        if (!p2_layer_from_name(names->items[i], &layers[i], error)) {
            return false;
        }
    }
    return true;
}

static bool write_images(const request *self, p2_log_reader *reader, p2_error *error) {
    p2_layer *layers = calloc(self->layers.count, sizeof *layers);
    p2_render_options options = self->render;
    options.medium = P2_MEDIUM_NPZ;
    options.layers = layers;
    options.layer_count = self->layers.count;
    const p2_log_list logs = {.count = 1, .open = open_again, .context = reader};
    p2_survey survey = {0};
    p2_render_summary summary;
    bool ok = (layers || p2_fail_memory(error)) && find_layers(&self->layers, layers, error) &&
              p2_survey_logs(&survey, &logs, &options, NULL, error) &&
              (survey.logs->picture_count > 0 ||
               p2_fail(error, "%s keeps none of those frames", p2_log_get_path(reader))) &&
              p2_render_arrays(&logs, &survey, &options, NULL, &summary, error);
    p2_survey_free(&survey);
    free(layers);
    return ok;
}

int phys2d_log_export(phys2d_log *log, const char *path, const char *const *options) {
    if (!p2_handle_is(log, &p2_log_kind) || !p2_is_given(path, "the output's path")) {
        return -1;
    }
    p2_error error;
    if (!p2_passes(p2_spare_input(p2_log_get_path(log->reader), path, &error), &error)) {
        return -1;
    }
    bool plays = p2_path_ends_with(path, ".html");
    bool draws = p2_path_ends_with(path, ".npz") && has_layer(options);
    request self = {.render = p2_whole_log(log->reader)};
    self.render.path = path;
    bool ok = true;
    for (; ok && options && *options; options++) {
        ok = take_option(&self,
                         plays   ? NO_OPTIONS
                         : draws ? IMAGE_OPTIONS
                                 : TABLE_OPTIONS,
                         *options);
    }
    if (ok) {
        /* Another reader leaves the log where it stands. */
        p2_log_reader *reader = p2_log_reopen(log->reader, &error);
        ok = p2_passes(reader && (plays   ? write_player
                                  : draws ? write_images
                                          : write_tables)(&self, reader, &error),
                       &error);
        p2_log_close(reader);
    }
    p2_array_free(&self.layers);
    return p2_result(ok);
}
