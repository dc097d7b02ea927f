/* The first pass over the pairs: the rate of strain, and from it the pressure and the deviatoric
 * stress. The pressure diffuses as in delta-SPH (Antuono and others, 2010). */
#include "particles/continuum/continuum.h"
#include "particles/diagonals.h"

/* The diffusivity of a liquid's pressure, over smoothing length * c. */
static const float DIFFUSION = 0.1F;
/* Two particles of an elastic group touch only if they were made this many spacings apart. */
static const float SELF_CONTACT = 4.5F;
/* The most that damping adds to the pressure of an elastic contact, in units of that pressure. */
static const float MOST_CONTACT_DAMPING = 4;
/* With a lesser determinant of their second moment, neighbours are too few to give a gradient. */
static const float LEAST_MOMENT = 0.05F;
/* At a flat surface, the kernel sum lacks about this many spacings times its gradient. */
static const float SURFACE_DEFICIT = 0.7F;
/* The most compression that the kernel sum may impose; more would scatter a crowded emitter. */
static const float MOST_CROWDING = 0.015F;
/* How fast the pressure follows the kernel sum: per unit of shear strain, and per passage of sound
 * over a smoothing length and squared error of the sum. */
static const float REINITIALISING_BY_SHEAR = 1;
static const float REINITIALISING_BY_ERROR = 10;
/* A liquid or paste bears this much tension for each unit of shear stress; a stretched thread
 * needs 1. */
static const float TENSION_PER_SHEAR = 1.5F;
/* The surface energy of a particle is SURFACE_ENERGY * tension * V * (sqrt(g^2 + n^2) - n), where g
 * is the gradient of the colour function, and n is SURFACE_NOISE / spacing. The first is fitted to
 * the period of drops of 10 to 30 spacings in radius; a perfect lattice would need 2.7. */
static const float SURFACE_ENERGY = 2.6F;
static const float SURFACE_NOISE = 0.1F;
/* Pressures below this share of the bulk modulus become zero before they can become denormal. */
static const float LEAST_PRESSURE = 1e-14F;

/* ---- Sums over shadows ---- */

typedef struct wall_sums {
    float volume[P2_CHUNK_SIZE], gradient_x[P2_CHUNK_SIZE], gradient_y[P2_CHUNK_SIZE];
    float overlap[P2_CHUNK_SIZE]; /* of the particle's cell with the nearest wall, in spacings */
    /* Symmetric tensors: the rate of strain and the second moment along the normals, and the
     * second moment along the walls. */
    float strain[3][P2_CHUNK_SIZE], across[3][P2_CHUNK_SIZE], along[3][P2_CHUNK_SIZE];
} wall_sums;

P2_INLINE void add_dyad(float tensor[3][P2_CHUNK_SIZE], int32_t index, float size, p2_vec2 unit) {
    tensor[0][index] += size * unit.x * unit.x;
    tensor[1][index] += size * unit.x * unit.y;
    tensor[2][index] += size * unit.y * unit.y;
}

/* A shadow moves as the particle's mirror image, at twice the wall's relative velocity. */
static void sum_shadows(const p2_system *system, const p2_chunk *chunk, wall_sums *walls) {
    const float inverse_spacing = (float)(1 / system->spacing);
    memset(walls, 0, sizeof *walls);
    for (size_t k = 0; k < chunk->shadows.count; k++) {
        const p2_shadow *shadow = &chunk->shadows.items[k];
        int32_t i = shadow->particle - chunk->begin;
        p2_vec2 slip = p2_shadow_slip(system, shadow);
        p2_vec2 tangent = p2_left(shadow->normal);
        walls->volume[i] += shadow->volume;
        walls->overlap[i] =
            p2_max(walls->overlap[i], 0.5F - p2_max(shadow->distance, 0) * inverse_spacing);
        walls->gradient_x[i] += shadow->gradient.x;
        walls->gradient_y[i] += shadow->gradient.y;
        add_dyad(walls->strain, i, 2 * p2_dot(slip, shadow->gradient), shadow->normal);
        add_dyad(walls->across, i, p2_tensor_along(shadow->moment, shadow->normal), shadow->normal);
        add_dyad(walls->along, i, p2_tensor_along(shadow->moment, tangent), tangent);
    }
}

