/* Chooses a continuum's speed of sound, and from it the number of particle steps in a frame. */
#include "geometry/convex.h"
#include "particles/continuum/continuum.h"
#include "particles/field.h"
#include "particles/nearby_parts.h"

enum {
    MANY_STEPS = 2000, /* in a frame */
    MOST_STEPS = 20000
};

/* The speed of sound over that of the flow. Compression is about the Mach number squared. */
static const float INVERSE_MACH = 10;
/* The speed of sound may fall by a factor of e in the time it needs to cross so many spacings. */
static const double SOUND_DECAY_SPACINGS = 3000;
/* The longest stable steps: in smoothing lengths over c, in spacings over the speed of an elastic
 * solid's pressure waves, and in squared smoothing lengths over the kinematic viscosity. */
static const float ACOUSTIC_STEP = 0.8F;
static const float ELASTIC_STEP = 0.5F;
static const float VISCOUS_STEP = 0.17F;
/* Over density * smoothing length * c. It damps sound alone. */
static const float BULK_VISCOSITY = 0.2F;
/* The stress that surface tension stands for, in tensions over the spacing. */
static const float CAPILLARY_STRESS = 0.2F;
/* A particle with a lesser kernel sum is spray, which must not set the speed of sound. */
static const float SPRAY = 0.5F;
/* In Young's moduli. Contact with an elastic solid need only be about as stiff as the solid. */
static const double CONTACT_MODULUS = 2;
/* Above this, a message blames the Poisson ratio for a short step. */
static const float NEARLY_INCOMPRESSIBLE = 0.49F;
/* The squared speed that matter at rest without gravity is taken to have, in (spacings / s)^2. */
static const double LEAST_SQUARED_SPEED = 0.01;
/* The pressure settles as sound crosses a square of all the particles and this many more. */
static const double SETTLING_EXTRA_COUNT = 100;

static double larger(double a, double b) {
    return a > b ? a : b;
}

/* ---- What a material needs ---- */

static double elastic_wave_speed(const p2_substance *substance) {
    double nu = substance->poisson_ratio;
    return substance->type != P2_ELASTIC_SOLID
               ? 0
               : sqrt(substance->youngs_modulus * (1 - nu) / ((1 + nu) * (1 - 2 * nu)) /
                      substance->density);
}

/* The least bulk modulus beside which the material's own stresses are small. */
static double least_modulus(const p2_substance *substance, double spacing) {
    double stress = substance->yield_stress + substance->cohesion +
                    CAPILLARY_STRESS * substance->surface_tension / spacing;
    return INVERSE_MACH * INVERSE_MACH * stress +
           (substance->type == P2_ELASTIC_SOLID ? CONTACT_MODULUS * substance->youngs_modulus : 0);
}

/* Steps a second. */
static double acoustic_rate(const p2_substance *substance, double spacing, double bulk_modulus) {
    bool plastic = substance->type == P2_GRANULAR || substance->type == P2_PASTE;
    double sound = sqrt(bulk_modulus * (plastic ? 1 + P2_SHEAR_MODULUS : 1) / substance->density);
    return larger(sound / (ACOUSTIC_STEP * P2_SMOOTHING * spacing),
                  elastic_wave_speed(substance) / (ELASTIC_STEP * spacing));
}

static double viscous_rate(const p2_substance *substance, double spacing) {
    double smoothing = P2_SMOOTHING * spacing;
    return substance->viscosity / substance->density / (VISCOUS_STEP * smoothing * smoothing);
}

/* A damped oscillator is stable where (a h)^2 + b h < 1. */
static double combined_rate(double acoustic, double viscous) {
    return 0.5 * (viscous + sqrt(viscous * viscous + 4 * acoustic * acoustic));
}

static bool fail_steps(p2_error *error, double steps, const char *key, double value) {
    if (steps <= MOST_STEPS) {
        return p2_fail(error,
                       "a %s of %g needs %.0f particle steps in each frame, so the run will be "
                       "slow; a lower one often gives the same motion",
                       key, value, steps);
    }
    return p2_fail(error,
                   "a %s of %g needs %.3g particle steps in each frame, and the limit is %d: "
                   "lower it, or use a larger spacing or a shorter dt",
                   key, value, steps, MOST_STEPS);
}

