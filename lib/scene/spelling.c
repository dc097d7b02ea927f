#include "scene/spelling.h"

#include <stdio.h>

enum {
    LONGEST_WORD = 100 /* of those that are compared */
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

/* Returns LONGEST_WORD for a word that is too long. */
static size_t simplify(const char *word, char simple[LONGEST_WORD]) {
    size_t length = 0;
    for (; *word && length < LONGEST_WORD; word++) {
        if (!is_separator(*word)) {
            simple[length++] = (char)lower(*word);
        }
    }
    return length;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(row[j - 1], above[j]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

/* `pos` is short for `position`. */
static bool abbreviates(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t shared = 0;
    while (shared < least(a_length, b_length) && a[shared] == b[shared]) {
        shared++;
    }
    return shared >= 3 && shared == a_length;
}

bool p2_suggestion_offer(p2_suggestion *suggestion, const char *candidate) {
    char word[LONGEST_WORD];
    char other[LONGEST_WORD];
    size_t length = simplify(suggestion->word, word);
    size_t other_length = simplify(candidate, other);
    if (length == LONGEST_WORD || other_length == LONGEST_WORD) {
        return false;
    }
    size_t allowed = least((length > other_length ? length : other_length) / 3, 3);
    size_t distance = allowed + 1;
    if (length <= other_length + allowed && other_length <= length + allowed) {
        distance = edit_distance(word, length, other, other_length);
    }
    if (distance > allowed) {
        if (!abbreviates(word, length, other, other_length)) {
            return false;
        }
        distance = other_length;
    }
    if (suggestion->best && distance >= suggestion->distance) {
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
