#include "particles/groups.h"

#include "base/maths.h"
#include "geometry/convex.h"
#include "particles/fill.h"
#include "particles/group_motion.h"
#include "particles/store.h"

#include <string.h>

enum {
    /* Points that are tested against the fixtures from one query. */
    BATCH = 64
};

/* A point this many ranges from a fixture has no sure side, and counts as inside it. */
static const float BURIAL_MARGIN = 1e-4F;
/* Rounding widens that far from the origin, but by no more than this many ranges. */
static const float MOST_ROUNDING_MARGIN = 0.1F;
/* In steps. A longer life is for ever. */
static const double LONGEST_LIFE = 0x1p60;

static int64_t life_in_steps(float lifetime, double dt) {
    double steps = floor(lifetime / dt + 0.5);
    if (lifetime == 0 || !(steps < LONGEST_LIFE)) {
        return 0;
    }
    return steps > 1 ? (int64_t)steps : 1;
}

/* The lowest vacant number, or a new one; P2_NONE when memory ran out. */
static int32_t claim_number(p2_particles *particles) {
    if (particles->vacant_groups == 0) {
        bool ok =
            particles->groups.count < INT32_MAX && p2_array_push(&particles->groups, (p2_group){0});
        return ok ? (int32_t)particles->groups.count - 1 : P2_NONE;
    }
    int32_t number = 0;
    while (particles->groups.items[number].flags != P2_PARTICLE_VACANT) {
        number++;
    }
    particles->vacant_groups--;
    return number;
}

int32_t p2_group_open(p2_particles *particles, int32_t system, const p2_group_def *def,
                      p2_error *error) {
    assert((size_t)system < particles->systems.count);
    bool masked = def->mask != UINT64_MAX || def->category == 0;
    p2_group group = {.system = system,
                      .flags = def->flags | (def->rigid ? P2_PARTICLE_RIGID : 0U) |
                               (def->solid ? P2_PARTICLE_SOLID : 0U) |
                               (masked ? P2_PARTICLE_MASKED : 0U),
                      .color = def->color,
                      .strength = def->strength,
                      .relative_mass = 1,
                      .substance = def->material,
                      .fixed_body = P2_NONE,
                      .stand_in = P2_NONE,
                      .filter = {.category = def->category, .mask = def->mask},
                      .life = life_in_steps(def->lifetime, p2_world_settings(particles->world)->dt),
                      .first_id = particles->next_id,
                      .end_id = particles->next_id,
                      .pose = {def->position.x, def->position.y, 1, 0}};
    const p2_particle_model *model = particles->systems.items[system].model;
    assert((def->material.type != P2_NO_SUBSTANCE) == (model == &p2_continuum_model));
    if (model->admit && !model->admit(particles, &group, error)) {
        return P2_NONE;
    }
    int32_t number = claim_number(particles);
    if (number == P2_NONE) {
        p2_fail_memory(error);
        return P2_NONE;
    }
    particles->groups.items[number] = group;
    particles->systems.items[system].flags |=
        group.flags | (def->fixed.vertex_count > 0 ? P2_PARTICLE_FIXED : 0U);
    particles->revision++;
    return number;
}

p2_group_start p2_group_placement(const p2_group_def *def) {
    return (p2_group_start){
        {def->position, p2_rotation_of(def->angle)}, def->linear_velocity, def->angular_velocity};
}

/* ---- Leaving out what would start inside a fixture ---- */

/* One bit for each of the points that lies in the part. */
static uint64_t buried_in(const p2_world *world, const p2_part_view *part, const p2_vec2 *points,
                          size_t count, float margin) {
    p2_transform frame = p2_body_get_state(world, part->body).frame;
    p2_bounds bounds = p2_bounds_widen(p2_convex_bounds(part->convex, frame), margin);
    uint64_t buried = 0;
    for (size_t i = 0; i < count; i++) {
        if (p2_bounds_overlap(bounds, p2_bounds_at(points[i])) &&
            p2_convex_point_gap(part->convex, p2_to_local(frame, points[i])).distance <= margin) {
            buried |= UINT64_C(1) << i;
        }
    }
    return buried;
}

static bool find_buried(p2_particles *particles, const p2_group *group, const p2_vec2 *points,
                        size_t count, uint64_t *buried) {
    p2_system *system = p2_system_of(particles, group);
    p2_part_view_array *found = &system->surroundings.found;
    p2_bounds box = p2_points_bounds(points, count, P2_IDENTITY);
    float range = system->range;
    float extent = p2_max(p2_max(box.high.x, -box.low.x), p2_max(box.high.y, -box.low.y));
    float margin =
        BURIAL_MARGIN * range + p2_min(2 * FLT_EPSILON * extent, MOST_ROUNDING_MARGIN * range);
    if (!p2_world_find_parts(particles->world, p2_bounds_widen(box, margin), found)) {
        return false;
    }
    for (size_t i = 0; i < found->count; i++) {
        const p2_part_view *part = &found->items[i];
        if (!part->material->sensor && p2_filters_collide(group->filter, part->material->filter)) {
            *buried |= buried_in(particles->world, part, points, count, margin);
        }
    }
    return true;
}

