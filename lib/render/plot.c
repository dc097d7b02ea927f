#include "render/plot.h"

#include "base/maths.h"
#include "render/look.h"

#include "render/pen.h"

#include <stdio.h>
#include <string.h>

/* In pixels. */
enum {
    USUAL_PANEL_HEIGHT = 240,
    LEFT_MARGIN = 84,
    RIGHT_MARGIN = 20,
    BOTTOM_MARGIN = 46,
    LEGEND_HEIGHT = 30,
    LEAST_PANEL_SIDE = 20,
    TEXT_SIZE = 13,
    CHARACTER_WIDTH = 8,
    TICK_SPACING_ACROSS = 80,
    TICK_SPACING_DOWN = 36,
    TICK_LABEL_GAP = 6,
    LEGEND_LINE_LENGTH = 18,
    LEGEND_TEXT_START = 24,
    LEGEND_GAP = 16
};

static const uint32_t CURVE_COLORS[] = {0x1F5FBFFFU, 0xE07B1FFFU, 0x1F9490FFU, 0xD7263DFFU,
                                        0x8E6BBFFFU, 0x747B86FFU, 0xB5793BFFU, 0x5C946EFFU};

/* Maps values to pixels. */
typedef struct axis {
    p2_interval values;
    double from, to;
} axis;

typedef struct plot {
    const p2_render_logs *logs;
    const p2_render_options *options;
    size_t *panels; /* of each curve */
    size_t panel_count;
    p2_canvas canvas;
    p2_text_style text;
    axis time;
} plot;

static bool share_a_panel(const p2_curve *a, const p2_curve *b) {
    return strcmp(a->label, b->label) == 0 && strcmp(a->series[0]->unit, b->series[0]->unit) == 0;
}

static void assign_panels(plot *self) {
    const p2_curve *curves = self->options->curves;
    for (size_t i = 0; i < self->options->curve_count; i++) {
        size_t first = 0;
        while (!share_a_panel(&curves[first], &curves[i])) {
            first++;
        }
        self->panels[i] = first < i ? self->panels[first] : self->panel_count++;
    }
}

/* The nearest sample outside the times is shown too, so that a curve reaches the edges. */
static bool is_shown(const plot *self, const p2_series *series, size_t index) {
    const p2_sample *sample = &series->samples.items[index];
    double slack = 1e-9 * self->time.values.high;
    return (index + 1 == series->samples.count || sample[1].time > self->time.values.low + slack) &&
           (index == 0 || sample[-1].time < self->time.values.high - slack) &&
           isfinite(sample->value);
}

static float pixel_on(const axis *line, double value) {
    double share = (value - line->values.low) / (line->values.high - line->values.low);
    return (float)(line->from + share * (line->to - line->from));
}

/* Never empty, and with a little room at each end. */
static p2_interval range_of_panel(const plot *self, size_t panel) {
    p2_interval range = P2_EMPTY_INTERVAL;
    for (size_t i = 0; i < 2 * self->options->curve_count; i++) {
        const p2_series *series =
            self->panels[i / 2] == panel ? self->options->curves[i / 2].series[i % 2] : NULL;
        for (size_t j = 0; series && j < series->samples.count; j++) {
            double value = series->samples.items[j].value;
            if (is_shown(self, series, j)) {
                p2_interval_include(&range, value);
            }
        }
    }
    if (range.low > range.high) {
        return (p2_interval){-1, 1};
    }
    double room = fmax(0.05 * (range.high - range.low), 1e-6 * fabs(range.high));
    if (range.low == range.high) {
        room = range.low == 0 ? 1 : 0.1 * fabs(range.low);
    }
    return (p2_interval){range.low - room, range.high + room};
}

/* The least of 1, 2 or 5 times a power of ten that keeps ticks that many pixels apart. */
static double tick_step(const axis *line, double spacing) {
    double ticks = fmax(2, fabs(line->to - line->from) / spacing);
    double rough = (line->values.high - line->values.low) / ticks;
    double power = p2_pow(10, floor(p2_log(rough) / p2_log(10)));
    return power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
}

