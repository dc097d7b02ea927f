/* A double as a float and its remainder: how many doubles lie between the two. Definitions hold
 * floats, which is all that most solvers read. For the precise solver their remainders are kept
 * too, and give back every bit. For the others they are 0. */
#ifndef P2_BASE_REMAINDER_H
#define P2_BASE_REMAINDER_H

#include "base/vec2.h"

#include <stdint.h>
#include <string.h>

typedef struct p2_point {
    double x, y;
} p2_point;

static inline p2_vec2 p2_round_point(p2_point point) {
    return (p2_vec2){(float)point.x, (float)point.y};
}

static inline p2_point p2_widen_point(p2_vec2 point) {
    return (p2_point){point.x, point.y};
}

/* 0 for a value that rounds to no normal float. */
static inline int32_t p2_remainder_of(double value) {
    const double both[] = {value, (float)value};
    int64_t bits[2];
    memcpy(bits, both, sizeof bits);
    return isnormal((float)value) ? (int32_t)(bits[0] - bits[1]) : 0;
}

static inline double p2_unround(float rounded, int32_t remainder) {
    double value = rounded;
    if (remainder != 0 && isnormal(rounded)) {
        int64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        bits += remainder;
        memcpy(&value, &bits, sizeof bits);
    }
    return value;
}

static inline p2_point p2_unround_point(p2_vec2 rounded, const int32_t remainder[2]) {
    return (p2_point){p2_unround(rounded.x, remainder[0]), p2_unround(rounded.y, remainder[1])};
}

static inline void p2_split_real(float *rounded, int32_t remainder[1], double value, bool exactly) {
    *rounded = (float)value;
    remainder[0] = exactly ? p2_remainder_of(value) : 0;
}

static inline void p2_split_point(p2_vec2 *rounded, int32_t remainder[2], p2_point value,
                                  bool exactly) {
    p2_split_real(&rounded->x, &remainder[0], value.x, exactly);
    p2_split_real(&rounded->y, &remainder[1], value.y, exactly);
}

/* These read and write a float or a p2_vec2 of a record (record.h) as a double or a p2_point. */
#define P2_EXACT(record, member) p2_unround((record).member, (record).remainder.member[0])
#define P2_EXACT_POINT(record, member) p2_unround_point((record).member, (record).remainder.member)
#define P2_SET_REAL(record, member, value, exactly)                                                \
    p2_split_real(&(record).member, (record).remainder.member, value, exactly)
#define P2_SET_POINT(record, member, value, exactly)                                               \
    p2_split_point(&(record).member, (record).remainder.member, value, exactly)

#endif
