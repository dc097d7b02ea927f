/* An outline is cut into triangles, which Lawson's flips make a Delaunay triangulation. They are
 * then merged while they stay convex (Hertel and Mehlhorn), across the longest cuts first. */
#include "geometry/decompose.h"

#include "geometry/convex.h"
#include "geometry/offset.h"
#include "geometry/predicates.h"
#include "geometry/triangulate.h"

enum {
    NO_SIDE = -1,
    /* Some outlines would need a number of flips that grows with the square of their size. */
    FLIP_TRIES_PER_SIDE = 24,
    MOST_SLICE_EDGES = P2_MAX_CONVEX_VERTICES - 2,
    MOST_VERTICES_IN_TWO_PARTS = 2 * P2_MAX_CONVEX_VERTICES - 2
};

/* A cut is flipped if the cotangents opposite it add up to less than minus this. */
static const double FLIP_TOLERANCE = 1e-5;
/* Keeps a cotangent finite in a triangle with no area. */
static const double LEAST_CROSS = 1e-200;

/* A half-edge: one side of a part. Its twin is the same cut, seen from the part beyond. */
typedef struct side {
    int32_t vertex, next, previous, twin;
    bool gone;
} side;

typedef struct cut {
    double length_squared;
    int32_t low_vertex, high_vertex, side;
} cut;

typedef struct mesh {
    const p2_vec2 *points;
    P2_ARRAY(side) sides;
    P2_ARRAY(cut) cuts;
} mesh;

static p2_vec2 start_of(const mesh *parts, int32_t index) {
    return parts->points[parts->sides.items[index].vertex];
}

static p2_vec2 end_of(const mesh *parts, int32_t index) {
    return start_of(parts, parts->sides.items[index].next);
}

static void follow(mesh *parts, int32_t first, int32_t second) {
    parts->sides.items[first].next = second;
    parts->sides.items[second].previous = first;
}

static int compare_cuts(const void *first, const void *second) {
    const cut *a = first;
    const cut *b = second;
    if (a->length_squared != b->length_squared) {
        return a->length_squared > b->length_squared ? -1 : 1;
    }
    if (a->low_vertex != b->low_vertex) {
        return a->low_vertex - b->low_vertex;
    }
    return a->high_vertex != b->high_vertex ? a->high_vertex - b->high_vertex : a->side - b->side;
}

/* Lists every side, the longest first, with twins next to each other. */
static void sort_cuts(mesh *parts) {
    for (int32_t i = 0; i < (int32_t)parts->sides.count; i++) {
        int32_t from = parts->sides.items[i].vertex;
        int32_t to = parts->sides.items[parts->sides.items[i].next].vertex;
        p2_offset span = p2_offset_between(parts->points[from], parts->points[to]);
        parts->cuts.items[i] =
            (cut){p2_offset_dot(span, span), from < to ? from : to, from < to ? to : from, i};
    }
    qsort(parts->cuts.items, parts->cuts.count, sizeof(cut), compare_cuts);
}

static bool build_mesh(mesh *parts, const p2_int_array *corners) {
    if (corners->count == 0 || !p2_array_resize(&parts->sides, corners->count) ||
        !p2_array_resize(&parts->cuts, corners->count)) {
        return false;
    }
    for (int32_t i = 0; i < (int32_t)corners->count; i++) {
        int32_t first = i - i % 3;
        parts->sides.items[i] =
            (side){corners->items[i], first + (i + 1) % 3, first + (i + 2) % 3, NO_SIDE, false};
    }
    sort_cuts(parts);
    for (size_t i = 1; i < parts->cuts.count; i++) {
        cut a = parts->cuts.items[i - 1];
        cut b = parts->cuts.items[i];
        if (a.low_vertex == b.low_vertex && a.high_vertex == b.high_vertex) {
            parts->sides.items[a.side].twin = b.side;
            parts->sides.items[b.side].twin = a.side;
        }
    }
    return true;
}

