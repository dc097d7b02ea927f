/* Growable arrays. A zeroed array is empty and valid. Growing returns false when memory runs out,
 * and then leaves the array as it was. The macros evaluate `array` more than once. */
#ifndef P2_BASE_ARRAY_H
#define P2_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define P2_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef P2_ARRAY(int32_t) p2_int_array;
typedef P2_ARRAY(float) p2_float_array;
typedef P2_ARRAY(uint8_t) p2_byte_array;

#define P2_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

/* Storage suits any vector that its items hold. Past the old capacity it is not initialised. */
bool p2_array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size);

#define p2_array_reserve(array, wanted)                                                            \
    ((size_t)(wanted) <= (array)->capacity ||                                                      \
     p2_array_grow(&(array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))

#define p2_array_resize(array, wanted)                                                             \
    (p2_array_reserve(array, wanted) && ((array)->count = (wanted), true))

#define p2_array_push(array, ...)                                                                  \
    (p2_array_reserve(array, (array)->count + 1) &&                                                \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/* Points `name` at each item in turn. The array must not change its size meanwhile. */
#define P2_EACH_OF(array, name)                                                                    \
    for (__typeof__((array).items[0]) *name = (array).items,                                       \
                                      *name##_end = (array).count ? name + (array).count : name;   \
         name != name##_end; name++)

#define p2_array_free(array)                                                                       \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

#endif
