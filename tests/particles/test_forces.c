/* Each force against its equation, in one particle step of a lone pair, and in bulk. */
#include "tests/particles/rig.h"

#define CRITICAL_SPEED (DIAMETER / DT)

/* With no pressure or damping, so that one force can be seen alone. */
static p2_system_def inert_system(void) {
    p2_system_def system = system_with(1);
    system.pressure_strength = system.damping_strength = 0;
    return system;
}

/* The change in one step of the velocity of a particle at rest, which has a neighbour of this
 * weight on its left. */
static p2_vec2 kick(p2_system_def system, uint32_t flags, float weight, p2_vec2 other_velocity) {
    rig scene = rig_open(0, system);
    int32_t other =
        add_particle(&scene, (p2_vec2){(weight - 1) * DIAMETER, 0}, other_velocity, flags);
    int32_t own = add_particle(&scene, (p2_vec2){0, 0}, (p2_vec2){0, 0}, 0);
    rig_run(&scene, 1);
    p2_vec2 change = {(float)state_of(&scene, own).vx, (float)state_of(&scene, own).vy};
    assert_near(state_of(&scene, other).vx + change.x, other_velocity.x, 1e-6);
    rig_close(&scene);
    return change;
}

static const p2_vec2 STILL = {0, 0};
static const float STRENGTHS[] = {0, 0.1F, 0.3F};

static void viscosity_shares_velocity(void **state) {
    (void)state;
    p2_system_def system = inert_system();
    for (size_t i = 0; i < P2_COUNT_OF(STRENGTHS); i++) {
        system.viscous_strength = STRENGTHS[i];
        assert_near(kick(system, P2_PARTICLE_VISCOUS, 0.4F, (p2_vec2){0, 1}).y, STRENGTHS[i] * 0.4,
                    1e-6);
    }
    assert_near(kick(system, 0, 0.4F, (p2_vec2){0, 1}).y, 0, 0);
}

static void repulsion_parts_groups(void **state) {
    (void)state;
    p2_system_def system = inert_system();
    for (size_t i = 0; i < P2_COUNT_OF(STRENGTHS); i++) {
        system.repulsive_strength = STRENGTHS[i];
        assert_near(kick(system, P2_PARTICLE_REPULSIVE, 0.4F, STILL).x,
                    STRENGTHS[i] * CRITICAL_SPEED * 0.4, 1e-5);
    }
    rig scene = rig_open(0, system);
    add_group(&scene, group_of(CIRCLE(0, 0, 0.3F), P2_PARTICLE_REPULSIVE));
    rig_run(&scene, 1);
    assert_near(agitation(&scene), 0, 0);
    rig_close(&scene);
}

static void powder_pushes_below_the_rest_spacing(void **state) {
    (void)state;
    p2_system_def system = inert_system();
    for (size_t i = 0; i < P2_COUNT_OF(STRENGTHS); i++) {
        system.powder_strength = STRENGTHS[i];
        assert_near(kick(system, P2_PARTICLE_POWDER, 0.4F, STILL).x,
                    STRENGTHS[i] * CRITICAL_SPEED * 0.15, 1e-5);
    }
    assert_near(kick(system, P2_PARTICLE_POWDER, 0.2F, STILL).x, 0, 0);
}

static void a_block_of_stiff_powder_topples(void **state) {
    (void)state;
    rig scene = rig_open(10, system_with(8));
    add_tank(&scene, 4);
    int32_t sand = add_group(&scene, group_of(BOX(1.5F, 0.1F, 2.5F, 1), P2_PARTICLE_POWDER));
    rig_run(&scene, 90);
    assert_true(width_of(&scene, sand) > 3);
    rig_close(&scene);
}

static void surface_tension_follows_both_strengths(void **state) {
    (void)state;
    const double w = 0.4;
    p2_system_def system = inert_system();
    for (size_t i = 0; i < P2_COUNT_OF(STRENGTHS); i++) {
        system.surface_tension_pressure_strength = STRENGTHS[i] / 10;
        system.surface_tension_normal_strength = 0.2F - STRENGTHS[i] / 10;
        double push = system.surface_tension_pressure_strength * (2 * w - 2) +
                      system.surface_tension_normal_strength * 2 * w * (1 - w);
        assert_near(kick(system, P2_PARTICLE_TENSILE, (float)w, STILL).x, w * CRITICAL_SPEED * push,
                    1e-5);
    }
    system.surface_tension_normal_strength = 0;
    assert_true(kick(system, P2_PARTICLE_TENSILE, (float)w, STILL).x < 0);
}

