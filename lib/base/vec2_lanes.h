/* Plane vectors, one in each lane, for all kernels. */
#ifndef P2_BASE_VEC2_LANES_H
#define P2_BASE_VEC2_LANES_H

#include "base/lanes.h"

#include <stddef.h>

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

/* From a column of x and one of y. */
P2_INLINE p2_vectors p2_load_vectors(const float *x, const float *y, ptrdiff_t index) {
    return (p2_vectors){p2_load(x + index), p2_load(y + index)};
}

P2_INLINE void p2_store_vectors(float *x, float *y, ptrdiff_t index, p2_vectors points) {
    p2_store(x + index, points.x);
    p2_store(y + index, points.y);
}

P2_INLINE p2_vectors p2_vectors_to_world(p2_transform frame, p2_vectors v) {
    p2_rotation r = frame.rotation;
    return (p2_vectors){frame.position.x + (r.cosine * v.x - r.sine * v.y),
                        frame.position.y + (r.sine * v.x + r.cosine * v.y)};
}

P2_INLINE p2_vectors p2_vectors_to_local(p2_transform frame, p2_vectors point) {
    p2_rotation r = frame.rotation;
    p2_vectors v = {point.x - frame.position.x, point.y - frame.position.y};
    return (p2_vectors){r.cosine * v.x + r.sine * v.y, r.cosine * v.y - r.sine * v.x};
}

#endif
