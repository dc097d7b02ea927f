#include "log/predictor.h"

#define NO_ORIGIN UINT64_MAX

void p2_history_forget(p2_history *history) {
    history->keys.count = 0;
}

void p2_history_free(p2_history *history) {
    for (size_t i = 0; i < P2_MAX_COLUMNS; i++) {
        p2_array_free(&history->last[i]);
        p2_array_free(&history->last_rate[i]);
    }
    p2_array_free(&history->keys);

    p2_array_free(&history->origins);
    p2_array_free(&history->spare);
}

static bool find_origins(p2_history *history, const uint64_t *keys, size_t count) {
    const p2_code_array *old = &history->keys;
    if (!p2_array_resize(&history->origins, count)) {
        return false;
    }
    for (size_t i = 0, at = 0; i < count; i++) {
        while (at < old->count && old->items[at] < keys[i]) {
            at++;
        }
        bool known = at < old->count && old->items[at] == keys[i];
        history->origins.items[i] = known ? at : NO_ORIGIN;
    }
    return true;
}

static bool permute(p2_history *history, p2_code_array *values) {
    p2_code_array moved = history->spare;
    if (!p2_array_resize(&moved, history->origins.count)) {
        return false;
    }
    for (size_t i = 0; i < moved.count; i++) {
        uint64_t origin = history->origins.items[i];
        moved.items[i] = origin == NO_ORIGIN ? 0 : values->items[origin];
    }
    history->spare = *values;
    *values = moved;
    return true;
}

bool p2_history_align(p2_history *history, const p2_table_spec *spec, const uint64_t *keys,
                      size_t count) {
    size_t size = count * sizeof *keys;

    if (spec->kind == P2_KIND_DEFINITION || spec->kind == P2_KIND_EVENT ||
        (count == history->keys.count && memcmp(keys, history->keys.items, size) == 0)) {
        return true;
    }
    if (!find_origins(history, keys, count) || !p2_array_resize(&history->keys, count)) {
        return false;
    }
    memcpy(history->keys.items, keys, size);
    for (size_t i = 0; i < spec->column_count; i++) {
        p2_predictor predictor = spec->columns[i].predictor;
        if ((predictor >= P2_PREDICT_LAST && !permute(history, &history->last[i])) ||
            (predictor == P2_PREDICT_CARRIED && !permute(history, &history->last_rate[i]))) {
            return false;
        }
    }
    return true;
}

/* Codes a value against its prediction, in place and in either direction, and returns the plain
 * one. Differences wrap at the column's width, and a residual counts 0, -1, 1, -2 and so on. */
static inline uint64_t transcode(uint64_t *value, uint64_t prediction, bool wide, bool decoding) {
    uint64_t given = *value;
    if (decoding) {
        uint64_t code = prediction + ((given >> 1) ^ (0 - (given & 1)));
        return *value = wide ? code : (uint32_t)code;
    }
    uint64_t difference = given - prediction;
    uint32_t narrow = (uint32_t)difference;
    *value = wide ? (difference << 1) ^ (0 - (difference >> 63))
                  : (uint32_t)(narrow << 1) ^ (0U - (narrow >> 31));
    return given;
}

static inline double number_of(uint64_t code, bool rounded) {
    float value = 0;
    p2_store_bits(&value, sizeof value, code);
    return rounded ? (double)(int32_t)(uint32_t)code : (double)value;
}

/* The weights are exact for steady acceleration over four substeps, and close for any other. */
static inline uint64_t carry(uint64_t last, uint64_t last_rate, uint64_t rate, double eighth,
                             bool rounded) {
    double guess = number_of(last, rounded) +
                   (5 * number_of(rate, rounded) + 3 * number_of(last_rate, rounded)) * eighth;
    if (!(fabs(guess) < 0x1p31)) {
        return 0;
    }
    double shifted = guess + 0x1.8p52; /* its low bits are the nearest whole number */
    return rounded ? p2_load_bits(&shifted, sizeof shifted) : p2_float_bits((float)guess);
}

/* Inlined, so that each width and direction gets loops without branches. */
__attribute__((always_inline)) static inline void
transcode_column(p2_history *history, const p2_coding *coding, const p2_table_spec *spec,
                 size_t column, uint64_t *values, size_t count, bool wide, bool decoding) {
    p2_predictor predictor = spec->columns[column].predictor;
    uint64_t *last = history->last[column].items;
    uint64_t *last_rate = history->last_rate[column].items;
    const uint64_t *rate = history->last[spec->columns[column].rate].items;
    const double eighth = coding->interval / 8;
    const bool rounded = coding->precision.step > 0;
    uint64_t above = 0;
    switch (predictor) {
    case P2_PREDICT_ZERO:
        for (size_t i = 0; i < count; i++) {
            transcode(&values[i], 0, wide, decoding);
        }
        break;
    case P2_PREDICT_ABOVE:
    case P2_PREDICT_KEY:
        for (size_t i = 0; i < count; i++) {
            above = transcode(&values[i], above, wide, decoding) + (predictor == P2_PREDICT_KEY);
        }
        break;
    case P2_PREDICT_LAST:
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            last[i] = transcode(&values[i], last[i], wide, decoding);
        }
        break;
    case P2_PREDICT_CARRIED:
        for (size_t i = 0; i < count; i++) {
            uint64_t guess = rounded ? carry(last[i], last_rate[i], rate[i], eighth, true)
                                     : carry(last[i], last_rate[i], rate[i], eighth, false);
            last[i] = transcode(&values[i], guess, false, decoding);
        }
        memcpy(last_rate, rate, count * sizeof *rate);
        break;
    }
}

void p2_residuals_from_codes(p2_history *history, const p2_coding *coding,
                             const p2_table_spec *spec, size_t column, uint64_t *values,
                             size_t count) {
    if (spec->columns[column].size == sizeof(uint64_t)) {
        transcode_column(history, coding, spec, column, values, count, true, false);
    } else {
        transcode_column(history, coding, spec, column, values, count, false, false);
    }
}

void p2_codes_from_residuals(p2_history *history, const p2_coding *coding,
                             const p2_table_spec *spec, size_t column, uint64_t *values,
                             size_t count) {
    if (spec->columns[column].size == sizeof(uint64_t)) {
        transcode_column(history, coding, spec, column, values, count, true, true);
    } else {
        transcode_column(history, coding, spec, column, values, count, false, true);
    }
}
