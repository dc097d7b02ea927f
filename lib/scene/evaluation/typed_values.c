#include "scene/evaluation/typed_values.h"

#include "base/maths.h"
#include "scene/evaluation/degrees.h"
#include "scene/evaluation/evaluate.h"

#include <string.h>

/* ---- Numbers ---- */

static bool is_whole_type(p2_type type) {
    return type == P2_TYPE_INTEGER || type == P2_TYPE_LONG || type == P2_TYPE_BITS ||
           type == P2_TYPE_TIME;
}

static double most_of(const p2_field *field) {
    if (field->most > 0) {
        return field->most;
    }
    switch (field->type) {
    case P2_TYPE_INTEGER:
        return INT32_MAX;
    case P2_TYPE_LONG:
    case P2_TYPE_TIME:
        return 0x1p53;
    case P2_TYPE_BITS:
        return 0x1p64 - 0x1p11; /* the last double below 2**64 */
    case P2_TYPE_COLOR:
        return UINT8_MAX;
    case P2_TYPE_DOUBLE:
        return DBL_MAX;
    default:
        return 0x1.fffffefffffffp127; /* the last that rounds to a finite float */
    }
}

/* Returns what the number should have been, or NULL. */
static const char *complaint_about(const p2_field *field, double number) {
    bool is_unsigned = field->type == P2_TYPE_BITS || field->type == P2_TYPE_COLOR;
    if (isinf(number) && !(field->traits & P2_MAY_BE_INFINITE)) {
        return "finite";
    }
    if ((field->traits & P2_POSITIVE) && number < 1 && (number <= 0 || (float)number == 0)) {
        return number > 0 ? "large enough for a 32-bit float" : "positive";
    }
    if (((field->traits & P2_NOT_NEGATIVE) || is_unsigned) && number < 0) {
        return "0 or more";
    }
    if (is_whole_type(field->type) && number != floor(number)) {
        return field->type == P2_TYPE_TIME ? "a whole number of frames, or seconds as in 1.5s"
                                           : "a whole number";
    }
    return NULL;
}

static double check(p2_evaluator *self, const p2_value *value, double number) {
    if (isnan(number) || value->kind == P2_VALUE_WORD) {
        return number;
    }
    const p2_field *field = value->field;
    if (field->type == P2_TYPE_TIME && value->kind == P2_VALUE_EXPRESSION &&
        value->expression->in_seconds && number > 0) {
        number = floor(number / self->instance->settings.dt + 0.5);
        number = number == 0 && (field->traits & P2_POSITIVE) ? 1 : number;
    } else if (is_whole_type(field->type) &&
               fabs(number - floor(number + 0.5)) < P2_WHOLE_TOLERANCE) {
        number = floor(number + 0.5);
    }
    const char *complaint = isnan(number) ? NULL : complaint_about(field, number);
    if (complaint) {
        return p2_reject(self, value->place, "'%s' must be %s, and this is %.9g", field->name,
                         complaint, number);
    }
    if (fabs(number) > most_of(field) && !isinf(number)) {
        return p2_reject(self, value->place, "'%s' cannot go past %.10g, and this is %.10g",
                         field->name, copysign(most_of(field), number), number);
    }
    return number;
}

/* Most fields take any number that a float can hold. */
static bool needs_no_check(const p2_value *value, double number) {
    const p2_field *field = value->field;
    return value->kind == P2_VALUE_EXPRESSION && fabs(number) <= FLT_MAX && field->most == 0 &&
           !(field->traits & (P2_POSITIVE | P2_NOT_NEGATIVE)) &&
           (field->type == P2_TYPE_FLOAT || field->type == P2_TYPE_VECTOR ||
            field->type == P2_TYPE_DOUBLE);
}

static double read_and_check(p2_evaluator *self, const p2_value *value) {
    double number = p2_evaluate(self, value);
    /* A limit is an angle only in some joints. */
    if ((value->marks & P2_MAY_BE_DEGREES) && value->field->key != P2_KEY_LIMIT) {
        p2_warn_if_degrees(self, value);
    }
    return needs_no_check(value, number) ? number : check(self, value, number);
}

