#include "log/selection.h"

#include "base/name_table.h"
#include "base/pattern.h"

bool p2_patterns_match(const char *const *patterns, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (p2_pattern_matches(patterns[i], name)) {
            return true;
        }
    }
    return count == 0;
}

bool p2_log_has_table(const p2_log_header *header, p2_table table) {
    return p2_table_specs[table].kind == P2_KIND_DEFINITION ||
           (header->settings.tables & P2_TABLE_BIT(table));
}

size_t p2_shown_column_count(p2_table table) {
    const p2_table_spec *spec = &p2_table_specs[table];
    size_t count = table == P2_TABLE_PROBES ? 0 : spec->column_count;
    while (count > 0 && (spec->columns[count - 1].flags & P2_COLUMN_HIDDEN)) {
        count--;
    }
    return count;
}

void p2_selection_free(p2_selection *selection) {
    p2_array_free(&selection->moving);
    p2_array_free(&selection->rows);
    p2_array_free(&selection->probe_places);
    p2_arena_free(&selection->arena);
}

/* ---- Probes ---- */

static bool name_probes(p2_selection *selection, const char *const *names, size_t count) {
    p2_arena *arena = &selection->arena;
    selection->probe_names = p2_arena_new(arena, const char *, 2 * count + 1);
    if (!selection->probe_names) {
        return false;
    }
    selection->probe_labels = selection->probe_names + count;
    for (size_t i = 0; i < count; i++) {
        bool taken = strcmp(names[i], "frame") == 0 || strcmp(names[i], "time") == 0 ||
                     (selection->options.run && strcmp(names[i], "run") == 0);
        const char *prefix = taken ? "probe." : "";
        const char *label = p2_arena_format(arena, "%s%s", prefix, names[i]);
        if (!label) {
            return false;
        }
        selection->probe_labels[i] = label;
        selection->probe_names[i] = label + strlen(prefix);
    }
    selection->probe_count = count;
    return p2_array_resize(&selection->probe_places, count);
}

static bool place_probes(p2_selection *selection, const p2_log_header *header) {
    p2_name_table places = {0};
    bool good = true;
    for (size_t i = 0; good && i < header->probe_count; i++) {
        good = p2_name_table_set(&places, header->probe_names[i], (int32_t)i);
    }
    for (size_t i = 0; good && i < selection->probe_count; i++) {
        int32_t place = p2_name_table_find(&places, selection->probe_names[i]);
        selection->probe_places.items[i] = place == P2_NO_NAME ? SIZE_MAX : (size_t)place;
    }
    p2_name_table_free(&places);
    return good;
}

bool p2_selection_begin(p2_selection *selection, const p2_log_header *header) {
    const p2_output_options *options = &selection->options;
    selection->state_count = 0;
    return (selection->probe_names ||
            (options->probe_names
                 ? name_probes(selection, options->probe_names, options->probe_count)
                 : name_probes(selection, header->probe_names, header->probe_count))) &&
           place_probes(selection, header);
}

/* ---- Bodies ---- */

static bool is_named(const p2_selection *selection, const char *name) {
    const p2_output_options *options = &selection->options;
    return p2_patterns_match(options->body_patterns, options->body_pattern_count, name);
}

static bool matches(const p2_selection *selection, const p2_log_state *state, int64_t body) {
    return selection->options.body_pattern_count == 0 ||
           (body >= 0 && is_named(selection, p2_log_name(state, P2_TABLE_PROPERTIES, body)));
}

void p2_selection_advance(p2_selection *selection, const p2_log_state *state) {
    selection->first = selection->state_count++ == 0;
    selection->moving_is_stale |=
        selection->first || state->changed.bodies.count + state->changed.removals.count > 0;
}

static bool list_moving(p2_selection *selection, const p2_log_state *state) {
    selection->moving.count = 0;
    for (size_t i = 0; i < state->all.bodies.count; i++) {
        const p2_log_body *body = &state->all.bodies.items[i];
        if (body->selected && (selection->options.with_static || body->type != P2_BODY_STATIC) &&
            is_named(selection, body->name) && !p2_array_push(&selection->moving, body->body)) {
            return false;
        }
    }
    selection->moving_is_stale = false;
    return true;
}

