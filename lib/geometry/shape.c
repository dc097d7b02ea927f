#include "geometry/shape.h"

#include "geometry/convex.h"
#include "geometry/decompose.h"
#include "geometry/offset.h"
#include "geometry/outline.h"
#include "geometry/predicates.h"

#include <string.h>

/* How far, relatively, a map may be from keeping angles and still be taken to keep them. */
static const double angle_tolerance = 1e-5;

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

bool p2_shape_normalize(p2_shape *shape, p2_error *error) {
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

static p2_offset map_offset(const p2_affine *map, p2_offset v) {
    return (p2_offset){map->xx * v.x + map->xy * v.y, map->yx * v.x + map->yy * v.y};
}

static double cosine_between(p2_offset a, p2_offset b) {
    return p2_offset_dot(a, b) / (p2_offset_length(a) * p2_offset_length(b));
}

static bool keeps_angle(const p2_affine *map, p2_offset a, p2_offset b) {
    double mapped = cosine_between(map_offset(map, a), map_offset(map, b));
    return fabs(mapped - cosine_between(a, b)) <= angle_tolerance;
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
        p2_offset moved = map_offset(map, p2_offset_between((p2_vec2){0, 0}, vertices[i]));
        vertices[i] = (p2_vec2){(float)(moved.x + map->tx), (float)(moved.y + map->ty)};
    }
    shape->radius = (float)((double)shape->radius * sqrt(fabs(determinant)));
    if (shape->kind == P2_SHAPE_CHAIN && shape->one_sided && determinant < 0) {
        p2_outline_reverse(vertices, shape->vertex_count);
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
        p2_vec2 *storage = shape->vertices;
        memcpy(storage, mapped.vertices, mapped.vertex_count * sizeof *storage);
        *shape = mapped;
        shape->vertices = storage;
    }
    p2_shape_free(&mapped);
    return valid;
}

static bool split_chain(const p2_shape *chain, p2_convex_array *parts) {
    size_t count = chain->loop ? chain->vertex_count : chain->vertex_count - 1;
    if (!p2_array_reserve(parts, parts->count + count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        p2_vec2 ends[] = {chain->vertices[i], chain->vertices[(i + 1) % chain->vertex_count]};
        parts->items[parts->count++] = p2_convex_make(ends, 2, chain->radius);
    }
    return true;
}

bool p2_shape_split(const p2_shape *shape, p2_convex_array *parts) {
    if (shape->kind == P2_SHAPE_CHAIN) {
        return split_chain(shape, parts);
    }
    if (shape->vertex_count > 2) {
        return p2_decompose(shape, parts);
    }
    bool point = p2_same_point(shape->vertices[0], shape->vertices[shape->vertex_count - 1]);
    return p2_array_push(parts, p2_convex_make(shape->vertices, point ? 1 : 2, shape->radius));
}

p2_bounds p2_shape_bounds(const p2_shape *shape, p2_transform frame) {
    return p2_bounds_widen(p2_points_bounds(shape->vertices, shape->vertex_count, frame),
                           shape->radius);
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
