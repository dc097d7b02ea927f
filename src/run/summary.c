#include "src/run/summary.h"

#include <inttypes.h>

/* ---- The profile ---- */

static double seconds_in(const p2_profile *profile, bool serial_only) {
    double seconds = 0;
    for (size_t i = 0; i < profile->phase_count; i++) {
        seconds += serial_only && profile->phases[i].parallel ? 0 : profile->phases[i].seconds;
    }
    return seconds;
}

static double share_of(const p2_profile *profile, double seconds) {
    return seconds > 0 ? seconds / seconds_in(profile, false) : 0;
}

static int compare_phases(const void *first, const void *second) {
    const p2_phase *a = first;
    const p2_phase *b = second;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static void add_profile_row(p2_text *text, const p2_profile *profile, const char *name,
                            double seconds, const char *threads) {
    p2_text_format(text, "%-28s %10.4f %6.1f%%%s\n", name, seconds,
                   100 * share_of(profile, seconds), threads);
}

void p2_add_profile_table(p2_text *text, const p2_profile *profile) {
    p2_profile sorted = *profile;
    qsort(sorted.phases, sorted.phase_count, sizeof *sorted.phases, compare_phases);
    p2_text_format(text, "%-28s %10s %7s  %s\n", "phase", "seconds", "share", "threads");
    for (size_t i = 0; i < sorted.phase_count; i++) {
        const p2_phase *phase = &sorted.phases[i];
        add_profile_row(text, profile, phase->name, phase->seconds,
                        phase->parallel ? "  all" : "  one");
    }
    add_profile_row(text, profile, "total on one thread", seconds_in(profile, true), "");
    add_profile_row(text, profile, "total", seconds_in(profile, false), "");
}

static void add_profile_json(p2_text *text, const p2_profile *profile) {
    p2_text_format(text, ", \"serial_share\": %.4f, \"profile\": [",
                   share_of(profile, seconds_in(profile, true)));
    for (size_t i = 0; i < profile->phase_count; i++) {
        const p2_phase *phase = &profile->phases[i];
        p2_text_add(text, i > 0 ? ", {\"phase\": " : "{\"phase\": ");
        p2_text_add_json(text, phase->name);
        p2_text_format(text, ", \"seconds\": %.9f, \"parallel\": %s}", phase->seconds,
                       phase->parallel ? "true" : "false");
    }
    p2_text_add_char(text, ']');
}

/* ---- The line ---- */

static void add_count(p2_text *text, int64_t count, const char *one, const char *many) {
    p2_text_format(text, "%" PRId64 " %s", count, count == 1 ? one : many);
}

static void add_count_if_any(p2_text *text, int64_t count, const char *one, const char *many) {
    if (count > 0) {
        p2_text_add(text, ", ");
        add_count(text, count, one, many);
    }
}

void p2_add_summary_line(p2_text *text, const p2_run_account *account) {
    const p2_run_summary *summary = account->summary;
    p2_text_add_printable(text, account->scene_name);
    p2_text_add(text, ": ");
    add_count(text, summary->frames, "frame", "frames");
    if (*summary->stop_reason) {
        p2_text_add(text, " (");
        p2_text_add_printable(text, summary->stop_reason);
        p2_text_add_char(text, ')');
    }
    add_count_if_any(text, summary->bodies, "body", "bodies");
    add_count_if_any(text, summary->joints, "joint", "joints");
    add_count_if_any(text, summary->particles, "particle", "particles");
    if (summary->expectations_failed > 0) {
        p2_text_format(text, ", %zu of ", summary->expectations_failed);
        add_count(text, (int64_t)summary->expectations_checked, "expectation failed",
                  "expectations failed");
    } else {
        add_count_if_any(text, (int64_t)summary->expectations_checked, "expectation held",
                         "expectations held");
    }
    if (account->comparison) {
        bool equal = p2_comparison_verdict(account->comparison).equal;
        p2_text_add(text, equal ? ", equals the golden" : ", differs from the golden");
    }
    p2_text_format(text, ", %.3f s, hash %016" PRIx64,
                   account->load_seconds + summary->step_seconds, summary->hash);
    if (account->log_path) {
        p2_text_add(text, " -> ");
        p2_text_add_printable(text, account->log_path);
    }
    p2_text_add_char(text, '\n');
}

/* ---- JSON ---- */

static void add_probes_json(p2_text *text, const p2_instance *instance) {
    p2_text_add(text, ", \"probes\": {");
    for (size_t i = 0; i < instance->probes.count; i++) {
        p2_text_add(text, i > 0 ? ", " : "");
        p2_text_add_json(text, instance->probes.items[i].name);
        p2_text_add(text, ": ");
        p2_text_add_json_number(text, instance->probes.items[i].value);
    }
    p2_text_add_char(text, '}');
}

void p2_add_summary_json(p2_text *text, const p2_run_account *account) {
    static const char *const STATUSES[] = {[P2_RUN_OK] = "ok",
                                           [P2_RUN_EXPECT_FAILED] = "expect_failed",
                                           [P2_RUN_INTERRUPTED] = "interrupted",
                                           [P2_RUN_NONFINITE] = "nonfinite",
                                           [P2_RUN_INVALID] = "invalid",
                                           [P2_RUN_FAILED] = "failed"};
    const p2_run_summary *summary = account->summary;
    p2_text_format(text,
                   "{\"frames\": %" PRId64 ", \"bodies\": %" PRId64 ", \"joints\": %" PRId64
                   ", \"particles\": %" PRId64 ", \"hash\": \"%016" PRIx64 "\"",
                   summary->frames, summary->bodies, summary->joints, summary->particles,
                   summary->hash);
    p2_text_format(text, ", \"load_seconds\": %.9f, \"step_seconds\": %.9f", account->load_seconds,
                   summary->step_seconds);
    p2_text_format(text, ", \"threads\": %d, \"simd\": \"%s\", \"solver\": \"%s\"",
                   summary->threads, p2_simd_name(summary->simd),
                   account->instance->settings.solver == P2_SOLVER_SOFT ? "soft" : "classic");
    p2_text_add(text, ", \"stop_reason\": ");
    p2_text_add_json(text, summary->stop_reason);
    p2_text_format(text,
                   ", \"status\": \"%s\", \"expectations_checked\": %zu, "
                   "\"expectations_failed\": %zu",
                   STATUSES[summary->status], summary->expectations_checked,
                   summary->expectations_failed);
    if (summary->status <= P2_RUN_INTERRUPTED) {
        add_probes_json(text, account->instance);
    }
    if (account->profile) {
        add_profile_json(text, account->profile);
    }
    if (account->comparison) {
        p2_text_add(text, ", \"golden\": ");
        p2_comparison_report_json(account->comparison, text);
        p2_text_truncate(text, text->length - (text->length > 0)); /* its newline */
    }
    p2_text_add(text, "}\n");
}
