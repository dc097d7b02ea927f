#include "log/resampler.h"

#include "log/rows.h"

/* Two readers stand at the samples around the display time, so that no state is copied. */
struct p2_resampler {
    p2_display_times times;
    double dt;
    p2_log_reader *behind, *ahead;
    const p2_log_state *earlier, *later;
    int64_t earlier_frame; /* the last sample that `ahead` has passed, or -1 */
    int64_t passed_frame;  /* the last frame that `behind` has yielded */
    bool ahead_ended;
    uint64_t shown_count;
    double elapsed; /* up to the next display time, in seconds */
    p2_log_state state;
    p2_row_array blends[P2_MAX_LOG_TABLES];
};

p2_resampler *p2_resampler_create(p2_log_reader *reader, const p2_display_times *times,
                                  p2_error *error) {
    p2_resampler *resampler = malloc(sizeof *resampler);
    if (!resampler) {
        p2_fail_memory(error);
        return NULL;
    }
    *resampler = (p2_resampler){.times = *times,
                                .dt = p2_log_get_header(reader)->dt,
                                .behind = reader,
                                .ahead = p2_log_reopen(reader, error),
                                .earlier_frame = -1,
                                .passed_frame = -1};
    const p2_log_summary *summary = p2_log_get_summary(reader);
    p2_display_times *own = &resampler->times;
    own->first_frame =
        own->first_frame > summary->first_frame ? own->first_frame : summary->first_frame;
    own->last_frame = own->last_frame < summary->last_frame ? own->last_frame : summary->last_frame;
    if (!resampler->ahead || !p2_log_seek_sample(reader, own->first_frame, error) ||
        !p2_log_seek_sample(resampler->ahead, own->first_frame, error)) {
        p2_resampler_destroy(resampler);
        return NULL;
    }
    return resampler;
}

void p2_resampler_destroy(p2_resampler *resampler) {
    if (resampler) {
        p2_log_close(resampler->ahead);
        for (p2_table table = 0; table < P2_MAX_LOG_TABLES; table++) {
            p2_array_free(&resampler->blends[table]);
        }
        free(resampler);
    }
}

/* ---- Blending ---- */

static void blend_row(const p2_table_spec *spec, char *row, const void *later, double share) {
    for (size_t i = 0; i < spec->column_count; i++) {
        const p2_column *column = &spec->columns[i];
        if (column->type == P2_COLUMN_FLOAT) {
            float *cell = (float *)(row + column->offset);
            double to = (double)*(const float *)p2_cell(column, later);
            *cell = (float)((double)*cell + (to - (double)*cell) * share);
        } else if (column->type == P2_COLUMN_DOUBLE) {
            double *cell = (double *)(row + column->offset);
            double to = *(const double *)p2_cell(column, later);
            *cell = *cell == to ? to : *cell + (to - *cell) * share;
        }
    }
}

/* What the later sample lacks stays where it was last seen, and so do several rows without keys. */
static bool blend_table(p2_resampler *resampler, p2_table table, double share) {
    const p2_table_spec *spec = p2_spec_of(resampler->state.header, table);
    p2_row_array *rows = &resampler->blends[table];
    p2_rows later = resampler->later->all.of[table];
    rows->count = 0;
    if (!p2_rows_append(spec, rows, resampler->earlier->all.of[table])) {
        return false;
    }
    for (size_t i = 0, guess = 0; i < rows->count && later.count > 0; i++) {
        void *row = p2_row_in(spec, rows, i);
        const void *partner = p2_table_has_key(spec)
                                  ? p2_rows_find(spec, later, p2_row_key(row), &guess)
                              : rows->count == 1 && later.count == 1 ? later.items
                                                                     : NULL;
        if (partner) {
            blend_row(spec, row, partner, share);
        }
    }
    resampler->state.all.of[table] = p2_rows_of(rows);
    return true;
}

