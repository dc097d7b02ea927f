/* Turns a log into a picture, a series of pictures, an animation, a plot or an HTML player. */
#ifndef P2_RENDER_RENDER_H
#define P2_RENDER_RENDER_H

#include "render/options.h"

/* Fails, saying what is missing, if this build cannot make the medium. */
bool p2_render_supports(p2_medium medium, p2_error *error);

/* It seeks in the readers. After a failure an earlier file of that name is still whole. */
bool p2_render(const p2_render_logs *logs, const p2_render_options *options,
               p2_render_summary *summary, p2_error *error);

#endif
