#include "src/library/logs.h"

#include "log/wide.h"

static void close_log(void *handle) {
    p2_log_close(((phys2d_log *)handle)->reader);
    p2_handle_free(handle);
}

static int64_t frame_of(const void *handle) {
    return ((const phys2d_log *)handle)->frame;
}

static uint64_t hash_of(void *handle) {
    return ((phys2d_log *)handle)->hash;
}

static bool is_readable(const phys2d_log *self) {
    return self->state || p2_refuse("%s cannot be read further", p2_log_get_path(self->reader));
}

static bool read_log(void *handle, phys2d_list list, p2_double_array *values,
                     p2_name_array *names) {
    const p2_log_state *state = ((phys2d_log *)handle)->state;
    bool ok = is_readable(handle) &&
              (list <= PHYS2D_PROBES ||
               p2_refuse("of a log, only bodies, particles and probes can be read"));
    for (size_t i = 0; ok && list == PHYS2D_BODIES && i < state->all.bodies.count; i++) {
        const p2_log_body *body = &state->all.bodies.items[i];
        const p2_log_properties *properties = p2_log_find_properties(state, body->body);
        double row[P2_MOTION_COLUMNS];
        p2_log_read_motion(state, i, row);
        ok = !properties || properties->type == P2_BODY_STATIC ||
             p2_add_entry(values, names, properties->name, row, P2_COUNT_OF(row));
    }
    for (size_t i = 0; ok && list == PHYS2D_PARTICLES && i < state->all.particles.count; i++) {
        const p2_log_particle *each = &state->all.particles.items[i];
        const double row[] = {each->position.x, each->position.y, each->velocity.x,
                              each->velocity.y};
        ok = p2_add_entry(values, names, p2_log_name(state, P2_TABLE_GROUPS, each->group), row,
                          P2_COUNT_OF(row));
    }
    for (size_t i = 0; ok && list == PHYS2D_PROBES && i < state->all.probes.count &&
                       i < state->header->probe_count;
         i++) {
        ok = p2_add_entry(values, names, state->header->probe_names[i],
                          &state->all.probes.items[i].value, 1);
    }
    return ok;
}

/* Of a log that is cut short, whose exports hold only the frames that it has. */
static const char *take_warnings(void *handle) {
    phys2d_log *self = handle;
    const char *warning = self->has_warned ? NULL : p2_log_get_summary(self->reader)->warning;
    self->has_warned = true;
    return warning ? warning : "";
}

const p2_handle_kind p2_log_kind = {.name = "a log",
                                    .close = close_log,
                                    .frame = frame_of,
                                    .hash = hash_of,
                                    .read = read_log,
                                    .take_warnings = take_warnings};

static bool advance(phys2d_log *self) {
    p2_error error;
    int64_t last = p2_log_get_summary(self->reader)->last_frame;
    do {
        if (!p2_passes(p2_log_next(self->reader, &self->state, &error), &error)) {
            self->state = NULL;
            return false;
        }
    } while (self->state && !self->state->sampled && self->state->frame < last);
    if (!self->state) {
        return p2_refuse("%s has no frames", p2_log_get_path(self->reader));
    }
    self->frame = self->state->frame;
    self->hash = self->state->hash;
    return true;
}

phys2d_log *phys2d_log_open(const char *path) {
    phys2d_log *self =
        p2_is_given(path, "the log's path") ? p2_handle_create(&p2_log_kind, sizeof *self) : NULL;
    p2_error error;
    if (self) {
        self->reader = p2_log_open(path, &error);
    }
    if (self && !(p2_passes(self->reader, &error) && advance(self))) {
        phys2d_close(self);
        return NULL;
    }
    return self;
}

int phys2d_log_next(phys2d_log *log) {
    if (!p2_handle_is(log, &p2_log_kind) || !is_readable(log)) {
        return -1;
    }
    const p2_log_summary *summary = p2_log_get_summary(log->reader);
    if (log->frame >= summary->last_frame) {
        return p2_result(!summary->warning || p2_refuse("%s", summary->warning));
    }
    return advance(log) ? 1 : -1;
}

p2_render_options p2_whole_log(const p2_log_reader *reader) {
    return (p2_render_options){.view = p2_log_get_header(reader)->view,
                               .first_frame = p2_log_get_summary(reader)->first_frame,
                               .last_frame = p2_log_get_summary(reader)->last_frame,
                               .frame_step = 1,
                               .speed = 1,
                               .first_difference = -1};
}
