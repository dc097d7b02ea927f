#include "base/profile.h"

#include <string.h>
#include <time.h>

double p2_seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* NULL if it is new and there is no room. */
static p2_phase *find_phase(p2_profile *profile, const char *name, bool parallel) {
    p2_phase *phase = profile->phases;
    const p2_phase *end = phase + profile->phase_count;
    while (phase < end && (phase->parallel != parallel || strcmp(phase->name, name) != 0)) {
        phase++;
    }
    if (phase == end) {
        if (profile->phase_count == P2_MAX_PHASES) {
            return NULL;
        }
        profile->phase_count++;
        *phase = (p2_phase){.name = name, .parallel = parallel};
    }
    return phase;
}

void p2_profile_add(p2_profile *profile, const char *name, bool parallel) {
    p2_phase *phase = find_phase(profile, name, parallel);
    if (phase) {
        double now = p2_seconds_now();
        phase->seconds += now - profile->last_mark;
        profile->last_mark = now;
    }
}

void p2_profile_merge(p2_profile *sum, const p2_profile *part) {
    for (size_t i = 0; i < part->phase_count; i++) {
        p2_phase *phase = find_phase(sum, part->phases[i].name, part->phases[i].parallel);
        if (phase) {
            phase->seconds += part->phases[i].seconds;
        }
    }
}
