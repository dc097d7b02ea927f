/* Checks the names that a sweep gives values to, and those values. */
#ifndef P2_SWEEP_PARAMS_H
#define P2_SWEEP_PARAMS_H

#include "scene/scene.h"

/* The scene's own copy of the name. Otherwise NULL, and a message that suggests another. With
 * `any_case`, a name that differs from just one param's in its case alone is that param's. */
const char *p2_find_param(const p2_scene *scene, const char *name, bool any_case, p2_error *error);

/* Refuses what is wrong in any run, such as N/A or a typing slip, before a sweep spends time on it.
 * Whether the scene can use the value is for the run to find. */
bool p2_check_param_value(const p2_scene *scene, const char *value, p2_error *error);

#endif
