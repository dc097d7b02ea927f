/* Counts the overlapping pairs of two sets of boxes in n log n, however many the pairs are. */
#ifndef P2_GEOMETRY_OVERLAP_COUNT_H
#define P2_GEOMETRY_OVERLAP_COUNT_H

#include "base/array.h"
#include "base/vec2.h"

#include <stdint.h>

typedef P2_ARRAY(p2_bounds) p2_box_array;

/* Boxes that only touch do not overlap, and one with no area overlaps nothing. Returns -1 without
 * memory. */
int64_t p2_count_overlaps(const p2_box_array *first, const p2_box_array *second);

#endif
