#include "geometry/predicates.h"

#include "base/double_double.h"
#include "geometry/offset.h"

enum {
    TERM_COUNT = 6
};

/* Shewchuk's expansion: terms that do not overlap, in growing order, so the last has the sign. */
static int sign_of_exact_sum(double terms[TERM_COUNT]) {
    for (int next = 1; next < TERM_COUNT; next++) {
        for (int i = 0; i < next; i++) {
            p2_double_double sum = p2_two_sum(terms[next], terms[i]);
            terms[i] = sum.low;
            terms[next] = sum.high;
        }
    }
    for (int i = TERM_COUNT - 1; i >= 0; i--) {
        if (terms[i] != 0) {
            return terms[i] > 0 ? 1 : -1;
        }
    }
    return 0;
}

static double exact_product(float a, float b) {
    return (double)a * (double)b;
}

int p2_turn(p2_vec2 a, p2_vec2 b, p2_vec2 c) {
    p2_offset to_b = p2_offset_between(a, b);
    p2_offset to_c = p2_offset_between(a, c);
    double left = to_b.x * to_c.y;
    double right = to_b.y * to_c.x;
    if (fabs(left - right) > 4 * DBL_EPSILON * (fabs(left) + fabs(right))) {
        return left > right ? 1 : -1;
    }
    double terms[TERM_COUNT] = {exact_product(a.x, b.y), -exact_product(a.y, b.x),
                                exact_product(b.x, c.y), -exact_product(b.y, c.x),
                                exact_product(c.x, a.y), -exact_product(c.y, a.x)};
    return sign_of_exact_sum(terms);
}
