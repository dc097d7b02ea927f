/* Greedy graph colouring of triangles and springs. Bonds of one colour share no particle, so lanes
 * and threads only divide the work. They act on nodes, copies that sorting does not move. */
#include "particles/cells.h"
#include "particles/chunks.h"
#include "particles/liquidfun/liquidfun.h"
#include "particles/store.h"

#include <string.h>

enum {
    MASKED_COLORS = 64,
    BLOCKS_PER_TASK = 64,
    /* Node 0 belongs to no particle, and fills the lanes that hold no bond. */
    IDLE_NODE = 0
};

/* A bond at this strength reaches its rest shape in one step. More would overshoot and blow up. */
static const float STIFFEST[] = {[P2_BOND_TRIANGLE] = 1, [P2_BOND_SPRING] = 0.5F};

/* ---- Colouring ---- */

/* The colours that a node has: a bit for each of the first, and the count of further ones. */
typedef struct node_colors {
    uint64_t used;
    int32_t further;
} node_colors;

typedef struct palette {
    P2_ARRAY(node_colors) nodes;
    p2_int_array bond_colors;
    p2_int_array cursors; /* by colour: first its size, then its next free lane among all blocks */
} palette;

static int32_t pick_color(node_colors *nodes, const int32_t *node_of, const p2_bond *bond) {
    uint64_t used = 0;
    int32_t further = 0;
    for (int corner = 0; corner < 3; corner++) {
        used |= nodes[node_of[bond->ranks[corner]]].used;
        further = p2_greater(further, nodes[node_of[bond->ranks[corner]]].further);
    }
    for (int corner = 0; corner < 3; corner++) {
        node_colors *node = &nodes[node_of[bond->ranks[corner]]];
        node->used |= ~used & (used + 1); /* the lowest bit that is clear, if any */
        node->further = ~used ? node->further : further + 1;
    }
    return ~used ? __builtin_ctzll(~used) : MASKED_COLORS + further;
}

static bool color_bonds(palette *colors, const p2_system *system, const p2_bond_array *bonds) {
    if (!p2_array_resize(&colors->nodes, system->liquidfun->coloring.nodes.count) ||
        !p2_array_resize(&colors->bond_colors, bonds->count)) {
        return false;
    }
    for (size_t i = 0; i < colors->nodes.count; i++) {
        colors->nodes.items[i] = (node_colors){0, 0};
    }
    colors->cursors.count = 0;
    for (size_t i = 0; i < bonds->count; i++) {
        int32_t color = pick_color(colors->nodes.items, system->derived.node, &bonds->items[i]);
        if ((size_t)color == colors->cursors.count && !p2_array_push(&colors->cursors, 0)) {
            return false;
        }
        colors->bond_colors.items[i] = color;
        colors->cursors.items[color]++;
    }
    return true;
}

static bool add_blocks(p2_bond_coloring *coloring, p2_int_array *cursors) {
    for (size_t color = 0; color < cursors->count; color++) {
        size_t first = coloring->blocks.count;
        size_t count = ((size_t)cursors->items[color] + P2_BLOCK_LANES - 1) / P2_BLOCK_LANES;
        if (first + count > INT32_MAX / P2_BLOCK_LANES ||
            !p2_array_resize(&coloring->blocks, first + count) ||
            !p2_array_push(&coloring->color_ends, (int32_t)(first + count))) {
            return false;
        }
        memset(&coloring->blocks.items[first + count - 1], 0, sizeof(p2_bond_block));
        cursors->items[color] = (int32_t)first * P2_BLOCK_LANES;
    }
    return true;
}

static void write_lane(const p2_system *system, p2_bond_kind kind, const p2_bond *bond,
                       int32_t position) {
    p2_bond_block *block = &system->liquidfun->coloring.blocks.items[position / P2_BLOCK_LANES];
    int32_t lane = position % P2_BLOCK_LANES;
    for (int corner = 0; corner < 3; corner++) {
        block->nodes[corner][lane] = system->derived.node[bond->ranks[corner]];
    }
    for (int edge = 0; edge < 2; edge++) {
        block->rest_x[edge][lane] = bond->rest[edge].x;
        block->rest_y[edge][lane] = bond->rest[edge].y;
    }
    float strength = system->def.elastic_strength;
    if (kind == P2_BOND_SPRING) {
        block->rest_x[0][lane] = p2_length(bond->rest[0]);
        strength = system->def.spring_strength;
    }
    block->strength[lane] = p2_min(strength * bond->strength, STIFFEST[kind]);
}

