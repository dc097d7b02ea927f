#include "base/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_WORD = 63
};

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The Damerau-Levenshtein distance, in its restricted form. */
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length) {
    /* rows[i % 3][j] is the count for the first i letters of a and the first j of b. */
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(row[j - 1], above[j]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

p2_spelling p2_spelling_start(const char *typo, size_t length) {
    return (p2_spelling){.typo = typo, .length = length, .edits_to_beat = (length + 1) / 3 + 1};
}

void p2_spelling_try(p2_spelling *spelling, const char *word) {
    size_t length = strlen(word);
    if (length <= LONGEST_WORD && spelling->length <= LONGEST_WORD) {
        size_t edits = count_edits(spelling->typo, spelling->length, word, length);
        if (edits < spelling->edits_to_beat) {
            spelling->edits_to_beat = edits;
            spelling->best = word;
        }
    }
}
