#include "rigid/precise/features.h"

#include "geometry/predicates.h"

#include <math.h>

/* The sine of the least angle at which two faces count as crossing. */
static const double LEAST_CROSSING = 0.1;

static p2_vector from_to(p2_vector from, p2_vector to) {
    return p2_vector_add_scaled(to, -1, from);
}

static int after(const p2_hull *hull, int index) {
    return index + 1 < hull->count ? index + 1 : 0;
}

static p2_vector along_face(const p2_hull *hull, int face) {
    return (p2_vector){-hull->normals[face].y, hull->normals[face].x};
}

p2_hull p2_hull_of(const p2_shape *shape, const p2_convex *part, size_t number, p2_vector center) {
    p2_hull hull = {.count = part->count, .radius = P2_EXACT(*shape, radius)};
    for (int i = 0; i < hull.count; i++) {
        number = p2_shape_find_vertex(shape, part->vertices[i], number);
        bool is_own = p2_same_point(shape->vertices[number], part->vertices[i]);
        hull.vertices[i] = from_to(center, is_own ? p2_shape_vertex(shape, number)
                                                  : p2_widen_point(part->vertices[i]));
    }
    for (int i = 0; i < hull.count && hull.count > 1; i++) {
        p2_vector edge = from_to(hull.vertices[i], hull.vertices[after(&hull, i)]);
        double length = sqrt(p2_vector_dot(edge, edge));
        hull.normals[i] = (p2_vector){edge.y / length, -edge.x / length};
    }
    return hull;
}

/* Turned as in the world, about the first body's centre. */
static void place(const p2_hull *const hulls[2], const p2_frame_of_body frames[2],
                  p2_hull placed[2]) {
    for (int side = 0; side < 2; side++) {
        p2_vector rotation = frames[side].rotation;
        p2_vector shift = {frames[side].position.x - frames[0].position.x,
                           frames[side].position.y - frames[0].position.y};
        placed[side].count = hulls[side]->count;
        placed[side].radius = hulls[side]->radius;
        for (int i = 0; i < hulls[side]->count; i++) {
            placed[side].vertices[i] = p2_vector_add_scaled(
                shift, 1, p2_vector_rotate(rotation, hulls[side]->vertices[i]));
            placed[side].normals[i] = p2_vector_rotate(rotation, hulls[side]->normals[i]);
        }
    }
}

/* How far a point lies along a face, from its first vertex. */
static double distance_along(const p2_hull *hull, int face, p2_vector point) {
    return p2_vector_dot(along_face(hull, face), from_to(hull->vertices[face], point));
}

static double face_length(const p2_hull *hull, int face) {
    return distance_along(hull, face, hull->vertices[after(hull, face)]);
}

/* How far a point is past the ends of both faces that meet at a vertex. */
static double depth_in_corner(const p2_hull *hull, int vertex, p2_vector point) {
    if (hull->count == 1) {
        return INFINITY;
    }
    int before = (vertex + hull->count - 1) % hull->count;
    return p2_fmin(-distance_along(hull, vertex, point),
                   distance_along(hull, before, point) - face_length(hull, before));
}

static double room_of(const p2_hull placed[2], p2_feature feature) {
    const p2_hull *owner = &placed[feature.owner];
    const p2_hull *other = &placed[1 - feature.owner];
    p2_vector point = other->vertices[feature.vertex];
    if (feature.on_face) {
        double along = distance_along(owner, feature.index, point);
        return p2_fmin(along, face_length(owner, feature.index) - along);
    }
    return p2_fmin(depth_in_corner(owner, feature.index, point),
                   depth_in_corner(other, feature.vertex, owner->vertices[feature.index]));
}

double p2_feature_room(const p2_hull *const hulls[2], const p2_frame_of_body frames[2],
                       p2_feature feature) {
    p2_hull placed[2];
    place(hulls, frames, placed);
    return room_of(placed, feature);
}

/* How far the other hull stands from each face of each. */
typedef struct separations {
    double of[2][P2_MAX_CONVEX_VERTICES];
    double greatest;
    p2_feature face; /* that has it */
} separations;

