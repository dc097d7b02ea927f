/* Finds each particle's cell, and lists each block's neighbours as diagonals. */
#include "particles/cells.h"
#include "particles/diagonals.h"
#include "particles/passes.h"

enum {
    /* Diagonals tested between looks at the cells. A longer run wastes tests, but the loop's
     * length then varies less, and is mispredicted less often. */
    RUN = 4,
    /* In floats. The lists may have left the nearest caches by the time they are written anew. */
    PREFETCH_AHEAD = 512,
    /* A block with more diagonals than this has a particle with too many neighbours. */
    MAX_DIAGONALS = P2_MAX_NEIGHBORS * P2_LANES
};

/* ---- Cells ---- */

/* p2_cell_number, a lane at a time. */
P2_INLINE p2_ints cell_numbers(p2_floats coordinates, double cells_per_length) {
    typedef double doubles __attribute__((vector_size(8 * P2_LANES)));
    p2_floats furthest = p2_splat(p2_grid_edge(cells_per_length));
    doubles within =
        __builtin_convertvector(p2_lanes_clamp(coordinates, -furthest, furthest), doubles);
    return __builtin_convertvector(within * cells_per_length + P2_CELL_OF_ORIGIN, p2_ints);
}

/* Fills cells[begin..end), and gives their range. */
P2_INLINE void locate_along(p2_chunk *chunk, const float *coordinates, double cells_per_length,
                            int32_t *cells, int32_t *low, int32_t *high) {
    const int32_t end = chunk->end;
    p2_floats least = p2_splat(coordinates[chunk->begin]);
    p2_floats most = least;
    p2_ints finite = p2_splat_int(-1);
    for (int32_t i = chunk->begin; i < end; i += P2_LANES) {
        p2_floats values = p2_load(coordinates + i);
        p2_store_ints(cells + i, cell_numbers(values, cells_per_length));
        values = p2_select(p2_lane_numbers() < end - i, values, least);
        least = p2_lanes_min(values, least);
        most = p2_lanes_max(values, most);
        finite &= p2_lanes_abs(values) <= FLT_MAX;
    }
    if (p2_any(~finite)) {
        chunk->fault = P2_CHUNK_NOT_FINITE;
    }
    p2_ints lows = cell_numbers(least, cells_per_length);
    p2_ints highs = cell_numbers(most, cells_per_length);
    for (int lane = 0; lane < P2_LANES; lane++) {
        *low = p2_lesser(*low, lows[lane]);
        *high = p2_greater(*high, highs[lane]);
    }
}

static void locate(const p2_system *system, const p2_columns *positions, p2_chunk *chunk) {
    double rows = p2_rows_per_length(system->range);
    p2_cell_box box = p2_no_cells();
    locate_along(chunk, positions->y, rows, system->derived.unsorted_row, &box.low_row,
                 &box.high_row);
    locate_along(chunk, positions->x, rows * P2_CELLS_PER_RANGE, system->derived.unsorted_column,
                 &box.low_column, &box.high_column);
    chunk->cells = box;
}

/* ---- Finding diagonals ---- */

typedef struct searcher {
    p2_chunk *chunk;
    const float *x, *y;
    const int32_t *row, *column;
    p2_floats range_squared;
    int32_t *offsets;
    float *distances;
    size_t count, capacity;

    ptrdiff_t first;
    size_t block_start;
    p2_vectors own;
    p2_ints occupied;   /* the lanes that hold a particle */
    ptrdiff_t untested; /* the lowest offset that this block has not tested */
} searcher;

static bool grow_lists(p2_chunk *chunk, size_t count) {
    chunk->lists.offsets.count = count;
    chunk->lists.distances.count = count * P2_LANES;
    return p2_array_reserve(&chunk->lists.offsets, count + RUN) &&
           p2_array_reserve(&chunk->lists.distances, chunk->lists.offsets.capacity * P2_LANES);
}

P2_INLINE bool make_room(searcher *search) {
    if (__builtin_expect(search->count + RUN <= search->capacity, true)) {
        return true;
    }
    p2_chunk *chunk = search->chunk;
    if (search->count - search->block_start > MAX_DIAGONALS) {
        chunk->fault = P2_CHUNK_CROWDED;
        return false;
    }
    if (!grow_lists(chunk, search->count)) {
        chunk->fault = P2_CHUNK_NO_MEMORY;
        return false;
    }
    search->offsets = chunk->lists.offsets.items;
    search->distances = chunk->lists.distances.items;
    search->capacity = chunk->lists.offsets.capacity;
    return true;
}

/* Writes each diagonal down in any case, and keeps it if it holds a pair: there is no branch. */
P2_INLINE void test_run(searcher *search, ptrdiff_t offset) {
    p2_floats squared[RUN];
#pragma GCC unroll 4
    for (int i = 0; i < RUN; i++) {
        p2_vectors apart =
            p2_from_partner(search->own, search->x, search->y, search->first + offset + i);
        squared[i] = p2_vectors_dot(apart, apart);
    }
#pragma GCC unroll 4
    for (int i = 0; i < RUN; i++) {
        search->offsets[search->count] = (int32_t)offset + i;
        p2_store(search->distances + search->count * P2_LANES, squared[i]);
        search->count += (size_t)(p2_any(squared[i] < search->range_squared) & (offset != -i));
    }
}

