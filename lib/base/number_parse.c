/* The part of number_text.h that reads numbers. The C library does the work, once the forms that it
 * takes and we do not (spaces, hex, inf and nan) are ruled out. */
#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/number_text.h"

static const char *skip_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

static bool is_digit(char character) {
    return isdigit((unsigned char)character);
}

size_t p2_scan_double(const char *text, double *value) {
    const char *digits = skip_sign(text);
    if (!is_digit(digits[*digits == '.'])) {
        return 0;
    }
    if (digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X')) {
        *value = *text == '-' ? -0.0 : 0.0;
        return (size_t)(digits + 1 - text);
    }
    /* A program that embeds the library may have set a locale with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return 0;
    }
    locale_t callers = uselocale(plain);
    char *end = NULL;
    *value = strtod(text, &end);
    uselocale(callers);
    freelocale(plain);
    return (size_t)(end - text);
}

bool p2_parse_double(const char *text, double *value) {
    size_t length = strlen(text);
    return length > 0 && p2_scan_double(text, value) == length && isfinite(*value);
}

bool p2_parse_unsigned(const char *text, uint64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return is_digit(text[*text == '+']) && !*end && errno == 0;
}

bool p2_parse_integer(const char *text, int64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return is_digit(*skip_sign(text)) && !*end && errno == 0;
}
