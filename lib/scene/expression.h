/* Expressions, and names with {holes}, compiled to trees of terms. Nothing is looked up here: one
 * compiled expression serves every loop iteration and every placement of a prefab. */
#ifndef P2_SCENE_EXPRESSION_H
#define P2_SCENE_EXPRESSION_H

#include "scene/diagnostics.h"
#include "scene/limits.h"

typedef enum p2_term_kind {
    P2_TERM_NUMBER,
    P2_TERM_NAME, /* read for its value; with holes, its operands are its pieces */
    P2_TERM_TEXT, /* a name or a pattern that stands for itself; likewise */
    P2_TERM_HOLE, /* {operand} */
    P2_TERM_NEGATE,
    P2_TERM_NOT,
    P2_TERM_ARITHMETIC, /* from left to right; each later operand has its operator */
    P2_TERM_COMPARISON, /* likewise */
    P2_TERM_AND,
    P2_TERM_OR,
    P2_TERM_CONDITIONAL, /* first if second else third */
    P2_TERM_INDEX,       /* first[second], where the first is a text */
    P2_TERM_CALL,
    P2_TERM_VARIABLE /* an operand that a routine has worked out */
} p2_term_kind;

typedef enum p2_operator {
    P2_OPERATOR_ADD,
    P2_OPERATOR_SUBTRACT,
    P2_OPERATOR_MULTIPLY,
    P2_OPERATOR_DIVIDE,
    P2_OPERATOR_FLOOR_DIVIDE,
    P2_OPERATOR_REMAINDER,
    P2_OPERATOR_POWER,
    P2_OPERATOR_LESS,
    P2_OPERATOR_AT_MOST,
    P2_OPERATOR_GREATER,
    P2_OPERATOR_AT_LEAST,
    P2_OPERATOR_EQUAL,
    P2_OPERATOR_UNEQUAL
} p2_operator;

/* Names that the run gives a value, unless a local one hides them. */
typedef enum p2_builtin {
    P2_BUILTIN_NONE,
    P2_BUILTIN_TIME,
    P2_BUILTIN_FRAME,
    P2_BUILTIN_COUNT
} p2_builtin;

typedef struct p2_term {
    uint8_t kind;
    uint8_t joiner;      /* the p2_operator between it and the operand before */
    uint8_t builtin;     /* of a name */
    uint8_t function;    /* of a call: an index into p2_functions */
    uint32_t start, end; /* bytes of the source text */
    p2_place place;
    const struct p2_term *operands, *next;
    const char *text; /* of a name or a text, as written */
    union {
        double number;
        uint64_t hash; /* of `text`; of a draw, its place among the expression's draws */
        const double *variable;
    };
    /* In a specialised copy, where a name keeps what it was found to mean. */
    struct p2_meaning *meaning;
} p2_term;

/* Readouts that a run computes only if some expression of its scene may read them. */
enum {
    P2_READS_TOUCHING = 1,
    P2_READS_FORCES = 2,
    P2_READS_LOADS = 4,
    P2_READS_WORK = 8
};

typedef struct p2_expression {
    const p2_term *root;
    const struct p2_routine *routine; /* only in a specialised copy */
    const char *text;
    uint64_t path; /* from the enclosing entry to this value, for draws */
    bool has_draws;
    uint8_t reads;   /* P2_READS_ bits */
    bool in_seconds; /* it ends in the suffix `s` */
} p2_expression;

/* Text to compile, and where it stands. */
typedef struct p2_expression_source {
    const char *text;
    p2_place place;
    bool quoted;
    bool cut_at_commas; /* plain inside [...] or {...} */
    bool is_time;       /* may end in `s` */
} p2_expression_source;

typedef struct p2_expression_error {
    p2_place place;
    bool out_of_memory;
    p2_error cause;
} p2_expression_error;

bool p2_expression_compile(const p2_expression_source *source, p2_arena *arena,
                           p2_expression *expression, p2_expression_error *error);
/* A name, a reference or a pattern: the root is a text, and its escapes are kept. */
bool p2_template_compile(const p2_expression_source *source, p2_arena *arena,
                         p2_expression *expression, p2_expression_error *error);

uint64_t p2_name_hash(const char *name);
/* Whether it reads that name anywhere inside. */
bool p2_term_mentions(const p2_term *term, uint64_t name_hash);
/* The name in an expression that is just `name` or `-name`; otherwise NULL. */
const p2_term *p2_bare_name(const p2_expression *expression);

#endif
