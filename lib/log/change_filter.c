#include "log/change_filter.h"

#include "log/p2log/predictor.h"

enum {
    /* Between samples, motions pile up to this many for each body before old ones are dropped. */
    MOTIONS_FOR_A_BODY = 4
};

void p2_filter_free(p2_change_filter *filter) {
    p2_store_free(&filter->store);
    for (p2_table table = 0; table < P2_MAX_LOG_TABLES; table++) {
        p2_array_free(&filter->changes[table]);
    }
    p2_arena_free(&filter->texts);
    p2_array_free(&filter->motions);
    p2_array_free(&filter->scratch);
    p2_pattern_set_free(&filter->body_patterns);
}

static const p2_log_header *header_of(const p2_change_filter *filter) {
    return filter->store.state.header;
}

/* Makes the rows the table's changes, in order of key if it has one. */
static inline bool copy_rows(p2_change_filter *filter, p2_table table, p2_rows rows) {
    const p2_table_spec *spec = p2_spec_of(header_of(filter), table);
    p2_row_array *changes = &filter->changes[table];
    changes->count = 0;
    if (rows.count == 0 || !p2_log_has_table(header_of(filter), table)) {
        return true;
    }
    return p2_table_has_key(spec) ? p2_rows_append_sorted(spec, changes, rows, &filter->scratch)
                                  : p2_rows_append(spec, changes, rows);
}

static inline bool apply(p2_change_filter *filter, p2_table table) {
    return p2_store_change(&filter->store, table, p2_rows_of(&filter->changes[table]));
}

/* Every sink then sees the values that a log would give back. */
static void round_changes(p2_change_filter *filter, p2_table table) {
    if (filter->precision.step > 0) {
        p2_rows_to_codes(&filter->precision, p2_spec_of(header_of(filter), table),
                         &filter->changes[table]);
        p2_rows_from_codes(&filter->precision, p2_spec_of(header_of(filter), table),
                           &filter->changes[table]);
    }
}

static void drop_unchanged(p2_change_filter *filter, p2_table table) {
    const p2_table_spec *spec = p2_spec_of(header_of(filter), table);
    p2_row_array *changes = &filter->changes[table];
    size_t kept = 0;
    for (size_t i = 0, guess = 0; i < changes->count; i++) {
        const void *row = p2_row_in(spec, changes, i);
        const void *old =
            p2_rows_find(spec, filter->store.state.all.of[table], p2_row_key(row), &guess);
        if (!old || !p2_rows_equal(spec, old, row, 0)) {
            p2_row_copy(spec, p2_row_in(spec, changes, kept++), row);
        }
    }
    changes->count = kept;
}

/* ---- Definitions, removals and events ---- */

static bool mark_selected(p2_change_filter *filter, p2_table table) {
    const p2_log_settings *settings = &header_of(filter)->settings;
    const p2_table_spec *spec = p2_spec_of(header_of(filter), table);
    const p2_column *name = p2_find_column(spec, "name");
    size_t selected = p2_find_column(spec, "selected")->offset;
    p2_pattern_set *patterns = &filter->body_patterns;
    while (patterns->patterns.count < settings->body_pattern_count) {
        if (!p2_pattern_set_add(patterns, settings->body_patterns[patterns->patterns.count])) {
            return false;
        }
    }
    for (size_t i = 0; i < filter->changes[table].count; i++) {
        char *row = p2_row_in(spec, &filter->changes[table], i);
        *(bool *)(row + selected) = settings->body_pattern_count == 0 ||
                                    p2_pattern_set_matches(patterns, p2_cell_text(name, row));
    }
    return true;
}

static bool remove_absent(p2_change_filter *filter, p2_table table) {
    const p2_table_spec *spec = p2_spec_of(header_of(filter), table);
    p2_rows known = filter->store.state.all.of[table];
    for (size_t i = 0, guess = 0; i < known.count; i++) {
        p2_log_removal removal = {p2_row_key(p2_row_at(spec, known, i)), spec->base};
        if (!p2_rows_find(spec, p2_rows_of(&filter->changes[table]), removal.serial, &guess) &&
            !p2_rows_append(&p2_table_specs[P2_TABLE_REMOVALS], &filter->changes[P2_TABLE_REMOVALS],
                            (p2_rows){&removal, 1})) {
            return false;
        }
    }
    return true;
}

/* The producer's text and vertices may go before the sinks have the frame. */
static bool keep_and_apply(p2_change_filter *filter, p2_table table) {
    return p2_rows_keep_in(p2_spec_of(header_of(filter), table), &filter->changes[table], 0,
                           &filter->texts, &(size_t){0}) &&
           apply(filter, table);
}

