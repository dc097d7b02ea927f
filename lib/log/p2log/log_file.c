#include "log/p2log/log_file.h"

#include "base/path.h"
#include "log/bytes.h"
#include "log/compression/crc.h"
#include "log/compression/deflater.h"
#include "log/p2log/metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

typedef enum outcome {
    GOOD,
    CUT,
    DAMAGED,
    FAILED /* for want of memory, or a failed read: no fault of the log */
} outcome;

static outcome fail_memory(p2_error *error) {
    p2_fail_memory(error);
    return FAILED;
}

static outcome fail_cut(const p2_log_file *file, p2_error *error) {
    p2_fail(error, "%s is cut short at byte %" PRIu64, file->name, file->summary.file_size);
    return CUT;
}

static outcome fail_at(const p2_log_file *file, uint64_t offset, const char *what,
                       p2_error *error) {
    p2_fail(error, "%s is damaged at byte %" PRIu64 ": %s", file->name, offset, what);
    return DAMAGED;
}

bool p2_log_file_fail_malformed(const p2_log_file *file, uint64_t offset, p2_error *error) {
    fail_at(file, offset, "the chunk that starts there is malformed", error);
    return false;
}

/* `suspect`, if it is below the size, is the one byte whose change would explain the checksum. */
static outcome fail_checksum(const p2_log_file *file, uint64_t offset, size_t size, size_t suspect,
                             const char *part, p2_error *error) {
    char where[64] = "";
    if (suspect < size) {
        (void)snprintf(where, sizeof where, ", probably at byte %" PRIu64, offset + suspect);
    }
    p2_fail(error, "%s is damaged%s: the checksum of bytes %" PRIu64 " to %" PRIu64 " (%s) fails",
            file->name, where, offset, offset + size - 1, part);
    return DAMAGED;
}

static bool holds(const p2_log_file *file, uint64_t offset, uint64_t size) {
    return offset <= file->summary.file_size && size <= file->summary.file_size - offset;
}

