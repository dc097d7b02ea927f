#include "sweep/axis.h"

#include <assert.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number_text.h"

/* A separator inside parentheses belongs to the expression. */
static const char *item_end(const char *item, char separator) {
    for (int depth = 0; *item && (depth > 0 || *item != separator); item++) {
        depth += (*item == '(') - (*item == ')');
    }
    return item;
}

static bool split(p2_axis *axis, const char *values, char separator, p2_arena *arena,
                  p2_error *error) {
    axis->count = 1;
    for (const char *end = item_end(values, separator); *end; end = item_end(end + 1, separator)) {
        axis->count++;
    }
    axis->items = p2_arena_new(arena, const char *, (size_t)axis->count);
    if (!axis->items) {
        return p2_fail_memory(error);
    }
    for (int64_t i = 0; i < axis->count; i++, values = item_end(values, separator) + 1) {
        values += strspn(values, " ");
        size_t length = (size_t)(item_end(values, separator) - values);
        while (length > 0 && values[length - 1] == ' ') {
            length--;
        }
        if (length == 0) {
            return p2_fail(error, "a value is empty");
        }
        axis->items[i] = p2_arena_string(arena, values, length);
        if (!axis->items[i]) {
            return p2_fail_memory(error);
        }
    }
    return true;
}

bool p2_axis_parse(p2_axis *axis, const char *text, p2_arena *arena, p2_error *error) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) {
        return p2_fail(error, "expected NAME=a,b,c or NAME=low:high:count");
    }
    *axis = (p2_axis){.name = p2_arena_string(arena, text, (size_t)(equals - text)),
                      .is_range = strchr(equals, ':') != NULL};
    if (!axis->name) {
        return p2_fail_memory(error);
    }
    if (axis->is_range && *item_end(equals + 1, ',')) {
        return p2_fail(error, "a range holds no commas; write decimals with a point");
    }
    if (!split(axis, equals + 1, axis->is_range ? ':' : ',', arena, error)) {
        return false;
    }
    return !axis->is_range ||
           (axis->count == 3 && p2_parse_integer(axis->items[2], &axis->count) &&
            axis->count > 0) ||
           p2_fail(error, "expected low:high:count, where count is the number of values");
}

/* Rounding leaves a point of the grid next to the decimal that was meant: 0.30000000000000004 for
 * 0.3, or 1e-17 for 0. It becomes the nearest decimal of 14 digits, if that is within rounding. */
static double tidy(double value, double low, double high) {
    if (fabs(value) < DBL_EPSILON * (fabs(low) + fabs(high))) {
        return 0;
    }
    char digits[P2_NUMBER_CAPACITY];
    (void)snprintf(digits, sizeof digits, "%.13e", value);
    double decimal = strtod(digits, NULL);
    return fabs(decimal - value) <= DBL_EPSILON * (fabs(low) + fabs(high)) ? decimal : value;
}

void p2_axis_add_value(const p2_axis *axis, int64_t index, p2_text *text) {
    assert(index >= 0 && index < axis->count);
    int64_t last = axis->count - 1;
    double low = 0;
    double high = 0;
    if (!axis->is_range || index == 0) {
        p2_text_add(text, axis->items[index]);
    } else if (index == last) {
        p2_text_add(text, axis->items[1]);
    } else if (p2_parse_double(axis->items[0], &low) && p2_parse_double(axis->items[1], &high)) {
        double value = (low * (double)(last - index) + high * (double)index) / (double)last;
        p2_text_add_double(text, tidy(value, low, high));
    } else {
        p2_text_format(text, "((%s)*%" PRId64 "+(%s)*%" PRId64 ")/%" PRId64, axis->items[0],
                       last - index, axis->items[1], index, last);
    }
}
