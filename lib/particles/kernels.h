/* The passes that are written over lanes, and compiled once for each SIMD level. Each changes only
 * its own chunk, so chunks may run in any order. */
#ifndef P2_PARTICLES_KERNELS_H
#define P2_PARTICLES_KERNELS_H

#include "particles/state.h"

typedef struct p2_neighbor_kernels {
    /* Finds each particle's cell, before sorting, and notices positions that are not finite. */
    void (*locate)(const p2_system *system, const p2_columns *positions, p2_chunk *chunk);
    /* Lists neighbours, and sums the weights and surface directions that they give. */
    p2_chunk_pass *search;
} p2_neighbor_kernels;

typedef struct p2_depth_kernels {
    /* Of all solid groups at once, on one thread. Every chunk must hold its neighbour lists. */
    void (*measure)(p2_system *system);
} p2_depth_kernels;

typedef struct p2_force_kernels {
    /* From the weights. */
    p2_chunk_pass *find_pressure;
    /* One sweep, into `next`. */
    p2_chunk_pass *relax_static_pressure;
    p2_chunk_pass *add_static_pressure;
    /* All between viscosity and pressure: velocities and colours go from `now` to `next`. */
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

typedef struct p2_obstacle_kernels {
    /* Lists the chunk's approaches, by obstacle and then by particle, without their weights. */
    p2_chunk_pass *find_approaches;
} p2_obstacle_kernels;

P2_SIMD_DECLARE(p2_neighbor_kernels, p2_particle_neighbors);
P2_SIMD_DECLARE(p2_depth_kernels, p2_particle_depths);
P2_SIMD_DECLARE(p2_force_kernels, p2_particle_forces);
P2_SIMD_DECLARE(p2_bond_kernels, p2_particle_bonds);
P2_SIMD_DECLARE(p2_obstacle_kernels, p2_particle_obstacles);

#define P2_KERNELS(step, name) P2_SIMD_SELECT(p2_particle_##name, (step)->particles->options.simd)

#endif
