#include "log/import/overlay.h"

#include "base/maths.h"
#include "log/recorder.h"

typedef struct overlay {
    const p2_series_set *table;
    p2_text name;
    P2_ARRAY(p2_log_body) bodies;
    P2_ARRAY(p2_log_probe) probes;
} overlay;

static float value_of(overlay *self, const char *body, const char *field, double time) {
    p2_text_truncate(&self->name, 0);
    p2_text_format(&self->name, "%s.%s", body, field);
    const p2_series *series = p2_series_find(self->table, p2_text_string(&self->name));
    return series ? (float)p2_series_at(series, time) : NAN;
}

static float first_known(float preferred, float other) {
    return isnan(preferred) ? other : preferred;
}

static bool add_body(overlay *self, const p2_log_properties *properties, p2_log_body body,
                     double time) {
    const char *name = properties->name;
    float angle = value_of(self, name, "angle", time);
    body.angle = first_known(angle, body.angle);
    p2_vec2 arm = p2_to_world((p2_transform){.rotation = p2_rotation_of(body.angle)},
                              properties->local_center);
    float x =
        first_known(value_of(self, name, "x", time), value_of(self, name, "cx", time) - arm.x);
    float y =
        first_known(value_of(self, name, "y", time), value_of(self, name, "cy", time) - arm.y);
    body.position = (p2_vec2){first_known(x, body.position.x), first_known(y, body.position.y)};
    body.velocity = (p2_vec2){value_of(self, name, "vx", time), value_of(self, name, "vy", time)};
    body.omega = value_of(self, name, "omega", time);
    return (isnan(x) && isnan(y) && isnan(angle)) || p2_array_push(&self->bodies, body);
}

static bool add_samples(overlay *self, const p2_log_state *state, p2_frame *frame) {
    self->bodies.count = self->probes.count = 0;
    bool good = true;
    for (size_t i = 0; good && i < state->all.bodies.count; i++) {
        const p2_log_body *body = &state->all.bodies.items[i];
        const p2_log_properties *properties = p2_log_find_properties(state, body->body);
        good = !properties || add_body(self, properties, *body, state->time);
    }
    for (size_t i = 0; good && i < state->header->probe_count; i++) {
        const p2_series *series = p2_series_find(self->table, state->header->probe_names[i]);
        good = p2_array_push(
            &self->probes,
            (p2_log_probe){(int64_t)i, series ? p2_series_at(series, state->time) : (double)NAN});
    }
    frame->has_samples = true;
    frame->rows.of[P2_TABLE_BODIES] = (p2_rows){self->bodies.items, self->bodies.count};
    frame->rows.of[P2_TABLE_PROBES] = (p2_rows){self->probes.items, self->probes.count};
    return good && !self->name.failed;
}

static bool write_frames(overlay *self, p2_log_reader *run, p2_recorder *recorder,
                         p2_error *error) {
    const p2_log_summary *summary = p2_log_get_summary(run);
    double dt = p2_log_get_header(run)->dt;
    int64_t every = p2_log_get_header(run)->settings.every;
    double from = INFINITY;
    double until = -INFINITY;
    for (const p2_series *series = self->table->list.items;
         series < self->table->list.items + self->table->list.count; series++) {
        from = fmin(from, series->samples.items[0].time / dt - P2_FRAME_SLACK);
        until = fmax(until,
                     series->samples.items[series->samples.count - 1].time / dt + P2_FRAME_SLACK);
    }
    int64_t last = (int64_t)fmax(-1, fmin(floor(until), (double)summary->last_frame));
    last -= last == summary->last_frame ? 0 : last % every;
    bool started = false;
    const p2_log_state *state = NULL;
    bool good = p2_log_seek(run, summary->first_frame, error);
    while (good && (good = p2_log_next(run, &state, error)) && state && state->frame <= last) {
        if (!started && (!state->sampled || (double)state->frame < from)) {
            continue;
        }
        const p2_log_tables *definitions = started ? &state->changed : &state->all;
        p2_frame frame = {.number = state->frame};
        frame.rows.properties = definitions->properties;
        frame.rows.fixtures = definitions->fixtures;
        frame.rows.removals = state->changed.removals;
        good = (!state->sampled || add_samples(self, state, &frame) || p2_fail_memory(error)) &&
               p2_recorder_write(recorder, &frame, error);
        started = true;
    }
    return good && (started ||
                    p2_fail(error, "the table's times, from %g to %g s, hold no frame of the run",
                            from * dt, until * dt));
}

bool p2_write_overlay(const p2_series_set *table, p2_log_reader *run, const char *path,
                      p2_error *error) {
    const p2_log_header *own = p2_log_get_header(run);
    const p2_log_header header = {
        .dt = own->dt,
        .probe_names = own->probe_names,
        .probe_count = own->probe_count,
        .settings = {.every = own->settings.every,
                     .tables = P2_TABLE_BIT(P2_TABLE_BODIES) | P2_TABLE_BIT(P2_TABLE_PROBES)}};
    overlay self = {.table = table};
    p2_recorder *recorder = p2_recorder_create(&header, error);
    bool good =
        recorder &&
        p2_recorder_add_sink(recorder, p2_sink_open(&(p2_output_options){.path = path}, error),
                             error) &&
        write_frames(&self, run, recorder, error) && p2_recorder_finish(recorder, "", error);
    p2_recorder_destroy(recorder);
    p2_text_free(&self.name);
    p2_array_free(&self.bodies);
    p2_array_free(&self.probes);
    return good;
}
