/* Each frame holds only the pixels that changed, with a palette of its own. */
#include "base/output_file.h"
#include "render/film.h"
#include "render/palette.h"

#include <gif_lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICKS_PER_SECOND = 100
};

typedef struct gif {
    p2_film film;
    p2_film_format format;
    p2_output_file file;
    GifFileType *encoder;
    p2_error write_error;
    int64_t frame_count;
    uint32_t *previous; /* at first zeros, which no opaque pixel equals */
    GifPixelType *row;
    p2_palette palette;
} gif;

typedef struct rectangle {
    int left, top, right, bottom; /* all four included */
} rectangle;

static int write_bytes(GifFileType *encoder, const GifByteType *bytes, int size) {
    gif *self = encoder->UserData;
    return p2_output_write(&self->file, bytes, (size_t)size, &self->write_error) ? size : 0;
}

static bool fail(const gif *self, int code, p2_error *error) {
    const char *cause = GifErrorString(code);
    if (self->write_error.message[0]) {
        return p2_fail(error, "%s", self->write_error.message);
    }
    return p2_fail(error, "cannot write %s: %s", self->format.path,
                   cause ? cause : "giflib failed");
}

/* Counts their colours too. With no change, it is one pixel, since a frame cannot be empty. */
static rectangle find_changes(gif *self, const uint32_t *pixels) {
    rectangle box = {self->format.width - 1, self->format.height - 1, 0, 0};
    for (int y = 0; y < self->format.height; y++) {
        for (int x = 0; x < self->format.width; x++) {
            size_t i = (size_t)y * self->format.width + x;
            if (pixels[i] != self->previous[i]) {
                p2_palette_count(&self->palette, pixels[i]);
                box.left = x < box.left ? x : box.left;
                box.right = x > box.right ? x : box.right;
                box.top = y < box.top ? y : box.top;
                box.bottom = y;
            }
        }
    }
    return self->palette.used_count > 0 ? box : (rectangle){0};
}

/* Delays are whole ticks, so they are taken from rounded times, which keeps their sum true. */
static bool put_header(gif *self, rectangle box) {
    double ticks = TICKS_PER_SECOND / self->format.fps;
    double start = (double)self->frame_count * ticks;
    size_t color_count = self->palette.color_count;
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime = (int)(round(start + ticks) - round(start)),
                                    .TransparentColor = (int)color_count};
    GifByteType extension[4];
    GifColorType colors[P2_PALETTE_SIZE + 1] = {{0}};
    for (size_t i = 0; i < color_count; i++) {
        uint32_t color = self->palette.colors[i];
        colors[i] = (GifColorType){color >> 16 & 255, color >> 8 & 255, color & 255};
    }
    int bits = GifBitSize((int)color_count + 1);
    ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
    int size = (int)EGifGCBToExtension(&control, extension);
    return EGifPutExtension(self->encoder, GRAPHICS_EXT_FUNC_CODE, size, extension) == GIF_OK &&
           EGifPutImageDesc(self->encoder, box.left, box.top, box.right - box.left + 1,
                            box.bottom - box.top + 1, false, &map) == GIF_OK;
}

static bool add_frame(p2_film *film, const uint32_t *pixels, p2_error *error) {
    gif *self = (gif *)film;
    p2_palette_clear(&self->palette);
    rectangle box = find_changes(self, pixels);
    p2_palette_choose(&self->palette);
    bool ok = put_header(self, box);
    for (int y = box.top; ok && y <= box.bottom; y++) {
        for (int x = box.left; x <= box.right; x++) {
            size_t i = (size_t)y * self->format.width + x;
            self->row[x] = pixels[i] == self->previous[i]
                               ? (GifPixelType)self->palette.color_count
                               : p2_palette_index(&self->palette, pixels[i]);
            self->previous[i] = pixels[i];
        }
        ok = EGifPutLine(self->encoder, self->row + box.left, box.right - box.left + 1) == GIF_OK;
    }
    self->frame_count++;
    return (ok && !self->write_error.message[0]) || fail(self, self->encoder->Error, error);
}

static bool finish(p2_film *film, p2_error *error) {
    gif *self = (gif *)film;
    int code = 0;
    bool closed = EGifCloseFile(self->encoder, &code) == GIF_OK && !self->write_error.message[0];
    self->encoder = NULL;
    return closed ? p2_output_commit(&self->file, error) : fail(self, code, error);
}

static void destroy(p2_film *film) {
    gif *self = (gif *)film;
    if (self->encoder) {
        EGifCloseFile(self->encoder, NULL);
    }
    p2_output_discard(&self->file);
    free(self->previous);
    free(self->row);
    free(self);
}

static bool start(gif *self, p2_error *error) {
    static const char loop_name[] = "NETSCAPE2.0";
    static const GifByteType loop_forever[] = {1, 0, 0};
    int code = 0;
    GifFileType *encoder = self->encoder = EGifOpen(self, write_bytes, &code);
    if (!encoder) {
        return fail(self, code, error);
    }
    EGifSetGifVersion(encoder, true);
    bool ok =
        EGifPutScreenDesc(encoder, self->format.width, self->format.height, 8, 0, NULL) == GIF_OK &&
        EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
        EGifPutExtensionBlock(encoder, (int)strlen(loop_name), loop_name) == GIF_OK &&
        EGifPutExtensionBlock(encoder, sizeof loop_forever, loop_forever) == GIF_OK &&
        EGifPutExtensionTrailer(encoder) == GIF_OK;
    return ok || fail(self, encoder->Error, error);
}

p2_film *p2_gif_open(const p2_film_format *format, p2_error *error) {
    gif *self = calloc(1, sizeof *self);
    if (!self) {
        p2_fail_memory(error);
        return NULL;
    }
    self->film = (p2_film){add_frame, finish, destroy};
    self->format = *format;
    self->previous = calloc((size_t)format->width * format->height, sizeof *self->previous);
    self->row = malloc((size_t)format->width);
    bool ok = (self->previous && self->row) || p2_fail_memory(error);
    if (!ok || !p2_output_open(&self->file, format->path, error) || !start(self, error)) {
        destroy(&self->film);
        return NULL;
    }
    return &self->film;
}
