#include "tests/scene/helpers.h"

#define DRAWN "position: ['uniform(0, 1)', 'uniform(0, 1)']"

static p2_vec2 position_of(const char *text, size_t body, uint64_t seed) {
    return read_scene(text, &(p2_overrides){.has_seed = true, .seed = seed})
        ->bodies.items[body]
        .def.position;
}

/* Each bound is about four standard errors. */
static void draws_have_their_distributions(void **state) {
    (void)state;
    const p2_instance *scene =
        read_scene("bodies: {repeat: {i: 100, j: 100}, angle: 'randint(1, 3)',"
                   " position: ['uniform(-1, 1)', 'normal(5, 2)']}",
                   NULL);
    double uniform_sum = 0;
    double normal_sum = 0;
    double normal_squares = 0;
    double products = 0;
    int counts[4] = {0};
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const p2_body_def *def = &scene->bodies.items[i].def;
        assert_between(def->position.x, -1, 1);
        assert_between(def->angle, 1, 3);
        uniform_sum += def->position.x;
        normal_sum += def->position.y;
        normal_squares += (def->position.y - 5) * (def->position.y - 5);
        products += def->position.x * (def->position.y - 5);
        counts[(int)def->angle]++;
    }
    assert_near(uniform_sum / 1e4, 0, 0.025);
    assert_near(normal_sum / 1e4, 5, 0.08);
    assert_near(normal_squares / 1e4, 4, 0.25);
    assert_near(products / 1e4, 0, 0.05);
    for (int value = 1; value <= 3; value++) {
        assert_near(counts[value], 1e4 / 3, 200);
    }
}

static void editing_one_named_entry_leaves_anothers_draws(void **state) {
    (void)state;
    p2_vec2 alone = position_of("bodies: [{name: a, " DRAWN "}]", 0, 1);
    p2_vec2 later = position_of(
        "bodies: [{name: b, " DRAWN "}, {angle: 'normal(0, 1)', name: a, " DRAWN "}]", 1, 1);
    p2_vec2 by_default = position_of("defaults: {body: {" DRAWN "}}\nbodies: [{name: a}]", 0, 1);
    assert_memory_equal(&alone, &later, sizeof alone);
    assert_memory_equal(&alone, &by_default, sizeof alone);
}

static void seed_name_place_and_call_each_change_a_draw(void **state) {
    (void)state;
    p2_vec2 first = position_of("bodies: [{name: a, " DRAWN "}]", 0, 1);
    assert_true(first.x != first.y);
    assert_true(first.x != position_of("bodies: [{name: a, " DRAWN "}]", 0, 2).x);
    assert_true(first.x != position_of("bodies: [{name: b, " DRAWN "}]", 0, 1).x);
    assert_true(position_of("bodies: [{position: ['uniform(0, 1) - uniform(0, 1)', 0]}]", 0, 1).x !=
                0);
    const p2_scene_body *bodies = read_scene("prefabs: {p: {bodies: [{" DRAWN "}, {" DRAWN "}]}}\n"
                                             "include: [{prefab: p}, {prefab: p}]",
                                             NULL)
                                      ->bodies.items;
    assert_true(bodies[0].def.position.x != bodies[1].def.position.x);
    assert_true(bodies[0].def.position.x != bodies[2].def.position.x);
}

static void a_draw_key_stands_in_for_the_path(void **state) {
    (void)state;
    const p2_scene_body *bodies =
        read_scene("bodies: [{repeat: {i: 2}, draw_key: 'k{i}', " DRAWN "},"
                   " {name: twin, draw_key: k1, " DRAWN "}]",
                   NULL)
            ->bodies.items;
    assert_same_bits(bodies[2].def.position.x, bodies[1].def.position.x);
    assert_true(bodies[2].def.position.x != bodies[0].def.position.x);
}

static void the_seed_may_be_a_param(void **state) {
    (void)state;
    const p2_instance *scene =
        read_scene("params: {s: 3, x: 'uniform(0, 1)'}\nworld: {seed: s + 1}", NULL);
    double drawn = scene->params.items[1].value;
    assert_int_equal(scene->seed, 4);
    assert_near(
        read_scene("params: {x: 'uniform(0, 1)'}\nworld: {seed: 4}", NULL)->params.items[0].value,
        drawn, 0);
}

int run_draw_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_have_their_distributions),
        cmocka_unit_test(editing_one_named_entry_leaves_anothers_draws),
        cmocka_unit_test(seed_name_place_and_call_each_change_a_draw),
        cmocka_unit_test(a_draw_key_stands_in_for_the_path),
        cmocka_unit_test(the_seed_may_be_a_param)};
    return cmocka_run_group_tests_name("draws", tests, NULL, forget_scene);
}