static void damping_slows_only_an_approach(void **state) {
    (void)state;
    p2_system_def system = inert_system();
    system.damping_strength = 0.5F;
    assert_near(kick(system, 0, 0.4F, (p2_vec2){0.1F, 0}).x, 0.1 * 0.5 * 0.4, 1e-6);
    assert_near(kick(system, 0, 0.4F, (p2_vec2){2, 0}).x, 2 * 2 / CRITICAL_SPEED, 1e-6);
    assert_near(kick(system, 0, 0.4F, (p2_vec2){-1, 1}).x, 0, 0);
}

/* Of three in a row, only the middle one has a weight over 1. */
static void pressure_grows_with_weight_up_to_its_cap(void **state) {
    (void)state;
    const float strengths[] = {0.05F, 0.1F, 10};
    for (size_t i = 0; i < P2_COUNT_OF(strengths); i++) {
        p2_system_def system = inert_system();
        system.pressure_strength = strengths[i];
        rig scene = rig_open(0, system);
        for (int k = -1; k <= 1; k++) {
            add_particle(&scene, (p2_vec2){0.4F * DIAMETER * (float)k, 0}, STILL, 0);
        }
        rig_run(&scene, 1);
        assert_near(state_of(&scene, 2).vx,
                    0.6 * p2_min(strengths[i] * 0.2F, 0.25F) * CRITICAL_SPEED, 1e-5);
        rig_close(&scene);
    }
}

static double settled_height(p2_system_def system, uint32_t flags) {
    rig scene = rig_open(10, system);
    add_tank(&scene, 0.75F);
    int32_t column = add_group(&scene, group_of(BOX(0.05F, 0.05F, 0.7F, 4), flags));
    rig_run(&scene, 200);
    double height = 0;
    for (int i = 0; i < 100; i++) {
        rig_run(&scene, 1);
        height += state_of(&scene, column).y / 100;
    }
    rig_close(&scene);
    return height;
}

static void static_pressure_holds_a_column_up(void **state) {
    (void)state;
    const p2_system_def usual = system_with(2);
    double plain = settled_height(usual, 0);
    double firm = settled_height(usual, P2_PARTICLE_STATIC_PRESSURE);
    assert_true(firm > 1.15 * plain);
    p2_system_def changed = usual;
    changed.static_pressure_strength = 0.01F;
    assert_between(settled_height(changed, P2_PARTICLE_STATIC_PRESSURE), plain, 0.97 * firm);
    changed = usual;
    changed.static_pressure_relaxation = 20;
    assert_between(settled_height(changed, P2_PARTICLE_STATIC_PRESSURE), plain, 0.97 * firm);
    changed = usual;
    changed.static_pressure_iterations = 0;
    assert_near(settled_height(changed, P2_PARTICLE_STATIC_PRESSURE), plain, 0.03 * plain);
}

static double speed_out_of_a_block(bool solid, float strength) {
    p2_system_def system = inert_system();
    system.ejection_strength = strength;
    rig scene = rig_open(0, system);
    p2_group_def block = group_of(BOX(-0.6F, -0.6F, 0.6F, 0.6F), P2_PARTICLE_WALL);
    block.solid = solid;
    add_group(&scene, block);
    int32_t intruder = add_particle(&scene, (p2_vec2){5.5F * STRIDE, 0.5F * STRIDE}, STILL, 0);
    rig_run(&scene, 1);
    double speed = state_of(&scene, intruder).vx;
    rig_close(&scene);
    return speed;
}

static void a_solid_group_ejects_what_is_inside(void **state) {
    (void)state;
    /* Two of its four neighbours are a stride deeper than the others, all at 45 degrees. */
    double weight = 1 - 0.75 * sqrt(0.5);
    double per_strength = 2 * weight * sqrt(0.5) * STRIDE / DT;
    assert_near(speed_out_of_a_block(true, 0.1F), 0.1 * per_strength, 1e-4);
    assert_near(speed_out_of_a_block(true, 0.5F), 0.5 * per_strength, 1e-4);
    assert_near(speed_out_of_a_block(false, 0.5F), 0, 0);
}

static uint32_t mixed_red(float strength, uint32_t other_flags) {
    p2_system_def system = inert_system();
    system.color_mixing_strength = strength;
    rig scene = rig_open(0, system);
    p2_group_def def = group_of(CIRCLE(0, 0, 0.01F), P2_PARTICLE_COLOR_MIXING);
    def.color = 0xc80000ff;
    add_group(&scene, def);
    def.color = 0x0000c8ff;
    def.position.x = STRIDE;
    def.flags = other_flags;
    add_group(&scene, def);
    rig_run(&scene, 1);
    p2_particle_frame frame = frame_of(&scene);
    uint32_t color = frame.color[0];
    assert_int_equal((color >> 24) + (frame.color[1] >> 24), 0xc8);
    rig_close(&scene);
    return color;
}

