#include "rigid/keys.h"

void p2_sort_keys(p2_key_array *array) {
    P2_SORT(array->items, array->count, p2_compare_keys);
}
