/* The world as a log tells it at one frame: what readers yield and sinks consume. */
#ifndef P2_LOG_STATE_H
#define P2_LOG_STATE_H

#include "log/frame.h"

typedef struct p2_log_probe {
    int64_t probe; /* its place among the header's names */
    double value;
} p2_log_probe;

typedef P2_SPAN(void) p2_rows;

/* The rows of every table, by name or by p2_table. Each is in order of serial number. */
typedef union p2_log_tables {
    struct {
        P2_SPAN(p2_log_motion) motions;
        P2_SPAN(p2_log_body) bodies;
        P2_SPAN(p2_log_fixture) fixtures;
        P2_SPAN(p2_log_particle) particles;
        P2_SPAN(p2_log_contact) contacts;
        P2_SPAN(p2_log_joint) joints;
        P2_SPAN(p2_log_world) world;
        P2_SPAN(p2_log_probe) probes;
        P2_SPAN(p2_log_link) links;
        P2_SPAN(p2_log_group) groups;
        P2_SPAN(p2_log_removal) removals;
    };
    p2_rows of[P2_TABLE_COUNT];
} p2_log_tables;

/* Valid until its source moves on. No text in it is NULL. */
typedef struct p2_log_state {
    int64_t frame;
    double time;
    uint64_t hash;
    /* Whether this frame has samples. If not, the motions and joints in `all` are an earlier
     * frame's, and it has no particles, world or probes. */
    bool sampled;
    /* All that exists, and this frame's contacts. A body that is neither selected nor static has
     * no motion. */
    p2_log_tables all;
    p2_log_tables changed;  /* since the frame before: what a log stores */
    p2_log_tables replaced; /* the definitions that this frame changed, as they were */
    p2_log_tables departed; /* the definitions that this frame removed */
} p2_log_state;

/* The row with that serial number, or NULL. Definitions are also sought among the departed. */
const void *p2_log_find(const p2_log_state *state, p2_table table, int64_t serial);

static inline const p2_log_body *p2_log_find_body(const p2_log_state *state, int64_t body) {
    return p2_log_find(state, P2_TABLE_PROPERTIES, body);
}

static inline const p2_log_motion *p2_log_find_motion(const p2_log_state *state, int64_t body) {
    return p2_log_find(state, P2_TABLE_BODIES, body);
}

static inline const p2_log_group *p2_log_find_group(const p2_log_state *state, int64_t group) {
    return p2_log_find(state, P2_TABLE_GROUPS, group);
}

#endif
