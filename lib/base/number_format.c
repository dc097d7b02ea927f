/* The shortest decimal that reads back to a given binary number.
 *
 * The numbers that round to it form an interval. Measured in units of the largest power of ten
 * that is no wider than that interval, the interval holds at least one whole number and at most one
 * multiple of ten. The multiple is the answer if it is there, and otherwise the nearest whole
 * number is (Giulietti's Schubfach method). The measuring here is exact, and needs no tables. */
#include "base/number_format.h"

#include "base/hash.h"

enum {
    LARGEST_WORD_POWER = 13,  /* of five, in 32 bits */
    LARGEST_QUICK_POWER = 16, /* of five, that a float's 26 bits can multiply in 64 */
    MOST_WORDS = 28,          /* 55 bits times 5^324 */
    /* Between these powers of ten no exponent is written, as in Python. */
    LEAST_PLAIN_POWER = -4,
    MOST_PLAIN_POWER = 15
};

static const uint64_t POWERS_OF_FIVE[] = {
    1,          5,           25,           125,          625,           3125,          15625,
    78125,      390625,      1953125,      9765625,      48828125,      244140625,     1220703125,
    6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125};

typedef struct big_number {
    uint32_t words[MOST_WORDS + 2]; /* least significant first */
    int count;
    bool inexact;
} big_number;

typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static void multiply(big_number *number, uint64_t factor) {
    uint64_t carry = 0;
    for (int i = 0; i < number->count; i++) {
        carry += number->words[i] * factor;
        number->words[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry > 0) {
        number->words[number->count++] = (uint32_t)carry;
    }
}

static void divide(big_number *number, uint64_t divisor) {
    uint64_t rest = 0;
    for (int i = number->count - 1; i >= 0; i--) {
        rest = rest << 32 | number->words[i];
        number->words[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    number->inexact |= rest > 0;
}

static int at_most(int value, int limit) {
    return value < limit ? value : limit;
}

/* value * 2^twos * 5^fives, rounded down, but made odd if that lost anything. So it compares with
 * even numbers as the exact product would. */
static uint64_t scale_exactly(uint64_t value, int twos, int fives) {
    big_number number = {{(uint32_t)value, (uint32_t)(value >> 32)}, 2, false};
    int dropped_words = twos < 0 ? (31 - twos) / 32 : 0;
    for (int left = twos + 32 * dropped_words; left > 0; left -= 32) {
        multiply(&number, UINT64_C(1) << at_most(left, 32));
    }
    for (int left = fives; left > 0; left -= LARGEST_WORD_POWER) {
        multiply(&number, POWERS_OF_FIVE[at_most(left, LARGEST_WORD_POWER)]);
    }
    for (int left = -fives; left > 0; left -= LARGEST_WORD_POWER) {
        divide(&number, POWERS_OF_FIVE[at_most(left, LARGEST_WORD_POWER)]);
    }
    for (int i = 0; i < dropped_words; i++) {
        number.inexact |= number.words[i] > 0;
    }
    const uint32_t *kept = &number.words[dropped_words];
    return (uint64_t)kept[1] << 32 | kept[0] | number.inexact;
}

static inline uint64_t scale(uint64_t value, int twos, int fives) {
    if (value >> 26 > 0 || twos > 0 || fives < 0 || fives > LARGEST_QUICK_POWER) {
        return scale_exactly(value, twos, fives);
    }
    uint64_t product = value * POWERS_OF_FIVE[fives];
    uint64_t kept = product >> -twos;
    return kept | (kept << -twos != product);
}

/* For significand * 2^exponent. At a power of two the interval is `lopsided`: the neighbour below
 * is half as far as the one above. */
static inline decimal shortest(uint64_t significand, int exponent, bool lopsided) {
    /* log10 of 2 and of 4/3, times 2^22; the offset keeps the shifted number positive. */
    enum {
        LOG_OF_TWO = 1262611,
        LOG_OF_FOUR_THIRDS = 524031,
        OFFSET = 512
    };
    int64_t log_of_width = (int64_t)exponent * LOG_OF_TWO - (lopsided ? LOG_OF_FOUR_THIRDS : 0);
    int power = (int)((log_of_width + ((int64_t)OFFSET << 22)) >> 22) - OFFSET;

    /* In quarters of 10^power. The ends themselves round to an even significand only. */
    uint64_t odd = significand & 1;
    uint64_t low = scale(4 * significand - (lopsided ? 1 : 2), exponent - power, -power) + odd;
    uint64_t middle = scale(4 * significand, exponent - power, -power);
    uint64_t high = scale(4 * significand + 2, exponent - power, -power) - odd;

    uint64_t tens = high / 40;
    uint64_t nearest = (middle + 1 + (middle >> 2 & 1)) / 4;
    nearest += 4 * nearest < low;
    bool shorter = 40 * tens >= low;
    decimal result = {shorter ? tens : nearest, power + shorter};
    while (result.digits % 10 == 0) {
        result.digits /= 10;
        result.exponent++;
    }
    return result;
}

static inline int count_digits(uint64_t value) {
    /* 1233 / 4096 is about log10 of 2. */
    int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return guess + ((value | 1) >= POWERS_OF_FIVE[guess] << guess);
}

/* The eight digits of a number below 10^8, the first in the lowest byte. Each step splits every
 * field of the word in two at once, dividing by way of a product. */
static inline uint64_t eight_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = pairs * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return (tens | (pairs - 10 * tens) << 8) + UINT64_C(0x3030303030303030);
}

/* Writes exactly `count` digits, and may touch the seven bytes after them. */
static inline char *write_digits(char *out, uint64_t value, int count) {
    for (int skipped = (count - 1) / 8 * 8; skipped > 0; skipped -= 8) {
        uint64_t unit = POWERS_OF_FIVE[skipped] << skipped;
        p2_store_characters(out, eight_digits(value / unit) >> 8 * (8 - (count - skipped)));
        out += count - skipped;
        count = skipped;
        value %= unit;
    }
    p2_store_characters(out, eight_digits(value) >> 8 * (8 - count));
    return out + count;
}

/* With a point after the first `whole_count` digits, which must be fewer than all. */
static inline char *write_pointed(char *out, uint64_t digits, int count, int whole_count) {
    if (count <= 8) {
        uint64_t characters = eight_digits(digits) >> 8 * (8 - count);
        p2_store_characters(out, characters);
        p2_store_characters(out + whole_count + 1, characters >> 8 * whole_count);
    } else {
        write_digits(out + 1, digits, count);
        memmove(out, out + 1, (size_t)whole_count);
    }
    out[whole_count] = '.';
    return out + count + 1;
}

static inline char *write_decimal(char *out, decimal number) {
    int count = count_digits(number.digits);
    int power = number.exponent + count - 1;
    if (power < LEAST_PLAIN_POWER || power > MOST_PLAIN_POWER) {
        out = count > 1 ? write_pointed(out, number.digits, count, 1)
                        : write_digits(out, number.digits, 1);
        *out++ = 'e';
        *out++ = power < 0 ? '-' : '+';
        power = power < 0 ? -power : power;
        return write_digits(out, (uint64_t)power, power < 100 ? 2 : 3);
    }
    if (power < 0) {
        memset(out, '0', 8);
        out[1] = '.';
        return write_digits(out + 1 - power, number.digits, count);
    }
    if (number.exponent < 0) {
        return write_pointed(out, number.digits, count, power + 1);
    }
    uint64_t unit = POWERS_OF_FIVE[number.exponent] << number.exponent;
    return write_digits(out, number.digits * unit, power + 1);
}

static inline size_t finish(const char *buffer, char *end) {
    *end = '\0';
    return (size_t)(end - buffer);
}

__attribute__((always_inline)) static inline size_t
format_real(char *buffer, uint64_t bits, int fraction_bits, int exponent_bits) {
    uint64_t leading_one = UINT64_C(1) << fraction_bits;
    uint64_t fraction = bits & (leading_one - 1);
    int top_exponent = (1 << exponent_bits) - 1;
    int biased = (int)(bits >> fraction_bits) & top_exponent;
    *buffer = '-';
    char *out = buffer + (bits >> (fraction_bits + exponent_bits));
    if (biased == top_exponent) {
        return finish(buffer, fraction ? stpcpy(buffer, "nan") : stpcpy(out, "inf"));
    }
    if (biased == 0 && fraction == 0) {
        return finish(buffer, stpcpy(out, "0"));
    }
    uint64_t significand = biased > 0 ? leading_one | fraction : fraction;
    int exponent = (biased > 0 ? biased : 1) - top_exponent / 2 - fraction_bits;
    decimal number = shortest(significand, exponent, fraction == 0 && biased > 1);
    return finish(buffer, write_decimal(out, number));
}

size_t p2_format_any_float(char *buffer, float value) {
    return format_real(buffer, p2_float_bits(value), 23, 8);
}

size_t p2_format_double(char *buffer, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return format_real(buffer, bits, 52, 11);
}

size_t p2_format_unsigned(char *buffer, uint64_t value) {
    return finish(buffer, write_digits(buffer, value, count_digits(value)));
}

size_t p2_format_integer(char *buffer, int64_t value) {
    if (value >= 0) {
        return p2_format_unsigned(buffer, (uint64_t)value);
    }
    *buffer = '-';
    return 1 + p2_format_unsigned(buffer + 1, 0 - (uint64_t)value);
}
