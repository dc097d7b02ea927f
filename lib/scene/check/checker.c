#include "scene/check/checker.h"

#include "base/hash.h"

p2_value p2_check_fail(p2_checker *checker, p2_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    p2_scene_report_list(checker->scene, checker->diagnostics, P2_SEVERITY_ERROR, place, format,
                         arguments);
    va_end(arguments);
    return (p2_value){.place = place};
}

p2_value p2_check_fail_memory(p2_checker *checker) {
    p2_diagnostics_fail_memory(checker->diagnostics);
    return (p2_value){0};
}

static uint64_t key_of(const p2_node *node, uint64_t role) {
    return p2_hash_add(p2_address_key(node), role);
}

bool p2_check_recall(const p2_checker *checker, const p2_node *node, uint64_t role,
                     p2_value *value) {
    size_t index = 0;
    if (!p2_hash_map_find(&checker->seen, key_of(node, role), &index)) {
        return false;
    }
    *value = checker->results.items[index];
    return true;
}

void p2_check_remember(p2_checker *checker, const p2_node *node, uint64_t role, p2_value value) {
    if (!p2_array_push(&checker->results, value) ||
        !p2_hash_map_set(&checker->seen, key_of(node, role), checker->results.count - 1)) {
        p2_check_fail_memory(checker);
    }
}

static bool is_merge_key(const p2_node *key) {
    return key->count == 2 && key->text[0] == '<' && key->text[1] == '<' && !key->quoted;
}

static void push_pairs(p2_checker *checker, const p2_node *mapping, size_t *mapping_count) {
    size_t number = (*mapping_count)++;
    const p2_node *merged = NULL;
    for (size_t i = 0; i < mapping->count; i++) {
        p2_node_pair pair = {mapping->items[2 * i], mapping->items[2 * i + 1], number};
        if (!is_merge_key(pair.key)) {
            if (!p2_array_push(&checker->pairs, pair)) {
                p2_check_fail_memory(checker);
            }
        } else if (merged) {
            p2_check_fail(checker, pair.key->place,
                          "duplicate key '<<'; merge several with <<: [*a, *b]");
        } else {
            merged = pair.value;
        }
    }
    bool is_list = merged && merged->kind == P2_NODE_LIST;
    for (size_t i = 0; merged && i < (is_list ? merged->count : 1); i++) {
        const p2_node *source = is_list ? merged->items[i] : merged;
        if (source->kind == P2_NODE_MAPPING) {
            push_pairs(checker, source, mapping_count);
        } else {
            p2_check_fail(checker, source->place, "'<<' merges mappings, and this is %s",
                          p2_describe_node(source));
        }
    }
}

void p2_check_push_pairs(p2_checker *checker, const p2_node *mapping) {
    size_t mapping_count = 0;
    push_pairs(checker, mapping, &mapping_count);
}

void p2_check_push_named_pairs(p2_checker *checker, const p2_node *mapping) {
    size_t first = checker->pairs.count;
    p2_check_push_pairs(checker, mapping);
    p2_name_table names = {0};
    size_t kept = first;
    for (size_t i = first; i < checker->pairs.count; i++) {
        p2_node_pair pair = checker->pairs.items[i];
        int32_t earlier = p2_name_table_find(&names, pair.key->text);
        if (earlier == P2_NO_NAME) {
            if (!p2_name_table_set(&names, pair.key->text, (int32_t)kept)) {
                p2_check_fail_memory(checker);
            }
            checker->pairs.items[kept++] = pair;
        } else if (checker->pairs.items[earlier].mapping == pair.mapping) {
            p2_check_fail(checker, pair.key->place, "duplicate key '%s'; the first is on line %u",
                          pair.key->text, checker->pairs.items[earlier].key->place.line);
        }
    }
    checker->pairs.count = kept;
    p2_name_table_free(&names);
}

bool p2_node_is_empty(const p2_node *node) {
    return node->kind == P2_NODE_SCALAR && node->count == 0 && !node->quoted;
}

bool p2_node_is_null(const p2_node *node) {
    if (node->kind != P2_NODE_SCALAR || node->quoted) {
        return false;
    }
    return node->count == 0 || strcmp(node->text, "~") == 0 || strcmp(node->text, "null") == 0 ||
           strcmp(node->text, "Null") == 0 || strcmp(node->text, "NULL") == 0;
}

const char *p2_describe_node(const p2_node *node) {
    if (node->kind == P2_NODE_SCALAR) {
        return p2_node_is_empty(node) ? "empty" : "a single value";
    }
    return node->kind == P2_NODE_LIST ? "a list" : "a mapping";
}

bool p2_node_is_cut(const p2_node *node) {
    if (node->kind != P2_NODE_SCALAR || node->quoted || !node->flow) {
        return false;
    }
    int open = 0;
    for (const char *next = node->text; *next; next++) {
        open += (*next == '(') - (*next == ')');
    }
    return open > 0;
}

p2_value p2_check_collection(p2_checker *checker, p2_value_kind kind, const p2_node *node,
                             size_t count, p2_value **items) {
    /* Never of size 0, so that the address tells collections apart. */
    *items = p2_arena_new(&checker->scene->arena, p2_value, count > 0 ? count : 1);
    return *items ? (p2_value){.kind = (uint8_t)kind, .place = node->place, .items = *items}
                  : p2_check_fail_memory(checker);
}

void p2_check_append(p2_value *collection, p2_value *items, p2_value item) {
    items[collection->count++] = item;
    collection->marks |= item.marks & (P2_HAS_DRAWS | P2_HAS_LOOPS);
}
