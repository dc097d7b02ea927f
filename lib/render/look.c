#include "render/look.h"

#include "base/maths.h"

#include <string.h>

#define LIGHT_INK 0xE8EAEDFFU
#define DARK_INK 0x30343FFFU
#define AWAKE_COLOR 0xE07B1FFFU
#define ASLEEP_COLOR 0x6F8FBFFFU
#define KINEMATIC_COLOR 0x1F9490FFU
#define STATIC_COLOR 0x747B86FFU

enum {
    DARK_LUMA = 110 /* of 255 */
};

static const float SOLID_FILL = 0.5F;
static const float FAINT_FILL = 0.12F;

uint32_t p2_background_color(const p2_log_view *view) {
    return view->background ? view->background : P2_COLOR_WHITE;
}

uint32_t p2_ink_color(const p2_log_view *view) {
    uint32_t color = p2_background_color(view);
    uint32_t tenfold_luma = 3 * (color >> 24) + 6 * (color >> 16 & 255) + (color >> 8 & 255);
    bool dark = tenfold_luma < 10 * DARK_LUMA && (color & 255) > 127;
    return dark ? LIGHT_INK : DARK_INK;
}

uint32_t p2_body_color(const p2_log_properties *body, bool awake) {
    if (body->color) {
        return body->color;
    }
    if (body->type == P2_BODY_DYNAMIC) {
        return awake ? AWAKE_COLOR : ASLEEP_COLOR;
    }
    return body->type == P2_BODY_KINEMATIC ? KINEMATIC_COLOR : STATIC_COLOR;
}

p2_transform p2_frame_of(const p2_log_body *motion) {
    return (p2_transform){motion->position, p2_rotation_of(motion->angle)};
}

p2_vec2 p2_center_of(const p2_log_properties *body, const p2_log_body *motion) {
    return p2_to_world(p2_frame_of(motion), body->local_center);
}

const p2_log_properties *p2_find_named_body(const p2_log_state *state, const char *name) {
    for (size_t i = 0; i < state->all.properties.count; i++) {
        if (strcmp(state->all.properties.items[i].name, name) == 0) {
            return &state->all.properties.items[i];
        }
    }
    return NULL;
}

const p2_log_body *p2_find_named_motion(const p2_log_state *state, const char *name) {
    const p2_log_properties *body = name && *name ? p2_find_named_body(state, name) : NULL;
    return body ? p2_log_find_body(state, body->body) : NULL;
}

uint32_t p2_mix_colors(uint32_t from, uint32_t to, float share) {
    uint32_t mixed = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        float channel =
            (float)(from >> shift & 255) * (1 - share) + (float)(to >> shift & 255) * share;
        mixed |= (uint32_t)(channel + 0.5F) << shift;
    }
    return mixed;
}

float p2_particle_radius(const p2_log_state *state, const p2_log_particle *particle) {
    const p2_log_group *group = p2_log_find_group(state, particle->group);
    return group ? group->radius : 0;
}

bool p2_look_at_fixture(const p2_log_state *state, const p2_log_fixture *fixture,
                        p2_fixture_look *look) {
    look->body = p2_log_find_properties(state, fixture->body);
    look->motion = p2_log_find_body(state, fixture->body);
    if (!look->body || !look->motion || fixture->shape.vertex_count == 0) {
        return false;
    }
    look->color = fixture->color ? fixture->color : p2_body_color(look->body, look->motion->awake);
    look->fill = fixture->sensor || !look->body->active ? FAINT_FILL : SOLID_FILL;
    if (p2_shape_is_line(&fixture->shape)) {
        look->fill = 0;
    }
    return true;
}

p2_vec2 p2_attachment_point(p2_attachment attachment) {
    return attachment.motion ? p2_to_world(p2_frame_of(attachment.motion), attachment.point)
                             : attachment.point;
}

/* Ties an anchor to its body's centre, since the anchor may lie far outside the body's shapes. */
static size_t add_strut(const p2_log_state *state, p2_attachment anchor, p2_joint_stroke *stroke) {
    const p2_log_properties *body =
        anchor.motion ? p2_log_find_properties(state, anchor.motion->body) : NULL;
    if (!body || body->type == P2_BODY_STATIC) {
        return 0;
    }
    *stroke = (p2_joint_stroke){{anchor.motion, body->local_center}, anchor, P2_STROKE_FAINT};
    return 1;
}

size_t p2_joint_strokes(const p2_log_state *state, const p2_log_link *link,
                        p2_joint_stroke strokes[P2_MOST_JOINT_STROKES]) {
    const uint32_t both_pins = P2_STROKE_PIN_A | P2_STROKE_PIN_B;
    p2_attachment a = {p2_log_find_body(state, link->body_a), link->local_anchor_a};
    p2_attachment b = {p2_log_find_body(state, link->body_b), link->local_anchor_b};
    p2_attachment ground_a = {NULL, link->ground_a};
    p2_attachment ground_b = {NULL, link->ground_b};
    if (!b.motion || (!a.motion && link->body_a != P2_NONE)) {
        return 0;
    }
    static const p2_joint_drawing drawings[] = {P2_JOINT_TYPES(P2_JOINT_DRAWING)};
    switch (drawings[link->type]) {
    case P2_DRAWN_OVER_GROUNDS:
        strokes[0] = (p2_joint_stroke){a, ground_a, both_pins};
        strokes[1] = (p2_joint_stroke){ground_a, ground_b, 0};
        strokes[2] = (p2_joint_stroke){ground_b, b, both_pins};
        return 3;
    case P2_DRAWN_TO_TARGET:
        strokes[0] = (p2_joint_stroke){ground_a, b, both_pins};
        return 1;
    case P2_DRAWN_AS_LINE:
        strokes[0] = (p2_joint_stroke){a, b, both_pins};
        return 1;
    case P2_DRAWN_FAINTLY:
        strokes[0] = (p2_joint_stroke){{.motion = a.motion}, {.motion = b.motion}, P2_STROKE_FAINT};
        return a.motion ? 1 : 0;
    default:
        strokes[0] = (p2_joint_stroke){a, b, P2_STROKE_PIN_B};
        size_t count = 1 + add_strut(state, a, &strokes[1]);
        return count + add_strut(state, b, &strokes[count]);
    }
}
