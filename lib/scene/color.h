/* Colours as scenes write them. */
#ifndef P2_SCENE_COLOR_H
#define P2_SCENE_COLOR_H

#include "scene/keys.h"

/* The CSS names, with their 0xRRGGBBAA. */
extern const p2_word p2_color_words[];

/* "#rgb", "#rgba", "#rrggbb", "#rrggbbaa" or a name. */
bool p2_parse_color(const char *text, uint32_t *rgba);

/* To a log and a view, 0 means that no colour was given. See-through white looks the same. */
static inline uint32_t p2_given_color(uint32_t rgba) {
    return rgba ? rgba : 0xFFFFFF00U;
}

#endif
