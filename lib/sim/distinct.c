#include "sim/distinct.h"

static int compare_numbers(const void *first, const void *second) {
    int32_t a = *(const int32_t *)first;
    int32_t b = *(const int32_t *)second;
    return (a > b) - (a < b);
}

void p2_sort_numbers(int32_t *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
}

void p2_keep_distinct(p2_int_array *numbers) {
    if (numbers->count < 2) {
        return;
    }
    p2_sort_numbers(numbers->items, numbers->count);
    size_t kept = 1;
    for (size_t i = 1; i < numbers->count; i++) {
        if (numbers->items[i] != numbers->items[kept - 1]) {
            numbers->items[kept++] = numbers->items[i];
        }
    }
    numbers->count = kept;
}