double p2_read_number(p2_evaluator *self, const p2_value *value, double fallback) {
    if (!value) {
        return fallback;
    }
    return value->marks & P2_IS_CHECKED ? value->number : read_and_check(self, value);
}

bool p2_read_flag(p2_evaluator *self, const p2_value *value, bool fallback) {
    return value ? p2_evaluate(self, value) != 0 : fallback;
}

uint64_t p2_read_bits(p2_evaluator *self, const p2_value *value, uint64_t fallback) {
    if (value && value->kind == P2_VALUE_WORD) {
        return value->bits;
    }
    double number = p2_read_number(self, value, NAN);
    return isnan(number) ? fallback : (uint64_t)number;
}

int64_t p2_read_whole(p2_evaluator *self, const p2_value *value, int64_t fallback) {
    double number = p2_read_number(self, value, NAN);
    if (isnan(number)) {
        return fallback;
    }
    return isinf(number) ? INT64_MAX : (int64_t)number;
}

p2_point p2_read_point(p2_evaluator *self, const p2_value *value, p2_point fallback) {
    if (p2_list_count(value) != 2) {
        return value ? (p2_point){NAN, NAN} : fallback;
    }
    double x = p2_read_number(self, &value->items[0], 0);
    return (p2_point){x, p2_read_number(self, &value->items[1], 0)};
}

static p2_point check_range(p2_evaluator *self, const p2_value *value, p2_point point) {
    p2_vec2 rounded = p2_round_point(point);
    if (value && (isinf(rounded.x) || isinf(rounded.y))) {
        p2_reject(self, value->place, "'%s' is too far out to be finite", value->field->name);
    }
    return point;
}

p2_point p2_read_world_point(p2_evaluator *self, const p2_value *value) {
    return check_range(
        self, value,
        p2_place_point(&self->scope.inclusion->world, p2_read_point(self, value, (p2_point){0})));
}

/* A vector that is already as near to unit length as it can be stored keeps its bits. */
p2_point p2_unit_vector(p2_evaluator *self, p2_point direction, const p2_value *source) {
    double length = p2_hypot(direction.x, direction.y);
    if (length == 0) {
        p2_reject(self, source->place, "'%s' has no direction, as it is [0, 0]",
                  source->field->name);
        return (p2_point){1, 0};
    }
    length =
        fabs(length - 1) < 2 * (p2_keeps_doubles(self) ? DBL_EPSILON : FLT_EPSILON) ? 1 : length;
    return (p2_point){direction.x / length, direction.y / length};
}

p2_scene_color p2_read_color(p2_evaluator *self, const p2_value *value) {
    if (!value || value->kind != P2_VALUE_LIST) {
        return (p2_scene_color){value != NULL,
                                value && value->kind == P2_VALUE_WORD ? (uint32_t)value->bits : 0};
    }
    uint32_t rgba = 0;
    for (size_t i = 0; i < 4; i++) {
        double channel =
            p2_read_number(self, i < value->count ? &value->items[i] : NULL, UINT8_MAX);
        rgba = rgba << 8U | (isnan(channel) ? 0 : (uint32_t)(channel + 0.5));
    }
    return (p2_scene_color){true, rgba};
}

/* ---- Storing ---- */

static double placed_number(p2_evaluator *self, const p2_value *value) {
    double rotation = value->field->traits & P2_IS_ANGLE ? self->scope.inclusion->world.angle : 0;
    double number = p2_read_number(self, value, 0);
    return rotation == 0 ? number : number + rotation;
}

static p2_point placed_vector(p2_evaluator *self, const p2_value *value) {
    p2_point vector = p2_read_point(self, value, (p2_point){0});
    if (value->field->traits & P2_IS_POINT) {
        vector = p2_place_point(&self->scope.inclusion->world, vector);
    } else if (value->field->traits & P2_IS_DIRECTION) {
        vector = p2_rotate_point(&self->scope.inclusion->world, vector);
    }
    return check_range(self, value, vector);
}