/* How the outline would turn at the start of a cut, if the cut were not there. */
static int turn_without(const mesh *parts, int32_t index) {
    side own = parts->sides.items[index];
    return p2_turn(start_of(parts, own.previous), start_of(parts, index),
                   end_of(parts, parts->sides.items[own.twin].next));
}

static double cotangent_opposite(const mesh *parts, int32_t index) {
    p2_vec2 apex = start_of(parts, parts->sides.items[index].previous);
    p2_offset to_start = p2_offset_between(apex, start_of(parts, index));
    p2_offset to_end = p2_offset_between(apex, end_of(parts, index));
    return p2_offset_dot(to_start, to_end) / fmax(p2_offset_cross(to_start, to_end), LEAST_CROSS);
}

/* The angles opposite the cut add up to clearly more than half a turn. */
static bool wants_flip(const mesh *parts, int32_t index) {
    int32_t twin = parts->sides.items[index].twin;
    return twin != NO_SIDE &&
           cotangent_opposite(parts, index) + cotangent_opposite(parts, twin) < -FLIP_TOLERANCE &&
           turn_without(parts, index) > 0 && turn_without(parts, twin) > 0;
}

static void flip(mesh *parts, int32_t index) {
    side *sides = parts->sides.items;
    side old[] = {sides[index], sides[sides[index].twin]};
    for (int i = 0; i < 2; i++) {
        int32_t own = old[1 - i].twin;
        sides[own].vertex = sides[old[1 - i].previous].vertex;
        follow(parts, own, old[i].previous);
        follow(parts, old[i].previous, old[1 - i].next);
        follow(parts, old[1 - i].next, own);
    }
}

static bool flip_to_delaunay(mesh *parts) {
    p2_int_array pending = {0};
    bool ok = true;
    for (int32_t i = 0; ok && i < (int32_t)parts->sides.count; i++) {
        ok = parts->sides.items[i].twin < i || p2_array_push(&pending, i);
    }
    size_t tries = FLIP_TRIES_PER_SIDE * parts->sides.count;
    for (; ok && pending.count > 0 && tries > 0; tries--) {
        int32_t index = pending.items[--pending.count];
        if (wants_flip(parts, index)) {
            side own = parts->sides.items[index];
            side twin = parts->sides.items[own.twin];
            flip(parts, index);
            ok = p2_array_push(&pending, own.next) && p2_array_push(&pending, own.previous) &&
                 p2_array_push(&pending, twin.next) && p2_array_push(&pending, twin.previous);
        }
    }
    p2_array_free(&pending);
    return ok;
}

/* Lists the corners of the part that a side belongs to, leaving out straight ones. */
static int list_corners(const mesh *parts, int32_t first, p2_vec2 *corners) {
    int count = 0;
    int32_t index = first;
    do {
        p2_vec2 before = start_of(parts, parts->sides.items[index].previous);
        if (p2_turn(before, start_of(parts, index), end_of(parts, index)) != 0) {
            corners[count++] = start_of(parts, index);
        }
        index = parts->sides.items[index].next;
    } while (index != first);
    return count;
}

static int count_sides(const mesh *parts, int32_t first) {
    int count = 1;
    for (int32_t i = parts->sides.items[first].next; i != first; i = parts->sides.items[i].next) {
        count++;
    }
    return count;
}

static void merge_parts(mesh *parts) {
    sort_cuts(parts);
    side *sides = parts->sides.items;
    for (size_t i = 0; i < parts->cuts.count; i++) {
        int32_t index = parts->cuts.items[i].side;
        int32_t twin = sides[index].twin;
        if (twin > index && turn_without(parts, index) >= 0 && turn_without(parts, twin) >= 0 &&
            count_sides(parts, index) + count_sides(parts, twin) - 2 <= P2_MAX_CONVEX_VERTICES) {
            follow(parts, sides[index].previous, sides[twin].next);
            follow(parts, sides[twin].previous, sides[index].next);
            sides[index].gone = true;
            sides[twin].gone = true;
        }
    }
}

