/* What differs in how two runs were made: their scenes, options and physics revisions. */
#ifndef P2_LOG_COMPARE_CAUSES_H
#define P2_LOG_COMPARE_CAUSES_H

#include "base/text.h"
#include "log/frame.h"

/* Each appends printable lines, and returns whether it found anything. */

/* The scene's own file name and the kind of line ending do not count. */
bool p2_describe_scene_changes(p2_text *lines, const p2_log_header *a, const p2_log_header *b);
bool p2_describe_option_changes(p2_text *lines, const p2_log_header *a, const p2_log_header *b);

/* As they would be typed in a shell, each after a space. */
void p2_text_add_log_options(p2_text *text, const p2_log_header *header);

#endif