static bool color_kind(p2_system *system, p2_bond_kind kind, palette *colors) {
    const p2_bond_array *bonds = &system->liquidfun->bonds[kind];
    if (!color_bonds(colors, system, bonds) ||
        !add_blocks(&system->liquidfun->coloring, &colors->cursors)) {
        return false;
    }
    for (size_t i = 0; i < bonds->count; i++) {
        write_lane(system, kind, &bonds->items[i],
                   colors->cursors.items[colors->bond_colors.items[i]]++);
    }
    return true;
}

static bool number_nodes(p2_system *system) {
    int32_t *node_of = system->derived.node;
    memset(node_of, 0, (size_t)system->count * sizeof *node_of);
    int32_t count = IDLE_NODE + 1;
    for (int kind = P2_BOND_TRIANGLE; kind <= P2_BOND_SPRING; kind++) {
        for (size_t i = 0; i < system->liquidfun->bonds[kind].count; i++) {
            for (int corner = 0; corner < 3; corner++) {
                int32_t *node = &node_of[system->liquidfun->bonds[kind].items[i].ranks[corner]];
                *node = *node == IDLE_NODE ? count++ : *node;
            }
        }
    }
    if (!p2_array_resize(&system->liquidfun->coloring.nodes, (size_t)count)) {
        return false;
    }
    system->liquidfun->coloring.nodes.items[IDLE_NODE] = (p2_bond_node){{0, 0}, {0, 0}};
    return true;
}

bool p2_coloring_update(p2_system *system) {
    p2_bond_coloring *coloring = &system->liquidfun->coloring;
    if (coloring->current || !p2_has_elastic_bonds(system)) {
        return true;
    }
    palette colors = {0};
    coloring->blocks.count = coloring->color_ends.count = 0;
    bool ok = number_nodes(system) && color_kind(system, P2_BOND_TRIANGLE, &colors);
    coloring->triangle_colors = coloring->color_ends.count;
    coloring->current = ok && color_kind(system, P2_BOND_SPRING, &colors);
    p2_array_free(&colors.nodes);
    p2_array_free(&colors.bond_colors);
    p2_array_free(&colors.cursors);
    return coloring->current;
}

/* ---- Solving ---- */

/* The node of the particle at an index, or NULL. */
static p2_bond_node *node_at(const p2_system *system, int32_t index) {
    int32_t node = system->derived.node[system->now.rank[index]];
    return node == IDLE_NODE ? NULL : &system->liquidfun->coloring.nodes.items[node];
}

void p2_coloring_load(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (int32_t i = p2_next_flagged(system, chunk, chunk->begin, P2_PARTICLE_BONDABLE);
         i < chunk->end; i = p2_next_flagged(system, chunk, i + 1, P2_PARTICLE_BONDABLE)) {
        p2_bond_node *node = node_at(system, i);
        if (node) {
            bool fixed = system->now.flags[i] & P2_PARTICLE_WALL;
            *node = (p2_bond_node){p2_position_at(system, i),
                                   fixed ? (p2_vec2){0, 0} : p2_velocity_in(&system->now, i)};
        }
    }
}

void p2_coloring_store(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (int32_t i = p2_next_flagged(system, chunk, chunk->begin, P2_PARTICLE_BONDABLE);
         i < chunk->end; i = p2_next_flagged(system, chunk, i + 1, P2_PARTICLE_BONDABLE)) {
        const p2_bond_node *node = node_at(system, i);
        if (node) {
            p2_set_velocity(&system->now, i, node->velocity);
        }
    }
}

typedef struct color_job {
    const p2_substep *step;
    p2_bond_solver *solve;
    const p2_bond_block *blocks;
    size_t count;
} color_job;

static void solve_blocks(void *context, size_t index, int worker) {
    (void)worker;
    const color_job *job = context;
    size_t first = index * BLOCKS_PER_TASK;
    size_t left = job->count - first;
    job->solve(job->step, job->blocks + first, left < BLOCKS_PER_TASK ? left : BLOCKS_PER_TASK);
}

void p2_coloring_solve(const p2_substep *step) {
    const p2_bond_coloring *coloring = &step->system->liquidfun->coloring;
    const p2_bond_kernels *kernels = P2_BLOCK_KERNELS(step, bonds);
    size_t first = 0;
    for (size_t color = 0; color < coloring->color_ends.count; color++) {
        size_t end = (size_t)coloring->color_ends.items[color];
        color_job job = {step,
                         color < coloring->triangle_colors ? kernels->solve_triangles
                                                           : kernels->solve_springs,
                         coloring->blocks.items + first, end - first};
        p2_pool_run(p2_system_pool(step->particles, step->system),
                    (job.count + BLOCKS_PER_TASK - 1) / BLOCKS_PER_TASK, solve_blocks, &job);
        first = end;
    }
}
