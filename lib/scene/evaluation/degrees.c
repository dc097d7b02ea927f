#include "scene/evaluation/degrees.h"

#include "base/maths.h"

static uint64_t bit_of(size_t index) {
    return index < 64 ? UINT64_C(1) << index : 0;
}

bool p2_may_be_degrees(const p2_evaluator *self, const p2_value *value) {
    if (!(value->marks & P2_MAY_BE_DEGREES) || self->phase == P2_RUNNING) {
        return false;
    }
    if (value->kind != P2_VALUE_EXPRESSION) {
        return true;
    }
    uint64_t hash = p2_bare_name(value->expression)->hash;
    for (const p2_locals *locals = self->scope.locals; locals; locals = locals->outer) {
        size_t index = p2_binding_index(self->scene, locals->bindings, hash);
        if (index < locals->visible) {
            return (locals->degree_bits & bit_of(index)) != 0;
        }
    }
    return false;
}

void p2_mark_degrees(p2_locals *params, bool may_be_degrees) {
    params->degree_bits |= may_be_degrees ? bit_of(params->visible) : 0;
}

void p2_warn_if_degrees(p2_evaluator *self, const p2_value *angle) {
    if (!p2_may_be_degrees(self, angle)) {
        return;
    }
    if (angle->kind != P2_VALUE_EXPRESSION) {
        double number = angle->number;
        p2_warn(self, angle->place,
                "'%s' is in radians, so %.0f is %.1f turns; did you mean %.0fdeg? If not, "
                "write %.0f.0",
                angle->field->name, number, fabs(number) / (2 * P2_PI), number, number);
        return;
    }
    const p2_term *name = p2_bare_name(angle->expression);
    double number = *p2_find_local(self, name->hash);
    if (!isnan(number)) {
        p2_warn_mildly(self, angle->place,
                       "'%s' is %s%s = %.0f radians; did you mean %.0fdeg? If not, write %.0f.0",
                       angle->field->name, name == angle->expression->root ? "" : "minus ",
                       name->text, number, number, number);
    }
}