static bool fits_steps(const p2_particles *particles, const p2_system *system,
                       const p2_substance *substance, double most_steps, p2_error *error) {
    double dt = p2_world_settings(particles->world)->dt;
    double sound = system->def.sound_speed;
    double modulus =
        sound > 0 ? substance->density * sound * sound : least_modulus(substance, system->spacing);
    double acoustic = acoustic_rate(substance, system->spacing, modulus);
    double viscous = viscous_rate(substance, system->spacing);
    double steps = combined_rate(acoustic, viscous) * dt;
    if (steps <= most_steps) {
        return true;
    }
    if (viscous > acoustic) {
        return fail_steps(error, steps, "viscosity", substance->viscosity);
    }
    if (acoustic > acoustic_rate(substance, system->spacing, 0) && sound > 0) {
        return fail_steps(error, steps, "sound_speed", sound);
    }
    switch (substance->type) {
    case P2_GRANULAR:
        return fail_steps(error, steps, "cohesion", substance->cohesion);
    case P2_PASTE:
        return fail_steps(error, steps, "yield_stress", substance->yield_stress);
    case P2_ELASTIC_SOLID:
        return substance->poisson_ratio > NEARLY_INCOMPRESSIBLE
                   ? fail_steps(error, steps, "poisson_ratio", substance->poisson_ratio)
                   : fail_steps(error, steps, "youngs_modulus", substance->youngs_modulus);
    default:
        return fail_steps(error, steps, "surface_tension", substance->surface_tension);
    }
}

bool p2_check_step_count(const p2_particles *particles, const p2_system *system,
                         const p2_substance *substance, p2_error *error) {
    return fits_steps(particles, system, substance, MOST_STEPS, error);
}

bool p2_material_is_quick(const p2_particles *particles, int32_t system,
                          const p2_substance *material, p2_error *advice) {
    return fits_steps(particles, &particles->systems.items[system], material, MANY_STEPS, advice);
}

/* ---- What the flow needs ---- */

typedef struct flow {
    double x, y, vx, vy; /* means */
    double pressure;
    double squared_speed; /* in its own frame, or what gravity can give it */
} flow;

static double weight_of(const p2_system *system, int32_t index) {
    return p2_max(system->now.kernel_sum[index] - SPRAY, 0);
}

static flow find_means(const p2_system *system, double *total) {
    const p2_columns *now = &system->now;
    flow sum = {0};
    *total = DBL_MIN;
    for (int32_t i = 0; i < system->count; i++) {
        double weight = weight_of(system, i);
        *total += weight;
        sum.x += weight * now->x[i];
        sum.y += weight * now->y[i];
        sum.vx += weight * now->vx[i];
        sum.vy += weight * now->vy[i];
        sum.pressure += now->flags[i] & P2_ELASTIC ? 0 : weight * now->mean_pressure[i];
    }
    return (flow){sum.x / *total,  sum.y / *total,        sum.vx / *total,
                  sum.vy / *total, sum.pressure / *total, 0};
}

/* The greater of g times the depth and the squared speed. Both come from fourth moments, which
 * notice a small fast part, yet not a few strays. A layer of depth H has the moment H^4 / 80. */
static flow measure_flow(const p2_system *system, p2_vec2 gravity) {
    const p2_columns *now = &system->now;
    double total = 0;
    flow mean = find_means(system, &total);
    double heads = 0;
    double speeds = 0;
    for (int32_t i = 0; i < system->count; i++) {
        double head = gravity.x * (now->x[i] - mean.x) + gravity.y * (now->y[i] - mean.y);
        double vx = now->vx[i] - mean.vx;
        double vy = now->vy[i] - mean.vy;
        heads += weight_of(system, i) * (head * head) * (head * head);
        speeds += weight_of(system, i) * (vx * vx + vy * vy) * (vx * vx + vy * vy);
    }
    mean.squared_speed = larger(sqrt(sqrt(80 * heads / total)), sqrt(speeds / total));
    return mean;
}

/* The greatest speed, relative to the flow, of a wall that may meet it within two frames. */
static double wall_speed(const p2_particles *particles, const p2_system *system, p2_vec2 drift) {
    const p2_surroundings *around = &system->surroundings;
    float time = 2 * (float)p2_world_settings(particles->world)->dt;
    float fastest = 0;
    for (size_t i = 0; i < around->parts.count; i++) {
        p2_body_state body = p2_body_get_state(particles->world, around->parts.items[i].body);
        p2_bounds box = p2_convex_bounds(around->parts.items[i].convex, body.frame);
        p2_vec2 low = p2_sub(body.center, box.low);
        p2_vec2 high = p2_sub(box.high, body.center);
        float turning = fabsf(body.omega) * p2_max(p2_max(low.x, high.x), p2_max(low.y, high.y));
        p2_vec2 velocity = p2_sub(body.velocity, drift);
        p2_bounds later = {p2_add_scaled(box.low, time, velocity),
                           p2_add_scaled(box.high, time, velocity)};
        box = p2_bounds_widen(p2_bounds_union(box, later), system->range + time * turning);
        if (p2_bounds_overlap(box, around->bounds)) {
            fastest = p2_max(fastest, p2_length(velocity) + turning);
        }
    }
    return fastest;
}

