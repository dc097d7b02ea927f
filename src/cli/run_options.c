#include "src/cli/run_options.h"

#include <inttypes.h>
#include <string.h>

#include "base/number_text.h"
#include "log/labels.h"
#include "src/cli/program.h"

static bool read_frames(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_overrides *overrides = field;
    overrides->has_frames = true;
    return p2_option_int64(option, value, &overrides->frames, error);
}

static bool read_seed(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_overrides *overrides = field;
    overrides->has_seed = true;
    return p2_parse_unsigned(value, &overrides->seed) ||
           p2_fail(error, "expected a whole number from 0 to %" PRIu64, UINT64_MAX);
}

static bool read_solver(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_overrides *overrides = field;
    overrides->has_solver = true;
    return p2_option_choice(option, value, &overrides->solver, error);
}

static bool read_position_iterations(const p2_option *option, const char *value, void *field,
                                     p2_error *error) {
    p2_overrides *overrides = field;
    overrides->has_position_iterations = true;
    p2_option from_zero = {.high = option->high};
    return p2_option_int(&from_zero, value, &overrides->position_iterations, error);
}

static bool read_iterations(const p2_option *option, const char *value, void *field,
                            p2_error *error) {
    p2_run_flags *flags = field;
    size_t length = strcspn(value, ",");
    const char *velocity = p2_arena_string(&flags->arena, value, length);
    if (!velocity) {
        return p2_fail_memory(error);
    }
    return p2_option_int(option, velocity, &flags->overrides.velocity_iterations, error) &&
           (!value[length] ||
            read_position_iterations(option, value + length + 1, &flags->overrides, error));
}

/* Splits NAME=VALUE. `form` is for the message. */
static bool split_setting(p2_run_flags *flags, const char *text, const char *form,
                          const char **name, const char **value, p2_error *error) {
    size_t length = strcspn(text, "=");
    if (length == 0 || !text[length] || !text[length + 1]) {
        return p2_fail(error, "expected %s", form);
    }
    *name = p2_arena_string(&flags->arena, text, length);
    *value = text + length + 1;
    return *name || p2_fail_memory(error);
}

static bool read_param(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_run_flags *flags = field;
    const char *name = NULL;
    if (!split_setting(flags, value, option->value_name, &name, &value, error)) {
        return false;
    }
    p2_param_setting setting = {name, value};
    if (!p2_array_push(&flags->params, setting)) {
        return p2_fail_memory(error);
    }
    flags->overrides.params = flags->params.items;
    flags->overrides.param_count = flags->params.count;
    return true;
}

static bool read_data(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_run_flags *flags = field;
    const char *name = NULL;
    if (!split_setting(flags, value, option->value_name, &name, &value, error)) {
        return false;
    }
    p2_data_setting setting = {name, value};
    if (!p2_array_push(&flags->data, setting)) {
        return p2_fail_memory(error);
    }
    flags->overrides.tables.data = flags->data.items;
    flags->overrides.tables.data_count = flags->data.count;
    return true;
}

/* Gives no bit for a table that the scene adds, which is always kept. */
static bool find_table_bit(const char *name, uint32_t *bit, p2_error *error) {
    static const p2_table_spec added[] = {{.name = "inputs", .base = P2_NO_TABLE},
                                          {.name = P2_STORED_LABELS, .base = P2_NO_TABLE}};
    static const p2_log_header header = {.added_tables = added,
                                         .added_table_count = P2_COUNT_OF(added)};
    p2_table table = 0;
    bool found = p2_find_table(&header, name, &table, error);
    *bit = found && table < P2_TABLE_COUNT ? P2_TABLE_BIT(table) : 0;
    return found;
}

bool p2_request_table(p2_run_flags *flags, const char *name, p2_error *error) {
    uint32_t bit = 0;
    bool found = find_table_bit(name, &bit, error);
    flags->overrides.also |= bit & P2_OPTIONAL_TABLES;
    return found;
}

static bool read_also(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_run_flags *flags = field;
    do {
        size_t length = strcspn(value, ",");
        const char *name = p2_arena_string(&flags->arena, value, length);
        uint32_t bit = 0;
        if (!(name ? find_table_bit(name, &bit, error) : p2_fail_memory(error))) {
            return false;
        }
        flags->overrides.also |= bit & ~P2_VIEWS;
        value += length;
    } while (*value++);
    return true;
}

static bool read_simd(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    const char *choices[P2_SIMD_COUNT + 2] = {"auto"};
    for (int level = 0; level < P2_SIMD_COUNT; level++) {
        choices[level + 1] = p2_simd_name((p2_simd)level);
    }
    int choice = 0;
    if (!p2_option_choice(&(p2_option){.choices = choices}, value, &choice, error)) {
        return false;
    }
    p2_simd *level = field;
    *level = choice == 0 ? p2_simd_best() : (p2_simd)(choice - 1);
    return p2_simd_supported(*level) ||
           p2_fail(error, "this processor lacks it; its best is %s", p2_simd_name(p2_simd_best()));
}

#define FIELD(name) offsetof(p2_run_flags, name)

