#include "src/check/arguments.h"

#include "src/cli/program.h"

static const char *const FORMATS[] = {
    [P2_REPORT_TEXT] = "text", [P2_REPORT_TAP] = "tap", [P2_REPORT_JUNIT] = "junit", NULL};
static const char *const POLICIES[] = {[P2_ORPHANS_REPORT] = "report",
                                       [P2_ORPHANS_FAIL] = "fail",
                                       [P2_ORPHANS_DELETE] = "delete",
                                       NULL};

#define FIELD(name) offsetof(p2_check_arguments, name)

static const p2_option OPTIONS[] = {
    {"update", 'u', NULL, p2_option_flag, FIELD(update),
     .help = "write the goldens that differ or are missing"},
    {"summary", 0, NULL, p2_option_flag, FIELD(summary), .yields = true,
     .help = "print one line for each scene that differs, worst first"},
    {"determinism", 0, NULL, p2_option_flag, FIELD(determinism),
     .help = "use no goldens: compare thread counts, SIMD levels and checkpoints"},
    {"convergence", 0, NULL, p2_option_flag, FIELD(convergence),
     .help = "use no goldens: tell until when finer steps give the same result"},
    {"golden-dir", 0, "FOLDER", p2_option_text, FIELD(golden_dir),
     .help = "where the goldens are (default: golden, beside scenes)"},
    {"scene-dir", 0, "FOLDER", p2_option_text, FIELD(scene_dir),
     .help = "the folder that the goldens mirror (default: scenes)"},
    {"exclude", 0, "PATTERN", p2_option_list, FIELD(excluded),
     .help = "skip scenes with such a name, as in 'slow/*'; may be repeated"},
    {"orphans", 0, "ACTION", p2_option_choice, FIELD(orphans),
     .help = "for goldens with no scene: report (default), fail or delete", .choices = POLICIES},
    {"abs", 0, "X", p2_option_number, FIELD(tolerance.absolute),
     .help = "absolute tolerance (default: the scene's `check`, or the same bits)"},
    {"rel", 0, "X", p2_option_number, FIELD(tolerance.relative), .help = "relative tolerance"},
    {"format", 0, "FORMAT", p2_option_choice, FIELD(format),
     .help = "of the report: text (default), tap or junit", .choices = FORMATS},
    {"output", 'o', "FILE", p2_option_text, FIELD(report_path),
     .help = "write the report to FILE, and print the text report too"},
    {0}};

static int find_conflict(const p2_check_arguments *arguments) {
    bool tolerant = arguments->tolerance.absolute > 0 || arguments->tolerance.relative > 0;
    if (arguments->convergence && (arguments->determinism || arguments->summary)) {
        return p2_print_usage_error("--convergence takes no --determinism or --summary");
    }
    if (!p2_uses_goldens(arguments) &&
        (arguments->update || tolerant || arguments->orphans != P2_ORPHANS_REPORT)) {
        return p2_print_usage_error(
            "--%s uses no goldens, so it takes no --update, --orphans, --abs or --rel",
            arguments->convergence ? "convergence" : "determinism");
    }
    if (arguments->summary &&
        (arguments->determinism ||
         (arguments->format != P2_REPORT_TEXT &&
          (!arguments->report_path || strcmp(arguments->report_path, "-") == 0)))) {
        return p2_print_usage_error("--summary is a text report of goldens; it takes no "
                                    "--determinism, and --format only with -o FILE");
    }
    if (arguments->orphans == P2_ORPHANS_DELETE && !arguments->update) {
        return p2_print_usage_error("--orphans delete needs --update");
    }
    return P2_EXIT_SUCCESS;
}

bool p2_check_arguments_parse(p2_check_arguments *arguments, int argc, char **argv,
                              int *exit_status) {
    *arguments = (p2_check_arguments){0};
    const p2_option_group groups[] = {{"Options", OPTIONS, arguments},
                                      p2_run_option_group(&arguments->run)};
    const p2_command_line command = {
        .usage = "[OPTION]... [SCENE or FOLDER]...",
        .summary = "Runs scenes/a/b.yaml against its golden log, golden/a/b.p2log, and tells "
                   "whether the scene or the engine is behind a difference. With no operand it "
                   "checks every scene under scenes/.",
        .examples = "# record small goldens, which still hold every frame's hash\n"
                    "phys2d-check --update --every 60\n"
                    "# check them all, or one\n"
                    "phys2d-check\n"
                    "phys2d-check scenes/car.yaml\n"
                    "# after an upgrade: what moved, and how far?\n"
                    "phys2d-check --summary\n"
                    "# in CI\n"
                    "phys2d-check --orphans fail --format junit -o goldens.xml\n"
                    "# the same bits at any thread count and SIMD level?\n"
                    "phys2d-check --determinism",
        .groups = groups,
        .group_count = P2_COUNT_OF(groups),
        .most_operands = SIZE_MAX};
    if (!p2_parse_command_line(&command, argc, argv, &arguments->operands, exit_status)) {
        return false;
    }
    *exit_status = find_conflict(arguments);
    return *exit_status == P2_EXIT_SUCCESS;
}

void p2_check_arguments_free(p2_check_arguments *arguments) {
    p2_array_free(&arguments->excluded);
    p2_run_flags_free(&arguments->run);
}
