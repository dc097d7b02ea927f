/* Compiles the expressions of a field to a formula, in a dry run: names are looked up, constants
 * are folded, and mistakes are reported.
 *
 * A formula has no branches, so that it can run on a batch of items, and it multiplies out powers
 * and hypot, which rounds differently. A routine (routine_compiler.h) must branch and round as the
 * evaluator does, so the two compilers share only the terms and functions.h. */
#ifndef P2_SCENE_EVALUATION_FORMULA_COMPILER_H
#define P2_SCENE_EVALUATION_FORMULA_COMPILER_H

#include "scene/evaluation/evaluator.h"

/* Zeroed but for its first three members, it is ready. */
typedef struct p2_formula_compiler {
    p2_evaluator *evaluator;
    bool has_distance;
    bool on_particles; /* `each` may be a particle */
    P2_ARRAY(p2_instruction) code;
    P2_ARRAY(p2_field_input) inputs;
    p2_int_array lets;               /* the instruction of each that has been compiled */
    const p2_expression *expression; /* that is being compiled */
} p2_formula_compiler;

/* Comes first, with the evaluator in the closure. */
void p2_compile_lets(p2_formula_compiler *compiler, const p2_closure *closure);
/* Returns the instruction that gives the value, which means nothing after an error. */
int32_t p2_compile_formula(p2_formula_compiler *compiler, const p2_value *value);
/* Hands the code to the field, and frees the rest. */
void p2_finish_formula(p2_formula_compiler *compiler, p2_force_field *field);

#endif
