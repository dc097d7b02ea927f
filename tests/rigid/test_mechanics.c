/* The solvers against conservation laws and plain predictions. */
#include "tests/rigid/worlds.h"

static const p2_vec2 no_gravity = {0, 0};
static const p2_vec2 earth = {0, -10};

static p2_solver solver_in(void **state) {
    return *(const p2_solver *)*state;
}

static int32_t add_ground(p2_world *world) {
    return add_box(world, body_at(P2_BODY_STATIC, 0, -1), (p2_vec2){400, 2}, p2_default_material());
}

static void add_gas(p2_world *world, int side, float restitution, bool discs) {
    p2_test_random random = {21};
    p2_material material = p2_default_material();
    material.restitution = restitution;
    material.friction = discs ? 0 : 0.4F;
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        p2_body_def def = body_at(P2_BODY_DYNAMIC, 1.5F * (float)(i % side), 1.5F * (float)row);
        def.linear_velocity = p2_add(p2_test_point(&random, 4), (p2_vec2){1, 0});
        def.allow_sleep = false;
        if (discs) {
            add_disc(world, def, 0.5F, material);
        } else {
            add_random_shape(world, def, 0.7F, material, &random);
        }
    }
}

/* Large enough to be several bundles. */
static void collisions_keep_momentum_and_make_no_energy(void **state) {
    p2_world *world = make_world(solver_in(state), no_gravity);
    add_gas(world, 24, 0.3F, false);
    p2_world_totals before = p2_world_sum(world);
    step_world(world, 90);
    p2_world_totals after = p2_world_sum(world);
    assert_near(after.px, before.px, 1e-2);
    assert_near(after.py, before.py, 1e-2);
    assert_near(after.angular_momentum / before.angular_momentum, 1, 2e-3);
    assert_between(after.kinetic / before.kinetic, 0.1, 0.7);
    p2_world_destroy(world);
}

static void an_elastic_gas_keeps_its_energy(void **state) {
    p2_settings settings = p2_default_settings(solver_in(state));
    settings.gravity = no_gravity;
    settings.restitution_threshold = 0;
    p2_world *world = p2_world_create(&settings, p2_simd_best(), NULL, NULL);
    add_gas(world, 24, 1, true);
    double before = p2_world_sum(world).kinetic;
    step_world(world, 240);
    assert_near(p2_world_sum(world).kinetic / before, 1, 1e-3);
    p2_world_destroy(world);
}

/* So many contacts split the tray into copies. */
static void a_pushed_tray_carries_its_load(void **state) {
    const int count = 150;
    p2_world *world = make_world(solver_in(state), earth);
    p2_material rough = p2_default_material();
    rough.friction = 1;
    p2_body_def def = body_at(P2_BODY_DYNAMIC, 0, -0.5F);
    def.gravity_scale = 0;
    int32_t tray = add_box(world, def, (p2_vec2){(float)count, 1}, rough);
    int32_t last = P2_NONE;
    for (int i = 0; i < count; i++) {
        def = body_at(P2_BODY_DYNAMIC, (float)i - (float)(count - 1) / 2, 0.25F);
        last = add_box(world, def, (p2_vec2){0.5F, 0.5F}, rough);
    }
    float load = 0.25F * (float)count;
    for (int i = 0; i < 60; i++) {
        p2_body_apply_force(world, tray, (p2_vec2){load + (float)count, 10 * load}, 0);
        step_world(world, 1);
    }
    assert_vec2_near(p2_body_get_state(world, tray).velocity, 1, 0, 0.01);
    assert_vec2_near(p2_body_get_state(world, last).velocity, 1, 0, 0.01);
    p2_world_destroy(world);
}

