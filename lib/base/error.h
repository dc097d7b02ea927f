/* How the library reports failure: a function returns false (or NULL) and leaves a message here. */
#ifndef P2_BASE_ERROR_H
#define P2_BASE_ERROR_H

#include <stdbool.h>

#define P2_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum {
    P2_ERROR_CAPACITY = 1024
};

typedef struct p2_error {
    char message[P2_ERROR_CAPACITY];
} p2_error;

/* Both return false, so that a caller can write `return p2_fail(...)`. */
bool p2_fail(p2_error *error, const char *format, ...) P2_PRINTF(2);
bool p2_fail_memory(p2_error *error);

#endif
