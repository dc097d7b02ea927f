/* Finds the scenes that the operands name, pairs each with its golden, and finds the goldens that
 * are left over. */
#ifndef P2_CHECK_SUITE_H
#define P2_CHECK_SUITE_H

#include "src/check/check.h"

typedef struct p2_suite {
    P2_ARRAY(p2_check) checks; /* by operand, then by name; orphans last */
    p2_arena arena;
} p2_suite;

/* Free the suite whether or not this succeeds. Finding no scene is an error. */
bool p2_suite_find(p2_suite *suite, const p2_check_arguments *arguments, p2_error *error);
void p2_suite_free(p2_suite *suite);

/* Whether a path that ends in a slash is one that goldens mirror without being told to. */
bool p2_is_scenes_folder(const char *folder);

#endif
