/* Makes one chosen allocation of our own code fail. A test program that uses this links with
 * `$(FAILING_ALLOCATOR_FLAGS)`. */
#ifndef P2_TESTS_SUPPORT_FAILING_ALLOCATOR_H
#define P2_TESTS_SUPPORT_FAILING_ALLOCATOR_H

#include <stdbool.h>

/* Lets `successes` allocations through, fails the next, and lets all later ones through. */
void p2_test_fail_allocation(long successes);

/* Calls off the failure, and tells whether it had already happened. */
bool p2_test_allocation_failed(void);

#endif
