/* The rigid world as one system sees it during a step.
 *
 * Particles step first, so each nearby body is given a path: from where they last saw it to where
 * its velocity would take it. Their pushes bend the path at once, or a light body would plough
 * through them for a whole step. What the body really does differs a little, and that is made up
 * along the next path. A wall therefore never jumps, and cannot pass a particle unseen. */
#ifndef P2_PARTICLES_SURROUNDINGS_H
#define P2_PARTICLES_SURROUNDINGS_H

#include "particles/state.h"

/* The gap that is kept between a particle and a wall, in ranges. */
#define P2_SKIN_RANGES 0.04F

/* Finds the obstacles that the system may meet in this step. Its particles must have been located.
 * False when memory ran out. */
bool p2_surroundings_gather(const p2_substep *step);
/* Sets the bodies on their way for one particle step. */
void p2_surroundings_advance(const p2_substep *step, int32_t iteration);
/* Hands the loads to the world's bodies, and wakes those that are disturbed. */
void p2_surroundings_finish(const p2_substep *step);
/* Notes the body's stand-in, as a loaded archive needs. False when memory ran out. */
bool p2_surroundings_index(p2_surroundings *around, int32_t body, size_t stand_in);
void p2_surroundings_free(p2_surroundings *around);

static inline bool p2_stand_in_is_dynamic(const p2_stand_in *stand_in) {
    return stand_in->inverse_mass > 0;
}

static inline p2_vec2 p2_stand_in_velocity_at(const p2_stand_in *stand_in, p2_vec2 arm) {
    return p2_add_scaled(stand_in->velocity, stand_in->omega, p2_left(arm));
}

/* The change of its velocity along a unit direction, for a unit impulse there. */
static inline float p2_stand_in_inverse_mass(const p2_stand_in *stand_in, p2_vec2 arm,
                                             p2_vec2 direction) {
    float lever = p2_cross(arm, direction);
    return stand_in->inverse_mass + stand_in->inverse_inertia * lever * lever;
}

static inline p2_wrench p2_wrench_at(p2_vec2 arm, p2_vec2 impulse) {
    return (p2_wrench){impulse, p2_cross(arm, impulse)};
}

static inline p2_wrench p2_wrench_add(p2_wrench a, float factor, p2_wrench b) {
    return (p2_wrench){p2_add_scaled(a.linear, factor, b.linear), a.angular + factor * b.angular};
}

static inline bool p2_wrench_is_zero(p2_wrench push) {
    return push.linear.x == 0 && push.linear.y == 0 && push.angular == 0;
}

static inline void p2_stand_in_push(p2_stand_in *stand_in, p2_wrench push) {
    stand_in->velocity = p2_add_scaled(stand_in->velocity, stand_in->inverse_mass, push.linear);
    stand_in->omega += stand_in->inverse_inertia * push.angular;
    stand_in->load = p2_wrench_add(stand_in->load, 1, push);
}

/* How far from a surface a stopped particle is put. */
static inline float p2_obstacle_skin(const p2_substep *step, const p2_obstacle *obstacle) {
    return P2_SKIN_RANGES * step->system->range + obstacle->rounding;
}

/* From how far a particle could come within the skin of the obstacle, if that stood still. */
static inline float p2_obstacle_reach(const p2_substep *step, const p2_obstacle *obstacle) {
    return step->system->range + p2_obstacle_skin(step, obstacle);
}

#endif
