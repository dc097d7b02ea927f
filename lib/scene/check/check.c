/* The nested parts of the checked tree: mappings, lists of entries and bindings. */
#include "scene/check/check.h"

#include "base/hash.h"
#include "scene/check/checker.h"
#include "scene/expression_words.h"
#include "scene/word_matching.h"

static p2_value check_field(p2_checker *checker, const p2_node_pair *pair, const p2_field *field,
                            uint64_t path);

static bool is_absent(const p2_node *node, const p2_field *field) {
    bool is_list = field->type == P2_TYPE_ENTRIES || field->type == P2_TYPE_POINTS ||
                   field->type == P2_TYPE_CHOICES || field->type == P2_TYPE_NAMES;
    return field->type == P2_TYPE_IGNORED ||
           ((is_list || (field->traits & P2_MAY_BE_EMPTY)) && p2_node_is_null(node));
}

static p2_value fail_empty(p2_checker *checker, const p2_node *key, const p2_field *field) {
    const char *end = NULL;
    p2_source source = p2_scene_source(checker->scene, key->place.file);
    const char *line = p2_source_line(&source, key->place.line, &end);
    const char *advice = field->type == P2_TYPE_MAPPING ? "; write {} for one with no keys" : "";
    if (field->type != P2_TYPE_MAPPING && memchr(line, '#', (size_t)(end - line))) {
        advice = "; to YAML a # starts a comment, so put the value in quotes, as in \"#f00\"";
    }
    return p2_check_fail(checker, key->place, "'%s' has no value%s", field->name, advice);
}

/* The fields that a mapping has given so far, absent ones too. */
typedef struct given_fields {
    struct {
        const p2_field *field;
        p2_node_pair pair;
    } items[P2_MAX_FIELDS];
    size_t count;
} given_fields;

/* Returns whether the pair is the one that counts for its field. */
static bool claim(p2_checker *checker, given_fields *given, const p2_field *field,
                  const p2_node_pair *pair) {
    for (size_t i = 0; i < given->count; i++) {
        const p2_node_pair *earlier = &given->items[i].pair;
        bool same = given->items[i].field == field;
        if (!same && !(field->key && p2_keys_clash(given->items[i].field->key, field->key))) {
            continue;
        }
        if (earlier->mapping == pair->mapping && same) {
            p2_check_fail(checker, pair->key->place, "duplicate key '%s'; '%s' is on line %u",
                          pair->key->text, earlier->key->text, earlier->key->place.line);
        } else if (earlier->mapping == pair->mapping) {
            p2_check_fail(checker, pair->key->place, "'%s' cannot be given with '%s'", field->name,
                          given->items[i].field->name);
        }
        return false;
    }
    given->items[given->count].field = field;
    given->items[given->count++].pair = *pair;
    return true;
}

static p2_value under_key(p2_value value, const p2_field *field, const p2_node *key) {
    value.field = field;
    value.key = (uint8_t)field->key;
    value.key_place = key->place;
    if (field->key == P2_KEY_REPEAT || field->key == P2_KEY_INCLUDE) {
        value.marks |= P2_HAS_LOOPS;
    }
    return value;
}

/* A misspelt key stands in for the one that was meant, which then is not reported as missing. */
static void add_stand_in(p2_value *mapping, p2_value *items, const p2_field *meant,
                         const p2_node *key) {
    for (size_t i = 0; i < mapping->count; i++) {
        if (items[i].field == meant) {
            return;
        }
    }
    p2_check_append(mapping, items, under_key((p2_value){.place = key->place}, meant, key));
}

