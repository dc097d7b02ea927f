/* Counts what a scene, a firing or a spawn would make, as far as the counts are known, without
 * making it. */
#ifndef P2_SCENE_EVALUATION_FORECAST_H
#define P2_SCENE_EVALUATION_FORECAST_H

#include "scene/evaluation/evaluator.h"

/* Reports a limit that would be passed, and returns false. */
bool p2_forecast(p2_evaluator *self, const p2_value *mapping);

#endif
