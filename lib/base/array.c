#include "base/array.h"

#include <assert.h>
#include <string.h>

enum {
    CACHE_LINE = 64,
    LEAST_CAPACITY = 8,
    LEAST_ALIGNED_BYTES = 1024,
    /* Below this size, copying costs more than the room that doubling wastes. */
    DOUBLING_BYTES = 1 << 18,
    /* From this size on, an allocator is likely to give an array pages of its own. */
    MAPPED_BYTES = 1 << 20
};

/* A small world has hundreds of short arrays, and malloc is ten times as fast as posix_memalign.
 * But items of a vector's size may need its alignment, and so may bytes, which hold anything. */
static void *allocate(size_t count, size_t item_size) {
    void *items = NULL;
    if (count * item_size < LEAST_ALIGNED_BYTES && item_size > 1 &&
        item_size % (CACHE_LINE / 2) != 0) {
        return malloc(count * item_size);
    }
    return posix_memalign(&items, CACHE_LINE, count * item_size) == 0 ? items : NULL;
}

/* realloc moves whole pages without reading them, so that the array is never held twice, and room
 * that was never used still takes no memory. It does not promise the alignment, hence `fresh`. */
static void *move_large(void *old, void *fresh, size_t old_size, size_t size) {
    void *moved = realloc(old, size);
    if (!moved || (uintptr_t)moved % CACHE_LINE == 0) {
        free(fresh);
        return moved;
    }
    memcpy(fresh, moved, old_size);
    free(moved);
    return fresh;
}

bool p2_array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size) {
    assert(item_size > 0);
    size_t step = *capacity * item_size < DOUBLING_BYTES ? *capacity : *capacity / 2;
    size_t grown = *capacity + step + LEAST_CAPACITY;
    if (grown < wanted) {
        grown = wanted;
    }
    void *fresh = grown > SIZE_MAX / 2 / item_size ? NULL : allocate(grown, item_size);
    void *old = NULL;
    memcpy(&old, items_address, sizeof old);
    size_t old_size = *capacity * item_size;
    if (fresh && old_size >= MAPPED_BYTES) {
        fresh = move_large(old, fresh, old_size, grown * item_size);
    } else if (fresh && old) {
        memcpy(fresh, old, old_size);
        free(old);
    }
    if (!fresh) {
        return false;
    }
    memcpy(items_address, &fresh, sizeof fresh);
    *capacity = grown;
    return true;
}
