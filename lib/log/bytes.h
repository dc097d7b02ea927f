/* Little-endian integers in memory, whatever the processor's own order. */
#ifndef P2_LOG_BYTES_H
#define P2_LOG_BYTES_H

#include "base/array.h"
#include "base/byte_order.h"

#include <string.h>

/* Writes the low `size` bytes of the value, and returns their end. */
static inline uint8_t *p2_put_le(uint8_t *bytes, uint64_t value, size_t size) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    memcpy(bytes, &value, size);
    return bytes + size;
}

static inline uint8_t *p2_put_le_double(uint8_t *bytes, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return p2_put_le(bytes, bits, sizeof bits);
}

/* Writes so many values of 4 bytes, side by side. */
static inline uint8_t *p2_put_le_words(uint8_t *bytes, const void *words, size_t count) {
    size_t size = count * sizeof(uint32_t);
    p2_swap_if_big_endian(memcpy(bytes, words, size), size, sizeof(uint32_t));
    return bytes + size;
}

static inline uint64_t p2_get_le(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    return value;
}

/* Lengthens the array and returns the new part, or NULL when memory runs out. */
static inline uint8_t *p2_bytes_extend(p2_byte_array *array, size_t size) {
    if (!p2_array_reserve(array, array->count + size + 1)) {
        return NULL;
    }
    array->count += size;
    return array->items + array->count - size;
}

static inline bool p2_bytes_append(p2_byte_array *array, const void *data, size_t size) {
    uint8_t *room = p2_bytes_extend(array, size);
    if (room && size > 0) {
        memcpy(room, data, size);
    }
    return room != NULL;
}

static inline bool p2_bytes_append_le(p2_byte_array *array, uint64_t value, size_t size) {
    uint8_t *room = p2_bytes_extend(array, size);
    return room && p2_put_le(room, value, size);
}

#endif
