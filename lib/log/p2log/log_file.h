/* An open .p2log as a list of chunks: its header, its index, and how far it can be read. */
#ifndef P2_LOG_P2LOG_LOG_FILE_H
#define P2_LOG_P2LOG_LOG_FILE_H

#include "base/arena.h"
#include "log/compression/zip.h"
#include "log/p2log/chunk.h"
#include "log/p2log/layout.h"
#include "log/summary.h"

/* Reads name their offset, so copies may share a descriptor's position. */
typedef struct p2_log_file {
    int descriptor;
    uint64_t start; /* of the log in that file, which may be a pack; offsets count from here */
    const char *name;
    p2_arena arena;
    p2_log_header header;
    p2_log_layout layout;
    p2_log_summary summary;
    p2_index index;
    p2_byte_array stored;
} p2_log_file;

/* It duplicates the descriptor. `span` is NULL for the whole file. Close the file even after a
 * failure. */
bool p2_log_file_open(p2_log_file *file, int descriptor, const p2_file_span *span, const char *name,
                      p2_error *error);
void p2_log_file_close(p2_log_file *file);

/* The head of the chunk at that offset, which must hold frames from `frame` on. */
bool p2_log_file_read_head(p2_log_file *file, uint64_t offset, int64_t frame, p2_log_chunk *chunk,
                           p2_error *error);
/* Its contents, checked and inflated. */
bool p2_log_file_read_contents(p2_log_file *file, uint64_t offset, const p2_log_chunk *chunk,
                               p2_byte_array *contents, p2_error *error);
/* For contents that make no sense although their checksum holds. */
bool p2_log_file_fail_malformed(const p2_log_file *file, uint64_t offset, p2_error *error);

static inline uint64_t p2_chunk_end(uint64_t offset, const p2_log_chunk *chunk) {
    return offset + P2_CHUNK_HEAD_SIZE + chunk->stored_size;
}

#endif
