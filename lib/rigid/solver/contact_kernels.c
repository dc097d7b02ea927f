#include "rigid/solver/contact_kernels.h"

#include "rigid/solver/contact_rows.h"

P2_INLINE p2_floats response(const p2_contact_rows *rows, p2_floats arms_a, p2_floats arms_b) {
    return rows->inverse_mass_a + rows->inverse_mass_b + rows->inverse_inertia_a * arms_a +
           rows->inverse_inertia_b * arms_b;
}

P2_INLINE p2_floats point_response(const p2_contact_rows *rows, int i, int k) {
    return response(rows, rows->arm_a[i] * rows->arm_a[k], rows->arm_b[i] * rows->arm_b[k]);
}

P2_INLINE void find_masses(p2_contact_rows *rows, const p2_contact_tuning *tuning) {
    /* Points that act more nearly as one than this are solved one after the other. */
    const float min_independence = 1e-4F;
    p2_floats first = point_response(rows, 0, 0);
    p2_floats second = point_response(rows, 1, 1);
    p2_floats coupling = point_response(rows, 0, 1);
    p2_floats half_mean = (first + second) * 0.25F;
    rows->compliance = tuning->compliance * (half_mean + 0.5F * coupling);
    rows->tilt_compliance = tuning->tilt_compliance * (2 * half_mean - coupling) * 0.5F;
    rows->coupling = coupling;
    rows->mass[0] = p2_reciprocal_or_zero(first);
    rows->mass[1] = p2_reciprocal_or_zero(second);
    p2_floats share = coupling * rows->mass[1];
    p2_floats remainder = first - share * coupling;
    rows->coupled_mass[0] = p2_keep(remainder > min_independence * first, 1 / remainder);
    rows->coupled_mass[1] = -share * rows->coupled_mass[0];
    rows->tangent_mass = p2_reciprocal_or_zero(
        response(rows, rows->lever_a * rows->lever_a, rows->lever_b * rows->lever_b));
}

P2_INLINE void load_geometry(p2_contact_rows *rows, const p2_manifold *manifolds,
                             const int32_t *pairs, p2_ends inverse_mass, bool cached) {
    p2_quads front = P2_GATHER_FIELD(manifolds, normal, pairs);
    p2_quads arms = P2_GATHER_FIELD(manifolds, arm_a, pairs);
    p2_quads levers = P2_GATHER_FIELD(manifolds, lever_a, pairs);
    rows->normal = p2_first_vectors(front);
    rows->gap[0] = cached ? levers.z : front.z;
    rows->gap[1] = cached ? levers.w : front.w;
    rows->arm_a[0] = arms.x;
    rows->arm_a[1] = arms.y;
    rows->arm_b[0] = arms.z;
    rows->arm_b[1] = arms.w;
    rows->lever_a = levers.x;
    rows->lever_b = levers.y;
    rows->inverse_mass_a = inverse_mass.a.x;
    rows->inverse_inertia_a = inverse_mass.a.y;
    rows->inverse_mass_b = inverse_mass.b.x;
    rows->inverse_inertia_b = inverse_mass.b.y;
}

P2_INLINE void drop_points_apart(p2_contact_rows *rows, float slop) {
    p2_ints both_dynamic = (rows->inverse_mass_a > 0) & (rows->inverse_mass_b > 0);
    P2_EACH_POINT (i) {
        p2_ints apart = both_dynamic & (rows->gap[i] > slop);
        rows->gap[i] = p2_select(apart, p2_splat(P2_FAR), rows->gap[i]);
    }
}

/* If one point has gone, the other takes its warm start. */
P2_INLINE void take_impulses(p2_contact_rows *rows, p2_quads held) {
    p2_ints has_first = rows->gap[0] < P2_FAR;
    p2_ints has_second = rows->gap[1] < P2_FAR;
    rows->impulse[0] = p2_keep(has_first, held.x + p2_keep(~has_second, held.y));
    rows->impulse[1] = p2_keep(has_second, held.y + p2_keep(~has_first, held.x));
    rows->tangent_impulse = held.z;
}

P2_INLINE p2_pointwise held_by(const p2_contact_rows *rows) {
    return (p2_pointwise){{rows->impulse[0], rows->impulse[1]}};
}

/* The bias of a speculative point (gap > 0) is gap / h. That of an overlap in the soft solver is
 * bias_rate * gap + compliance * impulse: a stiff, damped spring. */
