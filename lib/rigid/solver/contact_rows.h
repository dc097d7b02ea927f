/* Contacts as the kernels hold them during a step, a vector of them at a time.
 *
 * A contact has a normal row for each of its two points, solved together, and one friction row.
 * The rows stay as the manifold gave them: gap = first gap + row * travel. */
#ifndef P2_RIGID_SOLVER_CONTACT_ROWS_H
#define P2_RIGID_SOLVER_CONTACT_ROWS_H

#include "rigid/lane_vectors.h"
#include "rigid/solver/constraints.h"

#define P2_EACH_POINT(i) _Pragma("GCC unroll 2") for (int i = 0; (i) < 2; (i)++)

/* In an order that lets each pass read one run of fields. */
typedef struct p2_contact_rows {
    p2_floats mass[2];         /* of each point alone */
    p2_floats coupling;        /* the speed that one point gains from an impulse at the other */
    p2_floats coupled_mass[2]; /* the first row of the inverse of the two points' matrix */
    p2_floats bias[2];         /* how fast each point may close in the next solve */
    p2_floats over_relaxation;
    p2_floats inverse_mass_a, inverse_inertia_a, inverse_mass_b, inverse_inertia_b;
    p2_vectors normal;
    p2_floats arm_a[2], arm_b[2];
    p2_floats impulse[2];
    p2_floats gap[2];
    p2_floats lever_a, lever_b, tangent_impulse;
    p2_floats compliance, tilt_compliance; /* the bias for each unit of load, and of uneven load */
    p2_floats tangent_mass, friction, tangent_speed;
} p2_contact_rows;

/* What only bounces, rolling resistance and reports need. */
typedef struct p2_extras {
    p2_floats restitution;
    p2_floats rebound[2]; /* the speed at which a point must separate in this substep, or 0 */
    p2_floats rolling_resistance, rolling_impulse;
    p2_floats total_impulse, total_second, total_tangent; /* in the step so far */
} p2_extras;

/* The two bodies of each contact. Each is x, y, angle and a fourth field that is passed along. */
typedef struct p2_ends {
    p2_quads a, b;
} p2_ends;

typedef struct p2_pointwise {
    p2_floats at[2];
} p2_pointwise;

/* A set's arrays, copied so that the compiler knows that no store changes them. */
typedef struct p2_lanes_of_set {
    p2_contact_rows *rows;
    p2_extras *extras;
    const int32_t *pairs, *slots_a, *slots_b;
    size_t count; /* of vectors */
} p2_lanes_of_set;

P2_INLINE p2_lanes_of_set p2_lanes_of(const p2_contact_set *set) {
    return (p2_lanes_of_set){(void *)set->rows.items, (void *)set->extras.items,
                             set->lane_pairs.items,   set->lane_slots_a.items,
                             set->lane_slots_b.items, set->lane_pairs.count / P2_LANES};
}

/* A pass reads a row's fields out of order, which the processor's own prefetching cannot follow. */
P2_INLINE p2_contact_rows *p2_rows_at(const p2_lanes_of_set *lanes, size_t i, size_t first_byte,
                                      size_t end_byte) {
    const size_t line_size = 64;
    if (i + 2 < lanes->count) {
        const char *later = (const char *)&lanes->rows[i + 2];
        _Pragma("GCC unroll 32") for (size_t offset = first_byte; offset < end_byte;
                                      offset += line_size) {
            __builtin_prefetch(later + offset);
        }
    }
    return &lanes->rows[i];
}

/* For a pass that uses the fields from `first` to `last`. */
#define P2_ROWS_AT(lanes, i, first, last)                                                          \
    p2_rows_at(lanes, i, offsetof(p2_contact_rows, first),                                         \
               offsetof(p2_contact_rows, last) + sizeof((lanes)->rows->last))

/* `records` is any array of four floats a slot. */
P2_INLINE p2_ends p2_gather_ends(const void *records, const p2_lanes_of_set *lanes, size_t i) {
    return (p2_ends){p2_gather(records, sizeof(p2_velocity), lanes->slots_a + i * P2_LANES),
                     p2_gather(records, sizeof(p2_velocity), lanes->slots_b + i * P2_LANES)};
}

P2_INLINE void p2_scatter_ends(void *records, const p2_lanes_of_set *lanes, size_t i,
                               p2_ends ends) {
    p2_scatter(records, sizeof(p2_velocity), lanes->slots_a + i * P2_LANES, ends.a);
    p2_scatter(records, sizeof(p2_velocity), lanes->slots_b + i * P2_LANES, ends.b);
}

