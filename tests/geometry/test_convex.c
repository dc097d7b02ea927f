#include "tests/geometry/helpers.h"

static p2_convex draw_convex(p2_test_random *random) {
    p2_vec2 corners[P2_MAX_CONVEX_VERTICES];
    int count = (int)p2_test_uniform(random, 1, 8.99F);
    float flatness = p2_test_uniform(random, 0, 1) < 0.3F ? 0.001F : 1;
    for (int i = 0; i < count; i++) {
        corners[i] = polar(1, 2 * P2_PI * (i + (double)p2_test_uniform(random, 0, 0.8F)) / count);
        corners[i].y *= flatness;
    }
    p2_convex convex =
        p2_convex_make(corners, count, p2_max(p2_test_uniform(random, -0.5F, 0.5F), 0));
    p2_rotation rotation = p2_rotation_of((double)p2_test_uniform(random, 0, 7));
    return p2_convex_placed(&convex, (p2_transform){p2_test_point(random, 2), rotation});
}

static float separation(const p2_convex *a, const p2_convex *b, p2_vec2 direction) {
    return -p2_convex_support(b, p2_negate(direction)) - p2_convex_support(a, direction);
}

static void the_gap_is_the_greatest_separation_in_any_direction(void **state) {
    (void)state;
    p2_test_random random = {3};
    for (int pair = 0; pair < 3000; pair++) {
        p2_convex a = draw_convex(&random);
        p2_convex b = draw_convex(&random);
        p2_gap gap = p2_convex_gap(&a, &b);
        assert_near(p2_length(gap.normal), 1, 1e-6);
        assert_near(separation(&a, &b, gap.normal), gap.distance, 1e-5);
        for (int i = 0; i < 90; i++) {
            assert_true(separation(&a, &b, polar(1, i * P2_PI / 45)) < gap.distance + 1e-5F);
        }
        p2_vec2 reached = p2_add_scaled(gap.point_a, gap.distance, gap.normal);
        assert_near(p2_length(p2_sub(reached, gap.point_b)), 0, 1e-4);
        /* Sideways errors barely change a distance, so they can reach the root of the rounding. */
        float sideways = 1e-4F + 1e-3F * fabsf(gap.distance);
        assert_near(p2_convex_point_gap(&a, gap.point_a).distance, 0, sideways);
        assert_near(p2_convex_point_gap(&b, gap.point_b).distance, 0, sideways);
    }
}

static void parallel_collinear_and_coincident_cores_have_a_gap(void **state) {
    (void)state;
    p2_convex box = p2_convex_make((p2_vec2[]){{0, 0}, {9, 0}, {9, 1}, {0, 1}}, 4, 0);
    p2_convex rod = p2_convex_make((p2_vec2[]){{8, 2}, {20, 2}}, 2, 0);
    p2_gap gap = p2_convex_gap(&box, &rod);
    assert_near(gap.distance, 1, 0);
    assert_near(gap.point_b.x, 8.5, 0.5);
    p2_convex in_line = p2_convex_make((p2_vec2[]){{23, 2}, {30, 2}}, 2, 0.5F);
    assert_near(p2_convex_gap(&rod, &in_line).distance, 2.5, 0);
    assert_near(p2_convex_point_gap(&rod, (p2_vec2){4, 2}).normal.x, -1, 0);
    p2_convex disc = p2_convex_make(&(p2_vec2){2, 7}, 1, 0.5F);
    gap = p2_convex_gap(&disc, &disc);
    assert_near(gap.distance, -1, 0);
    assert_near(p2_length(gap.normal), 1, 0);
}

static void a_ray_stops_at_the_first_surface_or_misses(void **state) {
    (void)state;
    p2_test_random random = {4};
    int hits = 0;
    for (int ray = 0; ray < 3000; ray++) {
        p2_convex convex = draw_convex(&random);
        p2_vec2 from = p2_test_point(&random, 3);
        p2_vec2 span = p2_sub(p2_test_point(&random, 3), from);
        p2_ray_hit hit = {.fraction = 1};
        bool found = p2_convex_cast_ray(&convex, from, p2_add(from, span), &hit);
        if (p2_convex_point_gap(&convex, from).distance < -1e-6F) {
            assert_false(found);
            continue;
        }
        p2_vec2 end = p2_add_scaled(from, hit.fraction, span);
        p2_convex path = p2_convex_make((p2_vec2[]){from, end}, 2, 0);
        assert_true(p2_convex_gap(&convex, &path).distance > -1e-5F);
        if (found) {
            hits++;
            assert_near(p2_convex_point_gap(&convex, end).distance, 0, 1e-5);
            assert_near(p2_convex_support(&convex, hit.normal), p2_dot(end, hit.normal), 1e-5);
            assert_true(p2_dot(hit.normal, span) < 0);
        }
    }
    assert_true(hits > 300);
}

static void no_ray_slips_through_the_join_of_two_segments(void **state) {
    (void)state;
    p2_test_random random = {5};
    for (int ray = 0; ray < 2000; ray++) {
        p2_vec2 points[] = {{-9, 0.3F}, p2_test_point(&random, 1), {9, -0.1F}};
        p2_convex left = p2_convex_make(points, 2, 0);
        p2_convex right = p2_convex_make(points + 1, 2, 0);
        p2_vec2 from = {p2_test_uniform(&random, -3, 3), 5};
        p2_vec2 to = p2_add_scaled(from, 2, p2_sub(points[1], from));
        p2_ray_hit hit;
        assert_true(p2_convex_cast_ray(&left, from, to, &hit) ||
                    p2_convex_cast_ray(&right, from, to, &hit));
        assert_false(p2_convex_cast_ray(&left, from, from, &hit));
    }
}

int run_convex_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gap_is_the_greatest_separation_in_any_direction),
        cmocka_unit_test(parallel_collinear_and_coincident_cores_have_a_gap),
        cmocka_unit_test(a_ray_stops_at_the_first_surface_or_misses),
        cmocka_unit_test(no_ray_slips_through_the_join_of_two_segments),
    };
    return cmocka_run_group_tests_name("convex", tests, NULL, NULL);
}
