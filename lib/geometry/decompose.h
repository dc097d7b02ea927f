/* Splits a normalised polygon into few, well-shaped convex parts that tile it exactly. */
#ifndef P2_GEOMETRY_DECOMPOSE_H
#define P2_GEOMETRY_DECOMPOSE_H

#include "geometry/shape.h"

/* Appends to `parts`. False without memory. */
bool p2_decompose(const p2_shape *polygon, p2_convex_array *parts);

#endif