P2_INLINE void set_biases(p2_contact_rows *rows, const p2_contact_tuning *tuning,
                          p2_pointwise gap) {
    p2_floats sinking = rows->compliance * (rows->impulse[0] + rows->impulse[1]);
    p2_floats yielding =
        p2_lanes_clamp(tuning->yield_rate * sinking, p2_splat(1), p2_splat(tuning->max_yield));
    p2_floats tilting = yielding * rows->tilt_compliance * (rows->impulse[0] - rows->impulse[1]);
    sinking *= yielding;
    p2_floats bias_rate = tuning->bias_rate + tuning->yield_bias * (yielding - 1);
    P2_EACH_POINT (i) {
        p2_floats rate = p2_select(gap.at[i] > 0, p2_splat(tuning->inverse_h), bias_rate);
        p2_floats compliance = i == 0 ? sinking + tilting : sinking - tilting;
        rows->bias[i] =
            p2_lanes_max(rate * gap.at[i] + compliance, p2_splat(-tuning->max_bias_speed));
    }
}

/* A colour's pairs lie too far apart for the processor's own prefetching. */
P2_INLINE void prefetch_pairs(const p2_contact_set *set, const p2_lanes_of_set *lanes, size_t i) {
    const size_t lead = P2_WIDEST_LANES / P2_LANES;
    for (size_t lane = 0; lane < P2_LANES && i + lead < lanes->count; lane++) {
        int32_t pair = lanes->pairs[(i + lead) * P2_LANES + lane];
        __builtin_prefetch(&set->manifolds[pair].normal);
        __builtin_prefetch(&set->manifolds[pair].lever_a);
        __builtin_prefetch(&set->pairs[pair]);
    }
}

P2_INLINE void make_rows(const p2_contact_set *set, const p2_lanes_of_set *lanes, size_t i,
                         const p2_inverse_mass *inverse_masses, const p2_contact_tuning *tuning) {
    p2_contact_rows *rows = &lanes->rows[i];
    const int32_t *pairs = lanes->pairs + i * P2_LANES;
    load_geometry(rows, set->manifolds, pairs, p2_gather_ends(inverse_masses, lanes, i),
                  tuning->age != P2_CONTACTS_NEW);
    if (tuning->discrete && !tuning->caching) { /* cached contacts need their true gaps later */
        drop_points_apart(rows, tuning->slop);
    }
    find_masses(rows, tuning);
    /* Copies of a hub are averaged, not solved in turn, which bears less stiffness. */
    const float hub_softening = 3;
    p2_ints on_copy = (p2_load_ints(lanes->slots_a + i * P2_LANES) >= tuning->first_copy_slot) |
                      (p2_load_ints(lanes->slots_b + i * P2_LANES) >= tuning->first_copy_slot);
    p2_floats softening = p2_select(on_copy, p2_splat(hub_softening), p2_splat(1));
    rows->compliance *= softening;
    rows->tilt_compliance *= softening;
    p2_quads surface = P2_GATHER_FIELD(set->pairs, surface, pairs);
    p2_quads held = P2_GATHER_FIELD(set->pairs, impulses, pairs);
    rows->friction = surface.x;
    rows->tangent_speed = surface.w;
    take_impulses(rows, held);
    if (set->has_extras) {
        lanes->extras[i].restitution = surface.y;
        lanes->extras[i].rolling_resistance = surface.z;
        lanes->extras[i].rolling_impulse = p2_keep(surface.z > 0, held.w);
    }
}

P2_INLINE void warm_start(p2_contact_rows *rows, p2_extras *extras, p2_ends *carry, bool wanted) {
    if (!wanted) {
        rows->impulse[0] = rows->impulse[1] = rows->tangent_impulse = P2_ZEROS;
    }
    p2_apply_normal(rows, carry, held_by(rows));
    p2_apply_tangent(rows, carry, rows->tangent_impulse);
    if (extras) {
        extras->rebound[0] = extras->rebound[1] = P2_ZEROS;
        extras->total_impulse = extras->total_second = extras->total_tangent = P2_ZEROS;
        extras->rolling_impulse = wanted ? extras->rolling_impulse : P2_ZEROS;
        carry->a.z -= rows->inverse_inertia_a * extras->rolling_impulse;
        carry->b.z += rows->inverse_inertia_b * extras->rolling_impulse;
    }
}

/* A manifold's gaps are those between the poses, and cached gaps already include the travels. */
P2_INLINE void start_gaps(p2_contact_rows *rows, const p2_contact_tuning *tuning, p2_ends travel) {
    p2_pointwise separated = p2_separation_rates(rows, p2_moves_of(travel, (p2_ends){0}));
    p2_pointwise gap;
    P2_EACH_POINT (i) {
        rows->gap[i] -= tuning->age == P2_CONTACTS_NEW ? P2_ZEROS : separated.at[i];
        gap.at[i] = rows->gap[i] + separated.at[i];
    }
    set_biases(rows, tuning, gap);
}

