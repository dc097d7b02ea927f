#include "render/raster.h"

#include "base/maths.h"
#include "render/contour.h"
#include "render/look.h"

#include <string.h>

void p2_raster_free(p2_raster *raster) {
    p2_array_free(&raster->figures);
    p2_array_free(&raster->corners);
    p2_spans_free(&raster->spans);
}

/* It owns the spans that were added since the last. */
static void add_figure(p2_raster *raster, p2_figure figure) {
    size_t count = raster->figures.count;
    figure.first_span = count > 0 ? raster->figures.items[count - 1].end_span : 0;
    figure.end_span = raster->spans.list.count;
    raster->spans.failed |=
        figure.first_span < figure.end_span && !p2_array_push(&raster->figures, figure);
}

static bool is_transparent(uint32_t color) {
    return (color & 255) == 0;
}

/* The radius is in pixels. */
static void add_shape(p2_raster *raster, const p2_shape *shape, const p2_log_body *motion,
                      double radius) {
    size_t count = shape->vertex_count;
    if (!p2_array_reserve(&raster->corners, count)) {
        raster->spans.failed = true;
        return;
    }
    p2_offset *corners = raster->corners.items;
    p2_offset axis = {p2_cos(motion->angle), p2_sin(motion->angle)};
    for (size_t i = 0; i < count; i++) {
        corners[i] = p2_camera_place(&raster->camera, motion->position,
                                     p2_turned_arm(axis, shape->vertices[i]));
    }
    if (count > 2 && !p2_shape_is_line(shape)) {
        p2_spans_add_polygon(&raster->spans, corners, count);
    }
    for (size_t i = 1; radius > 0 && i < count; i++) {
        p2_spans_add_capsule(&raster->spans, corners[i - 1], corners[i], radius);
    }
    if (radius > 0 && (count == 1 || (count > 2 && p2_contour_is_closed(shape)))) {
        p2_spans_add_capsule(&raster->spans, corners[count - 1], corners[0], radius);
    }
}

static void add_fixtures(p2_raster *raster, const p2_log_state *state, const p2_flat_style *style,
                         bool lines) {
    double line_width = style->line_width > 0 ? style->line_width : 1;
    for (size_t i = 0; i < state->all.fixtures.count; i++) {
        const p2_log_fixture *fixture = &state->all.fixtures.items[i];
        p2_fixture_look look;
        if (p2_shape_is_line(&fixture->shape) != lines || fixture->sensor ||
            !p2_look_at_fixture(state, fixture, &look) || !look.body->active ||
            is_transparent(look.color)) {
            continue;
        }
        add_shape(raster, &fixture->shape, look.motion,
                  lines ? line_width / 2 : raster->camera.scale * fixture->shape.radius);
        /* A colour that changed with sleep would show a model what no camera sees. */
        uint32_t color = fixture->color ? fixture->color : p2_body_color(look.body, true);
        add_figure(raster, (p2_figure){*look.motion, look.body->local_center, P2_NONE, color,
                                       .is_hairline = lines && style->line_width <= 0});
    }
}

static void add_particles(p2_raster *raster, const p2_log_state *state, const p2_flat_style *style,
                          const p2_tint *tint) {
    double scale = raster->camera.scale * (style->particle_scale > 0 ? style->particle_scale : 1);
    double radius = 0;
    for (size_t i = 0; i < state->all.particles.count; i++) {
        const p2_log_particle *particle = &state->all.particles.items[i];
        if (i == 0 || particle->group != particle[-1].group) {
            radius = scale * p2_particle_radius(state, particle);
        }
        if (is_transparent(particle->color)) {
            continue;
        }
        p2_offset center = p2_camera_place(&raster->camera, particle->position, (p2_offset){0, 0});
        p2_spans_add_capsule(&raster->spans, center, center, radius);
        add_figure(raster, (p2_figure){.motion = p2_motion_of_particle(particle),
                                       .group = particle->group,
                                       .color = tint ? p2_tinted_color(state, particle, tint)
                                                     : particle->color});
    }
}

bool p2_raster_draw(p2_raster *raster, const p2_log_state *state, const p2_camera *camera,
                    const p2_flat_style *style, const p2_tint *tint) {
    raster->camera = *camera;
    raster->spans.width = camera->width;
    raster->spans.height = camera->height;
    raster->figures.count = raster->spans.list.count = 0;
    raster->spans.failed = false;
    if (!style->is_for_masks || style->line_width > 0) {
        add_fixtures(raster, state, style, true);
    }
    add_particles(raster, state, style, tint);
    add_fixtures(raster, state, style, false);
    return !raster->spans.failed;
}

/* Each copy doubles what is filled. */
static void repeat(uint8_t *bytes, const void *value, size_t size, size_t count) {
    if (size == 1) {
        memset(bytes, *(const uint8_t *)value, count);
        return;
    }
    size_t total = size * count;
    memcpy(bytes, value, size);
    for (size_t done = size; done < total; done *= 2) {
        memcpy(bytes + done, bytes, done < total - done ? done : total - done);
    }
}

void p2_raster_fill(const p2_raster *raster, const p2_figure *figure, const void *value,
                    size_t size, uint8_t *pixels) {
    for (size_t i = figure->first_span; i < figure->end_span; i++) {
        p2_pixel_span span = raster->spans.list.items[i];
        repeat(pixels + size * ((size_t)span.row * (size_t)raster->camera.width + span.column),
               value, size, span.length);
    }
}

void p2_raster_clear(const p2_raster *raster, const void *value, size_t size, uint8_t *pixels) {
    repeat(pixels, value, size, (size_t)raster->camera.width * (size_t)raster->camera.height);
}
