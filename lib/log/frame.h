/* What a log holds: a header that says how the run was made, then frames of changes. */
#ifndef P2_LOG_FRAME_H
#define P2_LOG_FRAME_H

#include "log/columns.h"

/* Past any frame, and safe to convert from a double to int64_t. */
#define P2_FRAME_BOUND 1e18
/* A time this close to a frame, in frames, is that frame: sums of steps are inexact. */
#define P2_FRAME_SLACK 1e-6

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
    /* Tables that are not in tables.h, or not with these columns. They are numbered from
     * P2_TABLE_COUNT, and hide a known table of the same name. */
    const p2_table_spec *added_tables;
    size_t added_table_count;
} p2_log_header;

/* The header's tables are numbered below this. */
static inline p2_table p2_table_count(const p2_log_header *header) {
    return (p2_table)(P2_TABLE_COUNT + header->added_table_count);
}

static inline const p2_table_spec *p2_spec_of(const p2_log_header *header, p2_table table) {
    assert(table < p2_table_count(header));
    return table < P2_TABLE_COUNT ? &p2_table_specs[table]
                                  : &header->added_tables[table - P2_TABLE_COUNT];
}

/* Whether the settings ask for it. An added table is kept unless they leave out its base. */
static inline bool p2_log_keeps(const p2_log_header *header, p2_table table) {
    p2_table base = p2_spec_of(header, table)->base;
    return base == P2_NO_TABLE || (header->settings.tables & P2_TABLE_BIT(base));
}

/* Definitions are stored whatever the settings say, since the other tables refer to them. */
static inline bool p2_log_has_table(const p2_log_header *header, p2_table table) {
    return p2_log_keeps(header, table) || (P2_VIEWS & P2_TABLE_BIT(table)) ||
           (p2_spec_of(header, table)->base < P2_FORMAT_1_TABLE_COUNT &&
            p2_spec_of(header, table)->kind == P2_KIND_DEFINITION);
}

/* Finds a table that users may name, kept or not. The header may be NULL, for the known tables
 * alone. The error lists the names. */
bool p2_find_table(const p2_log_header *header, const char *name, p2_table *table, p2_error *error);
/* Likewise, but P2_NO_TABLE unless the log keeps it. */
p2_table p2_find_kept_table(const p2_log_header *header, const char *name);
/* The table that holds the log's own rows of a known one: itself, or one that hides it. */
p2_table p2_stored_table(const p2_log_header *header, p2_table table);
/* Whether users may name it, and no other table hides it. */
bool p2_table_is_shown(const p2_log_header *header, p2_table table);

/* What a producer hands over. Rows come in any order, and one that changes nothing is dropped, so
 * giving too much costs only time. Definitions apply first and removals last.
 *
 * Definitions and bodies are those that changed since the frame before, or in the first frame all
 * that exist. Other tracked tables need only what changed since the last sample. */
typedef struct p2_frame {
    int64_t number;
    uint64_t hash;
    bool has_samples; /* if not, sampled tables other than `bodies` are not read */
    p2_log_tables rows;
} p2_frame;

#endif
