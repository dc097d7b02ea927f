#include "render/framing.h"

#include "render/contour.h"
#include "render/look.h"

enum {
    MOST_SAMPLED_FRAMES = 600
};

/* Each is a share of the larger side of what is being widened. */
static const float MARGIN = 0.04F;
static const float OVERHANG = 0.15F; /* what is shown of a static shape too large to show whole */
static const float ESCAPE = 2;       /* this far past `initial`, a thing has left the scene */

static const float FOLLOWED_REACHES = 5;   /* from a followed body to the picture's top */
static const float FOLLOWED_ASPECT = 1.6F; /* that picture's width over its height */

typedef struct framing {
    bool y_down;
    const char *follow;
    p2_bounds fixed;   /* static shapes, and joints' points in the world */
    p2_bounds moving;  /* all that has not fallen out */
    p2_bounds initial; /* the fixed things, and the moving ones where they start */
    p2_bounds limit;   /* `initial`, widened by ESCAPE */
    int64_t last_body, last_group;
    bool any_fell, any_stays;
    bool found_followed;
    p2_vec2 followed_start;
    float followed_reach;
} framing;

static bool is_empty(p2_bounds box) {
    return !(box.low.x <= box.high.x);
}

static float larger_side(p2_bounds box) {
    return p2_max(box.high.x - box.low.x, box.high.y - box.low.y);
}

static p2_bounds around(p2_vec2 point, float radius) {
    return p2_bounds_widen(p2_bounds_at(point), radius);
}

static void add_initial(framing *self, p2_bounds box) {
    self->initial = p2_bounds_union(self->initial, box);
    self->limit = p2_bounds_widen(self->initial, ESCAPE * larger_side(self->initial));
}

static void add_fixed(framing *self, p2_bounds box) {
    self->fixed = p2_bounds_union(self->fixed, box);
    add_initial(self, box);
}

static void add_moving(framing *self, p2_bounds box, bool is_new) {
    if (is_new) {
        add_initial(self, box);
    }
    bool is_below = self->y_down ? box.low.y > self->limit.high.y : box.high.y < self->limit.low.y;
    if (is_below && !is_empty(self->fixed)) {
        self->any_fell = true;
        return;
    }
    self->moving = p2_bounds_union(self->moving, box);
    self->any_stays |= p2_bounds_overlap(box, self->limit);
}

static void add_bodies(framing *self, const p2_log_state *state) {
    const p2_log_properties *followed =
        self->follow && !self->found_followed ? p2_find_named_body(state, self->follow) : NULL;
    for (size_t i = 0; i < state->all.fixtures.count; i++) {
        const p2_log_fixture *fixture = &state->all.fixtures.items[i];
        p2_fixture_look look;
        if (!p2_look_at_fixture(state, fixture, &look)) {
            continue;
        }
        p2_bounds box = p2_shape_bounds(&fixture->shape, p2_frame_of(look.motion));
        if (look.body->type == P2_BODY_STATIC) {
            add_fixed(self, box);
        } else {
            add_moving(self, box, fixture->body > self->last_body);
        }
        if (look.body == followed) {
            self->followed_reach = p2_max(self->followed_reach, p2_contour_reach(&fixture->shape));
        }
    }
    for (size_t i = 0; i < state->all.bodies.count; i++) {
        const p2_log_body *motion = &state->all.bodies.items[i];
        if (state->all.fixtures.count == 0) {
            add_moving(self, around(motion->position, 0), motion->body > self->last_body);
        }
        if (followed && followed->body == motion->body) {
            self->found_followed = true;
            self->followed_start = motion->position;
        }
        self->last_body = motion->body > self->last_body ? motion->body : self->last_body;
    }
}

static void add_joints(framing *self, const p2_log_state *state) {
    for (size_t i = 0; i < state->all.links.count; i++) {
        p2_joint_stroke strokes[P2_MOST_JOINT_STROKES];
        size_t count = p2_joint_strokes(state, &state->all.links.items[i], strokes);
        for (size_t j = 0; j < count; j++) {
            if (!strokes[j].a.motion) {
                add_fixed(self, around(strokes[j].a.point, 0));
            }
        }
    }
}

static void add_particles(framing *self, const p2_log_state *state) {
    int64_t known = self->last_group;
    for (size_t i = 0; i < state->all.particles.count; i++) {
        const p2_log_particle *particle = &state->all.particles.items[i];
        p2_bounds box = around(particle->position, p2_particle_radius(state, particle));
        add_moving(self, box, particle->group > known);
        self->last_group = particle->group > self->last_group ? particle->group : self->last_group;
    }
}

