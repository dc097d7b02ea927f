/* "Did you mean": of the words that are tried, finds the one that a typo is nearest to. */
#ifndef P2_BASE_SPELLING_H
#define P2_BASE_SPELLING_H

#include <stddef.h>

typedef struct p2_spelling {
    const char *typo;
    size_t length;
    size_t edits_to_beat;
    const char *best; /* NULL while no word is near enough */
} p2_spelling;

p2_spelling p2_spelling_start(const char *typo, size_t length);
/* An edit adds, drops or changes a letter, or swaps two; ASCII case is free. The first of equally
 * near words wins, and must outlive the search. */
void p2_spelling_try(p2_spelling *spelling, const char *word);

#endif
