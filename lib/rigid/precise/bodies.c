#include "rigid/precise/bodies.h"

#include "rigid/mass.h"
#include "rigid/precise/store.h"

p2_exact_motion p2_body_get_exact_motion(const p2_world *world, int32_t body) {
    const p2_exact_body *exact = p2_exact_body_of(world, body);
    p2_vector origin = p2_exact_origin(exact);
    p2_triple at = exact->state.position;
    p2_triple velocity = exact->state.velocity;
    return (p2_exact_motion){origin.x,   origin.y,       at.angle,    velocity.x,
                             velocity.y, velocity.angle, {at.x, at.y}};
}

p2_mass p2_body_get_exact_mass(const p2_world *world, int32_t body) {
    return p2_exact_body_of(world, body)->mass;
}

p2_body_def p2_precise_body_get_def(const p2_world *world, int32_t body) {
    p2_exact_motion motion = p2_body_get_exact_motion(world, body);
    p2_body_def def = *p2_body_at(world, body)->def;
    P2_SET_POINT(def, position, ((p2_point){motion.x, motion.y}), true);
    P2_SET_REAL(def, angle, motion.angle, true);
    P2_SET_POINT(def, linear_velocity, ((p2_point){motion.vx, motion.vy}), true);
    P2_SET_REAL(def, angular_velocity, motion.omega, true);
    def.awake = p2_body_is_awake(world, body);
    return def;
}

/* With the position of the origin. */
static p2_movement state_in(const p2_body_def *def) {
    p2_vector origin = P2_EXACT_POINT(*def, position);
    p2_vector velocity = P2_EXACT_POINT(*def, linear_velocity);
    return (p2_movement){{origin.x, origin.y, P2_EXACT(*def, angle)},
                         {velocity.x, velocity.y, P2_EXACT(*def, angular_velocity)}};
}

int32_t p2_precise_body_create(p2_world *world, const p2_body_def *def,
                               const p2_fixture_def *fixtures, size_t fixture_count,
                               int32_t *fixture_ids) {
    int32_t body = p2_stepper_body_create(world, def, fixtures, fixture_count, fixture_ids);
    if (body == P2_NONE ||
        !p2_world_check(world, p2_array_resize(&world->precise->bodies, world->bodies.count))) {
        return P2_NONE;
    }
    p2_exact_body exact = {state_in(def),
                           .mass = p2_body_find_mass(world, p2_body_at(world, body))};
    p2_set_exact_origin(&exact, P2_EXACT_POINT(*def, position));
    exact.state.velocity = def->type == P2_BODY_STATIC ? (p2_triple){0} : exact.state.velocity;
    world->precise->bodies.items[body] = exact;
    return body;
}

/* Where the centre of mass moves, the origin stays, and so does the velocity of every point. */
static void update_mass(const p2_world *world, int32_t body, p2_exact_body *exact) {
    p2_vector earlier = p2_center_in(exact);
    exact->mass = p2_body_find_mass(world, p2_body_at(world, body));
    p2_movement *state = &exact->state;
    p2_vector shift = p2_vector_rotate(p2_frame_at(state->position).rotation,
                                       p2_vector_add_scaled(p2_center_in(exact), -1, earlier));
    state->position = p2_triple_add_scaled(state->position, 1, (p2_triple){shift.x, shift.y, 0});
    state->velocity = p2_triple_add_scaled(state->velocity, state->velocity.angle,
                                           (p2_triple){-shift.y, shift.x, 0});
}

void p2_precise_after_fixture_edit(p2_world *world, int32_t body) {
    p2_exact_body exact = *p2_exact_body_of(world, body);
    update_mass(world, body, &exact);
    p2_set_exact_body(world, body, &exact);
}

void p2_precise_body_set_def(p2_world *world, int32_t body, const p2_body_def *def) {
    p2_body_def before = p2_precise_body_get_def(world, body);
    p2_movement old = state_in(&before);
    p2_movement wanted = state_in(def);
    p2_exact_body exact = *p2_exact_body_of(world, body);
    if (wanted.velocity.angle != old.velocity.angle) {
        exact.state.velocity.angle = wanted.velocity.angle;
    } else if (def->fixed_rotation && !before.fixed_rotation) {
        exact.state.velocity.angle = 0;
    }
    p2_stepper_body_set_def(world, body, def);
    update_mass(world, body, &exact);
    if (wanted.position.x != old.position.x || wanted.position.y != old.position.y ||
        wanted.position.angle != old.position.angle) {
        exact.state.position.angle = wanted.position.angle;
        p2_set_exact_origin(&exact, (p2_vector){wanted.position.x, wanted.position.y});
    }
    if (wanted.velocity.x != old.velocity.x || wanted.velocity.y != old.velocity.y) {
        exact.state.velocity.x = wanted.velocity.x;
        exact.state.velocity.y = wanted.velocity.y;
    }
    if (def->type == P2_BODY_STATIC || (before.awake && !def->awake && def->active)) {
        exact.state.velocity = (p2_triple){0};
    }
    exact.load = p2_body_is_free(world, body) ? exact.load : (p2_triple){0};
    p2_set_exact_body(world, body, &exact);
}

void p2_body_push_exactly(p2_world *world, int32_t body, p2_point linear, double angular,
                          bool is_impulse) {
    if (p2_is_dynamic(p2_body_at(world, body))) {
        p2_body_wake(world, body);
    }
    if (!p2_body_is_free(world, body)) {
        return;
    }
    p2_exact_body exact = *p2_exact_body_of(world, body);
    p2_triple inverse = p2_exact_inverse_mass(world, body);
    p2_triple push = {linear.x, linear.y, inverse.angle > 0 ? angular : 0};
    if (is_impulse) {
        exact.state.velocity =
            p2_triple_add_scaled(exact.state.velocity, 1, p2_triple_times(inverse, push));
    } else {
        exact.load = p2_triple_add_scaled(exact.load, 1, push);
    }
    p2_set_exact_body(world, body, &exact);
}

void p2_precise_body_apply_impulse(p2_world *world, int32_t body, p2_vec2 impulse, float angular) {
    p2_body_push_exactly(world, body, p2_widen_point(impulse), angular, true);
}
