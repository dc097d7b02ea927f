/* Writes an instance as a scene of its own, with params, loops, defaults and includes resolved. The
 * result runs to the same hash. */
#ifndef P2_SCENE_EXPAND_H
#define P2_SCENE_EXPAND_H

#include "scene/instance.h"

/* The instance must not have run. False without memory. */
bool p2_instance_expand(const p2_instance *instance, p2_text *text);

#endif