/* The lanes whose partner's cell comes after the given one. */
P2_INLINE p2_ints is_after(const searcher *search, ptrdiff_t offset, p2_ints row, p2_ints column) {
    ptrdiff_t partner = search->first + offset;
    return p2_load_ints(search->row + partner) - (p2_load_ints(search->column + partner) > column) >
           row;
}

/* Tests every diagonal on which some lane meets the nearby cells of the row below (-1), its own (0)
 * or the one above (1). `guess` is where to begin, and is left ready for the next block. */
P2_INLINE bool search_row(searcher *search, int32_t side, ptrdiff_t *guess) {
    p2_ints row = (p2_load_ints(search->row + search->first) & search->occupied) + side;
    p2_ints column = p2_load_ints(search->column + search->first) & search->occupied;
    p2_ints before = column - (P2_CELLS_PER_RANGE + 1);
    p2_ints last = column + P2_CELLS_PER_RANGE;
    ptrdiff_t offset = *guess > search->untested ? *guess : search->untested;
    while (offset > search->untested &&
           p2_any(is_after(search, offset - 1, row, before) & search->occupied)) {
        offset = offset - 2 > search->untested ? offset - 2 : search->untested;
    }
    size_t start = search->count;
    while (p2_any(~is_after(search, offset, row, last) & search->occupied)) {
        if (!make_room(search)) {
            return false;
        }
        const float *ahead = search->distances + search->count * P2_LANES + PREFETCH_AHEAD;
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + 2 * P2_LANES);
        test_run(search, offset);
        offset += RUN;
    }
    *guess = search->count > start ? search->offsets[start] - 2 : offset - RUN;
    search->untested = offset;
    return true;
}

/* ---- Flags and filters ---- */

/* Puts out of range the pairs of different groups whose filters do not let them meet. */
static void filter_pairs(const p2_substep *step, const p2_block *block) {
    const p2_group *groups = step->particles->groups.items;
    const int32_t *group = step->system->now.group;
    for (ptrdiff_t k = 0; k < block->count; k++) {
        const int32_t *own = group + block->first;
        const int32_t *other = group + p2_partner(block, k);
        for (unsigned lanes = p2_mask_bits(p2_load_ints(own) != p2_load_ints(other)); lanes;
             lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            if (!p2_filters_collide(groups[own[lane]].filter, groups[other[lane]].filter)) {
                block->distances[k * P2_LANES + lane] = INFINITY;
            }
        }
    }
}

P2_INLINE uint32_t flags_around(const p2_system *system, const p2_block *block) {
    p2_ints flags = p2_load_ints(system->now.flags + block->first);
    for (ptrdiff_t k = 0; k < block->count; k++) {
        flags |= p2_load_ints(system->now.flags + p2_partner(block, k));
    }
    int32_t all = 0;
    for (int lane = 0; lane < P2_LANES; lane++) {
        all |= flags[lane];
    }
    return (uint32_t)all;
}

static void flag_blocks(const p2_substep *step, p2_chunk *chunk) {
    chunk->flags = 0;
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        p2_block block = p2_block_at(chunk, i);
        uint32_t flags = step->system->flags ? flags_around(step->system, &block) : 0;
        if (flags & P2_PARTICLE_MASKED) {
            filter_pairs(step, &block);
        }
        chunk->block_flags[(i - chunk->begin) / P2_LANES] = (uint16_t)flags;
        chunk->flags |= flags;
    }
}

static void search_chunk(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    searcher search = {.chunk = chunk,
                       .x = system->now.x,
                       .y = system->now.y,
                       .row = system->derived.row,
                       .column = system->derived.column,
                       .range_squared = p2_splat(system->range * system->range)};
    if (!make_room(&search)) {
        return;
    }
    ptrdiff_t guesses[3];
    for (int32_t side = -1; side <= 1; side++) {
        guesses[side + 1] = p2_first_from_cell(system, search.row[chunk->begin] + side,
                                               search.column[chunk->begin] - P2_CELLS_PER_RANGE) -
                            chunk->begin;
    }
    int32_t *starts = chunk->block_starts;
    *starts++ = 0;
    for (int32_t i = chunk->begin; i < chunk->end; i += P2_LANES) {
        search.first = i;
        search.block_start = search.count;
        search.untested = -(ptrdiff_t)i - P2_LANES;
        search.occupied = p2_lane_numbers() < chunk->end - i;
        search.own = p2_load_vectors(search.x, search.y, i);
        search.own.x = p2_select(search.occupied, search.own.x, p2_splat(INFINITY));
        ptrdiff_t furthest = system->count - i;
#pragma GCC unroll 3
        for (int32_t side = -1; side <= 1; side++) {
            ptrdiff_t *guess = &guesses[side + 1];
            *guess = *guess < furthest ? *guess : furthest;
            if (!search_row(&search, side, guess)) {
                return;
            }
        }
        *starts++ = (int32_t)search.count;
    }
    flag_blocks(step, chunk);
}

const p2_neighbor_kernels P2_LANES_NAME(p2_particle_neighbors) = {locate, search_chunk};
