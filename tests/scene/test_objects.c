/* Each key lands where the engine looks for it. */
#include "tests/scene/helpers.h"

#include <string.h>

#define TWO_BODIES                                                                                 \
    "bodies: [{name: a, position: [1, 0], angle: 90deg}, {name: b, position: [4, 4], angle: 2}]\n"

static void world_keys_are_stored(void **state) {
    (void)state;
    const p2_instance *scene =
        read_scene("world: {gravity: [1, 2], hz: 8, duration: 1.3, substeps: 3, "
                   "velocity_iterations: 5, allow_sleep: no,"
                   " continuous: off, warm_starting: 1 > 2, units_per_meter: 32, max_speed: 7, "
                   "seed: 18446744073709551615}",
                   NULL);
    const p2_settings *settings = &scene->settings;
    assert_vec2_near(settings->gravity, 1, 2, 0);
    assert_near(settings->dt, 0.125, 0);
    assert_int_equal(scene->frames, 10);
    assert_true(settings->solver == P2_SOLVER_SOFT && settings->substeps == 3 &&
                settings->velocity_iterations == 5);
    assert_false(settings->allow_sleep || settings->continuous || settings->warm_starting);
    assert_true(settings->restitution_threshold == 32 && settings->max_speed == 7 &&
                scene->seed == UINT64_MAX);
}

static void options_that_change_the_solver_drop_the_scenes_counts(void **state) {
    (void)state;
    const char *classic = "world: {position_iterations: 9, substeps: 2, duration: 1}";
    p2_settings settings = read_scene(classic, &(p2_overrides){.velocity_iterations = 6})->settings;
    assert_true(settings.solver == P2_SOLVER_CLASSIC && settings.substeps == 2 &&
                settings.velocity_iterations == 6 && settings.position_iterations == 9);
    settings = read_scene(classic, &(p2_overrides){.has_solver = true})->settings;
    assert_true(settings.solver == P2_SOLVER_SOFT && settings.substeps == 4 &&
                settings.position_iterations == 0);
    settings = read_scene("world: {substeps: 7}", &(p2_overrides){.has_position_iterations = true})
                   ->settings;
    assert_true(settings.solver == P2_SOLVER_CLASSIC && settings.substeps == 1 &&
                settings.position_iterations == 0);
    assert_int_equal(read_scene(classic, &(p2_overrides){.dt = 0.01})->frames, 100);
}

static void body_keys_are_stored(void **state) {
    (void)state;
    const p2_scene_body *body =
        read_scene("bodies: {name: no, type: kinematic, velocity: [1, 2], angular_velocity: 3, "
                   "linear_damping: 4,"
                   " angular_damping: inf, gravity_scale: 5, allow_sleep: no, awake: no, "
                   "fixed_rotation: yes, bullet: yes, enabled: no, color: '#f80',"
                   " mass_data: {mass: 6}, drag: {constant: 7, point: [8, 9], axis: [0, -3], "
                   "until_touch: yes}, align_to_velocity: untilTouch,"
                   " user_data: {Id: 12345678901234567890, list: [no, true, '1', ~]}}",
                   NULL)
            ->bodies.items;
    const p2_body_def *def = &body->def;
    assert_string_equal(body->metadata.name, "no");
    assert_string_equal(body->metadata.user_data,
                        "{\"Id\":12345678901234567890,\"list\":[\"no\",true,\"1\",null]}");
    assert_int_equal(body->metadata.color.rgba, 0xff8800ff);
    assert_vec2_near(def->linear_velocity, 1, 2, 0);
    assert_true(def->type == P2_BODY_KINEMATIC && def->angular_velocity == 3 &&
                def->gravity_scale == 5);
    assert_true(def->linear_damping == 4 && isinf(def->angular_damping));
    assert_true(!def->allow_sleep && !def->awake && def->fixed_rotation && def->bullet &&
                !def->active);
    assert_true(def->mass_data.has_mass && def->mass_data.mass == 6 && !def->mass_data.has_center &&
                !def->mass_data.has_inertia);
    assert_true(def->drag.duration == P2_UNTIL_TOUCH && def->drag.constant == 7 &&
                def->align_to_velocity == P2_UNTIL_TOUCH);
    assert_vec2_near(def->drag.point, 8, 9, 0);
    assert_vec2_near(def->drag.axis, 0, -1, 0);
}

