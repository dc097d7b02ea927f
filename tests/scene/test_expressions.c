#include "base/maths.h"
#include "tests/scene/helpers.h"

typedef struct sample {
    const char *text;
    double value;
} sample;

static void check_samples(const sample *samples, size_t count, double tolerance) {
    for (size_t i = 0; i < count; i++) {
        p2_overrides overrides = {.params = &(p2_param_setting){"result", samples[i].text},
                                  .param_count = 1};
        double value = read_scene("params: {two: 2, result: 0}", &overrides)->params.items[1].value;
        if (!(fabs(value - samples[i].value) <= tolerance)) {
            fail_msg("%s gives %.17g, not %.17g", samples[i].text, value, samples[i].value);
        }
    }
}

/* The values are Python's. */
static void operators_follow_python(void **state) {
    (void)state;
    static const sample samples[] = {{"1 + two*3", 7},
                                     {"(1 + 2)*3", 9},
                                     {"10 - 3 - 2", 5},
                                     {"7/2", 3.5},
                                     {"-7//2", -4},
                                     {"-7 % 3", 2},
                                     {"7 % -3", -2},
                                     {"1//0.1", 9},
                                     {"-2**2", -4},
                                     {"2**-1", 0.5},
                                     {"2**3**2", 512},
                                     {"2**63", 0x1p63},
                                     {"- -1", 1},
                                     {"1 < 2 < 2", 0},
                                     {"1 < 2 <= 2 != 3 > 0 >= 0 == 0", 1},
                                     {"not 1 == 2", 1},
                                     {"0 or 5", 5},
                                     {"3 and 4", 4},
                                     {"1 or 0 and 0", 1},
                                     {"1 if 0 else 2 if 0 else 3", 3},
                                     {"0xfF + .5 + 1e1", 265.5},
                                     {"inf > 1e308", 1},
                                     {"True + false", 1},
                                     {"Yes", 1},
                                     {"{two + 1}*2", 6}};
    check_samples(samples, P2_COUNT_OF(samples), 0);
}

static void what_is_not_needed_is_not_evaluated(void **state) {
    (void)state;
    static const sample samples[] = {
        {"0 and 1/0", 0}, {"2 or 1/0", 2}, {"1/0 if 0 else 4", 4}, {"2 < 1 < 1/0", 0}};
    check_samples(samples, P2_COUNT_OF(samples), 0);
}

static void functions_have_their_usual_values(void **state) {
    (void)state;
    static const sample samples[] = {{"abs(-3)", 3},
                                     {"min(3, 2, 5, 1, 4)", 1},
                                     {"max(3, 5, 4)", 5},
                                     {"clamp(7, 0, 5)", 5},
                                     {"floor(-1.5)", -2},
                                     {"ceil(-1.5)", -1},
                                     {"round(2.5) + round(3.5)", 6},
                                     {"round(1.26, 1)", 1.3},
                                     {"sqrt(6.25)", 2.5},
                                     {"hypot(2, 3, 6)", 7},
                                     {"log(exp(2))", 2},
                                     {"log(8, 2)", 3},
                                     {"sin(30deg)", 0.5},
                                     {"cos((two*30)deg)", 0.5},
                                     {"tan(pi/4)", 1},
                                     {"asin(1)", P2_PI / 2},
                                     {"acos(-1)", P2_PI},
                                     {"atan(1)", P2_PI / 4},
                                     {"atan2(1, -1)", 3 * P2_PI / 4},
                                     {"tanh(-0.999)", -0.76117386166057},
                                     {"tanh(1)", 0.7615941559557649},
                                     {"tanh(1e-20)*1e20", 1},
                                     {"tanh(-1000)", -1},
                                     {"sign(-0.1) + 2*sign(3) + 4*sign(0)", 1},
                                     {"radians(90)", P2_PI / 2},
                                     {"degrees(pi/180)", 1}};
    check_samples(samples, P2_COUNT_OF(samples), 2e-15);
}

static void numbers_are_rounded_once(void **state) {
    (void)state;
    const p2_instance *scene = read_scene("bodies: {angle: 16777217 - 16777216}", NULL);
    assert_same_bits(scene->bodies.items[0].def.angle, 1.0F);
}

int run_expression_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(operators_follow_python),
                                       cmocka_unit_test(what_is_not_needed_is_not_evaluated),
                                       cmocka_unit_test(functions_have_their_usual_values),
                                       cmocka_unit_test(numbers_are_rounded_once)};
    return cmocka_run_group_tests_name("expressions", tests, NULL, forget_scene);
}
