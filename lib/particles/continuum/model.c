/* The continuum model: the order of the passes in a particle step, and the upkeep of its state. */
#include "base/maths.h"
#include "geometry/convex.h"
#include "particles/continuum/continuum.h"
#include "particles/field.h"
#include "particles/pipeline.h"
#include "particles/store.h"

/* Monaghan's artificial viscosity: the least kinematic viscosity is this * smoothing * c / 8. */
static const float LIQUID_ALPHA = 0.01F;
static const float GRANULAR_ALPHA = 0.1F;
/* The most tension that cohesion or a yield stress bears, in units of itself. */
static const float TENSILE_STRENGTH = 1.5F;
/* The same for surface tension, over the spacing. */
static const float CAPILLARY_STRENGTH = 2;

/* ---- A particle step ---- */

static void advance_stresses(const p2_substep *step, p2_chunk *chunk) {
    P2_KERNELS(step, neighbors)->search(step, chunk);
    P2_BLOCK_KERNELS(step, obstacles)->find_contacts(step, chunk);
    chunk->reactions.count = 0; /* shadows carry them instead */
    if (chunk->fault == P2_CHUNK_FINE) {
        P2_KERNELS(step, shadows)->cast(step, chunk);
        P2_KERNELS(step, stresses)->advance(step, chunk);
    }
}

static void advance_motion(const p2_substep *step, p2_chunk *chunk) {
    P2_KERNELS(step, motions)->accelerate(step, chunk);
    p2_apply_field(step, chunk);
    p2_lattice_accelerate(step, chunk);
    p2_push_off_walls(step, chunk);
    P2_KERNELS(step, motions)->move(step, chunk);
    if (step->system->flags & P2_PARTICLE_FIXED) {
        p2_fasten(step, chunk);
    }
    p2_collide_chunk(step, chunk);
    P2_KERNELS(step, neighbors)->locate(step->system, &step->system->next, chunk);
    p2_mark_drained(step, chunk);
}

static p2_chunk_fault take_step(const p2_substep *step, int32_t iteration) {
    (void)iteration;
    p2_system *system = step->system;
    if (system->flags & P2_ELASTIC) {
        if (!p2_lattice_update(step->particles, system)) {
            return P2_CHUNK_NO_MEMORY;
        }
        p2_lattice_solve(step);
        p2_mark_phase(step, "particle bonds", true);
    }
    system->surroundings.tallest = 0; /* no pass changes a body */
    p2_pipeline passes = {.step = step};
    p2_pipeline_add(&passes, advance_stresses, P2_BORROWS_LISTS, "particle neighbours");
    p2_pipeline_add(&passes, advance_motion, P2_RETURNS_LISTS, "particle forces");
    p2_chunk_fault fault = p2_pipeline_flush(&passes);
    if (fault != P2_CHUNK_FINE) {
        return fault;
    }
    p2_swap_floats(&system->now.pressure, &system->next.pressure);
    p2_swap_floats(&system->now.slope_x, &system->next.slope_x);
    p2_swap_floats(&system->now.slope_y, &system->next.slope_y);
    p2_load_bodies(step);
    return P2_CHUNK_FINE;
}

/* ---- Systems ---- */

static bool open_system(p2_system *system) {
    float spacing = system->def.spacing;
    system->spacing = spacing;
    system->range = P2_SUPPORT * spacing;
    system->mass = spacing * spacing; /* the volume V; a group's `relative_mass` is its density */
    system->continuum = calloc(1, sizeof(p2_continuum));
    if (!system->continuum) {
        return false;
    }
    p2_particle_shadows_scalar.tabulate(system->continuum->flat_shadows, system->range);
    double weight = 0;
    double moment = 0;
    for (int y = 1 - P2_SUPPORT; y < P2_SUPPORT; y++) {
        for (int x = 1 - P2_SUPPORT; x < P2_SUPPORT; x++) {
            double q = 1 - sqrt(x * x + y * y) / P2_SUPPORT;
            weight += P2_WENDLAND(q);
            moment += q * q * q * x * x;
        }
    }
    system->continuum->weight_scale = (float)(1 / weight);
    system->continuum->gradient_scale = (float)(1 / (moment * system->mass));
    return true;
}

static void close_system(p2_system *system) {
    p2_lattice *lattice = &system->continuum->lattice;
    p2_array_free(&lattice->blocks);
    p2_array_free(&lattice->nodes);
    p2_array_free(&lattice->results);
    p2_array_free(&lattice->runs);
    free(system->continuum);
}

static void renumber(p2_system *system, const int32_t *new_rank) {
    bool *current = &system->continuum->lattice.current;
    for (int32_t i = 0; i < system->count && *current; i++) {
        *current = new_rank[system->now.rank[i]] != P2_NONE || !(system->now.flags[i] & P2_ELASTIC);
    }
}

static void archive_system(p2_system *system, p2_archive *archive) {
    P2_ARCHIVE_WORDS(archive, system->continuum->sound_speed);
    p2_system_archive_particles(system, archive);
}

static float compression(const p2_system *system, int32_t index) {
    return system->now.flags[index] & P2_ELASTIC
               ? 0
               : (1 + P2_SETTLING) * system->now.mean_pressure[index] /
                     system->continuum->bulk_modulus;
}

