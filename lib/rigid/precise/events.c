#include "rigid/precise/events.h"

#include "rigid/precise/contacts.h"
#include "rigid/precise/laws.h"

enum {
    ROW_SAMPLES = 4,
    MAX_PAIR_SAMPLES = 4096,
    BISECTIONS = 48
};

/* Two parts are looked at whenever they may have closed their gap, or else have moved by this share
 * of their size. */
static const double STRIDE_APART = 2e-3;
static const double STRIDE_TOUCHING = 0.1;
/* A gap or slip must fall by this share of `skin` or `creep`, so that rounding makes no event. */
static const double LEAST_FALL = 1e-6;
/* Between its stages, a step may be this many times as fast as at any of them. */
static const double SPEED_MARGIN = 1.1;
static const double EFFORT_OF_A_SAMPLE = 4;

typedef struct search {
    p2_multibody *system;
    double step;
    const p2_system_row *row;
    const p2_system_pair *pair;
    double margin; /* how far the pair was from its event, when last looked at */
} search;

typedef bool event_test(search *in, double share);

/* The quintic that has the position, velocity and acceleration of both ends of the step. */
static p2_movement interpolate(const search *in, const p2_system_body *body, double s) {
    const double h = in->step;
    const p2_movement *first = &body->rates[0];
    const p2_movement *last = &body->rates[in->system->method->last_stage];
    const p2_triple data[] = {body->mean_velocity, first->position, last->position,
                              p2_triple_scale(h, first->velocity),
                              p2_triple_scale(h, last->velocity)};
    static const double BASIS[5][5] = {{0, 0, 10, -15, 6},
                                       {1, 0, -6, 8, -3},
                                       {0, 0, -4, 7, -3},
                                       {0, 0.5, -1.5, 1.5, -0.5},
                                       {0, 0, 0.5, -1, 0.5}};
    p2_movement result = {0};
    for (int i = 0; i < 5; i++) {
        const double *c = BASIS[i];
        double value = s * (c[0] + s * (c[1] + s * (c[2] + s * (c[3] + s * c[4]))));
        double slope = c[0] + s * (2 * c[1] + s * (3 * c[2] + s * (4 * c[3] + s * 5 * c[4])));
        result.position = p2_triple_add_scaled(result.position, value, data[i]);
        result.velocity = p2_triple_add_scaled(result.velocity, slope, data[i]);
    }
    result.position = p2_triple_add_scaled(body->start.position, h, result.position);
    return result;
}

static double bisect(search *in, event_test *has_happened, double before, double after) {
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (before + after) / 2;
        *(has_happened(in, middle) ? &after : &before) = middle;
    }
    return after;
}

/* ---- Rows ---- */

/* The frames are those of a contact's row. */
static double room_of(const p2_multibody *system, const p2_system_row *row, p2_frame_of_body owner,
                      p2_frame_of_body other) {
    p2_frame_of_body frames[2];
    frames[row->feature.owner] = owner;
    frames[1 - row->feature.owner] = other;
    return p2_feature_room(system->pairs.items[row->pair].hulls, frames, row->feature);
}

void p2_arm_events(p2_multibody *system) {
    P2_EACH_OF (system->rows, row) {
        row->least = row->mode == P2_SLIDING
                         ? p2_fmin(row->sense * p2_slip_of(row) - LEAST_FALL * system->creep, 0)
                         : p2_fmin(p2_gap_of(row) - LEAST_FALL * system->skin, 0);
        if (row->law == P2_STOP) {
            row->sense = row->rate > system->creep ? 1 : 0;
        }
        if (p2_is_contact_stop(row)) {
            double room = room_of(system, row, system->frames.items[row->bodies[0]],
                                  system->frames.items[row->bodies[1]]);
            row->least_room = p2_fmin(room, 0) - 2 * system->skin;
        }
    }
}

typedef struct reading {
    double gap, slip;
    p2_frame_of_body frames[P2_MAX_COORDINATE_ENDS];
} reading;

static reading read_row(const search *in, const p2_system_row *row, double share) {
    static const int32_t ENDS[] = {0, 1, 2, 3};
    reading seen = {0};
    p2_triple velocities[P2_MAX_COORDINATE_ENDS];
    for (int end = 0; end < row->end_count; end++) {
        p2_movement state = interpolate(in, &in->system->bodies.items[row->bodies[end]], share);
        seen.frames[end] = p2_frame_at(state.position);
        velocities[end] = state.velocity;
    }
    p2_linearisation at;
    p2_linearise(row->terms, ENDS, row->end_count, seen.frames, &at);
    seen.gap = at.value - row->rest;
    seen.slip = row->gain * seen.gap - row->speed;
    for (int end = 0; end < row->end_count; end++) {
        seen.slip += p2_triple_dot(at.jacobian[end], velocities[end]);
    }
    return seen;
}

static bool slide_has_changed(search *in, double share) {
    const p2_system_row *row = in->row;
    double slip = read_row(in, row, share).slip;
    if (row->mode == P2_CLOSED) {
        return fabs(slip) > 2 * in->system->creep;
    }
    if (row->partner == 0) {
        return row->sense * slip < row->least;
    }
    const p2_system_row *partner = row + row->partner;
    return row->sense * slip + partner->sense * read_row(in, partner, share).slip <
           in->system->creep / 4;
}

