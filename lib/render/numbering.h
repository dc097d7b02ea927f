/* File names that hold a picture's number, such as "frame%04d.png". Only the last %d, %4d or %04d
 * counts; any other percent sign is itself. */
#ifndef P2_RENDER_NUMBERING_H
#define P2_RENDER_NUMBERING_H

#include "base/text.h"

bool p2_path_is_numbered(const char *pattern);
void p2_add_numbered_path(p2_text *path, const char *pattern, int64_t number);

#endif