static bool define(p2_change_filter *filter, p2_table table, p2_rows rows, bool whole) {
    p2_table base = p2_spec_of(header_of(filter), table)->base;
    if (p2_stored_table(header_of(filter), table) != table) {
        return true;
    }
    if (!copy_rows(filter, table, rows) ||
        (whole && p2_table_names_objects(base) && !remove_absent(filter, table))) {
        return false;
    }
    if (base == P2_TABLE_PROPERTIES && !mark_selected(filter, table)) {
        return false;
    }
    round_changes(filter, table);
    drop_unchanged(filter, table);
    return keep_and_apply(filter, table);
}

static int compare_removals(const void *first, const void *second) {
    const p2_log_removal *a = first;
    const p2_log_removal *b = second;
    return a->table != b->table ? (int)a->table - (int)b->table
                                : (a->serial > b->serial) - (a->serial < b->serial);
}

static bool apply_removals(p2_change_filter *filter, p2_rows given) {
    p2_row_array *changes = &filter->changes[P2_TABLE_REMOVALS];
    if (changes->count + given.count == 0) {
        return true;
    }
    if (!p2_rows_append(&p2_table_specs[P2_TABLE_REMOVALS], changes, given)) {
        return false;
    }
    p2_log_removal *removals = (p2_log_removal *)changes->items;
    qsort(removals, changes->count, sizeof *removals, compare_removals);
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++) {
        if ((kept == 0 || compare_removals(&removals[kept - 1], &removals[i]) != 0) &&
            p2_log_find(&filter->store.state, removals[i].table, removals[i].serial)) {
            removals[kept++] = removals[i];
        }
    }
    changes->count = kept;
    return apply(filter, P2_TABLE_REMOVALS);
}

static bool take_events(p2_change_filter *filter, p2_table table, p2_rows rows) {
    if (!copy_rows(filter, table, rows)) {
        return false;
    }
    round_changes(filter, table);
    return keep_and_apply(filter, table);
}

/* ---- Bodies, whose rows come with every frame and wait for a sample ---- */

static void swap_motions(p2_change_filter *filter) {
    p2_row_array spare = filter->changes[filter->body_table];
    filter->changes[filter->body_table] = filter->motions;
    filter->motions = spare;
}

/* Leaves the latest of each body as the table's changes. */
static bool collect_motions(p2_change_filter *filter) {
    bool good = true;
    if (filter->motions_are_sorted) {
        swap_motions(filter);
    } else {
        good = copy_rows(filter, filter->body_table, p2_rows_of(&filter->motions));
    }
    filter->motions.count = 0;
    return good;
}

static bool queue_motions(p2_change_filter *filter, p2_rows rows) {
    const p2_table_spec *spec = p2_spec_of(header_of(filter), filter->body_table);
    if (filter->motions.count > MOTIONS_FOR_A_BODY * filter->store.state.all.properties.count) {
        if (!collect_motions(filter)) {
            return false;
        }
        for (size_t i = 0; i < filter->changes[filter->body_table].count; i++) {
            const void *latest = p2_row_in(spec, &filter->changes[filter->body_table], i);
            if (p2_log_find_properties(&filter->store.state, p2_row_key(latest)) &&
                !p2_rows_append(spec, &filter->motions, (p2_rows){latest, 1})) {
                return false;
            }
        }
    }
    filter->motions_are_sorted = filter->motions.count == 0;
    if (filter->motions_are_sorted) { /* the last sample's array is free, and in the cache */
        swap_motions(filter);
        filter->motions.count = 0;
    }
    return !p2_log_has_table(header_of(filter), filter->body_table) ||
           (filter->motions_are_sorted
                ? p2_rows_append_sorted(spec, &filter->motions, rows, &filter->scratch)
                : p2_rows_append(spec, &filter->motions, rows));
}

static bool same_motion(const p2_log_body *a, const p2_log_body *b) {
    return memcmp(a, b, offsetof(p2_log_body, awake)) == 0 && a->awake == b->awake;
}

static bool is_wanted(const p2_log_tables *all, int64_t serial, size_t *guess) {
    const p2_log_properties *body = p2_rows_find(&p2_table_specs[P2_TABLE_PROPERTIES],
                                                 all->of[P2_TABLE_PROPERTIES], serial, guess);
    return body && (body->selected || body->type == P2_BODY_STATIC);
}

static void drop_unwanted_motions(p2_change_filter *filter) {
    const p2_table_spec *spec = p2_spec_of(header_of(filter), filter->body_table);
    p2_row_array *changes = &filter->changes[filter->body_table];
    size_t kept = 0;
    for (size_t i = 0, guess = 0; i < changes->count; i++) {
        const void *row = p2_row_in(spec, changes, i);
        if (is_wanted(&filter->store.state.all, p2_row_key(row), &guess)) {
            p2_row_copy(spec, p2_row_in(spec, changes, kept++), row);
        }
    }
    changes->count = kept;
}

