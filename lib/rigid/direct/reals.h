/* The numbers that the direct solver is written over. Compiled for a SIMD level, each is a vector
 * with one lane for each island of a pack (pack.h); otherwise it is a plain double. A lane gets the
 * bits that the double would.
 *
 * `+ - * /` and comparisons are the compiler's own, and mix with plain numbers. A comparison gives
 * a mask, and masks combine by `&` and `|`. p2_fmin and p2_fmax compare and select, so unlike C's
 * they give their second argument where either is NaN. */
#ifndef P2_RIGID_DIRECT_REALS_H
#define P2_RIGID_DIRECT_REALS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(P2_LANES_AVX512) || defined(P2_LANES_AVX2) || defined(P2_LANES_SSE2) ||                \
    defined(P2_LANES_NEON)

#include "base/lanes.h"

#define P2_WIDTH (P2_LANES / 2)
#define P2_WIDTH_NAME P2_LANES_NAME

typedef double p2_real __attribute__((vector_size(8 * P2_WIDTH)));
typedef int64_t p2_whole __attribute__((vector_size(8 * P2_WIDTH)));
typedef p2_whole p2_mask;

#define P2_REAL(value) ((value) - (p2_real){0})
#define P2_WHOLE(value) ((value) + (p2_whole){0})

P2_INLINE p2_whole p2_pick_bits(p2_mask mask, p2_whole if_set, p2_whole if_clear) {
    return (mask & if_set) | (~mask & if_clear);
}

#define p2_pick_whole(mask, a, b) p2_pick_bits(mask, P2_WHOLE(a), P2_WHOLE(b))
#define p2_pick(mask, a, b) (p2_real) p2_pick_bits(mask, (p2_whole)P2_REAL(a), (p2_whole)P2_REAL(b))
#define p2_not(mask) (~(mask))
#define p2_some(mask) p2_any((p2_ints)(mask))
#define P2_SET(acting, target, value)                                                              \
    ((target) = (__typeof__(target))p2_pick_bits(                                                  \
         acting, (p2_whole)((value) - (__typeof__(target)){0}), (p2_whole)(target)))

/* The operation of that name on x86, or else the expression. */
#if defined(P2_LANES_AVX512)
#define P2_ON_X86(name, otherwise, ...) _mm512_##name##_pd(__VA_ARGS__)
#elif defined(P2_LANES_AVX2)
#define P2_ON_X86(name, otherwise, ...) _mm256_##name##_pd(__VA_ARGS__)
#elif defined(P2_LANES_SSE2)
#define P2_ON_X86(name, otherwise, ...) _mm_##name##_pd(__VA_ARGS__)
#else
#define P2_ON_X86(name, otherwise, ...) (otherwise)
#endif

P2_INLINE p2_real p2_min_of_reals(p2_real a, p2_real b) {
    return P2_ON_X86(min, p2_pick(a < b, a, b), a, b);
}

P2_INLINE p2_real p2_max_of_reals(p2_real a, p2_real b) {
    return P2_ON_X86(max, p2_pick(a > b, a, b), a, b);
}

#define p2_fmin(a, b) p2_min_of_reals(P2_REAL(a), P2_REAL(b))
#define p2_fmax(a, b) p2_max_of_reals(P2_REAL(a), P2_REAL(b))

P2_INLINE p2_real p2_sqrt(p2_real value) {
    return P2_ON_X86(sqrt, (p2_real)vsqrtq_f64((float64x2_t)value), value);
}

P2_INLINE p2_real p2_fabs(p2_real value) {
    return (p2_real)((p2_whole)value & INT64_MAX);
}

/* Bit i is set where lane i is. */
P2_INLINE unsigned p2_lanes_in(p2_mask mask) {
    unsigned bits = 0;
    for (int lane = 0; lane < P2_WIDTH; lane++) {
        bits |= (unsigned)mask[lane] & 1U << lane;
    }
    return bits;
}

#else

#define P2_WIDTH 1
#define P2_WIDTH_NAME(name) name

typedef double p2_real;
typedef int64_t p2_whole;
typedef int64_t p2_mask;

#define P2_REAL(value) ((double)(value))

#define p2_pick(mask, a, b) ((mask) ? (a) : (b))
#define p2_pick_whole p2_pick
#define p2_not(mask) (!(mask))
#define p2_some(mask) ((mask) != 0)
/* Assigns in the lanes that are acting. Code that uses it runs only while some lane is. */
#define P2_SET(acting, target, value) ((void)(acting), (target) = (value))

static inline double p2_fmin(double a, double b) {
    return a < b ? a : b;
}

static inline double p2_fmax(double a, double b) {
    return a > b ? a : b;
}

#define p2_sqrt sqrt
#define p2_fabs fabs
#define p2_lanes_in(mask) ((unsigned)p2_some(mask))

#endif

/* A mask that is set. */
enum {
    P2_EVERY_LANE = -1
};

#define p2_fclamp(value, low, high) p2_fmin(p2_fmax(value, low), high)
#define p2_isinf(value) (p2_fabs(value) == (double)INFINITY)

/* To the nearest whole number, for sizes below 2^51. */
static inline p2_real p2_nearest(p2_real value) {
    const double rounder = 0x1.8p52;
    return (value + rounder) - rounder;
}

static inline p2_real p2_ceiling(p2_real value) {
    p2_real nearest = p2_nearest(value);
    return p2_pick(nearest < value, nearest + 1, nearest);
}

static inline p2_real p2_floor(p2_real value) {
    return -p2_ceiling(-value);
}

/* The solver's functions exist once for each width. */
#define p2_account_impulses P2_WIDTH_NAME(p2_account_impulses)
#define p2_assembly_advance P2_WIDTH_NAME(p2_assembly_advance)
#define p2_assembly_arrive P2_WIDTH_NAME(p2_assembly_arrive)
#define p2_assembly_look_ahead P2_WIDTH_NAME(p2_assembly_look_ahead)
#define p2_assembly_measure_speeds P2_WIDTH_NAME(p2_assembly_measure_speeds)
#define p2_assembly_predict P2_WIDTH_NAME(p2_assembly_predict)
#define p2_cholesky_factorise P2_WIDTH_NAME(p2_cholesky_factorise)
#define p2_cholesky_solve P2_WIDTH_NAME(p2_cholesky_solve)
#define p2_close_rows P2_WIDTH_NAME(p2_close_rows)
#define p2_find_direction P2_WIDTH_NAME(p2_find_direction)
#define p2_find_misfits P2_WIDTH_NAME(p2_find_misfits)
#define p2_judge_move P2_WIDTH_NAME(p2_judge_move)
#define p2_longest_move P2_WIDTH_NAME(p2_longest_move)
#define p2_open_rows P2_WIDTH_NAME(p2_open_rows)
#define p2_renew_rows P2_WIDTH_NAME(p2_renew_rows)
#define p2_solve_active_set P2_WIDTH_NAME(p2_solve_active_set)
#define p2_solve_velocities P2_WIDTH_NAME(p2_solve_velocities)

#endif
