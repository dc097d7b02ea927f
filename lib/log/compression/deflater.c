#include "log/compression/deflater.h"

#include "log/bytes.h"

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#endif

enum {
    LARGEST_PIECE = 1 << 30, /* zlib counts in 32 bits */
    OUTPUT_ROOM = 1 << 14,
    WINDOW_BITS = 15,
    GZIP_WRAPPER = 16,
    MEMORY_LEVEL = 8,
    /* A shorter piece joins the block before it, since a block's own code table has a cost. */
    LEAST_BLOCK = 1024,
    /* The same for ISA-L, which takes as long to make a table as to code several thousand bytes. */
    LEAST_ISAL_BLOCK = 1 << 14,
    /* Shorter pieces are gathered into a block of this size. */
    GATHERED_ISAL_BLOCK = 1 << 16
};

static const struct {
    int level, strategy;
} methods[] = {[P2_CONTENT_TEXT] = {2, Z_DEFAULT_STRATEGY}, [P2_CONTENT_PLANE] = {1, Z_RLE}};

static uInt piece_of(size_t size) {
    return size < LARGEST_PIECE ? (uInt)size : LARGEST_PIECE;
}

void p2_deflater_free(p2_deflater *deflater) {
    if (deflater->created) {
        deflateEnd(&deflater->stream);
    }
    free(deflater->isal);
    p2_array_free(&deflater->waiting);
    p2_array_free(&deflater->output);
}

static bool make_room(p2_deflater *deflater) {
    p2_byte_array *output = &deflater->output;
    if (!p2_array_reserve(output, output->count + OUTPUT_ROOM)) {
        return false;
    }
    deflater->stream.next_out = output->items + output->count;
    deflater->stream.avail_out = piece_of(output->capacity - output->count);
    return true;
}

static void keep_output(p2_deflater *deflater) {
    deflater->output.count = (size_t)(deflater->stream.next_out - deflater->output.items);
}

static bool pump(p2_deflater *deflater, int flush) {
    do {
        if (!make_room(deflater)) {
            return false;
        }
        deflate(&deflater->stream, flush);
        keep_output(deflater);
    } while (deflater->stream.avail_out == 0);
    return true;
}

static bool start(p2_deflater *deflater) {
    int bits = deflater->gzip ? WINDOW_BITS + GZIP_WRAPPER : -WINDOW_BITS;
    if (deflater->created) {
        deflateReset(&deflater->stream);
    } else if (deflateInit2(&deflater->stream, methods[deflater->content].level, Z_DEFLATED, bits,
                            MEMORY_LEVEL, methods[deflater->content].strategy) != Z_OK) {
        return false;
    }
    deflater->created = true;
    return true;
}

static bool start_block(p2_deflater *deflater, p2_content content) {
    if (!pump(deflater, Z_BLOCK) || !make_room(deflater)) {
        return false;
    }
    deflateParams(&deflater->stream, methods[content].level, methods[content].strategy);
    keep_output(deflater);
    deflater->content = content;
    return true;
}

static bool add_by_zlib(p2_deflater *deflater, const uint8_t *bytes, uInt size, p2_content content,
                        bool last) {
    if ((!deflater->started && !start(deflater)) ||
        (size >= LEAST_BLOCK && !deflater->gzip && !start_block(deflater, content))) {
        return false;
    }
    deflater->stream.next_in = bytes;
    deflater->stream.avail_in = size;
    return pump(deflater, last ? Z_FINISH : Z_NO_FLUSH);
}

#ifdef HAVE_ISAL
struct p2_isal_stream {
    struct isal_zstream stream;
    uint8_t memory[ISAL_DEF_LVL1_DEFAULT];
};

/* Without a history, ISA-L 2.30 seeds its hash table from the stream's address, and about one
 * address in 4,000 changes the output. So the first byte is stored, and serves as a history. */
