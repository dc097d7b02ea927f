/* The difference of two points in doubles: as good as exact, however far out they are. */
#ifndef P2_GEOMETRY_OFFSET_H
#define P2_GEOMETRY_OFFSET_H

#include "base/vec2.h"

typedef struct p2_offset {
    double x, y;
} p2_offset;

static inline p2_offset p2_offset_between(p2_vec2 from, p2_vec2 to) {
    return (p2_offset){(double)to.x - (double)from.x, (double)to.y - (double)from.y};
}

static inline p2_offset p2_offset_add(p2_offset a, double factor, p2_offset b) {
    return (p2_offset){a.x + factor * b.x, a.y + factor * b.y};
}

static inline double p2_offset_dot(p2_offset a, p2_offset b) {
    return a.x * b.x + a.y * b.y;
}

static inline double p2_offset_cross(p2_offset a, p2_offset b) {
    return a.x * b.y - a.y * b.x;
}

static inline double p2_offset_length(p2_offset a) {
    return sqrt(p2_offset_dot(a, a));
}

/* The unit normal on the right of an edge that has a length. */
static inline p2_offset p2_offset_normal(p2_offset edge) {
    double length = p2_offset_length(edge);
    return (p2_offset){edge.y / length, -edge.x / length};
}

#endif
