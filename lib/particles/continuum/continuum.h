/* What the files of the continuum model share. It is weakly compressible SPH (smoothed particle
 * hydrodynamics) with Wendland's C2 kernel; docs/particles.md has its equations.
 *
 * Every particle has the same volume V. For a neighbour at the offset d, V times the kernel's
 * gradient is F d, where F is a multiple of (1 - |d| / range)^3. */
#ifndef P2_PARTICLES_CONTINUUM_CONTINUUM_H
#define P2_PARTICLES_CONTINUUM_CONTINUUM_H

#include "particles/passes.h"
#include "particles/surroundings.h"

/* In spacings. The range is twice the smoothing length. */
#define P2_SMOOTHING 1.5F
#define P2_SUPPORT 3
/* The shear modulus of granular matter and paste before they yield, over density * c^2. */
#define P2_SHEAR_MODULUS 0.4F

/* The share of a lasting pressure that relaxes, as in a standard linear solid. It damps the slow
 * sound waves that a sudden load starts, which viscosity hardly reaches. */
#define P2_SETTLING 0.25F
/* A pair's viscous force is this / spacing^2 times viscosity F (dv . d) d: 16 over the kernel's
 * fourth moment, the integral of F |d|^4. */
#define P2_VISCOUS_SCALE 3.2F

/* A continuum reuses the bits of LiquidFun's flags. A liquid is neither plastic nor elastic. */
enum {
    P2_PLASTIC = P2_PARTICLE_POWDER,
    P2_ELASTIC = P2_PARTICLE_ELASTIC,
    P2_CAPILLARY = P2_PARTICLE_TENSILE
};

/* ---- Elastic solids: nodes of a square lattice, which sorting does not move ---- */

enum {
    P2_STENCIL = 8
};

/* The offsets to a node's neighbours, in spacings, and their weights. */
static const struct p2_stencil_point {
    float x, y, weight;
} P2_STENCIL_POINTS[P2_STENCIL] = {{-1, -1, 0.25F}, {0, -1, 1},     {1, -1, 0.25F}, {-1, 0, 1},
                                   {1, 0, 1},       {-1, 1, 0.25F}, {0, 1, 1},      {1, 1, 0.25F}};

/* What does not change of a node, one a lane. */
typedef struct p2_node_block {
    int32_t neighbors[P2_STENCIL][P2_BLOCK_LANES]; /* the node itself where there is none */
    /* The pseudo-inverse of the stencil's second moment, and its rank. */
    float inverse_xx[P2_BLOCK_LANES], inverse_xy[P2_BLOCK_LANES], inverse_yy[P2_BLOCK_LANES];
    int32_t dimensions[P2_BLOCK_LANES];
    float shear_modulus[P2_BLOCK_LANES], lambda[P2_BLOCK_LANES]; /* Lame's constants */
    float inverse_density[P2_BLOCK_LANES], dashpot[P2_BLOCK_LANES];
} p2_node_block;

/* Kernels gather each row of four floats at once. */
typedef struct p2_lattice_node {
    float x, y, low_x, low_y;
    float vx, vy, unused[2];
    /* Maps a rest offset to this end's share of a force. */
    float pull_xx, pull_xy, pull_yx, pull_yy;
} p2_lattice_node;

typedef struct p2_node_result {
    p2_vec2 acceleration;
    float pressure, shear;
} p2_node_result;

/* The nodes of one group. */
typedef struct p2_node_run {
    int32_t group, begin, end;
} p2_node_run;

typedef struct p2_lattice {
    bool current;
    P2_ARRAY(p2_node_block) blocks;
    P2_ARRAY(p2_lattice_node) nodes;
    P2_ARRAY(p2_node_result) results;
    P2_ARRAY(p2_node_run) runs;
} p2_lattice;

/* ---- A system ---- */

enum {
    P2_FLAT_STEPS = 128 /* in a range, of the table of flat shadows */
};

/* The p2_shadow of a flat wall. Its moment is `across` along the normal, `along` on the tangent. */
typedef struct p2_flat_shadow {
    float volume, gradient, across, along, normal_drag, tangent_drag, hessian;
} p2_flat_shadow;

