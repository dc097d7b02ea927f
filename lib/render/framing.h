/* Chooses the part of the world to show. */
#ifndef P2_RENDER_FRAMING_H
#define P2_RENDER_FRAMING_H

#include "render/options.h"

/* The view's own region, or else one that holds what moves during the whole run and the static
 * shapes near it, but not what falls out of the scene. If the view follows a body, the region is
 * centred on where that body first is, and it is an error if the log never has it. */
bool p2_choose_region(const p2_render_logs *logs, const p2_render_options *options,
                      p2_bounds *region, p2_error *error);

#endif
