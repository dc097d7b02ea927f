/* A scene's `variants`. All of this is for the root inclusion's scope. */
#ifndef P2_SCENE_EVALUATION_VARIANTS_H
#define P2_SCENE_EVALUATION_VARIANTS_H

#include "scene/evaluation/evaluator.h"

/* Reports a name that is no variant, and each variant's params that the scene lacks. */
void p2_check_variants(p2_evaluator *self, const char *variant);
/* What the variant gives for a param, or NULL. Here and below, `variant` may be NULL. */
const p2_value *p2_variant_param(const p2_evaluator *self, const char *variant, uint64_t name_hash);
/* The scope's `world`, with the variant's keys in place of its own. NULL if there is neither. */
const p2_value *p2_world_keys(p2_evaluator *self, const char *variant);

#endif
