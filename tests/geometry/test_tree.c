#include "tests/geometry/helpers.h"

#include "geometry/overlap_count.h"
#include "geometry/tree.h"

enum {
    ITEM_COUNT = 300
};

static p2_bounds draw_box(p2_test_random *random) {
    p2_vec2 center = p2_test_point(random, 20);
    return p2_bounds_widen((p2_bounds){center, center}, p2_test_uniform(random, 0, 3));
}

static void assert_balanced(const p2_tree *tree, int32_t leaf) {
    const p2_tree_node *nodes = tree->nodes.items;
    for (int32_t node = nodes[leaf].parent; node != 0; node = nodes[node].parent) {
        int32_t left = nodes[nodes[node].children[0]].height;
        int32_t right = nodes[nodes[node].children[1]].height;
        assert_in_range(abs(left - right), 0, 1);
        assert_int_equal(nodes[node].height, 1 + (left > right ? left : right));
    }
}

static void queries_match_a_plain_search_while_items_come_and_go(void **state) {
    (void)state;
    p2_test_random random = {6};
    p2_tree tree = {0};
    p2_int_array found = {0};
    p2_bounds boxes[ITEM_COUNT] = {0};
    int32_t leaves[ITEM_COUNT] = {0};
    for (int edit = 0; edit < 4000; edit++) {
        p2_bounds query = draw_box(&random);
        found.count = 0;
        assert_true(p2_tree_query(&tree, query, &found));
        int times_found[ITEM_COUNT] = {0};
        for (size_t i = 0; i < found.count; i++) {
            times_found[found.items[i]]++;
        }
        for (int i = 0; i < ITEM_COUNT; i++) {
            assert_int_equal(times_found[i], leaves[i] > 0 && p2_bounds_overlap(boxes[i], query));
            if (leaves[i] > 0 && edit % 16 == 0) {
                assert_balanced(&tree, leaves[i]);
            }
        }
        int item = (int)p2_test_uniform(&random, 0, edit < 50 ? 2 : ITEM_COUNT - 0.01F);
        if (leaves[item] > 0) {
            p2_tree_remove(&tree, leaves[item]);
            leaves[item] = 0;
        } else {
            boxes[item] = draw_box(&random);
            leaves[item] = p2_tree_insert(&tree, boxes[item], item);
        }
    }
    assert_in_range(tree.nodes.count, 1, 2 * ITEM_COUNT);
    p2_array_free(&found);
    p2_tree_free(&tree);
}

static void rows_and_heaps_of_equal_boxes_stay_shallow(void **state) {
    (void)state;
    for (int pitch = 0; pitch < 2; pitch++) {
        p2_tree tree = {0};
        for (int i = 0; i < 4096; i++) {
            p2_vec2 low = {(float)(pitch * i), 0};
            assert_true(p2_tree_insert(&tree, (p2_bounds){low, {low.x + 1, 1}}, i) > 0);
        }
        assert_in_range(tree.nodes.items[tree.root].height, 12, 17);
        p2_tree_free(&tree);
    }
}

static void rows_of_any_length_join_a_tree_of_any_height(void **state) {
    (void)state;
    p2_test_random random = {7};
    for (int trial = 0; trial < 200; trial++) {
        p2_tree tree = {0};
        p2_tree_entry entries[ITEM_COUNT];
        for (int i = 0; i < ITEM_COUNT; i++) {
            entries[i] = (p2_tree_entry){draw_box(&random), i, 0};
        }
        for (size_t done = 0, count = 0; done < ITEM_COUNT; done += count) {
            count = 1 + (size_t)p2_test_uniform(&random, 0, (float)(trial % 100));
            count = count < ITEM_COUNT - done ? count : ITEM_COUNT - done;
            assert_true(p2_tree_insert_row(&tree, entries + done, count));
        }
        p2_bounds query = draw_box(&random);
        size_t wanted = 0;
        for (int i = 0; i < ITEM_COUNT; i++) {
            assert_int_equal(tree.nodes.items[entries[i].leaf].children[0], i);
            assert_balanced(&tree, entries[i].leaf);
            wanted += p2_bounds_overlap(entries[i].box, query);
        }
        p2_int_array found = {0};
        assert_true(p2_tree_query(&tree, query, &found));
        assert_int_equal(found.count, wanted);
        p2_array_free(&found);
        p2_tree_free(&tree);
    }
}

/* On a coarse grid, so that many boxes only touch, and some have no area. */
static void draw_grid_boxes(p2_test_random *random, p2_box_array *boxes, size_t count) {
    assert_true(p2_array_resize(boxes, count));
    for (size_t i = 0; i < count; i++) {
        p2_bounds box = draw_box(random);
        boxes->items[i] = (p2_bounds){{floorf(box.low.x / 2), floorf(box.low.y / 2)},
                                      {floorf(box.high.x / 2), floorf(box.high.y / 2)}};
    }
}

static void overlaps_are_counted_as_by_trying_every_pair(void **state) {
    (void)state;
    p2_test_random random = {9};
    p2_box_array first = {0};
    p2_box_array second = {0};
    for (size_t count = 0; count < 100; count++) {
        draw_grid_boxes(&random, &first, count);
        draw_grid_boxes(&random, &second, 100 - count);
        int64_t wanted = 0;
        for (size_t i = 0; i < first.count * second.count; i++) {
            p2_bounds a = first.items[i / second.count];
            p2_bounds b = second.items[i % second.count];
            wanted += fmaxf(a.low.x, b.low.x) < fminf(a.high.x, b.high.x) &&
                      fmaxf(a.low.y, b.low.y) < fminf(a.high.y, b.high.y);
        }
        assert_int_equal(p2_count_overlaps(&first, &second), wanted);
    }
    p2_array_free(&first);
    p2_array_free(&second);
}

int run_tree_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_match_a_plain_search_while_items_come_and_go),
        cmocka_unit_test(rows_of_any_length_join_a_tree_of_any_height),
        cmocka_unit_test(rows_and_heaps_of_equal_boxes_stay_shallow),
        cmocka_unit_test(overlaps_are_counted_as_by_trying_every_pair),
    };
    return cmocka_run_group_tests_name("tree", tests, NULL, NULL);
}
