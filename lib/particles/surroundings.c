#include "particles/surroundings.h"

#include "base/maths.h"
#include "geometry/convex.h"
#include "particles/cells.h"

/* Particles with more room each than a square of this many diameters are searched for by tiles. */
static const double SPARSE_SPACING = 16;
static const float TILE_DIAMETERS = 256;
/* How fast a solver may move a body without giving it velocity, in m/s. */
static const float CORRECTION_SPEED = 4;
/* The seconds over which a load is averaged, and over which unrest fades. */
static const float LOAD_MEMORY = 0.25F;
static const float UNREST_MEMORY = 1;
/* A sleeping body wakes when its unrest would give it this speed, in m/s. */
static const float WAKING_SPEED = 0.02F;

/* ---- Finding parts ---- */

static bool add_parts_in(p2_particles *particles, p2_bounds box) {
    p2_surroundings *around = &particles->surroundings;
    if (!p2_world_find_parts(particles->world, box, &around->found)) {
        return false;
    }
    for (size_t i = 0; i < around->found.count; i++) {
        if (!around->found.items[i].material->sensor &&
            !p2_array_push(&around->parts, around->found.items[i])) {
            return false;
        }
    }
    return true;
}

static float cell_edge(int32_t cell, double cells_per_length) {
    return (float)((cell - P2_CELL_OF_ORIGIN) / cells_per_length);
}

static p2_bounds system_bounds(const p2_system *system) {
    p2_cell_box box = p2_no_cells();
    for (size_t i = 0; i < p2_chunk_count(system); i++) {
        box = p2_cells_union(box, system->chunks.items[i].cells);
    }
    double rows = p2_rows_per_length(system->diameter);
    double columns = rows * P2_CELLS_PER_DIAMETER;
    return (p2_bounds){
        {cell_edge(box.low_column, columns), cell_edge(box.low_row, rows)},
        {cell_edge(box.high_column + 1, columns), cell_edge(box.high_row + 1, rows)}};
}

