/* Debian builds libyaml and zlib against glibc's checked printing, which musl lacks. With these,
 * `./dev platforms musl` can link them. */
#include <stdarg.h>
#include <stdio.h>

int __vsnprintf_chk(char *text, size_t size, int flag, size_t room, const char *format,
                    va_list arguments) {
    (void)flag;
    return vsnprintf(text, size < room ? size : room, format, arguments);
}

int __snprintf_chk(char *text, size_t size, int flag, size_t room, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = __vsnprintf_chk(text, size, flag, room, format, arguments);
    va_end(arguments);
    return length;
}

int __sprintf_chk(char *text, int flag, size_t room, const char *format, ...) {
    (void)flag, (void)room;
    va_list arguments;
    va_start(arguments, format);
    int length = vsprintf(text, format, arguments);
    va_end(arguments);
    return length;
}
