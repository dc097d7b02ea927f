#include "src/cli/program.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/path.h"
#include "base/profile.h"
#include "base/text.h"
#include "src/cli/terminal.h"

/* A wrapper such as timeout(1) may deliver one request twice in quick succession. */
#define PATIENCE_SECONDS 1.0

static const char *program_name = "phys2d";
static bool is_quiet;
static atomic_int stop_signal;
static _Atomic double stop_seconds;
static atomic_bool output_closed;

static void handle(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

/* The broken pipe may be another, such as one to a child process. */
static void on_broken_pipe(int number) {
    (void)number;
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    if (poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP))) {
        output_closed = true;
    }
}

static void on_stop(int number) {
    if (stop_signal == 0) {
        stop_seconds = p2_seconds_now();
        stop_signal = number;
    } else if (p2_seconds_now() - stop_seconds >= PATIENCE_SECONDS) {
        _exit(P2_EXIT_SIGNAL + number);
    }
}

/* Left to itself, glibc puts large arrays in the heap, where each leaves a hole when it grows. It
 * also hands one run's memory back to the system, only to fault it in again for the next. */
static void tune_allocator(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

void p2_program_start(const char *name) {
    program_name = name;
    tune_allocator();
    handle(SIGPIPE, on_broken_pipe);
    handle(SIGXFSZ, SIG_IGN);
}

const char *p2_program_name(void) {
    return program_name;
}

int p2_program_finish(int status) {
    p2_show_status_line(NULL);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != P2_EXIT_TROUBLE) {
        p2_error error;
        p2_fail_system(&error, "write", "standard output");
        status = p2_print_error("%s", error.message);
    }
    if (stop_signal != 0) {
        return P2_EXIT_SIGNAL + stop_signal;
    }
    return output_closed ? P2_EXIT_SIGNAL + SIGPIPE : status;
}

void p2_catch_signals(void) {
    handle(SIGINT, on_stop);
    handle(SIGTERM, on_stop);
    struct sigaction hangup;
    bool under_nohup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
    if (!under_nohup) {
        handle(SIGHUP, on_stop);
    }
}

int p2_stop_signal(void) {
    return stop_signal;
}

const atomic_int *p2_stop_flag(void) {
    return &stop_signal;
}

void p2_print_block(const char *text) {
    if (!output_closed) {
        p2_print_piece(stderr, text);
    }
}

void p2_print_data(const char *text) {
    p2_print_piece(stdout, text);
}

/* `label` may be NULL. */
__attribute__((format(printf, 3, 0))) static void
print_line(p2_style style, const char *label, const char *format, va_list arguments) {
    p2_text message = {0};
    p2_text line = {0};
    p2_text_format_list(&message, format, arguments);
    if (label) {
        p2_text_format(&line, "%s: %s%s:%s ", program_name, p2_style_code(stderr, style), label,
                       p2_style_code(stderr, P2_STYLE_PLAIN));
    }
    p2_text_add_printable(&line, p2_text_string(&message));
    p2_text_add_char(&line, '\n');
    p2_print_block(message.failed || line.failed ? "out of memory\n" : line.data);
    p2_text_free(&message);
    p2_text_free(&line);
}

int p2_print_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(P2_STYLE_RED, "error", format, arguments);
    va_end(arguments);
    return P2_EXIT_TROUBLE;
}

int p2_print_usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(P2_STYLE_RED, "error", format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "Try '%s --help'.\n", program_name);
    return P2_EXIT_TROUBLE;
}

void p2_print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(P2_STYLE_YELLOW, "warning", format, arguments);
    va_end(arguments);
}

void p2_print_note(const char *format, ...) {
    if (!is_quiet) {
        va_list arguments;
        va_start(arguments, format);
        print_line(P2_STYLE_PLAIN, NULL, format, arguments);
        va_end(arguments);
    }
}

void p2_set_quiet(bool quiet) {
    is_quiet = quiet;
}

bool p2_is_quiet(void) {
    return is_quiet;
}
