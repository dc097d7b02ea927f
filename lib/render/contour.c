#include "render/contour.h"

#include "base/maths.h"

/* Keeps the corner of a very narrow notch from shooting out. */
static const float LEAST_MITRE_DIVISOR = 0.05F;

p2_rounded_corner p2_contour_corner(const p2_shape *shape, size_t index) {
    size_t count = shape->vertex_count;
    p2_vec2 vertex = shape->vertices[index];
    if (shape->radius <= 0) {
        return (p2_rounded_corner){.center = vertex};
    }
    if (count == 1) {
        return (p2_rounded_corner){vertex, shape->radius, 0, (float)(2 * P2_PI)};
    }
    p2_vec2 previous = shape->vertices[(index + count - 1) % count];
    p2_vec2 next = shape->vertices[(index + 1) % count];
    p2_vec2 before = p2_right(p2_normalize(p2_sub(vertex, previous)));
    p2_vec2 after = p2_right(p2_normalize(p2_sub(next, vertex)));
    double turn = count == 2 ? P2_PI : p2_atan2(p2_cross(before, after), p2_dot(before, after));
    if (turn < 0) {
        /* In a notch the two widened edges cross, on the bisector of their normals. */
        float stretch = shape->radius / p2_max(1 + p2_dot(before, after), LEAST_MITRE_DIVISOR);
        return (p2_rounded_corner){.center = p2_add_scaled(vertex, stretch, p2_add(before, after))};
    }
    double from = p2_atan2(before.y, before.x);
    return (p2_rounded_corner){vertex, shape->radius, (float)from, (float)(from + turn)};
}

bool p2_contour_is_closed(const p2_shape *shape) {
    return shape->kind == P2_SHAPE_CHAIN ? shape->loop : shape->kind != P2_SHAPE_SEGMENT;
}

float p2_contour_reach(const p2_shape *shape) {
    float reach = 0;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        reach = p2_max(reach, p2_length(shape->vertices[i]));
    }
    return reach + shape->radius;
}
