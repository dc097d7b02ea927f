/* Where frames go: a file in one of the output formats, or a comparison with a golden log. A
 * recorder or a reader feeds a sink. After any failure a sink may only be destroyed. */
#ifndef P2_LOG_SINK_H
#define P2_LOG_SINK_H

#include "log/state.h"

typedef struct p2_sink p2_sink;

struct p2_sink {
    /* The header must outlive the run. */
    bool (*begin)(p2_sink *sink, const p2_log_header *header, p2_error *error);
    bool (*write)(p2_sink *sink, const p2_log_state *state, p2_error *error);
    /* Makes what was written survive a crash. May be NULL. */
    bool (*flush)(p2_sink *sink, p2_error *error);
    /* A file gets its name here. The reason is NULL if the frames came from a cut log. */
    bool (*finish)(p2_sink *sink, const char *stop_reason, p2_error *error);
    void (*destroy)(p2_sink *sink);
};

/* Accepts NULL. An unfinished .p2log stays behind as FILE.partial. */
static inline void p2_sink_destroy(p2_sink *sink) {
    if (sink) {
        sink->destroy(sink);
    }
}

#endif