static bool add_log(framing *self, p2_log_reader *reader, const p2_render_options *options,
                    p2_error *error) {
    const p2_log_summary *summary = p2_log_get_summary(reader);
    int64_t gap = (summary->last_frame - summary->first_frame) / MOST_SAMPLED_FRAMES;
    int64_t due = summary->first_frame;
    const p2_log_state *state = NULL;
    self->last_body = self->last_group = -1;
    bool ok = p2_log_seek(reader, summary->first_frame, error);
    while (ok && (ok = p2_log_next(reader, &state, error)) && state) {
        bool is_sought = self->follow && !self->found_followed;
        if (state->sampled &&
            (state->frame >= due || state->frame == summary->last_frame || is_sought)) {
            due = state->frame + gap;
            self->any_stays = false;
            add_joints(self, state);
            add_bodies(self, state);
            add_particles(self, state);
        }
        if (options->view.has_region && self->found_followed) {
            break;
        }
        ok = p2_render_proceed(options, options->first_frame, error);
    }
    return ok;
}

/* Pulls each side that lies beyond the limit back to `initial`. */
static p2_bounds without_runaways(const framing *self) {
    p2_bounds box = self->moving;
    p2_bounds initial = p2_bounds_widen(self->initial, OVERHANG * larger_side(self->initial));
    if (self->any_stays && !is_empty(self->fixed)) {
        box.low.x = box.low.x < self->limit.low.x ? initial.low.x : box.low.x;
        box.low.y = box.low.y < self->limit.low.y ? initial.low.y : box.low.y;
        box.high.x = box.high.x > self->limit.high.x ? initial.high.x : box.high.x;
        box.high.y = box.high.y > self->limit.high.y ? initial.high.y : box.high.y;
    }
    if (self->any_fell && self->y_down) {
        box.high.y = initial.high.y;
    } else if (self->any_fell) {
        box.low.y = initial.low.y;
    }
    return box;
}

/* How far to move a side outward, when static shapes reach `beyond` it. */
static float extension(float beyond, float size) {
    return beyond > ESCAPE * size ? OVERHANG * size : p2_max(beyond, 0);
}

static p2_bounds fitted_region(const framing *self) {
    p2_bounds box = is_empty(self->moving) ? self->fixed : without_runaways(self);
    if (is_empty(box)) {
        return around((p2_vec2){0, 0}, 1);
    }
    float size = larger_side(box);
    box.low.x -= extension(box.low.x - self->fixed.low.x, size);
    box.low.y -= extension(box.low.y - self->fixed.low.y, size);
    box.high.x += extension(self->fixed.high.x - box.high.x, size);
    box.high.y += extension(self->fixed.high.y - box.high.y, size);
    return p2_bounds_widen(box, size > 0 ? MARGIN * larger_side(box) : 1);
}

bool p2_choose_region(const p2_render_logs *logs, const p2_render_options *options,
                      p2_bounds *region, p2_error *error) {
    const p2_log_view *view = &options->view;
    framing self = {.y_down = view->y_down,
                    .follow = view->follow && *view->follow ? view->follow : NULL,
                    .fixed = P2_NOWHERE,
                    .moving = P2_NOWHERE,
                    .initial = P2_NOWHERE,
                    .limit = P2_NOWHERE};
    for (size_t i = 0; i < logs->count && (self.follow || !view->has_region); i++) {
        if (!add_log(&self, logs->readers[i], options, error)) {
            return false;
        }
        if (self.follow && !self.found_followed) {
            return p2_fail(error, "cannot follow '%s': %s has no such body", self.follow,
                           logs->names[i]);
        }
    }
    /* The corners of a given region may come in either order. */
    p2_bounds given = p2_bounds_union(around(view->region.low, 0), around(view->region.high, 0));
    *region = view->has_region ? given : fitted_region(&self);
    if (self.follow) {
        p2_vec2 half = p2_scale(0.5F, p2_sub(region->high, region->low));
        if (!view->has_region && self.followed_reach > 0) {
            half = p2_scale(FOLLOWED_REACHES * self.followed_reach, (p2_vec2){FOLLOWED_ASPECT, 1});
        }
        *region = (p2_bounds){p2_sub(self.followed_start, half), p2_add(self.followed_start, half)};
    }
    p2_vec2 size = p2_sub(region->high, region->low);
    return (size.x > 0 && size.y > 0 && isfinite(size.x) && isfinite(size.y)) ||
           p2_fail(error, "the view is too small or too large to draw; give one with --region");
}
