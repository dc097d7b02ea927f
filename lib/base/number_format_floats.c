/* Everyday floats, which are most of a dumped table. From 2^-13 to 2^23, the method of
 * number_format.c fits one word of fixed point, gives seven to nine digits, and needs no exponent
 * and no branch. */
#include "base/hash.h"
#include "base/number_format.h"

enum {
    FRACTION_BITS = 32,
    LEADING_ONE = 1 << 23,
    GREATEST_EXPONENT = 127 + 22, /* as it is stored */
    DIGIT_COUNT = 16              /* with zeros in front */
};

/* For floats that lie 2^-n apart: how many decimals tell them apart, and the distance between them
 * in units of the last of those. 1233 / 4096 is about log10 of 2. */
typedef struct spacing {
    uint64_t width;
    size_t decimals;
} spacing;

#define DECIMALS(n) (((n)*1233 >> 12) + 1)
#define FIVE_TO_THE(n)                                                                             \
    ((uint64_t)((n)&1 ? 5 : 1) * ((n)&2 ? 25 : 1) * ((n)&4 ? 625 : 1) * ((n)&8 ? 390625 : 1))
#define SPACING(n)                                                                                 \
    { FIVE_TO_THE(DECIMALS(n)) << (FRACTION_BITS - (n) + DECIMALS(n)), DECIMALS(n) }
#define SIX_SPACINGS(n)                                                                            \
    SPACING(n), SPACING((n) + 1), SPACING((n) + 2), SPACING((n) + 3), SPACING((n) + 4),            \
        SPACING((n) + 5)

static const spacing SPACINGS[] = {SIX_SPACINGS(1),  SIX_SPACINGS(7),  SIX_SPACINGS(13),
                                   SIX_SPACINGS(19), SIX_SPACINGS(25), SIX_SPACINGS(31)};

#define TRIPLE(n) (0x303030 | (n) / 100 | (n) / 10 % 10 << 8 | (n) % 10 << 16)
#define FIVE(n) TRIPLE(n), TRIPLE(n + 1), TRIPLE(n + 2), TRIPLE(n + 3), TRIPLE(n + 4)
#define TWENTY(n) FIVE(n), FIVE(n + 5), FIVE(n + 10), FIVE(n + 15)
#define HUNDRED(n) TWENTY(n), TWENTY(n + 20), TWENTY(n + 40), TWENTY(n + 60), TWENTY(n + 80)

/* The three digits of each number below 1000, the first in the lowest byte. */
static const uint32_t TRIPLES[] = {HUNDRED(0),   HUNDRED(100), HUNDRED(200), HUNDRED(300),
                                   HUNDRED(400), HUNDRED(500), HUNDRED(600), HUNDRED(700),
                                   HUNDRED(800), HUNDRED(900)};

/* An end of the interval is never a multiple of ten here, so ties need no care. */
static inline uint32_t shortest_digits(uint64_t significand, uint64_t width) {
    uint64_t middle = significand * width;
    uint32_t below = (uint32_t)((middle - width / 2) >> FRACTION_BITS);
    uint32_t tens = (uint32_t)((middle + width / 2) >> FRACTION_BITS) / 10 * 10;
    uint32_t nearest =
        (uint32_t)((middle + INT32_MAX + (middle >> FRACTION_BITS & 1)) >> FRACTION_BITS);
    /* Masks stand for conditions, which no processor could predict here. */
    return nearest ^ ((nearest ^ tens) & (0U - (tens > below)));
}

static inline char *write_pointed(char *out, uint32_t digits, size_t decimals) {
    const uint64_t zeros = UINT64_C(0x3030303030303030);
    uint32_t millions = digits / 1000000;
    uint32_t thousands = digits / 1000;
    uint64_t first = zeros | (uint64_t)TRIPLES[millions] << 56;
    uint64_t last = TRIPLES[millions] >> 8 | (uint64_t)TRIPLES[thousands - millions * 1000] << 16 |
                    (uint64_t)TRIPLES[digits - thousands * 1000] << 40;
    char all[2 * DIGIT_COUNT] = "";
    p2_store_characters(all, first);
    p2_store_characters(all + 8, last);

    size_t point = DIGIT_COUNT - decimals;
    size_t start = (size_t)DIGIT_COUNT - 9 + (millions < 100) + (millions < 10);
    start = start < point - 1 ? start : point - 1;
    memcpy(out, all + start, 8);
    out += point - start;
    *out = '.';
    memcpy(out + 1, all + point, DIGIT_COUNT);
    size_t trailing_zeros = ((size_t)__builtin_clzll((last ^ zeros) << 1 | 1) + 1) / 8;
    return out + ((decimals + 1 - trailing_zeros) & (0 - (size_t)(trailing_zeros < decimals)));
}

__attribute__((always_inline)) static inline char *write_float(char *out, float value) {
    uint32_t bits = p2_float_bits(value);
    uint32_t place = GREATEST_EXPONENT - (bits >> 23 & UINT8_MAX);
    if (place >= sizeof SPACINGS / sizeof *SPACINGS || bits % LEADING_ONE == 0) {
        return out + p2_format_any_float(out, value);
    }
    uint32_t digits = shortest_digits(LEADING_ONE | bits % LEADING_ONE, SPACINGS[place].width);
    *out = '-';
    return write_pointed(out + (bits >> 31), digits, SPACINGS[place].decimals);
}

size_t p2_format_float(char *buffer, float value) {
    char *end = write_float(buffer, value);
    *end = '\0';
    return (size_t)(end - buffer);
}

size_t p2_format_floats(char *buffer, const float *values, size_t count, char lead) {
    char *end = buffer;
    for (size_t i = 0; i < count; i++) {
        *end = lead;
        end = write_float(end + 1, values[i]);
    }
    *end = '\0';
    return (size_t)(end - buffer);
}