static void an_impact_reports_its_speed_and_impulse(void **state) {
    const float speeds[] = {3, 11, 47, 190};
    for (size_t i = 0; i < 2 * P2_COUNT_OF(speeds); i++) {
        p2_world *world = make_world(solver_in(state), no_gravity);
        p2_material material = p2_default_material();
        material.restitution = i % 2 == 0 ? 0 : 0.5F;
        float speed = speeds[i / 2];
        p2_body_def def = body_at(P2_BODY_DYNAMIC, 2, 4.13F);
        def.linear_velocity.y = -speed;
        add_ground(world);
        int32_t ball = add_disc(world, def, 0.1F, material);
        p2_step_report report = {0};
        for (int frame = 0; frame < 100 && report.contact_count == 0; frame++) {
            report = step_world(world, 1);
        }
        assert_int_equal(report.contact_count, 1);
        const p2_contact_event *event = report.contacts;
        float momentum = p2_body_get_state(world, ball).mass * speed;
        assert_int_equal(event->kind, P2_CONTACT_BEGIN);
        assert_vec2_near(event->point, 2, 0, 0.01);
        assert_vec2_near(event->normal, 0, 1, 1e-4);
        assert_near(event->speed / speed, 1, 0.01);
        assert_near(event->impulse / momentum, 1 + material.restitution, 0.01);
        p2_world_destroy(world);
    }
}

/* A body and the ballast that it gets in every division. */
typedef struct ballasting {
    p2_world *world;
    int32_t body;
    float factor;
} ballasting;

static bool add_ballast(void *context, int32_t division) {
    (void)division;
    const ballasting *job = context;
    if (job->factor != 1) {
        p2_body_ballast(job->world, job->body, job->factor);
    }
    return true;
}

static void a_bounce_within_a_divided_step_begins_before_it_ends(void **state) {
    p2_world *world = make_world(solver_in(state), earth);
    p2_material rubber = p2_default_material();
    rubber.restitution = 0.8F;
    add_ground(world);
    ballasting none = {world, add_disc(world, body_at(P2_BODY_DYNAMIC, 0, 1.25F), 0.25F, rubber),
                       1};
    bool touches = false;
    int whole_bounces = 0;
    for (int frame = 0; frame < 180; frame++) {
        p2_step_report report;
        assert_true(p2_world_step_divided(world, 16, add_ballast, &none, &report));
        for (size_t i = 0; i < report.contact_count; i++) {
            assert_int_equal(report.contacts[i].kind, touches ? P2_CONTACT_END : P2_CONTACT_BEGIN);
            touches = !touches;
        }
        whole_bounces += report.contact_count == 2;
    }
    assert_true(whole_bounces >= 3);
    p2_world_destroy(world);
}

/* The hinge has friction, so both solvers iterate it. */
static void a_hinge_keeps_momentum_as_ballast_comes_and_goes(void **state) {
    p2_world *world = make_world(solver_in(state), no_gravity);
    const p2_vec2 size = {1, 1};
    int32_t a = add_box(world, body_at(P2_BODY_DYNAMIC, 0, 0), size, p2_default_material());
    int32_t b = add_box(world, body_at(P2_BODY_DYNAMIC, 1, 0), size, p2_default_material());
    assert_true(add_hinge(world, a, b, (p2_vec2){0.5F, 0}, (p2_vec2){-0.5F, 0}));
    p2_joint_def hinge = *p2_joint_get_def(world, 0);
    hinge.motor = (p2_motor){.enabled = true, .max_effort = 0.1F};
    p2_joint_set_def(world, 0, &hinge);
    const float factors[] = {5, 1, 3, 1};
    for (size_t i = 0; i < P2_COUNT_OF(factors); i++) {
        float speed_a = p2_body_get_state(world, a).velocity.x;
        float speed_b = p2_body_get_state(world, b).velocity.x;
        p2_step_report report;
        p2_body_apply_force(world, b, (p2_vec2){60 * p2_body_get_state(world, b).mass, 0}, 0);
        assert_true(p2_world_step_divided(world, 4, add_ballast,
                                          &(ballasting){world, a, factors[i]}, &report));
        float gain_a = p2_body_get_state(world, a).velocity.x - speed_a;
        float gain_b = p2_body_get_state(world, b).velocity.x - speed_b;
        assert_near(factors[i] * gain_a + gain_b, 1, 1e-4);
        assert_near(gain_a, gain_b, 1e-2);
    }
    p2_world_destroy(world);
}

