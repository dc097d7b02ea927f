#include "particles/fill.h"

#include "geometry/interval.h"
#include "geometry/offset.h"

#include <string.h>

/* A point this many strides outside a shape still belongs to it. */
static const double TOLERANCE = 1e-4;
/* Up to here a double counts strides one by one. */
static const double FURTHEST_STRIDE = 0x1p52;

bool p2_fail_particle_limit(p2_error *error, double count, size_t limit) {
    return p2_fail(
        error,
        "there would be %.9g particles, and the limit is %zu: "
        "use a larger radius, spacing or stride or a lower emitter rate, or raise --limit-scale",
        count, limit);
}

/* ---- Lines ---- */

static double edge_length(p2_vec2 from, p2_vec2 to) {
    return p2_offset_length(p2_offset_between(from, to));
}

static bool stroke(const p2_shape *shape, double stride, size_t limit, p2_point_array *points,
                   p2_error *error) {
    size_t edges = shape->loop ? shape->vertex_count : shape->vertex_count - 1;
    double total = 0;
    for (size_t i = 0; i < edges; i++) {
        total += edge_length(shape->vertices[i], shape->vertices[(i + 1) % shape->vertex_count]);
    }
    /* The end of a loop is its start, which has a particle already. */
    double count = floor(fabs(total / stride + (shape->loop ? -TOLERANCE : TOLERANCE))) + 1;
    if (!(count <= (double)limit)) {
        return p2_fail_particle_limit(error, count, limit);
    }
    if (!p2_array_reserve(points, (size_t)count)) {
        return p2_fail_memory(error);
    }
    double passed = 0;
    for (size_t i = 0; i < edges; i++) {
        p2_vec2 from = shape->vertices[i];
        p2_vec2 to = shape->vertices[(i + 1) % shape->vertex_count];
        double length = edge_length(from, to);
        while (points->count < (size_t)count &&
               (i + 1 == edges || (double)points->count * stride < passed + length)) {
            double share = length > 0 ? ((double)points->count * stride - passed) / length : 0;
            points->items[points->count++] =
                (p2_vec2){(float)(from.x + share * ((double)to.x - from.x)),
                          (float)(from.y + share * ((double)to.y - from.y))};
        }
        passed += length;
    }
    return true;
}

/* ---- Areas ---- */

/* Lattice points of one row, counted in strides. Both ends are included. */
typedef struct span {
    int64_t row, first, last;
} span;

typedef P2_ARRAY(span) span_array;

/* A square lattice, by one of its points. */
typedef struct lattice {
    double x, y, stride;
} lattice;

/* Where the line at height y runs within `radius` of the part's core. */
static p2_interval cut_part(const p2_convex *part, double radius, double y) {
    p2_interval cut = P2_EMPTY_INTERVAL;
    for (int32_t i = 0; i < part->count; i++) {
        p2_vec2 from = part->vertices[i];
        p2_vec2 to = p2_convex_edge_end(part, i);
        double rise = y - from.y;
        if (fabs(rise) <= radius) {
            double half_chord = sqrt(radius * radius - rise * rise);
            p2_interval_include(&cut, from.x - half_chord);
            p2_interval_include(&cut, from.x + half_chord);
        }
        if (from.y != to.y) {
            double share = (rise - radius * part->normals[i].y) / ((double)to.y - from.y);
            if (share >= 0 && share <= 1) {
                p2_interval_include(&cut, from.x + radius * part->normals[i].x +
                                              share * ((double)to.x - from.x));
            }
        }
    }
    return cut;
}

static bool add_spans(const p2_convex *part, lattice grid, size_t limit, span_array *spans,
                      p2_error *error) {
    const double stride = grid.stride;
    p2_interval height = P2_EMPTY_INTERVAL;
    float extent = 0;
    for (int32_t i = 0; i < part->count; i++) {
        p2_interval_include(&height, part->vertices[i].y);
        extent = p2_max(extent, p2_max(fabsf(part->vertices[i].x), fabsf(part->vertices[i].y)));
    }
    /* The outline and the stride were both rounded to floats. */
    double radius =
        part->radius + TOLERANCE * stride + FLT_EPSILON * ((double)extent + part->radius);
    double first_row = ceil((height.low - radius - grid.y) / stride);
    double last_row = floor((height.high + radius - grid.y) / stride);
    if (last_row - first_row > (double)limit) {
        return p2_fail_particle_limit(error, last_row - first_row, limit);
    }
    if (!((extent + radius) / stride < FURTHEST_STRIDE)) {
        return p2_fail(error, "the shape is too far from the group's origin for so small a stride");
    }
    for (int64_t row = (int64_t)first_row; row <= (int64_t)last_row; row++) {
        p2_interval cut = cut_part(part, radius, grid.y + (double)row * stride);
        double first = ceil((cut.low - grid.x) / stride);
        double last = floor((cut.high - grid.x) / stride);
        if (first <= last && !p2_array_push(spans, (span){row, (int64_t)first, (int64_t)last})) {
            return p2_fail_memory(error);
        }
    }
    return true;
}

