/* A cairo surface of pixels or of SVG, measured in pixels from the top left. In SVG, text is kept
 * as text, where cairo would turn it into outlines. */
#ifndef P2_RENDER_CANVAS_H
#define P2_RENDER_CANVAS_H

#include "base/text.h"
#include "base/vec2.h"

#include <cairo.h>

/* It may not move while it is open. */
typedef struct p2_canvas {
    cairo_t *cairo;
    int width, height;
    bool is_svg;
    p2_text file;    /* what cairo writes */
    p2_text overlay; /* SVG elements that go above what cairo draws */
} p2_canvas;

typedef enum p2_alignment {
    P2_ALIGN_LEFT,
    P2_ALIGN_CENTER,
    P2_ALIGN_RIGHT
} p2_alignment;

typedef struct p2_text_style {
    double size;
    uint32_t color;
    p2_alignment alignment;
    bool upward;
} p2_text_style;

/* A failure to open or to draw shows when the canvas is read or saved. */
void p2_canvas_open(p2_canvas *canvas, int width, int height, bool is_svg);
void p2_canvas_close(p2_canvas *canvas);

/* Colours are 0xRRGGBBAA. */
void p2_canvas_set_color(p2_canvas *canvas, uint32_t color, double opacity);
void p2_canvas_fill(p2_canvas *canvas, uint32_t color);
/* The point is halfway up the text. */
void p2_canvas_text(p2_canvas *canvas, p2_vec2 point, const char *text, p2_text_style style);

/* Rows of 0xAARRGGBB with no gaps, or NULL. Not for SVG. */
const uint32_t *p2_canvas_pixels(p2_canvas *canvas, p2_error *error);
/* As PNG or SVG. The canvas may then only be closed. */
bool p2_canvas_save(p2_canvas *canvas, const char *path, p2_error *error);

#endif
