#include "render/pictures.h"

#include "log/resampler.h"
#include "render/contact_marks.h"
#include "render/film.h"
#include "render/look.h"
#include "render/numbering.h"
#include "render/painter.h"

enum {
    USUAL_GIF_FPS = 25,
    USUAL_MP4_FPS = 60
};

static const double TRAIL_SPACING_IN_PIXELS = 1.5;

/* Plays the logs side by side, and draws where they stand. */
typedef struct renderer {
    const p2_render_logs *logs;
    const p2_render_options *options;
    p2_error *error;
    double dt;
    p2_resampler *resamplers[2];
    const p2_log_state *states[2]; /* NULL past a log's end */
    p2_camera camera;
    p2_canvas canvas;
    p2_painter painter;
    p2_trails trails;
    p2_contact_marks marks;
    p2_force_scales scales;
    p2_film *film;
    int64_t picture_count;
} renderer;

static void stop_playing(renderer *self) {
    for (size_t i = 0; i < self->logs->count; i++) {
        p2_resampler_destroy(self->resamplers[i]);
        self->resamplers[i] = NULL;
        self->states[i] = NULL;
    }
}

/* The second log goes by the first's times, since their steps and starts may differ. */
static bool advance(renderer *self) {
    const p2_log_state **state = &self->states[0];
    do {
        if (!p2_resampler_next(self->resamplers[0], state, self->error)) {
            return false;
        }
    } while (*state && !(*state)->sampled);
    return !*state || ((!self->resamplers[1] || p2_resampler_at(self->resamplers[1], (*state)->time,
                                                                &self->states[1], self->error)) &&
                       p2_render_proceed(self->options, (*state)->frame, self->error));
}

/* Stands at the first frame. `rate` is in states to a simulated second. */
static bool play(renderer *self, int64_t first, int64_t last, double rate) {
    stop_playing(self);
    for (size_t i = 0; i < self->logs->count; i++) {
        double start =
            floor((double)first * self->dt / p2_log_get_header(self->logs->readers[i])->dt);
        p2_display_times times =
            i == 0 ? (p2_display_times){first, last, .fps = rate}
                   : (p2_display_times){(int64_t)fmin(start, 1e18), .last_frame = INT64_MAX};
        self->resamplers[i] = p2_resampler_create(self->logs->readers[i], &times, self->error);
        if (!self->resamplers[i]) {
            return false;
        }
    }
    return advance(self);
}

static bool seek_to(renderer *self, int64_t frame) {
    return play(self, frame, frame, 1 / self->dt) &&
           (self->states[0] || p2_fail(self->error, "%s has no picture of frame %lld",
                                       self->logs->names[0], (long long)frame));
}

static bool extend_trails(renderer *self) {
    float spacing = (float)(TRAIL_SPACING_IN_PIXELS / self->camera.scale);
    return !self->options->trails || p2_trails_extend(&self->trails, self->states[0], spacing) ||
           p2_fail_memory(self->error);
}

static void begin_picture(renderer *self) {
    p2_camera_follow(&self->camera, self->states[0], self->options->view.follow);
    p2_canvas_open(&self->canvas, self->camera.width, self->camera.height,
                   self->options->medium == P2_MEDIUM_SVG);
    if (self->film) {
        p2_canvas_fill(&self->canvas, P2_COLOR_WHITE); /* a film cannot be see-through */
    }
    p2_canvas_fill(&self->canvas, p2_background_color(&self->options->view));
}

/* The particles and bodies, with their trails. False without memory. */
static bool paint_things(const renderer *self) {
    const p2_render_options *options = self->options;
    const p2_painter *painter = &self->painter;
    const p2_log_state *state = self->states[0];
    bool is_flat = options->style == P2_STYLE_FLAT;
    if (!is_flat && !options->liquid) {
        p2_paint_particles(painter, state, P2_PAINT_PLAIN);
    } else if (!is_flat && !p2_paint_liquid(painter, state, &options->liquid_style)) {
        return false;
    }
    p2_paint_trails(painter, &self->trails,
                    options->trail_seconds > 0 ? state->time - options->trail_seconds : 0);
    if (!is_flat) {
        p2_paint_bodies(painter, state, P2_PAINT_PLAIN);
    }
    return !is_flat || p2_paint_flat(painter, state, &options->flat_style);
}

static bool paint_layers(renderer *self) {
    const p2_render_options *options = self->options;
    const p2_painter *painter = &self->painter;
    const p2_log_state *state = self->states[0];
    if (!paint_things(self)) {
        return p2_fail_memory(self->error);
    }
    if (options->joints) {
        p2_paint_joints(painter, state, options->loads ? self->scales.joint : 0);
    }
    if (options->forces) {
        p2_paint_forces(painter, state, options->forces, self->scales.contact);
    }
    p2_paint_legend(painter, options, self->scales);
    if (self->states[1]) {
        p2_paint_particles(painter, self->states[1], P2_PAINT_OVERLAY);
        p2_paint_bodies(painter, self->states[1], P2_PAINT_OVERLAY);
    }
    if (options->contacts &&
        !p2_contact_marks_find(&self->marks, self->logs->readers[0], state, self->error)) {
        return false;
    }
    p2_paint_contacts(painter, self->marks.points.items, self->marks.points.count);
    if (options->labels && !p2_paint_labels(painter, state)) {
        return p2_fail_memory(self->error);
    }
    if (self->canvas.is_svg) {
        p2_paint_tooltips(painter, state);
    }
    return true;
}