static void fixture_keys_are_stored(void **state) {
    (void)state;
    const p2_scene_fixture *fixtures =
        read_scene(
            "bodies: {fixtures: [{shape: box, size: [4, 2], center: [1, 0], angle: 90deg, radius: "
            "0.5,"
            " density: 2, friction: 3, restitution: 4, rolling_resistance: 5, tangent_speed: -6, "
            "sensor: on, category: 0x8000000000000001,"
            " mask: 18446744073709551613, group: -7, color: [1, 2, 3, 4]}, {shape: chain, "
            "vertices: [[0, 0], [1, 0], [1, 1]], loop: yes, one_sided: yes,"
            " transform: [{translate: [1, 0]}, {rotate: 90deg}, {scale: [2, 3], about: [0, 1]}]}]}",
            NULL)
            ->bodies.items[0]
            .fixtures;
    const p2_material *material = &fixtures[0].material;
    assert_vec2_near(fixtures[0].shape.vertices[0], 2, -2, 1e-6);
    assert_true(fixtures[0].shape.radius == 0.5F && material->density == 2 &&
                material->friction == 3 && material->restitution == 4);
    assert_true(material->rolling_resistance == 5 && material->tangent_speed == -6 &&
                material->sensor && material->filter.group == -7);
    assert_true(material->filter.category == (UINT64_C(1) << 63U) + 1 &&
                material->filter.mask == UINT64_MAX - 2);
    assert_int_equal(fixtures[0].metadata.color.rgba, 0x01020304);
    assert_string_equal(fixtures[1].metadata.name, "fixture1");
    assert_true(fixtures[1].shape.loop && fixtures[1].shape.one_sided);
    assert_vec2_near(fixtures[1].shape.vertices[2], -2, 4, 1e-6);
}

static void joints_default_to_how_the_bodies_are_placed(void **state) {
    (void)state;
    const p2_scene_joint *joints =
        read_scene(TWO_BODIES "defaults: {joint: {body_a: a, body_b: b}}\n"
                              "joints: [{type: prismatic, axis: [0, 2]}, {type: distance, spring: "
                              "{hertz: 1}}, {type: motor}, {type: rope, anchor_b: [1, 7]}]",
                   NULL)
            ->joints.items;
    assert_vec2_near(joints[0].def.local_anchor_a, 4, -3, 1e-6);
    assert_vec2_near(joints[0].def.local_anchor_b, 0, 0, 0);
    assert_vec2_near(joints[0].def.local_axis, 1, 0, 1e-6);
    assert_near(joints[0].def.reference_angle, 0.4292037, 1e-6);
    assert_true(joints[1].def.length == 5 && joints[1].def.spring.target == 5);
    assert_vec2_near(joints[2].def.linear_offset, 4, -3, 1e-6);
    assert_near(joints[2].def.angular_offset, 0.4292037, 1e-6);
    assert_near(joints[3].def.length, 7, 1e-6);
    assert_string_equal(joints[3].metadata.name, "joint3");
}

static void joint_keys_are_stored(void **state) {
    (void)state;
    const p2_scene_joint *joints =
        read_scene(TWO_BODIES
                   "joints: [{type: wheel, body_b: b, limit: [-inf, 1], motor: {speed: 2, "
                   "max_torque: 3}, spring: {hertz: 4, damping_ratio: 5, target: 6},"
                   " collide_connected: yes, break_force: 7, break_torque: 8}, {type: pulley, "
                   "body_a: a, body_b: b, ground_a: [1, 2], ground_b: [3, 4], ratio: 5},"
                   " {type: motor, body_b: a, max_force: 2, max_torque: 3, correction_factor: "
                   "0.5}, {type: ratchet, body_b: a, step: -1, phase: 2}]",
                   NULL)
            ->joints.items;
    const p2_joint_def *wheel = &joints[0].def;
    assert_true(wheel->body_a == P2_NONE && wheel->body_b == 1 && wheel->collide_connected &&
                wheel->break_force == 7 && wheel->break_torque == 8);
    assert_true(wheel->limit.enabled && isinf(wheel->limit.low) && wheel->limit.high == 1);
    assert_true(wheel->motor.enabled && wheel->motor.speed == 2 && wheel->motor.max_effort == 3);
    assert_true(wheel->spring.enabled && wheel->spring.hertz == 4 &&
                wheel->spring.damping_ratio == 5 && wheel->spring.target == 6);
    assert_true(joints[1].def.ground_a.y == 2 && joints[1].def.ground_b.x == 3 &&
                joints[1].def.ratio == 5);
    assert_true(joints[2].def.max_force == 2 && joints[2].def.max_torque == 3 &&
                joints[2].def.correction_factor == 0.5F);
    assert_true(joints[3].def.step == -1 && joints[3].def.phase == 2);
}