static void colors_mix_when_both_agree(void **state) {
    (void)state;
    assert_int_equal(mixed_red(0.5F, P2_PARTICLE_COLOR_MIXING), 0x960032ff);
    assert_int_equal(mixed_red(1, P2_PARTICLE_COLOR_MIXING), 0x640064ff);
    assert_int_equal(mixed_red(1, 0), 0xc80000ff);
}

static void gravity_is_scaled_and_speed_is_limited(void **state) {
    (void)state;
    p2_system_def system = system_with(1);
    system.gravity_scale = -0.5F;
    rig scene = rig_open(10, system);
    int32_t bubble = add_particle(&scene, STILL, STILL, 0);
    int32_t wall = add_particle(&scene, (p2_vec2){1, 0}, (p2_vec2){1, 1}, P2_PARTICLE_WALL);
    rig_run(&scene, 60);
    assert_near(state_of(&scene, bubble).vy, 5, 1e-4);
    rig_run(&scene, 60);
    assert_near(state_of(&scene, bubble).vy, CRITICAL_SPEED, 1e-4);
    assert_near(state_of(&scene, wall).y, 0, 0);
    rig_close(&scene);
}

static void automatic_iterations_follow_gravity_and_radius(void **state) {
    (void)state;
    rig scene = rig_open(10, system_with(0));
    int32_t shot = add_particle(&scene, STILL, (p2_vec2){0, -1000}, 0);
    rig_run(&scene, 1);
    assert_near(state_of(&scene, shot).vy, -3 * CRITICAL_SPEED, 1e-4);
    rig_close(&scene);
}

static void filters_let_groups_pass(void **state) {
    (void)state;
    for (uint64_t mask = 1; mask <= 2; mask++) {
        rig scene = rig_open(0, system_with(2));
        p2_group_def def = group_of(CIRCLE(0, 0, 0.3F), 0);
        add_group(&scene, def);
        def.position.x = -1;
        def.linear_velocity.x = 2;
        def.mask = mask;
        int32_t shot = add_group(&scene, def);
        rig_run(&scene, 60);
        assert_near(state_of(&scene, shot).vx, mask == 1 ? 1 : 2, mask == 1 ? 0.3 : 1e-4);
        rig_close(&scene);
    }
}

static void coincident_particles_part(void **state) {
    (void)state;
    p2_vec2 points[100] = {{0, 0}};
    for (size_t count = 2; count <= P2_COUNT_OF(points); count += 49) {
        rig scene = rig_open(0, system_with(2));
        p2_group_def def = group_of((p2_shape){0}, 0);
        def.points = points;
        def.point_count = count;
        int32_t group = add_group(&scene, def);
        rig_run(&scene, 60);
        p2_group_state cloud = state_of(&scene, group);
        assert_true(p2_length(p2_sub(cloud.bounds.high, cloud.bounds.low)) > DIAMETER);

        rig_close(&scene);
    }
}

static void every_material_keeps_its_momentum(void **state) {
    (void)state;
    for (uint32_t flag = P2_PARTICLE_SPRING; flag <= P2_PARTICLE_REPULSIVE; flag *= 2) {
        rig scene = rig_open(0, system_with(3));
        p2_group_def def = group_of(CIRCLE(0, 0, 0.4F), flag);
        def.solid = true;
        add_group(&scene, def);
        def.position = (p2_vec2){-1, 0.2F};
        def.linear_velocity.x = 2;
        add_group(&scene, def);
        p2_particle_totals before = p2_particles_sum(scene.particles);
        rig_run(&scene, 40);
        p2_particle_totals after = p2_particles_sum(scene.particles);
        assert_true(state_of(&scene, 0).vx > 0.3);
        assert_near(after.px, before.px, 1e-4);
        assert_near(after.py, before.py, 1e-4);
        assert_near(after.angular_momentum, before.angular_momentum, 0.01);
        rig_close(&scene);
    }
}

int run_force_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(viscosity_shares_velocity),
        cmocka_unit_test(repulsion_parts_groups),
        cmocka_unit_test(powder_pushes_below_the_rest_spacing),
        cmocka_unit_test(a_block_of_stiff_powder_topples),
        cmocka_unit_test(surface_tension_follows_both_strengths),
        cmocka_unit_test(damping_slows_only_an_approach),
        cmocka_unit_test(pressure_grows_with_weight_up_to_its_cap),
        cmocka_unit_test(static_pressure_holds_a_column_up),
        cmocka_unit_test(a_solid_group_ejects_what_is_inside),
        cmocka_unit_test(colors_mix_when_both_agree),
        cmocka_unit_test(gravity_is_scaled_and_speed_is_limited),
        cmocka_unit_test(automatic_iterations_follow_gravity_and_radius),
        cmocka_unit_test(filters_let_groups_pass),
        cmocka_unit_test(coincident_particles_part),
        cmocka_unit_test(every_material_keeps_its_momentum),
    };
    return cmocka_run_group_tests_name("force", tests, NULL, NULL);
}
