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

void p2_set_error(p2_error *error, const char *format, ...) P2_PRINTF(2);

/* A bare `false` in a macro would draw a warning wherever its value is not used. */
static inline bool p2_false(void) {
    return false;
}

/* Both give false, so that a caller can write `return p2_fail(error, format, ...)`. They are spelt
 * out here so that analysers know it. */
#define p2_fail(...) (p2_set_error(__VA_ARGS__), p2_false())

static inline bool p2_fail_memory(p2_error *error) {
    return p2_fail(error, "out of memory");
}

/* The message is "cannot VERB PATH: " and what errno says. */
void p2_set_system_error(p2_error *error, const char *verb, const char *path);

static inline bool p2_fail_system(p2_error *error, const char *verb, const char *path) {
    p2_set_system_error(error, verb, path);
    return false;
}

#endif