/* ---- Groups ---- */

static bool admit(const p2_particles *particles, p2_group *group, p2_error *error) {
    const p2_system *system = p2_system_of(particles, group);
    const p2_substance *substance = &group->substance;
    bool granular = substance->type == P2_GRANULAR;
    /* Flow that keeps its volume slips on the planes of greatest shear, whose normal stress is the
     * pressure p. Coulomb's law there gives the yield circle the radius p tan(angle); with
     * p sin(angle), a heap stands only at atan(sin(angle)). A radius above p would bear tension. */
    p2_rotation slope = p2_rotation_of(granular ? substance->friction_angle : 0);
    float friction = slope.sine < slope.cosine ? slope.sine / slope.cosine : 1;
    float strength = substance->cohesion + substance->yield_stress;
    /* The yield cone ends at a tension of strength / friction. */
    float tension = strength / p2_max(friction, 1 / TENSILE_STRENGTH);
    group->law = (p2_material_law){
        .density = substance->density,
        .viscosity = substance->viscosity,
        .least_viscosity = substance->density / 8 * (granular ? GRANULAR_ALPHA : LIQUID_ALPHA),
        .most_tension =
            tension + CAPILLARY_STRENGTH * substance->surface_tension / (float)system->spacing,
        .friction = friction,
        .strength = strength};
    group->relative_mass = substance->density;
    group->flags |= (granular || substance->type == P2_PASTE ? P2_PLASTIC : 0U) |
                    (substance->type == P2_ELASTIC_SOLID ? P2_ELASTIC : 0U) |
                    (substance->surface_tension > 0 ? P2_CAPILLARY : 0U);
    return p2_check_step_count(particles, system, substance, error);
}

/* Fastens the new particles that lie in the definition's `fixed` shape. */
static bool fasten(p2_particles *particles, p2_group *group, const p2_group_def *def,
                   p2_error *error) {
    p2_system *system = p2_system_of(particles, group);
    const p2_point_array *points = &particles->new_points;
    p2_transform frame = P2_IDENTITY;
    group->fixed_body = def->fixed_body;
    if (group->fixed_body != P2_NONE) {
        p2_body_state body = p2_body_get_state(particles->world, group->fixed_body);
        group->fixed_body_serial = body.serial;
        frame = body.frame;
    }
    p2_convex_array parts = {0};
    bool ok = p2_shape_split(&def->fixed, &parts) || p2_fail_memory(error);
    bool any = false;
    for (size_t i = 0; ok && i < points->count; i++) {
        int32_t index = system->count - (int32_t)(points->count - i);
        for (size_t k = 0; k < parts.count; k++) {
            if (p2_convex_point_gap(&parts.items[k], points->items[i]).distance <= 0) {
                any = true;
                system->now.flags[index] |= P2_PARTICLE_FIXED;
                system->records.items[index].rest =
                    p2_to_local(frame, p2_position_at(system, index));
            }
        }
    }
    p2_array_free(&parts);
    return ok && (any || p2_fail(error, "the shape of 'fixed' holds none of the group's particles; "
                                        "it lies in the group's frame"));
}

static bool adopt(p2_particles *particles, p2_group *group, const p2_group_def *def,
                  p2_error *error) {
    p2_system *system = p2_system_of(particles, group);
    const p2_point_array *points = &particles->new_points;
    const p2_columns *now = &system->now;
    const int32_t first = system->count - (int32_t)points->count;
    for (int32_t i = first; i < system->count; i++) {
        for (int column = P2_COLUMN(low_x); column < system->model->column_count; column++) {
            if (p2_column_in_use(system, column)) {
                ((float *)now->all[column])[i] = 0;
            }
        }
        now->kernel_sum[i] = 1;
        if (group->flags & P2_CAPILLARY) {
            now->tension[i] = group->substance.surface_tension;
        }
        if (group->flags & P2_ELASTIC) {
            p2_vec2 rest = p2_sub(points->items[i - first], points->items[0]);
            now->rest_x[i] = (float)floor(rest.x / system->spacing + 0.5);
            now->rest_y[i] = (float)floor(rest.y / system->spacing + 0.5);
            system->continuum->lattice.current = false;
        }
    }
    return !def || def->fixed.vertex_count == 0 || fasten(particles, group, def, error);
}

const p2_particle_model p2_continuum_model = {
    .column_count = P2_COLUMN_COUNT,
    .column_users = {[P2_COLUMN(flags)] = UINT32_MAX,
                     [P2_COLUMN(stress_xx)] = P2_PLASTIC,
                     [P2_COLUMN(stress_xy)] = P2_PLASTIC,
                     [P2_COLUMN(tension)] = P2_CAPILLARY,
                     [P2_COLUMN(rest_x)] = P2_ELASTIC,
                     [P2_COLUMN(rest_y)] = P2_ELASTIC,
                     [P2_COLUMN(rest_weight)] = P2_ELASTIC,
                     [P2_COLUMN(node)] = P2_ELASTIC},
    .interleaved = true,
    .open = open_system,
    .close = close_system,
    .admit = admit,
    .adopt = adopt,
    .renumber = renumber,
    .archive = archive_system,
    .count_steps = p2_choose_step_count,
    .advance = take_step,
    .compression = compression,
    .most_compression = 0.03F};
