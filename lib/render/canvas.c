#include "render/canvas.h"

#include "base/maths.h"
#include "base/output_file.h"

#include <cairo-svg.h>
#include <string.h>

enum {
    REPLACEMENT_CHARACTER = 0xFFFD
};

/* From the middle of a line of text down to its baseline, in font sizes. */
static const double BASELINE_DROP = 0.35;

static cairo_status_t collect(void *closure, const unsigned char *bytes, unsigned length) {
    p2_text *file = closure;
    p2_text_add_span(file, (const char *)bytes, length);
    return file->failed ? CAIRO_STATUS_NO_MEMORY : CAIRO_STATUS_SUCCESS;
}

void p2_canvas_open(p2_canvas *canvas, int width, int height, bool is_svg) {
    *canvas = (p2_canvas){.width = width, .height = height, .is_svg = is_svg};
    cairo_surface_t *surface =
        is_svg ? cairo_svg_surface_create_for_stream(collect, &canvas->file, width, height)
               : cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    if (is_svg) {
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    }
    canvas->cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_set_line_join(canvas->cairo, CAIRO_LINE_JOIN_ROUND);
}

void p2_canvas_close(p2_canvas *canvas) {
    cairo_destroy(canvas->cairo);
    p2_text_free(&canvas->file);
    p2_text_free(&canvas->overlay);
}

void p2_canvas_set_color(p2_canvas *canvas, uint32_t color, double opacity) {
    cairo_set_source_rgba(canvas->cairo, (color >> 24) / 255.0, (color >> 16 & 255) / 255.0,
                          (color >> 8 & 255) / 255.0, opacity * (color & 255) / 255.0);
}

void p2_canvas_fill(p2_canvas *canvas, uint32_t color) {
    p2_canvas_set_color(canvas, color, 1);
    cairo_paint(canvas->cairo);
}

static void add_svg_text(p2_text *svg, p2_vec2 point, const char *text, p2_text_style style) {
    static const char *const anchors[] = {"start", "middle", "end"};
    p2_text_format(svg,
                   "<text transform=\"translate(%.0f %.0f)%s\" y=\"%.0f\" font-size=\"%.0f\" "
                   "font-family=\"sans-serif\" text-anchor=\"%s\" fill=\"#%06x\">",
                   point.x, point.y, style.upward ? " rotate(-90)" : "", BASELINE_DROP * style.size,
                   style.size, anchors[style.alignment], (unsigned)(style.color >> 8));
    p2_text_add_xml(svg, text);
    p2_text_add(svg, "</text>\n");
}

/* As Unicode defines them. */
static bool is_noncharacter(uint32_t code) {
    return (code & 0xFFFE) == 0xFFFE || (code >= 0xFDD0 && code <= 0xFDEF);
}

/* cairo refuses all further drawing after one string that it takes for bad UTF-8. */
static void add_drawable(p2_text *drawable, const char *text) {
    while (*text) {
        uint32_t code = 0;
        size_t length = p2_utf8_decode(text, &code);
        bool is_drawable = length > 0 && code >= ' ' && !is_noncharacter(code);
        p2_text_add_utf8(drawable, is_drawable ? code : REPLACEMENT_CHARACTER);
        text += length > 0 ? length : 1;
    }
}

void p2_canvas_text(p2_canvas *canvas, p2_vec2 point, const char *text, p2_text_style style) {
    if (canvas->is_svg) {
        add_svg_text(&canvas->overlay, point, text, style);
        return;
    }
    cairo_t *cairo = canvas->cairo;
    p2_text drawable = {0};
    cairo_text_extents_t extents;
    add_drawable(&drawable, text);
    cairo_save(cairo);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, style.size);
    cairo_text_extents(cairo, p2_text_string(&drawable), &extents);
    cairo_translate(cairo, point.x, point.y);
    cairo_rotate(cairo, style.upward ? -P2_PI / 2 : 0);
    cairo_move_to(cairo, -0.5 * style.alignment * extents.x_advance, BASELINE_DROP * style.size);
    p2_canvas_set_color(canvas, style.color, 1);
    cairo_show_text(cairo, p2_text_string(&drawable));
    cairo_new_path(cairo);
    cairo_restore(cairo);
    canvas->overlay.failed |= drawable.failed;
    p2_text_free(&drawable);
}

static bool check(const p2_canvas *canvas, cairo_status_t status, p2_error *error) {
    if (canvas->file.failed || canvas->overlay.failed) {
        return p2_fail_memory(error);
    }
    return status == CAIRO_STATUS_SUCCESS ||
           p2_fail(error, "cannot draw: %s", cairo_status_to_string(status));
}

const uint32_t *p2_canvas_pixels(p2_canvas *canvas, p2_error *error) {
    cairo_surface_t *surface = cairo_get_target(canvas->cairo);
    cairo_surface_flush(surface);
    return check(canvas, cairo_status(canvas->cairo), error)
               ? (const void *)cairo_image_surface_get_data(surface)
               : NULL;
}

static cairo_status_t finish_svg(p2_canvas *canvas, cairo_surface_t *surface) {
    static const char closing[] = "</svg>\n";
    cairo_surface_finish(surface);
    const char *start = p2_text_string(&canvas->file);
    const char *end = strstr(start, closing);
    if (end) {
        p2_text_truncate(&canvas->file, (size_t)(end - start));
        p2_text_add(&canvas->file, p2_text_string(&canvas->overlay));
        p2_text_add(&canvas->file, closing);
    }
    return cairo_surface_status(surface);
}

bool p2_canvas_save(p2_canvas *canvas, const char *path, p2_error *error) {
    cairo_surface_t *surface = cairo_get_target(canvas->cairo);
    if (!check(canvas, cairo_status(canvas->cairo), error)) {
        return false;
    }
    cairo_status_t status =
        canvas->is_svg ? finish_svg(canvas, surface)
                       : cairo_surface_write_to_png_stream(surface, collect, &canvas->file);
    return check(canvas, status, error) &&
           p2_write_file(path, canvas->file.data, canvas->file.length, error);
}
