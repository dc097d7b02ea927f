#include "sim/archive_text.h"

#include <string.h>

void p2_archive_owned_string(p2_archive *archive, char **string) {
    size_t size = p2_archive_count(archive, *string ? strlen(*string) + 1 : 0, 1);
    if (size == 0) {
        return;
    }
    if (archive->loading) {
        *string = calloc(size, 1);
        archive->failed |= !*string;
    }
    if (*string) {
        p2_archive_bytes(archive, *string, size - 1);
        uint8_t terminator = 0;
        p2_archive_bytes(archive, &terminator, 1);
    }
}
