#include "src/cli/options.h"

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

typedef struct parser {
    const p2_command *command;
    p2_option_group common;
    char **next, **end; /* the words not yet read */
    p2_error error;
} parser;

/* An option with its field. Zeroed, it stands before the first. */
typedef struct cursor {
    size_t group;
    const p2_option *option;
    void *field;
} cursor;

static bool next_option(const parser *state, cursor *place) {
    const p2_command *command = state->command;
    for (; place->group <= command->group_count; place->group++, place->option = NULL) {
        const p2_option_group *group =
            place->group < command->group_count ? &command->groups[place->group] : &state->common;
        place->option = place->option ? place->option + 1 : group->options;
        if (place->option->name) {
            place->field = (char *)group->settings + place->option->offset;
            return true;
        }
    }
    return false;
}

static bool fail_unknown(parser *state, const char *name, size_t length) {
    p2_spelling spelling = p2_spelling_start(name, length);
    for (cursor place = {0}; next_option(state, &place);) {
        p2_spelling_try(&spelling, place.option->name);
    }
    if (spelling.best) {
        return p2_fail(&state->error, "unknown option '--%.*s'; did you mean '--%s'?", (int)length,
                       name, spelling.best);
    }
    return p2_fail(&state->error, "unknown option '--%.*s'", (int)length, name);
}

static bool fail_ambiguous(parser *state, const char *name, size_t length, const p2_option *last) {
    p2_text others = {0};
    for (cursor place = {0}; next_option(state, &place) && place.option != last;) {
        if (strncmp(place.option->name, name, length) == 0) {
            p2_text_format(&others, "%s'--%s'", others.length > 0 ? ", " : "", place.option->name);
        }
    }
    p2_fail(&state->error, "'--%.*s' could be %s or '--%s'", (int)length, name,
            p2_text_string(&others), last->name);
    p2_text_free(&others);
    return false;
}

static bool find_name(parser *state, const char *name, size_t length, cursor *found) {
    size_t match_count = 0;
    for (cursor place = {0}; length > 0 && next_option(state, &place);) {
        if (strncmp(place.option->name, name, length) == 0) {
            match_count++;
            *found = place;
            if (place.option->name[length] == '\0') {
                return true;
            }
        }
    }
    if (match_count > 1) {
        return fail_ambiguous(state, name, length, found->option);
    }
    return found->option || fail_unknown(state, name, length);
}

/* `value` is what the option's own word holds, or NULL. */
static bool apply(parser *state, cursor found, const char *value) {
    const p2_option *option = found.option;
    if (!option->value_name && value) {
        return p2_fail(&state->error, "--%s takes no value", option->name);
    }
    if (option->value_name && !value) {
        if (state->next == state->end) {
            return p2_fail(&state->error, "--%s needs a value: %s", option->name,
                           option->value_name);
        }
        value = *state->next++;
    }
    p2_error cause;
    return option->read(option, value, found.field, &cause) ||
           p2_fail(&state->error, "--%s '%.200s': %s", option->name, value ? value : "",
                   cause.message);
}

static bool read_long(parser *state, const char *name) {
    size_t length = strcspn(name, "=");
    cursor found = {0};
    return find_name(state, name, length, &found) &&
           apply(state, found, name[length] ? name + length + 1 : NULL);
}

static bool read_letters(parser *state, const char *word) {
    for (const char *letter = word + 1; *letter; letter++) {
        cursor found = {0};
        do {
            if (!next_option(state, &found)) {
                return p2_fail(&state->error, "unknown option '%s'", word);
            }
        } while (found.option->letter != *letter);
        if (found.option->value_name) {
            return apply(state, found, letter[1] ? letter + 1 : NULL);
        }
        if (!apply(state, found, NULL)) {
            return false;
        }
    }
    return true;
}

static bool read_words(parser *state, p2_operands *operands) {
    const common_settings *common = state->common.settings;
    bool only_operands = false;
    while (state->next < state->end && !common->help && !common->version) {
        char *word = *state->next++;
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            operands->items[operands->count++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (!(word[1] == '-' ? read_long(state, word + 2) : read_letters(state, word))) {
            return false;
        }
    }
    return true;
}

static bool count_operands(parser *state, const p2_operands *operands) {
    const p2_command *command = state->command;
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

bool p2_parse_command_line(const p2_command *command, int argc, char **argv, p2_operands *operands,
                           int *exit_status) {
    common_settings common = {0};
    parser state = {.command = command,
                    .common = {"Common options", COMMON_OPTIONS, &common},
                    .next = argv + 1,
                    .end = argv + argc};
    *operands = (p2_operands){.items = argv + 1};
    bool valid = read_words(&state, operands);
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
