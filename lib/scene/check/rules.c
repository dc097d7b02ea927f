/* Rules about a mapping as a whole, and what it tells about the scene. */
#include "scene/check/checker.h"
#include "scene/name_outline.h"

/* Pairs of keys that exclude each other in the section of that title. */
static const struct {
    const char *title;
    p2_key first, second;
} exclusions[] = {{"transform", P2_KEY_TRANSLATE, P2_KEY_ABOUT},
                  {"transform", P2_KEY_MATRIX, P2_KEY_ABOUT},
                  {"expectation", P2_KEY_AT, P2_KEY_FROM},
                  {"expectation", P2_KEY_AT, P2_KEY_UNTIL},
                  {"probe", P2_KEY_VALUE, P2_KEY_MASK},
                  {"probe", P2_KEY_VALUE, P2_KEY_BODY},
                  {"probe", P2_KEY_VALUE, P2_KEY_GROUP},
                  {"probe", P2_KEY_EACH, P2_KEY_MASK},
                  {"probe", P2_KEY_EACH, P2_KEY_BODY},
                  {"probe", P2_KEY_EACH, P2_KEY_GROUP},
                  {"field", P2_KEY_EACH, P2_KEY_PULL},
                  {"field", P2_KEY_EACH, P2_KEY_WITHIN},
                  {"field", P2_KEY_BETWEEN, P2_KEY_LINEAR},
                  {"field", P2_KEY_BETWEEN, P2_KEY_ANGULAR},
                  {"field", P2_KEY_BETWEEN, P2_KEY_ACCELERATION},
                  {"apply_force", P2_KEY_GROUP, P2_KEY_LOCAL_POINT},
                  {"apply_impulse", P2_KEY_GROUP, P2_KEY_LOCAL_POINT}};

static const p2_field *next_with(const p2_section *section, p2_field_cursor *cursor,
                                 uint32_t trait) {
    const p2_field *field = p2_next_field(section, cursor);
    while (field && !(field->traits & trait)) {
        field = p2_next_field(section, cursor);
    }
    return field;
}

void p2_add_needed_keys(p2_text *text, const char *lead, const p2_section *section) {
    p2_field_cursor cursor = {0};
    const p2_field *first = next_with(section, &cursor, P2_ONE_OF);
    for (const p2_field *field = first, *next = NULL; field; field = next) {
        next = next_with(section, &cursor, P2_ONE_OF);
        const char *separator = next ? ", " : " or ";
        p2_text_format(text, "%s'%s'", field == first ? lead : separator, field->name);
    }
}

static const p2_value *value_for(const p2_value *mapping, const p2_field *field) {
    for (size_t i = 0; i < mapping->count; i++) {
        if (mapping->items[i].field == field) {
            return &mapping->items[i];
        }
    }
    return NULL;
}

static void check_required(p2_checker *checker, const p2_section *section, p2_value *mapping) {
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL;
         (field = next_with(section, &cursor, P2_REQUIRED)) != NULL;) {
        if (!value_for(mapping, field)) {
            p2_check_fail(checker, mapping->place, "%s needs '%s'", section->noun, field->name);
            mapping->kind = P2_VALUE_INVALID;
        }
    }
}

static void fail_both(p2_checker *checker, const p2_section *section, const p2_value *first,
                      const p2_value *second, const char *advice) {
    if (first && second) {
        p2_check_fail(checker, second->key_place, "'%s' cannot be given with '%s' in %s%s",
                      second->field->name, first->field->name, section->noun, advice);
    }
}

static void check_one_of(p2_checker *checker, const p2_section *section, bool has_unknown_key,
                         p2_value *mapping) {
    const p2_value *chosen = NULL;
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = next_with(section, &cursor, P2_ONE_OF)) != NULL;) {
        const p2_value *value = value_for(mapping, field);
        if (chosen && value) {
            fail_both(checker, section, chosen, value,
                      p2_field_with_key(section, P2_KEY_IF) ? "; make each an entry of its own"
                                                            : "");
        }
        chosen = chosen ? chosen : value;
    }
    p2_text names = {0};
    if (!chosen) {
        p2_add_needed_keys(&names, "", section);
    }
    if (names.length > 0) {
        /* An unknown key is most likely the missing one, misspelt, and has been reported. */
        *mapping = has_unknown_key ? (p2_value){.place = mapping->place}
                                   : p2_check_fail(checker, mapping->place, "%s needs %s",
                                                   section->noun, names.data);
    }
    p2_text_free(&names);
}

static void check_pair_triggers(p2_checker *checker, const p2_value *event) {
    const p2_value *separate = p2_value_get(event, P2_KEY_SEPARATE);
    if (separate && p2_value_get(event, P2_KEY_TOUCH)) {
        p2_check_fail(checker, separate->key_place,
                      "'separate' cannot be given with 'touch', as no pair begins and ends a "
                      "contact in one step, even in a bounce; write an event for each");
    }
}

static void check_reduction(p2_checker *checker, const p2_value *probe) {
    const p2_value *each = p2_value_get(probe, P2_KEY_EACH);
    const p2_value *reduction = p2_reduction_of(probe);
    if (each && !reduction) {
        p2_check_fail(checker, each->key_place,
                      "'each' in a probe needs 'sum', 'mean', 'min' or 'max'");
    } else if (reduction && !each) {
        p2_check_fail(checker, reduction->key_place,
                      "'%s' in a probe needs 'each', a pattern of bodies", reduction->field->name);
    }
}

static void note_traits(p2_scene_traits *traits, const p2_value *value) {
    switch (value->key) {
    case P2_KEY_SPAWN:
        traits->spawns = true;
        traits->spawns_inclusions |= p2_value_get(value, P2_KEY_INCLUDE) != NULL;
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
                section == &p2_force_field_section || p2_value_get(mapping, P2_KEY_THAT);
    for (size_t i = 0; i < mapping->count; i++) {
        note_traits(&checker->scene->traits, &items[i]);
        if (runs && items[i].key == P2_KEY_LET && items[i].kind == P2_VALUE_BINDINGS) {
            p2_mark_late_lets(checker, mapping, &items[i]);
        }
        if (items[i].key == P2_KEY_NAME && items[i].kind == P2_VALUE_TEMPLATE &&
            p2_field_with_key(section, P2_KEY_SHAPE) &&
            !p2_hash_map_set(&checker->scene->fixture_outlines,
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
    if (section == &p2_probe_section && !has_unknown_key) {
        check_reduction(checker, mapping);
    }
    check_required(checker, section, mapping);
    if (mapping->kind == P2_VALUE_MAPPING) {
        check_one_of(checker, section, has_unknown_key, mapping);
    }
    for (size_t i = 0; i < P2_COUNT_OF(exclusions); i++) {
        if (strcmp(exclusions[i].title, section->title) == 0) {
            fail_both(checker, section, p2_value_get(mapping, exclusions[i].first),
                      p2_value_get(mapping, exclusions[i].second), "");
        }
    }
}
