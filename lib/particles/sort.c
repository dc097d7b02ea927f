/* Each task takes a band of rows. Particles were nearly in order already, so it finds its own in a
 * few chunks, and counting those that lie lower tells it where to put them. */
#include "particles/cells.h"
#include "particles/chunks.h"
#include "particles/passes.h"
#include "particles/store.h"

#include <string.h>

enum {
    BAND_SIZE = 6144, /* particles; a band's data should fit in the second-level cache */
    MAX_BANDS = 128,
    MAX_DIGIT_BITS = 20
};

typedef struct sort_job {
    p2_system *system;
    p2_sort_scratch *scratch;
    int32_t first_rows[MAX_BANDS + 1];
} sort_job;

typedef struct band {
    int32_t first_row, end_row;
    p2_cell_box cells;
    size_t lower_count; /* particles in the bands before it */
    size_t count;
} band;

static void collect_from_chunk(band *rows, const p2_chunk *chunk, const int32_t *row,
                               int32_t *order) {
    int32_t first_row = rows->first_row;
    int32_t end_row = rows->end_row;
    int32_t end = chunk->end;
    size_t count = rows->count;
    size_t lower_count = 0;
    if (chunk->cells.low_row >= first_row && chunk->cells.high_row < end_row) {
        for (int32_t i = chunk->begin; i < end; i++) {
            order[count++] = i;
        }
    } else {
        for (int32_t i = chunk->begin; i < end; i++) {
            order[count] = i;
            count += (uint32_t)(row[i] - first_row) < (uint32_t)(end_row - first_row);
            lower_count += row[i] < first_row;
        }
    }
    rows->count = count;
    rows->lower_count += lower_count;
    rows->cells = p2_cells_union(rows->cells, chunk->cells);
}

static bool collect(band *rows, const p2_system *system, p2_int_array *order) {
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        const p2_chunk *chunk = &system->chunks.items[i];
        if (chunk->cells.high_row < rows->first_row) {
            rows->lower_count += (size_t)(chunk->end - chunk->begin);
        } else if (chunk->cells.low_row < rows->end_row) {
            order->count = rows->count;
            if (!p2_array_reserve(order, rows->count + P2_CHUNK_SIZE)) {
                return false;
            }
            collect_from_chunk(rows, chunk, system->derived.unsorted_row, order->items);
        }
    }
    rows->cells.low_row = p2_greater(rows->cells.low_row, rows->first_row);
    rows->cells.high_row = p2_lesser(rows->cells.high_row, rows->end_row - 1);
    return true;
}

/* One pass of a radix sort, by the number of each particle's cell within the band's box. */
static void sort_by_digit(const band *rows, const p2_derived *cells, p2_sort_scratch *scratch,
                          int shift, uint64_t mask) {
    const p2_cell_box box = rows->cells;
    const uint64_t width = (uint64_t)(box.high_column - box.low_column) + 1;
    const size_t count = rows->count;
    const size_t digit_count = scratch->counts.count;
    const int32_t *order = scratch->order.items;
    int32_t *digits = scratch->digits.items;
    int32_t *counts = scratch->counts.items;
    memset(counts, 0, digit_count * sizeof *counts);
    for (size_t i = 0; i < count; i++) {
        uint64_t cell = (uint32_t)(cells->unsorted_row[order[i]] - box.low_row) * width +
                        (uint32_t)(cells->unsorted_column[order[i]] - box.low_column);
        int32_t digit = (int32_t)(cell >> shift & mask);
        digits[i] = digit;
        counts[digit]++;
    }
    int32_t total = 0;
#pragma GCC unroll 4
    for (size_t digit = 0; digit < digit_count; digit++) {
        int32_t here = counts[digit];
        counts[digit] = total;
        total += here;
    }
    p2_int_array reordered = scratch->reordered;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        reordered.items[counts[digits[i]]++] = order[i];
    }
    scratch->reordered = scratch->order;
    scratch->order = reordered;
}

static int bit_width(uint64_t value) {
    return 64 - __builtin_clzll(value | 1);
}

