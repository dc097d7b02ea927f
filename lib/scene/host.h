/* What events, probes and expectations need of a running simulation. The scene evaluates; the host
 * looks things up, measures and changes them. Ids are the host's own, one range for each kind, and
 * only live ones are passed. What is passed lives until the call returns. A function with an error
 * returns false to end the run, and the scene adds the frame and the place to its message. */
#ifndef P2_SCENE_HOST_H
#define P2_SCENE_HOST_H

#include "scene/objects.h"

typedef enum p2_property {
    /* Of a body; the first four also of a group, and `speed` also of a joint. */
    P2_PROPERTY_X,
    P2_PROPERTY_Y,
    P2_PROPERTY_VX,
    P2_PROPERTY_VY,
    P2_PROPERTY_CX,
    P2_PROPERTY_CY,
    P2_PROPERTY_ANGLE,
    P2_PROPERTY_OMEGA,
    P2_PROPERTY_MASS,
    P2_PROPERTY_INERTIA,
    P2_PROPERTY_AWAKE,
    P2_PROPERTY_ACTIVE,
    P2_PROPERTY_SPEED,
    /* Of a joint. */
    P2_PROPERTY_POSITION,
    P2_PROPERTY_FORCE,
    P2_PROPERTY_TORQUE,
    /* Of a group. */
    P2_PROPERTY_COUNT,
    P2_PROPERTY_MIN_X,
    P2_PROPERTY_MAX_X,
    P2_PROPERTY_MIN_Y,
    P2_PROPERTY_MAX_Y,
    /* Of the world. */
    P2_PROPERTY_KINETIC,
    P2_PROPERTY_POTENTIAL,
    P2_PROPERTY_PX,
    P2_PROPERTY_PY,
    P2_PROPERTY_ANGULAR_MOMENTUM
} p2_property;

/* `apply_force` or `apply_impulse`, in world coordinates. */
typedef struct p2_push {
    bool is_impulse;
    p2_object_kind kind; /* a body or a group */
    int32_t id;
    p2_vec2 linear;
    float angular;
    bool has_point; /* otherwise at the centre of mass */
    p2_vec2 point;
} p2_push;

typedef struct p2_explosion {
    p2_vec2 position;
    float radius, falloff, impulse_per_length;
} p2_explosion;

/* What a ray or overlap probe looks at. With a body, its coordinates are in that body's frame. */
typedef struct p2_probe_filter {
    uint64_t mask;
    int32_t body, group; /* or P2_NONE */
} p2_probe_filter;

/* In the `set` functions, the label has only what the action gives: a NULL name, and `user_data`
 * and a colour if those change. */
typedef struct p2_host {
    /* The id of what has this name, or P2_NONE. Never given a pattern. */
    int32_t (*find)(void *self, p2_object_kind kind, const p2_reference *name);
    /* Appends the ids that a pattern matches, in order of creation. Fixtures are matched as
     * `body.fixture`. False without memory. */
    bool (*match)(void *self, p2_object_kind kind, const p2_reference *pattern, p2_int_array *ids);
    /* The serial number, or -1 if the id is not in use: this alone may be given a dead id. */
    int64_t (*serial)(void *self, p2_object_kind kind, int32_t id);

    double (*read)(void *self, p2_object_kind kind, int32_t id, p2_property property);
    double (*read_world)(void *self, p2_property property);
    /* Each is a body, a fixture or a pattern. What does not exist touches nothing. */
    bool (*touching)(void *self, const p2_reference *a, const p2_reference *b);
    double (*cast_ray)(void *self, p2_vec2 from, p2_vec2 to, const p2_probe_filter *filter);
    bool (*count_overlaps)(void *self, const p2_shape *shape, const p2_probe_filter *filter,
                           double *count, p2_error *error);

    p2_body_def (*get_body)(void *self, int32_t id);
    /* The shape's vertices need only last until the next call to the host. */
    void (*get_fixture)(void *self, int32_t id, p2_shape *shape, p2_material *material,
                        int32_t *body);
    p2_joint_def (*get_joint)(void *self, int32_t id);

    /* For `avoid_overlap`: whether the body, where it is placed, would be at least `gap` from every
     * other, whatever their filters and sensors too. */
    bool (*is_clear)(void *self, const p2_scene_body *body, float gap, bool *clear,
                     p2_error *error);
    /* The same for a body that exists, were it moved to the position and angle in `def`. */
    bool (*is_clear_at)(void *self, int32_t id, const p2_body_def *def, float gap, bool *clear,
                        p2_error *error);
    /* These refuse a name in use, and an object past the limit. */
    bool (*add_body)(void *self, const p2_scene_body *body, int32_t *id, p2_error *error);
    bool (*add_fixture)(void *self, int32_t body, const p2_scene_fixture *fixture, p2_error *error);
    bool (*add_joint)(void *self, const p2_scene_joint *joint, p2_error *error);
    bool (*add_group)(void *self, const p2_scene_group *group, p2_error *error);

    /* `def` is the present one with the action's keys; `awake` is true unless the action sets it.
     * `reset_mass` comes here too, with nothing left in `mass_data`. */
    bool (*set_body)(void *self, int32_t id, const p2_body_def *def, const p2_label *label,
                     p2_error *error);
    /* `body` is its own or the one that it moves to. The fixture's label may hold a new name. */
    bool (*set_fixture)(void *self, int32_t id, int32_t body, const p2_scene_fixture *fixture,
                        p2_error *error);
    bool (*set_joint)(void *self, int32_t id, const p2_scene_joint *joint, p2_error *error);
    bool (*destroy)(void *self, p2_object_kind kind, int32_t id, p2_error *error);
    bool (*push)(void *self, const p2_push *push, p2_error *error);
    bool (*explode)(void *self, const p2_explosion *explosion, p2_error *error);
    void (*set_gravity)(void *self, p2_vec2 gravity);
    /* The reason is "" if none is given. The event's later actions are not run. */
    bool (*stop)(void *self, const char *reason, p2_error *error);
} p2_host;

#endif
