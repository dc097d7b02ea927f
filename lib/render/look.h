/* How things look, decided once for the pictures and the player. Colours are 0xRRGGBBAA. */
#ifndef P2_RENDER_LOOK_H
#define P2_RENDER_LOOK_H

#include "geometry/offset.h"
#include "log/state.h"

#define P2_COLOR_WHITE 0xFFFFFFFFU
#define P2_COLOR_CONTACT 0xD7263DFFU
#define P2_COLOR_OVERLAY 0xD81B9CFFU /* the second of two logs */
#define P2_COLOR_CHOSEN 0x1F5FBFFFU

uint32_t p2_background_color(const p2_log_view *view);
/* For joints and text: dark on a light background, and light on a dark one. */
uint32_t p2_ink_color(const p2_log_view *view);
uint32_t p2_body_color(const p2_log_properties *body, bool awake);
uint32_t p2_mix_colors(uint32_t from, uint32_t to, float share);

p2_transform p2_frame_of(const p2_log_body *motion);
p2_vec2 p2_center_of(const p2_log_properties *body, const p2_log_body *motion);
const p2_log_properties *p2_find_named_body(const p2_log_state *state, const char *name);
/* NULL if there is none, or no name. */
const p2_log_body *p2_find_named_motion(const p2_log_state *state, const char *name);
float p2_particle_radius(const p2_log_state *state, const p2_log_particle *particle);

/* From a body's origin to a point of it, when its x axis points along that unit vector. */
static inline p2_offset p2_turned_arm(p2_offset axis, p2_vec2 local) {
    return (p2_offset){axis.x * local.x - axis.y * local.y, axis.y * local.x + axis.x * local.y};
}

/* A particle as a body that does not turn. */
static inline p2_log_body p2_motion_of_particle(const p2_log_particle *particle) {
    return (p2_log_body){particle->particle, particle->position, .velocity = particle->velocity};
}

typedef struct p2_fixture_look {
    const p2_log_properties *body;
    const p2_log_body *motion;
    uint32_t color;
    float fill; /* the opacity of its inside */
} p2_fixture_look;

/* Returns false for a fixture whose body the log leaves out. */
bool p2_look_at_fixture(const p2_log_state *state, const p2_log_fixture *fixture,
                        p2_fixture_look *look);

enum {
    P2_STROKE_PIN_A = 1,
    P2_STROKE_PIN_B = 2,
    P2_STROKE_FAINT = 4,
    P2_MOST_JOINT_STROKES = 3
};

/* A point on a body, or with no motion in the world. */
typedef struct p2_attachment {
    const p2_log_body *motion;
    p2_vec2 point;
} p2_attachment;

typedef struct p2_joint_stroke {
    p2_attachment a, b;
    uint32_t style;
} p2_joint_stroke;

p2_vec2 p2_attachment_point(p2_attachment attachment);
/* The lines that show a joint. Returns how many. */
size_t p2_joint_strokes(const p2_log_state *state, const p2_log_link *link,
                        p2_joint_stroke strokes[P2_MOST_JOINT_STROKES]);

#endif
