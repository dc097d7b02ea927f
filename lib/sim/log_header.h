/* What a log says about its run before the first frame. */
#ifndef P2_SIM_LOG_HEADER_H
#define P2_SIM_LOG_HEADER_H

#include "log/frame.h"
#include "scene/instance.h"

/* The header points into the arena and the scene, but not the instance. False without memory. */
bool p2_describe_run(const p2_instance *instance, const p2_overrides *overrides, p2_arena *arena,
                     p2_log_header *header);

#endif
