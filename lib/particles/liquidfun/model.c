/* LiquidFun's model: the order of the passes in a particle step, and the upkeep of its state. */
#include "particles/chunks.h"
#include "particles/field.h"
#include "particles/liquidfun/liquidfun.h"
#include "particles/pipeline.h"
#include "particles/store.h"

enum {
    MAX_AUTOMATIC_ITERATIONS = 8,
    /* The flags whose work looks particles up by rank in every particle step. */
    INDEX_USERS = P2_PARTICLE_RIGID | P2_PARTICLE_BARRIER | P2_PARTICLE_REACTIVE
};

static const char FORCES[] = "particle forces";
static const char MOTION[] = "particle motion";
static const char GROUPS[] = "particle groups";

/* `iterations: auto` keeps g h^2 below this many radii. */
static const double FALL_PER_STEP = 0.01;

static int32_t count_steps(p2_particles *particles, p2_system *system, p2_error *error) {
    (void)error;
    const p2_settings *settings = p2_world_settings(particles->world);
    p2_vec2 gravity = p2_equivalent_gravity(particles, system, settings->gravity);
    double wanted =
        ceil(sqrt(p2_length(gravity) / (FALL_PER_STEP * system->def.radius)) * settings->dt);
    wanted = wanted < MAX_AUTOMATIC_ITERATIONS ? wanted : MAX_AUTOMATIC_ITERATIONS;
    return system->def.iterations > 0 ? system->def.iterations : wanted > 1 ? (int32_t)wanted : 1;
}

/* ---- The passes: each is what a chunk can do without waiting for the others ---- */

static void weigh(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    P2_KERNELS(step, neighbors)->search(step, chunk);
    if (chunk->fault != P2_CHUNK_FINE) {
        return;
    }
    P2_KERNELS(step, weights)->weigh(step, chunk);
    p2_couple_weights(step, chunk);
    P2_KERNELS(step, forces)->find_pressure(step, chunk);
    if (system->flags & INDEX_USERS) {
        p2_note_indices(step, chunk);
    }
}

static void accelerate(const p2_substep *step, p2_chunk *chunk) {
    P2_KERNELS(step, forces)->accelerate(step, chunk);
    p2_couple_pressure(step, chunk);
}

static void damp(const p2_substep *step, p2_chunk *chunk) {
    P2_KERNELS(step, forces)->damp(step, chunk);
    p2_couple_damping(step, chunk);
    if (p2_has_elastic_bonds(step->system)) {
        p2_coloring_load(step, chunk);
    }
}

static void advance(const p2_substep *step, p2_chunk *chunk) {
    if (p2_has_elastic_bonds(step->system)) {
        p2_coloring_store(step, chunk);
    }
    P2_KERNELS(step, forces)->advance(step, chunk);
}

static void collide(const p2_substep *step, p2_chunk *chunk) {
    p2_collide_chunk(step, chunk);
    P2_KERNELS(step, neighbors)->locate(step->system, &step->system->next, chunk);
    p2_mark_drained(step, chunk);
}

static void advance_and_collide(const p2_substep *step, p2_chunk *chunk) {
    advance(step, chunk);
    collide(step, chunk);
}

static void damp_and_move(const p2_substep *step, p2_chunk *chunk) {
    damp(step, chunk);
    advance_and_collide(step, chunk);
}

/* ---- The phases ---- */

