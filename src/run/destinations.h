/* Finds out before the first step what would go wrong with the files that a run writes. */
#ifndef P2_RUN_DESTINATIONS_H
#define P2_RUN_DESTINATIONS_H

#include "src/run/arguments.h"

/* Refuses a log or a checkpoint that would replace an input or the other of the two, and a
 * checkpoint that cannot be written. */
bool p2_check_destinations(const p2_run_arguments *arguments, const p2_scene *scene,
                           p2_error *error);

#endif
