/* The paths that bodies' centres of mass have taken. A zeroed set is empty and valid. A long path
 * is thinned, so memory follows the number of bodies and not the length of the run. */
#ifndef P2_RENDER_TRAILS_H
#define P2_RENDER_TRAILS_H

#include "log/state.h"

typedef struct p2_trail_point {
    p2_vec2 position;
    double time;
} p2_trail_point;

typedef struct p2_trail {
    int64_t body;
    uint32_t color;
    float spacing; /* the least distance between its points */
    P2_ARRAY(p2_trail_point) points;
} p2_trail;

typedef P2_ARRAY(p2_trail) p2_trails;

/* `spacing` is the distance that a body must move to be worth a point. False without memory. */
bool p2_trails_extend(p2_trails *trails, const p2_log_state *state, float spacing);
void p2_trails_free(p2_trails *trails);

#endif
