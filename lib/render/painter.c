#include "render/painter.h"

#include "base/maths.h"
#include "render/contour.h"
#include "render/liquid.h"
#include "render/look.h"
#include "render/pen.h"
#include "render/raster.h"

#include <stdio.h>
#include <string.h>

/* In pixels, for a picture of the usual width. */
static const double OUTLINE_WIDTH = 1.3;
static const double PIN_RADIUS = 2.2;
static const double LABEL_SIZE = 12;
static const double ARROW_LENGTH = 70;
static const double ARROW_HEAD = 7;
static const double ARROW_WIDTH = 1.6;
static const double CHAIN_WIDTH = 7;
static const double LEAST_OUTLINE_WIDTH = 0.5;
static const double LEAST_DOT_RADIUS = 0.6;

static const double STROBE_OPACITY = 0.35;
static const double JOINT_OPACITY = 0.85;
static const double FAINT_JOINT_OPACITY = 0.3;
static const double FORCE_OPACITY = 0.9;
static const double TRAIL_OPACITY = 0.6;
/* In text sizes. */
static const double LINE_SPACING = 1.4;
/* Marks shrink once there are more than CROWD of them, down to this share of their size. */
static const double CROWD = 200;
static const double LEAST_CROWDED_SCALE = 0.3;
static const double LEAST_PEN_SCALE = 0.85;
/* Particles rest three quarters of a diameter apart, so dots of this size just touch. */
static const double DOT_RADII = 0.75;

/* Lines and text grow with a large picture, but stay legible in a small one. */
static double pen_scale(const p2_painter *painter) {
    return fmax(LEAST_PEN_SCALE,
                fmax(painter->camera->width, painter->camera->height) / P2_USUAL_PICTURE_WIDTH);
}

static bool is_in_sight(const p2_painter *painter, p2_bounds box) {
    float pen = (float)(PIN_RADIUS * pen_scale(painter) / painter->camera->scale);
    return p2_bounds_overlap(p2_bounds_widen(box, pen), p2_camera_sight(painter->camera));
}

static bool is_seen(const p2_painter *painter, const p2_log_state *state,
                    const p2_log_fixture *fixture, p2_fixture_look *look) {
    return p2_look_at_fixture(state, fixture, look) &&
           is_in_sight(painter, p2_shape_bounds(&fixture->shape, p2_frame_of(look->motion)));
}

static void line_to(const p2_painter *painter, p2_pen *pen, p2_vec2 point) {
    p2_pen_line_to(pen, p2_camera_place(painter->camera, point, (p2_offset){0, 0}));
}

/* The radius is in pixels. */
static void fill_dot(const p2_painter *painter, p2_vec2 center, double radius) {
    float reach = (float)(radius / painter->camera->scale);
    if (is_in_sight(painter, p2_bounds_widen(p2_bounds_at(center), reach))) {
        p2_pen_arc(&(p2_pen){.canvas = painter->canvas},
                   p2_camera_place(painter->camera, center, (p2_offset){0, 0}), radius, 0,
                   2 * P2_PI);
        cairo_fill(painter->canvas->cairo);
    }
}

static void trace_shape(const p2_painter *painter, const p2_shape *shape,
                        const p2_log_body *motion) {
    const p2_camera *camera = painter->camera;
    p2_pen pen = {.canvas = painter->canvas};
    double angle = motion->angle;
    p2_offset across = {p2_cos(angle), p2_sin(angle)};
    double sense = camera->y_down ? 1 : -1;
    for (size_t i = 0; i < shape->vertex_count; i++) {
        p2_rounded_corner corner = p2_contour_corner(shape, i);
        p2_offset center =
            p2_camera_place(camera, motion->position, p2_turned_arm(across, corner.center));
        if (corner.radius > 0) {
            p2_pen_arc(&pen, center, camera->scale * corner.radius, sense * (angle + corner.from),
                       sense * (angle + corner.to));
        }
        /* A circle gets a spoke, which shows its spin. */
        if (corner.radius <= 0 || shape->kind == P2_SHAPE_CIRCLE) {
            p2_pen_line_to(&pen, center);
        }
    }
    if (shape->kind != P2_SHAPE_CIRCLE && p2_contour_is_closed(shape)) {
        p2_pen_close(&pen);
    }
}

