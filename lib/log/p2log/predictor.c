#include "log/p2log/predictor.h"

/* As long as any row. */
static const uint64_t zero_words[P2_MAX_COLUMNS];
static const char *const zeros = (const char *)zero_words;

static inline void convert_rows(const p2_precision *given, const p2_table_spec *spec,
                                p2_row_array *rows, bool encoding) {
    const p2_precision precision = *given;
    for (size_t k = 0; precision.step > 0 && k < spec->column_count; k++) {
        const p2_column *column = &spec->columns[k];
        for (size_t i = 0; (column->flags & P2_COLUMN_ROUNDED) && i < rows->count; i++) {
            char *cell = (char *)p2_row_in(spec, rows, i) + column->offset;
            float value = 0;
            memcpy(&value, cell, sizeof value);
            p2_store_bits(cell, sizeof value,
                          encoding ? p2_precision_encode(&precision, value)
                                   : p2_float_bits(p2_precision_decode(
                                         &precision, (uint32_t)p2_load_bits(cell, sizeof value))));
        }
    }
}

void p2_rows_to_codes(const p2_precision *precision, const p2_table_spec *spec,
                      p2_row_array *rows) {
    convert_rows(precision, spec, rows, true);
}

void p2_rows_from_codes(const p2_precision *precision, const p2_table_spec *spec,
                        p2_row_array *rows) {
    convert_rows(precision, spec, rows, false);
}

/* ---- Neighbours ---- */

void p2_find_rows_above(const p2_table_spec *spec, p2_rows batch, p2_neighbours *neighbours) {
    const char *above = zeros;
    for (size_t i = 0; i < batch.count; i++) {
        neighbours[i] = (p2_neighbours){above, zeros};
        above = p2_row_at(spec, batch, i);
    }
}

void p2_find_last_rows(const p2_table_spec *spec, p2_rows batch, p2_rows previous,
                       p2_neighbours *neighbours) {
    if (!p2_table_is_sampled(spec) || previous.count == 0) {
        return;
    }
    const size_t size = spec->row_size;
    const char *row = batch.items;
    const char *last = previous.items;
    const char *final = p2_row_at(spec, previous, previous.count - 1);
    if (!p2_table_has_key(spec)) {
        for (size_t i = 0; i < batch.count && i < previous.count; i++) {
            neighbours[i].last = p2_row_at(spec, previous, i);
        }
        return;
    }
    for (size_t i = 0; i < batch.count; i++, row += size) {
        while (last < final && p2_row_key(last) < p2_row_key(row)) {
            last += size;
        }
        neighbours[i].last = p2_row_key(last) == p2_row_key(row) ? last : zeros;
    }
}

/* ---- Predictions ---- */

/* How to code a column. The loops are inlined with constants for the common ones. */
typedef struct method {
    p2_predictor predictor;
    size_t field_size;
    bool rounded, decoding;
} method;

static inline double number_in(const char *field, method how) {
    double wide = 0;
    float value = 0;
    int32_t steps = 0;
    if (how.field_size == sizeof wide) {
        memcpy(&wide, field, sizeof wide);
        return wide;
    }
    memcpy(&value, field, sizeof value);
    memcpy(&steps, field, sizeof steps);
    return how.rounded ? (double)steps : (double)value;
}

/* x + (5 v' + 3 v) dt / 8, from the last value x, its rate v and the present rate v'. That is exact
 * for semi-implicit Euler at steady acceleration over four substeps, and close for other counts. */
static inline uint64_t extrapolate(const char *last, const char *last_rate, const char *rate,
                                   double eighth, method how) {
    double guess =
        number_in(last, how) + (5 * number_in(rate, how) + 3 * number_in(last_rate, how)) * eighth;
    if (!(fabs(guess) < 0x1p31)) {
        return 0;
    }
    double shifted = guess + 0x1.8p52; /* its low bits are the nearest whole number */
    return how.rounded                      ? p2_load_bits(&shifted, sizeof shifted)
           : how.field_size == sizeof guess ? p2_load_bits(&guess, sizeof guess)
                                            : p2_float_bits((float)guess);
}

