#include "src/sweep/arguments.h"

#include <string.h>

#include "base/number_text.h"
#include "base/path.h"
#include "src/cli/options.h"
#include "src/cli/program.h"
#include "src/cli/sweep_options.h"

enum {
    MOST_RUNS_PER_FILE = 1000000 /* the list of a pack's files is made in memory */
};

static bool read_axis(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_sweep_arguments *arguments = field;
    p2_axis axis;
    return p2_axis_parse(&axis, value, &arguments->run.arena, error) &&
           (p2_array_push(&arguments->axes, axis) || p2_fail_memory(error));
}

static bool read_seeds(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_sweep_arguments *arguments = field;
    const char *colon = strchr(value, ':');
    uint64_t first = 0;
    uint64_t last = 0;
    bool valid = false;
    if (colon) {
        const char *start = p2_arena_string(&arguments->run.arena, value, (size_t)(colon - value));
        if (!start) {
            return p2_fail_memory(error);
        }
        valid = p2_parse_unsigned(start, &first) && p2_parse_unsigned(colon + 1, &last) &&
                first <= last;
    } else {
        uint64_t count = 0;
        valid = p2_parse_unsigned(value, &count) && count > 0;
        last = count - 1;
    }
    if (!valid) {
        return p2_fail(error, "expected a count above 0, or the first and the last seed as A:B");
    }
    /* A count past the limit stays past it, for the sweep to refuse, but cannot overflow. */
    arguments->options.design.seed_count =
        (int64_t)(last - first < P2_MOST_RUNS ? last - first : P2_MOST_RUNS) + 1;
    arguments->options.design.first_seed = first;
    return true;
}

static bool read_variable(const char *name, int64_t *number) {
    const char *value = getenv(name);
    return value && p2_parse_integer(value, number) && *number >= 0 && *number < INT32_MAX;
}

/* An array such as 1-8 or 0-30:10 counts from its first task. Given the count of shards, a task's
 * id is its shard, so that any few of them can be done again. */
static bool read_slurm_shard(const char *count_text, p2_shard *shard, p2_error *error) {
    int64_t task = 0;
    if (!read_variable("SLURM_ARRAY_TASK_ID", &task)) {
        return p2_fail(error, "SLURM_ARRAY_TASK_ID is not set; submit the job with sbatch --array");
    }
    if (count_text) {
        shard->index = task;
        return (p2_parse_integer(count_text, &shard->count) && task < shard->count &&
                shard->count <= INT32_MAX) ||
               p2_fail(error, "expected a count of shards above this task's id, %d", (int)task);
    }
    if (!read_variable("SLURM_ARRAY_TASK_COUNT", &shard->count)) {
        return p2_fail(error, "SLURM_ARRAY_TASK_COUNT is not set; give the count, as in slurm/8");
    }
    int64_t first = 0;
    int64_t step = 0;
    int64_t last = 0;
    first = read_variable("SLURM_ARRAY_TASK_MIN", &first) ? first : 0;
    step = read_variable("SLURM_ARRAY_TASK_STEP", &step) && step > 0 ? step : 1;
    bool even =
        !read_variable("SLURM_ARRAY_TASK_MAX", &last) || last == first + (shard->count - 1) * step;
    shard->index = (task - first) / step;
    return (even && task >= first && shard->index < shard->count) ||
           p2_fail(error, "the array's ids have gaps; to do some shards of N, use slurm/N");
}

static bool read_shard(const char *value, p2_shard *field, p2_error *error) {
    size_t length = strcspn(value, "/");
    if (length == strlen("slurm") && strncmp(value, "slurm", length) == 0) {
        return read_slurm_shard(value[length] ? value + length + 1 : NULL, field, error);
    }
    const char *rest = p2_scan_shard(value, "/", field);
    return (rest && !*rest) || p2_fail(error, "expected I/N with I from 0 to N - 1, or slurm");
}

