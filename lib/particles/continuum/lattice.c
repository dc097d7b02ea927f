/* The lattices of elastic groups: who neighbours whom, and the exchange between nodes and columns.
 * All of it follows from the columns, so none of it is archived. */
#include "particles/chunks.h"
#include "particles/continuum/continuum.h"
#include "particles/store.h"

#include <string.h>

enum {
    BLOCKS_PER_TASK = P2_CHUNK_SIZE / P2_BLOCK_LANES
};

/* The dashpot between neighbours, over the impedance. It damps waves a few spacings long. */
static const float DASHPOT = 0.05F;

/* ---- Building ---- */

typedef struct site {
    int32_t group;
    float y, x; /* whole numbers of spacings */
    int32_t index;
} site;

typedef P2_ARRAY(site) site_array;

static int compare_sites(const void *first, const void *second) {
    const site *a = first;
    const site *b = second;
    if (a->group != b->group) {
        return a->group > b->group ? 1 : -1;
    }
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static const site *find_site(const site_array *sites, const site *own, float x, float y) {
    site wanted = {own->group, own->y + y, own->x + x, 0};
    return bsearch(&wanted, sites->items, sites->count, sizeof wanted, compare_sites);
}

/* The kernel sum over the group's other particles, as they were made. */
static float rest_weight(const p2_system *system, const site_array *sites, const site *own) {
    float sum = 0;
    for (int y = 1 - P2_SUPPORT; y < P2_SUPPORT; y++) {
        for (int x = 1 - P2_SUPPORT; x < P2_SUPPORT; x++) {
            float q = 1 - sqrtf((float)(x * x + y * y)) / P2_SUPPORT;
            sum += q < 1 && find_site(sites, own, (float)x, (float)y) ? P2_WENDLAND(q) : 0;
        }
    }
    return sum * system->continuum->weight_scale;
}

static void link_node(const site_array *sites, int32_t node, p2_node_block *block, int lane) {
    p2_tensor moment = {0};
    for (int k = 0; k < P2_STENCIL; k++) {
        struct p2_stencil_point rest = P2_STENCIL_POINTS[k];
        const site *other = find_site(sites, &sites->items[node], rest.x, rest.y);
        if (other) {
            block->neighbors[k][lane] = (int32_t)(other - sites->items);
            moment.xx += rest.weight * rest.x * rest.x;
            moment.xy += rest.weight * rest.x * rest.y;
            moment.yy += rest.weight * rest.y * rest.y;
        }
    }
    float determinant = moment.xx * moment.yy - moment.xy * moment.xy; /* exact */
    float trace = moment.xx + moment.yy;
    block->dimensions[lane] = (trace > 0) + (determinant > 0);
    if (determinant > 0) {
        moment = (p2_tensor){moment.yy, -moment.xy, moment.xx};
    }
    float scale = determinant > 0 ? 1 / determinant : trace > 0 ? 1 / (trace * trace) : 0;
    block->inverse_xx[lane] = scale * moment.xx;
    block->inverse_xy[lane] = scale * moment.xy;
    block->inverse_yy[lane] = scale * moment.yy;
}

static void set_material(const p2_substance *substance, p2_node_block *block, int lane) {
    float nu = substance->poisson_ratio;
    float mu = substance->youngs_modulus / (2 * (1 + nu));
    block->shear_modulus[lane] = mu;
    block->lambda[lane] = 2 * mu * nu / (1 - 2 * nu);
    block->inverse_density[lane] = 1 / substance->density;
    block->dashpot[lane] = DASHPOT * sqrtf(mu) * sqrtf(substance->density);
}

static bool clear_lattice(p2_lattice *lattice, size_t count) {
    size_t blocks = (count + P2_BLOCK_LANES - 1) / P2_BLOCK_LANES;
    size_t padded = blocks * P2_BLOCK_LANES;
    lattice->runs.count = 0;
    if (!p2_array_resize(&lattice->blocks, blocks) || !p2_array_resize(&lattice->nodes, padded) ||
        !p2_array_resize(&lattice->results, padded)) {
        return false;
    }
    for (size_t i = 0; i < padded; i++) {
        p2_node_block *block = &lattice->blocks.items[i / P2_BLOCK_LANES];
        if (i % P2_BLOCK_LANES == 0) {
            memset(block, 0, sizeof *block);
        }
        lattice->nodes.items[i] = (p2_lattice_node){0};
        for (int k = 0; k < P2_STENCIL; k++) {
            block->neighbors[k][i % P2_BLOCK_LANES] = (int32_t)i;
        }
    }
    return true;
}

static bool build(const p2_particles *particles, p2_system *system, const site_array *sites) {
    p2_lattice *lattice = &system->continuum->lattice;
    if (!clear_lattice(lattice, sites->count)) {
        return false;
    }
    for (int32_t i = 0; i < (int32_t)sites->count; i++) {
        const site *own = &sites->items[i];
        p2_node_block *block = &lattice->blocks.items[i / P2_BLOCK_LANES];
        link_node(sites, i, block, i % P2_BLOCK_LANES);
        set_material(&particles->groups.items[own->group].substance, block, i % P2_BLOCK_LANES);
        system->now.node[own->index] = i;
        system->now.rest_weight[own->index] = rest_weight(system, sites, own);
        if ((i == 0 || own[-1].group != own->group) &&
            !p2_array_push(&lattice->runs, (p2_node_run){own->group, i, i})) {
            return false;
        }
        lattice->runs.items[lattice->runs.count - 1].end++;
    }
    return true;
}

bool p2_lattice_update(const p2_particles *particles, p2_system *system) {
    p2_lattice *lattice = &system->continuum->lattice;
    if (lattice->current) {
        return true;
    }
    const p2_columns *now = &system->now;
    site_array sites = {0};
    bool ok = true;
    for (int32_t i = 0; ok && i < system->count; i++) {
        ok = !(now->flags[i] & P2_ELASTIC) ||
             p2_array_push(&sites, (site){now->group[i], now->rest_y[i], now->rest_x[i], i});
    }
    if (sites.count > 0) {
        qsort(sites.items, sites.count, sizeof(site), compare_sites);
    }
    lattice->current = ok && build(particles, system, &sites);
    p2_array_free(&sites);
    return lattice->current;
}

/* ---- Stepping ---- */

/* A fastened node is put where its body really is: the particle lies where the body was expected,
 * and that lag would feed the lattice's oscillations. */
static void load_nodes(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    const p2_columns *now = &system->now;
    for (int32_t i = chunk->begin; i < chunk->end; i++) {
        if (!(now->flags[i] & P2_ELASTIC)) {
            continue;
        }
        p2_lattice_node *node = &system->continuum->lattice.nodes.items[now->node[i]];
        *node = (p2_lattice_node){now->x[i],     now->y[i],        now->low_x[i],
                                  now->low_y[i], .vx = now->vx[i], .vy = now->vy[i]};
        int32_t stand_in =
            now->flags[i] & P2_PARTICLE_FIXED ? p2_group_at(step, i)->stand_in : P2_NONE;
        if (stand_in != P2_NONE) {
            p2_transform frame = p2_stand_in_at(system, stand_in)->actual;
            p2_vec2 arm = p2_rotate(frame.rotation, system->records.items[now->rank[i]].rest);
            node->low_x = (frame.position.x - node->x) + arm.x;
            node->low_y = (frame.position.y - node->y) + arm.y;
        }
    }
}

typedef struct node_job {
    const p2_system *system;
    p2_node_pass *pass;
} node_job;

static void run_blocks(void *context, size_t index, int worker) {
    (void)worker;
    const node_job *job = context;
    size_t count = job->system->continuum->lattice.blocks.count;
    size_t first = index * BLOCKS_PER_TASK;
    job->pass(job->system, first,
              first + BLOCKS_PER_TASK < count ? first + BLOCKS_PER_TASK : count);
}

/* Slows each node toward the rigid motion that has the group's momentum and angular momentum. */
static void damp_group(const p2_lattice *lattice, p2_node_run run, float rate) {
    const p2_lattice_node *nodes = lattice->nodes.items;
    p2_group_motion mean = {.count = run.end - run.begin, .inertia = DBL_MIN};
    for (int32_t i = run.begin; i < run.end; i++) {
        mean.x += nodes[i].x;
        mean.y += nodes[i].y;
        mean.vx += nodes[i].vx;
        mean.vy += nodes[i].vy;
    }
    mean.x /= mean.count;
    mean.y /= mean.count;
    mean.vx /= mean.count;
    mean.vy /= mean.count;
    double angular_momentum = 0;
    for (int32_t i = run.begin; i < run.end; i++) {
        double x = nodes[i].x - mean.x;
        double y = nodes[i].y - mean.y;
        angular_momentum += x * (nodes[i].vy - mean.vy) - y * (nodes[i].vx - mean.vx);
        mean.inertia += x * x + y * y;
    }
    mean.omega = angular_momentum / mean.inertia;
    for (int32_t i = run.begin; i < run.end; i++) {
        p2_vec2 lag = {(float)(mean.vx - mean.omega * (nodes[i].y - mean.y) - nodes[i].vx),
                       (float)(mean.vy + mean.omega * (nodes[i].x - mean.x) - nodes[i].vy)};
        p2_vec2 *acceleration = &lattice->results.items[i].acceleration;
        *acceleration = p2_add_scaled(*acceleration, rate, lag);
    }
}

void p2_lattice_solve(const p2_substep *step) {
    const p2_lattice *lattice = &step->system->continuum->lattice;
    const p2_elastic_kernels *kernels = P2_BLOCK_KERNELS(step, elastics);
    p2_pool *pool = p2_system_pool(step->particles, step->system);
    size_t tasks = (lattice->blocks.count + BLOCKS_PER_TASK - 1) / BLOCKS_PER_TASK;
    p2_run_pass(step, load_nodes);
    p2_pool_run(pool, tasks, run_blocks, &(node_job){step->system, kernels->find_stresses});
    p2_pool_run(pool, tasks, run_blocks, &(node_job){step->system, kernels->find_forces});
    for (size_t i = 0; i < lattice->runs.count; i++) {
        p2_node_run run = lattice->runs.items[i];
        float damping = step->particles->groups.items[run.group].substance.damping;
        if (damping > 0) {
            damp_group(lattice, run, damping / (1 + step->h * damping));
        }
    }
}

void p2_lattice_accelerate(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    const p2_columns *now = &system->now;
    for (int32_t i = p2_next_flagged(system, chunk, chunk->begin, P2_ELASTIC); i < chunk->end;
         i = p2_next_flagged(system, chunk, i + 1, P2_ELASTIC)) {
        p2_node_result result = system->continuum->lattice.results.items[now->node[i]];
        p2_add_velocity(now, i, step->h, result.acceleration);
        now->mean_pressure[i] = result.pressure;
        now->shear[i] = result.shear;
    }
}
