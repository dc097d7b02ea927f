/* An entry's values together with the defaults that apply to it. */
#ifndef P2_SCENE_EVALUATION_ENTRY_H
#define P2_SCENE_EVALUATION_ENTRY_H

#include "scene/evaluation/evaluator.h"

/* A mapping's values, followed by the defaults that apply to it. */
typedef struct p2_entry {
    const p2_value *mapping;
    int subtype; /* its kind of shape or joint; P2_NONE if it has none, or that is not known */
    size_t own_count, count;
    const p2_value *values[P2_MAX_FIELDS];
} p2_entry;

/* Takes the subtype and the defaults from the present inclusion, as the section has it. */
void p2_entry_open(const p2_evaluator *self, p2_entry *entry, const p2_value *mapping,
                   const p2_section *section);
/* The mapping alone, for a subtype. */
void p2_entry_open_as(p2_entry *entry, const p2_value *mapping, int subtype);
/* Rejects its own keys that its subtype does not take, and drops them. */
void p2_entry_check_subtype(p2_evaluator *self, p2_entry *entry, const p2_section *section);
const p2_value *p2_entry_get(const p2_entry *entry, p2_key key);
bool p2_entry_owns(const p2_entry *entry, const p2_value *value);
/* A drive is a joint's `limit`, `motor` or `spring`. */
bool p2_is_drive(p2_key key);

#endif