static void stroke_line(plot *self, p2_vec2 from, p2_vec2 to) {
    cairo_move_to(self->canvas.cairo, from.x, from.y);
    cairo_line_to(self->canvas.cairo, to.x, to.y);
    cairo_stroke(self->canvas.cairo);
}

static void draw_ticks(plot *self, const axis *line, const axis *other, bool has_numbers) {
    bool is_time = line == &self->time;
    double step = tick_step(line, is_time ? TICK_SPACING_ACROSS : TICK_SPACING_DOWN);
    double first = ceil(line->values.low / step - 1e-9);
    double last = line->values.high / step + 1e-9;
    p2_text_style style = self->text;
    style.alignment = is_time ? P2_ALIGN_CENTER : P2_ALIGN_RIGHT;
    for (int i = 0; i < P2_LARGEST_PICTURE_SIDE && first + i <= last; i++) {
        double value = (first + i) * step;
        float at = floorf(pixel_on(line, value)) + 0.5F;
        p2_vec2 from = is_time ? (p2_vec2){at, other->from} : (p2_vec2){other->from, at};
        p2_vec2 to = is_time ? (p2_vec2){at, other->to} : (p2_vec2){other->to, at};
        char number[32];
        (void)snprintf(number, sizeof number, "%.8g", value);
        p2_canvas_set_color(&self->canvas, self->text.color, value == 0 && !is_time ? 0.4 : 0.12);
        stroke_line(self, from, to);
        if (has_numbers) {
            p2_vec2 offset = is_time ? (p2_vec2){0, TEXT_SIZE} : (p2_vec2){-TICK_LABEL_GAP, 0};
            p2_canvas_text(&self->canvas, p2_add(from, offset), number, style);
        }
    }
}

/* The second log's curves are dashed. The first's are then broad and pale, so that both show where
 * they agree. */
static void set_pen(plot *self, size_t curve, size_t log) {
    static const double dash = 5;
    bool is_beneath = log == 0 && self->options->curves[curve].series[1];
    p2_canvas_set_color(&self->canvas, CURVE_COLORS[curve % P2_COUNT_OF(CURVE_COLORS)],
                        is_beneath ? 0.35 : 1);
    cairo_set_dash(self->canvas.cairo, &dash, (int)log, 0);
    cairo_set_line_width(self->canvas.cairo, is_beneath ? 4.5 : 1.6);
}

static void draw_curve(plot *self, const p2_series *line, const axis *values) {
    cairo_t *cairo = self->canvas.cairo;
    cairo_rectangle(cairo, self->time.from, 0, self->time.to - self->time.from,
                    self->canvas.height);
    cairo_clip(cairo);
    p2_pen pen = {.canvas = &self->canvas};
    for (size_t i = 0; i < line->samples.count; i++) {
        p2_sample point = line->samples.items[i];
        if (is_shown(self, line, i)) {
            p2_pen_line_to(&pen, (p2_offset){pixel_on(&self->time, point.time),
                                             pixel_on(values, point.value)});
        } else {
            p2_pen_lift(&pen);
        }
    }
    cairo_stroke(cairo);
    cairo_reset_clip(cairo);
}

/* Moves `corner` past the entry. */
static void draw_legend_entry(plot *self, const char *label, p2_vec2 *corner) {
    float end = corner->x + (float)(LEGEND_TEXT_START + CHARACTER_WIDTH * strlen(label));
    if (corner->x == LEFT_MARGIN || end < self->time.to) {
        stroke_line(self, *corner, p2_add(*corner, (p2_vec2){LEGEND_LINE_LENGTH, 0}));
        p2_canvas_text(&self->canvas, p2_add(*corner, (p2_vec2){LEGEND_TEXT_START, 0}), label,
                       self->text);
        corner->x = end + LEGEND_GAP;
    } else if (isfinite(corner->x)) {
        p2_canvas_text(&self->canvas, *corner, "…", self->text);
        corner->x = INFINITY;
    }
}

static void draw_axis_label(plot *self, const p2_curve *curve, const axis *values) {
    const char *unit = curve->series[0]->unit;
    char label[128];
    (void)snprintf(label, sizeof label, *unit ? "%s (%s)" : "%s%s", curve->label, unit);
    p2_canvas_text(&self->canvas, (p2_vec2){TEXT_SIZE, (float)(values->from + values->to) / 2},
                   label, (p2_text_style){TEXT_SIZE, self->text.color, P2_ALIGN_CENTER, true});
}

