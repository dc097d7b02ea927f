#include "scene/evaluation/params.h"

#include "base/hash.h"
#include "scene/evaluation/branch.h"
#include "scene/evaluation/degrees.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/initial_objects.h"
#include "scene/evaluation/typed_values.h"
#include "scene/evaluation/variants.h"
#include "scene/word_matching.h"

static void check_settings(p2_evaluator *self, const p2_value *params,
                           const p2_overrides *overrides) {
    for (size_t i = 0; i < overrides->param_count; i++) {
        const char *name = overrides->params[i].name;
        if (p2_binding_index(self->scene, params, p2_name_hash(name)) != SIZE_MAX) {
            continue;
        }
        p2_suggestion suggestion = {.word = name};
        p2_offer_bindings(&suggestion, params, p2_binding_count(params));
        p2_reject(self, (p2_place){0}, "cannot set '%s': the scene has no such param%s", name,
                  p2_suggestion_phrase(&suggestion));
    }
}

/* The value has no place in the file, so its errors are collected apart, and reported
 * with the param's name. */
static double evaluate_setting(p2_evaluator *self, const p2_param_setting *setting) {
    const p2_word *word = p2_find_boolean(setting->value);
    if (word) {
        return (double)word->value;
    }
    p2_expression expression;
    p2_expression_error error;
    if (!p2_expression_compile(&(p2_expression_source){.text = setting->value}, &self->scratch,
                               &expression, &error)) {
        p2_allocated(self, !error.out_of_memory);
        return p2_reject(self, (p2_place){0}, "cannot set '%s' to '%s': %s", setting->name,
                         setting->value, error.cause.message);
    }
    expression.path =
        p2_hash_add(p2_hash_add(0, p2_name_hash("params")), p2_name_hash(setting->name));
    p2_diagnostics *diagnostics = self->diagnostics;
    p2_diagnostics own = {0};
    self->diagnostics = &own;
    double value = p2_evaluate_term(self, &expression, expression.root);
    self->diagnostics = diagnostics;
    if (p2_allocated(self, !own.out_of_memory) && own.list.count > 0) {
        p2_reject(self, (p2_place){0}, "cannot set '%s' to '%s': %s", setting->name, setting->value,
                  own.list.items[0].message);
    }
    p2_diagnostics_free(&own);
    return value;
}

static void evaluate_params(p2_evaluator *self, p2_locals *params, const p2_overrides *overrides) {
    for (params->visible = 0; params->visible < p2_binding_count(params->bindings);
         params->visible++) {
        const p2_term *name = p2_binding_name(params->bindings, params->visible);
        const p2_param_setting *setting = p2_setting_of(overrides, name->text);
        const p2_value *value = p2_variant_param(self, overrides->variant, name->hash);
        const p2_value *own = p2_binding_value(params->bindings, params->visible);
        const double *inherited = value ? NULL : p2_inherited_param(params, own, overrides);
        value = value ? value : own;
        p2_mark_degrees(params, setting ? p2_looks_like_degrees(setting->value)
                                        : !inherited && p2_may_be_degrees(self, value));
        params->values[params->visible] = setting     ? evaluate_setting(self, setting)
                                          : inherited ? *inherited
                                                      : p2_evaluate(self, value);
    }
}

static bool open_params(p2_evaluator *self, p2_locals *params) {
    params->bindings = p2_top_level(self, P2_KEY_PARAMS);
    params->values = p2_arena_new(&self->arena, double, p2_binding_count(params->bindings));
    return p2_allocated(self, params->values);
}

/* The seed may come from params, but not from one that draws. Returns its expression if that
 * has no value. */
static const p2_value *read_seed(p2_evaluator *self, p2_locals *params,
                                 const p2_overrides *overrides) {
    const p2_value *seed = p2_value_get(p2_world_keys(self, overrides->variant), P2_KEY_SEED);
    self->folding = true;
    if (seed && seed->kind == P2_VALUE_EXPRESSION) {
        self->report.muted++;
        evaluate_params(self, params, overrides);
        self->report.muted--;
    }
    self->instance->seed = p2_read_bits(self, seed, 0);
    bool is_unknown = seed && isnan(p2_evaluate(self, seed));
    self->folding = false;
    self->instance->seed = overrides->has_seed ? overrides->seed : self->instance->seed;
    return is_unknown ? seed : NULL;
}

void p2_read_seed_alone(p2_evaluator *self, p2_inclusion *root, const p2_overrides *overrides) {
    const p2_value *unknown_seed =
        open_params(self, &root->params) ? read_seed(self, &root->params, overrides) : NULL;
    if (unknown_seed) {
        p2_reject(self, unknown_seed->place, "the seed depends on a param that has no value");
    }
}

void p2_read_params(p2_evaluator *self, p2_inclusion *root, const p2_overrides *overrides) {
    p2_locals *params = &root->params;
    if (!open_params(self, params)) {
        return;
    }
    self->report.lost_names |= params->bindings && params->bindings->kind == P2_VALUE_INVALID;
    check_settings(self, params->bindings, overrides);
    p2_check_variants(self, overrides->variant);
    const p2_value *unknown_seed = read_seed(self, params, overrides);
    evaluate_params(self, params, overrides);
    if (unknown_seed && !p2_diagnostics_failed(self->diagnostics)) {
        p2_reject(self, unknown_seed->place, "the seed cannot depend on a draw");
    }
    for (size_t i = 0; i < params->visible; i++) {
        const p2_term *name = p2_binding_name(params->bindings, i);
        if (p2_is_reserved(name->text, P2_NAMED_PARAM)) {
            p2_reject(self, name->place, "the name '%s' is reserved", name->text);
        }
        p2_claim_name(self, name->text, P2_NAMED_PARAM, i, name->place);
        p2_allocated(self, p2_array_push(&self->instance->params,
                                         (p2_param){name->text, params->values[i]}));
    }
}
