#include "scene/yaml_tree.h"

#include "base/name_table.h"
#include "scene/yaml_hints.h"

#include <string.h>
#include <yaml.h>

/* A node with what it amounts to when its aliases are followed. */
typedef struct subtree {
    const p2_node *node; /* of an anchor: NULL until it is closed */
    double size;
    int height;
} subtree;

typedef struct open_node {
    p2_node *node;
    size_t first_child;
    int32_t anchor;
    subtree sum;
} open_node;

typedef struct builder {
    const p2_source *source;
    uint16_t file;
    p2_arena *arena;
    p2_diagnostics *diagnostics;
    open_node open[P2_MAX_NESTING];
    int depth;
    P2_ARRAY(const p2_node *) children; /* of all open nodes; in the end, the root */
    p2_name_table anchor_names;
    P2_ARRAY(subtree) anchors;
    double aliased_nodes, alias_limit;
    bool has_bad_bytes;
} builder;

#define FAIL(self, place, ...)                                                                     \
    p2_diagnostics_fail((self)->diagnostics, (self)->source, place, __VA_ARGS__)

static p2_place place_of(const builder *self, yaml_mark_t start, yaml_mark_t end) {
    size_t length = start.line == end.line ? end.column - start.column : UINT16_MAX;
    return (p2_place){.line = (uint32_t)start.line + 1,
                      .column = (uint32_t)start.column + 1,
                      .length = (uint16_t)(length < UINT16_MAX ? length : UINT16_MAX),
                      .file = self->file};
}

static bool fail_nesting(builder *self, p2_place place) {
    return FAIL(self, place, "nesting is deeper than the limit of %d levels", P2_MAX_NESTING);
}

static bool attach(builder *self, subtree child, int32_t anchor) {
    if (anchor != P2_NO_NAME) {
        self->anchors.items[anchor] = child;
    }
    if (self->depth > 0) {
        open_node *parent = &self->open[self->depth - 1];
        bool is_key = parent->node->kind == P2_NODE_MAPPING &&
                      (self->children.count - parent->first_child) % 2 == 0;
        if (is_key && child.node->kind != P2_NODE_SCALAR) {
            return FAIL(self, child.node->place,
                        "a key must be plain text; put a name that has {...} in quotes");
        }
        parent->sum.size += child.size;
        parent->sum.height = child.height > parent->sum.height ? child.height : parent->sum.height;
    }
    return p2_array_push(&self->children, child.node) ||
           p2_diagnostics_fail_memory(self->diagnostics);
}

static bool check_tag(builder *self, const char *tag, p2_place place) {
    static const char *const known[] = {"str",  "int", "float", "bool",
                                        "null", "map", "seq",   "merge"};
    static const char prefix[] = "tag:yaml.org,2002:";
    if (!tag || strcmp(tag, "!") == 0) {
        return true;
    }
    bool is_standard = strncmp(tag, prefix, sizeof prefix - 1) == 0;
    const char *name = is_standard ? tag + sizeof prefix - 1 : tag;
    for (size_t i = 0; is_standard && i < P2_COUNT_OF(known); i++) {
        if (strcmp(name, known[i]) == 0) {
            return true;
        }
    }
    return FAIL(self, place, "unknown tag '%s%s'; put text that starts with ! in quotes",
                is_standard ? "!!" : "", name);
}

/* A scalar's text follows its node in memory. */
static p2_node *start_node(builder *self, const yaml_event_t *event, const yaml_char_t *tag,
                           const yaml_char_t *anchor_name, int32_t *anchor) {
    p2_place place = place_of(self, event->start_mark, event->end_mark);
    if (!check_tag(self, (const char *)tag, place)) {
        return NULL;
    }
    size_t text_size = event->type == YAML_SCALAR_EVENT ? event->data.scalar.length + 1 : 0;
    p2_node *node = p2_arena_allocate(self->arena, 1, sizeof *node + text_size);
    *anchor = P2_NO_NAME;
    if (node && anchor_name) {
        const char *name = (const char *)anchor_name;
        name = p2_arena_string(self->arena, name, strlen(name));
        *anchor = (int32_t)self->anchors.count;
        bool added = name && p2_array_push(&self->anchors, (subtree){0}) &&
                     p2_name_table_set(&self->anchor_names, name, *anchor);
        node = added ? node : NULL;
    }
    if (!node) {
        p2_diagnostics_fail_memory(self->diagnostics);
        return NULL;
    }
    node->place = place;
    node->anchored = anchor_name != NULL;
    node->flow = self->depth > 0 && self->open[self->depth - 1].node->flow;
    return node;
}

static bool add_scalar(builder *self, const yaml_event_t *event) {
    int32_t anchor = P2_NO_NAME;
    const yaml_char_t *tag = event->data.scalar.tag;
    p2_node *node = start_node(self, event, tag, event->data.scalar.anchor, &anchor);
    if (!node) {
        return false;
    }
    node->count = (uint32_t)event->data.scalar.length;
    node->text = memcpy(node + 1, event->data.scalar.value, node->count);
    node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
                   (tag && strcmp((const char *)tag, YAML_STR_TAG) == 0);
    if (node->quoted && strlen(node->text) != node->count) {
        return FAIL(self, node->place, "text cannot hold a NUL character");
    }
    if (self->has_bad_bytes && strstr(node->text, P2_NOT_TEXT)) {
        return FAIL(
            self, node->place,
            "this holds a control character or a byte that is not UTF-8; save the file as UTF-8");
    }
    return attach(self, (subtree){node, 1, 0}, anchor);
}