static outcome read_at(const p2_log_file *file, uint64_t offset, uint8_t *bytes, size_t size,
                       p2_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count = holds(file, offset, size)
                            ? pread(file->descriptor, bytes + done, size - done,
                                    (off_t)(file->start + offset + done))
                            : 0;
        if (count == 0) {
            return fail_cut(file, error);
        }
        if (count < 0 && errno != EINTR) {
            p2_fail_system(error, "read", file->name);
            return FAILED;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return GOOD;
}

static outcome read_head(const p2_log_file *file, uint64_t offset, p2_log_chunk *chunk,
                         p2_error *error) {
    uint8_t head[P2_CHUNK_HEAD_SIZE];
    outcome result = read_at(file, offset, head, sizeof head, error);
    if (result != GOOD) {
        return result;
    }
    if (!p2_chunk_unpack(head, chunk)) {
        size_t checked = sizeof head - sizeof(uint32_t);
        size_t suspect =
            p2_find_damaged_byte(head, checked, (uint32_t)p2_get_le(head + checked, 4));
        return fail_checksum(file, offset, sizeof head, suspect < checked ? suspect : sizeof head,
                             "the head of a chunk", error);
    }
    return holds(file, offset + sizeof head, chunk->stored_size) ? GOOD : fail_cut(file, error);
}

static outcome read_contents(p2_log_file *file, uint64_t offset, const p2_log_chunk *chunk,
                             p2_byte_array *contents, p2_error *error) {
    p2_byte_array *stored = &file->stored;
    uint64_t start = offset + P2_CHUNK_HEAD_SIZE;
    stored->count = contents->count = 0;
    if (!p2_bytes_extend(stored, (size_t)chunk->stored_size)) {
        return fail_memory(error);
    }
    outcome result = read_at(file, start, stored->items, stored->count, error);
    if (result != GOOD) {
        return result;
    }
    if (p2_crc32(0, stored->items, stored->count) != chunk->checksum) {
        char frames[64];
        (void)snprintf(frames, sizeof frames, "frames %" PRId64 " to %" PRId64, chunk->first_frame,
                       chunk->first_frame + chunk->frame_count - 1);
        const char *part = chunk->kind == P2_CHUNK_HEADER ? "the header"
                           : chunk->kind == P2_CHUNK_END  ? "the index"
                                                          : frames;
        size_t suspect = p2_find_damaged_byte(stored->items, stored->count, chunk->checksum);
        return fail_checksum(file, start, stored->count, suspect, part, error);
    }
    int status = p2_bytes_extend(contents, (size_t)chunk->raw_size) ? p2_inflate(stored, contents)
                                                                    : Z_MEM_ERROR;
    return status == Z_OK          ? GOOD
           : status == Z_MEM_ERROR ? fail_memory(error)
                                   : fail_at(file, start, "it does not inflate", error);
}

bool p2_log_file_read_head(p2_log_file *file, uint64_t offset, int64_t frame, p2_log_chunk *chunk,
                           p2_error *error) {
    return read_head(file, offset, chunk, error) == GOOD &&
           ((chunk->frame_count > 0 && chunk->first_frame == frame &&
             frame + chunk->frame_count - 1 <= file->summary.last_frame) ||
            p2_log_file_fail_malformed(file, offset, error));
}

bool p2_log_file_read_contents(p2_log_file *file, uint64_t offset, const p2_log_chunk *chunk,
                               p2_byte_array *contents, p2_error *error) {
    return read_contents(file, offset, chunk, contents, error) == GOOD;
}

/* ---- Opening ---- */

static bool check_preamble(p2_log_file *file, p2_error *error) {
    uint8_t bytes[P2_PREAMBLE_SIZE] = {0};
    size_t size = holds(file, 0, sizeof bytes) ? sizeof bytes : (size_t)file->summary.file_size;
    if (read_at(file, 0, bytes, size, error) != GOOD) {
        return false;
    }
    size_t wrong_count = 0;
    size_t wrong = 0;
    for (size_t i = 0; i < P2_MAGIC_SIZE && i < size; i++) {
        wrong = bytes[i] != (uint8_t)P2_LOG_MAGIC[i] ? i : wrong;
        wrong_count += bytes[i] != (uint8_t)P2_LOG_MAGIC[i];
    }
    if (size == 0) {
        return p2_fail(error, "%s is empty", file->name);
    }
    if (wrong_count == 1 && size == sizeof bytes) {
        return fail_at(file, wrong, "that is not how a log starts", error) == GOOD;
    }
    if (memcmp(bytes, "PK", 2) == 0) {
        return p2_fail(
            error,
            "%s is not a phys2d log but a zip archive; if it is a pack, give its sweep's "
            "folder, or one run's file as the manifest names it",
            file->name);
    }
    if (wrong_count > 0) {
        bool recoded = memcmp(bytes, P2_LOG_MAGIC, P2_MAGIC_SIZE - 2) == 0;
        return p2_fail(error,
                       recoded
                           ? "%s is damaged: its line endings were converted, as if it were text"
                           : "%s is not a phys2d log",
                       file->name);
    }
    uint32_t format = (uint32_t)p2_get_le(bytes + P2_MAGIC_SIZE, 4);
    file->summary.format = file->layout.format = format;
    return size < sizeof bytes || (format >= 1 && format <= P2_NEWEST_LOG_FORMAT) ||
           p2_fail(error,
                   "%s has log format %" PRIu32 " (bytes 8 to 11), and this release reads formats "
                   "1 to %d; it is newer, or damaged",
                   file->name, format, P2_NEWEST_LOG_FORMAT);
}

/* Of the first chunk or the last. */
static outcome read_metadata(p2_log_file *file, uint64_t offset, const p2_log_chunk *chunk,
                             p2_index *index, const char **stop_reason, p2_error *error) {
    p2_archive archive = {.loading = true};
    outcome result = read_contents(file, offset, chunk, &archive.bytes, error);
    if (result == GOOD &&
        !(index ? p2_archive_ending(&archive, &file->arena, stop_reason, index)
                : p2_archive_header(&archive, &file->arena, &file->header, &file->layout))) {
        result = fail_memory(error);
    }
    if (result == GOOD && (archive.failed || (chunk->kind == P2_CHUNK_END) != (index != NULL))) {
        p2_log_file_fail_malformed(file, offset, error);
        result = DAMAGED;
    }
    p2_array_free(&archive.bytes);
    return result;
}

static outcome check_trailer(const p2_log_file *file, uint64_t end_offset, uint64_t offset,
                             p2_error *error) {
    uint8_t expected[P2_TRAILER_SIZE];
    uint8_t found[P2_TRAILER_SIZE];
    p2_trailer_pack(end_offset, expected);
    outcome result = read_at(file, offset, found, sizeof found, error);
    for (size_t i = 0; result == GOOD && i < sizeof found; i++) {
        if (found[i] != expected[i]) {
            return fail_at(file, offset + i, "that is not how a log ends", error);
        }
    }
    return result == GOOD && holds(file, offset, sizeof found + 1)
               ? fail_at(file, offset + sizeof found, "more follows the end of the log", error)
               : result;
}

static bool index_is_valid(const p2_index *index, uint64_t start, uint64_t end,
                           const p2_log_chunk *end_chunk) {
    const p2_index_entry *entries = index->entries.items;
    bool valid = index->entries.count > 0 ? entries[0].offset == start && entries[0].frame >= 0
                                          : start == end && end_chunk->first_frame == 0;
    for (size_t i = 0; valid && i < index->entries.count; i++) {
        valid = entries[i].frame < end_chunk->first_frame && entries[i].offset < end &&
                (i == 0 || entries[i].frame > entries[i - 1].frame);
    }
    return valid;
}

/* Frames lie from `start` to the last chunk, at `offset`. */
static outcome read_ending(p2_log_file *file, uint64_t start, uint64_t offset, p2_error *error) {
    p2_log_chunk chunk;
    p2_index index = {0};
    const char *stop_reason = NULL;
    outcome result = read_head(file, offset, &chunk, error);
    result = result ? result : read_metadata(file, offset, &chunk, &index, &stop_reason, error);
    result = result ? result : check_trailer(file, offset, p2_chunk_end(offset, &chunk), error);
    if (result == GOOD && !index_is_valid(&index, start, offset, &chunk)) {
        result = fail_at(file, offset, "the index is malformed", error);
    }
    if (result != GOOD) {
        p2_array_free(&index.entries);
        return result;
    }
    p2_array_free(&file->index.entries);
    file->index = index;
    file->summary.first_frame = index.entries.count > 0 ? index.entries.items[0].frame : 0;
    file->summary.last_frame = chunk.first_frame - 1;
    file->summary.stop_reason = stop_reason;
    return GOOD;
}

static outcome follow_trailer(p2_log_file *file, uint64_t start, p2_error *error) {
    uint8_t trailer[P2_TRAILER_SIZE];
    outcome result =
        read_at(file, file->summary.file_size - sizeof trailer, trailer, sizeof trailer, error);
    return result ? result : read_ending(file, start, p2_get_le(trailer, 8), error);
}

/* Without a valid ending, the heads of the chunks tell what there is. */
static outcome walk_chunks(p2_log_file *file, uint64_t start, p2_error *error) {
    p2_log_summary *summary = &file->summary;
    for (uint64_t offset = start;;) {
        p2_log_chunk chunk;
        outcome result = read_head(file, offset, &chunk, error);
        if (result != GOOD || chunk.kind == P2_CHUNK_END) {
            return result ? result : read_ending(file, start, offset, error);
        }
        if (offset == start ? chunk.kind != P2_CHUNK_KEY
                            : chunk.first_frame != summary->last_frame + 1) {
            return fail_at(file, offset, "a chunk is out of place", error);
        }
        if (chunk.kind == P2_CHUNK_KEY &&
            !p2_index_add(&file->index, (p2_index_entry){chunk.first_frame, offset})) {
            return fail_memory(error);
        }
        summary->first_frame = offset == start ? chunk.first_frame : summary->first_frame;
        summary->last_frame = chunk.first_frame + chunk.frame_count - 1;
        offset = p2_chunk_end(offset, &chunk);
    }
}

static bool find_frames(p2_log_file *file, uint64_t start, p2_error *error) {
    p2_log_summary *summary = &file->summary;
    p2_error cause;
    outcome result = follow_trailer(file, start, &cause);
    result = result == GOOD || result == FAILED ? result : walk_chunks(file, start, &cause);
    if (result == GOOD || result == FAILED) {
        return result == GOOD || p2_fail(error, "%s", cause.message);
    }
    summary->damaged = result == DAMAGED;
    summary->warning =
        summary->last_frame < summary->first_frame
            ? p2_arena_format(&file->arena, "%s; no frame can be read", cause.message)
            : p2_arena_format(&file->arena, "%s; it can be read up to frame %" PRId64,
                              cause.message, summary->last_frame);
    return summary->warning || p2_fail_memory(error);
}

bool p2_log_file_open(p2_log_file *file, int descriptor, const p2_file_span *span, const char *name,
                      p2_error *error) {
    *file = (p2_log_file){.descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0),
                          .summary = {.last_frame = -1}};
    off_t size = file->descriptor < 0 ? -1 : lseek(file->descriptor, 0, SEEK_END);
    if (size < 0) {
        return p2_fail_system(error, "read", name);
    }
    file->start = span ? span->start : 0;
    file->summary.file_size = span ? span->size : (uint64_t)size;
    file->name = p2_arena_string(&file->arena, name, strlen(name));
    if (!file->name) {
        return p2_fail_memory(error);
    }
    p2_log_chunk chunk;
    return check_preamble(file, error) &&
           read_head(file, P2_PREAMBLE_SIZE, &chunk, error) == GOOD &&
           read_metadata(file, P2_PREAMBLE_SIZE, &chunk, NULL, NULL, error) == GOOD &&
           find_frames(file, p2_chunk_end(P2_PREAMBLE_SIZE, &chunk), error);
}

void p2_log_file_close(p2_log_file *file) {
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    p2_arena_free(&file->arena);
    p2_array_free(&file->index.entries);
    p2_array_free(&file->stored);
}
