#include "log/export/spool.h"

#include "base/path.h"

#include <string.h>

#define FILE_NAME "a temporary file (in TMPDIR)"

enum {
    BUFFER_SIZE = 1 << 19 /* taken at once, since pages that are never touched cost nothing */
};

void p2_spool_free(p2_spool *spool) {
    if (spool->file) {
        (void)fclose(spool->file);
    }
    p2_array_free(&spool->buffer);
}

static bool spill(p2_spool *spool, p2_error *error) {
    spool->file = spool->file ? spool->file : p2_temporary_file(error);
    size_t size = spool->buffer.count;
    spool->buffer.count = 0;
    return spool->file && ((fwrite(spool->buffer.items, 1, size, spool->file) == size &&
                            fflush(spool->file) == 0) ||
                           p2_fail_system(error, "write", FILE_NAME));
}

bool p2_spool_make_room(p2_spool *spool, size_t size, p2_error *error) {
    return (spool->buffer.count == 0 || spill(spool, error)) &&
           (p2_array_reserve(&spool->buffer, size < BUFFER_SIZE ? BUFFER_SIZE : size + 1) ||
            p2_fail_memory(error));
}

bool p2_spool_rewind(p2_spool *spool, p2_error *error) {
    bool written = !spool->file || spool->reading || spill(spool, error);
    spool->reading = true;
    spool->cursor = spool->file ? spool->buffer.count : 0;
    return written && (!spool->file || fseeko(spool->file, 0, SEEK_SET) == 0 ||
                       p2_fail_system(error, "read", FILE_NAME));
}

bool p2_spool_refill(p2_spool *spool, size_t size, p2_error *error) {
    p2_byte_array *buffer = &spool->buffer;
    buffer->count -= spool->cursor;
    memmove(buffer->items, buffer->items + spool->cursor, buffer->count);
    spool->cursor = 0;
    if (!p2_array_reserve(buffer, size)) {
        return p2_fail_memory(error);
    }
    buffer->count +=
        fread(buffer->items + buffer->count, 1, buffer->capacity - buffer->count, spool->file);
    return buffer->count >= size || p2_fail_system(error, "read", FILE_NAME);
}
