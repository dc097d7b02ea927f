/* What replaces a param's own value: `--set`, or the checkpoint from which a run branches. */
#ifndef P2_SCENE_EVALUATION_BRANCH_H
#define P2_SCENE_EVALUATION_BRANCH_H

#include "scene/evaluation/evaluator.h"

/* The last `--set` of this param, or NULL. */
const p2_param_setting *p2_setting_of(const p2_overrides *overrides, const char *name);
/* The checkpoint's value of the param that is being evaluated. NULL if there is none, or if its
 * expression reads a param that has changed. */
const double *p2_inherited_param(const p2_locals *params, const p2_value *value,
                                 const p2_overrides *overrides);
/* Once the scene has been read: rejects a changed param that nothing reads after frame 0. */
void p2_check_branch(p2_evaluator *self, const p2_overrides *overrides);

#endif