/* The squared speed with which an emitter's stream would reach the flow. */
static double stream_speed(const p2_emitter *emitter, const flow *mean, bool has_flow,
                           p2_vec2 gravity) {
    p2_vec2 velocity = emitter->placement.velocity;
    p2_vec2 source = p2_to_world(emitter->placement.frame, emitter->patches.items[0].corner);
    double fall = gravity.x * (mean->x - source.x) + gravity.y * (mean->y - source.y);
    return p2_dot(velocity, velocity) + (has_flow ? larger(fall, 0) : 0);
}

static double squared_flow_speed(const p2_particles *particles, const p2_system *system,
                                 const flow *mean, p2_vec2 gravity) {
    double walls = wall_speed(particles, system, (p2_vec2){(float)mean->vx, (float)mean->vy});
    double most = larger(mean->squared_speed, walls * walls);
    for (size_t i = 0; i < particles->emitters.count; i++) {
        const p2_emitter *emitter = &particles->emitters.items[i];
        if (&particles->systems.items[particles->groups.items[emitter->group].system] == system &&
            emitter->patches.count > 0 && particles->frame >= emitter->from &&
            particles->frame <= emitter->until) {
            most = larger(most, stream_speed(emitter, mean, system->count > 0, gravity));
        }
    }
    return larger(most, p2_length(gravity) * system->range + LEAST_SQUARED_SPEED * system->mass);
}

/* ---- Both together ---- */

static void choose_sound_speed(const p2_particles *particles, p2_system *system, const flow *mean,
                               p2_vec2 gravity) {
    p2_continuum *model = system->continuum;
    double densest = DBL_MIN;
    double lightest = INFINITY;
    double modulus = INVERSE_MACH * INVERSE_MACH * mean->pressure;
    for (size_t i = 0; i < particles->groups.count; i++) {
        const p2_group *group = &particles->groups.items[i];
        if (p2_group_is_in(particles, group, system)) {
            densest = larger(densest, group->substance.density);
            lightest = group->substance.density < lightest ? group->substance.density : lightest;
            modulus = larger(modulus, least_modulus(&group->substance, system->spacing));
        }
    }
    double speed = larger(INVERSE_MACH * sqrt(squared_flow_speed(particles, system, mean, gravity)),
                          sqrt(modulus / densest));
    double dt = p2_world_settings(particles->world)->dt;
    double before = model->sound_speed;
    speed = larger(speed, before / (1 + before * dt / (SOUND_DECAY_SPACINGS * system->spacing)));
    speed = system->def.sound_speed > 0 ? system->def.sound_speed : speed;
    model->sound_speed = (float)speed;
    model->bulk_modulus = (float)(densest * speed * speed);
    model->bulk_viscosity =
        (float)(BULK_VISCOSITY * P2_SMOOTHING * system->spacing * lightest * speed);
    model->settling_rate =
        (float)(speed / (system->spacing * sqrt(system->count + SETTLING_EXTRA_COUNT)));
}

int32_t p2_choose_step_count(p2_particles *particles, p2_system *system, p2_error *error) {
    const p2_settings *settings = p2_world_settings(particles->world);
    p2_vec2 gravity = p2_equivalent_gravity(particles, system,
                                            p2_scale(system->def.gravity_scale, settings->gravity));
    flow mean = measure_flow(system, gravity);
    double drift = sqrt(mean.vx * mean.vx + mean.vy * mean.vy);
    if (!p2_find_nearby_parts(particles->world, system,
                              system->range +
                                  (float)(2 * (settings->max_speed + drift) * settings->dt))) {
        return p2_fail_memory(error);
    }
    choose_sound_speed(particles, system, &mean, gravity);
    /* No particle may go further than the range in a step, however uniform the motion. */
    double rate = 2 * drift / system->range;
    for (size_t i = 0; i < particles->groups.count; i++) {
        const p2_substance *substance = &particles->groups.items[i].substance;
        if (p2_group_is_in(particles, &particles->groups.items[i], system)) {
            rate = larger(rate, combined_rate(acoustic_rate(substance, system->spacing,
                                                            system->continuum->bulk_modulus),
                                              viscous_rate(substance, system->spacing)));
        }
    }
    double steps = ceil(rate * settings->dt);
    if (!(steps <= MOST_STEPS)) {
        return p2_fail(error,
                       "the flow is so fast or so crushed that a frame needs %.3g particle "
                       "steps, and the limit is %d: set a lower sound_speed than %.3g, or use a "
                       "larger spacing or a shorter dt",
                       steps, MOST_STEPS, (double)system->continuum->sound_speed);
    }
    return steps > 1 ? (int32_t)steps : 1;
}
