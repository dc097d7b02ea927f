#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void p2_set_error(p2_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void p2_set_system_error(p2_error *error, const char *verb, const char *path) {
    p2_set_error(error, "cannot %s %s: %s", verb, path, strerror(errno ? errno : EIO));
}
