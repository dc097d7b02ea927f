/* Particles and dynamic bodies push each other. */
#include "geometry/convex.h"
#include "tests/particles/rig.h"

static rig open_pool(void) {
    rig scene = rig_open(10, system_with(4));
    add_tank(&scene, 3);
    add_group(&scene, group_of(BOX(0.05F, 0.05F, 2.95F, 1.2F), 0));
    return scene;
}

static float height_of(const rig *scene, int32_t body) {
    return p2_body_get_state(scene->world, body).center.y;
}

static void assert_dry_inside(const rig *scene, int32_t body, const p2_shape *shape) {
    p2_convex_array parts = {0};
    assert_true(p2_shape_split(shape, &parts));
    p2_transform frame = p2_body_get_state(scene->world, body).frame;
    p2_particle_frame rows = frame_of(scene);
    for (size_t i = 0; i < rows.count * parts.count; i++) {
        p2_vec2 local =
            p2_to_local(frame, (p2_vec2){rows.x[i / parts.count], rows.y[i / parts.count]});
        assert_between(p2_convex_point_gap(&parts.items[i % parts.count], local).distance, 0,
                       INFINITY);
    }
    p2_array_free(&parts);
}

static void every_shape_floats_if_light_and_sinks_if_heavy(void **state) {
    (void)state;
    const p2_shape shapes[] = {BOX(-0.3F, -0.2F, 0.3F, 0.2F), CIRCLE(0, 0, 0.25F),
                               SHAPE(P2_SHAPE_CAPSULE, 0.18F, {-0.2F, 0}, {0.2F, 0}),
                               SHAPE(P2_SHAPE_POLYGON, 0, {-0.3F, -0.3F}, {0.3F, -0.3F}, {0.3F, 0},
                                     {0, 0}, {0, 0.3F}, {-0.3F, 0.3F})};
    for (size_t i = 0; i < P2_COUNT_OF(shapes); i++) {
        rig scene = open_pool();
        int32_t light = add_body(&scene, dynamic_at(0.8F, 1.7F), shapes[i], 0.4F);
        int32_t heavy = add_body(&scene, dynamic_at(2.2F, 1.7F), shapes[i], 6);
        rig_run(&scene, 240);
        assert_between(height_of(&scene, light), 1.1, 1.7);
        assert_between(height_of(&scene, heavy), 0.1, 0.45);
        assert_dry_inside(&scene, light, &shapes[i]);
        assert_dry_inside(&scene, heavy, &shapes[i]);
        rig_close(&scene);
    }
}

static void a_feather_rests_on_water(void **state) {
    (void)state;
    rig scene = open_pool();
    int32_t feather =
        add_body(&scene, dynamic_at(1.5F, 1.4F), BOX(-0.4F, -0.03F, 0.4F, 0.03F), 0.01F);
    rig_run(&scene, 240);
    for (int i = 0; i < 60; i++) {
        rig_run(&scene, 1);
        assert_between(height_of(&scene, feather), 1, 1.45);
    }
    rig_close(&scene);
}

static void momentum_passes_to_a_body_of_any_mass(void **state) {
    (void)state;
    const float densities[] = {0.01F, 1, 100};
    for (size_t i = 0; i < 3 * P2_COUNT_OF(densities); i++) {
        rig scene = rig_open(0, system_with(3));
        int32_t plate =
            add_body(&scene, dynamic_at(1, 0.2F), BOX(-0.1F, -1, 0.1F, 1), densities[i / 3]);
        p2_group_def jet = group_of(CIRCLE(0, 0, 0.4F), i % 3 == 1 ? P2_PARTICLE_VISCOUS : 0);
        jet.rigid = i % 3 == 2;
        jet.linear_velocity.x = 6;
        add_group(&scene, jet);
        p2_particle_totals before = p2_particles_sum(scene.particles);
        rig_run(&scene, 30);
        p2_particle_totals after = p2_particles_sum(scene.particles);
        p2_world_totals bodies = p2_world_sum(scene.world);
        assert_true(p2_body_get_state(scene.world, plate).velocity.x > 0);
        assert_near(after.px + bodies.px, before.px, 1e-3);
        assert_near(after.py + bodies.py, 0, 1e-3);
        assert_between(after.kinetic + bodies.kinetic, 0, before.kinetic);
        rig_close(&scene);
    }
}

static void a_viscous_liquid_is_dragged_along_by_a_wall(void **state) {
    (void)state;
    for (int viscous = 0; viscous < 2; viscous++) {
        rig scene = rig_open(10, system_with(3));
        p2_body_def belt = p2_default_body();
        belt.type = P2_BODY_KINEMATIC;
        belt.linear_velocity.x = 1;
        add_body(&scene, belt, BOX(-10, -1, 10, 0), 1);
        int32_t drop = add_particle(&scene, (p2_vec2){0, 0.08F}, (p2_vec2){0, 0},
                                    viscous ? P2_PARTICLE_VISCOUS : 0);
        rig_run(&scene, 60);
        assert_near(state_of(&scene, drop).vx, viscous, 0.01);
        rig_close(&scene);
    }
}

