/* Liquids against static and driven walls: no leak, no snag and no heat. */
#include "tests/particles/rig.h"

enum {
    MAX_SIDES = 600
};

static p2_shape ring(p2_vec2 *vertices, size_t sides, float radius) {
    for (size_t i = 0; i < sides; i++) {
        vertices[i] =
            p2_rotate(p2_rotation_of(2 * P2_PI * (double)i / (double)sides), (p2_vec2){radius, 0});
    }
    return (p2_shape){
        .kind = P2_SHAPE_CHAIN, .vertices = vertices, .vertex_count = sides, .loop = true};
}

/* The greatest extent of any particle along the axes of the body's frame. */
static float furthest_from(const rig *scene, int32_t body) {
    p2_transform frame = p2_body_get_state(scene->world, body).frame;
    p2_particle_frame rows = frame_of(scene);
    float furthest = 0;
    for (size_t i = 0; i < rows.count; i++) {
        p2_vec2 local = p2_to_local(frame, (p2_vec2){rows.x[i], rows.y[i]});
        furthest = p2_max(furthest, p2_max(fabsf(local.x), fabsf(local.y)));
    }
    return furthest;
}

static void water_settles_in_a_bowl_of_any_fineness(void **state) {
    (void)state;
    for (size_t sides = 12; sides <= MAX_SIDES; sides *= 7) {
        p2_vec2 vertices[MAX_SIDES];
        rig scene = rig_open(10, system_with(0));
        int32_t bowl = add_wall(&scene, ring(vertices, sides, 1));
        int32_t water = add_group(&scene, group_of(CIRCLE(0, -0.3F, 0.5F), 0));
        rig_run(&scene, 400);
        assert_true(furthest_from(&scene, bowl) < 1);
        assert_true(state_of(&scene, water).bounds.high.y < -0.25F);
        assert_true(agitation(&scene) < 0.08);
        rig_close(&scene);
    }
}

static p2_group_state glide(float tile, float overlap, float angle, float speed) {
    rig scene = rig_open(10, system_with(3));
    p2_body_def floor = p2_default_body();
    floor.angle = angle;
    for (int i = 0; (float)i * tile < 12; i++) {
        float left = (float)i * tile - 1;
        add_body(&scene, floor, BOX(left, -0.5F, left + tile + overlap, 0), 1);
    }
    p2_rotation turn = p2_rotation_of(angle);
    int32_t drop = add_particle(&scene, p2_rotate(turn, (p2_vec2){0, 0.08F}),
                                p2_rotate(turn, (p2_vec2){speed, 0}), 0);
    rig_run(&scene, 60);
    p2_group_state end = state_of(&scene, drop);
    rig_close(&scene);
    return end;
}

static void seams_do_not_trip_a_drop(void **state) {
    (void)state;
    p2_test_random random = {5};
    for (int i = 0; i < 12; i++) {
        float angle = p2_test_uniform(&random, -0.4F, 0);
        float speed = p2_test_uniform(&random, 0.2F, 8);
        p2_group_state smooth = glide(20, 0, angle, speed);
        p2_group_state tiled =
            glide(p2_test_uniform(&random, 0.03F, 0.6F), i % 2 ? 0.1F : 0, angle, speed);
        assert_near(tiled.x, smooth.x, 2e-3);
        assert_near(tiled.y, smooth.y, 2e-3);
    }
}

static void shake_cage(p2_body_type type, p2_vec2 position, float speed, float spin) {
    rig scene = rig_open(10, system_with(0));
    p2_shape walls = CHAIN({-0.6F, -0.6F}, {0.6F, -0.6F}, {0.6F, 0.6F}, {-0.6F, 0.6F});
    walls.loop = true;
    p2_body_def def = dynamic_at(position.x, position.y);
    def.type = type;
    def.mass_data = (p2_mass_data){.has_mass = true, .has_inertia = true, .mass = 2, .inertia = 1};
    int32_t cage = add_body(&scene, def, walls, 1);
    p2_group_def water = group_of(CIRCLE(0, 0, 0.45F), 0);
    water.position = position;
    add_group(&scene, water);
    for (int i = 0; i < 8; i++) {
        def = p2_body_get_def(scene.world, cage);
        def.linear_velocity = p2_rotate(p2_rotation_of(2.5 * i), (p2_vec2){speed, 0});
        def.angular_velocity = i % 3 ? spin : -spin;
        p2_body_set_def(scene.world, cage, &def);
        rig_run(&scene, 12);
    }
    def = p2_body_get_def(scene.world, cage);
    def.type = P2_BODY_STATIC;
    p2_body_set_def(scene.world, cage, &def);
    rig_run(&scene, 2);
    assert_between(furthest_from(&scene, cage), 0, 0.6);
    rig_close(&scene);
}