static bool append_parts(mesh *parts, float radius, p2_convex_array *found) {
    side *sides = parts->sides.items;
    for (int32_t first = 0; first < (int32_t)parts->sides.count; first++) {
        if (sides[first].gone) {
            continue;
        }
        p2_vec2 corners[P2_MAX_CONVEX_VERTICES];
        int count = list_corners(parts, first, corners);
        if (!p2_array_push(found, p2_convex_make(corners, count, radius))) {
            return false;
        }
        for (int32_t i = first; !sides[i].gone; i = sides[i].next) {
            sides[i].gone = true;
        }
    }
    return true;
}

static bool split_along_cuts(const p2_shape *polygon, p2_convex_array *found) {
    p2_int_array corners = {0};
    mesh parts = {.points = polygon->vertices};
    bool ok = p2_triangulate(polygon->vertices, (int32_t)polygon->vertex_count, &corners) &&
              build_mesh(&parts, &corners) && flip_to_delaunay(&parts);
    if (ok) {
        merge_parts(&parts);
        ok = append_parts(&parts, polygon->radius, found);
    }
    p2_array_free(&corners);
    p2_array_free(&parts.sides);
    p2_array_free(&parts.cuts);
    return ok;
}

static p2_vec2 vertex_at(const p2_shape *polygon, size_t index) {
    return polygon->vertices[index % polygon->vertex_count];
}

static bool is_convex(const p2_shape *polygon) {
    for (size_t i = 0; i < polygon->vertex_count; i++) {
        if (p2_turn(polygon->vertices[i], vertex_at(polygon, i + 1), vertex_at(polygon, i + 2)) <=
            0) {
            return false;
        }
    }
    return true;
}

static bool surrounds(const p2_shape *polygon, p2_vec2 point) {
    for (size_t i = 0; i < polygon->vertex_count; i++) {
        if (p2_turn(polygon->vertices[i], vertex_at(polygon, i + 1), point) <= 0) {
            return false;
        }
    }
    return true;
}

/* A round outline is cut like a pie, since chords between its vertices would leave slivers. */
static bool split_like_a_pie(const p2_shape *polygon, p2_vec2 center, p2_convex_array *found) {
    for (size_t first = 0; first < polygon->vertex_count;) {
        size_t left = polygon->vertex_count - first;
        size_t slices = (left + MOST_SLICE_EDGES - 1) / MOST_SLICE_EDGES;
        size_t edges = (left + slices - 1) / slices;
        while (p2_turn(center, polygon->vertices[first], vertex_at(polygon, first + edges)) <= 0) {
            edges--;
        }
        p2_vec2 corners[P2_MAX_CONVEX_VERTICES] = {center};
        for (size_t i = 0; i <= edges; i++) {
            corners[i + 1] = vertex_at(polygon, first + i);
        }
        if (!p2_array_push(found, p2_convex_make(corners, (int)edges + 2, polygon->radius))) {
            return false;
        }
        first += edges;
    }
    return true;
}

bool p2_decompose(const p2_shape *polygon, p2_convex_array *parts) {
    size_t count = polygon->vertex_count;
    bool convex = is_convex(polygon);
    if (convex && count <= P2_MAX_CONVEX_VERTICES) {
        return p2_array_push(parts, p2_convex_make(polygon->vertices, (int)count, polygon->radius));
    }
    if (convex && count > MOST_VERTICES_IN_TWO_PARTS) {
        p2_mass mass = p2_shape_mass(polygon, 1);
        p2_vec2 center = {(float)mass.center_x, (float)mass.center_y};
        if (surrounds(polygon, center)) {
            return split_like_a_pie(polygon, center, parts);
        }
    }
    return split_along_cuts(polygon, parts);
}