/* Returns whether any key is unknown. */
static bool check_pairs(p2_checker *checker, const p2_section *section, size_t first, uint64_t path,
                        p2_value *mapping, p2_value *items) {
    given_fields given;
    given.count = 0;
    bool after_cut = false;
    bool has_unknown_key = false;
    for (size_t i = first; i < checker->pairs.count && !p2_diagnostics_full(checker->diagnostics);
         i++) {
        p2_node_pair pair = checker->pairs.items[i];
        const p2_field *field = p2_find_field(section, pair.key->text);
        if (!field && after_cut && p2_node_is_empty(pair.value)) {
            continue; /* the rest of an expression that has been reported */
        }
        after_cut = false;
        if (!field) {
            has_unknown_key = true;
            p2_check_unknown_key(checker, section, first, &pair, &field);
            if (field) {
                add_stand_in(mapping, items, field, pair.key);
            }
        } else if (claim(checker, &given, field, &pair) && !is_absent(pair.value, field)) {
            p2_value value = check_field(checker, &pair, field, path);
            after_cut = value.kind == P2_VALUE_INVALID && p2_node_is_cut(pair.value);
            p2_check_append(mapping, items, under_key(value, field, pair.key));
        }
    }
    return has_unknown_key;
}

static void add_saved_node(p2_checker *checker, const p2_section *section, p2_value mapping) {
    p2_scene *scene = checker->scene;
    if (!p2_array_push(&scene->saved_nodes, (p2_saved_node){mapping, section}) ||
        !p2_hash_map_set(&scene->saved_node_indices, p2_address_key(mapping.items),
                         scene->saved_nodes.count - 1)) {
        p2_check_fail_memory(checker);
    }
}

static p2_value fail_not_mapping(p2_checker *checker, const p2_node *node,
                                 const p2_section *section) {
    const char *advice = "";
    if (node->kind == P2_NODE_SCALAR && strchr(node->text, ':')) {
        advice = "; put a space after the colon";
    } else if (node->kind == P2_NODE_SCALAR && section == &p2_action_section) {
        advice = "; an action is written as in {stop: {}}";
    } else if (p2_node_is_empty(node)) {
        advice = "; write {} for one with no keys";
    }
    if (!*advice && node->kind == P2_NODE_SCALAR && section != &p2_scene_section &&
        section->tables[0]->key != P2_KEY_NAME) {
        return p2_check_fail(checker, node->place,
                             "%s must be a mapping of keys to values, as in {%s: ...}",
                             section->noun, section->tables[0]->name);
    }
    return p2_check_fail(checker, node->place,
                         "%s must be a mapping of keys to values, and this is %s%s", section->noun,
                         p2_describe_node(node), advice);
}

static p2_value check_mapping(p2_checker *checker, const p2_node *node, const p2_section *section,
                              uint64_t path) {
    if (node->kind != P2_NODE_MAPPING) {
        return fail_not_mapping(checker, node, section);
    }
    size_t first = checker->pairs.count;
    p2_check_push_pairs(checker, node);
    size_t count = checker->pairs.count - first;
    p2_value *items = NULL;
    /* Room for a value and a stand-in for each field. */
    p2_value mapping =
        p2_check_collection(checker, P2_VALUE_MAPPING, node,
                            count < 2 * P2_MAX_FIELDS ? count : 2 * P2_MAX_FIELDS, &items);
    if (items) {
        bool has_unknown_key = check_pairs(checker, section, first, path, &mapping, items);
        p2_check_rules(checker, section, has_unknown_key, &mapping, items);
    }
    checker->pairs.count = first;
    if (mapping.kind == P2_VALUE_MAPPING &&
        (section == &p2_scene_section || section == &p2_prefab_section ||
         section == &p2_event_section)) {
        add_saved_node(checker, section, mapping);
    }
    return mapping;
}

/* The paths of draws start anew in an entry, so an alias can share its checked value. */
static p2_value check_entry(p2_checker *checker, const p2_node *node, const p2_section *section) {
    p2_value entry;
    if (node->anchored && p2_check_recall(checker, node, p2_address_key(section), &entry)) {
        return entry;
    }
    entry = check_mapping(checker, node, section, 0);
    if (node->anchored) {
        p2_check_remember(checker, node, p2_address_key(section), entry);
    }
    return entry;
}

