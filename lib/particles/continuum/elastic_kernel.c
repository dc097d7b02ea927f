/* Elastic solids, by total-Lagrangian SPH on each group's lattice. Each node fits a deformation
 * gradient F to its neighbours. Its energy is that of corotated linear elasticity, plus a penalty
 * on the misfit (hourglass control, after Ganzenmueller), and the forces are that energy's
 * gradient, so they keep linear and angular momentum. */
#include "particles/continuum/continuum.h"
#include "particles/diagonals.h"

/* The penalty's stiffness, in shear moduli. */
static const float HOURGLASS = 0.25F;
/* Keeps a division finite in a collapsed node, and in a lane that holds none. */
static const float TINY = 1e-20F;
/* The least det F that a reported stress is divided by. */
static const float LEAST_VOLUME_RATIO = 0.1F;

typedef struct matrices {
    p2_floats xx, xy, yx, yy;
} matrices;

#define GATHER(nodes, field, numbers) p2_gather(&(nodes)->field, sizeof *(nodes), numbers)

/* From a node to its neighbour, in spacings. Each quad is x, y, low_x and low_y. */
P2_INLINE p2_vectors offset_to(p2_quads own, p2_quads other, float inverse_spacing) {
    return (p2_vectors){((other.x - own.x) + (other.z - own.z)) * inverse_spacing,
                        ((other.y - own.y) + (other.w - own.w)) * inverse_spacing};
}

P2_INLINE matrices times_inverse(matrices m, const p2_node_block *block, int lane) {
    p2_floats xx = p2_load(block->inverse_xx + lane);
    p2_floats xy = p2_load(block->inverse_xy + lane);
    p2_floats yy = p2_load(block->inverse_yy + lane);
    return (matrices){m.xx * xx + m.xy * xy, m.xx * xy + m.xy * yy, m.yx * xx + m.yy * xy,
                      m.yx * xy + m.yy * yy};
}

P2_INLINE matrices fit_deformation(const p2_system *system, const p2_node_block *block, int lane,
                                   size_t first) {
    const p2_lattice_node *nodes = system->continuum->lattice.nodes.items;
    const p2_quads own = p2_load_quads(&nodes[first].x, sizeof *nodes);
    const float inverse_spacing = (float)(1 / system->spacing);
    matrices sum = {{0}, {0}, {0}, {0}};
#pragma GCC unroll 8
    for (int k = 0; k < P2_STENCIL; k++) {
        const struct p2_stencil_point rest = P2_STENCIL_POINTS[k];
        p2_vectors d =
            offset_to(own, GATHER(nodes, x, block->neighbors[k] + lane), inverse_spacing);
        sum.xx += rest.weight * rest.x * d.x;
        sum.xy += rest.weight * rest.y * d.x;
        sum.yx += rest.weight * rest.x * d.y;
        sum.yy += rest.weight * rest.y * d.y;
    }
    matrices f = times_inverse(sum, block, lane);
    /* Neighbours in one line say nothing of the direction across it, which keeps its length. */
    p2_floats length = p2_lanes_sqrt(f.xx * f.xx + f.xy * f.xy + f.yx * f.yx + f.yy * f.yy + TINY);
    p2_floats across = p2_keep(p2_load_ints(block->dimensions + lane) == 1, 1 / length);
    return (matrices){f.xx + across * f.yy, f.xy - across * f.yx, f.yx - across * f.xy,
                      f.yy + across * f.xx};
}

/* The first Piola-Kirchhoff stress, 2 mu (F - R) + lambda (tr(R' F) - 2) R, where R is the rotation
 * of F's polar decomposition. */
P2_INLINE matrices piola_stress(matrices f, p2_floats mu, p2_floats lambda) {
    p2_vectors turn = {f.xx + f.yy, f.yx - f.xy};
    p2_floats trace = p2_lanes_sqrt(p2_vectors_dot(turn, turn) + TINY);
    turn = p2_vectors_scale((lambda * (trace - 2) - 2 * mu) / trace, turn);
    return (matrices){2 * mu * f.xx + turn.x, 2 * mu * f.xy - turn.y, 2 * mu * f.yx + turn.y,
                      2 * mu * f.yy + turn.x};
}

