#include "rigid/motion.h"

void p2_motion_set_angle(p2_motion *motion, double angle) {
    double turns = floor(angle / (2 * P2_PI) + 0.5);
    p2_rotation rotation = p2_rotation_of(angle);
    motion->pose.turns = (float)turns;
    motion->pose.angle = (float)(angle - 2 * P2_PI * turns);
    motion->travel.cosine = rotation.cosine;
    motion->travel.sine = rotation.sine;
}

void p2_motion_set_origin(p2_motion *motion, p2_vec2 origin, p2_vec2 local_center) {
    p2_rotation rotation = p2_travel_rotation(motion->travel);
    p2_vec2 offset = p2_rotate(rotation, local_center);
    motion->pose.x = origin.x + offset.x;
    motion->pose.y = origin.y + offset.y;
    motion->travel.x = (float)((double)origin.x + offset.x - motion->pose.x);
    motion->travel.y = (float)((double)origin.y + offset.y - motion->pose.y);
}

p2_inverse_mass p2_inverse_mass_of(const p2_body *body) {
    if (!p2_is_dynamic(body)) {
        return (p2_inverse_mass){0};
    }
    bool turns = body->inertia > 0 && !body->def->fixed_rotation;
    return (p2_inverse_mass){.linear = 1 / body->mass,
                             .angular = turns ? 1 / body->inertia : 0,
                             .gravity_scale = body->def->gravity_scale};
}

static void count_resting(p2_world *world, const p2_body *body, int sign) {
    const p2_motion *rest = p2_rest_of(world, body);
    world->resting.hash += (uint64_t)sign * p2_motion_hash(rest, body->serial, false);
    if (p2_is_dynamic(body) && body->def->active) {
        p2_sums_add(&world->resting.sums, rest, sign * (double)body->mass,
                    sign * (double)body->inertia, body->def->gravity_scale);
    }
}

static void write_slot(p2_world *world, const p2_body *body, const p2_motion *motion) {
    p2_slots *slots = &world->slots;
    const p2_body_def *def = body->def;
    int32_t slot = body->slot;
    float h = p2_is_dynamic(body) ? world->step.h : 0;
    bool may_sleep = def->allow_sleep && world->settings.allow_sleep;
    slots->solver.pose[slot] = motion->pose;
    slots->solver.velocity[slot] = motion->velocity;
    slots->solver.travel[slot] = motion->travel;
    slots->solver.inverse_mass[slot] = p2_inverse_mass_of(body);
    slots->traits[slot] = (p2_body_traits){.mass = body->mass,
                                           .inertia = body->inertia,
                                           .corner_count = body->corner_count,
                                           .part_count = (uint32_t)body->part_count,
                                           .flies = def->drag.duration != P2_NEVER ||
                                                    def->align_to_velocity != P2_NEVER,
                                           .is_bullet = def->bullet && p2_is_dynamic(body)};
    if (p2_is_dynamic(body)) {
        world->least_mass = p2_min(body->mass, world->least_mass);
        world->greatest_mass = p2_max(body->mass, world->greatest_mass);
    }
    float linear_decay = h > 0 ? 1 / (1 + h * def->linear_damping) : 1;
    float angular_decay = h > 0 ? 1 / (1 + h * def->angular_damping) : 1;
    slots->damping[slot] = (p2_damping){linear_decay, linear_decay, angular_decay, 1};
    slots->extents[slot] =
        (p2_extents){body->thickness, body->reach, body->extent, may_sleep ? world->step.dt : 0};
    slots->identity[slot] = (p2_identity){body->serial, body->local_center};
}

void p2_refresh_slots(p2_world *world) {
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        p2_motion motion = p2_motion_in_slot(&world->slots, slot);
        write_slot(world, p2_body_at(world, world->slots.body[slot]), &motion);
    }
}

p2_motion p2_body_begin_edit(p2_world *world, int32_t body) {
    const p2_body *record = p2_body_at(world, body);
    if (record->slot == P2_NONE) {
        count_resting(world, record, -1);
    }
    return p2_motion_of(world, record);
}

void p2_body_end_edit(p2_world *world, int32_t body, const p2_motion *motion) {
    p2_body *record = p2_body_at(world, body);
    if (record->slot != P2_NONE) {
        world->layout.cache.valid = false;
        write_slot(world, record, motion);
        return;
    }
    *p2_rest_of(world, record) = *motion;
    count_resting(world, record, 1);
    if (!record->changed) {
        record->changed =
            p2_world_check(world, p2_array_push(&world->resting.changed_bodies, body));
    }
}