static p2_value check_bare_entry(p2_checker *checker, const p2_node *node,
                                 const p2_section *section) {
    const p2_node key = {
        .kind = P2_NODE_SCALAR, .place = node->place, .text = section->tables[0]->name};
    const p2_node *pair[] = {&key, node};
    return check_mapping(
        checker,
        &(p2_node){.kind = P2_NODE_MAPPING, .count = 1, .place = node->place, .items = pair},
        section, 0);
}

static p2_value check_list(p2_checker *checker, const p2_node *node, const p2_field *field,
                           uint64_t path) {
    bool of_points = field->type == P2_TYPE_POINTS;
    if (node->kind == P2_NODE_SCALAR && !(field->traits & P2_MAY_BE_BARE)) {
        return p2_check_fail(checker, node->place,
                             "'%s' needs a list of %s, and this is a single value", field->name,
                             of_points ? "points" : "mappings");
    }
    size_t count = node->kind == P2_NODE_LIST ? node->count : 1;
    p2_value *items = NULL;
    p2_value list = p2_check_collection(checker, P2_VALUE_LIST, node, count, &items);
    for (size_t i = 0; items && i < count && !p2_diagnostics_full(checker->diagnostics); i++) {
        const p2_node *child = node->kind == P2_NODE_LIST ? node->items[i] : node;
        p2_value item;
        if (of_points && child->kind != P2_NODE_MAPPING) {
            item = p2_check_vector(checker, child, field, p2_hash_add(path, i));
        } else if ((field->traits & P2_MAY_BE_BARE) && child->kind == P2_NODE_SCALAR) {
            item = check_bare_entry(checker, child, field->section);
        } else {
            item = check_entry(checker, child, of_points ? &p2_point_section : field->section);
        }
        item.field = field;
        p2_check_append(&list, items, item);
    }
    return list;
}

static bool fits_file_name(const char *name) {
    const char *end = name;
    while (*end && (p2_continues_word(end) || strchr(".+-", *end))) {
        end++;
    }
    return end > name && *end == '\0';
}

static p2_value check_binding_name(p2_checker *checker, const p2_node_pair *pair,
                                   const p2_field *field) {
    const p2_node *key = pair->key;
    if (p2_node_is_empty(pair->value) && strchr(key->text, ':')) {
        return p2_check_fail(checker, key->place,
                             "'%s' is read as one key; put a space after the colon", key->text);
    }
    if (p2_node_is_empty(pair->value) && key->flow && p2_is_digit(key->text[0])) {
        return p2_check_fail(checker, key->place,
                             "'%s' is read as a key; write a decimal point, not a decimal comma",
                             key->text);
    }
    if (field->type == P2_TYPE_BINDINGS &&
        (strcmp(key->text, "pi") == 0 || strcmp(key->text, "inf") == 0 ||
         p2_same_letters(key->text, "true") || p2_same_letters(key->text, "false"))) {
        return p2_check_fail(checker, key->place, "the name '%s' is reserved", key->text);
    }
    if (field->type == P2_TYPE_BINDINGS && p2_find_boolean(key->text)) {
        p2_scene_report(checker->scene, checker->diagnostics, P2_SEVERITY_WARNING, key->place,
                        P2_BOOLEAN_NAME_WARNING, key->text);
    }
    if (field->key == P2_KEY_DATA && strchr(key->text, '.')) {
        return p2_check_fail(checker, key->place,
                             "a table's name cannot have a dot, which comes before a column's");
    }
    if (field->key == P2_KEY_VARIANTS && !fits_file_name(key->text)) {
        return p2_check_fail(checker, key->place,
                             "a variant's name is part of a file's name, so it may have only "
                             "letters, digits and _ . + -");
    }
    if (field->key != P2_KEY_PARAMS && field->key != P2_KEY_PREFABS &&
        field->key != P2_KEY_VARIANTS && field->type != P2_TYPE_COLUMNS &&
        !p2_is_identifier(key->text)) {
        return p2_check_fail(checker, key->place,
                             "'%s' cannot be a name in '%s', as no expression could read it",
                             key->text, field->name);
    }
    p2_term *term = p2_arena_new(&checker->scene->arena, p2_term, 1);
    p2_expression *expression = p2_arena_new(&checker->scene->arena, p2_expression, 1);
    const char *text = p2_arena_string(&checker->scene->arena, key->text, key->count);
    if (!term || !expression || !text) {
        return p2_check_fail_memory(checker);
    }
    *term = (p2_term){
        .kind = P2_TERM_TEXT, .place = key->place, .text = text, .hash = p2_name_hash(text)};
    *expression = (p2_expression){.root = term, .text = text};
    return (p2_value){.kind = P2_VALUE_TEMPLATE, .place = key->place, .expression = expression};
}