static void paint_fixture(const p2_painter *painter, const p2_log_fixture *fixture,
                          const p2_fixture_look *look, p2_paint_mode mode) {
    cairo_t *cairo = painter->canvas->cairo;
    double opacity = mode == P2_PAINT_STROBE ? STROBE_OPACITY : 1;
    double width = OUTLINE_WIDTH * pen_scale(painter);
    double dash = 3 * width;
    trace_shape(painter, &fixture->shape, look->motion);
    if (look->fill > 0) {
        /* The outline of a tiny shape would hide its inside. */
        width = fmin(width, fmax(LEAST_OUTLINE_WIDTH,
                                 p2_contour_reach(&fixture->shape) * painter->camera->scale / 5));
    }
    if (look->fill > 0 && mode != P2_PAINT_OVERLAY) {
        p2_canvas_set_color(painter->canvas, look->color, opacity * look->fill);
        cairo_fill_preserve(cairo);
    }
    p2_canvas_set_color(painter->canvas, mode == P2_PAINT_OVERLAY ? P2_COLOR_OVERLAY : look->color,
                        opacity);
    cairo_set_line_width(cairo, look->fill > 0 ? width : 1.5 * width);
    cairo_set_dash(cairo, &dash, fixture->sensor ? 1 : 0, 0);
    cairo_stroke(cairo);
    cairo_set_dash(cairo, NULL, 0, 0);
}

/* A scene without shapes still says where its bodies are. */
static void paint_origins(const p2_painter *painter, const p2_log_state *state) {
    for (size_t i = 0; i < state->all.bodies.count; i++) {
        const p2_log_body *motion = &state->all.bodies.items[i];
        const p2_log_properties *body = p2_log_find_properties(state, motion->body);
        p2_canvas_set_color(painter->canvas,
                            body ? p2_body_color(body, motion->awake) : painter->ink, 1);
        fill_dot(painter, motion->position, 2 * PIN_RADIUS * pen_scale(painter));
    }
}

void p2_paint_bodies(const p2_painter *painter, const p2_log_state *state, p2_paint_mode mode) {
    if (state->all.fixtures.count == 0) {
        paint_origins(painter, state);
    }
    for (size_t i = 0; i < state->all.fixtures.count; i++) {
        const p2_log_fixture *fixture = &state->all.fixtures.items[i];
        p2_fixture_look look;
        if (is_seen(painter, state, fixture, &look) &&
            (mode != P2_PAINT_STROBE || look.body->type != P2_BODY_STATIC)) {
            paint_fixture(painter, fixture, &look, mode);
        }
    }
}

void p2_paint_particles(const p2_painter *painter, const p2_log_state *state, p2_paint_mode mode) {
    bool is_overlay = mode == P2_PAINT_OVERLAY;
    double scale = painter->camera->scale * (is_overlay ? DOT_RADII / 2 : DOT_RADII);
    for (size_t i = 0; i < state->all.particles.count; i++) {
        const p2_log_particle *particle = &state->all.particles.items[i];
        p2_canvas_set_color(painter->canvas,
                            is_overlay ? P2_COLOR_OVERLAY
                                       : p2_tinted_color(state, particle, &painter->tint),
                            mode == P2_PAINT_STROBE ? STROBE_OPACITY : 1);
        fill_dot(painter, particle->position,
                 fmax(LEAST_DOT_RADIUS, scale * p2_particle_radius(state, particle)));
    }
}

/* Lays a picture of premultiplied 0xAARRGGBB over the canvas, and frees it. False if it is NULL. */
static bool paint_pixels(const p2_painter *painter, uint32_t *pixels) {
    const p2_camera *camera = painter->camera;
    if (!pixels) {
        return false;
    }
    cairo_surface_t *layer =
        cairo_image_surface_create_for_data((unsigned char *)pixels, CAIRO_FORMAT_ARGB32,
                                            camera->width, camera->height, 4 * camera->width);
    cairo_set_source_surface(painter->canvas->cairo, layer, 0, 0);
    cairo_paint(painter->canvas->cairo);
    p2_canvas_set_color(painter->canvas, painter->ink, 1);
    cairo_surface_finish(layer); /* an SVG surface takes its copy of the pixels here */
    cairo_surface_destroy(layer);
    free(pixels);
    return true;
}

