/* Consecutive probes with fixed rays from one body, as a lidar has, are cast together. */
#ifndef P2_SCENE_EVALUATION_FANS_H
#define P2_SCENE_EVALUATION_FANS_H

#include "scene/evaluation/evaluator.h"

/* Once the probes are specialised, gives the first of each such row its `fan`. */
void p2_find_fans(p2_evaluator *self);
/* Gives the probes of this one's fan their values, and returns how many they are. With 0, it must
 * be measured alone. */
size_t p2_measure_fan(p2_evaluator *self, p2_probe *first);

#endif
