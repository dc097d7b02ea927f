/* Rules about a mapping as a whole, and what to say about a key that it does not have. */
#include "scene/checker.h"
#include "scene/name_outline.h"
#include "scene/word_matching.h"

/* Of the keys, at most one may be given, and with `one_needed` exactly one. */
typedef struct alternatives {
    const char *title; /* of the section */
    bool one_needed;
    p2_key keys[12];
} alternatives;

static const alternatives all_alternatives[] = {
    {"include", true, {P2_KEY_PREFAB, P2_KEY_FILE, P2_KEY_SCENE}},
    {"transform", true, {P2_KEY_TRANSLATE, P2_KEY_ROTATE, P2_KEY_SCALE, P2_KEY_MATRIX}},
    {"transform", false, {P2_KEY_TRANSLATE, P2_KEY_MATRIX, P2_KEY_ABOUT}},
    {"expectation", false, {P2_KEY_AT, P2_KEY_FROM}},
    {"expectation", false, {P2_KEY_AT, P2_KEY_UNTIL}},
    {"probe", true, {P2_KEY_VALUE, P2_KEY_RAY, P2_KEY_OVERLAP}},
    {"probe", false, {P2_KEY_VALUE, P2_KEY_MASK}},
    {"probe", false, {P2_KEY_VALUE, P2_KEY_BODY}},
    {"probe", false, {P2_KEY_VALUE, P2_KEY_GROUP}},
    {"apply_force", true, {P2_KEY_BODY, P2_KEY_GROUP}},
    {"apply_force", false, {P2_KEY_GROUP, P2_KEY_LOCAL_POINT}},
    {"apply_impulse", true, {P2_KEY_BODY, P2_KEY_GROUP}},
    {"apply_impulse", false, {P2_KEY_GROUP, P2_KEY_LOCAL_POINT}},
    {"destroy", true, {P2_KEY_BODY, P2_KEY_FIXTURE, P2_KEY_JOINT, P2_KEY_GROUP}},
    {"action",
     true,
     {P2_KEY_APPLY_FORCE, P2_KEY_APPLY_IMPULSE, P2_KEY_EXPLODE, P2_KEY_SET_WORLD, P2_KEY_SET_BODY,
      P2_KEY_SET_FIXTURE, P2_KEY_RESET_MASS, P2_KEY_SET_JOINT, P2_KEY_SPAWN, P2_KEY_DESTROY,
      P2_KEY_STOP}},
};

/* If the section needs one of some keys, adds the lead and lists them. */
static void add_needed_keys(p2_text *text, const char *lead, const p2_section *section) {
    for (size_t i = 0; i < P2_COUNT_OF(all_alternatives); i++) {
        const alternatives *rule = &all_alternatives[i];
        if (!rule->one_needed || !section->title || strcmp(rule->title, section->title) != 0) {
            continue;
        }
        for (const p2_key *key = rule->keys; *key; key++) {
            const char *separator = key[1] ? ", " : " or ";
            p2_text_format(text, "%s'%s'", key == rule->keys ? lead : separator,
                           p2_field_with_key(section, *key)->name);
        }
    }
}

/* Other engines' words for our keys. */
static const p2_field *translate(const p2_section *section, const char *word) {
    static const char *const pairs[][2] = {{"type", "shape"},
                                           {"shapes", "fixtures"},
                                           {"shape", "fixtures"},
                                           {"points", "vertices"},
                                           {"width", "size"},
                                           {"height", "size"},
                                           {"position", "center"},
                                           {"offset", "center"},
                                           {"x", "position"},
                                           {"y", "position"},
                                           {"rotation", "angle"},
                                           {"mass", "mass_data"},
                                           {"omega", "angular_velocity"},
                                           {"elasticity", "restitution"},
                                           {"bounce", "restitution"},
                                           {"is_sensor", "sensor"},
                                           {"is_bullet", "bullet"},
                                           {"category_bits", "category"},
                                           {"mask_bits", "mask"},
                                           {"group_index", "group"},
                                           {"frequency", "hertz"},
                                           {"frequency_hz", "hertz"},
                                           {"damping", "damping_ratio"},
                                           {"time_step", "dt"},
                                           {"steps", "frames"},
                                           {"iterations", "velocity_iterations"},
                                           {"lower_angle", "limit"},
                                           {"upper_angle", "limit"},
                                           {"enable_limit", "limit"},
                                           {"motor_speed", "motor"},
                                           {"enable_motor", "motor"},
                                           {"max_motor_torque", "motor"},
                                           {"actions", "do"},
                                           {"parameters", "params"},
                                           {"body", "body_b"},
                                           {"body", "bodies"}};
    for (size_t i = 0; i < P2_COUNT_OF(pairs); i++) {
        const p2_field *field =
            p2_same_word(pairs[i][0], word) ? p2_find_field(section, pairs[i][1]) : NULL;
        if (field) {
            return field;
        }
    }
    return NULL;
}

