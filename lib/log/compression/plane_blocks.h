/* Deflate blocks (RFC 1951) for a plane of bytes, which has no repeats but runs. It is several
 * times as fast as zlib's own search for runs, which would take most of the time of writing a log.
 */
#ifndef P2_LOG_COMPRESSION_PLANE_BLOCKS_H
#define P2_LOG_COMPRESSION_PLANE_BLOCKS_H

#include "base/array.h"

/* Appends blocks that refer to nothing before them, are not the last, and end on a whole byte.
 * There must be at least two bytes. False without memory. */
bool p2_deflate_plane(const uint8_t *bytes, size_t size, p2_byte_array *output);

#endif
