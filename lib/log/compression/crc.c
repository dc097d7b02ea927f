#include "log/compression/crc.h"

#include <zlib.h>

static uint32_t by_tables(uint32_t crc, const void *data, size_t size) {
    return size > 0 ? (uint32_t)crc32_z(crc, data, size) : crc;
}

#ifdef __x86_64__
#include <immintrin.h>

enum {
    LANE_COUNT = 4,
    STRIDE = LANE_COUNT * sizeof(__m128i)
};

/* A CRC is the remainder of a polynomial. Multiplying a word by the remainder of a power of x moves
 * it a stride further on and leaves the CRC as it is, so all strides fold into the last. These are
 * x^544 and x^480, with their bits in the CRC's order. */
#define LOW_WORD_FACTOR INT64_C(0x154442bd4)
#define HIGH_WORD_FACTOR INT64_C(0x1c6e41596)

__attribute__((target("pclmul"))) static uint32_t by_folding(uint32_t crc, const __m128i *data,
                                                             size_t stride_count) {
    const __m128i factors = _mm_set_epi64x(HIGH_WORD_FACTOR, LOW_WORD_FACTOR);
    __m128i lanes[LANE_COUNT];
    for (int i = 0; i < LANE_COUNT; i++) {
        lanes[i] = _mm_loadu_si128(data++);
    }
    lanes[0] ^= _mm_cvtsi32_si128((int32_t)~crc);
    for (size_t stride = 1; stride < stride_count; stride++) {
#pragma GCC unroll 4
        for (int i = 0; i < LANE_COUNT; i++) {
            lanes[i] = _mm_clmulepi64_si128(lanes[i], factors, 0x00) ^
                       _mm_clmulepi64_si128(lanes[i], factors, 0x11) ^ _mm_loadu_si128(data++);
        }
    }
    return by_tables(UINT32_MAX, lanes, sizeof lanes);
}
#endif

uint32_t p2_crc32(uint32_t crc, const void *data, size_t size) {
#ifdef __x86_64__
    if (size / STRIDE > 1 && __builtin_cpu_supports("pclmul")) {
        size_t rest = size % STRIDE;
        return by_tables(by_folding(crc, data, size / STRIDE), (const char *)data + size - rest,
                         rest);
    }
#endif
    return by_tables(crc, data, size);
}
