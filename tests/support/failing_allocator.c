#include "tests/support/failing_allocator.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

/* Counts down with each allocation; the one that finds 0 fails. */
static atomic_long countdown = -1;

void p2_test_fail_allocation(long successes) {
    countdown = successes;
}

bool p2_test_allocation_failed(void) {
    return atomic_exchange(&countdown, -1) < 0;
}

static bool fails_now(void) {
    bool fails = countdown-- == 0;
    if (fails) {
        errno = ENOMEM;
    }
    return fails;
}

#define WRAP(type, name, failure, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fails_now() ? (failure) : __real_##name arguments;                                  \
    }

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(int, posix_memalign, ENOMEM, (void **out, size_t align, size_t size), (out, align, size))
