#include "log/p2log/chunk.h"

#include "log/bytes.h"
#include "log/compression/crc.h"

#include <assert.h>

enum {
    TAG_SIZE = 4,
    CHECKED_HEAD_SIZE = P2_CHUNK_HEAD_SIZE - 4,
    MOST_INDEX_ENTRIES = 1 << 14
};

/* Far enough below the limit of the type that sums of frames and of sizes cannot overflow. */
#define LARGEST_FRAME (INT64_MAX / 2)
#define LARGEST_SIZE (SIZE_MAX / 2)

static const char *const tags[P2_CHUNK_KIND_COUNT] = {"HEAD", "KEYF", "MORE", "DONE"};

void p2_chunk_pack(const p2_log_chunk *chunk, uint8_t head[P2_CHUNK_HEAD_SIZE]) {
    memcpy(head, tags[chunk->kind], TAG_SIZE);
    uint8_t *at = p2_put_le(head + TAG_SIZE, chunk->frame_count, 4);
    at = p2_put_le(at, (uint64_t)chunk->first_frame, 8);
    at = p2_put_le(at, chunk->stored_size, 8);
    at = p2_put_le(at, chunk->raw_size, 8);
    at = p2_put_le(at, chunk->checksum, 4);
    p2_put_le(at, p2_crc32(0, head, CHECKED_HEAD_SIZE), 4);
}

bool p2_chunk_unpack(const uint8_t head[P2_CHUNK_HEAD_SIZE], p2_log_chunk *chunk) {
    *chunk = (p2_log_chunk){.frame_count = (uint32_t)p2_get_le(head + 4, 4),
                            .first_frame = (int64_t)p2_get_le(head + 8, 8),
                            .stored_size = p2_get_le(head + 16, 8),
                            .raw_size = p2_get_le(head + 24, 8),
                            .checksum = (uint32_t)p2_get_le(head + 32, 4)};
    while (chunk->kind < P2_CHUNK_KIND_COUNT && memcmp(head, tags[chunk->kind], TAG_SIZE) != 0) {
        chunk->kind++;
    }
    bool has_frames = chunk->kind == P2_CHUNK_KEY || chunk->kind == P2_CHUNK_MORE;
    return p2_get_le(head + CHECKED_HEAD_SIZE, 4) == p2_crc32(0, head, CHECKED_HEAD_SIZE) &&
           chunk->kind < P2_CHUNK_KIND_COUNT && has_frames == (chunk->frame_count > 0) &&
           chunk->first_frame >= 0 && chunk->first_frame <= LARGEST_FRAME &&
           chunk->stored_size <= LARGEST_SIZE && chunk->raw_size <= LARGEST_SIZE &&
           chunk->raw_size / P2_BEST_DEFLATE_RATIO <= chunk->stored_size;
}

void p2_trailer_pack(uint64_t end_offset, uint8_t trailer[P2_TRAILER_SIZE]) {
    static const uint8_t magic[] = P2_LOG_MAGIC;
    memcpy(p2_put_le(trailer, end_offset, 8), magic, P2_MAGIC_SIZE);
}

/* A CRC is linear, so the difference of two is the CRC of the change alone. Run backwards, the
 * register shrinks to one byte where that change went in. */
size_t p2_find_damaged_byte(const uint8_t *bytes, size_t size, uint32_t checksum) {
    const uint32_t polynomial = 0xedb88320;
    uint32_t change = p2_crc32(0, bytes, size) ^ checksum;
    for (size_t place = size; change != 0 && place-- > 0;) {
        for (int bit = 0; bit < 8; bit++) {
            change = change >> 31 ? (change ^ polynomial) << 1 | 1 : change << 1;
        }
        if (change <= UINT8_MAX) {
            return place;
        }
    }
    return size;
}

bool p2_index_add(p2_index *index, p2_index_entry entry) {
    if (index->entries.count == MOST_INDEX_ENTRIES) {
        index->entries.count /= 2;
        index->halvings++;
        for (size_t i = 0; i < index->entries.count; i++) {
            index->entries.items[i] = index->entries.items[2 * i];
        }
    }
    bool listed = index->key_count++ % (UINT64_C(1) << index->halvings) == 0;
    return !listed || p2_array_push(&index->entries, entry);
}

p2_index_entry p2_index_find(const p2_index *index, int64_t frame) {
    assert(index->entries.count > 0);
    const p2_index_entry *entry = index->entries.items;
    for (size_t width = index->entries.count; width > 1; width -= width / 2) {
        entry += entry[width / 2].frame <= frame ? width / 2 : 0;
    }
    return *entry;
}