/* The pressure and the greatest shear of P F' / det F, in their places in a p2_node_result. */
P2_INLINE p2_quads cauchy_stress(matrices p, matrices f) {
    p2_floats scale = 0.5F / p2_lanes_max(f.xx * f.yy - f.xy * f.yx, p2_splat(LEAST_VOLUME_RATIO));
    p2_floats xx = p.xx * f.xx + p.xy * f.xy;
    p2_floats yy = p.yx * f.yx + p.yy * f.yy;
    p2_floats twice_xy = 2 * (p.xx * f.yx + p.xy * f.yy);
    return (p2_quads){.z = -scale * (xx + yy),
                      .w = scale * p2_lanes_sqrt((xx - yy) * (xx - yy) + twice_xy * twice_xy)};
}

static void find_stresses(const p2_system *system, size_t first_block, size_t end_block) {
    const p2_lattice *lattice = &system->continuum->lattice;
    for (size_t i = first_block * P2_BLOCK_LANES; i < end_block * P2_BLOCK_LANES; i += P2_LANES) {
        const p2_node_block *block = &lattice->blocks.items[i / P2_BLOCK_LANES];
        int lane = (int)(i % P2_BLOCK_LANES);
        p2_floats mu = p2_load(block->shear_modulus + lane);
        matrices f = fit_deformation(system, block, lane, i);
        matrices p = piola_stress(f, mu, p2_load(block->lambda + lane));
        matrices pull = times_inverse(p, block, lane);
        p2_floats penalty = 2 * HOURGLASS * mu;
        p2_store_quads(&lattice->nodes.items[i].pull_xx, sizeof(p2_lattice_node),
                       (p2_quads){pull.xx - penalty * f.xx, pull.xy - penalty * f.xy,
                                  pull.yx - penalty * f.yx, pull.yy - penalty * f.yy});
        p2_store_quads(&lattice->results.items[i], sizeof(p2_node_result), cauchy_stress(p, f));
    }
}

P2_INLINE p2_vectors sum_forces(const p2_system *system, const p2_node_block *block, int lane,
                                size_t first) {
    const p2_lattice_node *nodes = system->continuum->lattice.nodes.items;
    const p2_quads own = p2_load_quads(&nodes[first].x, sizeof *nodes);
    const p2_quads velocity = p2_load_quads(&nodes[first].vx, sizeof *nodes);
    const p2_quads pull = p2_load_quads(&nodes[first].pull_xx, sizeof *nodes);
    const p2_floats penalty = 4 * HOURGLASS * p2_load(block->shear_modulus + lane);
    const p2_floats dashpot = p2_load(block->dashpot + lane);
    const float inverse_spacing = (float)(1 / system->spacing);
    p2_vectors sum = {{0}, {0}};
    for (int k = 0; k < P2_STENCIL; k++) {
        const struct p2_stencil_point rest = P2_STENCIL_POINTS[k];
        const int32_t *others = block->neighbors[k] + lane;
        p2_vectors d = offset_to(own, GATHER(nodes, x, others), inverse_spacing);
        p2_quads other_velocity = GATHER(nodes, vx, others);
        p2_quads other = GATHER(nodes, pull_xx, others);
        p2_floats separating =
            (other_velocity.x - velocity.x) * d.x + (other_velocity.y - velocity.y) * d.y;
        p2_vectors force = {(pull.x + other.x) * rest.x + (pull.y + other.y) * rest.y,
                            (pull.z + other.z) * rest.x + (pull.w + other.w) * rest.y};
        force = p2_vectors_add_scaled(
            force, penalty + dashpot * separating / (p2_vectors_dot(d, d) + TINY), d);
        p2_ints present = p2_load_ints(others) != p2_lane_numbers() + (int32_t)first;
        sum = p2_vectors_add_scaled(sum, p2_keep(present, p2_splat(rest.weight)), force);
    }
    return p2_vectors_scale(p2_load(block->inverse_density + lane) * inverse_spacing, sum);
}

static void find_forces(const p2_system *system, size_t first_block, size_t end_block) {
    const p2_lattice *lattice = &system->continuum->lattice;
    for (size_t i = first_block * P2_BLOCK_LANES; i < end_block * P2_BLOCK_LANES; i += P2_LANES) {
        p2_vectors acceleration = sum_forces(system, &lattice->blocks.items[i / P2_BLOCK_LANES],
                                             (int)(i % P2_BLOCK_LANES), i);
        p2_quads result = p2_load_quads(&lattice->results.items[i], sizeof(p2_node_result));
        p2_store_quads(&lattice->results.items[i], sizeof(p2_node_result),
                       (p2_quads){acceleration.x, acceleration.y, result.z, result.w});
    }
}

const p2_elastic_kernels P2_LANES_NAME(p2_particle_elastics) = {find_stresses, find_forces};
