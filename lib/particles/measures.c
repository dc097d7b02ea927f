/* What expressions and probes ask about groups. */
#include "geometry/convex.h"
#include "geometry/offset.h"
#include "particles/state.h"

/* Adds a run of one group's particles, and returns where it ends. */
static int32_t add_run(p2_particles *particles, const p2_system *system, int32_t begin) {
    const p2_columns *now = &system->now;
    p2_group *group = &particles->groups.items[now->group[begin]];
    p2_group_state sum = group->state;
    if (group->state_revision != particles->revision) {
        group->state_revision = particles->revision;
        sum = (p2_group_state){0};
        sum.bounds.low = sum.bounds.high = p2_position_at(system, begin);
    }
    int32_t end = begin;
    for (; end < system->count && now->group[end] == now->group[begin]; end++) {
        p2_vec2 point = p2_position_at(system, end);
        sum.x += point.x;
        sum.y += point.y;
        sum.vx += now->vx[end];
        sum.vy += now->vy[end];
        sum.bounds = p2_bounds_union(sum.bounds, p2_bounds_at(point));
    }
    sum.count += end - begin;
    group->state = sum;
    return end;
}

p2_group_state p2_group_get_state(p2_particles *particles, int32_t group) {
    const p2_group *members = &particles->groups.items[group];
    p2_system *system = p2_system_of(particles, members);
    if (system->measured_revision != particles->revision) {
        system->measured_revision = particles->revision;
        for (int32_t i = 0; i < system->count;) {
            i = add_run(particles, system, i);
        }
    }
    if (members->state_revision != particles->revision) {
        return (p2_group_state){0};
    }
    p2_group_state state = members->state;
    state.x /= (double)state.count;
    state.y /= (double)state.count;
    state.vx /= (double)state.count;
    state.vy /= (double)state.count;
    return state;
}

/* The system to search for the group's particles, or NULL if the mask leaves them out. */
static const p2_system *probed_system(const p2_particles *particles, int32_t group, uint64_t mask) {
    const p2_group *members = &particles->groups.items[group];
    return members->filter.category & mask ? p2_system_of(particles, members) : NULL;
}

/* Whether the particle is of the group and within the box; most are not, so there is no branch. */
static bool is_candidate(const p2_system *system, int32_t index, int32_t group, p2_bounds box) {
    p2_vec2 point = p2_position_at(system, index);
    return (system->now.group[index] == group) & (point.x >= box.low.x) & (point.x <= box.high.x) &
           (point.y >= box.low.y) & (point.y <= box.high.y);
}

float p2_group_cast_ray(const p2_particles *particles, int32_t group, p2_vec2 from, p2_vec2 to,
                        uint64_t mask) {
    const p2_system *system = probed_system(particles, group, mask);
    if (!system) {
        return 1;
    }
    p2_bounds box = p2_bounds_widen(p2_bounds_between(from, to), system->range);
    p2_offset ray = p2_offset_between(from, to);
    double squared_length = p2_offset_dot(ray, ray);
    double squared_radius = (double)system->def.radius * system->def.radius;
    double nearest = 1;
    for (int32_t i = 0; i < system->count; i++) {
        if (!is_candidate(system, i, group, box)) {
            continue;
        }
        p2_offset center = p2_offset_between(from, p2_position_at(system, i));
        double aside = p2_offset_cross(ray, center);
        double inside = squared_radius * squared_length - aside * aside;
        if (inside > 0) {
            double fraction = (p2_offset_dot(ray, center) - sqrt(inside)) / squared_length;
            nearest = fraction >= 0 && fraction < nearest ? fraction : nearest;
        }
    }
    return (float)nearest;
}

int64_t p2_group_count_overlaps(const p2_particles *particles, int32_t group,
                                const p2_convex *parts, size_t part_count, p2_transform frame,
                                uint64_t mask) {
    const p2_system *system = probed_system(particles, group, mask);
    if (!system || part_count == 0) {
        return 0;
    }
    p2_bounds box = p2_convex_bounds(&parts[0], frame);
    for (size_t k = 1; k < part_count; k++) {
        box = p2_bounds_union(box, p2_convex_bounds(&parts[k], frame));
    }
    box = p2_bounds_widen(box, system->range);
    int64_t count = 0;
    for (int32_t i = 0; i < system->count; i++) {
        if (!is_candidate(system, i, group, box)) {
            continue;
        }
        p2_vec2 local = p2_to_local(frame, p2_position_at(system, i));
        bool overlaps = false;
        for (size_t k = 0; k < part_count && !overlaps; k++) {
            overlaps = p2_convex_point_gap(&parts[k], local).distance < system->def.radius;
        }
        count += overlaps;
    }
    return count;
}
