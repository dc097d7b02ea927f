#include "log/compare/state_compare.h"

#include "log/cell_text.h"
#include "log/compare.h"

#include <float.h>
#include <math.h>

/* Two rows that stand for one object. Either may be NULL, if that run lacks it. */
typedef struct pair {
    p2_table table;
    const void *a, *b;
} pair;

void p2_state_comparer_free(p2_state_comparer *comparer) {
    p2_array_free(&comparer->rows_a);
    p2_array_free(&comparer->rows_b);
    p2_text_free(&comparer->scratch);
    p2_renumbering_free(&comparer->renumbering);
    p2_column_errors_free(&comparer->findings.columns);
}

static bool is_exact(const p2_state_comparer *comparer) {
    return p2_tolerance_is_exact(&comparer->tolerance);
}

/* Only sampled tables have kinds, and only those with keys have positions, angles and speeds: a
 * contact point's x is no P2_QUANTITY_POSITION. */
static p2_quantity_kind kind_of(const p2_table_spec *spec, const p2_column *column,
                                const char *unit) {
    p2_quantity_kind kind =
        spec->base == P2_TABLE_PROBES ? P2_QUANTITY_PROBE : p2_kind_of_unit(unit);
    return p2_table_is_sampled(spec) && p2_column_is_real(column) &&
                   (kind >= P2_QUANTITY_FORCE || p2_table_has_key(spec))
               ? kind
               : P2_QUANTITY_OTHER;
}

bool p2_table_is_bounded(const p2_tolerance *tolerance, const p2_table_spec *spec) {
    bool bounded = false;
    for (const p2_column *column = spec->columns; column < spec->columns + spec->column_count;
         column++) {
        bounded |= !isnan(p2_absolute_bound(tolerance, kind_of(spec, column, column->unit)));
    }
    for (p2_quantity_kind kind = 0; spec->base == P2_TABLE_JOINTS && kind <= P2_QUANTITY_SPIN;
         kind++) {
        bounded |= !isnan(p2_absolute_bound(tolerance, kind));
    }
    return bounded;
}

static const p2_table_spec *spec_of(const p2_state_comparer *comparer, p2_table table) {
    return p2_spec_of(comparer->a->header, table);
}

/* In a table without keys, such columns tell what a row is about. */
static bool identifies(const p2_column *column) {
    return column->type == P2_COLUMN_LABEL || column->type == P2_COLUMN_REFERENCE ||
           column->type == P2_COLUMN_TEXT;
}

/* ---- Describing a difference ---- */

/* Moves the scratch text, from `start` on, into a finding's field. It is cut between characters. */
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

static void add_object_name(const p2_state_comparer *comparer, pair rows, p2_text *text) {
    const p2_log_state *state = rows.a ? comparer->a : comparer->b;
    const void *row = rows.a ? rows.a : rows.b;
    const p2_table_spec *spec = spec_of(comparer, rows.table);
    const p2_column *columns = spec->columns;
    if (spec->base == P2_TABLE_CONTACTS) {
        p2_text_format(text, "%s %s/%s", p2_cell_string(state, p2_find_column(spec, "event"), row),
                       p2_cell_string(state, p2_find_column(spec, "body_a"), row),
                       p2_cell_string(state, p2_find_column(spec, "body_b"), row));
    } else if (rows.table == P2_TABLE_FIXTURES) {
        p2_text_format(text, "%s.%s", p2_cell_string(state, &columns[0], row),
                       p2_cell_string(state, &columns[1], row));
    } else if (rows.table == P2_TABLE_PROBES) {
        p2_text_add(text, state->header->probe_names[p2_row_key(row)]);
    } else if (p2_table_has_key(spec)) {
        p2_text_add_cell(text, state, &columns[0], row);
    } else {
        for (size_t i = 0; i < 2 && i < spec->column_count && identifies(&columns[i]); i++) {
            p2_text_format(text, "%s%s", i > 0 ? "/" : "", p2_cell_string(state, &columns[i], row));
        }
    }
}

/* Long values are shown from just before where they first differ. */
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
    if (table->count++ == 0) {
        table->first_frame = frame;
        table->first_time = comparer->a->time;
    }
    table->first_count += frame == table->first_frame;
    p2_table base = spec_of(comparer, rows.table)->base;
    p2_shortlist *worst = !column || !p2_column_is_real(column) ? NULL
                          : base == P2_TABLE_BODIES             ? &findings->worst_bodies
                          : base == P2_TABLE_PARTICLES          ? &findings->worst_particles
                                                                : NULL;
    bool is_first = frame == table->first_frame && p2_shortlist_admits(&table->first, error);
    if (!is_first && !(worst && p2_shortlist_admits(worst, error))) {
        return;
    }
    p2_finding finding = {
        .frame = frame, .time = comparer->a->time, .field = field, .error = error};
    add_object_name(comparer, rows, &comparer->scratch);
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

