#include "render/layers.h"

#include "base/maths.h"
#include "log/bytes.h"
#include "log/labels.h"
#include "render/look.h"

#define LABEL_PREFIX "label:"

bool p2_layer_from_name(const char *name, p2_layer *layer, p2_error *error) {
    static const p2_layer PLAIN[] = {{P2_LAYER_RGB, "rgb", NULL, 3, 1},
                                     {P2_LAYER_INSTANCE, "instance", NULL, 1, sizeof(int32_t)},
                                     {P2_LAYER_FLOW, "flow", NULL, 2, sizeof(float)}};
    for (size_t i = 0; i < P2_COUNT_OF(PLAIN); i++) {
        if (strcmp(name, PLAIN[i].name) == 0) {
            *layer = PLAIN[i];
            return true;
        }
    }
    size_t length = strlen(LABEL_PREFIX);
    if (strncmp(name, LABEL_PREFIX, length) != 0 || !name[length]) {
        return p2_fail(error, "'%s' is no layer: expected rgb, instance, label:NAME or flow", name);
    }
    *layer = (p2_layer){P2_LAYER_LABEL, name, name + length, 1, sizeof(float)};
    return true;
}

static void put_rgb(uint8_t bytes[3], uint32_t color) {
    bytes[0] = (uint8_t)(color >> 24);
    bytes[1] = (uint8_t)(color >> 16);
    bytes[2] = (uint8_t)(color >> 8);
}

void p2_paint_rgb(const p2_raster *raster, const p2_log_view *view, uint8_t *pixels) {
    uint8_t value[3];
    uint32_t background = p2_background_color(view);
    put_rgb(value, p2_mix_colors(P2_COLOR_WHITE, background, (float)(background & 255) / 255));
    p2_raster_clear(raster, value, sizeof value, pixels);
    for (size_t i = 0; i < raster->figures.count; i++) {
        put_rgb(value, raster->figures.items[i].color);
        p2_raster_fill(raster, &raster->figures.items[i], value, sizeof value, pixels);
    }
}

static void fill_mask(const p2_raster *raster, const p2_figure *figure, uint64_t bits, size_t size,
                      uint8_t *pixels) {
    uint8_t value[sizeof bits];
    p2_put_le(value, bits, sizeof bits);
    if (!figure->is_hairline) {
        p2_raster_fill(raster, figure, value, size, pixels);
    }
}

void p2_paint_instances(const p2_raster *raster, const p2_log_state *state,
                        const p2_name_table *places, size_t item_size, uint8_t *pixels) {
    p2_raster_clear(raster, &(uint64_t){0}, item_size, pixels);
    int64_t place = P2_NO_NAME;
    for (size_t i = 0; i < raster->figures.count; i++) {
        const p2_figure *figure = &raster->figures.items[i];
        if (figure->group == P2_NONE) {
            place = p2_name_table_find(
                places, p2_log_name(state, P2_TABLE_PROPERTIES, figure->motion.body));
        } else if (i == 0 || figure->group != figure[-1].group) {
            place = p2_name_table_find(places, p2_log_name(state, P2_TABLE_GROUPS, figure->group));
        }
        fill_mask(raster, figure, (uint64_t)(place + 1), item_size, pixels);
    }
}

void p2_paint_label(const p2_raster *raster, const p2_log_state *state, const p2_layer *layer,
                    uint8_t *pixels) {
    size_t size = layer->item_size;
    bool is_color = strcmp(layer->label, P2_COLOR_LABEL) == 0;
    p2_raster_clear(raster, &(uint64_t){0}, size, pixels);
    for (size_t i = 0; i < raster->figures.count; i++) {
        const p2_figure *figure = &raster->figures.items[i];
        double value = figure->group == P2_NONE
                           ? p2_log_label(state, figure->motion.body, layer->label)
                           : (is_color ? figure->color : 0);
        value = isnan(value) ? 0 : value;
        float narrow = (float)value;
        fill_mask(raster, figure,
                  p2_load_bits(size == sizeof narrow ? (const void *)&narrow : &value, size), size,
                  pixels);
    }
}

/* ---- Flow ---- */

/* In pixels: a turn about the pivot, and then a shift. */
typedef struct displacement {
    p2_offset pivot, shift;
    double cosine, sine;
} displacement;

static bool find_later_motion(const p2_figure *figure, const p2_log_state *state,
                              p2_log_body *motion) {
    bool is_body = figure->group == P2_NONE;
    const void *row = state ? p2_log_find(state, is_body ? P2_TABLE_BODIES : P2_TABLE_PARTICLES,
                                          figure->motion.body)
                            : NULL;
    if (row) {
        *motion = is_body ? *(const p2_log_body *)row : p2_motion_of_particle(row);
    }
    return row != NULL;
}

static p2_offset arm_to_center(const p2_figure *figure, double angle) {
    return p2_turned_arm((p2_offset){p2_cos(angle), p2_sin(angle)}, figure->local_center);
}

static displacement displacement_of(const p2_figure *figure, const p2_camera *camera,
                                    const p2_camera *later_camera, const p2_next_picture *next) {
    const p2_log_body *now = &figure->motion;
    p2_offset arm = arm_to_center(figure, now->angle);
    p2_offset pivot = p2_camera_place(camera, now->position, arm);
    p2_log_body later = *now;
    double turn = next->interval * now->omega;
    if (find_later_motion(figure, next->state, &later)) {
        turn = (double)later.angle - now->angle;
        arm = arm_to_center(figure, later.angle);
    } else {
        arm = p2_offset_add(arm, next->interval, (p2_offset){now->velocity.x, now->velocity.y});
    }
    return (displacement){
        pivot, p2_offset_add(p2_camera_place(later_camera, later.position, arm), -1, pivot),
        p2_cos(turn), p2_sin(camera->y_down ? turn : -turn)};
}

static uint8_t *put_flow(uint8_t *bytes, double right, double down) {
    const float pair[] = {(float)right, (float)down};
    return p2_put_le_words(bytes, pair, P2_COUNT_OF(pair));
}

static void fill_flow(const p2_raster *raster, p2_pixel_span span, const displacement *move,
                      uint8_t *pixels) {
    pixels += 2 * sizeof(float) * ((size_t)span.row * (size_t)raster->camera.width + span.column);
    double y = span.row + 0.5 - move->pivot.y;
    for (int column = span.column; column < span.column + span.length; column++) {
        double x = column + 0.5 - move->pivot.x;
        pixels = put_flow(pixels, move->shift.x + ((move->cosine - 1) * x - move->sine * y),
                          move->shift.y + (move->sine * x + (move->cosine - 1) * y));
    }
}

void p2_paint_flow(const p2_raster *raster, const p2_next_picture *next, uint8_t *pixels) {
    const p2_camera *camera = &raster->camera;
    p2_camera later_camera = *camera;
    later_camera.center = next->camera_center;
    /* The background is fixed in the world, and moves against a camera that follows a body. */
    p2_offset middle = p2_camera_place(&later_camera, camera->center, (p2_offset){0, 0});
    uint8_t background[2 * sizeof(float)];
    put_flow(background, middle.x - 0.5 * camera->width, middle.y - 0.5 * camera->height);
    p2_raster_clear(raster, background, sizeof background, pixels);
    for (size_t i = 0; i < raster->figures.count; i++) {
        const p2_figure *figure = &raster->figures.items[i];
        displacement move = displacement_of(figure, camera, &later_camera, next);
        for (size_t k = figure->first_span; !figure->is_hairline && k < figure->end_span; k++) {
            fill_flow(raster, raster->spans.list.items[k], &move, pixels);
        }
    }
}
