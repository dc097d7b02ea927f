/* One HTML file that plays a log, or two, with nothing else. Its source is in player/. */
#ifndef P2_RENDER_PLAYER_H
#define P2_RENDER_PLAYER_H

#include "render/options.h"

/* The page with its style and script, and a mark where the data goes. player/embed makes it. */
extern const unsigned char p2_player_page[];

bool p2_render_player(const p2_render_logs *logs, const p2_render_options *options,
                      p2_bounds region, p2_render_summary *summary, p2_error *error);

#endif
