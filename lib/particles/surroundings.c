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

bool p2_surroundings_index(p2_surroundings *around, int32_t body, size_t stand_in) {
    while (around->stand_in_of_body.count <= (size_t)body) {
        if (!p2_array_push(&around->stand_in_of_body, 0)) {
            return false;
        }
    }
    around->stand_in_of_body.items[body] = (int32_t)stand_in;
    return true;
}

static p2_stand_in *find_stand_in(const p2_surroundings *around, const p2_stand_in_array *stand_ins,
                                  int32_t body) {
    if ((size_t)body >= around->stand_in_of_body.count) {
        return NULL;
    }
    size_t index = (size_t)around->stand_in_of_body.items[body];
    return index < stand_ins->count && stand_ins->items[index].memory.body == body
               ? &stand_ins->items[index]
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
static void resume_path(p2_stand_in *stand_in, const p2_body_state *state,
                        const p2_stand_in_memory *seen, float dt, float leeway) {
    p2_vec2 error = p2_sub(p2_to_world(state->frame, state->local_center),
                           p2_to_world(seen->end, state->local_center));
    float turn = angle_between(seen->end.rotation, state->frame.rotation);
    float speeds = seen->speed + p2_length(state->velocity);
    float spins = seen->spin + fabsf(state->omega);
    if (p2_length(error) <= speeds * dt + leeway && fabsf(turn) <= spins * dt + CORRECTION_TURN) {
        stand_in->to = seen->end;
        stand_in->shift = p2_add(stand_in->shift, error);
        stand_in->turn += turn;
    }
}

/* From how far a particle can come to feel a wall, by its own motion in a whole step. */
static float step_reach(const p2_substep *step) {
    return ((float)step->iterations + P2_SAFE_RANGE) * step->system->range;
}

static p2_stand_in make_stand_in(const p2_substep *step, int32_t body) {
    const p2_particles *particles = step->particles;
    const p2_surroundings *around = &step->system->surroundings;
    const p2_settings *settings = p2_world_settings(particles->world);
    float dt = (float)step->span;
    p2_body_state state = p2_body_get_state(particles->world, body);
    bool travels = state.type != P2_BODY_STATIC && state.awake;
    p2_stand_in stand_in = {.serial = state.serial,
                            .asleep = !state.awake,
                            .inverse_mass = state.inverse_mass,
                            .inverse_inertia = state.inverse_inertia,
                            .local_center = state.local_center,
                            .to = state.frame,
                            .actual = state.frame,
                            .velocity = travels ? state.velocity : (p2_vec2){0, 0},
                            .omega = travels ? state.omega : 0};
    stand_in.shift = p2_scale(dt, stand_in.velocity);
    stand_in.turn = dt * stand_in.omega;
    p2_transform end = state.frame;
    if (stand_in.shift.x != 0 || stand_in.shift.y != 0 || stand_in.turn != 0) {
        end = frame_about(p2_add(state.center, stand_in.shift), turned(end.rotation, stand_in.turn),
                          state.local_center);
    }
    const p2_stand_in *before = find_stand_in(around, &around->previous, body);
    if (before && before->serial == state.serial) {
        stand_in.memory = before->memory;
        stand_in.loan = before->loan;
        resume_path(&stand_in, &state, &before->memory, dt,
                    p2_max(step_reach(step), CORRECTION_SPEED * settings->units_per_meter * dt));
    }
    stand_in.moves = stand_in.shift.x != 0 || stand_in.shift.y != 0 || stand_in.turn != 0;
    stand_in.memory.body = body;
    stand_in.memory.end = end;
    stand_in.memory.speed = p2_length(stand_in.velocity);
    stand_in.memory.spin = fabsf(stand_in.omega);
    stand_in.first_velocity = stand_in.velocity;
    stand_in.first_omega = stand_in.omega;
    return stand_in;
}

static p2_obstacle make_obstacle(const p2_part_view *part, p2_stand_in *stand_in,
                                 int32_t stand_in_index) {
    const p2_convex *convex = part->convex;
    float extent = 0;
    for (int32_t i = 0; i < convex->count; i++) {
        p2_vec2 arm = p2_sub(convex->vertices[i], stand_in->local_center);
        extent = p2_max(extent, p2_dot(arm, arm));
    }
    extent = sqrtf(extent) + convex->radius;
    stand_in->extent = p2_max(stand_in->extent, extent);
    float size = p2_length(stand_in->to.position) + p2_length(stand_in->local_center) + extent;
    return (p2_obstacle){.convex = convex,
                         .material = part->material,
                         .filter = part->material->filter,
                         .fixture = part->fixture,
                         .stand_in = stand_in_index,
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
        p2_stand_in *stand_in = &around->stand_ins.items[obstacle->stand_in];
        if (p2_bounds_overlap(reach, swept_bounds(obstacle, stand_in->to, stand_in->memory.end,
                                                  stand_in->turn))) {
            stand_in->near = true;
            fastest = p2_max(fastest,
                             p2_length(stand_in->shift) + fabsf(stand_in->turn) * obstacle->extent);
        }
    }
    /* A wall that outruns the particles may carry them to any of the others. */
    bool outruns = fastest > step_reach(step) - step->system->range;
    for (size_t i = 0; outruns && i < around->stand_ins.count; i++) {
        around->stand_ins.items[i].near = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < around->obstacles.count; i++) {
        if (around->stand_ins.items[around->obstacles.items[i].stand_in].near) {
            around->obstacles.items[kept++] = around->obstacles.items[i];
        }
    }
    around->obstacles.count = kept;
}

/* Makes it if need be. NULL when memory ran out. */
static p2_stand_in *stand_in_for(const p2_substep *step, int32_t body) {
    p2_surroundings *around = &step->system->surroundings;
    p2_stand_in *stand_in = find_stand_in(around, &around->stand_ins, body);
    if (stand_in) {
        return stand_in;
    }
    p2_stand_in made = make_stand_in(step, body);
    bool ok = p2_surroundings_index(around, body, around->stand_ins.count) &&
              p2_array_push(&around->stand_ins, made);
    return ok ? &around->stand_ins.items[around->stand_ins.count - 1] : NULL;
}

static bool add_obstacle(const p2_substep *step, const p2_part_view *part) {
    p2_surroundings *around = &step->system->surroundings;
    p2_stand_in *stand_in = stand_in_for(step, part->body);
    return stand_in && p2_array_push(&around->obstacles,
                                     make_obstacle(part, stand_in,
                                                   (int32_t)(stand_in - around->stand_ins.items)));
}

/* The bodies that hold fixed particles count as near, wherever their fixtures are. */
static bool add_fixed_bodies(const p2_substep *step) {
    const p2_particles *particles = step->particles;
    for (size_t i = 0; i < particles->groups.count; i++) {
        p2_group *group = &particles->groups.items[i];
        if (!p2_group_is_in(particles, group, step->system)) {
            continue;
        }
        group->stand_in = P2_NONE;
        if (p2_body_exists(particles->world, group->fixed_body) &&
            p2_body_get_state(particles->world, group->fixed_body).serial ==
                group->fixed_body_serial) {
            p2_stand_in *stand_in = stand_in_for(step, group->fixed_body);
            if (!stand_in) {
                return false;
            }
            stand_in->near = true;
            group->stand_in = (int32_t)(stand_in - step->system->surroundings.stand_ins.items);
        }
    }
    return true;
}

/* ---- Waking ---- */

static bool is_disturbing(const p2_particles *particles, const p2_stand_in *stand_in,
                          p2_wrench impulse) {
    float speed = stand_in->inverse_mass * p2_length(impulse.linear) +
                  stand_in->inverse_inertia * fabsf(impulse.angular) * stand_in->extent;
    return speed > WAKING_SPEED * p2_world_settings(particles->world)->units_per_meter;
}

/* Wakes a body whose supporting particles are all gone, or it would hang in the air. */
static void wake_unsupported(p2_particles *particles, const p2_surroundings *around) {
    for (size_t i = 0; i < around->previous.count; i++) {
        const p2_stand_in *before = &around->previous.items[i];
        int32_t body = before->memory.body;
        p2_vec2 load = before->memory.mean_load.linear;
        if ((load.x != 0 || load.y != 0) && !find_stand_in(around, &around->stand_ins, body) &&
            p2_body_exists(particles->world, body)) {
            p2_body_state state = p2_body_get_state(particles->world, body);
            if (state.serial == before->serial && !state.awake) {
                p2_body_wake(particles->world, body);
            }
        }
    }
}

/* Only a change of load wakes a body, so that it may sleep afloat or under water. */
static void hand_over_load(p2_particles *particles, p2_stand_in *stand_in, float dt) {
    p2_stand_in_memory *memory = &stand_in->memory;
    p2_wrench change = p2_wrench_add(stand_in->load, -1, memory->mean_load);
    if (stand_in->asleep) {
        memory->excess_load =
            p2_wrench_add(change, 1 - p2_min(dt / EXCESS_MEMORY, 1), memory->excess_load);
        if (!is_disturbing(particles, stand_in, memory->excess_load)) {
            return;
        }
        p2_body_wake(particles->world, memory->body);
    }
    bool loaded = !p2_wrench_is_zero(stand_in->load);
    memory->excess_load = (p2_wrench){{0, 0}, 0};
    memory->mean_load = loaded
                            ? p2_wrench_add(memory->mean_load, p2_min(dt / LOAD_MEMORY, 1), change)
                            : stand_in->load;
    if (loaded) {
        p2_body_apply_load(particles->world, memory->body, p2_scale(1 / dt, stand_in->load.linear),
                           stand_in->load.angular / dt);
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
    p2_stand_in_array spare = around->previous;
    around->previous = around->stand_ins;
    around->stand_ins = spare;
    around->stand_ins.count = around->obstacles.count = 0;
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
static void bend_path(p2_stand_in *stand_in, float h) {
    p2_vec2 shift = p2_scale(h, p2_sub(stand_in->velocity, stand_in->first_velocity));
    float turn = h * (stand_in->omega - stand_in->first_omega);
    if (stand_in->asleep || (shift.x == 0 && shift.y == 0 && turn == 0)) {
        return;
    }
    p2_stand_in_memory *memory = &stand_in->memory;
    memory->end = frame_about(p2_add(p2_to_world(memory->end, stand_in->local_center), shift),
                              turned(memory->end.rotation, turn), stand_in->local_center);
    memory->speed = p2_max(memory->speed, p2_length(stand_in->velocity));
    memory->spin = p2_max(memory->spin, fabsf(stand_in->omega));
    stand_in->moves = true;
    stand_in->step_turn += turn;
}

static void advance_stand_in(const p2_substep *step, p2_stand_in *stand_in, int32_t iteration) {
    float share = 1 / (float)step->iterations;
    stand_in->step_turn = share * stand_in->turn;
    if (p2_stand_in_is_dynamic(stand_in) && !step->system->model->interleaved) {
        bend_path(stand_in, step->h);
        /* A steady load is balanced by gravity, joints or contacts, which particles do not see. */
        p2_wrench usual = stand_in->memory.mean_load;
        stand_in->velocity =
            p2_add_scaled(stand_in->velocity, -share * stand_in->inverse_mass, usual.linear);
        stand_in->omega -= share * stand_in->inverse_inertia * usual.angular;
    }
    /* The share of the step from its end to that of this particle step: 0 or less. */
    float from_end = (float)(iteration + 1 - step->iterations) * share;
    p2_transform end = stand_in->memory.end;
    stand_in->from = stand_in->to;
    stand_in->to = end;
    if (stand_in->moves && from_end != 0) {
        p2_vec2 center =
            p2_add_scaled(p2_to_world(end, stand_in->local_center), from_end, stand_in->shift);
        stand_in->to = frame_about(center, turned(end.rotation, from_end * stand_in->turn),
                                   stand_in->local_center);
    }
    stand_in->center = p2_to_world(stand_in->from, stand_in->local_center);
    stand_in->step_shift =
        p2_length(p2_sub(p2_to_world(stand_in->to, stand_in->local_center), stand_in->center));
    stand_in->contact_count = 0;
    stand_in->cells = p2_no_cells();
}

static void sweep_obstacle(const p2_substep *step, size_t number) {
    const p2_surroundings *around = &step->system->surroundings;
    p2_obstacle *obstacle = &around->obstacles.items[number];
    const p2_stand_in *stand_in = &around->stand_ins.items[obstacle->stand_in];
    obstacle->swept = swept_bounds(obstacle, stand_in->from, stand_in->to, stand_in->step_turn);
    obstacle->travel = stand_in->step_shift + fabsf(stand_in->step_turn) * obstacle->extent;
    p2_cell_box box = p2_cells_of_bounds(
        p2_bounds_widen(obstacle->swept, p2_obstacle_reach(step, obstacle)), step->system->range);
    around->boxes.items[number] = box;
    around->low_rows.items[number] = box.low_row;
    around->high_rows.items[number] = box.high_row;
}

void p2_surroundings_advance(const p2_substep *step, int32_t iteration) {
    p2_surroundings *around = &step->system->surroundings;
    around->tallest = 0;
    for (size_t i = 0; i < around->stand_ins.count; i++) {
        if (around->stand_ins.items[i].near) {
            advance_stand_in(step, &around->stand_ins.items[i], iteration);
        }
    }
    for (size_t i = 0; i < around->obstacles.count; i++) {
        p2_stand_in *stand_in = &around->stand_ins.items[around->obstacles.items[i].stand_in];
        if (iteration == 0 || stand_in->moves) {
            sweep_obstacle(step, i);
        }
        if (p2_stand_in_is_dynamic(stand_in)) {
            stand_in->cells = p2_cells_union(stand_in->cells, around->boxes.items[i]);
            around->tallest =
                p2_greater(around->tallest, stand_in->cells.high_row - stand_in->cells.low_row);
        }
    }
}

void p2_surroundings_finish(const p2_substep *step) {
    const p2_stand_in_array *stand_ins = &step->system->surroundings.stand_ins;
    float dt = (float)step->span;
    for (size_t i = 0; i < stand_ins->count; i++) {
        if (p2_stand_in_is_dynamic(&stand_ins->items[i])) {
            hand_over_load(step->particles, &stand_ins->items[i], dt);
        }
    }
}

void p2_surroundings_free(p2_surroundings *around) {
    p2_array_free(&around->stand_ins);
    p2_array_free(&around->previous);
    p2_array_free(&around->stand_in_of_body);
    p2_array_free(&around->obstacles);
    p2_array_free(&around->low_rows);
    p2_array_free(&around->high_rows);
    p2_array_free(&around->boxes);
    p2_array_free(&around->found);
    p2_array_free(&around->parts);
    p2_array_free(&around->tiles);
}
