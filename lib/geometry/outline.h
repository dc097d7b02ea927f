/* Cleans and checks lists of vertices. Cleaning a clean list changes nothing. */
#ifndef P2_GEOMETRY_OUTLINE_H
#define P2_GEOMETRY_OUTLINE_H

#include "geometry/shape.h"

/* Of equal neighbours one stays. In a closed outline the last vertex is the first's neighbour. */
void p2_outline_drop_repeats(p2_shape *shape, bool closed);
void p2_outline_reverse(p2_vec2 *vertices, size_t count);
/* The polygon's part of p2_shape_normalize. */
bool p2_outline_normalize(p2_shape *polygon, p2_error *error);

#endif
