/* Numbers, words, names, colours and short lists of them. */
#include "base/hash.h"
#include "base/number_text.h"
#include "model/joint.h"
#include "scene/check/checker.h"
#include "scene/color.h"
#include "scene/name_outline.h"
#include "scene/word_matching.h"

static p2_value make_number(const p2_node *node, double number) {
    return (p2_value){.kind = P2_VALUE_NUMBER, .place = node->place, .number = number};
}

static p2_value make_word(const p2_node *node, uint64_t bits) {
    return (p2_value){.kind = P2_VALUE_WORD, .place = node->place, .bits = bits};
}

static p2_value fail_kind(p2_checker *checker, const p2_node *node, const p2_field *field,
                          const char *wanted) {
    bool is_hole =
        node->kind == P2_NODE_MAPPING && node->count == 1 && p2_node_is_empty(node->items[1]);
    return p2_check_fail(checker, node->place, "'%s' needs %s, and this is %s%s", field->name,
                         wanted, p2_describe_node(node),
                         is_hole ? "; put text that starts with { in quotes" : "");
}

static bool note_names_with_holes(p2_scene *scene, const p2_term *term) {
    for (const p2_term *operand = term->operands; operand; operand = operand->next) {
        if (!note_names_with_holes(scene, operand)) {
            return false;
        }
    }
    return term->kind != P2_TERM_NAME || !term->operands ||
           p2_hash_map_set(&scene->read_outlines, p2_term_outline_hash(term), 0);
}

/* An anchored scalar is compiled once, however many aliases there are. */
static p2_value compile(p2_checker *checker, const p2_node *node, const p2_field *field,
                        bool is_template, uint64_t path) {
    p2_expression *expression = p2_arena_new(&checker->scene->arena, p2_expression, 1);
    if (!expression) {
        return p2_check_fail_memory(checker);
    }
    p2_value value = {.kind = is_template ? P2_VALUE_TEMPLATE : P2_VALUE_EXPRESSION,
                      .place = node->place};
    p2_expression_source source = {node->text, node->place, node->quoted,
                                   node->flow && !node->quoted,
                                   field->type == P2_TYPE_TIME || field->type == P2_TYPE_SECONDS};
    p2_expression_error error;
    if (node->anchored && p2_check_recall(checker, node, field->type, &value)) {
        *expression = *value.expression;
    } else if (!(is_template ? p2_template_compile : p2_expression_compile)(
                   &source, &checker->scene->arena, expression, &error)) {
        return error.out_of_memory ? p2_check_fail_memory(checker)
                                   : p2_check_fail(checker, error.place, "%s", error.cause.message);
    } else if (strchr(node->text, '{') &&
               !note_names_with_holes(checker->scene, expression->root)) {
        return p2_check_fail_memory(checker);
    } else if (node->anchored) {
        value.expression = expression;
        p2_check_remember(checker, node, field->type, value);
    }
    expression->path = path;
    value.expression = expression;
    value.marks = expression->has_draws ? P2_HAS_DRAWS : 0;
    checker->scene->traits.draws |= expression->has_draws;
    checker->scene->traits.reads |= expression->reads;
    return value;
}

static bool is_plain_decimal(const p2_node *node, double *number) {
    const char *digits = node->text + (node->text[0] == '-' || node->text[0] == '+');
    return node->count > 0 && !(digits[0] == '0' && p2_is_digit(digits[1])) &&
           p2_scan_double(node->text, number) == node->count && !isinf(*number);
}

static bool is_exact_literal(const char *text, uint64_t *bits) {
    if (text[0] != '0' || (text[1] != 'x' && text[1] != 'X')) {
        return p2_is_digit(text[0]) && text[0] != '0' && p2_parse_unsigned(text, bits);
    }
    size_t length = p2_scan_hex(text + 2, bits);
    return length > 0 && text[2 + length] == '\0';
}

static bool takes_booleans(const p2_field *field) {
    return field->type == P2_TYPE_BOOLEAN || field->type == P2_TYPE_CONDITION ||
           field->type == P2_TYPE_BINDINGS || field->type == P2_TYPE_MAPPING ||
           field->type == P2_TYPE_COLUMNS || field->key == P2_KEY_VALUE ||
           field->key == P2_KEY_INITIAL || p2_is_reduction(field->key);
}

