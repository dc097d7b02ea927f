#include "log/compare/comparison.h"

#include "base/input_file.h"
#include "log/compare/causes.h"
#include "log/labels.h"
#include "log/precision.h"

#include <inttypes.h>

void p2_add_report_line(p2_text *lines, const char *format, ...) {
    p2_text line = {0};
    va_list arguments;
    va_start(arguments, format);
    p2_text_format_list(&line, format, arguments);
    va_end(arguments);
    p2_text_add_printable(lines, p2_text_string(&line));
    p2_text_add_char(lines, '\n');
    lines->failed |= line.failed;
    p2_text_free(&line);
}

void p2_comparison_differs_at(p2_comparison *comparison, int64_t frame, double time) {
    p2_verdict *verdict = &comparison->verdict;
    if (!(verdict->first_time <= time)) {
        verdict->first_frame = frame;
        verdict->first_time = time;
    }
}

/* ---- The headers ---- */

static bool check_probes(p2_comparison *comparison, const p2_log_header *a,
                         const p2_log_header *b) {
    for (size_t i = 0; i < a->probe_count || i < b->probe_count; i++) {
        const char *name_a = i < a->probe_count ? a->probe_names[i] : "absent";
        const char *name_b = i < b->probe_count ? b->probe_names[i] : "absent";
        if (i >= a->probe_count || i >= b->probe_count || strcmp(name_a, name_b) != 0) {
            p2_add_report_line(&comparison->faults, "probe %zu is %s in A and %s in B", i + 1,
                               name_a, name_b);
            return false;
        }
    }
    return true;
}

bool p2_comparison_ignores(const p2_comparison *comparison, const char *name) {
    const char *view =
        strcmp(name, P2_STORED_LABELS) == 0 ? p2_table_specs[P2_TABLE_LABELS].name : name;
    for (size_t i = 0; i < comparison->options.ignored_count; i++) {
        const char *ignored = comparison->options.ignored[i];
        if (strcmp(ignored, name) == 0 || strcmp(ignored, view) == 0) {
            return true;
        }
    }
    return false;
}

static void pair_tables(p2_comparison *comparison, const p2_log_header *a, const p2_log_header *b,
                        p2_table in_a, p2_table in_b) {
    const p2_table_spec *spec = p2_spec_of(a, in_a);
    if (!p2_specs_equal(spec, p2_spec_of(b, in_b))) {
        if (spec->base == P2_NO_TABLE || spec->base != p2_spec_of(b, in_b)->base) {
            p2_add_report_line(&comparison->faults, "the %s tables have different columns",
                               spec->name);
            return;
        }
        p2_add_report_line(
            &comparison->notes,
            "the %s tables have different columns, and are compared in the usual ones", spec->name);
        in_a = in_b = spec->base;
    }
    const p2_tolerance *tolerance = &comparison->options.tolerance;
    if (p2_table_is_bounded(tolerance, p2_spec_of(a, in_a)) &&
        !(comparison->options.by_time && spec->kind == P2_KIND_EVENT) &&
        (in_a != P2_TABLE_PROBES || check_probes(comparison, a, b))) {
        comparison->comparer.tables |= P2_TABLE_BIT(in_a);
        comparison->comparer.tables_b[in_a] = in_b;
    }
}

static void choose_tables(p2_comparison *comparison, const p2_log_header *a,
                          const p2_log_header *b) {
    for (int side = 0; side < 2; side++) {
        const p2_log_header *own = side ? b : a;
        for (p2_table table = 0; table < p2_table_count(own); table++) {
            const p2_table_spec *spec = p2_spec_of(own, table);
            if (p2_find_kept_table(own, spec->name) != table ||
                p2_comparison_ignores(comparison, spec->name)) {
                continue;
            }
            p2_table other = p2_find_kept_table(side ? a : b, spec->name);
            if (other == P2_NO_TABLE) {
                p2_add_report_line(&comparison->notes, "only %c keeps the %s table", 'A' + side,
                                   spec->name);
            } else if (side == 0) {
                pair_tables(comparison, a, b, table, other);
                p2_table definitions =
                    spec->base == P2_TABLE_JOINTS ? P2_TABLE_LINKS : P2_TABLE_GROUPS;
                if ((spec->base == P2_TABLE_JOINTS &&
                     !p2_comparison_ignores(comparison, "links")) ||
                    spec->base == P2_TABLE_PARTICLES) {
                    pair_tables(comparison, a, b, p2_stored_table(a, definitions),
                                p2_stored_table(b, definitions));
                }
            }
        }
    }
    if (comparison->comparer.tables == 0 && comparison->faults.length == 0 &&
        !comparison->compares_hashes) {
        p2_add_report_line(&comparison->faults, "no table is left to compare");
    }
}

static bool same_patterns(const p2_log_settings *a, const p2_log_settings *b) {
    bool same = a->body_pattern_count == b->body_pattern_count;
    for (size_t i = 0; same && i < a->body_pattern_count; i++) {
        same = strcmp(a->body_patterns[i], b->body_patterns[i]) == 0;
    }
    return same;
}

