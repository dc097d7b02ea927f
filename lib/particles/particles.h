/* The particle systems of one world: all that the layers above may use of them.
 *
 * Systems are numbered from 0 in order of creation, and so are particles, across all systems. A
 * group takes the lowest number that is free. An emitter is a group that grows. Callers pass live
 * groups and checked definitions, which are copied. After a failure the particles may only be
 * destroyed. */
#ifndef P2_PARTICLES_PARTICLES_H
#define P2_PARTICLES_PARTICLES_H

#include "model/particles.h"
#include "rigid/world.h"

typedef struct p2_particles p2_particles;

typedef struct p2_particle_options {
    uint64_t seed; /* of the emitters' draws */
    size_t limit;  /* of particles alive at one time; 0: P2_MAX_PARTICLES */
    p2_simd simd;
    p2_pool *pool;       /* borrowed, and may be NULL */
    p2_profile *profile; /* likewise */
} p2_particle_options;

/* The world is borrowed. Returns NULL when memory runs out. With no system, every call is cheap. */
p2_particles *p2_particles_create(p2_world *world, const p2_particle_options *options);
void p2_particles_destroy(p2_particles *particles);

/* Saves all state, or loads it into particles that have just been created and have no system. */
void p2_particles_archive(p2_particles *particles, p2_archive *archive);

/* ---- Building: each returns a number, or P2_NONE with a message ---- */

int32_t p2_particles_add_system(p2_particles *particles, const p2_system_def *def, p2_error *error);
/* NULL past the last system. */
const p2_system_def *p2_particles_system_def(const p2_particles *particles, int32_t system);
/* Create the bodies first: particles inside solid fixtures are left out. A group past the limit is
 * refused before memory is taken. It may come out empty, which deserves a warning. */
int32_t p2_group_create(p2_particles *particles, int32_t system, const p2_group_def *def,
                        p2_error *error);
/* False if it needs very many particle steps, though no more than a group may. */
bool p2_material_is_quick(const p2_particles *particles, int32_t system,
                          const p2_substance *material, p2_error *advice);
/* Its draws depend on the seed, `draw_key` (a hash of its name, say) and nothing else. */
int32_t p2_emitter_create(p2_particles *particles, int32_t system, const p2_emitter_def *def,
                          uint64_t draw_key, p2_error *error);
bool p2_drain_create(p2_particles *particles, int32_t system, const p2_drain_def *def,
                     p2_error *error);

/* ---- Stepping ---- */

/* Takes the step that starts at `frame`, of the particles and of their world: it stands in for
 * p2_world_step. Fails when memory runs out, or a limit is passed. */
bool p2_particles_step(p2_particles *particles, int64_t frame, p2_step_report *report,
                       p2_error *error);
/* The system in which a step failed, for the message to point at. */
int32_t p2_particles_failed_system(const p2_particles *particles);
/* A group whose state the last step left not finite, or P2_NONE. If there is one, the
 * particles must not step again. */
int32_t p2_particles_nonfinite_group(const p2_particles *particles);

/* The sum, over the particle steps of continua since creation or loading, of their particles. */
int64_t p2_particles_updates(const p2_particles *particles);

/* Some particles at the start of a particle step. */
typedef struct p2_particle_batch {
    size_t count;
    double elapsed;         /* since the frame */
    double ahead_of_bodies; /* how much of that the rigid world has yet to step */
    const int64_t *id;
    const int32_t *group;
    const float *x, *y, *vx, *vy;
    float *ax, *ay; /* 0 at first; a field adds to them */
} p2_particle_batch;

typedef void p2_particle_field(void *context, const p2_particle_batch *batch);

/* From now on every particle step asks it for accelerations. NULL ends that. */
void p2_particles_set_field(p2_particles *particles, p2_particle_field *field, void *context);

/* ---- Groups ---- */

