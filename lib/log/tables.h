/* The tables that this release knows, and the row of each. table_columns.c describes their columns.
 *
 * Bodies, fixtures, joints, groups and particles are known by serial numbers, which are not
 * negative and never used again. A row with a key starts with it. Text is UTF-8; NULL stands for
 * empty text. A colour is 0xRRGGBBAA, and 0 means that none was given. */
#ifndef P2_LOG_TABLES_H
#define P2_LOG_TABLES_H

#include "geometry/shape.h"
#include "model/joint.h"

/* Each entry is X(ENUMERATOR, name, type of row, p2_table_kind). */
// clang-format off

/* Kept unless `log.tables` leaves them out. Format 1 fixes this list and the next. */
#define P2_LIST_USUAL_TABLES(X) \
    X(BODIES, bodies, p2_log_body, TRACKED) \
    X(PROPERTIES, properties, p2_log_properties, DEFINITION) \
    X(FIXTURES, fixtures, p2_log_fixture, DEFINITION) \
    X(PARTICLES, particles, p2_log_particle, SAMPLED) \
    X(CONTACTS, contacts, p2_log_contact, EVENT) \
    X(JOINTS, joints, p2_log_joint, TRACKED) \
    X(WORLD, world, p2_log_world, SAMPLED) \
    X(PROBES, probes, p2_log_probe, SAMPLED)

/* Always stored, since the others refer to them. */
#define P2_LIST_INNER_TABLES(X) \
    X(LINKS, links, p2_log_link, DEFINITION) \
    X(GROUPS, groups, p2_log_group, DEFINITION) \
    X(REMOVALS, removals, p2_log_removal, EVENT)

/* Kept on request, which makes the log one of format 2. */
#define P2_LIST_OPTIONAL_TABLES(X) \
    X(FORCES, forces, p2_log_force, SAMPLED) \
    X(LOADS, loads, p2_log_load, SAMPLED) \
    X(BREAKS, breaks, p2_log_load, EVENT) \
    X(BUDGET, budget, p2_log_budget, SAMPLED) \
    X(STRESS, stress, p2_log_stress, SAMPLED) \
    X(DOUBTS, doubts, p2_log_doubt, EVENT)

/* Never stored: see quantities.h. */
#define P2_LIST_DERIVED_TABLES(X) \
    X(BODY_READOUTS, body_readouts, p2_body_readout, SAMPLED) \
    X(JOINT_READOUTS, joint_readouts, p2_joint_readout, SAMPLED) \
    X(GROUP_READOUTS, group_readouts, p2_group_readout, SAMPLED) \
    X(LINK_EVENTS, link_events, p2_link_event, EVENT) \
    X(LABELS, labels, p2_label_event, EVENT)

#define P2_LIST_TABLES(X) \
    P2_LIST_USUAL_TABLES(X) P2_LIST_INNER_TABLES(X) P2_LIST_OPTIONAL_TABLES(X) \
    P2_LIST_DERIVED_TABLES(X)

#define P2_TABLE_ENUMERATOR(id, name, row, kind) P2_TABLE_##id,
#define P2_TABLE_MEMBER(id, name, row, kind) P2_SPAN(row) name;
#define P2_OR_TABLE_BIT(id, name, row, kind) | P2_TABLE_BIT(P2_TABLE_##id) // NOLINT

/* From P2_TABLE_COUNT on come those that only a log's header describes. */
typedef enum p2_table {
    P2_LIST_TABLES(P2_TABLE_ENUMERATOR)
    P2_TABLE_COUNT,
    P2_FORMAT_1_TABLE_COUNT = P2_TABLE_REMOVALS + 1,
    P2_MAX_LOG_TABLES = 32,
    P2_NO_TABLE = P2_MAX_LOG_TABLES
} p2_table;
// clang-format on

#define P2_TABLE_BIT(table) (1U << (unsigned)(table))
#define P2_USUAL_TABLES (0 P2_LIST_USUAL_TABLES(P2_OR_TABLE_BIT))
#define P2_OPTIONAL_TABLES (0 P2_LIST_OPTIONAL_TABLES(P2_OR_TABLE_BIT))
/* Derived tables that users can ask of every log. */
#define P2_VIEWS (P2_TABLE_BIT(P2_TABLE_LINK_EVENTS) | P2_TABLE_BIT(P2_TABLE_LABELS))
/* Those that users can name. */
#define P2_PUBLIC_TABLES (P2_USUAL_TABLES | P2_OPTIONAL_TABLES | P2_VIEWS)

