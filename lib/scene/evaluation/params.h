/* Reads the params of the scene's own inclusion, and the seed on which their draws depend. */
#ifndef P2_SCENE_EVALUATION_PARAMS_H
#define P2_SCENE_EVALUATION_PARAMS_H

#include "scene/evaluation/evaluator.h"

void p2_read_params(p2_evaluator *self, p2_inclusion *root, const p2_overrides *overrides);
/* In place of p2_read_params: errors in params that the seed does not need are not reported. */
void p2_read_seed_alone(p2_evaluator *self, p2_inclusion *root, const p2_overrides *overrides);

#endif
