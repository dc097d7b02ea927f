/* `user_data`, as compact JSON. A plain scalar keeps its type where JSON has one for it. */
#include "base/number_text.h"
#include "scene/check/checker.h"
#include "scene/word_matching.h"

/* Whether JSON would take the text of a number as it is, which keeps every digit. */
static bool is_json_number(const char *text) {
    text += *text == '-';
    const char *point = strchr(text, '.');
    return p2_is_digit(*text) && (!point || p2_is_digit(point[1]));
}

static void write_scalar(p2_text *json, const p2_node *node) {
    const char *digits = node->text + (node->text[0] == '-' || node->text[0] == '+');
    double number = 0;
    bool is_number = !node->quoted && !(digits[0] == '0' && p2_is_digit(digits[1])) &&
                     p2_parse_double(node->text, &number);
    bool is_true = p2_same_letters(node->text, "true");
    if (p2_node_is_null(node)) {
        p2_text_add(json, "null");
    } else if (!node->quoted && (is_true || p2_same_letters(node->text, "false"))) {
        p2_text_add(json, is_true ? "true" : "false");
    } else if (is_number && is_json_number(node->text)) {
        p2_text_add(json, node->text);
    } else if (is_number) {
        p2_text_add_json_number(json, number);
    } else {
        p2_text_add_json(json, node->text);
    }
}

static void write_node(p2_checker *checker, p2_text *json, const p2_node *node) {
    if (node->kind == P2_NODE_SCALAR) {
        write_scalar(json, node);
    } else if (node->kind == P2_NODE_LIST) {
        p2_text_add_char(json, '[');
        for (size_t i = 0; i < node->count; i++) {
            p2_text_add(json, i > 0 ? "," : "");
            write_node(checker, json, node->items[i]);
        }
        p2_text_add_char(json, ']');
    } else {
        size_t first = checker->pairs.count;
        p2_check_push_named_pairs(checker, node);
        p2_text_add_char(json, '{');
        for (size_t i = first; i < checker->pairs.count; i++) {
            p2_node_pair pair = checker->pairs.items[i];
            p2_text_add(json, i > first ? "," : "");
            p2_text_add_json(json, pair.key->text);
            p2_text_add_char(json, ':');
            write_node(checker, json, pair.value);
        }
        p2_text_add_char(json, '}');
        checker->pairs.count = first;
    }
}

/* Takes the node's text, and a byte for each node, out of what is left. */
static bool fits(const p2_node *node, double *room) {
    *room -= node->kind == P2_NODE_SCALAR ? node->count + 1.0 : 1;
    size_t count = node->kind == P2_NODE_SCALAR
                       ? 0
                       : (size_t)node->count * (node->kind == P2_NODE_MAPPING ? 2 : 1);
    for (size_t i = 0; i < count && *room >= 0; i++) {
        fits(node->items[i], room);
    }
    return *room >= 0;
}

p2_value p2_check_user_data(p2_checker *checker, const p2_node *node) {
    if (!fits(node, &checker->user_data_room)) {
        return p2_check_fail(checker, node->place,
                             "aliases expand user_data by more than the limit of %.0f bytes; "
                             "--limit-scale raises it",
                             P2_MAX_ALIASED_BYTES * checker->scene->limit_scale);
    }
    p2_text json = {0};
    write_node(checker, &json, node);
    const char *text =
        json.failed ? NULL : p2_arena_string(&checker->scene->arena, json.data, json.length);
    p2_text_free(&json);
    return text ? (p2_value){.kind = P2_VALUE_TEXT, .place = node->place, .text = text}
                : p2_check_fail_memory(checker);
}