static void a_stack_sleeps_and_wakes_when_the_ground_goes(void **state) {
    p2_world *world = make_world(solver_in(state), earth);
    int32_t ground = add_ground(world);
    for (int i = 0; i < 5; i++) {
        add_box(world, body_at(P2_BODY_DYNAMIC, 0, 0.5F + (float)i), (p2_vec2){1, 1},
                p2_default_material());
    }
    step_world(world, 180);
    assert_int_equal(p2_world_sum(world).awake, 0);
    assert_int_equal(p2_world_sum(world).contacts, 5);
    p2_body_destroy(world, ground);
    p2_step_report report = step_world(world, 1);
    assert_int_equal(report.contact_count, 1);
    assert_int_equal(report.contacts[0].kind, P2_CONTACT_END);
    step_world(world, 59);
    assert_near(p2_world_sum(world).py, -50, 0.01);
    p2_world_destroy(world);
}

static void a_hundred_thousand_bodies_fall_alike(void **state) {
    const int count = 100000;
    p2_world *world = make_world(solver_in(state), earth);
    for (int i = 0; i < count; i++) {
        add_disc(world, body_at(P2_BODY_DYNAMIC, 0.1F * (float)i, 0), 0.03F, p2_default_material());
    }
    step_world(world, 1);
    assert_near(p2_world_sum(world).py / p2_body_get_state(world, 0).mass / count, -10.0 / 60,
                1e-6);
    p2_world_destroy(world);
}

/* The first attempts at a step overflow. The root's force must still explain the momentum. */
static void a_very_stiff_precise_beam_has_its_true_reaction(void **state) {
    (void)state;
    p2_world *world = make_world(P2_SOLVER_PRECISE, earth);
    double mass = 0;
    for (int32_t i = 0; i < 4; i++) {
        p2_body_def def = body_at(P2_BODY_DYNAMIC, (float)i + 0.5F, 0);
        def.mass_data.has_mass = def.mass_data.has_inertia = true;
        def.mass_data.mass = i == 3 ? 20 : 1;
        def.mass_data.inertia = 0.1F;
        mass += def.mass_data.mass;
        p2_joint_def weld = p2_default_joint(P2_JOINT_WELD);
        weld.body_a = i == 0 ? P2_NONE : i - 1;
        weld.body_b = p2_body_create(world, &def, NULL, 0, NULL);
        weld.local_anchor_a.x = i == 0 ? 0 : 0.5F;
        weld.local_anchor_b.x = -0.5F;
        weld.spring.enabled = true;
        weld.spring.hertz = 600;
        weld.spring.damping_ratio = 0;
        assert_int_equal(p2_joint_create(world, &weld), i);
    }
    step_world(world, 1);
    assert_near(p2_joint_get_state(world, 0).force.y, 60 * p2_world_sum(world).py + 10 * mass,
                1e-3);
    p2_world_destroy(world);
}

int run_mechanics_tests(void) {
    static p2_solver solvers[] = {P2_SOLVER_SOFT, P2_SOLVER_CLASSIC};
    const struct CMUnitTest precise_tests[] = {
        cmocka_unit_test(a_very_stiff_precise_beam_has_its_true_reaction)};
    int failures = cmocka_run_group_tests(precise_tests, NULL, NULL);
    for (p2_solver *solver = solvers; solver < solvers + P2_COUNT_OF(solvers); solver++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(collisions_keep_momentum_and_make_no_energy, solver),
            cmocka_unit_test_prestate(an_elastic_gas_keeps_its_energy, solver),
            cmocka_unit_test_prestate(a_hundred_thousand_bodies_fall_alike, solver),
            cmocka_unit_test_prestate(a_pushed_tray_carries_its_load, solver),
            cmocka_unit_test_prestate(an_impact_reports_its_speed_and_impulse, solver),
            cmocka_unit_test_prestate(a_bounce_within_a_divided_step_begins_before_it_ends, solver),
            cmocka_unit_test_prestate(a_hinge_keeps_momentum_as_ballast_comes_and_goes, solver),
            cmocka_unit_test_prestate(a_stack_sleeps_and_wakes_when_the_ground_goes, solver)};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