static bool read_format(const p2_option *option, const char *value, void *field, p2_error *error) {
    p2_sweep_arguments *arguments = field;
    arguments->no_log = strcmp(value, "none") == 0;
    return p2_option_choice(option, value, &(int){0}, error) &&
           (arguments->no_log || p2_format_from_name(value, &arguments->output.format, error));
}

static bool read_table(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_sweep_arguments *arguments = field;
    arguments->output.table = value;
    return p2_request_table(&arguments->run, value, error);
}

static const char *const FORMATS[] = {"p2log", "npz", "csv", "csv.gz", "jsonl", "none", NULL};

static const char NO_CHECKPOINTS[] =
    "a checkpoint is the state of one run; a sweep resumes when the same command is started again";

#define FIELD(name) offsetof(p2_sweep_arguments, name)

static const p2_option OPTIONS[] = {
    {"output", 'o', "FOLDER", p2_option_text, FIELD(options.folder),
     .help = "where the runs and manifest.csv go"},
    {"vary", 0, "NAME=VALUES", read_axis,
     .help = "a,b,c or low:high:count; several make a grid, the first outermost"},
    {"cases", 0, "FILE", p2_option_text, FIELD(options.design.cases_path),
     .help = "a CSV table with a column for each param and a row for each case"},
    {"seeds", 0, "N|A:B", read_seeds,
     .help = "seeds 0 to N - 1, or A to B, for each set of params"},
    {"format", 0, "FORMAT", read_format, .help = "p2log (default), npz, csv, csv.gz, jsonl or none",
     .choices = FORMATS},
    {"table", 0, "TABLE", read_table,
     .help = "the table that a text format holds (default: bodies)"},
    {"static", 0, NULL, p2_option_flag, FIELD(output.with_static),
     .help = "list static bodies too, in the text formats and npz"},
    {"no-log", 0, NULL, p2_option_flag, FIELD(no_log), .help = "the same as --format none"},
    {"runs-per-file", 0, "N", p2_option_int64, FIELD(options.runs_per_file), .low = 1,
     .high = MOST_RUNS_PER_FILE, .help = "gather the runs' files into zip files of N each"},
    {"max-size", 0, "SIZE", p2_option_size, FIELD(options.max_size), .yields = true,
     .help = "stop early if the files would pass SIZE, such as 50G (default: the free disk)"},
    {"shard", 0, "I/N", p2_option_text, FIELD(shard_text),
     .help = "do every Nth run or zip file, starting from number I; 'slurm' takes I and N from a "
             "job array, and 'slurm/N' takes I"},
    {"merge", 0, NULL, p2_option_flag, FIELD(merge),
     .help = "join the shards' manifests, or name those that are missing"},
    {"from", 0, "FILE", p2_option_text, FIELD(from_path), .yields = true,
     .help = "branch every run from this checkpoint"},
    {"strict", 0, NULL, p2_option_flag, FIELD(options.strict), .yields = true,
     .help = "exit with 1 if any run has a doubt"},
    {"json", 0, NULL, p2_option_flag, FIELD(json),
     .help = "print the summary as JSON on standard output"},
    {"profile", 0, NULL, p2_option_flag, FIELD(profile),
     .help = "report the time in each phase, summed over the runs"},
    /* Listed so that it is not taken for a shortened --runs-per-file. */
    {"runs", 0, "N", p2_option_refused,
     .help =
         "give --seeds N for N runs; phys2d-dump and phys2d-render choose among them with --runs"},
    {"golden", 0, "LOG", p2_option_refused,
     .help = "a golden is the log of one run; phys2d-check compares scenes with their goldens"},
    {"checkpoint", 0, "FILE", p2_option_refused, .help = NO_CHECKPOINTS},
    {"checkpoint-every", 0, "N", p2_option_refused, .help = NO_CHECKPOINTS},
    {"resume", 0, "FILE", p2_option_refused, .help = NO_CHECKPOINTS},
    {0}};

