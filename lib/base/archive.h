/* Saves state to little-endian bytes, or loads it back, through one description: a module lists its
 * fields once, and the archive's direction decides which way they go. Failure is sticky, and a
 * failed load yields zeros, so a caller checks `failed` before it trusts a count or an index. */
#ifndef P2_BASE_ARCHIVE_H
#define P2_BASE_ARCHIVE_H

#include "base/array.h"

typedef struct p2_archive {
    p2_byte_array bytes;
    size_t cursor;
    bool loading;
    bool failed;
} p2_archive;

void p2_archive_bytes(p2_archive *archive, void *data, size_t size);
/* Fields of four bytes: floats, 32-bit integers, enums, and structs of nothing else. */
void p2_archive_words(p2_archive *archive, void *data, size_t size);
/* Fields of eight bytes: doubles and 64-bit integers. */
void p2_archive_longs(p2_archive *archive, void *data, size_t size);
void p2_archive_bool(p2_archive *archive, bool *value);
/* Returns the count. Loading fails if so many items of `least_item_size` bytes cannot follow. */
size_t p2_archive_count(p2_archive *archive, size_t count, size_t least_item_size);
/* Fails the archive unless `valid`, and returns whether it is still good. */
bool p2_archive_require(p2_archive *archive, bool valid);

#define P2_ARCHIVE_WORDS(archive, field) p2_archive_words(archive, &(field), sizeof(field))
#define P2_ARCHIVE_LONGS(archive, field) p2_archive_longs(archive, &(field), sizeof(field))

#endif
