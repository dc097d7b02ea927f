/* The tables that describe a program's command line, and the readers of its options' values. */
#ifndef P2_CLI_COMMAND_H
#define P2_CLI_COMMAND_H

#include "base/array.h"
#include "base/error.h"

typedef struct p2_option p2_option;
typedef P2_ARRAY(const char *) p2_word_list;

/* Reads an option's value into its field. A message says only what is wrong, as in "expected two
 * numbers": the parser adds the option and the value. */
typedef bool p2_option_reader(const p2_option *option, const char *value, void *field,
                              p2_error *error);

struct p2_option {
    const char *name;       /* without dashes; NULL ends a table */
    char letter;            /* or 0 */
    const char *value_name; /* NULL if it takes no value */
    p2_option_reader *read;
    size_t offset; /* of its field in the group's `settings` */
    const char *help;
    double low, high;           /* of a number, both included; a `high` of 0 is no bound */
    const char *const *choices; /* ends with NULL */
    /* Set on an option that came after 1.0, so that an abbreviation which also fits an older one
     * keeps its meaning. */
    bool yields;
};

/* The common readers, by the type of their field. */
p2_option_reader p2_option_flag;     /* bool */
p2_option_reader p2_option_text;     /* const char *, not empty */
p2_option_reader p2_option_list;     /* p2_word_list, a word for each use; the caller frees it */
p2_option_reader p2_option_int;      /* int */
p2_option_reader p2_option_int64;    /* int64_t */
p2_option_reader p2_option_number;   /* double; a fraction such as 1/60 is allowed */
p2_option_reader p2_option_positive; /* likewise, above zero */
p2_option_reader p2_option_choice;   /* int or an enumeration: the place in `choices` */
/* For an option that users expect: --help leaves it out, and its `help` says why it is refused. */
p2_option_reader p2_option_refused;

typedef struct p2_option_group {
    const char *title; /* as "Options"; NULL goes on under the last title */
    const p2_option *options;
    void *settings;
} p2_option_group;

typedef struct p2_command_line {
    const char *usage;    /* what follows the program's name; a line for each form */
    const char *summary;  /* wrapped when printed, as each option's help is */
    const char *examples; /* printed as it is, indented: lines of commands and `# comments` */
    const p2_option_group *groups;
    size_t group_count;
    const char *operand_name; /* for "missing SCENE" */
    size_t least_operands, most_operands;
} p2_command_line;

#endif
