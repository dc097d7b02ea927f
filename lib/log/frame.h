/* What a log holds: a header that says how the run was made, then frames of changes.
 *
 * Bodies, fixtures, joints, groups and particles are known by serial numbers, which are not
 * negative and never used again. Text is UTF-8; NULL stands for empty text. A colour is 0xRRGGBBAA,
 * and for a body, fixture or background 0 means that none was given. */
#ifndef P2_LOG_FRAME_H
#define P2_LOG_FRAME_H

#include "geometry/shape.h"
#include "model/joint.h"

enum {
    P2_LOG_FORMAT_VERSION = 1
};

typedef enum p2_table {
    P2_TABLE_BODIES,
    P2_TABLE_PROPERTIES,
    P2_TABLE_FIXTURES,
    P2_TABLE_PARTICLES,
    P2_TABLE_CONTACTS,
    P2_TABLE_JOINTS,
    P2_TABLE_WORLD,
    P2_TABLE_PROBES,
    /* The rest serve the tables above and the renderer, and users do not name them. */
    P2_TABLE_LINKS,
    P2_TABLE_GROUPS,
    P2_TABLE_REMOVALS,
    P2_TABLE_COUNT,
    P2_PUBLIC_TABLE_COUNT = P2_TABLE_LINKS
} p2_table;

#define P2_TABLE_BIT(table) (1U << (unsigned)(table))
#define P2_ALL_TABLES (P2_TABLE_BIT(P2_PUBLIC_TABLE_COUNT) - 1)

const char *p2_table_name(p2_table table);
/* Finds a table that users may name. The error lists them. */
bool p2_table_from_name(const char *name, p2_table *table, p2_error *error);

/* ---- The header ---- */

/* A file of the scene. The first is the scene itself, under its base name; an included file's path
 * is relative to the scene's folder. */
typedef struct p2_log_source {
    const char *path;
    const char *bytes;
    size_t size;
} p2_log_source;

/* An option of phys2d-run that affects the log, by its long name without dashes: {"seed", "7"},
 * {"set", "speed=20"}. */
typedef struct p2_log_option {
    const char *name, *value;
} p2_log_option;

/* A scene's `log` section. */
typedef struct p2_log_settings {
    int64_t every;    /* at least 1 */
    uint32_t tables;  /* P2_TABLE_BIT of each that is kept */
    double precision; /* 0: exact bits */
    const char *const *body_patterns;
    size_t body_pattern_count; /* 0: every body */
} p2_log_settings;

/* A scene's `view` section. */
typedef struct p2_log_view {
    bool has_region, y_down;
    p2_bounds region;
    const char *follow;
    uint32_t background;
} p2_log_view;

typedef struct p2_log_header {
    uint32_t physics_revision;
    double dt;
    const char *name; /* the scene's `name` */
    const p2_log_source *sources;
    size_t source_count;
    const p2_log_option *options;
    size_t option_count;
    const char *const *probe_names;
    size_t probe_count;
    p2_log_settings settings;
    p2_log_view view;
} p2_log_header;

/* ---- Rows that define things: given when one appears or may have changed ---- */

typedef struct p2_log_body {
    int64_t body;
    const char *name;
    const char *user_data; /* JSON */
    p2_body_type type;
    float mass, inertia;
    p2_vec2 local_center;
    uint32_t color;
    bool active;
    bool selected; /* by `log.bodies`; the recorder sets it */
} p2_log_body;

typedef struct p2_log_fixture {
    int64_t fixture, body;
    const char *name;      /* within its body */
    const char *user_data; /* JSON */
    p2_shape shape;
    float density, friction, restitution;
    uint32_t color;
    bool sensor;
} p2_log_fixture;

/* What a joint is and where it is attached. */
typedef struct p2_log_link {
    int64_t joint, body_a, body_b; /* body a may be P2_NONE, the world */
    const char *name;
    const char *user_data; /* JSON */
    p2_joint_type type;
    p2_vec2 local_anchor_a, local_anchor_b;
    p2_vec2 local_axis;
    p2_vec2 ground_a, ground_b; /* in the world: a pulley's, and a mouse's target as ground a */
} p2_log_link;

typedef struct p2_log_group {
    int64_t group;
    const char *name;
    int32_t system;
    float radius; /* of its particles */
    uint32_t flags;
} p2_log_group;

/* Something was destroyed. A body's fixtures and joints each need their own removal. */
typedef struct p2_log_removal {
    int64_t serial;
    p2_table table; /* P2_TABLE_PROPERTIES (a body), _FIXTURES, _LINKS (a joint) or _GROUPS */
} p2_log_removal;

/* ---- Rows of events: kept at every frame ---- */

typedef enum p2_log_event {
    P2_LOG_BEGIN,
    P2_LOG_END,
    P2_LOG_ENTER,
    P2_LOG_LEAVE
} p2_log_event;

/* It may name what was removed in the same frame, but not earlier. */
typedef struct p2_log_contact {
    int64_t body_a, body_b, fixture_a, fixture_b;
    p2_log_event event;
    p2_vec2 point, normal;
    float speed, impulse;
} p2_log_contact;

/* ---- Rows of samples: kept at every `log.every`-th frame, the first and the last ---- */

typedef p2_body_motion p2_log_motion;

typedef struct p2_log_joint {
    int64_t joint;
    float position, speed;
    p2_vec2 force;
    float torque;
} p2_log_joint;

typedef struct p2_log_particle {
    int64_t particle; /* unique across systems */
    p2_vec2 position, velocity;
    int32_t group;
    uint32_t color;
} p2_log_particle;

typedef struct p2_log_world {
    double kinetic, potential, px, py, angular_momentum;
    int64_t bodies, awake, contacts, particles;
} p2_log_world;

#define P2_SPAN(type)                                                                              \
    struct {                                                                                       \
        const type *items;                                                                         \
        size_t count;                                                                              \
    }

/* What a producer hands over. Rows come in any order, and one that changes nothing is dropped, so
 * giving too much costs only time. Definitions apply first and removals last. */
typedef struct p2_frame {
    int64_t number;
    uint64_t hash;

    /* What is new or changed since the frame before; in the first frame, all that exists. */
    P2_SPAN(p2_log_body) bodies;
    P2_SPAN(p2_log_fixture) fixtures;
    P2_SPAN(p2_log_link) links;
    P2_SPAN(p2_log_group) groups;
    P2_SPAN(p2_log_removal) removals;
    P2_SPAN(p2_log_motion) motions; /* static bodies too */
    P2_SPAN(p2_log_contact) contacts;

    /* Whole each time, but for joints that have not changed since the last sample. Without `world`,
     * all four are left out: see p2_recorder_samples. */
    const p2_log_world *world;
    const double *probes; /* one for each of the header's names */
    P2_SPAN(p2_log_joint) joints;
    P2_SPAN(p2_log_particle) particles;
} p2_frame;

#endif
