#include "src/cli/terminal.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t terminal_mutex = PTHREAD_MUTEX_INITIALIZER;
static bool status_line_shown;

void p2_show_status_line(const char *line) {
    pthread_mutex_lock(&terminal_mutex);
    if (line || status_line_shown) {
        (void)fprintf(stderr, "\r%s\033[K", line ? line : "");
    }
    status_line_shown = line != NULL;
    pthread_mutex_unlock(&terminal_mutex);
}

void p2_print_piece(FILE *stream, const char *text) {
    pthread_mutex_lock(&terminal_mutex);
    if (status_line_shown) {
        (void)fputs("\r\033[K", stderr);
        status_line_shown = false;
    }
    (void)fputs(text, stream);
    (void)fflush(stream);
    pthread_mutex_unlock(&terminal_mutex);
}

bool p2_is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

bool p2_takes_color(FILE *stream) {
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && p2_is_terminal(stream);
}

const char *p2_style_code(FILE *stream, p2_style style) {
    static const char *const CODES[] = {[P2_STYLE_PLAIN] = "\033[0m",
                                        [P2_STYLE_RED] = "\033[1;31m",
                                        [P2_STYLE_GREEN] = "\033[32m",
                                        [P2_STYLE_YELLOW] = "\033[1;33m"};
    return p2_takes_color(stream) ? CODES[style] : "";
}