static bool store_first_byte(p2_deflater *deflater, const uint8_t *bytes) {
    const uint8_t stored_block[] = {0, 1, 0, 0xfe, 0xff, bytes[0]};
    return p2_bytes_append(&deflater->output, stored_block, sizeof stored_block) &&
           isal_deflate_set_dict(&deflater->isal->stream, (uint8_t *)bytes, 1) == COMP_OK;
}

/* The flush ends it on a whole byte, from which the next block can start afresh. */
static bool code_block(p2_deflater *deflater, const uint8_t *bytes, size_t size, bool last) {
    if (!deflater->isal && !(deflater->isal = malloc(sizeof *deflater->isal))) {
        return false;
    }
    struct isal_zstream *stream = &deflater->isal->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->isal->memory;
    stream->level_buf_size = sizeof deflater->isal->memory;
    p2_byte_array *output = &deflater->output;
    size_t room = size + size / 8 + OUTPUT_ROOM;
    size_t stored = size > 0;
    if ((stored && !store_first_byte(deflater, bytes)) ||
        !p2_array_reserve(output, output->count + room)) {
        return false;
    }
    stream->next_in = stored ? (uint8_t *)bytes + 1 : (uint8_t *)"";
    stream->avail_in = (uint32_t)(size - stored);
    stream->next_out = output->items + output->count;
    stream->avail_out = (uint32_t)room;
    stream->end_of_stream = last;
    stream->flush = last ? NO_FLUSH : SYNC_FLUSH;
    bool coded = isal_deflate(stream) == COMP_OK && stream->avail_out > 0;
    output->count += room - stream->avail_out;
    return coded;
}

/* Short pieces are gathered until they make a block. */
static bool add_by_isal(p2_deflater *deflater, const uint8_t *bytes, uInt size, bool last) {
    p2_byte_array *waiting = &deflater->waiting;
    if (!p2_bytes_append(waiting, bytes, size)) {
        return false;
    }
    size_t count = waiting->count;
    if (size < LEAST_ISAL_BLOCK && count < GATHERED_ISAL_BLOCK && !last) {
        return true;
    }
    waiting->count = 0;
    return code_block(deflater, waiting->items, count, last);
}
#endif

/* ISA-L is three times as fast as zlib on a log. A gzip file is left to zlib, because an export's
 * bytes must not depend on the processor. */
static bool add_piece(p2_deflater *deflater, const uint8_t *bytes, uInt size, p2_content content,
                      bool last) {
    deflater->input_size = size + (deflater->started ? deflater->input_size : 0);
#ifdef HAVE_ISAL
    bool added = deflater->gzip ? add_by_zlib(deflater, bytes, size, content, last)
                                : add_by_isal(deflater, bytes, size, last);
#else
    bool added = add_by_zlib(deflater, bytes, size, content, last);
#endif
    deflater->started = !last;
    return added;
}

bool p2_deflater_add(p2_deflater *deflater, const void *data, size_t size, p2_content content) {
    for (size_t left = size; left > 0; left -= piece_of(left)) {
        const uint8_t *piece = (const uint8_t *)data + size - left;
        if (!add_piece(deflater, piece, piece_of(left), content, false)) {
            return false;
        }
    }
    return true;
}

bool p2_deflater_finish(p2_deflater *deflater) {
    return add_piece(deflater, (const uint8_t *)"", 0, deflater->content, true);
}

int p2_inflate(const p2_byte_array *input, p2_byte_array *output) {
    z_stream stream = {.next_in = input->items, .next_out = output->items};
    int status = inflateInit2(&stream, -WINDOW_BITS);
    if (status != Z_OK) {
        return status;
    }

    size_t input_left = input->count;
    size_t output_left = output->count;
    while (status == Z_OK) {
        stream.avail_in = piece_of(input_left);
        stream.avail_out = piece_of(output_left);
        status = inflate(&stream, Z_NO_FLUSH);
        input_left -= piece_of(input_left) - stream.avail_in;
        output_left -= piece_of(output_left) - stream.avail_out;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END && input_left == 0 && output_left == 0 ? Z_OK : status;
}