static void a_wave_wakes_a_sleeping_body(void **state) {
    (void)state;
    rig scene = rig_open(10, system_with(3));
    add_tank(&scene, 6);
    int32_t crate = add_body(&scene, dynamic_at(4, 0.15F), BOX(-0.15F, -0.15F, 0.15F, 0.15F), 0.5F);
    rig_run(&scene, 60);
    add_group(&scene, group_of(BOX(0.05F, 0.05F, 1, 1.5F), 0));
    rig_run(&scene, 10);
    assert_false(p2_body_get_state(scene.world, crate).awake);
    rig_run(&scene, 80);
    assert_true(p2_body_get_state(scene.world, crate).center.x > 4.5F);
    rig_close(&scene);
}

static void a_sleeper_falls_when_its_particles_go(void **state) {
    (void)state;
    rig scene = rig_open(10, system_with(3));
    int32_t shelf = add_group(&scene, group_of(BOX(-1, -0.2F, 1, 0), P2_PARTICLE_WALL));
    p2_body_def def = dynamic_at(0, 0.3F);
    def.linear_damping = def.angular_damping = 5; /* Particles have no friction to stop it. */
    int32_t crate = add_body(&scene, def, BOX(-0.3F, -0.2F, 0.3F, 0.2F), 1);
    rig_run(&scene, 300);
    assert_false(p2_body_get_state(scene.world, crate).awake);
    assert_between(height_of(&scene, crate), 0.2, 0.3);
    p2_group_destroy(scene.particles, shelf);
    rig_run(&scene, 60);
    assert_true(height_of(&scene, crate) < -1);
    rig_close(&scene);
}

static void a_heavy_body_rests_on_wall_particles(void **state) {
    (void)state;
    rig scene = rig_open(10, system_with(3));
    add_group(&scene, group_of(BOX(-1, -0.2F, 1, 0), P2_PARTICLE_WALL));
    int32_t anvil = add_body(&scene, dynamic_at(0, 1), BOX(-0.3F, -0.2F, 0.3F, 0.2F), 100);
    rig_run(&scene, 120);
    assert_between(height_of(&scene, anvil), 0.18, 0.3);
    rig_close(&scene);
}

static void particles_leave_a_body_that_appears_over_them(void **state) {
    (void)state;
    rig scene = rig_open(0, system_with(4));
    add_group(&scene, group_of(BOX(-1, -1, 1, 1), 0));
    p2_shape arch = SHAPE(P2_SHAPE_POLYGON, 0, {-0.6F, -0.5F}, {-0.2F, -0.5F}, {-0.2F, 0},
                          {0.2F, 0}, {0.2F, -0.5F}, {0.6F, -0.5F}, {0.6F, 0.5F}, {-0.6F, 0.5F});
    int32_t body = add_wall(&scene, arch);
    rig_run(&scene, 120);
    assert_dry_inside(&scene, body, &arch);
    rig_close(&scene);
}

static void a_bubble_rises_without_boiling_the_water(void **state) {
    (void)state;
    for (int32_t iterations = 4; iterations <= 8; iterations *= 2) {
        rig scene = rig_open(10, system_with(iterations));
        add_tank(&scene, 3);
        int32_t bubble =
            add_body(&scene, dynamic_at(1.5F, 0.4F), BOX(-0.3F, -0.2F, 0.3F, 0.2F), 0.01F);
        add_group(&scene, group_of(BOX(0.05F, 0.05F, 2.95F, 1.2F), 0));
        rig_run(&scene, 400);
        assert_between(height_of(&scene, bubble), 1.1, 1.6);
        assert_near(agitation(&scene), 0, 0.1);
        rig_close(&scene);
    }
}

int run_coupling_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_floats_if_light_and_sinks_if_heavy),
        cmocka_unit_test(a_feather_rests_on_water),
        cmocka_unit_test(momentum_passes_to_a_body_of_any_mass),
        cmocka_unit_test(a_viscous_liquid_is_dragged_along_by_a_wall),
        cmocka_unit_test(a_wave_wakes_a_sleeping_body),
        cmocka_unit_test(a_sleeper_falls_when_its_particles_go),
        cmocka_unit_test(a_heavy_body_rests_on_wall_particles),
        cmocka_unit_test(particles_leave_a_body_that_appears_over_them),
        cmocka_unit_test(a_bubble_rises_without_boiling_the_water),
    };
    return cmocka_run_group_tests_name("coupling", tests, NULL, NULL);
}
