/* Turns a YAML tree into a checked one, by the key tables. It finds every error that needs no
 * evaluation, also in parts that no run would come to, and leaves an invalid value at each. */
#ifndef P2_SCENE_CHECK_CHECK_H
#define P2_SCENE_CHECK_CHECK_H

#include "scene/document.h"
#include "scene/yaml_tree.h"

p2_value p2_check_scene(p2_scene *scene, const p2_node *root, p2_diagnostics *diagnostics);

#endif
