/* Reads the shape keys of fixtures, particle groups, drains and probes. Vertices lie in the
 * evaluator's scratch memory. */
#ifndef P2_SCENE_EVALUATION_SHAPES_H
#define P2_SCENE_EVALUATION_SHAPES_H

#include "scene/evaluation/typed_values.h"

/* The entry's subtype is the kind. What it leaves out comes from `present`, if that is not NULL.
 * Returns whether the shape is known and valid, and then it is normalised. */
bool p2_read_shape(p2_evaluator *self, const p2_entry *entry, const p2_shape *present,
                   p2_shape *shape);
/* The same, but for the precise solver it has exact vertices. */
bool p2_read_fixture_shape(p2_evaluator *self, const p2_entry *entry, const p2_shape *present,
                           p2_shape *shape);
/* Points a shape at copies of its vertices. False without memory. */
bool p2_keep_vertices(p2_shape *shape, p2_arena *arena);
/* NULL if any of them is not known. */
p2_vec2 *p2_read_points(p2_evaluator *self, const p2_value *list, size_t *count);
/* Moves and turns a valid shape. */
void p2_place_shape(p2_evaluator *self, p2_shape *shape, const p2_scene_placement *placement,
                    p2_place place);

void p2_box_corners(const p2_scene_placement *placement, p2_point half_size, p2_point corners[4]);

#endif