static void check_settings(p2_comparison *comparison, const p2_log_settings *a,
                           const p2_log_settings *b) {
    double step_a = p2_precision_of(a->precision).step;
    double step_b = p2_precision_of(b->precision).step;
    if (step_a != step_b) {
        comparison->comparer.rounding = (step_a + step_b) / 2;
        p2_add_report_line(
            &comparison->notes,
            "the precisions differ, so values need agree only within their rounding");
    }
    if (a->every != b->every && !comparison->options.by_time) {
        p2_add_report_line(&comparison->notes,
                           "log.every is %" PRId64 " in A and %" PRId64
                           " in B; values are compared where both have them",
                           a->every, b->every);
    }
    if (!same_patterns(a, b)) {
        p2_add_report_line(&comparison->notes,
                           "the motion of a body is compared only if both keep it");
    }
}

static bool check_memory(const p2_comparison *comparison, p2_error *error) {
    return !(comparison->faults.failed || comparison->causes.failed || comparison->notes.failed ||
             comparison->name_a.failed || comparison->name_b.failed) ||
           p2_fail_memory(error);
}

static bool begin(p2_sink *sink, const p2_log_header *b, p2_error *error) {
    p2_comparison *comparison = (p2_comparison *)sink;
    const p2_log_header *a = p2_log_get_header(comparison->reader);
    for (size_t i = 0; i < comparison->options.ignored_count; i++) {
        const char *name = comparison->options.ignored[i];
        if (p2_find_kept_table(b, name) == P2_NO_TABLE &&
            !p2_find_table(a, name, &(p2_table){0}, error)) {
            return false;
        }
    }
    p2_verdict *verdict = &comparison->verdict;
    verdict->scene_differs = p2_describe_scene_changes(&comparison->causes, a, b);
    verdict->options_differ = p2_describe_option_changes(&comparison->causes, a, b);
    verdict->revision_differs = a->physics_revision != b->physics_revision;
    if (verdict->revision_differs) {
        p2_add_report_line(&comparison->causes,
                           "the physics revision is %" PRIu32 " in A and %" PRIu32 " in B",
                           a->physics_revision, b->physics_revision);
    }
    if (a->dt != b->dt && !comparison->options.by_time) {
        p2_text_add(&comparison->faults, "the time step is ");
        p2_text_add_double(&comparison->faults, a->dt);
        p2_text_add(&comparison->faults, " s in A and ");
        p2_text_add_double(&comparison->faults, b->dt);
        p2_text_add(&comparison->faults, " s in B; phys2d-diff --by time compares such runs\n");
    }
    choose_tables(comparison, a, b);
    check_settings(comparison, &a->settings, &b->settings);

    return check_memory(comparison, error);
}

/* ---- The frames ---- */

/* A is read rather than sought, so that no damage in it goes unseen. */
static bool read_up_to(p2_comparison *comparison, int64_t frame, p2_error *error) {
    while (!comparison->state || comparison->state->frame < frame) {
        if (!p2_log_next(comparison->reader, &comparison->state, error)) {
            return false;
        }
        if (!comparison->state) {
            break;
        }
    }
    return true;
}

bool p2_comparison_take(p2_comparison *comparison, const p2_log_state *a, const p2_log_state *b,
                        p2_error *error) {
    comparison->frame_count++;
    if (!p2_compare_states(&comparison->comparer, a, b)) {
        return p2_fail_memory(error);
    }
    if (comparison->hash_frame >= 0 || comparison->comparer.findings.count > 0) {
        p2_comparison_differs_at(comparison, a->frame, a->time);
    }
    return true;
}

static bool write_frame(p2_sink *sink, const p2_log_state *b, p2_error *error) {
    p2_comparison *comparison = (p2_comparison *)sink;
    comparison->first_frame_b =
        comparison->first_frame_b < 0 ? b->frame : comparison->first_frame_b;
    comparison->last_frame_b = b->frame;
    if (!read_up_to(comparison, b->frame, error)) {
        return false;
    }
    const p2_log_state *a = comparison->state;
    if (!a || a->frame != b->frame || p2_comparison_is_past_end(comparison, a->time)) {
        return true;
    }
    if (comparison->compares_hashes && comparison->hash_frame < 0 && a->hash != b->hash) {
        comparison->hash_frame = a->frame;
        comparison->hash_a = a->hash;
        comparison->hash_b = b->hash;
    }
    return p2_comparison_take(comparison, a, b, error);
}

/* Whether both runs last as long as the comparison, so that how they end does not matter. */
static bool both_reach_the_end(const p2_comparison *comparison, const p2_log_summary *a) {
    int64_t last =
        a->last_frame < comparison->last_frame_b ? a->last_frame : comparison->last_frame_b;
    return p2_comparison_is_past_end(comparison, (double)(last + 1) *
                                                     p2_log_get_header(comparison->reader)->dt);
}

