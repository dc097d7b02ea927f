#include "particles/liquidfun/mesh.h"

#include "base/hash.h"
#include "base/search.h"

enum {
    UNITS_PER_DIAMETER = 1024,
    REACH = 2 * UNITS_PER_DIAMETER, /* also the size of a cell */
    /* A triangle this many times longer than high is a sliver. */
    SLIVER_RATIO = 50,
    /* A point's weight is below TIE_WEIGHTS / LIFT_SCALE squared units. */
    TIE_WEIGHTS = 4096,
    LIFT_SCALE = 256
};

/* Snapped coordinates run from 0 to twice this. */
static const double ORIGIN = 0x1p51;

static int64_t snap(float coordinate, float diameter) {
    double units = (double)coordinate / diameter * UNITS_PER_DIAMETER;
    units = units < ORIGIN ? units : ORIGIN;
    return (int64_t)((units > -ORIGIN ? units : -ORIGIN) + ORIGIN + 0.5);
}

/* By row of cells, then from left to right. */
static int compare_points(const void *first, const void *second) {
    const p2_mesh_point *a = first;
    const p2_mesh_point *b = second;
    if (a->y / REACH != b->y / REACH) {
        return a->y > b->y ? 1 : -1;
    }
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x)
                        : (a->index > b->index) - (a->index < b->index);
}

bool p2_mesh_init(p2_mesh *mesh, const p2_system *system, int32_t count) {
    *mesh = (p2_mesh){0};
    if (!p2_array_resize(&mesh->points, (size_t)count)) {
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t index = system->count - count + i;
        mesh->points.items[i] = (p2_mesh_point){snap(system->now.x[index], system->range),
                                                snap(system->now.y[index], system->range), index};
    }
    qsort(mesh->points.items, mesh->points.count, sizeof(p2_mesh_point), compare_points);
    return true;
}

void p2_mesh_free(p2_mesh *mesh) {
    p2_array_free(&mesh->points);
    p2_array_free(&mesh->near);
    p2_array_free(&mesh->corners);
}

static bool comes_before(const void *point, const void *wanted) {
    return compare_points(point, wanted) < 0;
}

/* The first point at or after x, in the row of cells that holds y. */
static size_t first_from(const p2_mesh *mesh, int64_t x, int64_t y) {
    p2_mesh_point wanted = {x, y, P2_NONE};
    return p2_array_lower_bound(&mesh->points, &wanted, comes_before);
}

static int64_t square(p2_mesh_point point) {
    return point.x * point.x + point.y * point.y;
}

static p2_mesh_point seen_from(p2_mesh_point origin, p2_mesh_point point) {
    return (p2_mesh_point){point.x - origin.x, point.y - origin.y, point.index};
}

bool p2_mesh_focus(p2_mesh *mesh, size_t number) {
    p2_mesh_point own = mesh->points.items[number];
    mesh->focus = own.index;
    mesh->near.count = 0;
    for (int64_t y = own.y - REACH; y <= own.y + REACH; y += REACH) {
        size_t end = first_from(mesh, own.x + REACH + 1, y);
        for (size_t i = first_from(mesh, own.x - REACH, y); i < end; i++) {
            p2_mesh_point other = seen_from(own, mesh->points.items[i]);
            if (i != number && square(other) <= (int64_t)REACH * REACH &&
                !p2_array_push(&mesh->near, other)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Triangles: the fan around the point in focus ---- */

static int64_t cross(p2_mesh_point a, p2_mesh_point b) {
    return a.x * b.y - a.y * b.x;
}

/* The corners of a lattice's square lie on one circle. A small weight for each picks a diagonal. */
static int64_t tie_breaker(int32_t index) {
    return (int64_t)(p2_hash_add(0, (uint64_t)index) % TIE_WEIGHTS);
}

/* The point's height on the paraboloid whose lower hull gives the Delaunay triangles. */
static int64_t lift(const p2_mesh *mesh, p2_mesh_point point) {
    return LIFT_SCALE * square(point) + tie_breaker(point.index) - tie_breaker(mesh->focus);
}

/* Positive if d is inside the circle through the focus, b and c, when those turn left. */
static int64_t in_circle(const p2_mesh *mesh, p2_mesh_point b, p2_mesh_point c, p2_mesh_point d) {
    return lift(mesh, c) * cross(b, d) - lift(mesh, b) * cross(c, d) - lift(mesh, d) * cross(b, c);
}

/* The third corner of the triangle on the left (side 1) or right (-1) of a spoke, or NULL. */
static const p2_mesh_point *next_spoke(const p2_mesh *mesh, p2_mesh_point spoke, int side) {
    const p2_mesh_point *best = NULL;
    for (size_t i = 0; i < mesh->near.count; i++) {
        const p2_mesh_point *other = &mesh->near.items[i];
        if (side * cross(spoke, *other) > 0 &&
            (!best || side * in_circle(mesh, spoke, *best, *other) > 0)) {
            best = other;
        }
    }
    return best;
}

static bool add_triangle(p2_mesh *mesh, p2_mesh_point b, p2_mesh_point c) {
    int64_t far_edge = square(seen_from(b, c));
    int64_t longest = square(b) > square(c) ? square(b) : square(c);
    longest = far_edge > longest ? far_edge : longest;
    if (b.index < mesh->focus || c.index < mesh->focus || far_edge > (int64_t)REACH * REACH ||
        SLIVER_RATIO * llabs(cross(b, c)) < longest) {
        return true;
    }
    return p2_array_push(&mesh->corners, b.index) && p2_array_push(&mesh->corners, c.index);
}

static const p2_mesh_point *nearest_spoke(const p2_mesh *mesh) {
    const p2_mesh_point *nearest = NULL;
    for (size_t i = 0; i < mesh->near.count; i++) {
        const p2_mesh_point *other = &mesh->near.items[i];
        if (square(*other) > 0 && (!nearest || lift(mesh, *other) < lift(mesh, *nearest))) {
            nearest = other;
        }
    }
    return nearest;
}

/* Turns left from the nearest point until the fan closes; at the rim, turns right as well. */
bool p2_mesh_find_triangles(p2_mesh *mesh) {
    mesh->corners.count = 0;
    const p2_mesh_point *first = nearest_spoke(mesh);
    for (int side = 1; first && side >= -1; side -= 2) {
        const p2_mesh_point *spoke = first;
        for (const p2_mesh_point *next; (next = next_spoke(mesh, *spoke, side)); spoke = next) {
            if (!add_triangle(mesh, *spoke, *next)) {
                return false;
            }
            if (side * cross(*first, *spoke) < 0 && side * cross(*first, *next) >= 0) {
                return true;
            }
        }
    }
    return true;
}
