#include "scene/import/rube_values.h"

#include "base/number_text.h"

#include <stdio.h>
#include <string.h>

enum {
    HEX_FLOAT_DIGITS = 8
};

static void fail_at(p2_rube_reader *reader, p2_place place, const char *cause) {
    if (!reader->failed && place.line == 0) {
        p2_fail(reader->error, "%s: %s", reader->file_name, cause);
    } else if (!reader->failed) {
        p2_fail(reader->error, "%s:%u:%u: %s", reader->file_name, place.line, place.column, cause);
    }
    reader->failed = true;
}

void p2_rube_fail(p2_rube_reader *reader, const p2_node *node, const char *format, ...) {
    char cause[P2_ERROR_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail_at(reader, node->place, cause);
}

void p2_rube_fail_memory(p2_rube_reader *reader) {
    if (!reader->failed) {
        p2_fail_memory(reader->error);
    }
    reader->failed = true;
}

static char *skip_string(char *quote) {
    char *next = quote + 1;
    while (*next && *next != '"') {
        next += next[0] == '\\' && next[1] ? 2 : 1;
    }
    return *next ? next + 1 : next;
}

static char *end_of_comment(char *slash) {
    if (slash[1] == '/') {
        return slash + strcspn(slash, "\n");
    }
    char *close = slash[1] == '*' ? strstr(slash + 2, "*/") : NULL;
    return close ? close + 2 : slash;
}

/* Spaces take the place of comments and tabs, so that lines and columns stay. */
static void blank_comments(char *next) {
    while (*next) {
        char *end = *next == '/' ? end_of_comment(next) : next + (*next == '\t');
        if (end == next) {
            next = *next == '"' ? skip_string(next) : next + 1;
            continue;
        }
        for (; next < end; next++) {
            *next = *next == '\n' ? '\n' : ' ';
        }
    }
}

const p2_node *p2_rube_parse(p2_rube_reader *reader, const char *json, size_t length) {
    p2_diagnostics diagnostics = {0};
    p2_text text = {0};
    const p2_node *root = NULL;
    p2_text_add_span(&text, json, length);
    p2_text_add(&text, "");
    if (!text.failed && p2_yaml_decode(&text, reader->file_name, 0, &diagnostics)) {
        if (text.data) {
            blank_comments(text.data);
        }
        p2_source source = {reader->file_name, p2_text_string(&text), text.length};
        root = p2_yaml_parse(&source, 0, 1, &reader->arena, &diagnostics);
    }
    if (!root && diagnostics.list.count > 0) {
        fail_at(reader, diagnostics.list.items[0].place, diagnostics.list.items[0].message);
    } else if (!root) {
        p2_rube_fail_memory(reader);
    }
    p2_diagnostics_free(&diagnostics);
    p2_text_free(&text);
    return root;
}

static bool is_word(const p2_node *node, const char *word) {
    return node->kind == P2_NODE_SCALAR && !node->quoted && strcmp(node->text, word) == 0;
}

const p2_node *p2_rube_member(const p2_node *object, const char *key) {
    size_t count = object && object->kind == P2_NODE_MAPPING ? object->count : 0;
    /* Of repeated keys, the last counts. */
    for (size_t i = count; i-- > 0;) {
        if (strcmp(object->items[2 * i]->text, key) == 0) {
            const p2_node *value = object->items[2 * i + 1];
            return is_word(value, "null") ? NULL : value;
        }
    }
    return NULL;
}

static const p2_node *member_of_kind(p2_rube_reader *reader, const p2_node *object, const char *key,
                                     p2_node_kind kind, const char *description) {
    const p2_node *node = p2_rube_member(object, key);
    if (node && node->kind != kind) {
        p2_rube_fail(reader, node, "'%s' must be %s", key, description);
        return NULL;
    }
    return node;
}

const p2_node *p2_rube_object(p2_rube_reader *reader, const p2_node *object, const char *key) {
    return member_of_kind(reader, object, key, P2_NODE_MAPPING, "an object");
}

p2_rube_list p2_rube_array(p2_rube_reader *reader, const p2_node *object, const char *key) {
    const p2_node *node = member_of_kind(reader, object, key, P2_NODE_LIST, "an array");
    return node ? (p2_rube_list){node->items, node->count} : (p2_rube_list){0};
}

p2_rube_list p2_rube_objects(p2_rube_reader *reader, const p2_node *object, const char *key) {
    p2_rube_list list = p2_rube_array(reader, object, key);
    size_t count = 0;
    while (count < list.count && list.items[count]->kind == P2_NODE_MAPPING) {
        count++;
    }
    if (count < list.count && !is_word(list.items[count], "null")) {
        p2_rube_fail(reader, list.items[count], "each item of '%s' must be an object", key);
    }
    return (p2_rube_list){list.items, count};
}

const char *p2_rube_text(p2_rube_reader *reader, const p2_node *object, const char *key) {
    const p2_node *node = member_of_kind(reader, object, key, P2_NODE_SCALAR, "a string");
    return node ? node->text : "";
}

bool p2_rube_flag(p2_rube_reader *reader, const p2_node *object, const char *key, bool missing) {
    const p2_node *node = p2_rube_member(object, key);
    if (!node) {
        return missing;
    }
    bool is_true = is_word(node, "true") || is_word(node, "1");
    if (!is_true && !is_word(node, "false") && !is_word(node, "0")) {
        p2_rube_fail(reader, node, "'%s' must be true or false", key);
    }
    return is_true;
}

int32_t p2_rube_integer(p2_rube_reader *reader, const p2_node *object, const char *key,
                        int32_t missing) {
    const p2_node *node = member_of_kind(reader, object, key, P2_NODE_SCALAR, "a whole number");
    double value = missing;
    if (node && (!p2_parse_double(node->text, &value) || value != floor(value) ||
                 value < INT32_MIN || value > INT32_MAX)) {
        p2_rube_fail(reader, node, "'%s' must be a whole number of at most 32 bits", key);
        return 0;
    }
    return (int32_t)value;
}

/* Only the quotes tell "41200000", which is 10, from the number 41200000. */
static bool parse_float(const p2_node *node, float *value) {
    if (node->kind != P2_NODE_SCALAR) {
        return false;
    }
    if (!node->quoted) {
        double wide = 0;
        bool parsed = p2_parse_double(node->text, &wide);
        *value = (float)wide;
        return parsed;
    }
    if (node->count != HEX_FLOAT_DIGITS ||
        strspn(node->text, "0123456789ABCDEFabcdef") != HEX_FLOAT_DIGITS) {
        return false;
    }
    uint32_t bits = (uint32_t)strtoul(node->text, NULL, 16);
    memcpy(value, &bits, sizeof bits);
    return true;
}

float p2_rube_float_item(p2_rube_reader *reader, const p2_node *item, const char *key) {
    float value = 0;
    if (!item || is_word(item, "null")) {
        return 0;
    }
    if (!parse_float(item, &value)) {
        p2_rube_fail(reader, item, "'%s' must be a number, or a string of 8 hex digits", key);
        return 0;
    }
    if (!isfinite(value)) {
        p2_rube_fail(reader, item, "'%s' is not finite", key);
        return 0;
    }
    return value;
}

float p2_rube_float(p2_rube_reader *reader, const p2_node *object, const char *key) {
    return p2_rube_float_item(reader, p2_rube_member(object, key), key);
}

float p2_rube_amount(p2_rube_reader *reader, const p2_node *object, const char *key) {
    float value = p2_rube_float(reader, object, key);
    if (value < 0) {
        p2_rube_fail(reader, p2_rube_member(object, key), "'%s' may not be negative", key);
        return 0;
    }
    return value;
}

/* b2dJson reads any integer as the zero vector. Other tools may have rewritten its 0 as 0.0. */
static bool stands_for_zero_vector(const p2_node *node) {
    int64_t any_integer = 0;
    double number = 0;
    return node->kind == P2_NODE_SCALAR && (p2_parse_integer(node->text, &any_integer) ||
                                            (p2_parse_double(node->text, &number) && number == 0));
}

p2_vec2 p2_rube_vector(p2_rube_reader *reader, const p2_node *object, const char *key) {
    const p2_node *node = p2_rube_member(object, key);
    if (node && node->kind != P2_NODE_MAPPING && !stands_for_zero_vector(node)) {
        p2_rube_fail(reader, node, "'%s' must be an object with x and y, or 0", key);
    }
    p2_vec2 vector = {p2_rube_float(reader, node, "x"), 0};
    vector.y = p2_rube_float(reader, node, "y");
    return vector;
}

p2_vec2 *p2_rube_vertices(p2_rube_reader *reader, const p2_node *object, size_t *count) {
    const p2_node *node = p2_rube_object(reader, object, "vertices");
    p2_rube_list x = p2_rube_array(reader, node, "x");
    p2_rube_list y = p2_rube_array(reader, node, "y");
    p2_vec2 *vertices = p2_arena_new(&reader->arena, p2_vec2, x.count);
    *count = vertices ? x.count : 0;
    if (!vertices) {
        p2_rube_fail_memory(reader);
    }
    for (size_t i = 0; i < *count; i++) {
        vertices[i].x = p2_rube_float_item(reader, x.items[i], "x");
        vertices[i].y = p2_rube_float_item(reader, i < y.count ? y.items[i] : NULL, "y");
    }
    return vertices;
}
