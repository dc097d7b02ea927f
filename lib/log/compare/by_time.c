/* p2_compare_files, and the comparisons by time: at the samples of the sparser side, between which
 * the other is interpolated. */
#include "base/input_file.h"
#include "base/maths.h"
#include "base/spelling.h"
#include "log/compare/comparison.h"
#include "log/import/table.h"
#include "log/resampler.h"

/* Intervals that differ by less than this share are as dense. */
#define SAME_INTERVAL 1e-6

enum {
    MOST_NAMED_SERIES = 6
};

/* The times that one side covers. */
typedef struct extent {
    double start, end, interval;
} extent;

static extent extent_of_log(const p2_log_reader *reader) {
    const p2_log_header *header = p2_log_get_header(reader);
    const p2_log_summary *summary = p2_log_get_summary(reader);
    return (extent){(double)summary->first_frame * header->dt,
                    (double)summary->last_frame * header->dt,
                    (double)header->settings.every * header->dt};
}

/* A log that ends early is a difference. A table that does, such as a measurement, gets a note. */
static void check_ends(p2_comparison *comparison, const extent extents[2], const bool is_log[2]) {
    int shorter = extents[1].end < extents[0].end;
    double end = extents[shorter].end;
    double slack = is_log[0] && is_log[1] ? fmax(extents[0].interval, extents[1].interval)
                                          : extents[is_log[1]].interval;
    if (comparison->frame_count == 0) {
        p2_add_report_line(&comparison->faults,
                           "they have no time in common: A covers %g to %g s, and B %g to %g s",
                           extents[0].start, extents[0].end, extents[1].start, extents[1].end);
    } else if (extents[!shorter].end - end > slack * (1 + SAME_INTERVAL) &&
               !p2_comparison_is_past_end(comparison, end + slack)) {
        p2_add_report_line(is_log[shorter] ? &comparison->faults : &comparison->notes,
                           "A ends at %g s and B at %g s%s", extents[0].end, extents[1].end,
                           is_log[shorter] ? "; --until compares only the start"
                                           : "; later times are not compared");
    }
}

/* ---- Two logs ---- */

static bool compare_logs(p2_comparison *comparison, p2_log_reader *b, p2_error *error) {
    p2_log_reader *readers[] = {comparison->reader, b};
    const extent extents[] = {extent_of_log(readers[0]), extent_of_log(b)};
    int sparse = extents[1].interval > extents[0].interval * (1 + SAME_INTERVAL);
    p2_sink *sink = &comparison->sink;
    p2_resampler *dense =
        sink->begin(sink, p2_log_get_header(b), error)
            ? p2_resampler_create(readers[!sparse], &(p2_display_times){.last_frame = INT64_MAX},
                                  error)
            : NULL;
    const p2_log_state *states[2] = {0};
    bool good = dense != NULL;
    while (good && (good = p2_log_next(readers[sparse], &states[sparse], error)) &&
           states[sparse] && !p2_comparison_is_past_end(comparison, states[sparse]->time)) {
        if (states[sparse]->sampled) {
            good =
                p2_resampler_at(dense, states[sparse]->time, &states[!sparse], error) &&
                (!states[!sparse] || p2_comparison_take(comparison, states[0], states[1], error));
        }
    }
    p2_resampler_destroy(dense);
    check_ends(comparison, extents, (bool[]){true, true});
    return good && sink->finish(sink, p2_log_get_summary(b)->stop_reason, error);
}

/* ---- A table, and a log or another table ---- */

typedef struct sides {
    p2_comparison *comparison;
    const char *names[2];
    p2_log_reader *readers[2]; /* NULL for a table */
    p2_series_set sets[2];
    size_t compared_count, unknown_count;
    p2_text unknown_names;
    bool has_kind[P2_QUANTITY_KIND_COUNT + 1]; /* among the values of both sides */
} sides;

static extent extent_of_table(const p2_series_set *set) {
    extent whole = {INFINITY, -INFINITY, INFINITY};
    for (const p2_series *series = set->list.items; series < set->list.items + set->list.count;
         series++) {
        whole = (extent){fmin(whole.start, series->samples.items[0].time),
                         fmax(whole.end, series->samples.items[series->samples.count - 1].time),
                         fmin(whole.interval, p2_series_interval(series))};
    }
    return whole;
}