static bool may_be_angle(const p2_field *field) {
    return (field->traits & P2_IS_ANGLE) || field->key == P2_KEY_ANGLE ||
           field->key == P2_KEY_LIMIT || field->key == P2_KEY_PARAMS;
}

p2_value p2_check_number(p2_checker *checker, const p2_node *node, const p2_field *field,
                         uint64_t path) {
    if (node->kind != P2_NODE_SCALAR || node->count == 0) {
        return fail_kind(checker, node, field,
                         field->type == P2_TYPE_BOOLEAN ? "true, false or an expression"
                                                        : "a number");
    }
    uint64_t bits = 0;
    if (field->type == P2_TYPE_BITS && is_exact_literal(node->text, &bits)) {
        return make_word(node, bits);
    }
    double number = 0;
    if (field->type != P2_TYPE_CONDITION && is_plain_decimal(node, &number)) {
        p2_value literal = make_number(node, number);
        literal.marks =
            may_be_angle(field) && p2_looks_like_degrees(node->text) ? P2_MAY_BE_DEGREES : 0;
        return literal;
    }
    const p2_word *word = p2_find_word(field->words, node->text);
    if (word) {
        return make_word(node, (uint64_t)word->value);
    }
    word = p2_find_boolean(node->text);
    if (word && !takes_booleans(field)) {
        return p2_check_fail(checker, node->place, "'%s' needs a number, and '%s' is a boolean",
                             field->name, node->text);
    }
    if (p2_node_is_null(node)) {
        return p2_check_fail(checker, node->place,
                             "'%s' has no value; leave the key out to get its default",
                             field->name);
    }
    if (p2_same_letters(node->text, ".nan") || p2_same_letters(node->text, "nan")) {
        return p2_check_fail(checker, node->place, "'%s' must be a finite number", field->name);
    }
    if (word) {
        return make_number(node, (double)word->value);
    }
    p2_value value = compile(checker, node, field, false, path);
    if (value.kind == P2_VALUE_EXPRESSION && may_be_angle(field) &&
        p2_bare_name(value.expression)) {
        value.marks |= P2_MAY_BE_DEGREES;
    }
    return value;
}

static p2_value check_name(p2_checker *checker, const p2_node *node, const p2_field *field,
                           uint64_t path) {
    if (node->kind != P2_NODE_SCALAR) {
        return fail_kind(checker, node, field, "a name");
    }
    if (node->count == 0) {
        return p2_check_fail(checker, node->place, "a name cannot be empty");
    }
    return compile(checker, node, field, true, path);
}

/* A comma in [...] ends an item, whether it was meant to or not. */
static p2_value fail_count(p2_checker *checker, const p2_node *list, const p2_field *field,
                           const char *wanted, bool too_many) {
    const char *advice = "";
    for (size_t i = 1; i < list->count; i++) {
        const p2_node *left = list->items[i - 1];
        const p2_node *right = list->items[i];
        if (p2_node_is_cut(left) &&
            p2_check_number(checker, left, field, 0).kind == P2_VALUE_INVALID) {
            return (p2_value){.place = left->place};
        }
        if (too_many && list->flow && left->kind == P2_NODE_SCALAR &&
            right->kind == P2_NODE_SCALAR && p2_is_digit(right->text[0]) &&
            left->place.column + left->place.length + 1 == right->place.column) {
            advice = "; write a decimal point, not a decimal comma";
        }
    }
    return p2_check_fail(checker, list->place, "'%s' needs %s, and this list has %u item%s%s",
                         field->name, wanted, list->count, list->count == 1 ? "" : "s", advice);
}

typedef p2_value item_checker(p2_checker *checker, const p2_node *node, const p2_field *field,
                              uint64_t path);

typedef struct tuple_form {
    size_t least, most;
    item_checker *check_item;
    const char *wanted;
} tuple_form;

static p2_value check_tuple(p2_checker *checker, const p2_node *node, const p2_field *field,
                            uint64_t path, tuple_form form) {
    if (node->kind != P2_NODE_LIST) {
        return fail_kind(checker, node, field, form.wanted);
    }
    if (node->count < form.least || node->count > form.most) {
        return fail_count(checker, node, field, form.wanted, node->count > form.most);
    }
    p2_value *items = NULL;
    p2_value tuple = p2_check_collection(checker, P2_VALUE_LIST, node, node->count, &items);
    for (size_t i = 0; items && i < node->count; i++) {
        p2_value item = form.check_item(checker, node->items[i], field, p2_hash_add(path, i));
        item.field = field;
        p2_check_append(&tuple, items, item);
        if (item.kind == P2_VALUE_INVALID && p2_node_is_cut(node->items[i])) {
            return item;
        }
    }
    return tuple;
}