/* The key of this section under which the word would be known. */
static const p2_field *find_home(const p2_section *section, const char *word) {
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = p2_next_field(section, &cursor)) != NULL;) {
        if (field->section && field->key != P2_KEY_SCENE && field->key != P2_KEY_PREFABS &&
            p2_find_field(field->section, word)) {
            return field;
        }
    }
    return NULL;
}

static bool explain_yaml_trap(p2_checker *checker, const p2_section *section, const p2_pair *pair,
                              const p2_field **meant) {
    const char *word = pair->key->text;
    const char *colon = strchr(word, ':');
    const char *advice = NULL;
    if (colon) {
        p2_text start = {0};
        p2_text_add_span(&start, word, (size_t)(colon - word));
        *meant = p2_find_field(section, p2_text_string(&start));
        p2_text_free(&start);
        advice = "put a space after the colon";
    } else if (strstr(word, "\xC2\xA0")) {
        advice = "it has a no-break space, which YAML does not take for a space";
    } else if (pair->key->flow && p2_node_is_empty(pair->value) && !pair->key->quoted) {
        advice = p2_is_digit(word[0]) ? "write a decimal point, not a decimal comma"
                                      : "inside {...}, put a value that has a comma in quotes";
    }
    if (advice) {
        p2_check_fail(checker, pair->key->place, "unknown key '%s' in %s; %s", word, section->noun,
                      advice);
    }
    return advice != NULL;
}

void p2_check_unknown_key(p2_checker *checker, const p2_section *section, const p2_pair *pair,
                          const p2_field **meant) {
    /* Whatever it held is lost, unless it is a plain value. */
    checker->scene->traits.lost_names |= pair->value->kind != P2_NODE_SCALAR &&
                                         pair->value->count > 0 &&
                                         pair->value->items[0]->kind == P2_NODE_MAPPING;
    if (explain_yaml_trap(checker, section, pair, meant)) {
        return;
    }
    const char *word = pair->key->text;
    if (section == &p2_action_section && p2_same_word(word, "set")) {
        p2_check_fail(checker, pair->key->place,
                      "unknown key '%s' in an action; there are 'set_world', 'set_body', "
                      "'set_fixture' and 'set_joint', and a counter is a probe that reads itself, "
                      "as in {name: n, value: n + 1}",
                      word);
        return;
    }
    p2_suggestion suggestion = {.word = word};
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = p2_next_field(section, &cursor)) != NULL;) {
        if (p2_suggestion_offer(&suggestion, field->name) ||
            (field->alias && p2_suggestion_offer(&suggestion, field->alias))) {
            *meant = field;
        }
    }
    const p2_field *translation = translate(section, word);
    const p2_field *home = find_home(section, word);
    if (translation && (!home || home == translation || !suggestion.best)) {
        *meant = translation;
        suggestion.best = translation->name;
    }
    if (home && (!suggestion.best || suggestion.distance > 1 || home == translation)) {
        *meant = NULL;
        p2_check_fail(checker, pair->key->place, "unknown key '%s' in %s; it belongs under '%s'",
                      word, section->noun, home->name);
        return;
    }
    checker->scene->traits.lost_names |= *meant && (*meant)->type == P2_TYPE_BINDINGS;
    p2_text needed = {0};
    add_needed_keys(&needed, "; it needs ", section);
    p2_check_fail(checker, pair->key->place, "unknown key '%s' in %s%s", word, section->noun,
                  suggestion.best ? p2_suggestion_phrase(&suggestion) : p2_text_string(&needed));
    p2_text_free(&needed);
}

