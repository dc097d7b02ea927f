/* Lists of 64-bit keys, mostly short, whose order is that of the things they stand for. */
#ifndef P2_RIGID_KEYS_H
#define P2_RIGID_KEYS_H

#include "rigid/arrays.h"

typedef P2_ARRAY(uint64_t) p2_key_array;

static inline uint64_t p2_key(int32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* Also of records that begin with a key. */
static inline int p2_compare_keys(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

void p2_sort_keys(p2_key_array *array);

#endif
