/* What the engine adds to base/array.h: growing with zeroed items, and sorting. The macros evaluate
 * their arguments more than once. */
#ifndef P2_RIGID_ARRAYS_H
#define P2_RIGID_ARRAYS_H

#include "base/array.h"

#include <string.h>

/* Appends zeroed items until it has at least `wanted`. False without memory. */
#define p2_array_extend(array, wanted)                                                             \
    ((array)->count >= (size_t)(wanted) ||                                                         \
     (p2_array_reserve(array, wanted) &&                                                           \
      (memset((array)->items + (array)->count, 0,                                                  \
              ((size_t)(wanted) - (array)->count) * sizeof *(array)->items),                       \
       (array)->count = (size_t)(wanted), true)))

enum {
    /* Up to this many items, insertion sort takes a fraction of the time of a call to qsort. */
    P2_LONGEST_INSERTION_SORT = 16
};

/* Use P2_SORT. `spare` has room for one item. Inlined, so that sizes and comparisons are too. */
__attribute__((always_inline)) static inline void
p2_sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *),
              void *spare) {
    if (count > P2_LONGEST_INSERTION_SORT) {
        qsort(items, count, size, compare);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        char *place = (char *)items + i * size;
        memcpy(spare, place, size);
        for (; place > (char *)items && compare(place - size, spare) > 0; place -= size) {
            memcpy(place, place - size, size);
        }
        memcpy(place, spare, size);
    }
}

/* As qsort, for lists that are mostly short. An empty one may be NULL. */
#define P2_SORT(items, count, compare)                                                             \
    p2_sort_items(items, count, sizeof *(items), compare, &(__typeof__(*(items))){0})

#endif