/* What needs all neighbours to be known before any force can act. */
static p2_chunk_fault prepare_forces(const p2_substep *step, p2_pipeline *passes,
                                     int32_t iteration) {
    p2_system *system = step->system;
    bool measures = (system->flags & P2_PARTICLE_SOLID) && !system->liquidfun->depths_current;
    bool reacts = (system->flags & P2_PARTICLE_REACTIVE) && iteration == 0;
    bool relaxes = system->flags & P2_PARTICLE_STATIC_PRESSURE;
    p2_chunk_fault fault =
        measures || reacts || relaxes ? p2_pipeline_flush(passes) : P2_CHUNK_FINE;
    if (fault != P2_CHUNK_FINE) {
        return fault;
    }
    if (relaxes) {
        for (int32_t i = 0; i < system->def.static_pressure_iterations; i++) {
            p2_run_pass(step, P2_KERNELS(step, forces)->relax_static_pressure);
            p2_swap_floats(&system->now.static_pressure, &system->next.static_pressure);
        }
        p2_run_pass(step, P2_KERNELS(step, forces)->add_static_pressure);
        p2_mark_phase(step, FORCES, true);
    }
    if (measures) {
        P2_KERNELS(step, weights)->measure_depths(system);
        system->liquidfun->depths_current = true;
    }
    bool ok = (!reacts || p2_bond_reactive(step)) && p2_coloring_update(system);
    p2_mark_phase(step, GROUPS, false);
    return ok ? P2_CHUNK_FINE : P2_CHUNK_NO_MEMORY;
}

/* Passes are joined unless bonds, barriers or unyielding groups must act between them. */
static p2_chunk_fault move(const p2_substep *step, p2_pipeline *passes) {
    p2_system *system = step->system;
    bool constrained = system->flags & (P2_PARTICLE_UNYIELDING | P2_PARTICLE_BARRIER);
    bool elastic = p2_has_elastic_bonds(system);
    p2_pipeline_add(passes, accelerate, P2_KEEPS_LISTS, FORCES);
    p2_pipeline_add(passes, constrained || elastic ? damp : damp_and_move, P2_RETURNS_LISTS,
                    MOTION);
    p2_chunk_fault fault = p2_pipeline_flush(passes);
    system->indices_known = system->flags & INDEX_USERS;
    if (fault != P2_CHUNK_FINE || !(constrained || elastic)) {
        return fault;
    }
    if (elastic) {
        p2_coloring_solve(step);
        p2_mark_phase(step, "particle bonds", true);
    }
    if (constrained) {
        p2_run_pass(step, advance);
        p2_mark_phase(step, MOTION, true);
        p2_enforce_barriers(step);
        p2_move_rigid_groups(step);
        p2_mark_phase(step, GROUPS, false);
    }
    p2_run_pass(step, constrained ? collide : advance_and_collide);
    p2_mark_phase(step, MOTION, true);
    return p2_system_fault(system);
}

static p2_chunk_fault take_step(const p2_substep *step, int32_t iteration) {
    p2_system *system = step->system;
    if (system->field_changes.count > 0) {
        p2_run_pass(step, p2_apply_field);
    }
    p2_pipeline passes = {.step = step};
    p2_pipeline_add(&passes, weigh, P2_BORROWS_LISTS, "particle neighbours");
    p2_chunk_fault fault = prepare_forces(step, &passes, iteration);
    fault = fault == P2_CHUNK_FINE ? move(step, &passes) : fault;
    if (system->flags & P2_PARTICLE_COLOR_MIXING) {
        int32_t *mixed = system->next.color;
        system->next.color = system->now.color;
        system->now.color = mixed;
    }
    return fault;
}

/* ---- State ---- */

static bool open_system(p2_system *system) {
    float spacing = P2_REST_SPACING * 2 * system->def.radius;
    system->range = 2 * system->def.radius;
    system->spacing = (double)P2_REST_SPACING * system->range;
    system->mass = system->def.density * spacing * spacing;
    system->liquidfun = calloc(1, sizeof(p2_liquidfun));
    return system->liquidfun;
}

static void close_system(p2_system *system) {
    p2_liquidfun *state = system->liquidfun;
    for (int kind = 0; kind < P2_BOND_KINDS; kind++) {
        p2_array_free(&state->bonds[kind]);
    }
    p2_array_free(&state->coloring.nodes);
    p2_array_free(&state->coloring.blocks);
    p2_array_free(&state->coloring.color_ends);
    p2_array_free(&state->bonded);
    free(state);
}

