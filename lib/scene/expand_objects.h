/* Writes an instance's world, bodies, joints, particles, log and view, each number to the bit. Keys
 * that have their default are left out. */
#ifndef P2_SCENE_EXPAND_OBJECTS_H
#define P2_SCENE_EXPAND_OBJECTS_H

#include "scene/instance.h"
#include "scene/scene_writer.h"

void p2_expand_objects(p2_scene_writer *writer, const p2_instance *instance);

#endif