static bool add_alias(builder *self, const yaml_event_t *event) {
    const char *name = (const char *)event->data.alias.anchor;
    p2_place place = place_of(self, event->start_mark, event->end_mark);
    int32_t anchor = p2_name_table_find(&self->anchor_names, name);
    if (anchor == P2_NO_NAME || self->anchors.count == 0) {
        return FAIL(
            self, place,
            "no anchor &%s comes before this alias; put a pattern that starts with * in quotes",
            name);
    }
    subtree target = self->anchors.items[anchor];
    if (!target.node) {
        return FAIL(self, place, "the alias *%s is inside its own anchor, which makes a cycle",
                    name);
    }
    if (self->depth + target.height > P2_MAX_NESTING) {
        return fail_nesting(self, place);
    }
    self->aliased_nodes += target.size;
    if (self->aliased_nodes > self->alias_limit) {
        return FAIL(self, place,
                    "aliases expand to more than the limit of %.0f nodes; --limit-scale raises it",
                    self->alias_limit);
    }
    return attach(self, target, P2_NO_NAME);
}

static bool open_collection(builder *self, const yaml_event_t *event) {
    if (self->depth == P2_MAX_NESTING) {
        return fail_nesting(self, place_of(self, event->start_mark, event->end_mark));
    }
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    int32_t anchor = P2_NO_NAME;
    p2_node *node = is_list ? start_node(self, event, event->data.sequence_start.tag,
                                         event->data.sequence_start.anchor, &anchor)
                            : start_node(self, event, event->data.mapping_start.tag,
                                         event->data.mapping_start.anchor, &anchor);
    if (!node) {
        return false;
    }
    node->kind = is_list ? P2_NODE_LIST : P2_NODE_MAPPING;
    node->flow = is_list ? event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                         : event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    self->open[self->depth++] = (open_node){node, self->children.count, anchor, {node, 1, 0}};
    return true;
}

static bool close_collection(builder *self, const yaml_event_t *event) {
    open_node closed = self->open[--self->depth];
    p2_node *node = closed.node;
    size_t count = self->children.count - closed.first_child;
    node->items = (const p2_node **)p2_arena_allocate(self->arena, count, sizeof *node->items);
    if (!node->items) {
        return p2_diagnostics_fail_memory(self->diagnostics);
    }
    for (size_t i = 0; i < count; i++) {
        node->items[i] = self->children.items[closed.first_child + i];
    }
    node->count = (uint32_t)(node->kind == P2_NODE_MAPPING ? count / 2 : count);
    yaml_mark_t start = {.line = node->place.line - 1, .column = node->place.column - 1};
    node->place = place_of(self, start, event->end_mark);
    self->children.count = closed.first_child;
    closed.sum.height++;
    return attach(self, closed.sum, closed.anchor);
}

static bool take_event(builder *self, const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(self, event);
    case YAML_ALIAS_EVENT:
        return add_alias(self, event);
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT:
        return open_collection(self, event);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return self->depth > 0 && close_collection(self, event);
    case YAML_DOCUMENT_START_EVENT:
        return self->children.count == 0 ||
               FAIL(self, place_of(self, event->start_mark, event->end_mark),
                    "a second YAML document starts here; a scene file holds one");
    default:
        return true;
    }
}

static bool fail_syntax(builder *self, const yaml_parser_t *parser) {
    /* libyaml leaves the error unset after some failed allocations. */
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        return p2_diagnostics_fail_memory(self->diagnostics);
    }
    /* Where a key or a quote began says more than where the parser gave up on it. */
    bool began_earlier = parser->context && (strstr(parser->problem, "expected ':'") ||
                                             strstr(parser->problem, "end of stream"));
    yaml_mark_t mark = began_earlier ? parser->context_mark : parser->problem_mark;
    p2_place place = place_of(self, mark, mark);
    const char *hint = p2_yaml_hint(self->source, place, parser->problem);
    p2_text message = {0};
    p2_text_format(&message, "invalid YAML: %s", parser->problem);
    if (parser->context && parser->context_mark.line != mark.line) {
        p2_text_format(&message, " %s that starts on line %zu", parser->context,
                       parser->context_mark.line + 1);
    }
    FAIL(self, place, "%s%s%s", p2_text_string(&message), hint ? "; " : "", hint ? hint : "");
    p2_text_free(&message);
    return false;
}

static bool check_directives(builder *self) {
    const char *next = self->source->text;
    for (int count = 0; (next = strstr(next, "\n%TAG")) != NULL; next++) {
        if (++count > P2_MAX_TAG_DIRECTIVES) {
            return FAIL(self, (p2_place){.file = self->file},
                        "more %%TAG lines than the limit of %d", P2_MAX_TAG_DIRECTIVES);
        }
    }
    return true;
}

static bool build(builder *self) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return p2_diagnostics_fail_memory(self->diagnostics);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)self->source->text,
                                 self->source->size);
    bool good = true;
    for (bool ended = false; good && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event) || event.type == YAML_NO_EVENT) {
            good = fail_syntax(self, &parser);
            break;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        good = take_event(self, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return good;
}

const p2_node *p2_yaml_parse(const p2_source *source, uint16_t file, double limit_scale,
                             p2_arena *arena, p2_diagnostics *diagnostics) {
    static const p2_node empty = {.text = ""};
    builder self = {.source = source,
                    .file = file,
                    .arena = arena,
                    .diagnostics = diagnostics,
                    .alias_limit = P2_MAX_ALIASED_NODES * (limit_scale > 0 ? limit_scale : 1),
                    .has_bad_bytes = strstr(source->text, P2_NOT_TEXT) != NULL};
    const p2_node *root = NULL;
    if (check_directives(&self) && build(&self)) {
        root = self.children.count > 0 ? self.children.items[0] : &empty;
    }
    p2_array_free(&self.children);
    p2_array_free(&self.anchors);
    p2_name_table_free(&self.anchor_names);
    return root;
}
