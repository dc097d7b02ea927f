/* `log.precision`: maps floats to integer codes and back. Small values become multiples of the
 * step. From 2^22 steps on, floats are about as coarse as the step, and keep their bits. A value
 * that came from a code gives that code again. */
#ifndef P2_LOG_PRECISION_H
#define P2_LOG_PRECISION_H

#include "base/hash.h"

#include <math.h>
#include <stdbool.h>

enum {
    P2_ROUNDED_STEPS = 1 << 22
};

typedef struct p2_precision {
    double step, inverse; /* 0: values keep their bits */
    uint32_t limit_bits;  /* of the least float that is not rounded */
} p2_precision;

/* Outside this range, the limit would not be a normal float. */
static inline p2_precision p2_precision_of(double step) {
    const double finest = 1e-30;
    const double coarsest = 1e30;
    if (!(step >= finest)) {
        return (p2_precision){0};
    }
    step = step < coarsest ? step : coarsest;
    return (p2_precision){step, 1 / step, p2_float_bits((float)(step * P2_ROUNDED_STEPS))};
}

/* The code is a signed number, in two's complement. */
static inline uint32_t p2_precision_encode(const p2_precision *precision, float value) {
    uint32_t bits = p2_float_bits(value);
    uint32_t magnitude = bits & INT32_MAX;
    uint32_t code = magnitude < precision->limit_bits
                        ? (uint32_t)(int32_t)(fabs((double)value) * precision->inverse + 0.5)
                        : magnitude - precision->limit_bits + P2_ROUNDED_STEPS;
    uint32_t sign = 0U - (bits >> 31);
    return (code ^ sign) - sign;
}

static inline float p2_precision_decode(const p2_precision *precision, uint32_t code) {
    uint32_t sign = 0U - (code >> 31);
    uint32_t steps = (code ^ sign) - sign;
    uint32_t bits = steps < P2_ROUNDED_STEPS
                        ? p2_float_bits((float)((double)steps * precision->step))
                        : steps - P2_ROUNDED_STEPS + precision->limit_bits;
    bits |= sign << 31;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