P2_INLINE p2_floats p2_reciprocal_or_zero(p2_floats value) {
    return p2_keep(value >= FLT_MIN, 1 / value);
}

P2_INLINE p2_vectors p2_relative(p2_ends ends) {
    return (p2_vectors){ends.b.x - ends.a.x, ends.b.y - ends.a.y};
}

/* How fast the points separate, given velocities; or how far, given travels and angles. */
P2_INLINE p2_pointwise p2_separation_rates(const p2_contact_rows *rows, p2_ends ends) {
    p2_floats linear = p2_vectors_dot(rows->normal, p2_relative(ends));
    p2_pointwise separating;
    P2_EACH_POINT (i) {
        separating.at[i] = linear + (rows->arm_b[i] * ends.b.z - rows->arm_a[i] * ends.a.z);
    }
    return separating;
}

/* Travels, with the angles turned in place of their cosines. */
P2_INLINE p2_ends p2_moves_of(p2_ends travel, p2_ends velocity) {
    travel.a.z = velocity.a.w;
    travel.b.z = velocity.b.w;
    return travel;
}

P2_INLINE p2_pointwise p2_gaps_after(const p2_contact_rows *rows, p2_ends moves) {
    p2_pointwise separated = p2_separation_rates(rows, moves);
    return (p2_pointwise){{rows->gap[0] + separated.at[0], rows->gap[1] + separated.at[1]}};
}

/* The impulse acts on b, and its opposite on a. */
P2_INLINE void p2_apply_to_ends(const p2_contact_rows *rows, p2_ends *ends, p2_vectors impulse,
                                p2_floats turn_a, p2_floats turn_b) {
    ends->a.x -= rows->inverse_mass_a * impulse.x;
    ends->a.y -= rows->inverse_mass_a * impulse.y;
    ends->a.z -= rows->inverse_inertia_a * turn_a;
    ends->b.x += rows->inverse_mass_b * impulse.x;
    ends->b.y += rows->inverse_mass_b * impulse.y;
    ends->b.z += rows->inverse_inertia_b * turn_b;
}

P2_INLINE void p2_apply_normal(const p2_contact_rows *rows, p2_ends *ends, p2_pointwise impulse) {
    p2_apply_to_ends(rows, ends, p2_vectors_scale(impulse.at[0] + impulse.at[1], rows->normal),
                     rows->arm_a[0] * impulse.at[0] + rows->arm_a[1] * impulse.at[1],
                     rows->arm_b[0] * impulse.at[0] + rows->arm_b[1] * impulse.at[1]);
}

P2_INLINE void p2_apply_tangent(const p2_contact_rows *rows, p2_ends *ends, p2_floats impulse) {
    p2_apply_to_ends(rows, ends, p2_vectors_scale(impulse, p2_vectors_left(rows->normal)),
                     rows->lever_a * impulse, rows->lever_b * impulse);
}

/* The tangent impulse that would stop the surfaces from slipping. */
P2_INLINE p2_floats p2_sticking_impulse(const p2_contact_rows *rows, p2_ends velocity) {
    p2_floats slip = p2_vectors_cross(rows->normal, p2_relative(velocity)) +
                     (rows->lever_b * velocity.b.z - rows->lever_a * velocity.a.z);
    return -rows->tangent_mass * (slip + rows->tangent_speed);
}

/* The block solver, for the two points' linear complementarity problem: the least changes to the
 * impulses `held` that leave no negative `residual` speed and no negative impulse. Clamping the
 * first point's share of the free solution, and then solving for each point in turn, is exact for
 * two unknowns. */
P2_INLINE p2_pointwise p2_solve_points(const p2_contact_rows *rows, p2_pointwise residual,
                                       p2_pointwise held) {
    p2_floats guess = p2_lanes_min(rows->coupled_mass[0] * residual.at[0] +
                                       rows->coupled_mass[1] * residual.at[1],
                                   held.at[0]);
    p2_floats second =
        p2_lanes_min(rows->mass[1] * (residual.at[1] - rows->coupling * guess), held.at[1]);
    p2_floats first =
        p2_lanes_min(rows->mass[0] * (residual.at[0] - rows->coupling * second), held.at[0]);
    return (p2_pointwise){{-first, -second}};
}

#endif
