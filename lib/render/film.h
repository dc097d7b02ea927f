/* Writes an animation, a frame at a time. After any failure a film may only be destroyed. */
#ifndef P2_RENDER_FILM_H
#define P2_RENDER_FILM_H

#include "base/error.h"

#include <stdint.h>

typedef struct p2_film p2_film;

struct p2_film {
    /* Opaque pixels, as 0xAARRGGBB. */
    bool (*add)(p2_film *film, const uint32_t *pixels, p2_error *error);
    /* The file gets its name here. */
    bool (*finish)(p2_film *film, p2_error *error);
    /* An unfinished file is removed. */
    void (*destroy)(p2_film *film);
};

typedef struct p2_film_format {
    const char *path;
    int width, height;
    double fps;
} p2_film_format;

p2_film *p2_gif_open(const p2_film_format *format, p2_error *error);
/* Starts ffmpeg, found on PATH. The caller must ignore SIGPIPE. */
p2_film *p2_mp4_open(const p2_film_format *format, p2_error *error);

#endif
