#include "src/check/trajectory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/number_text.h"
#include "log/wide.h"

#define COPY_ROWS(array, rows)                                                                     \
    ((rows).count == 0 ||                                                                          \
     (p2_array_resize(array, (rows).count) &&                                                      \
      memcpy((array)->items, (rows).items, (rows).count * sizeof *(rows).items)))

static bool has_name(const p2_name_list *names, int64_t serial) {
    return (size_t)serial < names->count && names->items[serial];
}

static bool keep_name(p2_name_list *names, int64_t serial, const char *name, p2_arena *arena) {
    while (names->count <= (size_t)serial) {
        if (!p2_array_push(names, NULL)) {
            return false;
        }
    }
    names->items[serial] = p2_arena_string(arena, name, strlen(name));
    return names->items[serial] != NULL;
}

static bool begin(p2_sink *sink, const p2_log_header *header, p2_error *error) {
    p2_trajectory *trajectory = (p2_trajectory *)sink;
    bool ok = true;
    for (size_t i = 0; ok && i < header->probe_count; i++) {
        ok = keep_name(&trajectory->probe_names, (int64_t)i, header->probe_names[i],
                       &trajectory->arena);
    }
    return ok || p2_fail_memory(error);
}

static bool copy_bodies(p2_trajectory *trajectory, p2_snapshot *snapshot,
                        const p2_log_state *state) {
    bool ok = p2_array_resize(&snapshot->bodies, state->all.bodies.count);
    for (size_t i = 0; ok && i < snapshot->bodies.count; i++) {
        int64_t body = state->all.bodies.items[i].body;
        snapshot->bodies.items[i].body = body;
        p2_log_read_motion(state, i, snapshot->bodies.items[i].motion);
        ok = has_name(&trajectory->body_names, body) ||
             keep_name(&trajectory->body_names, body, p2_log_name(state, P2_TABLE_PROPERTIES, body),
                       &trajectory->arena);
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
    return (copy_bodies(trajectory, snapshot, state) &&
            COPY_ROWS(&snapshot->particles, state->all.particles) &&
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
    p2_array_free(&trajectory->body_names);
    p2_array_free(&trajectory->probe_names);
    p2_arena_free(&trajectory->arena);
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
    const p2_trajectory *named;
    const char *name; /* of the body or probe in hand; NULL for a particle, which has a number */
    int64_t number;
} judge;

static bool is_within(const judge *by, int kind, double difference) {
    static const char *const NAMES[P2_CHECK_KIND_COUNT] = {[P2_CHECK_POSITION] = "position",
                                                           [P2_CHECK_ANGLE] = "angle",
                                                           [P2_CHECK_VELOCITY] = "velocity",
                                                           [P2_CHECK_SPIN] = "spin",
                                                           [P2_CHECK_PROBE] = "value"};
    if (isnan(by->tolerance[kind]) || fabs(difference) <= by->tolerance[kind]) {
        return true;
    }
    char particle[sizeof "particle " + P2_NUMBER_CAPACITY];
    (void)snprintf(particle, sizeof particle, "particle %" PRId64, by->number);
    return p2_fail(by->cause, "the %s of %s differs by %.3g, which is more than %g", NAMES[kind],
                   by->name ? by->name : particle, fabs(difference), by->tolerance[kind]);
}

static double distance(p2_vec2 a, p2_vec2 b) {
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

static bool snapshots_agree(const p2_snapshot *a, const p2_snapshot *b, judge by) {
    bool agree = (a->bodies.count == b->bodies.count && a->particles.count == b->particles.count &&
                  a->probes.count == b->probes.count) ||
                 p2_fail(by.cause, "the number of bodies or particles differs");
    for (size_t i = 0; agree && i < a->bodies.count; i++) {
        const double *x = a->bodies.items[i].motion;
        const double *y = b->bodies.items[i].motion;
        by.name = by.named->body_names.items[a->bodies.items[i].body];
        agree = is_within(&by, P2_CHECK_POSITION, hypot(x[0] - y[0], x[1] - y[1])) &&
                is_within(&by, P2_CHECK_ANGLE, x[2] - y[2]) &&
                is_within(&by, P2_CHECK_VELOCITY, hypot(x[3] - y[3], x[4] - y[4])) &&
                is_within(&by, P2_CHECK_SPIN, x[5] - y[5]);
    }
    by.name = NULL;
    for (size_t i = 0; agree && i < a->particles.count; i++) {
        const p2_log_particle *x = &a->particles.items[i];
        const p2_log_particle *y = &b->particles.items[i];
        by.number = x->particle;
        agree = is_within(&by, P2_CHECK_POSITION, distance(x->position, y->position)) &&
                is_within(&by, P2_CHECK_VELOCITY, distance(x->velocity, y->velocity));
    }
    for (size_t i = 0; agree && i < a->probes.count; i++) {
        by.name = by.named->probe_names.items[a->probes.items[i].probe];
        agree = is_within(&by, P2_CHECK_PROBE, a->probes.items[i].value - b->probes.items[i].value);
    }
    return agree;
}

bool p2_trajectories_diverge(const p2_trajectory *a, const p2_trajectory *b,
                             const double *tolerance, p2_divergence *divergence) {
    divergence->last_frame = -1;
    const p2_trajectory *longer = b->snapshots.count > a->snapshots.count ? b : a;
    for (size_t i = 0; i < longer->snapshots.count; i++) {
        divergence->frame = longer->snapshots.items[i].frame;
        if (i == a->snapshots.count || i == b->snapshots.count ||
            a->snapshots.items[i].frame != b->snapshots.items[i].frame) {
            p2_fail(&divergence->cause, "only one of the runs has stopped");
            return true;
        }
        if (!snapshots_agree(
                &a->snapshots.items[i], &b->snapshots.items[i],
                (judge){.tolerance = tolerance, .cause = &divergence->cause, .named = a})) {
            return true;
        }
        divergence->last_frame = divergence->frame;
    }
    return false;
}
