#include "rigid/solver/body_kernels.h"

#include "base/maths.h"
#include "rigid/contacts/pair.h"
#include "rigid/lane_vectors.h"

/* A body is calm while its outline moves slower than this, in m/s, and stays within the slop. It
 * is still if it is also under the two limits after that, in m/s and m/s^2. A still body may sleep
 * after the first time, in seconds, and one that only trembles after the second. */
#define CALM_SPEED 0.05F
#define STILL_SPEED 0.002F
#define STILL_ACCELERATION 0.005F
#define STILL_TIME 0.5F
#define CALM_TIME 1.5F

/* One body's record. Passes that treat its fields alike need not turn records into lanes. */
typedef float record __attribute__((vector_size(16), may_alias));
typedef int32_t record_mask __attribute__((vector_size(16)));

/* Shortens the velocities that are faster than `most`, and returns which those were. */
P2_INLINE p2_ints limit_speed(p2_floats *x, p2_floats *y, float most) {
    p2_ints too_fast = *x * *x + *y * *y > most * most;
    if (p2_any(too_fast)) {
        p2_floats larger = p2_lanes_max(p2_lanes_abs(*x), p2_lanes_abs(*y));
        p2_vectors direction = {*x / larger, *y / larger};
        p2_floats scale = most / p2_lengths(direction);
        *x = p2_select(too_fast, direction.x * scale + 0.0F, *x);
        *y = p2_select(too_fast, direction.y * scale + 0.0F, *y);
    }
    return too_fast;
}

static void begin(const p2_slot_run *run) {
    const p2_slots slots = *run->slots;
    const p2_step_terms terms = *run->terms;
    const float substeps = (float)terms.substeps;
    for (size_t i = run->first; i < run->end; i += P2_LANES) {
        p2_quads velocity = P2_LOAD_QUADS(slots.solver.velocity, i);
        p2_quads heft = P2_LOAD_QUADS(slots.solver.heft, i);
        p2_quads load = P2_LOAD_QUADS(slots.load, i);
        p2_quads gain = {terms.h * (heft.z * terms.gravity.x + heft.x * load.x),
                         terms.h * (heft.z * terms.gravity.y + heft.x * load.y),
                         terms.h * heft.y * load.z, P2_ZEROS};
        p2_vectors last = {velocity.x + substeps * gain.x, velocity.y + substeps * gain.y};
        p2_ints limited = limit_speed(&last.x, &last.y, terms.max_speed) & (heft.x > 0);
        if (p2_any(limited)) {
            velocity.x = p2_select(limited, last.x, velocity.x);
            velocity.y = p2_select(limited, last.y, velocity.y);
            gain.x = p2_keep(~limited, gain.x);
            gain.y = p2_keep(~limited, gain.y);
            P2_STORE_QUADS(slots.solver.velocity, i, velocity);
        }
        P2_STORE_QUADS(slots.load, i, gain);
        p2_store_ints(slots.status + i, limited & P2_STATUS_SPEED_LIMITED);
    }
    const record *velocities = (const record *)slots.solver.velocity;
    for (size_t i = run->first; i < run->end; i++) {
        ((record *)slots.earlier_velocity)[i] = velocities[i];
        ((record *)slots.solver.carry)[i] = 0 - velocities[i];
    }
}

/* `carry` holds minus the velocity that outside forces alone gave, so adding the present velocity
 * leaves what constraints did since. That is done again, which is the warm start. */
static void accelerate(const p2_slot_run *run) {
    const record_mask velocity_fields = {-1, -1, -1, 0};
    record *velocities = (record *)run->slots->solver.velocity;
    record *carries = (record *)run->slots->solver.carry;
    const record *gains = (const record *)run->slots->load;
    const record *decays = (const record *)run->slots->decay;
    for (size_t i = run->first, end = run->end_of_bodies; i < end; i++) {
        record constrained = (record)((record_mask)(velocities[i] + carries[i]) & velocity_fields);
        record unconstrained = (velocities[i] + gains[i]) * decays[i];
        velocities[i] = unconstrained + constrained;
        carries[i] = 0 - unconstrained;
    }
}

static void advance(const p2_slot_run *run) {
    const record linear = {run->terms->h, run->terms->h, 0, 0};
    const record angular = {0, 0, 0, run->terms->h};
    record *velocities = (record *)run->slots->solver.velocity;
    record *travels = (record *)run->slots->solver.travel;
    for (size_t i = run->first, end = run->end_of_bodies; i < end; i++) {
        record velocity = velocities[i];
        travels[i] += linear * velocity;
        velocities[i] =
            velocity + angular * __builtin_shufflevector(velocity, velocity, 2, 2, 2, 2);
    }
}

