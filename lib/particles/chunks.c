#include "particles/chunks.h"

enum {
    LEAST_THREADED_CHUNKS = 3
};

p2_chunk_fault p2_system_fault(const p2_system *system) {
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        if (system->chunks.items[i].fault != P2_CHUNK_FINE) {
            return system->chunks.items[i].fault;
        }
    }
    return P2_CHUNK_FINE;
}

p2_pool *p2_system_pool(const p2_particles *particles, const p2_system *system) {
    return p2_chunk_count(system) >= LEAST_THREADED_CHUNKS ? particles->options.pool : NULL;
}

typedef struct pass_job {
    const p2_substep *step;
    p2_chunk_pass *pass;
    p2_chunk *chunks;
} pass_job;

static void run_chunk(void *context, size_t index, int worker) {
    (void)worker;
    const pass_job *job = context;
    job->pass(job->step, &job->chunks[index]);
}

void p2_run_pass_on(const p2_substep *step, p2_chunk_pass *pass, size_t first, size_t end) {
    if (first < end) {
        pass_job job = {step, pass, &step->system->chunks.items[first]};
        p2_pool_run(p2_system_pool(step->particles, step->system), end - first, run_chunk, &job);
    }
}
