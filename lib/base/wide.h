/* Numbers of about 106 bits, held as the sum of two doubles. They carry the steps of maths.h's
 * functions in which a double would lose the last place. Sizes must stay below 2^995. */
#ifndef P2_BASE_WIDE_H
#define P2_BASE_WIDE_H

#include <math.h>
#include <stddef.h>

typedef struct p2_wide {
    double high, low;
} p2_wide;

static inline p2_wide p2_wide_of(double value) {
    return (p2_wide){value, 0};
}

static inline p2_wide p2_wide_negate(p2_wide a) {
    return (p2_wide){-a.high, -a.low};
}

/* Exact, if `large` is no smaller in size than `small`. */
static inline p2_wide p2_ordered_sum(double large, double small) {
    double sum = large + small;
    return (p2_wide){sum, small - (sum - large)};
}

static inline p2_wide p2_exact_sum(double a, double b) {
    double sum = a + b;
    double b_share = sum - a;
    return (p2_wide){sum, (a - (sum - b_share)) + (b - b_share)};
}

/* Into two halves of 26 bits, whose products are exact. */
static inline p2_wide p2_split(double value) {
    double spread = value * (0x1p27 + 1);
    double high = spread - (spread - value);
    return (p2_wide){high, value - high};
}

static inline p2_wide p2_exact_product(double a, double b) {
    p2_wide x = p2_split(a);
    p2_wide y = p2_split(b);
    double product = a * b;
    return (p2_wide){product,
                     x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline p2_wide p2_wide_add(p2_wide a, p2_wide b) {
    p2_wide sum = p2_exact_sum(a.high, b.high);
    return p2_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline p2_wide p2_wide_subtract(p2_wide a, p2_wide b) {
    return p2_wide_add(a, p2_wide_negate(b));
}

static inline p2_wide p2_wide_multiply(p2_wide a, p2_wide b) {
    p2_wide product = p2_exact_product(a.high, b.high);
    return p2_ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline p2_wide p2_wide_divide(p2_wide a, p2_wide b) {
    double quotient = a.high / b.high;
    p2_wide rest = p2_wide_subtract(a, p2_wide_multiply(b, p2_wide_of(quotient)));
    return p2_ordered_sum(quotient, rest.high / b.high);
}

static inline p2_wide p2_wide_sqrt(p2_wide a) {
    double root = sqrt(a.high);
    if (root == 0) {
        return p2_wide_of(0);
    }
    p2_wide rest = p2_wide_subtract(a, p2_exact_product(root, root));
    return p2_ordered_sum(root, rest.high / (2 * root));
}

/* coefficients[0] + coefficients[1] x + coefficients[2] x^2 + ... */
static inline double p2_polynomial(const double *coefficients, size_t count, double x) {
    double sum = coefficients[count - 1];
#pragma GCC unroll 16
    for (size_t i = 2; i <= count; i++) {
        sum = sum * x + coefficients[count - i];
    }
    return sum;
}

/* Ties go to even. The size of `value` must be below 2^51. */
static inline double p2_nearest_integer(double value) {
    return (value + 0x1.8p52) - 0x1.8p52;
}

#endif