static bool adopt(p2_particles *particles, p2_group *group, const p2_group_def *def,
                  p2_error *error) {
    p2_system *system = p2_system_of(particles, group);
    const int32_t count = (int32_t)particles->new_points.count;
    const p2_columns *now = &system->now;
    for (int32_t i = system->count - count; i < system->count; i++) {
        if (system->flags) {
            now->color[i] = group->flags & P2_PARTICLE_COLOR_MIXING ? (int32_t)group->color : 0;
            now->static_pressure[i] = now->depth[i] = 0;
        }
        double x = now->x[i] - group->pose.x;
        double y = now->y[i] - group->pose.y;
        system->records.items[i].rest =
            (p2_vec2){(float)(group->pose.cosine * x + group->pose.sine * y),
                      (float)(group->pose.cosine * y - group->pose.sine * x)};
    }
    system->liquidfun->coloring.current = false;
    system->liquidfun->depths_current &= !(group->flags & P2_PARTICLE_SOLID);
    return !def || p2_bond_new_group(system, group, count, error);
}

static void renumber_bonds(p2_bond_array *bonds, const int32_t *new_rank) {
    size_t kept = 0;
    for (size_t i = 0; i < bonds->count; i++) {
        p2_bond bond = bonds->items[i];
        bool whole = true;
        for (int corner = 0; corner < 3; corner++) {
            bond.ranks[corner] = new_rank[bond.ranks[corner]];
            whole &= bond.ranks[corner] != P2_NONE;
        }
        if (whole) {
            bonds->items[kept++] = bond;
        }
    }
    bonds->count = kept;
}

static void renumber(p2_system *system, const int32_t *new_rank) {
    p2_liquidfun *state = system->liquidfun;
    for (int32_t i = 0; i < system->count && state->depths_current; i++) {
        state->depths_current =
            new_rank[system->now.rank[i]] != P2_NONE || !(system->now.flags[i] & P2_PARTICLE_SOLID);
    }
    for (int kind = 0; kind < P2_BOND_KINDS; kind++) {
        renumber_bonds(&state->bonds[kind], new_rank);
    }
    state->coloring.current = false;
}

static void archive_system(p2_system *system, p2_archive *archive) {
    p2_liquidfun *state = system->liquidfun;
    p2_archive_bool(archive, &state->depths_current);
    p2_system_archive_particles(system, archive);
    for (p2_bond_array *bonds = state->bonds; bonds < state->bonds + P2_BOND_KINDS; bonds++) {
        size_t count = p2_archive_count(archive, bonds->count, sizeof(p2_bond));
        p2_archive_require(archive, p2_array_resize(bonds, count));
        for (size_t i = 0; i < bonds->count; i++) {
            P2_ARCHIVE_WORDS(archive, bonds->items[i]);
            for (int corner = 0; corner < 3; corner++) {
                p2_archive_require(archive, (uint32_t)bonds->items[i].ranks[corner] <
                                                (uint32_t)system->count);
            }
        }
    }
}

/* The weight is 1 at the rest spacing, and about 3 at half its volume. */
static float compression(const p2_system *system, int32_t index) {
    float excess = p2_max(system->derived.weight[index] - 1, 0);
    return system->now.flags[index] & P2_PARTICLE_BONDABLE ? 0 : excess / (excess + 2);
}

const p2_particle_model p2_liquidfun_model = {
    .column_count = P2_COLUMN(depth) + 1,
    .column_users = {[P2_COLUMN(flags)] = UINT32_MAX,
                     [P2_COLUMN(color)] = P2_PARTICLE_COLOR_MIXING,
                     [P2_COLUMN(static_pressure)] = P2_PARTICLE_STATIC_PRESSURE,
                     [P2_COLUMN(depth)] = P2_PARTICLE_SOLID},
    .open = open_system,
    .close = close_system,
    .adopt = adopt,
    .renumber = renumber,
    .archive = archive_system,
    .count_steps = count_steps,
    .advance = take_step,
    .compression = compression,
    .most_compression = 0.5F};
