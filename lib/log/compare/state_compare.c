#include "log/compare/state_compare.h"

#include "log/cell_text.h"

#include <float.h>
#include <math.h>

/* Two rows that stand for one thing. Either may be NULL, if that run lacks it. */
typedef struct pair {
    p2_table table;
    const void *a, *b;
} pair;

void p2_state_comparer_free(p2_state_comparer *comparer) {
    p2_array_free(&comparer->events_a);
    p2_array_free(&comparer->events_b);
    p2_text_free(&comparer->scratch);
}

/* ---- Describing a difference ---- */

/* Moves the scratch text, from `start` on, into a finding's field. A cut spares UTF-8. */
static void take_text(p2_text *scratch, size_t start, char field[P2_FINDING_TEXT_SIZE]) {
    const char *text = p2_text_string(scratch) + (start < scratch->length ? start : 0);
    const size_t room = P2_FINDING_TEXT_SIZE - sizeof "......";
    size_t length = strnlen(text, room);
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    char *end = stpcpy(field, start > 0 ? "..." : "");
    memcpy(end, text, length);
    stpcpy(end + length, text[length] ? "..." : "");
    p2_text_truncate(scratch, 0);
}

static void add_thing_name(const p2_state_comparer *comparer, pair rows, p2_text *text) {
    const p2_log_state *state = rows.a ? comparer->a : comparer->b;
    const void *row = rows.a ? rows.a : rows.b;
    const p2_column *columns = p2_table_specs[rows.table].columns;
    if (rows.table == P2_TABLE_CONTACTS) {
        p2_text_format(text, "%s %s/%s", p2_cell_string(state, &columns[0], row),
                       p2_cell_string(state, &columns[1], row),
                       p2_cell_string(state, &columns[2], row));
    } else if (rows.table == P2_TABLE_FIXTURES) {
        p2_text_format(text, "%s.%s", p2_cell_string(state, &columns[0], row),
                       p2_cell_string(state, &columns[1], row));
    } else if (rows.table == P2_TABLE_PROBES) {
        p2_text_add(text, comparer->probe_names[p2_row_key(row)]);
    } else if (rows.table != P2_TABLE_WORLD) {
        p2_text_add_cell(text, state, &columns[0], row);
    }
}

/* Long values are shown from just before where they part. */
static void describe_values(p2_state_comparer *comparer, pair rows, const p2_column *column,
                            p2_finding *finding) {
    const size_t context = P2_FINDING_TEXT_SIZE / 4;
    p2_text other = {0};
    p2_text_add_cell(&comparer->scratch, comparer->a, column, rows.a);
    p2_text_add_cell(&other, comparer->b, column, rows.b);
    const char *a = p2_text_string(&comparer->scratch);
    const char *b = p2_text_string(&other);
    size_t shared = 0;
    while (a[shared] && a[shared] == b[shared]) {
        shared++;
    }
    size_t start = shared > 2 * context ? shared - context : 0;
    if (column->type == P2_COLUMN_REFERENCE && a[shared] == b[shared]) {
        p2_text_format(&comparer->scratch, " #%lld", (long long)p2_cell_integer(column, rows.a));
        p2_text_format(&other, " #%lld", (long long)p2_cell_integer(column, rows.b));
    }
    take_text(&comparer->scratch, start, finding->a);
    take_text(&other, start, finding->b);
    comparer->scratch.failed |= other.failed;
    p2_text_free(&other);
}

/* Without a column, the difference is in `field`, which one run has and the other lacks. */
static void note(p2_state_comparer *comparer, pair rows, const p2_column *column, const char *field,
                 double error) {
    p2_findings *findings = &comparer->findings;
    p2_table_findings *table = &findings->tables[rows.table];
    int64_t frame = comparer->a->frame;
    findings->count++;
    table->first_frame = table->count++ == 0 ? frame : table->first_frame;
    table->first_count += frame == table->first_frame;
    p2_shortlist *worst = !column || column->type != P2_COLUMN_FLOAT ? NULL
                          : rows.table == P2_TABLE_BODIES            ? &findings->worst_bodies
                          : rows.table == P2_TABLE_PARTICLES         ? &findings->worst_particles
                                                                     : NULL;
    bool is_first = frame == table->first_frame && p2_shortlist_admits(&table->first, error);
    if (!is_first && !(worst && p2_shortlist_admits(worst, error))) {
        return;
    }
    p2_finding finding = {.frame = frame, .field = field, .error = error};
    add_thing_name(comparer, rows, &comparer->scratch);
    take_text(&comparer->scratch, 0, finding.name);
    if (column) {
        describe_values(comparer, rows, column, &finding);
        finding.numeric = column->type <= P2_COLUMN_FLAG;
    } else {
        stpcpy(finding.a, rows.a ? "yes" : "no");
        stpcpy(finding.b, rows.a ? "no" : "yes");
    }
    if (is_first) {
        p2_shortlist_add(&table->first, &finding, false);
    }
    if (worst) {
        finding.key = p2_row_key(rows.a);
        p2_shortlist_add(worst, &finding, true);
    }
}

