/* Binary search in sorted arrays. It is inline so that the comparison costs no call. */
#ifndef P2_BASE_SEARCH_H
#define P2_BASE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

typedef bool p2_is_before(const void *item, const void *key);

/* The place of the first item that is not before the key, or `count` if all are. */
static inline size_t p2_lower_bound(const void *items, size_t count, size_t item_size,
                                    const void *key, p2_is_before *is_before) {
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (is_before((const char *)items + middle * item_size, key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The same for all of a P2_ARRAY. */
#define p2_array_lower_bound(array, key, is_before)                                                \
    p2_lower_bound((array)->items, (array)->count, sizeof *(array)->items, key, is_before)

#endif
