/* Shapes as a scene states them, and the convex parts that collide in their place. */
#ifndef P2_GEOMETRY_SHAPE_H
#define P2_GEOMETRY_SHAPE_H

#include "base/array.h"
#include "base/error.h"
#include "base/record.h"

typedef enum p2_shape_kind {
    P2_SHAPE_CIRCLE,  /* one vertex: the centre */
    P2_SHAPE_BOX,     /* its four corners, counter-clockwise */
    P2_SHAPE_POLYGON, /* a simple outline, which may be concave */
    P2_SHAPE_CAPSULE, /* two vertices */
    P2_SHAPE_SEGMENT, /* two vertices */
    P2_SHAPE_CHAIN
} p2_shape_kind;

/* Whoever holds a shape says who owns its vertices. */
#define P2_SHAPE_FIELDS(FIELD, MEMBER, RECORD)                                                     \
    MEMBER(p2_shape_kind, kind, 0)                                                                 \
    FIELD(float, radius, 0, .key = P2_KEY_RADIUS, .subtypes = SOLID, .traits = P2_NOT_NEGATIVE,    \
          .help = "Of a circle or a capsule; it rounds a box or a polygon outward.")               \
    FIELD(bool, loop, false, .subtypes = CHAIN, .help = "Joins the last vertex to the first.")     \
    FIELD(bool, one_sided, false, .subtypes = CHAIN,                                               \
          .help = "Stops only what comes from the right of its direction.")
typedef struct p2_shape {
    p2_vec2 *vertices;
    p2_point *exact_vertices; /* what they were rounded from, for the precise solver; or NULL */
    size_t vertex_count;
    P2_MEMBERS(P2_SHAPE_FIELDS)
} p2_shape;
P2_RECORD_FUNCTIONS(p2_shape, p2_default_shape, P2_SHAPE_FIELDS)

static inline p2_point p2_shape_vertex(const p2_shape *shape, size_t index) {
    return shape->exact_vertices ? shape->exact_vertices[index]
                                 : p2_widen_point(shape->vertices[index]);
}

/* A segment or a chain, which has no area. */
static inline bool p2_shape_is_line(const p2_shape *shape) {
    return shape->kind == P2_SHAPE_SEGMENT || shape->kind == P2_SHAPE_CHAIN;
}

/* The index of one of its vertices, which is found soonest near `guess`; `guess` if it has none
 * such. */
size_t p2_shape_find_vertex(const p2_shape *shape, p2_vec2 vertex, size_t guess);

enum {
    P2_MAX_CONVEX_VERTICES = 8
};

/* The points within `radius` of a point, a segment or a counter-clockwise convex polygon.
 * normals[i] is the outward unit normal of the edge that starts at vertices[i]; a segment's first
 * normal is on the right of its direction, and a point's is (1, 0). */
typedef struct p2_convex {
    p2_vec2 vertices[P2_MAX_CONVEX_VERTICES];
    p2_vec2 normals[P2_MAX_CONVEX_VERTICES];
    int32_t count;
    float radius;
} p2_convex;

typedef P2_ARRAY(p2_convex) p2_convex_array;

/* The end of the edge that starts at that vertex. */
static inline p2_vec2 p2_convex_edge_end(const p2_convex *convex, int32_t vertex) {
    return convex->vertices[vertex + 1 < convex->count ? vertex + 1 : 0];
}

/* Inertia is about `center`. Doubles, so that sums over far-flung fixtures stay accurate. */
typedef struct p2_mass {
    double mass, center_x, center_y, inertia;
} p2_mass;

/* x' = xx x + xy y + tx, and y' = yx x + yy y + ty. */
typedef struct p2_affine {
    double xx, xy, tx, yx, yy, ty;
} p2_affine;

/* Puts a shape in the form that the other functions need, in place: drops repeated and collinear
 * points of a polygon and winds it counter-clockwise, and drops a chain's repeated points. Fails,
 * naming the cause, on too few vertices, no area or an outline that crosses itself. */
bool p2_shape_normalize(p2_shape *shape, p2_error *error);
/* For a shape read from a file: whether normalising would leave it as it is. */
bool p2_shape_is_normal(const p2_shape *shape);

/* Maps a shape in place, and leaves it normalised. A sheared box becomes a polygon, and a mirrored
 * one-sided chain keeps its solid side. Fails on a singular map or if a round shape would become an
 * ellipse, and then leaves the shape as it was. */
bool p2_shape_transform(p2_shape *shape, const p2_affine *map, p2_error *error);

/* Appends the shape's convex parts; a chain gives its segments in order. False without memory. */
bool p2_shape_split(const p2_shape *shape, p2_convex_array *parts);

/* Exact, except that rounding which reaches across a gap in a concave outline counts twice.
 * Segments and chains weigh nothing. */
p2_mass p2_shape_mass(const p2_shape *shape, double density);
p2_mass p2_mass_combine(p2_mass a, p2_mass b);
p2_bounds p2_shape_bounds(const p2_shape *shape, p2_transform frame);

/* Whether they split into the same parts. Vertices must match to the bit. */
bool p2_shape_same_outline(const p2_shape *a, const p2_shape *b);

/* The copy owns its vertices, until p2_shape_free. False without memory. */
bool p2_shape_copy(p2_shape *copy, const p2_shape *shape);
void p2_shape_free(p2_shape *shape);

#endif
