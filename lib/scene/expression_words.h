/* What counts as a word in an expression, and what to say about a symbol that does not belong. */
#ifndef P2_SCENE_EXPRESSION_WORDS_H
#define P2_SCENE_EXPRESSION_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* They mean something of their own in expressions, so they name nothing else. NULL ends them. */
extern const char *const p2_reserved_names[];

bool p2_starts_word(const char *text);
bool p2_continues_word(const char *text);
bool p2_is_keyword(const char *text, size_t length);
/* Whether an expression could read it: letters, digits, `_` and dots, and no keyword. */
bool p2_is_identifier(const char *name);

/* For a function that other languages have: "; " and what to write instead, or NULL. */
const char *p2_advice_on_function(const char *name);
/* For what stands `at` a place in the text: "; " and advice, or "". */
const char *p2_advice_on_symbol(const char *text, const char *at);

#endif