/* A compact band takes one pass; spray or a stray adds one for each further digit. */
static bool order_band(const band *rows, const p2_derived *cells, p2_sort_scratch *scratch) {
    uint64_t cell_count = ((uint64_t)(rows->cells.high_row - rows->cells.low_row) + 1) *
                          ((uint64_t)(rows->cells.high_column - rows->cells.low_column) + 1);
    int bits = bit_width(cell_count - 1);
    int widest = p2_lesser(bit_width(rows->count) + 3, MAX_DIGIT_BITS);
    int passes = (bits + widest - 1) / widest;
    int digit_bits = (bits + passes - 1) / passes;
    uint64_t digit_count = UINT64_C(1) << digit_bits;
    if (!p2_array_resize(&scratch->counts, (size_t)(passes == 1 ? cell_count : digit_count)) ||
        !p2_array_reserve(&scratch->digits, rows->count) ||
        !p2_array_reserve(&scratch->reordered, rows->count)) {
        return false;
    }
    for (int shift = 0; shift < bits; shift += digit_bits) {
        sort_by_digit(rows, cells, scratch, shift, digit_count - 1);
    }
    return true;
}

static void permute(void *target, const void *source, const band *rows, const int32_t *order) {
    char *words = (char *)target + 4 * rows->lower_count;
    const size_t count = rows->count;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        memcpy(words + 4 * i, (const char *)source + 4 * (size_t)(uint32_t)order[i], 4);
    }
}

static void sort_band(void *context, size_t index, int worker) {
    const sort_job *job = context;
    const p2_system *system = job->system;
    const p2_derived *cells = &system->derived;
    p2_sort_scratch scratch = job->scratch[worker];
    band rows = {job->first_rows[index], job->first_rows[index + 1], p2_no_cells(), 0, 0};
    scratch.failed |= !collect(&rows, system, &scratch.order) ||
                      (rows.count > 0 && !order_band(&rows, cells, &scratch));
    job->scratch[worker] = scratch;
    if (scratch.failed) {
        return;
    }
    permute(cells->row, cells->unsorted_row, &rows, scratch.order.items);
    permute(cells->column, cells->unsorted_column, &rows, scratch.order.items);
    for (int i = 0; i < system->model->column_count; i++) {
        if (p2_column_in_use(system, i)) {
            permute(system->next.all[i], system->now.all[i], &rows, scratch.order.items);
        }
    }
}

/* Returns the number of bands, which are of about equal size if the order is nearly right. */
static size_t choose_bands(sort_job *job, size_t threads) {
    size_t count = (size_t)job->system->count;
    size_t bands = (count / (threads * BAND_SIZE) + 1) * threads;
    bands = bands < MAX_BANDS ? bands : MAX_BANDS;
    job->first_rows[0] = 0;
    for (size_t i = 1; i < bands; i++) {
        int32_t row = job->system->derived.unsorted_row[count / bands * i];
        job->first_rows[i] = p2_greater(row, job->first_rows[i - 1]);
    }
    job->first_rows[bands] = INT32_MAX;
    return bands;
}

bool p2_system_sort(p2_particles *particles, p2_system *system) {
    assert(system->located);
    p2_pool *pool = p2_system_pool(particles, system);
    size_t threads = pool ? (size_t)p2_pool_size(pool) : 1;
    while (particles->scratch.count < threads) {
        if (!p2_array_push(&particles->scratch, (p2_sort_scratch){0})) {
            return false;
        }
    }
    sort_job job = {.system = system, .scratch = particles->scratch.items};
    p2_pool_run(pool, choose_bands(&job, threads), sort_band, &job);
    for (size_t i = 0; i < threads; i++) {
        if (job.scratch[i].failed) {
            return false;
        }
    }
    for (int i = 0; i < system->model->column_count; i++) {
        if (p2_column_in_use(system, i)) {
            void *sorted = system->next.all[i];
            system->next.all[i] = system->now.all[i];
            system->now.all[i] = sorted;
        }
    }
    system->indices_known = false;
    p2_system_pad(system);
    return true;
}
