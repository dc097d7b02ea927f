/* Tells an angle whose `deg` was forgotten. */
#ifndef P2_SCENE_DEGREES_H
#define P2_SCENE_DEGREES_H

#include <stdbool.h>

/* Whether the text is a whole multiple of 5, from 15 up in size, with no decimal point. */
bool p2_looks_like_degrees(const char *numeral);

#endif
