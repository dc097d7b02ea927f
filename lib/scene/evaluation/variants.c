#include "scene/evaluation/variants.h"

#include "scene/evaluation/typed_values.h"

static const p2_value *find_variant(const p2_evaluator *self, const char *name) {
    const p2_value *variants = p2_top_level(self, P2_KEY_VARIANTS);
    size_t index = name ? p2_binding_index(self->scene, variants, p2_name_hash(name)) : SIZE_MAX;
    return index == SIZE_MAX ? NULL : p2_binding_value(variants, index);
}

static void check_params(p2_evaluator *self, const p2_value *given) {
    const p2_value *params = p2_top_level(self, P2_KEY_PARAMS);
    for (size_t i = 0; i < p2_binding_count(given) && !self->report.lost_names; i++) {
        const p2_term *name = p2_binding_name(given, i);
        if (p2_binding_index(self->scene, params, name->hash) == SIZE_MAX) {
            p2_suggestion suggestion = {.word = name->text};
            p2_offer_bindings(&suggestion, params, p2_binding_count(params));
            p2_reject(self, name->place, "the scene has no param '%s'%s", name->text,
                      p2_suggestion_phrase(&suggestion));
        }
    }
}

void p2_check_variants(p2_evaluator *self, const char *variant) {
    const p2_value *variants = p2_top_level(self, P2_KEY_VARIANTS);
    for (size_t i = 0; i < p2_binding_count(variants); i++) {
        check_params(self, p2_value_get(p2_binding_value(variants, i), P2_KEY_PARAMS));
    }
    if (variant && !find_variant(self, variant)) {
        p2_text known = {0};
        p2_list_bindings(&known, variants);
        p2_reject(self, (p2_place){0}, "the scene has no variant '%s'; it has %s", variant,
                  p2_text_string(&known));
        p2_text_free(&known);
    }
}

const p2_value *p2_variant_param(const p2_evaluator *self, const char *variant,
                                 uint64_t name_hash) {
    const p2_value *params = p2_value_get(find_variant(self, variant), P2_KEY_PARAMS);
    size_t index = p2_binding_index(self->scene, params, name_hash);
    return index == SIZE_MAX ? NULL : p2_binding_value(params, index);
}

static int64_t solver_of(p2_evaluator *self, const p2_value *world, int64_t fallback) {
    return p2_read_whole(self, p2_value_get(world, P2_KEY_SOLVER),
                         p2_value_get(world, P2_KEY_POSITION_ITERATIONS) ? P2_SOLVER_CLASSIC
                                                                         : fallback);
}

static bool is_replaced(const p2_value *value, const p2_value *changes, bool changes_solver) {
    bool replaced =
        changes_solver && (value->key == P2_KEY_SOLVER || value->field->record == P2_RECORD_SOLVER);
    for (size_t i = 0; i < changes->count && !replaced; i++) {
        replaced = changes->items[i].field == value->field ||
                   p2_keys_clash(changes->items[i].key, value->key);
    }
    return replaced;
}

/* As with --solver, another solver starts from its own defaults. */
const p2_value *p2_world_keys(p2_evaluator *self, const char *variant) {
    const p2_value *world = p2_top_level(self, P2_KEY_WORLD);
    const p2_value *changes = p2_value_get(find_variant(self, variant), P2_KEY_WORLD);
    if (!world || !changes || world->kind != P2_VALUE_MAPPING ||
        changes->kind != P2_VALUE_MAPPING) {
        return changes ? changes : world;
    }
    p2_value *merged = p2_arena_new(&self->arena, p2_value, 1 + world->count + changes->count);
    if (!p2_allocated(self, merged)) {
        return NULL;
    }
    p2_value *items = memcpy(merged + 1, changes->items, changes->count * sizeof *items);
    *merged = *changes;
    merged->items = items;
    int64_t solver = solver_of(self, world, P2_SOLVER_SOFT);
    bool changes_solver = solver_of(self, changes, solver) != solver;
    for (size_t i = 0; i < world->count; i++) {
        if (!is_replaced(&world->items[i], changes, changes_solver)) {
            items[merged->count++] = world->items[i];
        }
    }
    return merged;
}