static bool save_picture(renderer *self, int64_t number) {
    self->picture_count++;
    if (self->film) {
        const uint32_t *pixels = p2_canvas_pixels(&self->canvas, self->error);
        return pixels && self->film->add(self->film, pixels, self->error);
    }
    p2_text path = {0};
    p2_add_numbered_path(&path, self->options->path, number);
    bool ok = path.failed ? p2_fail_memory(self->error)
                          : p2_canvas_save(&self->canvas, path.data, self->error);
    p2_text_free(&path);
    return ok;
}

/* Gathers the trails, and exposes the strobe's earlier pictures. */
static bool play_history(renderer *self) {
    const p2_render_options *options = self->options;
    bool ok = play(self, options->first_frame, options->last_frame, 1 / self->dt);
    for (int64_t step = 0; ok && self->states[0]; step++) {
        if (options->strobe > 0 && step % options->strobe == 0 &&
            options->first_frame + step < options->last_frame) {
            p2_paint_particles(&self->painter, self->states[0], P2_PAINT_STROBE);
            p2_paint_bodies(&self->painter, self->states[0], P2_PAINT_STROBE);
        }
        ok = extend_trails(self) && advance(self);
    }
    return ok;
}

static bool make_still(renderer *self) {
    int64_t frame = self->options->last_frame;
    bool has_history = self->options->trails || self->options->strobe > 0;
    if (!seek_to(self, frame)) {
        return false;
    }
    begin_picture(self);
    bool ok = (!has_history || (play_history(self) && seek_to(self, frame))) &&
              paint_layers(self) && save_picture(self, frame);
    p2_canvas_close(&self->canvas);
    return ok;
}

/* With no `fps`, the pictures are of the run's own frames, and are numbered as those are. */
static bool make_sequence(renderer *self, double fps) {
    const p2_render_options *options = self->options;
    double rate = fps > 0 ? fps / options->speed : 1 / (self->dt * (double)options->frame_step);
    bool ok = play(self, options->first_frame, options->last_frame, rate);
    for (int64_t i = 0; ok && self->states[0]; i++) {
        begin_picture(self);
        ok = extend_trails(self) && paint_layers(self) &&
             save_picture(self, fps > 0 ? i : options->first_frame + i * options->frame_step) &&
             advance(self);
        p2_canvas_close(&self->canvas);
    }
    return ok;
}

static bool make_film(renderer *self, p2_film *(*open)(const p2_film_format *, p2_error *),
                      double usual_fps) {
    p2_film_format format = {self->options->path, self->camera.width, self->camera.height,
                             self->options->fps > 0 ? self->options->fps : usual_fps};
    self->film = open(&format, self->error);
    if (!self->film) {
        return false;
    }
    bool ok = make_sequence(self, format.fps) && self->film->finish(self->film, self->error);
    self->film->destroy(self->film);
    return ok;
}

static bool make(renderer *self) {
    switch (self->options->medium) {
#ifdef HAVE_GIF
    case P2_MEDIUM_GIF:
        return make_film(self, p2_gif_open, USUAL_GIF_FPS);
#endif
    case P2_MEDIUM_MP4:
        return make_film(self, p2_mp4_open, USUAL_MP4_FPS);
    default:
        return p2_path_is_numbered(self->options->path) ? make_sequence(self, self->options->fps)
                                                        : make_still(self);
    }
}

bool p2_render_pictures(const p2_render_logs *logs, const p2_render_options *options,
                        p2_bounds region, p2_render_summary *summary, p2_error *error) {
    renderer self = {.logs = logs,
                     .options = options,
                     .error = error,
                     .dt = p2_log_get_header(logs->readers[0])->dt,
                     .camera = p2_camera_for(region, options)};
    self.painter = (p2_painter){&self.canvas, &self.camera, p2_ink_color(&options->view), {0}};
    bool ok =
        ((!options->forces && !options->loads) ||
         p2_choose_force_scales(logs->readers[0], options, &self.scales, error)) &&
        (!options->tint || p2_choose_tint(logs->readers[0], options, &self.painter.tint, error)) &&
        make(&self);
    summary->pictures = self.picture_count;
    bool is_padded = options->medium == P2_MEDIUM_MP4; /* to even sides */
    summary->width = self.camera.width + (is_padded ? self.camera.width % 2 : 0);
    summary->height = self.camera.height + (is_padded ? self.camera.height % 2 : 0);
    stop_playing(&self);
    p2_trails_free(&self.trails);
    p2_contact_marks_free(&self.marks);
    return ok;
}
