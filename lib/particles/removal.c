/* Drains and lifetimes. */
#include "geometry/convex.h"
#include "particles/cells.h"
#include "particles/passes.h"
#include "particles/readouts.h"
#include "particles/store.h"

bool p2_drain_create(p2_particles *particles, int32_t system, const p2_drain_def *def,
                     p2_error *error) {
    p2_transform frame = {def->position, {1, 0}};
    p2_drain drain = {.bounds = p2_shape_bounds(&def->shape, frame)};
    if (!p2_shape_split(&def->shape, &drain.parts) ||
        !p2_array_push(&particles->systems.items[system].drains, drain)) {
        p2_array_free(&drain.parts);
        return p2_fail_memory(error);
    }
    for (size_t i = 0; i < drain.parts.count; i++) {
        drain.parts.items[i] = p2_convex_placed(&drain.parts.items[i], frame);
    }
    return true;
}

static bool drain_holds(const p2_drain *drain, p2_vec2 point) {
    if (!p2_bounds_overlap(drain->bounds, p2_bounds_at(point))) {
        return false;
    }
    for (size_t i = 0; i < drain->parts.count; i++) {
        if (p2_convex_point_gap(&drain->parts.items[i], point).distance <= 0) {
            return true;
        }
    }
    return false;
}

void p2_mark_drained(const p2_substep *step, p2_chunk *chunk) {
    const p2_system *system = step->system;
    for (size_t k = 0; k < system->drains.count; k++) {
        const p2_drain *drain = &system->drains.items[k];
        if (!p2_cells_overlap(chunk->cells, p2_cells_of_bounds(drain->bounds, system->range))) {
            continue;
        }
        for (int32_t i = chunk->begin; i < chunk->end; i++) {
            if (drain_holds(drain, (p2_vec2){system->next.x[i], system->next.y[i]})) {
                system->zombies.items[system->now.rank[i]] = true;
                chunk->drained = true;
            }
        }
    }
}

/* Returns whether there were any. */
static bool mark_expired(p2_system *system, int64_t steps) {
    if (steps < system->next_expiry) {
        return false;
    }
    system->next_expiry = INT64_MAX;
    for (int32_t rank = 0; rank < system->count; rank++) {
        int64_t expiry = system->records.items[rank].expiry;
        if (expiry <= steps) {
            system->zombies.items[rank] = true;
        } else if (expiry < system->next_expiry) {
            system->next_expiry = expiry;
        }
    }
    return true;
}

void p2_remove_expired(p2_particles *particles, p2_system *system) {
    bool any = mark_expired(system, particles->steps);
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        any |= system->chunks.items[i].drained;
        system->chunks.items[i].drained = false;
    }
    if (any) {
        double begun = p2_begin_work(particles);
        p2_system_remove_zombies(system);
        p2_end_work(particles, begun);
    }
}