static bool has_field(const p2_value *mapping, const p2_field *field) {
    for (size_t i = 0; i < mapping->count; i++) {
        if (mapping->items[i].field == field) {
            return true;
        }
    }
    return false;
}

static void check_required(p2_checker *checker, const p2_section *section, p2_value *mapping) {
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = p2_next_field(section, &cursor)) != NULL;) {
        if ((field->traits & P2_REQUIRED) && !has_field(mapping, field)) {
            p2_check_fail(checker, mapping->place, "%s needs '%s'", section->noun, field->name);
            mapping->kind = P2_VALUE_INVALID;
        }
    }
}

static void fail_none_given(p2_checker *checker, const p2_section *section, p2_value *mapping) {
    p2_text names = {0};
    add_needed_keys(&names, "", section);
    *mapping = p2_check_fail(checker, mapping->place, "%s needs %s", section->noun,
                             p2_text_string(&names));
    p2_text_free(&names);
}

static void check_alternatives(p2_checker *checker, const p2_section *section,
                               const alternatives *rule, bool has_unknown_key, p2_value *mapping) {
    const p2_value *chosen = NULL;
    for (const p2_key *key = rule->keys; *key; key++) {
        const p2_value *value = p2_value_get(mapping, *key);
        if (value && chosen) {
            p2_check_fail(checker, value->key_place, "'%s' cannot be given with '%s' in %s%s",
                          value->field->name, chosen->field->name, section->noun,
                          rule->one_needed && p2_field_with_key(section, P2_KEY_IF)
                              ? "; make each an entry of its own"
                              : "");
        }
        chosen = chosen ? chosen : value;
    }
    if (!chosen && rule->one_needed && has_unknown_key) {
        *mapping = (p2_value){.place = mapping->place}; /* one slip, already reported */
    } else if (!chosen && rule->one_needed) {
        fail_none_given(checker, section, mapping);
    }
}

static void check_pair_triggers(p2_checker *checker, const p2_value *event) {
    const p2_value *separate = p2_value_get(event, P2_KEY_SEPARATE);
    if (separate && p2_value_get(event, P2_KEY_TOUCH)) {
        p2_check_fail(checker, separate->key_place,
                      "'separate' cannot be given with 'touch', as no pair begins and ends a "
                      "contact in one step, even in a bounce; write an event for each");
    }
}

static bool mentions(const p2_value *value, uint64_t name_hash) {
    if (value->kind == P2_VALUE_EXPRESSION || value->kind == P2_VALUE_TEMPLATE) {
        return p2_term_mentions(value->expression->root, name_hash);
    }
    for (size_t i = 0; value->kind >= P2_VALUE_LIST && i < value->count; i++) {
        if (mentions(&value->items[i], name_hash)) {
            return true;
        }
    }
    return false;
}

/* Sets a mark on the names that a value reads, and on those that they read in turn. */
static void mark_needs(const p2_value *value, p2_value *lets, size_t count, uint16_t mark) {
    for (size_t i = 0; i < count; i += 2) {
        if (!(lets[i].marks & mark) && mentions(value, lets[i].expression->root->hash)) {
            lets[i].marks |= mark;
            mark_needs(&lets[i + 1], lets, count, mark);
        }
    }
}

/* Whether a key is evaluated when the scene is read, though its entry is evaluated as it runs. */
static bool is_early(p2_key key) {
    return key == P2_KEY_IF || key == P2_KEY_NAME || key == P2_KEY_AT || key == P2_KEY_FROM ||
           key == P2_KEY_UNTIL || key == P2_KEY_EVERY || key == P2_KEY_EACH ||
           key == P2_KEY_TOUCH || key == P2_KEY_SEPARATE || key == P2_KEY_ONCE ||
           key == P2_KEY_INITIAL || key == P2_KEY_DRAW_KEY;
}

