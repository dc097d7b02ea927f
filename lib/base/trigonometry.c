/* Each function brings its argument into a short range, in double-double arithmetic, and sums a
 * Taylor series there. */
#include "base/array.h"
#include "base/double_double.h"
#include "base/maths.h"

static const p2_double_double QUARTER_TURN = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/* Below this size sin x, tan x and their inverses all round to x. */
#define NEGLIGIBLE_ANGLE 0x1p-27

/* An angle as whole quarter turns and a rest of at most an eighth of a turn either way. */
typedef struct reduced_angle {
    unsigned quarters;
    p2_double_double rest;
} reduced_angle;

static reduced_angle reduce_moderate(double x) {
    /* These add up to pi / 2. The first three have 33 bits, so their multiples are exact. */
    static const double PARTS[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                   0x1.b839a252049c1p-104};
    double quarters = p2_nearest_integer(x * (2 / P2_PI));
    p2_double_double first = p2_two_sum(x - quarters * PARTS[0], -quarters * PARTS[1]);
    p2_double_double second = p2_two_sum(first.high, -quarters * PARTS[2]);
    double low = first.low + second.low - quarters * PARTS[3];
    return (reduced_angle){(unsigned)(int)quarters, p2_fast_two_sum(second.high, low)};
}

/* The 32 bits of 2 / pi that start `place` bits after the point. */
static uint32_t two_over_pi_bits(int place) {
    enum {
        LEADING_BITS = 96
    };
    static const uint32_t WORDS[] = {
        0,          0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0,
        0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea,
        0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41,
        0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b,
        0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
        0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
    int word = (place + LEADING_BITS) / 32;
    int shift = (place + LEADING_BITS) % 32;
    return (uint32_t)(((uint64_t)WORDS[word] << 32 | WORDS[word + 1]) >> (32 - shift));
}

/* Multiplies a positive x by only those bits of 2 / pi that do not give whole turns. */
static reduced_angle reduce_huge(double x) {
    enum {
        WORD_COUNT = 7
    };
    int exponent = 0;
    uint64_t significand = (uint64_t)ldexp(frexp(x, &exponent), DBL_MANT_DIG);
    exponent -= DBL_MANT_DIG;

    /* In quarter turns, most significant word first: one whole word, then the fraction. */
    uint32_t product[WORD_COUNT];
    uint64_t carry = 0;
    for (int i = WORD_COUNT - 1; i >= 0; i--) {
        uint64_t word = two_over_pi_bits(exponent + 32 * (i - 1));
        uint64_t low = word * (uint32_t)significand + (uint32_t)carry;
        product[i] = (uint32_t)low;
        carry = word * (significand >> 32) + (carry >> 32) + (low >> 32);
    }

    bool past_half = product[1] >> 31;
    p2_double_double fraction = {0, 0};
    for (int i = WORD_COUNT - 1; i >= 1; i--) {
        uint32_t word = past_half ? ~product[i] : product[i];
        fraction = p2_dd_add(fraction, p2_dd_of(ldexp(word, -32 * i)));
    }
    p2_double_double rest = p2_dd_multiply(fraction, QUARTER_TURN);
    return (reduced_angle){product[0] + past_half, past_half ? p2_dd_negate(rest) : rest};
}

static inline reduced_angle reduce(double x) {
    if (fabs(x) <= P2_PI / 4) {
        return (reduced_angle){0, {x, 0}};
    }
    if (fabs(x) < 0x1p20) {
        return reduce_moderate(x);
    }
    reduced_angle angle = reduce_huge(fabs(x));
    return x > 0 ? angle : (reduced_angle){0U - angle.quarters, p2_dd_negate(angle.rest)};
}

static inline p2_double_double small_sine(p2_double_double x) {
    static const double SERIES[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    double square = x.high * x.high;
    double tail = x.high * square * p2_polynomial(SERIES, P2_COUNT_OF(SERIES), square);
    return p2_fast_two_sum(x.high, tail + x.low * (1 - square / 2));
}

static inline p2_double_double small_cosine(p2_double_double x) {
    static const double SERIES[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,         -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000};
    double square = x.high * x.high;
    double tail = square * square * p2_polynomial(SERIES, P2_COUNT_OF(SERIES), square);
    p2_double_double head = p2_fast_two_sum(1, -square / 2);
    return p2_fast_two_sum(head.high, head.low + (tail - x.high * x.low));
}

static inline p2_double_double sine_of(unsigned quarters, p2_double_double rest) {
    p2_double_double value = quarters & 1 ? small_cosine(rest) : small_sine(rest);
    return quarters & 2 ? p2_dd_negate(value) : value;
}

double p2_sin(double x) {
    if (!isfinite(x)) {
        return NAN;
    }
    reduced_angle angle = reduce(x);
    return fabs(x) < NEGLIGIBLE_ANGLE ? x : sine_of(angle.quarters, angle.rest).high;
}

double p2_cos(double x) {
    if (!isfinite(x)) {
        return NAN;
    }
    reduced_angle angle = reduce(x);
    return sine_of(angle.quarters + 1, angle.rest).high;
}

double p2_tan(double x) {
    if (!isfinite(x)) {
        return NAN;
    }
    reduced_angle angle = reduce(x);
    p2_double_double sine = sine_of(angle.quarters, angle.rest);
    p2_double_double cosine = sine_of(angle.quarters + 1, angle.rest);
    return fabs(x) < NEGLIGIBLE_ANGLE ? x : p2_dd_divide(sine, cosine).high;
}

p2_rotation p2_rotation_of(double angle) {
    if (!isfinite(angle)) {
        return (p2_rotation){NAN, NAN};
    }
    reduced_angle reduced = reduce(angle);
    float cosine = (float)small_cosine(reduced.rest).high;
    float sine = (float)small_sine(reduced.rest).high;
    p2_rotation turned =
        reduced.quarters & 1 ? (p2_rotation){-sine, cosine} : (p2_rotation){cosine, sine};
    return reduced.quarters & 2 ? (p2_rotation){-turned.cosine, -turned.sine} : turned;
}

/* For 0 <= y <= x: atan(y / x) = atan(c) + atan((y - c x) / (x + c y)), c the nearest eighth. */
static p2_double_double octant_angle(p2_double_double y, p2_double_double x) {
    static const p2_double_double ATAN_OF_EIGHTHS[] = {
        {0, 0},
        {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
        {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
        {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
        {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
        {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
        {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
        {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
        {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
    };
    static const double SERIES[] = {-1.0 / 3,  1.0 / 5,  -1.0 / 7, 1.0 / 9,
                                    -1.0 / 11, 1.0 / 13, -1.0 / 15};
    double eighths = p2_nearest_integer(8 * y.high / x.high);
    p2_double_double c = p2_dd_of(eighths / 8);
    p2_double_double rest =
        p2_dd_divide(p2_dd_subtract(y, p2_dd_multiply(c, x)), p2_dd_add(x, p2_dd_multiply(c, y)));
    double square = rest.high * rest.high;
    rest.low += rest.high * square * p2_polynomial(SERIES, P2_COUNT_OF(SERIES), square);
    return p2_dd_add(ATAN_OF_EIGHTHS[(int)eighths], rest);
}

/* The direction of (x, y), or of (-x, y) if `leftward`, for x and y that are not negative. */
static double upper_angle(p2_double_double y, p2_double_double x, bool leftward) {
    p2_double_double angle =
        y.high <= x.high ? octant_angle(y, x) : p2_dd_subtract(QUARTER_TURN, octant_angle(x, y));
    p2_double_double half_turn = {2 * QUARTER_TURN.high, 2 * QUARTER_TURN.low};
    return leftward ? p2_dd_subtract(half_turn, angle).high : angle.high;
}

double p2_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    double rise = fabs(y);
    double run = fabs(x);
    if (isinf(rise) || isinf(run)) {
        rise = isinf(rise) ? 1 : 0;
        run = isinf(run) ? 1 : 0;
    } else if (rise == 0) {
        run = 1;
    }
    if (!signbit(x) && run > 0 && rise / run < 0x1p-60) {
        return copysign(rise / run, y);
    }
    double larger = rise > run ? rise : run;
    double scale = larger > 0x1p500 ? 0x1p-600 : 1;
    if (larger < 0x1p-500) {
        scale = 0x1p600;
    }
    return copysign(upper_angle(p2_dd_of(rise * scale), p2_dd_of(run * scale), signbit(x)), y);
}

double p2_atan(double x) {
    return p2_atan2(x, 1);
}

/* sqrt(1 - x^2) */
static p2_double_double other_leg(double x) {
    return p2_dd_sqrt(p2_dd_multiply(p2_two_sum(1, -x), p2_two_sum(1, x)));
}

double p2_asin(double x) {
    if (!(fabs(x) <= 1)) {
        return NAN;
    }
    if (fabs(x) < NEGLIGIBLE_ANGLE) {
        return x;
    }
    return copysign(upper_angle(p2_dd_of(fabs(x)), other_leg(x), false), x);
}

double p2_acos(double x) {
    return fabs(x) <= 1 ? upper_angle(other_leg(x), p2_dd_of(fabs(x)), x < 0) : NAN;
}
