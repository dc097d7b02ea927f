/* Where two convex parts meet, in doubles: a vertex of one against a face or a vertex of the other.
 * While such a feature lasts, its gap is a smooth function of the bodies' positions. */
#ifndef P2_RIGID_PRECISE_FEATURES_H
#define P2_RIGID_PRECISE_FEATURES_H

#include "geometry/shape.h"
#include "rigid/direct/assembly.h"

/* A convex part, about its body's centre of mass. */
typedef struct p2_hull {
    int count;
    double radius;
    p2_vector vertices[P2_MAX_CONVEX_VERTICES], normals[P2_MAX_CONVEX_VERTICES];
} p2_hull;

/* Hull `owner` has the face or vertex `index`, and the other hull has `vertex`. */
typedef struct p2_feature {
    int owner, index, vertex;
    bool on_face;
    int end; /* tells two features of one pair apart, whichever hull has the face */
} p2_feature;

typedef struct p2_hull_contact {
    double gap; /* the distance; between sharp corners, a lower bound of it */
    int count;
    p2_feature features[2];
} p2_hull_contact;

/* Of the part of a shape that has this number. */
p2_hull p2_hull_of(const p2_shape *shape, const p2_convex *part, size_t number, p2_vector center);
/* Lengths under `skin` count as none. */
p2_hull_contact p2_collide_hulls(const p2_hull *const hulls[2], const p2_frame_of_body frames[2],
                                 double skin);
/* How far the vertex can slide before another feature takes over; negative once one has. */
double p2_feature_room(const p2_hull *const hulls[2], const p2_frame_of_body frames[2],
                       p2_feature feature);
/* How far the middle of the other hull is in front of the first face of hull `side`. */
double p2_height_over(const p2_hull *const hulls[2], const p2_frame_of_body frames[2], int side);

#endif