/* For numbers whose bits differ. */
static bool agree(const p2_state_comparer *comparer, double a, double b, double bound,
                  bool rounded) {
    double size = fmax(fabs(a), fabs(b));
    double rounding =
        rounded && comparer->rounding > 0 ? comparer->rounding + size * (double)FLT_EPSILON : 0;
    double gap = p2_error_between(a, b);
    return (rounding > 0 || !is_exact(comparer)) &&
           (gap == 0 ||
            (isfinite(gap) && gap <= bound + comparer->tolerance.relative * size + rounding));
}

static bool vertices_agree(const p2_state_comparer *comparer, const p2_shape *a,
                           const p2_shape *b) {
    bool same = a->vertex_count == b->vertex_count;
    for (size_t i = 0; same && i < a->vertex_count; i++) {
        same = agree(comparer, (double)a->vertices[i].x, (double)b->vertices[i].x,
                     comparer->tolerance.absolute, false) &&
               agree(comparer, (double)a->vertices[i].y, (double)b->vertices[i].y,
                     comparer->tolerance.absolute, false);
    }
    return same;
}

static void track_growth(p2_growth_point *errors, p2_table base, const p2_column *column,
                         double error) {
    if (base != P2_TABLE_BODIES && base != P2_TABLE_PARTICLES) {
        return;
    }
    if (strcmp(column->unit, "m") == 0) {
        errors->position = fmax(errors->position, error);
    } else if (strcmp(column->unit, "m/s") == 0) {
        errors->velocity = fmax(errors->velocity, error);
    }
}

/* NaN if the cell is not compared. */
static double bound_of(const p2_state_comparer *comparer, pair rows, const p2_column *column) {
    const p2_table_spec *spec = spec_of(comparer, rows.table);
    if (!comparer->tolerance.by_kind) {
        return comparer->tolerance.absolute;
    }
    const char *unit =
        p2_table_has_key(spec) ? p2_unit_in(comparer->a, column, p2_row_key(rows.a)) : column->unit;
    return p2_absolute_bound(&comparer->tolerance, kind_of(spec, column, unit));
}

static void compare_cells(p2_state_comparer *comparer, pair rows, const p2_column *column) {
    double error = (double)INFINITY;
    double bound = bound_of(comparer, rows, column);
    if (column->type == P2_COLUMN_POINTS &&
        vertices_agree(comparer, p2_cell(column, rows.a), p2_cell(column, rows.b))) {
        return;
    }
    if (column->type <= P2_COLUMN_FLAG) {
        double a = p2_cell_number(column, rows.a);
        double b = p2_cell_number(column, rows.b);
        error = p2_error_between(a, b);
        track_growth(&comparer->errors, spec_of(comparer, rows.table)->base, column, error);
        if (p2_column_is_real(column) &&
            agree(comparer, a, b, bound, column->flags & P2_COLUMN_ROUNDED)) {
            return;
        }
    }
    if (!isnan(bound)) {
        note(comparer, rows, column, column->name, error);
    }
}

/* An object's values are columns of their own, as ball.x is. Other rows share their table's. */
static void add_to_column(p2_state_comparer *comparer, pair rows, const p2_column *column) {
    const p2_table_spec *spec = spec_of(comparer, rows.table);
    double bound = bound_of(comparer, rows, column);
    p2_text *name = &comparer->scratch;
    if (isnan(bound)) {
        return;
    }
    if (rows.table == P2_TABLE_PROBES ||
        (p2_table_has_key(spec) && spec->columns[0].type == P2_COLUMN_REFERENCE)) {
        add_object_name(comparer, rows, name);
    } else {
        p2_text_add(name, spec->name);
    }
    if (rows.table != P2_TABLE_PROBES) {
        p2_text_add_char(name, '.');
        p2_text_add(name, column->name);
    }
    p2_column_error *sums =
        p2_column_error_named(&comparer->findings.columns, p2_text_string(name), bound);
    if (sums) {
        p2_column_error_add(sums, &comparer->tolerance, comparer->a->time,
                            p2_cell_number(column, rows.a), p2_cell_number(column, rows.b));
    }
    p2_text_truncate(name, 0);
    name->failed |= !sums;
}

/* ---- Rows ---- */

/* False if `log.bodies` leaves it out of either log. */
static bool both_log_body(const p2_state_comparer *comparer, int64_t serial) {
    const p2_log_properties *a = p2_log_find_properties(comparer->a, serial);
    const p2_log_properties *b = p2_log_find_properties(comparer->b, serial);
    return (!a || a->selected || a->type == P2_BODY_STATIC) &&
           (!b || b->selected || b->type == P2_BODY_STATIC);
}

