#include "rigid/solver/terms.h"

/* The soft solver mends this share of an overlap in a substep, at up to this speed in m/s. */
#define MENDING_SHARE 0.05F
#define MOST_MENDING_SPEED 2.0F

/* Its contacts give way by these shares of the speed that their load would impart, by sinking and
 * by tilting. With less, the slow modes of a tall stack gain energy; with more, it buckles. */
#define GIVE 0.018F
#define TILT_GIVE 0.006F

/* A contact that already bears a load is corrected by this many times its error. That spreads a
 * load through a stack about twice as fast. Past 1.5, friction no longer settles. */
#define SOFT_OVER_RELAXATION 1.3F
#define CLASSIC_OVER_RELAXATION 1.4F

/* The classic solver's longest move in a position iteration, in metres. */
#define MOST_CORRECTION 0.2F

void p2_solver_set_terms(p2_world *world) {
    const p2_settings *settings = &world->settings;
    bool classic = settings->solver == P2_SOLVER_CLASSIC;
    float metre = settings->units_per_meter;
    float h = (float)(settings->dt / settings->substeps);
    float inverse_h = (float)(settings->substeps / settings->dt);
    /* Slower than this, a body would hop for ever on what gravity gives it in a substep. */
    float fall = p2_length(settings->gravity) * h;
    float threshold = p2_max(settings->restitution_threshold, 2 * fall);
    world->terms = (p2_step_terms){.dt = (float)settings->dt,
                                   .h = h,
                                   .inverse_h = inverse_h,
                                   .substeps = settings->substeps,
                                   .gravity = settings->gravity,
                                   .units_per_meter = metre,
                                   .slop = P2_SLOP * metre,
                                   .restitution_threshold = threshold,
                                   .max_speed = settings->max_speed,
                                   .classic = classic,
                                   .warm_starting = settings->warm_starting,
                                   .allow_sleep = settings->allow_sleep};
    world->contact_terms = (p2_contact_terms){
        .h = h,
        .inverse_h = inverse_h,
        .slop = world->terms.slop,
        .mending_rate = classic ? 0 : MENDING_SHARE * inverse_h,
        .most_mending_speed = MOST_MENDING_SPEED * metre,
        .give = classic ? 0 : GIVE,
        .tilt_give = classic ? 0 : TILT_GIVE,
        .over_relaxation = classic ? CLASSIC_OVER_RELAXATION : SOFT_OVER_RELAXATION,
        .discrete = classic,
        .most_correction = MOST_CORRECTION * metre,
        .restitution_threshold = threshold,
        .least_bounce_speed = threshold - 1.5F * fall,
        .warm_starting = settings->warm_starting};
}