static void prepare(p2_contact_set *set, const p2_slots *slots, const p2_contact_tuning *tuning) {
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    const p2_solver_bodies bodies = slots->solver;
    const p2_contact_tuning constants = *tuning;
    /* In two loops, because short ones let the processor overlap their turns. */
    for (size_t i = 0; i < lanes.count && constants.age != P2_CONTACTS_IN_ROWS; i++) {
        prefetch_pairs(set, &lanes, i);
        make_rows(set, &lanes, i, bodies.inverse_mass, &constants);
    }
    for (size_t i = 0; i < lanes.count; i++) {
        p2_contact_rows *rows = P2_ROWS_AT(&lanes, i, bias, tilt_compliance);
        p2_ends carry = p2_gather_ends(bodies.carry, &lanes, i);
        warm_start(rows, set->has_extras ? &lanes.extras[i] : NULL, &carry,
                   constants.warm_starting);
        p2_scatter_ends(bodies.carry, &lanes, i, carry);
        rows->over_relaxation = p2_select(rows->impulse[0] + rows->impulse[1] > 0,
                                          p2_splat(constants.over_relaxation), p2_splat(1));
        start_gaps(rows, &constants, p2_gather_ends(bodies.travel, &lanes, i));
    }
}

P2_INLINE void solve_normal(p2_contact_rows *rows, p2_ends *velocity, p2_pointwise residual) {
    residual = (p2_pointwise){
        {rows->over_relaxation * residual.at[0], rows->over_relaxation * residual.at[1]}};
    p2_pointwise change = p2_solve_points(rows, residual, held_by(rows));
    P2_EACH_POINT (i) {
        rows->impulse[i] += change.at[i];
    }
    p2_apply_normal(rows, velocity, change);
}

P2_INLINE void solve_friction(p2_contact_rows *rows, p2_ends *velocity) {
    p2_floats most = rows->friction * (rows->impulse[0] + rows->impulse[1]);
    p2_floats held = rows->tangent_impulse;
    rows->tangent_impulse =
        p2_lanes_clamp(held + p2_sticking_impulse(rows, *velocity), -most, most);
    p2_apply_tangent(rows, velocity, rows->tangent_impulse - held);
}

P2_INLINE void solve_rolling(const p2_contact_rows *rows, p2_extras *extras, p2_ends *velocity) {
    p2_floats most = extras->rolling_resistance * (rows->impulse[0] + rows->impulse[1]);
    p2_floats mass = p2_reciprocal_or_zero(rows->inverse_inertia_a + rows->inverse_inertia_b);
    p2_floats held = extras->rolling_impulse;
    extras->rolling_impulse =
        p2_lanes_clamp(held - mass * (velocity->b.z - velocity->a.z), -most, most);
    velocity->a.z -= rows->inverse_inertia_a * (extras->rolling_impulse - held);
    velocity->b.z += rows->inverse_inertia_b * (extras->rolling_impulse - held);
}

/* In a small set each vector waits for the one before it, and many hold only contacts that are
 * still apart. In a large one, looking for such vectors costs more than it saves. */
P2_INLINE bool is_small(const p2_contact_set *set) {
    const size_t max_links = 32;
    return set->links.count <= max_links;
}

/* Whether no contact bears a load or needs one, so that solving would change no velocity. */
P2_INLINE bool is_idle(const p2_contact_rows *rows, p2_pointwise residual) {
    p2_ints clear = (residual.at[0] >= 0) & (residual.at[1] >= 0);
    p2_ints loaded = (rows->impulse[0] + rows->impulse[1] != 0) | (rows->tangent_impulse != 0);
    return !p2_any(~clear | loaded);
}

P2_INLINE void solve_set(const p2_contact_set *set, p2_velocity *velocities, bool with_friction,
                         bool may_skip) {
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    const bool rolls = with_friction && (set->flags & P2_PAIR_ROLLING);
    for (size_t i = 0; i < lanes.count; i++) {
        p2_contact_rows *rows = with_friction ? P2_ROWS_AT(&lanes, i, mass, tangent_speed)
                                              : P2_ROWS_AT(&lanes, i, mass, impulse);
        p2_ends velocity = p2_gather_ends(velocities, &lanes, i);
        if (rolls) {
            solve_rolling(rows, &lanes.extras[i], &velocity);
        }
        if (with_friction) {
            solve_friction(rows, &velocity);
        }
        p2_pointwise residual = p2_separation_rates(rows, velocity);
        P2_EACH_POINT (k) {
            residual.at[k] += rows->bias[k];
        }
        if (may_skip && is_idle(rows, residual)) {
            continue;
        }
        solve_normal(rows, &velocity, residual);
        p2_scatter_ends(velocities, &lanes, i, velocity);
    }
}

