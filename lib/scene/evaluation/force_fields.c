#include "scene/evaluation/force_fields.h"

#include "scene/evaluation/closures.h"
#include "scene/evaluation/declarations.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/formula_compiler.h"
#include "scene/evaluation/typed_values.h"

static const struct {
    p2_key key;
    p2_field_result first;
} outputs[] = {{P2_KEY_LINEAR, P2_FIELD_FORCE_X},
               {P2_KEY_ACCELERATION, P2_FIELD_ACCELERATION_X},
               {P2_KEY_LOCAL_POINT, P2_FIELD_POINT_X},
               {P2_KEY_ANGULAR, P2_FIELD_TORQUE},
               {P2_KEY_PULL, P2_FIELD_PULL}};

static void check_keys(p2_evaluator *self, const p2_value *entry, bool between) {
    const p2_value *point = p2_value_get(entry, P2_KEY_LOCAL_POINT);
    bool has_force = p2_value_get(entry, P2_KEY_LINEAR);
    if (between && !p2_value_get(entry, P2_KEY_PULL)) {
        p2_reject(self, entry->place, "a field with 'between' needs 'pull'");
    } else if (point && !has_force) {
        p2_reject(self, point->key_place, "'local_point' needs a 'force' to act there");
    } else if (!between && !has_force && !p2_value_get(entry, P2_KEY_ANGULAR) &&
               !p2_value_get(entry, P2_KEY_ACCELERATION)) {
        p2_reject(self, entry->place,
                  "a field with 'each' needs 'force', 'torque' or 'acceleration'");
    }
}

/* A pattern means the particle groups that it matches too, if the field is only an acceleration. */
static void read_each(p2_evaluator *self, const p2_value *entry, p2_force_field *field) {
    const p2_value *each = p2_value_get(entry, P2_KEY_EACH);
    bool has_loads = p2_value_get(entry, P2_KEY_LINEAR) || p2_value_get(entry, P2_KEY_ANGULAR);
    p2_meaning meaning = p2_evaluate_reference(
        self, each, P2_USE_BODY | P2_USE_GROUP | P2_USE_PATTERN | P2_USE_TRIGGER);
    field->targets[0] = meaning.reference;
    field->on_bodies = meaning.kind == P2_OBJECT_BODY;
    field->on_particles = meaning.kind == P2_OBJECT_GROUP;
    if (meaning.reference.is_pattern && self->instance->systems.count > 0) {
        const p2_inclusion *root = self->inclusions.items[0];
        field->on_particles = p2_may_match(self, root, meaning.reference.text, P2_USE_GROUP);
        field->on_bodies =
            !field->on_particles || p2_may_match(self, root, meaning.reference.text, P2_USE_BODY);
    }
    if (has_loads && field->on_particles && !field->on_bodies) {
        p2_reject(self, each->place,
                  "a field on particles takes 'acceleration', not 'force' or 'torque'");
    }
    field->on_particles &= !has_loads;
}

void p2_make_force_field(p2_evaluator *self, p2_iteration *iteration, void *context) {
    (void)context;
    const p2_value *entry = iteration->entry;
    const p2_value *between = p2_value_get(entry, P2_KEY_BETWEEN);
    p2_force_field field = {.closure = p2_close_over(self, iteration, self->instance->fields.count),
                            .between = between != NULL,
                            .on_bodies = true};
    if (!field.closure || entry->kind != P2_VALUE_MAPPING) {
        return;
    }
    check_keys(self, entry, field.between);
    field.from = p2_read_whole(self, p2_value_get(entry, P2_KEY_FROM), 0);
    field.until = p2_read_whole(self, p2_value_get(entry, P2_KEY_UNTIL), INT64_MAX);
    field.within = p2_read_number(self, p2_value_get(entry, P2_KEY_WITHIN), INFINITY);
    if (field.from > field.until) {
        p2_warn(self, entry->place, "this field never acts, as 'from' is after 'until'");
    }
    if (between) {
        field.closure->roles = 1U << P2_ROLE_FIRST | 1U << P2_ROLE_SECOND;
    } else {
        read_each(self, entry, &field);
    }
    for (size_t i = 0; i < p2_list_count(between); i++) {
        field.targets[i] = p2_evaluate_reference(self, &between->items[i],
                                                 P2_USE_BODY | P2_USE_PATTERN | P2_USE_TRIGGER)
                               .reference;
    }
    p2_allocated(self, p2_array_push(&self->instance->fields, field));
}

void p2_compile_force_field(p2_evaluator *self, p2_force_field *field) {
    p2_scope outside = self->scope;
    p2_formula_compiler compiler = {self, field->between, .on_particles = field->on_particles};
    p2_enter_closure(self, field->closure);
    p2_compile_lets(&compiler, field->closure);
    for (size_t i = 0; i < P2_FIELD_RESULT_COUNT; i++) {
        field->results[i] = P2_NONE;
    }
    for (size_t i = 0; i < P2_COUNT_OF(outputs); i++) {
        const p2_value *value = p2_value_get(field->closure->entry, outputs[i].key);
        size_t count = p2_list_count(value);
        for (size_t k = 0; value && k < (count > 0 ? count : 1); k++) {
            field->results[outputs[i].first + k] =
                p2_compile_formula(&compiler, count > 0 ? &value->items[k] : value);
        }
    }
    p2_finish_formula(&compiler, field);
    self->firing.closure = NULL;
    self->scope = outside;
}
