/* What every unit test includes: cmocka, comparisons of floats, and seeded random numbers. */
#ifndef P2_TESTS_SUPPORT_TESTING_H
#define P2_TESTS_SUPPORT_TESTING_H

#include "base/hash.h"
#include "base/vec2.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Unlike cmocka's assert_float_equal, these fail on NaN and keep double precision. */
#define assert_near(actual, expected, tolerance)                                                   \
    p2_test_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_between(actual, low, high)                                                          \
    p2_test_between(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_vec2_near(actual, x, y, tolerance)                                                  \
    p2_test_vec2_near(actual, (p2_vec2){x, y}, tolerance, #actual, __FILE__, __LINE__)
#define assert_same_bits(actual, expected)                                                         \
    assert_int_equal(p2_float_bits(actual), p2_float_bits(expected))
#define assert_contains(text, part) p2_test_contains(text, part, __FILE__, __LINE__)

void p2_test_near(double actual, double expected, double tolerance, const char *expression,
                  const char *file, int line);
void p2_test_between(double actual, double low, double high, const char *expression,
                     const char *file, int line);
void p2_test_vec2_near(p2_vec2 actual, p2_vec2 expected, double tolerance, const char *expression,
                       const char *file, int line);
void p2_test_contains(const char *text, const char *part, const char *file, int line);

/* Start one as `p2_test_random random = {SEED};`. */
typedef struct p2_test_random {
    uint64_t state;
} p2_test_random;

uint64_t p2_test_bits(p2_test_random *random);
/* From 0 to count - 1. */
int p2_test_below(p2_test_random *random, int count);
float p2_test_uniform(p2_test_random *random, float low, float high);
/* Each coordinate from -reach to reach. */
p2_vec2 p2_test_point(p2_test_random *random, float reach);

/* The path of a file of the source tree, valid until the next call. */
const char *p2_test_source_path(const char *relative);

#endif
