#include "particles/surroundings.h"

#include "base/maths.h"
#include "geometry/convex.h"
#include "particles/cells.h"
#include "particles/nearby_parts.h"

/* How fast a solver may move a body without giving it velocity, in m/s. */
static const float CORRECTION_SPEED = 4;
/* The same for turning, in radians a step. */
static const float CORRECTION_TURN = 0.25F;
/* The seconds over which a load is averaged, and over which unrest fades. */
static const float LOAD_MEMORY = 0.25F;
static const float UNREST_MEMORY = 1;
/* A sleeping body wakes when its unrest would give it this speed, in m/s. */
static const float WAKING_SPEED = 0.02F;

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
    float speeds = seen->speed + p2_length(state->velocity);
    float spins = seen->spin + fabsf(state->omega);
    if (p2_length(error) <= speeds * dt + leeway && fabsf(turn) <= spins * dt + CORRECTION_TURN) {
        mover->to = seen->end;
        mover->shift = p2_add(mover->shift, error);
        mover->turn += turn;
    }
}

/* From how far a particle can come to feel a wall, by its own motion in a whole step. */
static float step_reach(const p2_substep *step) {
    return ((float)step->iterations + P2_SAFE_RANGE) * step->system->diameter;
}

static p2_mover make_mover(const p2_substep *step, int32_t body) {
    const p2_particles *particles = step->particles;
    const p2_surroundings *around = &step->system->surroundings;
    const p2_settings *settings = p2_world_settings(particles->world);
    float dt = (float)settings->dt;
    p2_body_state state = p2_body_get_state(particles->world, body);
    bool travels = state.type != P2_BODY_STATIC && state.awake;
    p2_mover mover = {.serial = state.serial,
                      .asleep = !state.awake,
                      .inverse_mass = state.inverse_mass,
                      .inverse_inertia = state.inverse_inertia,
                      .local_center = state.local_center,
                      .to = state.frame,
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
                    p2_max(step_reach(step), CORRECTION_SPEED * settings->units_per_meter * dt));
    }
    mover.moves = mover.shift.x != 0 || mover.shift.y != 0 || mover.turn != 0;
    mover.memory.body = body;
    mover.memory.end = end;
    mover.memory.speed = p2_length(mover.velocity);
    mover.memory.spin = fabsf(mover.omega);
    mover.first_velocity = mover.velocity;
    mover.first_omega = mover.omega;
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
    float size = p2_length(mover->to.position) + p2_length(mover->local_center) + extent;
    return (p2_obstacle){.convex = convex,
                         .filter = part->material->filter,
                         .mover = mover_index,
                         .one_sided = part->one_sided,
                         .extent = extent,
                         .rounding = 4 * FLT_EPSILON * size};
}

/* What a part covers as its body goes from one frame to another, turning by `turn` on the way. */
static p2_bounds swept_bounds(const p2_obstacle *obstacle, p2_transform from, p2_transform to,
                              float turn) {
    /* An arc leaves its chord by at most a radius times an eighth of its angle squared. */
    float bulge = obstacle->extent * p2_min(turn * turn / 8, 2);
    return p2_bounds_widen(p2_bounds_union(p2_convex_bounds(obstacle->convex, from),
                                           p2_convex_bounds(obstacle->convex, to)),
                           bulge);
}

