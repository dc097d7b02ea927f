#include "particles/store.h"

#include "base/search.h"
#include "particles/cells.h"
#include "particles/chunks.h"

#include <string.h>

enum {
    WORD = sizeof(float),
    PADDING_BYTES = P2_COLUMN_PADDING * WORD,
    CACHE_LINE = 64,
    CAPACITY_STEP = 64 /* particles: whole blocks at any lane width */
};

/* Out of every particle's reach, yet with a finite square. */
static const float PADDING_POSITION = 1.2345678e18F;

bool p2_column_in_use(const p2_system *system, int column) {
    uint32_t users = system->model->column_users[column];
    return column < system->model->column_count && (users == 0 || (users & system->flags) != 0);
}

size_t p2_particles_count(const p2_particles *particles) {
    size_t count = 0;
    for (size_t i = 0; i < particles->systems.count; i++) {
        count += (size_t)particles->systems.items[i].count;
    }
    return count;
}

static void free_columns(void **columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (columns[i]) {
            uint8_t *start = (uint8_t *)columns[i] - PADDING_BYTES;
            free(start - start[-1]);
        }
    }
}

static void free_lists(p2_neighbor_lists *lists) {
    p2_array_free(&lists->offsets);
    p2_array_free(&lists->distances);
}

static void free_chunk(p2_chunk *chunk) {
    free_lists(&chunk->lists);
    p2_array_free(&chunk->contacts);
    p2_array_free(&chunk->nearest);
    p2_array_free(&chunk->reactions);
    p2_array_free(&chunk->impacts);
    p2_array_free(&chunk->hard_pairs);
    p2_array_free(&chunk->shadows);
    p2_array_free(&chunk->pushes);
}

void p2_system_free(p2_system *system) {
    free_columns(system->now.all, P2_COLUMN_COUNT);
    free_columns(system->next.all, P2_COLUMN_COUNT);
    free_columns(system->derived.all, P2_DERIVED_COUNT);
    for (size_t i = 0; i < system->chunks.count; i++) {
        free_chunk(&system->chunks.items[i]);
    }
    for (size_t i = 0; i < system->spare_lists.count; i++) {
        free_lists(&system->spare_lists.items[i]);
    }
    for (size_t i = 0; i < system->drains.count; i++) {
        p2_array_free(&system->drains.items[i].parts);
    }
    p2_array_free(&system->records);
    p2_array_free(&system->field_changes);
    p2_array_free(&system->zombies);
    p2_array_free(&system->chunks);
    p2_array_free(&system->spare_lists);
    p2_array_free(&system->drains);
    if (system->model_state) {
        system->model->close(system);
    }
}

/* A column that no flag brings into use is never written, so with calloc it takes no real memory.
 * The byte before its padding says how far it was moved to start on a cache line. */
static bool grow_columns(void **columns, size_t count, size_t kept, size_t capacity) {
    size_t size = capacity * WORD + 2 * (size_t)PADDING_BYTES;
    for (size_t i = 0; i < count; i++) {
        uint8_t *memory = calloc(size + CACHE_LINE, 1);
        if (!memory) {
            return false;
        }
        uint8_t skipped = (uint8_t)(CACHE_LINE - (uintptr_t)memory % CACHE_LINE);
        memory += skipped;
        memory[-1] = skipped;
        if (kept > 0) {
            memcpy(memory + PADDING_BYTES, columns[i], kept * WORD);
        }
        free_columns(&columns[i], 1);
        columns[i] = memory + PADDING_BYTES;
    }
    return true;
}

static bool reserve(p2_system *system, size_t count) {
    if (count <= system->capacity) {
        return true;
    }
    size_t roomy = system->capacity + system->capacity / 4;
    size_t wanted = count > roomy ? count : roomy;
    size_t capacity = (wanted + CAPACITY_STEP - 1) / CAPACITY_STEP * CAPACITY_STEP;
    size_t columns = (size_t)system->model->column_count;
    if (!grow_columns(system->now.all, columns, (size_t)system->count, capacity) ||
        !grow_columns(system->next.all, columns, 0, capacity) ||
        !grow_columns(system->derived.all, P2_DERIVED_COUNT, 0, capacity)) {
        return false;
    }
    system->capacity = capacity;
    return true;
}

static void set_count(p2_system *system, int32_t count) {
    system->count = count;
    system->records.count = system->zombies.count = (size_t)count;
    system->indices_known = system->located = false;
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        p2_chunk *chunk = &system->chunks.items[i];
        chunk->begin = (int32_t)i * P2_CHUNK_SIZE;
        chunk->end = p2_lesser(chunk->begin + P2_CHUNK_SIZE, count);
    }
}

