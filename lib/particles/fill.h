/* The points at which a group's particles start, in the group's frame. */
#ifndef P2_PARTICLES_FILL_H
#define P2_PARTICLES_FILL_H

#include "particles/state.h"

/* Replaces `points` with the definition's own, or those that fill or stroke its shape. Fails before
 * it takes their memory if there would be more than `limit`. */
bool p2_fill_group(const p2_group_def *def, double stride, size_t limit, p2_point_array *points,
                   p2_error *error);

/* Always returns false. */
bool p2_fail_particle_limit(p2_error *error, double count, size_t limit);

#endif
