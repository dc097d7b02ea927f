/* What the files of LiquidFun's model share. docs/liquidfun.md has its equations. */
#ifndef P2_PARTICLES_LIQUIDFUN_LIQUIDFUN_H
#define P2_PARTICLES_LIQUIDFUN_LIQUIDFUN_H

#include "particles/passes.h"

/* The spacing of a liquid at rest, in diameters. */
#define P2_REST_SPACING 0.75F
/* Distances are stored as no less than this many diameters; a pair so near has no direction. */
#define P2_COINCIDENT_DISTANCE 1e-5F
/* The most that damping, viscosity or mixing moves each of a pair toward the other in a particle
 * step, as a share of their difference. At this share the two become equal. */
#define P2_MOST_SHARE 0.5F

enum {
    /* Only a particle with one of these flags can be part of a bond. */
    P2_PARTICLE_BONDABLE = P2_PARTICLE_SPRING | P2_PARTICLE_ELASTIC | P2_PARTICLE_BARRIER |
                           P2_PARTICLE_WALL | P2_PARTICLE_RIGID | P2_PARTICLE_REACTIVE
};

typedef enum p2_bond_kind {
    P2_BOND_TRIANGLE,
    P2_BOND_SPRING,
    P2_BOND_BARRIER,
    P2_BOND_KINDS
} p2_bond_kind;

typedef struct p2_bond {
    int32_t ranks[3]; /* a pair repeats its second */
    float strength;
    p2_vec2 rest[2]; /* from the first corner to the others */
} p2_bond;

typedef P2_ARRAY(p2_bond) p2_bond_array;

/* Bonds that share no particle, one a lane. A spring's rest length is in rest_x[0]. */
typedef struct p2_bond_block {
    int32_t nodes[3][P2_BLOCK_LANES];
    float strength[P2_BLOCK_LANES];
    float rest_x[2][P2_BLOCK_LANES], rest_y[2][P2_BLOCK_LANES];
} p2_bond_block;

typedef struct p2_bond_node {
    p2_vec2 position, velocity;
} p2_bond_node;

/* Triangles and springs in colours: runs of blocks that share no particle. */
typedef struct p2_bond_coloring {
    bool current;
    P2_ARRAY(p2_bond_node) nodes;
    P2_ARRAY(p2_bond_block) blocks;
    p2_int_array color_ends;
    size_t triangle_colors; /* the first so many colours; the rest are springs */
} p2_bond_coloring;

enum {
    P2_MAX_REACTIVE_BONDS = 7
};

/* The ranks that a particle has bonded with by reacting. */
typedef struct p2_bonded_ranks {
    int32_t count;
    int32_t ranks[P2_MAX_REACTIVE_BONDS];
} p2_bonded_ranks;

typedef struct p2_liquidfun {
    bool depths_current; /* whether the `depth` column holds for the particles as they are */
    p2_bond_array bonds[P2_BOND_KINDS];
    p2_bond_coloring coloring;
    P2_ARRAY(p2_bonded_ranks) bonded; /* by rank, while reactive particles look for partners */
} p2_liquidfun;

/* Pressures are stored as the change of velocity that they cause: p h / (rho D). */
static inline float p2_pressure_per_weight(const p2_substep *step) {
    return step->system->def.pressure_strength * step->critical_speed;
}

static inline bool p2_has_elastic_bonds(const p2_system *system) {
    const p2_bond_array *bonds = system->liquidfun->bonds;
    return bonds[P2_BOND_TRIANGLE].count + bonds[P2_BOND_SPRING].count > 0;
}

/* bonds.c. The last `count` particles are a new group; reactions need a sorted system. */
bool p2_bond_new_group(p2_system *system, const p2_group *group, int32_t count, p2_error *error);
bool p2_bond_reactive(const p2_substep *step);

/* coloring.c. Updating colours the bonds if they have changed, and is false without memory. */
bool p2_coloring_update(p2_system *system);
p2_chunk_pass p2_coloring_load, p2_coloring_store;
void p2_coloring_solve(const p2_substep *step);

/* coupling.c. Pressure acts on the velocities in `next`, and damping on those in `now`. */
p2_chunk_pass p2_couple_weights, p2_couple_pressure, p2_couple_damping;

/* barriers.c and rigid_groups.c. Both correct velocities in `now` and positions in `next`. */
void p2_enforce_barriers(const p2_substep *step);
void p2_move_rigid_groups(const p2_substep *step);

typedef struct p2_weight_kernels {
    /* Turns squared distances into distances, and sums weights and surface directions. */
    p2_chunk_pass *weigh;
    /* The depths in all solid groups at once, on one thread. Every chunk must hold its lists. */
    void (*measure_depths)(p2_system *system);
} p2_weight_kernels;

typedef struct p2_force_kernels {
    /* From the weights. */
    p2_chunk_pass *find_pressure;
    /* One sweep, into `next`. */
    p2_chunk_pass *relax_static_pressure;
    p2_chunk_pass *add_static_pressure;
    /* Every force but damping and bonds: velocities and colours go from `now` to `next`. */
    p2_chunk_pass *accelerate;
    /* Velocities come back from `next` to `now`. */
    p2_chunk_pass *damp;
    /* Limits speeds, stops walls, and puts in `next` the positions that free motion gives. */
    p2_chunk_pass *advance;
} p2_force_kernels;

typedef void p2_bond_solver(const p2_substep *step, const p2_bond_block *blocks, size_t count);

typedef struct p2_bond_kernels {
    p2_bond_solver *solve_triangles, *solve_springs;
} p2_bond_kernels;

P2_SIMD_DECLARE(p2_weight_kernels, p2_particle_weights);
P2_SIMD_DECLARE(p2_force_kernels, p2_particle_forces);
P2_SIMD_DECLARE(p2_bond_kernels, p2_particle_bonds);

#endif
