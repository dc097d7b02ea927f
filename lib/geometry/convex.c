#include "geometry/convex.h"

#include <assert.h>

#include "geometry/offset.h"

/* The separating axis test, on the cores: the shapes without their radii. This is a face of one
 * core, and the height above it of the lowest vertex of the other. */
typedef struct face_gap {
    float height;
    int32_t face;
} face_gap;

p2_convex p2_convex_make(const p2_vec2 *vertices, int32_t count, float radius) {
    assert(count >= 1 && count <= P2_MAX_CONVEX_VERTICES);
    p2_convex convex = {
        .vertices = {vertices[0]}, .normals = {{1, 0}}, .count = count, .radius = radius};
    for (int32_t i = 0; i < count && count > 1; i++) {
        p2_offset normal =
            p2_offset_normal(p2_offset_between(vertices[i], vertices[i + 1 < count ? i + 1 : 0]));
        convex.vertices[i] = vertices[i];
        convex.normals[i] = (p2_vec2){(float)normal.x, (float)normal.y};
    }
    return convex;
}

p2_convex p2_convex_placed(const p2_convex *convex, p2_transform frame) {
    p2_convex placed = *convex;
    for (int32_t i = 0; i < convex->count; i++) {
        placed.vertices[i] = p2_to_world(frame, convex->vertices[i]);
        placed.normals[i] = p2_rotate(frame.rotation, convex->normals[i]);
    }
    return placed;
}

p2_bounds p2_points_bounds(const p2_vec2 *points, size_t count, p2_transform frame) {
    assert(count > 0);
    p2_vec2 first = p2_to_world(frame, points[0]);
    p2_bounds box = {first, first};
    for (size_t i = 1; i < count; i++) {
        p2_vec2 point = p2_to_world(frame, points[i]);
        box = p2_bounds_union(box, p2_bounds_at(point));
    }
    return box;
}

p2_bounds p2_convex_bounds(const p2_convex *convex, p2_transform frame) {
    return p2_bounds_widen(p2_points_bounds(convex->vertices, (size_t)convex->count, frame),
                           convex->radius);
}

/* The least height of any vertex above the line through `origin` with this normal. */
static inline float lowest_height(const p2_convex *convex, p2_vec2 origin, p2_vec2 normal) {
    float lowest = p2_dot(normal, p2_sub(convex->vertices[0], origin));
    for (int32_t i = 1; i < convex->count; i++) {
        lowest = p2_min(p2_dot(normal, p2_sub(convex->vertices[i], origin)), lowest);
    }
    return lowest;
}

float p2_convex_support(const p2_convex *convex, p2_vec2 direction) {
    return convex->radius - lowest_height(convex, (p2_vec2){0, 0}, p2_negate(direction));
}

static inline face_gap best_face(const p2_convex *owner, const p2_convex *other) {
    face_gap best = {-INFINITY, 0};
    for (int32_t i = 0; i < owner->count; i++) {
        float height = lowest_height(other, owner->vertices[i], owner->normals[i]);
        best.face = height > best.height ? i : best.face;
        best.height = p2_max(height, best.height);
    }
    return best;
}

/* Whether the lowest vertex is over the face itself. If not, `gap` has the face's nearer end. */
static bool gap_at_face(const p2_convex *owner, const p2_convex *other, face_gap best,
                        p2_gap *gap) {
    p2_vec2 normal = owner->normals[best.face];
    p2_vec2 start = owner->vertices[best.face];
    p2_vec2 end = p2_convex_edge_end(owner, best.face);
    p2_vec2 lowest = other->vertices[0];
    for (int32_t i = 1; i < other->count; i++) {
        if (p2_dot(normal, p2_sub(other->vertices[i], start)) == best.height) {
            lowest = other->vertices[i];
        }
    }
    bool before = p2_cross(normal, p2_sub(lowest, start)) < 0;
    if (before || p2_cross(normal, p2_sub(lowest, end)) > 0) {
        p2_vec2 foot = before ? start : end;
        *gap = (p2_gap){best.height, normal, foot, p2_add_scaled(foot, best.height, normal)};
        return false;
    }
    *gap = (p2_gap){best.height, normal, p2_add_scaled(lowest, -best.height, normal), lowest};
    return true;
}

