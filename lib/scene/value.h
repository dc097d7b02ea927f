/* The checked tree: merges are applied, keys are known, and expressions are compiled. What an alias
 * shares in the YAML is shared here too. */
#ifndef P2_SCENE_VALUE_H
#define P2_SCENE_VALUE_H

#include "scene/expression.h"
#include "scene/keys.h"

#include <assert.h>

typedef enum p2_value_kind {
    P2_VALUE_INVALID, /* already reported; it evaluates as unknown */
    P2_VALUE_NUMBER,
    P2_VALUE_WORD, /* exact bits: a literal, a colour, or the value of the field's words */
    P2_VALUE_EXPRESSION,
    P2_VALUE_TEMPLATE,
    P2_VALUE_TEXT,
    P2_VALUE_LIST,
    P2_VALUE_MAPPING,
    P2_VALUE_BINDINGS /* its items are a name (a template without holes), a value, a name, ... */
} p2_value_kind;

/* Bits of p2_value.marks. */
enum {
    /* These two hold for a value if they hold for anything inside it. */
    P2_HAS_DRAWS = 1 << 0,
    P2_HAS_LOOPS = 1 << 1, /* `repeat` or `include` */
    /* Of the name in a `let` of an event, a field, a probe or an expectation. */
    P2_IS_EARLY = 1 << 2,   /* needed when the entry is read */
    P2_IS_LATE = 1 << 3,    /* any other: it is evaluated as the entry runs */
    P2_FEEDS_WHEN = 1 << 4, /* `when` reads it, directly or through other names */
    /* Of an `angle`, an end of a `limit` or a param: a numeral such as 45, or a bare name. */
    P2_MAY_BE_DEGREES = 1 << 5,
    /* Of a number in a specialised copy: its field takes it as it is. */
    P2_IS_CHECKED = 1 << 6
};

typedef struct p2_value {
    uint8_t kind;
    uint8_t key; /* of its field */
    uint16_t marks;
    uint32_t count; /* of items; of a path, the index of its file */
    p2_place place, key_place;
    const p2_field *field;
    union {
        double number;
        uint64_t bits;
        const p2_expression *expression;
        const char *text;
        const struct p2_value *items;
    };
} p2_value;

/* A mapping's own value for a key. NULL if there is none, or if `mapping` is NULL or no mapping. */
static inline const p2_value *p2_value_get(const p2_value *mapping, p2_key key) {
    for (size_t i = 0; mapping && mapping->kind == P2_VALUE_MAPPING && i < mapping->count; i++) {
        if (mapping->items[i].key == key) {
            return &mapping->items[i];
        }
    }
    return NULL;
}

/* These take NULL and invalid values, which have nothing in them. */
static inline size_t p2_list_count(const p2_value *list) {
    return list && list->kind == P2_VALUE_LIST ? list->count : 0;
}

static inline size_t p2_binding_count(const p2_value *bindings) {
    return bindings && bindings->kind == P2_VALUE_BINDINGS ? bindings->count / 2 : 0;
}

static inline const p2_term *p2_binding_name(const p2_value *bindings, size_t index) {
    return bindings->items[2 * index].expression->root;
}

static inline uint16_t p2_binding_marks(const p2_value *bindings, size_t index) {
    return bindings->items[2 * index].marks;
}

static inline const p2_value *p2_binding_value(const p2_value *bindings, size_t index) {
    assert(index < p2_binding_count(bindings));
    return &bindings->items[2 * index + 1];
}

/* Whether it reads that name anywhere inside. `value` may be NULL. */
static inline bool p2_value_mentions(const p2_value *value, uint64_t name_hash) {
    if (!value) {
        return false;
    }
    if (value->kind == P2_VALUE_EXPRESSION || value->kind == P2_VALUE_TEMPLATE) {
        return p2_term_mentions(value->expression->root, name_hash);
    }
    bool nests = value->kind == P2_VALUE_LIST || value->kind == P2_VALUE_MAPPING ||
                 value->kind == P2_VALUE_BINDINGS;
    for (size_t i = 0; nests && i < value->count; i++) {
        if (p2_value_mentions(&value->items[i], name_hash)) {
            return true;
        }
    }
    return false;
}

/* Whether a set_fixture may change the kind of its shape. */
static inline bool p2_action_reshapes(const p2_value *action) {
    return p2_value_get(action, P2_KEY_SHAPE) || p2_value_get(action, P2_KEY_VERTICES) ||
           p2_value_get(action, P2_KEY_TRANSFORM);
}

/* A probe's `sum`, `mean`, `min` or `max`, or NULL. */
static inline const p2_value *p2_reduction_of(const p2_value *probe) {
    for (size_t i = 0; probe->kind == P2_VALUE_MAPPING && i < probe->count; i++) {
        if (p2_is_reduction(probe->items[i].key)) {
            return &probe->items[i];
        }
    }
    return NULL;
}

#endif