static bool blend(p2_resampler *resampler, double position) {
    const p2_log_state *earlier = resampler->earlier;
    resampler->state = (p2_log_state){.header = earlier->header,
                                      .frame = earlier->frame,
                                      .time = (double)resampler->times.first_frame * resampler->dt +
                                              resampler->elapsed,
                                      .hash = earlier->hash,
                                      .sampled = true,
                                      .all = earlier->all};
    p2_log_drop_events(&resampler->state);
    double leftover = position - (double)earlier->frame;
    for (p2_table table = 0;
         leftover > 0 && resampler->later && table < p2_table_count(earlier->header); table++) {
        if (p2_table_is_sampled(p2_spec_of(earlier->header, table)) &&
            !blend_table(resampler, table,
                         leftover / (double)(resampler->later->frame - earlier->frame))) {
            return false;
        }
    }
    return true;
}

/* ---- Playing ---- */

/* In frames. Past the last frame it is only known to be past it. */
static double display_position(const p2_resampler *resampler) {
    double position = (double)resampler->times.first_frame + resampler->elapsed / resampler->dt;
    double beyond = (double)resampler->times.last_frame + 1;
    if (!(position < beyond)) {
        return beyond;
    }
    double nearest = (double)(int64_t)(position + 0.5);
    return position > nearest - P2_FRAME_SLACK && position < nearest + P2_FRAME_SLACK ? nearest
                                                                                      : position;
}

static void tick(p2_resampler *resampler) {
    const p2_display_times *times = &resampler->times;
    uint64_t shown = ++resampler->shown_count;
    if (times->fps > 0) {
        resampler->elapsed = (double)shown / times->fps;
    } else if (shown <= times->delta_count) {
        double delta = times->deltas[shown - 1];
        resampler->elapsed += delta < P2_LONGEST_DISPLAY_DELTA ? delta : P2_LONGEST_DISPLAY_DELTA;
    }
}

/* Moves `later` to the first sample after the position, or to NULL. */
static bool look_ahead(p2_resampler *resampler, double position, p2_error *error) {
    while (!resampler->ahead_ended) {
        const p2_log_state *later = resampler->later;
        if (later && later->sampled) {
            if ((double)later->frame > position) {
                break;
            }
            resampler->earlier_frame = later->frame;
        }
        if (!p2_log_next(resampler->ahead, &resampler->later, error)) {
            return false;
        }
        resampler->ahead_ended = resampler->later == NULL;
    }
    return true;
}

static bool pass_frame(p2_resampler *resampler, const p2_log_state **state, p2_error *error) {
    if (!p2_log_next(resampler->behind, &resampler->earlier, error)) {
        return false;
    }
    if (resampler->earlier) {
        resampler->passed_frame = resampler->earlier->frame;
        resampler->state = *resampler->earlier;
        resampler->state.sampled = false;
        if (resampler->passed_frame < resampler->times.first_frame) {
            p2_log_drop_events(&resampler->state);
        }
        *state = &resampler->state;
    }
    return true;
}

bool p2_resampler_next(p2_resampler *resampler, const p2_log_state **state, p2_error *error) {
    const p2_display_times *times = &resampler->times;
    *state = NULL;
    if (times->first_frame > times->last_frame) {
        return true;
    }
    double position = display_position(resampler);
    bool due = position <= (double)times->last_frame &&
               (times->fps > 0 || resampler->shown_count <= times->delta_count);
    if (due && !look_ahead(resampler, position, error)) {
        return false;
    }
    /* A cut log may end between samples. */
    due = due && resampler->earlier_frame >= 0 &&
          (resampler->later || position == (double)resampler->earlier_frame);
    int64_t end = (int64_t)position < times->last_frame ? (int64_t)position : times->last_frame;
    if (resampler->passed_frame < (due ? resampler->earlier_frame : end)) {
        return pass_frame(resampler, state, error);
    }
    if (due) {
        if (!blend(resampler, position)) {
            return p2_fail_memory(error);
        }
        tick(resampler);
        *state = &resampler->state;
    }
    return true;
}

bool p2_resampler_at(p2_resampler *resampler, double time, const p2_log_state **state,
                     p2_error *error) {
    assert(resampler->times.fps == 0 && resampler->times.delta_count == 0);
    resampler->elapsed = time - (double)resampler->times.first_frame * resampler->dt;
    resampler->shown_count = 0;
    *state = NULL;
    bool good = true;
    while (resampler->elapsed > -P2_FRAME_SLACK * resampler->dt &&
           (good = p2_resampler_next(resampler, state, error)) && *state && !(*state)->sampled) {
    }
    return good;
}
