/* What the geometry tests share: shapes, and each file's list of tests. */
#ifndef P2_TESTS_GEOMETRY_HELPERS_H
#define P2_TESTS_GEOMETRY_HELPERS_H

#include "base/maths.h"
#include "geometry/convex.h"
#include "tests/support/testing.h"

/* A shape whose vertices last until the end of the block. */
#define SHAPE(shape_kind, shape_radius, ...)                                                       \
    (p2_shape) {                                                                                   \
        .kind = (shape_kind), .vertices = (p2_vec2[]){__VA_ARGS__},                                \
        .vertex_count = sizeof((p2_vec2[]){__VA_ARGS__}) / sizeof(p2_vec2),                        \
        .radius = (shape_radius)                                                                   \
    }

static inline p2_vec2 polar(float radius, double angle) {
    return p2_rotate(p2_rotation_of(angle), (p2_vec2){radius, 0});
}

static inline void normalize(p2_shape *shape) {
    p2_error error;
    if (!p2_shape_normalize(shape, &error)) {
        fail_msg("%s", error.message);
    }
}

int run_convex_tests(void);
int run_decompose_tests(void);
int run_mass_tests(void);
int run_shape_tests(void);
int run_tree_tests(void);

#endif
