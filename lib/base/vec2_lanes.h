/* Plane vectors, one in each lane, for the kernels of both engines. */
#ifndef P2_BASE_VEC2_LANES_H
#define P2_BASE_VEC2_LANES_H

#include "base/lanes.h"

typedef struct p2_vectors {
    p2_floats x, y;
} p2_vectors;

P2_INLINE p2_vectors p2_vectors_add(p2_vectors a, p2_vectors b) {
    return (p2_vectors){a.x + b.x, a.y + b.y};
}

P2_INLINE p2_vectors p2_vectors_sub(p2_vectors a, p2_vectors b) {
    return (p2_vectors){a.x - b.x, a.y - b.y};
}

P2_INLINE p2_vectors p2_vectors_scale(p2_floats factor, p2_vectors v) {
    return (p2_vectors){factor * v.x, factor * v.y};
}

P2_INLINE p2_vectors p2_vectors_add_scaled(p2_vectors a, p2_floats factor, p2_vectors b) {
    return (p2_vectors){a.x + factor * b.x, a.y + factor * b.y};
}

P2_INLINE p2_floats p2_vectors_dot(p2_vectors a, p2_vectors b) {
    return a.x * b.x + a.y * b.y;
}

P2_INLINE p2_floats p2_vectors_cross(p2_vectors a, p2_vectors b) {
    return a.x * b.y - a.y * b.x;
}

#endif
