/* A range of numbers, with both its ends. */
#ifndef P2_GEOMETRY_INTERVAL_H
#define P2_GEOMETRY_INTERVAL_H

#include <math.h>

typedef struct p2_interval {
    double low, high;
} p2_interval;

#define P2_EMPTY_INTERVAL ((p2_interval){INFINITY, -INFINITY})

/* NaN changes nothing. */
static inline void p2_interval_include(p2_interval *range, double value) {
    range->low = value < range->low ? value : range->low;
    range->high = value > range->high ? value : range->high;
}

#endif
