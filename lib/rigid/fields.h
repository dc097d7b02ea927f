/* Forces that depend on where bodies are and how they move. The world asks for them in every
 * substep, and integrates free bodies by velocity Verlet, so an orbit keeps its energy. */
#ifndef P2_RIGID_FIELDS_H
#define P2_RIGID_FIELDS_H

#include "rigid/world.h"

/* Places and velocities are those of the centre of mass, where the load acts too. */
typedef struct p2_field_body {
    int32_t id;
    bool pushed; /* it is dynamic and active, and a field acts on it; otherwise it is only read */
    double x, y, angle, vx, vy, omega; /* the world sets these */
    double force_x, force_y, torque;   /* and `evaluate` these, each to what a float can hold */
} p2_field_body;

typedef struct p2_field_source {
    p2_field_body *bodies; /* each at most once */
    size_t count;
    /* `share` is how much of the step has passed, from 0 to exactly 1. */
    void (*evaluate)(void *context, double share);
    void *context;
} p2_field_source;

/* Comes before every step of a world that has fields, after any edits. The bodies are borrowed. A
 * load that changes wakes its body, and a steady one lets it sleep. */
void p2_world_set_fields(p2_world *world, const p2_field_source *source);

#endif
