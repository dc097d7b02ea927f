/* The framing of a .p2log: a preamble, checksummed chunks and a trailer. See phys2d-log(5). */
#ifndef P2_LOG_P2LOG_CHUNK_H
#define P2_LOG_P2LOG_CHUNK_H

#include "base/array.h"

#define P2_LOG_MAGIC "\x89P2LOG\r\n"

enum {
    P2_LOG_FIRST_BYTE = 0x89, /* of the magic; no UTF-8 text starts with it */
    P2_MAGIC_SIZE = 8,
    P2_PREAMBLE_SIZE = 12, /* the magic and the version */
    P2_CHUNK_HEAD_SIZE = 40,
    P2_TRAILER_SIZE = 16 /* the offset of the last chunk, and the magic again */
};

typedef enum p2_chunk_kind {
    P2_CHUNK_HEADER,
    P2_CHUNK_KEY,  /* frames that need none before them */
    P2_CHUNK_MORE, /* frames that go on from the chunk before */
    P2_CHUNK_END,  /* its first frame is the one after the log's last */
    P2_CHUNK_KIND_COUNT
} p2_chunk_kind;

typedef struct p2_log_chunk {
    p2_chunk_kind kind;
    uint32_t frame_count;
    int64_t first_frame;
    uint64_t stored_size, raw_size;
    uint32_t checksum; /* of the stored bytes */
} p2_log_chunk;

void p2_chunk_pack(const p2_log_chunk *chunk, uint8_t head[P2_CHUNK_HEAD_SIZE]);
/* False if the head's own checksum fails, or it says what cannot be. */
bool p2_chunk_unpack(const uint8_t head[P2_CHUNK_HEAD_SIZE], p2_log_chunk *chunk);
void p2_trailer_pack(uint64_t end_offset, uint8_t trailer[P2_TRAILER_SIZE]);

/* The place of the one byte whose change would give these bytes that checksum, or `size`. */
size_t p2_find_damaged_byte(const uint8_t *bytes, size_t size, uint32_t checksum);

typedef struct p2_index_entry {
    int64_t frame;
    uint64_t offset;
} p2_index_entry;

/* Where key chunks start. A long log lists only some, evenly spread, so that the index stays small.
 * Zeroed, it is empty and valid. */
typedef struct p2_index {
    P2_ARRAY(p2_index_entry) entries;
    uint64_t key_count;
    unsigned halvings;
} p2_index;

/* False without memory. */
bool p2_index_add(p2_index *index, p2_index_entry entry);
/* The last entry that is not after the frame, or else the first. There must be one. */
p2_index_entry p2_index_find(const p2_index *index, int64_t frame);

#endif
