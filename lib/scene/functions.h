/* The functions and operators of expressions. All have the same bits on every platform. */
#ifndef P2_SCENE_FUNCTIONS_H
#define P2_SCENE_FUNCTIONS_H

#include "scene/expression.h"

typedef enum p2_function_kind {
    P2_FUNCTION_PURE,
    P2_FUNCTION_FOLD, /* `binary` over any number of arguments */
    P2_FUNCTION_DRAW,
    P2_FUNCTION_CHOICE, /* a draw too */
    P2_FUNCTION_LENGTH,
    P2_FUNCTION_INTERPOLATE,
    P2_FUNCTION_EXISTS,
    P2_FUNCTION_TOUCHING,
    P2_FUNCTION_FORCE_X,
    P2_FUNCTION_FORCE_Y,
    P2_FUNCTION_GAP,
    P2_FUNCTION_WORLD_X,
    P2_FUNCTION_WORLD_Y,
    P2_FUNCTION_LOCAL_X,
    P2_FUNCTION_LOCAL_Y
} p2_function_kind;

/* Each gives NaN for arguments outside its domain. */
typedef struct p2_function {
    const char *name; /* NULL ends the table */
    p2_function_kind kind;
    int least, most;    /* arguments */
    int name_count;     /* so many of the first are names rather than numbers */
    int column_count;   /* so many of the last are tables or their columns */
    const char *domain; /* for messages, if there are arguments that it refuses */
    double (*unary)(double x);
    double (*binary)(double a, double b);
    double (*ternary)(double a, double b, double c);
    double (*draw)(double a, double b, uint64_t key);
} p2_function;

extern const p2_function p2_functions[];

/* How far from a whole number a count or an index may be: 0.1 * 30 is taken for 3. */
#define P2_WHOLE_TOLERANCE 1e-9

/* A pure function of one to three arguments, or one step of a fold. */
static inline double p2_call_function(const p2_function *function, const double *arguments,
                                      int count) {
    if (count == 1) {
        return function->unary(arguments[0]);
    }
    return count == 2 ? function->binary(arguments[0], arguments[1])
                      : function->ternary(arguments[0], arguments[1], arguments[2]);
}

/* As Python does it, but with NaN where Python would raise an error. */
double p2_operate(p2_operator operation, double a, double b);

/* For an operation that gave NaN: whether that is why. */
static inline bool p2_divides_by_zero(p2_operator operation, double left, double right) {
    return operation == P2_OPERATOR_POWER ? left == 0
                                          : operation >= P2_OPERATOR_DIVIDE && right == 0;
}

#endif
