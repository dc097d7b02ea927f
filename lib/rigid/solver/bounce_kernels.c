#include "rigid/solver/bounce_kernels.h"

#include "rigid/solver/contact_rows.h"

typedef struct impact {
    p2_ints hit[2];
    p2_floats time;
    p2_pointwise speed; /* of separation, at that time */
} impact;

/* A stored velocity is the mean of the substep before, so it lags the true one by half a gain. */
P2_INLINE impact find_impact(const p2_extras *extras, const p2_contact_tuning *tuning,
                             p2_pointwise gap, p2_pointwise separating, p2_pointwise gained) {
    impact found;
    p2_floats mean[2];
    p2_ints arrives[2];
    found.time = p2_splat(tuning->h);
    P2_EACH_POINT (i) {
        mean[i] = separating.at[i] + gained.at[i];
        arrives[i] = (mean[i] < 0) & (gap.at[i] * tuning->inverse_h + mean[i] <= 0);
        p2_floats time = p2_lanes_max(gap.at[i] / -mean[i], P2_ZEROS);
        found.time = p2_select(arrives[i], p2_lanes_min(time, found.time), found.time);
    }
    p2_ints bounces = (arrives[0] | arrives[1]) & (extras->restitution > 0);
    p2_floats gap_then[2] = {gap.at[0] + found.time * mean[0], gap.at[1] + found.time * mean[1]};
    P2_EACH_POINT (i) {
        found.speed.at[i] =
            separating.at[i] + gained.at[i] * (0.5F + found.time * tuning->inverse_h);
        /* Points that arrive all but together bounce together, or a flat landing would spin. */
        found.hit[i] = bounces & (gap_then[i] < p2_level_tolerance(tuning->slop)) &
                       (found.speed.at[i] < -tuning->restitution_threshold) & (mean[i] < 0);
    }
    return found;
}

static void delay_body(const p2_slots *slots, int32_t slot, float time) {
    p2_delay *delay = &slots->delay[slot];
    if (slots->solver.inverse_mass[slot].linear > 0 && time > delay->time) {
        if (delay->time == 0) {
            p2_velocity velocity = slots->solver.velocity[slot];
            p2_applied_load gain = slots->load[slot];
            *delay = (p2_delay){velocity.x + gain.x, velocity.y + gain.y,
                                velocity.omega + gain.torque, 0};
        }
        delay->time = time;
    }
}

/* A body that was set moving partway through the substep hits nothing before then. */
P2_INLINE void delay_bodies(const p2_slots *slots, const p2_lanes_of_set *lanes, size_t i,
                            p2_ints hit, p2_floats times) {
    for (unsigned bits = p2_mask_bits(hit); bits != 0; bits &= bits - 1) {
        size_t lane = (size_t)__builtin_ctz(bits);
        int32_t a = lanes->slots_a[i * P2_LANES + lane];
        int32_t b = lanes->slots_b[i * P2_LANES + lane];
        float time = p2_max(times[lane], p2_max(slots->delay[a].time, slots->delay[b].time));
        delay_body(slots, a, time);
        delay_body(slots, b, time);
    }
}

P2_INLINE p2_quads keep_out_of_carry(p2_quads carry, p2_quads before, p2_quads after) {
    return (p2_quads){carry.x - (after.x - before.x), carry.y - (after.y - before.y),
                      carry.z - (after.z - before.z), carry.w};
}