static int compare_spans(const void *first, const void *second) {
    const span *a = first;
    const span *b = second;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row)
                            : (a->first > b->first) - (a->first < b->first);
}

/* Neighbouring parts share the points on their common edge. Returns how many different points
 * remain. */
static double merge_spans(span_array *spans) {
    if (spans->count == 0) {
        return 0;
    }
    qsort(spans->items, spans->count, sizeof *spans->items, compare_spans);
    size_t kept = 1;
    for (size_t i = 1; i < spans->count; i++) {
        span *previous = &spans->items[kept - 1];
        span next = spans->items[i];
        if (next.row != previous->row || next.first > previous->last) {
            spans->items[kept++] = next;
        } else if (next.last > previous->last) {
            previous->last = next.last;
        }
    }
    spans->count = kept;
    double count = 0;
    for (size_t i = 0; i < kept; i++) {
        count += (double)(spans->items[i].last - spans->items[i].first + 1);
    }
    return count;
}

static bool list_points(span_array *spans, lattice grid, size_t limit, p2_point_array *points,
                        p2_error *error) {
    double count = merge_spans(spans);
    if (count > (double)limit) {
        return p2_fail_particle_limit(error, count, limit);
    }
    if (!p2_array_reserve(points, (size_t)count)) {
        return p2_fail_memory(error);
    }
    for (size_t i = 0; i < spans->count; i++) {
        span run = spans->items[i];
        for (int64_t column = run.first; column <= run.last; column++) {
            points->items[points->count++] =
                (p2_vec2){(float)(grid.x + (double)column * grid.stride),
                          (float)(grid.y + (double)run.row * grid.stride)};
        }
    }
    return true;
}

static bool fill(const p2_shape *shape, lattice grid, size_t limit, p2_point_array *points,
                 p2_error *error) {
    /* What is far too large is refused by its area, before its rows take time and memory. */
    double estimate = p2_shape_mass(shape, 1).mass / (grid.stride * grid.stride);
    if (estimate > 2 * (double)limit + 16) {
        return p2_fail_particle_limit(error, floor(estimate), limit);
    }
    p2_convex_array parts = {0};
    span_array spans = {0};
    bool ok = p2_shape_split(shape, &parts) || p2_fail_memory(error);
    for (size_t i = 0; ok && i < parts.count; i++) {
        ok = add_spans(&parts.items[i], grid, limit, &spans, error);
    }
    ok = ok && list_points(&spans, grid, limit, points, error);
    p2_array_free(&parts);
    p2_array_free(&spans);
    return ok;
}

bool p2_fill_group(const p2_group_def *def, double stride, size_t limit, p2_point_array *points,
                   p2_error *error) {
    points->count = 0;
    if (def->point_count > limit) {
        return p2_fail_particle_limit(error, (double)def->point_count, limit);
    }
    if (def->point_count > 0) {
        if (!p2_array_resize(points, def->point_count)) {
            return p2_fail_memory(error);
        }
        memcpy(points->items, def->points, def->point_count * sizeof *def->points);
        return true;
    }
    if (def->shape.vertex_count == 0) {
        return true;
    }
    if (p2_shape_is_line(&def->shape)) {
        return stroke(&def->shape, stride, limit, points, error);
    }
    lattice grid = {0, 0, stride};
    if (def->material.type != P2_NO_SUBSTANCE) { /* each particle is the centre of a cell */
        p2_vec2 corner = p2_shape_bounds(&def->shape, P2_IDENTITY).low;
        grid = (lattice){corner.x + stride / 2, corner.y + stride / 2, stride};
    }
    return fill(&def->shape, grid, limit, points, error);
}
