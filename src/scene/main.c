/* phys2d-scene: checks, expands and imports scenes, and prints their schema. */
#include "base/input_file.h"
#include "base/output_file.h"
#include "base/spelling.h"
#include "scene/expand.h"
#include "scene/import/rube.h"
#include "scene/limits.h"
#include "scene/schema.h"
#include "src/cli/diagnostics.h"
#include "src/cli/options.h"
#include "src/cli/program.h"
#include "src/cli/run_options.h"
#include "src/cli/sweep_options.h"

#include <string.h>

typedef struct arguments {
    const char *output; /* NULL unless given */
    bool strict;
    p2_run_flags flags;
    char **files;
    size_t file_count;
} arguments;

static const p2_option OPTIONS[] = {
    {"output", 'o', "FILE", p2_option_text, offsetof(arguments, output),
     .help = "where expand, schema and import write; default: standard output"},
    {"strict", 0, NULL, p2_option_flag, offsetof(arguments, strict),
     .help = "fail on a warning, as on an error"},
    {0}};

static int write_output(const arguments *given, const char *text, size_t length) {
    p2_error error;
    return p2_write_file(given->output ? given->output : "-", text, length, &error)
               ? P2_EXIT_SUCCESS
               : p2_print_error("%s", error.message);
}

/* Writes the text and frees it. */
static int deliver(const arguments *given, p2_text *text) {
    int status = text->failed ? p2_print_error("out of memory")
                              : write_output(given, text->data, text->length);
    p2_text_free(text);
    return status;
}

static bool would_overwrite(const arguments *given, const char *input) {
    p2_error error;
    bool same = given->output && strcmp(given->output, "-") != 0 &&
                !p2_spare_input(input, given->output, &error);
    if (same) {
        p2_print_error("%s", error.message);
    }
    return same;
}

typedef int scene_user(const arguments *given, const p2_instance *instance);

/* The scene as it is written has passed. */
static bool check_variants(const p2_scene *scene, p2_overrides overrides,
                           p2_diagnostics *diagnostics) {
    for (size_t i = 0; i < p2_scene_variant_count(scene); i++) {
        overrides.variant = p2_scene_variant_name(scene, i);
        p2_instance_free(p2_instance_create(scene, &overrides, diagnostics));
        if (p2_diagnostics_failed(diagnostics)) {
            return p2_diagnostics_fail(diagnostics, NULL, (p2_place){0},
                                       "the variant '%s' is not valid", overrides.variant);
        }
    }
    return true;
}

static scene_user print_contents;

static int with_scene(const arguments *given, const char *path, scene_user *use) {
    p2_diagnostics diagnostics = {0};
    p2_scene *scene =
        p2_run_flags_load(&given->flags, (p2_scene_origin){.path = path}, &diagnostics);
    p2_instance *instance =
        scene ? p2_instance_create(scene, &given->flags.overrides, &diagnostics) : NULL;
    bool passes = instance &&
                  (use != print_contents || given->flags.overrides.variant ||
                   check_variants(scene, given->flags.overrides, &diagnostics)) &&
                  !(given->strict && diagnostics.warning_count > diagnostics.mild_count);
    p2_print_diagnostics(&diagnostics);
    int status = passes ? use(given, instance) : P2_EXIT_TROUBLE;
    p2_instance_free(instance);
    p2_scene_free(scene);
    return status;
}

static int print_contents(const arguments *given, const p2_instance *instance) {
    (void)given;
    const struct {
        size_t count;
        const char *one, *many;
    } kinds[] = {{instance->bodies.count, "body", "bodies"},
                 {instance->joints.count, "joint", "joints"},
                 {instance->groups.count, "particle group", "particle groups"},
                 {instance->events.count, "event", "events"},
                 {instance->probes.count, "probe", "probes"},
                 {instance->expectations.count, "expectation", "expectations"},
                 {(size_t)instance->frames, "frame", "frames"}};
    p2_text line = {0};
    for (size_t i = 0; i < P2_COUNT_OF(kinds); i++) {
        if (kinds[i].count > 0) {
            p2_text_format(&line, ", %zu %s", kinds[i].count,
                           kinds[i].count == 1 ? kinds[i].one : kinds[i].many);
        }
    }
    p2_print_note("%s: ok%s", p2_input_name(p2_scene_path_at(instance->scene, 0)),
                  p2_text_string(&line));
    p2_text_free(&line);
    return P2_EXIT_SUCCESS;
}

static int validate(const arguments *given) {
    if (given->output) {
        return p2_print_usage_error("validate writes no file, so it takes no --output");
    }
    int status = P2_EXIT_SUCCESS;
    for (size_t i = 0; i < given->file_count; i++) {
        status = with_scene(given, given->files[i], print_contents) == P2_EXIT_SUCCESS
                     ? status
                     : P2_EXIT_TROUBLE;
    }
    return status;
}