/* A ratchet takes its tooth where it turns back. */
static bool stop_has_changed(search *in, double share) {
    const p2_system_row *row = in->row;
    reading seen = read_row(in, row, share);
    if (row->pair != P2_NONE &&
        room_of(in->system, row, seen.frames[0], seen.frames[1]) < row->least_room) {
        return true;
    }
    if (row->mode == P2_CLOSED) {
        return seen.slip > 2 * in->system->creep;
    }
    return seen.gap < row->least ||
           (row->pitch > 0 && seen.slip < 0 && (row->sense > 0 || seen.gap >= row->pitch));
}

static bool stop_is_opening(search *in, double share) {
    return read_row(in, in->row, share).slip >= 0;
}

/* A gap may close and open again between two samples, so one is put where it is least. */
static double search_row(search *in, double end) {
    bool is_stop = in->row->law == P2_STOP;
    bool may_dip = is_stop && in->row->mode == P2_OPEN;
    event_test *has_happened = is_stop ? stop_has_changed : slide_has_changed;
    bool was_opening = !may_dip || stop_is_opening(in, 0);
    for (int i = 0; i < ROW_SAMPLES; i++) {
        double before = end * i / ROW_SAMPLES;
        double share = end * (i + 1) / ROW_SAMPLES;
        bool is_opening = !may_dip || stop_is_opening(in, share);
        double lowest = is_opening && !was_opening ? bisect(in, stop_is_opening, before, share) : 0;
        if (lowest > 0 && has_happened(in, lowest)) {
            return bisect(in, has_happened, before, lowest);
        }
        if (has_happened(in, share)) {
            return bisect(in, has_happened, before, share);
        }
        was_opening = is_opening;
    }
    return end;
}

/* ---- Pairs ---- */

/* Parts that collide and touched as the step began have rows, which find all but a new feature. For
 * others that touched, the event is that they part. */
static double margin_of(const search *in, double gap) {
    const p2_system_pair *pair = in->pair;
    double skin = in->system->skin;
    if (pair->gap > skin) {
        return gap;
    }
    return p2_pair_collides(pair) ? gap - p2_fmin(pair->gap, 0) + skin : 2 * skin - gap;
}

static bool pair_has_changed(search *in, double share) {
    const p2_system_pair *pair = in->pair;
    p2_frame_of_body frames[2];
    for (int side = 0; side < 2; side++) {
        const p2_system_body *body = &in->system->bodies.items[pair->bodies[side]];
        frames[side] = p2_frame_at(interpolate(in, body, share).position);
    }
    in->margin = margin_of(in, p2_collide_hulls(pair->hulls, frames, in->system->skin).gap);
    return in->margin < 0;
}

/* A bound on how far the two outlines move against each other in the step. */
static double relative_travel(const search *in) {
    const p2_system_body *a = &in->system->bodies.items[in->pair->bodies[0]];
    const p2_system_body *b = &in->system->bodies.items[in->pair->bodies[1]];
    double speed = 0;
    for (int stage = 0; stage <= in->system->method->last_stage; stage++) {
        speed = p2_fmax(speed,
                        p2_closing_bound(a, a->rates[stage].position, b, b->rates[stage].position));
    }
    return SPEED_MARGIN * speed * in->step;
}

/* Conservative advancement. */
static double search_pair(search *in, double end) {
    double travel = relative_travel(in);
    double stride =
        in->pair->size * (in->pair->gap > in->system->skin ? STRIDE_APART : STRIDE_TOUCHING);
    in->margin = margin_of(in, in->pair->gap);
    double share = 0;
    for (int i = 0; share < end && in->margin < travel * (end - share); i++) {
        if (i == MAX_PAIR_SAMPLES) {
            return share; /* the next step goes on from here */
        }
        double next = p2_fmin(share + p2_fmax(in->margin, stride) / travel, end);
        in->system->effort += EFFORT_OF_A_SAMPLE;
        if (pair_has_changed(in, next)) {
            return bisect(in, pair_has_changed, share, next);
        }
        share = next;
    }
    return end;
}

double p2_find_event(p2_multibody *system, double step) {
    double first = 1;
    P2_EACH_OF (system->rows, row) {
        bool rubs = (row->law == P2_GRIP || row->law == P2_DRIVE) && row->mode != P2_OPEN;
        if (row->law == P2_STOP || rubs) {
            first = search_row(&(search){.system = system, .step = step, .row = row}, first);
        }
    }
    P2_EACH_OF (system->pairs, pair) {
        if (!(pair->role == P2_WAKING_PAIR && pair->touches)) {
            first = search_pair(&(search){.system = system, .step = step, .pair = pair}, first);
        }
    }
    return first;
}

/* ---- Forces ---- */

static bool has_given_way(search *in, double share) {
    p2_multibody *system = in->system;
    P2_EACH_OF (system->bodies, body) {
        body->now = interpolate(in, body, share);
    }
    return p2_accelerate(system, system->time + share * in->step, P2_MAX_STAGES) &&
           p2_some_row_gives_way(system);
}

double p2_find_release(p2_multibody *system, double step) {
    if (!p2_some_row_gives_way(system)) {
        return 1;
    }
    search in = {.system = system, .step = step};
    double before = 0;
    double after = 1 - DBL_EPSILON;
    while ((after - before) * step > system->tolerance * system->dt) {
        double middle = (before + after) / 2;
        *(has_given_way(&in, middle) ? &after : &before) = middle;
    }
    return after;
}
