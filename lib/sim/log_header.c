#include "sim/log_header.h"

#include <inttypes.h>

#include "base/number_text.h"
#include "log/description.h"
#include "log/labels.h"
#include "log/wide.h"
#include "scene/color.h"

enum {
    MOST_PLAIN_OPTIONS = 19 + P2_TABLE_COUNT /* room for all but `set` and `data`; `also` repeats */
};

/* Makes copies in an arena, and remembers whether memory ran out. */
typedef struct copier {
    p2_arena *arena;
    bool failed;
    p2_log_option *options;
    size_t option_count;
} copier;

static void *checked(copier *job, void *memory) {
    job->failed |= !memory;
    return memory;
}

static const char *copy_text(copier *job, const char *text) {
    return text ? checked(job, p2_arena_format(job->arena, "%s", text)) : NULL;
}

static void add_option(copier *job, const char *name, char *value) {
    job->options[job->option_count++] = (p2_log_option){name, checked(job, value)};
}

static void add_count(copier *job, const char *name, bool given, int64_t value) {
    if (given) {
        add_option(job, name, p2_arena_format(job->arena, "%" PRId64, value));
    }
}

static void add_number(copier *job, const char *name, bool given, double value) {
    char text[P2_NUMBER_CAPACITY];
    if (given) {
        add_option(job, name, p2_arena_string(job->arena, text, p2_format_double(text, value)));
    }
}

static void add_options(copier *job, const p2_overrides *given, double limit_scale) {
    if (given->variant) {
        add_option(job, "variant", p2_arena_format(job->arena, "%s", given->variant));
    }
    add_count(job, "frames", given->has_frames, given->frames);
    add_number(job, "dt", given->dt > 0, given->dt);
    if (given->has_seed) {
        add_option(job, "seed", p2_arena_format(job->arena, "%" PRIu64, given->seed));
    }
    add_count(job, "every", given->log_every > 0, given->log_every);
    for (p2_table table = 0; table < P2_TABLE_COUNT; table++) {
        if (given->also & P2_TABLE_BIT(table)) {
            add_option(job, "also", p2_arena_format(job->arena, "%s", p2_table_specs[table].name));
        }
    }
    if (given->has_solver) {
        add_option(job, "solver",
                   p2_arena_format(job->arena, "%s", p2_solver_names[given->solver]));
    }
    add_number(job, "tolerance", given->tolerance > 0, given->tolerance);
    add_count(job, "substeps", given->substeps > 0, given->substeps);
    add_count(job, "velocity-iterations", given->velocity_iterations > 0,
              given->velocity_iterations);
    add_count(job, "position-iterations", given->has_position_iterations,
              given->position_iterations);
    add_count(job, "particle-iterations", given->particle_iterations > 0,
              given->particle_iterations);
    add_number(job, "limit-scale", limit_scale > 0 && limit_scale != 1, limit_scale);
    for (size_t i = 0; i < given->tables.data_count; i++) {
        const p2_data_setting *data = &given->tables.data[i];
        add_option(job, "data", p2_arena_format(job->arena, "%s=%s", data->name, data->path));
    }
    if (given->tables.inputs) {
        add_option(job, "inputs", p2_arena_format(job->arena, "%s", given->tables.inputs));
    }
    if (given->tables.actions) {
        add_option(job, "actions", p2_arena_format(job->arena, "%s", given->tables.actions));
    }
    if (given->from) {
        add_option(job, "from", p2_arena_format(job->arena, "%s", given->from));
    }
    for (size_t i = 0; i < given->param_count; i++) {
        const p2_param_setting *param = &given->params[i];
        add_option(job, "set", p2_arena_format(job->arena, "%s=%s", param->name, param->value));
    }
}

const p2_log_option *p2_list_options(const p2_overrides *given, double limit_scale, p2_arena *arena,
                                     size_t *count) {
    copier job = {.arena = arena};
    job.options = p2_arena_new(arena, p2_log_option,
                               MOST_PLAIN_OPTIONS + given->param_count + given->tables.data_count);
    if (job.options) {
        add_options(&job, given, limit_scale);
    }
    *count = job.option_count;
    return job.failed ? NULL : job.options;
}

static p2_column number_column(copier *job, const char *name) {
    return (p2_column){
        .name = copy_text(job, name), .unit = "", .size = sizeof(double), .type = P2_COLUMN_DOUBLE};
}

