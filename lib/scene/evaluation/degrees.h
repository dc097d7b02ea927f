/* The warning about an angle that looks as if its `deg` was forgotten. As it goes by the numeral,
 * which 45.0 escapes, a param remembers how its value was written. */
#ifndef P2_SCENE_EVALUATION_DEGREES_H
#define P2_SCENE_EVALUATION_DEGREES_H

#include "scene/evaluation/evaluator.h"

/* Whether it is a numeral such as 45, or just a param that was given as one. */
bool p2_may_be_degrees(const p2_evaluator *self, const p2_value *value);
/* Says so of the param that is being evaluated. */
void p2_mark_degrees(p2_locals *params, bool may_be_degrees);

void p2_warn_if_degrees(p2_evaluator *self, const p2_value *angle);

#endif
