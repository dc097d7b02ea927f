/* A run's options as a user would type them. */
#ifndef P2_SWEEP_OPTIONS_TEXT_H
#define P2_SWEEP_OPTIONS_TEXT_H

#include "scene/instance.h"

/* Appends the options that give these overrides, each after a space, quoted for a shell, on one
 * line. */
void p2_add_run_options(p2_text *words, const p2_overrides *overrides, double limit_scale);

#endif
