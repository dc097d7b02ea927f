/* A log that stands at one of its sampled frames. */
#ifndef P2_LIBRARY_LOGS_H
#define P2_LIBRARY_LOGS_H

#include "log/reader.h"
#include "render/options.h"
#include "src/library/handle.h"

struct phys2d_log {
    p2_handle_head head;
    p2_log_reader *reader;
    const p2_log_state *state; /* NULL once reading has failed */
    int64_t frame;
    uint64_t hash;
    bool has_warned;
};

extern const p2_handle_kind p2_log_kind;

/* For drawing every frame, in the scene's view. They borrow from the reader. */
p2_render_options p2_whole_log(const p2_log_reader *reader);

#endif