/* A name of an event's `let` gets its value at each firing, unless an early key needs it. */
static void mark_late_lets(p2_checker *checker, const p2_value *mapping, p2_value *let) {
    if (p2_binding_count(let) > P2_MAX_LATE_LETS) {
        *let = p2_check_fail(checker, let->key_place,
                             "this 'let' has more names than the limit of %d", P2_MAX_LATE_LETS);
        return;
    }
    p2_value *lets = p2_arena_copy(&checker->scene->arena, let->items, let->count, sizeof *lets);
    let->items = lets;
    if (!lets || !p2_scene_index_bindings(checker->scene, let)) {
        *let = p2_check_fail_memory(checker);
        return;
    }
    for (size_t i = 0; i < mapping->count; i++) {
        p2_key key = mapping->items[i].key;
        if (is_early(key) || key == P2_KEY_WHEN) {
            mark_needs(&mapping->items[i], lets, let->count,
                       key == P2_KEY_WHEN ? P2_FEEDS_WHEN : P2_IS_LATE);
        }
    }
    for (size_t i = 0; i < let->count; i += 2) {
        lets[i].marks ^= P2_IS_LATE; /* it was set on the early ones */
    }
}

static void note_traits(p2_scene_traits *traits, const p2_value *value) {
    switch (value->key) {
    case P2_KEY_SPAWN:
        traits->spawns = true;
        traits->spawns_parts |= p2_value_get(value, P2_KEY_INCLUDE) != NULL;
        traits->adds_fixtures |= p2_value_get(value, P2_KEY_FIXTURES) != NULL;
        break;
    case P2_KEY_SET_BODY:
        traits->changes_bodies = true;
        break;
    case P2_KEY_SET_FIXTURE:
        traits->adds_fixtures |=
            p2_value_get(value, P2_KEY_BODY) || p2_value_get(value, P2_KEY_NAME);
        traits->reshape_count += p2_action_reshapes(value);
        break;
    case P2_KEY_STOP:
        traits->stops = true;
        break;
    case P2_KEY_TOUCH:
    case P2_KEY_SEPARATE:
        traits->has_contact_triggers = true;
        break;
    default:
        break;
    }
}

void p2_check_rules(p2_checker *checker, const p2_section *section, bool has_unknown_key,
                    p2_value *mapping, p2_value *items) {
    bool runs = section == &p2_event_section || section == &p2_probe_section ||
                section == &p2_expect_section;
    for (size_t i = 0; i < mapping->count; i++) {
        note_traits(&checker->scene->traits, &items[i]);
        if (runs && items[i].key == P2_KEY_LET && items[i].kind == P2_VALUE_BINDINGS) {
            mark_late_lets(checker, mapping, &items[i]);
        }
        if (items[i].key == P2_KEY_NAME && items[i].kind == P2_VALUE_TEMPLATE &&
            p2_field_with_key(section, P2_KEY_SHAPE) &&
            !p2_memo_set(&checker->scene->fixture_outlines,
                         p2_term_outline_hash(items[i].expression->root), 0)) {
            p2_check_fail_memory(checker);
        }
        if (items[i].key == P2_KEY_VERSION &&
            !(items[i].kind == P2_VALUE_NUMBER && items[i].number == 1)) {
            p2_check_fail(checker, items[i].place,
                          "this release reads version 1 of the scene format only");
        }
    }
    if (section == &p2_body_section || section == &p2_fixture_section ||
        section == &p2_joint_section) {
        return; /* defaults may give their keys, so the rest is checked when they are read */
    }
    if (section == &p2_event_section) {
        check_pair_triggers(checker, mapping);
    }
    check_required(checker, section, mapping);
    for (size_t i = 0; i < P2_COUNT_OF(all_alternatives) && mapping->kind == P2_VALUE_MAPPING;
         i++) {
        if (strcmp(all_alternatives[i].title, section->title) == 0) {
            check_alternatives(checker, section, &all_alternatives[i], has_unknown_key, mapping);
        }
    }
}