/* Mostly the wanted bodies are one run of rows, with the ground before them. */
static bool narrow_to_run(const p2_selection *selection, p2_rows *rows) {
    const int64_t *wanted = selection->moving.items;
    size_t count = selection->moving.count;
    size_t end = 0;
    const p2_log_motion *run = count > 0 ? p2_motions_find(*rows, wanted[0], &end) : NULL;
    if (!run || rows->count - end < count - 1) {
        return false;
    }
    for (size_t i = 1; i < count; i++) {
        if (run[i].body != wanted[i]) {
            return false;
        }
    }
    *rows = (p2_rows){run, count};
    return true;
}

static bool select_motions(p2_selection *selection, const p2_log_state *state, p2_rows *rows) {
    if (selection->moving_is_stale && !list_moving(selection, state)) {
        return false;
    }
    if (narrow_to_run(selection, rows)) {
        return true;
    }
    if (!p2_array_reserve(&selection->rows, selection->moving.count * sizeof(p2_log_motion))) {
        return false;
    }
    p2_log_motion *chosen = (p2_log_motion *)selection->rows.items;
    const p2_rows known = *rows;
    size_t count = 0;
    for (size_t i = 0, guess = 0; i < selection->moving.count; i++) {
        const p2_log_motion *motion = p2_motions_find(known, selection->moving.items[i], &guess);
        if (motion) {
            chosen[count++] = *motion;
        }
    }
    *rows = (p2_rows){chosen, count};
    return true;
}

/* ---- The other tables ---- */

static bool is_news(const p2_log_state *state, p2_table table, const void *row) {
    const p2_table_spec *spec = &p2_table_specs[table];
    size_t guess = 0;
    const void *old = p2_rows_find(spec, state->replaced.of[table], p2_row_key(row), &guess);
    return !old || !p2_rows_equal(spec, old, row, P2_COLUMN_HIDDEN);
}

static bool is_chosen(const p2_selection *selection, const p2_log_state *state, p2_table table,
                      const void *row) {
    if (table == P2_TABLE_CONTACTS) {
        const p2_log_contact *contact = row;
        return matches(selection, state, contact->body_a) ||
               matches(selection, state, contact->body_b);
    }
    if (table == P2_TABLE_JOINTS) {
        const p2_log_link *link = p2_log_find(state, P2_TABLE_LINKS, p2_row_key(row));
        return link &&
               (matches(selection, state, link->body_a) || matches(selection, state, link->body_b));
    }
    int64_t body =
        table == P2_TABLE_FIXTURES ? ((const p2_log_fixture *)row)->body : p2_row_key(row);
    return matches(selection, state, body) && (selection->first || is_news(state, table, row));
}

static bool filter(p2_selection *selection, const p2_log_state *state, p2_table table,
                   p2_rows *rows) {
    const p2_table_spec *spec = &p2_table_specs[table];
    if (!p2_array_reserve(&selection->rows, rows->count * spec->row_size)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const void *row = p2_row_at(spec, *rows, i);
        if (is_chosen(selection, state, table, row)) {
            p2_row_copy(spec, selection->rows.items + count++ * spec->row_size, row);
        }
    }
    *rows = (p2_rows){selection->rows.items, count};
    return true;
}

bool p2_select_rows(p2_selection *selection, const p2_log_state *state, p2_table table,
                    p2_rows *rows) {
    p2_table_kind kind = p2_table_specs[table].kind;
    *rows = p2_candidate_rows(selection, state, table);
    if (kind == P2_KIND_DEFINITION) {
        return rows->count == 0 || filter(selection, state, table, rows);
    }
    if (kind != P2_KIND_EVENT && !state->sampled) {
        rows->count = 0;
    } else if (table == P2_TABLE_BODIES) {
        return select_motions(selection, state, rows);
    } else if (table == P2_TABLE_PROBES) {
        rows->count = rows->count > 0;
    } else if (kind != P2_KIND_WHOLE && selection->options.body_pattern_count > 0) {
        return filter(selection, state, table, rows);
    }
    return true;
}
