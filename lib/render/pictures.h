/* Pictures of a scene: one, a numbered series, or an animation. */
#ifndef P2_RENDER_PICTURES_H
#define P2_RENDER_PICTURES_H

#include "render/options.h"

bool p2_render_pictures(const p2_render_logs *logs, const p2_render_options *options,
                        p2_bounds region, p2_render_summary *summary, p2_error *error);

#endif
