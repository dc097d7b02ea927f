/* The lines between barrier particles, which other groups' particles may not cross. */
#include "particles/cells.h"
#include "particles/liquidfun/liquidfun.h"

/* How many particle steps ahead a crossing is looked for. */
static const float LOOK_AHEAD = 2.5F;
/* A line reaches this share past its ends, so that nothing slips through a join. */
static const float OVERHANG = 0.02F;

/* Where, from 0 at a to 1 at b, particle c first crosses their line in the time `horizon`. */
static bool find_crossing(const p2_system *system, int32_t a, int32_t b, int32_t c, float horizon,
                          float *share) {
    p2_vec2 origin = p2_position_at(system, a);
    p2_vec2 drift = p2_velocity_in(&system->now, a);
    p2_vec2 line = p2_sub(p2_position_at(system, b), origin);
    p2_vec2 point = p2_sub(p2_position_at(system, c), origin);
    p2_vec2 line_move = p2_scale(horizon, p2_sub(p2_velocity_in(&system->now, b), drift));
    p2_vec2 point_move = p2_scale(horizon, p2_sub(p2_velocity_in(&system->now, c), drift));
    /* The three are in line where this quadratic in the share of the horizon is zero. */
    double second = p2_cross(line_move, point_move);
    double first = (double)p2_cross(line, point_move) + p2_cross(line_move, point);
    double constant = p2_cross(line, point);
    double discriminant = first * first - 4 * second * constant;
    if (discriminant <= 0) {
        return false;
    }
    double pivot = -0.5 * (first + (first < 0 ? -sqrt(discriminant) : sqrt(discriminant)));
    double times[2] = {constant / pivot, second != 0 ? pivot / second : -1};
    for (int i = 0; i < 2; i++) {
        if (times[i] > 0 && times[i] < 1) {
            p2_vec2 then = p2_add_scaled(line, (float)times[i], line_move);
            *share = p2_dot(then, p2_add_scaled(point, (float)times[i], point_move)) /
                     p2_dot(then, then);
            if (*share >= -OVERHANG && *share <= 1 + OVERHANG) {
                return true;
            }
        }
    }
    return false;
}

static float inverse_mass(const p2_system *system, int32_t index) {
    return system->now.flags[index] & P2_PARTICLE_WALL ? 0 : 1;
}

static void redirect(const p2_substep *step, int32_t index, float factor, p2_vec2 change) {
    const p2_system *system = step->system;
    p2_add_velocity(&system->now, index, factor, change);
    system->next.x[index] = system->now.x[index] + step->h * system->now.vx[index];
    system->next.y[index] = system->now.y[index] + step->h * system->now.vy[index];
}

/* Gives c and its point on the line one velocity, and keeps their momentum. */
static void catch_particle(const p2_substep *step, int32_t a, int32_t b, int32_t c, float share) {
    const p2_system *system = step->system;
    p2_vec2 line_velocity = p2_add_scaled(p2_scale(1 - share, p2_velocity_in(&system->now, a)),
                                          share, p2_velocity_in(&system->now, b));
    float on_a = (1 - share) * inverse_mass(system, a);
    float on_b = share * inverse_mass(system, b);
    p2_vec2 change = p2_scale(1 / (1 + on_a * on_a + on_b * on_b),
                              p2_sub(line_velocity, p2_velocity_in(&system->now, c)));
    redirect(step, c, 1, change);
    redirect(step, a, -on_a, change);
    redirect(step, b, -on_b, change);
}

static void enforce_line(const p2_substep *step, int32_t a, int32_t b) {
    const p2_system *system = step->system;
    p2_vec2 ends[2] = {p2_position_at(system, a), p2_position_at(system, b)};
    float travel = step->h * p2_max(p2_length(p2_velocity_in(&system->now, a)),
                                    p2_length(p2_velocity_in(&system->now, b)));
    p2_bounds box = p2_bounds_between(ends[0], ends[1]);
    p2_cell_walk walk =
        p2_walk_cells(system, p2_bounds_widen(box, P2_SAFE_RANGE * system->range + travel));
    const p2_group *group = p2_group_at(step, a);
    for (int32_t c = p2_walk_next(&walk); c != P2_NONE; c = p2_walk_next(&walk)) {
        const p2_group *other = p2_group_at(step, c);
        float share = 0;
        if (other != group && other != p2_group_at(step, b) && inverse_mass(system, c) > 0 &&
            find_crossing(system, a, b, c, LOOK_AHEAD * step->h, &share) &&
            p2_filters_collide(group->filter, other->filter)) {
            catch_particle(step, a, b, c, share);
        }
    }
}

void p2_enforce_barriers(const p2_substep *step) {
    const p2_bond_array *lines = &step->system->liquidfun->bonds[P2_BOND_BARRIER];
    const int32_t *index_of = step->system->derived.index_of;
    for (size_t i = 0; i < lines->count; i++) {
        enforce_line(step, index_of[lines->items[i].ranks[0]], index_of[lines->items[i].ranks[1]]);
    }
}
