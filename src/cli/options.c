#include "src/cli/options.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

#include "base/spelling.h"
#include "src/cli/help.h"
#include "src/cli/program.h"

typedef struct common_settings {
    bool quiet, help, version;
} common_settings;

static const p2_option COMMON_OPTIONS[] = {
    {"quiet", 'q', NULL, p2_option_flag, offsetof(common_settings, quiet),
     .help = "print no progress bar or summary"},
    {"help", 'h', NULL, p2_option_flag, offsetof(common_settings, help), .help = "print this help"},
    {"version", 0, NULL, p2_option_flag, offsetof(common_settings, version),
     .help = "print the release, physics revision, log format and SIMD level"},
    {0}};

enum {
    OPERAND = 1,               /* what getopt_long returns for one */
    FIRST_CODE = UCHAR_MAX + 1 /* plus the place of an option that has no letter */
};

typedef struct bound_option {
    const p2_option *option;
    void *field;
    int code; /* for getopt_long */
} bound_option;

typedef struct parser {
    const p2_command_line *command;
    p2_option_group common;
    P2_ARRAY(bound_option) options;
    P2_ARRAY(struct option) names; /* of those, for getopt_long */
    p2_text letters;
    p2_error error;
} parser;

static bool add_group(parser *state, const p2_option_group *group) {
    for (const p2_option *option = group->options; option->name; option++) {
        int code = option->letter ? option->letter : FIRST_CODE + (int)state->options.count;
        bound_option bound = {option, (char *)group->settings + option->offset, code};
        if (!p2_array_push(&state->options, bound)) {
            return false;
        }
        if (option->letter) {
            p2_text_format(&state->letters, "%c%s", option->letter, option->value_name ? ":" : "");
        }
    }
    return true;
}

static bool list_options(parser *state) {
    /* Operands come in order, whatever POSIXLY_CORRECT says, and the messages are ours. */
    p2_text_add(&state->letters, "-:");
    bool stored = true;
    for (size_t i = 0; stored && i < state->command->group_count; i++) {
        stored = add_group(state, &state->command->groups[i]);
    }
    return (stored && add_group(state, &state->common) &&
            p2_array_reserve(&state->names, state->options.count + 1) && !state->letters.failed) ||
           p2_fail_memory(&state->error);
}

static const bound_option *find_code(const parser *state, int code) {
    for (size_t i = 0; i < state->options.count; i++) {
        if (state->options.items[i].code == code) {
            return &state->options.items[i];
        }
    }
    return NULL;
}

static bool is_shortened(const bound_option *known, const char *name) {
    return strncmp(known->option->name, name, strcspn(name, "=")) == 0;
}

/* Whether a name cannot mean this option, as it is not given in full and fits an older one. */
static bool gives_way(const parser *state, const bound_option *known, const char *name) {
    if (!known->option->yields || strlen(known->option->name) == strcspn(name, "=")) {
        return false;
    }
    for (size_t i = 0; i < state->options.count; i++) {
        if (!state->options.items[i].option->yields &&
            is_shortened(&state->options.items[i], name)) {
            return true;
        }
    }
    return false;
}

/* Lists the options that the next word may mean. */
static void list_names(parser *state, const char *word) {
    const char *name = word && strncmp(word, "--", 2) == 0 ? word + 2 : "";
    struct option *names = state->names.items;
    for (size_t i = 0; i < state->options.count; i++) {
        const bound_option *known = &state->options.items[i];
        if (!*name || !gives_way(state, known, name)) {
            *names++ = (struct option){known->option->name,
                                       known->option->value_name ? required_argument : no_argument,
                                       NULL, known->code};
        }
    }
    *names = (struct option){0};
}

