/* The offsets are those of PKWARE's APPNOTE, sections 4.3 and 4.5. */
#include "log/import/npz_reader.h"

#include "base/path.h"
#include "log/bytes.h"
#include "log/compression/crc.h"
#include "log/compression/deflater.h"
#include "log/compression/zip.h"

enum {
    END_SIZE = 22,
    LOCATOR_SIZE = 20,
    WIDE_END_SIZE = 56,
    WIDE_FIELDS_TAG = 1
};

typedef struct zip {
    const uint8_t *bytes;
    size_t size;
} zip;

/* That many bytes at the offset, or NULL unless they are there and start with the mark. */
static const uint8_t *record_at(zip file, uint64_t offset, uint64_t size, const char *mark) {
    return offset <= file.size && size <= file.size - offset &&
                   memcmp(file.bytes + offset, mark, strlen(mark)) == 0
               ? file.bytes + offset
               : NULL;
}

bool p2_is_npz(const void *bytes, size_t size) {
    return record_at((zip){bytes, size}, 0, 4, "PK\3\4") != NULL;
}

/* The offset of the central directory, or UINT64_MAX. */
static uint64_t find_directory(zip file) {
    for (size_t at = file.size; at-- > 0;) {
        const uint8_t *end = record_at(file, at, END_SIZE, "PK\5\6");
        if (!end) {
            continue;
        }
        const uint8_t *locator = record_at(file, at - LOCATOR_SIZE, LOCATOR_SIZE, "PK\6\7");
        const uint8_t *wide =
            locator ? record_at(file, p2_get_le(locator + 8, 8), WIDE_END_SIZE, "PK\6\6") : NULL;
        return wide ? p2_get_le(wide + 48, 8) : p2_get_le(end + 16, 4);
    }
    return UINT64_MAX;
}

/* Zip64: a size, stored size or offset that is all ones has its true value in an extra field. */
static void widen(uint64_t numbers[3], const uint8_t *extra, size_t size) {
    for (size_t at = 0; at + 4 <= size; at += 4 + (size_t)p2_get_le(extra + at + 2, 2)) {
        for (size_t i = 0, next = at + 4; p2_get_le(extra + at, 2) == WIDE_FIELDS_TAG && i < 3;
             i++) {
            if (numbers[i] == UINT32_MAX && next + 8 <= size) {
                numbers[i] = p2_get_le(extra + next, 8);
                next += 8;
            }
        }
    }
}

/* The entry lies within the file. False if its member does not, or cannot be read. */
static bool read_entry(zip file, const uint8_t *entry, p2_npz_array *array) {
    uint64_t numbers[] = {p2_get_le(entry + 24, 4), p2_get_le(entry + 20, 4),
                          p2_get_le(entry + 42, 4)};
    widen(numbers, entry + P2_ZIP_CENTRAL_SIZE + p2_get_le(entry + 28, 2),
          (size_t)p2_get_le(entry + 30, 2));
    const uint8_t *head = record_at(file, numbers[2], P2_ZIP_LOCAL_SIZE, "PK\3\4");
    uint64_t method = p2_get_le(entry + 10, 2);
    *array = (p2_npz_array){.stored = head ? record_at(file,
                                                       numbers[2] + P2_ZIP_LOCAL_SIZE +
                                                           p2_get_le(head + 26, 2) +
                                                           p2_get_le(head + 28, 2),
                                                       numbers[1], "")
                                           : NULL,
                            .stored_size = (size_t)numbers[1],
                            .size = (size_t)numbers[0],
                            .checksum = (uint32_t)p2_get_le(entry + 16, 4),
                            .deflated = method == Z_DEFLATED};
    return array->stored && (array->deflated ? numbers[0] / P2_BEST_DEFLATE_RATIO <= numbers[1]
                                             : method == 0 && numbers[0] == numbers[1]);
}

bool p2_npz_list(p2_npz_arrays *arrays, const void *bytes, size_t size, const char *name,
                 p2_arena *arena, p2_error *error) {
    zip file = {bytes, size};
    const uint8_t *entry = NULL;
    for (uint64_t at = find_directory(file);
         (entry = record_at(file, at, P2_ZIP_CENTRAL_SIZE, "PK\1\2"));) {
        size_t name_size = (size_t)p2_get_le(entry + 28, 2);
        uint64_t whole =
            P2_ZIP_CENTRAL_SIZE + name_size + p2_get_le(entry + 30, 2) + p2_get_le(entry + 32, 2);
        p2_npz_array array;
        if (!record_at(file, at, whole, "") || !read_entry(file, entry, &array)) {
            return p2_fail(error, "%s is damaged at byte %llu", name, (unsigned long long)at);
        }
        char *title = p2_arena_string(arena, (const char *)entry + P2_ZIP_CENTRAL_SIZE, name_size);
        if (title && p2_path_ends_with(title, ".npy")) {
            title[strlen(title) - strlen(".npy")] = '\0';
            array.name = title;
        }
        if (!title || (array.name && !p2_array_push(arrays, array))) {
            return p2_fail_memory(error);
        }
        at += whole;
    }
    return arrays->count > 0 || p2_fail(error, "%s holds no NumPy array, or is cut short", name);
}

bool p2_npz_open_array(const p2_npz_array *member, p2_npy *array, const char *name, p2_arena *arena,
                       p2_error *error) {
    const char *title = p2_arena_format(arena, "the array '%s' of %s", member->name, name);
    p2_byte_array stored = {(uint8_t *)member->stored, member->stored_size, 0};
    p2_byte_array contents = {member->deflated ? p2_arena_allocate(arena, member->size + 1, 1)
                                               : stored.items,
                              member->size, 0};
    int status = !title || !contents.items ? Z_MEM_ERROR
                 : member->deflated        ? p2_inflate(&stored, &contents)
                                           : Z_OK;
    if (status == Z_MEM_ERROR) {
        return p2_fail_memory(error);
    }
    if (status != Z_OK || p2_crc32(0, contents.items, contents.count) != member->checksum) {
        return p2_fail(error, "%s is damaged", title);
    }
    return p2_npy_open(array, contents.items, contents.count, title, arena, error);
}
