/* Plane vectors, rotations and boxes in 32-bit floats, from exactly rounded operations alone. */
#ifndef P2_BASE_VEC2_H
#define P2_BASE_VEC2_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "phys2d needs strict IEEE arithmetic: no -ffast-math, x87 or excess precision"
#endif

typedef struct p2_vec2 {
    float x, y;
} p2_vec2;

typedef struct p2_rotation {
    float cosine, sine;
} p2_rotation;

typedef struct p2_transform {
    p2_vec2 position;
    p2_rotation rotation;
} p2_transform;

typedef struct p2_bounds {
    p2_vec2 low, high;
} p2_bounds;

#define P2_IDENTITY ((p2_transform){{0, 0}, {1, 0}})

/* The box that holds nothing, from which a union starts. */
#define P2_NOWHERE ((p2_bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

/* Compare and select, because processors' own min and max differ on signed zeros and NaN. */
static inline float p2_min(float a, float b) {
    return a < b ? a : b;
}

static inline float p2_max(float a, float b) {
    return a > b ? a : b;
}

static inline float p2_clamp(float value, float low, float high) {
    return p2_min(p2_max(value, low), high);
}

static inline p2_vec2 p2_add(p2_vec2 a, p2_vec2 b) {
    return (p2_vec2){a.x + b.x, a.y + b.y};
}

static inline p2_vec2 p2_sub(p2_vec2 a, p2_vec2 b) {
    return (p2_vec2){a.x - b.x, a.y - b.y};
}

static inline p2_vec2 p2_negate(p2_vec2 v) {
    return (p2_vec2){-v.x, -v.y};
}

static inline p2_vec2 p2_scale(float factor, p2_vec2 v) {
    return (p2_vec2){factor * v.x, factor * v.y};
}

static inline p2_vec2 p2_add_scaled(p2_vec2 a, float factor, p2_vec2 b) {
    return (p2_vec2){a.x + factor * b.x, a.y + factor * b.y};
}

static inline float p2_dot(p2_vec2 a, p2_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline float p2_cross(p2_vec2 a, p2_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/* A quarter turn counter-clockwise. */
static inline p2_vec2 p2_left(p2_vec2 v) {
    return (p2_vec2){-v.y, v.x};
}

static inline p2_vec2 p2_right(p2_vec2 v) {
    return (p2_vec2){v.y, -v.x};
}

static inline float p2_length(p2_vec2 v) {
    return sqrtf(p2_dot(v, v));
}

/* The zero vector stays zero. */
static inline p2_vec2 p2_normalize(p2_vec2 v) {
    float length = p2_length(v);
    return length > 0 ? (p2_vec2){v.x / length, v.y / length} : (p2_vec2){0, 0};
}

static inline p2_vec2 p2_rotate(p2_rotation r, p2_vec2 v) {
    return (p2_vec2){r.cosine * v.x - r.sine * v.y, r.sine * v.x + r.cosine * v.y};
}

static inline p2_vec2 p2_unrotate(p2_rotation r, p2_vec2 v) {
    return (p2_vec2){r.cosine * v.x + r.sine * v.y, r.cosine * v.y - r.sine * v.x};
}

static inline p2_rotation p2_compose_rotations(p2_rotation a, p2_rotation b) {
    return (p2_rotation){a.cosine * b.cosine - a.sine * b.sine,
                         a.sine * b.cosine + a.cosine * b.sine};
}

static inline p2_vec2 p2_to_world(p2_transform frame, p2_vec2 local) {
    return p2_add(frame.position, p2_rotate(frame.rotation, local));
}

static inline p2_vec2 p2_to_local(p2_transform frame, p2_vec2 world) {
    return p2_unrotate(frame.rotation, p2_sub(world, frame.position));
}

static inline bool p2_bounds_overlap(p2_bounds a, p2_bounds b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline p2_bounds p2_bounds_union(p2_bounds a, p2_bounds b) {
    return (p2_bounds){{p2_min(a.low.x, b.low.x), p2_min(a.low.y, b.low.y)},
                       {p2_max(a.high.x, b.high.x), p2_max(a.high.y, b.high.y)}};
}

static inline p2_bounds p2_bounds_at(p2_vec2 point) {
    return (p2_bounds){point, point};
}

static inline p2_bounds p2_bounds_between(p2_vec2 a, p2_vec2 b) {
    return p2_bounds_union(p2_bounds_at(a), p2_bounds_at(b));
}

static inline p2_bounds p2_bounds_widen(p2_bounds box, float margin) {
    return (p2_bounds){{box.low.x - margin, box.low.y - margin},
                       {box.high.x + margin, box.high.y + margin}};
}

#endif
