/* What the files that format numbers share. Others use number_text.h. */
#ifndef P2_BASE_NUMBER_FORMAT_H
#define P2_BASE_NUMBER_FORMAT_H

#include <string.h>

#include "base/number_text.h"

/* As p2_format_float, by the general method. */
size_t p2_format_any_float(char *buffer, float value);

/* Eight of them, the first from the lowest byte. */
static inline void p2_store_characters(char *out, uint64_t characters) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    characters = __builtin_bswap64(characters);
#endif
    memcpy(out, &characters, sizeof characters);
}

#endif
