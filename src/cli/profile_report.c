#include "src/cli/profile_report.h"

#include <stdlib.h>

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

void p2_add_profile_json(p2_text *text, const p2_profile *profile) {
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
