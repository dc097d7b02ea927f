#include "scene/degrees.h"

#include <string.h>

bool p2_looks_like_degrees(const char *numeral) {
    const char *digits = numeral + (*numeral == '-' || *numeral == '+');
    size_t length = strspn(digits, "0123456789");
    return length >= 2 && digits[length] == '\0' && strchr("05", digits[length - 1]) &&
           strcmp(digits, "10") != 0;
}