typedef struct p2_continuum {
    /* F and V W over their polynomials, such that a full lattice has exact sums. */
    float gradient_scale, weight_scale;
    float sound_speed; /* in the densest material; 0 before the first step */
    float bulk_modulus, bulk_viscosity;
    float settling_rate; /* at which `mean_pressure` follows the pressure, in 1/s */
    p2_lattice lattice;
    p2_flat_shadow flat_shadows[P2_FLAT_STEPS + 1]; /* by distance, from 0 to the range */
} p2_continuum;

/* Wendland's C2 kernel, from q = 1 - r / range. */
#define P2_WENDLAND(q) ((q) * (q) * (q) * (q) * (5 - 4 * (q)))

static inline float p2_tensor_along(p2_tensor tensor, p2_vec2 unit) {
    return tensor.xx * unit.x * unit.x + 2 * tensor.xy * unit.x * unit.y +
           tensor.yy * unit.y * unit.y;
}

static inline const p2_stand_in *p2_stand_in_of(const p2_system *system, const p2_shadow *shadow) {
    return p2_stand_in_at(system, shadow->stand_in);
}

/* From the body's centre of mass to the particle. */
static inline p2_vec2 p2_shadow_arm(const p2_system *system, const p2_shadow *shadow) {
    return p2_sub(p2_position_at(system, shadow->particle), p2_stand_in_of(system, shadow)->center);
}

/* The body's velocity there, less the particle's. */
static inline p2_vec2 p2_shadow_slip(const p2_system *system, const p2_shadow *shadow) {
    return p2_sub(
        p2_stand_in_velocity_at(p2_stand_in_of(system, shadow), p2_shadow_arm(system, shadow)),
        p2_velocity_in(&system->now, shadow->particle));
}

/* time_step.c. Checking fails if the material alone would need an absurd number of steps. */
bool p2_check_step_count(const p2_particles *particles, const p2_system *system,
                         const p2_substance *substance, p2_error *error);
int32_t p2_choose_step_count(p2_particles *particles, p2_system *system, p2_error *error);

/* lattice.c. Updating numbers the nodes if they have changed, and is false without memory. */
bool p2_lattice_update(const p2_particles *particles, p2_system *system);
void p2_lattice_solve(const p2_substep *step);
p2_chunk_pass p2_lattice_accelerate;

/* walls.c. The passes change velocities in `now`, and fastening also positions in `next`. */
p2_chunk_pass p2_push_off_walls, p2_fasten;

/* reactions.c. It also changes the velocities, in `now`, of particles that touch light bodies. */
void p2_load_bodies(const p2_substep *step);

typedef struct p2_shadow_kernels {
    void (*tabulate)(p2_flat_shadow *table, float range);
    /* From the contacts: lists the shadows, and puts the pairs across a wall out of range. */
    p2_chunk_pass *cast;
} p2_shadow_kernels;

typedef struct p2_stress_kernels {
    /* Replaces squared distances with F / gradient_scale, and advances the stresses. Velocities are
     * copied to `next`, and the pressure and its gradient go there. */
    p2_chunk_pass *advance;
} p2_stress_kernels;

typedef struct p2_motion_kernels {
    /* The forces between particles, and gravity: velocities come back from `next` to `now`. */
    p2_chunk_pass *accelerate;
    p2_chunk_pass *move;
} p2_motion_kernels;

typedef void p2_node_pass(const p2_system *system, size_t first_block, size_t end_block);

typedef struct p2_elastic_kernels {
    p2_node_pass *find_stresses, *find_forces;
} p2_elastic_kernels;

P2_SIMD_DECLARE(p2_shadow_kernels, p2_particle_shadows);
P2_SIMD_DECLARE(p2_stress_kernels, p2_particle_stresses);
P2_SIMD_DECLARE(p2_motion_kernels, p2_particle_motions);
P2_SIMD_DECLARE(p2_elastic_kernels, p2_particle_elastics);

#endif