bool p2_group_drop_buried(p2_particles *particles, int32_t group, const p2_group_start *placement,
                          size_t first) {
    p2_point_array *points = &particles->new_points;
    size_t kept = first;
    for (size_t start = first; start < points->count; start += BATCH) {
        size_t count = points->count - start < BATCH ? points->count - start : BATCH;
        p2_vec2 placed[BATCH];
        for (size_t i = 0; i < count; i++) {
            placed[i] = p2_to_world(placement->frame, points->items[start + i]);
        }
        uint64_t buried = 0;
        if (!find_buried(particles, &particles->groups.items[group], placed, count, &buried)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            if (!(buried >> i & 1)) {
                points->items[kept++] = points->items[start + i];
            }
        }
    }
    points->count = kept;
    return true;
}

/* ---- Adding particles ---- */

/* Removes the oldest particles, or else the last of the new points, to stay within `max_count`. */
static void make_room(p2_system *system, p2_point_array *points) {
    size_t most = (size_t)system->def.max_count;
    size_t count = (size_t)system->count;
    if (most == 0 || count + points->count <= most) {
        return;
    }
    if (!system->def.destroy_by_age) {
        points->count = count < most ? most - count : 0;
        return;
    }
    if (points->count > most) {
        memmove(points->items, points->items + (points->count - most), most * sizeof(p2_vec2));
        points->count = most;
    }
    if (count > 0) {
        memset(system->zombies.items, true, count + points->count - most);
        p2_system_remove_zombies(system);
    }
}

static void write_particle(p2_particles *particles, int32_t group_number, int32_t index,
                           p2_vec2 position, p2_vec2 velocity) {
    const p2_group *group = &particles->groups.items[group_number];
    p2_system *system = p2_system_of(particles, group);
    const p2_columns *now = &system->now;
    now->x[index] = position.x;
    now->y[index] = position.y;
    p2_set_velocity(now, index, group->flags & P2_PARTICLE_WALL ? (p2_vec2){0, 0} : velocity);
    now->rank[index] = index;
    now->group[index] = group_number;
    if (system->flags) {
        now->flags[index] = (int32_t)group->flags;
    }
    int64_t expiry = group->life > 0 ? particles->steps + group->life : INT64_MAX;
    system->next_expiry = expiry < system->next_expiry ? expiry : system->next_expiry;
    system->records.items[index] = (p2_particle_record){particles->next_id++, expiry, {0, 0}};
}

bool p2_group_populate(p2_particles *particles, int32_t group, const p2_group_start *placement,
                       const p2_group_def *def, p2_error *error) {
    p2_group *members = &particles->groups.items[group];
    p2_system *system = p2_system_of(particles, members);
    p2_point_array *points = &particles->new_points;
    make_room(system, points);
    if (points->count == 0) {
        return true;
    }
    size_t alive = p2_particles_count(particles) + points->count;
    if (alive > particles->options.limit) {
        return p2_fail_particle_limit(error, (double)alive, particles->options.limit);
    }
    int32_t first = system->count;
    if (!p2_system_resize(system, (size_t)first + points->count)) {
        return p2_fail_memory(error);
    }
    for (size_t i = 0; i < points->count; i++) {
        p2_vec2 arm = p2_rotate(placement->frame.rotation, points->items[i]);
        p2_vec2 position = p2_add(placement->frame.position, arm);
        if (!isfinite(position.x) || !isfinite(position.y)) {
            return p2_fail(error, "a particle would lie beyond the range of 32-bit floats");
        }
        write_particle(particles, group, first + (int32_t)i, position,
                       p2_add_scaled(placement->velocity, placement->omega, p2_left(arm)));
    }
    members->end_id = particles->next_id;
    p2_group_activate(particles, group);
    particles->revision++;
    return system->model->adopt(particles, members, def, error);
}

static bool fill_group(p2_particles *particles, int32_t group, const p2_group_def *def,
                       p2_error *error) {
    const p2_system *system = &particles->systems.items[particles->groups.items[group].system];
    double stride = def->stride > 0 ? def->stride : system->spacing;
    p2_group_start placement = p2_group_placement(def);
    return p2_fill_group(def, stride, particles->options.limit, &particles->new_points, error) &&
           (p2_group_drop_buried(particles, group, &placement, 0) || p2_fail_memory(error)) &&
           p2_group_populate(particles, group, &placement, def, error);
}

int32_t p2_group_create(p2_particles *particles, int32_t system, const p2_group_def *def,
                        p2_error *error) {
    int32_t group = p2_group_open(particles, system, def, error);
    bool ok = group != P2_NONE && fill_group(particles, group, def, error);
    p2_array_free(&particles->new_points);
    return ok ? group : P2_NONE;
}

void p2_group_vacate(p2_particles *particles, int32_t group) {
    p2_group *members = &particles->groups.items[group];
    p2_system *system = p2_system_of(particles, members);
    p2_member_walk walk = p2_walk_members(particles, group);
    for (int32_t i = p2_next_member(&walk); i != P2_NONE; i = p2_next_member(&walk)) {
        system->zombies.items[system->now.rank[i]] = true;
    }
    p2_system_remove_zombies(system);
    for (int32_t *link = &system->first_active; *link != P2_NONE;
         link = &particles->groups.items[*link].next_active) {
        if (*link == group) {
            *link = members->next_active;
            break;
        }
    }
    *members = (p2_group){.system = members->system, .flags = P2_PARTICLE_VACANT};
    particles->vacant_groups++;
    /* Another group may get its number, and must not get its loads. */
    for (size_t i = 0; i < particles->loads.count; i++) {
        p2_particle_load *load = &particles->loads.items[i];
        if (load->group == group || load->other_group == group) {
            load->x = load->y = 0;
        }
    }
    particles->revision++;
}