/* getopt_long does not say whether a long name fits no option or several. */
static bool fail_name(parser *state, const char *name) {
    int length = (int)strcspn(name, "=");
    p2_spelling spelling = p2_spelling_start(name, (size_t)length);
    p2_text others = {0};
    const char *last = NULL;
    for (const struct option *known = state->names.items; known->name; known++) {
        p2_spelling_try(&spelling, known->name);
        if (length > 0 && strncmp(known->name, name, (size_t)length) == 0) {
            if (last) {
                p2_text_format(&others, "%s'--%s'", others.length > 0 ? ", " : "", last);
            }
            last = known->name;
        }
    }
    if (last) {
        p2_fail(&state->error, "'--%.*s' could be %s or '--%s'", length, name,
                p2_text_string(&others), last);
    } else if (spelling.best) {
        p2_fail(&state->error, "unknown option '--%.*s'; did you mean '--%s'?", length, name,
                spelling.best);
    } else {
        p2_fail(&state->error, "unknown option '--%.*s'", length, name);
    }
    p2_text_free(&others);
    return false;
}

static bool fail_word(parser *state, const char *word) {
    const bound_option *found = find_code(state, optopt);
    if (!found) {
        return word[1] == '-' ? fail_name(state, word + 2)
                              : p2_fail(&state->error, "unknown option '%s'", word);
    }
    const p2_option *option = found->option;
    if (option->read == p2_option_refused) {
        return p2_fail(&state->error, "--%s: %s", option->name, option->help);
    }
    return option->value_name
               ? p2_fail(&state->error, "--%s needs a value: %s", option->name, option->value_name)
               : p2_fail(&state->error, "--%s takes no value", option->name);
}

static bool apply(parser *state, const bound_option *found) {
    const p2_option *option = found->option;
    const char *value = option->value_name ? optarg : NULL;
    p2_error cause;
    return option->read(option, value, found->field, &cause) ||
           p2_fail(&state->error, "--%s '%.200s': %s", option->name, value ? value : "",
                   cause.message);
}

/* Nothing is read after the word that asks for the help or the version. */
static bool read_words(parser *state, int argc, char **argv, p2_operands *operands) {
    const common_settings *common = state->common.settings;
    for (int place = optind; place == optind || !(common->help || common->version);) {
        place = optind;
        list_names(state, argv[place]);
        int code = getopt_long(argc, argv, state->letters.data, state->names.items, NULL);
        if (code == -1) {
            break;
        }
        const bound_option *found = find_code(state, code);
        if (code == OPERAND) {
            operands->items[operands->count++] = optarg;
        } else if (!(found ? apply(state, found) : fail_word(state, argv[place]))) {
            return false;
        }
    }
    while (optind < argc) {
        operands->items[operands->count++] = argv[optind++];
    }
    return true;
}

static bool count_operands(parser *state, const p2_operands *operands) {
    const p2_command_line *command = state->command;
    if (operands->count < command->least_operands) {
        return p2_fail(&state->error, "missing %s", command->operand_name);
    }
    return operands->count <= command->most_operands ||
           p2_fail(&state->error, "unexpected argument '%s'",
                   operands->items[command->most_operands]);
}

static int print_information(const parser *state, bool help) {
    p2_text text = {0};
    if (help) {
        p2_describe_command(state->command, &state->common, &text);
    } else {
        p2_describe_version(&text);
    }
    p2_print_data(p2_text_string(&text));
    int status = text.failed ? p2_print_error("out of memory") : P2_EXIT_SUCCESS;
    p2_text_free(&text);
    return status;
}

bool p2_parse_command_line(const p2_command_line *command, int argc, char **argv,
                           p2_operands *operands, int *exit_status) {
    common_settings common = {0};
    parser state = {.command = command, .common = {"Common options", COMMON_OPTIONS, &common}};
    *operands = (p2_operands){.items = argv + 1};
    bool valid = list_options(&state) && read_words(&state, argc, argv, operands);
    p2_array_free(&state.options);
    p2_array_free(&state.names);
    p2_text_free(&state.letters);
    if (valid && (common.help || common.version)) {
        *exit_status = print_information(&state, common.help);
        return false;
    }
    if (!valid || !count_operands(&state, operands)) {
        *exit_status = p2_print_usage_error("%s", state.error.message);
        return false;
    }
    p2_set_quiet(common.quiet);
    *exit_status = P2_EXIT_SUCCESS;
    return true;
}
