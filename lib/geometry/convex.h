/* Questions about convex parts: bounds, distance and rays. */
#ifndef P2_GEOMETRY_CONVEX_H
#define P2_GEOMETRY_CONVEX_H

#include "geometry/shape.h"

/* Where two things are nearest, on their surfaces. The normal is a unit vector from a to b. When
 * they overlap, `distance` is minus the shortest way out, and the normal is that way for b. */
typedef struct p2_gap {
    float distance;
    p2_vec2 normal, point_a, point_b;
} p2_gap;

typedef struct p2_ray_hit {
    float fraction;
    p2_vec2 normal;
} p2_ray_hit;

/* From one point, two different ones, or the corners of a counter-clockwise convex polygon. */
p2_convex p2_convex_make(const p2_vec2 *vertices, int32_t count, float radius);
p2_convex p2_convex_placed(const p2_convex *convex, p2_transform frame);
p2_bounds p2_points_bounds(const p2_vec2 *points, size_t count, p2_transform frame);
p2_bounds p2_convex_bounds(const p2_convex *convex, p2_transform frame);
/* The greatest dot product of any of its points with a unit direction. */
float p2_convex_support(const p2_convex *convex, p2_vec2 direction);

/* The arguments of these three share one frame. */
p2_gap p2_convex_gap(const p2_convex *a, const p2_convex *b);
p2_gap p2_convex_point_gap(const p2_convex *a, p2_vec2 b);
/* A ray that starts inside hits nothing. */
bool p2_convex_cast_ray(const p2_convex *convex, p2_vec2 from, p2_vec2 to, p2_ray_hit *hit);

#endif