/* ---- Sums over neighbours ---- */

typedef struct tensors {
    p2_floats xx, xy, yy;
} tensors;

typedef struct pair_sums {
    p2_floats weight;                     /* V W */
    p2_vectors gradient;                  /* F d */
    tensors moment;                       /* F d d */
    p2_vectors of_vx, of_vy, of_pressure; /* F d times the difference */
    p2_floats diffusion;
} pair_sums;

P2_INLINE tensors load_tensors(const float tensor[3][P2_CHUNK_SIZE], ptrdiff_t index) {
    return (tensors){p2_load(tensor[0] + index), p2_load(tensor[1] + index),
                     p2_load(tensor[2] + index)};
}

P2_INLINE p2_vectors apply(tensors tensor, p2_vectors v) {
    return (p2_vectors){tensor.xx * v.x + tensor.xy * v.y, tensor.xy * v.x + tensor.yy * v.y};
}

/* The renormalisation of Randles and Libersky, which makes the gradient of a linear field exact. */
P2_INLINE tensors invert(tensors moment) {
    p2_floats scale =
        1 / p2_lanes_max(moment.xx * moment.yy - moment.xy * moment.xy, p2_splat(LEAST_MOMENT));
    return (tensors){scale * moment.yy, -scale * moment.xy, scale * moment.xx};
}

/* Within an elastic group the lattice carries the stress, so near pairs are put out of range. */
static void drop_lattice_pairs(const p2_columns *now, const p2_block *block) {
    const p2_vectors own = p2_load_vectors(now->rest_x, now->rest_y, block->first);
    const p2_ints group = p2_load_ints(now->group + block->first);
    const p2_ints elastic = p2_has_flag(p2_load_ints(now->flags + block->first), P2_ELASTIC);
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_vectors apart = p2_from_partner(own, now->rest_x, now->rest_y, partner);
        p2_ints inner = elastic & (group == p2_load_ints(now->group + partner)) &
                        (p2_vectors_dot(apart, apart) < SELF_CONTACT * SELF_CONTACT);
        p2_store(block->distances + k * P2_LANES,
                 p2_select(inner, p2_splat(INFINITY), p2_distances(block, k)));
    }
}

/* What diffuses is the difference of pressure less its linear part, so still water stays still.
 * One loop would have more sums than there are registers. */
P2_INLINE pair_sums sum_unscaled(const p2_system *system, const p2_block *block, bool has_solids) {
    const p2_columns now = system->now;
    const p2_vectors own = p2_load_vectors(now.x, now.y, block->first);
    const p2_vectors velocity = p2_load_vectors(now.vx, now.vy, block->first);
    const p2_vectors own_slope = p2_load_vectors(now.slope_x, now.slope_y, block->first);
    const p2_floats pressure = p2_load(now.pressure + block->first);
    const float inverse_range = 1 / system->range;
    pair_sums sums = {0};
    p2_floats of_solids = {0};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        p2_floats u = p2_lanes_sqrt(p2_distances(block, k)) * inverse_range;
        p2_floats q = p2_lanes_max(1 - u, p2_splat(0));
        p2_floats factor = q * q * q;
        p2_store(block->distances + k * P2_LANES, factor);
        sums.weight += factor * q * (5 - 4 * q);
    }
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_floats factor = p2_distances(block, k);
        p2_vectors d = p2_vectors_sub(p2_load_vectors(now.x, now.y, partner), own);
        p2_vectors pull = p2_vectors_scale(factor, d);
        sums.gradient = p2_vectors_add(sums.gradient, pull);
        sums.moment.xx += pull.x * d.x;
        sums.moment.xy += pull.x * d.y;
        sums.moment.yy += pull.y * d.y;
        p2_floats rise = p2_load(now.pressure + partner) - pressure;
        sums.of_pressure = p2_vectors_add_scaled(sums.of_pressure, rise, pull);
        p2_floats flux = 2 * factor * rise -
                         p2_vectors_dot(p2_load_vectors(now.slope_x, now.slope_y, partner), pull);
        sums.diffusion += flux;
        if (has_solids) {
            of_solids +=
                p2_keep(p2_has_flag(p2_load_ints(now.flags + partner), P2_PLASTIC | P2_ELASTIC),
                        flux - p2_vectors_dot(own_slope, pull));
        }
    }
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_vectors pull = p2_vectors_scale(
            p2_distances(block, k), p2_vectors_sub(p2_load_vectors(now.x, now.y, partner), own));
        sums.of_vx =
            p2_vectors_add_scaled(sums.of_vx, p2_load(now.vx + partner) - velocity.x, pull);
        sums.of_vy =
            p2_vectors_add_scaled(sums.of_vy, p2_load(now.vy + partner) - velocity.y, pull);
    }
    sums.diffusion -= p2_vectors_dot(own_slope, sums.gradient) + of_solids;
    return sums;
}

