/* What the log takes from each frame: the particles' rows, their totals and their hash. */
#include "base/hash.h"
#include "particles/chunks.h"
#include "particles/store.h"

enum {
    /* A frame's columns are laid out as the first of p2_columns, with colours in place of ranks. */
    WORD_COLUMNS = 6
};

static uint32_t color_at(const p2_substep *step, int32_t index) {
    const p2_columns *now = &step->system->now;
    return now->flags[index] & P2_PARTICLE_COLOR_MIXING ? (uint32_t)now->color[index]
                                                        : p2_group_at(step, index)->color;
}

static p2_system *run_on_system(p2_particles *particles, size_t number, p2_chunk_pass *pass) {
    p2_substep step = {.particles = particles, .system = &particles->systems.items[number]};
    p2_mark_phase(&step, "particle frames", false);
    p2_run_pass(&step, pass);
    p2_mark_phase(&step, "particle frames", true);
    return step.system;
}

/* ---- Rows ---- */

static int64_t next_id_of(const p2_system *system) {
    return system->merged < system->count ? system->records.items[system->merged].id : INT64_MAX;
}

/* Gives each rank of each system its row, a run of one system's ids at a time. */
static void merge_systems(p2_particles *particles, size_t count) {
    p2_system *systems = particles->systems.items;
    int32_t *rows = particles->frame_rows.items;
    for (size_t i = 0; i < particles->systems.count; i++) {
        systems[i].merged = 0;
        systems[i].frame_rows = rows;
        rows += systems[i].count;
    }
    for (size_t row = 0; row < count;) {
        p2_system *oldest = &systems[0];
        int64_t limit = INT64_MAX;
        for (size_t i = 1; i < particles->systems.count; i++) {
            p2_system *other = &systems[i];
            if (next_id_of(other) < next_id_of(oldest)) {
                limit = next_id_of(oldest);
                oldest = other;
            } else if (next_id_of(other) < limit) {
                limit = next_id_of(other);
            }
        }
        while (next_id_of(oldest) < limit) {
            oldest->frame_rows[oldest->merged++] = (int32_t)row++;
        }
    }
}

/* With one system they are its `next`, which it needs only while it steps. */
static p2_columns frame_columns(const p2_particles *particles) {
    p2_columns columns = particles->systems.items[0].next;
    for (size_t i = 0; i < WORD_COLUMNS && particles->systems.count > 1; i++) {
        columns.all[i] = particles->frame_words.items + i * particles->frame_ids.count;
    }
    return columns;
}

static void write_rows(const p2_substep *step, p2_chunk *chunk) {
    const p2_particles *particles = step->particles;
    const p2_system *system = step->system;
    const int32_t *rows = particles->systems.count > 1 ? system->frame_rows : NULL;
    const int32_t *index_of = system->derived.index_of;
    const p2_columns out = frame_columns(particles);
    for (int32_t rank = chunk->begin; rank < chunk->end; rank++) {
        int32_t row = rows ? rows[rank] : rank;
        int32_t index = index_of[rank];
        particles->frame_ids.items[row] = system->records.items[rank].id;
        out.x[row] = system->now.x[index];
        out.y[row] = system->now.y[index];
        p2_set_velocity(&out, row, p2_velocity_in(&system->now, index));
        out.rank[row] = (int32_t)color_at(step, index);
        out.group[row] = system->now.group[index];
    }
}

bool p2_particles_take_frame(p2_particles *particles, p2_particle_frame *frame) {
    size_t count = p2_particles_count(particles);
    *frame = (p2_particle_frame){0};
    if (count == 0) {
        return true;
    }
    if (!p2_array_resize(&particles->frame_ids, count)) {
        return false;
    }
    if (particles->systems.count > 1) {
        if (!p2_array_resize(&particles->frame_rows, count) ||
            !p2_array_resize(&particles->frame_words, WORD_COLUMNS * count)) {
            return false;
        }
        merge_systems(particles, count);
    }
    for (size_t i = 0; i < particles->systems.count; i++) {
        p2_system_find_indices(particles, &particles->systems.items[i]);
        run_on_system(particles, i, write_rows);
    }
    p2_columns out = frame_columns(particles);
    *frame = (p2_particle_frame){.count = count,
                                 .id = particles->frame_ids.items,
                                 .group = out.group,
                                 .x = out.x,
                                 .y = out.y,
                                 .vx = out.vx,
                                 .vy = out.vy,
                                 .color = (const uint32_t *)out.rank};
    return true;
}

