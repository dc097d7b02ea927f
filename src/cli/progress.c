#include "src/cli/progress.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/profile.h"
#include "base/text.h"
#include "src/cli/program.h"
#include "src/cli/terminal.h"

enum {
    NANOSECONDS_A_SECOND = 1000000000,
    REDRAW_NANOSECONDS = NANOSECONDS_A_SECOND / 4,
    USUAL_COLUMNS = 80,
    LEAST_BAR_WIDTH = 8,
    MOST_BAR_WIDTH = 30
};

typedef struct progress_state {
    const char *unit;
    int64_t first, done, total;
    double seconds; /* since it stood at `first` */
} progress_state;

static struct {
    progress_state state;
    _Atomic int64_t done;
    bool showing;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t finished;
} bar = {.mutex = PTHREAD_MUTEX_INITIALIZER, .finished = PTHREAD_COND_INITIALIZER};

static void add_duration(p2_text *text, double seconds) {
    const double longest = 1e9;
    int64_t whole = (int64_t)(seconds < longest ? seconds + 0.5 : longest);
    if (whole >= 3600) {
        p2_text_format(text, "%" PRId64 ":%02d", whole / 3600, (int)(whole / 60 % 60));
    } else {
        p2_text_add_integer(text, whole / 60);
    }
    p2_text_format(text, ":%02d", (int)(whole % 60));
}

/* Fills an empty line, and keeps it narrower than `columns`. */
static void describe(const progress_state *state, size_t columns, p2_text *line) {
    int64_t done = state->done < state->total ? state->done : state->total;
    double share = state->total > 0 ? (double)done / (double)state->total : 1;
    p2_text figures = {0};
    p2_text_format(&figures, "%3d%%  %" PRId64 "/%" PRId64 " %s", (int)(100 * share), done,
                   state->total, state->unit);
    if (done > state->first) {
        p2_text_add(&figures, "  ");
        add_duration(&figures, state->seconds * (double)(state->total - done) /
                                   (double)(done - state->first));
        p2_text_add(&figures, " left");
    }
    size_t taken = figures.length + strlen("[] ") + 1;
    if (columns >= taken + LEAST_BAR_WIDTH) {
        size_t width = columns - taken < MOST_BAR_WIDTH ? columns - taken : MOST_BAR_WIDTH;
        size_t filled = (size_t)(share * (double)width);
        p2_text_add_char(line, '[');
        p2_text_repeat(line, '#', filled);
        p2_text_repeat(line, '.', width - filled);
        p2_text_add(line, "] ");
    }
    p2_text_add(line, p2_text_string(&figures));
    p2_text_truncate(line, columns - 1);
    p2_text_free(&figures);
}

static void draw(double seconds) {
    struct winsize size = {0};
    bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    bar.state.done = atomic_load_explicit(&bar.done, memory_order_relaxed);
    bar.state.seconds = seconds;
    p2_text line = {0};
    describe(&bar.state, sized ? size.ws_col : USUAL_COLUMNS, &line);
    p2_show_status_line(p2_text_string(&line));
    p2_text_free(&line);
}

static void *keep_drawing(void *unused) {
    double start = p2_seconds_now();
    pthread_mutex_lock(&bar.mutex);
    while (bar.showing) {
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_nsec += REDRAW_NANOSECONDS;
        next.tv_sec += next.tv_nsec / NANOSECONDS_A_SECOND;
        next.tv_nsec %= NANOSECONDS_A_SECOND;
        if (pthread_cond_timedwait(&bar.finished, &bar.mutex, &next) != 0) {
            draw(p2_seconds_now() - start);
        }
    }
    pthread_mutex_unlock(&bar.mutex);
    return unused;
}

void p2_progress_start(const char *unit, int64_t done, int64_t total) {
    p2_progress_finish();
    bar.state = (progress_state){.unit = unit, .first = done, .total = total};
    bar.done = done;
    bar.showing = !p2_is_quiet() && p2_is_terminal(stderr);
    if (bar.showing && pthread_create(&bar.thread, NULL, keep_drawing, NULL) != 0) {
        bar.showing = false;
    }
}

void p2_progress_set(int64_t done) {
    atomic_store_explicit(&bar.done, done, memory_order_relaxed);
}

void p2_progress_advance(int64_t amount) {
    atomic_fetch_add_explicit(&bar.done, amount, memory_order_relaxed);
}

void p2_progress_finish(void) {
    if (bar.showing) {
        pthread_mutex_lock(&bar.mutex);
        bar.showing = false;
        pthread_mutex_unlock(&bar.mutex);
        pthread_cond_signal(&bar.finished);
        pthread_join(bar.thread, NULL);
        p2_show_status_line(NULL);
    }
}