bool p2_paint_liquid(const p2_painter *painter, const p2_log_state *state,
                     const p2_liquid_style *style) {
    return state->all.particles.count == 0 ||
           paint_pixels(painter, p2_liquid_pixels(state, painter->camera, style, &painter->tint));
}

bool p2_paint_flat(const p2_painter *painter, const p2_log_state *state,
                   const p2_flat_style *style) {
    const p2_camera *camera = painter->camera;
    p2_raster raster = {0};
    uint32_t *pixels = p2_raster_draw(&raster, state, camera, style, &painter->tint)
                           ? calloc((size_t)camera->width * (size_t)camera->height, sizeof *pixels)
                           : NULL;
    for (size_t i = 0; pixels && i < raster.figures.count; i++) {
        uint32_t opaque = 0xFF000000U | raster.figures.items[i].color >> 8;
        p2_raster_fill(&raster, &raster.figures.items[i], &opaque, sizeof opaque,
                       (uint8_t *)pixels);
    }
    p2_raster_free(&raster);
    return paint_pixels(painter, pixels);
}

static void paint_stroke(const p2_painter *painter, const p2_joint_stroke *stroke, double pen,
                         uint32_t color) {
    p2_vec2 a = p2_attachment_point(stroke->a);
    p2_vec2 b = p2_attachment_point(stroke->b);
    if (!is_in_sight(painter, p2_bounds_between(a, b))) {
        return;
    }
    p2_canvas_set_color(painter->canvas, color,
                        stroke->style & P2_STROKE_FAINT ? FAINT_JOINT_OPACITY : JOINT_OPACITY);
    cairo_set_line_width(painter->canvas->cairo, pen);
    p2_pen line = {.canvas = painter->canvas};
    line_to(painter, &line, a);
    line_to(painter, &line, b);
    cairo_stroke(painter->canvas->cairo);
    if (stroke->style & P2_STROKE_PIN_A) {
        fill_dot(painter, a, PIN_RADIUS * pen);
    }
    if (stroke->style & P2_STROKE_PIN_B) {
        fill_dot(painter, b, PIN_RADIUS * pen);
    }
}

/* Marks shrink in a crowd, which they would otherwise blot out. */
static double crowd_pen(const p2_painter *painter, size_t count) {
    return pen_scale(painter) *
           fmax(LEAST_CROWDED_SCALE, fmin(1, sqrt(CROWD / (double)(count + 1))));
}

void p2_paint_joints(const p2_painter *painter, const p2_log_state *state, float load_scale) {
    double pen = crowd_pen(painter, state->all.links.count);
    for (size_t i = 0; i < state->all.links.count; i++) {
        p2_joint_stroke strokes[P2_MOST_JOINT_STROKES];
        size_t count = p2_joint_strokes(state, &state->all.links.items[i], strokes);
        p2_load_look load = {0, painter->ink};
        if (load_scale > 0 && count > 0) {
            load = p2_look_at_load(state, &state->all.links.items[i], strokes, load_scale);
        }
        double thickening = load_scale == 0 ? 1 : 1.5 + 2.5 * load.share;
        for (size_t j = 0; j < count; j++) {
            bool is_faint = strokes[j].style & P2_STROKE_FAINT;
            paint_stroke(painter, &strokes[j], is_faint ? pen : pen * thickening, load.color);
        }
    }
}

/* The arrow starts at the point, and is that many pixels long. */
static void trace_arrow(const p2_painter *painter, p2_vec2 point, p2_vec2 direction,
                        double length) {
    float pixel = (float)(1 / painter->camera->scale);
    float head = pixel * (float)fmin(ARROW_HEAD * pen_scale(painter), length / 2);
    p2_vec2 tip = p2_add_scaled(point, pixel * (float)length, direction);
    p2_vec2 neck = p2_add_scaled(tip, -head, direction);
    const p2_vec2 path[] = {point, tip, p2_add_scaled(neck, head / 2, p2_right(direction)),
                            p2_add_scaled(neck, -head / 2, p2_right(direction)), tip};
    p2_pen pen = {.canvas = painter->canvas};
    for (size_t i = 0; i < P2_COUNT_OF(path); i++) {
        line_to(painter, &pen, path[i]);
    }
}

