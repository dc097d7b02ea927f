#include <string.h>

#include "base/array.h"
#include "base/maths.h"
#include "tests/base/suites.h"
#include "tests/support/testing.h"

enum {
    SAMPLE_COUNT = 10000
};

/* Where long double is no wider than double, the reference has an error of its own. */
#define MOST_ULPS (LDBL_MANT_DIG > DBL_MANT_DIG ? 1.0 : 2.0)

static const double SPECIAL[] = {0.0,     -0.0,     1,        -1,        2,       -2,
                                 3,       -3,       0.5,      -0.5,      DBL_MIN, DBL_TRUE_MIN,
                                 DBL_MAX, -DBL_MAX, INFINITY, -INFINITY, NAN};

static const struct {
    const char *name;
    double (*ours)(double);
    long double (*reference)(long double);
} UNARY[] = {{"sin", p2_sin, sinl},    {"cos", p2_cos, cosl},    {"tan", p2_tan, tanl},
             {"asin", p2_asin, asinl}, {"acos", p2_acos, acosl}, {"atan", p2_atan, atanl},
             {"exp", p2_exp, expl},    {"log", p2_log, logl}};

static const struct {
    const char *name;
    double (*ours)(double, double);
    long double (*reference)(long double, long double);
} BINARY[] = {{"atan2", p2_atan2, atan2l}, {"pow", p2_pow, powl}, {"hypot", p2_hypot, hypotl}};

static bool is_accurate(double actual, long double exact) {
    double rounded = (double)exact;
    if (isnan(rounded)) {
        return isnan(actual);
    }
    if (isinf(rounded) || rounded == 0) {
        return actual == rounded && !signbit(actual) == !signbit(rounded);
    }
    long double ulp = fabs(rounded) - nextafter(fabs(rounded), 0);
    return fabsl(actual - exact) <= MOST_ULPS * ulp;
}

static void check_all(double x, double y) {
    for (size_t i = 0; i < P2_COUNT_OF(UNARY); i++) {
        if (!is_accurate(UNARY[i].ours(x), UNARY[i].reference(x))) {
            fail_msg("%s(%a) is not %a", UNARY[i].name, x, UNARY[i].ours(x));
        }
    }
    for (size_t i = 0; i < P2_COUNT_OF(BINARY); i++) {
        if (!is_accurate(BINARY[i].ours(x, y), BINARY[i].reference(x, y))) {
            fail_msg("%s(%a, %a) is not %a", BINARY[i].name, x, y, BINARY[i].ours(x, y));
        }
    }
}

/* Of either sign, and of any size from 2^-reach to 2^reach. */
static double draw(p2_test_random *random, int reach) {
    double unit = 2 * p2_hash_to_unit(p2_test_bits(random)) - 1;
    return ldexp(unit, p2_test_below(random, 2 * reach + 1) - reach);
}

static void within_an_ulp_at_every_scale(void **state) {
    (void)state;
    p2_test_random random = {1};
    static const int REACHES[] = {0, 3, 10, 30, 1023};
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        int reach = REACHES[i % P2_COUNT_OF(REACHES)];
        double x = draw(&random, reach);
        check_all(x, draw(&random, reach));
    }
}

static void within_an_ulp_where_digits_cancel(void **state) {
    (void)state;
    p2_test_random random = {2};
    for (int i = 1; i < SAMPLE_COUNT / 4; i++) {
        check_all(P2_PI / 2 * i * i, 0.25);
        double nudge = ldexp(draw(&random, 0), -(i % 50));
        check_all(1 + nudge, 600 / nudge);
    }
    /* Of all doubles, the nearest to a multiple of pi / 2. */
    check_all(0x1.6ac5b262ca1ffp849, 1);
}

static void special_values_follow_c(void **state) {
    (void)state;
    for (size_t i = 0; i < P2_COUNT_OF(SPECIAL); i++) {
        for (size_t j = 0; j < P2_COUNT_OF(SPECIAL); j++) {
            check_all(SPECIAL[i], SPECIAL[j]);
        }
    }
}

/* Scenes use such results as counts and compare them for equality. */
static void exact_results_are_exact(void **state) {
    (void)state;
    for (int base = 2; base <= 50; base++) {
        int64_t power = 1;
        for (int exponent = 0; power < INT64_C(1) << 53; exponent++, power *= base) {
            assert_true(p2_pow(base, exponent) == (double)power);
        }
    }
    assert_true(p2_pow(10, -3) == 0.001 && p2_pow(2, -1074) == DBL_TRUE_MIN);
    assert_true(p2_hypot(3, 4) == 5 && p2_exp(0) == 1 && p2_log(1) == 0 && p2_cos(0) == 1);
    assert_true(p2_atan2(1, 1) == P2_PI / 4 && p2_acos(-1) == P2_PI && p2_sin(P2_PI / 2) == 1);
}

static void a_rotation_is_the_rounded_cosine_and_sine(void **state) {
    (void)state;
    p2_test_random random = {3};
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        double angle = draw(&random, 25);
        assert_same_bits(p2_rotation_of(angle).cosine, (float)p2_cos(angle));
        assert_same_bits(p2_rotation_of(angle).sine, (float)p2_sin(angle));
    }
    assert_true(isnan(p2_rotation_of(INFINITY).sine));
}

static uint64_t add_result(uint64_t hash, double result) {
    uint64_t bits = 0;
    memcpy(&bits, &result, sizeof bits);
    return p2_hash_add(hash, isnan(result) ? 1 : bits);
}

/* A change to this hash needs a new physics revision. */
static void the_bits_are_the_same_on_every_platform(void **state) {
    (void)state;
    p2_test_random random = {4};
    uint64_t hash = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        double x = draw(&random, i % 2 ? 4 : 1000);
        double y = draw(&random, 4);
        for (size_t j = 0; j < P2_COUNT_OF(UNARY); j++) {
            hash = add_result(hash, UNARY[j].ours(x));
        }
        for (size_t j = 0; j < P2_COUNT_OF(BINARY); j++) {
            hash = add_result(hash, BINARY[j].ours(x, y));
        }
    }
    assert_int_equal(hash, UINT64_C(0x13f40cefbb521391));
}

int p2_test_maths(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(within_an_ulp_at_every_scale),
        cmocka_unit_test(within_an_ulp_where_digits_cancel),
        cmocka_unit_test(special_values_follow_c),
        cmocka_unit_test(exact_results_are_exact),
        cmocka_unit_test(a_rotation_is_the_rounded_cosine_and_sine),
        cmocka_unit_test(the_bits_are_the_same_on_every_platform),
    };
    return cmocka_run_group_tests_name("maths", tests, NULL, NULL);
}
