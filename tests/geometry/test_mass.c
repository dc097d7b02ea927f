#include "tests/geometry/helpers.h"

static void discs_boxes_and_capsules_match_their_formulas(void **state) {
    (void)state;
    p2_mass disc = p2_shape_mass(&SHAPE(P2_SHAPE_CIRCLE, 2, {3, 4}), 5);
    assert_near(disc.mass, 20 * P2_PI, 1e-12);
    assert_near(disc.inertia, 2 * disc.mass, 1e-12);
    assert_near(disc.center_y, 4, 0);
    p2_mass box = p2_shape_mass(&SHAPE(P2_SHAPE_BOX, 0, {1, 1}, {4, 1}, {4, 3}, {1, 3}), 2);
    assert_near(box.mass, 12, 1e-12);
    assert_near(box.inertia, 13, 1e-12);
    p2_mass capsule = p2_shape_mass(&SHAPE(P2_SHAPE_CAPSULE, 1, {0, 0}, {3, 4}), 1);
    double caps = P2_PI * (0.5 + 2.5 * 2.5 + 5 * 4 / (3 * P2_PI));
    assert_near(capsule.mass, 10 + P2_PI, 1e-12);
    assert_near(capsule.inertia, 10 * 29 / 12.0 + caps, 1e-11);
    assert_near(capsule.center_x, 1.5, 1e-12);
    assert_near(p2_shape_mass(&SHAPE(P2_SHAPE_CAPSULE, 1, {2, 2}, {2, 2}), 1).mass, P2_PI, 1e-12);
    assert_near(p2_shape_mass(&SHAPE(P2_SHAPE_CHAIN, 0, {0, 0}, {1, 0}, {1, 1}), 1).mass, 0, 0);
}

static void distance_from_the_origin_costs_no_accuracy(void **state) {
    (void)state;
    p2_mass chip = p2_shape_mass(
        &SHAPE(P2_SHAPE_POLYGON, 0, {1e5F, 1e5F}, {100000.5F, 1e5F}, {1e5F, 100000.25F}), 8);
    assert_near(chip.mass, 0.5, 1e-14);
    assert_near(chip.inertia, 0.5 * 0.3125 / 18, 1e-14);
    p2_mass other = chip;
    other.center_x += 2;
    assert_near(p2_mass_combine(chip, other).inertia, 2 * chip.inertia + 1, 1e-10);
    assert_near(p2_mass_combine((p2_mass){0}, chip).center_x, chip.center_x, 0);
}

/* Sums the cells of a grid that lie in any of the shape's parts. */
static p2_mass count_cells(const p2_shape *shape) {
    const float cell = 0.0125F;
    p2_convex_array parts = {0};
    assert_true(p2_shape_split(shape, &parts));
    p2_mass sum = {0};
    for (int i = 0; i < 320 * 320; i++) {
        int row = i / 320;
        p2_vec2 point = {cell * ((float)(i % 320) + 0.5F) - 1, cell * ((float)row + 0.5F) - 1};
        bool inside = false;
        for (size_t part = 0; part < parts.count && !inside; part++) {
            inside = p2_convex_point_gap(&parts.items[part], point).distance <= 0;
        }
        double area = inside ? (double)(cell * cell) : 0;
        sum = p2_mass_combine(sum, (p2_mass){area, (double)point.x, (double)point.y, 0});
    }
    p2_array_free(&parts);
    return sum;
}

static void rounded_outlines_match_a_count_of_cells(void **state) {
    (void)state;
    p2_shape shapes[] = {SHAPE(P2_SHAPE_POLYGON, 0.6F, {0, 0}, {2, 0.33F}, {0.41F, 1.1F}),
                         SHAPE(P2_SHAPE_POLYGON, 0.5F, {0, 0}, {2, 0.13F}, {2.11F, 0.7F},
                               {0.8F, 0.57F}, {0.33F, 2})};
    for (size_t i = 0; i < P2_COUNT_OF(shapes); i++) {
        p2_mass mass = p2_shape_mass(&shapes[i], 1);
        p2_mass counted = count_cells(&shapes[i]);
        assert_near(mass.mass / counted.mass, 1, 5e-4);
        assert_near(mass.inertia / counted.inertia, 1, 1e-3);
        assert_near(mass.center_x, counted.center_x, 5e-4);
        assert_near(mass.center_y, counted.center_y, 5e-4);
    }
}

int run_mass_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(discs_boxes_and_capsules_match_their_formulas),
        cmocka_unit_test(distance_from_the_origin_costs_no_accuracy),
        cmocka_unit_test(rounded_outlines_match_a_count_of_cells),
    };
    return cmocka_run_group_tests_name("mass", tests, NULL, NULL);
}
