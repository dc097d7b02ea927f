/* Files are little-endian, whatever the processor's own order. */
#ifndef P2_BASE_BYTE_ORDER_H
#define P2_BASE_BYTE_ORDER_H

#include <stddef.h>
#include <stdint.h>

/* Turns `size` bytes of fields that are `width` wide from either order to the other. */
static inline void p2_swap_if_big_endian(uint8_t *bytes, size_t size, size_t width) {
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
        return;
    }
    for (uint8_t *field = bytes; field < bytes + size; field += width) {
        for (size_t i = 0; i < width / 2; i++) {
            uint8_t kept = field[i];
            field[i] = field[width - 1 - i];
            field[width - 1 - i] = kept;
        }
    }
}

#endif