void p2_paint_forces(const p2_painter *painter, const p2_log_state *state, p2_force_style style,
                     float scale) {
    cairo_t *cairo = painter->canvas->cairo;
    double crowd = crowd_pen(painter, state->all.forces.count);
    p2_canvas_set_color(painter->canvas, P2_COLOR_FORCE, FORCE_OPACITY);
    for (size_t i = 0; i < state->all.forces.count; i++) {
        const p2_log_force *contact = &state->all.forces.items[i];
        p2_vec2 force = p2_shown_force(state, contact);
        double share = fmin(p2_length(force) / scale, 1);
        if (!(p2_length(force) > 0)) {
            continue;
        }
        if (style == P2_FORCES_AS_ARROWS) {
            trace_arrow(painter, contact->point, p2_normalize(force), ARROW_LENGTH * crowd * share);
            cairo_set_line_width(cairo, ARROW_WIDTH * crowd);
        } else {
            p2_pen pen = {.canvas = painter->canvas};
            line_to(painter, &pen, p2_chain_end(state, contact, contact->body_a));
            line_to(painter, &pen, contact->point);
            line_to(painter, &pen, p2_chain_end(state, contact, contact->body_b));
            cairo_set_line_width(cairo, CHAIN_WIDTH * crowd * share);
        }
        cairo_stroke(cairo);
    }
}

void p2_paint_legend(const p2_painter *painter, const p2_render_options *options,
                     p2_force_scales scales) {
    p2_text_style style = {LABEL_SIZE * pen_scale(painter), painter->ink, P2_ALIGN_LEFT, false};
    p2_vec2 corner = {(float)style.size, (float)style.size};
    char line[128];
    if (options->forces) {
        (void)snprintf(line, sizeof line, "%s: %.4g N",
                       options->forces == P2_FORCES_AS_ARROWS ? "longest arrow" : "thickest chain",
                       scales.contact);
        p2_canvas_text(painter->canvas, corner, line, style);
        corner.y += (float)(LINE_SPACING * style.size);
    }
    if (options->tint) {
        (void)snprintf(line, sizeof line, "dark blue: 0, yellow: %.5g %s",
                       painter->tint.scales[options->tint],
                       options->tint == P2_TINT_SPEED ? "m/s" : "Pa");
        p2_canvas_text(painter->canvas, corner, line, style);
        corner.y += (float)(LINE_SPACING * style.size);
    }
    if (options->loads) {
        (void)snprintf(line, sizeof line, "full colour: %.4g N (red pulls, blue pushes)",
                       scales.joint);
        p2_canvas_text(painter->canvas, corner, line, style);
    }
}

void p2_paint_contacts(const p2_painter *painter, const p2_vec2 *points, size_t count) {
    p2_canvas_set_color(painter->canvas, P2_COLOR_CONTACT, 1);
    for (size_t i = 0; i < count; i++) {
        fill_dot(painter, points[i], 1.3 * PIN_RADIUS * crowd_pen(painter, count));
    }
}

void p2_paint_trails(const p2_painter *painter, const p2_trails *trails, double since) {
    cairo_set_line_width(painter->canvas->cairo, pen_scale(painter));
    for (size_t i = 0; i < trails->count; i++) {
        const p2_trail *trail = &trails->items[i];
        p2_pen pen = {.canvas = painter->canvas};
        for (size_t j = 0; j < trail->points.count; j++) {
            p2_trail_point point = trail->points.items[j];
            if (point.time >= since) {
                line_to(painter, &pen, point.position);
            } else {
                p2_pen_lift(&pen);
            }
        }
        p2_canvas_set_color(painter->canvas, trail->color, TRAIL_OPACITY);
        cairo_stroke(painter->canvas->cairo);
    }
}

/* The bounds of each body's shapes, by its row among the motions, for the caller to free. */
static p2_bounds *bounds_of_bodies(const p2_log_state *state) {
    p2_bounds *boxes = calloc(state->all.bodies.count + 1, sizeof *boxes);
    for (size_t i = 0; boxes && i < state->all.bodies.count; i++) {
        boxes[i] = P2_NOWHERE;
    }
    for (size_t i = 0; boxes && i < state->all.fixtures.count; i++) {
        const p2_log_fixture *fixture = &state->all.fixtures.items[i];
        p2_fixture_look look;
        if (p2_look_at_fixture(state, fixture, &look)) {
            p2_bounds *box = &boxes[look.motion - state->all.bodies.items];
            *box =
                p2_bounds_union(*box, p2_shape_bounds(&fixture->shape, p2_frame_of(look.motion)));
        }
    }
    return boxes;
}