static void a_shaken_cage_of_thin_walls_keeps_its_water(void **state) {
    (void)state;
    for (p2_body_type type = P2_BODY_KINEMATIC; type <= P2_BODY_DYNAMIC; type++) {
        shake_cage(type, (p2_vec2){0, 0}, 3, 0);
        shake_cage(type, (p2_vec2){0, 0}, 0, 15);
        shake_cage(type, (p2_vec2){0, 0}, 15, 5);
        shake_cage(type, (p2_vec2){0, 0}, 100, 0);
        shake_cage(type, (p2_vec2){0, 0}, 30, 60);
        shake_cage(type, (p2_vec2){5000, -3000}, 8, 3);
    }
}

static void a_jet_does_not_pass_the_tip_of_a_wedge(void **state) {
    (void)state;
    for (int i = 1; i <= 3; i++) {
        float half_width = 0.15F * (float)(i * i);
        rig scene = rig_open(10, system_with(2 * i));
        add_wall(&scene, CHAIN({-half_width, 3}, {0, 0}, {half_width, 3}));
        p2_group_def def = group_of(BOX(-0.08F, 1.9F, 0.08F, 2.9F), 0);
        def.linear_velocity.y = -30;
        int32_t jet = add_group(&scene, def);
        rig_run(&scene, 60);
        assert_true(state_of(&scene, jet).bounds.low.y > 0);
        rig_close(&scene);
    }
}

static void a_press_forces_nothing_through_its_cylinder(void **state) {
    (void)state;
    rig scene = rig_open(10, system_with(3));
    add_tank(&scene, 1);
    p2_body_def def = dynamic_at(0, 0.7F);
    def.type = P2_BODY_KINEMATIC;
    def.linear_velocity.y = -0.6F;
    add_body(&scene, def, BOX(-0.5F, 0, 1.5F, 0.5F), 1);
    int32_t water = add_group(&scene, group_of(BOX(0.05F, 0.05F, 0.95F, 0.6F), 0));
    rig_run(&scene, 65);
    p2_bounds bounds = state_of(&scene, water).bounds;
    assert_true(bounds.low.x > 0 && bounds.high.x < 1 && bounds.low.y > 0);
    assert_true(bounds.high.y < 0.051F);
    rig_close(&scene);
}

static void a_one_sided_chain_stops_only_from_its_right(void **state) {
    (void)state;
    rig scene = rig_open(0, system_with(2));
    p2_shape gate = CHAIN({5, 0}, {-5, 0});
    gate.one_sided = true;
    add_wall(&scene, gate);
    int32_t falling = add_particle(&scene, (p2_vec2){-1, 1}, (p2_vec2){0, -3}, 0);
    int32_t rising = add_particle(&scene, (p2_vec2){1, -1}, (p2_vec2){0, 3}, 0);
    rig_run(&scene, 60);
    assert_true(state_of(&scene, falling).y > 0);
    assert_true(state_of(&scene, rising).y > 1.9);
    rig_close(&scene);
}

static void a_stray_far_away_changes_nothing(void **state) {
    (void)state;
    double heights[2];
    for (int strays = 0; strays < 2; strays++) {
        rig scene = rig_open(10, system_with(3));
        add_tank(&scene, 2);
        int32_t water = add_group(&scene, group_of(BOX(0.05F, 0.05F, 1, 1), 0));
        for (int i = 0; i < 3 * strays; i++) {
            const p2_vec2 places[] = {{4096 * DIAMETER, 0.5F}, {-3e7F, 2e9F}, {1e30F, -1e30F}};
            add_particle(&scene, places[i], (p2_vec2){0, 0}, 0);
        }
        rig_run(&scene, 30);
        heights[strays] = state_of(&scene, water).y;
        rig_close(&scene);
    }
    assert_near(heights[1], heights[0], 0);
}

int run_wall_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_settles_in_a_bowl_of_any_fineness),
        cmocka_unit_test(seams_do_not_trip_a_drop),
        cmocka_unit_test(a_shaken_cage_of_thin_walls_keeps_its_water),
        cmocka_unit_test(a_jet_does_not_pass_the_tip_of_a_wedge),
        cmocka_unit_test(a_press_forces_nothing_through_its_cylinder),
        cmocka_unit_test(a_one_sided_chain_stops_only_from_its_right),
        cmocka_unit_test(a_stray_far_away_changes_nothing),
    };
    return cmocka_run_group_tests_name("wall", tests, NULL, NULL);
}
