/* A growable string. A zeroed text is empty and valid. Running out of memory sets `failed` and
 * makes later additions do nothing, so a caller checks once, at the end. */
#ifndef P2_BASE_TEXT_H
#define P2_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct p2_text {
    char *data; /* terminated, or NULL before the first addition */
    size_t length, capacity;
    bool failed;
} p2_text;

/* Never NULL. */
const char *p2_text_string(const p2_text *text);
void p2_text_truncate(p2_text *text, size_t length);
void p2_text_free(p2_text *text);

void p2_text_add(p2_text *text, const char *string);
void p2_text_add_span(p2_text *text, const char *bytes, size_t length);
void p2_text_add_char(p2_text *text, char character);
void p2_text_repeat(p2_text *text, char character, size_t count);
void p2_text_format(p2_text *text, const char *format, ...) P2_PRINTF(2);
void p2_text_format_list(p2_text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* As number_text.h writes them. */
void p2_text_add_float(p2_text *text, float value);
void p2_text_add_double(p2_text *text, double value);
void p2_text_add_integer(p2_text *text, int64_t value);

/* For hot loops: returns room for `size` more bytes, or NULL. Write there, then commit with the
 * end of what was written. */
char *p2_text_reserve(p2_text *text, size_t size);
void p2_text_commit(p2_text *text, char *end);

/* Users' text, kept as text in another language. In JSON and XML, bytes that are not UTF-8 and
 * characters that the language cannot hold become U+FFFD. */

/* A JSON string with its quotes. It is also safe inside an HTML script element. */
void p2_text_add_json(p2_text *text, const char *string);
/* A JSON number, or null if it is not finite. */
void p2_text_add_json_number(p2_text *text, double value);
/* For XML or HTML, as content or inside an attribute's quotes. */
void p2_text_add_xml(p2_text *text, const char *string);
/* One CSV field, quoted if need be. One that a spreadsheet would run gets a leading apostrophe. */
void p2_text_add_csv(p2_text *text, const char *string);
/* One word for a POSIX shell, quoted if need be. */
void p2_text_add_shell(p2_text *text, const char *string);
/* A file's name as such a word, for a command that is shown: it cannot be taken for an option, and
 * is printable. "-" stays standard input. */
void p2_text_add_shell_path(p2_text *text, const char *path);
/* One line for a terminal: control characters are spelt out, as \n or \x1b. */
void p2_text_add_printable(p2_text *text, const char *string);

/* The length of the valid UTF-8 sequence that starts a terminated string, or 0. */
size_t p2_utf8_decode(const char *string, uint32_t *code_point);
void p2_text_add_utf8(p2_text *text, uint32_t code_point);

#endif
