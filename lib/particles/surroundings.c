#include "particles/surroundings.h"

#include "base/maths.h"
#include "geometry/convex.h"
#include "particles/cells.h"
#include "particles/nearby_parts.h"

/* How fast a solver may move a body without giving it velocity, in m/s. */
static const float CORRECTION_SPEED = 4;
/* The same for turning, in radians a step. */
static const float CORRECTION_TURN = 0.25F;
/* The seconds over which a load is averaged, and over which excess_load fades. */
static const float LOAD_MEMORY = 0.25F;
static const float EXCESS_MEMORY = 1;
/* A sleeping body wakes when its excess_load would give it this speed, in m/s. */
static const float WAKING_SPEED = 0.02F;

/* ---- Paths ---- */

bool p2_surroundings_index(p2_surroundings *around, int32_t body, size_t ghost) {
    while (around->ghost_of_body.count <= (size_t)body) {
        if (!p2_array_push(&around->ghost_of_body, 0)) {
            return false;
        }
    }
    around->ghost_of_body.items[body] = (int32_t)ghost;
    return true;
}

static p2_ghost *find_ghost(const p2_surroundings *around, const p2_ghost_array *ghosts,
                            int32_t body) {
    if ((size_t)body >= around->ghost_of_body.count) {
        return NULL;
    }
    size_t index = (size_t)around->ghost_of_body.items[body];
    return index < ghosts->count && ghosts->items[index].memory.body == body ? &ghosts->items[index]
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
static void resume_path(p2_ghost *ghost, const p2_body_state *state, const p2_ghost_memory *seen,
                        float dt, float leeway) {
    p2_vec2 error = p2_sub(p2_to_world(state->frame, state->local_center),
                           p2_to_world(seen->end, state->local_center));
    float turn = angle_between(seen->end.rotation, state->frame.rotation);
    float speeds = seen->speed + p2_length(state->velocity);
    float spins = seen->spin + fabsf(state->omega);
    if (p2_length(error) <= speeds * dt + leeway && fabsf(turn) <= spins * dt + CORRECTION_TURN) {
        ghost->to = seen->end;
        ghost->shift = p2_add(ghost->shift, error);
        ghost->turn += turn;
    }
}

/* From how far a particle can come to feel a wall, by its own motion in a whole step. */
static float step_reach(const p2_substep *step) {
    return ((float)step->iterations + P2_SAFE_RANGE) * step->system->range;
}

static p2_ghost make_ghost(const p2_substep *step, int32_t body) {
    const p2_particles *particles = step->particles;
    const p2_surroundings *around = &step->system->surroundings;
    const p2_settings *settings = p2_world_settings(particles->world);
    float dt = (float)step->span;
    p2_body_state state = p2_body_get_state(particles->world, body);
    bool travels = state.type != P2_BODY_STATIC && state.awake;
    p2_ghost ghost = {.serial = state.serial,
                      .asleep = !state.awake,
                      .inverse_mass = state.inverse_mass,
                      .inverse_inertia = state.inverse_inertia,
                      .local_center = state.local_center,
                      .to = state.frame,
                      .actual = state.frame,
                      .velocity = travels ? state.velocity : (p2_vec2){0, 0},
                      .omega = travels ? state.omega : 0};
    ghost.shift = p2_scale(dt, ghost.velocity);
    ghost.turn = dt * ghost.omega;
    p2_transform end = state.frame;
    if (ghost.shift.x != 0 || ghost.shift.y != 0 || ghost.turn != 0) {
        end = frame_about(p2_add(state.center, ghost.shift), turned(end.rotation, ghost.turn),
                          state.local_center);
    }
    const p2_ghost *before = find_ghost(around, &around->previous, body);
    if (before && before->serial == state.serial) {
        ghost.memory = before->memory;
        ghost.loan = before->loan;
        resume_path(&ghost, &state, &before->memory, dt,
                    p2_max(step_reach(step), CORRECTION_SPEED * settings->units_per_meter * dt));
    }
    ghost.moves = ghost.shift.x != 0 || ghost.shift.y != 0 || ghost.turn != 0;
    ghost.memory.body = body;
    ghost.memory.end = end;
    ghost.memory.speed = p2_length(ghost.velocity);
    ghost.memory.spin = fabsf(ghost.omega);
    ghost.first_velocity = ghost.velocity;
    ghost.first_omega = ghost.omega;
    return ghost;
}

static p2_obstacle make_obstacle(const p2_part_view *part, p2_ghost *ghost, int32_t ghost_index) {
    const p2_convex *convex = part->convex;
    float extent = 0;
    for (int32_t i = 0; i < convex->count; i++) {
        p2_vec2 arm = p2_sub(convex->vertices[i], ghost->local_center);
        extent = p2_max(extent, p2_dot(arm, arm));
    }
    extent = sqrtf(extent) + convex->radius;
    ghost->extent = p2_max(ghost->extent, extent);
    float size = p2_length(ghost->to.position) + p2_length(ghost->local_center) + extent;
    return (p2_obstacle){.convex = convex,
                         .material = part->material,
                         .filter = part->material->filter,
                         .fixture = part->fixture,
                         .ghost = ghost_index,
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
        p2_ghost *ghost = &around->ghosts.items[obstacle->ghost];
        if (p2_bounds_overlap(reach,
                              swept_bounds(obstacle, ghost->to, ghost->memory.end, ghost->turn))) {
            ghost->near = true;
            fastest =
                p2_max(fastest, p2_length(ghost->shift) + fabsf(ghost->turn) * obstacle->extent);
        }
    }
    /* A wall that outruns the particles may carry them to any of the others. */
    bool outruns = fastest > step_reach(step) - step->system->range;
    for (size_t i = 0; outruns && i < around->ghosts.count; i++) {
        around->ghosts.items[i].near = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < around->obstacles.count; i++) {
        if (around->ghosts.items[around->obstacles.items[i].ghost].near) {
            around->obstacles.items[kept++] = around->obstacles.items[i];
        }
    }
    around->obstacles.count = kept;
}

/* Makes it if need be. NULL when memory ran out. */
static p2_ghost *ghost_for(const p2_substep *step, int32_t body) {
    p2_surroundings *around = &step->system->surroundings;
    p2_ghost *ghost = find_ghost(around, &around->ghosts, body);
    if (ghost) {
        return ghost;
    }
    p2_ghost made = make_ghost(step, body);
    bool ok = p2_surroundings_index(around, body, around->ghosts.count) &&
              p2_array_push(&around->ghosts, made);
    return ok ? &around->ghosts.items[around->ghosts.count - 1] : NULL;
}

static bool add_obstacle(const p2_substep *step, const p2_part_view *part) {
    p2_surroundings *around = &step->system->surroundings;
    p2_ghost *ghost = ghost_for(step, part->body);
    return ghost &&
           p2_array_push(&around->obstacles,
                         make_obstacle(part, ghost, (int32_t)(ghost - around->ghosts.items)));
}

/* The bodies that hold fixed particles count as near, wherever their fixtures are. */
static bool add_fixed_bodies(const p2_substep *step) {
    const p2_particles *particles = step->particles;
    for (size_t i = 0; i < particles->groups.count; i++) {
        p2_group *group = &particles->groups.items[i];
        if (!p2_group_is_in(particles, group, step->system)) {
            continue;
        }
        group->ghost = P2_NONE;
        if (p2_body_exists(particles->world, group->fixed_body) &&
            p2_body_get_state(particles->world, group->fixed_body).serial ==
                group->fixed_body_serial) {
            p2_ghost *ghost = ghost_for(step, group->fixed_body);
            if (!ghost) {
                return false;
            }
            ghost->near = true;
            group->ghost = (int32_t)(ghost - step->system->surroundings.ghosts.items);
        }
    }
    return true;
}

/* ---- Waking ---- */

static bool is_disturbing(const p2_particles *particles, const p2_ghost *ghost, p2_wrench impulse) {
    float speed = ghost->inverse_mass * p2_length(impulse.linear) +
                  ghost->inverse_inertia * fabsf(impulse.angular) * ghost->extent;
    return speed > WAKING_SPEED * p2_world_settings(particles->world)->units_per_meter;
}

/* Wakes a body whose supporting particles are all gone, or it would hang in the air. */
static void wake_unsupported(p2_particles *particles, const p2_surroundings *around) {
    for (size_t i = 0; i < around->previous.count; i++) {
        const p2_ghost *before = &around->previous.items[i];
        int32_t body = before->memory.body;
        p2_vec2 load = before->memory.mean_load.linear;
        if ((load.x != 0 || load.y != 0) && !find_ghost(around, &around->ghosts, body) &&
            p2_body_exists(particles->world, body)) {
            p2_body_state state = p2_body_get_state(particles->world, body);
            if (state.serial == before->serial && !state.awake) {
                p2_body_wake(particles->world, body);
            }
        }
    }
}

/* Only a change of load wakes a body, so that it may sleep afloat or under water. */
static void hand_over_load(p2_particles *particles, p2_ghost *ghost, float dt) {
    p2_ghost_memory *memory = &ghost->memory;
    p2_wrench change = p2_wrench_add(ghost->load, -1, memory->mean_load);
    if (ghost->asleep) {
        memory->excess_load =
            p2_wrench_add(change, 1 - p2_min(dt / EXCESS_MEMORY, 1), memory->excess_load);
        if (!is_disturbing(particles, ghost, memory->excess_load)) {
            return;
        }
        p2_body_wake(particles->world, memory->body);
    }
    bool loaded = !p2_wrench_is_zero(ghost->load);
    memory->excess_load = (p2_wrench){{0, 0}, 0};
    memory->mean_load = loaded
                            ? p2_wrench_add(memory->mean_load, p2_min(dt / LOAD_MEMORY, 1), change)
                            : ghost->load;
    if (loaded) {
        p2_body_apply_load(particles->world, memory->body, p2_scale(1 / dt, ghost->load.linear),
                           ghost->load.angular / dt);
    }
}

/* ---- The step ---- */

/* The lists of rows are padded, since a kernel reads them a block at a time. */
static bool make_boxes(p2_surroundings *around) {
    size_t count = around->obstacles.count;
    if (!p2_array_resize(&around->boxes, count) ||
        !p2_array_resize(&around->low_rows, count + P2_BLOCK_LANES) ||
        !p2_array_resize(&around->high_rows, count + P2_BLOCK_LANES)) {
        return false;
    }
    for (size_t i = count; i < count + P2_BLOCK_LANES; i++) {
        around->low_rows.items[i] = p2_no_cells().low_row;
        around->high_rows.items[i] = p2_no_cells().high_row;
    }
    return true;
}

bool p2_surroundings_gather(const p2_substep *step) {
    p2_surroundings *around = &step->system->surroundings;
    p2_world *world = step->particles->world;
    const p2_settings *settings = p2_world_settings(world);
    p2_ghost_array spare = around->previous;
    around->previous = around->ghosts;
    around->ghosts = spare;
    around->ghosts.count = around->obstacles.count = 0;
    if (!p2_find_nearby_parts(world, step->system,
                              step_reach(step) + settings->max_speed * (float)step->span)) {
        return false;
    }
    for (size_t i = 0; i < around->parts.count; i++) {
        if (!add_obstacle(step, &around->parts.items[i])) {
            return false;
        }
    }
    if ((step->system->flags & P2_PARTICLE_FIXED) && !add_fixed_bodies(step)) {
        return false;
    }
    wake_unsupported(step->particles, around);
    drop_distant_obstacles(step);
    return make_boxes(around);
}

/* Bends the path by what the particles have done to the velocity. */
static void bend_path(p2_ghost *ghost, float h) {
    p2_vec2 shift = p2_scale(h, p2_sub(ghost->velocity, ghost->first_velocity));
    float turn = h * (ghost->omega - ghost->first_omega);
    if (ghost->asleep || (shift.x == 0 && shift.y == 0 && turn == 0)) {
        return;
    }
    p2_ghost_memory *memory = &ghost->memory;
    memory->end = frame_about(p2_add(p2_to_world(memory->end, ghost->local_center), shift),
                              turned(memory->end.rotation, turn), ghost->local_center);
    memory->speed = p2_max(memory->speed, p2_length(ghost->velocity));
    memory->spin = p2_max(memory->spin, fabsf(ghost->omega));
    ghost->moves = true;
    ghost->step_turn += turn;
}

static void advance_ghost(const p2_substep *step, p2_ghost *ghost, int32_t iteration) {
    float share = 1 / (float)step->iterations;
    ghost->step_turn = share * ghost->turn;
    if (p2_ghost_is_dynamic(ghost) && !step->system->model->interleaved) {
        bend_path(ghost, step->h);
        /* A steady load is balanced by gravity, joints or contacts, which particles do not see. */
        p2_wrench usual = ghost->memory.mean_load;
        ghost->velocity =
            p2_add_scaled(ghost->velocity, -share * ghost->inverse_mass, usual.linear);
        ghost->omega -= share * ghost->inverse_inertia * usual.angular;
    }
    /* The share of the step from its end to that of this particle step: 0 or less. */
    float from_end = (float)(iteration + 1 - step->iterations) * share;
    p2_transform end = ghost->memory.end;
    ghost->from = ghost->to;
    ghost->to = end;
    if (ghost->moves && from_end != 0) {
        p2_vec2 center =
            p2_add_scaled(p2_to_world(end, ghost->local_center), from_end, ghost->shift);
        ghost->to =
            frame_about(center, turned(end.rotation, from_end * ghost->turn), ghost->local_center);
    }
    ghost->center = p2_to_world(ghost->from, ghost->local_center);
    ghost->step_shift =
        p2_length(p2_sub(p2_to_world(ghost->to, ghost->local_center), ghost->center));
    ghost->contact_count = 0;
    ghost->cells = p2_no_cells();
}

static void sweep_obstacle(const p2_substep *step, size_t number) {
    const p2_surroundings *around = &step->system->surroundings;
    p2_obstacle *obstacle = &around->obstacles.items[number];
    const p2_ghost *ghost = &around->ghosts.items[obstacle->ghost];
    obstacle->swept = swept_bounds(obstacle, ghost->from, ghost->to, ghost->step_turn);
    obstacle->travel = ghost->step_shift + fabsf(ghost->step_turn) * obstacle->extent;
    p2_cell_box box = p2_cells_of_bounds(
        p2_bounds_widen(obstacle->swept, p2_obstacle_reach(step, obstacle)), step->system->range);
    around->boxes.items[number] = box;
    around->low_rows.items[number] = box.low_row;
    around->high_rows.items[number] = box.high_row;
}

void p2_surroundings_advance(const p2_substep *step, int32_t iteration) {
    p2_surroundings *around = &step->system->surroundings;
    around->tallest = 0;
    for (size_t i = 0; i < around->ghosts.count; i++) {
        if (around->ghosts.items[i].near) {
            advance_ghost(step, &around->ghosts.items[i], iteration);
        }
    }
    for (size_t i = 0; i < around->obstacles.count; i++) {
        p2_ghost *ghost = &around->ghosts.items[around->obstacles.items[i].ghost];
        if (iteration == 0 || ghost->moves) {
            sweep_obstacle(step, i);
        }
        if (p2_ghost_is_dynamic(ghost)) {
            ghost->cells = p2_cells_union(ghost->cells, around->boxes.items[i]);
            around->tallest =
                p2_greater(around->tallest, ghost->cells.high_row - ghost->cells.low_row);
        }
    }
}

void p2_surroundings_finish(const p2_substep *step) {
    const p2_ghost_array *ghosts = &step->system->surroundings.ghosts;
    float dt = (float)step->span;
    for (size_t i = 0; i < ghosts->count; i++) {
        if (p2_ghost_is_dynamic(&ghosts->items[i])) {
            hand_over_load(step->particles, &ghosts->items[i], dt);
        }
    }
}

void p2_surroundings_free(p2_surroundings *around) {
    p2_array_free(&around->ghosts);
    p2_array_free(&around->previous);
    p2_array_free(&around->ghost_of_body);
    p2_array_free(&around->obstacles);
    p2_array_free(&around->low_rows);
    p2_array_free(&around->high_rows);
    p2_array_free(&around->boxes);
    p2_array_free(&around->found);
    p2_array_free(&around->parts);
    p2_array_free(&around->tiles);
}
