/* What a comparison of two runs has found, in memory that does not grow with their length. */
#ifndef P2_LOG_COMPARE_FINDINGS_H
#define P2_LOG_COMPARE_FINDINGS_H

#include "log/compare/column_errors.h"

enum {
    P2_FINDING_TEXT_SIZE = 96,
    P2_SHORTLIST_LENGTH = 6,
    P2_MOST_GROWTH_POINTS = 66 /* one for each power of two, and both ends */
};

/* One cell that differs. Long text is cut. */
typedef struct p2_finding {
    int64_t frame, key;
    double time;
    char name[P2_FINDING_TEXT_SIZE]; /* of the object; empty for the world */
    const char *field;
    char a[P2_FINDING_TEXT_SIZE], b[P2_FINDING_TEXT_SIZE];
    bool numeric;
    double error; /* infinite unless both are finite numbers */
} p2_finding;

/* The largest errors, largest first. */
typedef struct p2_shortlist {
    p2_finding items[P2_SHORTLIST_LENGTH];
    size_t count;
} p2_shortlist;

/* Whether a finding with that error could get on the list. */
bool p2_shortlist_admits(const p2_shortlist *list, double error);
/* With `one_each`, the list keeps only the worst finding of each key. */
void p2_shortlist_add(p2_shortlist *list, const p2_finding *finding, bool one_each);

typedef struct p2_table_findings {
    uint64_t count, first_count; /* of cells: in all, and in the first frame that has any */
    int64_t first_frame;
    double first_time;
    p2_shortlist first;
} p2_table_findings;

/* The largest errors of any coordinate of any body or particle, at one frame. */
typedef struct p2_growth_point {
    int64_t frame;
    double position, velocity, time;
} p2_growth_point;

typedef struct p2_findings {
    uint64_t count; /* of cells */
    p2_table_findings tables[P2_MAX_LOG_TABLES];
    p2_shortlist worst_bodies, worst_particles;
    /* At distances from the first that double, and at the latest frame. */
    p2_growth_point growth[P2_MOST_GROWTH_POINTS];
    size_t growth_count;
    p2_column_errors columns; /* only of tables, or when judged by their root mean square */
    double close_until, maybe_close_until, greatest_distance; /* see p2_verdict */
    bool has_diverged;
    uint64_t unmatched_events; /* that a tolerance passed over */
} p2_findings;

/* Call for each frame at which both runs have samples. */
void p2_findings_add_growth(p2_findings *findings, p2_growth_point point);

#endif
