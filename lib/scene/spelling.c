#include "scene/spelling.h"

#include "base/spelling.h"

#include <stdio.h>
#include <string.h>

enum {
    SHORTEST_ABBREVIATION = 3
};

static bool is_separator(char byte) {
    return byte == '_' || byte == '-' || byte == ' ';
}

static int lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

int p2_hex_digit(char byte) {
    if (p2_is_digit(byte)) {
        return byte - '0';
    }
    return lower(byte) >= 'a' && lower(byte) <= 'f' ? lower(byte) - 'a' + 10 : -1;
}

bool p2_same_word(const char *a, const char *b) {
    for (;; a++, b++) {
        while (is_separator(*a)) {
            a++;
        }
        while (is_separator(*b)) {
            b++;
        }
        if (lower(*a) != lower(*b) || *a == '\0') {
            return *a == *b;
        }
    }
}

bool p2_suggestion_offer(p2_suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->word);
    p2_spelling spelling = p2_spelling_start(suggestion->word, length);
    p2_spelling_try(&spelling, candidate);
    /* `pos` is short for `position`, though further from it than any misspelling. */
    bool abbreviates =
        length >= SHORTEST_ABBREVIATION && strncmp(suggestion->word, candidate, length) == 0;
    size_t distance = spelling.best ? spelling.edits_to_beat : strlen(candidate);
    if ((!spelling.best && !abbreviates) ||
        (suggestion->best && distance >= suggestion->distance)) {
        return false;
    }
    suggestion->best = candidate;
    suggestion->distance = distance;
    return true;
}

const char *p2_suggestion_phrase(p2_suggestion *suggestion) {
    if (!suggestion->best) {
        return "";
    }
    (void)snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean '%s'?",
                   suggestion->best);
    return suggestion->phrase;
}