static void draw_panel(plot *self, size_t panel, double height) {
    cairo_t *cairo = self->canvas.cairo;
    double top = height * (double)panel + LEGEND_HEIGHT;
    axis values = {range_of_panel(self, panel), floor(top + height - LEGEND_HEIGHT) + 0.5,
                   floor(top) + 0.5};
    cairo_set_dash(cairo, NULL, 0, 0);
    cairo_set_line_width(cairo, 1);
    draw_ticks(self, &values, &self->time, true);
    draw_ticks(self, &self->time, &values, panel + 1 == self->panel_count);
    p2_canvas_set_color(&self->canvas, self->text.color, 0.6);
    cairo_rectangle(cairo, self->time.from, values.to, self->time.to - self->time.from,
                    values.from - values.to);
    cairo_stroke(cairo);

    p2_vec2 legend = {LEFT_MARGIN, (float)top - TEXT_SIZE};
    for (size_t log = 0; log < self->logs->count; log++) {
        for (size_t i = 0; i < self->options->curve_count; i++) {
            const p2_curve *curve = &self->options->curves[i];
            if (self->panels[i] != panel || !curve->series[log]) {
                continue;
            }
            if (legend.x == LEFT_MARGIN) {
                draw_axis_label(self, curve, &values);
            }
            set_pen(self, i, log);
            draw_curve(self, curve->series[log], &values);
            draw_legend_entry(self, log == 0 ? curve->series[0]->name : self->logs->names[1],
                              &legend);
        }
    }
}

static bool draw(plot *self, p2_render_summary *summary, p2_error *error) {
    const p2_render_options *options = self->options;
    int width = options->width ? options->width : P2_USUAL_PICTURE_WIDTH;
    double usual_height = USUAL_PANEL_HEIGHT * fmax(1.5, (double)self->panel_count) + BOTTOM_MARGIN;
    int height =
        options->height ? options->height : (int)fmin(usual_height, P2_LARGEST_PICTURE_SIDE);
    double panel_height = (double)(height - BOTTOM_MARGIN) / (double)self->panel_count;
    self->time.from = LEFT_MARGIN + 0.5;
    self->time.to = width - RIGHT_MARGIN + 0.5;
    if (fmin(panel_height - LEGEND_HEIGHT, self->time.to - self->time.from) < LEAST_PANEL_SIDE) {
        return p2_fail(error, "%dx%d is too small for this plot", width, height);
    }
    if (self->time.values.low == self->time.values.high) {
        self->time.values.high += 1;
    }
    p2_canvas_open(&self->canvas, width, height, options->medium == P2_MEDIUM_SVG);
    p2_canvas_fill(&self->canvas, p2_background_color(&options->view));
    for (size_t panel = 0; panel < self->panel_count; panel++) {
        draw_panel(self, panel, panel_height);
    }
    p2_vec2 below = {(float)(self->time.from + self->time.to) / 2, (float)height - TEXT_SIZE};
    p2_canvas_text(&self->canvas, below, "time (s)",
                   (p2_text_style){TEXT_SIZE, self->text.color, P2_ALIGN_CENTER, false});
    bool ok = p2_canvas_save(&self->canvas, options->path, error);
    p2_canvas_close(&self->canvas);
    *summary = (p2_render_summary){.pictures = 1, .stride = 1, .width = width, .height = height};
    return ok;
}

bool p2_render_plot(const p2_render_logs *logs, const p2_render_options *options,
                    p2_render_summary *summary, p2_error *error) {
    double dt = p2_log_get_header(logs->readers[0])->dt;
    plot self = {
        .logs = logs,
        .options = options,
        .panels = calloc(options->curve_count, sizeof *self.panels),
        .text = {.size = TEXT_SIZE, .color = p2_ink_color(&options->view)},
        .time.values = {dt * (double)options->first_frame, dt * (double)options->last_frame}};
    if (!self.panels) {
        return p2_fail_memory(error);
    }
    assign_panels(&self);
    bool ok = draw(&self, summary, error);
    free(self.panels);
    return ok;
}
