/* What a log says about its run before the first frame. */
#ifndef P2_SIM_LOG_HEADER_H
#define P2_SIM_LOG_HEADER_H

#include "log/frame.h"
#include "scene/instance.h"

/* The command-line options that give these overrides, in the arena. A limit scale of 0 or 1 is left
 * out. NULL without memory. */
const p2_log_option *p2_list_options(const p2_overrides *given, double limit_scale, p2_arena *arena,
                                     size_t *count);

/* The header points into the arena and the scene, but not the instance. False without memory. */
bool p2_describe_run(const p2_instance *instance, const p2_overrides *overrides, p2_arena *arena,
                     p2_log_header *header);

#endif