static void coast(const p2_slot_run *run) {
    const p2_slots slots = *run->slots;
    const float h = run->terms->h;
    for (size_t i = run->first; i < run->end; i += P2_LANES) {
        p2_quads velocity = P2_LOAD_QUADS(slots.solver.velocity, i);
        p2_quads travel = P2_LOAD_QUADS(slots.solver.travel, i);
        p2_quads gain = P2_LOAD_QUADS(slots.load, i);
        p2_quads decay = P2_LOAD_QUADS(slots.decay, i);
        for (int32_t left = run->terms->substeps; left > 0; left--) {
            velocity.x = (velocity.x + gain.x) * decay.x;
            velocity.y = (velocity.y + gain.y) * decay.y;
            velocity.z = (velocity.z + gain.z) * decay.z;
            travel.x += h * velocity.x;
            travel.y += h * velocity.y;
            velocity.w += h * velocity.z;
        }
        P2_STORE_QUADS(slots.solver.velocity, i, velocity);
        P2_STORE_QUADS(slots.solver.travel, i, travel);
    }
}

static void turn(const p2_slot_run *run) {
    const p2_solver_bodies bodies = run->slots->solver;
    for (size_t i = run->first; i < run->end; i += P2_LANES) {
        p2_quads travel = P2_LOAD_QUADS(bodies.travel, i);
        p2_vectors rotation = p2_lanes_rotation(P2_LOAD_QUADS(bodies.pose, i).z +
                                                P2_LOAD_QUADS(bodies.velocity, i).w);
        P2_STORE_QUADS(bodies.travel, i,
                       ((p2_quads){travel.x, travel.y, rotation.x + 0.0F, rotation.y + 0.0F}));
    }
}

static size_t find_fast(const p2_slot_run *run, int32_t *fast) {
    const p2_slots slots = *run->slots;
    size_t count = 0;
    for (size_t i = run->first; i < run->end; i += P2_LANES) {
        p2_quads travel = P2_LOAD_QUADS(slots.solver.travel, i);
        p2_quads bulk = P2_LOAD_QUADS(slots.bulk, i);
        p2_floats moved = p2_lengths(p2_first_vectors(travel)) +
                          bulk.y * p2_lanes_abs(P2_LOAD_QUADS(slots.solver.velocity, i).w);
        unsigned bits = p2_mask_bits((moved > P2_SAFE_TRAVEL * bulk.x) & (moved < P2_FAR));
        for (; bits != 0; bits &= bits - 1) {
            size_t slot = i + (size_t)__builtin_ctz(bits);
            fast[count] = (int32_t)slot;
            count += slots.solver.heft[slot].inverse_mass > 0;
        }
    }
    return count;
}

/* A turn is taken off in two parts, the first of which multiplies exactly. The bound is a little
 * over pi, so that a body lying at half a turn does not wrap back and forth. */
P2_INLINE void wrap_angle(p2_quads *pose) {
    const float turn_high = 6.28125F;
    const float turn_low = 1.93530717959e-3F;
    p2_floats turns = (pose->z * (float)(0.5 / P2_PI) + P2_ROUNDER) - P2_ROUNDER;
    turns = p2_keep(p2_lanes_abs(pose->z) > 3.2F, turns);
    pose->z = pose->z - turns * turn_high - turns * turn_low;
    pose->w += turns;
}

/* How far, or how fast, any point of a body goes at most. */
P2_INLINE p2_floats outline_measure(p2_floats x, p2_floats y, p2_floats angle, p2_floats extent) {
    return p2_lengths((p2_vectors){x, y}) + p2_lanes_abs(angle) * extent;
}