static void solve_velocities(p2_contact_set *set, const p2_slots *slots,
                             const p2_contact_tuning *tuning) {
    (void)tuning;
    if (is_small(set)) {
        solve_set(set, slots->solver.velocity, false, true);
    } else {
        solve_set(set, slots->solver.velocity, false, false);
    }
}

static void solve_with_friction(p2_contact_set *set, const p2_slots *slots,
                                const p2_contact_tuning *tuning) {
    (void)tuning;
    solve_set(set, slots->solver.velocity, true, false);
}

/* A point that is still on its way in is left alone, so that an impact falls within one substep,
 * and a bounce sees the whole speed. */
P2_INLINE p2_floats relaxed_bias(const p2_contact_rows *rows, const p2_extras *extras, int point,
                                 p2_floats gap, float inverse_h) {
    p2_ints has_arrived = gap <= 0;
    p2_floats bias = p2_lanes_max(gap, P2_ZEROS) * inverse_h;
    if (extras) {
        has_arrived &= extras->restitution == 0;
        bias = p2_select(extras->rebound[point] > 0, -extras->rebound[point], bias);
    }
    return p2_select(has_arrived | (rows->impulse[point] > 0), bias, p2_splat(P2_FAR));
}

P2_INLINE void relax_set(const p2_contact_set *set, p2_solver_bodies bodies,
                         p2_contact_tuning tuning, bool bouncy) {
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    const bool rolls = set->flags & P2_PAIR_ROLLING;
    const bool may_skip = bouncy && !rolls && is_small(set);
    for (size_t i = 0; i < lanes.count; i++) {
        p2_contact_rows *rows = P2_ROWS_AT(&lanes, i, mass, tangent_speed);
        p2_ends velocity = p2_gather_ends(bodies.velocity, &lanes, i);
        p2_pointwise gap =
            p2_gaps_after(rows, p2_moves_of(p2_gather_ends(bodies.travel, &lanes, i), velocity));
        p2_pointwise residual = p2_separation_rates(rows, velocity);
        P2_EACH_POINT (k) {
            residual.at[k] += relaxed_bias(rows, bouncy ? &lanes.extras[i] : NULL, k, gap.at[k],
                                           tuning.inverse_h);
        }
        if (may_skip && is_idle(rows, residual)) {
            set_biases(rows, &tuning, gap);
            continue;
        }
        solve_normal(rows, &velocity, residual);
        if (rolls) {
            solve_rolling(rows, &lanes.extras[i], &velocity);
        }
        solve_friction(rows, &velocity);
        p2_scatter_ends(bodies.velocity, &lanes, i, velocity);
        set_biases(rows, &tuning, gap);
    }
}

static void relax(p2_contact_set *set, const p2_slots *slots, const p2_contact_tuning *tuning) {
    if (set->flags & P2_PAIR_BOUNCY) {
        relax_set(set, slots->solver, *tuning, true);
    } else {
        relax_set(set, slots->solver, *tuning, false);
    }
}

static bool correct(p2_contact_set *set, const p2_slots *slots, const p2_contact_tuning *tuning) {
    const float baumgarte = 0.2F;
    const float allowed_depth = tuning->slop / 2;
    const float most = tuning->max_correction;
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    const p2_solver_bodies bodies = slots->solver;
    p2_ints too_deep = {0};
    for (size_t i = 0; i < lanes.count; i++) {
        const p2_contact_rows *rows = P2_ROWS_AT(&lanes, i, mass, gap);
        p2_ends velocity = p2_gather_ends(bodies.velocity, &lanes, i);
        p2_ends travel = p2_gather_ends(bodies.travel, &lanes, i);
        p2_ends moves = p2_moves_of(travel, velocity);
        p2_pointwise residual = p2_gaps_after(rows, moves);
        P2_EACH_POINT (k) {
            too_deep |= residual.at[k] < -2 * allowed_depth;
            residual.at[k] =
                p2_lanes_max(baumgarte * (residual.at[k] + allowed_depth), p2_splat(-most));
        }
        p2_apply_normal(rows, &moves, p2_solve_points(rows, residual, (p2_pointwise){0}));
        velocity.a.w = moves.a.z;
        velocity.b.w = moves.b.z;
        moves.a.z = travel.a.z;
        moves.b.z = travel.b.z;
        p2_scatter_ends(bodies.travel, &lanes, i, moves);
        p2_scatter_ends(bodies.velocity, &lanes, i, velocity);
    }
    return p2_any(too_deep);
}