P2_INLINE void strike(const p2_slots *slots, const p2_lanes_of_set *lanes, size_t i,
                      const impact *found, p2_ends before) {
    const p2_contact_rows *rows = &lanes->rows[i];
    p2_extras *extras = &lanes->extras[i];
    p2_pointwise residual;
    P2_EACH_POINT (k) {
        p2_floats rebound = -extras->restitution * found->speed.at[k];
        residual.at[k] = p2_select(found->hit[k], found->speed.at[k] - rebound, p2_splat(P2_FAR));
        extras->rebound[k] = p2_select(found->hit[k], rebound, extras->rebound[k]);
    }
    p2_pointwise impulse = p2_solve_points(rows, residual, (p2_pointwise){0});
    P2_EACH_POINT (k) {
        impulse.at[k] = p2_keep(found->hit[k], impulse.at[k]);
    }
    p2_floats total = impulse.at[0] + impulse.at[1];
    extras->total_impulse += total;
    p2_ends after = before;
    p2_apply_normal(rows, &after, impulse);
    p2_floats most = rows->friction * total;
    p2_floats friction = p2_lanes_clamp(p2_sticking_impulse(rows, after), -most, most);
    p2_apply_tangent(rows, &after, friction);
    extras->total_second += impulse.at[1];
    extras->total_tangent += friction;
    p2_scatter_ends(slots->solver.velocity, lanes, i, after);
    p2_ends carry = p2_gather_ends(slots->solver.carry, lanes, i);
    p2_scatter_ends(slots->solver.carry, lanes, i,
                    (p2_ends){keep_out_of_carry(carry.a, before.a, after.a),
                              keep_out_of_carry(carry.b, before.b, after.b)});
}

static bool bounce(p2_contact_set *set, const p2_slots *slots, const p2_contact_tuning *tuning) {
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    bool bounced = false;
    for (size_t i = 0; i < lanes.count; i++) {
        const p2_contact_rows *rows = &lanes.rows[i];
        p2_ends velocity = p2_gather_ends(slots->solver.velocity, &lanes, i);
        p2_pointwise separating = p2_separation_rates(rows, velocity);
        p2_ints fast =
            (p2_lanes_min(separating.at[0], separating.at[1]) < -tuning->min_bounce_speed) &
            (lanes.extras[i].restitution > 0);
        if (!p2_any(fast)) {
            continue;
        }
        p2_ends moves = p2_moves_of(p2_gather_ends(slots->solver.travel, &lanes, i), velocity);
        impact found =
            find_impact(&lanes.extras[i], tuning, p2_gaps_after(rows, moves), separating,
                        p2_separation_rates(rows, p2_gather_ends(slots->load, &lanes, i)));
        found.hit[0] &= fast;
        found.hit[1] &= fast;
        if (p2_any(found.hit[0] | found.hit[1])) {
            delay_bodies(slots, &lanes, i, found.hit[0] | found.hit[1], found.time);
            strike(slots, &lanes, i, &found, velocity);
            bounced = true;
        }
    }
    return bounced;
}

static void uphold(p2_contact_set *set, const p2_slots *slots, const p2_contact_tuning *tuning) {
    (void)tuning;
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    for (size_t i = 0; i < lanes.count; i++) {
        p2_contact_rows *rows = &lanes.rows[i];
        p2_floats *rebound = lanes.extras[i].rebound;
        if (!p2_any((rebound[0] > 0) | (rebound[1] > 0))) {
            continue;
        }
        p2_pointwise separating =
            p2_separation_rates(rows, p2_gather_ends(slots->solver.velocity, &lanes, i));
        p2_pointwise gained = p2_separation_rates(rows, p2_gather_ends(slots->load, &lanes, i));
        P2_EACH_POINT (k) {
            p2_floats speed = p2_lanes_min(separating.at[k] + gained.at[k], rebound[k]);
            p2_ints upheld = (rebound[k] > 0) & (speed > 0);
            rebound[k] = p2_keep(upheld, speed);
            rows->bias[k] = p2_select(upheld, p2_lanes_min(-speed, rows->bias[k]), rows->bias[k]);
        }
    }
}

static void release(p2_contact_set *set, const p2_slots *slots, const p2_contact_tuning *tuning) {
    (void)slots;
    (void)tuning;
    const p2_lanes_of_set lanes = p2_lanes_of(set);
    for (size_t i = 0; i < lanes.count; i++) {
        lanes.extras[i].rebound[0] = lanes.extras[i].rebound[1] = P2_ZEROS;
    }
}

const p2_bounce_kernels P2_LANES_NAME(p2_bounce_kernels) = {bounce, uphold, release};
