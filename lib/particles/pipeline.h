/* Runs several passes as if each finished before the next began, but a slab of rows at a time: a
 * later pass follows a few rows behind the earlier, and finds their data still in the cache. */
#ifndef P2_PARTICLES_PIPELINE_H
#define P2_PARTICLES_PIPELINE_H

#include "particles/state.h"

enum {
    P2_MAX_STAGES = 3
};

typedef struct p2_stage {
    p2_chunk_pass *pass;
    const char *phase;
    size_t done, collected; /* chunks that it has run on, and whose reactions the bodies have */
} p2_stage;

typedef struct p2_pipeline {
    const p2_substep *step;
    p2_stage stages[P2_MAX_STAGES];
    size_t count;
} p2_pipeline;

/* The pass may read its particles' neighbours, and the bodies that they touch. */
static inline void p2_pipeline_add(p2_pipeline *pipeline, p2_chunk_pass *pass, const char *phase) {
    pipeline->stages[pipeline->count++] = (p2_stage){pass, phase, 0, 0};
}

/* Runs the passes added since the last call, on a sorted system. Stops at the first fault. */
p2_chunk_fault p2_pipeline_flush(p2_pipeline *pipeline);

#endif