static p2_value check_xy_mapping(p2_checker *checker, const p2_node *node, const p2_field *field,
                                 uint64_t path) {
    static const p2_field axes[] = {{.name = "x"}, {.name = "y"}, {0}};
    static const p2_section section = {.noun = "a vector", .tables = {axes}};
    const p2_node *coordinates[2] = {NULL, NULL};
    size_t mappings[2] = {0, 0};
    bool valid = true;
    size_t first = checker->pairs.count;
    p2_check_push_pairs(checker, node);
    for (size_t i = first; i < checker->pairs.count && valid; i++) {
        p2_node_pair pair = checker->pairs.items[i];
        const p2_field *axis = p2_find_field(&section, pair.key->text);
        if (!axis) {
            p2_check_unknown_key(checker, &section, first, &pair, &axis);
            valid = false;
        } else if (p2_node_is_cut(pair.value)) {
            valid = p2_check_number(checker, pair.value, field, 0).kind != P2_VALUE_INVALID;
        } else if (!coordinates[axis - axes]) {
            coordinates[axis - axes] = pair.value;
            mappings[axis - axes] = pair.mapping;
        } else if (mappings[axis - axes] == pair.mapping) {
            p2_check_fail(checker, pair.key->place, "duplicate key '%s'", axis->name);
        }
    }
    checker->pairs.count = first;
    if (!valid) {
        return (p2_value){.place = node->place};
    }
    if (!coordinates[0] || !coordinates[1]) {
        return p2_check_fail(checker, node->place, "'%s' needs both x and y", field->name);
    }
    p2_node list = {.kind = P2_NODE_LIST, .count = 2, .place = node->place, .items = coordinates};
    return p2_check_vector(checker, &list, field, path);
}

p2_value p2_check_vector(p2_checker *checker, const p2_node *node, const p2_field *field,
                         uint64_t path) {
    return node->kind == P2_NODE_MAPPING
               ? check_xy_mapping(checker, node, field, path)
               : check_tuple(checker, node, field, path,
                             (tuple_form){2, 2, p2_check_number, "a vector, [x, y]"});
}

static p2_value check_matrix_row(p2_checker *checker, const p2_node *node, const p2_field *field,
                                 uint64_t path) {
    return check_tuple(checker, node, field, path,
                       (tuple_form){3, 3, p2_check_number, "rows of three numbers"});
}

/* Everyday words, and other engines', for our joints. */
static const char *translate_joint_type(const char *word) {
    static const p2_word OTHER_WORDS[] = {
        {"hinge", P2_JOINT_REVOLUTE},  {"pivot", P2_JOINT_REVOLUTE}, {"slider", P2_JOINT_PRISMATIC},
        {"spring", P2_JOINT_DISTANCE}, {"rod", P2_JOINT_DISTANCE},   {"fixed", P2_JOINT_WELD},
        {"pin_slot", P2_JOINT_WHEEL},  {"groove", P2_JOINT_WHEEL},   {0}};
    const p2_word *found = p2_find_word(OTHER_WORDS, word);
    return found ? p2_word_for(p2_joint_words, found->value) : NULL;
}

static p2_value fail_word(p2_checker *checker, const p2_node *node, const p2_field *field,
                          const p2_word *words) {
    p2_suggestion suggestion = {.word = node->text};
    p2_text known = {0};
    for (const p2_word *word = words; word->name; word++) {
        p2_suggestion_offer(&suggestion, word->name);
        p2_text_format(&known, "%s%s", word == words ? "; expected one of " : ", ", word->name);
    }
    const char *translation = words == p2_joint_words ? translate_joint_type(node->text) : NULL;
    suggestion.best = translation ? translation : suggestion.best;
    p2_text_add(&known, words == p2_color_words
                            ? ", \"#rgb\", \"#rrggbb\", \"#rrggbbaa\" or [r, g, b]"
                            : "");
    p2_value invalid = p2_check_fail(
        checker, node->place, "unknown value '%s' for '%s'%s", node->text, field->name,
        suggestion.best ? p2_suggestion_phrase(&suggestion) : p2_text_string(&known));
    p2_text_free(&known);
    return invalid;
}

