#include "src/dump/arguments.h"

#include <string.h>

#include "base/number_text.h"
#include "base/path.h"
#include "src/cli/options.h"
#include "src/cli/program.h"
#include "src/cli/sweep_options.h"
#include "src/cli/terminal.h"

/* Beyond this a log's frames are shown too often to be of use, and the dump would never end. */
#define HIGHEST_FPS 1e6

/* Reads up to the next colon, and moves past it; to NULL if there is none. An empty part leaves the
 * number as it is. `time` is NULL where seconds are not allowed. */
static bool read_part(const char **rest, int64_t *number, double *time) {
    char word[P2_NUMBER_CAPACITY];
    size_t length = strcspn(*rest, ":");
    (void)snprintf(word, sizeof word, "%.*s", (int)length, *rest);
    *rest = (*rest)[length] ? *rest + length + 1 : NULL;
    if (time && length > 1 && length < sizeof word && word[length - 1] == 's') {
        word[length - 1] = '\0';
        *number = 0;
        return p2_parse_double(word, time) && *time >= 0;
    }
    return length == 0 || (length < sizeof word && p2_parse_integer(word, number));
}

static bool read_frames(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_frame_range range = {.first = 0, .last = -1, .step = 1, .given = true};
    bool valid = *value && read_part(&value, &range.first, &range.first_time);
    if (!value) {
        range.last = range.first;
        range.last_time = range.first_time;
    }
    valid = valid && (!value || read_part(&value, &range.last, &range.last_time));
    valid = valid && (!value || read_part(&value, &range.step, NULL));
    if (!valid || value) {
        return p2_fail(
            error,
            "expected A, A:B or A:B:STEP, in whole frames; A and B may be seconds, such as 1.5s");
    }
    *(p2_frame_range *)field = range;
    if (range.step < 1) {
        return p2_fail(error, "the step must be at least 1");
    }
    bool in_order = range.last_time > 0
                        ? range.first_time <= range.last_time
                        : range.first <= range.last || (range.first < 0) != (range.last < 0);
    return in_order || p2_fail(error, "the first frame is after the last");
}

#define FIELD(name) offsetof(p2_dump_arguments, name)

static const p2_option OUTPUT_OPTIONS[] = {
    {"table", 't', "TABLE", p2_option_text, FIELD(output.table),
     .help = "bodies (the default), properties, fixtures, particles, contacts, joints, links, "
             "world, probes, or one kept by --also; an npz holds them all"},
    {"format", 0, "FORMAT", p2_option_text, FIELD(format_name),
     .help = "csv, csv.gz, jsonl, npz, or npy for a folder of ragged arrays; by default the "
             "output's extension, or csv"},
    {"output", 'o', "FILE", p2_option_text, FIELD(output.path),
     .help = "write to FILE instead of standard output"},
    {"max-size", 0, "SIZE", p2_option_size, FIELD(output.max_size),
     .help = "refuse an output above SIZE, such as 2G, as one above the free disk always is"},
    {0}};

static const char BY_TABLE[] = "choose that table with --table; --bodies PATTERN keeps only the "
                               "joints and contacts of some bodies";

static const p2_option SELECTION_OPTIONS[] = {
    {"frames", 0, "A:B[:STEP]", read_frames, FIELD(frames),
     .help = "only these frames, both ends included; either may be left out or be a time such as "
             "1.5s, and -1 is the last"},
    {"runs", 0, "A:B", p2_option_runs, FIELD(runs),
     .help = "only these runs of a sweep, both ends included; either may be left out"},
    {"bodies", 0, "PATTERN", p2_option_list, FIELD(patterns),
     .help = "only these bodies, and their fixtures, contacts and joints; may be repeated"},
    {"joints", 0, "PATTERN", p2_option_refused, .help = BY_TABLE, .yields = true},
    {"contacts", 0, "PATTERN", p2_option_refused, .help = BY_TABLE, .yields = true},
    {"probes", 0, "PATTERN", p2_option_refused, .help = BY_TABLE, .yields = true},
    {"static", 0, NULL, p2_option_flag, FIELD(output.with_static),
     .help = "add static bodies to the bodies table"},
    {"fps", 0, "F", p2_option_positive, FIELD(fps), .high = HIGHEST_FPS,
     .help = "resample at F frames a second"},
    {"frame-times", 0, "FILE", p2_option_text, FIELD(frame_times_path),
     .help = "resample by the deltas in FILE, in seconds, one a line"},
    {0}};

static const p2_option DESCRIPTION_OPTIONS[] = {
    {"info", 0, NULL, p2_option_flag, FIELD(info), .help = "check the whole log, and summarise it"},
    {"json", 0, NULL, p2_option_flag, FIELD(json), .help = "give that summary as one JSON object"},
    {"scene", 0, NULL, p2_option_flag, FIELD(scene),
     .help = "print the scene and the options that reproduce the log"},
    {"unpack", 0, "FOLDER", p2_option_text, FIELD(unpack_folder),
     .help =
         "write the scene and the files it includes into FOLDER, and print the command to run it"},
    {0}};

static int count_descriptions(const p2_dump_arguments *arguments) {
    return arguments->info + arguments->scene + (arguments->unpack_folder != NULL);
}

bool p2_dump_describes(const p2_dump_arguments *arguments) {
    return count_descriptions(arguments) > 0;
}

