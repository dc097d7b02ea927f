#include "rigid/precise/store.h"

#include "rigid/motion.h"

static p2_vector origin_to_center(const p2_exact_body *exact) {
    return p2_vector_rotate(p2_frame_at(exact->state.position).rotation, p2_center_in(exact));
}

p2_vector p2_exact_origin(const p2_exact_body *exact) {
    p2_vector center = {exact->state.position.x, exact->state.position.y};
    bool is_centred = exact->mass.center_x == 0 && exact->mass.center_y == 0;
    return is_centred ? center : p2_vector_add_scaled(center, -1, origin_to_center(exact));
}

void p2_set_exact_origin(p2_exact_body *exact, p2_vector origin) {
    p2_vector center = p2_vector_add_scaled(origin, 1, origin_to_center(exact));
    exact->state.position.x = center.x;
    exact->state.position.y = center.y;
}

void p2_set_exact_body(p2_world *world, int32_t body, const p2_exact_body *exact) {
    p2_triple at = exact->state.position;
    p2_triple velocity = exact->state.velocity;
    p2_motion motion = p2_body_begin_edit(world, body);
    p2_motion_set_angle(&motion, at.angle);
    motion.pose.x = (float)at.x;
    motion.pose.y = (float)at.y;
    motion.travel.x = (float)(at.x - motion.pose.x);
    motion.travel.y = (float)(at.y - motion.pose.y);
    p2_motion_set_velocity(&motion, (p2_vec2){(float)velocity.x, (float)velocity.y},
                           (float)velocity.angle);
    p2_body_end_edit(world, body, &motion);
    world->precise->bodies.items[body] = *exact;
}

p2_triple p2_exact_inverse_mass(const p2_world *world, int32_t body) {
    if (body == P2_NONE || !p2_is_dynamic(p2_body_at(world, body))) {
        return (p2_triple){0};
    }
    const p2_mass *mass = &p2_exact_body_of(world, body)->mass;
    bool turns = mass->inertia > 0 && !p2_body_at(world, body)->def->fixed_rotation;
    return (p2_triple){1 / mass->mass, 1 / mass->mass, turns ? 1 / mass->inertia : 0};
}

const p2_hull *p2_hull_of_part(p2_world *world, int32_t part) {
    const p2_part *record = p2_part_at(world, part);
    p2_kept_hull *kept = &world->precise->hulls.items[part];
    p2_vector center = p2_center_in(p2_exact_body_of(world, record->body));
    if (kept->hull.count == 0 || kept->serial != record->serial || kept->center.x != center.x ||
        kept->center.y != center.y) {
        const p2_shape *shape = &p2_fixture_at(world, record->fixture)->def->shape;
        *kept = (p2_kept_hull){p2_hull_of(shape, record->convex, (size_t)record->number, center),
                               center, record->serial};
    }
    return &kept->hull;
}
