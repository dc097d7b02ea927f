/* A stage as the scene's expressions and actions see it. */
#ifndef P2_SIM_STAGE_HOST_H
#define P2_SIM_STAGE_HOST_H

#include "scene/host.h"

/* Its `self` is a p2_stage. */
extern const p2_host p2_stage_host;

#endif
