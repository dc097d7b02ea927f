/* The layout of the zip archives that we write: members that are stored as they are, with 64-bit
 * sizes and no dates. The numbers are from the format's specification, APPNOTE.TXT. */
#ifndef P2_LOG_COMPRESSION_ZIP_H
#define P2_LOG_COMPRESSION_ZIP_H

#include <stdint.h>

#include "base/error.h"

enum {
    P2_ZIP_LOCAL_HEADER = 0x04034b50,
    P2_ZIP_CENTRAL_HEADER = 0x02014b50,
    P2_ZIP64_END = 0x06064b50,
    P2_ZIP64_LOCATOR = 0x07064b50,
    P2_ZIP_END = 0x06054b50,

    /* The bytes of a header before its name, and of the extra field after it. */
    P2_ZIP_LOCAL_SIZE = 30,
    P2_ZIP_LOCAL_EXTRA = 20,
    P2_ZIP_CENTRAL_SIZE = 46,
    P2_ZIP_CENTRAL_EXTRA = 28,
    P2_ZIP_ENDING_SIZE = 98 /* of the three records that end the file */
};

typedef struct p2_file_span {
    uint64_t start, size;
} p2_file_span;

/* Whether the file ends as such an archive does, as one that is cut short does not. */
bool p2_zip_is_whole(int descriptor);

/* Finds a member by bisection, so the names must all be of one length, and in order. `path` is the
 * archive's, for messages. */
bool p2_zip_find(int descriptor, const char *path, const char *name, p2_file_span *span,
                 p2_error *error);

#endif