/* ---- Cells ---- */

static double larger(double a, double b) {
    return a > b ? a : b;
}

static double distance(double a, double b) {
    double gap = a == b || (isnan(a) && isnan(b)) ? 0 : fabs(a - b);
    return isnan(gap) ? (double)INFINITY : gap;
}

/* For numbers whose bits differ. */
static bool agree(const p2_state_comparer *comparer, double a, double b, bool rounded) {
    double size = larger(fabs(a), fabs(b));
    double rounding =
        rounded && comparer->rounding > 0 ? comparer->rounding + size * (double)FLT_EPSILON : 0;
    double gap = distance(a, b);
    return (rounding > 0 || !p2_comparer_is_exact(comparer)) &&
           (gap == 0 ||
            (isfinite(gap) && gap <= comparer->absolute + comparer->relative * size + rounding));
}

static double number_in(const p2_column *column, const void *row) {
    return column->type == P2_COLUMN_FLOAT    ? (double)*(const float *)p2_cell(column, row)
           : column->type == P2_COLUMN_DOUBLE ? *(const double *)p2_cell(column, row)
                                              : (double)p2_cell_integer(column, row);
}

static bool vertices_agree(const p2_state_comparer *comparer, const p2_shape *a,
                           const p2_shape *b) {
    bool same = a->vertex_count == b->vertex_count;
    for (size_t i = 0; same && i < a->vertex_count; i++) {
        same = agree(comparer, (double)a->vertices[i].x, (double)b->vertices[i].x, false) &&
               agree(comparer, (double)a->vertices[i].y, (double)b->vertices[i].y, false);
    }
    return same;
}

static void track_growth(p2_growth_point *errors, p2_table table, const char *field, double error) {
    if (table != P2_TABLE_BODIES && table != P2_TABLE_PARTICLES) {
        return;
    }
    if (*field == 'x' || *field == 'y') {
        errors->position = larger(errors->position, error);
    } else if (*field == 'v') {
        errors->velocity = larger(errors->velocity, error);
    }
}

static void compare_cells(p2_state_comparer *comparer, pair rows, const p2_column *column) {
    double error = (double)INFINITY;
    if (column->type == P2_COLUMN_POINTS &&
        vertices_agree(comparer, p2_cell(column, rows.a), p2_cell(column, rows.b))) {
        return;
    }
    if (column->type <= P2_COLUMN_FLAG) {
        double a = number_in(column, rows.a);
        double b = number_in(column, rows.b);
        error = distance(a, b);
        track_growth(&comparer->errors, rows.table, column->name, error);
        bool real = column->type == P2_COLUMN_FLOAT || column->type == P2_COLUMN_DOUBLE;
        if (real && agree(comparer, a, b, column->flags & P2_COLUMN_ROUNDED)) {
            return;
        }
    }
    note(comparer, rows, column, column->name, error);
}

/* ---- Rows ---- */

/* A run that leaves a body out of its log says nothing of its motion. */
static bool both_follow(const p2_state_comparer *comparer, int64_t serial) {
    const p2_log_body *a = p2_log_find_body(comparer->a, serial);
    const p2_log_body *b = p2_log_find_body(comparer->b, serial);
    return (!a || a->selected || a->type == P2_BODY_STATIC) &&
           (!b || b->selected || b->type == P2_BODY_STATIC);
}

static void compare_rows(p2_state_comparer *comparer, pair rows) {
    const p2_table_spec *spec = &p2_table_specs[rows.table];
    unsigned skipped =
        P2_COLUMN_UNCOMPARED | (p2_comparer_is_exact(comparer) ? 0 : P2_COLUMN_BRITTLE);
    if ((!rows.a && !rows.b) ||
        (rows.a && rows.b && p2_rows_equal(spec, rows.a, rows.b, skipped)) ||
        (rows.table == P2_TABLE_BODIES &&
         !both_follow(comparer, p2_row_key(rows.a ? rows.a : rows.b)))) {
        return;
    }
    if (!rows.a || !rows.b) {
        note(comparer, rows, NULL, "exists", (double)INFINITY);
        return;
    }
    for (const p2_column *column = spec->columns; column < spec->columns + spec->column_count;
         column++) {
        if (!(column->flags & skipped) && !p2_cells_equal(column, rows.a, rows.b)) {
            compare_cells(comparer, rows, column);
        }
    }
}

/* Compares the things that either list names, as they now stand. */
static void compare_named(p2_state_comparer *comparer, p2_table table, p2_rows a, p2_rows b) {
    const p2_table_spec *spec = &p2_table_specs[table];
    size_t guess_a = 0;
    size_t guess_b = 0;
    for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
        int64_t key_a = i < a.count ? p2_row_key(p2_row_at(spec, a, i)) : INT64_MAX;
        int64_t key_b = k < b.count ? p2_row_key(p2_row_at(spec, b, k)) : INT64_MAX;
        int64_t key = key_a < key_b ? key_a : key_b;
        i += key_a == key;
        k += key_b == key;
        compare_rows(comparer,
                     (pair){table, p2_rows_find(spec, comparer->a->all.of[table], key, &guess_a),
                            p2_rows_find(spec, comparer->b->all.of[table], key, &guess_b)});
    }
}