static void compare_rows(p2_state_comparer *comparer, pair rows) {
    const p2_table_spec *spec = spec_of(comparer, rows.table);
    unsigned skipped = P2_COLUMN_UNCOMPARED | (is_exact(comparer) ? 0 : P2_COLUMN_DISCRETE);
    bool sums = comparer->tolerance.rms && p2_table_is_sampled(spec);
    if ((!rows.a && !rows.b) ||
        (rows.a && rows.b && !sums && p2_rows_equal(spec, rows.a, rows.b, skipped)) ||
        (spec->base == P2_TABLE_BODIES &&
         !both_log_body(comparer, p2_row_key(rows.a ? rows.a : rows.b)))) {
        return;
    }
    if (!rows.a || !rows.b) {
        note(comparer, rows, NULL, "exists", (double)INFINITY);
        return;
    }
    for (const p2_column *column = spec->columns; column < spec->columns + spec->column_count;
         column++) {
        if (sums && !(column->flags & skipped) && p2_column_is_real(column)) {
            add_to_column(comparer, rows, column);
        } else if (!(column->flags & skipped) && !p2_cells_equal(column, rows.a, rows.b)) {
            compare_cells(comparer, rows, column);
        }
    }
}

/* Compares the objects that either list names, as they now stand. */
static void compare_keyed(p2_state_comparer *comparer, p2_table table, p2_rows a, p2_rows b) {
    const p2_table_spec *spec = spec_of(comparer, table);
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
                            p2_rows_find(spec, comparer->b->all.of[comparer->tables_b[table]], key,
                                         &guess_b)});
    }
}

static void compare_table(p2_state_comparer *comparer, p2_table table, bool whole) {
    const p2_log_state *a = comparer->a;
    const p2_log_state *b = comparer->b;
    p2_table other = comparer->tables_b[table];
    if (whole) {
        compare_keyed(comparer, table, a->all.of[table], b->all.of[other]);
    } else {
        compare_keyed(comparer, table, a->changed.of[table], b->changed.of[other]);
        compare_keyed(comparer, table, a->departed.of[table], b->departed.of[other]);
    }
}

/* ---- Tables without keys ---- */

static int order_rows(const p2_table_spec *spec, const void *a, const void *b) {
    for (const p2_column *column = spec->columns; column < spec->columns + spec->column_count;
         column++) {
        if (identifies(column) && !p2_cells_equal(column, a, b)) {
            return column->type == P2_COLUMN_TEXT
                       ? strcmp(p2_cell_text(column, a), p2_cell_text(column, b))
                   : p2_cell_integer(column, a) < p2_cell_integer(column, b) ? -1
                                                                             : 1;
        }
    }
    return 0;
}

static int order_listed_rows(const void *first, const void *second) {
    const p2_listed_row *a = first;
    const p2_listed_row *b = second;
    int order = order_rows(a->spec, a->row, b->row);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static bool list_rows(p2_row_list *list, const p2_table_spec *spec, p2_rows rows) {
    if (!p2_array_resize(list, rows.count)) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        list->items[i] = (p2_listed_row){spec, p2_row_at(spec, rows, i)};
    }
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, order_listed_rows);
    }
    return true;
}

/* The least change can move a contact to another frame, so a tolerance skips unmatched rows. */
static void match_rows(p2_state_comparer *comparer, p2_table table) {
    const p2_row_list *a = &comparer->rows_a;
    const p2_row_list *b = &comparer->rows_b;
    for (size_t i = 0, k = 0; i < a->count || k < b->count;) {
        int order = i == a->count ? 1
                    : k == b->count
                        ? -1
                        : order_rows(a->items[i].spec, a->items[i].row, b->items[k].row);
        pair rows = {table, order <= 0 ? a->items[i++].row : NULL,
                     order >= 0 ? b->items[k++].row : NULL};
        if (order == 0 || is_exact(comparer)) {
            compare_rows(comparer, rows);
        } else {
            comparer->findings.unmatched_events++;
        }
    }
}