static void particle_keys_are_stored(void **state) {
    (void)state;
    const p2_instance *scene =
        read_scene("particles: [{radius: 1}, {radius: 2, density: 3, iterations: 4, max_count: 5, "
                   "destroy_by_age: no,"
                   " strict_contact_check: yes, powder_strength: 6, static_pressure_iterations: 7, "
                   "drains: {shape: circle, radius: 1, position: [8, 9]},"
                   " emitters: {points: [[1, 2]], rate: 3, from: 0.5s, until: 40, lifetime: 4, "
                   "strength: 5, stride: 6, mask: 7, solid: yes, rigid: yes,"
                   " angle: 1, color: red, flags: [water, Static-Pressure, wall]}}]",
                   NULL);
    const p2_system_def *system = &scene->systems.items[1].def;
    const p2_scene_group *emitter = scene->groups.items;
    const p2_group_def *group = &emitter->def.group;
    assert_true(system->radius == 2 && system->density == 3 && system->iterations == 4 &&
                system->max_count == 5);
    assert_true(!system->destroy_by_age && system->strict_contact_check &&
                system->powder_strength == 6 && system->static_pressure_iterations == 7);
    assert_vec2_near(scene->systems.items[1].drains[0].position, 8, 9, 0);
    assert_true(emitter->is_emitter && emitter->system == 1 && emitter->def.rate == 3 &&
                emitter->def.from == 30 && emitter->def.until == 40);
    assert_true(group->point_count == 1 && group->lifetime == 4 && group->strength == 5 &&
                group->stride == 6 && group->mask == 7);
    assert_true(group->solid && group->rigid && group->angle == 1 && group->color == 0xff0000ff);
    assert_int_equal(group->flags, P2_PARTICLE_STATIC_PRESSURE | P2_PARTICLE_WALL);
}

static void log_and_view_keys_are_stored(void **state) {
    (void)state;
    const p2_instance *scene = read_scene(
        TWO_BODIES
        "log: {every: 0.5s, bodies: 'a*', tables: [world, probes], precision: 0.25}\n"
        "view: {region: [[3, 1], [-1, 2]], y_down: yes, follow: b, background: '#01020304'}",
        NULL);
    assert_true(scene->log.every == 30 && scene->log.precision == 0.25 &&
                strcmp(scene->log.bodies.items[0], "a*") == 0);
    assert_int_equal(scene->log.tables,
                     P2_TABLE_BIT(P2_TABLE_WORLD) | P2_TABLE_BIT(P2_TABLE_PROBES));
    assert_vec2_near(scene->view.region.low, -1, 1, 0);
    assert_vec2_near(scene->view.region.high, 3, 2, 0);
    assert_true(scene->view.y_down && strcmp(scene->view.follow, "b") == 0 &&
                scene->view.background.rgba == 0x01020304);
}

int run_object_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(world_keys_are_stored),
        cmocka_unit_test(options_that_change_the_solver_drop_the_scenes_counts),
        cmocka_unit_test(body_keys_are_stored),
        cmocka_unit_test(fixture_keys_are_stored),
        cmocka_unit_test(joints_default_to_how_the_bodies_are_placed),
        cmocka_unit_test(joint_keys_are_stored),
        cmocka_unit_test(particle_keys_are_stored),
        cmocka_unit_test(log_and_view_keys_are_stored)};
    return cmocka_run_group_tests_name("objects", tests, NULL, forget_scene);
}
