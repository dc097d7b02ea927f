/* A shape's mass is summed in closed form: triangles for its core and, if it is rounded, a strip
 * along each edge and a sector at each corner. All is measured from its first vertex. */
#include "geometry/shape.h"

#include <assert.h>

#include "base/maths.h"
#include "geometry/offset.h"
#include "geometry/predicates.h"

/* The integrals of 1, of position and of squared distance over a region. */
typedef struct moments {
    double area;
    p2_offset first;
    double second;
} moments;

/* Adds a region whose moments are taken about `origin`. */
static void add_region(moments *sum, p2_offset origin, moments region) {
    sum->area += region.area;
    sum->first = p2_offset_add(p2_offset_add(sum->first, 1, region.first), region.area, origin);
    sum->second += region.second + 2 * p2_offset_dot(origin, region.first) +
                   region.area * p2_offset_dot(origin, origin);
}

/* With corners at the origin, a and b. A clockwise one counts negative. */
static moments triangle(p2_offset a, p2_offset b) {
    double area = p2_offset_cross(a, b) / 2;
    return (moments){area,
                     {area * (a.x + b.x) / 3, area * (a.y + b.y) / 3},
                     area * (p2_offset_dot(a, a) + p2_offset_dot(a, b) + p2_offset_dot(b, b)) / 6};
}

/* About the origin, from one unit direction counter-clockwise to another. */
static moments sector(p2_offset from, p2_offset to, double angle, double radius) {
    double area = angle * radius * radius / 2;
    double lever = radius * radius * radius / 3;
    return (moments){
        area, {lever * (to.y - from.y), lever * (from.x - to.x)}, area * radius * radius / 2};
}

static p2_offset scaled(double factor, p2_offset v) {
    return (p2_offset){factor * v.x, factor * v.y};
}

static void add_strip(moments *sum, p2_offset start, p2_offset edge, double radius) {
    p2_offset out = scaled(radius, p2_offset_normal(edge));
    p2_offset diagonal = p2_offset_add(out, 1, edge);
    add_region(sum, start, triangle(out, diagonal));
    add_region(sum, start, triangle(diagonal, edge));
}

/* At an inward corner the two strips overlap, and each is cut back to the mitre between them. */
static void add_corner(moments *sum, p2_offset corner, p2_offset arriving, p2_offset leaving,
                       double radius) {
    p2_offset from = p2_offset_normal(arriving);
    p2_offset to = p2_offset_normal(leaving);
    double sine = p2_offset_cross(from, to);
    double cosine = p2_offset_dot(from, to);
    if (p2_offset_cross(arriving, leaving) >= 0) {
        add_region(sum, corner, sector(from, to, p2_atan2(fabs(sine), cosine), radius));
        return;
    }
    double mitre = radius * fabs(sine) / fmax(1 + cosine, DBL_EPSILON);
    double back = fmin(mitre / p2_offset_length(arriving), 1);
    double forward = fmin(mitre / p2_offset_length(leaving), 1);
    from = scaled(radius, from);
    to = scaled(radius, to);
    add_region(sum, corner, triangle(from, p2_offset_add(from, -back, arriving)));
    add_region(sum, corner, triangle(p2_offset_add(to, forward, leaving), to));
}

static p2_offset from_to(const p2_shape *shape, size_t from, size_t to) {
    p2_point start = p2_shape_vertex(shape, from);
    p2_point end = p2_shape_vertex(shape, to);
    return (p2_offset){end.x - start.x, end.y - start.y};
}

static moments outline_moments(const p2_shape *shape) {
    size_t count = shape->vertex_count;
    double radius = P2_EXACT(*shape, radius);
    moments sum = {0};
    p2_offset arriving = from_to(shape, count - 1, 0);
    for (size_t i = 0; i < count; i++) {
        p2_offset corner = from_to(shape, 0, i);
        p2_offset leaving = from_to(shape, i, (i + 1) % count);
        add_region(&sum, (p2_offset){0, 0}, triangle(corner, p2_offset_add(corner, 1, leaving)));
        if (radius > 0) {
            add_strip(&sum, corner, leaving, radius);
            add_corner(&sum, corner, arriving, leaving, radius);
        }
        arriving = leaving;
    }
    return sum;
}

p2_mass p2_shape_mass(const p2_shape *shape, double density) {
    assert(shape->vertex_count > 0);
    p2_point origin = p2_shape_vertex(shape, 0);
    p2_mass mass = {.center_x = origin.x, .center_y = origin.y};
    if (p2_shape_is_line(shape)) {
        return mass;
    }
    bool disc = p2_same_point(shape->vertices[0], shape->vertices[shape->vertex_count - 1]);
    p2_offset east = {1, 0};
    moments sum =
        disc ? sector(east, east, 2 * P2_PI, P2_EXACT(*shape, radius)) : outline_moments(shape);
    if (sum.area > 0) {
        p2_offset center = {sum.first.x / sum.area, sum.first.y / sum.area};
        mass.mass = density * sum.area;
        mass.center_x += center.x;
        mass.center_y += center.y;
        mass.inertia = density * (sum.second - p2_offset_dot(center, sum.first));
    }
    return mass;
}

p2_mass p2_mass_combine(p2_mass a, p2_mass b) {
    if (a.mass == 0 || b.mass == 0) {
        return b.mass == 0 ? a : b;
    }
    double share = b.mass / (a.mass + b.mass);
    p2_offset span = {b.center_x - a.center_x, b.center_y - a.center_y};
    return (p2_mass){a.mass + b.mass, a.center_x + share * span.x, a.center_y + share * span.y,
                     a.inertia + b.inertia + a.mass * share * p2_offset_dot(span, span)};
}
