/* Checks shapes, puts them in their normal form and maps them. */
#include "geometry/offset.h"
#include "geometry/outline.h"
#include "geometry/predicates.h"

#include <string.h>

/* How far, relatively, a map may be from keeping angles and still be taken to keep them. */
static const double ANGLE_TOLERANCE = 1e-5;

static bool check_finite(const p2_shape *shape, p2_error *error) {
    bool finite = isfinite(shape->radius);
    for (size_t i = 0; i < shape->vertex_count; i++) {
        finite = finite && isfinite(shape->vertices[i].x) && isfinite(shape->vertices[i].y);
    }
    return finite || p2_fail(error, "the shape is too large for 32-bit numbers");
}

static bool check_count(const p2_shape *shape, const char *name, size_t count, p2_error *error) {
    return shape->vertex_count == count ||
           p2_fail(error, "a %s needs %zu %s, not %zu", name, count,
                   count == 1 ? "centre" : "vertices", shape->vertex_count);
}

static bool check_round(const p2_shape *shape, const char *name, size_t count, p2_error *error) {
    return check_count(shape, name, count, error) &&
           (shape->radius > 0 || p2_fail(error, "a %s needs a radius above 0", name));
}

static bool normalize_chain(p2_shape *chain, p2_error *error) {
    p2_outline_drop_repeats(chain, chain->loop);
    size_t least = chain->loop ? 3 : 2;
    return chain->vertex_count >= least ||
           p2_fail(error, "a chain%s needs at least %zu different vertices",
                   chain->loop ? " that loops" : "", least);
}

static bool normalize_floats(p2_shape *shape, p2_error *error) {
    if (!check_finite(shape, error)) {
        return false;
    }
    switch (shape->kind) {
    case P2_SHAPE_CIRCLE:
        return check_round(shape, "circle", 1, error);
    case P2_SHAPE_CAPSULE:
        return check_round(shape, "capsule", 2, error);
    case P2_SHAPE_SEGMENT:
        return check_count(shape, "segment", 2, error) &&
               (!p2_same_point(shape->vertices[0], shape->vertices[1]) ||
                p2_fail(error, "a segment needs 2 different vertices"));
    case P2_SHAPE_CHAIN:
        return normalize_chain(shape, error);
    case P2_SHAPE_BOX:
        return check_count(shape, "box", 4, error) && p2_outline_normalize(shape, error) &&
               check_count(shape, "box", 4, error);
    default:
        return p2_outline_normalize(shape, error);
    }
}

/* Normalising drops and reorders vertices but moves none, so each finds its exact one again. */
bool p2_shape_normalize(p2_shape *shape, p2_error *error) {
    if (!shape->exact_vertices) {
        return normalize_floats(shape, error);
    }
    p2_shape given;
    if (!p2_shape_copy(&given, shape)) {
        return p2_fail_memory(error);
    }
    bool valid = normalize_floats(shape, error);
    for (size_t i = 0, source = 0; i < shape->vertex_count; i++) {
        source = p2_shape_find_vertex(&given, shape->vertices[i], source);
        shape->exact_vertices[i] = given.exact_vertices[source];
    }
    p2_shape_free(&given);
    return valid;
}

bool p2_shape_is_normal(const p2_shape *shape) {
    p2_shape copy;
    if (shape->radius < 0 || !p2_shape_copy(&copy, shape)) {
        return false;
    }
    p2_error error;
    bool normal = p2_shape_normalize(&copy, &error) && copy.vertex_count == shape->vertex_count;
    for (size_t i = 0; normal && i < copy.vertex_count; i++) {
        normal = p2_same_point(copy.vertices[i], shape->vertices[i]) &&
                 p2_same_point(copy.vertices[i], p2_round_point(p2_shape_vertex(shape, i)));
    }
    p2_shape_free(&copy);
    return normal;
}

static p2_offset map_offset(const p2_affine *map, p2_offset v) {
    return (p2_offset){map->xx * v.x + map->xy * v.y, map->yx * v.x + map->yy * v.y};
}

static double cosine_between(p2_offset a, p2_offset b) {
    return p2_offset_dot(a, b) / (p2_offset_length(a) * p2_offset_length(b));
}

static bool keeps_angle(const p2_affine *map, p2_offset a, p2_offset b) {
    double mapped = cosine_between(map_offset(map, a), map_offset(map, b));
    return fabs(mapped - cosine_between(a, b)) <= ANGLE_TOLERANCE;
}

static bool keeps_circles(const p2_affine *map) {
    return keeps_angle(map, (p2_offset){1, 0}, (p2_offset){0, 1}) &&
           keeps_angle(map, (p2_offset){1, 1}, (p2_offset){-1, 1});
}

static void apply_map(p2_shape *shape, const p2_affine *map, double determinant) {
    p2_vec2 *vertices = shape->vertices;
    if (shape->kind == P2_SHAPE_BOX &&
        !keeps_angle(map, p2_offset_between(vertices[0], vertices[1]),
                     p2_offset_between(vertices[0], vertices[3]))) {
        shape->kind = P2_SHAPE_POLYGON;
    }
    for (size_t i = 0; i < shape->vertex_count; i++) {
        p2_point vertex = p2_shape_vertex(shape, i);
        p2_offset moved = map_offset(map, (p2_offset){vertex.x, vertex.y});
        vertex = (p2_point){moved.x + map->tx, moved.y + map->ty};
        vertices[i] = p2_round_point(vertex);
        if (shape->exact_vertices) {
            shape->exact_vertices[i] = vertex;
        }
    }
    P2_SET_REAL(*shape, radius, P2_EXACT(*shape, radius) * sqrt(fabs(determinant)),
                shape->exact_vertices != NULL);
    if (shape->kind == P2_SHAPE_CHAIN && shape->one_sided && determinant < 0) {
        p2_outline_reverse(vertices, shape->vertex_count);
        for (size_t i = 0; shape->exact_vertices && i < shape->vertex_count / 2; i++) {
            p2_point first = shape->exact_vertices[i];
            shape->exact_vertices[i] = shape->exact_vertices[shape->vertex_count - 1 - i];
            shape->exact_vertices[shape->vertex_count - 1 - i] = first;
        }
    }
}

bool p2_shape_transform(p2_shape *shape, const p2_affine *map, p2_error *error) {
    double determinant = map->xx * map->yy - map->xy * map->yx;
    if (!(fabs(determinant) > 4 * DBL_EPSILON * fabs(map->xx * map->yy))) {
        return p2_fail(error, "the transform is singular: it would flatten the shape");
    }
    if (shape->radius > 0 && !keeps_circles(map)) {
        return p2_fail(error, "the transform would turn a round shape into an ellipse: scale it "
                              "equally in x and y, or use a polygon without a radius");
    }
    p2_shape mapped;
    if (!p2_shape_copy(&mapped, shape)) {
        return p2_fail_memory(error);
    }
    apply_map(&mapped, map, determinant);
    bool valid = p2_shape_normalize(&mapped, error);
    if (valid) {
        p2_shape storage = *shape;
        *shape = mapped;
        shape->vertices =
            memcpy(storage.vertices, mapped.vertices, mapped.vertex_count * sizeof(p2_vec2));
        if (storage.exact_vertices) {
            shape->exact_vertices = memcpy(storage.exact_vertices, mapped.exact_vertices,
                                           mapped.vertex_count * sizeof(p2_point));
        }
    }
    p2_shape_free(&mapped);
    return valid;
}
