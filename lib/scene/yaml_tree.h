/* One YAML or JSON document as a tree, with the place of every node. An alias is a second pointer
 * to its anchor's node; cycles, depth and the nodes reached through aliases are bounded here. Keys
 * are scalars, kept as written: duplicates and `<<` are left to the reader, who knows their
 * spelling. */
#ifndef P2_SCENE_YAML_TREE_H
#define P2_SCENE_YAML_TREE_H

#include "scene/diagnostics.h"
#include "scene/limits.h"

typedef enum p2_node_kind {
    P2_NODE_SCALAR,
    P2_NODE_LIST,
    P2_NODE_MAPPING
} p2_node_kind;

typedef struct p2_node {
    uint8_t kind;
    bool quoted;    /* a scalar in any style but plain */
    bool flow;      /* written in or as [...] or {...} */
    bool anchored;  /* it may be reached more than once */
    uint32_t count; /* a scalar's bytes, a list's items or a mapping's pairs */
    p2_place place;
    union {
        const char *text;             /* terminated, with no NUL inside */
        const struct p2_node **items; /* of a mapping: key, value, key, value */
    };
} p2_node;

/* Turns a file's bytes into UTF-8 with LF line ends and no byte order mark, in place, and blanks
 * out what libyaml would stumble on without reason. `path` is for messages. */
bool p2_yaml_decode(p2_text *text, const char *path, uint16_t file, p2_diagnostics *diagnostics);

/* Parses decoded text. Returns NULL after an error; an empty document is an empty scalar. */
const p2_node *p2_yaml_parse(const p2_source *source, uint16_t file, double limit_scale,
                             p2_arena *arena, p2_diagnostics *diagnostics);

#endif
