#include "particles/pipeline.h"

#include "particles/chunks.h"
#include "particles/surroundings.h"

enum {
    SLAB_CHUNKS_PER_THREAD = 8
};

/* Moves `end` past the chunks that lie more than `rows` below all those from `unfinished` on. */
static size_t catch_up(const p2_system *system, size_t end, size_t unfinished, int32_t rows) {
    if (unfinished == p2_chunk_count(system)) {
        return unfinished;
    }
    const p2_chunk *chunks = system->chunks.items;
    int32_t limit = system->derived.row[chunks[unfinished].begin] - rows;
    while (end < unfinished && system->derived.row[chunks[end].end - 1] < limit) {
        end++;
    }
    return end;
}

static void lend_lists(p2_system *system, size_t first, size_t end) {
    for (size_t i = first; i < end && system->spare_lists.count > 0; i++) {
        system->chunks.items[i].lists = system->spare_lists.items[--system->spare_lists.count];
    }
}

/* Last first, so that in a small system each chunk, and so each thread, gets its own again. */
static void take_back_lists(p2_system *system, size_t first, size_t end) {
    for (size_t i = end; i-- > first;) {
        system->spare_lists.items[system->spare_lists.count++] = system->chunks.items[i].lists;
        system->chunks.items[i].lists = (p2_neighbor_lists){0};
    }
}

static void collect_reactions(const p2_substep *step, const p2_chunk *chunk) {
    p2_stand_in *stand_ins = step->system->surroundings.stand_ins.items;
    for (size_t k = 0; k < chunk->reactions.count; k++) {
        p2_reaction *reaction = &chunk->reactions.items[k];
        stand_ins[reaction->stand_in].contact_count += (float)reaction->contact_count;
        p2_stand_in_push(&stand_ins[reaction->stand_in], reaction->push);
        *reaction = (p2_reaction){.stand_in = reaction->stand_in};
    }
}

/* A body must look the same to all chunks that touch it, so it gets a pass's reactions only when
 * the pass has left it behind. */
static p2_chunk_fault run_stage(const p2_substep *step, p2_pipeline_stage *stage, size_t end) {
    p2_system *system = step->system;
    if (stage->use == P2_BORROWS_LISTS) {
        lend_lists(system, stage->done, end);
    }
    p2_run_pass_on(step, stage->pass, stage->done, end);
    if (stage->use == P2_RETURNS_LISTS) {
        take_back_lists(system, stage->done, end);
    }
    p2_mark_phase(step, stage->phase, true);
    for (; stage->done < end; stage->done++) {
        if (system->chunks.items[stage->done].fault != P2_CHUNK_FINE) {
            return system->chunks.items[stage->done].fault;
        }
    }
    size_t passed = catch_up(system, stage->collected, end, system->surroundings.tallest);
    for (; stage->collected < passed; stage->collected++) {
        collect_reactions(step, &system->chunks.items[stage->collected]);
    }
    p2_mark_phase(step, "particle coupling", false);
    return P2_CHUNK_FINE;
}

p2_chunk_fault p2_pipeline_flush(p2_pipeline *pipeline) {
    const p2_system *system = pipeline->step->system;
    size_t slab =
        SLAB_CHUNKS_PER_THREAD * (size_t)p2_pool_size(pipeline->step->particles->options.pool);
    size_t stage_count = pipeline->count;
    pipeline->count = 0;
    for (size_t left = p2_chunk_count(system); left > 0;) {
        /* The last slab takes what is over, so that none is too thin to share among threads. */
        left = left < 2 * slab ? 0 : left - slab;
        for (size_t i = 0; i < stage_count; i++) {
            p2_pipeline_stage *stage = &pipeline->stages[i];
            size_t end = i == 0 ? p2_chunk_count(system) - left
                                : catch_up(system, stage->done, stage[-1].collected,
                                           system->surroundings.tallest + 1);
            p2_chunk_fault fault = run_stage(pipeline->step, stage, end);
            if (fault != P2_CHUNK_FINE) {
                return fault;
            }
        }
    }
    return P2_CHUNK_FINE;
}
