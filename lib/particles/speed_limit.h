/* The bounds on a particle's speed, in both models. */
#ifndef P2_PARTICLES_SPEED_LIMIT_H
#define P2_PARTICLES_SPEED_LIMIT_H

#include "base/vec2_lanes.h"

/* Speeds below this share of the limit become zero before they can become denormal. */
#define P2_LEAST_SPEED 1e-12F

P2_INLINE p2_vectors p2_limit_speeds(p2_vectors velocity, p2_floats limit) {
    const p2_floats least = limit * P2_LEAST_SPEED;
    p2_floats squared = p2_vectors_dot(velocity, velocity);
    p2_ints fast = squared > limit * limit;
    if (p2_any(fast)) {
        velocity = p2_vectors_scale(p2_select(fast, limit / p2_lanes_sqrt(squared), p2_splat(1)),
                                    velocity);
    }
    return (p2_vectors){p2_keep(~(p2_lanes_abs(velocity.x) < least), velocity.x),
                        p2_keep(~(p2_lanes_abs(velocity.y) < least), velocity.y)};
}

#endif