P2_INLINE pair_sums sum_pairs(const p2_system *system, const p2_block *block) {
    if (block->flags & P2_ELASTIC) {
        drop_lattice_pairs(&system->now, block);
    }
    pair_sums sums = block->flags & (P2_PLASTIC | P2_ELASTIC) ? sum_unscaled(system, block, true)
                                                              : sum_unscaled(system, block, false);
    const p2_floats scale = p2_splat(system->continuum->gradient_scale);
    return (pair_sums){(sums.weight + 1) * system->continuum->weight_scale,
                       p2_vectors_scale(scale, sums.gradient),
                       {scale * sums.moment.xx, scale * sums.moment.xy, scale * sums.moment.yy},
                       p2_vectors_scale(scale, sums.of_vx),
                       p2_vectors_scale(scale, sums.of_vy),
                       p2_vectors_scale(scale, sums.of_pressure),
                       scale * sums.diffusion};
}

/* The derivative of the surface energy by the colour function's gradient. A shadow counts as the
 * liquid, so wetting a wall costs nothing, and walls are met at right angles. */
static p2_vectors surface_pull(const p2_system *system, const p2_block *block,
                               const wall_sums *walls, ptrdiff_t place) {
    const p2_columns *now = &system->now;
    const p2_vectors own = p2_load_vectors(now->x, now->y, block->first);
    const p2_floats tension = p2_load(now->tension + block->first);
    p2_vectors sum = {{0}, {0}};
    for (ptrdiff_t k = 0; k < block->count; k++) {
        ptrdiff_t partner = p2_partner(block, k);
        p2_floats factor =
            p2_keep(tension == p2_load(now->tension + partner), p2_distances(block, k));
        sum = p2_vectors_add_scaled(sum, -factor, p2_from_partner(own, now->x, now->y, partner));
    }
    sum = p2_vectors_scale(p2_splat(system->continuum->gradient_scale), sum);
    sum = p2_vectors_add(sum, p2_load_vectors(walls->gradient_x, walls->gradient_y, place));
    float noise = SURFACE_NOISE / (float)system->spacing;
    return p2_vectors_scale(
        SURFACE_ENERGY * tension / p2_lanes_sqrt(p2_vectors_dot(sum, sum) + noise * noise), sum);
}

/* ---- Rates ---- */

typedef struct rates {
    p2_floats divergence;
    p2_floats stretch, shear, spin; /* (dvx/dx - dvy/dy) / 2, and the like */
    p2_floats magnitude;            /* of the shear rate; in simple shear, dvx/dy */
} rates;

/* The divergence is not renormalised, so that the pressure's work is what it stores. */
P2_INLINE rates find_rates(const pair_sums *sums, const wall_sums *walls, ptrdiff_t place) {
    tensors strain = load_tensors(walls->strain, place);
    tensors across = load_tensors(walls->across, place);
    tensors along = load_tensors(walls->along, place);
    p2_vectors of_vx = p2_vectors_add(sums->of_vx, (p2_vectors){strain.xx, strain.xy});
    p2_vectors of_vy = p2_vectors_add(sums->of_vy, (p2_vectors){strain.xy, strain.yy});
    tensors inverse = invert((tensors){sums->moment.xx + across.xx, sums->moment.xy + across.xy,
                                       sums->moment.yy + across.yy});
    p2_vectors u = apply(inverse, of_vx);
    p2_vectors v = apply(inverse, of_vy);
    rates found = {.divergence = of_vx.x + of_vy.y +
                                 (along.xx * u.x + along.xy * (u.y + v.x) + along.yy * v.y),
                   .stretch = 0.5F * (u.x - v.y),
                   .shear = 0.5F * (u.y + v.x),
                   .spin = 0.5F * (v.x - u.y)};
    found.magnitude = 2 * p2_lanes_sqrt(found.stretch * found.stretch + found.shear * found.shear);
    return found;
}