static p2_value check_color(p2_checker *checker, const p2_node *node, const p2_field *field,
                            uint64_t path) {
    if (node->kind != P2_NODE_SCALAR) {
        return check_tuple(
            checker, node, field, path,
            (tuple_form){3, 4, p2_check_number, "a colour, such as red, \"#f00\" or [255, 0, 0]"});
    }
    uint32_t rgba = 0;
    return p2_parse_color(node->text, &rgba) ? make_word(node, rgba)
                                             : fail_word(checker, node, field, p2_color_words);
}

static p2_value check_choice(p2_checker *checker, const p2_node *node, const p2_field *field) {
    if (node->kind != P2_NODE_SCALAR) {
        return fail_kind(checker, node, field, "a word");
    }
    const p2_word *word = p2_find_word(field->words, node->text);
    return word ? make_word(node, (uint64_t)word->value)
                : fail_word(checker, node, field, field->words);
}

static p2_value check_choices(p2_checker *checker, const p2_node *node, const p2_field *field) {
    if (node->kind != P2_NODE_LIST) {
        return check_choice(checker, node, field);
    }
    p2_value all = make_word(node, 0);
    for (size_t i = 0; i < node->count; i++) {
        all.bits |= check_choice(checker, node->items[i], field).bits;
    }
    return all;
}

static p2_value check_text(p2_checker *checker, const p2_node *node, const p2_field *field) {
    if (node->kind != P2_NODE_SCALAR) {
        return fail_kind(checker, node, field, "text");
    }
    p2_value value = {.kind = P2_VALUE_TEXT,
                      .place = node->place,
                      .text = p2_arena_string(&checker->scene->arena, node->text, node->count)};
    bool kept =
        value.text && (field->type != P2_TYPE_PATH ||
                       p2_scene_add_include(checker->scene, node->text, node->place, &value.count));
    return kept ? value : p2_check_fail_memory(checker);
}

p2_value p2_check_leaf(p2_checker *checker, const p2_node *node, const p2_field *field,
                       uint64_t path) {
    const p2_node *only = node;
    p2_node list_of_one = {.kind = P2_NODE_LIST, .count = 1, .place = node->place, .items = &only};
    switch (field->type) {
    case P2_TYPE_VECTOR:
        return p2_check_vector(checker, node, field, path);
    case P2_TYPE_SCALE:
        return (node->kind == P2_NODE_SCALAR ? p2_check_number : p2_check_vector)(checker, node,
                                                                                  field, path);
    case P2_TYPE_INTERVAL:
        return check_tuple(checker, node, field, path,
                           (tuple_form){2, 2, p2_check_number, "[low, high]"});
    case P2_TYPE_POINT_PAIR:
        return check_tuple(checker, node, field, path,
                           (tuple_form){2, 2, p2_check_vector, "[[x0, y0], [x1, y1]]"});
    case P2_TYPE_MATRIX:
        return check_tuple(checker, node, field, path,
                           (tuple_form){2, 2, check_matrix_row, "[[a, b, tx], [c, d, ty]]"});
    case P2_TYPE_COLOR:
        return check_color(checker, node, field, path);
    case P2_TYPE_CHOICE:
        return check_choice(checker, node, field);
    case P2_TYPE_CHOICES:
        return check_choices(checker, node, field);
    case P2_TYPE_TEXT:
    case P2_TYPE_PATH:
        return check_text(checker, node, field);
    case P2_TYPE_NAME:
        return check_name(checker, node, field, path);
    case P2_TYPE_NAMES:
        return check_tuple(checker, node->kind == P2_NODE_SCALAR ? &list_of_one : node, field, path,
                           (tuple_form){0, SIZE_MAX, check_name, "a list of patterns"});
    case P2_TYPE_COLUMNS:
        return check_tuple(checker, node, field, path,
                           (tuple_form){1, SIZE_MAX, p2_check_number, "a list of numbers"});
    case P2_TYPE_NAME_PAIR:
        return check_tuple(checker, node, field, path,
                           (tuple_form){2, 2, check_name, "two names, [A, B]"});
    default:
        return p2_check_number(checker, node, field, path);
    }
}
