#include "rigid/exact_query.h"

#include "rigid/precise/store.h"

/* Cores that overlap by less may be segments on one line, and far apart along it. */
static const double LEAST_OVERLAP = 1e-12;

/* Turned as in the world, about `origin`. */
static p2_hull placed_hull(const p2_world *world, const p2_part_view *part, p2_vector origin) {
    const p2_exact_body *body = p2_exact_body_of(world, part->body);
    p2_hull hull = p2_hull_of(&p2_fixture_at(world, part->fixture)->def->shape, part->convex,
                              (size_t)part->number, p2_center_in(body));
    p2_frame_of_body frame = p2_frame_at(body->state.position);
    p2_vector shift = {frame.position.x - origin.x, frame.position.y - origin.y};
    for (int i = 0; i < hull.count; i++) {
        hull.vertices[i] =
            p2_vector_add_scaled(shift, 1, p2_vector_rotate(frame.rotation, hull.vertices[i]));
        hull.normals[i] = p2_vector_rotate(frame.rotation, hull.normals[i]);
    }
    return hull;
}

/* The share of a face's length at which a point lies, given from the face's first vertex. */
static double share_of_face(const p2_hull *hull, int face, p2_vector offset, p2_vector *edge) {
    *edge =
        p2_vector_add_scaled(hull->vertices[(face + 1) % hull->count], -1, hull->vertices[face]);
    return hull->count > 1 ? p2_vector_dot(offset, *edge) / p2_vector_dot(*edge, *edge) : 0;
}

double p2_exact_gap(const p2_world *world, const p2_part_view *a, const p2_part_view *b) {
    p2_vector origin = p2_exact_origin(p2_exact_body_of(world, a->body));
    const p2_hull hulls[] = {placed_hull(world, a, origin), placed_hull(world, b, origin)};
    double distance = INFINITY;
    double separation = -INFINITY;
    for (int side = 0; side < 2; side++) {
        const p2_hull *owner = &hulls[side];
        for (int face = 0; face < owner->count; face++) {
            double height = INFINITY;
            for (int k = 0; k < hulls[1 - side].count; k++) {
                p2_vector edge;
                p2_vector offset =
                    p2_vector_add_scaled(hulls[1 - side].vertices[k], -1, owner->vertices[face]);
                double share = p2_fclamp(share_of_face(owner, face, offset, &edge), 0, 1);
                p2_vector miss = p2_vector_add_scaled(offset, -share, edge);
                distance = p2_fmin(distance, p2_length_of(miss.x, miss.y));
                height = p2_fmin(height, p2_vector_dot(owner->normals[face], offset));
            }
            separation = owner->count > 1 ? p2_fmax(separation, height) : separation;
        }
    }
    bool overlap = separation > -INFINITY && separation < -LEAST_OVERLAP * distance;
    return (overlap ? separation : distance) - hulls[0].radius - hulls[1].radius;
}

double p2_exact_ray(const p2_world *world, const p2_part_view *part, p2_point from, p2_point to) {
    p2_hull hull = placed_hull(world, part, from);
    p2_vector ray = p2_vector_add_scaled(to, -1, from);
    double square = p2_vector_dot(ray, ray);
    double first = INFINITY;
    for (int i = 0; i < hull.count; i++) {
        p2_vector vertex = hull.vertices[i];
        double aside = p2_vector_cross(ray, vertex);
        double room = hull.radius * hull.radius * square - aside * aside;
        if (room > 0) {
            first = p2_fmin(first, (p2_vector_dot(ray, vertex) - sqrt(room)) / square);
        }
        double approach = p2_vector_dot(hull.normals[i], ray);
        if (approach < 0) {
            p2_vector edge;
            double fraction = (p2_vector_dot(hull.normals[i], vertex) + hull.radius) / approach;
            p2_vector offset = {fraction * ray.x - vertex.x, fraction * ray.y - vertex.y};
            double share = share_of_face(&hull, i, offset, &edge);
            first = share >= 0 && share <= 1 ? p2_fmin(first, fraction) : first;
        }
    }
    return first;
}

p2_point p2_exact_world_point(const p2_world *world, int32_t body, p2_point local) {
    const p2_exact_body *exact = p2_exact_body_of(world, body);
    return p2_vector_add_scaled(
        p2_exact_origin(exact), 1,
        p2_vector_rotate(p2_frame_at(exact->state.position).rotation, local));
}
