/* Colours as scenes write them. */
#ifndef P2_SCENE_COLOR_H
#define P2_SCENE_COLOR_H

#include "scene/keys.h"

/* The CSS names, with their 0xRRGGBBAA. */
extern const p2_word p2_color_words[];

/* "#rgb", "#rgba", "#rrggbb", "#rrggbbaa" or a name. */
bool p2_parse_color(const char *text, uint32_t *rgba);

#endif
