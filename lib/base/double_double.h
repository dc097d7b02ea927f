/* Double-double numbers (dd): about 106 bits, held as the sum of two doubles. They carry the steps
 * of maths.h's functions in which a double would lose the last place. Sizes must be below 2^995. */
#ifndef P2_BASE_DOUBLE_DOUBLE_H
#define P2_BASE_DOUBLE_DOUBLE_H

#include <math.h>
#include <stddef.h>

typedef struct p2_double_double {
    double high, low;
} p2_double_double;

static inline p2_double_double p2_dd_of(double value) {
    return (p2_double_double){value, 0};
}

static inline p2_double_double p2_dd_negate(p2_double_double a) {
    return (p2_double_double){-a.high, -a.low};
}

/* Dekker's. Exact, if `large` is no smaller in size than `small`. */
static inline p2_double_double p2_fast_two_sum(double large, double small) {
    double sum = large + small;
    return (p2_double_double){sum, small - (sum - large)};
}

/* Knuth's. Always exact. */
static inline p2_double_double p2_two_sum(double a, double b) {
    double sum = a + b;
    double b_share = sum - a;
    return (p2_double_double){sum, (a - (sum - b_share)) + (b - b_share)};
}

/* Veltkamp's: into two halves of 26 bits, whose products are exact. */
static inline p2_double_double p2_split(double value) {
    double spread = value * (0x1p27 + 1);
    double high = spread - (spread - value);
    return (p2_double_double){high, value - high};
}

static inline p2_double_double p2_two_product(double a, double b) {
    p2_double_double x = p2_split(a);
    p2_double_double y = p2_split(b);
    double product = a * b;
    return (p2_double_double){product, x.high * y.high - product + x.high * y.low + x.low * y.high +
                                           x.low * y.low};
}

static inline p2_double_double p2_dd_add(p2_double_double a, p2_double_double b) {
    p2_double_double sum = p2_two_sum(a.high, b.high);
    return p2_fast_two_sum(sum.high, sum.low + (a.low + b.low));
}

static inline p2_double_double p2_dd_subtract(p2_double_double a, p2_double_double b) {
    return p2_dd_add(a, p2_dd_negate(b));
}

static inline p2_double_double p2_dd_multiply(p2_double_double a, p2_double_double b) {
    p2_double_double product = p2_two_product(a.high, b.high);
    return p2_fast_two_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline p2_double_double p2_dd_divide(p2_double_double a, p2_double_double b) {
    double quotient = a.high / b.high;
    p2_double_double rest = p2_dd_subtract(a, p2_dd_multiply(b, p2_dd_of(quotient)));
    return p2_fast_two_sum(quotient, rest.high / b.high);
}

static inline p2_double_double p2_dd_sqrt(p2_double_double a) {
    double root = sqrt(a.high);
    if (root == 0) {
        return p2_dd_of(0);
    }
    p2_double_double rest = p2_dd_subtract(a, p2_two_product(root, root));
    return p2_fast_two_sum(root, rest.high / (2 * root));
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
