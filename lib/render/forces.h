/* How contact forces and joints' loads look, in pictures and in the player. */
#ifndef P2_RENDER_FORCES_H
#define P2_RENDER_FORCES_H

#include "render/look.h"
#include "render/options.h"

#define P2_COLOR_FORCE 0x7B2FBEFFU

/* The forces that are drawn in full, in newtons; larger ones look the same. */
typedef struct p2_force_scales {
    float contact, joint;
} p2_force_scales;

/* Unless the options give a scale, it is a single picture's largest force, or else the ninth decile
 * of the frames' largest, so that one impact does not shrink the rest. It seeks in the reader. */
bool p2_choose_force_scales(p2_log_reader *reader, const p2_render_options *options,
                            p2_force_scales *scales, p2_error *error);

/* On body b, unless only a is dynamic. */
p2_vec2 p2_shown_force(const p2_log_state *state, const p2_log_force *contact);
/* The end of a force chain's line from the contact: the body's centre of mass, if it is dynamic. */
p2_vec2 p2_chain_end(const p2_log_state *state, const p2_log_force *contact, int64_t body);

typedef struct p2_load_look {
    float share; /* of the scale, up to 1 */
    uint32_t color;
} p2_load_look;

/* From grey to red for a rod or rope in tension, to blue in compression, and to violet for any
 * other joint. `stroke` is its first. */
p2_load_look p2_look_at_load(const p2_log_state *state, const p2_log_link *link,
                             const p2_joint_stroke *stroke, float scale);

#endif
