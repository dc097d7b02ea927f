/* One change to a running world, as plain data in world coordinates. A scene's action fills one in,
 * and so may any other caller; sim/commands.h performs it. */
#ifndef P2_SCENE_COMMAND_H
#define P2_SCENE_COMMAND_H

#include "scene/objects.h"

/* One for each action. Those that name no member use only the object's kind and id. */
typedef enum p2_command_type {
    P2_COMMAND_APPLY_FORCE,   /* `push`, on a body or a group */
    P2_COMMAND_APPLY_IMPULSE, /* likewise */
    P2_COMMAND_EXPLODE,       /* `explosion` */
    P2_COMMAND_SET_WORLD,     /* `gravity` */
    /* The object has its whole definition, but in its metadata only what changes. */
    P2_COMMAND_SET_BODY,
    P2_COMMAND_SET_FIXTURE,
    P2_COMMAND_SET_JOINT,
    P2_COMMAND_RESET_MASS,
    P2_COMMAND_SPAWN, /* the object, and a new body gets its id */
    P2_COMMAND_DESTROY,
    P2_COMMAND_STOP, /* `reason`, which may be NULL */
    P2_COMMAND_TYPE_COUNT
} p2_command_type;

typedef struct p2_push {
    p2_point linear;
    double angular;
    bool has_point; /* otherwise at the centre of mass */
    p2_point point;
} p2_push;

typedef struct p2_explosion {
    p2_vec2 position;
    float radius, falloff, impulse_per_length;
} p2_explosion;

typedef struct p2_command {
    p2_command_type type;
    p2_object object;
    p2_push push;
    p2_explosion explosion;
    p2_vec2 gravity;
    struct {
        int32_t gravity[2];
    } remainder; /* see base/remainder.h */
    const char *reason;
} p2_command;

#endif
