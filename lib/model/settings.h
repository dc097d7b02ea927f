/* What governs a whole world: gravity, the step and the solver. */
#ifndef P2_MODEL_SETTINGS_H
#define P2_MODEL_SETTINGS_H

#include "base/vec2.h"

#include <stdint.h>

/* Goes up with any change that alters results on purpose. */
enum {
    P2_PHYSICS_REVISION = 1
};

/* Shapes no further apart than this touch. In metres: multiply by `units_per_meter`. */
#define P2_SLOP 0.005F

typedef enum p2_solver {
    P2_SOLVER_SOFT,
    P2_SOLVER_CLASSIC
} p2_solver;

typedef struct p2_settings {
    p2_vec2 gravity;
    double dt;
    p2_solver solver;
    int32_t substeps, velocity_iterations, position_iterations;
    bool allow_sleep, continuous, warm_starting;
    /* In the scene's own units: their defaults are already scaled by `units_per_meter`. */
    float restitution_threshold, max_speed;
    float units_per_meter;
} p2_settings;

static inline p2_settings p2_default_settings(p2_solver solver) {
    bool soft = solver == P2_SOLVER_SOFT;
    return (p2_settings){.gravity = {0, -10},
                         .dt = 1.0 / 60,
                         .solver = solver,
                         .substeps = soft ? 4 : 1,
                         .velocity_iterations = soft ? 1 : 8,
                         .position_iterations = soft ? 0 : 3,
                         .allow_sleep = true,
                         .continuous = true,
                         .warm_starting = true,
                         .restitution_threshold = 1,
                         .max_speed = 400,
                         .units_per_meter = 1};
}

#endif
