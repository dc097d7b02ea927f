/* What a scene makes, as plain checked data: at its start, and from `spawn` while it runs. Names
 * are whole (`car.wheel`), shapes are normalised, and `user_data` is compact JSON or NULL. */
#ifndef P2_SCENE_OBJECTS_H
#define P2_SCENE_OBJECTS_H

#include "model/joint.h"
#include "model/particles.h"
#include "scene/diagnostics.h"
#include "scene/limits.h"

typedef struct p2_scene_color {
    bool given;
    uint32_t rgba; /* 0xRRGGBBAA */
} p2_scene_color;

/* What a scene says of an object besides its physics.
 *
 * An instance's initial objects all have names. While it runs, one that the scene leaves unnamed
 * has NULL, and the host calls it bodyN, fixtureN, jointN or groupN. */
typedef struct p2_metadata {
    const char *name;
    const char *user_data;
    p2_scene_color color;
    p2_place place;
    bool named; /* by the scene, rather than by number */
} p2_metadata;

typedef struct p2_scene_fixture {
    p2_metadata metadata; /* its name is local to its body */
    p2_shape shape;
    p2_material material;
} p2_scene_fixture;

/* One of a body's `labels`. */
typedef struct p2_label_value {
    size_t index; /* for p2_scene_label_name */
    double value;
} p2_label_value;

typedef struct p2_scene_body {
    p2_metadata metadata;
    p2_body_def def;
    p2_scene_fixture *fixtures; /* always named */
    size_t fixture_count;
    p2_label_value *labels; /* in a change, only those that are set */
    size_t label_count;
} p2_scene_body;

/* The bodies and joints in `def` are the host's ids. In an instance's initial joints they are
 * indices into its lists, and a gear comes after its two joints. A gear's bodies are the bodies b
 * of those. */
typedef struct p2_scene_joint {
    p2_metadata metadata;
    p2_joint_def def;
} p2_scene_joint;

typedef struct p2_scene_group {
    p2_metadata metadata;
    int32_t system; /* an index */
    bool is_emitter;
    p2_emitter_def def; /* a plain group uses only `def.group` */
} p2_scene_group;

typedef struct p2_scene_system {
    p2_place place;
    p2_system_def def;
    p2_drain_def *drains;
    size_t drain_count;
} p2_scene_system;

typedef enum p2_object_kind {
    P2_OBJECT_BODY,
    P2_OBJECT_FIXTURE,
    P2_OBJECT_JOINT,
    P2_OBJECT_GROUP,
    P2_OBJECT_KIND_COUNT
} p2_object_kind;

/* Also the stem of the names of those that a scene leaves unnamed. */
static inline const char *p2_object_kind_name(p2_object_kind kind) {
    static const char *const names[P2_OBJECT_KIND_COUNT] = {"body", "fixture", "joint", "group"};
    return names[kind];
}

/* An object of any kind, by its id in the host. */
typedef struct p2_object {
    p2_object_kind kind;
    int32_t id;
    int32_t owner; /* a fixture's body */
    union {
        p2_scene_body body;
        p2_scene_fixture fixture;
        p2_scene_joint joint;
        p2_scene_group group;
    };
} p2_object;

/* A name or a pattern, with its prefab's prefix resolved. */
typedef struct p2_reference {
    /* A name is plain. A pattern keeps its escapes, for base/pattern.h. */
    const char *text;
    bool is_pattern;
    /* Below the instance's `symbol_count`, and the same for the same text, so that a host can keep
     * what it found in an array. P2_NONE for a text that was put together while running. */
    int32_t symbol;
    /* P2_NONE, unless the reference goes through `each`, `first` or `second` and that body lives.
     * It is then that body if `text` is NULL, or else its fixtures of that name or pattern. */
    int32_t body;
} p2_reference;

#endif
