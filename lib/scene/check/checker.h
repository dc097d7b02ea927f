/* What the files of this folder share. */
#ifndef P2_SCENE_CHECK_CHECKER_H
#define P2_SCENE_CHECK_CHECKER_H

#include "scene/document.h"
#include "scene/yaml_tree.h"

typedef struct p2_node_pair {
    const p2_node *key, *value;
    size_t mapping; /* 0 for a mapping's own pairs; the ones merged in count up from 1 */
} p2_node_pair;

typedef struct p2_checker {
    p2_scene *scene;
    p2_diagnostics *diagnostics;
    P2_ARRAY(p2_node_pair) pairs; /* a stack: those of every mapping that is being checked */
    /* What was made of nodes that may be reached again, by node and by role. */
    p2_hash_map seen;
    P2_ARRAY(p2_value) results;
    double user_data_room; /* in bytes */
} p2_checker;

/* Both return an invalid value. */
p2_value p2_check_fail(p2_checker *checker, p2_place place, const char *format, ...) P2_PRINTF(3);
p2_value p2_check_fail_memory(p2_checker *checker);

/* A node that an alias or a merge reaches again is checked once for each role that it has. */
bool p2_check_recall(const p2_checker *checker, const p2_node *node, uint64_t role,
                     p2_value *value);
void p2_check_remember(p2_checker *checker, const p2_node *node, uint64_t role, p2_value value);

/* Pushes a mapping's pairs, and then those that `<<` merges in, in order of precedence. The caller
 * pops them. */
void p2_check_push_pairs(p2_checker *checker, const p2_node *mapping);
/* The same, but only the pair that counts for each key, as keys match exactly. */
void p2_check_push_named_pairs(p2_checker *checker, const p2_node *mapping);

bool p2_node_is_empty(const p2_node *node);
bool p2_node_is_null(const p2_node *node);
const char *p2_describe_node(const p2_node *node);
/* Whether it opens more parentheses than it closes, as when a comma has cut it short. */
bool p2_node_is_cut(const p2_node *node);

/* A list or mapping with room for `count` items. Invalid without memory. */
p2_value p2_check_collection(p2_checker *checker, p2_value_kind kind, const p2_node *node,
                             size_t count, p2_value **items);
void p2_check_append(p2_value *collection, p2_value *items, p2_value item);

/* `path` leads from the enclosing entry to the value; draws depend on it. */
p2_value p2_check_number(p2_checker *checker, const p2_node *node, const p2_field *field,
                         uint64_t path);
/* Any type that is not nested. */
p2_value p2_check_leaf(p2_checker *checker, const p2_node *node, const p2_field *field,
                       uint64_t path);
p2_value p2_check_vector(p2_checker *checker, const p2_node *node, const p2_field *field,
                         uint64_t path);
p2_value p2_check_user_data(p2_checker *checker, const p2_node *node);

/* Enters a name under `labels` in the scene's list, or reports why it cannot be one. */
void p2_check_label(p2_checker *checker, const p2_term *name);

/* What can be said only of a whole mapping: keys that are missing or that clash. */
void p2_check_rules(p2_checker *checker, const p2_section *section, bool has_unknown_key,
                    p2_value *mapping, p2_value *items);
/* If the section needs one of some keys, adds the lead and lists them. */
void p2_add_needed_keys(p2_text *text, const char *lead, const p2_section *section);
/* Replaces the mapping's `let` with a copy whose names are marked early or late. */
void p2_mark_late_lets(p2_checker *checker, const p2_value *mapping, p2_value *let);
/* Reports it, and sets `meant` if it is a slip for one of the section's fields. The mapping's pairs
 * start at `first`. */
void p2_check_unknown_key(p2_checker *checker, const p2_section *section, size_t first,
                          const p2_node_pair *pair, const p2_field **meant);

#endif
