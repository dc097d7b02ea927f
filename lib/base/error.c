#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool p2_fail(p2_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool p2_fail_memory(p2_error *error) {
    return p2_fail(error, "out of memory");
}
