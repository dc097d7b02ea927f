/* What the rigid kernels add to vectors in lanes: rotations, and records as quads. */
#ifndef P2_RIGID_LANE_VECTORS_H
#define P2_RIGID_LANE_VECTORS_H

#include "base/vec2_lanes.h"

#include <stddef.h>

#define P2_ZEROS ((p2_floats){0})

/* The records of `array` at the given indices, and those from `first` on. */
#define P2_GATHER(array, indices) p2_gather(array, sizeof *(array), indices)
#define P2_SCATTER(array, indices, quads) p2_scatter(array, sizeof *(array), indices, quads)
#define P2_LOAD_QUADS(array, first) p2_load_quads((array) + (first), sizeof *(array))
#define P2_STORE_QUADS(array, first, quads)                                                        \
    p2_store_quads((array) + (first), sizeof *(array), quads)
/* Four floats from `field` on, in each of those records. */
#define P2_FIELD_OF(array, field) ((char *)(array) + offsetof(__typeof__(*(array)), field))
#define P2_GATHER_FIELD(array, field, indices)                                                     \
    p2_gather(P2_FIELD_OF(array, field), sizeof *(array), indices)
#define P2_SCATTER_FIELD(array, field, indices, quads)                                             \
    p2_scatter(P2_FIELD_OF(array, field), sizeof *(array), indices, quads)

P2_INLINE p2_vectors p2_first_vectors(p2_quads quads) {
    return (p2_vectors){quads.x, quads.y};
}

P2_INLINE p2_vectors p2_second_vectors(p2_quads quads) {
    return (p2_vectors){quads.z, quads.w};
}

P2_INLINE p2_vectors p2_vectors_negate(p2_vectors v) {
    return (p2_vectors){-v.x, -v.y};
}

P2_INLINE p2_floats p2_lengths(p2_vectors v) {
    return p2_lanes_sqrt(p2_vectors_dot(v, v));
}

P2_INLINE p2_vectors p2_vectors_left(p2_vectors v) {
    return (p2_vectors){-v.y, v.x};
}

/* `rotation` is a cosine and a sine. */
P2_INLINE p2_vectors p2_vectors_rotate(p2_vectors rotation, p2_vectors v) {
    return (p2_vectors){rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

P2_INLINE p2_vectors p2_vectors_select(p2_ints mask, p2_vectors if_set, p2_vectors if_clear) {
    return (p2_vectors){p2_select(mask, if_set.x, if_clear.x),
                        p2_select(mask, if_set.y, if_clear.y)};
}

P2_INLINE p2_vectors p2_vectors_negate_where(p2_ints mask, p2_vectors v) {
    return (p2_vectors){p2_negate_where(mask, v.x), p2_negate_where(mask, v.y)};
}

P2_INLINE p2_ints p2_select_ints(p2_ints mask, p2_ints if_set, p2_ints if_clear) {
    return (p2_ints)p2_select(mask, (p2_floats)if_set, (p2_floats)if_clear);
}

/* Unlike a sum, it does not depend on how values were dealt to lanes. */
P2_INLINE float p2_greatest_lane(p2_floats values) {
    float greatest = values[0];
    for (int lane = 1; lane < P2_LANES; lane++) {
        greatest = p2_max(values[lane], greatest);
    }
    return greatest;
}

/* The records of `base` at indices that are themselves in lanes. */
P2_INLINE p2_quads p2_gather_at(const void *base, size_t stride, p2_ints index) {
    int32_t indices[P2_LANES];
    p2_store_ints(indices, index);
    return p2_gather(base, stride, indices);
}

/* Adding this to a float under 2^22 rounds it, and leaves the integer in the low bits. */
#define P2_ROUNDER 12582912.0F

/* Cosine and sine to within 1e-7, from the Taylor series over a quarter turn. */
P2_INLINE p2_vectors p2_lanes_rotation(p2_floats angle) {
    const float quarter_turn_high = 1.5703125F;
    const float quarter_turn_low = 4.83826794897e-4F;
    const float quarters_in_a_radian = 0.636619772368F;
    p2_floats shifted = angle * quarters_in_a_radian + P2_ROUNDER;
    p2_floats quarters = shifted - P2_ROUNDER;
    p2_ints quadrant = (p2_ints)shifted;
    p2_floats x = angle - quarters * quarter_turn_high - quarters * quarter_turn_low;
    p2_floats x2 = x * x;
    p2_floats x4 = x2 * x2;
    p2_floats sine =
        x + x * x2 * ((x2 * (1.0F / 120) - 1.0F / 6) + x4 * (x2 * (1.0F / 362880) - 1.0F / 5040));
    p2_floats cosine =
        1 + x2 * ((x2 * (1.0F / 24) - 0.5F) + x4 * (x2 * (1.0F / 40320) - 1.0F / 720));
    p2_ints odd = (quadrant & 1) != 0;
    return (p2_vectors){p2_negate_where(((quadrant + 1) & 2) != 0, p2_select(odd, sine, cosine)),
                        p2_negate_where((quadrant & 2) != 0, p2_select(odd, cosine, sine))};
}

/* Values this small are made zero, before they decay into denormals, which are slow. */
P2_INLINE p2_floats p2_flush_tiny(p2_floats value) {
    const float tiny = 1e-18F;
    return p2_keep(~(p2_lanes_abs(value) < tiny), value);
}

#endif
