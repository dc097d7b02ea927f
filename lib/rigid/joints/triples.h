/* Motions and impulses of one body, and the matrices between them. They are doubles, because a
 * light link between heavy loads makes differences of nearly equal numbers. */
#ifndef P2_RIGID_JOINTS_TRIPLES_H
#define P2_RIGID_JOINTS_TRIPLES_H

#include "base/vec2.h"

/* A velocity and a spin, or an impulse and a torque. */
typedef struct p2_triple {
    double x, y, turn;
} p2_triple;

/* A symmetric matrix that takes one to the other. */
typedef struct p2_response {
    double xx, xy, xt, yy, yt, tt;
} p2_response;

static inline double p2_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double p2_greater(double a, double b) {
    return a > b ? a : b;
}

static inline double p2_bounded(double value, double most) {
    return p2_lesser(p2_greater(value, -most), most);
}

static inline double p2_triple_length(p2_triple v) {
    return sqrt(v.x * v.x + v.y * v.y);
}

static inline p2_triple p2_triple_rotate(double cosine, double sine, p2_triple v) {
    return (p2_triple){cosine * v.x - sine * v.y, sine * v.x + cosine * v.y, 0};
}

static inline p2_triple p2_triple_add(p2_triple a, double factor, p2_triple b) {
    return (p2_triple){a.x + factor * b.x, a.y + factor * b.y, a.turn + factor * b.turn};
}

static inline p2_triple p2_triple_scale(double factor, p2_triple a) {
    return (p2_triple){factor * a.x, factor * a.y, factor * a.turn};
}

static inline p2_triple p2_triple_product(p2_triple a, p2_triple b) {
    return (p2_triple){a.x * b.x, a.y * b.y, a.turn * b.turn};
}

static inline double p2_triple_dot(p2_triple a, p2_triple b) {
    return a.x * b.x + a.y * b.y + a.turn * b.turn;
}

static inline p2_triple p2_triple_left(p2_triple v) {
    return (p2_triple){-v.y, v.x, 0};
}

/* The motion of the point at the end of an arm. */
static inline p2_triple p2_motion_at(p2_triple motion, p2_triple arm) {
    return (p2_triple){motion.x - motion.turn * arm.y, motion.y + motion.turn * arm.x, motion.turn};
}

/* What an impulse there comes to at the centre. */
static inline p2_triple p2_impulse_from(p2_triple impulse, p2_triple arm) {
    impulse.turn += arm.x * impulse.y - arm.y * impulse.x;
    return impulse;
}

static inline p2_triple p2_respond(const p2_response *m, p2_triple v) {
    return (p2_triple){m->xx * v.x + m->xy * v.y + m->xt * v.turn,
                       m->xy * v.x + m->yy * v.y + m->yt * v.turn,
                       m->xt * v.x + m->yt * v.y + m->tt * v.turn};
}

static inline void p2_add_outer_product(p2_response *sum, double factor, p2_triple v) {
    p2_triple scaled = p2_triple_scale(factor, v);
    sum->xx += scaled.x * v.x;
    sum->xy += scaled.x * v.y;
    sum->xt += scaled.x * v.turn;
    sum->yy += scaled.y * v.y;
    sum->yt += scaled.y * v.turn;
    sum->tt += scaled.turn * v.turn;
}

#endif