/* The search allowed for bodies at the greatest speed, and most are far slower. */
static void drop_distant_obstacles(const p2_substep *step) {
    p2_surroundings *around = &step->system->surroundings;
    p2_bounds reach = p2_bounds_widen(around->bounds, step_reach(step));
    float fastest = 0;
    for (size_t i = 0; i < around->obstacles.count; i++) {
        const p2_obstacle *obstacle = &around->obstacles.items[i];
        p2_mover *mover = &around->movers.items[obstacle->mover];
        if (p2_bounds_overlap(reach,
                              swept_bounds(obstacle, mover->to, mover->memory.end, mover->turn))) {
            mover->near = true;
            fastest =
                p2_max(fastest, p2_length(mover->shift) + fabsf(mover->turn) * obstacle->extent);
        }
    }
    /* A wall that outruns the particles may carry them to any of the others. */
    bool outruns = fastest > step_reach(step) - step->system->diameter;
    for (size_t i = 0; outruns && i < around->movers.count; i++) {
        around->movers.items[i].near = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < around->obstacles.count; i++) {
        if (around->movers.items[around->obstacles.items[i].mover].near) {
            around->obstacles.items[kept++] = around->obstacles.items[i];
        }
    }
    around->obstacles.count = kept;
}

static bool add_obstacle(const p2_substep *step, const p2_part_view *part) {
    p2_surroundings *around = &step->system->surroundings;
    p2_mover *mover = find_mover(around, &around->movers, part->body);
    if (!mover) {
        p2_mover made = make_mover(step, part->body);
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

static bool is_disturbing(const p2_particles *particles, const p2_mover *mover, p2_shove impulse) {
    float speed = mover->inverse_mass * p2_length(impulse.linear) +
                  mover->inverse_inertia * fabsf(impulse.angular) * mover->extent;
    return speed > WAKING_SPEED * p2_world_settings(particles->world)->units_per_meter;
}

/* A body that slept on particles which are all gone must not hang in the air. */
static void wake_the_abandoned(p2_particles *particles, const p2_surroundings *around) {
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
    p2_shove change = p2_push_add(mover->load, -1, memory->usual_load);
    if (mover->asleep) {
        memory->unrest = p2_push_add(change, 1 - p2_min(dt / UNREST_MEMORY, 1), memory->unrest);
        if (!is_disturbing(particles, mover, memory->unrest)) {
            return;
        }
        p2_body_wake(particles->world, memory->body);
    }
    bool loaded = !p2_push_is_zero(mover->load);
    memory->unrest = (p2_shove){{0, 0}, 0};
    memory->usual_load =
        loaded ? p2_push_add(memory->usual_load, p2_min(dt / LOAD_MEMORY, 1), change) : mover->load;
    if (loaded) {
        p2_body_apply_load(particles->world, memory->body, p2_scale(1 / dt, mover->load.linear),
                           mover->load.angular / dt);
    }
}

/* ---- The step ---- */

/* The lists of rows are padded for the widest kernel. */
static bool make_boxes(p2_surroundings *around) {
    size_t count = around->obstacles.count;
    if (!p2_array_resize(&around->boxes, count) ||
        !p2_array_resize(&around->low_rows, count + P2_MAX_LANES) ||
        !p2_array_resize(&around->high_rows, count + P2_MAX_LANES)) {
        return false;
    }
    for (size_t i = count; i < count + P2_MAX_LANES; i++) {
        around->low_rows.items[i] = p2_no_cells().low_row;
        around->high_rows.items[i] = p2_no_cells().high_row;
    }
    return true;
}

bool p2_surroundings_gather(const p2_substep *step) {
    p2_surroundings *around = &step->system->surroundings;
    p2_world *world = step->particles->world;
    const p2_settings *settings = p2_world_settings(world);
    p2_mover_array spare = around->previous;
    around->previous = around->movers;
    around->movers = spare;
    around->movers.count = around->obstacles.count = 0;
    if (!p2_find_nearby_parts(world, step->system,
                              step_reach(step) + settings->max_speed * (float)settings->dt)) {
        return false;
    }
    for (size_t i = 0; i < around->parts.count; i++) {
        if (!add_obstacle(step, &around->parts.items[i])) {
            return false;
        }
    }
    wake_the_abandoned(step->particles, around);
    drop_distant_obstacles(step);
    return make_boxes(around);
}

/* Bends the path by what the particles have done to the velocity. */
static void give_way(p2_mover *mover, float h) {
    p2_vec2 shift = p2_scale(h, p2_sub(mover->velocity, mover->first_velocity));
    float turn = h * (mover->omega - mover->first_omega);
    if (mover->asleep || (shift.x == 0 && shift.y == 0 && turn == 0)) {
        return;
    }
    p2_mover_memory *memory = &mover->memory;
    memory->end = frame_about(p2_add(p2_to_world(memory->end, mover->local_center), shift),
                              turned(memory->end.rotation, turn), mover->local_center);
    memory->speed = p2_max(memory->speed, p2_length(mover->velocity));
    memory->spin = p2_max(memory->spin, fabsf(mover->omega));
    mover->moves = true;
    mover->step_turn += turn;
}

static void advance_mover(const p2_substep *step, p2_mover *mover, int32_t iteration) {
    float share = 1 / (float)step->iterations;
    mover->step_turn = share * mover->turn;
    if (p2_mover_yields(mover)) {
        give_way(mover, step->h);
        /* A steady load is balanced by gravity, joints or contacts, which particles do not see. */
        p2_shove usual = mover->memory.usual_load;
        mover->velocity =
            p2_add_scaled(mover->velocity, -share * mover->inverse_mass, usual.linear);
        mover->omega -= share * mover->inverse_inertia * usual.angular;
    }
    float left = (float)(iteration + 1 - step->iterations) * share;
    p2_transform end = mover->memory.end;
    mover->from = mover->to;
    mover->to = end;
    if (mover->moves && left != 0) {
        p2_vec2 center = p2_add_scaled(p2_to_world(end, mover->local_center), left, mover->shift);
        mover->to =
            frame_about(center, turned(end.rotation, left * mover->turn), mover->local_center);
    }
    mover->center = p2_to_world(mover->from, mover->local_center);
    mover->step_shift =
        p2_length(p2_sub(p2_to_world(mover->to, mover->local_center), mover->center));
    mover->contact_count = 0;
    mover->cells = p2_no_cells();
}

static void sweep_obstacle(const p2_substep *step, size_t number) {
    const p2_surroundings *around = &step->system->surroundings;
    p2_obstacle *obstacle = &around->obstacles.items[number];
    const p2_mover *mover = &around->movers.items[obstacle->mover];
    obstacle->swept = swept_bounds(obstacle, mover->from, mover->to, mover->step_turn);
    obstacle->travel = mover->step_shift + fabsf(mover->step_turn) * obstacle->extent;
    p2_cell_box box =
        p2_cells_of_bounds(p2_bounds_widen(obstacle->swept, p2_obstacle_reach(step, obstacle)),
                           step->system->diameter);
    around->boxes.items[number] = box;
    around->low_rows.items[number] = box.low_row;
    around->high_rows.items[number] = box.high_row;
}

void p2_surroundings_advance(const p2_substep *step, int32_t iteration) {
    p2_surroundings *around = &step->system->surroundings;
    around->tallest = 0;
    for (size_t i = 0; i < around->movers.count; i++) {
        if (around->movers.items[i].near) {
            advance_mover(step, &around->movers.items[i], iteration);
        }
    }
    for (size_t i = 0; i < around->obstacles.count; i++) {
        p2_mover *mover = &around->movers.items[around->obstacles.items[i].mover];
        if (iteration == 0 || mover->moves) {
            sweep_obstacle(step, i);
        }
        if (p2_mover_yields(mover)) {
            mover->cells = p2_cells_union(mover->cells, around->boxes.items[i]);
            around->tallest =
                p2_greater(around->tallest, mover->cells.high_row - mover->cells.low_row);
        }
    }
}

void p2_surroundings_finish(const p2_substep *step) {
    const p2_mover_array *movers = &step->system->surroundings.movers;
    float dt = (float)p2_world_settings(step->particles->world)->dt;
    for (size_t i = 0; i < movers->count; i++) {
        if (p2_mover_yields(&movers->items[i])) {
            hand_over_load(step->particles, &movers->items[i], dt);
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
