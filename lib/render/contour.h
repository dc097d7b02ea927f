/* A shape's edge as corners that straight lines join, for any painter that can draw an arc. */
#ifndef P2_RENDER_CONTOUR_H
#define P2_RENDER_CONTOUR_H

#include "geometry/shape.h"

/* An arc that runs counter-clockwise about `center`, or with no radius a sharp corner. */
typedef struct p2_rounded_corner {
    p2_vec2 center;
    float radius, from, to;
} p2_rounded_corner;

/* There is one for each of the shape's vertices. */
p2_rounded_corner p2_contour_corner(const p2_shape *shape, size_t index);
bool p2_contour_is_closed(const p2_shape *shape);
/* The greatest distance of the shape from its body's origin. */
float p2_contour_reach(const p2_shape *shape);

#endif