static int write_expansion(const arguments *given, const p2_instance *instance) {
    for (size_t i = 0; i < p2_scene_file_count(instance->scene); i++) {
        if (would_overwrite(given, p2_scene_path_at(instance->scene, i))) {
            return P2_EXIT_TROUBLE;
        }
    }
    p2_text text = {0};
    bool expanded = p2_instance_expand(instance, &text);
    text.failed = !expanded;
    return deliver(given, &text);
}

static int expand(const arguments *given) {
    return with_scene(given, given->files[0], write_expansion);
}

static int schema(const arguments *given) {
    p2_text text = {0};
    p2_scene_schema(&text);
    return deliver(given, &text);
}

static int import(const arguments *given) {
    const char *path = given->files[0];
    if (would_overwrite(given, path)) {
        return P2_EXIT_TROUBLE;
    }
    p2_text json = {0};
    p2_import result;
    p2_error error;
    bool converted =
        p2_read_file(path, P2_MAX_FILE_SIZE, &json, &error) &&
        p2_import_rube(p2_input_name(path), p2_text_string(&json), json.length, &result, &error);
    p2_text_free(&json);
    if (!converted) {
        return p2_print_error("%s", error.message);
    }
    for (const char *line = result.warnings; *line;) {
        size_t length = strcspn(line, "\n");
        p2_print_warning("%.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
    int status = given->strict && *result.warnings
                     ? P2_EXIT_TROUBLE
                     : write_output(given, result.scene, strlen(result.scene));
    p2_import_free(&result);
    return status;
}

typedef struct subcommand {
    const char *name;
    int (*run)(const arguments *given);
    size_t least_files, most_files;
    bool reads_scenes;
} subcommand;

static const subcommand SUBCOMMANDS[] = {{"validate", validate, 1, SIZE_MAX, true},
                                         {"expand", expand, 1, 1, true},
                                         {"schema", schema, 0, 0, false},
                                         {"import", import, 1, 1, false}};

static int run_subcommand(const subcommand *chosen, const arguments *given) {
    static const p2_overrides none = {0};
    if (given->file_count < chosen->least_files) {
        return p2_print_usage_error("%s needs a file", chosen->name);
    }
    if (given->file_count > chosen->most_files) {
        return p2_print_usage_error("unexpected argument '%s'", given->files[chosen->most_files]);
    }
    if (!chosen->reads_scenes && memcmp(&given->flags.overrides, &none, sizeof none) != 0) {
        return p2_print_usage_error("%s reads no scene, so it takes no simulation options",
                                    chosen->name);
    }
    return chosen->run(given);
}

static int dispatch(const char *name, const arguments *given) {
    p2_spelling spelling = p2_spelling_start(name, strlen(name));
    for (size_t i = 0; i < P2_COUNT_OF(SUBCOMMANDS); i++) {
        if (strcmp(SUBCOMMANDS[i].name, name) == 0) {
            return run_subcommand(&SUBCOMMANDS[i], given);
        }
        p2_spelling_try(&spelling, SUBCOMMANDS[i].name);
    }
    return spelling.best
               ? p2_print_usage_error("unknown command '%s'; did you mean '%s'?", name,
                                      spelling.best)
               : p2_print_usage_error(
                     "unknown command '%s'; expected validate, expand, schema or import", name);
}

int main(int argc, char **argv) {
    p2_program_start("phys2d-scene");
    arguments given = {0};
    const p2_option_group groups[] = {{"Options", OPTIONS, &given},
                                      p2_run_option_group(&given.flags)};
    const p2_command_line command = {
        .usage = "validate [OPTION]... SCENE...\n"
                 "expand [OPTION]... SCENE\n"
                 "schema [-o FILE]\n"
                 "import [-o SCENE] FILE",
        .summary = "Check scenes without running them; print one with its params, loops and "
                   "includes resolved; print the JSON Schema of the scene format; or convert a "
                   "R.U.B.E. (b2dJson) export to a scene. The format is described in "
                   "phys2d-scene(5).",
        .examples = "phys2d-scene validate scenes/*/*.yaml\n"
                    "# what one run of a sweep is made of\n"
                    "phys2d-scene expand car.yaml --seed 7 --set speed=30\n"
                    "phys2d-scene schema -o scene.schema.json\n"
                    "phys2d-scene import truck.json -o truck.yaml",
        .groups = groups,
        .group_count = P2_COUNT_OF(groups),
        .operand_name = "COMMAND",
        .least_operands = 1,
        .most_operands = SIZE_MAX};
    p2_operands operands;
    int status = P2_EXIT_SUCCESS;
    if (p2_parse_command_line(&command, argc, argv, &operands, &status)) {
        given.files = operands.items + 1;
        given.file_count = operands.count - 1;
        status = dispatch(operands.items[0], &given);
    }
    p2_run_flags_free(&given.flags);
    return p2_program_finish(status);
}