/* Only a dynamic body has a centre of mass, and another's origin may be far from its shapes. */
static p2_vec2 label_point(const p2_log_properties *body, const p2_log_body *motion,
                           p2_bounds box) {
    return body->type == P2_BODY_DYNAMIC || box.low.x > box.high.x
               ? p2_center_of(body, motion)
               : p2_scale(0.5F, p2_add(box.low, box.high));
}

/* Moves a label down by lines until it is clear of the earlier ones, unless that is too far from
 * its body. `taken` marks the pixels within a text size of each label's middle. */
static p2_vec2 place_label(const p2_canvas *canvas, bool *taken, p2_vec2 pixel, double size) {
    const int most_lines = 4;
    for (int line = 0; line < most_lines; line++) {
        p2_vec2 at = {pixel.x, pixel.y + (float)(line * LINE_SPACING * size)};
        if (!(at.x >= 0 && at.x < (float)canvas->width && at.y >= 0 &&
              at.y < (float)canvas->height)) {
            break;
        }
        if (!taken[(size_t)at.y * canvas->width + (size_t)at.x]) {
            size_t left = (size_t)fmax(at.x - size, 0);
            size_t right = (size_t)fmin(at.x + size, canvas->width);
            size_t bottom = (size_t)fmin(at.y + size, canvas->height);
            for (size_t row = (size_t)fmax(at.y - size, 0); row < bottom; row++) {
                memset(taken + row * canvas->width + left, true, right - left);
            }
            return at;
        }
    }
    return pixel;
}

bool p2_paint_labels(const p2_painter *painter, const p2_log_state *state) {
    p2_text_style style = {LABEL_SIZE * pen_scale(painter), painter->ink, P2_ALIGN_CENTER, false};
    p2_bounds *boxes = bounds_of_bodies(state);
    bool *taken = calloc((size_t)painter->canvas->width * painter->canvas->height, sizeof *taken);
    bool has_memory = boxes && taken;
    for (size_t i = 0; has_memory && i < state->all.bodies.count; i++) {
        const p2_log_body *motion = &state->all.bodies.items[i];
        const p2_log_properties *body = p2_log_find_properties(state, motion->body);
        if (!body) {
            continue;
        }
        p2_vec2 point = label_point(body, motion, boxes[i]);
        if (is_in_sight(painter, p2_bounds_at(point))) {
            p2_vec2 pixel = p2_camera_pixel(painter->camera, point);
            p2_canvas_text(painter->canvas, place_label(painter->canvas, taken, pixel, style.size),
                           body->name, style);
        }
    }
    free(boxes);
    free(taken);
    return has_memory;
}

/* An unseen line through the vertices, as thick as the shape is round, covers the shape. */
static void add_tooltip(const p2_painter *painter, const p2_shape *shape,
                        const p2_fixture_look *look) {
    p2_text *svg = &painter->canvas->overlay;
    p2_transform frame = p2_frame_of(look->motion);
    p2_text_format(svg, "<polyline pointer-events=\"%s\" stroke-width=\"%.0f\" points=\"",
                   look->fill > 0 ? "all" : "stroke",
                   2 * shape->radius * painter->camera->scale + 2);
    for (size_t i = 0; i < shape->vertex_count + p2_contour_is_closed(shape); i++) {
        p2_vec2 vertex = p2_to_world(frame, shape->vertices[i % shape->vertex_count]);
        p2_vec2 pixel = p2_camera_pixel(painter->camera, vertex);
        p2_text_format(svg, "%s%.0f,%.0f", i > 0 ? " " : "", pixel.x, pixel.y);
    }
    p2_text_add(svg, "\"><title>");
    p2_text_add_xml(svg, look->body->name);
    p2_text_add(svg, "</title></polyline>\n");
}

void p2_paint_tooltips(const p2_painter *painter, const p2_log_state *state) {
    p2_text *svg = &painter->canvas->overlay;
    p2_text_add(svg, "<g fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n");
    for (size_t i = 0; i < state->all.fixtures.count; i++) {
        p2_fixture_look look;
        if (is_seen(painter, state, &state->all.fixtures.items[i], &look)) {
            add_tooltip(painter, &state->all.fixtures.items[i].shape, &look);
        }
    }
    p2_text_add(svg, "</g>\n");
}
