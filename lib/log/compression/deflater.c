#include "log/compression/deflater.h"

#include "log/compression/plane_blocks.h"

enum {
    LARGEST_PIECE = 1 << 30, /* zlib counts in 32 bits */
    OUTPUT_ROOM = 1 << 14,
    WINDOW_BITS = 15,
    GZIP_WRAPPER = 16,
    MEMORY_LEVEL = 8,
    /* A shorter piece joins the block before it, since a block's own code table has a cost. */
    LEAST_BLOCK = 1024,
    LEAST_QUICK_PLANE = 2048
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
    deflater->created = deflater->started = true;
    deflater->input_size = 0;
    deflater->holds_input = false;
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

static bool add_plane(p2_deflater *deflater, const uint8_t *bytes, size_t size) {
    bool flushed = !deflater->holds_input || pump(deflater, Z_FULL_FLUSH);
    deflater->holds_input = false;
    return flushed && p2_deflate_plane(bytes, size, &deflater->output);
}

bool p2_deflater_add(p2_deflater *deflater, const void *data, size_t size, p2_content content) {
    if (!deflater->started && !start(deflater)) {
        return false;
    }
    deflater->input_size += size;
    if (size > 0 && !deflater->gzip) {
        if (content == P2_CONTENT_PLANE && size >= LEAST_QUICK_PLANE) {
            return add_plane(deflater, data, size);
        }
        deflater->holds_input = true;
        if (size >= LEAST_BLOCK && !start_block(deflater, content)) {
            return false;
        }
    }
    deflater->stream.next_in = data;
    for (size_t left = size; left > 0; left -= piece_of(left)) {
        deflater->stream.avail_in = piece_of(left);
        if (!pump(deflater, Z_NO_FLUSH)) {
            return false;
        }
    }
    return true;
}

bool p2_deflater_finish(p2_deflater *deflater) {
    bool good = (deflater->started || start(deflater)) && pump(deflater, Z_FINISH);
    deflater->started = false;
    return good;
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
