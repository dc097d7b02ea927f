/* Chooses the part of the world to show, and maps it to a picture's pixels. */
#ifndef P2_RENDER_FRAMING_H
#define P2_RENDER_FRAMING_H

#include "render/options.h"

/* The view's own region, or else one that holds what moves during the whole run and the static
 * shapes near it, but not what falls out of the scene. If the view follows a body, the region is
 * centred on where that body first is, and it is an error if the log never has it. */
bool p2_choose_region(const p2_render_logs *logs, const p2_render_options *options,
                      p2_bounds *region, p2_error *error);

typedef struct p2_camera {
    int width, height;
    p2_vec2 center;
    double scale; /* pixels to a unit of length */
    bool y_down;
} p2_camera;

/* Shows all of the region, undistorted. */
p2_camera p2_camera_for(p2_bounds region, const p2_render_options *options);
/* Centres on the body of that name, if there is one. Takes NULL for no name. */
void p2_camera_follow(p2_camera *camera, const p2_log_state *state, const char *name);
p2_vec2 p2_camera_pixel(const p2_camera *camera, p2_vec2 point);
p2_bounds p2_camera_sight(const p2_camera *camera);

#endif
