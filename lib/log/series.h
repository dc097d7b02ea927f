/* Values against time, under the names that a scene's expressions give them: "ball.y",
 * "axle.torque", "water.max_x", "world.kinetic", or a probe's. */
#ifndef P2_LOG_SERIES_H
#define P2_LOG_SERIES_H

#include "base/arena.h"
#include "base/name_table.h"
#include "base/text.h"
#include "log/quantities.h"
#include "log/reader.h"

typedef struct p2_sample {
    double time, value;
} p2_sample;

/* How a table's column got its name, which decides what happens if the run has no such value. */
typedef enum p2_series_origin {
    P2_SERIES_MAPPED, /* by --map: an error */
    P2_SERIES_LISTED, /* by a column of bodies' names: a difference */
    P2_SERIES_GUESSED /* by its heading: only a note */
} p2_series_origin;

/* Works out a value that no column holds, or NaN. False without memory. */
typedef bool p2_series_measure(const void *subject, const p2_log_state *state, double *value);

typedef struct p2_series {
    const char *name;
    const char *unit;    /* NULL until a log has had the value; may be empty */
    const char *table;   /* that a log keeps it in */
    const char *mistake; /* a message about a cell of its column that is neither number nor gap */
    p2_quantity_kind kind;
    p2_series_origin origin;
    p2_series_measure *measure; /* NULL if the name says what to read */
    const void *subject;
    bool wraps;                  /* an angle that may be known only up to whole turns */
    P2_ARRAY(p2_sample) samples; /* in order of time; NaN where a log lacks the value */
} p2_series;

/* Zeroed, it is empty and valid. */
typedef struct p2_series_set {
    P2_ARRAY(p2_series) list;
    p2_name_table places;
    p2_arena arena;
} p2_series_set;

void p2_series_set_free(p2_series_set *set);
/* Both are valid until the next addition. Adding finds the name if it is there already, and gives
 * NULL without memory. */
p2_series *p2_series_add(p2_series_set *set, const char *name);
p2_series *p2_series_find(const p2_series_set *set, const char *name);

/* By linear interpolation. NaN outside its times, and next to a NaN. */
double p2_series_at(const p2_series *series, double time);
/* Whether it has a sample at that time, but for rounding. */
bool p2_series_has_time(const p2_series *series, double time);
/* The mean time between its samples; infinite if it has fewer than two. */
double p2_series_interval(const p2_series *series);

typedef struct p2_series_span {
    double from, until; /* in seconds; the samples just outside are taken too */
    /* May be NULL. Called at each frame; false stops the reading. */
    bool (*proceed)(const void *context, int64_t frame, p2_error *error);
    const void *context;
} p2_series_span;

/* Gives each series of the set a sample at each of the log's. It moves the reader. */
bool p2_series_read_log(p2_series_set *set, p2_log_reader *reader, p2_series_span span,
                        p2_error *error);

/* Adds, without samples, the motions of the bodies that can move in the log's first frame, and its
 * probes. It moves the reader. */
bool p2_series_add_usual(p2_series_set *set, p2_log_reader *reader, p2_error *error);

/* The tables that name owners, in the order in which a name is sought. */
enum {
    P2_OWNER_KIND_COUNT = 4
};
extern const p2_table p2_owner_tables[P2_OWNER_KIND_COUNT];

/* Lists what can be named, for an error message. */
void p2_add_value_names(p2_text *text, const p2_log_header *header);

#endif