static void check_extents(p2_comparison *comparison, const p2_log_summary *a) {
    int64_t last_b = comparison->last_frame_b;
    if (comparison->frame_count == 0) {
        p2_add_report_line(&comparison->faults, "they have no frame in common");
        return;
    }
    if (a->first_frame != comparison->first_frame_b) {
        p2_add_report_line(&comparison->notes,
                           "A starts at frame %" PRId64 " and B at frame %" PRId64
                           "; earlier frames are not compared",
                           a->first_frame, comparison->first_frame_b);
    }
    if (a->last_frame != last_b && !both_reach_the_end(comparison, a)) {
        p2_add_report_line(&comparison->faults,
                           "A ends at frame %" PRId64 " and B at frame %" PRId64, a->last_frame,
                           last_b);
        int64_t frame = 1 + (a->last_frame < last_b ? a->last_frame : last_b);
        p2_comparison_differs_at(comparison, frame,
                                 (double)frame * p2_log_get_header(comparison->reader)->dt);
    }
}

bool p2_comparison_conclude(p2_comparison *comparison, p2_error *error) {
    p2_findings *findings = &comparison->comparer.findings;
    p2_verdict *verdict = &comparison->verdict;
    comparison->failing_columns =
        p2_column_errors_judge(&findings->columns, &comparison->options.tolerance);
    verdict->equal = isnan(verdict->first_time) && comparison->faults.length == 0 &&
                     comparison->failing_columns == 0;
    verdict->close_until = findings->close_until;
    verdict->maybe_close_until = findings->maybe_close_until;
    verdict->stays_close = !findings->has_diverged;
    verdict->greatest_distance = findings->greatest_distance;
    return check_memory(comparison, error);
}

static bool finish(p2_sink *sink, const char *stop_reason, p2_error *error) {
    p2_comparison *comparison = (p2_comparison *)sink;
    const p2_log_summary *a = p2_log_get_summary(comparison->reader);
    if (!comparison->options.by_time && !read_up_to(comparison, INT64_MAX, error)) {
        return false;
    }
    if (!comparison->options.by_time) {
        check_extents(comparison, a);
    }
    if (!a->stop_reason) {
        p2_add_report_line(&comparison->faults, "%s", a->warning);
    }
    if (!stop_reason) {
        p2_add_report_line(&comparison->faults, "%s is cut short",
                           p2_text_string(&comparison->name_b));
    }
    if (stop_reason && a->stop_reason && strcmp(stop_reason, a->stop_reason) != 0 &&
        !comparison->options.by_time && !both_reach_the_end(comparison, a)) {
        p2_add_report_line(&comparison->faults, "the reason to stop is '%s' in A and '%s' in B",
                           *a->stop_reason ? a->stop_reason : "last frame",
                           *stop_reason ? stop_reason : "last frame");
    }
    if (comparison->comparer.findings.unmatched_events > 0) {
        p2_add_report_line(
            &comparison->notes,
            "contact events that only one has at their frame are passed over: %" PRIu64 " in all",
            comparison->comparer.findings.unmatched_events);
    }
    return p2_comparison_conclude(comparison, error);
}

static void leave(p2_sink *sink) {
    (void)sink;
}

/* ---- The comparison ---- */

p2_comparison *p2_comparison_create(const char *name_a, const p2_compare_options *options,
                                    p2_error *error) {
    p2_comparison *comparison = calloc(1, sizeof *comparison);
    if (!comparison) {
        p2_fail_memory(error);
        return NULL;
    }
    comparison->sink = (p2_sink){begin, write_frame, NULL, finish, leave};
    comparison->comparer.tolerance = options->tolerance;
    comparison->comparer.by_time = options->by_time;
    comparison->comparer.findings.close_until = comparison->verdict.first_time = (double)NAN;
    comparison->options = *options;
    comparison->compares_hashes = p2_tolerance_is_exact(&options->tolerance) && !options->by_time &&
                                  !p2_comparison_ignores(comparison, "bodies") &&
                                  !p2_comparison_ignores(comparison, "particles");
    comparison->verdict.first_frame = comparison->hash_frame = -1;
    comparison->first_frame_b = comparison->last_frame_b = -1;
    p2_text_add(&comparison->name_b, options->name_b ? options->name_b : "this run");
    p2_text_add(&comparison->name_a, name_a);
    return comparison;
}

p2_comparison *p2_comparison_open(const char *path_a, const p2_compare_options *options,
                                  p2_error *error) {
    p2_comparison *comparison = p2_comparison_create(p2_input_name(path_a), options, error);
    if (comparison && !(comparison->reader = p2_log_open(path_a, error))) {
        p2_comparison_destroy(comparison);
        return NULL;
    }
    return comparison;
}

void p2_comparison_destroy(p2_comparison *comparison) {
    if (comparison) {
        p2_log_close(comparison->reader);
        p2_state_comparer_free(&comparison->comparer);
        p2_text_free(&comparison->name_a);
        p2_text_free(&comparison->name_b);
        p2_text_free(&comparison->faults);
        p2_text_free(&comparison->causes);
        p2_text_free(&comparison->notes);
        free(comparison);
    }
}

p2_sink *p2_comparison_sink(p2_comparison *comparison) {
    return &comparison->sink;
}

p2_verdict p2_comparison_verdict(const p2_comparison *comparison) {
    return comparison->verdict;
}
