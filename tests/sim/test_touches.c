#include "sim/touch_counts.h"
#include "tests/sim/helpers.h"

enum {
    BODIES = 12,
    FIXTURES = 3 /* of each body */
};

typedef bool plain_set[BODIES][BODIES][FIXTURES][FIXTURES];

static p2_contact_event random_event(p2_test_random *random, bool begins) {
    int b = 1 + p2_test_below(random, BODIES - 1);
    p2_contact_event event = {.kind = begins ? P2_CONTACT_BEGIN : P2_CONTACT_END, .body_b = b};
    event.body_a = p2_test_below(random, b);
    event.fixture_a = p2_test_below(random, FIXTURES);
    event.fixture_b = p2_test_below(random, FIXTURES);
    return event;
}

static size_t count_plainly(plain_set plain, const p2_touch_key *question) {
    size_t count = 0;
    for (int a = 0; a < FIXTURES; a++) {
        for (int b = 0; b < FIXTURES; b++) {
            count += plain[question->bodies[0]][question->bodies[1]][a][b] &&
                     (question->fixtures[0] == P2_NONE || question->fixtures[0] == a) &&
                     (question->fixtures[1] == P2_NONE || question->fixtures[1] == b);
        }
    }
    return count;
}

static void counts_agree_with_a_plain_table(void **state) {
    (void)state;
    p2_test_random random = {1};
    plain_set plain = {0};
    p2_touch_counts touches = {0};
    for (int turn = 0; turn < 20000; turn++) {
        /* The set fills and empties in turn. */
        bool begins = p2_test_below(&random, 10) < (turn / 2000 % 2 == 0 ? 9 : 1);
        p2_contact_event event = random_event(&random, begins);
        plain[event.body_a][event.body_b][event.fixture_a][event.fixture_b] = begins;
        assert_true(p2_touch_counts_update(&touches, &event, 1));

        event = random_event(&random, true);
        p2_touch_key question = p2_touch_key_of(&event);
        question.fixtures[0] = turn % 2 == 0 ? P2_NONE : question.fixtures[0];
        question.fixtures[1] = turn % 3 == 0 ? P2_NONE : question.fixtures[1];
        assert_int_equal(p2_touch_counts_get(&touches, &question), count_plainly(plain, &question));
    }
    p2_touch_counts_free(&touches);
}

int run_touch_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_agree_with_a_plain_table)};
    return cmocka_run_group_tests_name("touches", tests, NULL, NULL);
}
