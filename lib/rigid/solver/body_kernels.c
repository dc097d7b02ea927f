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
    const p2_time_step step = *run->step;
    const float substeps = (float)step.substeps;
    for (size_t i = run->first; i < run->end; i += P2_LANES) {
        p2_quads velocity = P2_LOAD_QUADS(slots.solver.velocity, i);
        p2_quads inverse_mass = P2_LOAD_QUADS(slots.solver.inverse_mass, i);
        p2_quads load = P2_LOAD_QUADS(slots.load, i);
        p2_quads gain = {step.h * (inverse_mass.z * step.gravity.x + inverse_mass.x * load.x),
                         step.h * (inverse_mass.z * step.gravity.y + inverse_mass.x * load.y),
                         step.h * inverse_mass.y * load.z, P2_ZEROS};
        p2_vectors last = {velocity.x + substeps * gain.x, velocity.y + substeps * gain.y};
        p2_ints limited = limit_speed(&last.x, &last.y, step.max_speed) & (inverse_mass.x > 0);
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
static void integrate_velocities(const p2_slot_run *run) {
    const record_mask velocity_fields = {-1, -1, -1, 0};
    record *velocities = (record *)run->slots->solver.velocity;
    record *carries = (record *)run->slots->solver.carry;
    const record *gains = (const record *)run->slots->load;
    const record *dampings = (const record *)run->slots->damping;
    for (size_t i = run->first, end = run->end_of_bodies; i < end; i++) {
        record constrained = (record)((record_mask)(velocities[i] + carries[i]) & velocity_fields);
        record unconstrained = (velocities[i] + gains[i]) * dampings[i];
        velocities[i] = unconstrained + constrained;
        carries[i] = 0 - unconstrained;
    }
}

static void integrate_positions(const p2_slot_run *run) {
    const record linear = {run->step->h, run->step->h, 0, 0};
    const record angular = {0, 0, 0, run->step->h};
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
    const float h = run->step->h;
    for (size_t i = run->first; i < run->end; i += P2_LANES) {
        p2_quads velocity = P2_LOAD_QUADS(slots.solver.velocity, i);
        p2_quads travel = P2_LOAD_QUADS(slots.solver.travel, i);
        p2_quads gain = P2_LOAD_QUADS(slots.load, i);
        p2_quads damping = P2_LOAD_QUADS(slots.damping, i);
        for (int32_t left = run->step->substeps; left > 0; left--) {
            velocity.x = (velocity.x + gain.x) * damping.x;
            velocity.y = (velocity.y + gain.y) * damping.y;
            velocity.z = (velocity.z + gain.z) * damping.z;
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
        p2_quads extents = P2_LOAD_QUADS(slots.extents, i);
        p2_floats moved = p2_lengths(p2_first_vectors(travel)) +
                          extents.y * p2_lanes_abs(P2_LOAD_QUADS(slots.solver.velocity, i).w);
        unsigned bits = p2_mask_bits((moved > P2_SAFE_TRAVEL * extents.x) & (moved < P2_FAR));
        for (; bits != 0; bits &= bits - 1) {
            size_t slot = i + (size_t)__builtin_ctz(bits);
            fast[count] = (int32_t)slot;
            count += slots.solver.inverse_mass[slot].linear > 0;
        }
    }
    return count;
}

/* A turn is taken off in two parts, the first of which multiplies exactly. The bound is a little
 * over pi, so that a body lying at half a turn does not wrap back and forth. */
P2_INLINE void wrap_angle(p2_quads *pose) {
    const float turn_high = 6.28125F;
    const float turn_low = 1.93530717959e-3F;
    const float bound = 3.2F;
    p2_floats turns = (pose->z * (float)(0.5 / P2_PI) + P2_ROUNDER) - P2_ROUNDER;
    turns = p2_keep(p2_lanes_abs(pose->z) > bound, turns);
    pose->z = pose->z - turns * turn_high - turns * turn_low;
    pose->w += turns;
}

/* How far, or how fast, any point of a body goes at most. */
P2_INLINE p2_floats outline_measure(p2_floats x, p2_floats y, p2_floats angle, p2_floats extent) {
    return p2_lengths((p2_vectors){x, y}) + p2_lanes_abs(angle) * extent;
}

/* Returns which bodies may sleep. One that nothing can push is calm only if it stands. */
P2_INLINE p2_ints update_sleep_timers(const p2_slots *slots, const p2_time_step *step, size_t i,
                                      p2_quads pose, p2_quads velocity, p2_ints dynamic) {
    p2_quads extents = P2_LOAD_QUADS(slots->extents, i);
    p2_quads sleep_timer = P2_LOAD_QUADS(slots->sleep_timer, i);
    p2_quads earlier = P2_LOAD_QUADS(slots->earlier_velocity, i);
    float metre = step->units_per_meter;
    p2_floats speed = outline_measure(velocity.x, velocity.y, velocity.z, extents.z);
    p2_floats strayed = outline_measure(pose.x - sleep_timer.x, pose.y - sleep_timer.y,
                                        pose.z - sleep_timer.z, extents.z);
    p2_floats change = outline_measure(velocity.x - earlier.x, velocity.y - earlier.y,
                                       velocity.z - earlier.z, extents.z);
    p2_ints is_calm = (speed <= p2_keep(dynamic, p2_splat(CALM_SPEED * metre))) &
                      ((strayed < step->slop) | (sleep_timer.w == 0));
    /* A body is also slow at the top of a free flight, so constraints must cancel at least a tenth
     * of what gravity and loads give it. */
    p2_quads gain = P2_LOAD_QUADS(slots->load, i);
    p2_vectors fall = p2_vectors_scale(p2_splat((float)step->substeps), p2_first_vectors(gain));
    p2_vectors held = {velocity.x - earlier.x - fall.x, velocity.y - earlier.y - fall.y};
    is_calm &= 100 * p2_vectors_dot(held, held) >= p2_vectors_dot(fall, fall);
    p2_ints goes_on = is_calm & (sleep_timer.w > 0);
    sleep_timer = (p2_quads){
        p2_select(goes_on, sleep_timer.x, pose.x), p2_select(goes_on, sleep_timer.y, pose.y),
        p2_select(goes_on, sleep_timer.z, pose.z), p2_keep(is_calm, sleep_timer.w + extents.w)};
    P2_STORE_QUADS(slots->sleep_timer, i, sleep_timer);
    p2_ints is_still =
        (speed < STILL_SPEED * metre) & (change < STILL_ACCELERATION * metre * step->dt);
    return (sleep_timer.w >= p2_select(is_still, p2_splat(STILL_TIME), p2_splat(CALM_TIME))) &
           (extents.w > 0);
}

static p2_commit_summary commit(const p2_slot_run *run) {
    const p2_slots slots = *run->slots;
    const p2_time_step step = *run->step;
    p2_ints all = {0};
    p2_floats max_move = P2_ZEROS;
    p2_floats max_turn = P2_ZEROS;
    for (size_t i = run->first; i < run->end; i += P2_LANES) {
        p2_quads before = P2_LOAD_QUADS(slots.solver.pose, i);
        p2_quads travel = P2_LOAD_QUADS(slots.solver.travel, i);
        p2_quads velocity = P2_LOAD_QUADS(slots.solver.velocity, i);
        p2_quads pose = {before.x + travel.x, before.y + travel.y, before.z + velocity.w, before.w};
        p2_quads extents = P2_LOAD_QUADS(slots.extents, i);
        p2_floats margin =
            p2_lanes_clamp(extents.x, p2_splat(step.slop), p2_splat(p2_contact_margin(step.slop)));
        p2_floats moved = outline_measure(travel.x, travel.y, velocity.w, extents.y);
        max_move = p2_lanes_max(moved / margin, max_move);
        max_turn = p2_lanes_max(p2_keep(extents.y > 0, p2_lanes_abs(velocity.w)), max_turn);
        wrap_angle(&pose);
        p2_vectors rotation = p2_lanes_rotation(pose.z);
        travel = (p2_quads){p2_flush_tiny((before.x - pose.x) + travel.x),
                            p2_flush_tiny((before.y - pose.y) + travel.y), rotation.x + 0.0F,
                            rotation.y + 0.0F};
        p2_ints dynamic = P2_LOAD_QUADS(slots.solver.inverse_mass, i).x > 0;
        p2_vectors capped = p2_first_vectors(velocity);
        p2_ints limited = limit_speed(&capped.x, &capped.y, step.max_speed) & dynamic;
        capped = p2_vectors_select(limited, capped, p2_first_vectors(velocity));
        velocity = (p2_quads){p2_flush_tiny(capped.x), p2_flush_tiny(capped.y),
                              p2_flush_tiny(velocity.z), P2_ZEROS};
        P2_STORE_QUADS(slots.solver.pose, i, pose);
        P2_STORE_QUADS(slots.solver.travel, i, travel);
        P2_STORE_QUADS(slots.solver.velocity, i, velocity);

        p2_floats zero_if_finite = (pose.x * 0 + pose.y * 0) + (rotation.x * 0 + velocity.z * 0) +
                                   (velocity.x * 0 + velocity.y * 0);
        p2_ints status = p2_load_ints(slots.status + i) | (limited & P2_STATUS_SPEED_LIMITED) |
                         ((zero_if_finite != 0) & P2_STATUS_NONFINITE) |
                         ((moved > extents.x) & P2_STATUS_FAST);
        if (step.allow_sleep) {
            status |=
                update_sleep_timers(&slots, &step, i, pose, velocity, dynamic) & P2_STATUS_AT_REST;
        }
        p2_store_ints(slots.status + i, status);
        all |= status;
    }
    memset(slots.load + run->first, 0, (run->end - run->first) * sizeof *slots.load);
    int32_t together = 0;
    for (int lane = 0; lane < P2_LANES; lane++) {
        together |= all[lane];
    }
    return (p2_commit_summary){together, p2_greatest_lane(max_move), p2_greatest_lane(max_turn)};
}

const p2_body_kernels P2_LANES_NAME(p2_body_kernels) = {
    begin, integrate_velocities, integrate_positions, coast, turn, find_fast, commit};
