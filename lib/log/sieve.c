#include "log/sieve.h"

#include "log/p2log/predictor.h"
#include "log/selection.h"

#define ROWS(span) ((p2_rows){(span).items, (span).count})

enum {
    /* Between samples, motions pile up to this many for each body before old ones are dropped. */
    MOTIONS_FOR_A_BODY = 4
};

void p2_sieve_free(p2_sieve *sieve) {
    p2_store_free(&sieve->store);
    for (p2_table table = 0; table < P2_TABLE_COUNT; table++) {
        p2_array_free(&sieve->changes[table]);
    }
    p2_array_free(&sieve->motions);
    p2_array_free(&sieve->scratch);
}

static bool keeps(const p2_sieve *sieve, p2_table table) {
    return p2_log_has_table(sieve->header, table);
}

/* Makes the rows the table's changes, in order of key if it has one. */
static inline bool copy_rows(p2_sieve *sieve, p2_table table, p2_rows rows) {
    const p2_table_spec *spec = &p2_table_specs[table];
    p2_row_array *changes = &sieve->changes[table];
    changes->count = 0;
    if (rows.count == 0 || !keeps(sieve, table)) {
        return true;
    }
    return p2_table_has_key(spec) ? p2_rows_append_sorted(spec, changes, rows, &sieve->scratch)
                                  : p2_rows_append(spec, changes, rows);
}

static inline bool apply(p2_sieve *sieve, p2_table table) {
    return sieve->changes[table].count == 0 ||
           p2_store_change(&sieve->store, table, p2_rows_of(&sieve->changes[table]));
}

/* Every sink then sees the values that a log would give back. */
static void round_changes(p2_sieve *sieve, p2_table table) {
    if (sieve->precision.step > 0) {
        p2_rows_to_codes(&sieve->precision, &p2_table_specs[table], &sieve->changes[table]);
        p2_rows_from_codes(&sieve->precision, &p2_table_specs[table], &sieve->changes[table]);
    }
}

static void drop_unchanged(p2_sieve *sieve, p2_table table) {
    const p2_table_spec *spec = &p2_table_specs[table];
    p2_row_array *changes = &sieve->changes[table];
    size_t kept = 0;
    for (size_t i = 0, guess = 0; i < changes->count; i++) {
        const void *row = p2_row_in(spec, changes, i);
        const void *old =
            p2_rows_find(spec, sieve->store.state.all.of[table], p2_row_key(row), &guess);
        if (!old || !p2_rows_equal(spec, old, row, 0)) {
            p2_row_copy(spec, p2_row_in(spec, changes, kept++), row);
        }
    }
    changes->count = kept;
}

/* ---- Definitions and removals ---- */

static void mark_selected(p2_sieve *sieve) {
    const p2_log_settings *settings = &sieve->header->settings;
    p2_log_body *bodies = (p2_log_body *)sieve->changes[P2_TABLE_PROPERTIES].items;
    for (size_t i = 0; i < sieve->changes[P2_TABLE_PROPERTIES].count; i++) {
        bodies[i].selected =
            p2_patterns_match(settings->body_patterns, settings->body_pattern_count,
                              bodies[i].name ? bodies[i].name : "");
    }
}

static bool remove_absent(p2_sieve *sieve, p2_table table) {
    const p2_table_spec *spec = &p2_table_specs[table];
    p2_rows known = sieve->store.state.all.of[table];
    for (size_t i = 0, guess = 0; i < known.count; i++) {
        p2_log_removal removal = {p2_row_key(p2_row_at(spec, known, i)), table};
        if (!p2_rows_find(spec, p2_rows_of(&sieve->changes[table]), removal.serial, &guess) &&
            !p2_rows_append(&p2_table_specs[P2_TABLE_REMOVALS], &sieve->changes[P2_TABLE_REMOVALS],
                            (p2_rows){&removal, 1})) {
            return false;
        }
    }
    return true;
}

