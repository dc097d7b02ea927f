#include "scene/evaluation/branch.h"

#include "base/number_text.h"

const p2_param_setting *p2_setting_of(const p2_overrides *overrides, const char *name) {
    for (size_t i = overrides->param_count; i-- > 0;) {
        if (strcmp(overrides->params[i].name, name) == 0) {
            return &overrides->params[i];
        }
    }
    return NULL;
}

const double *p2_inherited_param(const p2_locals *params, const p2_value *value,
                                 const p2_overrides *overrides) {
    if (params->visible >= overrides->inherited_count) {
        return NULL;
    }
    for (size_t i = 0; i < params->visible; i++) {
        if (params->values[i] != overrides->inherited[i] &&
            p2_value_mentions(value, p2_binding_name(params->bindings, i)->hash)) {
            return NULL;
        }
    }
    return &overrides->inherited[params->visible];
}

/* Whether a part of the definition that outlasts the start reads the name. An include counts if
 * what it places has such parts, which may read its params. */
static bool lasting_part_reads(const p2_evaluator *self, const p2_value *definition,
                               uint64_t name_hash) {
    static const p2_key lasting[] = {P2_KEY_EVENTS, P2_KEY_FIELDS, P2_KEY_PROBES, P2_KEY_EXPECT,
                                     P2_KEY_INPUTS, P2_KEY_DATA,   P2_KEY_LOG,    P2_KEY_VIEW};
    const p2_scene_traits *traits = &self->scene->traits;
    const p2_value *world = p2_value_get(definition, P2_KEY_WORLD);
    bool includes_last = false;
    bool reads = p2_value_mentions(p2_value_get(world, P2_KEY_FRAMES), name_hash) ||
                 p2_value_mentions(p2_value_get(world, P2_KEY_DURATION), name_hash);
    for (size_t i = 0; i < P2_COUNT_OF(lasting); i++) {
        reads = reads || p2_value_mentions(p2_value_get(definition, lasting[i]), name_hash);
        for (size_t j = 1; j < self->inclusions.count && !includes_last; j++) {
            includes_last = p2_value_get(self->inclusions.items[j]->definition, lasting[i]);
        }
    }
    return reads ||
           (traits->spawns &&
            p2_value_mentions(p2_value_get(definition, P2_KEY_DEFAULTS), name_hash)) ||
           (includes_last &&
            p2_value_mentions(p2_value_get(definition, P2_KEY_INCLUDE), name_hash)) ||
           ((includes_last || traits->spawns_inclusions) &&
            p2_value_mentions(p2_value_get(definition, P2_KEY_PREFABS), name_hash));
}

/* Itself, or through the params below it. `read` is known for those. */
static bool is_read_later(const p2_evaluator *self, size_t index, const bool *read) {
    const p2_inclusion *root = self->inclusions.items[0];
    const p2_value *params = root->params.bindings;
    uint64_t hash = p2_binding_name(params, index)->hash;
    for (size_t i = index + 1; i < p2_binding_count(params); i++) {
        if (read[i] && p2_value_mentions(p2_binding_value(params, i), hash)) {
            return true;
        }
    }
    return lasting_part_reads(self, root->definition, hash);
}

void p2_check_branch(p2_evaluator *self, const p2_overrides *overrides) {
    const p2_instance *instance = self->instance;
    size_t count = instance->params.count;
    if (count == 0 || count != overrides->inherited_count) {
        return;
    }
    bool *read = p2_arena_new(&self->arena, bool, count);
    for (size_t i = count; p2_allocated(self, read) && i-- > 0;) {
        const p2_param *param = &instance->params.items[i];
        read[i] = is_read_later(self, i, read);
        if (!read[i] && param->value != overrides->inherited[i] &&
            p2_setting_of(overrides, param->name)) {
            char earlier[P2_NUMBER_CAPACITY];
            p2_format_double(earlier, overrides->inherited[i]);
            p2_reject(self, (p2_place){0},
                      "cannot change '%s' from a checkpoint on: only the start of the scene reads "
                      "it, and there it was %s",
                      param->name, earlier);
        }
    }
}