static p2_value check_bindings(p2_checker *checker, const p2_node *node, const p2_field *field,
                               uint64_t path);

/* A column may be called `file` too, but its value is a list. */
static bool names_file(p2_checker *checker, const p2_node *table) {
    size_t first = checker->pairs.count;
    bool found = false;
    p2_check_push_pairs(checker, table);
    for (size_t i = first; i < checker->pairs.count; i++) {
        const p2_node_pair *pair = &checker->pairs.items[i];
        found =
            found || (p2_same_word(pair->key->text, "file") && pair->value->kind != P2_NODE_LIST);
    }
    checker->pairs.count = first;
    return found;
}

static p2_value check_bound_value(p2_checker *checker, const p2_node_pair *pair,
                                  const p2_field *field, uint64_t path) {
    static const p2_field columns = {.name = "data", .type = P2_TYPE_COLUMNS};
    if (field->key == P2_KEY_DATA && pair->value->kind == P2_NODE_MAPPING &&
        !names_file(checker, pair->value)) {
        return check_bindings(checker, pair->value, &columns, path);
    }
    if (field->type == P2_TYPE_NAMED) {
        return check_entry(checker, pair->value, field->section);
    }
    p2_field named = *field;
    named.name = pair->key->text;
    if (p2_node_is_empty(pair->value)) {
        return fail_empty(checker, pair->key, &named);
    }
    if (field->type != P2_TYPE_COLUMNS) {
        return p2_check_number(checker, pair->value, &named, path);
    }
    /* The cells keep a pointer to their field. */
    named.name = p2_arena_string(&checker->scene->arena, pair->key->text, pair->key->count);
    const p2_field *kept = p2_arena_copy(&checker->scene->arena, &named, 1, sizeof named);
    return named.name && kept ? p2_check_leaf(checker, pair->value, kept, path)
                              : p2_check_fail_memory(checker);
}

static p2_value check_bindings(p2_checker *checker, const p2_node *node, const p2_field *field,
                               uint64_t path) {
    if (node->kind != P2_NODE_MAPPING) {
        return p2_check_fail(
            checker, node->place, "'%s' needs a mapping from names%s, and this is %s", field->name,
            field->key == P2_KEY_REPEAT ? " to counts, as in {i: 10}" : "", p2_describe_node(node));
    }
    size_t first = checker->pairs.count;
    p2_check_push_named_pairs(checker, node);
    if (field->key == P2_KEY_REPEAT && checker->pairs.count - first > P2_MAX_NESTING) {
        checker->pairs.count = first;
        return p2_check_fail(checker, node->place, "loops nest deeper than the limit of %d levels",
                             P2_MAX_NESTING);
    }
    p2_value *items = NULL;
    p2_value bindings = p2_check_collection(checker, P2_VALUE_BINDINGS, node,
                                            2 * (checker->pairs.count - first), &items);
    bool after_cut = false;
    for (size_t i = first;
         items && i < checker->pairs.count && !p2_diagnostics_full(checker->diagnostics); i++) {
        p2_node_pair pair = checker->pairs.items[i];
        if (after_cut && p2_node_is_empty(pair.value)) {
            continue;
        }
        p2_value name = check_binding_name(checker, &pair, field);
        if (name.kind == P2_VALUE_INVALID) {
            checker->scene->traits.lost_names = true;
            continue;
        }
        if (field->key == P2_KEY_LABELS) {
            p2_check_label(checker, name.expression->root);
        }
        p2_value value = check_bound_value(checker, &pair, field,
                                           p2_hash_add(path, name.expression->root->hash));
        value.field = field;
        after_cut = p2_node_is_cut(pair.value);
        p2_check_append(&bindings, items, name);
        p2_check_append(&bindings, items, value);
    }
    checker->pairs.count = first;
    return p2_scene_index_bindings(checker->scene, &bindings) ? bindings
                                                              : p2_check_fail_memory(checker);
}

