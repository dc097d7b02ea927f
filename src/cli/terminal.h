/* Colour, and a status line on standard error that other output never runs into. Any thread may
 * call these. */
#ifndef P2_CLI_TERMINAL_H
#define P2_CLI_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

typedef enum p2_style {
    P2_STYLE_PLAIN,
    P2_STYLE_RED,
    P2_STYLE_GREEN,
    P2_STYLE_YELLOW
} p2_style;

/* One that understands escape sequences. */
bool p2_is_terminal(FILE *stream);
/* Whether it is one, and NO_COLOR is not set. */
bool p2_takes_color(FILE *stream);
/* The escape sequence, or "" if the stream takes no colour. */
const char *p2_style_code(FILE *stream, p2_style style);

/* Draws the line in place of the last one, until something is printed. NULL wipes it. */
void p2_show_status_line(const char *line);
/* Wipes the status line, and writes and flushes the text in one piece. */
void p2_print_piece(FILE *stream, const char *text);

#endif
