#include "render/packer.h"

#include <string.h>

enum {
    DEFLATE_BLOCK = 1 << 16,
    WINDOW_BITS = 15,
    MEMORY_LEVEL = 8
};

static void deflate_bytes(p2_packer *packer, uint8_t *bytes, size_t size, int flush) {
    z_stream *stream = &packer->stream;
    if (!packer->started && !packer->failed) {
        packer->started = deflateInit2(stream, Z_BEST_SPEED, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL,
                                       Z_RLE) == Z_OK;
    }
    packer->failed |= !packer->started || size > UINT32_MAX;
    packer->unpacked_size += size;
    stream->next_in = bytes;
    stream->avail_in = (uInt)size;
    while (!packer->failed) {
        if (!p2_array_reserve(&packer->bytes, packer->bytes.count + DEFLATE_BLOCK)) {
            packer->failed = true;
            return;
        }
        stream->next_out = packer->bytes.items + packer->bytes.count;
        stream->avail_out = DEFLATE_BLOCK;
        deflate(stream, flush);
        packer->bytes.count += DEFLATE_BLOCK - stream->avail_out;
        if (stream->avail_out > 0) {
            return;
        }
    }
}

void p2_packer_add_row(p2_packer *packer, p2_packed_table *table, const uint32_t *words,
                       size_t column_count) {
    size_t end = table->words.count;
    if (p2_array_resize(&table->words, end + column_count)) {
        memcpy(table->words.items + end, words, column_count * sizeof *words);
    } else {
        packer->failed = true;
    }
}

static void put_word(uint8_t *bytes, size_t stride, uint32_t word) {
    for (size_t i = 0; i < sizeof word; i++) {
        bytes[i * stride] = (uint8_t)(word >> (8 * i));
    }
}

static void add_column(p2_packer *packer, const p2_packed_table *table, size_t column,
                       size_t column_count) {
    size_t rows = table->words.count / column_count;
    uint8_t *planes = packer->planes.items;
    bool changed = !table->was_packed || table->words.count != table->previous.count;
    for (size_t row = 0; row < rows; row++) {
        size_t i = row * column_count + column;
        uint32_t before = i < table->previous.count ? table->previous.items[i] : 0;
        uint32_t difference = table->words.items[i] - before;
        put_word(planes + 1 + row, rows, difference << 1 ^ (0U - (difference >> 31)));
        changed |= difference != 0;
    }
    planes[0] = changed;
    deflate_bytes(packer, planes, changed ? 1 + sizeof(uint32_t) * rows : 1, Z_NO_FLUSH);
}

void p2_packer_add_table(p2_packer *packer, p2_packed_table *table, size_t column_count) {
    size_t rows = table->words.count / column_count;
    size_t word_count = table->words.count;
    uint8_t count[sizeof(uint32_t)];
    put_word(count, 1, (uint32_t)rows);
    deflate_bytes(packer, count, sizeof count, Z_NO_FLUSH);
    packer->failed |= !p2_array_reserve(&packer->planes, 1 + sizeof(uint32_t) * rows);
    for (size_t column = 0; column < column_count && !packer->failed; column++) {
        add_column(packer, table, column, column_count);
    }
    packer->failed |= !p2_array_resize(&table->previous, word_count);
    if (!packer->failed && word_count > 0) {
        memcpy(table->previous.items, table->words.items, word_count * sizeof(uint32_t));
    }
    table->words.count = 0;
    table->was_packed = true;
}

/* Browsers take base 64 without its padding. */
void p2_packer_finish(p2_packer *packer, p2_text *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    deflate_bytes(packer, NULL, 0, Z_FINISH);
    text->failed |= packer->failed;
    char *next = p2_text_reserve(text, packer->bytes.count / 3 * 4 + 4);
    if (!next || packer->failed) {
        return;
    }
    uint32_t bits = 0;
    unsigned bit_count = 0;
    for (size_t i = 0; i < packer->bytes.count; i++) {
        bits = (bits & 63) << 8 | packer->bytes.items[i];
        for (bit_count += 8; bit_count >= 6; bit_count -= 6) {
            *next++ = digits[bits >> (bit_count - 6) & 63];
        }
    }
    if (bit_count > 0) {
        *next++ = digits[bits << (6 - bit_count) & 63];
    }
    p2_text_commit(text, next);
}

void p2_packer_free(p2_packer *packer) {
    if (packer->started) {
        deflateEnd(&packer->stream);
    }
    p2_array_free(&packer->planes);
    p2_array_free(&packer->bytes);
}

void p2_packed_table_free(p2_packed_table *table) {
    p2_array_free(&table->words);
    p2_array_free(&table->previous);
}