static void store(p2_evaluator *self, const p2_value *value, char *record) {
    const p2_field *field = value->field;
    void *target = record + field->offset;
    int32_t unused[2];
    int32_t *remainder =
        field->remainder_offset ? (void *)(record + field->remainder_offset) : unused;
    switch (field->type) {
    case P2_TYPE_FLOAT:
        p2_split_real(target, remainder, placed_number(self, value), p2_keeps_doubles(self));
        break;
    case P2_TYPE_DOUBLE:
    case P2_TYPE_SECONDS:
        *(double *)target = p2_read_number(self, value, 0);
        break;
    case P2_TYPE_VECTOR:
        p2_split_point(target, remainder, placed_vector(self, value), p2_keeps_doubles(self));
        break;
    case P2_TYPE_BITS:
        *(uint64_t *)target = p2_read_bits(self, value, 0);
        break;
    case P2_TYPE_TIME:
        *(int64_t *)target = p2_read_whole(self, value, *(int64_t *)target);
        break;
    case P2_TYPE_TEXT:
        *(const char **)target = value->kind == P2_VALUE_TEXT ? value->text : NULL;
        break;
    case P2_TYPE_COLOR:
        *(uint32_t *)target = p2_read_color(self, value).rgba;
        break;
    case P2_TYPE_BOOLEAN:
        if (field->words) {
            *(int32_t *)target = value->kind == P2_VALUE_WORD ? (int32_t)value->bits
                                                              : p2_read_flag(self, value, false);
        } else {
            *(bool *)target = p2_read_flag(self, value, false);
        }
        break;
    default:
        *(int32_t *)target = (int32_t)p2_read_whole(self, value, *(int32_t *)target);
    }
}

void p2_store_fields(p2_evaluator *self, const p2_entry *entry, p2_record_kind record,
                     void *target) {
    for (size_t i = 0; i < entry->count; i++) {
        const p2_value *value = entry->values[i];
        if (value->field->record == record) {
            store(self, value, target);
        }
    }
}

void p2_store_mapping(p2_evaluator *self, const p2_value *mapping, p2_record_kind record,
                      void *target) {
    for (size_t i = 0; mapping && mapping->kind == P2_VALUE_MAPPING && i < mapping->count; i++) {
        if (mapping->items[i].field->record == record) {
            store(self, &mapping->items[i], target);
        }
    }
}

/* ---- Metadata ---- */

static void read_name(p2_evaluator *self, const p2_value *name, int kind, p2_metadata *metadata) {
    bool vague = false;
    const char *prefix = kind == P2_OBJECT_FIXTURE ? "" : self->scope.inclusion->prefix;
    metadata->name = p2_evaluate_name(self, name, prefix, &self->scratch,
                                      self->phase == P2_DRY_RUN ? &vague : NULL);
    metadata->named = metadata->name != NULL;
    if (!metadata->name) {
        self->report.lost_names = true;
    } else if (kind != P2_OBJECT_FIXTURE && p2_is_reserved(metadata->name + strlen(prefix), kind)) {
        p2_reject(self, name->place, "the name '%s' is reserved", metadata->name + strlen(prefix));
    } else if (kind != P2_OBJECT_FIXTURE && self->phase != P2_READING && !vague) {
        int taken = P2_NONE;
        p2_find_initial(self, metadata->name, strlen(metadata->name), &taken);
        if (taken >= P2_NAMED_PROBE) {
            p2_reject(self, name->place, "the name '%s' is in use by a %s", metadata->name,
                      p2_kind_name(taken));
        }
    }
}

p2_metadata p2_read_metadata(p2_evaluator *self, const p2_entry *entry, int kind) {
    p2_metadata metadata = {.place = entry->mapping->place};
    for (size_t i = 0; i < entry->count; i++) {
        const p2_value *value = entry->values[i];
        if (value->key == P2_KEY_NAME) {
            read_name(self, value, kind, &metadata);
        } else if (value->key == P2_KEY_COLOR) {
            metadata.color = p2_read_color(self, value);
        } else if (value->key == P2_KEY_USER_DATA && value->kind == P2_VALUE_TEXT) {
            metadata.user_data = value->text;
        }
    }
    return metadata;
}

p2_place p2_name_place(const p2_entry *entry) {
    const p2_value *name = p2_entry_get(entry, P2_KEY_NAME);
    return name ? name->place : entry->mapping->place;
}
