/* A system's memory: adding, removing and finding particles. */
#ifndef P2_PARTICLES_STORE_H
#define P2_PARTICLES_STORE_H

#include "particles/state.h"

typedef struct p2_rank_range {
    int32_t begin, end;
} p2_rank_range;

void p2_system_free(p2_system *system);

/* A column that is not in use holds zeros, and need not move. */
bool p2_column_in_use(const p2_system *system, int column);

/* Makes the system hold so many particles. New ones are not initialised. False without memory. */
bool p2_system_resize(p2_system *system, size_t count);
/* Sets what kernels read past the last particle. Sorting needs it, since it swaps the columns. */
void p2_system_pad(p2_system *system);
/* Removes the particles that `zombies` marks, and tells the model. */
void p2_system_remove_zombies(p2_system *system);
/* The columns and the records. */
void p2_system_archive_particles(p2_system *system, p2_archive *archive);

/* Makes `index_of` give the index of the particle in each rank. */
void p2_system_find_indices(p2_particles *particles, p2_system *system);
/* One chunk's share of that. */
p2_chunk_pass p2_note_indices;

/* The first particle of the chunk, from `index` on, that has one of the flags; or else its end. */
static inline int32_t p2_next_flagged(const p2_system *system, const p2_chunk *chunk, int32_t index,
                                      uint32_t flags) {
    if (!(chunk->flags & flags)) {
        return chunk->end;
    }
    while (index < chunk->end && !((uint32_t)system->now.flags[index] & flags)) {
        index++;
    }
    return index;
}

/* Visits a group's particles in order of id. */
typedef struct p2_member_walk {
    const int32_t *index_of, *groups;
    p2_rank_range ranks;
    int32_t group;
} p2_member_walk;

p2_member_walk p2_walk_members(p2_particles *particles, int32_t group);

/* The next member's index, or P2_NONE. */
static inline int32_t p2_next_member(p2_member_walk *walk) {
    while (walk->ranks.begin < walk->ranks.end) {
        int32_t index = walk->index_of[walk->ranks.begin++];
        if (walk->groups[index] == walk->group) {
            return index;
        }
    }
    return P2_NONE;
}

static inline void p2_swap_floats(float **a, float **b) {
    float *held = *a;
    *a = *b;
    *b = held;
}

#endif
