/* The part of text.h that keeps users' text as text in other languages. */
#include <math.h>
#include <string.h>

#include "base/text.h"

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    LINE_SEPARATOR = 0x2028,
    PARAGRAPH_SEPARATOR = 0x2029
};

static uint32_t next_character(const char **string) {
    uint32_t character = 0;
    size_t length = p2_utf8_decode(*string, &character);
    *string += length > 0 ? length : 1;
    return length > 0 ? character : REPLACEMENT_CHARACTER;
}

static bool is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

/* Neither YAML nor XML may hold these two. */
static bool is_noncharacter(uint32_t character) {
    return character == 0xfffe || character == 0xffff;
}

/* The letter that follows a backslash for this character in C and in JSON, or 0. */
static char escape_letter(uint32_t character) {
    switch (character) {
    case '\n':
        return 'n';
    case '\r':
        return 'r';
    case '\t':
        return 't';
    default:
        return 0;
    }
}

void p2_text_add_json(p2_text *text, const char *string) {
    p2_text_add_char(text, '"');
    while (*string) {
        uint32_t character = next_character(&string);
        if (character == '"' || character == '\\') {
            p2_text_format(text, "\\%c", (char)character);
        } else if (escape_letter(character)) {
            p2_text_format(text, "\\%c", escape_letter(character));
        } else if (is_control(character) || is_noncharacter(character) || character == '<' ||
                   character == LINE_SEPARATOR || character == PARAGRAPH_SEPARATOR) {
            p2_text_format(text, "\\u%04x", (unsigned)character);
        } else {
            p2_text_add_utf8(text, character);
        }
    }
    p2_text_add_char(text, '"');
}

void p2_text_add_json_number(p2_text *text, double value) {
    if (isfinite(value)) {
        p2_text_add_double(text, value);
    } else {
        p2_text_add(text, "null");
    }
}

void p2_text_add_xml(p2_text *text, const char *string) {
    static const char *const ENTITIES['>' + 1] = {
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;", ['"'] = "&quot;",
        ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;",   ['>'] = "&gt;"};
    while (*string) {
        uint32_t character = next_character(&string);
        if (character <= '>' && ENTITIES[character]) {
            p2_text_add(text, ENTITIES[character]);
        } else {
            bool forbidden = character < 0x20 || is_noncharacter(character);
            p2_text_add_utf8(text, forbidden ? REPLACEMENT_CHARACTER : character);
        }
    }
}

/* Adds the string with each `quote` in it replaced by `escaped`. */
static void add_replacing(p2_text *text, const char *string, char quote, const char *escaped) {
    for (const char *found = NULL; (found = strchr(string, quote)) != NULL; string = found + 1) {
        p2_text_add_span(text, string, (size_t)(found - string));
        p2_text_add(text, escaped);
    }
    p2_text_add(text, string);
}

void p2_text_add_csv(p2_text *text, const char *string) {
    size_t length = strlen(string);
    bool padded = length > 0 && (string[0] == ' ' || string[length - 1] == ' ');
    const char *quote = padded || strpbrk(string, ",;\"\t\r\n") ? "\"" : "";
    bool formula = strspn(string + strspn(string, " "), "=+-@\t\r") > 0;
    p2_text_add(text, quote);
    p2_text_add(text, formula ? "'" : "");
    add_replacing(text, string, '"', "\"\"");
    p2_text_add(text, quote);
}

void p2_text_add_shell(p2_text *text, const char *string) {
    static const char PLAIN[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789%+,-./:=@_";
    const char *quote = *string && !string[strspn(string, PLAIN)] ? "" : "'";
    p2_text_add(text, quote);
    add_replacing(text, string, '\'', "'\\''");
    p2_text_add(text, quote);
}

void p2_text_add_shell_path(p2_text *text, const char *path) {
    p2_text word = {0};
    p2_text_add(&word, path[0] == '-' && path[1] ? "./" : "");
    p2_text_add_shell(&word, path);
    p2_text_add_printable(text, p2_text_string(&word));
    text->failed |= word.failed;
    p2_text_free(&word);
}

void p2_text_add_printable(p2_text *text, const char *string) {
    while (*string) {
        uint32_t character = 0;
        size_t length = p2_utf8_decode(string, &character);
        if (escape_letter(character)) {
            p2_text_format(text, "\\%c", escape_letter(character));
        } else if (length == 0 || is_control(character)) {
            p2_text_format(text, "\\x%02x", (unsigned)character);
        } else {
            p2_text_add_span(text, string, length);
        }
        string += length > 0 ? length : 1;
    }
}