/* Returns which bodies may sleep. One that nothing can push is calm only if it stands. */
P2_INLINE p2_ints keep_calm(const p2_slots *slots, const p2_step_terms *terms, size_t i,
                            p2_quads pose, p2_quads velocity, p2_ints dynamic) {
    p2_quads bulk = P2_LOAD_QUADS(slots->bulk, i);
    p2_quads calm = P2_LOAD_QUADS(slots->calm, i);
    p2_quads earlier = P2_LOAD_QUADS(slots->earlier_velocity, i);
    float metre = terms->units_per_meter;
    p2_floats speed = outline_measure(velocity.x, velocity.y, velocity.z, bulk.z);
    p2_floats strayed = outline_measure(pose.x - calm.x, pose.y - calm.y, pose.z - calm.z, bulk.z);
    p2_floats change = outline_measure(velocity.x - earlier.x, velocity.y - earlier.y,
                                       velocity.z - earlier.z, bulk.z);
    p2_ints is_calm = (speed <= p2_keep(dynamic, p2_splat(CALM_SPEED * metre))) &
                      ((strayed < terms->slop) | (calm.w == 0));
    /* At the top of a free flight it is slow, but nothing holds up even a tenth of its fall. */
    p2_quads gain = P2_LOAD_QUADS(slots->load, i);
    p2_vectors fall = p2_vectors_scale(p2_splat((float)terms->substeps), p2_first_vectors(gain));
    p2_vectors held = {velocity.x - earlier.x - fall.x, velocity.y - earlier.y - fall.y};
    is_calm &= 100 * p2_vectors_dot(held, held) >= p2_vectors_dot(fall, fall);
    p2_ints goes_on = is_calm & (calm.w > 0);
    calm = (p2_quads){p2_select(goes_on, calm.x, pose.x), p2_select(goes_on, calm.y, pose.y),
                      p2_select(goes_on, calm.z, pose.z), p2_keep(is_calm, calm.w + bulk.w)};
    P2_STORE_QUADS(slots->calm, i, calm);
    p2_ints is_still =
        (speed < STILL_SPEED * metre) & (change < STILL_ACCELERATION * metre * terms->dt);
    return (calm.w >= p2_select(is_still, p2_splat(STILL_TIME), p2_splat(CALM_TIME))) &
           (bulk.w > 0);
}

static p2_commit_summary commit(const p2_slot_run *run) {
    const p2_slots slots = *run->slots;
    const p2_step_terms terms = *run->terms;
    p2_ints all = {0};
    p2_floats most_move = P2_ZEROS;
    p2_floats most_turn = P2_ZEROS;
    for (size_t i = run->first; i < run->end; i += P2_LANES) {
        p2_quads before = P2_LOAD_QUADS(slots.solver.pose, i);
        p2_quads travel = P2_LOAD_QUADS(slots.solver.travel, i);
        p2_quads velocity = P2_LOAD_QUADS(slots.solver.velocity, i);
        p2_quads pose = {before.x + travel.x, before.y + travel.y, before.z + velocity.w, before.w};
        p2_quads bulk = P2_LOAD_QUADS(slots.bulk, i);
        p2_floats margin =
            p2_lanes_clamp(bulk.x, p2_splat(terms.slop), p2_splat(p2_contact_margin(terms.slop)));
        most_move = p2_lanes_max(outline_measure(travel.x, travel.y, velocity.w, bulk.y) / margin,
                                 most_move);
        most_turn = p2_lanes_max(p2_keep(bulk.y > 0, p2_lanes_abs(velocity.w)), most_turn);
        wrap_angle(&pose);
        p2_vectors rotation = p2_lanes_rotation(pose.z);
        travel = (p2_quads){p2_flush_tiny((before.x - pose.x) + travel.x),
                            p2_flush_tiny((before.y - pose.y) + travel.y), rotation.x + 0.0F,
                            rotation.y + 0.0F};
        p2_ints dynamic = P2_LOAD_QUADS(slots.solver.heft, i).x > 0;
        p2_vectors capped = p2_first_vectors(velocity);
        p2_ints limited = limit_speed(&capped.x, &capped.y, terms.max_speed) & dynamic;
        capped = p2_vectors_select(limited, capped, p2_first_vectors(velocity));
        velocity = (p2_quads){p2_flush_tiny(capped.x), p2_flush_tiny(capped.y),
                              p2_flush_tiny(velocity.z), P2_ZEROS};
        P2_STORE_QUADS(slots.solver.pose, i, pose);
        P2_STORE_QUADS(slots.solver.travel, i, travel);
        P2_STORE_QUADS(slots.solver.velocity, i, velocity);

        p2_floats zero_if_finite = (pose.x * 0 + pose.y * 0) + (rotation.x * 0 + velocity.z * 0) +
                                   (velocity.x * 0 + velocity.y * 0);
        p2_ints status = p2_load_ints(slots.status + i) | (limited & P2_STATUS_SPEED_LIMITED) |
                         ((zero_if_finite != 0) & P2_STATUS_NONFINITE);
        if (terms.allow_sleep) {
            status |= keep_calm(&slots, &terms, i, pose, velocity, dynamic) & P2_STATUS_AT_REST;
        }
        p2_store_ints(slots.status + i, status);
        all |= status;
    }
    memset(slots.load + run->first, 0, (run->end - run->first) * sizeof *slots.load);
    int32_t together = 0;
    for (int lane = 0; lane < P2_LANES; lane++) {
        together |= all[lane];
    }
    return (p2_commit_summary){together, p2_greatest_lane(most_move), p2_greatest_lane(most_turn)};
}

const p2_body_kernels P2_LANES_NAME(p2_body_kernels) = {begin, accelerate, advance, coast,
                                                        turn,  find_fast,  commit};
