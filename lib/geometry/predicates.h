/* Exact answers about points, on which the outline algorithms rely to stay consistent. */
#ifndef P2_GEOMETRY_PREDICATES_H
#define P2_GEOMETRY_PREDICATES_H

#include "base/vec2.h"

/* 1 if c is on the left of the line from a to b, -1 if on the right, and 0 if exactly on it. */
int p2_turn(p2_vec2 a, p2_vec2 b, p2_vec2 c);

static inline bool p2_same_point(p2_vec2 a, p2_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

/* By x and then by y. */
static inline bool p2_point_precedes(p2_vec2 a, p2_vec2 b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

#endif
