#include "render/tint.h"

#include "render/look.h"

/* From dark blue through green to yellow, lighter all the way, so that it also reads in grey. */
static const uint32_t RAMP[] = {0x2B2A7AFFU, 0x1F7FA8FFU, 0x3FBF7AFFU, 0xF2D531FFU};

/* NaN if it has none. */
static float value_of(const p2_log_state *state, const p2_log_particle *particle,
                      p2_tint_kind kind) {
    if (kind == P2_TINT_SPEED) {
        return p2_length(particle->velocity);
    }
    const p2_log_stress *stress =
        kind == P2_TINT_PRESSURE ? p2_log_find(state, P2_TABLE_STRESS, particle->particle) : NULL;
    return stress ? stress->pressure : NAN;
}

typedef struct moments {
    double count, squares, fourths;
} moments;

static void add_state(moments *sums, const p2_log_state *state, p2_tint_kind kind) {
    for (size_t i = 0; i < state->all.particles.count; i++) {
        double value = value_of(state, &state->all.particles.items[i], kind);
        if (isfinite(value)) {
            sums->count++;
            sums->squares += value * value;
            sums->fourths += value * value * value * value;
        }
    }
}

/* (5 mean(v^4))^(1/4): values that are spread evenly from 0 to M give M, and a few far larger ones
 * add little. */
static float scale_of(moments sums) {
    return sums.squares > 0 ? (float)sqrt(sqrt(5 * sums.fourths / sums.count)) : 1;
}

bool p2_choose_tint(p2_log_reader *reader, const p2_render_options *options, p2_tint *tint,
                    p2_error *error) {
    moments sums[P2_TINT_KINDS] = {{0}};
    const p2_log_state *state = NULL;
    bool is_still = p2_product_of(options) == P2_PRODUCT_STILL;
    bool ok =
        p2_log_seek_sample(reader, is_still ? options->last_frame : options->first_frame, error);
    while (ok && (ok = p2_log_next(reader, &state, error)) && state &&
           state->frame <= options->last_frame) {
        for (p2_tint_kind kind = P2_TINT_SPEED; kind < P2_TINT_KINDS && state->sampled; kind++) {
            add_state(&sums[kind], state, kind);
        }
        ok = p2_render_proceed(options, options->first_frame, error);
    }
    tint->kind = options->tint;
    for (p2_tint_kind kind = 0; kind < P2_TINT_KINDS; kind++) {
        bool given = kind == options->tint && options->tint_scale > 0;
        tint->scales[kind] = given ? (float)options->tint_scale : scale_of(sums[kind]);
    }
    return ok;
}

uint32_t p2_shade_of(const p2_log_state *state, const p2_log_particle *particle, p2_tint_kind kind,
                     const p2_tint *tint) {
    float share = value_of(state, particle, kind) / tint->scales[kind];
    return isnan(share) ? 0 : 1 + (uint32_t)(p2_clamp(share, 0, 1) * (P2_SHADES - 1) + 0.5F);
}

uint32_t p2_shade_color(uint32_t shade) {
    const size_t last = P2_COUNT_OF(RAMP) - 1;
    float place = (float)((shade - 1) * last) / (P2_SHADES - 1);
    size_t stop = place < (float)last ? (size_t)place : last - 1;
    return p2_mix_colors(RAMP[stop], RAMP[stop + 1], place - (float)stop);
}

uint32_t p2_tinted_color(const p2_log_state *state, const p2_log_particle *particle,
                         const p2_tint *tint) {
    uint32_t shade = p2_shade_of(state, particle, tint->kind, tint);
    return shade > 0 ? p2_shade_color(shade) : particle->color;
}