/* All zero for an empty group. */
typedef struct p2_group_state {
    int64_t count;
    double x, y, vx, vy; /* means */
    p2_bounds bounds;    /* of the centres */
} p2_group_state;

/* All groups' numbers are below this. */
int32_t p2_particles_group_count(const p2_particles *particles);
/* Removes its particles, and stops it if it is an emitter. */
void p2_group_destroy(p2_particles *particles, int32_t group);
/* The first call after a change measures all groups of the system; further ones cost nothing. */
p2_group_state p2_group_get_state(p2_particles *particles, int32_t group);
/* Shared equally among its particles; the turning part is about their mean position, and changes
 * the velocities as it would a rigid body's. A force lasts one step. */
void p2_group_apply_force(p2_particles *particles, int32_t group, p2_vec2 force, float torque);
void p2_group_apply_impulse(p2_particles *particles, int32_t group, p2_vec2 impulse, float angular);
/* The fraction of the way at which the ray first enters a particle's disc, or 1. Discs that hold
 * its start are passed over, and so is a group whose category is not in `mask`. */
float p2_group_cast_ray(const p2_particles *particles, int32_t group, p2_vec2 from, p2_vec2 to,
                        uint64_t mask);
/* The particles whose discs overlap any of the parts, which are placed by `frame`. */
int64_t p2_group_count_overlaps(const p2_particles *particles, int32_t group,
                                const p2_convex *parts, size_t part_count, p2_transform frame,
                                uint64_t mask);

/* ---- Reading a frame ---- */

/* Columns of `count` rows, in order of id. */
typedef struct p2_particle_frame {
    size_t count;
    const int64_t *id;
    const int32_t *group;
    const float *x, *y, *vx, *vy;
    const uint32_t *color; /* 0xRRGGBBAA */
} p2_particle_frame;

typedef struct p2_particle_totals {
    double kinetic, potential, px, py, angular_momentum; /* of all but wall particles */
    int64_t count;
} p2_particle_totals;

size_t p2_particles_count(const p2_particles *particles);
/* Valid until the next call or change. False when memory ran out. */
bool p2_particles_take_frame(p2_particles *particles, p2_particle_frame *frame);
p2_particle_totals p2_particles_sum(p2_particles *particles);
/* Of every particle's id, group, position, velocity and colour; 0 with no particles. */
uint64_t p2_particles_hash(p2_particles *particles);

/* In Pa. */
typedef struct p2_particle_stress {
    int64_t id;
    float pressure, shear;
} p2_particle_stress;

typedef P2_ARRAY(p2_particle_stress) p2_particle_stress_array;

/* Replaces the array with the continuum particles, in order of id. False when memory ran out. */
bool p2_particles_list_stresses(p2_particles *particles, p2_particle_stress_array *stresses);

/* ---- Forces, and signs of error ---- */

/* The mean force of a group, over the last step, on a fixture or on another group; the one that it
 * is not is P2_NONE. The fixture may have been destroyed since. Fixed particles load their body's
 * first fixture. Two groups have one entry. */
typedef struct p2_particle_load {
    int32_t group, fixture, other_group;
    int64_t fixture_serial;
    double x, y;
} p2_particle_load;

/* Off by default, which saves time. Work is kept whenever the world keeps it. */
void p2_particles_keep_loads(p2_particles *particles, bool wanted);
/* Valid until the next step or edit. */
const p2_particle_load *p2_particles_loads(const p2_particles *particles, size_t *count);

/* Each group is P2_NONE unless a telling share of its system's particles shows the sign. */
typedef struct p2_particle_signs {
    int32_t squeezed_group, limited_group;
    double compression;   /* the mean share of its volume that a squeezed particle has lost */
    double limited_share; /* of the particles, that are at the speed limit */
    float speed_limit;
} p2_particle_signs;

/* Call it just after a step. It looks at every particle. */
p2_particle_signs p2_particles_signs(const p2_particles *particles);

#endif
