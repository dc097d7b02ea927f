/* Colours particles by their speed or pressure, in pictures and in the player. */
#ifndef P2_RENDER_TINT_H
#define P2_RENDER_TINT_H

#include "render/options.h"

enum {
    P2_SHADES = 32
};

typedef struct p2_tint {
    p2_tint_kind kind;
    float scales[P2_TINT_KINDS]; /* the values of the last shade */
} p2_tint;

/* Unless the options give the scale, it suits the frames to be drawn. It seeks in the reader. */
bool p2_choose_tint(p2_log_reader *reader, const p2_render_options *options, p2_tint *tint,
                    p2_error *error);

/* From 1 to P2_SHADES, or 0 if the particle has no such value. */
uint32_t p2_shade_of(const p2_log_state *state, const p2_log_particle *particle, p2_tint_kind kind,
                     const p2_tint *tint);
uint32_t p2_shade_color(uint32_t shade);
uint32_t p2_tinted_color(const p2_log_state *state, const p2_log_particle *particle,
                         const p2_tint *tint);

#endif
