/* Lists of integers as sets. */
#ifndef P2_SIM_DISTINCT_H
#define P2_SIM_DISTINCT_H

#include "base/array.h"

void p2_sort_numbers(int32_t *numbers, size_t count);
/* Sorts the list, and leaves each number in it once. */
void p2_keep_distinct(p2_int_array *numbers);

#endif
