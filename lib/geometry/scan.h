/* Shamos and Hoey's sweep line. It passes over a closed outline from left to right, stops at each
 * vertex, and keeps the edges that it cuts in order. It takes n log n time whatever the outline,
 * and notices on the way if the outline touches itself. Edge i runs from vertex i to the next. */
#ifndef P2_GEOMETRY_SCAN_H
#define P2_GEOMETRY_SCAN_H

#include "base/vec2.h"

#include <stdint.h>

enum {
    P2_NO_EDGE = -1
};

typedef struct p2_scan {
    const p2_vec2 *points;
    int32_t count;
    struct p2_scan_visit *visits;
    struct p2_scan_node *nodes;
    int32_t visited, root;
    bool tangled;   /* the outline touches or crosses itself, */
    p2_vec2 tangle; /* here */
} p2_scan;

typedef struct p2_scan_stop {
    int32_t vertex, previous; /* also the numbers of the edges that leave it and reach it */
    bool previous_seen, next_seen;
    int32_t edge_below; /* the nearest, or P2_NO_EDGE */
} p2_scan_stop;

/* False without memory. Either way, the scan must be freed. */
bool p2_scan_begin(p2_scan *scan, const p2_vec2 *points, int32_t count);
/* False after the last vertex, or once the scan is tangled. */
bool p2_scan_next(p2_scan *scan, p2_scan_stop *stop);
void p2_scan_free(p2_scan *scan);

#endif
