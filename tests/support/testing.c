#include "tests/support/testing.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

void p2_test_between(double actual, double low, double high, const char *expression,
                     const char *file, int line) {
    if (!(actual >= low && actual <= high)) {
        print_error("%s is %.17g, outside [%.17g, %.17g]\n", expression, actual, low, high);
        _fail(file, line);
    }
}

void p2_test_near(double actual, double expected, double tolerance, const char *expression,
                  const char *file, int line) {
    p2_test_between(actual, expected - tolerance, expected + tolerance, expression, file, line);
}

void p2_test_vec2_near(p2_vec2 actual, p2_vec2 expected, double tolerance, const char *expression,
                       const char *file, int line) {
    if (!(fabsf(actual.x - expected.x) <= tolerance && fabsf(actual.y - expected.y) <= tolerance)) {
        print_error("%s is (%.9g, %.9g), not within %g of (%.9g, %.9g)\n", expression, actual.x,
                    actual.y, tolerance, expected.x, expected.y);
        _fail(file, line);
    }
}

void p2_test_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}

uint64_t p2_test_bits(p2_test_random *random) {
    random->state = p2_hash_add(random->state, 0);
    return random->state;
}

int p2_test_below(p2_test_random *random, int count) {
    return (int)(p2_test_bits(random) % (uint64_t)count);
}

float p2_test_uniform(p2_test_random *random, float low, float high) {
    return (float)(low + ((double)high - low) * p2_hash_to_unit(p2_test_bits(random)));
}

p2_vec2 p2_test_point(p2_test_random *random, float reach) {
    float x = p2_test_uniform(random, -reach, reach);
    return (p2_vec2){x, p2_test_uniform(random, -reach, reach)};
}

const char *p2_test_source_path(const char *relative) {
    static char path[PATH_MAX];
    /* `make check` sets srcdir. By hand, tests are run from a build folder in the source tree. */
    const char *root = getenv("srcdir");
    (void)snprintf(path, sizeof path, "%s/%s", root ? root : "..", relative);
    return path;
}
