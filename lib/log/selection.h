/* Picks the rows and names the columns that the formats for people hold: CSV, JSON Lines and npz.
 * Functions return false when memory runs out. */
#ifndef P2_LOG_SELECTION_H
#define P2_LOG_SELECTION_H

#include "base/arena.h"
#include "log/labels.h"
#include "log/output_options.h"
#include "log/rows.h"

/* No patterns at all match every name. */
bool p2_patterns_match(const char *const *patterns, size_t count, const char *name);

/* Those of the table's own that are shown come first. The probes table has others instead. */
size_t p2_shown_column_count(const p2_table_spec *spec);

/* Zeroed but for its options, it is ready. */
typedef struct p2_selection {
    p2_output_options options;
    bool first; /* the state is the first of its run */
    size_t state_count;
    P2_ARRAY(int64_t) moving; /* the bodies of the bodies table */
    bool moving_is_stale;
    P2_ARRAY(char) rows; /* of any table, so counted in bytes */

    p2_arena arena;
    P2_ARRAY(p2_table_spec) tables; /* copies, since a header lasts only as long as its run */
    const char **probe_names,
        **probe_headings; /* a heading avoids the names of the other columns */
    size_t probe_count;
    P2_ARRAY(size_t) probe_places; /* of each column, among this run's probes; or SIZE_MAX */
} p2_selection;

void p2_selection_free(p2_selection *selection);
bool p2_selection_begin(p2_selection *selection, const p2_log_header *header);
/* The table's place in `tables`, which it has in every run. Fails if an earlier run had other
 * columns under that name. */
bool p2_selection_add_table(p2_selection *selection, const p2_table_spec *spec, size_t *place,
                            p2_error *error);
/* Call for each state, before asking for its rows. */
void p2_selection_advance(p2_selection *selection, const p2_log_state *state);

/* Valid until the next call. The first state gives all of its definitions, and later ones those
 * that changed. The probes table has one row, which is an array of p2_log_probe. */
bool p2_select_rows(p2_selection *selection, const p2_log_state *state, p2_table table,
                    p2_rows *rows);

/* None, unless the log stores them with the columns of these loads. */
static inline p2_rows p2_breaks_as_loads(const p2_log_state *state, p2_table loads) {
    p2_table breaks = p2_stored_table(state->header, P2_TABLE_BREAKS);
    bool alike =
        p2_spec_of(state->header, breaks)->row_size == p2_spec_of(state->header, loads)->row_size;
    return alike ? state->all.of[breaks] : (p2_rows){0};
}

/* The rows that p2_select_rows chooses from, or for a view some of those it makes its own from. */
static inline p2_rows p2_candidate_rows(const p2_selection *selection, const p2_log_state *state,
                                        p2_table table) {
    /* A joint that breaks has a last load, even between samples. */
    if (p2_spec_of(state->header, table)->base == P2_TABLE_LOADS && !state->sampled) {
        return p2_breaks_as_loads(state, table);
    }
    if (table == P2_TABLE_LINK_EVENTS) {
        p2_rows links = (selection->first ? &state->all : &state->changed)->of[P2_TABLE_LINKS];
        return links.count > 0 ? links : state->departed.of[P2_TABLE_LINKS];
    }
    if (table == P2_TABLE_LABELS) {
        const p2_log_tables *defined = selection->first ? &state->all : &state->changed;
        p2_table stored = p2_label_table(state->header);
        return defined
            ->of[stored != P2_NO_TABLE && defined->of[stored].count > 0 ? stored
                                                                        : P2_TABLE_PROPERTIES];
    }
    bool shows_changes =
        p2_spec_of(state->header, table)->kind == P2_KIND_DEFINITION && !selection->first;
    return (shows_changes ? &state->changed : &state->all)->of[table];
}

/* The value for that column of the probes table, or NULL if this run has no such probe. */
static inline const double *p2_selected_probe(const p2_selection *selection, const void *row,
                                              size_t column) {
    size_t place = selection->probe_places.items[column];
    return place == SIZE_MAX ? NULL : &((const p2_log_probe *)row)[place].value;
}

#endif