/* ---- Stresses ---- */

/* The two rows of p2_material_law, one particle a lane. */
typedef struct flow_law {
    p2_floats density, viscosity, least_viscosity, most_tension;
} flow_law;

typedef struct yield_law {
    p2_floats friction, strength;
} yield_law;

P2_INLINE flow_law flow_law_at(const p2_substep *step, ptrdiff_t first) {
    const p2_group *groups = step->particles->groups.items;
    p2_quads row = p2_gather(&groups->law.density, sizeof *groups, step->system->now.group + first);
    return (flow_law){row.x, row.y, row.z, row.w};
}

P2_INLINE yield_law yield_law_at(const p2_substep *step, ptrdiff_t first) {
    const p2_group *groups = step->particles->groups.items;
    p2_quads row =
        p2_gather(&groups->law.friction, sizeof *groups, step->system->now.group + first);
    return (yield_law){row.x, row.y};
}

P2_INLINE p2_floats flush(p2_floats stress, const p2_continuum *model) {
    return p2_keep(~(p2_lanes_abs(stress) < LEAST_PRESSURE * model->bulk_modulus), stress);
}

/* Density reinitialisation, done gradually. With tension cut off, the integrated pressure would let
 * splashes gain volume, so it is drawn toward K (kernel sum - 1). */
P2_INLINE p2_floats reinitialise(const p2_substep *step, p2_floats pressure, p2_floats kernel_sum,
                                 p2_vectors gradient, p2_floats shear_rate) {
    const p2_continuum *model = step->system->continuum;
    const float spacing = (float)step->system->spacing;
    p2_floats excess = kernel_sum - 1;
    p2_floats surface =
        SURFACE_DEFICIT * spacing * p2_lanes_sqrt(p2_vectors_dot(gradient, gradient));
    excess = p2_lanes_max(excess, p2_lanes_min(excess + surface, p2_splat(0)));
    p2_floats error = excess - pressure * (1 / model->bulk_modulus);
    p2_floats rate =
        REINITIALISING_BY_SHEAR * shear_rate +
        REINITIALISING_BY_ERROR * model->sound_speed / (P2_SMOOTHING * spacing) * error * error;
    p2_floats wanted =
        p2_lanes_min(excess * model->bulk_modulus,
                     p2_lanes_max(pressure, p2_splat(MOST_CROWDING * model->bulk_modulus)));
    return pressure + p2_lanes_min(step->h * rate, p2_splat(1)) * (wanted - pressure);
}

/* Hypoelasticity with the Jaumann rate, then radial return to the Mohr-Coulomb circle. Returns
 * the circle's radius, the greatest shear stress. */
P2_INLINE p2_floats advance_deviator(const p2_substep *step, ptrdiff_t first, rates rate,
                                     p2_floats density, p2_floats strength) {
    const p2_columns *now = &step->system->now;
    const p2_continuum *model = step->system->continuum;
    p2_floats stiffness =
        2 * step->h * P2_SHEAR_MODULUS * model->sound_speed * model->sound_speed * density;
    p2_vectors stress = p2_load_vectors(now->stress_xx, now->stress_xy, first);
    p2_floats turn = 2 * step->h * rate.spin;
    stress = (p2_vectors){stress.x + stiffness * rate.stretch - turn * stress.y,
                          stress.y + stiffness * rate.shear + turn * stress.x};
    p2_floats size = p2_lanes_sqrt(p2_vectors_dot(stress, stress));
    p2_floats share = p2_select(size > strength, strength / size, p2_splat(1));
    p2_store_vectors(now->stress_xx, now->stress_xy, first,
                     (p2_vectors){flush(share * stress.x, model), flush(share * stress.y, model)});
    return share * size;
}