/* Whether a log lacks the value at that time, and not only on one side of it. */
static bool is_absent(const p2_series *series, double time) {
    double step = p2_series_interval(series);
    return p2_series_has_time(series, time) ||
           (time > series->samples.items[0].time &&
            time < series->samples.items[series->samples.count - 1].time &&
            isnan(p2_series_at(series, time - step)) && isnan(p2_series_at(series, time + step)));
}

/* Removes what does not count as a difference: whole turns, and digits beyond a float's. */
static double align(double value, double other, bool wraps) {
    if (wraps && fabs(value - other) > P2_PI) {
        value = other + remainder(value - other, 2 * P2_PI);
    }
    return (double)(float)value == other || (double)(float)other == value ? other : value;
}

static bool compare_pair(sides *self, const p2_series *const pair[2], int table, double bound) {
    p2_comparison *comparison = self->comparison;
    const p2_log_reader *log = self->readers[!table];
    double interval = log ? extent_of_log(log).interval : p2_series_interval(pair[!table]);
    const p2_series *sparse =
        pair[interval > p2_series_interval(pair[table]) * (1 + SAME_INTERVAL) ? !table : table];
    p2_column_error *column = NULL;
    for (size_t i = 0; i < sparse->samples.count &&
                       !p2_comparison_is_past_end(comparison, sparse->samples.items[i].time);
         i++) {
        double time = sparse->samples.items[i].time;
        double values[] = {p2_series_at(pair[0], time), p2_series_at(pair[1], time)};
        if (isnan(values[table]) ||
            (isnan(values[!table]) &&
             !(log && p2_series_has_time(pair[table], time) && is_absent(pair[!table], time)))) {
            continue;
        }
        values[table] = align(values[table], values[!table], pair[0]->wraps || pair[1]->wraps);
        column = column ? column
                        : p2_column_error_named(&comparison->comparer.findings.columns,
                                                sparse->name, bound);
        if (!column) {
            return false;
        }
        p2_column_error_add(column, &comparison->options.tolerance, time, values[0], values[1]);
    }
    if (column && column->count > comparison->frame_count) {
        comparison->frame_count = column->count;
    }
    if (column && isfinite(column->first_time) && !comparison->options.tolerance.rms) {
        p2_comparison_differs_at(
            comparison,
            log ? (int64_t)fmin(column->first_time / p2_log_get_header(log)->dt + 0.5,
                                P2_FRAME_BOUND)
                : -1,
            column->first_time);
    }
    return true;
}

static bool fail_unknown(const sides *self, const char *name, int side, p2_error *error) {
    p2_text choices = {0};
    if (self->readers[side]) {
        p2_text_add(&choices, "; values are named ");
        p2_add_value_names(&choices, p2_log_get_header(self->readers[side]));
    }
    p2_fail(error, "%s has no value '%s'%s", self->names[side], name, p2_text_string(&choices));
    p2_text_free(&choices);
    return false;
}

static bool compare_series(sides *self, int table, const p2_series *own, p2_error *error) {
    p2_comparison *comparison = self->comparison;
    const p2_series *other = p2_series_find(&self->sets[!table], own->name);
    other = other && (other->unit || !self->readers[!table]) ? other : NULL;
    if (!other && own->origin == P2_SERIES_MAPPED) {
        return fail_unknown(self, own->name, !table, error);
    }
    const p2_series *known = other ? other : own;
    double bound = p2_absolute_bound(&comparison->options.tolerance, known->kind);
    if (other) {
        self->compared_count++;
        self->has_kind[known->kind] = true;
    }
    if ((isnan(bound) && (other || own->origin == P2_SERIES_LISTED)) ||
        p2_comparison_ignores(comparison, known->table) ||
        p2_comparison_is_past_end(comparison, own->samples.items[0].time)) {
        return true;
    }
    if (other && (own->mistake || other->mistake)) {
        return p2_fail(error, "%s", own->mistake ? own->mistake : other->mistake);
    }
    if (other) {
        return compare_pair(self, (const p2_series *[]){table ? other : own, table ? own : other},
                            table, bound) ||
               p2_fail_memory(error);
    }
    if (self->unknown_count++ < MOST_NAMED_SERIES) {
        p2_text_format(&self->unknown_names, "%s%s", self->unknown_count > 1 ? ", " : "",
                       own->name);
    }
    return true;
}

