/* One expression of one closure, compiled to a list of operations on plain addresses.
 *
 * A routine reports no error of its own. It gives up at the first value that is not a number, and
 * the evaluator then walks the expression's tree, which says what went wrong and where. */
#ifndef P2_SCENE_EVALUATION_ROUTINE_H
#define P2_SCENE_EVALUATION_ROUTINE_H

#include "scene/evaluation/references.h"
#include "scene/functions.h"

typedef enum p2_operation_kind {
    P2_DO_ADD, /* the first three are numbered as p2_operator */
    P2_DO_SUBTRACT,
    P2_DO_MULTIPLY,
    P2_DO_OPERATOR,
    P2_DO_NEGATE,
    P2_DO_COPY,
    P2_DO_UNARY,
    P2_DO_BINARY,
    P2_DO_TERNARY,
    /* Forward jumps: each gives its operand to `last` as its value, and goes on after that. */
    P2_DO_SKIP,
    P2_DO_SKIP_IF_FALSE,
    P2_DO_SKIP_IF_TRUE,
    /* From here on they read the run. */
    P2_DO_FRAME, /* times the operand */
    P2_DO_COUNT,
    P2_DO_INPUT,
    P2_DO_READ,
    P2_DO_ASK,
    P2_DO_TERM /* any other, by the evaluator */
} p2_operation_kind;

typedef struct p2_question {
    p2_query query;
    bool depends_only_on_state; /* so that the answer lasts while a world rests */
    uint64_t version;           /* of the state that the operation's value is for */
} p2_question;

typedef struct p2_operation {
    p2_operation_kind kind;
    struct p2_operation *next;
    const double *operands[3];
    double value;
    union {
        p2_operator joiner;
        const p2_function *function;
        struct p2_operation *last;
        int32_t input;
        p2_tracked_name *name;
        p2_question *question;
        const p2_term *term;
    };
} p2_operation;

typedef struct p2_routine {
    p2_operation *first;
    const double *result;
    size_t count;     /* of operations */
    bool is_timeless; /* it reads only probes, late names, and what lasts while a world rests */
    const p2_expression *expression;
    double (*evaluate)(p2_evaluator *self, const p2_expression *expression, const p2_term *term);
} p2_routine;

/* In its closure's scope, while the scene runs. NaN if it gives up. */
double p2_routine_run(p2_evaluator *self, const p2_routine *routine);

#endif