/* A table of events, so that every frame has its row, whatever `log.every` is. */
static void describe_inputs(copier *job, const p2_instance *instance, p2_table_spec *spec) {
    *spec = (p2_table_spec){"inputs", P2_KIND_EVENT, .column_count = instance->inputs.count,
                            .timed = true};
    p2_column *columns = checked(job, p2_arena_new(job->arena, p2_column, spec->column_count));
    for (size_t i = 0; columns && i < spec->column_count; i++) {
        columns[i] = number_column(job, instance->inputs.items[i].name);
    }
    job->failed = job->failed || !p2_describe_table(spec, columns);
}

static void describe_labels(copier *job, const p2_scene *scene, p2_table_spec *spec) {
    const p2_column body = {.name = "body",
                            .unit = "",
                            .size = sizeof(int64_t),
                            .type = P2_COLUMN_REFERENCE,
                            .predictor = P2_PREDICT_KEY,
                            .target = P2_TABLE_PROPERTIES};
    *spec = (p2_table_spec){P2_STORED_LABELS, P2_KIND_DEFINITION,
                            .column_count = 1 + p2_scene_label_count(scene)};
    p2_column *columns = checked(job, p2_arena_new(job->arena, p2_column, spec->column_count));
    for (size_t i = 0; columns && i < spec->column_count; i++) {
        columns[i] = i == 0 ? body : number_column(job, p2_scene_label_name(scene, i - 1));
    }
    job->failed = job->failed || !p2_describe_table(spec, columns);
}

/* Those whose columns the scene decides. Inputs and labels come last. */
static void add_tables(copier *job, const p2_instance *instance, p2_log_header *header) {
    p2_table_spec *specs =
        checked(job, p2_arena_new(job->arena, p2_table_spec, P2_MOST_WIDE_TABLES + 2));
    header->added_tables = specs;
    if (specs && instance->settings.solver == P2_SOLVER_PRECISE) {
        job->failed |=
            !p2_describe_wide_tables(header, job->arena, specs, &header->added_table_count);
    }
    if (specs && instance->inputs.count > 0) {
        describe_inputs(job, instance, &specs[header->added_table_count++]);
    }
    if (specs && p2_scene_label_count(instance->scene) > 0) {
        describe_labels(job, instance->scene, &specs[header->added_table_count++]);
    }
}

bool p2_describe_run(const p2_instance *instance, const p2_overrides *overrides, p2_arena *arena,
                     p2_log_header *header) {
    const p2_scene_log *log = &instance->log;
    const p2_scene_view *view = &instance->view;
    size_t source_count = p2_scene_file_count(instance->scene);
    p2_log_source *sources = p2_arena_new(arena, p2_log_source, source_count);
    const char **probes = p2_arena_new(arena, const char *, instance->probes.count);
    const char **patterns = p2_arena_new(arena, const char *, log->bodies.count);
    copier job = {.arena = arena};
    size_t option_count = 0;
    p2_overrides stored = *overrides;
    stored.tables = p2_scene_table_files(instance->scene);
    const p2_log_option *options =
        p2_list_options(&stored, instance->limit_scale, arena, &option_count);
    if (!sources || !probes || !patterns || !options) {
        return false;
    }
    for (size_t i = 0; i < source_count; i++) {
        p2_scene_file file = p2_scene_file_at(instance->scene, i);
        sources[i] = (p2_log_source){file.name, file.text, file.size};
    }
    for (size_t i = 0; i < instance->probes.count; i++) {
        probes[i] = copy_text(&job, instance->probes.items[i].name);
    }
    for (size_t i = 0; i < log->bodies.count; i++) {
        patterns[i] = copy_text(&job, log->bodies.items[i]);
    }
    *header = (p2_log_header){
        .physics_revision = P2_PHYSICS_REVISION,
        .dt = instance->settings.dt,
        .name = copy_text(&job, instance->name),
        .sources = sources,
        .source_count = source_count,
        .options = options,
        .option_count = option_count,
        .probe_names = probes,
        .probe_count = instance->probes.count,
        .settings = {log->every, log->tables, log->precision, patterns, log->bodies.count},
        .view = {.has_region = view->has_region,
                 .y_down = view->y_down,
                 .region = view->region,
                 .background = view->background.given ? p2_given_color(view->background.rgba) : 0}};
    header->view.follow = copy_text(&job, view->follow);
    add_tables(&job, instance, header);
    return !job.failed;
}
