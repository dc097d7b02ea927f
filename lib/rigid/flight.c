#include "rigid/flight.h"

#include "rigid/motion.h"
#include "rigid/touch_update.h"

static void apply_drag(p2_world *world, int32_t id) {
    const p2_body *body = p2_body_at(world, id);
    const p2_drag *drag = &body->def->drag;
    p2_motion motion = p2_motion_of(world, body);
    p2_rotation rotation = p2_travel_rotation(motion.travel);
    p2_vec2 velocity = p2_velocity_of(&motion);
    float broadside = 1 - fabsf(p2_dot(p2_normalize(velocity), p2_rotate(rotation, drag->axis)));
    /* At most it stops the body. */
    float rate =
        p2_min(p2_max(broadside, 0) * p2_length(velocity) * drag->constant, 1 / world->step.dt);
    p2_vec2 force = p2_scale(-rate * body->mass, velocity);
    p2_vec2 arm = p2_rotate(rotation, p2_sub(drag->point, body->local_center));
    p2_body_apply_load(world, id, force, p2_cross(arm, force));
}

bool p2_flight_apply_drag(p2_world *world) {
    bool awaits_touch = false;
    for (size_t i = 0; i < world->layout.flying_bodies.count; i++) {
        const p2_body_def *def = p2_body_at(world, world->layout.flying_bodies.items[i])->def;
        if (def->drag.duration != P2_NEVER) {
            apply_drag(world, world->layout.flying_bodies.items[i]);
        }
        awaits_touch |=
            def->drag.duration == P2_UNTIL_TOUCH || def->align_to_velocity == P2_UNTIL_TOUCH;
    }
    return awaits_touch;
}

void p2_end_flight(p2_world *world, int32_t body) {
    p2_body *record = p2_body_at(world, body);
    if (record->def->drag.duration != P2_UNTIL_TOUCH &&
        record->def->align_to_velocity != P2_UNTIL_TOUCH) {
        return;
    }
    p2_body_def def = *record->def;
    def.drag.duration = def.drag.duration == P2_ALWAYS ? P2_ALWAYS : P2_NEVER;
    def.align_to_velocity = def.align_to_velocity == P2_ALWAYS ? P2_ALWAYS : P2_NEVER;
    p2_world_check(world, p2_share_body_def(&world->sharing, &record->def, &def));
}

static void end_flight_of_fixture(p2_world *world, int32_t fixture) {
    p2_end_flight(world, p2_fixture_at(world, fixture)->body);
}

void p2_flight_end_at_touch(p2_world *world) {
    const p2_proxy *proxies = world->layout.proxies.all.items;
    P2_EACH_BUNDLE (&world->layout, bundle) {
        for (size_t k = 0; k < bundle->pairs.count; k++) {
            const p2_pair *pair = &bundle->pairs.items[k];
            const p2_manifold *manifold = &bundle->manifolds.items[k];
            const p2_contact_outcome *outcome = &bundle->outcomes.items[k];
            /* Only a live manifold has an outcome. */
            if (!p2_manifold_is_live(manifold)) {
                continue;
            }
            if (p2_ends_near(manifold, outcome, world->step.slop) &&
                !p2_is_arriving(manifold, outcome, world->step.slop)) {
                end_flight_of_fixture(world, proxies[pair->proxy_a].fixture);
                end_flight_of_fixture(world, proxies[pair->proxy_b].fixture);
            }
        }
        for (size_t k = 0; k < bundle->impacts.count; k++) {
            end_flight_of_fixture(world, bundle->impacts.items[k].fixture_a);
            end_flight_of_fixture(world, bundle->impacts.items[k].fixture_b);
        }
    }
}

static bool has_heading(const p2_world *world, p2_vec2 velocity) {
    const float least_speed = 1e-3F; /* in m/s. The direction of a slower body is noise. */
    return p2_length(velocity) > least_speed * world->step.units_per_meter;
}

double p2_aligned_angle(const p2_world *world, double angle, p2_point velocity) {
    if (!has_heading(world, p2_round_point(velocity))) {
        return angle;
    }
    double heading = p2_atan2(velocity.y, velocity.x);
    return heading + 2 * P2_PI * floor((angle - heading) / (2 * P2_PI) + 0.5);
}

void p2_flight_align(p2_world *world) {
    for (size_t i = 0; i < world->layout.flying_bodies.count; i++) {
        int32_t id = world->layout.flying_bodies.items[i];
        const p2_body *body = p2_body_at(world, id);
        p2_motion motion = p2_motion_of(world, body);
        p2_vec2 velocity = p2_velocity_of(&motion);
        if (body->def->align_to_velocity != P2_NEVER && has_heading(world, velocity)) {
            double angle = p2_aligned_angle(world, p2_angle_of(&motion), p2_widen_point(velocity));
            motion = p2_body_begin_edit(world, id);
            p2_motion_set_angle(&motion, angle);
            p2_body_end_edit(world, id, &motion);
        }
    }
}
