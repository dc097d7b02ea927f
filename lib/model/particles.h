/* Plain definitions of particle systems, groups, emitters and drains, shared by scenes and the
 * engine. Whoever holds a definition owns its vertices and points. */
#ifndef P2_MODEL_PARTICLES_H
#define P2_MODEL_PARTICLES_H

#include "geometry/shape.h"

#include <stdint.h>

enum {
    P2_MAX_PARTICLES = 20000000 /* alive at one time, before `--limit-scale` */
};

/* Bits of p2_group_def.flags. */
typedef enum p2_particle_flag {
    P2_PARTICLE_WATER = 0,
    P2_PARTICLE_WALL = 1 << 0,
    P2_PARTICLE_SPRING = 1 << 1,
    P2_PARTICLE_ELASTIC = 1 << 2,
    P2_PARTICLE_VISCOUS = 1 << 3,
    P2_PARTICLE_POWDER = 1 << 4,
    P2_PARTICLE_TENSILE = 1 << 5,
    P2_PARTICLE_COLOR_MIXING = 1 << 6,
    P2_PARTICLE_BARRIER = 1 << 7,
    P2_PARTICLE_STATIC_PRESSURE = 1 << 8,
    P2_PARTICLE_REACTIVE = 1 << 9,
    P2_PARTICLE_REPULSIVE = 1 << 10
} p2_particle_flag;

/* `radius` and `density` are positive; counts and strengths are not negative. */
typedef struct p2_system_def {
    float radius, density, gravity_scale;
    int32_t iterations; /* 0: automatic */
    int32_t max_count;  /* 0: none */
    bool destroy_by_age, strict_contact_check;
    float pressure_strength, damping_strength, elastic_strength, spring_strength, viscous_strength;
    float surface_tension_pressure_strength, surface_tension_normal_strength;
    float repulsive_strength, powder_strength, ejection_strength;
    float static_pressure_strength, static_pressure_relaxation;
    int32_t static_pressure_iterations;
    float color_mixing_strength;
} p2_system_def;

typedef struct p2_group_def {
    /* Both are in the group's frame. With points, the shape is not used. */
    p2_shape shape; /* normalised */
    p2_vec2 *points;
    size_t point_count;
    p2_vec2 position;
    float angle;
    p2_vec2 linear_velocity; /* at `position` */
    float angular_velocity;
    uint32_t color; /* 0xRRGGBBAA */
    float lifetime; /* seconds; 0 or infinity: for ever */
    float strength;
    float stride; /* 0: three quarters of a diameter */
    uint64_t category, mask;
    bool solid, rigid;
    uint32_t flags;
} p2_group_def;

typedef struct p2_emitter_def {
    p2_group_def group;
    double rate;         /* particles a second */
    int64_t from, until; /* the frames at which its first and last steps start */
} p2_emitter_def;

typedef struct p2_drain_def {
    p2_shape shape; /* normalised; not a segment or a chain, which hold nothing */
    p2_vec2 position;
} p2_drain_def;

static inline p2_system_def p2_default_system(void) {
    return (p2_system_def){.density = 1,
                           .gravity_scale = 1,
                           .destroy_by_age = true,
                           .pressure_strength = 0.05F,
                           .damping_strength = 1,
                           .elastic_strength = 0.25F,
                           .spring_strength = 0.25F,
                           .viscous_strength = 0.25F,
                           .surface_tension_pressure_strength = 0.2F,
                           .surface_tension_normal_strength = 0.2F,
                           .repulsive_strength = 1,
                           .powder_strength = 0.5F,
                           .ejection_strength = 0.5F,
                           .static_pressure_strength = 0.2F,
                           .static_pressure_relaxation = 0.2F,
                           .static_pressure_iterations = 8,
                           .color_mixing_strength = 0.5F};
}

static inline p2_group_def p2_default_group(void) {
    return (p2_group_def){.color = 0x3d8bd9ffU, .strength = 1, .category = 1, .mask = UINT64_MAX};
}

static inline p2_emitter_def p2_default_emitter(void) {
    return (p2_emitter_def){.group = p2_default_group(), .until = INT64_MAX};
}

#endif