/* ---- Rows that define things: given when one appears or may have changed ---- */

typedef struct p2_log_properties {
    int64_t body;
    const char *name;
    const char *user_data; /* JSON */
    p2_body_type type;
    float mass, inertia;
    p2_vec2 local_center;
    uint32_t color;
    bool active;
    bool selected; /* by `log.bodies`; the recorder sets it */
} p2_log_properties;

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

/* The signs that a run is wrong. */
#define P2_LIST_DOUBTS(X)                                                                          \
    X(ENERGY, energy)                                                                              \
    X(JOINT, joint)                                                                                \
    X(OVERLAP, overlap) X(TUNNEL, tunnel) X(PARTICLES, particles) X(TOLERANCE, tolerance)
#define P2_DOUBT_ENUMERATOR(id, name) P2_DOUBT_##id,
#define P2_DOUBT_NAME(id, name) #name,

typedef enum p2_doubt {
    P2_LIST_DOUBTS(P2_DOUBT_ENUMERATOR) P2_DOUBT_COUNT
} p2_doubt;

extern const char *const p2_doubt_names[P2_DOUBT_COUNT];

typedef struct p2_log_doubt {
    _Alignas(8) int64_t body; /* or P2_NONE */
    const char *message;
    p2_doubt kind;
} p2_log_doubt;

/* ---- Rows of samples: kept at every `log.every`-th frame, the first and the last ---- */

typedef p2_body_motion p2_log_body; /* static bodies have one too */

enum {
    P2_MOTION_COLUMNS = 6 /* x, y, angle, vx, vy and omega, which follow the key of `bodies` */
};

typedef struct p2_log_joint {
    int64_t joint;
    float position, speed;
    p2_vec2 force;
    float torque;
} p2_log_joint;

/* A contact point. The forces are on b: along the normal, and along that turned left. */
typedef struct p2_log_force {
    _Alignas(8) int64_t body_a;
    int64_t body_b, fixture_a, fixture_b;
    p2_vec2 point, normal;
    float normal_force, tangent_force, gap;
    int32_t source; /* no column: its place among the world's forces, as a run makes the row */
} p2_log_force;

typedef struct p2_log_load {
    int64_t joint;
    float force, torque; /* magnitudes */
    float drive, stop, spring, gap;
} p2_log_load;

typedef struct p2_log_stress {
    int64_t particle;
    float pressure, shear;
} p2_log_stress;

typedef struct p2_log_budget {
    double kinetic, potential, elastic, work, lost;
    float overlap, joint_gap;
} p2_log_budget;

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

typedef struct p2_log_probe {
    int64_t probe; /* its place among the header's names */
    double value;
} p2_log_probe;

/* ---- Derived rows ---- */

typedef struct p2_body_readout {
    int64_t body;
    p2_vec2 center; /* of mass, in the world */
    double speed;
} p2_body_readout;

typedef struct p2_joint_readout {
    int64_t joint;
    double force, torque; /* magnitudes */
} p2_joint_readout;

typedef struct p2_group_readout {
    int64_t group, count;
    double x, y, vx, vy; /* means */
    p2_bounds bounds;    /* of the centres */
} p2_group_readout;

typedef enum p2_link_change {
    P2_LINK_MADE,
    P2_LINK_CHANGED,
    P2_LINK_REMOVED
} p2_link_change;

/* What users see as the `links` table. */
typedef struct p2_link_event {
    int64_t joint, body_a, body_b;
    p2_link_change event;
    p2_joint_type type;
    p2_vec2 local_anchor_a, local_anchor_b;
} p2_link_event;

typedef struct p2_label_event {
    _Alignas(8) int64_t body;
    double value;
    const char *label;
} p2_label_event;

#define P2_SPAN(type)                                                                              \
    struct {                                                                                       \
        const type *items;                                                                         \
        size_t count;                                                                              \
    }

typedef P2_SPAN(void) p2_rows;

/* Rows of every table, by name or by p2_table. */
typedef union p2_log_tables {
    p2_rows of[P2_MAX_LOG_TABLES];
    struct {
        P2_LIST_TABLES(P2_TABLE_MEMBER)
    };
} p2_log_tables;

#endif
