#include "scene/color.h"

#include "scene/word_matching.h"

#include <string.h>

const p2_word p2_color_words[] = {{"black", 0x000000ff},
                                  {"silver", 0xc0c0c0ff},
                                  {"gray", 0x808080ff},
                                  {"grey", 0x808080ff},
                                  {"white", 0xffffffff},
                                  {"maroon", 0x800000ff},
                                  {"red", 0xff0000ff},
                                  {"purple", 0x800080ff},
                                  {"fuchsia", 0xff00ffff},
                                  {"magenta", 0xff00ffff},
                                  {"green", 0x008000ff},
                                  {"lime", 0x00ff00ff},
                                  {"olive", 0x808000ff},
                                  {"yellow", 0xffff00ff},
                                  {"navy", 0x000080ff},
                                  {"blue", 0x0000ffff},
                                  {"teal", 0x008080ff},
                                  {"aqua", 0x00ffffff},
                                  {"cyan", 0x00ffffff},
                                  {"orange", 0xffa500ff},
                                  {"brown", 0xa52a2aff},
                                  {"pink", 0xffc0cbff},
                                  {"gold", 0xffd700ff},
                                  {"transparent", 0},
                                  {0}};

bool p2_parse_color(const char *text, uint32_t *rgba) {
    if (*text != '#') {
        const p2_word *word = p2_find_word(p2_color_words, text);
        *rgba = word ? (uint32_t)word->value : 0;
        return word != NULL;
    }
    size_t length = strlen(++text);
    if (length != 3 && length != 4 && length != 6 && length != 8) {
        return false;
    }
    *rgba = 0;
    for (size_t i = 0; i < 8; i++) {
        size_t index = length <= 4 ? i / 2 : i;
        int digit = index < length ? p2_hex_digit(text[index]) : 0xf;
        if (digit < 0) {
            return false;
        }
        *rgba = *rgba << 4 | (uint32_t)digit;
    }
    return true;
}
