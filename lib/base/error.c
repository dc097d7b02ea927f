#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void p2_set_error(p2_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