/* Compares the series of one origin, and tells of those that the other side lacks. */
static bool compare_origin(sides *self, int table, p2_series_origin origin, p2_error *error) {
    const p2_series_set *set = &self->sets[table];
    self->unknown_count = 0;
    p2_text_truncate(&self->unknown_names, 0);
    bool good = true;
    for (size_t i = 0; good && i < set->list.count; i++) {
        good = set->list.items[i].origin != origin ||
               compare_series(self, table, &set->list.items[i], error);
    }
    if (self->unknown_count > 0) {
        p2_add_report_line(origin == P2_SERIES_LISTED ? &self->comparison->faults
                                                      : &self->comparison->notes,
                           "only %c has %s%s", 'A' + table, p2_text_string(&self->unknown_names),
                           self->unknown_count > MOST_NAMED_SERIES ? " and more" : "");
    }
    return good;
}

static bool read_tables(sides *self, const char *const paths[2], p2_error *error) {
    const p2_compare_options *given = &self->comparison->options;
    const p2_log_reader *log = self->readers[0] ? self->readers[0] : self->readers[1];
    p2_table_options options = {given->maps, given->map_count,
                                .dt = log ? p2_log_get_header(log)->dt : 0};
    options.maps_used = log ? NULL : p2_arena_new(&self->sets[0].arena, bool, given->map_count);
    bool good = log || options.maps_used || p2_fail_memory(error);
    for (int side = 0; good && side < 2; side++) {
        good = self->readers[side] || p2_series_read_table(&self->sets[side], paths[side], &options,
                                                           &self->comparison->notes, error);
    }
    for (size_t i = 0; good && !log && i < given->map_count; i++) {
        good =
            options.maps_used[i] ||
            p2_fail(error,
                    "neither table has the column of --map %s; one that phys2d wrote takes no map",
                    given->maps[i]);
    }
    for (size_t i = 0; good && i < given->ignored_count; i++) {
        good = p2_find_table(log ? p2_log_get_header(log) : NULL, given->ignored[i], &(p2_table){0},
                             error);
    }
    return good;
}

static bool read_log(sides *self, int side, p2_error *error) {
    const p2_series_set *table = &self->sets[!side];
    for (size_t i = 0; i < table->list.count; i++) {
        if (!p2_series_add(&self->sets[side], table->list.items[i].name)) {
            return p2_fail_memory(error);
        }
    }
    const p2_log_summary *summary = p2_log_get_summary(self->readers[side]);
    if (summary->warning) {
        p2_add_report_line(&self->comparison->faults, "%s", summary->warning);
    }
    return p2_series_read_log(&self->sets[side], self->readers[side],
                              (p2_series_span){.until = INFINITY}, error);
}

static bool has_origin(const p2_series_set *set, p2_series_origin origin) {
    for (size_t i = 0; i < set->list.count; i++) {
        if (set->list.items[i].origin == origin) {
            return true;
        }
    }
    return false;
}

/* The side whose values are sought in the other, which stands for the run. Of two tables it is the
 * one with mapped values, or else the one that lists no bodies, or else B. */
static int leading_side(const sides *self) {
    if (self->readers[0] || self->readers[1]) {
        return self->readers[1] == NULL;
    }
    const p2_series_set *a = &self->sets[0];
    const p2_series_set *b = &self->sets[1];
    return has_origin(b, P2_SERIES_MAPPED) ||
           (!has_origin(a, P2_SERIES_MAPPED) &&
            (has_origin(a, P2_SERIES_LISTED) || !has_origin(b, P2_SERIES_LISTED)));
}

