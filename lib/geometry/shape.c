/* Comparing and copying shapes. The rest of shape.h is in reshape.c, split.c and mass.c. */
#include "geometry/shape.h"

#include <string.h>

bool p2_shape_same_outline(const p2_shape *a, const p2_shape *b) {
    return a->kind == b->kind && a->radius == b->radius && a->loop == b->loop &&
           a->vertex_count == b->vertex_count &&
           memcmp(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices) == 0;
}

bool p2_shape_copy(p2_shape *copy, const p2_shape *shape) {
    size_t count = shape->vertex_count;
    p2_vec2 *vertices = calloc(count > 0 ? count : 1, sizeof *vertices);
    if (vertices && count > 0) {
        memcpy(vertices, shape->vertices, count * sizeof *vertices);
    }
    *copy = *shape;
    copy->vertices = vertices;
    copy->vertex_count = vertices ? count : 0;
    return vertices != NULL;
}

void p2_shape_free(p2_shape *shape) {
    free(shape->vertices);
    shape->vertices = NULL;
    shape->vertex_count = 0;
}