static bool define(p2_sieve *sieve, p2_table table, p2_rows rows, bool whole) {
    const p2_table_spec *spec = &p2_table_specs[table];
    if (!copy_rows(sieve, table, rows) || (whole && !remove_absent(sieve, table))) {
        return false;
    }
    if (table == P2_TABLE_PROPERTIES) {
        mark_selected(sieve);
    }
    drop_unchanged(sieve, table);
    if (!apply(sieve, table)) {
        return false;
    }
    /* The producer's text and vertices may go, so the changes point at the store's copies. */
    for (size_t i = 0, guess = 0; i < sieve->changes[table].count; i++) {
        void *row = p2_row_in(spec, &sieve->changes[table], i);
        p2_row_copy(spec, row,
                    p2_rows_find(spec, sieve->store.state.all.of[table], p2_row_key(row), &guess));
    }
    return true;
}

static int compare_removals(const void *first, const void *second) {
    const p2_log_removal *a = first;
    const p2_log_removal *b = second;
    return a->table != b->table ? (int)a->table - (int)b->table
                                : (a->serial > b->serial) - (a->serial < b->serial);
}

static bool apply_removals(p2_sieve *sieve, p2_rows given) {
    p2_row_array *changes = &sieve->changes[P2_TABLE_REMOVALS];
    if (!p2_rows_append(&p2_table_specs[P2_TABLE_REMOVALS], changes, given)) {
        return false;
    }
    p2_log_removal *removals = (p2_log_removal *)changes->items;
    if (changes->count > 1) {
        qsort(removals, changes->count, sizeof *removals, compare_removals);
    }
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++) {
        if ((kept == 0 || compare_removals(&removals[kept - 1], &removals[i]) != 0) &&
            p2_log_find(&sieve->store.state, removals[i].table, removals[i].serial)) {
            removals[kept++] = removals[i];
        }
    }
    changes->count = kept;
    return apply(sieve, P2_TABLE_REMOVALS);
}

static bool take_definitions(p2_sieve *sieve, const p2_frame *frame, bool whole) {
    size_t count = frame->bodies.count + frame->fixtures.count + frame->links.count +
                   frame->groups.count + frame->removals.count;
    if (count == 0 && !whole) {
        return true;
    }
    sieve->changes[P2_TABLE_REMOVALS].count = 0;
    return define(sieve, P2_TABLE_PROPERTIES, ROWS(frame->bodies), whole) &&
           define(sieve, P2_TABLE_FIXTURES, ROWS(frame->fixtures), whole) &&
           define(sieve, P2_TABLE_LINKS, ROWS(frame->links), whole) &&
           define(sieve, P2_TABLE_GROUPS, ROWS(frame->groups), whole) &&
           apply_removals(sieve, ROWS(frame->removals));
}

/* ---- Motions ---- */

static void swap_motions(p2_sieve *sieve) {
    p2_row_array spare = sieve->changes[P2_TABLE_BODIES];
    sieve->changes[P2_TABLE_BODIES] = sieve->motions;
    sieve->motions = spare;
}

/* Leaves the latest of each body as the table's changes. */
static bool collect_motions(p2_sieve *sieve) {
    bool good = true;
    if (sieve->motions_are_sorted) {
        swap_motions(sieve);
    } else {
        good = copy_rows(sieve, P2_TABLE_BODIES, p2_rows_of(&sieve->motions));
    }
    sieve->motions.count = 0;
    return good;
}

static bool queue_motions(p2_sieve *sieve, p2_rows rows) {
    const p2_table_spec *spec = &p2_table_specs[P2_TABLE_BODIES];
    if (sieve->motions.count > MOTIONS_FOR_A_BODY * sieve->store.state.all.bodies.count) {
        if (!collect_motions(sieve)) {
            return false;
        }
        const p2_log_motion *latest = (const p2_log_motion *)sieve->changes[P2_TABLE_BODIES].items;
        for (size_t i = 0; i < sieve->changes[P2_TABLE_BODIES].count; i++) {
            if (p2_log_find_body(&sieve->store.state, latest[i].body) &&
                !p2_rows_append(spec, &sieve->motions, (p2_rows){&latest[i], 1})) {
                return false;
            }
        }
    }
    sieve->motions_are_sorted = sieve->motions.count == 0;
    if (sieve->motions_are_sorted) { /* the last sample's array is free, and in the cache */
        swap_motions(sieve);
        sieve->motions.count = 0;
    }
    return !keeps(sieve, P2_TABLE_BODIES) ||
           (sieve->motions_are_sorted
                ? p2_rows_append_sorted(spec, &sieve->motions, rows, &sieve->scratch)
                : p2_rows_append(spec, &sieve->motions, rows));
}