static void compare_table(p2_state_comparer *comparer, p2_table table, bool whole) {
    const p2_log_state *a = comparer->a;
    const p2_log_state *b = comparer->b;
    if (table == P2_TABLE_WORLD) {
        compare_rows(comparer, (pair){table, a->all.world.count ? a->all.world.items : NULL,
                                      b->all.world.count ? b->all.world.items : NULL});
    } else if (whole) {
        compare_named(comparer, table, a->all.of[table], b->all.of[table]);
    } else {
        compare_named(comparer, table, a->changed.of[table], b->changed.of[table]);
        compare_named(comparer, table, a->departed.of[table], b->departed.of[table]);
    }
}

/* ---- Contacts, which have no serial numbers ---- */

static int order_events(const p2_log_contact *a, const p2_log_contact *b) {
    if (a->fixture_a != b->fixture_a) {
        return a->fixture_a < b->fixture_a ? -1 : 1;
    }
    if (a->fixture_b != b->fixture_b) {
        return a->fixture_b < b->fixture_b ? -1 : 1;
    }
    return (int)a->event - (int)b->event;
}

static int order_listed_events(const void *first, const void *second) {
    const p2_log_contact *a = *(const p2_log_contact *const *)first;
    const p2_log_contact *b = *(const p2_log_contact *const *)second;
    int order = order_events(a, b);
    return order ? order : (a > b) - (a < b);
}

static bool list_events(p2_event_list *list, const p2_log_state *state) {
    if (!p2_array_resize(list, state->all.contacts.count)) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        list->items[i] = &state->all.contacts.items[i];
    }
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, order_listed_events);
    }
    return true;
}

/* The least change can move an event to another frame, so a tolerance passes over those. */
static void match_events(p2_state_comparer *comparer) {
    const p2_event_list *a = &comparer->events_a;
    const p2_event_list *b = &comparer->events_b;
    for (size_t i = 0, k = 0; i < a->count || k < b->count;) {
        int order = i == a->count ? 1 : k == b->count ? -1 : order_events(a->items[i], b->items[k]);
        pair rows = {P2_TABLE_CONTACTS, order <= 0 ? a->items[i++] : NULL,
                     order >= 0 ? b->items[k++] : NULL};
        if (order == 0 || p2_comparer_is_exact(comparer)) {
            compare_rows(comparer, rows);
        } else {
            comparer->findings.unmatched_events++;
        }
    }
}

static bool compare_contacts(p2_state_comparer *comparer) {
    const p2_log_contact *a = comparer->a->all.contacts.items;
    const p2_log_contact *b = comparer->b->all.contacts.items;
    size_t count = comparer->a->all.contacts.count;
    size_t aligned = 0;
    bool as_many = count == comparer->b->all.contacts.count;
    while (as_many && aligned < count && order_events(&a[aligned], &b[aligned]) == 0) {
        aligned++;
    }
    if (as_many && aligned == count) {
        for (size_t i = 0; i < count; i++) {
            compare_rows(comparer, (pair){P2_TABLE_CONTACTS, &a[i], &b[i]});
        }
        return true;
    }
    if (!list_events(&comparer->events_a, comparer->a) ||
        !list_events(&comparer->events_b, comparer->b)) {
        return false;
    }
    uint64_t known = comparer->findings.count;
    match_events(comparer);
    if (known == comparer->findings.count && p2_comparer_is_exact(comparer)) {
        note(comparer, (pair){P2_TABLE_CONTACTS, &a[aligned], NULL}, NULL, "comes first",
             (double)INFINITY);
    }
    return true;
}

bool p2_compare_states(p2_state_comparer *comparer, const p2_log_state *a, const p2_log_state *b) {
    bool sampled = a->sampled && b->sampled;
    comparer->a = a;
    comparer->b = b;
    comparer->errors = (p2_growth_point){.frame = a->frame};
    for (p2_table table = 0; table < P2_TABLE_COUNT; table++) {
        p2_table_kind kind = p2_table_specs[table].kind;
        if (!(comparer->tables & P2_TABLE_BIT(table))) {
            continue;
        }
        if (kind == P2_KIND_DEFINITION) {
            compare_table(comparer, table, !comparer->started);
        } else if (kind != P2_KIND_EVENT && sampled) {
            compare_table(comparer, table, kind == P2_KIND_WHOLE || !comparer->in_step);
        } else if (table == P2_TABLE_CONTACTS && !compare_contacts(comparer)) {
            return false;
        }
    }
    if (sampled) {
        p2_findings_add_growth(&comparer->findings, comparer->errors);
    }
    comparer->started = true;
    if (a->sampled || b->sampled) {
        comparer->in_step = sampled && comparer->findings.count == 0;
    }
    return !comparer->scratch.failed;
}
