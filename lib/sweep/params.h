/* Checks the names that a sweep gives values to. */
#ifndef P2_SWEEP_PARAMS_H
#define P2_SWEEP_PARAMS_H

#include "scene/scene.h"

/* The scene's own copy of the name. Otherwise NULL, and a message that suggests another. With
 * `any_case`, a name that differs from just one param's in its case alone is that param's. */
const char *p2_find_param(const p2_scene *scene, const char *name, bool any_case, p2_error *error);

#endif