static int settle(p2_sweep_arguments *arguments) {
    p2_sweep_options *options = &arguments->options;
    /* Only the last --shard is read: a job script's own may not fit the array that a user gives. */
    p2_error cause;
    if (arguments->shard_text && !read_shard(arguments->shard_text, &options->shard, &cause)) {
        return p2_print_usage_error("--shard '%.200s': %s", arguments->shard_text, cause.message);
    }
    if (arguments->merge && !options->folder && arguments->scene_path &&
        p2_is_folder(arguments->scene_path)) {
        options->folder = arguments->scene_path;
        arguments->scene_path = NULL;
    }
    if (!arguments->merge && !arguments->scene_path) {
        return p2_print_usage_error("missing SCENE");
    }
    if (!options->folder || strcmp(options->folder, "-") == 0) {
        return p2_print_usage_error("a sweep needs a folder: give -o FOLDER");
    }
    if (arguments->merge && options->shard.count > 1) {
        return p2_print_usage_error("--merge joins every shard, so it takes no --shard");
    }
    p2_format format = arguments->output.format;
    if (arguments->output.table &&
        (arguments->no_log || format == P2_FORMAT_P2LOG || format == P2_FORMAT_NPZ)) {
        return p2_print_usage_error("--table needs --format csv, csv.gz or jsonl");
    }
    if (arguments->output.with_static && (arguments->no_log || format == P2_FORMAT_P2LOG)) {
        return p2_print_usage_error("--static needs --format csv, csv.gz, jsonl or npz");
    }
    if (options->runs_per_file > 0 && arguments->no_log) {
        return p2_print_usage_error("--runs-per-file has no files to pack with --format none");
    }
    options->design.overrides = arguments->run.overrides;
    options->design.overrides.from =
        arguments->from_path ? p2_path_name(arguments->from_path) : NULL;
    options->design.axes = arguments->axes.items;
    options->design.axis_count = arguments->axes.count;
    options->output = arguments->no_log ? NULL : &arguments->output;
    options->threads = arguments->run.threads;
    options->simd = arguments->run.simd;
    return P2_EXIT_SUCCESS;
}

bool p2_sweep_arguments_parse(p2_sweep_arguments *arguments, int argc, char **argv,
                              int *exit_status) {
    *arguments = (p2_sweep_arguments){.options.shard = P2_UNSHARDED};
    const p2_option_group groups[] = {{"Options", OPTIONS, arguments},
                                      p2_run_option_group(&arguments->run)};
    const p2_command_line command = {
        .usage = "SCENE -o FOLDER [OPTION]...\n--merge -o FOLDER",
        .summary = "Runs a scene many times, with other params and seeds, a world on each "
                   "processor. Writes a file for each run, and manifest.csv. Started again, it "
                   "does only the runs that are missing.",
        .examples = "# 10,000 random trajectories for NumPy\n"
                    "phys2d-sweep bin.yaml -o data --seeds 10000 --format npz\n"
                    "# a grid of 3 by 10, keeping only each probe's last value\n"
                    "phys2d-sweep shot.yaml -o grid --format none \\\n"
                    "    --vary speed=10,20,30 --vary tilt=0deg:90deg:10\n"
                    "# in two halves, on two machines that share the folder\n"
                    "phys2d-sweep bin.yaml -o data --cases cases.csv --shard 0/2\n"
                    "phys2d-sweep bin.yaml -o data --cases cases.csv --shard 1/2\n"
                    "phys2d-sweep --merge -o data",
        .groups = groups,
        .group_count = P2_COUNT_OF(groups),
        .most_operands = 1};
    p2_operands operands;
    if (!p2_parse_command_line(&command, argc, argv, &operands, exit_status)) {
        return false;
    }
    arguments->scene_path = operands.count > 0 ? operands.items[0] : NULL;
    *exit_status = settle(arguments);
    return *exit_status == P2_EXIT_SUCCESS;
}

void p2_sweep_arguments_free(p2_sweep_arguments *arguments) {
    p2_run_flags_free(&arguments->run);
    p2_array_free(&arguments->axes);
}
