#include "src/check/trajectory.h"

#include <inttypes.h>
#include <math.h>

#include "log/wide.h"

#define COPY_ROWS(array, rows)                                                                     \
    ((rows).count == 0 ||                                                                          \
     (p2_array_resize(array, (rows).count) &&                                                      \
      memcpy((array)->items, (rows).items, (rows).count * sizeof *(rows).items)))

static bool begin(p2_sink *sink, const p2_log_header *header, p2_error *error) {
    (void)sink, (void)header, (void)error;
    return true;
}

static bool copy_bodies(p2_snapshot *snapshot, const p2_log_state *state) {
    bool ok = p2_array_resize(&snapshot->bodies, state->all.bodies.count);
    for (size_t i = 0; ok && i < snapshot->bodies.count; i++) {
        snapshot->bodies.items[i].body = state->all.bodies.items[i].body;
        p2_log_read_motion(state, i, snapshot->bodies.items[i].motion);
    }
    return ok;
}

static bool take_snapshot(p2_sink *sink, const p2_log_state *state, p2_error *error) {
    p2_trajectory *trajectory = (p2_trajectory *)sink;
    if (!state->sampled || state->frame % trajectory->division != 0) {
        return true;
    }
    int64_t frame = state->frame / trajectory->division;
    trajectory->particle_frames +=
        (double)state->all.particles.count * (double)(frame - trajectory->last_frame);
    trajectory->last_frame = frame;
    if (!p2_array_push(&trajectory->snapshots, (p2_snapshot){.frame = trajectory->last_frame})) {
        return p2_fail_memory(error);
    }
    p2_snapshot *snapshot = &trajectory->snapshots.items[trajectory->snapshots.count - 1];
    return (copy_bodies(snapshot, state) && COPY_ROWS(&snapshot->particles, state->all.particles) &&
            COPY_ROWS(&snapshot->probes, state->all.probes)) ||
           p2_fail_memory(error);
}

static bool finish(p2_sink *sink, const char *stop_reason, p2_error *error) {
    (void)sink, (void)stop_reason, (void)error;
    return true;
}

static void leave_to_owner(p2_sink *sink) {
    (void)sink;
}

p2_sink *p2_trajectory_sink(p2_trajectory *trajectory, int division) {
    trajectory->sink = (p2_sink){
        .begin = begin, .write = take_snapshot, .finish = finish, .destroy = leave_to_owner};
    trajectory->division = division;
    return &trajectory->sink;
}

void p2_trajectory_free(p2_trajectory *trajectory) {
    for (size_t i = 0; i < trajectory->snapshots.count; i++) {
        p2_array_free(&trajectory->snapshots.items[i].bodies);
        p2_array_free(&trajectory->snapshots.items[i].particles);
        p2_array_free(&trajectory->snapshots.items[i].probes);
    }
    p2_array_free(&trajectory->snapshots);
}

bool p2_trajectory_measures(const p2_trajectory *trajectory, const double *tolerance) {
    bool linear = !isnan(tolerance[P2_CHECK_POSITION]) || !isnan(tolerance[P2_CHECK_VELOCITY]);
    bool angular = !isnan(tolerance[P2_CHECK_ANGLE]) || !isnan(tolerance[P2_CHECK_SPIN]);
    for (size_t i = 0; i < trajectory->snapshots.count; i++) {
        const p2_snapshot *snapshot = &trajectory->snapshots.items[i];
        if ((snapshot->bodies.count > 0 && (linear || angular)) ||
            (snapshot->particles.count > 0 && linear) ||
            (snapshot->probes.count > 0 && !isnan(tolerance[P2_CHECK_PROBE]))) {
            return true;
        }
    }
    return false;
}

/* ---- Comparing ---- */

typedef struct judge {
    const double *tolerance;
    p2_error *cause;
    const char *noun; /* of the row in hand */
    int64_t number;
} judge;

static bool is_within(const judge *by, int kind, double difference) {
    static const char *const NAMES[P2_CHECK_KIND_COUNT] = {[P2_CHECK_POSITION] = "position",
                                                           [P2_CHECK_ANGLE] = "angle",
                                                           [P2_CHECK_VELOCITY] = "velocity",
                                                           [P2_CHECK_SPIN] = "spin",
                                                           [P2_CHECK_PROBE] = "value"};
    return isnan(by->tolerance[kind]) || fabs(difference) <= by->tolerance[kind] ||
           p2_fail(by->cause, "the %s of %s %" PRId64 " differs by %.3g, which is more than %g",
                   NAMES[kind], by->noun, by->number, fabs(difference), by->tolerance[kind]);
}

static double distance(p2_vec2 a, p2_vec2 b) {
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

static bool snapshots_agree(const p2_snapshot *a, const p2_snapshot *b, judge by) {
    bool agree = (a->bodies.count == b->bodies.count && a->particles.count == b->particles.count &&
                  a->probes.count == b->probes.count) ||
                 p2_fail(by.cause, "the number of bodies or particles differs");
    by.noun = "body";
    for (size_t i = 0; agree && i < a->bodies.count; i++) {
        const double *x = a->bodies.items[i].motion;
        const double *y = b->bodies.items[i].motion;
        by.number = a->bodies.items[i].body;
        agree = is_within(&by, P2_CHECK_POSITION, hypot(x[0] - y[0], x[1] - y[1])) &&
                is_within(&by, P2_CHECK_ANGLE, x[2] - y[2]) &&
                is_within(&by, P2_CHECK_VELOCITY, hypot(x[3] - y[3], x[4] - y[4])) &&
                is_within(&by, P2_CHECK_SPIN, x[5] - y[5]);
    }
    by.noun = "particle";
    for (size_t i = 0; agree && i < a->particles.count; i++) {
        const p2_log_particle *x = &a->particles.items[i];
        const p2_log_particle *y = &b->particles.items[i];
        by.number = x->particle;
        agree = is_within(&by, P2_CHECK_POSITION, distance(x->position, y->position)) &&
                is_within(&by, P2_CHECK_VELOCITY, distance(x->velocity, y->velocity));
    }
    by.noun = "probe";
    for (size_t i = 0; agree && i < a->probes.count; i++) {
        by.number = a->probes.items[i].probe;
        agree = is_within(&by, P2_CHECK_PROBE, a->probes.items[i].value - b->probes.items[i].value);
    }
    return agree;
}

bool p2_trajectories_diverge(const p2_trajectory *a, const p2_trajectory *b,
                             const double *tolerance, p2_divergence *divergence) {
    divergence->last_frame = -1;
    for (size_t i = 0; i < a->snapshots.count; i++) {
        const p2_snapshot *snapshot = &a->snapshots.items[i];
        divergence->frame = snapshot->frame;
        if (i == b->snapshots.count || b->snapshots.items[i].frame != snapshot->frame) {
            p2_fail(&divergence->cause, "only one of the runs has stopped");
            return true;
        }
        if (!snapshots_agree(snapshot, &b->snapshots.items[i],
                             (judge){.tolerance = tolerance, .cause = &divergence->cause})) {
            return true;
        }
        divergence->last_frame = snapshot->frame;
    }
    return false;
}