static void find_separations(const p2_hull placed[2], separations *found) {
    found->greatest = -INFINITY;
    found->face = (p2_feature){0};
    for (int side = 0; side < 2; side++) {
        const p2_hull *owner = &placed[side];
        const p2_hull *other = &placed[1 - side];
        for (int i = 0; i < owner->count && owner->count > 1; i++) {
            double least = INFINITY;
            for (int k = 0; k < other->count; k++) {
                least =
                    p2_fmin(least, p2_vector_dot(owner->normals[i],
                                                 from_to(owner->vertices[i], other->vertices[k])));
            }
            found->of[side][i] = least;
            if (least > found->greatest) {
                found->greatest = least;
                found->face = (p2_feature){.owner = side, .index = i, .on_face = true};
            }
        }
    }
}

/* Two faces that cross both separate the hulls, so only two corners meet. Either face may go on
 * separating them, as at a seam in a floor, and a little more motion will tell which. Failing that,
 * the shallower has it. */
static bool only_corners_meet(const p2_hull placed[2], const separations *found, double skin) {
    p2_vector normal = placed[found->face.owner].normals[found->face.index];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < placed[side].count && placed[side].count > 1; i++) {
            if (found->of[side][i] > p2_fclamp(found->greatest, -4 * skin, 0) - 4 * skin &&
                fabs(p2_vector_cross(normal, placed[side].normals[i])) > LEAST_CROSSING) {
                return true;
            }
        }
    }
    return false;
}

static bool find_facing_vertices(const p2_hull placed[2], double skin, p2_hull_contact *contact) {
    for (int i = 0; i < placed[0].count; i++) {
        for (int k = 0; k < placed[1].count; k++) {
            p2_feature feature = {.index = i, .vertex = k};
            if (room_of(placed, feature) > skin) {
                p2_vector gap = from_to(placed[0].vertices[i], placed[1].vertices[k]);
                *contact = (p2_hull_contact){sqrt(p2_vector_dot(gap, gap)) - placed[0].radius -
                                                 placed[1].radius,
                                             1,
                                             {feature}};
                return true;
            }
        }
    }
    return false;
}

static int find_opposite_face(const p2_hull *hull, p2_vector normal) {
    int best = 0;
    for (int i = 1; i < hull->count; i++) {
        if (p2_vector_dot(hull->normals[i], normal) < p2_vector_dot(hull->normals[best], normal)) {
            best = i;
        }
    }
    return best;
}

/* Two faces meet at the two ends of the stretch that they share, each a vertex of one of them. */
static void meet_faces(const p2_hull placed[2], p2_feature face, double skin,
                       p2_hull_contact *contact) {
    const p2_hull *owner = &placed[face.owner];
    const p2_hull *other = &placed[1 - face.owner];
    int opposite = find_opposite_face(other, owner->normals[face.index]);
    const int own_ends[] = {face.index, after(owner, face.index)};
    const int other_ends[] = {after(other, opposite), opposite};
    double length = face_length(owner, face.index);
    double low = distance_along(owner, face.index, other->vertices[other_ends[0]]);
    double high = distance_along(owner, face.index, other->vertices[other_ends[1]]);
    const bool overhangs[] = {-skin > low, high > length + skin};
    for (int end = 0; end < 2; end++) {
        p2_feature feature = {face.owner, face.index, other_ends[end], true, end ^ face.owner};
        if (overhangs[end]) {
            feature = (p2_feature){1 - face.owner, opposite, own_ends[end], true, feature.end};
        }
        if (room_of(placed, feature) >= -2 * skin) {
            contact->features[contact->count++] = feature;
        }
    }
}

p2_hull_contact p2_collide_hulls(const p2_hull *const hulls[2], const p2_frame_of_body frames[2],
                                 double skin) {
    p2_hull placed[2];
    place(hulls, frames, placed);
    double radii = hulls[0]->radius + hulls[1]->radius;
    separations found;
    find_separations(placed, &found);
    p2_hull_contact contact = {.gap = found.greatest - radii};
    if (radii > 0 ? find_facing_vertices(placed, skin, &contact)
                  : only_corners_meet(placed, &found, skin)) {
        return contact;
    }
    if (placed[1 - found.face.owner].count == 1) {
        contact.features[contact.count++] = found.face;
    } else {
        meet_faces(placed, found.face, skin, &contact);
    }
    return contact;
}

double p2_height_over(const p2_hull *const hulls[2], const p2_frame_of_body frames[2], int side) {
    p2_hull placed[2];
    place(hulls, frames, placed);
    const p2_hull *other = &placed[1 - side];
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < other->count; i++) {
        double height = p2_vector_dot(placed[side].normals[0],
                                      from_to(placed[side].vertices[0], other->vertices[i]));
        low = p2_fmin(low, height);
        high = p2_fmax(high, height);
    }
    return (low + high) / 2;
}