/* Zigzag coding: the differences 0, -1, 1, -2 become 0, 1, 2, 3. They wrap at the code's width. */
static inline uint64_t residual_of(uint64_t difference, bool wide) {
    uint32_t narrow = (uint32_t)difference;
    return wide ? (difference << 1) ^ (0 - (difference >> 63))
                : (uint32_t)(narrow << 1) ^ (0U - (narrow >> 31));
}

static inline uint64_t code_of(uint64_t residual, uint64_t prediction, bool wide) {
    uint64_t code = prediction + ((residual >> 1) ^ (0 - (residual & 1)));
    return wide ? code : (uint32_t)code;
}

/* Returns the bitwise or of the residuals, or when decoding the largest code. */
__attribute__((always_inline)) static inline uint64_t transcode(const p2_column_slice *slice,
                                                                uint64_t *residuals, method how) {
    const p2_column *column = slice->column;
    const bool points = column->type == P2_COLUMN_POINTS;
    const bool wide = how.field_size == sizeof(uint64_t) && !points;
    const size_t offset = column->offset + (points ? offsetof(p2_shape, vertex_count) : 0);
    const size_t rate = slice->spec->columns[column->rate].offset;
    const size_t row_size = slice->spec->row_size;
    const double eighth = slice->layout->interval / 8;
    const p2_neighbours *near = slice->neighbours;
    char *row = slice->rows;
    uint64_t outcome = 0;
    for (size_t i = 0, count = slice->count; i < count; i++, row += row_size) {
        uint64_t prediction = 0;
        if (how.predictor == P2_PREDICT_CARRIED) {
            prediction =
                extrapolate(near[i].last + offset, near[i].last + rate, row + rate, eighth, how);
        } else if (how.predictor == P2_PREDICT_LAST) {
            prediction = p2_load_bits(near[i].last + offset, how.field_size);
        } else if (how.predictor != P2_PREDICT_ZERO) {
            prediction = p2_load_bits(near[i].above + offset, how.field_size) +
                         (how.predictor == P2_PREDICT_KEY && near[i].above != zeros);
        }
        if (how.decoding) {
            uint64_t code = code_of(residuals[i], prediction, wide);
            p2_store_bits(row + offset, how.field_size, code);
            outcome = code > outcome ? code : outcome;
        } else {
            residuals[i] =
                residual_of(p2_load_bits(row + offset, how.field_size) - prediction, wide);
            outcome |= residuals[i];
        }
    }
    return outcome;
}

__attribute__((always_inline)) static inline uint64_t dispatch(const p2_column_slice *slice,
                                                               uint64_t *residuals, bool decoding) {
    const p2_column *column = slice->column;
    size_t size = column->type == P2_COLUMN_POINTS ? sizeof(size_t) : column->size;
#define TRY(prediction, bytes, in_steps)                                                           \
    if (column->predictor == (prediction) && size == (bytes)) {                                    \
        return transcode(slice, residuals, (method){prediction, bytes, in_steps, decoding});       \
    }
    if (slice->layout->precision.step > 0) {
        TRY(P2_PREDICT_CARRIED, 4, true)
    }
    TRY(P2_PREDICT_CARRIED, 4, false)
    TRY(P2_PREDICT_LAST, 4, false)
    TRY(P2_PREDICT_LAST, 8, false)
    TRY(P2_PREDICT_LAST, 1, false)
    TRY(P2_PREDICT_KEY, 8, false)
#undef TRY
    return transcode(slice, residuals, (method){column->predictor, size, false, decoding});
}

uint64_t p2_residuals_from_codes(const p2_column_slice *slice, uint64_t *residuals) {
    return dispatch(slice, residuals, false);
}

bool p2_codes_from_residuals(const p2_column_slice *slice, uint64_t *residuals) {
    const p2_column *column = slice->column;
    uint64_t largest = dispatch(slice, residuals, true);
    return column->type == P2_COLUMN_FLAG
               ? largest <= 1
               : column->type != P2_COLUMN_LABEL || largest < column->label_count;
}
