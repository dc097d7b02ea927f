/* Bytes that are written once and then read back in order, in bounded memory: past a megabyte they
 * go to a nameless temporary file. Zeroed, a spool is empty and valid. */
#ifndef P2_LOG_SPOOL_H
#define P2_LOG_SPOOL_H

#include "base/array.h"
#include "base/error.h"

#include <stdio.h>

typedef struct p2_spool {
    p2_byte_array buffer;
    uint64_t size; /* of all that was written */
    size_t cursor;
    FILE *file;
    bool reading;
} p2_spool;

void p2_spool_free(p2_spool *spool);
/* Room for that many more bytes, valid until the next call; or NULL. */
uint8_t *p2_spool_extend(p2_spool *spool, size_t size, p2_error *error);
/* Gives back the end of that room. */
static inline void p2_spool_retract(p2_spool *spool, size_t size) {
    spool->buffer.count -= size;
    spool->size -= size;
}

/* Ends the writing, and goes to the start. It may be called again. */
bool p2_spool_rewind(p2_spool *spool, p2_error *error);
/* The next bytes, which must have been written, valid until the next call; or NULL. */
const uint8_t *p2_spool_read(p2_spool *spool, size_t size, p2_error *error);

#endif
