/* The CRC-32 of zip, gzip and zlib. Start from 0, and pass each result on with the next bytes. */
#ifndef P2_LOG_COMPRESSION_CRC_H
#define P2_LOG_COMPRESSION_CRC_H

#include <stddef.h>
#include <stdint.h>

uint32_t p2_crc32(uint32_t crc, const void *data, size_t size);

#endif
