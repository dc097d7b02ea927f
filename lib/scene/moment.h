/* When an event or an expectation is evaluated, and for which bodies. */
#ifndef P2_SCENE_MOMENT_H
#define P2_SCENE_MOMENT_H

#include <stdint.h>

typedef enum p2_role {
    P2_ROLE_EACH,
    P2_ROLE_FIRST,
    P2_ROLE_SECOND,
    P2_ROLE_COUNT
} p2_role;

/* A body that a trigger matched. If the id has another serial number by now, the body is gone. */
typedef struct p2_matched_body {
    int32_t id; /* may be P2_NONE, for one that is gone already */
    int64_t serial;
} p2_matched_body;

typedef struct p2_moment {
    int64_t frame;
    p2_matched_body bodies[P2_ROLE_COUNT]; /* only the roles that the trigger gives are read */
} p2_moment;

#endif
