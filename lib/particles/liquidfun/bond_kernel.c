/* Elastic triangles, by shape matching, and springs. Both conserve linear and angular momentum. */
#include "particles/diagonals.h"
#include "particles/liquidfun/liquidfun.h"

/* Keeps a division finite in a collapsed bond, and in a lane that holds none. */
static const float TINY = 1e-30F;

typedef struct corner {
    p2_vectors position, velocity;
} corner;

P2_INLINE corner load_corner(const p2_bond_node *nodes, const int32_t *numbers) {
    p2_quads fields = p2_gather(nodes, sizeof *nodes, numbers);
    return (corner){{fields.x, fields.y}, {fields.z, fields.w}};
}

P2_INLINE void store_corner(p2_bond_node *nodes, const int32_t *numbers, corner before,
                            p2_vectors change) {
    p2_vectors velocity = p2_vectors_add(before.velocity, change);
    p2_scatter(nodes, sizeof *nodes, numbers,
               (p2_quads){before.position.x, before.position.y, velocity.x, velocity.y});
}

/* The vector from a to b, now and after `h`. */
P2_INLINE p2_vectors edge(corner a, corner b) {
    return p2_vectors_sub(b.position, a.position);
}

P2_INLINE p2_vectors predicted_edge(corner a, corner b, p2_floats h) {
    return p2_vectors_add_scaled(edge(a, b), h, p2_vectors_sub(b.velocity, a.velocity));
}

/* Three corners about their mean. */
typedef struct triangle {
    p2_vectors corners[3];
} triangle;

P2_INLINE triangle centered(p2_vectors to_second, p2_vectors to_third) {
    p2_vectors first = p2_vectors_scale(p2_splat(-1.0F / 3), p2_vectors_add(to_second, to_third));
    return (triangle){{first, p2_vectors_add(first, to_second), p2_vectors_add(first, to_third)}};
}

/* The offsets from the predicted corners to those of the rest triangle, turned to fit them best. */
P2_INLINE triangle offsets_to_rest(triangle rest, triangle predicted, float unit_area) {
    p2_vectors turn = {{0}, {0}};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        turn.x += p2_vectors_dot(rest.corners[i], predicted.corners[i]);
        turn.y += p2_vectors_cross(rest.corners[i], predicted.corners[i]);
    }
    turn = p2_vectors_scale(p2_splat(1 / unit_area), turn);
    turn = p2_vectors_scale(1 / p2_lanes_sqrt(p2_vectors_dot(turn, turn) + TINY), turn);
    triangle offsets;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        p2_vectors at_rest = rest.corners[i];
        p2_vectors fitted = {turn.x * at_rest.x - turn.y * at_rest.y,
                             turn.y * at_rest.x + turn.x * at_rest.y};
        offsets.corners[i] = p2_vectors_sub(fitted, predicted.corners[i]);
    }
    return offsets;
}

/* The fit has no torque about the predicted corners, but acts at the present ones. */
P2_INLINE triangle without_torque(triangle offsets, triangle present) {
    p2_floats torque = {0};
    p2_floats inertia = p2_splat(TINY);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        torque += p2_vectors_cross(present.corners[i], offsets.corners[i]);
        inertia += p2_vectors_dot(present.corners[i], present.corners[i]);
    }
    p2_floats spin = torque / inertia;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        offsets.corners[i].x += spin * present.corners[i].y;
        offsets.corners[i].y -= spin * present.corners[i].x;
    }
    return offsets;
}

static void solve_triangles(const p2_substep *step, const p2_bond_block *blocks, size_t count) {
    const p2_system *system = step->system;
    p2_bond_node *nodes = system->liquidfun->coloring.nodes.items;
    const p2_floats h = p2_splat(step->h);
    for (const p2_bond_block *block = blocks; block < blocks + count; block++) {
        for (int lane = 0; lane < P2_BLOCK_LANES; lane += P2_LANES) {
            corner a = load_corner(nodes, block->nodes[0] + lane);
            corner b = load_corner(nodes, block->nodes[1] + lane);
            corner c = load_corner(nodes, block->nodes[2] + lane);
            triangle rest = centered(p2_load_vectors(block->rest_x[0], block->rest_y[0], lane),
                                     p2_load_vectors(block->rest_x[1], block->rest_y[1], lane));
            triangle predicted = centered(predicted_edge(a, b, h), predicted_edge(a, c, h));
            triangle offsets =
                without_torque(offsets_to_rest(rest, predicted, system->range * system->range),
                               centered(edge(a, b), edge(a, c)));
            p2_floats rate = p2_load(block->strength + lane) / h;
            p2_vectors on_b = p2_vectors_scale(rate, offsets.corners[1]);
            p2_vectors on_c = p2_vectors_scale(rate, offsets.corners[2]);
            p2_vectors on_a = p2_vectors_scale(p2_splat(-1), p2_vectors_add(on_b, on_c));
            store_corner(nodes, block->nodes[0] + lane, a, on_a);
            store_corner(nodes, block->nodes[1] + lane, b, on_b);
            store_corner(nodes, block->nodes[2] + lane, c, on_c);
        }
    }
}

static void solve_springs(const p2_substep *step, const p2_bond_block *blocks, size_t count) {
    p2_bond_node *nodes = step->system->liquidfun->coloring.nodes.items;
    const p2_floats h = p2_splat(step->h);
    for (const p2_bond_block *block = blocks; block < blocks + count; block++) {
        for (int lane = 0; lane < P2_BLOCK_LANES; lane += P2_LANES) {
            corner a = load_corner(nodes, block->nodes[0] + lane);
            corner b = load_corner(nodes, block->nodes[1] + lane);
            p2_vectors present = edge(a, b);
            p2_vectors predicted = predicted_edge(a, b, h);
            p2_floats shortfall = p2_load(block->rest_x[0] + lane) -
                                  p2_lanes_sqrt(p2_vectors_dot(predicted, predicted));
            p2_floats push = p2_load(block->strength + lane) * shortfall /
                             (h * p2_lanes_sqrt(p2_vectors_dot(present, present) + TINY));
            store_corner(nodes, block->nodes[0] + lane, a, p2_vectors_scale(-push, present));
            store_corner(nodes, block->nodes[1] + lane, b, p2_vectors_scale(push, present));
        }
    }
}

const p2_bond_kernels P2_LANES_NAME(p2_particle_bonds) = {solve_triangles, solve_springs};
