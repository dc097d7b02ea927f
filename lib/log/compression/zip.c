#include "log/compression/zip.h"

#include "log/bytes.h"

#include <unistd.h>

enum {
    LONGEST_NAME = 255,
    /* Where fields are, in the ending and in a central header. */
    COUNT_FIELD = 32,
    DIRECTORY_SIZE_FIELD = 40,
    DIRECTORY_START_FIELD = 48,
    LAST_RECORD = 76,
    NAME_LENGTH_FIELD = 28,
    /* And in its extra field. */
    SIZE_FIELD = 4,
    START_FIELD = 20
};

static bool read_ending(int descriptor, p2_file_span *directory, uint64_t *count) {
    uint8_t ending[P2_ZIP_ENDING_SIZE];
    off_t start = lseek(descriptor, 0, SEEK_END) - P2_ZIP_ENDING_SIZE;
    if (start < 0 || pread(descriptor, ending, sizeof ending, start) != sizeof ending) {
        return false;
    }
    *count = p2_get_le(ending + COUNT_FIELD, 8);
    *directory = (p2_file_span){p2_get_le(ending + DIRECTORY_START_FIELD, 8),
                                p2_get_le(ending + DIRECTORY_SIZE_FIELD, 8)};
    return p2_get_le(ending, 4) == P2_ZIP64_END &&
           p2_get_le(ending + LAST_RECORD, 4) == P2_ZIP_END &&
           directory->start <= (uint64_t)start &&
           directory->size == (uint64_t)start - directory->start && *count <= directory->size;
}

bool p2_zip_is_whole(int descriptor) {
    return read_ending(descriptor, &(p2_file_span){0}, &(uint64_t){0});
}

bool p2_zip_find(int descriptor, const char *path, const char *name, p2_file_span *span,
                 p2_error *error) {
    p2_file_span directory;
    uint64_t count = 0;
    if (!read_ending(descriptor, &directory, &count)) {
        return p2_fail(error, "%s is cut short, or is not as a sweep packed it", path);
    }
    size_t length = strlen(name);
    uint8_t entry[P2_ZIP_CENTRAL_SIZE + LONGEST_NAME + P2_ZIP_CENTRAL_EXTRA];
    size_t size = P2_ZIP_CENTRAL_SIZE + length + P2_ZIP_CENTRAL_EXTRA;
    uint64_t high = length <= LONGEST_NAME && directory.size == count * size ? count : 0;
    for (uint64_t low = 0; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (pread(descriptor, entry, size, (off_t)(directory.start + middle * size)) !=
                (ssize_t)size ||
            p2_get_le(entry, 4) != P2_ZIP_CENTRAL_HEADER ||
            p2_get_le(entry + NAME_LENGTH_FIELD, 2) != length) {
            return p2_fail(error, "%s is damaged: its list of files cannot be read", path);
        }
        int order = memcmp(entry + P2_ZIP_CENTRAL_SIZE, name, length);
        if (order == 0) {
            const uint8_t *extra = entry + P2_ZIP_CENTRAL_SIZE + length;
            *span = (p2_file_span){p2_get_le(extra + START_FIELD, 8) + P2_ZIP_LOCAL_SIZE + length +
                                       P2_ZIP_LOCAL_EXTRA,
                                   p2_get_le(extra + SIZE_FIELD, 8)};
            return (span->start <= directory.start &&
                    span->size <= directory.start - span->start) ||
                   p2_fail(error, "%s is damaged: %s lies outside it", path, name);
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return p2_fail(error, "%s holds no %s", path, name);
}
