/* The part of number_text.h that reads numbers, whatever the locale. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number_text.h"

enum {
    /* No more digits than this can decide how a double rounds, given whether any other is set. */
    MOST_DIGITS = 780,
    EXACT_DIGITS = 15, /* a double holds so many, and the powers of ten up to the next, exactly */
    EXACT_POWER = 22,
    HUGE_EXPONENT = 2000000000
};

typedef struct decimal_text {
    char digits[MOST_DIGITS + 2 + P2_NUMBER_CAPACITY]; /* with no leading zeros */
    size_t count;
    int64_t exponent;
} decimal_text;

static bool is_digit(const char *place, const char *end) {
    return place < end && *place >= '0' && *place <= '9';
}

static const char *scan_sign(const char *place, const char *end, bool *negative) {
    *negative = place < end && *place == '-';
    return place < end && (*place == '-' || *place == '+') ? place + 1 : place;
}

static const char *scan_digits(const char *place, const char *end, bool after_point,
                               decimal_text *number) {
    for (; is_digit(place, end); place++) {
        number->exponent -= after_point;
        if (number->count > MOST_DIGITS) {
            number->exponent++;
            if (*place != '0') {
                number->digits[MOST_DIGITS] = '1';
            }
        } else if (number->count > 0 || *place != '0') {
            number->digits[number->count++] = *place;
        }
    }
    return place;
}

static const char *scan_exponent(const char *start, const char *end, decimal_text *number) {
    if (start == end || (*start != 'e' && *start != 'E')) {
        return start;
    }
    bool negative = false;
    const char *place = scan_sign(start + 1, end, &negative);
    if (!is_digit(place, end)) {
        return start;
    }
    int64_t exponent = 0;
    for (; is_digit(place, end); place++) {
        exponent = exponent < HUGE_EXPONENT ? 10 * exponent + (*place - '0') : exponent;
    }
    number->exponent += negative ? -exponent : exponent;
    return place;
}

static double nearest_double(decimal_text *number) {
    static const double POWERS[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count == 0) {
        return 0;
    }
    if (number->count <= EXACT_DIGITS && llabs(number->exponent) <= EXACT_POWER) {
        int64_t whole = 0;
        for (size_t i = 0; i < number->count; i++) {
            whole = 10 * whole + (number->digits[i] - '0');
        }
        double power = POWERS[llabs(number->exponent)];
        return number->exponent < 0 ? (double)whole / power : (double)whole * power;
    }
    /* With no decimal point left, the locale has no say. */
    number->digits[number->count] = 'e';
    p2_format_integer(&number->digits[number->count + 1], number->exponent);
    return strtod(number->digits, NULL);
}

size_t p2_scan_double(const char *text, size_t length, double *value) {
    const char *end = text + length;
    decimal_text number;
    number.count = 0;
    number.exponent = 0;
    bool negative = false;
    const char *place = scan_sign(text, end, &negative);
    if (!is_digit(place, end) && !(place < end && *place == '.' && is_digit(place + 1, end))) {
        return 0;
    }
    place = scan_digits(place, end, false, &number);
    if (place < end && *place == '.') {
        place = scan_digits(place + 1, end, true, &number);
    }
    place = scan_exponent(place, end, &number);
    *value = negative ? -nearest_double(&number) : nearest_double(&number);
    return (size_t)(place - text);
}

bool p2_parse_double(const char *text, double *value) {
    size_t length = strlen(text);
    return length > 0 && p2_scan_double(text, length, value) == length && isfinite(*value);
}

static bool parse_whole(const char *text, bool *negative, uint64_t *size) {
    const char *end = text + strlen(text);
    const char *start = scan_sign(text, end, negative);
    const char *place = start;
    for (*size = 0; is_digit(place, end); place++) {
        if (__builtin_mul_overflow(*size, 10, size) ||
            __builtin_add_overflow(*size, *place - '0', size)) {
            return false;
        }
    }
    return place > start && place == end;
}

bool p2_parse_unsigned(const char *text, uint64_t *value) {
    bool negative = false;
    return parse_whole(text, &negative, value) && !negative;
}

bool p2_parse_integer(const char *text, int64_t *value) {
    bool negative = false;
    uint64_t size = 0;
    return parse_whole(text, &negative, &size) &&
           !(negative ? __builtin_sub_overflow(0, size, value)
                      : __builtin_add_overflow(0, size, value));
}
