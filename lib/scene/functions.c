#include "scene/functions.h"

#include "base/hash.h"
#include "base/maths.h"

#include <limits.h>

enum {
    MOST_EXACT_EXPONENT = 64 /* the bits of a mask */
};

static double smaller(double a, double b) {
    return b < a ? b : a;
}

static double larger(double a, double b) {
    return b > a ? b : a;
}

static double clamp(double x, double low, double high) {
    return low <= high ? smaller(larger(x, low), high) : NAN;
}

/* 0 and NaN stay as they are. */
static double sign(double x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

/* Near 0, where 1 - 2 / (e^2x + 1) cancels, by Lambert's continued fraction
 * x / (1 + x^2 / (3 + x^2 / (5 + ...))). */
static double hyperbolic_tangent(double x) {
    if (fabs(x) >= 1) {
        return copysign(1 - 2 / (p2_exp(2 * fabs(x)) + 1), x);
    }
    double denominator = 21;
    for (int odd = 19; odd > 0; odd -= 2) {
        denominator = odd + x * x / denominator;
    }
    return x / denominator;
}

static double radians(double x) {
    return x * (P2_PI / 180);
}

static double degrees(double x) {
    return x * (180 / P2_PI);
}

static double logarithm(double x) {
    return x > 0 ? p2_log(x) : NAN;
}

static double logarithm_to_base(double x, double base) {
    return base != 1 ? logarithm(x) / logarithm(base) : NAN;
}

/* Whole powers of whole numbers are exact as far as doubles allow, as users of masks expect. */
static double power(double base, double exponent) {
    if (exponent == 2) {
        return base * base;
    }
    if (base == floor(base) && exponent == floor(exponent) && exponent >= 0 &&
        exponent <= MOST_EXACT_EXPONENT) {
        double product = 1;
        for (int i = 0; i < (int)exponent; i++) {
            product *= base;
        }
        if (fabs(product) <= 0x1p53 || fabs(base) == 2) {
            return product;
        }
    }
    return base == 0 && exponent < 0 ? NAN : p2_pow(base, exponent);
}

static double round_to_digits(double x, double digits) {
    double scale = power(10, fabs(digits));
    if (digits != floor(digits)) {
        return NAN;
    }
    return digits < 0 ? rint(x / scale) * scale : rint(x * scale) / scale;
}

static double draw_uniform(double a, double b, uint64_t key) {
    return a + (b - a) * p2_hash_to_unit(key);
}

/* The Box-Muller transform. */
static double draw_normal(double mean, double deviation, uint64_t key) {
    double radius = sqrt(-2 * p2_log(1 - p2_hash_to_unit(key)));
    double angle = 2 * P2_PI * p2_hash_to_unit(p2_hash_add(key, 1));
    return deviation >= 0 ? mean + deviation * radius * p2_cos(angle) : NAN;
}

static double draw_integer(double a, double b, uint64_t key) {
    if (a != floor(a) || b != floor(b) || a > b) {
        return NAN;
    }
    return smaller(a + floor((b - a + 1) * p2_hash_to_unit(key)), b);
}

#define ONE(function) .least = 1, .most = 1, .unary = (function)
#define TWO .least = 2, .most = 2
#define MANY(function) .kind = P2_FUNCTION_FOLD, .least = 2, .most = INT_MAX, .binary = (function)
#define DRAW(function) .kind = P2_FUNCTION_DRAW, TWO, .draw = (function)
#define POINT(which) .kind = (which), .least = 3, .most = 3, .name_count = 1

const p2_function p2_functions[] = {
    {.name = "abs", ONE(fabs)},
    {.name = "min", MANY(smaller)},
    {.name = "max", MANY(larger)},
    {.name = "clamp", .least = 3, .most = 3, .ternary = clamp, .domain = "low <= high"},
    {.name = "floor", ONE(floor)},
    {.name = "ceil", ONE(ceil)},
    {.name = "round",
     .least = 1,
     .most = 2,
     .unary = rint,
     .binary = round_to_digits,
     .domain = "a whole number of digits"},
    {.name = "sqrt", ONE(sqrt), .domain = "a number that is not negative"},
    {.name = "hypot", MANY(p2_hypot)},
    {.name = "exp", ONE(p2_exp)},
    {.name = "log",
     .least = 1,
     .most = 2,
     .unary = logarithm,
     .binary = logarithm_to_base,
     .domain = "a positive number"},
    {.name = "sin", ONE(p2_sin)},
    {.name = "cos", ONE(p2_cos)},
    {.name = "tan", ONE(p2_tan)},
    {.name = "asin", ONE(p2_asin), .domain = "a number from -1 to 1"},
    {.name = "acos", ONE(p2_acos), .domain = "a number from -1 to 1"},
    {.name = "atan", ONE(p2_atan)},
    {.name = "atan2", TWO, .binary = p2_atan2},
    {.name = "tanh", ONE(hyperbolic_tangent)},
    {.name = "sign", ONE(sign)},
    {.name = "radians", ONE(radians)},
    {.name = "degrees", ONE(degrees)},
    {.name = "uniform", DRAW(draw_uniform)},
    {.name = "normal", DRAW(draw_normal), .domain = "a deviation that is not negative"},
    {.name = "randint", DRAW(draw_integer), .domain = "whole numbers, the lower first"},
    {.name = "choice",
     .kind = P2_FUNCTION_CHOICE,
     .least = 2,
     .most = INT_MAX,
     .draw = draw_integer},
    {.name = "len", .kind = P2_FUNCTION_LENGTH, .least = 1, .most = 1, .column_count = 1},
    {.name = "interp", .kind = P2_FUNCTION_INTERPOLATE, .least = 3, .most = 3, .column_count = 2},
    {.name = "exists", .kind = P2_FUNCTION_EXISTS, .least = 1, .most = 1, .name_count = 1},
    {.name = "touching", .kind = P2_FUNCTION_TOUCHING, TWO, .name_count = 2},
    {.name = "force_x", .kind = P2_FUNCTION_FORCE_X, TWO, .name_count = 2},
    {.name = "force_y", .kind = P2_FUNCTION_FORCE_Y, TWO, .name_count = 2},
    {.name = "gap", .kind = P2_FUNCTION_GAP, TWO, .name_count = 2},
    {.name = "world_x", POINT(P2_FUNCTION_WORLD_X)},
    {.name = "world_y", POINT(P2_FUNCTION_WORLD_Y)},
    {.name = "local_x", POINT(P2_FUNCTION_LOCAL_X)},
    {.name = "local_y", POINT(P2_FUNCTION_LOCAL_Y)},
    {0}};

/* It has the sign of the divisor. fmod is exact, so it is the same everywhere. */
static double remainder_of(double a, double b) {
    double rest = fmod(a, b);
    if (rest == 0) {
        return copysign(0, b);
    }
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

double p2_operate(p2_operator operation, double a, double b) {
    switch (operation) {
    case P2_OPERATOR_ADD:
        return a + b;
    case P2_OPERATOR_SUBTRACT:
        return a - b;
    case P2_OPERATOR_MULTIPLY:
        return a * b;
    case P2_OPERATOR_DIVIDE:
        return b != 0 ? a / b : NAN;
    case P2_OPERATOR_FLOOR_DIVIDE:
        return rint((a - remainder_of(a, b)) / b);
    case P2_OPERATOR_REMAINDER:
        return remainder_of(a, b);
    case P2_OPERATOR_POWER:
        return power(a, b);
    case P2_OPERATOR_LESS:
        return a < b;
    case P2_OPERATOR_AT_MOST:
        return a <= b;
    case P2_OPERATOR_GREATER:
        return a > b;
    case P2_OPERATOR_AT_LEAST:
        return a >= b;
    case P2_OPERATOR_EQUAL:
        return a == b;
    case P2_OPERATOR_UNEQUAL:
        return a != b;
    }
    return NAN;
}
