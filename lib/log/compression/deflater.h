/* Deflate and gzip streams, over arrays of any size. False means no memory unless it says
 * otherwise. */
#ifndef P2_LOG_COMPRESSION_DEFLATER_H
#define P2_LOG_COMPRESSION_DEFLATER_H

#include "base/array.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    P2_BEST_DEFLATE_RATIO = 1032 /* no stream inflates to more than this times its size */
};

typedef enum p2_content {
    P2_CONTENT_TEXT, /* has strings that repeat */
    P2_CONTENT_PLANE /* has at most runs, and some bytes more often than others */
} p2_content;

/* Zeroed, it is ready for a bare deflate stream. Its user may empty `output` at any time. */
typedef struct p2_deflater {
    bool gzip;
    p2_byte_array output;
    uint64_t input_size; /* of this stream */
    z_stream stream;
    struct p2_isal_stream *isal; /* takes the place of `stream` for a bare one, if it is built in */
    p2_byte_array waiting;       /* for that, as its next block */
    bool created, started;
    p2_content content;
} p2_deflater;

void p2_deflater_free(p2_deflater *deflater);
/* The first addition after a stream has finished starts another. */
bool p2_deflater_add(p2_deflater *deflater, const void *data, size_t size, p2_content content);
bool p2_deflater_finish(p2_deflater *deflater);

/* Z_OK if the bare stream gives exactly `output->count` bytes; else Z_MEM_ERROR or another code. */
int p2_inflate(const p2_byte_array *input, p2_byte_array *output);

#endif