/* The first reason why the options cannot stand together, or NULL. */
static const char *find_conflict(const p2_dump_arguments *arguments) {
    bool resamples = arguments->fps > 0 || arguments->frame_times_path;
    int descriptions = count_descriptions(arguments);
    if (descriptions > 1) {
        return "give only one of --info, --scene and --unpack";
    }
    if (descriptions > 0 &&
        (resamples || arguments->frames.given || arguments->patterns.count > 0)) {
        return "--info, --scene and --unpack describe the whole log, and take no selection";
    }
    if (descriptions > 0 &&
        (arguments->output.table || arguments->format_name || arguments->output.with_static)) {
        return "--info, --scene and --unpack write no table, and take no --table, --format or "
               "--static";
    }
    if (descriptions > 0 && p2_is_folder(arguments->input)) {
        return "--info, --scene and --unpack take one log, not a folder; choose one with --runs N";
    }
    if (arguments->runs.given && !p2_is_folder(arguments->input)) {
        return "--runs takes a sweep's folder, not one log";
    }
    if (arguments->json && !arguments->info) {
        return "--json goes with --info; for a table, use --format jsonl";
    }
    if (arguments->fps > 0 && arguments->frame_times_path) {
        return "give either --fps or --frame-times";
    }
    if (resamples && arguments->frames.step > 1) {
        return "--frames can have no step when resampling";
    }
    if (arguments->frame_times_path && strcmp(arguments->frame_times_path, "-") == 0 &&
        strcmp(arguments->input, "-") == 0) {
        return "the log and the frame times cannot both come from standard input";
    }
    return NULL;
}

static bool choose_format(p2_dump_arguments *arguments, p2_error *error) {
    p2_output_options *output = &arguments->output;
    const char *name = arguments->format_name;
    arguments->is_npy = name && strcmp(name, "npy") == 0;
    if (arguments->is_npy) {
        return (strcmp(output->path, "-") != 0 &&
                (p2_is_folder(output->path) || !p2_path_exists(output->path))) ||
               p2_fail(error, "--format npy writes a folder of arrays: give -o FOLDER");
    }
    if (!name && p2_path_ends_with(output->path, ".npy")) {
        return p2_fail(error, "the arrays are many: give --format npy -o FOLDER, or -o FILE.npz");
    }
    bool is_device = strncmp(output->path, "/dev/", strlen("/dev/")) == 0;
    if (name ? !p2_format_from_name(name, &output->format, error)
             : !p2_format_from_path(output->path, &output->format, error) && !is_device) {
        return false;
    }
    if (output->format == P2_FORMAT_P2LOG) {
        return p2_fail(error,
                       "a dump is csv, csv.gz, jsonl, npz or npy; only phys2d-run writes a log");
    }
    bool binary = output->format == P2_FORMAT_NPZ || output->format == P2_FORMAT_CSV_GZ;
    return !binary || strcmp(output->path, "-") != 0 || !p2_is_terminal(stdout) ||
           p2_fail(error, "will not write %s to a terminal; use -o FILE",
                   p2_format_name(output->format));
}

static int check_arguments(p2_dump_arguments *arguments) {
    p2_error error;
    if (p2_dump_describes(arguments) &&
        !p2_narrow_to_log(&arguments->input, &arguments->runs, &arguments->run_path, &error)) {
        return p2_print_error("%s", error.message);
    }
    const char *conflict = find_conflict(arguments);
    if (conflict) {
        return p2_print_usage_error("%s", conflict);
    }
    if (!p2_dump_describes(arguments) && !choose_format(arguments, &error)) {
        return p2_print_usage_error("%s", error.message);
    }
    if (arguments->output.table &&
        (arguments->is_npy || arguments->output.format == P2_FORMAT_NPZ)) {
        p2_print_warning("--table does nothing here: arrays are written of every table");
    }
    arguments->output.body_patterns = arguments->patterns.items;
    arguments->output.body_pattern_count = arguments->patterns.count;
    return P2_EXIT_SUCCESS;
}

bool p2_dump_arguments_parse(p2_dump_arguments *arguments, int argc, char **argv,
                             int *exit_status) {
    *arguments = (p2_dump_arguments){.output = {.path = "-", .format = P2_FORMAT_CSV},
                                     .frames = {.first = 0, .last = -1, .step = 1}};
    const p2_option_group groups[] = {{"Output", OUTPUT_OPTIONS, arguments},
                                      {"Selection", SELECTION_OPTIONS, arguments},
                                      {"In place of a table", DESCRIPTION_OPTIONS, arguments}};
    const p2_command_line command = {
        .usage = "[OPTION]... LOG\n[OPTION]... SWEEP-FOLDER",
        .summary =
            "Writes a table of a log as CSV or JSON Lines, or all of them as NumPy arrays. Given a "
            "sweep's folder, it joins the runs, with a run column or a leading axis.",
        .examples = "phys2d-dump car.p2log --bodies 'wheel*' --frames 0:600:10\n"
                    "phys2d-dump car.p2log --table contacts -o contacts.jsonl\n"
                    "# As a game would show it at 144 frames a second\n"
                    "phys2d-dump car.p2log --fps 144\n"
                    "# Every run of a sweep in one array\n"
                    "phys2d-dump runs -o runs.npz\n"
                    "# A thousand of them, as arrays without padding\n"
                    "phys2d-dump runs --runs 0:999 --format npy -o arrays\n",
        .groups = groups,
        .group_count = P2_COUNT_OF(groups),
        .operand_name = "LOG",
        .least_operands = 1,
        .most_operands = 1};
    p2_operands operands;
    if (!p2_parse_command_line(&command, argc, argv, &operands, exit_status)) {
        return false;
    }
    arguments->input = operands.items[0];
    *exit_status = check_arguments(arguments);
    return *exit_status == P2_EXIT_SUCCESS;
}

void p2_dump_arguments_free(p2_dump_arguments *arguments) {
    p2_array_free(&arguments->patterns);
    p2_text_free(&arguments->run_path);
}