/* Suggests a map: of a heading that is nearly a value's name, or else of the first of each. */
static bool fail_unmapped(const sides *self, int table, p2_error *error) {
    p2_series_set usual = {0};
    p2_log_reader *log = self->readers[!table];
    if (!log || p2_series_add_usual(&usual, log, error)) {
        const p2_series_set *values = log ? &usual : &self->sets[!table];
        const p2_series_set *columns = &self->sets[table];
        p2_spelling spelling = {0};
        for (size_t i = 0; !spelling.best && i < columns->list.count; i++) {
            const char *heading = columns->list.items[i].name;
            spelling = p2_spelling_start(heading, strlen(heading));
            for (size_t k = 0; k < values->list.count; k++) {
                p2_spelling_try(&spelling, values->list.items[k].name);
            }
        }
        const char *first = values->list.count > 0 ? values->list.items[0].name : "BODY.x";
        p2_fail(error,
                "no column of %s is named as a value of %s; assign them, as in --map '%s=%s'",
                self->names[table], self->names[!table],
                spelling.best ? spelling.typo : columns->list.items[0].name,
                spelling.best ? spelling.best : first);
    }
    p2_series_set_free(&usual);
    return false;
}

static void report_nothing_compared(const sides *self) {
    p2_text kinds = {0};
    for (p2_quantity_kind kind = 0; kind < P2_QUANTITY_KIND_COUNT; kind++) {
        if (self->has_kind[kind] &&
            isnan(p2_absolute_bound(&self->comparison->options.tolerance, kind))) {
            p2_text_add(&kinds, kinds.length > 0 ? ", " : "; the columns need a tolerance for ");
            p2_text_add(&kinds, p2_quantity_kind_names[kind]);
        }
    }
    p2_add_report_line(&self->comparison->faults, "no value is left to compare%s",
                       p2_text_string(&kinds));
    p2_text_free(&kinds);
}

static bool compare_with_table(sides *self, const char *const paths[2], p2_error *error) {
    p2_comparison *comparison = self->comparison;
    bool good = read_tables(self, paths, error);
    int table = leading_side(self);
    good = good && (!self->readers[!table] || read_log(self, !table, error));
    for (p2_series_origin origin = P2_SERIES_MAPPED; good && origin <= P2_SERIES_GUESSED;
         origin++) {
        good = compare_origin(self, table, origin, error);
    }
    if (!good) {
        return false;
    }
    if (self->compared_count == 0 && comparison->faults.length == 0) {
        return fail_unmapped(self, table, error);
    }
    extent extents[2];
    for (int side = 0; side < 2; side++) {
        extents[side] = self->readers[side] ? extent_of_log(self->readers[side])
                                            : extent_of_table(&self->sets[side]);
    }
    if (comparison->frame_count == 0 &&
        fmax(extents[0].start, extents[1].start) <= fmin(extents[0].end, extents[1].end)) {
        report_nothing_compared(self);
    } else {
        check_ends(comparison, extents,
                   (bool[]){self->readers[0] != NULL, self->readers[1] != NULL});
    }
    return p2_comparison_conclude(comparison, error);
}

/* ---- Either ---- */

static bool compare_sides(p2_comparison *comparison, const char *const paths[2], p2_log_reader *b,
                          p2_error *error) {
    if (comparison->reader && b) {
        return comparison->options.map_count > 0
                   ? p2_fail(error,
                             "--map names the columns of a table, and both of these are logs")
               : comparison->options.by_time ? compare_logs(comparison, b, error)
                                             : p2_log_feed(b, &comparison->sink, error);
    }
    comparison->has_table = comparison->options.by_time = true;
    sides self = {comparison,
                  {p2_text_string(&comparison->name_a), p2_text_string(&comparison->name_b)},
                  .readers = {comparison->reader, b}};
    bool good = compare_with_table(&self, paths, error);
    p2_series_set_free(&self.sets[0]);
    p2_series_set_free(&self.sets[1]);
    p2_text_free(&self.unknown_names);
    return good;
}

p2_comparison *p2_compare_files(const char *path_a, const char *path_b, p2_log_reader *reader_b,
                                const p2_compare_options *options, p2_error *error) {
    p2_comparison *comparison = p2_is_table_file(path_a)
                                    ? p2_comparison_create(p2_input_name(path_a), options, error)
                                    : p2_comparison_open(path_a, options, error);
    p2_log_reader *opened = NULL;
    bool good = comparison &&
                (reader_b || p2_is_table_file(path_b) || (opened = p2_log_open(path_b, error))) &&
                compare_sides(comparison, (const char *[]){path_a, path_b},
                              reader_b ? reader_b : opened, error);
    p2_log_close(opened);
    if (!good) {
        p2_comparison_destroy(comparison);
    }
    return good ? comparison : NULL;
}
