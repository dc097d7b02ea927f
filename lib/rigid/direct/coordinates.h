/* What joints and contacts constrain, in doubles. A coordinate is a function of where bodies are: a
 * term between two bodies, or the weighted sum of two terms. */
#ifndef P2_RIGID_DIRECT_COORDINATES_H
#define P2_RIGID_DIRECT_COORDINATES_H

#include "base/remainder.h"
#include "rigid/direct/cholesky.h"

#if P2_WIDTH == 1
typedef p2_point p2_vector;
#else
typedef struct p2_vector {
    p2_real x, y;
} p2_vector;
#endif

/* `rotation` is a cosine and a sine. */
static inline p2_vector p2_vector_rotate(p2_vector rotation, p2_vector v) {
    return (p2_vector){rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

static inline p2_vector p2_vector_unrotate(p2_vector rotation, p2_vector v) {
    return p2_vector_rotate((p2_vector){rotation.x, -rotation.y}, v);
}

static inline p2_real p2_vector_dot(p2_vector a, p2_vector b) {
    return a.x * b.x + a.y * b.y;
}

static inline p2_real p2_vector_cross(p2_vector a, p2_vector b) {
    return a.x * b.y - a.y * b.x;
}

static inline p2_vector p2_vector_add_scaled(p2_vector a, p2_real factor, p2_vector b) {
    return (p2_vector){a.x + factor * b.x, a.y + factor * b.y};
}

/* Of a centre of mass, with the whole angle. */
typedef struct p2_frame_of_body {
    p2_triple position;
    p2_vector rotation;
} p2_frame_of_body;

/* Taylor series over a quarter turn, good to 1e-15. p2_sin and p2_cos would take half the time of a
 * solve. A quarter turn is taken off in two parts, the first of which multiplies exactly. */
static inline p2_frame_of_body p2_frame_at(p2_triple position) {
    const double quarters_in_a_radian = 0.6366197723675814;
    const double quarter_turn_high = 0x1.921fb5p0;
    const double quarter_turn_low = 0x1.110b4611a6263p-26;
    p2_real quarters = p2_nearest(position.angle * quarters_in_a_radian);
    p2_real x = position.angle - quarters * quarter_turn_high - quarters * quarter_turn_low;
    p2_real x2 = x * x;
    p2_real x4 = x2 * x2;
    p2_real sine =
        x +
        x * x2 *
            ((x2 * (1.0 / 120) - 1.0 / 6) +
             x4 * ((x2 * (1.0 / 362880) - 1.0 / 5040) +
                   x4 * ((x2 * (1.0 / 6227020800) - 1.0 / 39916800) - x4 * (1.0 / 1307674368000))));
    p2_real cosine =
        1 + x2 * ((x2 * (1.0 / 24) - 0.5) + x4 * ((x2 * (1.0 / 40320) - 1.0 / 720) +
                                                  x4 * ((x2 * (1.0 / 479001600) - 1.0 / 3628800) -
                                                        x4 * (1.0 / 87178291200))));
    p2_real quadrant = quarters - 4 * p2_nearest(quarters / 4); /* from -2 to 2 */
    p2_vector turn = {1 - p2_fabs(quadrant), quadrant * (2 - p2_fabs(quadrant)) + 0};
    return (p2_frame_of_body){position, p2_vector_rotate(turn, (p2_vector){cosine, sine})};
}

/* The gap is the vector from a's anchor to b's. */
typedef enum p2_coordinate_term_kind {
    P2_TERM_ANGLE,  /* b's angle - axis.x * a's angle */
    P2_TERM_OFFSET, /* the gap along `axis`, a direction of the world */
    P2_TERM_SLIDE,  /* the gap along `axis`, which turns with a */
    P2_TERM_LENGTH, /* the length of the gap */
    /* These two are a contact's tangent. They have a speed, but no value. */
    P2_TERM_SLIP_ON_FACE,  /* on the line through a's anchor whose normal is `axis` */
    P2_TERM_SLIP_ON_CIRCLE /* on the circle of radius axis.x about a's anchor, facing b's */
} p2_coordinate_term_kind;

typedef struct p2_coordinate_term {
    p2_coordinate_term_kind kind;
    p2_vector arm_a, arm_b; /* from the centre of mass to the anchor, in the body's frame */
    p2_vector axis;
    p2_real weight;
} p2_coordinate_term;

enum {
    P2_MAX_COORDINATE_ENDS = 4
};

typedef struct p2_linearisation {
    p2_real value;
    p2_triple jacobian[P2_MAX_COORDINATE_ENDS];
} p2_linearisation;

/* Where there is no length, the direction is down. */
static inline p2_vector p2_direction_of_gap(p2_vector gap) {
    p2_real length = p2_sqrt(p2_vector_dot(gap, gap));
    p2_mask has_length = length > 1e-12;
    return (p2_vector){p2_pick(has_length, gap.x / length, 0),
                       p2_pick(has_length, gap.y / length, -1)};
}

/* Returns the value. A force along `direction` acts on b, and its opposite on a, at the arms. */
static inline p2_real p2_linearise_term(const p2_coordinate_term *term, const p2_frame_of_body *a,
                                        const p2_frame_of_body *b, p2_triple jacobian[2]) {
    p2_real weight = term->weight;
    if (term->kind == P2_TERM_ANGLE) {
        jacobian[0] = (p2_triple){.angle = -weight * term->axis.x};
        jacobian[1] = (p2_triple){.angle = weight};
        return weight * (b->position.angle - term->axis.x * a->position.angle);
    }
    p2_vector arm_a = p2_vector_rotate(a->rotation, term->arm_a);
    p2_vector arm_b = p2_vector_rotate(b->rotation, term->arm_b);
    p2_vector gap = {(b->position.x - a->position.x) - arm_a.x + arm_b.x,
                     (b->position.y - a->position.y) - arm_a.y + arm_b.y};
    p2_vector direction = term->axis;
    if (term->kind == P2_TERM_SLIDE || term->kind == P2_TERM_SLIP_ON_FACE) {
        direction = p2_vector_rotate(a->rotation, direction);
    } else if (term->kind != P2_TERM_OFFSET) {
        direction = p2_direction_of_gap(gap);
    }
    p2_real value = p2_vector_dot(direction, gap);
    if (term->kind == P2_TERM_SLIDE) {
        arm_a = (p2_vector){arm_a.x + gap.x, arm_a.y + gap.y};
    } else if (term->kind >= P2_TERM_SLIP_ON_FACE) {
        p2_real radius = term->kind == P2_TERM_SLIP_ON_CIRCLE ? term->axis.x : P2_REAL(0);
        arm_a = p2_vector_add_scaled(arm_a, radius, direction);
        arm_b = p2_vector_add_scaled(arm_b, radius - value, direction);
        direction = (p2_vector){-direction.y, direction.x};
        value = P2_REAL(0);
    }
    p2_vector force = {weight * direction.x, weight * direction.y};
    jacobian[0] = (p2_triple){-force.x, -force.y, p2_vector_cross(force, arm_a)};
    jacobian[1] = (p2_triple){force.x, force.y, p2_vector_cross(arm_b, force)};
    return weight * value;
}

/* Term i is between bodies 2i and 2i + 1. */
static inline void p2_linearise(const p2_coordinate_term *terms, const int32_t *bodies,
                                int end_count, const p2_frame_of_body *frames,
                                p2_linearisation *result) {
    p2_real value = P2_REAL(0);
    p2_triple *jacobian = result->jacobian;
    for (const int32_t *last = bodies + end_count; bodies < last; bodies += 2, jacobian += 2) {
        value += p2_linearise_term(terms++, &frames[bodies[0]], &frames[bodies[1]], jacobian);
    }
    result->value = value;
}

#endif