static bool same_motion(const p2_log_motion *a, const p2_log_motion *b) {
    return memcmp(a, b, offsetof(p2_log_motion, awake)) == 0 && a->awake == b->awake;
}

static bool is_wanted(const p2_log_tables *all, int64_t serial, size_t *guess) {
    const p2_log_body *body =
        p2_rows_find(&p2_table_specs[P2_TABLE_PROPERTIES], ROWS(all->bodies), serial, guess);
    return body && (body->selected || body->type == P2_BODY_STATIC);
}

/* As drop_unchanged, for the table on which a logged run spends its time. */
static void drop_idle_motions(p2_sieve *sieve) {
    const p2_log_tables *all = &sieve->store.state.all;
    const p2_rows known = ROWS(all->motions);
    const bool selects_all = sieve->header->settings.body_pattern_count == 0;
    p2_log_motion *motions = (p2_log_motion *)sieve->changes[P2_TABLE_BODIES].items;
    size_t count = sieve->changes[P2_TABLE_BODIES].count;
    size_t kept = 0;
    for (size_t i = 0, body_guess = 0, guess = 0; i < count; i++) {
        const p2_log_motion *old = p2_motions_find(known, motions[i].body, &guess);
        if ((old && same_motion(old, &motions[i])) ||
            !((old && selects_all) || is_wanted(all, motions[i].body, &body_guess))) {
            continue;
        }
        if (kept < i) {
            motions[kept] = motions[i];
        }
        kept++;
    }
    sieve->changes[P2_TABLE_BODIES].count = kept;
}

/* ---- Frames ---- */

bool p2_sieve_take_samples(p2_sieve *sieve, const p2_frame *frame) {
    sieve->store.state.hash = frame->hash;
    sieve->has_samples = frame->world != NULL;
    if (!sieve->has_samples) {
        return true;
    }
    p2_row_array *probes = &sieve->changes[P2_TABLE_PROBES];
    size_t probe_count = keeps(sieve, P2_TABLE_PROBES) ? sieve->header->probe_count : 0;
    if (!p2_rows_resize(&p2_table_specs[P2_TABLE_PROBES], probes, probe_count)) {
        return false;
    }
    for (size_t i = 0; i < probe_count; i++) {
        ((p2_log_probe *)probes->items)[i] = (p2_log_probe){(int64_t)i, frame->probes[i]};
    }
    return copy_rows(sieve, P2_TABLE_WORLD, (p2_rows){frame->world, 1}) &&
           copy_rows(sieve, P2_TABLE_JOINTS, ROWS(frame->joints)) &&
           copy_rows(sieve, P2_TABLE_PARTICLES, ROWS(frame->particles));
}

bool p2_sieve_take(p2_sieve *sieve, const p2_frame *frame, bool whole) {
    p2_store_advance(&sieve->store, frame->number, sieve->header->dt, frame->hash, false);
    if (!take_definitions(sieve, frame, whole) ||
        !copy_rows(sieve, P2_TABLE_CONTACTS, ROWS(frame->contacts))) {
        return false;
    }
    round_changes(sieve, P2_TABLE_CONTACTS);
    return apply(sieve, P2_TABLE_CONTACTS) && queue_motions(sieve, ROWS(frame->motions)) &&
           p2_sieve_take_samples(sieve, frame);
}

bool p2_sieve_settle(p2_sieve *sieve, bool wants_samples) {
    sieve->store.state.sampled = wants_samples && sieve->has_samples;
    if (!sieve->store.state.sampled) {
        return true;
    }
    if (!collect_motions(sieve)) {
        return false;
    }
    round_changes(sieve, P2_TABLE_BODIES);
    round_changes(sieve, P2_TABLE_JOINTS);
    round_changes(sieve, P2_TABLE_PARTICLES);
    drop_idle_motions(sieve);
    drop_unchanged(sieve, P2_TABLE_JOINTS);
    return apply(sieve, P2_TABLE_BODIES) && apply(sieve, P2_TABLE_JOINTS) &&
           apply(sieve, P2_TABLE_PARTICLES) && apply(sieve, P2_TABLE_WORLD) &&
           apply(sieve, P2_TABLE_PROBES);
}