static bool compare_unkeyed(p2_state_comparer *comparer, p2_table table) {
    const p2_table_spec *spec = spec_of(comparer, table);
    p2_rows a = comparer->a->all.of[table];
    p2_rows b = comparer->b->all.of[comparer->tables_b[table]];
    size_t aligned = 0;
    while (a.count == b.count && aligned < a.count &&
           order_rows(spec, p2_row_at(spec, a, aligned), p2_row_at(spec, b, aligned)) == 0) {
        aligned++;
    }
    if (a.count == b.count && aligned == a.count) {
        for (size_t i = 0; i < a.count; i++) {
            compare_rows(comparer, (pair){table, p2_row_at(spec, a, i), p2_row_at(spec, b, i)});
        }
        return true;
    }
    if (!list_rows(&comparer->rows_a, spec, a) || !list_rows(&comparer->rows_b, spec, b)) {
        return false;
    }
    uint64_t known = comparer->findings.count;
    match_rows(comparer, table);
    if (known == comparer->findings.count && is_exact(comparer)) {
        note(comparer, (pair){table, p2_row_at(spec, a, aligned), NULL}, NULL, "comes first",
             (double)INFINITY);
    }
    return true;
}

/* ---- Distances ---- */

/* `offset` is that of a row's position. Returns whether each row has a partner. */
static bool measure_distances(p2_state_comparer *comparer, p2_table table, size_t offset,
                              double *greatest) {
    const p2_table_spec *spec = &p2_table_specs[table];
    p2_rows a = comparer->a->all.of[table];
    p2_rows b = comparer->b->all.of[table];
    for (size_t i = 0, guess = 0; i < a.count; i++) {
        const char *own = p2_row_at(spec, a, i);
        const char *other = p2_rows_find(spec, b, p2_row_key(own), &guess);
        if (other) {
            *greatest = fmax(*greatest, p2_magnitude(p2_sub(*(const p2_vec2 *)(own + offset),
                                                            *(const p2_vec2 *)(other + offset))));
        }
    }
    return a.count == b.count || !p2_log_keeps(comparer->a->header, table) ||
           !p2_log_keeps(comparer->b->header, table) ||
           (table == P2_TABLE_BODIES &&
            comparer->a->all.properties.count == comparer->b->all.properties.count);
}

static void track_distance(p2_state_comparer *comparer) {
    p2_findings *findings = &comparer->findings;
    double distance = 0;
    if (findings->count > 0 || !is_exact(comparer)) {
        findings->has_diverged |= !measure_distances(comparer, P2_TABLE_BODIES,
                                                     offsetof(p2_log_body, position), &distance);
        findings->has_diverged |= !measure_distances(
            comparer, P2_TABLE_PARTICLES, offsetof(p2_log_particle, position), &distance);
    }
    findings->greatest_distance = fmax(findings->greatest_distance, distance);
    findings->has_diverged |= distance > P2_CLOSE_DISTANCE;
}

/* Between samples, only equal hashes show that the runs are still close. */
static void track_closeness(p2_findings *findings, double time, bool is_seen) {
    if (!findings->has_diverged) {
        findings->maybe_close_until = time;
        findings->close_until = is_seen ? time : findings->close_until;
    }
}

/* ---- States ---- */

static bool changes_table(const p2_log_state *state, p2_table table) {
    return state->changed.of[table].count + state->departed.of[table].count > 0;
}

bool p2_compare_states(p2_state_comparer *comparer, const p2_log_state *a, const p2_log_state *b) {
    bool sampled = a->sampled && b->sampled;
    comparer->a = a;
    comparer->b = p2_renumber(&comparer->renumbering, a, b, !comparer->by_time);
    comparer->errors = (p2_growth_point){.frame = a->frame, .time = a->time};
    if (!comparer->b) {
        return false;
    }
    bool renumbered = comparer->b != b;
    for (uint32_t left = comparer->tables; left != 0; left &= left - 1) {
        p2_table table = (p2_table)__builtin_ctz(left);
        const p2_table_spec *spec = spec_of(comparer, table);
        if (p2_table_is_sampled(spec) && !sampled) {
            continue;
        }
        if (!p2_table_has_key(spec)) {
            if (!compare_unkeyed(comparer, table)) {
                return false;
            }
        } else if (spec->kind != P2_KIND_DEFINITION) {
            compare_table(comparer, table,
                          spec->kind != P2_KIND_TRACKED || !comparer->in_step || renumbered);
        } else if (!comparer->started ||
                   (!comparer->by_time &&
                    (changes_table(a, table) || changes_table(b, comparer->tables_b[table])))) {
            compare_table(comparer, table, !comparer->started || renumbered);
        }
    }
    if (sampled) {
        p2_findings_add_growth(&comparer->findings, comparer->errors);
        track_distance(comparer);
    }
    track_closeness(&comparer->findings, a->time,
                    sampled || (!comparer->by_time && a->hash == b->hash));
    comparer->started = true;
    if (a->sampled || b->sampled) {
        comparer->in_step = sampled && comparer->findings.count == 0 && !comparer->by_time &&
                            !comparer->tolerance.rms;
    }
    return !comparer->scratch.failed;
}
