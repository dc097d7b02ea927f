#include "render/spans.h"

#include "geometry/interval.h"

void p2_spans_free(p2_spans *spans) {
    p2_array_free(&spans->list);
    p2_array_free(&spans->crossings);
}

/* Of `count` pixels, how many have their centres below the coordinate; none for NaN. */
static int centers_below(double coordinate, int count) {
    if (!(coordinate > 0 && coordinate < count)) {
        return coordinate > 0 ? count : 0;
    }
    int pixel = (int)coordinate;
    return pixel + (pixel + 0.5 < coordinate);
}

static int centers_up_to(double coordinate, int count) {
    int below = centers_below(coordinate, count);
    return below + (below < count && below + 0.5 == coordinate);
}

static void add_span(p2_spans *spans, int row, int start, int end) {
    p2_pixel_span span = {(uint16_t)row, (uint16_t)start, (uint16_t)(end - start)};
    spans->failed |= start < end && !p2_array_push(&spans->list, span);
}

/* From the upper end, so that an edge gives the same bits in both directions. */
static double crossing(p2_offset a, p2_offset b, double y) {
    p2_offset top = a.y < b.y ? a : b;
    p2_offset bottom = a.y < b.y ? b : a;
    return top.x + (y - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
}

static void include_chord(p2_interval *range, p2_offset center, double radius, double y) {
    double square = radius * radius - (y - center.y) * (y - center.y);
    if (square >= 0) {
        p2_interval_include(range, center.x - sqrt(square));
        p2_interval_include(range, center.x + sqrt(square));
    }
}

static void include_side(p2_interval *range, p2_offset a, p2_offset b, double y) {
    if ((a.y <= y) != (b.y <= y)) {
        p2_interval_include(range, crossing(a, b, y));
    }
}

void p2_spans_add_capsule(p2_spans *spans, p2_offset a, p2_offset b, double radius) {
    p2_interval heights = P2_EMPTY_INTERVAL;
    p2_interval_include(&heights, a.y);
    p2_interval_include(&heights, b.y);
    bool is_disc = a.x == b.x && a.y == b.y;
    p2_offset normal = is_disc ? (p2_offset){0, 0} : p2_offset_normal(p2_offset_add(b, -1, a));
    int end = centers_up_to(heights.high + radius, spans->height);
    for (int row = centers_below(heights.low - radius, spans->height); row < end; row++) {
        double y = row + 0.5;
        p2_interval range = P2_EMPTY_INTERVAL;
        include_chord(&range, a, radius, y);
        if (!is_disc) {
            include_chord(&range, b, radius, y);
            include_side(&range, p2_offset_add(a, radius, normal), p2_offset_add(b, radius, normal),
                         y);
            include_side(&range, p2_offset_add(a, -radius, normal),
                         p2_offset_add(b, -radius, normal), y);
        }
        add_span(spans, row, centers_below(range.low, spans->width),
                 centers_up_to(range.high, spans->width));
    }
}

/* Where the outline crosses that height, from left to right. Returns how many. */
static size_t find_crossings(const p2_offset *corners, size_t count, double y, double *crossings) {
    size_t found = 0;
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        if ((corners[before].y <= y) != (corners[i].y <= y)) {
            double x = crossing(corners[before], corners[i], y);
            size_t place = found++;
            for (; place > 0 && crossings[place - 1] > x; place--) {
                crossings[place] = crossings[place - 1];
            }
            crossings[place] = x;
        }
    }
    return found;
}

void p2_spans_add_polygon(p2_spans *spans, const p2_offset *corners, size_t count) {
    if (!p2_array_reserve(&spans->crossings, count)) {
        spans->failed = true;
        return;
    }
    p2_interval heights = P2_EMPTY_INTERVAL;
    for (size_t i = 0; i < count; i++) {
        p2_interval_include(&heights, corners[i].y);
    }
    double *crossings = spans->crossings.items;
    int end = centers_below(heights.high, spans->height);
    for (int row = centers_below(heights.low, spans->height); row < end; row++) {
        size_t found = find_crossings(corners, count, row + 0.5, crossings);
        for (size_t i = 0; i + 1 < found; i += 2) {
            add_span(spans, row, centers_below(crossings[i], spans->width),
                     centers_below(crossings[i + 1], spans->width));
        }
    }
}
