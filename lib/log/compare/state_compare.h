/* Compares the rows of two states of the same time, and notes what differs. */
#ifndef P2_LOG_COMPARE_STATE_COMPARE_H
#define P2_LOG_COMPARE_STATE_COMPARE_H

#include "base/array.h"
#include "base/text.h"
#include "log/compare/findings.h"
#include "log/compare/renumbering.h"

typedef struct p2_listed_row {
    const p2_table_spec *spec;
    const void *row;
} p2_listed_row;

typedef P2_ARRAY(p2_listed_row) p2_row_list;

/* Set the first part; the rest starts zeroed. */
typedef struct p2_state_comparer {
    uint32_t tables;                      /* P2_TABLE_BIT of each of A's that is compared */
    p2_table tables_b[P2_MAX_LOG_TABLES]; /* and its number in B */
    p2_tolerance tolerance;
    bool by_time;    /* states may be blends, and are not consecutive */
    double rounding; /* how far different settings of `log.precision` can move equal values apart */

    p2_findings findings;
    p2_renumbering renumbering;
    const p2_log_state *a, *b; /* with A's serial numbers */
    bool started;
    bool in_step; /* the last samples were equal, and neither run has had one since */
    p2_growth_point errors;
    p2_row_list rows_a, rows_b;
    p2_text scratch;
} p2_state_comparer;

void p2_state_comparer_free(p2_state_comparer *comparer);

/* Whether the tolerance leaves anything in that table to compare. */
bool p2_table_is_bounded(const p2_tolerance *tolerance, const p2_table_spec *spec);

/* While all is equal it looks only at what changed. False means no memory. */
bool p2_compare_states(p2_state_comparer *comparer, const p2_log_state *a, const p2_log_state *b);

#endif
