#include "scene/evaluation/entry.h"

void p2_entry_open_as(p2_entry *entry, const p2_value *mapping, int subtype) {
    entry->mapping = mapping;
    entry->subtype = subtype;
    entry->count = 0;
    for (size_t i = 0;
         mapping && mapping->kind == P2_VALUE_MAPPING && i < mapping->count && i < P2_MAX_FIELDS;
         i++) {
        entry->values[entry->count++] = &mapping->items[i];
    }
    entry->own_count = entry->count;
}

bool p2_is_drive(p2_key key) {
    return key == P2_KEY_LIMIT || key == P2_KEY_MOTOR || key == P2_KEY_SPRING;
}

/* Whether any of the first `count` values says the same as a default, or rules it out. */
static bool is_displaced(const p2_entry *entry, size_t count, const p2_value *fallback) {
    for (size_t i = 0; i < count; i++) {
        const p2_value *given = entry->values[i];
        bool rival_ways = (given->key == P2_KEY_RATIO && p2_is_drive(fallback->key)) ||
                          (fallback->key == P2_KEY_RATIO && p2_is_drive(given->key) &&
                           given->kind != P2_VALUE_NUMBER);
        if (given->field == fallback->field || rival_ways ||
            (given->key && fallback->key && p2_keys_clash(given->key, fallback->key))) {
            return true;
        }
    }
    return false;
}

/* A motor that is bounded only by a torque is not meant for a joint that slides, and conversely. */
static bool motor_suits(const p2_value *motor, int subtype) {
    bool is_bounded = false;
    for (size_t i = 0; motor->kind == P2_VALUE_MAPPING && i < motor->count; i++) {
        const p2_field *field = motor->items[i].field;
        if (field->needs != 0 && p2_field_applies(field, subtype)) {
            return true;
        }
        is_bounded |= field->needs != 0;
    }
    return !is_bounded;
}

static bool default_applies(const p2_value *fallback, int subtype) {
    return p2_field_applies(fallback->field, subtype) &&
           (fallback->key != P2_KEY_MOTOR || motor_suits(fallback, subtype));
}

static const p2_value *defaults_of(const p2_inclusion *inclusion, const p2_section *section) {
    const p2_value *defaults =
        p2_value_get(p2_value_get(inclusion->definition, P2_KEY_DEFAULTS), section->default_key);
    return section->default_key && defaults && defaults->kind == P2_VALUE_MAPPING ? defaults : NULL;
}

void p2_entry_open(const p2_evaluator *self, p2_entry *entry, const p2_value *mapping,
                   const p2_section *section) {
    const p2_inclusion *inclusion = self->scope.inclusion;
    const p2_value *layers[] = {mapping, defaults_of(inclusion, section),
                                inclusion->home != inclusion ? defaults_of(inclusion->home, section)
                                                             : NULL};
    const p2_value *subtype = NULL;
    for (size_t i = 0; section->subtype_key && !subtype && i < P2_COUNT_OF(layers); i++) {
        subtype = p2_value_get(layers[i], section->subtype_key);
    }
    p2_entry_open_as(entry, mapping,
                     subtype && subtype->kind == P2_VALUE_WORD ? (int)subtype->bits : P2_NONE);
    for (size_t i = 1; i < P2_COUNT_OF(layers); i++) {
        size_t given = entry->count;
        for (size_t j = 0; layers[i] && j < layers[i]->count && entry->count < P2_MAX_FIELDS; j++) {
            const p2_value *fallback = &layers[i]->items[j];
            if (default_applies(fallback, entry->subtype) &&
                !is_displaced(entry, given, fallback)) {
                entry->values[entry->count++] = fallback;
            }
        }
    }
}

void p2_entry_check_subtype(p2_evaluator *self, p2_entry *entry, const p2_section *section) {
    size_t kept = 0;
    size_t own_count = entry->own_count;
    for (size_t i = 0; i < entry->count; i++) {
        const p2_value *value = entry->values[i];
        if (p2_field_applies(value->field, entry->subtype)) {
            entry->values[kept++] = value;
            continue;
        }
        bool is_joint = section->subtype_key == P2_KEY_TYPE;
        const char *word = p2_word_for(is_joint ? p2_joint_words : p2_shape_words, entry->subtype);
        if (i < own_count) {
            entry->own_count--;
            p2_reject(self, value->key_place, "'%s' does not apply to %s %s%s", value->field->name,
                      word && word[0] == 'a' ? "an" : "a", word ? word : "group of points",
                      is_joint ? " joint" : "");
        }
    }
    entry->count = kept;
}

const p2_value *p2_entry_get(const p2_entry *entry, p2_key key) {
    for (size_t i = 0; i < entry->count; i++) {
        if (entry->values[i]->key == key) {
            return entry->values[i];
        }
    }
    return NULL;
}

bool p2_entry_owns(const p2_entry *entry, const p2_value *value) {
    for (size_t i = 0; i < entry->own_count; i++) {
        if (entry->values[i] == value) {
            return true;
        }
    }
    return false;
}