bool p2_system_resize(p2_system *system, size_t count) {
    size_t chunk_count = (count + P2_CHUNK_SIZE - 1) / P2_CHUNK_SIZE;
    if (count > INT32_MAX / 2 || !reserve(system, count) ||
        !p2_array_reserve(&system->records, count) || !p2_array_reserve(&system->zombies, count) ||
        !p2_array_reserve(&system->chunks, chunk_count) ||
        !p2_array_reserve(&system->spare_lists, chunk_count)) {
        return false;
    }
    while (system->chunks.count < chunk_count) {
        memset(&system->chunks.items[system->chunks.count++], 0, sizeof(p2_chunk));
    }
    for (size_t rank = (size_t)system->count; rank < count; rank++) {
        system->zombies.items[rank] = false;
    }
    set_count(system, (int32_t)count);
    return true;
}

void p2_system_pad(p2_system *system) {
    const p2_columns *now = &system->now;
    for (int i = 0; i < system->model->column_count; i++) {
        memset((float *)now->all[i] + system->count, 0, PADDING_BYTES);
    }
    for (int32_t i = 0; i < P2_COLUMN_PADDING; i++) {
        int32_t after = system->count + i;
        now->x[-1 - i] = now->y[-1 - i] = now->x[after] = now->y[after] = PADDING_POSITION;
        system->derived.row[-1 - i] = INT32_MIN / 2;
        system->derived.row[after] = INT32_MAX - 1;
    }
}

/* Returns how many are left. */
static int32_t compact_records(p2_system *system, int32_t *new_rank) {
    int32_t kept = 0;
    for (int32_t rank = 0; rank < system->count; rank++) {
        new_rank[rank] = system->zombies.items[rank] ? P2_NONE : kept;
        if (!system->zombies.items[rank]) {
            system->records.items[kept++] = system->records.items[rank];
        }
    }
    memset(system->zombies.items, 0, (size_t)system->count);
    return kept;
}

static void move_run(p2_system *system, int32_t target, int32_t begin, int32_t end) {
    for (int i = 0; i < system->model->column_count && target != begin; i++) {
        float *column = system->now.all[i];
        if (p2_column_in_use(system, i)) {
            memmove(column + target, column + begin, (size_t)(end - begin) * WORD);
        }
    }
}

void p2_system_remove_zombies(p2_system *system) {
    if (system->count == 0) {
        return;
    }
    /* `index_of` serves as scratch memory, since the indices are about to change. */
    int32_t *new_rank = system->derived.index_of;
    int32_t left = compact_records(system, new_rank);
    system->model->renumber(system, new_rank);
    int32_t kept = 0;
    int32_t run_begin = 0;
    for (int32_t i = 0; i < system->count; i++) {
        system->now.rank[i] = new_rank[system->now.rank[i]];
        if (system->now.rank[i] == P2_NONE) {
            move_run(system, kept, run_begin, i);
            kept += i - run_begin;
            run_begin = i + 1;
        }
    }
    move_run(system, kept, run_begin, system->count);
    set_count(system, left);
}

void p2_system_archive_particles(p2_system *system, p2_archive *archive) {
    size_t count = p2_archive_count(archive, (size_t)system->count,
                                    (size_t)system->model->column_count * sizeof(float));
    if (count == 0 ||
        (archive->loading && !p2_archive_require(archive, p2_system_resize(system, count)))) {
        return;
    }
    for (int i = 0; i < system->model->column_count; i++) {
        p2_archive_words(archive, system->now.all[i], count * sizeof(float));
    }
    for (size_t rank = 0; rank < count; rank++) {
        p2_particle_record *record = &system->records.items[rank];
        P2_ARCHIVE_LONGS(archive, record->id);
        P2_ARCHIVE_LONGS(archive, record->expiry);
        P2_ARCHIVE_WORDS(archive, record->rest);
    }
}

void p2_note_indices(const p2_substep *step, p2_chunk *chunk) {
    int32_t *index_of = step->system->derived.index_of;
    const int32_t *rank = step->system->now.rank;
    for (int32_t i = chunk->begin, end = chunk->end; i < end; i++) {
        index_of[rank[i]] = i;
    }
}

void p2_system_find_indices(p2_particles *particles, p2_system *system) {
    if (!system->indices_known) {
        p2_run_pass(&(p2_substep){.particles = particles, .system = system}, p2_note_indices);
        system->indices_known = true;
    }
}

static bool is_older(const void *record, const void *id) {
    return ((const p2_particle_record *)record)->id < *(const int64_t *)id;
}

static int32_t first_rank_from(const p2_system *system, int64_t id) {
    return (int32_t)p2_array_lower_bound(&system->records, &id, is_older);
}

p2_member_walk p2_walk_members(p2_particles *particles, int32_t group) {
    const p2_group *members = &particles->groups.items[group];
    assert(members->flags != P2_PARTICLE_VACANT);
    p2_system *system = p2_system_of(particles, members);
    p2_system_find_indices(particles, system);
    return (p2_member_walk){
        system->derived.index_of,
        system->now.group,
        {first_rank_from(system, members->first_id), first_rank_from(system, members->end_id)},
        group};
}
