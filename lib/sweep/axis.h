/* One side of a sweep's grid: a param and the values that it takes. */
#ifndef P2_SWEEP_AXIS_H
#define P2_SWEEP_AXIS_H

#include "base/arena.h"
#include "base/text.h"

typedef struct p2_axis {
    const char *name;
    int64_t count;
    bool is_range;
    const char **items; /* expressions: the values of a list, or the two ends of a range */
} p2_axis;

/* Reads NAME=a,b,c or NAME=low:high:count. The axis lives in the arena. */
bool p2_axis_parse(p2_axis *axis, const char *text, p2_arena *arena, p2_error *error);
/* Appends that value, as an expression. */
void p2_axis_add_value(const p2_axis *axis, int64_t index, p2_text *text);

#endif
