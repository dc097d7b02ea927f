#include "scene/expression_words.h"

#include "base/array.h"
#include "scene/word_matching.h"

#include <string.h>

const char *const p2_reserved_names[] = {"t",      "frame", "count", "each", "first",
                                         "second", "world", "pi",    "inf",  NULL};

/* Letters of any script, but not the symbols that word processors put for ASCII's. In UTF-8,
 * C2 and E2 begin spaces, punctuation and operators, and C3 97 is the multiplication sign. */
bool p2_starts_word(const char *text) {
    unsigned char byte = (unsigned char)*text;
    bool is_symbol =
        byte == 0xC2 || byte == 0xE2 || (byte == 0xC3 && (unsigned char)text[1] == 0x97);
    return byte == '_' || ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z') ||
           (byte >= 0x80 && !is_symbol);
}

bool p2_continues_word(const char *text) {
    return p2_starts_word(text) || p2_is_digit(*text);
}

bool p2_is_keyword(const char *text, size_t length) {
    static const char *const keywords[] = {"and", "or", "not", "if", "else"};
    for (size_t i = 0; i < P2_COUNT_OF(keywords); i++) {
        if (strlen(keywords[i]) == length && memcmp(keywords[i], text, length) == 0) {
            return true;
        }
    }
    return false;
}

bool p2_is_identifier(const char *name) {
    const char *end = name;
    while (p2_continues_word(end) || (*end == '.' && p2_continues_word(end + 1))) {
        end++;
    }
    return p2_starts_word(name) && *end == '\0' && !p2_is_keyword(name, (size_t)(end - name));
}

const char *p2_advice_on_function(const char *name) {
    static const char *const known[][2] = {{"sinh", "; write (exp(x) - exp(-x))/2"},
                                           {"cosh", "; write (exp(x) + exp(-x))/2"},
                                           {"pow", "; a power is written **"},
                                           {"ln", "; write log(x)"},
                                           {"log2", "; write log(x, 2)"},
                                           {"log10", "; write log(x, 10)"}};
    for (size_t i = 0; i < P2_COUNT_OF(known); i++) {
        if (strcmp(name, known[i][0]) == 0) {
            return known[i][1];
        }
    }
    return NULL;
}

const char *p2_advice_on_symbol(const char *text, const char *at) {
    if (*at == ',' && at > text && p2_is_digit(at[-1]) && p2_is_digit(at[1])) {
        return "; write a decimal point, not a decimal comma";
    }
    static const struct {
        const char *start, *advice;
    } known[] = {{",", "; a vector is written [x, y]"},
                 {"^", "; a power is written **"},
                 {"=", "; a comparison is written =="},
                 {"&", "; write 'and'"},
                 {"|", "; write 'or', or + for bits"},
                 {"!", "; write 'not'"},
                 {"?", "; write 'a if condition else b'"},
                 {":", "; a number cannot have a colon, and a key needs a space after its colon"},
                 {"\xC2\xB0", "; degrees are written 45deg"},
                 {"\xC2\xA0", "; this is a no-break space"},
                 {"\xE2", "; only ASCII signs and quotes are understood"},
                 {"deg", "; 'deg' follows a number or a closing parenthesis"}};
    for (size_t i = 0; i < P2_COUNT_OF(known); i++) {
        if (strncmp(at, known[i].start, strlen(known[i].start)) == 0) {
            return known[i].advice;
        }
    }
    if (*at == 's' && !p2_continues_word(at + 1)) {
        return "; the suffix s comes once, at the end of a time such as 'at' or 'every'";
    }
    return p2_continues_word(at) ? "; is an operator missing? Numbers have no units" : "";
}