/* ---- Stresses ---- */

static int compare_ids(const void *first, const void *second) {
    int64_t a = ((const p2_particle_stress *)first)->id;
    int64_t b = ((const p2_particle_stress *)second)->id;
    return (a > b) - (a < b);
}

bool p2_particles_list_stresses(p2_particles *particles, p2_particle_stress_array *stresses) {
    stresses->count = 0;
    bool merged = false;
    for (size_t i = 0; i < particles->systems.count; i++) {
        const p2_system *system = &particles->systems.items[i];
        const p2_columns *now = &system->now;
        size_t first = stresses->count;
        if (system->model != &p2_continuum_model) {
            continue;
        }
        if (!p2_array_resize(stresses, first + (size_t)system->count)) {
            return false;
        }
        for (int32_t k = 0; k < system->count; k++) {
            const float *pressure =
                now->flags[k] & P2_PARTICLE_ELASTIC ? now->mean_pressure : now->pressure;
            stresses->items[first + (size_t)now->rank[k]] = (p2_particle_stress){
                system->records.items[now->rank[k]].id, pressure[k], now->shear[k]};
        }
        merged |= first > 0;
    }
    if (merged) {
        qsort(stresses->items, stresses->count, sizeof *stresses->items, compare_ids);
    }
    return true;
}

/* ---- Totals ---- */

/* In units of the system's mass. */
static void sum_chunk(const p2_substep *step, p2_chunk *chunk) {
    const p2_columns *now = &step->system->now;
    p2_vec2 gravity = p2_world_settings(step->particles->world)->gravity;
    p2_particle_totals sum = {0};
    for (int32_t i = chunk->begin; i < chunk->end; i++) {
        if (!(now->flags[i] & P2_PARTICLE_WALL)) {
            double x = now->x[i];
            double y = now->y[i];
            double vx = now->vx[i];
            double vy = now->vy[i];
            double mass = p2_group_at(step, i)->relative_mass;
            sum.kinetic += mass * (vx * vx + vy * vy);
            sum.potential -= mass * (gravity.x * x + gravity.y * y);
            sum.px += mass * vx;
            sum.py += mass * vy;
            sum.angular_momentum += mass * (x * vy - y * vx);
        }
    }
    chunk->totals = sum;
}

p2_particle_totals p2_particles_sum(p2_particles *particles) {
    p2_particle_totals sum = {0};
    for (size_t i = 0; i < particles->systems.count; i++) {
        const p2_system *system = run_on_system(particles, i, sum_chunk);
        double mass = system->mass;
        for (size_t k = 0; k < p2_chunk_count(system); k++) {
            const p2_particle_totals *part = &system->chunks.items[k].totals;
            sum.kinetic += 0.5 * mass * part->kinetic;
            sum.potential += mass * system->def.gravity_scale * part->potential;
            sum.px += mass * part->px;
            sum.py += mass * part->py;
            sum.angular_momentum += mass * part->angular_momentum;
        }
        sum.count += system->count;
    }
    return sum;
}

/* ---- The hash: a sum over particles, so that their order does not matter ---- */

static void hash_chunk(const p2_substep *step, p2_chunk *chunk) {
    const p2_columns *now = &step->system->now;
    const p2_particle_record *records = step->system->records.items;
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t sum = 0;
    for (int32_t i = chunk->begin; i < chunk->end; i++) {
        uint64_t identity =
            (uint64_t)now->rank[i] * odd + ((uint64_t)now->group[i] << 32 | color_at(step, i));
        sum += p2_hash_add(p2_hash_add(identity, p2_float_pair_bits(now->x[i], now->y[i])),
                           p2_float_pair_bits(now->vx[i], now->vy[i]));
        /* The id of rank i, not of this particle: a term of its own spares gathering it. */
        sum += (uint64_t)records[i].id * (2 * (uint64_t)i + 1) * odd;
    }
    chunk->hash = sum;
}

uint64_t p2_particles_hash(p2_particles *particles) {
    uint64_t sum = 0;
    for (size_t i = 0; i < particles->systems.count; i++) {
        const p2_system *system = run_on_system(particles, i, hash_chunk);
        for (size_t k = 0; k < p2_chunk_count(system); k++) {
            sum += system->chunks.items[k].hash;
        }
    }
    return sum;
}
