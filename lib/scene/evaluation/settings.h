/* Reads the present inclusion's `world`, `check`, `log` and `view`, with what the command line
 * replaces. */
#ifndef P2_SCENE_EVALUATION_SETTINGS_H
#define P2_SCENE_EVALUATION_SETTINGS_H

#include "scene/evaluation/evaluator.h"

void p2_read_world(p2_evaluator *self, const p2_overrides *overrides);
/* After the world, whose step it needs. */
void p2_read_check(p2_evaluator *self);
/* These name bodies, so they come last. */
void p2_read_log(p2_evaluator *self, const p2_overrides *overrides);
void p2_read_view(p2_evaluator *self);

#endif
