/* phys2d-diff: tells whether two logs or tables hold the same run, and where they differ. */
#include "base/input_file.h"
#include "base/number_text.h"
#include "log/compare.h"
#include "src/cli/comparison_options.h"
#include "src/cli/options.h"
#include "src/cli/program.h"

#include <string.h>

typedef struct arguments {
    p2_compare_options options;
    p2_comma_list ignored, maps;
    int by;
    bool json;
} arguments;

static const char *const PAIRINGS[] = {"frame", "time", NULL};

static bool read_end(const p2_option *option, const char *value, void *field, p2_error *error) {
    (void)option;
    p2_compare_options *options = field;
    size_t length = p2_scan_double(value, &options->until);
    options->has_end = true;
    return (length > 0 && options->until >= 0 &&
            (!value[length] || strcmp(value + length, "s") == 0)) ||
           p2_fail(error, "expected a time in seconds, such as 1.5 or 1.5s");
}

#define FIELD(name) offsetof(arguments, name)

static const p2_option OPTIONS[] = {
    {"tolerance", 0, "KIND=X,...", p2_option_bounds, FIELD(options.tolerance),
     .help = "compare only these kinds, each within its bound: position, angle, velocity, spin, "
             "force, energy or probe"},
    {"abs", 0, "X", p2_option_number, FIELD(options.tolerance.absolute),
     .help = "let every number differ by up to X"},
    {"rel", 0, "X", p2_option_number, FIELD(options.tolerance.relative),
     .help = "and further by X times the larger one"},
    {"rms", 0, NULL, p2_option_flag, FIELD(options.tolerance.rms), .yields = true,
     .help = "judge each column by the root mean square of its errors"},
    {"until", 0, "TIME", read_end, FIELD(options),
     .help = "compare only up to this time, in seconds"},
    {"by", 0, "frame|time", p2_option_choice, FIELD(by),
     .help = "how two logs are aligned (default: frame); a table always goes by time",
     .choices = PAIRINGS},
    {"map", 0, "COLUMN=NAME", p2_option_maps, FIELD(maps),
     .help = "a table's column holds this value, such as ball.x, or the time; may be repeated"},
    {"ignore", 0, "TABLE[,...]", p2_option_comma_list, FIELD(ignored),
     .help = "do not compare these tables"},
    {"json", 0, NULL, p2_option_flag, FIELD(json), .help = "report as one JSON object"},
    {0}};

static int report(const p2_comparison *comparison, bool json) {
    p2_text text = {0};
    if (json || !p2_is_quiet()) {
        (json ? p2_comparison_report_json : p2_comparison_report)(comparison, &text);
    }
    int status = p2_comparison_verdict(comparison).equal ? P2_EXIT_SUCCESS : P2_EXIT_DIFFERENCE;
    if (text.failed) {
        status = p2_print_error("out of memory");
    } else if (json || status != P2_EXIT_SUCCESS) {
        p2_print_data(p2_text_string(&text));
    } else {
        p2_print_block(p2_text_string(&text));
    }
    p2_text_free(&text);
    return status;
}

static int run(arguments *given, int argc, char **argv) {
    const p2_option_group group = {"Options", OPTIONS, given};
    const p2_command_line command = {
        .usage = "[OPTION]... A B",
        .summary =
            "Compares two logs, or CSV or npz tables, to the bit unless a tolerance is given. "
            "Names the first frame that differs, the worst values, how the error grows, and "
            "whether the scene or the "
            "engine changed. Exits with 0 if they are equal and with 1 if not.",
        .examples = "phys2d-diff golden/car.p2log car.p2log\n"
                    "# Within a millimetre of a run with a finer step?\n"
                    "phys2d-diff --by time --tolerance position=1e-3 coarse.p2log fine.p2log\n"
                    "# Against a measurement\n"
                    "phys2d-diff drop.p2log camera.csv --map t=time,height=ball.y \\\n"
                    "    --tolerance position=0.01 --rms\n",
        .groups = &group,
        .group_count = 1,
        .operand_name = "A or B, a log or a table",
        .least_operands = 2,
        .most_operands = 2};
    p2_operands logs;
    int status = P2_EXIT_SUCCESS;
    if (!p2_parse_command_line(&command, argc, argv, &logs, &status)) {
        return status;
    }
    if (strcmp(logs.items[0], "-") == 0 && strcmp(logs.items[1], "-") == 0) {
        return p2_print_usage_error("only one log can come from standard input");
    }
    p2_compare_options *options = &given->options;
    if (options->tolerance.by_kind && options->tolerance.absolute > 0) {
        return p2_print_usage_error("give --tolerance or --abs, not both");
    }
    if (options->tolerance.rms && p2_tolerance_is_exact(&options->tolerance)) {
        return p2_print_usage_error("--rms needs a bound, such as --tolerance position=0.01");
    }
    options->ignored = given->ignored.words.items;
    options->ignored_count = given->ignored.words.count;
    options->maps = given->maps.words.items;
    options->map_count = given->maps.words.count;
    options->by_time = strcmp(PAIRINGS[given->by], "time") == 0;
    options->name_b = p2_input_name(logs.items[1]);
    p2_error error;
    p2_comparison *comparison =
        p2_compare_files(logs.items[0], logs.items[1], NULL, options, &error);
    status = comparison ? report(comparison, given->json) : p2_print_error("%s", error.message);
    p2_comparison_destroy(comparison);
    return status;
}

int main(int argc, char **argv) {
    p2_program_start("phys2d-diff");
    arguments given = {0};
    int status = run(&given, argc, argv);
    p2_comma_list_free(&given.ignored);
    p2_comma_list_free(&given.maps);
    return p2_program_finish(status);
}
