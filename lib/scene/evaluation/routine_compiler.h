/* Compiles an expression to a routine, in the scope of a closure that is running. There most of it
 * is settled: constants are folded, holes are filled, and names lead straight to what they mean.
 *
 * A routine stands in for the evaluator, so it has the same bits and skips the same operands. A
 * field's formula (formula_compiler.h) does neither, and has a compiler of its own. */
#ifndef P2_SCENE_EVALUATION_ROUTINE_COMPILER_H
#define P2_SCENE_EVALUATION_ROUTINE_COMPILER_H

#include "scene/evaluation/routine.h"

/* An entry within the closure's. Its `repeat` and `let` hide names, and change as it runs. */
typedef struct p2_inner_entry {
    const struct p2_inner_entry *outer;
    const p2_value *loops, *lets;
} p2_inner_entry;

/* A copy that lasts as long as the instance. NULL once compiled code has had its share of memory,
 * which is no error: what is not compiled is evaluated. */
void *p2_keep_compiled(p2_evaluator *self, const void *items, size_t count, size_t size);

/* Gives an expression its routine, or a template its settled name, if there is room. Returns
 * whether it is an expression that has one value for the whole run. Errors must be muted. */
bool p2_compile_value(p2_evaluator *self, const p2_inner_entry *inner, p2_value *value);

/* For a compiled template: NULL unless it always means the same, and is no pattern. */
p2_tracked_name *p2_track_name(p2_evaluator *self, const p2_value *name, uint32_t use);

#endif
