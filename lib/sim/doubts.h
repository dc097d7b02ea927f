/* Watches a run for the signs that its result is wrong, and warns once of each kind. Most signs
 * are sought only every so many frames, which bounds the cost. */
#ifndef P2_SIM_DOUBTS_H
#define P2_SIM_DOUBTS_H

#include "sim/space.h"

/* An overlap or an open joint that has been seen once. It is a doubt if it stays. */
typedef struct p2_suspect {
    p2_handle objects[2]; /* two fixtures, or a joint twice */
    float size;           /* 0: there is none */
} p2_suspect;

typedef struct p2_energy_watch {
    bool has_sample;
    double sample; /* the energy, less the work done */
    double gain;   /* the greatest unexplained rise that ends at that sample */
    double scale;  /* the most kinetic and elastic energy seen */
    double noise;  /* what settling contacts can add, when that was last worked out */
} p2_energy_watch;

/* Zeroed, it is ready. */
typedef struct p2_doubts {
    int64_t countdown; /* steps to the next survey */
    p2_suspect overlap, joint;
    bool suspects_particles; /* at the last survey */
    p2_energy_watch energy;
    p2_log_doubt raised[P2_DOUBT_COUNT]; /* in order; they own their messages */
    size_t count;
    size_t earlier_count; /* of those raised before the last step */
} p2_doubts;

void p2_doubts_before_step(p2_doubts *doubts, p2_space *space);
/* Before any joint that broke is destroyed. */
void p2_doubts_after_step(p2_doubts *doubts, p2_space *space);
void p2_doubts_archive(p2_doubts *doubts, p2_archive *archive);
void p2_doubts_free(p2_doubts *doubts);

#endif
