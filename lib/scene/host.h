/* What events, probes and expectations need of a running simulation. The scene evaluates; the host
 * looks things up, measures and changes them. Ids are the host's own, one range for each kind, and
 * only live ones are passed. What is passed lives until the call returns. A function with an error
 * returns false to end the run, and the scene adds the frame and the place to its message. */
#ifndef P2_SCENE_HOST_H
#define P2_SCENE_HOST_H

#include "geometry/ray_kernels.h"
#include "log/quantities.h"
#include "scene/command.h"

/* What a ray or overlap probe looks at. With a body, its coordinates are in that body's frame. */
typedef struct p2_probe_filter {
    uint64_t mask;
    int32_t body, group; /* or P2_NONE */
} p2_probe_filter;

typedef enum p2_query_type {
    P2_QUERY_TOUCHING, /* whether `pair` does; what does not exist touches nothing */
    P2_QUERY_FORCE_X,  /* of the first of `pair` on the second; these three also take groups */
    P2_QUERY_FORCE_Y,
    P2_QUERY_GAP,
    P2_QUERY_RAY,     /* the distance along `ray` to the first hit, or its length */
    P2_QUERY_OVERLAP, /* the number of bodies or particles in `shape` */
    /* Whether `body` would be at least `gap` from every other, whatever their filters and sensors
     * too. One that has an id keeps its fixtures, and is tried at the pose in its definition. */
    P2_QUERY_CLEARANCE
} p2_query_type;

typedef struct p2_query {
    p2_query_type type;
    p2_reference pair[2]; /* each a body, a fixture or a pattern */
    p2_point ray[2];
    p2_shape shape;
    p2_probe_filter filter;
    const p2_object *body;
    float gap;
} p2_query;

/* Rays that share a filter, which has no group. */
typedef struct p2_fan {
    p2_probe_filter filter;
    size_t count;
    p2_point ends[P2_MOST_RAYS][2];
    p2_rays rounded;
    double lengths[P2_MOST_RAYS]; /* of the rounded ones */
} p2_fan;

/* Counters that the host keeps. While the first stays, so do the ids of names. While the second
 * does, so do touches, gaps and the lengths of rays. */
typedef struct p2_host_versions {
    const uint64_t *names, *state;
} p2_host_versions;

#define P2_NO_VERSION UINT64_MAX

typedef struct p2_host {
    /* The id of what has this name, or P2_NONE. Never given a pattern. */
    int32_t (*find)(void *self, p2_object_kind kind, const p2_reference *name);
    /* Appends the ids that a pattern matches, in order of creation. Fixtures are matched as
     * `body.fixture`. False without memory. */
    bool (*match)(void *self, p2_object_kind kind, const p2_reference *pattern, p2_int_array *ids);
    /* The serial number, or -1 if the id is not in use: this alone may be given a dead id. */
    int64_t (*serial)(void *self, p2_object_kind kind, int32_t id);

    /* The id is P2_NONE for a quantity of the world. */
    double (*read)(void *self, p2_quantity quantity, int32_t id);
    /* Fills in the definition of the body, fixture or joint that has the object's kind and id, but
     * not its metadata or a body's fixtures. Vertices last until the next call to the host. */
    void (*get)(void *self, p2_object *object);
    /* False without memory. */
    bool (*query)(void *self, const p2_query *query, double *answer);
    bool (*perform)(void *self, p2_command *command, p2_error *error);

    /* Only a host that runs needs these. The first answers P2_QUERY_RAY for each of the rays. */
    bool (*cast_fan)(void *self, const p2_fan *fan, double *distances);
    p2_host_versions (*versions)(void *self);
} p2_host;

#endif