static int compare_tiles(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Lists the squares of 2^shift rows that hold particles, in order and perhaps with repeats. */
static bool list_tiles(p2_surroundings *around, const p2_system *system, int shift) {
    enum {
        REMEMBERED = 64
    };
    uint64_t recent[REMEMBERED] = {0};
    around->tiles.count = 0;
    for (int32_t i = 0; i < system->count; i++) {
        uint32_t row = (uint32_t)system->derived.unsorted_row[i] >> shift;
        uint32_t column =
            (uint32_t)system->derived.unsorted_column[i] / P2_CELLS_PER_DIAMETER >> shift;
        uint64_t tile = (uint64_t)row << 32 | column;
        if (recent[column % REMEMBERED] != tile + 1) {
            recent[column % REMEMBERED] = tile + 1;
            if (!p2_array_push(&around->tiles, tile)) {
                return false;
            }
        }
    }
    qsort(around->tiles.items, around->tiles.count, sizeof(uint64_t), compare_tiles);
    return true;
}

/* One box around strays and all would bring in every part between them. */
static bool add_parts_by_tiles(p2_particles *particles, const p2_system *system, float margin) {
    p2_surroundings *around = &particles->surroundings;
    int shift = 0;
    while (shift < 26 &&
           (float)(1 << shift) < p2_max(TILE_DIAMETERS, 2 * margin / system->diameter)) {
        shift++;
    }
    if (!list_tiles(around, system, shift)) {
        return false;
    }
    double rows = p2_rows_per_length(system->diameter);
    double size = (1 << shift) / rows;
    for (size_t i = 0; i < around->tiles.count; i++) {
        uint64_t tile = around->tiles.items[i];
        if (i > 0 && tile == around->tiles.items[i - 1]) {
            continue;
        }
        double x =
            (double)(tile & UINT32_MAX) * size - P2_CELL_OF_ORIGIN / P2_CELLS_PER_DIAMETER / rows;
        double y = (double)(tile >> 32) * size - P2_CELL_OF_ORIGIN / rows;
        p2_bounds box = {{(float)x, (float)y}, {(float)(x + size), (float)(y + size)}};
        if (!add_parts_in(particles, p2_bounds_widen(box, margin))) {
            return false;
        }
    }
    return true;
}

static int compare_parts(const void *first, const void *second) {
    const p2_part_view *a = first;
    const p2_part_view *b = second;
    return a->fixture != b->fixture ? (a->fixture > b->fixture) - (a->fixture < b->fixture)
                                    : (a->number > b->number) - (a->number < b->number);
}

static void drop_repeated_parts(p2_part_view_array *parts) {
    bool ascending = true;
    for (size_t i = 1; i < parts->count && ascending; i++) {
        ascending = compare_parts(&parts->items[i - 1], &parts->items[i]) < 0;
    }
    if (ascending) {
        return;
    }
    qsort(parts->items, parts->count, sizeof *parts->items, compare_parts);
    size_t kept = 1;
    for (size_t i = 1; i < parts->count; i++) {
        if (compare_parts(&parts->items[kept - 1], &parts->items[i]) != 0) {
            parts->items[kept++] = parts->items[i];
        }
    }
    parts->count = kept;
}

static bool find_parts(p2_particles *particles, float margin) {
    particles->surroundings.parts.count = 0;
    for (size_t i = 0; i < particles->systems.count; i++) {
        const p2_system *system = &particles->systems.items[i];
        if (system->count == 0) {
            continue;
        }
        p2_bounds box = system_bounds(system);
        double area =
            ((double)box.high.x - box.low.x + margin) * ((double)box.high.y - box.low.y + margin);
        double spacing = SPARSE_SPACING * system->diameter;
        bool sparse = area > spacing * spacing * system->count + 16.0 * margin * margin;
        if (!(sparse ? add_parts_by_tiles(particles, system, margin)
                     : add_parts_in(particles, p2_bounds_widen(box, margin)))) {
            return false;
        }
    }
    drop_repeated_parts(&particles->surroundings.parts);
    return true;
}

/* ---- Paths ---- */

bool p2_surroundings_index(p2_surroundings *around, int32_t body, size_t mover) {
    while (around->mover_of_body.count <= (size_t)body) {
        if (!p2_array_push(&around->mover_of_body, 0)) {
            return false;
        }
    }
    around->mover_of_body.items[body] = (int32_t)mover;
    return true;
}

static p2_mover *find_mover(const p2_surroundings *around, const p2_mover_array *movers,
                            int32_t body) {
    if ((size_t)body >= around->mover_of_body.count) {
        return NULL;
    }
    size_t index = (size_t)around->mover_of_body.items[body];
    return index < movers->count && movers->items[index].memory.body == body ? &movers->items[index]
                                                                             : NULL;
}

static float angle_between(p2_rotation from, p2_rotation to) {
    p2_vec2 turn = p2_unrotate(from, (p2_vec2){to.cosine, to.sine});
    return turn.y == 0 && turn.x > 0 ? 0 : (float)p2_atan2(turn.y, turn.x);
}

static p2_transform frame_about(p2_vec2 center, p2_rotation rotation, p2_vec2 local_center) {
    return (p2_transform){p2_sub(center, p2_rotate(rotation, local_center)), rotation};
}

static p2_rotation turned(p2_rotation rotation, float angle) {
    return angle == 0 ? rotation : p2_compose_rotations(p2_rotation_of(angle), rotation);
}

/* Starts the path where the particles last saw the body, unless it has been put somewhere else. */
static void resume_path(p2_mover *mover, const p2_body_state *state, const p2_mover_memory *seen,
                        float dt, float leeway) {
    p2_vec2 error = p2_sub(p2_to_world(state->frame, state->local_center),
                           p2_to_world(seen->end, state->local_center));
    float turn = angle_between(seen->end.rotation, state->frame.rotation);
    float speeds = p2_length(seen->velocity) + p2_length(state->velocity);
    float spins = fabsf(seen->omega) + fabsf(state->omega);
    if (p2_length(error) <= speeds * dt + leeway && fabsf(turn) <= spins * dt + 0.25F) {
        mover->start = seen->end;
        mover->shift = p2_add(mover->shift, error);
        mover->turn += turn;
    }
}

static p2_mover make_mover(const p2_particles *particles, int32_t body, float stride) {
    const p2_surroundings *around = &particles->surroundings;
    const p2_settings *settings = p2_world_settings(particles->world);
    float dt = (float)settings->dt;
    p2_body_state state = p2_body_get_state(particles->world, body);
    bool travels = state.type != P2_BODY_STATIC && state.awake;
    p2_mover mover = {.serial = state.serial,
                      .asleep = !state.awake,
                      .inverse_mass = state.inverse_mass,
                      .inverse_inertia = state.inverse_inertia,
                      .local_center = state.local_center,
                      .start = state.frame,
                      .velocity = travels ? state.velocity : (p2_vec2){0, 0},
                      .omega = travels ? state.omega : 0};
    mover.shift = p2_scale(dt, mover.velocity);
    mover.turn = dt * mover.omega;
    p2_transform end = state.frame;
    if (mover.shift.x != 0 || mover.shift.y != 0 || mover.turn != 0) {
        end = frame_about(p2_add(state.center, mover.shift), turned(end.rotation, mover.turn),
                          state.local_center);
    }
    const p2_mover *before = find_mover(around, &around->previous, body);
    if (before && before->serial == state.serial) {
        mover.memory = before->memory;
        resume_path(&mover, &state, &before->memory, dt,
                    p2_max(stride, CORRECTION_SPEED * settings->units_per_meter * dt));
    }
    mover.moves = mover.shift.x != 0 || mover.shift.y != 0 || mover.turn != 0;
    mover.memory.body = body;
    mover.memory.end = end;
    mover.memory.velocity = mover.velocity;
    mover.memory.omega = mover.omega;
    return mover;
}

static p2_obstacle make_obstacle(const p2_part_view *part, p2_mover *mover, int32_t mover_index) {
    const p2_convex *convex = part->convex;
    float extent = 0;
    for (int32_t i = 0; i < convex->count; i++) {
        p2_vec2 arm = p2_sub(convex->vertices[i], mover->local_center);
        extent = p2_max(extent, p2_dot(arm, arm));
    }
    extent = sqrtf(extent) + convex->radius;
    mover->extent = p2_max(mover->extent, extent);
    p2_bounds swept = p2_convex_bounds(convex, mover->start);
    if (mover->moves) {
        /* An arc leaves its chord by at most a radius times an eighth of its angle squared. */
        swept = p2_bounds_widen(p2_bounds_union(swept, p2_convex_bounds(convex, mover->memory.end)),
                                extent * p2_min(mover->turn * mover->turn / 8, 2));
    }
    float size = p2_length(mover->start.position) + p2_length(mover->local_center) + extent;
    return (p2_obstacle){.convex = convex,
                         .filter = part->material->filter,
                         .mover = mover_index,
                         .one_sided = part->one_sided,
                         .swept = swept,
                         .travel = p2_length(mover->shift) + fabsf(mover->turn) * extent,
                         .rounding = 4 * FLT_EPSILON * size};
}

static bool add_obstacle(p2_particles *particles, const p2_part_view *part, float stride) {
    p2_surroundings *around = &particles->surroundings;
    p2_mover *mover = find_mover(around, &around->movers, part->body);
    if (!mover) {
        p2_mover made = make_mover(particles, part->body, stride);
        if (!p2_surroundings_index(around, part->body, around->movers.count) ||
            !p2_array_push(&around->movers, made)) {
            return false;
        }
        mover = &around->movers.items[around->movers.count - 1];
    }
    return p2_array_push(&around->obstacles,
                         make_obstacle(part, mover, (int32_t)(mover - around->movers.items)));
}

/* ---- Waking ---- */

static bool is_disturbing(const p2_particles *particles, const p2_mover *mover, p2_push impulse) {
    float speed = mover->inverse_mass * p2_length(impulse.linear) +
                  mover->inverse_inertia * fabsf(impulse.angular) * mover->extent;
    return speed > WAKING_SPEED * p2_world_settings(particles->world)->units_per_meter;
}

/* A body that slept on particles which are all gone must not hang in the air. */
static void wake_the_abandoned(p2_particles *particles) {
    const p2_surroundings *around = &particles->surroundings;
    for (size_t i = 0; i < around->previous.count; i++) {
        const p2_mover *before = &around->previous.items[i];
        int32_t body = before->memory.body;
        p2_vec2 load = before->memory.usual_load.linear;
        if ((load.x != 0 || load.y != 0) && !find_mover(around, &around->movers, body) &&
            p2_body_exists(particles->world, body)) {
            p2_body_state state = p2_body_get_state(particles->world, body);
            if (state.serial == before->serial && !state.awake) {
                p2_body_wake(particles->world, body);
            }
        }
    }
}

/* Only a change of load wakes a body, so that it may sleep afloat or under water. */
static void hand_over_load(p2_particles *particles, p2_mover *mover, float dt) {
    p2_mover_memory *memory = &mover->memory;
    p2_push change = p2_push_add(mover->load, -1, memory->usual_load);
    if (mover->asleep) {
        memory->unrest = p2_push_add(change, 1 - p2_min(dt / UNREST_MEMORY, 1), memory->unrest);
        if (!is_disturbing(particles, mover, memory->unrest)) {
            return;
        }
        p2_body_wake(particles->world, memory->body);
    }
    bool loaded = !p2_push_is_zero(mover->load);
    memory->unrest = (p2_push){{0, 0}, 0};
    memory->usual_load =
        loaded ? p2_push_add(memory->usual_load, p2_min(dt / LOAD_MEMORY, 1), change) : mover->load;
    if (loaded) {
        p2_body_apply_load(particles->world, memory->body, p2_scale(1 / dt, mover->load.linear),
                           mover->load.angular / dt);
    }
}

/* ---- The step ---- */

bool p2_surroundings_gather(p2_particles *particles, float stride) {
    p2_surroundings *around = &particles->surroundings;
    const p2_settings *settings = p2_world_settings(particles->world);
    p2_mover_array spare = around->previous;
    around->previous = around->movers;
    around->movers = spare;
    around->movers.count = around->obstacles.count = 0;
    if (!find_parts(particles, stride + settings->max_speed * (float)settings->dt)) {
        return false;
    }
    for (size_t i = 0; i < around->parts.count; i++) {
        if (!add_obstacle(particles, &around->parts.items[i], stride)) {
            return false;
        }
    }
    wake_the_abandoned(particles);
    return true;
}

bool p2_surroundings_prepare(const p2_substep *step) {
    p2_surroundings *around = &step->particles->surroundings;
    size_t count = around->obstacles.count;
    if (!p2_array_resize(&around->boxes, count) ||
        !p2_array_resize(&around->low_rows, count + P2_MAX_LANES) ||
        !p2_array_resize(&around->high_rows, count + P2_MAX_LANES)) {
        return false;
    }
    for (size_t i = 0; i < count + P2_MAX_LANES; i++) {
        p2_cell_box box = p2_no_cells();
        if (i < count) {
            const p2_obstacle *obstacle = &around->obstacles.items[i];
            box = p2_cells_of_bounds(
                p2_bounds_widen(obstacle->swept, p2_obstacle_reach(step, obstacle)),
                step->system->diameter);
            around->boxes.items[i] = box;
        }
        around->low_rows.items[i] = box.low_row;
        around->high_rows.items[i] = box.high_row;
    }
    return true;
}

void p2_surroundings_advance(const p2_substep *step, int32_t iteration) {
    const p2_mover_array *movers = &step->particles->surroundings.movers;
    float left = (float)(iteration + 1 - step->iterations) / (float)step->iterations;
    for (size_t i = 0; i < movers->count; i++) {
        p2_mover *mover = &movers->items[i];
        p2_transform end = mover->memory.end;
        mover->from = iteration == 0 ? mover->start : mover->to;
        mover->to = end;
        if (mover->moves && left != 0) {
            p2_vec2 center =
                p2_add_scaled(p2_to_world(end, mover->local_center), left, mover->shift);
            mover->to =
                frame_about(center, turned(end.rotation, left * mover->turn), mover->local_center);
        }
        mover->center = p2_to_world(mover->from, mover->local_center);
        mover->contact_count = 0;
    }
}

void p2_surroundings_finish(p2_particles *particles) {
    const p2_mover_array *movers = &particles->surroundings.movers;
    float dt = (float)p2_world_settings(particles->world)->dt;
    for (size_t i = 0; i < movers->count; i++) {
        if (p2_mover_yields(&movers->items[i])) {
            hand_over_load(particles, &movers->items[i], dt);
        }
    }
}

void p2_surroundings_free(p2_surroundings *around) {
    p2_array_free(&around->movers);
    p2_array_free(&around->previous);
    p2_array_free(&around->mover_of_body);
    p2_array_free(&around->obstacles);
    p2_array_free(&around->low_rows);
    p2_array_free(&around->high_rows);
    p2_array_free(&around->boxes);
    p2_array_free(&around->found);
    p2_array_free(&around->parts);
    p2_array_free(&around->tiles);
}
