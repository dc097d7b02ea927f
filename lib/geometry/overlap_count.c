/* Along an axis, the intervals that overlap b are those that begin before its end, less those that
 * end by its beginning. The product over both axes is four signed counts of the corners that lie
 * below and left of a corner of b, and a merge sort makes each, as it counts inversions. */
#include "geometry/overlap_count.h"

#include <stdlib.h>
#include <string.h>

/* Where places are equal, the lower rank comes first. */
typedef struct edge {
    float place;
    int rank;
} edge;

typedef struct corner {
    edge x, y;
    bool is_second;
} corner;

static int compare_edges(edge a, edge b) {
    return a.place != b.place ? (a.place > b.place) - (a.place < b.place) : a.rank - b.rank;
}

static int compare_x(const void *a, const void *b) {
    return compare_edges(((const corner *)a)->x, ((const corner *)b)->x);
}

/* An end comes before a beginning in the same place, since touching does not count. */
static edge edge_of(float low, float high, bool is_end) {
    return (edge){is_end ? high : low, !is_end};
}

static corner *add_corners(corner *end, const p2_box_array *boxes, bool right, bool top,
                           bool is_second) {
    for (size_t i = 0; i < boxes->count; i++) {
        p2_bounds box = boxes->items[i];
        if (box.low.x < box.high.x && box.low.y < box.high.y) {
            *end++ = (corner){edge_of(box.low.x, box.high.x, right),
                              edge_of(box.low.y, box.high.y, top), is_second};
        }
    }
    return end;
}

/* Sorts by y. Returns the pairs in which a corner of the first set came before one of the second,
 * and still does. */
static int64_t merge_sort(corner *corners, size_t count, corner *spare) {
    if (count < 2) {
        return 0;
    }
    size_t half = count / 2;
    int64_t pairs =
        merge_sort(corners, half, spare) + merge_sort(corners + half, count - half, spare);
    int64_t below = 0;
    for (size_t left = 0, right = half, done = 0; done < count; done++) {
        if (right == count ||
            (left < half && compare_edges(corners[left].y, corners[right].y) < 0)) {
            below += !corners[left].is_second;
            spare[done] = corners[left++];
        } else {
            pairs += corners[right].is_second ? below : 0;
            spare[done] = corners[right++];
        }
    }
    memcpy(corners, spare, count * sizeof *corners);
    return pairs;
}

int64_t p2_count_overlaps(const p2_box_array *first, const p2_box_array *second) {
    size_t room = first->count + second->count + 1;
    corner *corners = malloc(2 * room * sizeof *corners);
    if (!corners) {
        return -1;
    }
    int64_t overlaps = 0;
    for (int which = 0; which < 4; which++) {
        bool right = which & 1;
        bool top = which & 2;
        corner *end = add_corners(corners, first, right, top, false);
        size_t count = (size_t)(add_corners(end, second, !right, !top, true) - corners);
        qsort(corners, count, sizeof *corners, compare_x);
        overlaps += (right == top ? 1 : -1) * merge_sort(corners, count, corners + room);
    }
    free(corners);
    return overlaps;
}
