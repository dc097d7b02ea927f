/* What the tests of the frame loop share. */
#ifndef P2_TESTS_SIM_HELPERS_H
#define P2_TESTS_SIM_HELPERS_H

#include "sim/run.h"
#include "tests/support/testing.h"

int run_checkpoint_tests(void);
int run_resource_tests(void);
int run_touch_tests(void);

/* Each fails the test, with the messages, if it meets an error. */
p2_scene *load_scene(const char *source_path);
p2_scene *parse_scene(const char *text);
p2_run *start_run(const p2_scene *scene, const p2_run_options *options,
                  p2_diagnostics *diagnostics);
void save_run(p2_run *run, p2_byte_array *checkpoint);
void assert_no_errors(const p2_diagnostics *diagnostics);

void assert_says(const p2_diagnostics *diagnostics, const char *part);
p2_run_options resuming(p2_run_options options, const p2_byte_array *checkpoint);

#endif
