#include "src/run/arguments.h"

#include <string.h>

#include "base/path.h"
#include "src/cli/options.h"
#include "src/cli/program.h"

static bool read_output(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_output_options *output = field;
    return p2_option_text(option, value, (void *)&output->path, error) &&
           p2_format_from_path(value, &output->format, error);
}

static bool read_table(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_run_arguments *arguments = field;
    arguments->output.table = value;
    return p2_request_table(&arguments->run, value, error);
}

#define FIELD(name) offsetof(p2_run_arguments, name)

static const p2_option OUTPUT_OPTIONS[] = {
    {"output", 'o', "FILE", read_output, FIELD(output),
     .help = "by extension: .p2log, .csv, .csv.gz, .jsonl or .npz; - is CSV on standard output"},
    {"table", 0, "TABLE", read_table,
     .help = "of the text formats: bodies (default), properties, fixtures, particles, contacts, "
             "joints, world, probes, links, labels, body_labels, inputs, forces, loads, breaks, "
             "budget, stress or doubts"},
    {"static", 0, NULL, p2_option_flag, FIELD(output.with_static),
     .help = "list static bodies too, in the text formats and .npz"},
    {"no-log", 0, NULL, p2_option_flag, FIELD(no_log), .help = "write no log"},
    {"json", 0, NULL, p2_option_flag, FIELD(json),
     .help = "print the summary as JSON on standard output"},
    {"profile", 0, NULL, p2_option_flag, FIELD(profile), .help = "report the time in each phase"},
    {"strict", 0, NULL, p2_option_flag, FIELD(strict), .yields = true,
     .help = "exit with 1 if the run has a doubt"},
    {"golden", 0, "LOG", p2_option_text, FIELD(golden_path),
     .help = "compare with a log while running, as phys2d-diff would"},
    {0}};

static const p2_option CHECKPOINT_OPTIONS[] = {
    {"checkpoint", 0, "FILE", p2_option_text, FIELD(checkpoint_path),
     .help = "save all state at the end, or when a signal stops the run"},
    {"checkpoint-every", 0, "N", p2_option_int64, FIELD(checkpoint_every),
     .help = "save it at every Nth frame too", .low = 1},
    {"resume", 0, "FILE", p2_option_text, FIELD(resume_path),
     .help = "go on from a checkpoint, and continue its log"},
    {"from", 0, "FILE", p2_option_text, FIELD(from_path), .yields = true,
     .help = "branch from a checkpoint into a new log, with other params, inputs or seed"},
    {0}};

static int is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static int count_stdout_users(const p2_run_arguments *arguments) {
    return is_dash(arguments->output.path) + is_dash(arguments->checkpoint_path) + arguments->json;
}

bool p2_run_arguments_take_stdout(const p2_run_arguments *arguments) {
    return count_stdout_users(arguments) > 0;
}

/* The first reason why the options cannot stand together, or NULL. */
static const char *find_conflict(const p2_run_arguments *arguments) {
    const p2_output_options *output = &arguments->output;
    if (arguments->no_log && output->path) {
        return "--no-log and -o contradict each other";
    }
    if (arguments->output.table &&
        (output->format == P2_FORMAT_P2LOG || output->format == P2_FORMAT_NPZ)) {
        return "--table needs -o with a .csv, .csv.gz or .jsonl file, or -o -";
    }
    if (output->with_static && output->format == P2_FORMAT_P2LOG) {
        return "--static needs -o with a .csv, .csv.gz, .jsonl or .npz file, or -o -";
    }
    if (arguments->checkpoint_every > 0 &&
        (!arguments->checkpoint_path || is_dash(arguments->checkpoint_path))) {
        return "--checkpoint-every needs --checkpoint with a file";
    }
    if (arguments->from_path && arguments->resume_path) {
        return "--from and --resume contradict each other";
    }
    if (count_stdout_users(arguments) > 1) {
        return "only one of -o -, --checkpoint - and --json can have standard output";
    }
    int readers = is_dash(arguments->scene_path) + is_dash(arguments->golden_path) +
                  is_dash(arguments->resume_path) + is_dash(arguments->from_path);
    return readers > 1 ? "only one of SCENE, --golden, --resume and --from can be standard input"
                       : NULL;
}

/* STEM.p2log, unless that is the golden: comparing with a log must not replace it. */
static bool choose_default_output(p2_run_arguments *arguments) {
    const char *name =
        is_dash(arguments->scene_path) ? "stdin" : p2_path_name(arguments->scene_path);
    p2_text *path = &arguments->default_output;
    p2_text_add_span(path, name, (size_t)(p2_path_extension(name) - name));
    p2_text_add(path, ".p2log");
    if (path->failed) {
        return false;
    }
    if (!arguments->golden_path || !p2_same_file(path->data, arguments->golden_path)) {
        arguments->output.path = path->data;
    }
    return true;
}

static int settle(p2_run_arguments *arguments) {
    const char *conflict = find_conflict(arguments);
    if (conflict) {
        return p2_print_usage_error("%s", conflict);
    }
    if (arguments->from_path) {
        arguments->resume_path = arguments->from_path;
        arguments->run.overrides.from = p2_path_name(arguments->from_path);
    }
    if (!arguments->no_log && !arguments->output.path && !choose_default_output(arguments)) {
        return p2_print_error("out of memory");
    }
    return P2_EXIT_SUCCESS;
}

bool p2_run_arguments_parse(p2_run_arguments *arguments, int argc, char **argv, int *exit_status) {
    *arguments = (p2_run_arguments){0};
    const p2_option_group groups[] = {{"Output", OUTPUT_OPTIONS, arguments},
                                      p2_run_option_group(&arguments->run),
                                      {"Checkpoints", CHECKPOINT_OPTIONS, arguments}};
    const p2_command_line command = {
        .usage = "SCENE [OPTION]...",
        .summary = "Runs a scene and checks its expectations. Unless told otherwise, it writes the "
                   "log STEM.p2log in the current folder, STEM being the scene file's name without "
                   "its extension.",
        .examples = "# write car.p2log\n"
                    "phys2d-run car.yaml\n"
                    "# 300 steps with another param, as a table\n"
                    "phys2d-run shot.yaml -n 300 --set speed=25 -o shot.csv\n"
                    "# the contacts, into a pipe\n"
                    "phys2d-run shot.yaml --table contacts -o - | head\n"
                    "# where the time goes\n"
                    "phys2d-run pile.yaml --no-log --profile\n"
                    "# a long run that survives being stopped\n"
                    "phys2d-run tank.yaml --checkpoint tank.ckpt --checkpoint-every 1000\n"
                    "phys2d-run tank.yaml --checkpoint tank.ckpt --resume tank.ckpt\n",
        .groups = groups,
        .group_count = P2_COUNT_OF(groups),
        .operand_name = "SCENE",
        .least_operands = 1,
        .most_operands = 1};
    p2_operands operands;
    if (!p2_parse_command_line(&command, argc, argv, &operands, exit_status)) {
        return false;
    }
    arguments->scene_path = operands.items[0];
    *exit_status = settle(arguments);
    return *exit_status == P2_EXIT_SUCCESS;
}

void p2_run_arguments_free(p2_run_arguments *arguments) {
    p2_run_flags_free(&arguments->run);
    p2_text_free(&arguments->default_output);
}
