/* Draws the layers of a state on a canvas, as a camera sees them. */
#ifndef P2_RENDER_PAINTER_H
#define P2_RENDER_PAINTER_H

#include "render/camera.h"
#include "render/canvas.h"
#include "render/forces.h"
#include "render/tint.h"
#include "render/trails.h"

typedef struct p2_painter {
    p2_canvas *canvas;
    const p2_camera *camera;
    uint32_t ink;
    p2_tint tint;
} p2_painter;

typedef enum p2_paint_mode {
    P2_PAINT_PLAIN,
    P2_PAINT_STROBE, /* an earlier exposure of a strobe picture: faint, and only what can move */
    P2_PAINT_OVERLAY /* a second log: outlines in one colour */
} p2_paint_mode;

void p2_paint_bodies(const p2_painter *painter, const p2_log_state *state, p2_paint_mode mode);
void p2_paint_particles(const p2_painter *painter, const p2_log_state *state, p2_paint_mode mode);
/* False without memory. */
bool p2_paint_liquid(const p2_painter *painter, const p2_log_state *state,
                     const p2_liquid_style *style);
/* Bodies and particles, as in the layer `rgb`. False without memory. */
bool p2_paint_flat(const p2_painter *painter, const p2_log_state *state,
                   const p2_flat_style *style);
/* With a scale above 0, they are coloured by their loads. */
void p2_paint_joints(const p2_painter *painter, const p2_log_state *state, float load_scale);
void p2_paint_forces(const p2_painter *painter, const p2_log_state *state, p2_force_style style,
                     float scale);
/* Says in a corner what the forces, loads and tints that the options show are measured against. */
void p2_paint_legend(const p2_painter *painter, const p2_render_options *options,
                     p2_force_scales scales);
void p2_paint_contacts(const p2_painter *painter, const p2_vec2 *points, size_t count);
void p2_paint_trails(const p2_painter *painter, const p2_trails *trails, double since);
/* False without memory. */
bool p2_paint_labels(const p2_painter *painter, const p2_log_state *state);
/* In SVG, makes each shape show its body's name when it is pointed at. */
void p2_paint_tooltips(const p2_painter *painter, const p2_log_state *state);

#endif
