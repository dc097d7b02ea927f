/* The force and the gap between two sides, as a log tells them. Each is a body, a fixture or a
 * pattern, as in a scene. */
#ifndef P2_SRC_RENDER_BETWEEN_H
#define P2_SRC_RENDER_BETWEEN_H

#include "log/series.h"

/* Measures a call of force_x, force_y or gap, which is its subject. The value is NaN while either
 * side matches nothing, or anything that the log does not follow: particles, or bodies that
 * `log.bodies` leaves out. */
p2_series_measure p2_measure_between;

#endif