static const p2_option RUN_OPTIONS[] = {
    {"frames", 'n', "N", read_frames, FIELD(overrides), .help = "take N steps"},
    {"duration", 0, "SECONDS", p2_option_refused, .yields = true,
     .help = "give the steps with -n or --frames, or 'duration' in the scene's 'world'"},
    {"dt", 0, "SECONDS", p2_option_positive, FIELD(overrides.dt),
     .help = "the fixed step, such as 1/60"},
    {"seed", 0, "N", read_seed, FIELD(overrides), .help = "the seed of the scene's random draws"},
    {"every", 0, "K", p2_option_int64, FIELD(overrides.log_every), .help = "log every Kth frame",
     .low = 1},
    {"also", 0, "TABLES", read_also, .yields = true,
     .help = "log further tables, such as forces,loads,budget"},
    {"set", 0, "NAME=VALUE", read_param, .help = "replace a param; may be repeated"},
    {"data", 0, "NAME=FILE", read_data, .yields = true,
     .help = "replace a table of the scene's data; may be repeated"},
    {"inputs", 0, "FILE", p2_option_text, FIELD(overrides.tables.inputs), .yields = true,
     .help = "a CSV or .npy table with a column for each of the scene's inputs"},
    {"actions", 0, "FILE", p2_option_text, FIELD(overrides.tables.actions), .yields = true,
     .help = "a YAML file of further events"},
    {"variant", 0, "NAME", p2_option_text, FIELD(overrides.variant), .yields = true,
     .help = "use one of the scene's variants"},
    {"solver", 0, "NAME", read_solver, FIELD(overrides), .help = "soft, classic or precise",
     .choices = p2_solver_names},
    {"tolerance", 0, "X", p2_option_number, FIELD(overrides.tolerance), .yields = true,
     .help = "the error allowed in each step of the precise solver", .low = P2_FINEST_TOLERANCE,
     .high = P2_COARSEST_TOLERANCE},
    {"substeps", 0, "N", p2_option_int, FIELD(overrides.substeps), .help = "substeps in a step",
     .low = 1, .high = P2_MAX_ITERATIONS},
    {"iterations", 'i', "V[,P]", read_iterations,
     .help = "velocity and position iterations; P selects the classic solver", .low = 1,
     .high = P2_MAX_ITERATIONS},
    {"velocity-iterations", 0, "N", p2_option_int, FIELD(overrides.velocity_iterations),
     .help = "solver iterations in each substep", .low = 1, .high = P2_MAX_ITERATIONS},
    {"position-iterations", 0, "N", read_position_iterations, FIELD(overrides),
     .help = "the most position iterations; selects the classic solver", .high = P2_MAX_ITERATIONS},
    {"particle-iterations", 0, "N", p2_option_int, FIELD(overrides.particle_iterations),
     .help = "particle steps in each step, for every particle system", .low = 1,
     .high = P2_MAX_ITERATIONS},
    {"threads", 'j', "N", p2_option_int, FIELD(threads),
     .help = "use N threads (default: the processors that this process may use)", .low = 1,
     .high = P2_MOST_THREADS},
    {"simd", 0, "LEVEL", read_simd, FIELD(simd),
     .help = "auto, scalar, sse2, avx2, avx512 or neon; never changes a result"},
    {"limit-scale", 0, "N", p2_option_positive, FIELD(limit_scale),
     .help = "multiply the limits on a scene's size"},
    {0}};

p2_option_group p2_run_option_group(p2_run_flags *flags) {
    *flags = (p2_run_flags){.simd = p2_simd_best()};
    return (p2_option_group){"Simulation", RUN_OPTIONS, flags};
}

void p2_run_flags_free(p2_run_flags *flags) {
    p2_array_free(&flags->params);
    p2_array_free(&flags->data);
    p2_arena_free(&flags->arena);
}

p2_scene *p2_run_flags_load(const p2_run_flags *flags, p2_scene_origin origin,
                            p2_diagnostics *diagnostics) {
    origin.limit_scale = flags->limit_scale;
    origin.tables = flags->overrides.tables;
    return p2_scene_open(&origin, diagnostics);
}

p2_run_options p2_run_options_of(const p2_run_flags *flags) {
    return (p2_run_options){.overrides = flags->overrides,
                            .threads = flags->threads,
                            .has_simd = true,
                            .simd = flags->simd,
                            .stop = p2_stop_flag()};
}

bool p2_run_flags_set(p2_run_flags *flags, const char *name, const char *value, p2_error *error) {
    for (const p2_option *option = RUN_OPTIONS; option->name; option++) {
        if (strcmp(option->name, name) == 0) {
            return option->read(option, value, (char *)flags + option->offset, error);
        }
    }
    return p2_fail(error, "unknown option '--%s'", name);
}

p2_scene *p2_run_flags_load_logged(p2_run_flags *flags, const p2_log_header *header,
                                   p2_diagnostics *diagnostics) {
    for (size_t i = 0; i < header->option_count; i++) {
        p2_error error;
        if (!p2_run_flags_set(flags, header->options[i].name, header->options[i].value, &error)) {
            return NULL;
        }
    }
    p2_scene_file *files = p2_arena_new(&flags->arena, p2_scene_file, header->source_count);
    if (!files || header->source_count == 0) {
        return NULL;
    }
    for (size_t i = 0; i < header->source_count; i++) {
        const p2_log_source *source = &header->sources[i];
        files[i] = (p2_scene_file){source->path, source->bytes, source->size};
    }
    return p2_run_flags_load(
        flags, (p2_scene_origin){.files = files, .file_count = header->source_count}, diagnostics);
}
