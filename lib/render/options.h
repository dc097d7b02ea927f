/* What to draw, and into what. */
#ifndef P2_RENDER_OPTIONS_H
#define P2_RENDER_OPTIONS_H

#include "geometry/interval.h"
#include "log/series.h"
#include "render/numbering.h"

#include <stdatomic.h>

enum {
    P2_USUAL_PICTURE_WIDTH = 800,
    P2_LARGEST_PICTURE_SIDE = 8192,
    P2_USUAL_PLAYER_SIZE = 20000000 /* bytes */
};

typedef enum p2_medium {
    P2_MEDIUM_PNG,
    P2_MEDIUM_SVG,
    P2_MEDIUM_GIF,
    P2_MEDIUM_MP4,
    P2_MEDIUM_HTML,
    P2_MEDIUM_NPZ,
    P2_MEDIUM_NPY /* a folder */
} p2_medium;

typedef struct p2_liquid_style {
    p2_interval radii;     /* between which a particle's opacity falls from 1 to 0, in its radii */
    p2_interval threshold; /* between which the blended opacity is stretched to 0..1 */
} p2_liquid_style;

#define P2_USUAL_LIQUID_STYLE ((p2_liquid_style){{1, 3}, {0.95, 1}})

typedef enum p2_picture_style {
    P2_STYLE_OUTLINED,
    P2_STYLE_FLAT
} p2_picture_style;

/* Zeroed, it has the defaults. */
typedef struct p2_flat_style {
    double line_width;     /* of segments and chains, in pixels; 0: one, and none in a mask */
    double particle_scale; /* multiplies their radius */
    bool is_for_masks;     /* hairlines, which only colours show, are then left out */
} p2_flat_style;

typedef enum p2_force_style {
    P2_FORCES_HIDDEN,
    P2_FORCES_AS_ARROWS,
    P2_FORCES_AS_CHAINS
} p2_force_style;

typedef enum p2_tint_kind {
    P2_TINT_NONE,
    P2_TINT_SPEED,
    P2_TINT_PRESSURE,
    P2_TINT_KINDS
} p2_tint_kind;

/* Values to draw against time. Curves with one label and unit share a panel. */
typedef struct p2_curve {
    const char *label;
    const p2_series *series[2]; /* of each log; the second may be NULL */
} p2_curve;

typedef struct p2_render_options {
    const char *path; /* "-": standard output */
    p2_medium medium;
    int width, height; /* 0: chosen to suit the view */
    p2_log_view view;

    /* Within the log. A single picture shows the last, and its trails start at the first. */
    int64_t first_frame, last_frame;
    int64_t frame_step; /* of a series with no `fps` */
    double fps;         /* 0: the medium's usual rate */
    double speed;       /* simulated seconds to a second of playing */

    p2_picture_style style;
    p2_flat_style flat_style;
    bool joints, contacts, labels, trails, liquid, loads;
    p2_force_style forces;
    double force_scale; /* the force that is drawn in full, in newtons; 0: chosen to suit the run */
    double trail_seconds; /* 0: from the first frame */
    int64_t strobe;       /* frames between exposures, or 0 */
    p2_liquid_style liquid_style;
    p2_tint_kind tint; /* what colours the particles */
    double tint_scale; /* the value of the brightest; 0: chosen to suit the run */

    bool plots; /* curves take the place of the scene */
    const p2_curve *curves;
    size_t curve_count;

    const struct p2_layer *layers; /* of image arrays */
    size_t layer_count;

    uint64_t max_size;        /* in bytes: a player is thinned to it, and larger arrays refused */
    int64_t first_difference; /* between the two logs, or -1 */

    const atomic_int *stop;          /* may be NULL; once it is not 0, rendering fails */
    void (*progress)(int64_t frame); /* may be NULL */
} p2_render_options;

typedef enum p2_product {
    P2_PRODUCT_STILL,
    P2_PRODUCT_SERIES,
    P2_PRODUCT_FILM,
    P2_PRODUCT_PLOT,
    P2_PRODUCT_PLAYER,
    P2_PRODUCT_ARRAYS
} p2_product;

static inline p2_product p2_product_of(const p2_render_options *options) {
    if (options->plots) {
        return P2_PRODUCT_PLOT;
    }
    if (options->medium >= P2_MEDIUM_NPZ) {
        return P2_PRODUCT_ARRAYS;
    }
    if (options->medium == P2_MEDIUM_PNG || options->medium == P2_MEDIUM_SVG) {
        return p2_path_is_numbered(options->path) ? P2_PRODUCT_SERIES : P2_PRODUCT_STILL;
    }
    return options->medium == P2_MEDIUM_HTML ? P2_PRODUCT_PLAYER : P2_PRODUCT_FILM;
}

/* The logs of one rendering. The second is drawn over the first. */
typedef struct p2_render_logs {
    p2_log_reader *readers[2];
    const char *names[2];
    size_t count;
    bool second_is_table; /* see log/import/overlay.h */
} p2_render_logs;

typedef struct p2_render_summary {
    int64_t pictures; /* or frames of an animation or a player */
    int64_t stride;   /* a player keeps one in this many of the log's samples */
    int width, height;
} p2_render_summary;

/* Reports progress. Returns false, with an error, once asked to stop. */
static inline bool p2_render_proceed(const p2_render_options *options, int64_t frame,
                                     p2_error *error) {
    if (options->progress) {
        options->progress(frame);
    }
    return !options->stop || !*options->stop || p2_fail(error, "interrupted");
}

#endif
