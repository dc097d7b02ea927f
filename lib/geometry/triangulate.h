/* Cuts a simple counter-clockwise outline into triangles on its own vertices, in n log n time. */
#ifndef P2_GEOMETRY_TRIANGULATE_H
#define P2_GEOMETRY_TRIANGULATE_H

#include "base/array.h"
#include "base/vec2.h"

/* Appends three vertex numbers for each triangle, counter-clockwise. False without memory. */
bool p2_triangulate(const p2_vec2 *points, int32_t count, p2_int_array *corners);

#endif
