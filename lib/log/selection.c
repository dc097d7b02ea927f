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

size_t p2_shown_column_count(const p2_table_spec *spec) {
    size_t count = spec->base == P2_TABLE_PROBES ? 0 : spec->column_count;
    while (count > 0 && (spec->columns[count - 1].flags & P2_COLUMN_HIDDEN)) {
        count--;
    }
    return count;
}

void p2_selection_free(p2_selection *selection) {
    p2_array_free(&selection->tables);
    p2_array_free(&selection->moving);
    p2_array_free(&selection->rows);
    p2_array_free(&selection->probe_places);
    p2_arena_free(&selection->arena);
}

static const char *copy_text(p2_arena *arena, const char *text, bool *good) {
    text = p2_arena_string(arena, text, strlen(text));
    *good &= text != NULL;
    return text;
}

/* Copies only what a heading needs. */
static bool copy_spec(p2_arena *arena, p2_table_spec *spec) {
    p2_column *columns = p2_arena_copy(arena, spec->columns, spec->column_count, sizeof *columns);
    bool good = columns != NULL;
    for (size_t i = 0; good && i < spec->column_count; i++) {
        columns[i] = (p2_column){copy_text(arena, columns[i].name, &good), .size = columns[i].size,
                                 .type = columns[i].type, .flags = columns[i].flags};
    }
    spec->columns = columns;
    spec->name = copy_text(arena, spec->name, &good);
    return good;
}

static bool same_heading(const p2_table_spec *a, const p2_table_spec *b) {
    bool same = a->timed == b->timed && a->base == b->base &&
                p2_shown_column_count(a) == p2_shown_column_count(b);
    for (size_t i = 0; same && i < p2_shown_column_count(a); i++) {
        same = strcmp(a->columns[i].name, b->columns[i].name) == 0 &&
               a->columns[i].type == b->columns[i].type && a->columns[i].size == b->columns[i].size;
    }
    return same;
}

bool p2_selection_add_table(p2_selection *selection, const p2_table_spec *spec, size_t *place,
                            p2_error *error) {
    for (*place = 0; *place < selection->tables.count; ++*place) {
        if (strcmp(selection->tables.items[*place].name, spec->name) == 0) {
            return same_heading(&selection->tables.items[*place], spec) ||
                   p2_fail(error, "the runs' %s tables have different columns", spec->name);
        }
    }
    p2_table_spec copy = *spec;
    return (copy_spec(&selection->arena, &copy) && p2_array_push(&selection->tables, copy)) ||
           p2_fail_memory(error);
}

/* ---- Probes ---- */

