/* 64-bit hashes that depend on values alone, never on byte order. Not cryptographic. */
#ifndef P2_BASE_HASH_H
#define P2_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* SplitMix64's finaliser: a bijection in which every input bit reaches every output bit. */
static inline uint64_t p2_hash_scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

static inline uint64_t p2_hash_add(uint64_t hash, uint64_t value) {
    return p2_hash_scramble((hash + UINT64_C(0x9e3779b97f4a7c15)) ^ value);
}

static inline uint32_t p2_float_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t p2_float_pair_bits(float high, float low) {
    return (uint64_t)p2_float_bits(high) << 32 | p2_float_bits(low);
}

static inline uint64_t p2_hash_bytes(uint64_t hash, const void *data, size_t size) {
    const uint8_t *bytes = data;
    for (size_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < 8 && start + i < size; i++) {
            word |= (uint64_t)bytes[start + i] << (8 * i);
        }
        hash = p2_hash_add(hash, word);
    }
    return p2_hash_add(hash, size);
}

/* A hash as a number in [0, 1): the counter-based generator behind every random draw. */
static inline double p2_hash_to_unit(uint64_t hash) {
    return (double)(hash >> 11) * 0x1p-53;
}

#endif
