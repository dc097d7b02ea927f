/* The outline of a name is the name with one `#` for each run of digits, minus signs and holes. A
 * name with holes has the outline of every name that it can become. */
#ifndef P2_SCENE_NAME_OUTLINE_H
#define P2_SCENE_NAME_OUTLINE_H

#include "scene/expression.h"

void p2_add_outline(p2_text *outline, const char *name);
void p2_add_term_outline(p2_text *outline, const p2_term *name);

/* Backslashes do not count, so escapes make no difference. */
uint64_t p2_outline_hash(const char *name, size_t length);
uint64_t p2_term_outline_hash(const p2_term *name);

#endif