static bool name_probes(p2_selection *selection, const char *const *names, size_t count) {
    p2_arena *arena = &selection->arena;
    selection->probe_names = p2_arena_new(arena, const char *, 2 * count + 1);
    if (!selection->probe_names) {
        return false;
    }
    selection->probe_headings = selection->probe_names + count;
    for (size_t i = 0; i < count; i++) {
        bool taken = strcmp(names[i], "frame") == 0 || strcmp(names[i], "time") == 0 ||
                     (selection->options.run && strcmp(names[i], "run") == 0);
        const char *prefix = taken ? "probe." : "";
        const char *heading = p2_arena_format(arena, "%s%s", prefix, names[i]);
        if (!heading) {
            return false;
        }
        selection->probe_headings[i] = heading;
        selection->probe_names[i] = heading + strlen(prefix);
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
    return body >= 0 && is_named(selection, p2_log_name(state, P2_TABLE_PROPERTIES, body));
}

void p2_selection_advance(p2_selection *selection, const p2_log_state *state) {
    selection->first = selection->state_count++ == 0;
    selection->moving_is_stale |=
        selection->first || state->changed.properties.count + state->changed.removals.count > 0;
}

static bool list_moving(p2_selection *selection, const p2_log_state *state) {
    selection->moving.count = 0;
    for (size_t i = 0; i < state->all.properties.count; i++) {
        const p2_log_properties *body = &state->all.properties.items[i];
        if (body->selected && (selection->options.with_static || body->type != P2_BODY_STATIC) &&
            is_named(selection, body->name) && !p2_array_push(&selection->moving, body->body)) {
            return false;
        }
    }
    selection->moving_is_stale = false;
    return true;
}

/* Mostly the wanted bodies are consecutive rows, with the ground before them. */
static bool narrow_to_span(const p2_selection *selection, const p2_table_spec *spec,
                           p2_rows *rows) {
    const int64_t *wanted = selection->moving.items;
    size_t count = selection->moving.count;
    size_t end = 0;
    p2_rows span = {count > 0 ? p2_rows_find(spec, *rows, wanted[0], &end) : NULL, count};
    if (!span.items || rows->count - end < count - 1) {
        return false;
    }
    for (size_t i = 1; i < count; i++) {
        if (p2_row_key(p2_row_at(spec, span, i)) != wanted[i]) {
            return false;
        }
    }
    *rows = span;
    return true;
}

static bool select_bodies(p2_selection *selection, const p2_log_state *state,
                          const p2_table_spec *spec, p2_rows *rows) {
    if (selection->moving_is_stale && !list_moving(selection, state)) {
        return false;
    }
    if (narrow_to_span(selection, spec, rows)) {
        return true;
    }
    if (!p2_array_reserve(&selection->rows, selection->moving.count * spec->row_size)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0, guess = 0; i < selection->moving.count; i++) {
        const void *row = p2_rows_find(spec, *rows, selection->moving.items[i], &guess);
        if (row) {
            p2_row_copy(spec, selection->rows.items + count++ * spec->row_size, row);
        }
    }
    *rows = (p2_rows){selection->rows.items, count};
    return true;
}

/* ---- The other tables ---- */

/* Whether a definition has changed in a column that is shown. */
static bool shows_change(const p2_log_state *state, p2_table table, const void *row) {
    const p2_table_spec *spec = p2_spec_of(state->header, table);
    size_t guess = 0;
    const void *old = p2_rows_find(spec, state->replaced.of[table], p2_row_key(row), &guess);
    return !old || !p2_rows_equal(spec, old, row, P2_COLUMN_HIDDEN);
}

/* True of a row that names a matching body or one of its joints, or can name neither. */
static bool is_about_chosen(const p2_selection *selection, const p2_log_state *state,
                            const p2_table_spec *spec, const void *row) {
    bool can_name = false;
    for (const p2_column *column = spec->columns;
         selection->options.body_pattern_count > 0 && column < spec->columns + spec->column_count;
         column++) {
        if (column->target != P2_TABLE_PROPERTIES && column->target != P2_TABLE_LINKS) {
            continue;
        }
        int64_t serial = p2_cell_integer(column, row);
        const p2_log_link *link =
            column->target == P2_TABLE_LINKS ? p2_log_find(state, P2_TABLE_LINKS, serial) : NULL;
        if (link
                ? matches(selection, state, link->body_a) || matches(selection, state, link->body_b)
                : column->target == P2_TABLE_PROPERTIES && matches(selection, state, serial)) {
            return true;
        }
        can_name = true;
    }
    return !can_name;
}

static bool filter(p2_selection *selection, const p2_log_state *state, p2_table table,
                   p2_rows *rows) {
    const p2_table_spec *spec = p2_spec_of(state->header, table);
    if (!p2_array_reserve(&selection->rows, rows->count * spec->row_size)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const void *row = p2_row_at(spec, *rows, i);
        if (is_about_chosen(selection, state, spec, row) &&
            (spec->kind != P2_KIND_DEFINITION || selection->first ||
             shows_change(state, table, row))) {
            p2_row_copy(spec, selection->rows.items + count++ * spec->row_size, row);
        }
    }
    *rows = (p2_rows){selection->rows.items, count};
    return true;
}

static p2_link_event link_event(const p2_log_link *link, p2_link_change change) {
    return (p2_link_event){link->joint, link->body_a,         link->body_b,        change,
                           link->type,  link->local_anchor_a, link->local_anchor_b};
}

static bool select_link_events(p2_selection *selection, const p2_log_state *state, p2_rows *rows) {
    const p2_table_spec *spec = &p2_table_specs[P2_TABLE_LINK_EVENTS];
    const p2_log_tables *defined = selection->first ? &state->all : &state->changed;
    size_t total = defined->links.count + (selection->first ? 0 : state->departed.links.count);
    if (!p2_array_reserve(&selection->rows, total * spec->row_size)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0, guess = 0; i < total; i++) {
        bool removed = i >= defined->links.count;
        p2_link_event row = removed
                                ? link_event(&state->departed.links.items[i - defined->links.count],
                                             P2_LINK_REMOVED)
                                : link_event(&defined->links.items[i], P2_LINK_MADE);
        const p2_log_link *old =
            removed || selection->first
                ? NULL
                : p2_rows_find(&p2_table_specs[P2_TABLE_LINKS], state->replaced.of[P2_TABLE_LINKS],
                               row.joint, &guess);
        p2_link_event before = old ? link_event(old, P2_LINK_MADE) : row;
        if (!(old && p2_rows_equal(spec, &before, &row, 0)) &&
            is_about_chosen(selection, state, spec, &row)) {
            row.event = old ? P2_LINK_CHANGED : row.event;
            p2_row_copy(spec, selection->rows.items + count++ * spec->row_size, &row);
        }
    }
    *rows = (p2_rows){selection->rows.items, count};
    return true;
}

typedef struct label_list {
    p2_selection *selection;
    const p2_log_state *state;
    size_t count;
} label_list;

static bool add_label(void *context, const p2_label_event *row) {
    label_list *list = context;
    p2_selection *selection = list->selection;
    if (!is_about_chosen(selection, list->state, &p2_table_specs[P2_TABLE_LABELS], row)) {
        return true;
    }
    selection->rows.count = list->count * sizeof *row;
    return p2_array_reserve(&selection->rows, selection->rows.count + sizeof *row) &&
           memcpy(selection->rows.items + list->count++ * sizeof *row, row, sizeof *row);
}

static bool select_labels(p2_selection *selection, const p2_log_state *state, p2_rows *rows) {
    label_list list = {selection, state, 0};
    bool listed = p2_visit_labels(state, selection->first, add_label, &list);
    *rows = (p2_rows){selection->rows.items, list.count};
    return listed;
}

bool p2_select_rows(p2_selection *selection, const p2_log_state *state, p2_table table,
                    p2_rows *rows) {
    const p2_table_spec *spec = p2_spec_of(state->header, table);
    *rows = p2_candidate_rows(selection, state, table);
    if (table == P2_TABLE_LINK_EVENTS) {
        return select_link_events(selection, state, rows);
    }
    if (table == P2_TABLE_LABELS) {
        return select_labels(selection, state, rows);
    }
    if (p2_table_is_sampled(spec) && !state->sampled && spec->base != P2_TABLE_LOADS) {
        rows->count = 0;
    } else if (spec->base == P2_TABLE_BODIES) {
        return select_bodies(selection, state, spec, rows);
    } else if (table == P2_TABLE_PROBES) {
        rows->count = rows->count > 0;
    } else if (spec->kind == P2_KIND_DEFINITION || selection->options.body_pattern_count > 0) {
        return filter(selection, state, table, rows);
    }
    return true;
}