P2_INLINE void advance_block(const p2_substep *step, const p2_block *block, const wall_sums *walls,
                             ptrdiff_t place) {
    const p2_system *system = step->system;
    const p2_continuum *model = system->continuum;
    const p2_columns *now = &system->now;
    const ptrdiff_t i = block->first;
    const flow_law law = flow_law_at(step, i);
    const p2_ints flags = p2_load_ints(now->flags + i);
    const float smoothing = P2_SMOOTHING * (float)system->spacing;

    pair_sums sums = sum_pairs(system, block);
    rates rate = find_rates(&sums, walls, place);
    p2_floats kernel_sum = sums.weight + p2_load(walls->volume + place);
    p2_vectors gradient =
        p2_vectors_add(sums.gradient, p2_load_vectors(walls->gradient_x, walls->gradient_y, place));

    p2_floats pressure = p2_load(now->pressure + i);
    p2_floats mean = p2_load(now->mean_pressure + i);
    p2_floats settled = step->h * model->settling_rate * (pressure - mean);
    p2_floats diffusion = p2_keep(~p2_has_flag(flags, P2_PLASTIC), sums.diffusion);
    pressure += step->h * (DIFFUSION * smoothing * model->sound_speed * diffusion -
                           model->bulk_modulus * rate.divergence) -
                P2_SETTLING * settled;
    pressure = reinitialise(step, pressure, kernel_sum, gradient, rate.magnitude);

    p2_floats shear = law.viscosity * rate.magnitude;
    p2_floats least = -(law.most_tension + TENSION_PER_SHEAR * shear);
    pressure = flush(p2_lanes_max(least, pressure), model);
    if (system->flags & P2_PLASTIC) {
        yield_law yield = yield_law_at(step, i);
        shear +=
            advance_deviator(step, i, rate, law.density,
                             p2_lanes_max(yield.friction * pressure + yield.strength, p2_splat(0)));
    }
    p2_floats acting = p2_lanes_max(least, pressure - model->bulk_viscosity * rate.divergence);
    p2_floats viscosity =
        p2_lanes_max(law.viscosity, law.least_viscosity * (smoothing * model->sound_speed));
    if (system->flags & P2_ELASTIC) {
        /* The pressure of an elastic particle is that of contact alone. Walls count by their
         * distance: a shadow is an integral, and exceeds the lattice's sum that it stands for, so
         * in the kernel sum it would squeeze a solid that only touches the wall. */
        p2_ints elastic = p2_has_flag(flags, P2_ELASTIC);
        p2_floats rest_weight = p2_load(now->rest_weight + i);
        kernel_sum += rest_weight;
        p2_floats contact = model->bulk_modulus * p2_lanes_max(sums.weight + rest_weight - 1,
                                                               p2_load(walls->overlap + place));
        p2_floats damping = p2_lanes_clamp(-model->bulk_viscosity * rate.divergence, -contact,
                                           MOST_CONTACT_DAMPING * contact);
        pressure = p2_select(elastic, contact, pressure);
        acting = p2_select(elastic, contact + damping, acting);
        viscosity = p2_select(elastic, p2_splat(INFINITY), viscosity);
    }
    if (system->flags & P2_CAPILLARY) {
        p2_store_vectors(system->derived.surface_x, system->derived.surface_y, i,
                         surface_pull(system, block, walls, place));
    }
    p2_store(system->next.pressure + i, pressure);
    p2_store_vectors(system->next.slope_x, system->next.slope_y, i,
                     apply(invert(sums.moment), sums.of_pressure));
    p2_store_vectors(system->next.vx, system->next.vy, i, p2_load_vectors(now->vx, now->vy, i));
    p2_store(now->mean_pressure + i, flush(mean + settled, model));
    p2_store(now->shear + i, shear);
    p2_store(now->kernel_sum + i, kernel_sum);
    p2_store(system->derived.pressure + i, acting);
    p2_store(system->derived.viscosity + i, viscosity * (P2_VISCOUS_SCALE / system->mass));
}

static void advance_stresses(const p2_substep *step, p2_chunk *chunk) {
    static const wall_sums no_walls;
    wall_sums walls;
    if (chunk->shadows.count > 0) {
        sum_shadows(step->system, chunk, &walls);
    }
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_block block = p2_block_at(chunk, i);
        advance_block(step, &block, chunk->shadows.count > 0 ? &walls : &no_walls,
                      i - chunk->begin);
    }
}

const p2_stress_kernels P2_LANES_NAME(p2_particle_stresses) = {advance_stresses};
