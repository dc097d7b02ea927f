/* The impulse of one impact between two free bodies. */
#ifndef P2_RIGID_CONTINUOUS_IMPACT_H
#define P2_RIGID_CONTINUOUS_IMPACT_H

#include "rigid/contacts/pair.h"
#include "rigid/solver_bodies.h"

typedef struct p2_striker {
    p2_vec2 center, velocity;
    float omega;
    p2_heft heft;
} p2_striker;

typedef struct p2_impact {
    float speed, impulse;
    bool bounced;
} p2_impact;

/* How fast the bodies approach each other at a point. The normal points from a to b. */
float p2_closing_speed(const p2_striker *a, const p2_striker *b, p2_vec2 point, p2_vec2 normal);
/* Changes the velocities, unless the bodies are parting. */
p2_impact p2_strike(p2_striker *a, p2_striker *b, p2_vec2 point, p2_vec2 normal, p2_surface surface,
                    float restitution_threshold);

#endif