P2_INLINE p2_ends present_moves(const p2_lanes_of_set *lanes, size_t i, const p2_slots *slots) {
    return p2_moves_of(p2_gather_ends(slots->solver.travel, lanes, i),
                       p2_gather_ends(slots->solver.velocity, lanes, i));
}

static void update_bias(p2_contact_set *set, const p2_slots *slots,
                        const p2_contact_tuning *tuning) {
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    for (size_t i = 0; i < lanes.count; i++) {
        set_biases(&lanes.rows[i], tuning,
                   p2_gaps_after(&lanes.rows[i], present_moves(&lanes, i, slots)));
    }
}

static void sum_impulses(p2_contact_set *set, const p2_slots *slots,
                         const p2_contact_tuning *tuning) {
    (void)slots;
    (void)tuning;
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    for (size_t i = 0; i < lanes.count; i++) {
        lanes.extras[i].total_impulse += lanes.rows[i].impulse[0] + lanes.rows[i].impulse[1];
        lanes.extras[i].total_second += lanes.rows[i].impulse[1];
        lanes.extras[i].total_tangent += lanes.rows[i].tangent_impulse;
    }
}

P2_INLINE void store_impulses(const p2_contact_set *set, const p2_lanes_of_set *lanes, size_t i) {
    p2_contact_rows *rows = &lanes->rows[i];
    p2_floats rolling = P2_ZEROS;
    if (set->has_extras) {
        rolling = lanes->extras[i].rolling_impulse =
            p2_flush_tiny(lanes->extras[i].rolling_impulse);
    }
    rows->impulse[0] = p2_flush_tiny(rows->impulse[0]);
    rows->impulse[1] = p2_flush_tiny(rows->impulse[1]);
    rows->tangent_impulse = p2_flush_tiny(rows->tangent_impulse);
    P2_SCATTER_FIELD(
        set->pairs, impulses, lanes->pairs + i * P2_LANES,
        ((p2_quads){rows->impulse[0], rows->impulse[1], rows->tangent_impulse, rolling}));
}

/* How far a has slid along b, as the angle that this makes at a's centre. */
P2_INLINE p2_floats slide_angle(const p2_contact_rows *rows, p2_ends moves) {
    return p2_lanes_abs(p2_vectors_cross(rows->normal, p2_relative(moves))) /
           (p2_lanes_abs(rows->lever_a) + p2_lanes_abs(rows->arm_a[0]) + FLT_MIN);
}

static void finish(p2_contact_set *set, const p2_slots *slots, const p2_contact_tuning *tuning) {
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    p2_floats max_slide = P2_ZEROS;
    for (size_t i = 0; i < lanes.count; i++) {
        prefetch_pairs(set, &lanes, i);
        store_impulses(set, &lanes, i);
        if (!tuning->wants_outcomes && !tuning->caching) {
            continue;
        }
        p2_contact_rows *rows = P2_ROWS_AT(&lanes, i, normal, tangent_impulse);
        const int32_t *pairs = lanes.pairs + i * P2_LANES;
        p2_ends moves = present_moves(&lanes, i, slots);
        p2_pointwise gap = p2_gaps_after(rows, moves);
        if (tuning->wants_outcomes) {
            p2_quads outcome = {lanes.extras[i].total_impulse, p2_lanes_min(gap.at[0], gap.at[1]),
                                lanes.extras[i].total_second, lanes.extras[i].total_tangent};
            P2_SCATTER(set->outcomes, pairs, outcome);
        }
        if (tuning->caching) {
            rows->gap[0] = gap.at[0];
            rows->gap[1] = gap.at[1];
            P2_SCATTER_FIELD(set->manifolds, lever_a, pairs,
                             ((p2_quads){rows->lever_a, rows->lever_b, gap.at[0], gap.at[1]}));
            max_slide = p2_lanes_max(slide_angle(rows, moves), max_slide);
        }
    }
    set->max_slide = p2_greatest_lane(max_slide);
}

const p2_contact_kernels P2_LANES_NAME(p2_contact_kernels) = {
    .width = P2_LANES,
    .row_size = sizeof(p2_contact_rows) / P2_LANES,
    .extra_size = sizeof(p2_extras) / P2_LANES,
    .prepare = prepare,
    .solve_velocities = solve_velocities,
    .solve_with_friction = solve_with_friction,
    .relax = relax,
    .correct = correct,
    .update_bias = update_bias,
    .sum_impulses = sum_impulses,
    .finish = finish};