/* drop_unwanted_motions and drop_unchanged in one pass, for `bodies`, the hottest table. */
static void drop_idle_motions(p2_change_filter *filter) {
    const p2_log_tables *all = &filter->store.state.all;
    const p2_rows known = all->of[filter->body_table];
    const bool selects_all = header_of(filter)->settings.body_pattern_count == 0;
    p2_log_body *motions = (p2_log_body *)filter->changes[filter->body_table].items;
    size_t count = filter->changes[filter->body_table].count;
    size_t kept = 0;
    for (size_t i = 0, body_guess = 0, guess = 0; i < count; i++) {
        const p2_log_body *old = p2_bodies_find(known, motions[i].body, &guess);
        if ((old && same_motion(old, &motions[i])) ||
            !((old && selects_all) || is_wanted(all, motions[i].body, &body_guess))) {
            continue;
        }
        if (kept < i) {
            motions[kept] = motions[i];
        }
        kept++;
    }
    filter->changes[filter->body_table].count = kept;
}

/* ---- Frames ---- */

/* P2_TABLE_BIT of each that has rows. Few do, in any one frame. */
static uint32_t tables_in(const p2_change_filter *filter, const p2_frame *frame) {
    uint32_t tables = 0;
    for (p2_table table = p2_table_count(header_of(filter)); table-- > 0;) {
        tables = 2 * tables + (frame->rows.of[table].count > 0);
    }
    return tables;
}

static bool take_samples(p2_change_filter *filter, const p2_frame *frame, uint32_t tables) {
    filter->store.state.hash = frame->hash;
    filter->has_samples = frame->has_samples;
    filter->sampled_tables = 0;
    for (uint32_t left = frame->has_samples ? tables : 0; left != 0; left &= left - 1) {
        p2_table table = (p2_table)__builtin_ctz(left);
        if (table != filter->body_table &&
            p2_table_is_sampled(p2_spec_of(header_of(filter), table))) {
            filter->sampled_tables |= P2_TABLE_BIT(table);
            if (!copy_rows(filter, table, frame->rows.of[table])) {
                return false;
            }
        }
    }
    return true;
}

bool p2_filter_take_samples(p2_change_filter *filter, const p2_frame *frame) {
    return take_samples(filter, frame, tables_in(filter, frame));
}

bool p2_filter_take(p2_change_filter *filter, const p2_frame *frame, bool whole) {
    const p2_log_header *header = header_of(filter);
    const p2_rows *given = frame->rows.of;
    p2_store_advance(&filter->store, frame->number, frame->hash, false);
    p2_arena_reset(&filter->texts);
    filter->changes[P2_TABLE_REMOVALS].count = 0;
    uint32_t tables = tables_in(filter, frame);
    uint32_t left = whole ? (uint32_t)((UINT64_C(1) << p2_table_count(header)) - 1) : tables;
    bool good = true;
    for (left &= ~P2_TABLE_BIT(P2_TABLE_REMOVALS); good && left != 0; left &= left - 1) {
        p2_table table = (p2_table)__builtin_ctz(left);
        p2_table_kind kind = p2_spec_of(header, table)->kind;
        good = kind == P2_KIND_DEFINITION
                   ? define(filter, table, given[table], whole)
                   : kind != P2_KIND_EVENT || take_events(filter, table, given[table]);
    }
    return good && apply_removals(filter, given[P2_TABLE_REMOVALS]) &&
           queue_motions(filter, given[filter->body_table]) && take_samples(filter, frame, tables);
}

bool p2_filter_complete(p2_change_filter *filter, bool wants_samples) {
    filter->store.state.sampled = wants_samples && filter->has_samples;
    if (!filter->store.state.sampled) {
        return true;
    }
    if (!collect_motions(filter)) {
        return false;
    }
    round_changes(filter, filter->body_table);
    if (filter->body_table == P2_TABLE_BODIES) {
        drop_idle_motions(filter);
    } else {
        drop_unwanted_motions(filter);
        drop_unchanged(filter, filter->body_table);
    }
    bool good = apply(filter, filter->body_table);
    for (uint32_t left = filter->sampled_tables; good && left != 0; left &= left - 1) {
        p2_table table = (p2_table)__builtin_ctz(left);
        round_changes(filter, table);
        if (p2_spec_of(header_of(filter), table)->kind == P2_KIND_TRACKED) {
            drop_unchanged(filter, table);
        }
        good = apply(filter, table);
    }
    return good;
}
