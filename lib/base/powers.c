/* Exponentials, logarithms and powers. The logarithm is found to some 70 bits, because a power
 * multiplies its error by up to 745. */
#include "base/array.h"
#include "base/double_double.h"
#include "base/maths.h"

static const p2_double_double LOG_OF_TWO = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

/* Past this size, the exponential is infinite or zero. */
#define LARGEST_EXPONENT 750.0

/* e^x = 2^n e^r, where r = x - n log 2 is small. */
static double exponential(p2_double_double x) {
    static const double SERIES[] = {1.0 / 6,         1.0 / 24,         1.0 / 120,
                                    1.0 / 720,       1.0 / 5040,       1.0 / 40320,
                                    1.0 / 362880,    1.0 / 3628800,    1.0 / 39916800,
                                    1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200};
    double doublings = p2_nearest_integer(x.high / LOG_OF_TWO.high);
    p2_double_double r = p2_dd_subtract(x, p2_dd_multiply(LOG_OF_TWO, p2_dd_of(doublings)));
    p2_double_double sum =
        p2_fast_two_sum(0.5, r.high * p2_polynomial(SERIES, P2_COUNT_OF(SERIES), r.high));
    sum = p2_dd_add(p2_dd_of(1), p2_dd_multiply(sum, r));
    sum = p2_dd_add(p2_dd_of(1), p2_dd_multiply(sum, r));
    return ldexp(sum.high, (int)doublings);
}

/* log(2^n m) = n log 2 + 2 (s + s^3 / 3 + s^5 / 5 + ...), where s = (m - 1) / (m + 1). */
static p2_double_double logarithm(double x) {
    static const p2_double_double THIRD = {0x1.5555555555555p-2, 0x1.5555555555555p-56};
    static const p2_double_double FIFTH = {0x1.999999999999ap-3, -0x1.999999999999ap-57};
    static const double SERIES[] = {1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17,
                                    1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27};
    int doublings = 0;
    double m = frexp(x, &doublings);
    if (m * m < 0.5) {
        m *= 2;
        doublings--;
    }
    p2_double_double s = p2_dd_divide(p2_dd_of(m - 1), p2_two_sum(m, 1));
    p2_double_double square = p2_dd_multiply(s, s);
    p2_double_double sum = p2_dd_of(p2_polynomial(SERIES, P2_COUNT_OF(SERIES), square.high));
    sum = p2_dd_add(FIFTH, p2_dd_multiply(sum, square));
    sum = p2_dd_add(THIRD, p2_dd_multiply(sum, square));
    sum = p2_dd_add(p2_dd_of(1), p2_dd_multiply(sum, square));
    return p2_dd_add(p2_dd_multiply(LOG_OF_TWO, p2_dd_of(doublings)),
                     p2_dd_multiply(sum, p2_dd_add(s, s)));
}

double p2_exp(double x) {
    if (isnan(x)) {
        return NAN;
    }
    if (fabs(x) > LARGEST_EXPONENT) {
        return x > 0 ? INFINITY : 0;
    }
    return exponential(p2_dd_of(x));
}

double p2_log(double x) {
    if (!(x >= 0)) {
        return NAN;
    }
    if (x == 0) {
        return -INFINITY;
    }
    return isinf(x) ? x : logarithm(x).high;
}

static double positive_power(double base, double exponent) {
    if (base == 1) {
        return 1;
    }
    double extreme = (base > 1) == (exponent > 0) ? INFINITY : 0;
    if (base == 0 || isinf(base)) {
        return extreme;
    }
    if (exponent == 2) {
        return base * base;
    }
    if (exponent == 0.5) {
        return sqrt(base);
    }
    p2_double_double log_of_base = logarithm(base);
    if (fabs(exponent * log_of_base.high) > LARGEST_EXPONENT) {
        return extreme;
    }
    return exponential(p2_dd_multiply(log_of_base, p2_dd_of(exponent)));
}

double p2_pow(double base, double exponent) {
    if (exponent == 0 || base == 1) {
        return 1;
    }
    bool whole = floor(exponent) == exponent;
    if (isnan(base) || isnan(exponent) || (base < 0 && isfinite(base) && !whole)) {
        return NAN;
    }
    bool odd = whole && floor(exponent / 2) != exponent / 2;
    double size = positive_power(fabs(base), exponent);
    return odd ? copysign(size, base) : size;
}

static double root_of_squares(double x, double y) {
    return p2_dd_sqrt(p2_dd_add(p2_two_product(x, x), p2_two_product(y, y))).high;
}

/* Nothing overflows or underflows on the way from such numbers, so scaling would change no bit. */
static bool is_moderate(double x) {
    return x == 0 || (fabs(x) > 0x1p-150 && fabs(x) < 0x1p150);
}

double p2_hypot(double x, double y) {
    if (is_moderate(x) && is_moderate(y)) {
        return root_of_squares(x, y);
    }
    if (isinf(x) || isinf(y)) {
        return INFINITY;
    }
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    int exponent = 0;
    (void)frexp(fabs(x) > fabs(y) ? x : y, &exponent);
    return ldexp(root_of_squares(ldexp(x, -exponent), ldexp(y, -exponent)), exponent);
}
