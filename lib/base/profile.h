/* Time by phase. With a NULL profile nothing reads the clock. */
#ifndef P2_BASE_PROFILE_H
#define P2_BASE_PROFILE_H

#include <stdbool.h>
#include <stddef.h>

enum {
    P2_MAX_PHASES = 48
};

typedef struct p2_phase {
    const char *name;
    double seconds;
    bool parallel; /* whether more threads could share it */
} p2_phase;

typedef struct p2_profile {
    p2_phase phases[P2_MAX_PHASES];
    size_t phase_count;
    double last_mark; /* set it to p2_seconds_now() to start */
} p2_profile;

/* From a monotonic clock. */
double p2_seconds_now(void);
void p2_profile_add(p2_profile *profile, const char *name, bool parallel);
void p2_profile_merge(p2_profile *sum, const p2_profile *part);

/* Charges the time since the last mark to the phase of this name, a string literal. */
static inline void p2_profile_mark(p2_profile *profile, const char *name, bool parallel) {
    if (profile) {
        p2_profile_add(profile, name, parallel);
    }
}

#endif