/* A boolean in place of a mapping or a list. */
static p2_value check_switch(p2_checker *checker, const p2_node *node, const p2_field *field,
                             uint64_t path) {
    if (field->traits & P2_MAY_BE_ON) {
        return p2_check_number(checker, node, field, path);
    }
    const p2_word *word = p2_find_boolean(node->text);
    if (word && word->value == 0) {
        return (p2_value){.kind = P2_VALUE_NUMBER, .place = node->place};
    }
    return p2_check_fail(checker, node->place, "'%s' needs %s, or false", field->name,
                         field->section ? "a mapping of its keys" : "[low, high]");
}

/* A default draws as if the entry had given it, and a scene in place as if it were a file. */
static bool restarts_path(const p2_field *field) {
    return (field->traits & P2_MAY_BE_EMPTY) || field->key == P2_KEY_SCENE;
}

static p2_value check_by_type(p2_checker *checker, const p2_node *node, const p2_field *field,
                              uint64_t path) {
    if ((field->traits & P2_MAY_BE_OFF) && node->kind == P2_NODE_SCALAR) {
        return check_switch(checker, node, field, path);
    }
    if (field->type == P2_TYPE_MAPPING && field->words && node->kind == P2_NODE_SCALAR) {
        p2_field choice = *field; /* a word stands for a whole mapping */
        choice.type = P2_TYPE_CHOICE;
        return p2_check_leaf(checker, node, &choice, path);
    }
    switch (field->type) {
    case P2_TYPE_MAPPING:
        return check_mapping(checker, node, field->section, restarts_path(field) ? 0 : path);
    case P2_TYPE_ENTRIES:
    case P2_TYPE_POINTS:
        return check_list(checker, node, field, path);
    case P2_TYPE_BINDINGS:
    case P2_TYPE_NAMED:
        return check_bindings(checker, node, field, path);
    case P2_TYPE_ANY:
        return p2_check_user_data(checker, node);
    default:
        return p2_check_leaf(checker, node, field, path);
    }
}

static p2_value check_field(p2_checker *checker, const p2_node_pair *pair, const p2_field *field,
                            uint64_t path) {
    const p2_node *node = pair->value;
    if (p2_node_is_empty(node)) {
        return fail_empty(checker, pair->key, field);
    }
    path = p2_hash_add(path, p2_name_hash(field->name));
    if (!node->anchored && pair->mapping == 0) {
        return check_by_type(checker, node, field, path);
    }
    p2_value value;
    uint64_t role = p2_hash_add(p2_address_key(field), path);
    if (!p2_check_recall(checker, node, role, &value)) {
        value = check_by_type(checker, node, field, path);
        p2_check_remember(checker, node, role, value);
    }
    return value;
}

p2_value p2_check_scene(p2_scene *scene, const p2_node *root, p2_diagnostics *diagnostics) {
    static const p2_node no_keys = {.kind = P2_NODE_MAPPING};
    p2_checker checker = {.scene = scene, .diagnostics = diagnostics};
    checker.user_data_room = P2_MAX_ALIASED_BYTES * scene->limit_scale +
                             2 * (double)p2_scene_source(scene, root->place.file).size;
    p2_value value =
        check_mapping(&checker, p2_node_is_empty(root) ? &no_keys : root, &p2_scene_section, 0);
    scene->traits.has_aliases |= checker.results.count > 0;
    p2_array_free(&checker.pairs);
    p2_array_free(&checker.results);
    p2_hash_map_free(&checker.seen);
    return value;
}