/* Where two corners face each other, the separating axis runs through the nearest vertices. */
static void try_nearest_vertices(const p2_convex *a, const p2_convex *b, p2_gap *gap) {
    p2_gap nearest = {.distance = INFINITY};
    for (int32_t i = 0; i < a->count; i++) {
        for (int32_t j = 0; j < b->count; j++) {
            p2_vec2 span = p2_sub(b->vertices[j], a->vertices[i]);
            if (p2_dot(span, span) < nearest.distance) {
                nearest = (p2_gap){p2_dot(span, span), span, a->vertices[i], b->vertices[j]};
            }
        }
    }
    if (nearest.distance < FLT_MIN) {
        return;
    }
    nearest.normal = p2_normalize(nearest.normal);
    nearest.distance = lowest_height(b, nearest.point_a, nearest.normal) +
                       lowest_height(a, nearest.point_a, p2_negate(nearest.normal));
    if (nearest.distance > gap->distance) {
        *gap = nearest;
    }
}

p2_gap p2_convex_gap(const p2_convex *a, const p2_convex *b) {
    assert(a->count > 0 && b->count > 0);
    /* A point has no face, but two points in one place need a normal. */
    face_gap none = {.height = -INFINITY};
    face_gap of_a = a->count > 1 || b->count == 1 ? best_face(a, b) : none;
    face_gap of_b = b->count > 1 ? best_face(b, a) : none;
    p2_gap gap;
    bool over_face = false;
    if (of_b.height > of_a.height) {
        over_face = gap_at_face(b, a, of_b, &gap);
        gap = (p2_gap){gap.distance, p2_negate(gap.normal), gap.point_b, gap.point_a};
    } else {
        over_face = gap_at_face(a, b, of_a, &gap) && a->count > 1;
    }
    if (!over_face) {
        try_nearest_vertices(a, b, &gap);
    }
    gap.distance -= a->radius + b->radius;
    gap.point_a = p2_add_scaled(gap.point_a, a->radius, gap.normal);
    gap.point_b = p2_add_scaled(gap.point_b, -b->radius, gap.normal);
    return gap;
}

p2_gap p2_convex_point_gap(const p2_convex *a, p2_vec2 b) {
    p2_convex point;
    point.vertices[0] = b;
    point.normals[0] = (p2_vec2){1, 0};
    point.count = 1;
    point.radius = 0;
    return p2_convex_gap(a, &point);
}

/* Faces that share a vertex agree on which side of it the ray passes, so none slips between. */
static void cast_at_face(const p2_convex *convex, int32_t face, p2_vec2 from, p2_offset ray,
                         p2_ray_hit *hit) {
    p2_vec2 normal = convex->normals[face];
    p2_offset out = {(double)normal.x, (double)normal.y};
    p2_offset start = p2_offset_between(from, convex->vertices[face]);
    p2_offset end = p2_offset_between(from, p2_convex_edge_end(convex, face));
    start = p2_offset_add(start, (double)convex->radius, out);
    end = p2_offset_add(end, (double)convex->radius, out);
    double start_side = p2_offset_cross(ray, start);
    double end_side = p2_offset_cross(ray, end);
    if (start_side >= 0 && end_side <= 0 && start_side > end_side) {
        double fraction = p2_offset_cross(end, start) / (start_side - end_side);
        if (fraction >= 0 && fraction < (double)hit->fraction) {
            *hit = (p2_ray_hit){(float)fraction, normal};
        }
    }
}

static void cast_at_disc(p2_offset center, double radius, p2_offset ray, p2_ray_hit *hit) {
    double length = p2_offset_length(ray);
    double aside = p2_offset_cross(ray, center) / length;
    if (!(fabs(aside) <= radius)) {
        return;
    }
    double half_chord = sqrt(radius * radius - aside * aside);
    double fraction = (p2_offset_dot(ray, center) / length - half_chord) / length;
    if (fraction >= 0 && fraction < (double)hit->fraction) {
        p2_offset inward = p2_offset_add(center, -fraction, ray);
        *hit = (p2_ray_hit){(float)fraction,
                            {(float)(-inward.x / radius), (float)(-inward.y / radius)}};
    }
}

bool p2_convex_cast_ray(const p2_convex *convex, p2_vec2 from, p2_vec2 to, p2_ray_hit *hit) {
    p2_offset ray = p2_offset_between(from, to);
    p2_ray_hit first = {.fraction = INFINITY};
    for (int32_t i = 0; i < convex->count; i++) {
        cast_at_face(convex, i, from, ray, &first);
        if (convex->radius > 0) {
            cast_at_disc(p2_offset_between(from, convex->vertices[i]), (double)convex->radius, ray,
                         &first);
        }
    }
    if (first.fraction > 1 ||
        (convex->radius > 0 && p2_convex_point_gap(convex, from).distance < 0)) {
        return false;
    }
    *hit = first;
    return true;
}
