#ifndef P2_TESTS_SCENE_HELPERS_H
#define P2_TESTS_SCENE_HELPERS_H

#include "scene/instance.h"
#include "tests/support/testing.h"

/* Fails the test on an error. The result lasts until the next call, or the end of the group. */
const p2_instance *read_scene(const char *text, const p2_overrides *overrides);
int forget_scene(void **state);

int run_draw_tests(void);
int run_expression_tests(void);
int run_loading_tests(void);
int run_object_tests(void);

#endif
