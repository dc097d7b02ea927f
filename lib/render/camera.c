#include "render/camera.h"

#include "render/look.h"

/* Of a picture whose height is chosen: the least height over width. */
static const float LEAST_ASPECT = 0.3F;

p2_camera p2_camera_for(p2_bounds region, const p2_render_options *options) {
    p2_vec2 size = p2_sub(region.high, region.low);
    p2_camera camera = {.width = options->width ? options->width : P2_USUAL_PICTURE_WIDTH,
                        .height = options->height,
                        .center = p2_add_scaled(region.low, 0.5F, size),
                        .y_down = options->view.y_down};
    if (camera.height == 0) {
        /* Even, as video needs. */
        camera.height =
            2 * (int)ceilf((float)camera.width * p2_clamp(size.y / size.x, LEAST_ASPECT, 1) / 2);
    }
    camera.scale = fmin((double)camera.width / size.x, (double)camera.height / size.y);
    return camera;
}

void p2_camera_follow(p2_camera *camera, const p2_log_state *state, const char *name) {
    const p2_log_body *motion = p2_find_named_motion(state, name);
    if (motion) {
        camera->center = motion->position;
    }
}

p2_vec2 p2_camera_pixel(const p2_camera *camera, p2_vec2 point) {
    p2_vec2 offset = p2_scale((float)camera->scale, p2_sub(point, camera->center));
    return (p2_vec2){0.5F * (float)camera->width + offset.x,
                     0.5F * (float)camera->height + (camera->y_down ? offset.y : -offset.y)};
}

p2_offset p2_camera_place(const p2_camera *camera, p2_vec2 origin, p2_offset arm) {
    p2_offset span = p2_offset_add(p2_offset_between(camera->center, origin), 1, arm);
    return (p2_offset){0.5 * camera->width + camera->scale * span.x,
                       0.5 * camera->height + camera->scale * (camera->y_down ? span.y : -span.y)};
}

p2_bounds p2_camera_sight(const p2_camera *camera) {
    p2_vec2 half = p2_scale((float)(0.5 / camera->scale),
                            (p2_vec2){(float)camera->width, (float)camera->height});
    return (p2_bounds){p2_sub(camera->center, half), p2_add(camera->center, half)};
}
